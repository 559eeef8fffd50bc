// Runs the selected tests: harnesses, once-a-run hooks, both phases, and the way back out.
#pragma once

#include "report/run_events.h"

enum { WORKER_LIMIT = 4096 };
#define DEFAULT_MEMORY_LIMIT ((size_t)1 << 30)

typedef struct {
    size_t jobs;     // 0 is one per CPU that the process may use
    int64_t timeout; // nanoseconds; 0 leaves each test's own
    int retries;     // negative: each test's own
    bool fail_fast;
    bool shuffle;
    uint64_t seed;
    bool dry_run;
    bool update_snapshots;
    bool no_harness;
    bool show_secrets;
    bool keep_all_output;    // a report shows it for a test that passed too
    bool keep_all_exchanges; // -vv
    size_t memory_limit;
    HttpChanges http; // the client settings on the command line
    // What a rerun command must repeat to run a test the same way, unquoted and one argument each:
    // "--env-file", "staging.toml". Each test masks its own secrets in what follows a `=`.
    Strings rerun_words;
} RunOptions;

// What a run borrows its tests and options from, for a run that may be kept after its caller has moved on.
typedef struct {
    void *owner;
    void (*release)(void *owner); // or NULL
} RunInput;

static inline void run_input_release(RunInput *input) {
    if (input->release)
        input->release(input->owner);
    *input = (RunInput){0};
}

// Sends every event from run started to run finished, and handles signals meanwhile. False if
// the run could not be made: either it never started, or a harness or a `before_all` aborted it. `error`
// is then the text for "Error: ...".
MUST_USE bool run_tests(const Test *const *tests, size_t count, const RunOptions *options, Reports *reports,
                        Buffer *error);
