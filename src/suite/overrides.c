// Each name is put to the same three questions, cheapest first:
//
// 1. Does it replace a variable of a weaker layer? Then it is fine.
// 2. Is it a near miss (near_miss.h) for one, which its own table does not set too?
// 3. Does a script mention it, or `secrets` list it? Then it is fine after all. This parses every script.
//
// Only what counts as weaker differs. For a suite, a test or a case, it is the layers below in that suite.
// For an environment file and `--var`, it is those of every suite of the run.
#include "suite/overrides.h"

#include "base/dotted_path.h"
#include "suite/manifest.h"
#include "suite/mentions.h"
#include "suite/near_miss.h"

#define AS_VARIABLE (MENTION_VARIABLE | MENTION_STRING)

// Looks among other names for the one that `name` replaces, or else for one that it was meant to.
typedef struct {
    Text name;
    const Data *neighbours; // the table that holds it, or NULL. What that sets too, it was not meant to set.
    bool replaces;
    const char *meant;
} Match;

static void match_name(Match *match, Text other) {
    if (text_equals(match->name, other))
        match->replaces = true;
    else if (!match->meant && is_near_miss(match->name, other) && !data_get(match->neighbours, other.bytes))
        match->meant = other.bytes;
}

static void match_members(Match *match, const Data *table) {
    for (size_t index = 0; !match->replaces && index < table->table.count; index++)
        match_name(match, table->table.members[index].key);
}

static void match_layers(Match *match, Layers layers) {
    for (size_t index = 0; index < layers.count; index++)
        if (layers.items[index].path != command_line_layer)
            match_members(match, layers.items[index].table);
}

static void match_manifests(Match *match, const Catalog *catalog) {
    for (size_t index = 0; !match->replaces && index < catalog->loaded.count; index++) {
        const Manifest *manifest = catalog->loaded.items[index];
        match_layers(match, manifest->inheritable.variables);
        for (size_t test = 0; !match->replaces && test < manifest->tests.count; test++)
            match_layers(match, manifest->tests.items[test]->variables);
    }
}

// These have no default, or get their value from `before_all`.
static void match_free_variables(Match *match, Catalog *catalog) {
    ScriptGroup group = catalog_scripts_of(catalog, NULL);
    for (size_t index = 0; !match->meant && index < group.members.count; index++) {
        const Script *script = input_script(&catalog->inputs, group.members.items[index]);
        for (size_t mention = 0; mention < script->mention_count; mention++)
            if (script->mentions[mention].is_free)
                match_name(match, script->mentions[mention].name);
    }
    script_group_free(&group);
}

static bool fail_misspelt(const Document *document, const DataMember *member, const char *meant) {
    return document_fail(document, member->position,
                         "the variable `%s` replaces nothing, and no script mentions it; did you mean `%s`?",
                         member->key.bytes, meant);
}

// `key` is that of a table of variables.
static bool check_env_file_table(Catalog *catalog, const Document *file, const char *key) {
    const Data *table = data_get(&file->root, key);
    if (!table)
        return true;

    Layers earlier = {catalog->overlay.variables.items, 0};
    while (earlier.items[earlier.count].table != table)
        earlier.count++;

    for (size_t index = 0; index < table->table.count; index++) {
        const DataMember *member = &table->table.members[index];
        Match match = {member->key, table};
        match_layers(&match, earlier);
        match_manifests(&match, catalog);
        if (!match.replaces && match.meant && !catalog_uses_name(catalog, NULL, member->key, AS_VARIABLE))
            return fail_misspelt(file, member, match.meant);
    }
    return true;
}

static bool check_env_file(Catalog *catalog, const Document *file) {
    return check_env_file_table(catalog, file, "variables") &&
           check_env_file_table(catalog, file, "from_env");
}

typedef struct {
    Catalog *catalog;
    const Manifest *manifest;
    Table used; // the names that its scripts were found to use
} SuiteCheck;

static bool check_layer(SuiteCheck *check, const Layer *layer, Layers of_suite, Layers of_test) {
    const Data *table = layer->table;
    for (size_t index = 0; index < table->table.count; index++) {
        const DataMember *member = &table->table.members[index];
        // A case's `name` is its label.
        if (text_is(member->key, "name") || table_get(&check->used, member->key))
            continue;

        Match match = {member->key, table};
        match_layers(&match, of_suite);
        match_layers(&match, of_test);
        if (match.replaces || !match.meant)
            continue;

        if (!catalog_uses_name(check->catalog, &check->manifest->suite, member->key, AS_VARIABLE)) {
            Document document = check->manifest->document;
            if (layer->path != document.path)
                document.kind = "cases file";
            document.path = layer->path;
            return fail_misspelt(&document, member, match.meant);
        }
        if (!table_put(&check->used, member->key, check))
            check->catalog->inputs.arena.failed = true;
    }
    return true;
}

