// Functions that break a string into an array.
#include "lang/stdlib/characters.h"
#include "lang/stdlib/tables.h"
#include "lang/stdlib/unicode.h"
#include "lang/value/array.h"
#include "lang/value/gaps.h"

typedef enum { FROM_START, FROM_END } Direction;

// What is left of a string while pieces are taken from one of its ends.
typedef struct {
    Text rest;
    Text separator;
    Direction direction;
    bool started;
} Splitter;

// Adds to the array in the call's result.
static bool add_piece(Call *call, Text piece) {
    Value string = value_unit();
    if (!call_charge_bytes(call, piece.length) || !string_new(call->heap, piece, &string))
        return false;
    string_inherit_gaps(string.string, call->arguments[0], call_offset_of(call, piece));
    return array_push(call->heap, call->result.array, string);
}

// An empty separator matches at both ends and between characters, but only once in each place.
static size_t find_empty(const Splitter *splitter) {
    size_t offset = splitter->direction == FROM_START ? 0 : splitter->rest.length;
    if (!splitter->started)
        return offset;
    if (splitter->rest.length == 0)
        return TEXT_NOT_FOUND;
    if (splitter->direction == FROM_START)
        utf8_next(splitter->rest, &offset);
    else
        unicode_previous(splitter->rest, &offset);
    return offset;
}

// libc has no reverse search, and this one can be quadratic, so it charges for each candidate.
static bool find_last(Call *call, Text text, Text needle, size_t *found) {
    size_t candidates = text.length < needle.length ? 0 : text.length - needle.length + 1;
    for (;;) {
        const char *match = text_last_byte((Text){text.bytes, candidates}, needle.bytes[0]);
        if (!match)
            break;
        if (!call_charge_bytes(call, needle.length))
            return false;
        candidates = (size_t)(match - text.bytes);
        if (memcmp(match, needle.bytes, needle.length) == 0) {
            *found = candidates;
            return true;
        }
    }
    *found = TEXT_NOT_FOUND;
    return true;
}

static bool find_separator(Call *call, const Splitter *splitter, size_t *found) {
    if (splitter->separator.length == 0)
        *found = find_empty(splitter);
    else if (splitter->direction == FROM_START)
        *found = text_find(splitter->rest, splitter->separator);
    else
        return find_last(call, splitter->rest, splitter->separator, found);
    return true;
}

static Text take_piece(Splitter *splitter, size_t separator_offset) {
    Text before = text_slice(splitter->rest, 0, separator_offset);
    Text after =
        text_slice(splitter->rest, separator_offset + splitter->separator.length, splitter->rest.length);
    splitter->started = true;
    splitter->rest = splitter->direction == FROM_START ? after : before;
    return splitter->direction == FROM_START ? before : after;
}

static bool split_from(Call *call, Direction direction) {
    char storage[UTF8_MAX_BYTES];
    Splitter splitter = {value_text(call->arguments[0]), value_bytes(call->arguments[1], storage), direction,
                         false};
    int64_t most = call->count > 2 ? call->arguments[2].integer : INT64_MAX;
    if (!array_new(call->heap, 0, &call->result))
        return false;
    for (; most > 1 && call->arguments[0].string->length > 0; most--) {
        size_t found;
        if (!find_separator(call, &splitter, &found))
            return false;
        if (found == TEXT_NOT_FOUND)
            break;
        if (!add_piece(call, take_piece(&splitter, found)))
            return false;
    }
    return add_piece(call, splitter.rest);
}

static bool split(Call *call) {
    return split_from(call, FROM_START);
}

static bool split_reversed(Call *call) {
    return split_from(call, FROM_END);
}

static bool split_words(Call *call) {
    Text text = value_text(call->arguments[0]);
    if (!array_new(call->heap, 0, &call->result))
        return false;
    size_t start = 0;
    for (size_t offset = 0; offset < text.length;) {
        size_t end = offset;
        if (!heap_charge(call->heap, 1))
            return false;
        if (!unicode_is_space(utf8_next(text, &offset)))
            continue;
        if (end > start && !add_piece(call, text_slice(text, start, end)))
            return false;
        start = offset;
    }
    // An empty string gives one empty piece, as it does with any separator.
    bool ended_in_space = text.length > 0 && start == text.length;
    return ended_in_space || add_piece(call, text_slice(text, start, text.length));
}

static bool split_at(Call *call) {
    const String *string = call->arguments[0].string;
    Text head;
    return call_characters(call, (Slice){0, call_start(call, 1, string->characters)}, &head) &&
           array_new(call->heap, 2, &call->result) && add_piece(call, head) &&
           add_piece(call, text_slice(string_text(string), head.length, string->length));
}

static bool to_chars(Call *call) {
    Text text = value_text(call->arguments[0]);
    if (!array_new(call->heap, call->arguments[0].string->characters, &call->result))
        return false;
    for (size_t offset = 0; offset < text.length;)
        if (!heap_charge(call->heap, 1) ||
            !array_push(call->heap, call->result.array, value_char(utf8_next(text, &offset))))
            return false;
    return true;
}

static const Native rows[] = {
    {"split(text: string, separator: string|char) -> array", split, 0,
     "The pieces between separators, empty ones included."},
    {"split(text: string, separator: string|char, most: int) -> array", split, 0,
     "At most that many pieces; the last holds the rest."},
    {"split(text: string) -> array", split_words, 0, "The words between runs of white space."},
    {"split(text: string, position: int) -> array", split_at, 0,
     "Two pieces: before that position, and from it on."},
    {"split_rev(text: string, separator: string|char) -> array", split_reversed, 0,
     "The pieces between separators, last first."},
    {"split_rev(text: string, separator: string|char, most: int) -> array", split_reversed, 0,
     "At most that many pieces, last first; the final one holds the rest."},
    {"to_chars(text: string) -> array", to_chars, 0, "An array of its characters."},
};

const NativeTable standard_string_splits = {"Splitting strings", rows, COUNT_OF(rows)};
