#include "contract/openapi/findings.h"

#include "base/dotted_path.h"
#include "data/json_writer.h"

const char *const finding_kind_names[] = {
    [FINDING_OPERATION] = "operation",
    [FINDING_STATUS] = "status",
    [FINDING_CONTENT_TYPE] = "content_type",
    [FINDING_HEADER] = "header",
    [FINDING_BODY] = "body",
    [FINDING_NULL] = "null",
    [FINDING_REQUEST] = "request",
    [FINDING_UNCHECKED] = "unchecked",
    [FINDING_SERVER_ERROR] = "server_error",
    [FINDING_AUTH] = "auth",
    [FINDING_DELETED] = "deleted",
    [FINDING_LOST] = "lost",
    NULL,
};

void contract_findings_free(ContractFindings *findings) {
    LIST_FREE(&findings->list);
    arena_free(&findings->arena);
}

void contract_findings_add(ContractFindings *findings, ContractFinding finding) {
    Arena *arena = &findings->arena;
    finding.operation = arena_text(arena, finding.operation);
    finding.at = arena_text(arena, finding.at);
    finding.message = arena_text(arena, finding.message);
    finding.parameter = arena_text(arena, finding.parameter.bytes ? finding.parameter : TEXT(""));
    if (finding.repetition.length > 0)
        finding.repetition = arena_text(arena, finding.repetition);
    if (finding.habit.length > 0)
        finding.habit = arena_text(arena, finding.habit);
    if (!arena->failed && !LIST_PUSH(&findings->list, finding))
        arena->failed = true;
}

bool wildcard_matches(Text pattern, Text text) {
    Text piece;
    text_split(&pattern, '*', &piece);
    if (!pattern.bytes)
        return text_equals(piece, text);
    if (!text_starts_with(text, piece))
        return false;

    size_t end = piece.length;
    while (text_split(&pattern, '*', &piece) && pattern.bytes) {
        size_t start = text_find(text_slice(text, end, text.length), piece);
        if (start == TEXT_NOT_FOUND)
            return false;
        end += start + piece.length;
    }
    return text_ends_with(text_slice(text, end, text.length), piece);
}

bool allowance_covers(const Allowance *allowance, const ContractFinding *finding) {
    if (allowance->kind && strcmp(allowance->kind, finding_kind_names[finding->kind]) != 0)
        return false;
    if (allowance->operation && !wildcard_matches(text_of(allowance->operation), finding->operation))
        return false;
    if (!allowance->at)
        return true;
    Text at = text_of(allowance->at);
    return wildcard_matches(at, finding->at) ||
           (finding->kind == FINDING_HEADER && text_equals_ignoring_case(at, finding->at));
}

void buffer_add_allowance(Buffer *out, const Allowance *allowance) {
    const char *const keys[] = {"kind", "operation", "at"};
    const char *const values[] = {allowance->kind, allowance->operation, allowance->at};
    const char *separator = "{ ";
    for (size_t index = 0; index < COUNT_OF(keys); index++) {
        if (!values[index])
            continue;
        buffer_printf(out, "%s%s = ", separator, keys[index]);
        json_write_text(&(JsonWriter){.out = out}, text_of(values[index]));
        separator = ", ";
    }
    buffer_add_string(out, " }");
}

void buffer_add_allowance_for(Buffer *out, const ContractFinding *finding) {
    Buffer at = {0};
    Text rest = finding->at;
    // Digits in a quoted key are no index, and a secret with a `*` in it would not be known again.
    const char *last_quote = text_last_byte(rest, '"');
    size_t first_quote = text_find(rest, TEXT("\""));
    for (Text segment; text_split(&rest, '.', &segment);) {
        uint64_t index;
        bool is_quoted =
            last_quote && segment.bytes > finding->at.bytes + first_quote && segment.bytes < last_quote;
        bool is_index = !is_quoted && segment.length > 0 && dotted_path_index(segment, &index);
        buffer_add(&at, is_index ? TEXT("*") : segment);
        buffer_add_string(&at, rest.bytes ? "." : "");
    }
    Allowance allowance = {finding_kind_names[finding->kind], finding->operation.bytes};
    if (at.length > 0)
        allowance.at = buffer_string(&at);
    buffer_add_allowance(out, &allowance);
    out->failed |= at.failed;
    buffer_free(&at);
}
