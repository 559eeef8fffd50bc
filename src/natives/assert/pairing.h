// Pairs patterns with items, one to one, as many as can be: a maximum bipartite matching. Taking the first
// item that fits would not do, since a loose pattern may take the only item that a strict one accepts.
#pragma once

#include "lang/lang.h"

#define UNPAIRED UINT32_MAX

// False stops the pairing. It may be asked about one pair more than once, and about most not at all.
typedef bool PairFits(void *context, Value pattern, Value item, bool *fits);

typedef struct {
    // The question, which the caller fills in.
    Heap *heap;
    const Array *patterns;
    const Array *items;
    PairFits *fits;
    void *context;

    // The answer.
    uint32_t *item_of;    // for each pattern, its item or UNPAIRED
    uint32_t *pattern_of; // and the reverse
} Pairing;

// Call pairing_free whatever the result.
MUST_USE bool pairing_solve(Pairing *pairing);
void pairing_free(Pairing *pairing);
