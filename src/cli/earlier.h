// What `--timings` and `--rerun-failed` take from the report of an earlier run.
#pragma once

#include "suite/suite.h"

// Sets one entry of `durations_ms` for each test: DURATION_UNKNOWN if it did not run then.
MUST_USE bool earlier_durations(const char *path, const Tests *tests, int64_t *durations_ms, Buffer *error);
// Removes the tests that need no rerun. It is an error if one that does is not among `tests`.
MUST_USE bool earlier_keep_failed(const char *path, Tests *tests, Buffer *error);
