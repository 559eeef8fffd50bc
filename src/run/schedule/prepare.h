// Works out all that can be known before a run starts, so that a mistake stops it before anything has
// happened, and so that attempts share what they have in common.
#pragma once

#include "run/run_state.h"

// Fills in the run's `suites` and `plan`.
MUST_USE bool run_prepare(Run *run, const Test *const *tests, size_t count, Buffer *error);
