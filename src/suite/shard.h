// Splits a selection into parts that separate machines run.
//
// The split depends only on the tests' ids, on which of them are serial, and on their durations, so every
// machine arrives at the same one. Serial tests go to part 1; then each other test, longest first, goes to
// the part that has least so far.
#pragma once

#include "suite/suite.h"

enum { DURATION_UNKNOWN = -1, PARTITION_TEXT_SIZE = 17 };

typedef struct {
    size_t index; // from 1
    size_t count;
    // A hash of which test went to which part. Parts of one split agree on it.
    char partition[PARTITION_TEXT_SIZE];
} ShardPart;

// Keeps the tests of that part, in their order, and sets its `partition`. `durations_ms` is NULL to split
// by count, or has an entry for each test; a test of DURATION_UNKNOWN counts as an average one.
MUST_USE bool tests_shard(Tests *tests, const int64_t *durations_ms, ShardPart *part, Buffer *error);
