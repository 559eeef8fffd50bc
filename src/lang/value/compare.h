// Comparing and ordering values.
#pragma once

#include "lang/value/value.h"

typedef enum { ORDER_LESS = -1, ORDER_EQUAL, ORDER_GREATER, ORDER_NONE } Order;

static inline bool value_is_number(Value value) {
    return value.type == TYPE_INT || value.type == TYPE_FLOAT || value.type == TYPE_BIG_INT;
}

// Any number as the nearest float.
double number_to_float(Value number);
// Orders two numbers of any kind with no rounding and no tolerance. ORDER_NONE if one is NaN.
Order number_order_exactly(Value left, Value right);
// Orders floats as the language's operators do, within a relative tolerance.
Order float_order(double left, double right);
// What `<` and its kin see in numbers, strings, chars, bools and timestamps; else ORDER_NONE.
Order value_order(Value left, Value right);
// The language's `==`, deeply. Function pointers and host objects equal nothing but themselves.
MUST_USE bool value_equals(Heap *heap, Value left, Value right, bool *equal);

// Says whether the item at `first` belongs after the one at `second`. False stops the sort.
typedef bool SortsAfter(void *context, uint32_t first, uint32_t second, bool *after);

// Stably reorders `count` items of `size` bytes, safely for any comparer. The comparer is given
// positions in the unsorted items, which stay as they are until the sort has succeeded.
MUST_USE bool heap_sort(Heap *heap, void *items, size_t count, size_t size, SortsAfter *sorts_after,
                        void *context);
