#include "secrets/excerpt.h"

#include "base/utf8.h"

enum { CUT_LIMIT = 256, REMEMBERED_BYTES = 8192 };

void cuts_free(Cuts *cuts) {
    for (size_t index = 0; index < cuts->list.count; index++)
        buffer_free(&cuts->list.items[index].surroundings);
    LIST_FREE(&cuts->list);
}

void secrets_mask_span(const Secrets *secrets, Text text, Span shown, Buffer *out) {
    size_t reach = secrets_reach(secrets);
    size_t skipped = shown.start > reach ? shown.start - reach : 0;
    Text searched = text_slice(text, skipped, shown.end + reach);
    Spans found = {0};
    if (!secrets_are_shown(secrets))
        secrets_find(secrets, searched, &found);
    spans_merge(&found);
    spans_hide(&found, searched, (Span){shown.start - skipped, shown.end - skipped}, out);
    spans_free(&found);
}

static Cut *next_cut(Cuts *cuts) {
    if (cuts->list.count == CUT_LIMIT)
        return &cuts->list.items[cuts->oldest++ % CUT_LIMIT];
    return LIST_PUSH(&cuts->list, (Cut){0}) ? &cuts->list.items[cuts->list.count - 1] : NULL;
}

static bool remember(Cuts *cuts, Text text, Span shown) {
    Cut *cut = next_cut(cuts);
    if (!cut)
        return false;
    size_t skipped = shown.start > REMEMBERED_BYTES ? shown.start - REMEMBERED_BYTES : 0;
    cut->shown = (Span){shown.start - skipped, shown.end - skipped};
    buffer_clear(&cut->surroundings);
    buffer_add(&cut->surroundings, text_slice(text, skipped, shown.end + REMEMBERED_BYTES));
    return !cut->surroundings.failed;
}

void cuts_add_excerpt(Cuts *cuts, const Secrets *secrets, Text text, Span shown, Buffer *out) {
    if (shown.start > 0)
        buffer_add_string(out, ELLIPSIS);
    secrets_mask_span(secrets, text, shown, out);
    if (shown.end < text.length)
        buffer_add_string(out, ELLIPSIS);
    if ((shown.start > 0 || shown.end < text.length) && !remember(cuts, text, shown))
        out->failed = true;
}

// A fragment includes the ellipsis beside it, so that even a short one is found only there.
static bool mark_fragment(const Cut *cut, Span secret, Secrets *secrets) {
    bool starts_before = secret.start < cut->shown.start;
    bool ends_after = secret.end > cut->shown.end;
    if ((!starts_before && !ends_after) || secret.end <= cut->shown.start || secret.start >= cut->shown.end)
        return true;
    Buffer fragment = {0};
    buffer_add_string(&fragment, starts_before ? ELLIPSIS : "");
    buffer_add(&fragment,
               text_slice(buffer_text(&cut->surroundings), starts_before ? cut->shown.start : secret.start,
                          ends_after ? cut->shown.end : secret.end));
    buffer_add_string(&fragment, ends_after ? ELLIPSIS : "");
    bool marked = !fragment.failed && secrets_add_fragment(secrets, buffer_text(&fragment));
    buffer_free(&fragment);
    return marked;
}

static bool review_cut(const Cut *cut, Secrets *secrets) {
    Spans found = {0};
    secrets_find(secrets, buffer_text(&cut->surroundings), &found);
    spans_merge(&found);
    bool reviewed = !found.failed;
    for (size_t index = 0; reviewed && index < found.list.count; index++)
        reviewed = mark_fragment(cut, found.list.items[index], secrets);
    spans_free(&found);
    return reviewed;
}

bool cuts_review(const Cuts *cuts, Secrets *secrets) {
    for (size_t index = 0; index < cuts->list.count; index++)
        if (!review_cut(&cuts->list.items[index], secrets))
            return false;
    return true;
}
