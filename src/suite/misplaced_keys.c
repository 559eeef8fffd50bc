// Directly in `variables`, the name of a key is enough. Other tables take any name too (a table inside the
// variables, a case, `[http.headers]`, `[harness.env]`), but there such names are ordinary data. So the value
// must give it away as well, as a hook's script does.
#include "suite/misplaced_keys.h"

#include "suite/manifest.h"
#include "suite/mentions.h"

#define AT_THE_TOP "at the top of the file, above the first [table]"

typedef struct {
    Catalog *catalog;
    const Document *document;
    const Manifest *manifest; // NULL for an environment file, which every suite shares
    Table mentioned;          // the names that a script was found to use as variables
} Search;

static bool is_used(Search *search, Text name, MentionKinds kinds) {
    if (table_get(&search->mentioned, name))
        return true;
    const Suite *suite = search->manifest ? &search->manifest->suite : NULL;
    if (!catalog_uses_name(search->catalog, suite, name, kinds))
        return false;
    if (!table_put(&search->mentioned, name, search))
        search->catalog->inputs.arena.failed = true;
    return true;
}

static bool names_script(const Data *value) {
    if (value->type == DATA_ARRAY)
        return value->array.count > 0 && names_script(&value->array.items[0]);
    if (value->type == DATA_TABLE)
        value = data_get(value, "file");
    return value && value->type == DATA_STRING &&
           (text_ends_with(value->text, TEXT(".snag")) || text_ends_with(value->text, TEXT(".rhai")));
}

// Where a variable belongs if it is meant as a key; NULL if it cannot be one.
static const char *place_of_key(const Search *search, const DataMember *member, bool is_of_test) {
    // A test cannot load without the first two, and the third is as likely to be data.
    Text name = member->key;
    if (text_is(name, "id") || text_is(name, "file") || (text_is(name, "name") && !is_of_test))
        return NULL;

    // So is `tests`, unless it names scripts.
    if (text_is(name, "tests") && !names_script(&member->value))
        return NULL;

    // A parent's variable may be there for a suite that this run leaves out, so it needs a key's value too.
    DataType type = member->value.type;
    bool is_harmless = text_is(name, "title") || type == DATA_INTEGER || type == DATA_FLOAT;
    if (search->manifest && search->manifest->is_parent && is_harmless)
        return NULL;

    bool is_suite_key = keys_find(&suite_keys, name) != NULL;
    bool is_test_key = keys_find(&test_keys, name) != NULL;
    if (is_test_key && is_of_test)
        return "directly below its [[test]]";
    if (!is_suite_key && !is_test_key)
        return NULL;
    if (!search->manifest && !keys_find(&env_file_keys, name))
        return "in a manifest";
    return is_suite_key ? AT_THE_TOP : "directly below a [[test]]";
}

static bool check_variables(Search *search, const Data *owner, bool is_of_test) {
    const Data *variables = data_get(owner, "variables");
    for (size_t index = 0; variables && index < variables->table.count; index++) {
        const DataMember *member = &variables->table.members[index];
        const char *place = place_of_key(search, member, is_of_test);
        if (place && !is_used(search, member->key, MENTION_VARIABLE | MENTION_STRING))
            return document_fail(search->document, member->position,
                                 "`%s` is a variable here, and no script mentions it; as a key it belongs %s",
                                 member->key.bytes, place);
    }
    return true;
}

static bool names_variable(const Search *search, const Data *value) {
    if (value->type != DATA_ARRAY || value->array.count == 0 || value->array.items[0].type != DATA_STRING)
        return false;
    Layers variables =
        search->manifest ? search->manifest->suite.variables : search->catalog->overlay.variables;
    return layers_defining(variables, value->array.items[0].text) != NULL;
}

