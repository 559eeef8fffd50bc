// Builds Data, with the place of each value, from the tokens of json_reader.c.
#include "data/json_reader.h"
#include "data/pending.h"

typedef struct {
    JsonReader reader;
    Arena *arena;
    PendingMembers pending;
    size_t counted_offset; // `position` is that of this offset
    Position position;
} Builder;

static Position token_position(Builder *builder) {
    const char *bytes = builder->reader.source.bytes;
    for (; builder->counted_offset < builder->reader.token_offset; builder->counted_offset++) {
        char byte = bytes[builder->counted_offset];
        bool begins_character = (byte & 0xC0) != 0x80;
        if (byte == '\n')
            builder->position = (Position){builder->position.line + 1, 1};
        else if (begins_character)
            builder->position.column++;
    }
    return builder->position;
}

static bool build_value(Builder *builder, JsonToken token, Data *data);

static bool gather_children(Builder *builder) {
    for (;;) {
        JsonToken token = json_reader_next(&builder->reader);
        if (token == JSON_ARRAY_END || token == JSON_OBJECT_END)
            return true;
        DataMember member = {0};
        if (token == JSON_KEY) {
            member.key = arena_text(builder->arena, builder->reader.text);
            member.position = token_position(builder);
            if (!member.key.bytes)
                return false;
            token = json_reader_next(&builder->reader);
        }
        if (!build_value(builder, token, &member.value) || !LIST_PUSH(&builder->pending, member))
            return false;
    }
}

static bool build_container(Builder *builder, DataType type, Data *data) {
    size_t first = builder->pending.count;
    return gather_children(builder) &&
           pending_make_container(&builder->pending, first, builder->arena, type, data);
}

static bool build_value(Builder *builder, JsonToken token, Data *data) {
    *data = (Data){.position = token_position(builder)};
    switch (token) {
    case JSON_NULL:
        return true;
    case JSON_TRUE:
    case JSON_FALSE:
        data->type = DATA_BOOL;
        data->boolean = token == JSON_TRUE;
        return true;
    case JSON_INTEGER:
        data->type = DATA_INTEGER;
        data->integer = builder->reader.integer;
        return true;
    case JSON_FLOAT:
        data->type = DATA_FLOAT;
        data->number = builder->reader.number;
        return true;
    case JSON_BIG_INTEGER:
    case JSON_STRING:
        data->type = token == JSON_STRING ? DATA_STRING : DATA_BIG_INTEGER;
        data->text = arena_text(builder->arena, builder->reader.text);
        return data->text.bytes != NULL;
    case JSON_ARRAY_START:
        return build_container(builder, DATA_ARRAY, data);
    case JSON_OBJECT_START:
        return build_container(builder, DATA_TABLE, data);
    default:
        return false;
    }
}

bool data_from_json(Arena *arena, Text source, Data *data, Buffer *error) {
    Builder builder = {.arena = arena, .position = {1, 1}};
    json_reader_start(&builder.reader, source);
    bool built = build_value(&builder, json_reader_next(&builder.reader), data) &&
                 json_reader_next(&builder.reader) == JSON_END;
    if (!built && builder.reader.problem)
        json_reader_explain(&builder.reader, error);
    else if (!built)
        fail_out_of_memory(error);

    json_reader_free(&builder.reader);
    LIST_FREE(&builder.pending);
    return built;
}
