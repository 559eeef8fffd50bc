#include "run/schedule/attempt.h"

#include "run/schedule/conclusion.h"

typedef struct {
    Run *run;
    const PlannedTest *planned;
    StepRunner runner;
    ServiceMarks marks; // where the services' logs stood when it began
} Attempt;

static bool attempt_open(Attempt *attempt, Secrets *secrets) {
    const RunOptions *options = attempt->run->options;
    const PlannedTest *planned = attempt->planned;
    const SuiteState *suite = planned->suite;

    SessionOptions session_options = suite_state_session_options(suite, options);
    session_options.test_id = planned->test->id;
    session_options.cookies = planned->test->cookies;
    session_options.http = planned->http;
    session_options.secrets = secrets;
    Session *session = session_create(attempt->run->runtime, &session_options);

    attempt->runner = (StepRunner){
        .session = session,
        .secrets = secrets,
        .programs = attempt->run->runtime->programs,
        .signals = attempt->run->signals,
        .suite = planned->test->suite,
        .lifecycle = lifecycle_of_test(planned->test->suite, planned->test),
        .seed = options->shuffle ? options->seed : 0,
        .timeout = options->timeout ? options->timeout : planned->test->timeout,
    };
    mark_service_logs(suite, &attempt->marks);
    if (!session || attempt->runner.lifecycle.failed)
        return false;
    session_set_contract(session, suite->contract);
    return suite_state_add_variables(suite, &planned->variables, session);
}

static void attempt_close(Attempt *attempt) {
    LIST_FREE(&attempt->marks);
    step_runner_free(&attempt->runner);
    session_destroy(attempt->runner.session);
}

// Fails a test whose scripts compile, and yet must not run. False if it does so.
static bool check_for_flaws(StepRunner *runner, const Test *test) {
    const Flaw *flaw = test->flaw;
    if (flaw) {
        ScriptFailure place = {.file = flaw->place.file,
                               .position = flaw->place.position,
                               .source_line = flaw->place.source_line};
        verdict_set(&runner->verdict, STATUS_FAILED, (Remark){text_of(flaw->message), TEXT("")}, &place);
        return false;
    }
    if (!test->function)
        return true;

    ScriptFailure ignored = {0};
    const Program *program = program_cache_load(runner->programs, test->script, &ignored);
    if (program && program_has_function(program, test->function))
        return true;
    Remark remark = {TEXT("the script has changed since the run began, and lacks fn "),
                     text_of(test->function)};
    verdict_set(&runner->verdict, STATUS_FAILED, remark, NULL);
    return false;
}

static void run_scripts(StepRunner *runner, const Test *test) {
    if (test->skip) {
        verdict_set(&runner->verdict, STATUS_SKIPPED, (Remark){TEXT(""), text_of(test->skip)}, NULL);
        return;
    }

    if (steps_compile(runner) && check_for_flaws(runner, test)) {
        steps_run_way_in(runner);
        steps_run_way_out(runner, STAGE_TEARDOWN);
    }
    steps_run_after_each(runner);
}

// The label stays apart, so that masking the message again leaves the path in it alone.
static bool remember_failure(Attempts *attempts, const Verdict *verdict, const Outcome *outcome) {
    Text message = arena_text(&attempts->arena, outcome->evidence.message);
    size_t label_length = verdict->remark.label.length;
    if (!message.bytes)
        return false;

    Remark remark = {text_slice(message, 0, label_length), text_slice(message, label_length, SIZE_MAX)};
    return LIST_PUSH(&attempts->failures, remark);
}

static bool conclude(Attempts *attempts, Attempt *attempt, Outcome *outcome) {
    StepRunner *runner = &attempt->runner;
    session_finish(runner->session, &runner->verdict);
    Remarks earlier = {attempts->failures.items, attempts->failures.count};
    if (!steps_conclude(attempt->run, attempt->planned->suite, runner, &attempt->marks, earlier, outcome))
        return false;
    return !status_is_red(outcome->status) || remember_failure(attempts, &runner->verdict, outcome);
}

bool attempt_run(Attempts *attempts, Outcome *outcome) {
    Attempt attempt = {.run = attempts->run, .planned = attempts->planned};
    bool concluded = attempt_open(&attempt, attempts->secrets);
    if (concluded) {
        run_scripts(&attempt.runner, attempt.planned->test);
        concluded = conclude(attempts, &attempt, outcome);
    }
    attempt_close(&attempt);
    return concluded;
}
