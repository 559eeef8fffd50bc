// JUnit XML, with only the attributes that Jenkins' xUnit schema allows.
#include "report/formats/block.h"
#include "report/formats/contracts.h"
#include "report/formats/renderer.h"

#include <inttypes.h>

// A parser turns a literal tab or line end in an attribute into a space.
static bool escape_for_attribute(Buffer *out, uint32_t character) {
    if (character == '"')
        buffer_add_string(out, "&quot;");
    else if (character == '\n' || character == '\t')
        buffer_printf(out, "&#%u;", character);
    else
        return escape_for_markup(out, character);
    return true;
}

static void add_attribute(Buffer *out, const char *name, Text value) {
    buffer_printf(out, " %s=\"", name);
    buffer_add_escaped(out, value, escape_for_attribute);
    buffer_add_byte(out, '"');
}

static void add_time(Buffer *out, int64_t milliseconds) {
    buffer_printf(out, " time=\"%" PRId64 ".%03" PRId64 "\"", milliseconds / 1000, milliseconds % 1000);
}

static void add_counters(Buffer *out, const Tally *tally) {
    buffer_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", tally->total + tally->problems,
                  tally_red_tests(tally), tally->problems);
}

// GitLab drops a repeat. Names are compared as written, since two that differ only in what XML forbids come
// out the same.
static void add_unique_name(Report *report, const Entry *entry) {
    Buffer *text = report_scratch(report);
    add_attribute(text, "classname", text_of(entry->suite->title));
    buffer_add_string(text, " name=\"");
    buffer_add_escaped(text, text_of(entry->name), escape_for_attribute);
    while (!text->failed && table_get(&report->names, buffer_text(text))) {
        buffer_add_string(text, " (");
        buffer_add_escaped(text, text_of(entry->id), escape_for_attribute);
        buffer_add_byte(text, ')');
    }
    Text kept = arena_text(&report->arena, buffer_text(text));
    if (!kept.bytes || !table_put(&report->names, kept, report))
        text->failed = true;
    buffer_add(report->out, kept);
    buffer_add_byte(report->out, '"');
}

static void add_failure(Report *report, const Entry *entry) {
    Buffer *out = report->out;
    const char *element = entry->kind == ENTRY_TEST ? "failure" : "error";
    Block block = {.out = report_scratch(report), .raw = true};
    block_add_failure(&block, entry);
    buffer_printf(out, "      <%s", element);
    add_attribute(out, "message", entry->outcome.evidence.message);
    add_attribute(out, "type", text_of(entry_type_name(entry)));
    buffer_add_byte(out, '>');
    buffer_add_escaped(out, buffer_text(block.out), escape_for_markup);
    buffer_printf(out, "</%s>\n", element);
}

// As Maven Surefire's schema has it: `type` and <stackTrace> are required, and the element has no text.
static void add_flaky_failures(Buffer *out, Lines failures) {
    for (size_t index = 0; index < failures.count; index++) {
        buffer_add_string(out, "      <flakyFailure");
        add_attribute(out, "message", failures.items[index]);
        buffer_add_string(out, " type=\"failed\"><stackTrace>");
        buffer_add_escaped(out, failures.items[index], escape_for_markup);
        buffer_add_string(out, "</stackTrace></flakyFailure>\n");
    }
}

static void add_skip(Report *report, const Entry *entry) {
    Buffer *out = report->out;
    buffer_add_string(out, "      <skipped");
    add_attribute(out, "message", entry->outcome.evidence.message);
    if (!outcome_was_cut_short(&entry->outcome)) {
        buffer_add_string(out, "/>\n");
        return;
    }
    Block block = {.out = report_scratch(report), .raw = true};
    block_add_failure(&block, entry);
    buffer_add_byte(out, '>');
    buffer_add_escaped(out, buffer_text(block.out), escape_for_markup);
    buffer_add_string(out, "</skipped>\n");
}

static void add_case(Report *report, const Entry *entry) {
    Buffer *out = report->out;
    const Outcome *outcome = &entry->outcome;
    buffer_add_string(out, "    <testcase");
    add_unique_name(report, entry);
    add_time(out, outcome->duration_ms);
    if (outcome->status == STATUS_PASSED && !outcome_is_flaky(outcome) && !outcome->evidence.output.count) {
        buffer_add_string(out, "/>\n");
        return;
    }
    buffer_add_string(out, ">\n");
    if (status_is_red(outcome->status))
        add_failure(report, entry);
    else if (outcome->status == STATUS_SKIPPED)
        add_skip(report, entry);
    else
        add_flaky_failures(out, outcome->earlier_failures);
    if (outcome->evidence.output.count) {
        buffer_add_string(out, "      <system-out>");
        buffer_add_joined(out, outcome->evidence.output, escape_for_markup);
        buffer_add_string(out, "</system-out>\n");
    }
    buffer_add_string(out, "    </testcase>\n");
}

static void open_suite(Buffer *out, const SuiteScore *suite) {
    buffer_add_string(out, "  <testsuite");
    add_attribute(out, "name", text_of(suite->title));
    add_counters(out, &suite->tally);
    buffer_printf(out, " skipped=\"%zu\"", suite->tally.by_status[STATUS_SKIPPED]);
    add_time(out, suite->duration_ms);
    buffer_add_string(out, ">\n");
}

// The root has no place for output, so the last suite gets it.
static void add_coverage(Report *report) {
    Buffer *lines = report_scratch(report);
    buffer_add_coverage_lines(lines, report->scoreboard, "");
    if (lines->length == 0)
        return;
    buffer_add_string(report->out, "    <system-out>");
    buffer_add_escaped(report->out, buffer_text(lines), escape_for_markup);
    buffer_add_string(report->out, "</system-out>\n");
}

static void add_suites(Report *report, const Entries *entries) {
    for (size_t index = 0; index < entries->count; index++) {
        const Entry *entry = entries->items[index];
        if (index == 0 || entries->items[index - 1]->suite != entry->suite)
            open_suite(report->out, entry->suite);
        add_case(report, entry);
        if (index + 1 == entries->count)
            add_coverage(report);
        if (index + 1 == entries->count || entries->items[index + 1]->suite != entry->suite)
            buffer_add_string(report->out, "  </testsuite>\n");
        sink_drain(&report->sink);
    }
}

static void finish(Report *report) {
    Buffer *out = report->out;
    buffer_add_string(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"snag\"");
    add_counters(out, &report->scoreboard->tally);
    add_time(out, report->scoreboard->duration_ms);
    buffer_add_string(out, ">\n");
    add_suites(report, &report->scoreboard->listed);
    buffer_add_string(out, "</testsuites>\n");
}

const Renderer junit_renderer = {.finish = finish, .whole = true, .holds_all_output = true};

const Signature junit_signatures[] = {{"<?xml ", "<testsuites name=\"snag\""}, {0}};
