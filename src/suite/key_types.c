#include "suite/key_types.h"

#include "base/file.h"
#include "suite/document.h"
#include "suite/join.h"

#include <math.h>

static const Key hook_rows[] = {
    {"file", &key_path, KEY_FIELD(Hook, path), "The script", .alias = "script", .required = true},
    {"always", &key_bool, KEY_FIELD(Hook, always), "With false, a teardown is skipped after a failure"},
    {0},
};

static const KeyTable hook_keys = {hook_rows, "in a hook", .shorthand = "file"};

static bool read_hook(KeyReader *reader, const Key *key, const Data *value, void *field) {
    const Data *always = data_get(value, "always");
    if (always)
        return key_fail(reader, always, "`always` is only valid on teardown, not %s", key->name);
    return key_read_table(reader, key, value, field);
}

static bool read_hooks(KeyReader *reader, const Key *key, const Data *value, void *field) {
    Hooks *hooks = field;
    hooks->items = key_read_list(reader, key, value, &(Hook){.always = true}, sizeof(Hook), &hooks->count);
    return hooks->items != NULL;
}

#define ONE_HOOK (ACCEPTS(DATA_STRING) | ACCEPTS(DATA_TABLE))
#define HOOK_FORMS "a path, a table with `file`, or an array of those"
#define NOT_EMPTY "\"minLength\": 1"
#define WITHOUT_ALWAYS NOT_EMPTY ", \"propertyNames\": {\"const\": \"file\"}"

static const KeyType one_hook = {ONE_HOOK, HOOK_FORMS, read_hook, &hook_keys, NULL, WITHOUT_ALWAYS};
static const KeyType one_teardown = {ONE_HOOK, HOOK_FORMS, key_read_table, &hook_keys, NULL, NOT_EMPTY};

const KeyType key_hooks = {
    ONE_HOOK | ACCEPTS(DATA_ARRAY), HOOK_FORMS, read_hooks, &hook_keys, &one_hook, WITHOUT_ALWAYS};
const KeyType key_teardown = {
    ONE_HOOK | ACCEPTS(DATA_ARRAY), HOOK_FORMS, read_hooks, &hook_keys, &one_teardown, NOT_EMPTY};

bool has_http_scheme(Text text) {
    return text_starts_with_ignoring_case(text, TEXT("http://")) ||
           text_starts_with_ignoring_case(text, TEXT("https://"));
}

bool check_finite(KeyReader *reader, const Data *value) {
    if (value->type == DATA_FLOAT && !isfinite(value->number))
        return key_fail(reader, value, "a variable cannot be `inf` or `nan`");

    if (value->type == DATA_ARRAY) {
        for (size_t index = 0; index < value->array.count; index++)
            if (!check_finite(reader, &value->array.items[index]))
                return false;
    }
    if (value->type == DATA_TABLE) {
        for (size_t index = 0; index < value->table.count; index++)
            if (!check_finite(reader, &value->table.members[index].value))
                return false;
    }
    return true;
}

static bool add_layer(KeyReader *reader, Layers *layers, Layer layer) {
    *layers = layers_add(reader->arena, *layers, layer);
    return !reader->arena->failed || fail_out_of_memory(reader->error);
}

static bool read_variables(KeyReader *reader, const Key *key, const Data *value, void *field) {
    (void)key;
    const Document *document = reader->context;
    return check_finite(reader, value) && add_layer(reader, field, (Layer){value, document->path});
}

const KeyType key_variables = {ACCEPTS(DATA_TABLE), "a table", read_variables};

static bool read_http(KeyReader *reader, const Key *key, const Data *value, void *field) {
    (void)key;
    const Document *document = reader->context;
    HttpChanges *changes = ARENA_NEW(reader->arena, HttpChanges, 1);
    if (!changes)
        return fail_out_of_memory(reader->error);

    Text directory = path_directory(text_of(document->path));
    if (!http_changes_read(changes, value, directory, reader->arena, &reader->where, reader->error))
        return false;
    return add_layer(reader, field, (Layer){value, document->path, changes});
}

const KeyType key_http = {ACCEPTS(DATA_TABLE), "a table", read_http, &http_setting_keys};
