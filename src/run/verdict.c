#include "run/verdict.h"

// The most of a message or a source line that is shown. Twice that is kept for masking, so that the cut
// cannot leave the first half of a secret behind.
#define SHOWN_LIMIT ((size_t)1 << 20)
#define KEPT_LIMIT (2 * SHOWN_LIMIT)

void verdict_free(Verdict *verdict) {
    LIST_FREE(&verdict->warnings);
    arena_free(&verdict->arena);
}

static Text keep(Verdict *verdict, Text text) {
    return text.length > 0 ? arena_text(&verdict->arena, text_slice(text, 0, KEPT_LIMIT)) : TEXT("");
}

static Remark keep_remark(Verdict *verdict, Remark remark) {
    return (Remark){keep(verdict, remark.label), keep(verdict, remark.detail)};
}

static void fail_for_memory(Verdict *verdict) {
    verdict->status = STATUS_FAILED;
    verdict->interrupted = false;
    verdict->remark = (Remark){TEXT(OUT_OF_MEMORY), TEXT("")};
    verdict->file = NULL;
}

void verdict_set(Verdict *verdict, Status status, Remark remark, const ScriptFailure *place) {
    verdict->status = status;
    verdict->remark = keep_remark(verdict, remark);
    verdict->file = NULL;
    if (place && place->file) {
        verdict->file = arena_string(&verdict->arena, place->file);
        verdict->position = place->position;
        verdict->source_line = keep(verdict, place->source_line);
    }
    if (verdict->arena.failed)
        fail_for_memory(verdict);
}

void verdict_warn(Verdict *verdict, Remark remark) {
    Remark kept = keep_remark(verdict, remark);
    if (verdict->arena.failed || !LIST_PUSH(&verdict->warnings, kept))
        fail_for_memory(verdict);
}

static bool show(Remark remark, const Secrets *secrets, Arena *arena, Text *shown) {
    Buffer text = {0};
    buffer_add(&text, remark.label);
    secrets_mask(secrets, remark.detail, &text);
    size_t limit = SHOWN_LIMIT;
    if (remark.detail.length == KEPT_LIMIT && text.length / 2 < limit)
        limit = text.length / 2;
    if (text.length > limit) {
        buffer_truncate(&text, limit);
        buffer_add_string(&text, "… (cut)");
    }
    *shown = text.failed ? (Text){0} : arena_text(arena, buffer_text(&text));
    buffer_free(&text);
    return shown->bytes != NULL;
}

bool verdict_show_message(const Verdict *verdict, const Secrets *secrets, Arena *arena, Text *message) {
    return verdict->status == STATUS_PASSED || show(verdict->remark, secrets, arena, message);
}

bool verdict_show_warnings(const Verdict *verdict, const Secrets *secrets, Arena *arena, Lines *warnings) {
    if (verdict->warnings.count == 0)
        return true;
    Text *lines = ARENA_NEW(arena, Text, verdict->warnings.count);
    if (!lines)
        return false;
    for (size_t i = 0; i < verdict->warnings.count; i++)
        if (!show(verdict->warnings.items[i], secrets, arena, &lines[i]))
            return false;
    *warnings = (Lines){lines, verdict->warnings.count};
    return true;
}

static bool show_place(const Verdict *verdict, const Secrets *secrets, Arena *arena, Evidence *evidence) {
    if (!verdict->file || !status_is_failure(verdict->status))
        return true;
    evidence->file = arena_string(arena, verdict->file);
    evidence->position = verdict->position;
    return evidence->file &&
           show((Remark){TEXT(""), verdict->source_line}, secrets, arena, &evidence->source_line);
}

bool verdict_show_evidence(const Verdict *verdict, Session *session, const Secrets *secrets,
                           bool all_exchanges, Arena *arena, Evidence *evidence) {
    if (!verdict_show_message(verdict, secrets, arena, &evidence->message) ||
        !show_place(verdict, secrets, arena, evidence) ||
        !session_copy_output(session, arena, &evidence->output.items, &evidence->output.count))
        return false;
    if (!all_exchanges && !status_is_failure(verdict->status))
        return true;
    return session_copy_exchanges(session, all_exchanges, arena, &evidence->exchanges,
                                  &evidence->exchange_count);
}
