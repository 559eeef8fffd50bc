// A block is built from the top down, a line at a time:
//
//     the message
//     | what the script printed
//
//     at a.snag:3:1, with the line and a caret; then the hint
//
//     requests: a line for each, and the failing one in full; then the curl command
//
//     the service's log, earlier failures, and the command that runs only this test
//
// Text that snag did not write goes through add_foreign, or through escape_for_command if it is to be copied.

#include "report/formats/block.h"

#include "base/quantity.h"
#include "report/terminal/screenful.h"
#include "report/terminal/source_excerpt.h"

enum { STEP = 2, FIRST_ERROR_STATUS = 400, NARROWEST_ROW = 24 };

void buffer_add_joined(Buffer *out, Lines lines, Escape *escape) {
    for (size_t index = 0; index < lines.count; index++) {
        buffer_add_escaped(out, index ? TEXT("\n") : TEXT(""), escape);
        buffer_add_escaped(out, lines.items[index], escape);
    }
}

static Block nested(const Block *block) {
    Block inner = *block;
    inner.indent += STEP;
    return inner;
}

static void add_foreign(const Block *block, Text text) {
    buffer_add_escaped(block->out, text, block->raw ? escape_nothing : escape_for_terminal);
}

// `marker` may be empty.
static void start_line(const Block *block, const char *marker) {
    buffer_add_repeated(block->out, ' ', block->indent);
    buffer_add_inked(block->out, marker, INK_DIM, block->color && *marker);
}

static void end_line(const Block *block) {
    buffer_add_byte(block->out, '\n');
}

// A terminal would break a long line in the middle of a word, and go on at its left edge.
static void add_wrapped(const Block *block, const char *marker, Text line) {
    size_t margin = block->indent + strlen(marker);
    bool wraps = block->columns >= margin + STEP + NARROWEST_ROW;
    size_t hang = 0;
    do {
        start_line(block, marker);
        buffer_add_repeated(block->out, ' ', hang);
        add_foreign(block, wraps ? text_take_row(&line, block->columns - margin - hang) : line);
        end_line(block);
        hang = STEP;
    } while (wraps && line.length);
}

static void add_lines(const Block *block, const char *marker, Text text) {
    Text rest = lines_start(text);
    for (Text line; lines_next(&rest, &line);)
        add_wrapped(block, marker, line);
}

static void start_section(const Block *block, const char *title) {
    end_line(block);
    start_line(block, title);
    end_line(block);
}

void block_add_heading(const Block *block, const Entry *entry) {
    buffer_add_ink(block->out, INK_BOLD, block->color);
    add_foreign(block, text_of(entry->name));
    buffer_add_ink(block->out, INK_PLAIN, block->color);
    buffer_add_string(block->out, " (");
    add_foreign(block, text_of(entry->id));
    buffer_add_byte(block->out, ')');
}

void block_add_output(const Block *block, Lines output) {
    for (size_t index = 0; index < output.count; index++)
        add_lines(block, "| ", output.items[index]);
}

void block_add_note(const Block *block, const char *label, Ink ink, Text text) {
    Text rest = lines_start(text);
    Text first = {0};
    (void)lines_next(&rest, &first);
    start_line(block, "");
    buffer_add_inked(block->out, label, ink, block->color);
    buffer_add_string(block->out, ": ");
    add_foreign(block, first);
    end_line(block);
    if (rest.bytes) {
        Block inner = nested(block);
        add_lines(&inner, "", rest);
    }
}

void block_add_earlier_failures(const Block *block, Lines failures) {
    for (size_t index = 0; index < failures.count; index++)
        block_add_note(block, "earlier failure", INK_DIM, failures.items[index]);
}

// A string of that many spaces, up to the deepest indent that a block has.
static const char *spaces(size_t count) {
    static const char most[] = "        ";
    return count < strlen(most) ? most + strlen(most) - count : most;
}

static void add_place(const Block *block, const char *label, const ShownPlace *place) {
    start_line(block, label);
    buffer_add_ink(block->out, INK_CYAN, block->color);
    add_foreign(block, text_of(place->file));
    if (place->position.line)
        buffer_printf(block->out, ":%u:%u", place->position.line, place->position.column);
    buffer_add_ink(block->out, INK_PLAIN, block->color);
    end_line(block);
    if (place->position.line && place->source_line.length) {
        const char *prefix = spaces(nested(block).indent);
        Position caret = {place->position.line, place->source_column};
        buffer_add_source_excerpt(block->out, prefix, place->source_line, caret, block->color,
                                  block->columns);
    }
}

