#include "lang/value/gaps.h"

Gaps value_gaps(Value value) {
    if (value.type == TYPE_UNIT)
        return (Gaps){.at_start = true, .at_end = true};
    if (value.type != TYPE_STRING)
        return (Gaps){0};
    return (Gaps){.at_start = value.object->flags & STRING_GAP_AT_START,
                  .at_end = value.object->flags & STRING_GAP_AT_END,
                  .inner = value.object->inner_gap};
}

static bool is_between_segments(Text text, size_t offset) {
    if (offset == 0 || offset == text.length || text.bytes[offset - 1] != '/')
        return false;
    char next = text.bytes[offset];
    return next == '/' || next == '?' || next == '#';
}

Gaps gaps_join(Gaps first, Gaps second, Text whole, size_t seam) {
    bool at_seam = first.at_end || second.at_start;
    size_t inner = first.inner;
    if (!inner && at_seam && is_between_segments(whole, seam))
        inner = seam;
    if (!inner && second.inner)
        inner = seam + second.inner;

    return (Gaps){.at_start = seam == 0 ? at_seam : first.at_start,
                  .at_end = seam == whole.length ? at_seam : second.at_end,
                  .inner = inner <= UINT16_MAX ? (uint16_t)inner : 0};
}

static bool has_gap_at(Value string, size_t offset) {
    Gaps gaps = value_gaps(string);
    if (offset == 0 && gaps.at_start)
        return true;
    if (offset == string.string->length && gaps.at_end)
        return true;
    return gaps.inner && offset == gaps.inner;
}

Gaps gaps_within(Value string, size_t start, size_t end) {
    Gaps gaps = {.at_start = has_gap_at(string, start), .at_end = has_gap_at(string, end)};
    size_t inner = string.object->inner_gap;
    if (inner > start && inner < end)
        gaps.inner = (uint16_t)(inner - start);
    return gaps;
}

void buffer_add_with_gaps(Buffer *buffer, Gaps *gaps, Text text, Gaps added) {
    size_t seam = buffer->length;
    buffer_add(buffer, text);
    if (!buffer->failed)
        *gaps = gaps_join(*gaps, added, buffer_text(buffer), seam);
}

void string_set_gaps(String *string, Gaps gaps) {
    string->object.flags &= ~(STRING_GAP_AT_START | STRING_GAP_AT_END);
    if (gaps.at_start)
        string->object.flags |= STRING_GAP_AT_START;
    if (gaps.at_end)
        string->object.flags |= STRING_GAP_AT_END;
    string->object.inner_gap = gaps.inner;
}

size_t url_find_gap(Value url) {
    Gaps gaps = value_gaps(url);
    Text text = value_text(url);
    size_t path_end = strcspn(text.bytes, "?#");
    if (gaps.inner && gaps.inner <= path_end)
        return gaps.inner;
    if (gaps.at_end && path_end == text.length && text_ends_with(text, TEXT("/")))
        return text.length;
    return TEXT_NOT_FOUND;
}
