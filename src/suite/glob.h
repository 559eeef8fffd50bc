// Shell-style patterns for one component of a path. fnmatch would do, but it reads bytes rather than
// characters unless the locale says otherwise, and takes a malformed pattern for plain text.
#pragma once

#include "base/buffer.h"

bool glob_has_wildcard(Text pattern);
// Checks a whole path's pattern: each `[` is closed, and each `**` is a component of its own.
MUST_USE bool glob_check(Text pattern, Buffer *error);
// Matches `*`, `?`, `[a-z]` and `[!a-z]` in a checked component. A leading dot is not special.
bool glob_matches(Text component, Text name);
