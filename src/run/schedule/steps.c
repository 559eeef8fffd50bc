// A lifecycle (suite/lifecycle.h) lists the steps of a test or of a suite. This file decides which of them
// run, how long each may take, and what an error in one does to the verdict.
//
// The *way in* is the steps up to and including the body: `before_each`, `setup` and the test itself, or a
// suite's `before_all`. They share one *budget* of time, which is the timeout. The first to fail, to call
// `skip()`, to run out of time or to be interrupted sets the verdict, and the rest do not run.
//
// The *way out* is the cleanup: the *callbacks* that `on_teardown` registered, newest first, and then the
// steps of `teardown` or `after_all`. Whatever a test created must be removed even when it fails, so:
//
// - The way out has a budget of its own, and more memory, since the way in may have used up both. An
//   interrupt does not stop it, though cleanup with no timeout then gets INTERRUPTED_CLEANUP_BUDGET.
// - No error ends it. A step that runs out of time is an *overrun*, and the next step gets a fresh budget.
// - After a failed way in, only the hooks and callbacks that are `always` run.
// - Its first error becomes the verdict, unless that is red already or the test was interrupted. Any other is
//   printed to the test's output.
//
// `after_each` comes last, by the same rules, except that its errors are warnings and never the verdict.
//
// Take a test with a timeout of 10s, whose body fails after 4s and whose first teardown hook hangs:
//
//     setup, body     share 10s; the body's error is the verdict
//     teardown 1      has a new 10s and overruns; "teardown a.snag: timed out after 10s" is printed
//     teardown 2      has another 10s
//     after_each      has another 10s
//
// A step of the way out may register callbacks too, which run straight after it.
#include "run/schedule/steps.h"

#include "base/quantity.h"
#include "check/hints.h"
#include "natives/generate/generated.h"

#define WAY_OUT_MEMORY ((size_t)64 << 20)

// Each overrun earns a fresh budget, so a script that registered hung callbacks in a loop could otherwise
// hold its worker for days.
enum { OVERRUN_LIMIT = 100 };

typedef enum { STEP_DONE, STEP_FAILED, STEP_SKIPPED, STEP_TIMED_OUT, STEP_INTERRUPTED } StepStatus;

typedef struct {
    StepStatus status;
    ScriptFailure failure; // borrowed from the VM or the cache, until the next step runs
} StepResult;

void step_runner_free(StepRunner *runner) {
    lifecycle_free(&runner->lifecycle);
    verdict_free(&runner->verdict);
    buffer_free(&runner->hint);
    buffer_free(&runner->reason);
}

static Heap *runner_heap(const StepRunner *runner) {
    return vm_heap(session_vm(runner->session));
}

static Text text_or_out_of_memory(const Buffer *buffer) {
    return buffer->failed ? TEXT(OUT_OF_MEMORY " ") : buffer_text(buffer);
}

// The hint is worked out now, since the failure's cause does not outlast the next step.
static void set_failure(StepRunner *runner, Status status, Remark remark, const ScriptFailure *failure) {
    verdict_set(&runner->verdict, status, remark, failure);
    Slip slip = {failure->cause, failure->source_line, runner->suite};
    buffer_add_hint(&runner->hint, program_cache_library(runner->programs), &slip);
}

// Compiling

static bool share_functions(StepRunner *runner, const char *path, ScriptFailure *failure) {
    const Program *program = program_cache_load(runner->programs, path, failure);
    if (!program)
        return false;
    if (vm_share_functions(session_vm(runner->session), program))
        return true;
    *failure = (ScriptFailure){.message = TEXT(OUT_OF_MEMORY)};
    return false;
}

static void fail_to_compile(StepRunner *runner, const LifecycleScript *script, const ScriptFailure *failure) {
    Buffer label = {0};
    if (script->stage == STAGE_SETUP || script->stage == STAGE_TEARDOWN)
        buffer_printf(&label, "%s: %s: ", stage_name(script->stage), script->path);
    else if (script->stage != STAGE_BODY)
        buffer_printf(&label, "%s %s: ", stage_name(script->stage), script->path);

    set_failure(runner, STATUS_FAILED, (Remark){text_or_out_of_memory(&label), failure->message}, failure);
    buffer_free(&label);
}

