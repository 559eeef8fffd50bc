#include "session/shown_activity.h"

#include "secrets/excerpt.h"

enum { SHOWN_OF_NAMED_VALUE = 2000 };

static const char *const kind_names[ACTIVITY_KIND_COUNT] = {"command", "request", "message"};

// Adds to the piece.
static void add_masked(Showing *showing, const KeptPassage *kept) {
    const Passage *passage = &kept->passage;
    Buffer *piece = &showing->piece;
    if (passage->name.length > 0) {
        size_t limit = piece->length + SHOWN_OF_NAMED_VALUE;
        secrets_mask_header(showing->secrets, (Header){passage->name, passage->text}, piece);
        showing_cut(showing, limit, ELLIPSIS);
        return;
    }
    if (text_is_binary(text_slice(passage->text, kept->shown.start, kept->shown.end))) {
        buffer_printf(piece, "(%zu byte%s of binary data)", kept->whole_size,
                      kept->whole_size == 1 ? "" : "s");
        return;
    }

    if (kept->shown.start > 0)
        buffer_add_string(piece, ELLIPSIS);
    secrets_mask_part(showing->secrets, passage->text, passage->kind, kept->shown, piece);
    if (kept->shown.end < passage->text.length)
        buffer_printf(piece, ELLIPSIS " (%zu bytes total)", kept->whole_size);
}

// A command's argument that is not one plain word gets quotes, for the eye alone. Escaping would respell a
// secret.
static bool needs_quotes(const KeptPassage *word) {
    Text text = word->passage.text;
    return word->passage.kind == TEXT_LOG && (text.length == 0 || strpbrk(text.bytes, " \t\n"));
}

static Text show_words(Showing *showing, KeptPassages words) {
    for (size_t index = 0; index < words.count; index++) {
        if (words.left_out > 0 && index + 1 == words.count)
            buffer_add_string(&showing->piece, " " ELLIPSIS);
        const char *quote = needs_quotes(&words.items[index]) ? "'" : "";
        buffer_printf(&showing->piece, "%s%s", index > 0 ? " " : "", quote);
        add_masked(showing, &words.items[index]);
        buffer_add_string(&showing->piece, quote);
    }
    return showing_keep(showing);
}

static void add_detail(Showing *showing, const KeptPassage *detail) {
    const Passage *passage = &detail->passage;
    if (passage->title)
        buffer_printf(&showing->piece, "%s\n", passage->title);
    if (passage->name.length > 0) {
        secrets_mask(showing->secrets, passage->name, TEXT_SOURCE, &showing->piece);
        buffer_add_string(&showing->piece, ": ");
    }
    add_masked(showing, detail);
    if (!text_ends_with(buffer_text(&showing->piece), TEXT("\n")))
        buffer_add_byte(&showing->piece, '\n');
}

static Text show_details(Showing *showing, KeptPassages details) {
    for (size_t index = 0; index < details.count; index++) {
        if (details.left_out > 0 && index + 1 == details.count)
            buffer_add_string(&showing->piece, ELLIPSIS "\n");
        add_detail(showing, &details.items[index]);
    }
    if (showing->piece.length > 0)
        buffer_truncate(&showing->piece, showing->piece.length - 1);
    return showing_keep(showing);
}

void show_activities(Showing *showing, const ActivityLog *log, Evidence *evidence) {
    size_t count = 0;
    for (ActivityKind kind = 0; (int)kind < ACTIVITY_KIND_COUNT; kind++)
        count += log->totals[kind] - activity_log_first(log, kind);
    if (count == 0)
        return;
    evidence->activities = ARENA_NEW(showing->arena, ShownActivity, count);
    if (!evidence->activities)
        return;

    for (ActivityKind kind = 0; (int)kind < ACTIVITY_KIND_COUNT; kind++) {
        for (size_t index = activity_log_first(log, kind); index < log->totals[kind]; index++) {
            const KeptActivity *kept = activity_log_at(log, kind, index);
            ShownActivity *shown = &evidence->activities[evidence->activity_count++];
            shown->kind = text_of(kind_names[kind]);
            shown->number = index + 1;
            shown->summary = show_words(showing, kept->words);
            shown->detail = show_details(showing, kept->details);
        }
    }
}
