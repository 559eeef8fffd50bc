#include "suite/from_env.h"

#include "base/dotted_path.h"
#include "base/utf8.h"
#include "suite/assignment.h"
#include "suite/join.h"

#include <ctype.h>

static bool is_environment_name(Text name) {
    for (size_t index = 0; index < name.length; index++)
        if (!isalnum((unsigned char)name.bytes[index]) && name.bytes[index] != '_')
            return false;
    return name.length > 0 && !isdigit((unsigned char)name.bytes[0]);
}

// A table inside stands for members of a variable, as `--var api.token=...` does.
static bool check_names(KeyReader *reader, const Data *table) {
    for (size_t index = 0; index < table->table.count; index++) {
        const DataMember *member = &table->table.members[index];
        const Data *value = &member->value;
        if (value->type == DATA_TABLE) {
            if (!check_names(reader, value))
                return false;
        } else if (value->type != DATA_STRING || !is_environment_name(value->text)) {
            // The value stays out of the message, since it may be the secret itself.
            return key_fail(
                reader, value,
                "`%s` in [from_env] must be the name of an environment variable, such as \"API_KEY\"",
                member->key.bytes);
        }
    }
    return true;
}

static bool read_from_env(KeyReader *reader, const Key *key, const Data *value, void *field) {
    (void)key;
    if (!check_names(reader, value))
        return false;

    const Document *document = reader->context;
    Layers *layers = field;
    *layers = layers_add(reader->arena, *layers, (Layer){value, document->path, .is_from_env = true});
    return !reader->arena->failed || fail_out_of_memory(reader->error);
}

const KeyType key_from_env = {
    ACCEPTS(DATA_TABLE),
    "a table",
    read_from_env,
    .constraints = "\"additionalProperties\": {\"type\": [\"string\", \"object\"], \"pattern\": "
                   "\"^[A-Za-z_][A-Za-z0-9_]*$\"}",
};

typedef struct {
    Arena *arena;
    Buffer *error;
    Layers resolved;  // those below the layer at hand
    const char *path; // of the layer at hand
    Data values;      // what that layer is becoming
    LIST(FromEnvEntry) entries;
} Resolver;

static bool resolve_entry(Resolver *resolver, Text variable, const char *environment_name) {
    if (!LIST_PUSH(&resolver->entries, (FromEnvEntry){variable.bytes, environment_name, resolver->path}))
        return fail_out_of_memory(resolver->error);

    // NOLINTNEXTLINE(concurrency-mt-unsafe): the environment changes only before the first suite is loaded.
    const char *value = getenv(environment_name);
    if (!value)
        return true;

    Assignment assignment = {variable, arena_text(resolver->arena, text_of(value))};
    const char *origin = arena_printf(resolver->arena, "$%s in [from_env], as", environment_name);
    if (resolver->arena->failed)
        return fail_out_of_memory(resolver->error);
    if (utf8_valid_length(assignment.value) < assignment.value.length)
        return fail_with(resolver->error, "invalid value for %s %s: it is not UTF-8", origin, variable.bytes);
    return assignment_apply(&assignment, origin, resolver->resolved, resolver->arena, &resolver->values,
                            resolver->error);
}

// `prefix` is the dotted path of the table, with a dot at its end; or empty.
static bool resolve_members(Resolver *resolver, const Data *table, Text prefix) {
    for (size_t index = 0; index < table->table.count; index++) {
        const DataMember *member = &table->table.members[index];
        bool is_table = member->value.type == DATA_TABLE;
        Text name = ARENA_JOIN(resolver->arena, prefix, member->key, is_table ? TEXT(".") : TEXT(""));
        if (!name.bytes)
            return fail_out_of_memory(resolver->error);

        if (is_table && !resolve_members(resolver, &member->value, name))
            return false;
        if (!is_table && !resolve_entry(resolver, name, member->value.text.bytes))
            return false;
    }
    return true;
}

static bool add_values(Resolver *resolver) {
    const Data *values = arena_copy(resolver->arena, &resolver->values, 1, sizeof(Data));
    resolver->resolved = layers_add(resolver->arena, resolver->resolved, (Layer){values, resolver->path});
    resolver->values = (Data){.type = DATA_TABLE, .table = {NULL, 0}};
    return !resolver->arena->failed || fail_out_of_memory(resolver->error);
}

