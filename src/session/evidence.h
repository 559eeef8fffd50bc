// The one way out of a session. Here the verdict, the output and the exchanges become the evidence that
// reports show, and nowhere else is anything masked for display. secrets/secrets.h explains how masking
// works.
#pragma once

#include "session/session.h"

// What the run adds to the session's own record. All of it is borrowed, and unmasked.
typedef struct {
    const Verdict *verdict;
    Text hint;                // holds nothing of the failure's text
    Text service_log;         // whole lines, each with its line break
    RecentSecrets *others;    // what other tests may have left in that log; or NULL
    Remarks earlier_failures; // the messages of the attempts before this one
    Strings rerun_words;
    // Whether these are wanted even if it did not fail.
    bool all_output;
    bool all_exchanges;
} Conclusion;

// Fills in the outcome's status, evidence, warnings, earlier failures and rerun words, masked, in its arena.
// A test that passed, and of which nothing is shown, costs next to nothing. False when memory runs out.
MUST_USE bool session_conclude(Session *session, const Conclusion *conclusion, Outcome *outcome);

// The findings of a once-a-run hook, as one masked warning after `label`. NULL bytes if it has none, or if
// memory runs out, which the arena remembers.
Text session_show_findings(Session *session, Text label, Arena *arena);

// A harness has no session, but what it printed is masked here too.
typedef struct {
    Remark message;
    Text log;             // its last lines become the output
    Secrets *const *sets; // of every suite, the harness's own first
    size_t set_count;
    RecentSecrets *others; // or NULL
} HarnessConclusion;

MUST_USE bool harness_conclude(const HarnessConclusion *conclusion, StageError *failure);
