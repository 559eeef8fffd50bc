// Script values: 16 bytes, copied freely, with the larger ones behind a counted reference.
//
// Scripts see value semantics. Assigning only retains; a write first makes its object unique. A frozen
// object has no count and is never written to, so any number of threads can share it.
//
// Ownership: a `Value` parameter is borrowed unless its function says that it *takes* it, which it then
// does even when it fails. A `Value *result` holds unit on entry and is owned by the caller afterwards,
// on failure too.
#pragma once

#include "lang/value/heap.h"

typedef enum {
    TYPE_UNIT,
    TYPE_BOOL,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_CHAR,
    TYPE_TIMESTAMP, // `integer`, on clock_now's scale
    TYPE_WITHHELD,  // stands in for a once-a-run variable that was not data; never reaches a native
    TYPE_STRING,    // from here on, counted objects
    TYPE_BLOB,
    TYPE_BIG_INT, // a `string` of sign and digits, outside the range of TYPE_INT
    TYPE_ARRAY,
    TYPE_MAP,
    TYPE_RANGE,
    TYPE_ITERATOR,
    TYPE_FUNCTION,
    TYPE_CELL,   // a captured variable; never reaches a native or a container
    TYPE_MODULE, // an import; never reaches a native or a container
    TYPE_HOST,   // TYPE_HOST + n is the embedder's class n
    TYPE_LIMIT = 32,
} Type;

typedef struct Object {
    uint32_t references; // 0 if frozen
    uint8_t type;
    uint8_t flags;
    uint16_t inner_gap; // of a string: see gaps.h
} Object;

// Why a `()` is there when the script did not ask for one. Scripts cannot tell such a `()` from any other,
// but an assertion refuses to pass on it.
typedef struct {
    enum {
        BLANK_MISSING_KEY,
        BLANK_JUST_MISSED, // the same, read by the assertion itself: the VM has a note of the map's keys
        BLANK_IN_PLACE,    // the result of a built-in that changes its receiver
    } cause;
    Text name; // of the key or the built-in; empty if it is not known
    uint32_t line;
} Blank;

typedef struct {
    union {
        struct {
            uint32_t type;
            int32_t tag; // Rhai's `tag`
        };
        uint64_t header; // both at once
    };
    union {
        int64_t integer;
        bool boolean;
        double number;
        uint32_t character;
        const Blank *blank; // of a unit; usually NULL
        Object *object;
        struct String *string; // blobs and big integers too
        struct Array *array;
        struct Map *map;
        struct Range *range;
        struct Iterator *iterator;
        struct Closure *closure;
        struct Cell *cell;
        struct Module *module;
        struct Host *host;
    };
} Value;

static inline Value value_unit(void) {
    return (Value){.type = TYPE_UNIT};
}

// `blank` must outlive every copy of the value.
static inline Value value_blank(const Blank *blank) {
    return (Value){.type = TYPE_UNIT, .blank = blank};
}

static inline Value value_bool(bool truth) {
    return (Value){.type = TYPE_BOOL, .integer = truth};
}

static inline Value value_int(int64_t integer) {
    return (Value){.type = TYPE_INT, .integer = integer};
}

static inline Value value_float(double number) {
    return (Value){.type = TYPE_FLOAT, .number = number};
}

static inline Value value_char(uint32_t character) {
    return (Value){.type = TYPE_CHAR, .integer = character};
}

static inline Value value_timestamp(int64_t nanoseconds) {
    return (Value){.type = TYPE_TIMESTAMP, .integer = nanoseconds};
}

// Wraps any object without touching its count.
static inline Value value_of(void *object) {
    return (Value){.type = ((Object *)object)->type, .object = object};
}

static inline bool value_is_object(Value value) {
    return value.type >= TYPE_STRING;
}

static inline Value value_retain(Value value) {
    if (value_is_object(value) && value.object->references)
        value.object->references++;
    return value;
}

// Returns a new object with one reference, and all else unset; or NULL.
MUST_USE void *object_new(Heap *heap, Type type, size_t size);
void object_destroy(Heap *heap, Object *object);

static inline void value_release(Heap *heap, Value value) {
    if (value_is_object(value) && value.object->references && --value.object->references == 0)
        object_destroy(heap, value.object);
}

// Takes `value`, and releases what the slot held.
static inline void value_replace(Heap *heap, Value *slot, Value value) {
    Value old = *slot;
    *slot = value;
    value_release(heap, old);
}

// Reads it a word at a time, as it was written. A processor stalls on one wide load from two recent stores,
// which is also why the build turns off the vectorising that would join them again.
static inline Value value_read(const Value *slot) {
    return (Value){.header = slot->header, .integer = slot->integer};
}

// Moves the value out, leaving unit.
static inline Value value_take(Value *slot) {
    Value value = value_read(slot);
    *slot = value_unit();
    return value;
}

MUST_USE bool value_unshare(Heap *heap, Value *value);

// Before writing to a string, blob, array or map: replaces it with a copy if anyone else can see it.
MUST_USE static inline bool value_make_unique(Heap *heap, Value *value) {
    return !value_is_object(*value) || LIKELY(value->object->references == 1) || value_unshare(heap, value);
}

// What `type_of` returns: "i64", "string", "range=".
const char *value_type_name(Value value);
// What "Function not found" lists, which differs for strings.
const char *value_argument_type_name(Value value);
