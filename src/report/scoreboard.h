// What a run has come to so far, as the formats see it. Statuses are counted here and nowhere else, and
// here the verdict and the exit code are decided.
//
// A finished test, a failed once-a-run stage, an interrupt and a broken rule each become an Entry, so that
// most formats can treat them alike. An entry is kept only if a report will want it at the end.
#pragma once

#include "base/list.h"
#include "outcome/coverage.h"
#include "report/budget.h"
#include "report/options.h"

typedef struct {
    size_t total;
    size_t by_status[STATUS_COUNT];
    size_t problems;   // entries that are not tests; in neither count above
    size_t flaky;      // among those that passed
    size_t unfinished; // among those that were skipped
    size_t left_out;   // entries that have lost some of their evidence
} Tally;

typedef struct {
    const char *path;
    const char *title;
    bool title_is_shared; // with another suite
    size_t number;        // from 0, in list order
    size_t selected;
    Tally tally;
    int64_t duration_ms; // of its tests, added up
} SuiteScore;

typedef enum { ENTRY_TEST, ENTRY_STAGE, ENTRY_INTERRUPT, ENTRY_RULE } EntryKind;

// What the options and the manifests may ask of the run as a whole.
typedef enum { RULE_NONE_FLAKY, RULE_NONE_UNFINISHED, RULE_MIN_COVERAGE } RunRule;

enum { RULE_COUNT = RULE_MIN_COVERAGE + 1 };

typedef struct {
    EntryKind kind;
    const char *name; // in a merged run, with that of its report where that tells it from another
    const char *id;   // a test's qualified id, else the manifest's path
    Stage stage;      // of an ENTRY_STAGE
    bool aborted_run;
    const SuiteScore *suite;
    size_t position; // tests in list order, then the rest as they came
    Outcome outcome; // for what is not a test: failed, with its evidence and no more
} Entry;

typedef LIST(const Entry *) Entries;

typedef enum { VERDICT_OK, VERDICT_FAILED, VERDICT_INTERRUPTED } RunVerdict;

typedef struct {
    const ReportOptions *options;
    bool keep_all;            // else only the entries that the human format shows at the end are kept
    const Test *const *tests; // the selected ones, in list order
    size_t selected;
    size_t selected_suites;
    Tally tally;
    Entries completed; // the kept entries, as they came
    Entries listed;    // the same, suite by suite; filled when the run is over
    Coverage coverage;
    int64_t duration_ms;
    int signal_number;
    bool after_all_failed;
    bool aborted;

    Arena arena;
    Table suites; // by title, and path less its `.` components
    Table titles; // the first suite that has each
    Budget budget;
    Entry latest;
    Arena scratch; // holds what was made for the latest entry
} Scoreboard;

void scoreboard_free(Scoreboard *scoreboard);

// These return false, or NULL, when memory runs out. An entry lasts until the next one is added, and may
// borrow from the argument that it was made from.
MUST_USE bool scoreboard_start(Scoreboard *scoreboard, const Test *const *tests, size_t count);
const Entry *scoreboard_add_test(Scoreboard *scoreboard, const Outcome *outcome);
const Entry *scoreboard_add_stage(Scoreboard *scoreboard, const StageError *error);
const Entry *scoreboard_add_interrupt(Scoreboard *scoreboard, int signal_number);
const Entry *scoreboard_add_broken_rule(Scoreboard *scoreboard, RunRule rule);
MUST_USE bool scoreboard_finish(Scoreboard *scoreboard, int64_t duration_ms);

// Whether every test was selected and had its turn, so that what none of them did is known.
bool scoreboard_is_whole(const Scoreboard *scoreboard);
// Whether the rule is asked for, and the tests so far break it.
bool scoreboard_breaks_rule(const Scoreboard *scoreboard, RunRule rule);
// A word for what it is: a test's status, the stage that failed, or the name of an entry of the whole run.
const char *entry_type_name(const Entry *entry);
// Failed and timed-out tests.
size_t tally_red_tests(const Tally *tally);
RunVerdict scoreboard_verdict(const Scoreboard *scoreboard);
// "ok", "FAILED" or "interrupted".
const char *verdict_name(RunVerdict verdict);
int scoreboard_exit_code(const Scoreboard *scoreboard);
