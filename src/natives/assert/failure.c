#include "natives/assert/failure.h"

#include "base/utf8.h"
#include "secrets/names.h"
#include "session/session.h"
#include "session/state.h"

#include <ctype.h>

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

// The name in which an argument's source ends, as `user.password` and `res.header("x-token")` do. A call of a
// function, such as `sign_in(password)`, gives something else than its argument.
static Text final_name(Text source) {
    bool is_quoted = text_ends_with(source, TEXT("\")")) || text_ends_with(source, TEXT("\"]"));
    size_t end = source.length - (is_quoted ? 2 : 0);
    size_t start = end;
    while (start > 0 &&
           (isalnum((unsigned char)source.bytes[start - 1]) || strchr("_-", source.bytes[start - 1])))
        start--;
    return text_slice(source, start, end);
}

bool failure_note_credential(Call *call, Text name, Value value) {
    Session *session = call_session(call);
    Secrets *secrets = session->options.secrets;
    Text source = name.bytes ? name : call_first_argument_source(call);
    bool is_sensitive =
        name_is_sensitive(source, NAME_OF_VARIABLE) || (name.bytes && header_is_sensitive(name));
    if (!is_sensitive || (value.type != TYPE_STRING && value.type != TYPE_INT))
        return true;

    Buffer digits = {0};
    if (value.type == TYPE_INT)
        buffer_add_integer(&digits, value.integer);
    Text text = value.type == TYPE_INT ? buffer_text(&digits) : value_text(value);
    // A number as short as a status is no code.
    bool may_be_credential = value.type == TYPE_STRING || text.length > 3;
    Text own_name = name.bytes ? name : final_name(source);
    bool is_variable = !name.bytes && own_name.length == source.length;
    bool is_under_name = is_variable || key_is_sensitive(own_name);

    bool noted = !digits.failed && session_learn_secrets(session);
    if (noted && may_be_credential)
        noted = (!is_under_name || secrets_add_inferred(secrets, own_name, text)) &&
                secrets_add_quoted(secrets, text);
    buffer_free(&digits);
    return noted ? session_reserve_for_secrets(session) : heap_fail(call->heap, FAULT_MEMORY);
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
