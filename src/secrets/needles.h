// A set of byte strings to search for. Each is kept as its length and a 64-bit rolling hash, so a search
// takes one pass for each distinct length, however many needles there are and however they repeat
// themselves. A collision could only hide too much. `+` and a space count as the same byte, as in a form.
#pragma once

#include "secrets/spans.h"

typedef struct {
    size_t length;
    uint64_t leading_weight; // of a window's first byte in its hash
    uint64_t first_bytes[4]; // a bit for each byte that starts a needle of this length
} NeedleLength;

// `Needles needles = {0}` is empty.
typedef struct {
    LIST(NeedleLength) lengths;
    uint64_t *keys; // open addressing; 0 is an unused slot
    size_t count;
    size_t capacity;
} Needles;

void needles_free(Needles *needles);
// The needle must not be empty. False when memory runs out.
MUST_USE bool needles_add(Needles *needles, Text needle);
bool needles_contain(const Needles *needles, Text needle);
// Adds every occurrence, overlapping ones too.
void needles_find(const Needles *needles, Text text, Spans *found);
