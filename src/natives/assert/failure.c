#include "natives/assert/failure.h"

#include "base/utf8.h"
#include "session/session.h"
#include "session/state.h"

enum {
    VALUE_CHARACTERS = 1000,
    LEAD_IN_BYTES = 60, // shown before a difference that lies further in
    STRETCH_BYTES = 200,
};

Buffer *failure_start(Call *call) {
    Buffer *message = call_buffer(call);
    buffer_add_string(message, "assertion failed: ");
    return message;
}

void failure_add_excerpt(Call *call, Text text, Span shown, Buffer *out) {
    Session *session = call_session(call);
    cuts_add_excerpt(&session->cuts, session->options.secrets, text, shown, out);
}

bool failure_note_credential(Call *call, Value value) {
    Session *session = call_session(call);
    if (value.type != TYPE_STRING)
        return true;
    return (session_learn_secrets(session) &&
            secrets_add_quoted(session->options.secrets, value_text(value))) ||
           heap_fail(call->heap, FAULT_MEMORY);
}

bool failure_add_start(Call *call, Text text, size_t characters, Buffer *out) {
    size_t end = utf8_offset(text, characters);
    failure_add_excerpt(call, text, (Span){0, end}, out);
    return end < text.length;
}

bool failure_add_value(Call *call, Value value, Buffer *out) {
    Buffer whole = heap_buffer(call->heap);
    bool written = value_debug(call->heap, value, &whole);
    if (written)
        failure_add_start(call, buffer_text(&whole), VALUE_CHARACTERS, out);
    buffer_free(&whole);
    return written;
}

static size_t common_length(Text left, Text right) {
    size_t length = 0;
    while (length < left.length && length < right.length && left.bytes[length] == right.bytes[length])
        length++;
    return length;
}

static Span add_side(Call *call, Text text, size_t common, Buffer *out) {
    size_t length_before = out->length;
    if (common < VALUE_CHARACTERS - LEAD_IN_BYTES) {
        failure_add_start(call, text, VALUE_CHARACTERS, out);
    } else {
        size_t start = utf8_character_start(text, common - LEAD_IN_BYTES);
        failure_add_excerpt(call, text, (Span){start, utf8_character_start(text, start + STRETCH_BYTES)},
                            out);
    }
    return (Span){length_before, out->length};
}

bool failure_add_both(Call *call, Value actual, Value expected, Buffer *out, Span *shown_actual,
                      Span *shown_expected) {
    Buffer got = heap_buffer(call->heap);
    Buffer wanted = heap_buffer(call->heap);
    bool written = value_debug(call->heap, actual, &got) && value_debug(call->heap, expected, &wanted);
    if (written) {
        size_t common = common_length(buffer_text(&got), buffer_text(&wanted));
        buffer_add_string(out, "expected ");
        *shown_expected = add_side(call, buffer_text(&wanted), common, out);
        buffer_add_string(out, ", got ");
        *shown_actual = add_side(call, buffer_text(&got), common, out);
    }
    buffer_free(&got);
    buffer_free(&wanted);
    return written;
}
