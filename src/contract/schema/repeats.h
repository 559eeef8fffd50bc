// `uniqueItems`, in time that grows in step with the array: the items of a long one are hashed.
#pragma once

#include "lang/value/array.h"

// Finds the first item that equals an earlier one, and gives the indexes of both.
MUST_USE bool schema_find_repeat(Heap *heap, const Array *array, bool *found, uint32_t indexes[2]);
