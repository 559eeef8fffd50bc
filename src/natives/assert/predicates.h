// The patterns that judge a value by other means than comparing its parts. Each records what it finds amiss,
// and returns false only with an error raised.
#pragma once

#include "natives/assert/listing.h"

MUST_USE bool apply_closure(Comparison *comparison, const Path *path, Value actual, Value closure);
MUST_USE bool apply_regex(Comparison *comparison, const Path *path, Value actual, Value pattern);
// `argument` is that of a `schema(…)` pattern.
MUST_USE bool apply_schema(Comparison *comparison, const Path *path, Value actual, Value argument);