static const char *place_by_value(const Search *search, const DataMember *member) {
    static const char *const hooks[] = {"before_all", "before_each", "setup",
                                        "teardown",   "after_each",  "after_all"};
    const Data *value = &member->value;
    Text text = value->type == DATA_STRING ? value->text : TEXT("");
    if (strings_contain((Strings){hooks, COUNT_OF(hooks)}, member->key.bytes) && names_script(value))
        return "directly below a [[test]], or " AT_THE_TOP;
    if (text_is(member->key, "extends") && text_ends_with(text, TEXT(".toml")))
        return AT_THE_TOP;
    if (text_is(member->key, "tests") && value->type == DATA_ARRAY && names_script(value))
        return AT_THE_TOP;
    if (text_is(member->key, "secrets") && names_variable(search, value))
        return AT_THE_TOP;
    return NULL;
}

static bool fail_in_table(const Search *search, const DataMember *member, const char *table,
                          const char *place) {
    return document_fail(search->document, member->position,
                         "`%s` is only a member of `%s` here; as a key it belongs %s", member->key.bytes,
                         table, place);
}

// `name` is the key that holds the value.
static bool check_inside(Search *search, const Data *value, const char *name) {
    for (size_t index = 0; value->type == DATA_ARRAY && index < value->array.count; index++)
        if (!check_inside(search, &value->array.items[index], name))
            return false;

    for (size_t index = 0; value->type == DATA_TABLE && index < value->table.count; index++) {
        const DataMember *member = &value->table.members[index];
        const char *place = place_by_value(search, member);
        if (place && !is_used(search, member->key, MENTION_VARIABLE | MENTION_STRING | MENTION_KEY))
            return fail_in_table(search, member, name, place);
        if (!check_inside(search, &member->value, member->key.bytes))
            return false;
    }
    return true;
}

// `owner` is the top level or a `[[test]]`.
static bool check_owner(Search *search, const Data *owner, bool is_of_test) {
    static const char *const open_tables[] = {"variables", "http", "harness", "cases"};
    if (!check_variables(search, owner, is_of_test))
        return false;
    for (size_t index = 0; index < COUNT_OF(open_tables); index++) {
        const Data *value = data_get(owner, open_tables[index]);
        if (value && !check_inside(search, value, open_tables[index]))
            return false;
    }
    return true;
}

// Without its `ready`, a harness would not be waited for.
static bool check_harness(const Search *search, const Data *harness) {
    const Data *environment = data_get(harness, "env");
    for (size_t index = 0; environment && index < environment->table.count; index++) {
        const DataMember *member = &environment->table.members[index];
        Text value = member->value.text;
        bool is_address = text_starts_with(value, TEXT("http")) || text_starts_with(value, TEXT("tcp://"));
        bool is_ready = text_is(member->key, "ready") && is_address;
        if (is_ready && !data_get(harness, "ready"))
            return fail_in_table(search, member, "env", "directly below [harness]");
    }
    return true;
}

static bool check_document(Catalog *catalog, const Document *document, const Manifest *manifest) {
    Search search = {catalog, document, manifest};
    const Data *root = &document->root;
    bool ok = check_owner(&search, root, false);
    const Data *harness = data_get(root, "harness");
    DataList harnesses = harness ? data_as_list(harness) : (DataList){0};
    for (size_t index = 0; ok && index < harnesses.count; index++)
        ok = check_harness(&search, &harnesses.items[index]);

    const Data *tests = data_get(root, "test");
    for (size_t index = 0; ok && tests && index < tests->array.count; index++)
        ok = check_owner(&search, &tests->array.items[index], true);
    table_free(&search.mentioned);
    return ok;
}

bool catalog_check_misplaced_keys(Catalog *catalog) {
    for (size_t index = 0; index < catalog->env_files.count; index++)
        if (!check_document(catalog, &catalog->env_files.items[index], NULL))
            return false;

    for (size_t index = 0; index < catalog->loaded.count; index++) {
        // One with neither tests nor children may be the parent of suites that this run leaves out.
        const Manifest *manifest = catalog->loaded.items[index];
        bool is_in_use = manifest->is_parent || manifest->tests.count > 0;
        if (is_in_use && !check_document(catalog, &manifest->document, manifest))
            return false;
    }
    return true;
}
