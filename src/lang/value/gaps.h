// Gaps: the places in a string where a `()` was turned into text, and so left nothing.
//
// After a failed create, `${base_url}/users/${user.id}` is ".../users/", and a DELETE of that would hit the
// whole collection. The text alone cannot show this, so a string remembers its gaps through `+`, `${}` and
// the functions that join, cut or replace parts of it.
//
// Only a gap that is, or can still become, a whole segment of a path matters. That is one at either end, and
// the first inner one that follows a `/` and is followed by `/`, `?` or `#`. These fit in the object's
// header, so strings without gaps pay nothing. Any other change to a string forgets its gaps.
#pragma once

#include "lang/value/string.h"

typedef struct {
    bool at_start;
    bool at_end;
    uint16_t inner; // its offset, or 0
} Gaps;

static inline bool value_has_gaps(Value value) {
    if (value.type != TYPE_STRING)
        return value.type == TYPE_UNIT;
    return value.object->flags & (STRING_GAP_AT_START | STRING_GAP_AT_END) || value.object->inner_gap;
}

// Those of the value's text. A `()` is one gap, which is at both ends.
Gaps value_gaps(Value value);
// The gaps of `whole`, which is two texts end to end. The second begins at `seam`.
Gaps gaps_join(Gaps first, Gaps second, Text whole, size_t seam);
// Those that lie in or at the ends of a run of the string's bytes.
Gaps gaps_within(Value string, size_t start, size_t end);
// Adds text that has `added` to a buffer whose own text has `gaps`, and keeps those up to date.
void buffer_add_with_gaps(Buffer *buffer, Gaps *gaps, Text text, Gaps added);
// The string must be unique.
void string_set_gaps(String *string, Gaps gaps);

// Gives a new string, which is the run of `original` from `start` on, the gaps of that run.
static inline void string_inherit_gaps(String *piece, Value original, size_t start) {
    if (UNLIKELY(value_has_gaps(original)))
        string_set_gaps(piece, gaps_within(original, start, start + piece->length));
}

// The offset of a gap that stands for a whole segment of the URL's path, or TEXT_NOT_FOUND.
size_t url_find_gap(Value url);
