#include "suite/catalog.h"

#include "base/file.h"
#include "suite/manifest.h"

#include <errno.h>

enum { EXTENDS_LIMIT = 256 };

void catalog_free(Catalog *catalog) {
    LIST_FREE(&catalog->tests);
    table_free(&catalog->manifests);
    arena_free(&catalog->arena);
}

static Document document_at(Catalog *catalog, const char *kind, const char *path, Buffer *error) {
    return (Document){kind, path, &catalog->arena, catalog->check_http, error};
}

bool catalog_add_environment(Catalog *catalog, const char *path, Buffer *error) {
    static const Key keys[] = {{"variables", "vars"}, {"http"}, {"secrets"}, {"not_secret"}, {0}};
    Document document = document_at(catalog, "environment file", path, error);
    return document_read(&document) && document_check_top_keys(&document, keys) &&
           environment_read(&catalog->environment, &document);
}

static Manifest *create_manifest(Catalog *catalog, const char *path, Text identity, Buffer *error) {
    Manifest *manifest = ARENA_NEW(&catalog->arena, Manifest, 1);
    if (!manifest || !table_put(&catalog->manifests, identity, manifest)) {
        fail_out_of_memory(error);
        return NULL;
    }
    manifest->document = document_at(catalog, "suite", path, error);
    return manifest;
}

static bool resolve(Catalog *catalog, Manifest *manifest, int depth);

// Finds or loads the manifest that `child` extends.
static bool load_parent(Catalog *catalog, const Document *child, int depth, const Manifest **result) {
    const Data *extends = data_get(&child->root, "extends");
    const char *path = NULL;
    if (!extends || !document_path(child, extends, "extends", &path))
        return !extends;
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
    *result = parent;
    return !parent->has_tests ||
           document_fail(child, extends->position, "cannot extend %s: a parent must have no tests", path);
}

static bool resolve(Catalog *catalog, Manifest *manifest, int depth) {
    const Manifest *parent = NULL;
    size_t earlier_tests = catalog->tests.count;
    if (!load_parent(catalog, &manifest->document, depth, &parent) ||
        !manifest_read_suite(manifest, parent, catalog) || !manifest_read_tests(manifest, catalog))
        return false;
    manifest->has_tests = catalog->tests.count > earlier_tests;
    manifest->resolved = true;
    return true;
}

// A lone script is a manifest with no keys, and one test.
static bool add_script(Catalog *catalog, Manifest *manifest) {
    manifest->document.root.type = DATA_TABLE;
    if (!resolve(catalog, manifest, 0))
        return false;
    manifest->has_tests = true;
    return manifest_add_lone_test(manifest, catalog);
}

bool catalog_add_suite(Catalog *catalog, const char *path, Buffer *error) {
    Text identity = file_identity(&catalog->arena, path);
    if (!identity.bytes)
        return fail_with(error, "cannot read suite %s: %s", path, strerror(errno));
    if (table_get(&catalog->manifests, identity))
        return true;
    Manifest *manifest = create_manifest(catalog, path, identity, error);
    if (manifest && text_ends_with(text_of(path), TEXT(".snag")))
        return add_script(catalog, manifest);
    return manifest && document_read(&manifest->document) && resolve(catalog, manifest, 0);
}

bool catalog_add_source(Catalog *catalog, const char *path, Text source, Buffer *error) {
    Manifest *manifest = create_manifest(catalog, path, text_of(path), error);
    return manifest && document_parse(&manifest->document, source) && resolve(catalog, manifest, 0);
}