// It goes on after a broken script, since `after_each` still runs and may call the functions of the others.
bool steps_compile(StepRunner *runner) {
    for (size_t index = 0; index < runner->lifecycle.scripts.count; index++) {
        const LifecycleScript *script = &runner->lifecycle.scripts.items[index];
        ScriptFailure failure = {0};
        if (share_functions(runner, script->path, &failure))
            continue;

        // These cannot keep a test from running. A broken one fails when its turn comes.
        bool fails_later = script->stage == STAGE_AFTER_EACH || script->stage == STAGE_AFTER_ALL;
        if (!fails_later && runner->verdict.status == STATUS_PASSED)
            fail_to_compile(runner, script, &failure);
    }
    return runner->verdict.status == STATUS_PASSED;
}

// Running one step

static StepResult result_of_vm(Vm *vm, bool ended_well) {
    static const StepStatus statuses[] = {
        [VM_FAILED] = STEP_FAILED,
        [VM_HALTED] = STEP_SKIPPED,
        [VM_TIMED_OUT] = STEP_TIMED_OUT,
        [VM_INTERRUPTED] = STEP_INTERRUPTED,
    };
    if (!ended_well)
        return (StepResult){statuses[vm_status(vm)], vm_failure(vm)};

    // The VM looks at the clock only now and then, and late must never count as passed.
    Deadline time_only = {.at = vm_heap(vm)->deadline.at};
    bool is_late = deadline_check(&time_only) != STOP_NONE;
    return (StepResult){is_late ? STEP_TIMED_OUT : STEP_DONE};
}

// Inlined, its large frame would cost every worker another page of stack.
static NEVER_INLINE StepResult run_generated(StepRunner *runner, const LifecycleStep *step) {
    GeneratedTest test = {step->generated->generate, text_of(step->generated->operation), runner->seed};
    buffer_clear(&runner->reason);
    GeneratedEnd end = step->stage == STAGE_BODY
                           ? generated_run(runner->session, &test, &runner->verdict, &runner->reason)
                           : generated_clean_up(runner->session, &runner->verdict, &runner->reason);

    ScriptFailure failure = {.message = text_or_out_of_memory(&runner->reason)};
    if (end == GENERATED_DONE)
        return result_of_vm(session_vm(runner->session), true);
    if (end != GENERATED_STOPPED)
        return (StepResult){end == GENERATED_SKIPPED ? STEP_SKIPPED : STEP_FAILED, failure};
    bool timed_out = deadline_check(&runner_heap(runner)->deadline) == STOP_TIMED_OUT;
    return (StepResult){timed_out ? STEP_TIMED_OUT : STEP_INTERRUPTED};
}

static StepResult run_step(StepRunner *runner, const LifecycleStep *step) {
    if (step->generated)
        return run_generated(runner, step);

    ScriptFailure failure = {0};
    const Program *program = program_cache_load(runner->programs, step->script, &failure);
    if (!program)
        return (StepResult){STEP_FAILED, failure};

    Vm *vm = session_vm(runner->session);
    if (step->function)
        return result_of_vm(vm, vm_run_function(vm, program, step->function));
    return result_of_vm(vm, vm_run(vm, program));
}

// Whether it is a `fn setup()` or a `fn teardown()` that the script does not have.
static bool is_absent(const StepRunner *runner, const LifecycleStep *step) {
    if (!step->if_defined)
        return false;
    ScriptFailure ignored = {0};
    const Program *program = program_cache_load(runner->programs, step->script, &ignored);
    return !program || !program_has_function(program, step->function);
}

// Wording

