// Values as text. These fail only through the heap: on a failed buffer, the deadline or deep nesting.
#pragma once

#include "lang/value/value.h"

// As `print` and interpolation show it.
MUST_USE bool value_display(Heap *heap, Value value, Buffer *out);
// As `debug` and containers show it.
MUST_USE bool value_debug(Heap *heap, Value value, Buffer *out);
// Quoted and escaped, as `debug` shows a string.
void buffer_add_quoted(Buffer *out, Text text);
// One key of a dotted path, as messages show it: quoted only where it must be.
void buffer_add_path_key(Buffer *out, Text key);
