// What became of a test, of a once-a-run stage and of the run. All text here is already masked.
#pragma once

#include "base/arena.h"
#include "base/position.h"
#include "http/exchange.h"
#include "suite/suite.h"

typedef enum { STATUS_PASSED, STATUS_FAILED, STATUS_TIMED_OUT, STATUS_SKIPPED } Status;

// Reasons for a skip that `--rerun-failed` and `merge` recognise.
#define SKIPPED_DRY_RUN "dry run"
#define SKIPPED_AFTER_FAILURE "skipped after an earlier failure"
#define SKIPPED_AFTER_BEFORE_ALL "skipped after before_all failed"
#define SKIPPED_INTERRUPTED "interrupted"

typedef struct {
    Text *items;
    size_t count;
} Lines;

// What a failure's block shows.
typedef struct {
    Text message;     // NULL bytes if there is none
    const char *file; // NULL if it has no place
    Position position;
    Text source_line;
    Lines output;
    ShownExchange *exchanges;
    size_t exchange_count;
} Evidence;

typedef struct {
    Arena arena;      // owns all that is pointed at, but the test
    const Test *test; // outlives the reporters
    Status status;
    Evidence evidence;
    Lines warnings;
    Lines earlier_failures;
    int64_t duration_ms;
    int64_t started_ms;
    int attempts;
    int worker; // from 0
} Outcome;

// A failed harness or once-a-run hook.
typedef struct {
    Arena arena;       // owns all that is pointed at
    const char *stage; // "harness", "before_all" or "after_all"
    const char *suite_path;
    const char *suite_title;
    Evidence evidence;
    bool aborted_run; // it kept the tests from running, which is exit 2; else exit 1
} StageError;
