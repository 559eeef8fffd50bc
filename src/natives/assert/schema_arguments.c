#include "natives/assert/schema_arguments.h"

#include "base/path.h"
#include "session/state.h"

enum { INLINE_CACHE_SIZE = 8 };

// A schema that a script wrote as a value. It is kept for a later call with an equal one, as in a loop.
typedef struct {
    Buffer key; // the script's path, a NUL, and the schema as JSON
    DocumentSet *set;
    const DocumentNode *root;
} InlineSchema;

typedef struct {
    InlineSchema entries[INLINE_CACHE_SIZE];
    size_t next; // to be replaced
} InlineCache;

static void forget(InlineSchema *entry) {
    buffer_free(&entry->key);
    document_free(entry->root);
}

static void close_cache(void *state) {
    InlineCache *cache = state;
    for (size_t index = 0; index < INLINE_CACHE_SIZE; index++)
        forget(&cache->entries[index]);
}

static const ResourceKind cache_resource = {.size = sizeof(InlineCache), .close = close_cache};

bool throw_schema_failure(Call *call, Buffer *error) {
    if (error->length || error->failed)
        vm_throw(call->vm, "cannot check against the schema: %s", error_message(error));
    else
        vm_throw_buffer(call->vm, error);
    buffer_free(error);
    return false;
}

// Options

typedef struct {
    Call *call;
    Text directory;
    Arena arena;
    DocumentSettings settings;
    SchemaOptions *options;
} OptionReader;

static bool is_word(Value value, const char *word) {
    return value.type == TYPE_STRING && text_is(value_text(value), word);
}

static bool read_references(OptionReader *reader, Value value) {
    Call *call = reader->call;
    if (value.type != TYPE_MAP)
        return vm_throw(call->vm, "the schema option `refs` must be a map from URIs to paths");
    UriMapping *mappings = ARENA_NEW(&reader->arena, UriMapping, value.map->count);
    if (!mappings)
        return heap_fail(call->heap, FAULT_MEMORY);
    if (!map_sort(call->heap, value.map))
        return false;

    for (uint32_t index = 0; index < value.map->count; index++) {
        MapEntry entry = value.map->entries[index];
        if (entry.value.type != TYPE_STRING || text_has_byte(value_text(entry.value), '\0'))
            return vm_throw(call->vm, "the schema option `refs` must have a path for `%s`", entry.key->bytes);
        const char *path = arena_path(&reader->arena, reader->directory, value_text(entry.value));
        if (!path)
            return heap_fail(call->heap, FAULT_MEMORY);
        mappings[index] = (UriMapping){string_text(entry.key), text_of(*path ? path : ".")};
    }
    reader->settings.mappings = mappings;
    reader->settings.mapping_count = value.map->count;
    return true;
}

static bool read_option(OptionReader *reader, Text key, Value value) {
    Vm *vm = reader->call->vm;
    if (text_is(key, "refs"))
        return read_references(reader, value);
    if (text_is(key, "draft")) {
        if (value.type == TYPE_STRING && draft_from_name(value_text(value), &reader->settings.draft))
            return true;
        return vm_throw(vm,
                        "the schema option `draft` must be \"4\", \"6\", \"7\", \"2019-09\" or \"2020-12\"");
    }
    if (text_is(key, "formats")) {
        if (value.type != TYPE_BOOL)
            return vm_throw(vm, "the schema option `formats` must be true or false");
        reader->options->ignores_formats = !value.boolean;
        return true;
    }
    if (text_is(key, "direction")) {
        if (!is_word(value, "request") && !is_word(value, "response"))
            return vm_throw(vm, "the schema option `direction` must be \"request\" or \"response\"");
        reader->options->direction = is_word(value, "request") ? DIRECTION_REQUEST : DIRECTION_RESPONSE;
        return true;
    }
    return vm_throw(vm, "unknown schema option `%.*s`; the options are draft, formats, refs and direction",
                    TEXT_ARGUMENTS(key));
}

// NULL on failure.
static DocumentSet *read_options(Call *call, Value given, const char *script, SchemaOptions *options) {
    OptionReader reader = {call, path_directory(text_of(script)), .settings.draft = DRAFT_2020_12,
                           .options = options};
    bool read = true;
    for (uint32_t index = 0; read && given.type == TYPE_MAP && index < given.map->count; index++)
        read =
            read_option(&reader, string_text(given.map->entries[index].key), given.map->entries[index].value);

    DocumentSet *set = read ? document_set(call_session(call)->runtime->documents, &reader.settings) : NULL;
    if (read && !set)
        heap_fail(call->heap, FAULT_MEMORY);
    arena_free(&reader.arena);
    return set;
}

// Schemas

static const DocumentNode *open_inline(Call *call, DocumentSet *set, Value value, const char *script,
                                       Buffer *error) {
    InlineCache *cache = session_resource(call_session(call), &cache_resource);
    if (!cache)
        return NULL;
    Buffer key = heap_buffer(call->heap);
    buffer_add_string(&key, script);
    buffer_add_byte(&key, '\0');
    size_t json_start = key.length;
    if (!value_to_json(call->heap, value, false, &key, error)) {
        buffer_free(&key);
        return NULL;
    }

    for (size_t index = 0; index < INLINE_CACHE_SIZE; index++) {
        const InlineSchema *entry = &cache->entries[index];
        if (entry->root && entry->set == set && text_equals(buffer_text(&entry->key), buffer_text(&key))) {
            buffer_free(&key);
            return entry->root;
        }
    }

    InlineSchema *entry = &cache->entries[cache->next++ % INLINE_CACHE_SIZE];
    forget(entry);
    Text json = text_slice(buffer_text(&key), json_start, key.length);
    *entry = (InlineSchema){key, set, document_from_json(set, json, script, error)};
    return entry->root;
}

// `written` is such as `pets.yaml#/components/schemas/Pet`.
static const DocumentNode *open_file(DocumentSet *set, Text written, const char *script, Buffer *error) {
    size_t mark = text_find(written, TEXT("#"));
    Text name = text_slice(written, 0, mark);
    if (name.length == 0 || text_has_byte(name, '\0') || text_find(name, TEXT("://")) != TEXT_NOT_FOUND) {
        fail_with(error, "`%.*s` is not the path of a file, and nothing is fetched from the network",
                  TEXT_ARGUMENTS(written));
        return NULL;
    }

    Buffer path = {0};
    buffer_add_path(&path, path_directory(text_of(script)), name);
    const DocumentNode *root = NULL;
    if (path.failed)
        fail_out_of_memory(error);
    else
        root = document_open_file(set, buffer_string(&path), error);
    buffer_free(&path);
    if (!root || mark == TEXT_NOT_FOUND)
        return root;
    return document_resolve(root, text_slice(written, mark, written.length), error);
}

bool schema_arguments_read(Call *call, Value schema, Value options, const char *script,
                           ScriptSchema *result) {
    *result = (ScriptSchema){0};
    DocumentSet *set = read_options(call, options, script, &result->options);
    if (!set)
        return false;

    Buffer error = {0};
    result->node = schema.type == TYPE_STRING ? open_file(set, value_text(schema), script, &error)
                                              : open_inline(call, set, schema, script, &error);
    if (!result->node || !schema_check_place(result->node, &error))
        return throw_schema_failure(call, &error);
    // A slip in a schema of the suite's own should not wait for the value that shows it up. A description is
    // often somebody else's, and in a large one nearly every schema can reach every other.
    if (!result->node->dialect.openapi && !schema_check_whole(result->node, &error))
        return throw_schema_failure(call, &error);
    return heap_poll(call->heap);
}
