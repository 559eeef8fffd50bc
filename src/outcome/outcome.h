// What became of a test, of a once-a-run stage and of the run. All text here is already masked.
// A member that reports store needs a row in shapes.c.
#pragma once

#include "base/arena.h"
#include "base/position.h"
#include "outcome/exchange.h"
#include "suite/lifecycle.h"

typedef enum { STATUS_PASSED, STATUS_FAILED, STATUS_TIMED_OUT, STATUS_SKIPPED } Status;

enum { STATUS_COUNT = STATUS_SKIPPED + 1 };

// Reasons for a skip that `--rerun-failed` and `merge` recognise.
#define SKIPPED_DRY_RUN "dry run"
#define SKIPPED_AFTER_FAILURE "skipped after an earlier failure"
#define SKIPPED_AFTER_BEFORE_ALL "skipped after before_all failed"
#define SKIPPED_INTERRUPTED "interrupted"

typedef struct {
    Text *items;
    size_t count;
} Lines;

typedef struct {
    const char *file; // NULL if there is no such place
    Position position;
    Text source_line;
    uint32_t source_column; // where the position is in that line, whose secrets are masked
} ShownPlace;

// One place where two values differ, as text to show. A side has NULL bytes if it has nothing there.
typedef struct {
    Text path;
    Text expected;
    Text actual;
} Difference;

// A command that a test ran, a request that it received, or a WebSocket message.
typedef struct {
    Text kind;     // "command", "request" or "message"
    size_t number; // among those of its kind, from 1; only the latest are kept
    Text summary;
    Text detail; // lines: a command's output, or a request's headers and body
} ShownActivity;

// One way in which an exchange broke the OpenAPI description.
typedef struct {
    Text kind;
    Text operation;
    Text at;
    Text message;
    Text place; // in the description; may be empty
    Text habit; // a cause that findings at other places share; may be empty
} ShownFinding;

// What a failure's block shows.
typedef struct {
    Text message; // NULL bytes if there is none
    ShownPlace place;
    ShownPlace caller; // the outermost call that led there, if that is on another line
    Text hint;         // what to write instead; NULL bytes if there is none
    Lines output;
    ShownExchange *exchanges;
    size_t exchange_count;
    ShownActivity *activities; // those of one kind stand together
    size_t activity_count;
    Lines service_log; // the last lines that the harness logged while the test ran
    Difference *differences;
    size_t difference_count;
    ShownFinding *findings;
    size_t finding_count;
    Text left_out; // says what of all this was dropped to bound the size of the reports; or is empty
} Evidence;

typedef struct {
    Arena arena;      // owns all that is pointed at, but the test
    const Test *test; // outlives the reports
    Status status;
    Evidence evidence;
    Lines warnings;
    Lines earlier_failures;
    int64_t duration_ms;
    int64_t started_ms;
    int attempts;
    int worker;            // from 0
    int part;              // in a merged run, which of the reports it came from, from 1; else 0
    const char *part_name; // the name of that report, or NULL
    bool has_twin;         // in a merged run, another result has the same id
    Strings replaces; // under `--rerun-failed`, the instances of the runs whose result this one tries again
    // The command that runs only this test. If it is empty, the reports work it out, and end it with the
    // words.
    Text rerun;
    Strings rerun_words;
} Outcome;

// A failed harness or once-a-run hook.
typedef struct {
    Arena arena; // owns all that is pointed at
    Stage stage;
    const char *suite_path;
    const char *suite_title;
    Evidence evidence;
    bool aborted_run;      // it kept the tests from running, which is exit 2; else exit 1
    const char *part_name; // in a merged run, the report that it came from; else NULL
} StageError;

// Points `lines` at a longer list in `arena`, which borrows the texts. False when memory runs out.
bool lines_append(Lines *lines, const Text *more, size_t count, Arena *arena);

// As JSON reports spell it.
const char *status_name(Status status);
bool status_is_red(Status status);
// Whether it passed, but only on a retry or a rerun.
bool outcome_is_flaky(const Outcome *outcome);
// Whether it is skipped only because the run never started it, or was interrupted.
bool outcome_is_unfinished(const Outcome *outcome);
// Whether it was interrupted under way, and has a place or requests to show for that.
bool outcome_was_cut_short(const Outcome *outcome);
// The exchange that the failure is about: the one marked `failing`, else the last that has a curl command.
// NULL if there is none.
const ShownExchange *evidence_request_to_repeat(const Evidence *evidence);
