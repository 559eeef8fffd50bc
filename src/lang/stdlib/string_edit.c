// Functions that change a string in place.
#include "lang/stdlib/characters.h"
#include "lang/stdlib/tables.h"
#include "lang/stdlib/unicode.h"
#include "lang/value/gaps.h"
#include "lang/value/print.h"

// Cuts the receiver down to a piece of itself.
static bool keep_only(Call *call, Text piece) {
    Value *string = &call->arguments[0];
    size_t start = call_offset_of(call, piece);
    size_t end = start + piece.length;
    Gaps gaps = gaps_within(*string, start, end);
    if (!string_splice(call->heap, string, end, string->string->length - end, TEXT("")) ||
        !string_splice(call->heap, string, 0, start, TEXT("")))
        return false;
    string_set_gaps(string->string, gaps);
    return true;
}

static bool keep_characters(Call *call, Slice slice) {
    Text piece;
    return call_characters(call, slice, &piece) && keep_only(call, piece);
}

static bool append_buffer(Call *call, const Buffer *buffer) {
    if (buffer->failed)
        return heap_fail(call->heap, FAULT_MEMORY);
    return call_charge_bytes(call, buffer->length) &&
           string_append(call->heap, &call->arguments[0], buffer_text(buffer));
}

static bool set_character(Call *call) {
    size_t index;
    if (!position_find(call->arguments[1].integer, call->arguments[0].string->characters, &index))
        return true;
    Text old;
    char storage[UTF8_MAX_BYTES];
    return call_characters(call, (Slice){index, 1}, &old) &&
           string_splice(call->heap, &call->arguments[0], call_offset_of(call, old), old.length,
                         value_bytes(call->arguments[2], storage));
}

static bool append_plainly(Call *call) {
    Value value = call->arguments[1];
    if (value_is_textual(value)) {
        char storage[UTF8_MAX_BYTES];
        Text text = value_bytes(value, storage);
        return call_charge_bytes(call, text.length) && string_append(call->heap, &call->arguments[0], text);
    }
    Buffer *text = call_buffer(call);
    if (value.type == TYPE_BLOB)
        buffer_add_repaired(text, value_text(value));
    else if (!value_display(call->heap, value, text))
        return false;
    return append_buffer(call, text);
}

static bool append(Call *call) {
    Value *string = &call->arguments[0];
    if (!value_has_gaps(*string) && !value_has_gaps(call->arguments[1]))
        return append_plainly(call);

    Gaps first = value_gaps(*string);
    size_t seam = string->string->length;
    if (!append_plainly(call))
        return false;
    string_set_gaps(string->string,
                    gaps_join(first, value_gaps(call->arguments[1]), value_text(*string), seam));
    return true;
}

// An empty pattern matches before each character, and at the end.
static bool add_around_characters(Call *call, Text text, Text addition, Buffer *out) {
    buffer_add(out, addition);
    for (size_t offset = 0; offset < text.length && !out->failed;) {
        if (!call_charge_bytes(call, addition.length))
            return false;
        buffer_add_character(out, utf8_next(text, &offset));
        buffer_add(out, addition);
    }
    return true;
}

// The gaps are carried over, since a URL is often made by filling in a template such as "/users/{id}".
static bool add_replaced(Call *call, Text pattern, Text replacement, Buffer *out, Gaps *gaps) {
    Value string = call->arguments[0];
    Text text = value_text(string);
    Gaps of_replacement = call->count > 2 ? value_gaps(call->arguments[2]) : (Gaps){0};
    for (size_t start = 0; !out->failed;) {
        Text rest = text_slice(text, start, text.length);
        size_t found = text_find(rest, pattern);
        Text kept = text_slice(rest, 0, found);
        if (!call_charge_bytes(call, kept.length + pattern.length + replacement.length))
            return false;
        buffer_add_with_gaps(out, gaps, kept, gaps_within(string, start, start + kept.length));
        if (found == TEXT_NOT_FOUND)
            break;
        buffer_add_with_gaps(out, gaps, replacement, of_replacement);
        start += found + pattern.length;
    }
    return true;
}

