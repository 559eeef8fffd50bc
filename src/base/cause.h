// What an error in a script is about, apart from its wording. With the error's position, which is where the
// subject begins, it is all that a hint needs, so that rewording a message cannot lose one.
#pragma once

#include "base/text.h"

// The comments say what the subject is.
typedef enum {
    CAUSE_OTHER, // none

    // Of the parser. The token that it met instead.
    CAUSE_EXPECTED_SEMICOLON,
    CAUSE_EXPECTED_NAME,
    CAUSE_EXPECTED_OTHER,

    CAUSE_RESERVED_WORD,     // that word
    CAUSE_STRAY_SYMBOL,      // a token, or a character, that has no place there
    CAUSE_INVALID_CHARACTER, // the literal, with its single quotes
    CAUSE_INVALID_ESCAPE,    // the escape sequence

    CAUSE_UNKNOWN_VARIABLE, // its name
    CAUSE_UNKNOWN_FUNCTION, // its name; no function of it takes these arguments
    CAUSE_UNKNOWN_PROPERTY, // its name
    CAUSE_NOT_INDEXABLE,    // none

    // Of natives.
    CAUSE_UNEXPECTED_VALUE, // none; the first type is that of the value which an assertion refused
    CAUSE_UNKNOWN_KEY,      // the segment of a dotted path
    CAUSE_FAILED_REQUEST,   // its URL
    CAUSE_ANSWER_NOT_TLS,   // the same, for a server that answered a handshake in plain text
} CauseKind;

typedef struct {
    CauseKind kind;
    Text subject; // not masked; borrowed as the error's message is

    // Only a run knows these. The names of types are static, and NULL where there is no such value.
    const char *first_type;  // of the value before the dot or the bracket, or of the first argument
    const char *second_type; // of the second argument
    size_t argument_count;

    bool has_advice; // the message goes on to say what was probably meant
} Cause;
