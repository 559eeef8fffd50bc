// One self-contained page. The results travel as JSON, and the scripts in html/ build the page from them,
// only ever as text nodes. Where scripts are blocked, as in Jenkins' artifact viewer, a plain account stays.
#include "report/formats/block.h"
#include "report/formats/human.h"
#include "report/formats/json.h"

enum { PLAIN_FAILURES = 50 };

static const unsigned char page[] = {
#include "embedded/report/html/page.html.inc"
};

static const unsigned char style[] = {
#include "embedded/report/html/page.css.inc"
};

// One script, in the order that page.js explains.
// clang-format off
static const unsigned char script[] = {
#include "embedded/report/html/elements.js.inc"
#include "embedded/report/html/run.js.inc"
#include "embedded/report/html/body.js.inc"
#include "embedded/report/html/exchanges.js.inc"
#include "embedded/report/html/account.js.inc"
#include "embedded/report/html/view.js.inc"
#include "embedded/report/html/list.js.inc"
#include "embedded/report/html/filters.js.inc"
#include "embedded/report/html/timeline.js.inc"
#include "embedded/report/html/slowest.js.inc"
#include "embedded/report/html/coverage.js.inc"
#include "embedded/report/html/header.js.inc"
#include "embedded/report/html/page.js.inc"
};
// clang-format on

// For JSON inside a script element, which `</script` would end and `<!--` would keep open.
static bool escape_for_script(Buffer *out, uint32_t character) {
    if (character == '<')
        buffer_add_string(out, "\\u003c");
    return character == '<';
}

static void add_style(Report *report) {
    buffer_add(report->out, (Text){(const char *)style, sizeof style});
}

static void add_script(Report *report) {
    buffer_add(report->out, (Text){(const char *)script, sizeof script});
}

// A run that selected no test, or skipped them all, is green. It must not look as if it had shown anything.
static bool nothing_ran(const Scoreboard *scoreboard) {
    return scoreboard_verdict(scoreboard) == VERDICT_OK && scoreboard->tally.by_status[STATUS_PASSED] == 0;
}

static void add_verdict(Report *report) {
    if (nothing_ran(report->scoreboard))
        buffer_add_string(report->out, "nothing ran");
    else
        buffer_add_string(report->out, verdict_name(scoreboard_verdict(report->scoreboard)));
}

static void add_plain_account(Report *report) {
    const Entries *entries = &report->scoreboard->listed;
    Block block = {.out = report_scratch(report), .indent = 2};
    if (nothing_ran(report->scoreboard))
        buffer_add_string(block.out, "Nothing ran.\n");
    human_add_summary(block.out, report->scoreboard, false);
    for (size_t index = 0, shown = 0; index < entries->count && shown < PLAIN_FAILURES; index++) {
        if (status_is_red(entries->items[index]->outcome.status)) {
            buffer_add_byte(block.out, '\n');
            block_add_heading(&block, entries->items[index]);
            buffer_add_byte(block.out, '\n');
            block_add_failure(&block, entries->items[index]);
            shown++;
        }
    }
    buffer_add_escaped(report->out, buffer_text(block.out), escape_for_markup);
}

static void add_summary(Report *report) {
    JsonWriter writer = {.out = report_scratch(report)};
    json_write_summary(&writer, report->scoreboard);
    buffer_add_escaped(report->out, buffer_text(writer.out), escape_for_script);
}

static void add_entries(Report *report) {
    const Entries *entries = &report->scoreboard->listed;
    for (size_t index = 0; index < entries->count; index++) {
        JsonWriter writer = {.out = report_scratch(report)};
        json_write_entry(&writer, entries->items[index]);
        buffer_add_escaped(report->out, buffer_text(writer.out), escape_for_script);
        buffer_add_string(report->out, index + 1 < entries->count ? ",\n" : "");
        sink_drain(&report->sink);
    }
}

static void fill_slot(Report *report, Text name) {
    static const struct {
        const char *name;
        void (*add)(Report *report);
    } slots[] = {
        {"verdict", add_verdict}, {"style", add_style},     {"plain", add_plain_account},
        {"summary", add_summary}, {"entries", add_entries}, {"script", add_script},
    };
    for (size_t index = 0; index < COUNT_OF(slots); index++)
        if (text_is(name, slots[index].name))
            slots[index].add(report);
}

// In page.html a slot is written `@name@`.
static void finish(Report *report) {
    Text rest = {(const char *)page, sizeof page};
    for (Text piece; text_split(&rest, '@', &piece);) {
        buffer_add(report->out, piece);
        if (text_split(&rest, '@', &piece))
            fill_slot(report, piece);
    }
}

const Renderer html_renderer = {.finish = finish, .whole = true, .holds_all_output = true};

const Signature html_signatures[] = {{"<!DOCTYPE html>", "<title>snag: "}, {0}};
