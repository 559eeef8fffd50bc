// Builds script values straight from JSON tokens, with no tree in between.
#include "lang/value/json.h"

#include "data/json_reader.h"
#include "lang/value/array.h"
#include "lang/value/map.h"

// Emptying the whole cache of keys would take longer than reading a short text, so that uses a part of it.
enum { KEY_CACHE_SIZE = 256, SHORT_KEY_CACHE_SIZE = 16, SHORT_TEXT = 1024 };
enum { REMEMBERED_DEPTH = 16, LARGEST_GUESS = 32 };

typedef struct {
    Heap *heap;
    // Records repeat their keys and their sizes: each key is made once, and each container is first given
    // the size of the last one like it.
    String **keys;
    size_t key_count; // a power of two
    uint8_t array_sizes[REMEMBERED_DEPTH];
    uint8_t map_sizes[REMEMBERED_DEPTH];
    JsonReader reader;
} Builder;

static bool build(Builder *builder, JsonToken token, Value *result);

static bool build_array(Builder *builder, Value *result) {
    uint8_t *guess = &builder->array_sizes[builder->reader.depth % REMEMBERED_DEPTH];
    JsonToken token = json_reader_next(&builder->reader);
    if (!array_new(builder->heap, token == JSON_ARRAY_END ? 0 : *guess, result))
        return false;
    Array *array = result->array;
    for (; token != JSON_ARRAY_END; token = json_reader_next(&builder->reader))
        if (!array_push(builder->heap, array, value_unit()) ||
            !build(builder, token, &array->items[array->count - 1]))
            return false;
    *guess = array->count <= LARGEST_GUESS ? (uint8_t)array->count : 0;
    return true;
}

// The result is borrowed from the cache.
static String *shared_key(Builder *builder) {
    Text text = builder->reader.text;
    uint32_t hash = text_hash(text);
    String **cached = &builder->keys[hash & (builder->key_count - 1)];
    if (*cached && (*cached)->hash == hash && text_equals(string_text(*cached), text))
        return *cached;
    Value key = value_unit();
    if (!string_new(builder->heap, text, &key))
        return NULL;
    if (*cached)
        value_release(builder->heap, value_of(*cached));
    key.string->hash = hash;
    *cached = key.string;
    return key.string;
}

static bool build_map(Builder *builder, Value *result) {
    uint8_t *guess = &builder->map_sizes[builder->reader.depth % REMEMBERED_DEPTH];
    JsonToken token = json_reader_next(&builder->reader);
    if (!map_new(builder->heap, token == JSON_KEY ? *guess : 0, result))
        return false;
    for (; token == JSON_KEY; token = json_reader_next(&builder->reader)) {
        String *key = shared_key(builder);
        Value *slot = key ? map_slot(builder->heap, result->map, key) : NULL;
        if (!slot)
            return false;
        value_release(builder->heap, value_take(slot)); // of a repeated key the last counts
        if (!build(builder, json_reader_next(&builder->reader), slot))
            return false;
    }
    *guess = result->map->count <= LARGEST_GUESS ? (uint8_t)result->map->count : 0;
    return token == JSON_OBJECT_END;
}

static bool build(Builder *builder, JsonToken token, Value *result) {
    if (!heap_charge(builder->heap, 2))
        return false;
    switch (token) {
    case JSON_NULL:
        return true;
    case JSON_TRUE:
    case JSON_FALSE:
        *result = value_bool(token == JSON_TRUE);
        return true;
    case JSON_INTEGER:
        *result = value_int(builder->reader.integer);
        return true;
    case JSON_FLOAT:
        *result = value_float(builder->reader.number);
        return true;
    case JSON_BIG_INTEGER:
        return big_int_new(builder->heap, builder->reader.text, result);
    case JSON_STRING:
        return string_new(builder->heap, builder->reader.text, result);
    case JSON_ARRAY_START:
        return build_array(builder, result);
    case JSON_OBJECT_START:
        return build_map(builder, result);
    default:
        return false;
    }
}

bool value_from_json(Heap *heap, Text source, Value *result, Buffer *error) {
    String *keys[KEY_CACHE_SIZE];
    size_t key_count = source.length < SHORT_TEXT ? SHORT_KEY_CACHE_SIZE : KEY_CACHE_SIZE;
    memset((void *)keys, 0, key_count * sizeof(String *));
    Builder builder = {.heap = heap, .keys = keys, .key_count = key_count};
    json_reader_start(&builder.reader, source);
    bool built = build(&builder, json_reader_next(&builder.reader), result) &&
                 json_reader_next(&builder.reader) == JSON_END;
    if (builder.reader.scratch.failed)
        heap_fail(heap, FAULT_MEMORY);
    else if (builder.reader.problem)
        json_reader_explain(&builder.reader, error);
    for (size_t index = 0; index < key_count; index++)
        if (builder.keys[index])
            value_release(heap, value_of(builder.keys[index]));
    json_reader_free(&builder.reader);
    return built;
}
