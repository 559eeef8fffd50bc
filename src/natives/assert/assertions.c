// Assertions about any value.

#include "base/utf8.h"
#include "natives/assert/comparison.h"
#include "natives/assert/failure.h"
#include "natives/assert/tolerance.h"
#include "natives/natives.h"
#include "natives/tools/action.h"
#include "session/state.h"

#include <math.h>

// An assertion that holds gives `true`, so that it can end the closure of `eventually` or of a pattern.
static bool hold(Call *call) {
    return call_return(call, value_bool(true));
}

// Fails with the words around two values.
static bool fail_between(Call *call, const char *before, Value first, const char *between, Value second) {
    Buffer *message = failure_start(call);
    buffer_add_string(message, before);
    if (!failure_add_value(call, first, message))
        return false;
    buffer_add_string(message, between);
    return failure_add_value(call, second, message) && vm_throw_buffer(call->vm, message);
}

// Says that the error just raised finds fault with the first argument.
static bool blame_actual(Call *call) {
    return vm_error_about(call->vm,
                          (Cause){CAUSE_UNEXPECTED_VALUE, .first_type = value_type_name(call->arguments[0])});
}

static bool assert_condition(Call *call) {
    Value condition = call->arguments[0];
    if (call->count == 2 && call->arguments[1].type == TYPE_BOOL)
        return vm_fail_outright(call->vm,
                                "the second argument of `assert` is a message; to compare two values, write "
                                "`assert_eq(actual, expected)`");
    if (condition.type == TYPE_BOOL && condition.boolean)
        return hold(call);
    Buffer *message = failure_start(call);
    Text source = call_first_argument_source(call);
    if (call->count == 1)
        buffer_add(message, source.length ? source : TEXT("the condition"));
    else if (!value_display(call->heap, call->arguments[1], message))
        return false;
    if (condition.type != TYPE_BOOL) {
        buffer_add_string(message, ": expected a bool, got ");
        if (!failure_add_value(call, condition, message))
            return false;
    }
    vm_throw_buffer(call->vm, message);
    return blame_actual(call);
}

static bool assert_comparison(Call *call, ComparisonMode mode) {
    Buffer *message = failure_start(call);
    Likeness likeness;
    if (!compare_and_explain(call, mode, call->arguments[0], call->arguments[1], message, &likeness))
        return false;
    if (likeness.same)
        return hold(call);
    throw_differences(call, message, likeness);
    return blame_actual(call);
}

static bool assert_equal(Call *call) {
    return assert_comparison(call, COMPARE_EQUAL);
}

static bool assert_matching(Call *call) {
    return assert_comparison(call, COMPARE_PATTERN);
}

// These equal nothing but themselves, so that `assert_ne` could never fail on them.
static bool refuse_incomparable(Call *call, Value value, int depth) {
    if (value.type == TYPE_FUNCTION || value.type >= TYPE_HOST)
        return vm_throw(call->vm, "assertion failed: assert_ne cannot compare a %s", value_type_name(value));
    if (value.type != TYPE_ARRAY && value.type != TYPE_MAP)
        return true;
    if (depth == VALUE_DEPTH_LIMIT)
        return heap_fail(call->heap, FAULT_DEPTH);
    uint32_t count = value.type == TYPE_ARRAY ? value.array->count : value.map->count;
    for (uint32_t index = 0; index < count; index++) {
        Value item = value.type == TYPE_ARRAY ? value.array->items[index] : value.map->entries[index].value;
        if (!heap_charge(call->heap, 1) || !refuse_incomparable(call, item, depth + 1))
            return false;
    }
    return true;
}

static bool assert_unequal(Call *call) {
    Value actual = call->arguments[0];
    Value unwanted = call->arguments[1];
    bool same;
    if (!refuse_incomparable(call, actual, 0) || !refuse_incomparable(call, unwanted, 0) ||
        !compare_quietly(call, COMPARE_EQUAL, actual, unwanted, &same))
        return false;
    if (same)
        return fail_between(call, "expected anything but ", unwanted, ", got ", actual);
    return hold(call);
}

static bool fail_as_far(Call *call) {
    Buffer *message = failure_start(call);
    buffer_add_string(message, "expected ");
    if (!failure_add_value(call, call->arguments[1], message))
        return false;
    buffer_add_string(message, " ± ");
    if (!failure_add_value(call, call->arguments[2], message))
        return false;
    buffer_add_string(message, ", got ");
    return failure_add_value(call, call->arguments[0], message) && vm_throw_buffer(call->vm, message);
}

