// Natives that steer a test: ending it, waiting, and leaving work for its teardown.

#include "base/quantity.h"
#include "natives/assert/failure.h"
#include "natives/http/response.h"
#include "natives/natives.h"
#include "natives/tools/action.h"
#include "session/state.h"

#include <math.h>

#define FIRST_PAUSE (10 * NANOSECONDS_PER_MILLISECOND)
#define LONGEST_PAUSE NANOSECONDS_PER_SECOND

static bool fail_test(Call *call) {
    Buffer *message = call_buffer(call);
    if (!value_display(call->heap, call->arguments[0], message))
        return false;
    vm_throw_buffer(call->vm, message);
    vm_mark_final(call->vm);
    return false;
}

static bool skip_test(Call *call) {
    Buffer *reason = call_buffer(call);
    return value_display(call->heap, call->arguments[0], reason) && vm_halt(call->vm, buffer_text(reason));
}

// The list counts against the memory limit, since pushing one closure again and again allocates nothing else.
static bool defer_to_teardown(Call *call) {
    bool always = call->count < 2 || call->arguments[1].boolean;
    TeardownCallback callback = {call->arguments[0], always};
    if (!heap_reserve(call->heap, sizeof callback))
        return false;
    if (!LIST_PUSH(&call_session(call)->callbacks, callback)) {
        heap_unreserve(call->heap, sizeof callback);
        return heap_fail(call->heap, FAULT_MEMORY);
    }
    value_retain(callback.function);
    closure_defer(callback.function.closure);
    return true;
}

static bool sleep_milliseconds(Call *call) {
    // The clock can count this far from any start, and no run lasts longer.
    const double longest = 0x1p62;
    double nanoseconds = number_to_float(call->arguments[0]) * (double)NANOSECONDS_PER_MILLISECOND;
    if (isnan(nanoseconds) || nanoseconds <= 0)
        return true;
    return vm_sleep(call->vm, (int64_t)fmin(nanoseconds, longest));
}

// One call of `eventually`.
typedef struct {
    Call *call;
    Callback callback;
    size_t tries;
    // What became of the latest try.
    Buffer last;        // its error or result, in words
    size_t subject;     // the number of the exchange that it was about, or 0
    bool ended_in_slip; // its error was a mistake in the script, and not a verdict on the service
} Polling;

// How a result that means "not yet" is written, or NULL if it ends the polling. Once a try has asserted what
// it wanted, an empty value or an error status may be just that.
static const char *name_if_not_yet(Value result, bool has_asserted) {
    if (result.type == TYPE_UNIT)
        return "()";
    if (result.type == TYPE_BOOL)
        return result.boolean ? NULL : "false";
    if (has_asserted)
        return NULL;
    if (result.type == TYPE_STRING && result.string->length == 0)
        return "\"\"";
    if (result.type == TYPE_ARRAY && result.array->count == 0)
        return "[]";
    if (result.type == TYPE_MAP && result.map->count == 0)
        return "#{}";
    if (result.type == TYPE_RESPONSE && !status_is_success(response_of(result)->http.status))
        return "a response with status";
    return NULL;
}

// The responses of `send_all` are as good as the worst of them.
static Value deciding_part(Value result) {
    for (uint32_t index = 0; result.type == TYPE_ARRAY && index < result.array->count; index++) {
        Value item = result.array->items[index];
        if (item.type != TYPE_RESPONSE)
            break;
        if (!status_is_success(response_of(item)->http.status))
            return item;
    }
    return result;
}

static bool is_done(Polling *polling, Value result, bool has_asserted) {
    result = deciding_part(result);
    const char *name = name_if_not_yet(result, has_asserted);
    if (!name)
        return true;
    buffer_printf(&polling->last, "last result: %s", name);
    if (result.type == TYPE_RESPONSE) {
        buffer_printf(&polling->last, " %d", response_of(result)->http.status);
        polling->subject = response_of(result)->http.number;
    }
    return false;
}

