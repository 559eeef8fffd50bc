#include "run/schedule/suite_stages.h"

#include "run/schedule/conclusion.h"
#include "run/schedule/contracts.h"
#include "run/schedule/dispatch.h"
#include "run/schedule/services.h"

static StepRunner runner_of_suite(const Run *run, const SuiteState *state) {
    session_set_contract(state->session, state->contract);
    StepRunner runner = {
        .session = state->session,
        .secrets = state->secrets,
        .programs = state->run->runtime->programs,
        .signals = run->signals,
        .suite = state->suite,
        .lifecycle = lifecycle_of_suite(state->suite),
        .timeout = run->options->timeout ? run->options->timeout : state->suite->timeout,
        .way_in_failed = state->before_all_failed,
    };
    if (runner.lifecycle.failed)
        verdict_set(&runner.verdict, STATUS_FAILED, (Remark){TEXT(OUT_OF_MEMORY), TEXT("")}, NULL);
    return runner;
}

// With an `abort_error` the failure is `before_all`'s. Without a runner, memory ran out.
static void report_hook_failure(Run *run, const SuiteState *state, const StepRunner *runner,
                                const ServiceMarks *marks, Buffer *abort_error) {
    Outcome outcome = {0};
    if (!runner || !steps_conclude(run, state, runner, marks, (Remarks){0}, &outcome))
        outcome.evidence = (Evidence){.message = TEXT(OUT_OF_MEMORY)};

    bool aborts_run = abort_error != NULL;
    StageError failure =
        stage_error_begin(state, aborts_run ? STAGE_BEFORE_ALL : STAGE_AFTER_ALL, aborts_run);
    failure.arena = outcome.arena;
    failure.evidence = outcome.evidence;
    if (aborts_run)
        buffer_add(abort_error, failure.evidence.message);
    dispatch_stage_failed(run, &failure);
}

static bool open_session(Run *run, SuiteState *state) {
    SessionOptions options = suite_state_session_options(state, run->options);
    Session *session = session_create(run->runtime, &options);
    if (session && suite_state_add_variables(state, NULL, session))
        state->session = session;
    else
        session_destroy(session);
    return state->session != NULL;
}

// Freezes the variables that `before_all` left, for the suite's tests to share.
static void export_variables(Run *run, SuiteState *state, Verdict *verdict) {
    Vm *vm = session_vm(state->session);
    vm_heap(vm)->deadline = (Deadline){0};
    Value exported = value_unit();
    Text cause = TEXT(OUT_OF_MEMORY);
    if (!vm_export_scope(vm, &run->frozen, &exported)) {
        cause = vm_failure(vm).message;
    } else if (session_learn_secrets(state->session)) {
        state->exported = exported;
        return;
    }
    if (verdict->status == STATUS_PASSED)
        verdict_set(verdict, STATUS_FAILED, (Remark){TEXT("before_all: "), cause}, NULL);
}

// False when memory runs out.
static bool keep_skip_reason(Run *run, SuiteState *state, const StepRunner *runner,
                             const ServiceMarks *marks) {
    Outcome outcome = {0};
    if (steps_conclude(run, state, runner, marks, (Remarks){0}, &outcome))
        state->skip_reason = arena_text(&run->arena, outcome.evidence.message);
    arena_free(&outcome.arena);
    return state->skip_reason.bytes != NULL;
}

static bool run_before_all(Run *run, SuiteState *state, Buffer *error) {
    StepRunner runner = runner_of_suite(run, state);
    Verdict *verdict = &runner.verdict;
    ServiceMarks marks;
    mark_service_logs(state, &marks);

    steps_compile(&runner);
    steps_run_way_in(&runner);
    export_variables(run, state, verdict);
    session_finish(state->session, verdict);
    contracts_note_hook(state, STAGE_BEFORE_ALL);

    bool called_skip = verdict->status == STATUS_SKIPPED && !verdict->interrupted;
    if (called_skip && !keep_skip_reason(run, state, &runner, &marks))
        verdict_set(verdict, STATUS_FAILED, (Remark){TEXT(OUT_OF_MEMORY), TEXT("")}, NULL);
    state->before_all_failed = status_is_red(verdict->status);
    if (state->before_all_failed)
        report_hook_failure(run, state, &runner, &marks, error);
    LIST_FREE(&marks);
    step_runner_free(&runner);
    return !state->before_all_failed;
}

static bool fail_for_memory(Run *run, const SuiteState *state, Buffer *error) {
    report_hook_failure(run, state, NULL, NULL, error);
    return false;
}

static bool start_suite(Run *run, SuiteState *state, Buffer *error) {
    if (state->parent && state->parent->skip_reason.bytes) {
        state->skip_reason = state->parent->skip_reason;
        return true;
    }
    if (!suite_state_open_secrets(state, &run->live->recent_secrets, run->options))
        return fail_for_memory(run, state, error);
    if (!services_start(run, state, error) || !contracts_start(run, state, error))
        return false;
    if (suite_state_has_hooks(state) && !signals_interrupted(run->signals)) {
        if (!open_session(run, state))
            return fail_for_memory(run, state, error);
        if (!run_before_all(run, state, error))
            return false;
    }
    // From here on its tests and its children only read them.
    return secrets_seal(state->secrets) || fail_for_memory(run, state, error);
}

bool suites_start(Run *run, Buffer *error) {
    for (size_t index = 0; index < run->suites.count && !dispatch_has_stopped(run); index++) {
        SuiteState *state = run->suites.items[index];
        // Under --watch a suite may be up already. Its description is fetched for each pass.
        bool started =
            state->phase == SUITE_UP ? contracts_start(run, state, error) : start_suite(run, state, error);
        if (!started) {
            dispatch_stop(run, SKIPPED_AFTER_BEFORE_ALL);
            return false;
        }
        state->phase = SUITE_UP;
    }
    return true;
}

static bool run_after_all(Run *run, SuiteState *state) {
    StepRunner runner = runner_of_suite(run, state);
    ServiceMarks marks;
    mark_service_logs(state, &marks);
    session_clear_record(state->session);

    steps_run_way_out(&runner, STAGE_AFTER_ALL);
    session_finish(state->session, &runner.verdict);
    contracts_note_hook(state, STAGE_AFTER_ALL);
    bool failed = status_is_red(runner.verdict.status);
    if (failed)
        report_hook_failure(run, state, &runner, &marks, NULL);
    LIST_FREE(&marks);
    step_runner_free(&runner);
    session_destroy(state->session);
    state->session = NULL;
    return !failed;
}

// A service that ends during an `after_all` that succeeds was asked to, and has not died.
static void wind_down_suite(Run *run, SuiteState *state) {
    services_notice_deaths(run, state);
    if (state->session && !run_after_all(run, state))
        services_notice_deaths(run, state);
    services_stop(run, state);
    state->phase = SUITE_RETIRED;
}

void suites_retire(Run *run) {
    const LiveSuites *live = run->live;
    for (size_t index = live->states.count; index-- > 0;)
        if (live->states.items[index]->phase == SUITE_RETIRING)
            wind_down_suite(run, live->states.items[index]);
}

void suites_wind_down(Run *run) {
    for (size_t index = 0; index < run->live->states.count; index++)
        suite_state_mark_for_good(run->live->states.items[index]);
    suites_retire(run);
}

void suites_report_deaths(Run *run) {
    for (size_t index = run->suites.count; index-- > 0;) {
        services_notice_deaths(run, run->suites.items[index]);
        services_stop_dead(run, run->suites.items[index]);
    }
}
