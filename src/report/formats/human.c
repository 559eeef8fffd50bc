#include "report/formats/human.h"

#include "base/quantity.h"
#include "report/formats/block.h"
#include "report/formats/contracts.h"

enum { BLOCK_INDENT = 4 };

static const struct {
    const char *label;
    const char *counted_as;
    Ink ink;
} statuses[STATUS_COUNT] = {
    [STATUS_PASSED] = {"PASS", "passed", INK_GREEN},
    [STATUS_FAILED] = {"FAIL", "failed", INK_RED},
    [STATUS_TIMED_OUT] = {"TIME", "timed out", INK_RED},
    [STATUS_SKIPPED] = {"SKIP", "skipped", INK_YELLOW},
};

static Block block_of(const Report *report) {
    return (Block){
        .out = report->out,
        .indent = BLOCK_INDENT,
        .columns = report->columns,
        .color = report->color,
        .all_in_full = report->verbosity >= VERBOSITY_EXCHANGES,
    };
}

void human_add_start(Report *report) {
    size_t tests = report->scoreboard->selected;
    size_t suites = report->scoreboard->selected_suites;
    if (report->verbosity != VERBOSITY_QUIET) {
        buffer_printf(report->out, "running %zu test%s across %zu suite%s\n", tests, tests == 1 ? "" : "s",
                      suites, suites == 1 ? "" : "s");
    }
}

static void add_suite_name(Report *report, const SuiteScore *suite) {
    if (report->scoreboard->selected_suites < 2)
        return;
    buffer_add_ink(report->out, INK_DIM, report->color);
    buffer_add_string(report->out, " in ");
    buffer_add_safe(report->out, text_of(suite->title));
    if (suite->title_is_shared) {
        buffer_add_string(report->out, " (");
        buffer_add_safe(report->out, text_of(suite->path));
        buffer_add_byte(report->out, ')');
    }
    buffer_add_ink(report->out, INK_PLAIN, report->color);
}

static void add_status_line(Report *report, const Entry *entry) {
    Buffer *out = report->out;
    const Outcome *outcome = &entry->outcome;
    buffer_add_inked(out, statuses[outcome->status].label, statuses[outcome->status].ink, report->color);
    buffer_add_byte(out, ' ');
    buffer_add_safe(out, text_of(entry->name));
    buffer_add_string(out, " [");
    buffer_add_milliseconds(out, outcome->duration_ms);
    buffer_add_byte(out, ']');
    add_suite_name(report, entry->suite);
    if (outcome->attempts > 1)
        buffer_printf(out, " (after %d attempts)", outcome->attempts);
    buffer_add_byte(out, '\n');
}

// What a failed test would have in its block.
static void add_details(Report *report, const Outcome *outcome) {
    Block block = block_of(report);
    if (outcome->status == STATUS_SKIPPED && outcome->evidence.message.length)
        block_add_note(&block, "reason", INK_DIM, outcome->evidence.message);
    block_add_output(&block, outcome->evidence.output);
    block_add_earlier_failures(&block, outcome->earlier_failures);
    if (report->verbosity >= VERBOSITY_EXCHANGES)
        block_add_exchanges(&block, &outcome->evidence);
}

// Without a status line above it, a warning has to say whose it is.
static void add_warnings(Report *report, const Entry *entry, bool named) {
    Block block = block_of(report);
    Lines warnings = entry->outcome.warnings;
    if (warnings.count && named) {
        block_add_heading(&block, entry);
        buffer_add_byte(report->out, '\n');
    }
    for (size_t index = 0; index < warnings.count; index++)
        block_add_note(&block, "warning", INK_YELLOW, warnings.items[index]);
}

void human_add_entry(Report *report, const Entry *entry) {
    if (entry->kind != ENTRY_TEST)
        return;
    bool red = status_is_red(entry->outcome.status);
    bool listed = red || report->verbosity != VERBOSITY_QUIET;
    if (listed)
        add_status_line(report, entry);
    if (!red && report->verbosity >= VERBOSITY_OUTPUT)
        add_details(report, &entry->outcome);
    add_warnings(report, entry, !listed);
}

static bool is_failure(const Entry *entry) {
    return status_is_red(entry->outcome.status) && entry->kind != ENTRY_INTERRUPT &&
           entry->kind != ENTRY_RULE;
}

static bool was_cut_short(const Entry *entry) {
    return outcome_was_cut_short(&entry->outcome);
}