// False if the error ends the polling.
static bool take_error(Polling *polling) {
    Call *call = polling->call;
    value_replace(call->heap, &call->result, value_unit());
    buffer_add_string(&polling->last, "last error: ");
    polling->subject = vm_failure_subject(call->vm);
    polling->ended_in_slip = vm_error_is_slip(call->vm);
    return !vm_error_is_final(call->vm) && vm_catch(call->vm, &call->result, &polling->last);
}

// Leaves a value that ends the polling in the call's result. False on an error that ends it.
static bool try_once(Polling *polling, bool *done) {
    Call *call = polling->call;
    polling->tries++;
    buffer_clear(&polling->last);
    polling->subject = 0;
    polling->ended_in_slip = false;

    size_t assertions_before = vm_assertion_count(call->vm);
    if (callback_call(call, &polling->callback, NULL, call->arguments, &call->result)) {
        if (call->result.type == TYPE_FUNCTION)
            return vm_fail_outright(call->vm,
                                    "the closure of `eventually` gave a function; call that: `name()`");
        if (!vm_refuse_unfinished(call->vm, call->result))
            return false;
        *done = is_done(polling, call->result, vm_assertion_count(call->vm) > assertions_before);
    } else if (!take_error(polling)) {
        return false;
    }
    if (!*done)
        value_replace(call->heap, &call->result, value_unit());
    return true;
}

static bool give_up(const Polling *polling) {
    Call *call = polling->call;
    Buffer *message = failure_start(call);
    buffer_printf(message, "gave up after %zu %s in %s; ", polling->tries,
                  polling->tries == 1 ? "try" : "tries", call->arguments[0].string->bytes);
    buffer_add(message, buffer_text(&polling->last));
    vm_throw_buffer(call->vm, message);
    if (polling->ended_in_slip)
        vm_mark_slip(call->vm);
    return vm_blame_subject(call->vm, polling->subject);
}

// The last pause is shortened, so that one more try falls at the very end.
static bool poll_for(Polling *polling, int64_t patience) {
    int64_t started = clock_now();
    int64_t pause = FIRST_PAUSE;
    for (;;) {
        bool done = false;
        if (!try_once(polling, &done))
            return false;
        if (done)
            return true;

        int64_t left = patience - (clock_now() - started);
        if (left <= 0)
            return give_up(polling);
        if (!vm_sleep(polling->call->vm, pause < left ? pause : left))
            return false;

        pause += pause / 2;
        if (pause > LONGEST_PAUSE)
            pause = LONGEST_PAUSE;
    }
}

static bool retry_until_true(Call *call) {
    Polling polling = {.call = call, .last = heap_buffer(call->heap)};
    int64_t patience;
    Buffer *error = call_buffer(call);
    if (!duration_parse(value_text(call->arguments[0]), &patience, error))
        return vm_throw_buffer(call->vm, error);

    bool succeeded =
        call_prepare_action(call, call->arguments[1], &polling.callback) && poll_for(&polling, patience);
    buffer_free(&polling.last);
    return succeeded;
}

static const Native rows[] = {
    {"fail(message: any)", fail_test, NATIVE_ACTS | NATIVE_FAILS,
     "Fails with just that message. `eventually` does not retry it."},
    {"skip(reason: any)", skip_test, NATIVE_ACTS | NATIVE_HALTS,
     "Ends the test as skipped. Its teardown still runs."},
    {"on_teardown(closure: Fn)", defer_to_teardown, NATIVE_DEFERS,
     "Calls the closure when the test ends, however it ends. The latest is called first."},
    {"on_teardown(closure: Fn, always: bool)", defer_to_teardown, NATIVE_DEFERS,
     "With `false`, the closure is not called if the test failed or timed out."},
    {"sleep_ms(milliseconds: number)", sleep_milliseconds, 0, "Waits that long. A negative time is zero."},
    {"eventually(duration: string, closure: Fn) -> any", retry_until_true,
     NATIVE_CALLS_BACK | NATIVE_ACTS | NATIVE_INSISTS,
     "Calls the closure at growing intervals until it returns something other than `false` or `()` without "
     "an error, and returns that. If a try made no assertion, a response outside 2xx and an empty string, "
     "array or map mean \"not yet\" too."},
};

const NativeTable control_natives = {"Steering a test", rows, COUNT_OF(rows)};
