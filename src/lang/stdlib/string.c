// Functions that read a string and leave it as it is.
#include "lang/stdlib/characters.h"
#include "lang/stdlib/tables.h"
#include "lang/value/compare.h"
#include "lang/value/gaps.h"

static bool count_characters(Call *call) {
    return call_return(call, value_int(call->arguments[0].string->characters));
}

static bool count_bytes(Call *call) {
    return call_return(call, value_int(call->arguments[0].string->length));
}

static bool is_empty(Call *call) {
    return call_return(call, value_bool(call->arguments[0].string->length == 0));
}

static bool get_character(Call *call) {
    size_t index;
    if (!position_find(call->arguments[1].integer, call->arguments[0].string->characters, &index))
        return true;
    Text text;
    size_t offset = 0;
    return call_characters(call, (Slice){index, 1}, &text) &&
           call_return(call, value_char(utf8_next(text, &offset)));
}

static bool contains(Call *call) {
    char storage[UTF8_MAX_BYTES];
    Text text = value_text(call->arguments[0]);
    size_t found = text_find(text, value_bytes(call->arguments[1], storage));
    call->result = value_bool(found != TEXT_NOT_FOUND);
    return call_charge_bytes(call, text.length);
}

static bool has_affix(Call *call, bool (*matches)(Text text, Text affix)) {
    char storage[UTF8_MAX_BYTES];
    Text affix = value_bytes(call->arguments[1], storage);
    call->result = value_bool(matches(value_text(call->arguments[0]), affix));
    return call_charge_bytes(call, affix.length);
}

static bool starts_with(Call *call) {
    return has_affix(call, text_starts_with);
}

static bool ends_with(Call *call) {
    return has_affix(call, text_ends_with);
}

static bool index_of(Call *call) {
    const String *string = call->arguments[0].string;
    size_t start = call_start(call, 2, string->characters);
    Text rest;
    if (!call_characters(call, (Slice){start, string->characters - start}, &rest))
        return false;
    char storage[UTF8_MAX_BYTES];
    size_t found =
        rest.length == 0 ? TEXT_NOT_FOUND : text_find(rest, value_bytes(call->arguments[1], storage));
    if (found == TEXT_NOT_FOUND) {
        call->result = value_int(-1);
        return call_charge_bytes(call, rest.length);
    }

    size_t skipped = string->characters == string->length ? found : utf8_count(text_slice(rest, 0, found));
    call->result = value_int((int64_t)(start + skipped));
    return call_charge_bytes(call, found);
}

static bool sub_string(Call *call) {
    Text text;
    if (!call_characters(call, call_slice(call, 0, call->arguments[0].string->characters), &text) ||
        !call_return_text(call, text))
        return false;
    string_inherit_gaps(call->result.string, call->arguments[0], call_offset_of(call, text));
    return true;
}

static bool iterate_characters(Call *call) {
    if (call->count == 1)
        call->result = value_retain(call->arguments[0]);
    else if (!sub_string(call))
        return false;
    Value text = value_take(&call->result);
    return iterator_new(call->heap, ITERATOR_CHARS, text, value_unit(), value_unit(), &call->result);
}

// Gives the second argument if the first has that order to it, and else the first.
static bool choose_unless(Call *call, Order order) {
    Value left = call->arguments[0];
    Value right = call->arguments[1];
    if (left.type == TYPE_STRING && !call_charge_bytes(call, left.string->length))
        return false;
    return call_return(call, value_retain(value_order(left, right) == order ? right : left));
}

static bool earlier(Call *call) {
    return choose_unless(call, ORDER_GREATER);
}

static bool later(Call *call) {
    return choose_unless(call, ORDER_LESS);
}

static const Native rows[] = {
    {"len(text: string) -> int", count_characters, NATIVE_PROPERTY,
     "The number of characters (code points)."},
    {"bytes(text: string) -> int", count_bytes, NATIVE_PROPERTY, "Its size in UTF-8."},
    {"is_empty(text: string) -> bool", is_empty, NATIVE_PROPERTY, "Whether it has no characters."},
    {"get(text: string, position: int) -> char|unit", get_character, 0,
     "The character there, or `()`. A negative position counts from the end."},
    {"contains(text: string, part: string|char) -> bool", contains, 0, "Whether the part occurs in it."},
    {"starts_with(text: string, prefix: string|char) -> bool", starts_with, 0, "Whether it begins so."},
    {"ends_with(text: string, suffix: string|char) -> bool", ends_with, 0, "Whether it ends so."},
    {"index_of(text: string, part: string|char) -> int", index_of, 0,
     "The position of the first match, or -1."},
    {"index_of(text: string, part: string|char, start: int) -> int", index_of, 0,
     "The position of the first match from `start` on, or -1."},
    {"sub_string(text: string, start: int, count: int) -> string", sub_string, 0,
     "At most that many characters from `start` on."},
    {"sub_string(text: string, start: int) -> string", sub_string, 0, "The characters from `start` on."},
    {"sub_string(text: string, positions: range) -> string", sub_string, 0, "The characters in the range."},
    {"chars(text: string) -> iterator", iterate_characters, NATIVE_PROPERTY, "Its characters, for a loop."},
    {"chars(text: string, start: int) -> iterator", iterate_characters, 0,
     "The characters from `start` on, for a loop."},
    {"chars(text: string, start: int, count: int) -> iterator", iterate_characters, 0,
     "At most that many characters from `start` on, for a loop."},
    {"chars(text: string, positions: range) -> iterator", iterate_characters, 0,
     "The characters in the range, for a loop."},
    {"min(left: string, right: string) -> string", earlier, 0, "The one that sorts first."},
    {"max(left: string, right: string) -> string", later, 0, "The one that sorts last."},
    {"min(left: char, right: char) -> char", earlier, 0, "The one with the lower code point."},
    {"max(left: char, right: char) -> char", later, 0, "The one with the higher code point."},
};

const NativeTable standard_strings = {"Reading strings", rows, COUNT_OF(rows)};
