// Reads a table of Data into a C struct, as a table of keys directs.
//
// Manifests, environment files and client settings are all read here. Each kind of table is described by a
// KeyTable, which has a row for each key:
//
//     {"cookies", &key_bool, KEY_FIELD(Suite, cookies), "Whether each test gets a cookie jar"},
//
// The reader refuses keys that have no row, and required ones that are missing. It then takes the rows in
// order, checks that each value has a type that the row's KeyType accepts, and has the KeyType store it in
// the row's field. A field whose key is absent or null is left alone, so the caller sets the defaults first.
// data/key_schema.h turns the same rows into a JSON Schema.
//
// A key that takes several forms needs little code of its own:
//
// - For "a string or a table", accept both, read with key_read_table, and name in the table's `shorthand` the
//   key that a lone string stands for.
// - For "one or a list", accept arrays too, set `item`, and read with key_read_list.
#pragma once

#include "data/data.h"
#include "data/string_list.h"

typedef struct Key Key;
typedef struct KeyTable KeyTable;

typedef struct {
    Arena *arena;   // owns what is stored. Strings may also borrow from the Data.
    Text directory; // where relative paths start
    Buffer *error;  // gets the cause of a failure, without its place
    Position where; // the place of a failure

    const KeyTable *top_keys; // so that one of them is recognised if it strays into a table; or NULL
    const void *context;      // for the caller's own types
} KeyReader;

// Stores `value` in `field`, whose C type each KeyType states.
typedef bool KeyRead(KeyReader *reader, const Key *key, const Data *value, void *field);

#define ACCEPTS(data_type) (1U << (data_type))

typedef struct KeyType {
    unsigned accepts;     // the ACCEPTS of each type that a value may have
    const char *expected; // completes "`KEY` must be ..."; if NULL, `read` refuses other types itself
    KeyRead *read;

    const KeyTable *table;      // the keys of a value that is a table. NULL if it may have any.
    const struct KeyType *item; // the type of the items of a value that is an array. NULL if any will do.
    const char *constraints;    // what else `read` insists on, as members of a JSON Schema; or NULL
} KeyType;

typedef struct {
    size_t offset;
    size_t size;
} KeyField;

#define KEY_FIELD(Struct, member) \
    { offsetof(Struct, member), sizeof(__typeof__(((Struct *)0)->member)) }

struct Key {
    const char *name;
    const KeyType *type;
    KeyField field;
    const char *description; // one line, which editors show
    const char *alias; // a word that people write in its place. It is refused, with this name as the hint.
    bool required;
};

struct KeyTable {
    const Key *keys;       // ending with an empty row
    const char *place;     // names the table in messages: "in [[test]]". Without it they list no keys.
    const char *shorthand; // the key that a string in place of the table stands for, or NULL

    // Other words for "unknown key" and "missing key", or NULL.
    const char *unknown;
    const char *missing;
};

// Reads `table`, which must be of type DATA_TABLE, into the struct at `target`.
MUST_USE bool keys_read(KeyReader *reader, const KeyTable *keys, const Data *table, void *target);
// Reads one value into its field of the struct at `target`.
MUST_USE bool key_read(KeyReader *reader, const Key *key, const Data *value, void *target);
// NULL if there is no such row.
const Key *keys_find(const KeyTable *keys, Text name);

// The common types, by the C type of their field.
extern const KeyType key_bool;    // bool
extern const KeyType key_string;  // const char *
extern const KeyType key_path;    // const char *, ready to open from the working directory
extern const KeyType key_strings; // Strings, which are added to those that the field holds
extern const KeyType key_timeout; // int64_t, in nanoseconds

// The rest is for writing a KeyType.

// The field is the struct that the type's `table` describes.
KeyRead key_read_table;
// The field is a `const Data *`, for a value that can only be read once other keys have been.
KeyRead key_keep;
// Reads an array, or one item by itself, as the type's `item`. Each starts as a copy of `initial`, which has
// `item_size` bytes. Returns them in the arena, or NULL on failure.
MUST_USE void *key_read_list(KeyReader *reader, const Key *key, const Data *value, const void *initial,
                             size_t item_size, size_t *count);
// Reads the value as another type.
MUST_USE bool key_read_as(KeyReader *reader, const Key *key, const KeyType *type, const Data *value,
                          void *field);
// Blames the value, and returns false.
PRINTF_LIKE(3) bool key_fail(KeyReader *reader, const Data *value, const char *format, ...);
// "`KEY` must be EXPECTED, not a string"
bool key_fail_type(KeyReader *reader, const Key *key, const Data *value, const char *expected);

// The `constraints` of a duration. Its units are left to the reader.
#define DURATION_CONSTRAINTS "\"pattern\": \"[0-9].*[^0-9. ]\""

// Reads a duration, and refuses zero.
MUST_USE bool timeout_parse(Text text, int64_t *nanoseconds, Buffer *error);
