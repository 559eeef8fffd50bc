// Assertions about a response, and print_response.

#include "base/utf8.h"
#include "natives/assert/comparison.h"
#include "natives/assert/failure.h"
#include "natives/assert/patterns.h"
#include "natives/http/response.h"
#include "natives/natives.h"
#include "secrets/names.h"
#include "session/session.h"
#include "session/state.h"

#include <inttypes.h>

enum { EXCERPT_CHARACTERS = 500, PRINTED_LINES = 40, PRINTED_BYTES = OUTPUT_LIMIT / 4 };

// Throws the message, with the start of the body on a second line.
static bool fail_with_body(Call *call, Buffer *message) {
    Response *response = response_of(call->arguments[0]);
    Text body;
    if (!response_text(call->heap, response, &body))
        return false;
    if (body.length > 0)
        buffer_add_string(message, "\nbody: ");
    if (failure_add_start(call, body, EXCERPT_CHARACTERS, message))
        buffer_printf(message, " (%zu bytes total)", response->http.body.length);
    return vm_throw_buffer(call->vm, message);
}

static bool assert_status(Call *call) {
    int status = response_of(call->arguments[0])->http.status;
    int64_t expected = call->arguments[1].integer;
    if (status == expected)
        return call_return(call, value_bool(true));
    Buffer *message = failure_start(call);
    buffer_printf(message, "expected status %" PRId64 ", got %d", expected, status);
    return fail_with_body(call, message);
}

static bool check_statuses(Call *call, const Array *statuses) {
    bool are_integers = statuses->count > 0;
    for (uint32_t index = 0; index < statuses->count; index++)
        if (statuses->items[index].type != TYPE_INT)
            are_integers = false;
    if (are_integers)
        return heap_charge(call->heap, statuses->count);
    vm_throw(call->vm, "assert_status takes one status, or an array of integers such as `[403, 404]`");
    vm_mark_slip(call->vm);
    return false;
}

static bool assert_status_among(Call *call) {
    int status = response_of(call->arguments[0])->http.status;
    const Array *expected = call->arguments[1].array;
    if (!check_statuses(call, expected))
        return false;
    for (uint32_t index = 0; index < expected->count; index++)
        if (expected->items[index].integer == status)
            return call_return(call, value_bool(true));

    Buffer *message = failure_start(call);
    buffer_add_string(message, "expected status ");
    for (uint32_t index = 0; index < expected->count; index++) {
        if (index > 0)
            buffer_add_string(message, index + 1 < expected->count ? ", " : " or ");
        buffer_add_integer(message, expected->items[index].integer);
    }
    buffer_printf(message, ", got %d", status);
    return fail_with_body(call, message);
}

static bool assert_success(Call *call) {
    int status = response_of(call->arguments[0])->http.status;
    if (status_is_success(status))
        return call_return(call, value_bool(true));
    Buffer *message = failure_start(call);
    buffer_printf(message, "expected a 2xx status, got %d", status);
    return fail_with_body(call, message);
}

static bool assert_body_contains(Call *call) {
    Text text;
    if (!vm_refuse_absent_text(call->vm, call->arguments[1]) ||
        !response_text(call->heap, response_of(call->arguments[0]), &text) ||
        !heap_charge(call->heap, text.length / 16))
        return false;
    if (text_find(text, value_text(call->arguments[1])) != TEXT_NOT_FOUND)
        return call_return(call, value_bool(true));
    Buffer *message = failure_start(call);
    buffer_add_string(message, "body does not contain ");
    return failure_add_value(call, call->arguments[1], message) && fail_with_body(call, message);
}

static bool assert_faster_than(Call *call) {
    int64_t took = response_duration_ms(response_of(call->arguments[0]));
    Order order = number_order_exactly(value_int(took), call->arguments[1]);
    if (order == ORDER_LESS || order == ORDER_EQUAL)
        return call_return(call, value_bool(true));
    Buffer *message = failure_start(call);
    buffer_printf(message, "request took %" PRId64 "ms, budget was ", took);
    if (!value_display(call->heap, call->arguments[1], message))
        return false;
    buffer_add_string(message, "ms");
    return vm_throw_buffer(call->vm, message);
}

static bool add_header_value(Call *call, Header header, Value *slot, Buffer *out) {
    if (!string_new_repaired(call->heap, header.value, slot))
        return false;
    return failure_note_credential(call, header.name, *slot) && failure_add_value(call, *slot, out);
}

static bool fail_on_header(Call *call, Header expected, const Header *found) {
    Buffer *message = failure_start(call);
    buffer_printf(message, "header `%.*s`: expected ", TEXT_ARGUMENTS(expected.name));
    if (!add_header_value(call, expected, call_slot(call), message))
        return false;
    buffer_add_string(message, found ? ", got " : ", got no such header");
    if (found && !add_header_value(call, *found, call_slot(call), message))
        return false;
    return vm_throw_buffer(call->vm, message);
}

