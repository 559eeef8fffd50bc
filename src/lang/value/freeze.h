// Freezing makes values safe to share between threads. A frozen object lives until its whole heap is freed.
#pragma once

#include "lang/value/value.h"

// Freezes plain data in place, with all that it holds.
MUST_USE bool value_freeze(Heap *heap, Value value);
// Makes a frozen copy in `target` of a value that lives in `source`. What was shared stays shared. A value
// that is or holds something other than data (a closure, a host object) is copied as TYPE_WITHHELD.
// Faults are recorded in `source`.
MUST_USE bool value_export(Heap *source, Value value, Heap *target, Value *result);
