// Loading has three stages. The environment files come first, since they lie over every suite. Then each
// manifest is *resolved*: its parent is found or loaded, its own keys are read over the parent's defaults,
// and its entries are expanded into tests. Last, catalog_finish looks for slips. That must wait for all the
// rest, because a name that one suite never uses may be meant for another.
#include "suite/catalog.h"

#include "base/file.h"
#include "suite/flaws.h"
#include "suite/listed_secrets.h"
#include "suite/manifest.h"
#include "suite/misplaced_keys.h"
#include "suite/overrides.h"

#include <errno.h>

enum { EXTENDS_LIMIT = 256 };

void catalog_free(Catalog *catalog) {
    for (size_t index = 0; index < catalog->loaded.count; index++)
        LIST_FREE(&catalog->loaded.items[index]->tests);
    LIST_FREE(&catalog->loaded);
    LIST_FREE(&catalog->env_files);
    LIST_FREE(&catalog->warnings);
    LIST_FREE(&catalog->tests);
    inputs_free(&catalog->inputs);
    table_free(&catalog->manifests);
    arena_free(&catalog->arena);
}

static Document document_at(Catalog *catalog, const char *kind, const char *path, Buffer *error) {
    return (Document){kind, path, &catalog->arena, error, &catalog->blame};
}

static void add_input(Catalog *catalog, const char *path, InputKind kind) {
    inputs_add(&catalog->inputs, arena_path(&catalog->inputs.arena, TEXT(""), text_of(path)), kind);
}

static bool has_all_inputs(const Catalog *catalog, Buffer *error) {
    return !catalog->inputs.arena.failed || fail_out_of_memory(error);
}

static bool add_env_file(Catalog *catalog, const char *path, Buffer *error) {
    Document document = document_at(catalog, "environment file", path, error);
    document.top_keys = &env_file_keys;
    if (!document_read(&document) ||
        !document_read_keys(&document, &env_file_keys, &document.root, &catalog->overlay))
        return false;
    if (!LIST_PUSH(&catalog->env_files, document))
        return fail_out_of_memory(error);
    inputs_add_certificates(&catalog->inputs, catalog->overlay.http);
    return has_all_inputs(catalog, error);
}

static bool add_dotenv_files(Catalog *catalog, Strings paths, Buffer *error) {
    Table values = {0};
    bool was_read = true;
    for (size_t index = 0; was_read && index < paths.count; index++) {
        Document document = document_at(catalog, "dotenv file", paths.items[index], error);
        if (is_dotenv_path(document.path))
            was_read = dotenv_read(&document, &values, &catalog->dotenv_names);
    }
    bool was_set = was_read && dotenv_export(&values, catalog->dotenv_names, error);
    table_free(&values);
    return was_set;
}

bool catalog_add_env_files(Catalog *catalog, Strings paths, Buffer *error) {
    for (size_t index = 0; index < paths.count; index++)
        add_input(catalog, paths.items[index], INPUT_ENV_FILE);

    if (!add_dotenv_files(catalog, paths, error))
        return false;

    for (size_t index = 0; index < paths.count; index++)
        if (!is_dotenv_path(paths.items[index]) && !add_env_file(catalog, paths.items[index], error))
            return false;
    return has_all_inputs(catalog, error);
}

static Manifest *create_manifest(Catalog *catalog, const char *path, Text identity, Buffer *error) {
    Manifest *manifest = ARENA_NEW(&catalog->arena, Manifest, 1);
    if (!manifest || !table_put(&catalog->manifests, identity, manifest) ||
        !LIST_PUSH(&catalog->loaded, manifest)) {
        fail_out_of_memory(error);
        return NULL;
    }
    manifest->document = document_at(catalog, "suite", path, error);
    manifest->document.top_keys = &suite_keys;
    add_input(catalog, path, is_script_path(path) ? INPUT_SCRIPT : INPUT_MANIFEST);
    return manifest;
}

static bool resolve(Catalog *catalog, Manifest *manifest, int depth);

// Finds or loads the manifest that this one extends. That comes before its other keys are read, since the
// parent gives their defaults.
static bool load_parent(Catalog *catalog, Manifest *manifest, int depth, const Manifest **result) {
    const Document *child = &manifest->document;
    const Data *extends = data_get(&child->root, "extends");
    if (!extends)
        return true;
    if (!document_read_key(child, keys_find(&suite_keys, TEXT("extends")), extends, manifest))
        return false;

    const char *path = manifest->extends;
    Text identity = file_identity(&catalog->arena, path);
    if (!identity.bytes)
        return document_fail(child, extends->position, "cannot extend %s: %s", path, strerror(errno));
    Manifest *parent = table_get(&catalog->manifests, identity);
    if (parent && !parent->resolved) {
        return document_fail(child, extends->position, "`extends` forms a cycle through %s",
                             parent->document.path);
    }
    if (depth == EXTENDS_LIMIT)
        return document_fail(child, extends->position, "`extends` is nested more than %d levels deep", depth);
    if (!parent) {
        parent = create_manifest(catalog, path, identity, child->error);
        if (!parent || !document_read(&parent->document) || !resolve(catalog, parent, depth + 1))
            return false;
    }
    parent->is_parent = true;
    *result = parent;
    return parent->tests.count == 0 ||
           document_fail(child, extends->position, "cannot extend %s: a parent must have no tests", path);
}

static bool resolve(Catalog *catalog, Manifest *manifest, int depth) {
    const Manifest *parent = NULL;
    if (!load_parent(catalog, manifest, depth, &parent) || !manifest_read_suite(manifest, parent, catalog) ||
        !manifest_read_tests(manifest, catalog))
        return false;
    manifest->resolved = true;
    return has_all_inputs(catalog, manifest->document.error);
}

// A lone script is a manifest with no keys, and one test.
static bool add_script(Catalog *catalog, Manifest *manifest) {
    manifest->document.root.type = DATA_TABLE;
    return resolve(catalog, manifest, 0) && manifest_add_lone_test(manifest, catalog) &&
           has_all_inputs(catalog, manifest->document.error);
}

bool catalog_add_suite(Catalog *catalog, const char *path, Buffer *error) {
    Text identity = file_identity(&catalog->arena, path);
    if (!identity.bytes)
        return fail_with(error, "cannot read suite %s: %s", path, strerror(errno));
    if (table_get(&catalog->manifests, identity))
        return true;
    Manifest *manifest = create_manifest(catalog, path, identity, error);
    if (manifest && is_script_path(path))
        return add_script(catalog, manifest);
    return manifest && document_read(&manifest->document) && resolve(catalog, manifest, 0);
}

bool catalog_add_source(Catalog *catalog, const char *path, Text source, Buffer *error) {
    Manifest *manifest = create_manifest(catalog, path, text_of(path), error);
    return manifest && document_parse(&manifest->document, source) && resolve(catalog, manifest, 0);
}

void catalog_warn(Catalog *catalog, const char *format, ...) {
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);

    const char *warning = arena_take_buffer(&catalog->inputs.arena, &text);
    if (!warning || strings_contain((Strings){catalog->warnings.items, catalog->warnings.count}, warning))
        return;
    if (!LIST_PUSH(&catalog->warnings, warning))
        catalog->inputs.arena.failed = true;
}

bool catalog_finish(Catalog *catalog, Buffer *error) {
    catalog_find_flaws(catalog);
    return catalog_check_misplaced_keys(catalog) && catalog_check_listed_secrets(catalog) &&
           catalog_check_overrides(catalog, error) && has_all_inputs(catalog, error);
}
