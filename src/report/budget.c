#include "report/budget.h"

#include "report/terminal/screenful.h"

enum {
    WHOLE_BYTES = 32 << 20,
    SCREENFUL_BYTES = 64 << 20,

    SCREENFUL_TEXT = 4000,
    SCREENFUL_LINE = 1000,
    SCREENFUL_LINES = 30,
    SCREENFUL_FINDINGS = 5,
    BRIEF_TEXT = 300,
};

static size_t lines_size(Lines lines) {
    size_t size = lines.count * sizeof(Text);
    for (size_t index = 0; index < lines.count; index++)
        size += lines.items[index].length;
    return size;
}

static size_t message_size(const Message *message) {
    size_t size = message->body.length + (message->headers.count * sizeof(Header));
    for (size_t index = 0; index < message->headers.count; index++)
        size += message->headers.items[index].name.length + message->headers.items[index].value.length;
    return size;
}

static size_t exchange_size(const ShownExchange *exchange) {
    size_t size = sizeof *exchange + exchange->url.length + exchange->error.length + exchange->curl.length;
    size += message_size(&exchange->request) + message_size(&exchange->response);
    for (size_t index = 0; index < exchange->redirect_count; index++)
        size += sizeof(ShownRedirect) + exchange->redirects[index].url.length;
    return size;
}

// Of all that can be cut down.
static size_t outcome_size(const Outcome *outcome) {
    const Evidence *evidence = &outcome->evidence;
    size_t size = evidence->message.length + lines_size(evidence->output) + lines_size(evidence->service_log);
    size += lines_size(outcome->earlier_failures) + lines_size(outcome->warnings);
    for (size_t index = 0; index < evidence->exchange_count; index++)
        size += exchange_size(&evidence->exchanges[index]);
    for (size_t index = 0; index < evidence->activity_count; index++) {
        const ShownActivity *activity = &evidence->activities[index];
        size += sizeof *activity + activity->summary.length + activity->detail.length;
    }
    for (size_t index = 0; index < evidence->finding_count; index++) {
        const ShownFinding *finding = &evidence->findings[index];
        size += sizeof *finding + finding->operation.length + finding->at.length;
        size += finding->message.length + finding->place.length + finding->habit.length;
    }
    for (size_t index = 0; index < evidence->difference_count; index++) {
        const Difference *difference = &evidence->differences[index];
        size += sizeof *difference + difference->path.length;
        size += difference->expected.length + difference->actual.length;
    }
    return size;
}

static Lines last_lines(Lines lines, size_t most, size_t bytes_each, Arena *scratch) {
    size_t count = lines.count < most ? lines.count : most;
    Text *items = ARENA_NEW(scratch, Text, count);
    if (!items)
        return (Lines){0};
    for (size_t index = 0; index < count; index++)
        items[index] = text_abridged(lines.items[lines.count - count + index], bytes_each, scratch);
    return (Lines){items, count};
}

static ShownExchange line_only(ShownExchange exchange) {
    exchange.detailed = false;
    exchange.request = (Message){0};
    exchange.response = (Message){0};
    exchange.curl = (Text){0};
    exchange.curl_masked = false;
    return exchange;
}

static ShownExchange screenful_only(ShownExchange exchange, Arena *scratch) {
    exchange.request = message_screenful(&exchange.request, scratch);
    exchange.response = message_screenful(&exchange.response, scratch);
    // Half a command would send something else.
    if (exchange.curl.length > SCREENFUL_TEXT)
        exchange.curl = (Text){0};
    exchange.failing = true;
    return exchange;
}

static void cut_to_screenful(Outcome *outcome, Arena *scratch) {
    Evidence *evidence = &outcome->evidence;
    evidence->message = text_abridged(evidence->message, SCREENFUL_TEXT, scratch);
    evidence->output = last_lines(evidence->output, SCREENFUL_LINES, SCREENFUL_LINE, scratch);
    evidence->service_log = last_lines(evidence->service_log, SCREENFUL_LINES, SCREENFUL_LINE, scratch);
    evidence->difference_count = 0;
    if (evidence->finding_count > SCREENFUL_FINDINGS)
        evidence->finding_count = SCREENFUL_FINDINGS;
    evidence->activity_count = 0;
    outcome->earlier_failures =
        last_lines(outcome->earlier_failures, SCREENFUL_LINES, SCREENFUL_LINE, scratch);
    outcome->warnings = last_lines(outcome->warnings, SCREENFUL_LINES, SCREENFUL_LINE, scratch);

    const ShownExchange *failing = evidence_request_to_repeat(evidence);
    bool passed = outcome->status == STATUS_PASSED;
    ShownExchange *exchanges = ARENA_NEW(scratch, ShownExchange, evidence->exchange_count);
    if (!exchanges)
        return;
    for (size_t index = 0; index < evidence->exchange_count; index++) {
        const ShownExchange *exchange = &evidence->exchanges[index];
        if (failing && exchange == failing && !passed)
            exchanges[index] = screenful_only(*exchange, scratch);
        else
            exchanges[index] = line_only(*exchange);
    }
    evidence->exchanges = exchanges;
}

static void cut_to_brief(Outcome *outcome, Arena *scratch) {
    Evidence *evidence = &outcome->evidence;
    evidence->message = text_abridged(evidence->message, BRIEF_TEXT, scratch);
    evidence->output = (Lines){0};
    evidence->finding_count = 0;
    evidence->service_log = (Lines){0};
    // One stays, since it is what makes a test that passed a flaky one.
    outcome->earlier_failures = last_lines(outcome->earlier_failures, 1, BRIEF_TEXT, scratch);
    outcome->warnings = last_lines(outcome->warnings, 1, BRIEF_TEXT, scratch);

    const ShownExchange *failing = evidence_request_to_repeat(evidence);
    ShownExchange *line = failing ? ARENA_NEW(scratch, ShownExchange, 1) : NULL;
    if (line) {
        *line = line_only(*failing);
        line->url = text_abridged(line->url, BRIEF_TEXT, scratch);
        line->error = text_abridged(line->error, BRIEF_TEXT, scratch);
        line->redirect_count = 0;
    }
    evidence->exchanges = line;
    evidence->exchange_count = line ? 1 : 0;
}

// Applies the cut, notes it if it took anything away, and returns the size that is left.
static size_t cut_down(Outcome *outcome, void (*cut)(Outcome *, Arena *), Text note, Arena *scratch) {
    size_t before = outcome_size(outcome);
    cut(outcome, scratch);
    size_t after = outcome_size(outcome);
    if (after != before)
        outcome->evidence.left_out = note;
    return after;
}

void budget_fit(Budget *budget, Outcome *outcome, Arena *scratch) {
    bool failure = status_is_red(outcome->status) || outcome_was_cut_short(outcome);
    if (!failure && !outcome->evidence.exchange_count && !outcome->earlier_failures.count)
        return;

    size_t *spent = failure ? &budget->spent_on_failures : &budget->spent_on_others;
    size_t size = outcome_size(outcome);
    if (*spent + size > WHOLE_BYTES) {
        Text note = TEXT("To bound the size of the reports, long text was cut, and of the bodies only a "
                         "screenful of the failing request was kept.");
        size = cut_down(outcome, cut_to_screenful, note, scratch);
    }
    if (*spent + size > SCREENFUL_BYTES) {
        Text note = TEXT("To bound the size of the reports, long text was cut, and output, logs, bodies and "
                         "all requests but the failing one were left out.");
        size = cut_down(outcome, cut_to_brief, note, scratch);
    }
    *spent += size;
}
