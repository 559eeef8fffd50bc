// Compares a value with what was expected, deeply, and words the differences.
//
// Numbers are compared exactly, with none of the tolerance of the language's `==`.
#pragma once

#include "natives/assert/listing.h"

// Stops at the first difference.
MUST_USE bool compare_quietly(Call *call, ComparisonMode mode, Value actual, Value expected, bool *same);

typedef struct {
    bool same;
    bool met_unknown_name; // see Comparison
} Likeness;

// Adds the differences to `out`, each with its path. Nothing is added if the values are the same.
MUST_USE bool compare_and_explain(Call *call, ComparisonMode mode, Value actual, Value expected, Buffer *out,
                                  Likeness *likeness);
// Throws the message. If a misspelt name made the difference, this is not the error that a test awaits.
bool throw_differences(Call *call, const Buffer *message, Likeness likeness);
