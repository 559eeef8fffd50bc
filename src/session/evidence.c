#include "session/evidence.h"

#include "base/quantity.h"
#include "base/utf8.h"
#include "secrets/learning.h"
#include "session/shown_activity.h"
#include "session/shown_exchange.h"
#include "session/state.h"

enum { HARNESS_LINES = 30 };

// Text

// Adds the remark to the piece, and keeps that.
static Text show_remark(Showing *showing, Remark remark, TextKind kind) {
    buffer_add(&showing->piece, remark.label);
    secrets_mask(showing->secrets, remark.detail, kind, &showing->piece);
    size_t limit = VERDICT_SHOWN_LIMIT;
    // The verdict cut it unmasked, so its end may be half a secret, however much masking has shrunk it.
    if (remark.detail.length >= VERDICT_KEPT_LIMIT && showing->piece.length / 2 < limit)
        limit = showing->piece.length / 2;
    showing_cut(showing, limit, ELLIPSIS " (cut)");
    return showing_keep(showing);
}

// The lines point into `text`, which is in the arena and gets a NUL in place of each `line_end`.
static Lines split_lines(Arena *arena, Text text, char line_end) {
    size_t total = 1;
    for (size_t index = 0; index < text.length; index++)
        total += text.bytes[index] == line_end;
    Lines lines = {ARENA_NEW(arena, Text, total), 0};
    for (Text line; lines.items && text.length > 0 && text_split(&text, line_end, &line);) {
        if (line_end == '\n' && text_ends_with(line, TEXT("\r")))
            line.length--;
        ((char *)line.bytes)[line.length] = '\0';
        lines.items[lines.count++] = line;
    }
    return lines;
}

static Lines show_output(Showing *showing, const Output *output) {
    Text text = buffer_text(&output->text);
    ShownOutput shown = output_to_show(output);
    Buffer *piece = &showing->piece;
    secrets_mask_part(showing->secrets, text, TEXT_PROSE, shown.head, piece);
    if (shown.left_out > 0) {
        if (text.bytes[shown.head.end - 1] != OUTPUT_LINE_END)
            buffer_add_byte(piece, OUTPUT_LINE_END);
        buffer_printf(piece, ELLIPSIS " %zu bytes of output were cut here; the limit is ", shown.left_out);
        buffer_add_size(piece, OUTPUT_LIMIT);
        buffer_add_byte(piece, OUTPUT_LINE_END);
        secrets_mask_part(showing->secrets, text, TEXT_PROSE, shown.tail, piece);
    }
    // It is not repaired, since the line ends are no UTF-8.
    Text kept = arena_text(showing->arena, buffer_text(piece));
    showing->arena->failed |= piece->failed || output->text.failed;
    buffer_clear(piece);
    return kept.bytes ? split_lines(showing->arena, kept, OUTPUT_LINE_END) : (Lines){0};
}

// A secret before the caret moves it, since `***` is not as long.
static ShownPlace show_place(Showing *showing, SourcePlace place) {
    if (!place.file)
        return (ShownPlace){0};
    ShownPlace shown = {.file = arena_string(showing->arena, place.file), .position = place.position};
    size_t caret = utf8_offset(place.source_line, place.position.column ? place.position.column - 1 : 0);
    secrets_mask_part(showing->secrets, place.source_line, TEXT_SOURCE, (Span){0, caret}, &showing->piece);
    shown.source_column = (uint32_t)utf8_count(buffer_text(&showing->piece)) + 1;
    buffer_truncate(&showing->piece, 0);
    shown.source_line = show_remark(showing, (Remark){TEXT(""), place.source_line}, TEXT_SOURCE);
    return shown;
}

// The message and its differences

static Text show_side(Showing *showing, Text lines, Span side) {
    if (side.start == side.end)
        return (Text){0};
    return show_text(showing, text_slice(lines, side.start, side.end), TEXT_PROSE);
}

