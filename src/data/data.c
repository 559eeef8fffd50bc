#include "data/data.h"

#include "base/number.h"

const Data *data_member(const Data *table, Text key) {
    if (!table || table->type != DATA_TABLE)
        return NULL;

    for (size_t index = table->table.count; index-- > 0;)
        if (text_equals(table->table.members[index].key, key))
            return &table->table.members[index].value;
    return NULL;
}

const Data *data_get(const Data *table, const char *key) {
    return data_member(table, text_of(key));
}

DataList data_as_list(const Data *value) {
    if (value->type == DATA_ARRAY)
        return (DataList){value->array.items, value->array.count};
    return (DataList){value, 1};
}

const char *data_scalar_text(Arena *arena, const Data *value) {
    if (value->type == DATA_STRING || value->type == DATA_BIG_INTEGER)
        return value->text.bytes;
    if (value->type == DATA_BOOL)
        return value->boolean ? "true" : "false";
    if (value->type == DATA_INTEGER)
        return arena_printf(arena, "%lld", (long long)value->integer);
    if (value->type != DATA_FLOAT)
        return NULL;

    Buffer digits = {0};
    buffer_add_float(&digits, value->number, FLOAT_GENERAL);
    return arena_take_buffer(arena, &digits);
}

const char *data_type_name(DataType type) {
    static const char *const names[] = {
        [DATA_NULL] = "null",          [DATA_BOOL] = "a boolean",
        [DATA_INTEGER] = "an integer", [DATA_BIG_INTEGER] = "an integer past 64 bits",
        [DATA_FLOAT] = "a float",      [DATA_STRING] = "a string",
        [DATA_ARRAY] = "an array",     [DATA_TABLE] = "a table",
    };
    return names[type];
}
