// Writing, reading and copying a struct by a table of its fields.
//
// A Shape lists the members of one struct, each with its key in JSON. The three functions below walk it, so
// a member that has a row is written, read back and copied, and cannot be forgotten in one of them:
//
//     static const Field redirect_fields[] = {
//         {"status", FIELD_INT, offsetof(ShownRedirect, status)},
//         {"url", FIELD_TEXT, offsetof(ShownRedirect, url)},
//         {0},
//     };
//     static const Shape redirect_shape = {redirect_fields, sizeof(ShownRedirect)};
//
// The shapes of a report are in shapes.c.
#pragma once

#include "data/data.h"
#include "data/json_writer.h"

// Some thirty years, in milliseconds. Sums of such numbers, and their nanoseconds, still fit 64 bits.
#define LARGEST_STORED_NUMBER INT64_C(1000000000000)

typedef enum {
    FIELD_END,
    FIELD_BOOL,
    FIELD_INT,
    FIELD_UINT32,
    FIELD_INT64,
    FIELD_SIZE,
    FIELD_NUMBER, // double
    FIELD_STATUS,
    FIELD_STAGE,
    FIELD_TEXT,
    FIELD_NULLABLE_TEXT, // NULL bytes are null, which differs from ""
    FIELD_STRING,        // const char *; NULL is null
    FIELD_LINES,
    FIELD_STRINGS,
    FIELD_COUNTS,  // an object of integers
    FIELD_INLINE,  // a struct whose keys stand in the same object; it has no key itself
    FIELD_OBJECT,  // a struct
    FIELD_OBJECTS, // a pointer to structs, with their number in the size_t at `count_offset`
    FIELD_DERIVED, // no member: `derive` works the value out, and it is never read
} FieldType;

// A value is empty if it is false, zero or NULL, or has no bytes or items.
enum {
    FIELD_NULL_IF_EMPTY = 1 << 0,
    FIELD_OMITTED_IF_EMPTY = 1 << 1,
    FIELD_REQUIRED = 1 << 2, // reading refuses an object without it
};

typedef struct Shape Shape;

typedef struct {
    const char *key;
    FieldType type;
    size_t offset;
    unsigned traits;
    const Shape *shape; // of the struct or structs
    size_t count_offset;
    bool (*applies)(const void *record); // if it says no, null is written
    Data (*derive)(const void *record);  // gives a bool or an integer
} Field;

struct Shape {
    const Field *fields; // in the order in which they are written, ending with an empty row
    size_t size;
    // Called after reading, to fill in what has no key, or had none in older reports. May be NULL.
    void (*complete)(void *record, const Data *object);
};

// Writes one JSON string. The caller chooses what is escaped in it.
typedef void TextWriter(JsonWriter *writer, Text text);

// Writes the keys into an object that is open.
void record_write(const Shape *shape, const void *record, JsonWriter *writer, TextWriter *write_text);

// The first mistake is remembered and reading goes on with defaults, so only the callers at the top check.
typedef struct {
    Arena *arena; // for arrays; it remembers if there was no memory
    Buffer *error;
    bool failed;
} RecordReader;

// Fills in a zeroed record, which borrows its text from `object`. An absent key or a null leaves a member
// zero, and so does a NULL object. Unknown keys are ignored.
void record_read(const Shape *shape, void *record, const Data *object, RecordReader *reader);
PRINTF_LIKE(2) void record_refuse(RecordReader *reader, const char *format, ...);
// The value under `key`. NULL if it is absent or null, or is of another type, which is refused.
const Data *record_get(RecordReader *reader, const Data *object, const char *key, DataType type);

// Points the record at copies in `arena`. If memory runs out, the arena says so and the record is no use.
void record_copy_into(const Shape *shape, void *record, Arena *arena);
