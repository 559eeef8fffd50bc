#include "lang/stdlib/arguments.h"
#include "lang/stdlib/tables.h"
#include "lang/stdlib/unicode.h"
#include "lang/value/gaps.h"

enum { CAPITAL_SIGMA = 0x3A3, FINAL_SIGMA = 0x3C2, ASCII_CASE_BIT = 0x20 };

static bool change_ascii(Call *call, Text text, LetterCase target) {
    if (!call_return_text(call, text))
        return false;
    char first = target == CASE_UPPER ? 'a' : 'A';
    char *bytes = call->result.string->bytes;
    for (size_t offset = 0; offset < text.length; offset++)
        if (bytes[offset] >= first && bytes[offset] <= first + ('z' - 'a'))
            bytes[offset] ^= ASCII_CASE_BIT;
    return true;
}

static bool change_unicode(Call *call, Text text, LetterCase target) {
    Buffer *out = call_buffer(call);
    for (size_t offset = 0; offset < text.length;) {
        if (!heap_charge(call->heap, 1))
            return false;
        size_t start = offset;
        uint32_t character = utf8_next(text, &offset);
        uint32_t mapped[CASE_EXPANSION_LIMIT];
        size_t count = unicode_change_case(character, target, mapped);
        if (character == CAPITAL_SIGMA && target == CASE_LOWER && unicode_ends_word(text, start, offset))
            mapped[0] = FINAL_SIGMA;
        for (size_t index = 0; index < count; index++)
            buffer_add_character(out, mapped[index]);
    }
    return call_return_buffer(call);
}

static bool change_case(Call *call, LetterCase target) {
    Value value = call->arguments[0];
    if (value.type == TYPE_CHAR) {
        uint32_t mapped[CASE_EXPANSION_LIMIT];
        bool stays_one = unicode_change_case(value.character, target, mapped) == 1;
        return call_return(call, value_char(stays_one ? mapped[0] : value.character));
    }
    Text text = value_text(value);
    bool is_ascii = value.string->characters == text.length;
    bool changed = is_ascii ? change_ascii(call, text, target) : change_unicode(call, text, target);
    // A few letters change their length with their case, and then the gaps' offsets no longer hold.
    if (changed && call->result.string->length == text.length)
        string_inherit_gaps(call->result.string, value, 0);
    return changed;
}

static bool to_upper(Call *call) {
    return change_case(call, CASE_UPPER);
}

static bool to_lower(Call *call) {
    return change_case(call, CASE_LOWER);
}

static bool make_upper(Call *call) {
    return to_upper(call) && call_set_receiver(call, value_take(&call->result));
}

static bool make_lower(Call *call) {
    return to_lower(call) && call_set_receiver(call, value_take(&call->result));
}

static const Native rows[] = {
    {"to_upper(text: string) -> string", to_upper, 0, "A copy in upper case, by Unicode's rules."},
    {"to_lower(text: string) -> string", to_lower, 0, "A copy in lower case, by Unicode's rules."},
    {"to_upper(character: char) -> char", to_upper, 0,
     "Its upper-case form, if that is one character; else itself."},
    {"to_lower(character: char) -> char", to_lower, 0,
     "Its lower-case form, if that is one character; else itself."},
    {"make_upper(text: string|char)", make_upper, NATIVE_WRITES, "Changes it to upper case."},
    {"make_lower(text: string|char)", make_lower, NATIVE_WRITES, "Changes it to lower case."},
};

const NativeTable standard_letter_case = {"Upper and lower case", rows, COUNT_OF(rows)};
