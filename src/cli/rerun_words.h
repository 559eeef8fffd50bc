// The options that the command under a failure must repeat, to run that test again in the same way.
#pragma once

#include "cli/invocation.h"

// A `--var` that the name or the manifests mark as secret, and the password in a URL, become `***`.
MUST_USE bool rerun_words(const Invocation *invocation, const Tests *tests, Arena *arena, Strings *result,
                          Buffer *error);
