// A set of byte strings to search for, in one pass however many there are. Each is kept as a 64-bit hash,
// and so are its first 4, 8, 16... bytes, which tell a search early that no longer needle can start at a
// place. A collision could only hide too much. `+` and a space count as the same byte, as in a form.
#pragma once

#include "secrets/spans.h"

enum { SHORTEST_NEEDLE = 4 };

typedef struct {
    size_t length;
    uint64_t weight; // by which that many further bytes multiply a hash
} NeedleLength;

// `Needles needles = {0}` is empty.
typedef struct {
    LIST(NeedleLength) lengths; // ascending
    uint64_t openings[16];      // a filter on the needles' first four bytes
    uint64_t *keys;             // open addressing; 0 is an unused slot
    size_t count;
    size_t capacity;
} Needles;

void needles_free(Needles *needles);
// The needle has at least SHORTEST_NEEDLE bytes. False when memory runs out.
MUST_USE bool needles_add(Needles *needles, Text needle);
// Adds spans that cover every occurrence, overlapping ones too.
void needles_find(const Needles *needles, Text text, Spans *found);