static bool check_test(SuiteCheck *check, const Test *test, const Test *previous) {
    for (size_t index = 0; index < test->variables.count; index++) {
        const Layer *layer = &test->variables.items[index];
        bool was_checked = previous && index < previous->variables.count &&
                           previous->variables.items[index].table == layer->table;
        if (was_checked || layer->path == command_line_layer)
            continue;
        if (!check_layer(check, layer, test->suite->variables, (Layers){test->variables.items, index}))
            return false;
    }
    return true;
}

static bool check_manifest(Catalog *catalog, const Manifest *manifest) {
    SuiteCheck check = {catalog, manifest};
    bool ok = true;

    // A parent's own variables may be there for a suite that this run leaves out.
    Layers layers = manifest->inheritable.variables;
    for (size_t index = 0; ok && manifest->tests.count > 0 && index < layers.count; index++) {
        bool is_own = layers.items[index].path == manifest->document.path;
        if (is_own)
            ok = check_layer(&check, &layers.items[index], (Layers){layers.items, index}, (Layers){0});
    }

    for (size_t index = 0; ok && index < manifest->tests.count; index++)
        ok = check_test(&check, manifest->tests.items[index],
                        index > 0 ? manifest->tests.items[index - 1] : NULL);
    table_free(&check.used);
    return ok;
}

// In `api.url`, the tables named `api`, wherever they are defined.
static void match_members_at(Match *match, Layers layers, Text path) {
    for (size_t index = 0; index < layers.count; index++) {
        const Data *value = layers.items[index].path == command_line_layer ? NULL : layers.items[index].table;
        Text key;
        for (Text rest = path; value && dotted_path_next(&rest, &key);)
            value = data_member(value, key);
        if (value && value->type == DATA_TABLE)
            match_members(match, value);
    }
}

static void match_members_everywhere(Match *match, const Catalog *catalog, Text path) {
    for (size_t index = 0; !match->replaces && index < catalog->loaded.count; index++) {
        const Manifest *manifest = catalog->loaded.items[index];
        match_members_at(match, manifest->suite.variables, path);
        for (size_t test = 0; !match->replaces && test < manifest->tests.count; test++)
            match_members_at(match, manifest->tests.items[test]->variables, path);
    }
}

static Match match_variable(const Catalog *catalog, Text name) {
    Match match = {name};
    match_layers(&match, catalog->overlay.variables);
    match_manifests(&match, catalog);
    return match;
}

// Follows a name such as `api.url` to its first part that replaces nothing and that no script mentions. False
// if there is none.
static bool find_unused_part(Catalog *catalog, Text name, Match *match) {
    Text part;
    for (Text rest = name; dotted_path_next(&rest, &part);) {
        size_t offset = (size_t)(part.bytes - name.bytes);
        bool is_variable = offset == 0;
        if (is_variable) {
            *match = match_variable(catalog, part);
        } else {
            *match = (Match){part};
            match_members_everywhere(match, catalog, text_slice(name, 0, offset - 1));
        }

        MentionKinds uses = is_variable ? AS_VARIABLE : MENTION_ANY;
        if (match->replaces || catalog_uses_name(catalog, NULL, part, uses))
            continue;
        if (is_variable)
            match_free_variables(match, catalog);
        return true;
    }
    return false;
}

static bool check_assignment(Catalog *catalog, Text name, Buffer *error) {
    Match whole = match_variable(catalog, name);
    Match part;
    if (whole.replaces || !find_unused_part(catalog, name, &part))
        return true;

    Arena *arena = &catalog->inputs.arena;
    const char *meant = whole.meant;
    if (!meant && part.meant) {
        meant = arena_printf(arena, "%.*s%s%s", (int)(part.name.bytes - name.bytes), name.bytes, part.meant,
                             part.name.bytes + part.name.length);
    }
    if (meant)
        return fail_with(error, "--var %s replaces nothing, and no script mentions it; did you mean `%s`?",
                         name.bytes, meant);

    catalog_warn(catalog, "--var %s replaces nothing, and no script mentions it", name.bytes);
    return true;
}

bool catalog_check_overrides(Catalog *catalog, Buffer *error) {
    for (size_t index = 0; index < catalog->loaded.count; index++)
        if (!check_manifest(catalog, catalog->loaded.items[index]))
            return false;
    for (size_t index = 0; index < catalog->env_files.count; index++)
        if (!check_env_file(catalog, &catalog->env_files.items[index]))
            return false;
    for (size_t index = 0; index < catalog->assignments.count; index++)
        if (!check_assignment(catalog, catalog->assignments.items[index].name, error))
            return false;
    return true;
}
