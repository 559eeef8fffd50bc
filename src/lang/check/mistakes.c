// Queues the mistakes of a scope, and reports each of them once.
#include "lang/check/state.h"

void add_mistake(Checker *checker, Use *use, Severity severity) {
    if (severity == SEVERITY_ERROR)
        checker->has_error = true;
    if (use->reported[severity] || use->reported[SEVERITY_ERROR])
        return;
    use->reported[severity] = true;
    if (!LIST_PUSH(&checker->mistakes, (Mistake){use, severity}))
        checker->arena.failed = true;
}

void report_failure(Checker *checker, Outline *file, Severity severity) {
    if (file->failure_reported[severity] || file->failure_reported[SEVERITY_ERROR])
        return;
    file->failure_reported[severity] = true;
    const ScriptFailure *failure = &file->failure;
    checker->options.report(checker->options.host,
                            &(Finding){severity,
                                       failure->message,
                                       {file->path, failure->position, failure->source_line},
                                       failure->cause});
}

static void report_mistake(Checker *checker, Mistake mistake) {
    const Use *use = mistake.use;
    Outline *file = use->routine->outline;
    if (mistake.severity == SEVERITY_WARNING && use->reported[SEVERITY_ERROR])
        return;
    // An import of a file that does not compile is shown as that file's own error.
    if (use->import && use->import->module) {
        report_failure(checker, use->import->module, mistake.severity);
        return;
    }

    size_t earlier = file->report_count[mistake.severity]++;
    if (earlier > REPORT_LIMIT)
        return;
    Finding finding = {.severity = mistake.severity, .place.file = file->path};
    Buffer message = {0};
    if (earlier == REPORT_LIMIT) {
        buffer_printf(&message, "Only the first %d %ss in this file are shown", REPORT_LIMIT,
                      mistake.severity == SEVERITY_ERROR ? "error" : "warning");
    } else {
        finding.place.position = use->position;
        finding.place.source_line = source_line(file->source, use->position.line);
        finding.cause = explain(checker, use, &message);
        buffer_printf(&message, " (line %u, position %u)", use->position.line, use->position.column);
    }
    finding.message = buffer_text(&message);
    checker->arena.failed |= message.failed;
    if (!message.failed)
        checker->options.report(checker->options.host, &finding);
    buffer_free(&message);
}

static int compare_numbers(size_t left, size_t right) {
    if (left == right)
        return 0;
    return left < right ? -1 : 1;
}

// By file, and then by place in it.
static int compare_mistakes(const void *left_mistake, const void *right_mistake) {
    const Use *left = ((const Mistake *)left_mistake)->use;
    const Use *right = ((const Mistake *)right_mistake)->use;
    int order = compare_numbers(left->routine->outline->order, right->routine->outline->order);
    if (order == 0)
        order = compare_numbers(left->position.line, right->position.line);
    if (order == 0)
        order = compare_numbers(left->position.column, right->position.column);
    if (order == 0)
        order = compare_numbers(left->kind, right->kind);
    return order;
}

void report_mistakes(Checker *checker) {
    if (checker->mistakes.count > 1)
        qsort(checker->mistakes.items, checker->mistakes.count, sizeof(Mistake), compare_mistakes);
    for (size_t index = 0; index < checker->mistakes.count; index++)
        report_mistake(checker, checker->mistakes.items[index]);
}
