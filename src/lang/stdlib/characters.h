// Scripts count a string's characters, while its memory is measured in bytes. These go from one to the
// other: at once in ASCII, and otherwise by a walk that they charge for.
#pragma once

#include "lang/stdlib/arguments.h"

// Narrows a span of the receiver's characters to their text.
MUST_USE static inline bool call_characters(Call *call, Span span, Text *text) {
    const String *string = call->arguments[0].string;
    if (string->characters == string->length) {
        *text = (Text){string->bytes + span.start, span.length};
        return true;
    }
    Text rest = text_slice(string_text(string), string_offset(string, span.start), string->length);
    bool reaches_end = span.start + span.length == string->characters;
    *text = reaches_end ? rest : text_slice(rest, 0, utf8_offset(rest, span.length));
    return call_charge_bytes(call, string->length);
}

// Where a piece of the receiver starts in it, in bytes.
static inline size_t call_offset_of(const Call *call, Text piece) {
    return (size_t)(piece.bytes - call->arguments[0].string->bytes);
}
