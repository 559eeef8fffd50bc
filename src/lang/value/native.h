// Functions written in C, and the table that finds them.
//
// Each overload is one row beside its code. The row drives dispatch, `snag check` and the reference page:
//
//     {"push(array: array, item: any)", push_item, NATIVE_WRITES, "Adds an item at the end."},
//     {"len(text: string) -> int", count_characters, NATIVE_PROPERTY, "The number of characters."},
//
// The types are any, unit, bool, int, float, number (int, float or BigInt), char, string, blob, array, map,
// range, iterator, Fn, timestamp, BigInt and the names of host classes; `|` joins alternatives. Of the rows
// that fit a call, the first wins.
#pragma once

#include "base/arena.h"
#include "base/table.h"
#include "lang/value/objects.h"

enum { NATIVE_PARAMETER_LIMIT = 6, CALL_SLOT_LIMIT = 6 };

// One call of a native. The VM releases the result on failure, and the slots and the buffer always, so
// failing is a bare `return false`.
typedef struct {
    struct Vm *vm;
    Heap *heap;
    Value *arguments; // borrowed; but see NATIVE_WRITES
    uint32_t count;
    uint32_t slot_count;
    Value result; // unit unless the native sets it
    Value slots[CALL_SLOT_LIMIT];
    Buffer *buffer;
    const struct CallSite *site; // NULL when called through a pointer
} Call;

typedef bool NativeFunction(Call *call);

enum {
    // It changes `arguments[0]`, which is the caller's variable, already made unique. It may replace it.
    NATIVE_WRITES = 1 << 0,
    // It can also be read as a property.
    NATIVE_PROPERTY = 1 << 1,
    // It may run script code. Required beside NATIVE_WRITES if so, since that code may read the receiver.
    NATIVE_CALLS_BACK = 1 << 2,
    // It is an assertion, so its arguments, but for one named `message`, must not be blanks.
    NATIVE_ASSERTS = 1 << 3,
    // It does something outside the script, so `a && it()` is a guarded action and not a check.
    NATIVE_ACTS = 1 << 4,
    // The rest are for `snag check`.
    NATIVE_DEFERS = 1 << 5,  // it keeps its closure, which is sure to be called later
    NATIVE_INSISTS = 1 << 6, // it succeeds only once its closure has
    NATIVE_ENDS = 1 << 7,    // it ends the script
    NATIVE_HALTS = 1 << 8,   // the same, and the scripts after it that do not clean up
    NATIVE_FAILS = 1 << 9,   // it always throws
};

typedef struct {
    const char *signature;
    NativeFunction *function;
    unsigned flags;
    const char *description;
} Native;

// The rows of one file, under their heading on the reference page.
typedef struct {
    const char *title;
    const Native *rows;
    size_t count;
} NativeTable;

// A row with its signature read.
typedef struct Overload {
    struct Overload *next; // of the same name
    NativeFunction *function;
    unsigned flags;
    uint32_t parameter_count;
    uint32_t parameter_types[NATIVE_PARAMETER_LIMIT]; // one bit per Type
    uint32_t result_types;
    bool has_message; // its last parameter is named `message`
    Blank in_place;   // what its `()` is marked with, if it works in place
    const char *signature;
} Overload;

// Built once a process and then only read. `Library library = {0}` is empty.
typedef struct {
    Table overloads; // name to its first Overload
    Arena arena;
    const HostClass *classes[TYPE_LIMIT];
    const NativeTable *tables[64];
    size_t table_count;
    // Whether the embedder wants the values that scripts give to this name: see lang/compile/watching.c. Any
    // thread may ask, and the answer must not change. May be NULL.
    bool (*is_watched)(const void *context, Text name);
    const void *watch_context;
} Library;

void library_free(Library *library);
// Add a class before any table that names it.
void library_add_class(Library *library, const HostClass *host_class);
// False when memory runs out. A malformed signature is a failed assertion.
MUST_USE bool library_add_table(Library *library, const NativeTable *table);
// The first overload of that name, or NULL.
const Overload *library_find(const Library *library, Text name);

// A slot for a temporary value, holding unit. A call has CALL_SLOT_LIMIT of them.
Value *call_slot(Call *call);

// Sets the result and returns true, for `return call_return(call, ...)`. Takes `value`.
static inline bool call_return(Call *call, Value value) {
    call->result = value;
    return true;
}
