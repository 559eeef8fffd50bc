#include "contract/openapi/inspection.h"

// Of one value. Each takes memory, and `allow` may accept them all.
enum { ERROR_LIMIT = 100000 };

static void add_unchecked(Inspection *inspection, const char *cause, const DocumentNode *place) {
    Text message =
        ARENA_JOIN(&inspection->arena, TEXT("the exchange could not be checked: "), text_of(cause));
    contract_findings_add(inspection->findings,
                          (ContractFinding){FINDING_UNCHECKED, inspection->operation, TEXT(""),
                                            message.bytes ? message : text_of(cause), place});
}

void inspection_end(Inspection *inspection, size_t earlier) {
    static const char *const causes[] = {
        [FAULT_MEMORY] = "out of memory",
        [FAULT_DEPTH] = "a value is nested too deeply",
        [FAULT_TIMED_OUT] = "the time ran out",
        [FAULT_INTERRUPTED] = "the run was interrupted",
    };
    Fault fault = inspection->arena.failed ? FAULT_MEMORY : inspection->heap.fault;
    if (fault != FAULT_NONE) {
        inspection->findings->list.count = earlier;
        add_unchecked(inspection, causes[fault], NULL);
    }
    heap_free_all(&inspection->heap);
    arena_free(&inspection->arena);
}

bool inspection_meets_flaw(Inspection *inspection, DescriptionFlaw flaw) {
    if (flaw.message)
        add_unchecked(inspection, flaw.message, NULL);
    return flaw.message != NULL;
}

static void add_subject(Buffer *out, const Subject *subject) {
    if (subject->kind == FINDING_REQUEST)
        buffer_add_string(out, "the service accepted a request that does not fit: ");
    buffer_printf(out, "the %s", subject->noun);
    if (subject->name.length > 0)
        buffer_printf(out, " `%.*s`", TEXT_ARGUMENTS(subject->name));
    if (subject->status)
        buffer_printf(out, " of the %d response", subject->status);
}

void inspection_find(Inspection *inspection, const Subject *subject, const DocumentNode *place,
                     const char *format, ...) {
    Buffer message = {0};
    add_subject(&message, subject);
    buffer_add_byte(&message, ' ');
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);

    contract_findings_add(inspection->findings,
                          (ContractFinding){subject->kind, inspection->operation, subject->name,
                                            buffer_text(&message), place, .noun = subject->noun});
    inspection->arena.failed |= message.failed;
    buffer_free(&message);
}

static void add_segment(Buffer *path, Text segment) {
    if (path->length > 0 && segment.length > 0)
        buffer_add_byte(path, '.');
    buffer_add(path, segment);
}

static void add_error(Inspection *inspection, const Subject *subject, const SchemaError *error) {
    Buffer at = {0};
    add_segment(&at, subject->name);
    add_segment(&at, error->path);
    add_segment(&at, error->missing);

    Buffer message = {0};
    add_subject(&message, subject);
    if (error->path.length > 0)
        buffer_printf(&message, ", at %s", error->path.bytes);
    buffer_add_string(&message, ": ");
    buffer_add(&message, error->message);

    FindingKind kind = subject->kind == FINDING_BODY && error->is_null ? FINDING_NULL : subject->kind;
    contract_findings_add(inspection->findings,
                          (ContractFinding){kind, inspection->operation, buffer_text(&at),
                                            buffer_text(&message), error->place, subject->text,
                                            .noun = subject->noun,
                                            .keyword = error->is_null ? "null" : error->keyword});
    inspection->arena.failed |= at.failed || message.failed;
    buffer_free(&at);
    buffer_free(&message);
}

void inspection_validate(Inspection *inspection, const Subject *subject, const DocumentNode *schema,
                         Value value) {
    if (!schema)
        return;
    SchemaOptions options = {.direction = inspection->direction, .most_errors = ERROR_LIMIT};
    SchemaErrors errors = {0};
    Buffer cause = {0};
    bool has_verdict = schema_validate(schema, &inspection->heap, value, options, &errors, &cause);

    if (!has_verdict)
        add_unchecked(inspection, error_message(&cause), NULL);
    for (size_t index = 0; has_verdict && index < errors.list.count; index++)
        add_error(inspection, subject, &errors.list.items[index]);
    if (has_verdict && errors.count > errors.list.count)
        inspection_find(inspection, subject, schema, "has more than %d faults", ERROR_LIMIT);
    schema_errors_free(&errors);
    buffer_free(&cause);
}

bool inspection_accepts(Inspection *inspection, const DocumentNode *schema, Value value) {
    SchemaOptions options = {.direction = inspection->direction};
    Buffer ignored = {0};
    bool valid = false;
    bool has_verdict = schema && schema_accepts(schema, &inspection->heap, value, options, &valid, &ignored);
    buffer_free(&ignored);
    return valid || !has_verdict;
}
