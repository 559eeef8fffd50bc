#include "report/outcome.h"

const char *status_name(Status status) {
    static const char *const names[STATUS_COUNT] = {"passed", "failed", "timed_out", "skipped"};
    return names[status];
}

bool status_is_red(Status status) {
    return status == STATUS_FAILED || status == STATUS_TIMED_OUT;
}

const ShownExchange *evidence_request_to_repeat(const Evidence *evidence) {
    for (size_t index = evidence->exchange_count; index > 0; index--)
        if (evidence->exchanges[index - 1].curl.length)
            return &evidence->exchanges[index - 1];
    return NULL;
}

// These helpers leave NULL behind when memory runs out, and the arena remembers that it did.

static void copy_text(Text *text, Arena *arena) {
    if (text->bytes)
        *text = arena_text(arena, *text);
}

static void *copy_items(const void *items, size_t count, size_t size, Arena *arena) {
    return count ? arena_copy(arena, items, count, size) : NULL;
}

static void copy_lines(Lines *lines, Arena *arena) {
    lines->items = copy_items(lines->items, lines->count, sizeof(Text), arena);
    for (size_t index = 0; lines->items && index < lines->count; index++)
        copy_text(&lines->items[index], arena);
}

static void copy_message(Message *message, Arena *arena) {
    Headers *headers = &message->headers;
    headers->items = copy_items(headers->items, headers->count, sizeof(Header), arena);
    for (size_t index = 0; headers->items && index < headers->count; index++) {
        copy_text(&headers->items[index].name, arena);
        copy_text(&headers->items[index].value, arena);
    }
    copy_text(&message->body, arena);
}

static void copy_exchange(ShownExchange *exchange, Arena *arena) {
    copy_text(&exchange->method, arena);
    copy_text(&exchange->url, arena);
    copy_text(&exchange->error, arena);
    copy_text(&exchange->curl, arena);
    copy_message(&exchange->request, arena);
    copy_message(&exchange->response, arena);
}

static void copy_place(ShownPlace *place, Arena *arena) {
    copy_text(&place->source_line, arena);
    if (place->file)
        place->file = arena_string(arena, place->file);
}

void evidence_copy_into(Evidence *evidence, Arena *arena) {
    copy_text(&evidence->message, arena);
    copy_place(&evidence->place, arena);
    copy_place(&evidence->caller, arena);
    copy_text(&evidence->hint, arena);
    copy_lines(&evidence->output, arena);
    evidence->exchanges =
        copy_items(evidence->exchanges, evidence->exchange_count, sizeof(ShownExchange), arena);
    for (size_t index = 0; evidence->exchanges && index < evidence->exchange_count; index++)
        copy_exchange(&evidence->exchanges[index], arena);
}

bool outcome_copy_into(Outcome *outcome, Arena *arena) {
    evidence_copy_into(&outcome->evidence, arena);
    copy_lines(&outcome->warnings, arena);
    copy_lines(&outcome->earlier_failures, arena);
    copy_text(&outcome->rerun, arena);
    return !arena->failed;
}