static bool is_masked(Text shown, Span side, Text lines) {
    return shown.bytes && !text_equals(shown, text_slice(lines, side.start, side.end));
}

// `expected "***", got "***"` says nothing, so `noted` gets the message with a word on each such difference.
// The lines of the differences begin at `offset` in it.
static void show_differences(Showing *showing, const Differences *differences, Text message, size_t offset,
                             Evidence *evidence, Buffer *noted) {
    Text lines = buffer_text(&differences->text);
    size_t copied = 0;
    evidence->differences = ARENA_NEW(showing->arena, Difference, differences->list.count);
    for (size_t index = 0; evidence->differences && index < differences->list.count; index++) {
        const ListedDifference *listed = &differences->list.items[index];
        Difference *shown = &evidence->differences[evidence->difference_count++];
        shown->path =
            show_text(showing, text_slice(lines, listed->path.start, listed->path.end), TEXT_SOURCE);
        shown->expected = show_side(showing, lines, listed->expected.shown);
        shown->actual = show_side(showing, lines, listed->actual.shown);

        if (is_masked(shown->expected, listed->expected.shown, lines) &&
            is_masked(shown->actual, listed->actual.shown, lines)) {
            size_t line_end = offset + listed->actual.shown.end;
            buffer_add(noted, text_slice(message, copied, line_end));
            buffer_add_how_sides_differ(noted, listed);
            copied = line_end;
        }
    }
    buffer_add(noted, text_slice(message, copied, message.length));
}

static void show_message(Showing *showing, const Session *session, Remark remark, Evidence *evidence) {
    // The latest comparison that failed may have been caught, and have nothing to do with the verdict.
    const Differences *differences = &session->differences;
    size_t offset = TEXT_NOT_FOUND;
    if (differences->list.count > 0)
        offset = text_find(remark.detail, buffer_text(&differences->text));

    Buffer noted = {0};
    if (offset != TEXT_NOT_FOUND) {
        show_differences(showing, differences, remark.detail, offset, evidence, &noted);
        remark.detail = buffer_text(&noted);
    }
    evidence->message = show_remark(showing, remark, TEXT_PROSE);
    showing->arena->failed |= noted.failed;
    buffer_free(&noted);
}

// The exchanges

// The latest of the log, after the failing one if that is older. `entries` has room for one more than the
// limit.
static size_t choose_exchanges(Session *session, const LogEntry **entries) {
    ExchangeLog *log = &session->exchanges;
    exchange_log_trim(log, EXCHANGE_LOG_LIMIT);
    size_t count = 0;
    const LogEntry *first = log->latest_count > 0 ? log->first_latest : NULL;
    if (session->failing && (!first || session->failing->exchange.number < first->exchange.number))
        entries[count++] = session->failing;
    for (const LogEntry *entry = first; entry; entry = entry->newer)
        entries[count++] = entry;
    return count;
}

static void show_exchanges(Showing *showing, const Session *session, const LogEntry *const *entries,
                           size_t count, Evidence *evidence) {
    evidence->exchanges = ARENA_NEW(showing->arena, ShownExchange, count);
    for (size_t index = 0; evidence->exchanges && index < count; index++) {
        ShownExchange shown = show_exchange(showing, &entries[index]->exchange);
        shown.number -= session->forgotten_exchanges;
        shown.failing = entries[index] == session->failing;
        evidence->exchanges[evidence->exchange_count++] = shown;
    }
}

// Findings

