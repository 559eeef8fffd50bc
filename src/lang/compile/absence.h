// The ways in which a script shows, by its text alone, that it allows for a missing key.
#pragma once

#include "lang/syntax/ast.h"

// `()`, or a literal array or map that has one at any depth.
bool holds_unit(const Node *node);
// The same, or what `type_of` calls it, alone or in a list.
bool names_unit(const Node *node);
// Whether comparing `side` with `other` is a way to ask if it is there, as with `()` or `of_type("null")`.
bool expects_absence(const Node *side, const Node *other);
// As in `a ?? b`, `a in [(), ""]` and `a == "" || a == ()`.
bool allows_absence(const Node *binary);