static bool assert_close(Call *call) {
    double tolerance = number_to_float(call->arguments[2]);
    if (!isfinite(tolerance) || tolerance < 0)
        return vm_throw(call->vm,
                        "assertion failed: the tolerance must be a finite number, and not negative");
    bool close;
    if (!numbers_are_close(call->heap, call->arguments[0], call->arguments[1], call->arguments[2], &close))
        return false;
    return close ? hold(call) : fail_as_far(call);
}

static bool conclude_search(Call *call, bool found) {
    if (found)
        return hold(call);
    return fail_between(call, "", call->arguments[0], " does not contain ", call->arguments[1]);
}

static bool assert_contains_bytes(Call *call) {
    char storage[UTF8_MAX_BYTES];
    Text haystack = value_text(call->arguments[0]);
    if (!vm_refuse_absent_text(call->vm, call->arguments[1]) ||
        !heap_charge(call->heap, haystack.length / 16))
        return false;

    Text needle = value_bytes(call->arguments[1], storage);
    return conclude_search(call, text_find(haystack, needle) != TEXT_NOT_FOUND);
}

static bool assert_contains_key(Call *call) {
    char storage[UTF8_MAX_BYTES];
    return conclude_search(call,
                           map_find_text(call->arguments[0].map, value_bytes(call->arguments[1], storage)));
}

static bool assert_contains_item(Call *call) {
    const Array *array = call->arguments[0].array;
    bool found = false;
    for (uint32_t index = 0; index < array->count && !found; index++)
        if (!compare_quietly(call, COMPARE_EQUAL, array->items[index], call->arguments[1], &found))
            return false;
    return conclude_search(call, found);
}

static bool assert_throwing(Call *call) {
    // A closure that cannot even be called must not count as one that threw.
    Callback callback;
    if (!call_prepare_action(call, call->arguments[0], &callback))
        return false;
    Value *returned = call_slot(call);
    if (!callback_call(call, &callback, NULL, call->arguments, returned)) {
        if (vm_error_is_slip(call->vm))
            return vm_fail_inside(call->vm, "assert_throws");
        return vm_catch(call->vm, &call->result, NULL);
    }
    if (!vm_refuse_unfinished(call->vm, *returned))
        return false;
    Buffer *message = failure_start(call);
    buffer_add_string(message, "expected the closure to throw, but it returned ");
    return failure_add_value(call, *returned, message) && vm_throw_buffer(call->vm, message);
}

static const Native rows[] = {
    {"assert(condition: any) -> bool", assert_condition, NATIVE_ASSERTS,
     "Fails, quoting the condition's source, unless it is `true`."},
    {"assert(condition: any, message: any) -> bool", assert_condition, NATIVE_ASSERTS,
     "Fails with the message unless the condition is `true`."},
    {"assert_eq(actual: any, expected: any) -> bool", assert_equal, NATIVE_ASSERTS,
     "Compares deeply and exactly, and lists each difference with its path."},
    {"assert_ne(actual: any, unwanted: any) -> bool", assert_unequal, NATIVE_ASSERTS,
     "The opposite of `assert_eq`. It refuses closures, patterns, requests and responses, on which it could "
     "never fail."},
    {"assert_close(actual: number, expected: number, tolerance: number) -> bool", assert_close,
     NATIVE_ASSERTS, "The numbers differ by at most the tolerance."},
    {"assert_contains(text: string, part: string|char) -> bool", assert_contains_bytes, NATIVE_ASSERTS,
     "The text has that part. Every text has `\"\"`."},
    {"assert_contains(bytes: blob, part: blob|string) -> bool", assert_contains_bytes, NATIVE_ASSERTS,
     "The bytes have that run of bytes."},
    {"assert_contains(array: array, item: any) -> bool", assert_contains_item, NATIVE_ASSERTS,
     "The array has an item that `assert_eq` would accept."},
    {"assert_contains(map: map, key: string|char) -> bool", assert_contains_key, NATIVE_ASSERTS,
     "The map has that key."},
    {"assert_matches(actual: any, pattern: any) -> bool", assert_matching, NATIVE_ASSERTS | NATIVE_CALLS_BACK,
     "The value fits the pattern. Lists each difference with its path."},
    {"assert_throws(closure: Fn) -> any", assert_throwing, NATIVE_ASSERTS | NATIVE_CALLS_BACK,
     "Fails unless the closure throws. Returns what `catch` would get. A slip in the script, such as an "
     "unknown function, is not the awaited error."},
};

const NativeTable assertion_natives = {"Assertions", rows, COUNT_OF(rows)};
