#include "run/schedule/conclusion.h"

#include "session/evidence.h"

// What the services logged while the steps ran, end to end and not masked.
typedef struct {
    Buffer text;
    size_t ends[HARNESS_LIMIT]; // of each service's part
    bool has_names;             // a service that logged something has one
} ServiceLogs;

void mark_service_logs(const SuiteState *suite, ServiceMarks *marks) {
    *marks = (ServiceMarks){0};
    for (; suite; suite = suite->parent) {
        for (size_t index = 0; index < suite->services.count && marks->count < HARNESS_LIMIT; index++) {
            Service *service = suite->services.items[index];
            ServiceMark mark = {service, service_log_mark(service)};
            if (!LIST_PUSH(marks, mark))
                return;
        }
    }
}

static void read_logs(const ServiceMarks *marks, ServiceLogs *logs) {
    for (size_t index = 0; index < marks->count; index++) {
        Service *service = marks->items[index].service;
        size_t start = logs->text.length;
        service_log_since(service, marks->items[index].mark, &logs->text);
        logs->ends[index] = logs->text.length;
        if (service->harness.name && logs->text.length > start)
            logs->has_names = true;
    }
}

// Adds one service's lines to the evidence, which has room for them. The name is put on only after masking,
// since it would split a secret of several lines, and hide a header's name from the start of its line.
static bool add_named_lines(const HarnessConclusion *part, const char *name, Outcome *outcome) {
    StageError masked = {0};
    bool has_memory = harness_conclude(part, &masked);

    Lines *lines = &outcome->evidence.service_log;
    size_t count = has_memory ? masked.evidence.output.count : 0;
    for (size_t index = 0; index < count && index < TRANSCRIPT_RECENT_LINES; index++) {
        Text line = masked.evidence.output.items[index];
        if (name)
            lines->items[lines->count++] =
                ARENA_JOIN(&outcome->arena, TEXT("["), text_of(name), TEXT("] "), line);
        else
            lines->items[lines->count++] = arena_text(&outcome->arena, line);
    }
    arena_free(&masked.arena);
    return has_memory && !outcome->arena.failed;
}

// Replaces the lines that session_conclude gave. By now the secrets have learnt all that the session knew.
static bool name_log_lines(const SuiteState *suite, Secrets *secrets, const ServiceMarks *marks,
                           const ServiceLogs *logs, Outcome *outcome) {
    Text *room = ARENA_NEW(&outcome->arena, Text, marks->count * TRANSCRIPT_RECENT_LINES);
    if (!room)
        return false;
    outcome->evidence.service_log = (Lines){room, 0};

    size_t start = 0;
    for (size_t index = 0; index < marks->count; index++) {
        HarnessConclusion part = {.message = {TEXT(""), TEXT("")},
                                  .log = text_slice(buffer_text(&logs->text), start, logs->ends[index]),
                                  .sets = &secrets,
                                  .set_count = 1,
                                  .others = suite->recent_secrets};
        if (part.log.length > 0 &&
            !add_named_lines(&part, marks->items[index].service->harness.name, outcome))
            return false;
        start = logs->ends[index];
    }
    return true;
}

bool steps_conclude(const Run *run, const SuiteState *suite, const StepRunner *runner,
                    const ServiceMarks *marks, Remarks earlier_failures, Outcome *outcome) {
    const Verdict *verdict = &runner->verdict;
    ServiceLogs logs = {0};
    if (status_is_red(verdict->status) || verdict->interrupted)
        read_logs(marks, &logs);

    Conclusion conclusion = {.verdict = verdict,
                             .hint = verdict->status == STATUS_FAILED ? buffer_text(&runner->hint) : TEXT(""),
                             .service_log = buffer_text(&logs.text),
                             .others = suite->recent_secrets,
                             .earlier_failures = earlier_failures,
                             .rerun_words = run->options->rerun_words,
                             .all_output = run->options->keep_all_output,
                             .all_exchanges = run->options->keep_all_exchanges};
    bool has_memory = !runner->hint.failed && !logs.text.failed;
    bool concluded = has_memory && session_conclude(runner->session, &conclusion, outcome);
    if (concluded && logs.has_names)
        concluded = name_log_lines(suite, runner->secrets, marks, &logs, outcome);

    buffer_free(&logs.text);
    return concluded;
}