static void show_findings(Showing *showing, const ContractFindings *findings, Evidence *evidence) {
    evidence->findings = ARENA_NEW(showing->arena, ShownFinding, findings->list.count);
    for (size_t index = 0; evidence->findings && index < findings->list.count; index++) {
        const ContractFinding *finding = &findings->list.items[index];
        Buffer place = {0};
        if (finding->place)
            buffer_add_document_place(&place, finding->place);
        showing->arena->failed |= place.failed;

        ShownFinding *shown = &evidence->findings[evidence->finding_count++];
        shown->kind = text_of(finding_kind_names[finding->kind]);
        shown->operation = show_text(showing, finding->operation, TEXT_PROSE);
        shown->at = show_text(showing, finding->at, TEXT_PROSE);
        shown->message = show_text(showing, finding->message, TEXT_PROSE);
        shown->place = show_text(showing, buffer_text(&place), TEXT_PROSE);
        if (finding->habit.length > 0)
            shown->habit = show_text(showing, finding->habit, TEXT_PROSE);
        buffer_free(&place);
    }
}

Text session_show_findings(Session *session, Text label, Arena *arena) {
    if (session->findings.kept.list.count == 0)
        return (Text){0};
    Buffer message = {0};
    buffer_add_findings(&message, &session->findings);
    Showing showing = {session->options.secrets, arena};
    Text shown = {0};
    if (!message.failed && session_learn_secrets(session) &&
        secrets_learn_text(showing.secrets, buffer_text(&message), TEXT_PROSE))
        shown = show_remark(&showing, (Remark){label, buffer_text(&message)}, TEXT_PROSE);
    arena->failed |= !shown.bytes;
    buffer_free(&showing.piece);
    buffer_free(&message);
    return shown;
}

// The rest of an outcome

static Lines show_remarks(Showing *showing, Remarks remarks) {
    if (remarks.count == 0)
        return (Lines){0};
    Lines shown = {ARENA_NEW(showing->arena, Text, remarks.count), 0};
    for (; shown.items && shown.count < remarks.count; shown.count++)
        shown.items[shown.count] = show_remark(showing, remarks.items[shown.count], TEXT_PROSE);
    return shown;
}

// A `--var` may have become secret only when the script used it, as a bearer token for instance.
static Strings show_rerun_words(Showing *showing, Strings words) {
    const char **shown = ARENA_NEW(showing->arena, const char *, words.count);
    for (size_t index = 0; shown && index < words.count; index++) {
        Text word = text_of(words.items[index]);
        const char *option = index > 0 ? words.items[index - 1] : "";
        // Only these two take more than a path or a number, and those are never masked.
        size_t value_start = word.length;
        if (strcmp(option, "--var") == 0)
            value_start = text_find(word, TEXT("=")) + 1;
        else if (strcmp(option, "--proxy") == 0)
            value_start = 0;
        buffer_add(&showing->piece, text_slice(word, 0, value_start));
        shown[index] = show_text(showing, text_slice(word, value_start, word.length), TEXT_DATA).bytes;
    }
    return (Strings){shown, shown ? words.count : 0};
}

// Whatever would be masked by its name in one part of the evidence must be known before any part is masked.
static bool learn_from_evidence(Session *session, const Conclusion *conclusion,
                                const LogEntry *const *entries, size_t entry_count) {
    Secrets *secrets = session->options.secrets;
    // A response that was refused or cut short reached no script, so only the log has its body.
    for (size_t index = 0; index < entry_count; index++)
        if (!secrets_learn_body(secrets, &entries[index]->exchange.response, entries[index]->exchange.status))
            return false;
    Text log = conclusion->service_log;
    if (log.length > 0 && conclusion->others && !secrets_learn_from_others(secrets, conclusion->others, log))
        return false;
    return session_learn_secrets(session) &&
           secrets_learn_source(secrets, conclusion->verdict->place.source_line) &&
           secrets_learn_source(secrets, conclusion->verdict->caller.source_line) &&
           secrets_learn_text(secrets, log, TEXT_LOG) &&
           secrets_learn_text(secrets, conclusion->verdict->remark.detail, TEXT_PROSE) &&
           secrets_learn_text(secrets, buffer_text(&session->output.text), TEXT_PROSE) &&
           cuts_review(&session->cuts, secrets);
}