static void add_hint(const Block *block, Text hint) {
    start_section(block, "hint:");
    Block inner = nested(block);
    add_lines(&inner, "", hint);
}

static void add_service_log(const Block *block, Lines log) {
    start_section(block, "the service logged:");
    Block inner = nested(block);
    for (size_t index = 0; index < log.count; index++)
        add_lines(&inner, "", log.items[index]);
}

static void add_message(const Block *block, const char *marker, const Message *whole) {
    Arena arena = {0};
    Message cut = message_screenful(whole, &arena);
    const Message *message = &cut;
    block->out->failed |= arena.failed;
    for (size_t index = 0; index < message->headers.count; index++) {
        start_line(block, marker);
        buffer_add_ink(block->out, INK_DIM, block->color);
        add_foreign(block, message->headers.items[index].name);
        buffer_add_string(block->out, ": ");
        buffer_add_ink(block->out, INK_PLAIN, block->color);
        add_foreign(block, message->headers.items[index].value);
        end_line(block);
    }
    if (message->body.length) {
        const char marker_without_space[] = {marker[0], '\0'};
        start_line(block, marker_without_space);
        end_line(block);
        add_lines(block, marker, message->body);
    }
    arena_free(&arena);
}

// Where a redirect pointed, without the origin if that stays the same.
static Text hop_target(Text request_url, Text target) {
    size_t scheme_end = text_find(request_url, TEXT("://"));
    if (scheme_end == TEXT_NOT_FOUND)
        return target;
    size_t origin_end = scheme_end + strlen("://");
    while (origin_end < request_url.length && !strchr("/?#", request_url.bytes[origin_end]))
        origin_end++;

    Text rest = text_slice(target, origin_end, target.length);
    bool same_origin =
        text_starts_with(target, text_slice(request_url, 0, origin_end)) && text_starts_with(rest, TEXT("/"));
    return same_origin ? rest : target;
}

static void add_hops(const Block *block, const ShownExchange *exchange) {
    Text from = exchange->url;
    for (size_t index = 0; index < exchange->redirect_count; index++) {
        const ShownRedirect *redirect = &exchange->redirects[index];
        buffer_printf(block->out, " -> %d ", redirect->status);
        add_foreign(block, hop_target(from, redirect->url));
        from = redirect->url;
    }
}

static void add_exchange_line(const Block *block, const ShownExchange *exchange) {
    Buffer *out = block->out;
    start_line(block, "");
    add_foreign(block, exchange->method);
    buffer_add_byte(out, ' ');
    add_foreign(block, exchange->url);
    size_t width = block->indent + exchange->method.length + 1 + text_columns(exchange->url);
    if (block->columns && width + strlen(" -> 200 [999ms]") > block->columns) {
        end_line(block);
        start_line(block, "");
        buffer_add_byte(out, ' ');
    }
    add_hops(block, exchange);
    buffer_add_string(out, " -> ");
    bool good = exchange->status && exchange->status < FIRST_ERROR_STATUS && !exchange->error.length;
    buffer_add_ink(out, good ? INK_GREEN : INK_RED, block->color);
    if (exchange->status)
        buffer_printf(out, "%d%s", exchange->status, exchange->error.length ? ", then " : "");
    bool has_ending = exchange->status || exchange->error.length;
    add_foreign(block, has_ending ? exchange->error : TEXT("no response"));
    buffer_add_ink(out, INK_PLAIN, block->color);
    buffer_add_string(out, " [");
    buffer_add_milliseconds(out, exchange->duration_ms);
    buffer_add_string(out, "]\n");
}

static void add_gap(const Block *block, size_t previous_number, size_t number) {
    if (number > previous_number + 1) {
        size_t dropped = number - previous_number - 1;
        start_line(block, "");
        buffer_add_ink(block->out, INK_DIM, block->color);
        buffer_printf(block->out, "… %zu request%s not shown", dropped, dropped == 1 ? "" : "s");
        buffer_add_ink(block->out, INK_PLAIN, block->color);
        end_line(block);
    }
}

// Of a long list, such as a generated test's, the requests far from the failing one would bury it.
static bool is_far_from(const ShownExchange *exchange, const ShownExchange *failing, size_t count) {
    enum { LONG_LIST = 20, NEIGHBOURS = 5 };
    return failing && count > LONG_LIST &&
           (failing - exchange > NEIGHBOURS || exchange - failing > NEIGHBOURS);
}

