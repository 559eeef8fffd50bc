// Finds the closures that would test nothing if `for_each` got them, since their parameter is then the index:
//
//     tags.for_each(|tag| assert_ne(tag, ""));
#pragma once

#include "lang/compile/yields.h"

// Whether it has one parameter, asserts on that, and has no other way to reach an item. Its body must be
// marked already.
bool asserts_on_parameter_alone(const Callables *callables, const Node *closure);