static void show_failure(Showing *showing, const Conclusion *conclusion, Outcome *outcome) {
    Evidence *evidence = &outcome->evidence;
    evidence->place = show_place(showing, conclusion->verdict->place);
    evidence->caller = show_place(showing, conclusion->verdict->caller);
    if (conclusion->hint.length > 0)
        evidence->hint = arena_text(showing->arena, conclusion->hint);
    if (conclusion->service_log.length > 0)
        evidence->service_log =
            split_lines(showing->arena, show_text(showing, conclusion->service_log, TEXT_LOG), '\n');
    if (conclusion->rerun_words.count > 0)
        outcome->rerun_words = show_rerun_words(showing, conclusion->rerun_words);
}

bool session_conclude(Session *session, const Conclusion *conclusion, Outcome *outcome) {
    const Verdict *verdict = conclusion->verdict;
    outcome->status = verdict->status;
    bool went_wrong = status_is_red(verdict->status) || verdict->interrupted;
    bool has_printed = session->output.text.length > 0 || session->output.text.failed;
    bool has_output = has_printed && (went_wrong || conclusion->all_output);
    const LogEntry *entries[EXCHANGE_LOG_LIMIT + 1];
    size_t entry_count = went_wrong || conclusion->all_exchanges ? choose_exchanges(session, entries) : 0;
    if (verdict->status == STATUS_PASSED && !has_output && entry_count == 0 && verdict->warnings.count == 0 &&
        conclusion->earlier_failures.count == 0)
        return true;
    if (!learn_from_evidence(session, conclusion, entries, entry_count))
        return false;

    Showing showing = {session->options.secrets, &outcome->arena};
    if (verdict->status != STATUS_PASSED)
        show_message(&showing, session, verdict->remark, &outcome->evidence);
    if (went_wrong) {
        show_failure(&showing, conclusion, outcome);
        show_activities(&showing, &session->activities, &outcome->evidence);
    }
    if (session->findings.kept.list.count > 0)
        show_findings(&showing, &session->findings.kept, &outcome->evidence);
    if (has_output)
        outcome->evidence.output = show_output(&showing, &session->output);
    if (entry_count > 0)
        show_exchanges(&showing, session, entries, entry_count, &outcome->evidence);
    outcome->warnings = show_remarks(&showing, (Remarks){verdict->warnings.items, verdict->warnings.count});
    // These were masked when their attempts ended, but more may be known by now.
    outcome->earlier_failures = show_remarks(&showing, conclusion->earlier_failures);
    buffer_free(&showing.piece);
    return !outcome->arena.failed;
}

// A harness

static Text show_under_all(const HarnessConclusion *conclusion, Arena *arena, Text text) {
    for (size_t index = 0; index < conclusion->set_count; index++) {
        Showing showing = {conclusion->sets[index], arena};
        text = show_text(&showing, text, TEXT_LOG);
        buffer_free(&showing.piece);
    }
    return text;
}

bool harness_conclude(const HarnessConclusion *conclusion, StageError *failure) {
    Secrets *own = conclusion->sets[0];
    if ((conclusion->others && !secrets_learn_from_others(own, conclusion->others, conclusion->log)) ||
        !secrets_learn_text(own, conclusion->message.detail, TEXT_PROSE) ||
        !secrets_learn_text(own, conclusion->log, TEXT_LOG))
        return false;

    Arena *arena = &failure->arena;
    Text cause = show_under_all(conclusion, arena, conclusion->message.detail);
    failure->evidence.message = ARENA_JOIN(arena, conclusion->message.label, cause);
    Lines lines = split_lines(arena, show_under_all(conclusion, arena, conclusion->log), '\n');
    size_t skipped = lines.count > HARNESS_LINES ? lines.count - HARNESS_LINES : 0;
    if (!arena->failed)
        failure->evidence.output = (Lines){lines.items + skipped, lines.count - skipped};
    return !arena->failed;
}