// Without a replacement, it removes.
static bool replace(Call *call) {
    char storage[2][UTF8_MAX_BYTES];
    Text text = value_text(call->arguments[0]);
    Text pattern = value_bytes(call->arguments[1], storage[0]);
    Text replacement = call->count > 2 ? value_bytes(call->arguments[2], storage[1]) : TEXT("");
    if (text.length == 0)
        return true;

    Buffer *out = call_buffer(call);
    Gaps gaps = {0};
    bool added = pattern.length == 0 ? add_around_characters(call, text, replacement, out)
                                     : add_replaced(call, pattern, replacement, out, &gaps);
    if (!added || !call_return_buffer(call))
        return false;
    string_set_gaps(call->result.string, gaps);
    return call_set_receiver(call, value_take(&call->result));
}

static bool clear(Call *call) {
    return keep_only(call, (Text){call->arguments[0].string->bytes, 0});
}

static bool truncate_string(Call *call) {
    return keep_characters(
        call, (Slice){0, count_clamp(call->arguments[1].integer, call->arguments[0].string->characters)});
}

static bool crop(Call *call) {
    return keep_characters(call, call_slice(call, 0, call->arguments[0].string->characters));
}

static bool trim(Call *call) {
    Text text = value_text(call->arguments[0]);
    Text trimmed = unicode_trim(text);
    return heap_charge(call->heap, text.length - trimmed.length) && keep_only(call, trimmed);
}

static bool pop_character(Call *call) {
    Text text = value_text(call->arguments[0]);
    if (text.length == 0)
        return true;
    size_t end = text.length;
    call->result = value_char(unicode_previous(text, &end));
    return keep_only(call, text_slice(text, 0, end));
}

static bool pop_characters(Call *call) {
    Text text = value_text(call->arguments[0]);
    size_t end = text.length;
    for (int64_t left = call->arguments[1].integer; left > 0 && end > 0; left--) {
        if (!heap_charge(call->heap, 1))
            return false;
        unicode_previous(text, &end);
    }
    return call_return_text(call, text_slice(text, end, text.length)) &&
           keep_only(call, text_slice(text, 0, end));
}

static bool pad(Call *call) {
    char storage[UTF8_MAX_BYTES];
    Text padding = value_bytes(call->arguments[2], storage);
    int64_t present = call->arguments[0].string->characters;
    if (call->arguments[1].integer <= present || padding.length == 0)
        return true;
    size_t missing = (size_t)(call->arguments[1].integer - present);
    Buffer *out = call_buffer(call);
    if (!buffer_reserve(out, missing))
        return heap_fail(call->heap, FAULT_MEMORY);
    for (size_t each = utf8_count(padding); missing >= each && !out->failed; missing -= each) {
        if (!call_charge_bytes(call, padding.length))
            return false;
        buffer_add(out, padding);
    }
    buffer_add(out, text_slice(padding, 0, utf8_offset(padding, missing)));
    return append_buffer(call, out);
}

static const Native rows[] = {
    {"set(text: string, position: int, character: char)", set_character, NATIVE_WRITES,
     "Replaces the character there, if there is one."},
    {"append(text: string, value: any)", append, NATIVE_WRITES,
     "Adds the value's text at the end. A blob is read as UTF-8."},
    {"replace(text: string, part: string|char, replacement: string|char)", replace, NATIVE_WRITES,
     "Replaces every occurrence of the part."},
    {"remove(text: string, part: string|char)", replace, NATIVE_WRITES,
     "Removes every occurrence of the part."},
    {"trim(text: string)", trim, NATIVE_WRITES, "Removes white space from both ends."},
    {"clear(text: string)", clear, NATIVE_WRITES, "Empties it."},
    {"truncate(text: string, count: int)", truncate_string, NATIVE_WRITES,
     "Keeps at most that many characters from the start."},
    {"crop(text: string, start: int, count: int)", crop, NATIVE_WRITES,
     "Keeps at most that many characters from `start` on."},
    {"crop(text: string, start: int)", crop, NATIVE_WRITES, "Keeps the characters from `start` on."},
    {"crop(text: string, positions: range)", crop, NATIVE_WRITES, "Keeps the characters in the range."},
    {"pop(text: string) -> char|unit", pop_character, NATIVE_WRITES,
     "Removes and returns the last character, or `()`."},
    {"pop(text: string, count: int) -> string", pop_characters, NATIVE_WRITES,
     "Removes and returns at most that many characters from the end."},
    {"pad(text: string, length: int, padding: string|char)", pad, NATIVE_WRITES,
     "Repeats the padding at the end until it has that many characters."},
};

const NativeTable standard_string_edits = {"Changing strings", rows, COUNT_OF(rows)};
