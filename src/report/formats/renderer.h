// What a format implements. A renderer only adds text to its report; run_events.c decides when that is
// written, and deals with failures. format.h says how to add a format.
#pragma once

#include "report/scoreboard.h"
#include "report/sink.h"

typedef struct Renderer Renderer;

enum { REPORT_TOKEN_SIZE = 33 };

// One format going to one place.
typedef struct {
    const Renderer *renderer;
    const Scoreboard *scoreboard;
    Sink sink;
    Buffer *out; // the sink's pending bytes
    Buffer scratch;
    Table names;    // for a format that has to keep the names of its tests apart
    Arena arena;    // holds the keys of that
    size_t columns; // of the terminal that it goes to, or 0
    bool color;
    Verbosity verbosity;
    char token[REPORT_TOKEN_SIZE]; // random hexadecimal digits, for a format that asks for them
} Report;

struct Renderer {
    // Any of these may be NULL. An entry has been counted already.
    void (*start)(Report *report);
    void (*entry)(Report *report, const Entry *entry);
    void (*finish)(Report *report);
    bool whole; // it writes only at the end, and wants every entry kept until then
    bool needs_token;
    bool holds_all_output; // also that of a test that passed, and without -v
};

// How a report in some format may begin. By this snag knows a stale report, which it may remove, from
// somebody's other file, which it must not. A list of them ends with an empty row.
typedef struct {
    const char *start;
    const char *further_on; // anywhere in the first few kilobytes; may be empty
} Signature;

#define DECLARE_FORMAT(constant, name)     \
    extern const Renderer name##_renderer; \
    extern const Signature name##_signatures[];
EACH_FORMAT(DECLARE_FORMAT)
#undef DECLARE_FORMAT

// No format of its own: it goes with `github`, to the file that GITHUB_STEP_SUMMARY names.
extern const Renderer github_summary_renderer;

// Empties the scratch buffer for its next use. If its last use ran out of memory, so does the report.
static inline Buffer *report_scratch(Report *report) {
    report->out->failed |= report->scratch.failed;
    buffer_clear(&report->scratch);
    return &report->scratch;
}
