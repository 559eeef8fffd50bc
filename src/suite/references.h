// The files that a description or a schema goes on in, found by their text alone: whether it is JSON or YAML,
// their names follow a `$ref`. That may find too many, which does no harm to a caller that guards or watches
// them.
#pragma once

#include "suite/inputs.h"

// The path of the file that `reference`, such as "order.json#/$defs/line", names from within the file `from`.
// NULL if it names no other file, or when the arena fails.
const char *reference_path(Arena *arena, const char *from, Text reference);
// `path`, and then each file that it reaches, which need not exist. The result lasts as long as the inputs,
// which keep it for the next call. A NULL path reaches nothing.
Strings references_reach(Inputs *inputs, const char *path);
