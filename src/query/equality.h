// Equality as JSONPath and JSON Schema have it: exact, with `1.0` equal to `1`. The language's own `==`
// forgives a float its last digit.
#pragma once

#include "lang/value/value.h"

MUST_USE bool values_equal_exactly(Heap *heap, Value left, Value right, bool *equal);
