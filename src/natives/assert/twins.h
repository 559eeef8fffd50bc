// Finds the patterns of `unordered` that are *twins*: built alike, so that they accept the same items.
#pragma once

#include "natives/assert/candidates.h"

// Sets each pattern's entry in `first_twin` to the index of its first twin, which may be its own. Some twins
// are missed, which only costs comparisons: large ones, and those whose `runs` are too short to matter.
MUST_USE bool twins_find(Heap *heap, const Array *patterns, const CandidateRun *runs, uint32_t *first_twin);
