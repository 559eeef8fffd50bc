#include "secrets/spans.h"

void spans_free(Spans *spans) {
    LIST_FREE(&spans->list);
}

void spans_add(Spans *spans, size_t start, size_t end) {
    if (start >= end)
        return;
    Span *last = spans->list.count ? &spans->list.items[spans->list.count - 1] : NULL;
    if (last && start >= last->start && start < last->end)
        last->end = end > last->end ? end : last->end;
    else if (!LIST_PUSH(&spans->list, (Span){start, end}))
        spans->failed = true;
}

static int compare_starts(const void *left, const void *right) {
    size_t first = ((const Span *)left)->start;
    size_t second = ((const Span *)right)->start;
    return (first > second) - (first < second);
}

void spans_merge(Spans *spans) {
    size_t count = spans->list.count;
    if (count < 2)
        return;
    qsort(spans->list.items, count, sizeof(Span), compare_starts);
    spans->list.count = 1;
    for (size_t index = 1; index < count; index++)
        spans_add(spans, spans->list.items[index].start, spans->list.items[index].end);
}

void spans_hide(const Spans *spans, Text text, Span shown, Buffer *out) {
    if (spans->failed) {
        out->failed = true;
        return;
    }
    size_t offset = shown.start;
    for (size_t index = 0; index < spans->list.count && spans->list.items[index].start < shown.end; index++) {
        Span span = spans->list.items[index];
        if (span.end <= offset)
            continue;
        if (span.start > offset)
            buffer_add(out, text_slice(text, offset, span.start));
        buffer_add_string(out, MASK);
        offset = span.end;
    }
    if (offset < shown.end)
        buffer_add(out, text_slice(text, offset, shown.end));
}