// "setup login.snag: " for a hook, "setup: " for a function or a callback, and nothing for the body.
static void add_step_name(Buffer *label, const LifecycleStep *step) {
    if (step->stage == STAGE_BODY)
        return;
    bool is_hook = step->script && !step->function;
    if (is_hook)
        buffer_printf(label, "%s %s: ", stage_name(step->stage), step->script);
    else
        buffer_printf(label, "%s: ", stage_name(step->stage));
}

// Adds to `label`. The remark borrows from that and from the result.
static Remark describe(const StepRunner *runner, const StepResult *result, Buffer *label) {
    if (result->status == STEP_TIMED_OUT) {
        buffer_add_string(label, "timed out after ");
        buffer_add_duration(label, runner->budget);
        return (Remark){text_or_out_of_memory(label), TEXT("")};
    }
    if (result->status == STEP_SKIPPED)
        buffer_add_string(label, "skipped: ");
    return (Remark){text_or_out_of_memory(label), result->failure.message};
}

static void fail_with_step(StepRunner *runner, const LifecycleStep *step, const StepResult *result) {
    bool timed_out = result->status == STEP_TIMED_OUT;
    bool is_of_suite = step->stage == STAGE_BEFORE_ALL || step->stage == STAGE_AFTER_ALL;

    // A test's timeout is the whole test's, so its message blames no one step.
    Buffer label = {0};
    if (!timed_out || is_of_suite)
        add_step_name(&label, step);
    Remark remark = describe(runner, result, &label);
    set_failure(runner, timed_out ? STATUS_TIMED_OUT : STATUS_FAILED, remark, &result->failure);
    buffer_free(&label);

    session_mark_failure(runner->session);
}

// The way in

static void enter(StepRunner *runner, const LifecycleStep *step) {
    StepResult result = {STEP_INTERRUPTED};
    if (!signals_interrupted(runner->signals))
        result = run_step(runner, step);

    Verdict *verdict = &runner->verdict;
    switch (result.status) {
    case STEP_DONE:
        break;
    case STEP_INTERRUPTED:
        verdict->interrupted = true;
        verdict_set(verdict, STATUS_SKIPPED, (Remark){TEXT(SKIPPED_INTERRUPTED), TEXT("")}, &result.failure);
        session_mark_failure(runner->session);
        break;
    case STEP_SKIPPED:
        verdict_set(verdict, STATUS_SKIPPED, (Remark){TEXT(""), result.failure.message}, NULL);
        break;
    case STEP_FAILED:
    case STEP_TIMED_OUT:
        fail_with_step(runner, step, &result);
        break;
    }
    runner->way_in_failed = status_is_red(verdict->status);
}

void steps_run_way_in(StepRunner *runner) {
    runner->budget = runner->timeout;
    runner_heap(runner)->deadline = deadline_after(runner->budget, &runner->signals->interrupt);

    for (size_t index = 0; index < runner->lifecycle.steps.count; index++) {
        const LifecycleStep *step = &runner->lifecycle.steps.items[index];
        if (stage_cleans_up(step->stage) || runner->verdict.status != STATUS_PASSED)
            return;
        if (!is_absent(runner, step))
            enter(runner, step);
    }
}

// The way out

static void renew_budget(StepRunner *runner) {
    Deadline *deadline = &runner_heap(runner)->deadline;
    runner->budget = runner->timeout ? runner->timeout : INTERRUPTED_CLEANUP_BUDGET;

    // With no timeout, the clock starts only at an interrupt. `overdue` is raised when that time is up.
    bool is_unlimited = runner->timeout == 0 && !signals_interrupted(runner->signals);
    if (is_unlimited)
        *deadline = deadline_after(0, &runner->signals->overdue);
    else
        *deadline = deadline_after(runner->budget, NULL);
}

static void print_remark(StepRunner *runner, Remark remark) {
    Buffer line = {0};
    buffer_add(&line, remark.label);
    buffer_add(&line, remark.detail);
    session_print(runner->session, text_or_out_of_memory(&line));
    buffer_free(&line);
}

