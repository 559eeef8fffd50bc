// PCRE2 regular expressions, bounded in work and memory, and stopped by the heap's deadline.
//
// On failure either `error` says why, quoting the expression, or it is left empty and the heap has a fault.
#pragma once

#include "lang/value/value.h"

enum { REGEX_SIZE_LIMIT = 64 << 10 }; // since compiling cannot be interrupted

// Never changes once it is compiled, so any number of threads may search with it.
typedef struct Regex Regex;

// NULL on failure. The result is not on the heap, and may outlive it.
MUST_USE Regex *regex_compile(Heap *heap, Text expression, Buffer *error);
// For an expression that was `written` in another syntax, which is what errors quote. In it `$` matches only
// at the very end, and a reference to a group that took no part matches nothing.
MUST_USE Regex *regex_compile_rewritten(Heap *heap, Text written, Text expression, Buffer *error);
// Makes regex_matches faster on short subjects, which pays if there are many. Call it before the expression
// is shared.
void regex_prepare_for_reuse(Regex *regex);
void regex_free(Regex *regex);
Text regex_expression(const Regex *regex);

// Whether the expression matches anywhere in `subject`, which must be well-formed UTF-8. A search that hits
// a limit fails, and never counts as "no match".
MUST_USE bool regex_matches(const Regex *regex, Heap *heap, Text subject, bool *found, Buffer *error);
// The same search in a string. `captured` becomes an array of the first match and its groups, or stays unit.
MUST_USE bool regex_captures(const Regex *regex, Heap *heap, Value subject, Value *captured, Buffer *error);
// `all` becomes an array with such an array for each match, from left to right.
MUST_USE bool regex_captures_all(const Regex *regex, Heap *heap, Value subject, Value *all, Buffer *error);
// Adds the subject with each match replaced. In `replacement`, `$1` and `${name}` are groups and `$$` is `$`.
MUST_USE bool regex_replace(const Regex *regex, Heap *heap, Text subject, Text replacement, Buffer *out,
                            Buffer *error);