// A line for each, and in full either all of them or the one that the failure is about.
static void add_exchanges(const Block *block, const Evidence *evidence, bool all_in_full) {
    Block inner = nested(block);
    const ShownExchange *failing = evidence_request_to_repeat(evidence);
    size_t previous_number = 0;
    for (size_t index = 0; index < evidence->exchange_count; index++) {
        const ShownExchange *exchange = &evidence->exchanges[index];
        bool is_last = index + 1 == evidence->exchange_count;
        if (!all_in_full && !is_last && is_far_from(exchange, failing, evidence->exchange_count))
            continue;
        add_gap(block, previous_number, exchange->number);
        previous_number = exchange->number;
        add_exchange_line(block, exchange);
        bool in_full = exchange->detailed && (all_in_full || exchange == failing);
        if (!in_full)
            continue;
        add_message(&inner, "> ", &exchange->request);
        if (exchange->status) {
            start_line(&inner, "< ");
            buffer_printf(block->out, "status %d\n", exchange->status);
            add_message(&inner, "< ", &exchange->response);
        }
    }
}

void block_add_exchanges(const Block *block, const Evidence *evidence) {
    add_exchanges(block, evidence, true);
}

// A command has a line to itself, so that a triple click selects it.
static void add_command(const Block *block, const char *title, Text command, const char *comment) {
    start_section(block, title);
    Block inner = nested(block);
    start_line(&inner, "");
    buffer_add_escaped(block->out, command, escape_for_command);
    buffer_add_inked(block->out, comment, INK_DIM, block->color && *comment);
    end_line(block);
}

static void add_requests(const Block *block, const Evidence *evidence) {
    start_section(block, "requests:");
    Block inner = nested(block);
    add_exchanges(&inner, evidence, block->all_in_full);
    const ShownExchange *failing = evidence_request_to_repeat(evidence);
    if (failing && failing->curl.length) {
        add_command(block, "to repeat the request:", failing->curl,
                    failing->curl_masked ? " # --show-secrets gives the real command" : "");
    }
}

static const char *title_of_activities(Text kind) {
    if (text_is(kind, "command"))
        return "commands:";
    return text_is(kind, "request") ? "received requests:" : "WebSocket messages:";
}

// A line for each, and the details of the last few of each kind.
static void add_activities(const Block *block, const Evidence *evidence) {
    enum { DETAILED_ACTIVITIES = 3 };
    Block inner = nested(block);
    Block details = nested(&inner);
    const ShownActivity *activities = evidence->activities;
    for (size_t index = 0; index < evidence->activity_count; index++) {
        const ShownActivity *activity = &activities[index];
        if (index == 0 || !text_equals(activities[index - 1].kind, activity->kind)) {
            start_section(block, title_of_activities(activity->kind));
            if (activity->number > 1) {
                start_line(&inner, "");
                buffer_printf(block->out, "… %zu earlier not shown\n", activity->number - 1);
            }
        }
        add_lines(&inner, "", activity->summary);

        size_t later = index + DETAILED_ACTIVITIES;
        bool is_recent =
            later >= evidence->activity_count || !text_equals(activities[later].kind, activity->kind);
        if (activity->detail.length && (is_recent || block->all_in_full))
            add_lines(&details, "| ", activity->detail);
    }
}

void block_add_failure(const Block *block, const Entry *entry) {
    const Outcome *outcome = &entry->outcome;
    const Evidence *evidence = &outcome->evidence;
    add_lines(block, "", evidence->message);
    block_add_output(block, evidence->output);
    if (evidence->place.file) {
        end_line(block);
        add_place(block, "at ", &evidence->place);
    }
    if (evidence->caller.file)
        add_place(block, "called from ", &evidence->caller);
    if (evidence->hint.length)
        add_hint(block, evidence->hint);
    if (evidence->exchange_count)
        add_requests(block, evidence);
    add_activities(block, evidence);
    if (evidence->service_log.count)
        add_service_log(block, evidence->service_log);
    if (outcome->earlier_failures.count)
        end_line(block);
    block_add_earlier_failures(block, outcome->earlier_failures);
    if (evidence->left_out.length) {
        end_line(block);
        block_add_note(block, "note", INK_YELLOW, evidence->left_out);
    }
    if (outcome->rerun.length)
        add_command(block, "to run only this test:", outcome->rerun, "");
}
