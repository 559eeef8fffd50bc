// A plain tree of what a file of TOML, JSON, YAML, CSV or dotenv lines held, in an arena. It carries
// variables, settings and schemas from the folder that reads them to the folders that use them.
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/position.h"

typedef enum {
    DATA_NULL,
    DATA_BOOL,
    DATA_INTEGER,
    DATA_BIG_INTEGER, // its sign and digits are in `text`
    DATA_FLOAT,
    DATA_STRING,
    DATA_ARRAY,
    DATA_TABLE,
} DataType;

typedef struct Data Data;
typedef struct DataMember DataMember;

struct Data {
    DataType type;
    Position position; // where it was written, if anywhere
    union {
        bool boolean;
        int64_t integer;
        double number;
        Text text; // followed by a NUL
        struct {
            Data *items;
            size_t count;
        } array;
        struct {
            DataMember *members; // in the order written; of a repeated key the last counts
            size_t count;
        } table;
    };
};

struct DataMember {
    Text key; // followed by a NUL
    Position position;
    Data value;
};

// The value under `key`, by linear search. NULL if it is absent, or if `table` is NULL or no table.
const Data *data_get(const Data *table, const char *key);
// The same, for a key that need not end in a NUL.
const Data *data_member(const Data *table, Text key);

typedef struct {
    const Data *items;
    size_t count;
} DataList;

// The items of an array. Any other value is a list of itself.
DataList data_as_list(const Data *value);
// A string, number or bool as text, in the arena if it must be made. NULL for any other type, or with
// `arena->failed` set.
const char *data_scalar_text(Arena *arena, const Data *value);
// "a string", "an integer" and so on, for messages.
const char *data_type_name(DataType type);
// `source` must be valid UTF-8. The error gives cause, line and column.
MUST_USE bool data_from_json(Arena *arena, Text source, Data *data, Buffer *error);
