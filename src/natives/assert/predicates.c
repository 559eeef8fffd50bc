#include "natives/assert/predicates.h"

#include "natives/assert/failure.h"
#include "natives/assert/patterns.h"
#include "natives/assert/schemas.h"
#include "natives/tools/regex.h"

// An error in the closure is a difference like any other, so that a closure may hold assertions, and may
// be offered items of another shape by `unordered`.
static bool note_closure_error(Comparison *comparison, const Path *path, Value actual) {
    Call *call = comparison->call;
    Value caught = value_unit();
    Buffer error = heap_buffer(call->heap);
    bool is_slip = vm_error_is_slip(call->vm);
    bool noted = !vm_error_is_final(call->vm) && vm_catch(call->vm, &caught, &error);
    // The language's own errors arrive as maps. Other slips depend on the value, as `"12" > 3` does.
    if (is_slip && caught.type == TYPE_MAP)
        comparison->met_unknown_name = true;

    Buffer *line = noted ? difference_start(comparison, path) : NULL;
    if (line) {
        buffer_add_string(line, "the closure failed on ");
        noted = difference_add_side(comparison, path, SIDE_ACTUAL, actual);
        buffer_add_string(line, ": ");
        buffer_add(line, buffer_text(&error));
    }
    buffer_free(&error);
    value_release(call->heap, caught);
    return noted;
}

static bool note_closure_result(Comparison *comparison, const Path *path, Value actual, Value result) {
    if (result.type == TYPE_BOOL && result.boolean)
        return true;
    Buffer *line = difference_start(comparison, path);
    if (!line)
        return true;
    buffer_add_string(line, "the closure returned ");
    if (!failure_add_value(comparison->call, result, line))
        return false;
    buffer_add_string(line, result.type == TYPE_BOOL ? " for " : ", not true, for ");
    return difference_add_side(comparison, path, SIDE_ACTUAL, actual);
}

bool apply_closure(Comparison *comparison, const Path *path, Value actual, Value closure) {
    Value result = value_unit();
    bool applied;
    if (vm_call(comparison->call->vm, closure, NULL, &actual, 1, &result))
        applied = note_closure_result(comparison, path, actual, result);
    else
        applied = note_closure_error(comparison, path, actual);
    value_release(comparison->call->heap, result);
    return applied;
}

bool apply_regex(Comparison *comparison, const Path *path, Value actual, Value pattern) {
    bool found = false;
    if (actual.type == TYPE_STRING &&
        !regex_search(comparison->call, value_text(pattern_of(pattern)->argument), value_text(actual),
                      &found))
        return false;
    return found || differ_from(comparison, path, actual, pattern);
}

bool apply_schema(Comparison *comparison, const Path *path, Value actual, Value argument) {
    SchemaErrors errors = {0};
    bool applied = schema_pattern_apply(comparison->call, argument, actual, comparison->listed, &errors);
    for (size_t index = 0; applied && index < errors.list.count; index++) {
        Buffer *line = difference_start(comparison, path);
        if (line)
            buffer_continue_with_schema_error(line, path, &errors.list.items[index]);
    }
    comparison->differences += errors.count - errors.list.count;
    applied = applied && (errors.count == 0 || difference_note_if_credential(comparison, path, actual));
    schema_errors_free(&errors);
    return applied;
}
