// One test: an attempt with all its hooks, and further attempts while it fails.
#pragma once

#include "run/context.h"

// Fills in all of the outcome but `worker`. It cannot fail: a lack of memory fails the test.
void test_run(const Run *run, const PlannedTest *planned, Outcome *outcome);
