// Counts the differences that a comparison meets, and writes a line for each that is listed:
//
//     items.0.qty: expected 2, got 3
//
// A function here returns false only if wording one failed, with an error raised.
#pragma once

#include "lang/lang.h"
#include "session/differences.h"

typedef enum {
    COMPARE_EQUAL,   // the expected value is plain data
    COMPARE_PATTERN, // maps may have further keys, and closures and Patterns are applied
} ComparisonMode;

// The way from the root to the value at hand, backwards, on the C stack. NULL is the root.
typedef struct Path {
    const struct Path *parent;
    const String *key; // NULL for an index
    uint32_t index;
} Path;

typedef struct {
    Call *call;
    ComparisonMode mode;
    Differences *listed; // NULL if only the verdict is wanted
    size_t differences;
    bool is_measuring;
    size_t agreements;     // the values, at any depth, that were as expected
    bool met_unknown_name; // a closure failed on a function, variable or property that does not exist
} Comparison;

typedef enum { SIDE_EXPECTED, SIDE_ACTUAL } Side;

// Counts a difference, and starts its line. NULL if it gets none.
Buffer *difference_start(Comparison *comparison, const Path *path);
// Adds a value to that line, as one side of its difference.
MUST_USE bool difference_add_side(Comparison *comparison, const Path *path, Side side, Value value);
// Has the value masked if it stands under a sensitive name. Adding a side does this too.
MUST_USE bool difference_note_if_credential(const Comparison *comparison, const Path *path, Value value);

// Records a difference whose line is the words, and then the value.
MUST_USE bool differ(Comparison *comparison, const Path *path, const char *words, Side side, Value value);
// Records a difference whose line is "expected E, got A".
MUST_USE bool differ_from(Comparison *comparison, const Path *path, Value actual, Value expected);

// Adds the lines to `out`. One stands alone; several are counted first. The session may take `listed`, and
// leave others in its place to be freed.
void listing_finish(const Comparison *comparison, Buffer *out);