static void add_blocks(Report *report, const char *title, bool (*belongs)(const Entry *)) {
    Block block = block_of(report);
    const Entries *entries = &report->scoreboard->listed;
    for (size_t index = 0; index < entries->count; index++) {
        const Entry *entry = entries->items[index];
        if (!belongs(entry))
            continue;
        buffer_printf(report->out, "%s\n  ", title);
        title = "";
        block_add_heading(&block, entry);
        buffer_add_byte(report->out, '\n');
        block_add_failure(&block, entry);
        sink_drain(&report->sink);
    }
}

static void add_flaky_tests(Report *report) {
    Block block = block_of(report);
    const Entries *entries = &report->scoreboard->listed;
    if (report->scoreboard->tally.flaky > 0)
        buffer_add_string(report->out, "\nflaky:\n");
    for (size_t index = 0; index < entries->count; index++) {
        const Entry *entry = entries->items[index];
        if (!outcome_is_flaky(&entry->outcome))
            continue;
        buffer_add_string(report->out, "\n  ");
        block_add_heading(&block, entry);
        buffer_add_byte(report->out, '\n');
        block_add_earlier_failures(&block, entry->outcome.earlier_failures);
        sink_drain(&report->sink);
    }
}

void human_add_failures(Report *report) {
    add_blocks(report, "\nfailures:\n", is_failure);
    add_blocks(report, "\ninterrupted:\n", was_cut_short);
    add_flaky_tests(report);
    buffer_add_causes(report->out, report->scoreboard);
    if (report->verbosity >= VERBOSITY_OUTPUT)
        buffer_add_untested(report->out, report->scoreboard);
}

// What the counts alone would not explain.
static void add_remarks(Buffer *out, const Scoreboard *scoreboard) {
    size_t left_out = scoreboard->tally.left_out;
    if (left_out > 0) {
        buffer_printf(out, "\nTo bound the size of the reports, evidence was left out of %zu test%s.\n",
                      left_out, left_out == 1 ? "" : "s");
    }
    for (size_t index = 0; index < scoreboard->completed.count; index++) {
        const Entry *entry = scoreboard->completed.items[index];
        if (entry->kind != ENTRY_RULE)
            continue;
        buffer_add_byte(out, '\n');
        buffer_add_safe(out, entry->outcome.evidence.message);
        buffer_add_string(out, ".\n");
    }
    if (scoreboard->coverage.count > 0)
        buffer_add_byte(out, '\n');
    buffer_add_coverage_lines(out, scoreboard, "");
}

static void add_counts(Buffer *out, const Scoreboard *scoreboard) {
    for (int status = 0; status < STATUS_COUNT; status++)
        buffer_printf(out, "%zu %s; ", scoreboard->tally.by_status[status], statuses[status].counted_as);
    if (scoreboard->tally.flaky > 0)
        buffer_printf(out, "%zu flaky; ", scoreboard->tally.flaky);
    buffer_add_string(out, "finished in ");
    buffer_add_milliseconds(out, scoreboard->duration_ms);
}

void human_add_summary(Buffer *out, const Scoreboard *scoreboard, bool color) {
    static const Ink inks[] = {
        [VERDICT_OK] = INK_GREEN, [VERDICT_FAILED] = INK_RED, [VERDICT_INTERRUPTED] = INK_YELLOW};
    RunVerdict verdict = scoreboard_verdict(scoreboard);
    add_remarks(out, scoreboard);
    buffer_add_string(out, "\ntest result: ");
    buffer_add_inked(out, verdict_name(verdict), inks[verdict], color);
    buffer_add_string(out, ". ");
    add_counts(out, scoreboard);
    buffer_add_byte(out, '\n');
}

static void finish(Report *report) {
    human_add_failures(report);
    human_add_summary(report->out, report->scoreboard, report->color);
}

const Renderer human_renderer = {.start = human_add_start, .entry = human_add_entry, .finish = finish};

const Signature human_signatures[] = {
    {"running ", " across "},
    // With --quiet, the human format begins with a failure, a heading or the summary.
    {"FAIL ", "s]"},
    {"TIME ", "s]"},
    {"\nfailures:\n", "_all of "},
    {"\nflaky:\n", "earlier failure: "},
    {"\ninterrupted:\n", "    interrupted\n"},
    {"\ncoverage of ", " statuses seen"},
    {"test result: ", " timed out; "},
    {"\ntest result: ", " timed out; "},
    {0},
};