static bool resolve_layer(Resolver *resolver, const Layer *layer) {
    resolver->path = layer->path;
    if (layer->is_from_env)
        return resolve_members(resolver, layer->table, TEXT("")) && add_values(resolver);

    resolver->values = *layer->table;
    return add_values(resolver);
}

static bool has_value(Layers layers, Assignments assignments, Text name) {
    for (size_t index = 0; index < assignments.count; index++)
        if (text_equals(assignments.items[index].name, name))
            return true;
    if (layers_defining(layers, name))
        return true;

    Text segment = name;
    (void)dotted_path_next(&name, &segment);
    const Layer *layer = layers_defining(layers, segment);
    const Data *value = layer ? data_member(layer->table, segment) : NULL;
    while (value && dotted_path_next(&name, &segment))
        value = data_member(value, segment);
    return value != NULL;
}

// A variable that got no value from anywhere gets an empty one, so that `snag check` knows its name.
static bool mark_if_missing(Resolver *resolver, Assignments assignments, FromEnvEntry *entry) {
    Assignment empty = {text_of(entry->variable), TEXT("")};
    if (has_value(resolver->resolved, assignments, empty.name))
        return true;

    entry->is_missing = true;
    resolver->path = entry->path;
    return assignment_apply(&empty, "[from_env]", resolver->resolved, resolver->arena, &resolver->values,
                            resolver->error) &&
           add_values(resolver);
}

static bool resolve_all(Resolver *resolver, Suite *suite, Assignments assignments) {
    for (size_t index = 0; index < suite->variables.count; index++)
        if (!resolve_layer(resolver, &suite->variables.items[index]))
            return false;
    for (size_t index = 0; index < resolver->entries.count; index++)
        if (!mark_if_missing(resolver, assignments, &resolver->entries.items[index]))
            return false;

    size_t count = resolver->entries.count;
    suite->variables = resolver->resolved;
    suite->from_env =
        (FromEnv){arena_copy(resolver->arena, resolver->entries.items, count, sizeof(FromEnvEntry)), count};
    return suite->from_env.items || fail_out_of_memory(resolver->error);
}

bool from_env_resolve(Suite *suite, Assignments assignments, Arena *arena, Buffer *error) {
    bool has_any = false;
    for (size_t index = 0; index < suite->variables.count; index++)
        if (suite->variables.items[index].is_from_env)
            has_any = true;
    if (!has_any)
        return true;

    Resolver resolver = {arena, error, .values = {.type = DATA_TABLE, .table = {NULL, 0}}};
    bool resolved = resolve_all(&resolver, suite, assignments);
    LIST_FREE(&resolver.entries);
    return resolved;
}

// Names all that are missing, so that they can be mended at one go.
static bool require_values(const Suite *suite, Buffer *error) {
    bool has_all = true;
    for (size_t index = 0; index < suite->from_env.count; index++) {
        const FromEnvEntry *entry = &suite->from_env.items[index];
        if (!entry->is_missing)
            continue;
        fail_with(error,
                  "%sthe environment variable %s is not set, and the variable `%s` in [from_env] of %s has "
                  "no default",
                  has_all ? "" : "\n", entry->environment_name, entry->variable, entry->path);
        has_all = false;
    }
    return has_all || fail_with(error, "\nExport what is missing, or pass --env-file or --var. A `.env` file "
                                       "is read only if --env-file names it.");
}

bool from_env_require(const Tests *tests, Buffer *error) {
    for (size_t index = 0; index < tests->count; index++) {
        const Suite *suite = tests->items[index]->suite;
        if (!require_values(suite, error))
            return false;

        // A parent's once-a-run hooks see its own variables, and not its child's.
        for (const Suite *parent = suite->parent; parent; parent = parent->parent) {
            bool runs_scripts = parent->before_all.count > 0 || parent->after_all.count > 0;
            if (runs_scripts && !require_values(parent, error))
                return false;
        }
    }
    return true;
}