// A test that called skip() still fails by its teardown, or the skip would hide a failure. Here, with the
// test over, skip() ends only the step that called it.
static void record_cleanup_error(StepRunner *runner, const LifecycleStep *step, const StepResult *result) {
    Verdict *verdict = &runner->verdict;
    bool is_error = result->status != STEP_SKIPPED;
    bool only_warns = step->stage == STAGE_AFTER_EACH || verdict->interrupted;
    if (is_error && !only_warns && !status_is_red(verdict->status)) {
        fail_with_step(runner, step, result);
        return;
    }

    Buffer label = {0};
    add_step_name(&label, step);
    Remark remark = describe(runner, result, &label);
    print_remark(runner, remark);
    if (is_error && only_warns)
        verdict_warn(verdict, remark);
    buffer_free(&label);
}

static void finish_cleanup_step(StepRunner *runner, const LifecycleStep *step, StepResult result) {
    // Only `overdue` interrupts cleanup, and it means that time is up.
    if (result.status == STEP_INTERRUPTED)
        result.status = STEP_TIMED_OUT;

    if (result.status != STEP_DONE)
        record_cleanup_error(runner, step, &result);
    if (result.status == STEP_TIMED_OUT) {
        runner->overruns++;
        renew_budget(runner);
    }
}

static void print_dropped(StepRunner *runner, Stage stage, size_t dropped) {
    Buffer line = {0};
    buffer_printf(&line, "%s: %zu more callback(s) not run, since %d ran out of time", stage_name(stage),
                  dropped, OVERRUN_LIMIT);
    session_print(runner->session, text_or_out_of_memory(&line));
    buffer_free(&line);
}

// The callbacks are a stack, with those of the way in at the bottom. One that is registered on the way out
// does not run after an overrun, or one that registered itself again would never end.
static void run_callbacks(StepRunner *runner, Stage stage) {
    Vm *vm = session_vm(runner->session);
    const LifecycleStep step = {stage};
    size_t dropped = 0;

    Value callback = value_unit();
    bool always = false;
    while (session_pop_callback(runner->session, &callback, &always)) {
        size_t still_waiting = session_callback_count(runner->session);
        bool registered_on_way_in = still_waiting < runner->way_in_callbacks;
        if (registered_on_way_in)
            runner->way_in_callbacks = still_waiting;

        size_t allowed_overruns = registered_on_way_in ? OVERRUN_LIMIT : 1;
        if (runner->overruns >= allowed_overruns) {
            // Only these are counted, since a callback that registers itself again has no end to count.
            if (registered_on_way_in)
                dropped++;
        } else if (always || !runner->way_in_failed) {
            finish_cleanup_step(runner, &step, result_of_vm(vm, vm_run_callback(vm, callback)));
        }
        value_release(vm_heap(vm), value_take(&callback));
    }

    if (dropped > 0)
        print_dropped(runner, stage, dropped);
}

static void run_cleanup_steps(StepRunner *runner, Stage stage) {
    for (size_t index = 0; index < runner->lifecycle.steps.count; index++) {
        const LifecycleStep *step = &runner->lifecycle.steps.items[index];
        bool is_wanted = step->always || !runner->way_in_failed;
        if (step->stage != stage || !is_wanted || is_absent(runner, step))
            continue;

        finish_cleanup_step(runner, step, run_step(runner, step));
        run_callbacks(runner, stage);
    }
}

void steps_run_way_out(StepRunner *runner, Stage stage) {
    Heap *heap = runner_heap(runner);
    if (heap->limit < SIZE_MAX - WAY_OUT_MEMORY)
        heap->limit += WAY_OUT_MEMORY;
    else
        heap->limit = SIZE_MAX;
    runner->way_in_callbacks = session_callback_count(runner->session);
    renew_budget(runner);

    run_callbacks(runner, stage);
    run_cleanup_steps(runner, stage);
}

void steps_run_after_each(StepRunner *runner) {
    runner->overruns = 0;
    renew_budget(runner);
    run_cleanup_steps(runner, STAGE_AFTER_EACH);
}
