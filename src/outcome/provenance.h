// What a report says of the run that made it: enough to tell which reports belong together, and which result
// may replace which. Any string is NULL where it is not known.
#pragma once

#include "suite/suite.h"

typedef struct {
    int index;             // from 1
    int count;             // 0 if the run is not a shard
    const char *partition; // a hash of how the whole selection was split
} Shard;

// A harness or once-a-run hook that failed in an earlier run.
typedef struct {
    const char *instance; // of that run
    const char *suite_path;
} RetriedError;

typedef struct Provenance {
    const char *started_at; // RFC 3339, in UTC
    Strings env_files;
    const char *run_id;   // of `--run-id`, which the shards of one run share
    const char *digest;   // of the manifests and scripts; only a shard has one
    const char *instance; // drawn at random for this one invocation of snag
    // For `--rerun-failed`: the errors of whose suites every test was selected again.
    RetriedError *retried_errors;
    size_t retried_error_count;

    // A merged report has no instance of its own, but lists the runs in it, each under a name of its own.
    struct Provenance *parts;
    size_t part_count;
    const char *name;
} Provenance;

bool provenance_same_env_files(const Provenance *one, const Provenance *other);
