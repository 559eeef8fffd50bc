// What a run keeps for one manifest: its variables and settings in final form, and what its harnesses and
// its `before_all` left. It changes only before the first test and after the last, so workers share it.
#pragma once

#include "outcome/outcome.h"
#include "run/harness/placeholders.h"
#include "run/harness/service.h"
#include "run/run.h"
#include "session/session.h"
#include "suite/lifecycle.h"
#include "wire/settings.h"

// One table of variables, with its ports filled in.
typedef struct {
    Data table;
    Value map;        // the same, frozen; or unit if only one test has it
    bool is_verbatim; // as its Layer is
} VariableLayer;

typedef struct {
    VariableLayer *layers; // weakest first
    size_t count;
} Variables;

typedef enum {
    SUITE_PREPARED, // it has not been started, or did not get to the end of that
    SUITE_UP,
    SUITE_RETIRING, // it is due to be wound down
    SUITE_RETIRED,
} SuitePhase;

typedef struct SuiteState {
    // Under --watch these may be of an earlier pass. The hooks around a test come from the test's own suite.
    const Suite *suite;
    struct Run *run; // that prepared it, and owns its memory

    struct SuiteState *parent;
    size_t child_count;
    SuitePhase phase;
    Variables variables;
    Variables overrides;
    HttpSettings manifest_http; // for a test's own settings to be laid over
    HttpSettings http;          // with the command line's

    Placeholders *placeholders; // owned; NULL if it has no harness of its own
    LIST(Service *) services;   // in starting order; none under --no-harness

    // The ports of its harnesses and of its ancestors', for snapshots.
    const ChosenPort *chosen_ports;
    size_t chosen_port_count;

    struct Contract *contract; // during a run, if the suite has `openapi`; else NULL

    Secrets *secrets;
    RecentSecrets *recent_secrets; // the run's, if it or an ancestor has a service; else NULL
    Session *session;              // from `before_all` to `after_all`
    Value exported;                // the frozen variables of `before_all`, or unit
    Text skip_reason;              // what `before_all` gave to `skip()`; else NULL bytes
    bool before_all_failed;

    // For --watch (watch/retirement.h).
    Digest fingerprint;
    size_t kept_services;  // how many, from the first, outlive its retirement and pass to its successor
    bool services_restart; // some of its own or its ancestors' do
} SuiteState;

static inline bool suite_state_has_hooks(const SuiteState *state) {
    return state->suite->before_all.count > 0 || state->suite->after_all.count > 0;
}

// Marks it to be wound down, with all of its services.
static inline void suite_state_mark_for_good(SuiteState *state) {
    state->phase = SUITE_RETIRING;
    state->kept_services = 0;
}

// Its services must have stopped.
void suite_state_free(SuiteState *state);

// The failure of one of the suite's stages, with no evidence yet.
StageError stage_error_begin(const SuiteState *state, Stage stage, bool aborted_run);

// Those of its once-a-run hooks. A test lays its own over them.
SessionOptions suite_state_session_options(const SuiteState *state, const RunOptions *options);
// Gives a session the constants that the suite's scripts see. `own` are a test's, or NULL.
MUST_USE bool suite_state_add_variables(const SuiteState *state, const Variables *own, Session *session);

// An empty set of secrets over `inherited`, with the suite's exemptions. NULL when memory runs out.
Secrets *suite_state_create_secrets(const SuiteState *state, const Secrets *inherited,
                                    const RunOptions *options);
// Creates the suite's own `secrets`, once its parent's `before_all` has run. False when memory runs out.
MUST_USE bool suite_state_open_secrets(SuiteState *state, RecentSecrets *recent, const RunOptions *options);
