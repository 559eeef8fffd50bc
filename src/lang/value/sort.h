// Sorting with a comparer that may fail, or contradict itself.
#pragma once

#include "lang/value/heap.h"

// Says whether the item at `first` belongs after the one at `second`. False stops the sort.
typedef bool SortsAfter(void *context, uint32_t first, uint32_t second, bool *after);

// Stably reorders `count` items of `size` bytes. The comparer is given positions in the unsorted items,
// which stay as they are until the sort has succeeded.
MUST_USE bool stable_sort(Heap *heap, void *items, size_t count, size_t size, SortsAfter *sorts_after,
                          void *context);
