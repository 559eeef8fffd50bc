#include "suite/listed_secrets.h"

#include "base/dotted_path.h"
#include "base/suggest.h"
#include "suite/manifest.h"
#include "suite/mentions.h"

#include <stdlib.h>

extern char **environ;

// The search for what one listed name means.
typedef struct {
    Text name;
    bool is_found;
    bool has_root; // its first segment is a variable, but the rest is not in it
    // For the segment at which the name went furthest astray.
    Suggestion suggestion;
} Search;

static void offer(Search *search, Text segment, Text candidate) {
    if (segment.bytes > search->suggestion.wrong.bytes)
        search->suggestion = (Suggestion){.wrong = segment};
    if (segment.bytes == search->suggestion.wrong.bytes)
        suggestion_consider(&search->suggestion, candidate);
}

// NULL if it has no such part.
static const Data *descend(Search *search, const Data *value, Text segment) {
    uint64_t position;
    if (value->type == DATA_ARRAY && dotted_path_index(segment, &position) && position < value->array.count)
        return &value->array.items[position];
    if (value->type != DATA_TABLE)
        return NULL;
    const Data *member = data_member(value, segment);
    for (size_t index = 0; !member && index < value->table.count; index++)
        offer(search, segment, value->table.members[index].key);
    return member;
}

static void search_table(Search *search, const Data *table) {
    const Data *value = table;
    Text rest = search->name;
    for (Text segment; value && dotted_path_next(&rest, &segment);) {
        if (value != table)
            search->has_root = true;
        value = descend(search, value, segment);
    }
    if (value || data_member(table, search->name))
        search->is_found = true;
}

static void search_layers(Search *search, Layers layers) {
    for (size_t index = 0; !search->is_found && index < layers.count; index++)
        search_table(search, layers.items[index].table);
}

static void search_command(Search *search, Strings command) {
    for (size_t index = 0; index < command.count; index++)
        if (text_find(text_of(command.items[index]), search->name) != TEXT_NOT_FOUND)
            search->is_found = true;
}

static void search_harness(Search *search, const Harness *harness) {
    if (harness->environment)
        search_table(search, harness->environment);
    search_command(search, harness->command);
    search_command(search, harness->ready.command);
}

// The environment variable need not be set, if the variable has a default.
static void search_from_env(Search *search, FromEnv from_env) {
    for (size_t index = 0; index < from_env.count; index++)
        if (text_is(search->name, from_env.items[index].environment_name))
            search->is_found = true;
}

static void search_suites(Search *search, const Catalog *catalog) {
    for (size_t index = 0; !search->is_found && index < catalog->loaded.count; index++) {
        const Manifest *manifest = catalog->loaded.items[index];
        search_layers(search, manifest->suite.variables);
        search_layers(search, manifest->suite.overrides);
        search_from_env(search, manifest->suite.from_env);
        for (size_t harness = 0; harness < manifest->suite.harnesses.count; harness++)
            search_harness(search, &manifest->suite.harnesses.items[harness]);
        for (size_t test = 0; !search->is_found && test < manifest->tests.count; test++)
            search_layers(search, manifest->tests.items[test]->variables);
    }
}

static void search_environment(Search *search, Text first_segment) {
    for (char **entry = environ; *entry; entry++) {
        Text name = {*entry, strcspn(*entry, "=")};
        if (text_equals(name, search->name))
            search->is_found = true;
        offer(search, first_segment, name);
    }
}

// A script may define the variable, or read the environment variable. If the manifests define the variable, a
// script that mentions it says nothing about the rest of the path.
static void search_scripts(Search *search, Catalog *catalog, Text first_segment) {
    Text wanted = search->has_root ? search->suggestion.wrong : first_segment;
    ScriptGroup group = catalog_scripts_of(catalog, NULL);
    search->is_found = script_group_mentions(&group, wanted, MENTION_ANY | MENTION_DECLARATION);
    for (size_t index = 0; index < group.members.count; index++) {
        const Script *script = input_script(&catalog->inputs, group.members.items[index]);
        for (size_t mention = 0; mention < script->mention_count; mention++)
            if (script->mentions[mention].kinds & (MENTION_VARIABLE | MENTION_DECLARATION))
                offer(search, first_segment, script->mentions[mention].name);
    }
    script_group_free(&group);
}

static bool check_name(Catalog *catalog, const Document *document, const Data *name, bool is_shared) {
    Text first_segment = name->text;
    Text rest = name->text;
    (void)dotted_path_next(&rest, &first_segment);

    Search search = {.name = name->text, .suggestion.wrong = first_segment};
    search_suites(&search, catalog);
    search_environment(&search, first_segment);
    if (!search.is_found)
        search_scripts(&search, catalog, first_segment);
    if (search.is_found)
        return true;

    static const char problem[] =
        "is no variable, no part of one and no environment variable, and no script mentions it";
    Text meant = search.suggestion.best;
    if (meant.bytes)
        return document_fail(document, name->position, "`%s` in `secrets` %s; did you mean `%.*s`?",
                             name->text.bytes, problem, TEXT_ARGUMENTS(meant));
    if (!is_shared)
        return document_fail(document, name->position, "`%s` in `secrets` %s", name->text.bytes, problem);

    catalog_warn(catalog, "`%s` in `secrets` of %s %s", name->text.bytes, document->path, problem);
    return true;
}

static bool check_document(Catalog *catalog, const Document *document, bool is_shared) {
    const Data *listed = data_get(&document->root, "secrets");
    if (!listed)
        return true;
    if (listed->type == DATA_STRING)
        return check_name(catalog, document, listed, is_shared);
    for (size_t index = 0; index < listed->array.count; index++)
        if (!check_name(catalog, document, &listed->array.items[index], is_shared))
            return false;
    return true;
}

bool catalog_check_listed_secrets(Catalog *catalog) {
    for (size_t index = 0; index < catalog->loaded.count; index++) {
        const Manifest *manifest = catalog->loaded.items[index];
        if (!check_document(catalog, &manifest->document, manifest->tests.count == 0))
            return false;
    }
    for (size_t index = 0; index < catalog->env_files.count; index++)
        if (!check_document(catalog, &catalog->env_files.items[index], true))
            return false;
    return true;
}
