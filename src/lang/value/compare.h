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
// What `<` and its kin see in numbers, strings, chars, bools and timestamps; else ORDER_NONE.
Order value_order(Value left, Value right);
// The language's `==`, deeply. Function pointers and host objects equal nothing but themselves.
MUST_USE bool value_equals(Heap *heap, Value left, Value right, bool *equal);
