// TeamCity service messages.
//
// A test's messages are written together, when it has finished. Suites overlap, so each has a flow of its
// own. The first worker's tests run in that flow, and a test of any other worker in a child of it.
#include "report/formats/block.h"
#include "report/formats/renderer.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

typedef struct {
    char id[80];
} Flow;

static bool escape_for_teamcity(Buffer *out, uint32_t character) {
    static const struct {
        uint32_t character;
        char letter;
    } escapes[] = {{'\'', '\''}, {'\n', 'n'}, {'\r', 'r'},   {'|', '|'},   {'[', '['},
                   {']', ']'},   {0x85, 'x'}, {0x2028, 'l'}, {0x2029, 'p'}};
    for (size_t index = 0; index < COUNT_OF(escapes); index++) {
        if (escapes[index].character == character) {
            buffer_add_byte(out, '|');
            buffer_add_byte(out, escapes[index].letter);
            return true;
        }
    }
    return escape_controls(out, character);
}

static void add_attribute(Buffer *out, const char *name, Text value) {
    buffer_printf(out, " %s='", name);
    buffer_add_escaped(out, value, escape_for_teamcity);
    buffer_add_byte(out, '\'');
}

static void open_message(Buffer *out, const char *kind, const char *name) {
    buffer_printf(out, "##teamcity[%s", kind);
    add_attribute(out, "name", text_of(name));
}

static void close_message(Buffer *out, const Flow *flow) {
    buffer_printf(out, " flowId='%s']\n", flow->id);
}

// The process id keeps apart the flows of shards that write to one log.
static Flow flow_of(const SuiteScore *suite, int worker) {
    Flow flow;
    (void)snprintf(flow.id, sizeof flow.id, "snag-%ld-%zu-%d", (long)getpid(), suite->number, worker);
    return flow;
}

// Gives the name to `claimant`, unless another has it in a suite of that title. Returns whether it is now
// theirs.
static bool claim_name(Report *report, const char *title, const char *name, const void *claimant) {
    Text key = ARENA_JOIN(&report->arena, text_of(title), TEXT("\n"), text_of(name));
    const void *owner = key.bytes ? table_get(&report->names, key) : NULL;
    if (owner)
        return owner == claimant;
    if (!key.bytes || !table_put(&report->names, key, (void *)claimant))
        report->out->failed = true;
    return true;
}

// In list order, so that a test keeps its name, and its history, in whatever order the tests finish.
static void start(Report *report) {
    for (size_t index = 0; index < report->scoreboard->selected; index++) {
        const Test *test = report->scoreboard->tests[index];
        (void)claim_name(report, test->suite->title, test->name, test);
    }
}

// TeamCity takes two tests of one name for two runs of one test.
static const char *unique_name(Report *report, const Entry *entry) {
    const void *claimant = entry->outcome.test ? (const void *)entry->outcome.test : entry->suite;
    const char *name = entry->name;
    while (name && !claim_name(report, entry->suite->title, name, claimant))
        name = arena_printf(&report->arena, "%s (%s)", name, entry->id);
    if (name)
        return name;
    report->out->failed = true;
    return entry->name;
}

static void add_output(Buffer *out, const Entry *entry, const Flow *flow) {
    open_message(out, "testStdOut", entry->name);
    buffer_add_string(out, " out='");
    buffer_add_joined(out, entry->outcome.evidence.output, escape_for_teamcity);
    buffer_add_byte(out, '\'');
    close_message(out, flow);
}

static void add_verdict(Report *report, const Entry *entry, const Flow *flow) {
    bool red = status_is_red(entry->outcome.status);
    open_message(report->out, red ? "testFailed" : "testIgnored", entry->name);
    add_attribute(report->out, "message", entry->outcome.evidence.message);
    if (red) {
        Block block = {.out = report_scratch(report), .raw = true};
        block_add_failure(&block, entry);
        add_attribute(report->out, "details", buffer_text(block.out));
    }
    close_message(report->out, flow);
}

static void add_test(Report *report, const Entry *entry, const Flow *flow) {
    Buffer *out = report->out;
    const Outcome *outcome = &entry->outcome;
    const char *script = outcome->test ? outcome->test->script : outcome->evidence.place.file;
    Buffer *hint = report_scratch(report);
    buffer_printf(hint, "file://%s", script ? script : entry->suite->path);
    open_message(out, "testStarted", entry->name);
    add_attribute(out, "locationHint", buffer_text(hint));
    close_message(out, flow);
    if (outcome->evidence.output.count)
        add_output(out, entry, flow);
    if (outcome->status != STATUS_PASSED)
        add_verdict(report, entry, flow);
    open_message(out, "testFinished", entry->name);
    buffer_printf(out, " duration='%" PRId64 "'", outcome->duration_ms);
    close_message(out, flow);
}

static void add_test_in_flow(Report *report, const Entry *entry, const Flow *suite_flow) {
    if (entry->outcome.worker == 0) {
        add_test(report, entry, suite_flow);
        return;
    }
    Flow flow = flow_of(entry->suite, entry->outcome.worker);
    buffer_printf(report->out, "##teamcity[flowStarted parent='%s'", suite_flow->id);
    close_message(report->out, &flow);
    add_test(report, entry, &flow);
    buffer_add_string(report->out, "##teamcity[flowFinished");
    close_message(report->out, &flow);
}

// A suite is open between its first test and its last. A failed hook outside that span opens it again.
static bool is_open(const SuiteScore *suite, size_t finished_tests) {
    return finished_tests > 0 && finished_tests < suite->selected;
}

static void add_entry(Report *report, const Entry *entry) {
    const SuiteScore *suite = entry->suite;
    Flow flow = flow_of(suite, 0);
    size_t finished_before = entry->kind == ENTRY_TEST ? suite->tally.total - 1 : suite->tally.total;
    if (!is_open(suite, finished_before)) {
        open_message(report->out, "testSuiteStarted", suite->title);
        close_message(report->out, &flow);
    }
    Entry renamed = *entry;
    renamed.name = unique_name(report, entry);
    add_test_in_flow(report, &renamed, &flow);
    if (!is_open(suite, suite->tally.total)) {
        open_message(report->out, "testSuiteFinished", suite->title);
        close_message(report->out, &flow);
    }
}

static void add_statistic(Report *report, const char *name, Text source, size_t value) {
    Buffer *key = report_scratch(report);
    buffer_printf(key, "snag.%s %.*s", name, TEXT_ARGUMENTS(source));
    buffer_add_string(report->out, "##teamcity[buildStatisticValue");
    add_attribute(report->out, "key", buffer_text(key));
    buffer_printf(report->out, " value='%zu']\n", value);
}

static void finish(Report *report) {
    for (size_t index = 0; index < report->scoreboard->coverage.count; index++) {
        const ContractCoverage *contract = &report->scoreboard->coverage.items[index];
        add_statistic(report, "operations", contract->source, contract->operation_count);
        add_statistic(report, "operationsCalled", contract->source, coverage_called(contract));
    }
}

const Renderer teamcity_renderer = {
    .start = start, .entry = add_entry, .finish = finish, .holds_all_output = true};

const Signature teamcity_signatures[] = {{"##teamcity[", " flowId='snag-"}, {0}};