static bool assert_header(Call *call) {
    Header expected = {value_text(call->arguments[1]), value_text(call->arguments[2])};
    const Header *found = headers_find(response_of(call->arguments[0])->http.headers, expected.name);
    Value *actual = call_slot(call);
    if (found && !string_new_repaired(call->heap, found->value, actual))
        return false;
    if (found && text_equals(value_text(*actual), expected.value))
        return call_return(call, value_bool(true));
    return fail_on_header(call, expected, found);
}

static bool assert_header_matches(Call *call) {
    Text name = value_text(call->arguments[1]);
    Value pattern = call->arguments[2];
    const Header *found = headers_find(response_of(call->arguments[0])->http.headers, name);
    if (!found && pattern_allows_absence(pattern))
        return call_return(call, value_bool(true));

    Buffer *message = failure_start(call);
    buffer_printf(message, "header `%.*s`: ", TEXT_ARGUMENTS(name));
    if (!found) {
        buffer_add_string(message, "expected ");
        if (!failure_add_value(call, pattern, message))
            return false;
        buffer_add_string(message, ", got no such header");
        return vm_throw_buffer(call->vm, message);
    }

    Value *actual = call_slot(call);
    Likeness likeness;
    if (!string_new_repaired(call->heap, found->value, actual) ||
        !compare_and_explain(call, COMPARE_PATTERN, *actual, pattern, message, &likeness))
        return false;
    if (likeness.same)
        return call_return(call, value_bool(true));
    if (!failure_note_credential(call, found->name, *actual))
        return false;
    return throw_differences(call, message, likeness);
}

static bool print_buffer(Call *call, Buffer *line) {
    if (line->failed)
        return heap_fail(call->heap, FAULT_MEMORY);
    session_print(call_session(call), buffer_text(line));
    buffer_clear(line);
    return heap_poll(call->heap);
}

static bool print_head(Call *call, const Response *response, Buffer *line) {
    buffer_printf(line, "%d (%" PRId64 "ms)", response->http.status, response_duration_ms(response));
    if (!print_buffer(call, line))
        return false;
    for (size_t index = 0; index < response->http.headers.count; index++) {
        Header header = response->http.headers.items[index];
        buffer_printf(line, "  %.*s: ", TEXT_ARGUMENTS(header.name));
        buffer_add(line, header.value);
        if (!print_buffer(call, line))
            return false;
    }
    return true;
}

static bool print_body(Call *call, Text body, Buffer *line) {
    Text piece;
    for (int count = 0; count < PRINTED_LINES && body.length && text_split(&body, '\n', &piece); count++) {
        buffer_add_string(line, "  ");
        if (text_ends_with(piece, TEXT("\r")))
            piece.length--;
        buffer_add(line, piece);
        if (!print_buffer(call, line))
            return false;
    }
    return true;
}

static bool print_response(Call *call) {
    Response *response = response_of(call->arguments[0]);
    Buffer *line = call_buffer(call);
    Text text;
    if (!print_head(call, response, line) || !response_text(call->heap, response, &text))
        return false;

    Buffer body = {0};
    Span shown = {0, utf8_character_start(text, PRINTED_BYTES)};
    failure_add_excerpt(call, text, shown, &body);
    if (shown.end < text.length)
        buffer_printf(&body, " (%zu bytes total)", response->http.body.length);
    bool printed =
        body.failed ? heap_fail(call->heap, FAULT_MEMORY) : print_body(call, buffer_text(&body), line);
    buffer_free(&body);
    return printed;
}

static const Native rows[] = {
    {"assert_status(response: Response, status: int) -> bool", assert_status, NATIVE_ASSERTS,
     "The status is that one."},
    {"assert_status(response: Response, statuses: array) -> bool", assert_status_among, NATIVE_ASSERTS,
     "The status is one of those."},
    {"assert_ok(response: Response) -> bool", assert_success, NATIVE_ASSERTS,
     "The status is from 200 to 299."},
    {"assert_body_contains(response: Response, part: string) -> bool", assert_body_contains, NATIVE_ASSERTS,
     "The body's text has that part."},
    {"assert_header(response: Response, name: string, value: string) -> bool", assert_header, NATIVE_ASSERTS,
     "There is a header of that name, and the first one has exactly that value."},
    {"assert_header(response: Response, name: string, pattern: Pattern|Fn) -> bool", assert_header_matches,
     NATIVE_ASSERTS | NATIVE_CALLS_BACK,
     "The first header of that name fits the pattern. With `absent()` there is none."},
    {"assert_faster_than(response: Response, milliseconds: number) -> bool", assert_faster_than,
     NATIVE_ASSERTS, "The request took no longer than that."},
    {"print_response(response: Response)", print_response, 0,
     "Prints the status, the time, the headers and the first 40 lines of the body."},
};

const NativeTable response_assertion_natives = {"Checking a response", rows, COUNT_OF(rows)};
