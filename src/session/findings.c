#include "session/findings.h"

// One fault in a schema is found in every item of a long list, and must not crowd the others out.
// Nor must nulls, of which a service with a Swagger 2.0 description has hundreds, so they are counted apart.
enum { FINDING_LIMIT = 100, LIMIT_OF_ONE_CAUSE = 10, DESCRIBED_IN_MESSAGE = 20 };

// The counter under the key. NULL when memory runs out.
static size_t *counter(FindingLog *findings, const Buffer *key) {
    size_t *count = table_get(&findings->seen, buffer_text(key));
    if (count || key->failed)
        return count;
    count = ARENA_NEW(&findings->kept.arena, size_t, 1);
    Text kept_key = arena_text(&findings->kept.arena, buffer_text(key));
    return count && kept_key.bytes && table_put(&findings->seen, kept_key, count) ? count : NULL;
}

void buffer_add_finding_cause(Buffer *key, const ContractFinding *finding) {
    buffer_add_allowance_for(key, finding);
    buffer_printf(key, " %p ", (const void *)finding->place);
    bool is_of_value =
        finding->at.length > 0 || finding->kind == FINDING_BODY || finding->kind == FINDING_NULL;
    if (!is_of_value || finding->kind == FINDING_SERVER_ERROR)
        buffer_add(key, finding->message);
}

bool finding_log_add(FindingLog *findings, const ContractFinding *finding) {
    bool is_null = finding->kind == FINDING_NULL;
    size_t alike = is_null ? findings->null_count : findings->kept.list.count - findings->null_count;
    if (alike == FINDING_LIMIT) {
        findings->left_out++;
        return true;
    }
    Buffer key = {0};
    buffer_add_finding_cause(&key, finding);
    size_t *of_cause = counter(findings, &key);
    bool is_crowding = of_cause && *of_cause == LIMIT_OF_ONE_CAUSE;
    buffer_printf(&key, "\n%s", finding->at.bytes);
    size_t *repeats = is_crowding ? of_cause : counter(findings, &key);
    buffer_free(&key);
    if (!of_cause || !repeats)
        return false;

    if (*repeats == 0) {
        *repeats = 1;
        (*of_cause)++;
        contract_findings_add(&findings->kept, *finding);
        if (is_null)
            findings->null_count++;
    }
    return !findings->kept.arena.failed;
}

static bool have_one_cause(const ContractFinding *left, const ContractFinding *right) {
    Buffer keys[2] = {0};
    buffer_add_finding_cause(&keys[0], left);
    buffer_add_finding_cause(&keys[1], right);
    bool same = text_equals(buffer_text(&keys[0]), buffer_text(&keys[1]));
    buffer_free(&keys[0]);
    buffer_free(&keys[1]);
    return same;
}

static bool is_first_of_cause(const ContractFinding *findings, size_t index) {
    for (size_t earlier = 0; earlier < index; earlier++)
        if (have_one_cause(&findings[earlier], &findings[index]))
            return false;
    return true;
}

static void add_finding(Buffer *out, const ContractFinding *finding) {
    buffer_printf(out, "%s: %s", finding->operation.bytes, finding->message.bytes);
    if (finding->place) {
        buffer_add_string(out, "\n  described at ");
        buffer_add_document_place(out, finding->place);
    }
    if (finding->repetition.length > 0)
        buffer_add(out, finding->repetition);
    buffer_add_string(out, "\n  to accept it, add to `allow` in [openapi]: ");
    buffer_add_allowance_for(out, finding);
}

// Adds the first finding of each cause, of the nulls or of the rest, while there is room. Counts all causes.
static void add_causes(Buffer *out, const ContractFindings *kept, bool of_nulls, size_t *count) {
    for (size_t index = 0; index < kept->list.count; index++) {
        const ContractFinding *finding = &kept->list.items[index];
        if ((finding->kind == FINDING_NULL) != of_nulls || !is_first_of_cause(kept->list.items, index))
            continue;
        if (*count < DESCRIBED_IN_MESSAGE) {
            buffer_add_string(out, *count > 0 ? "\n" : "");
            add_finding(out, finding);
        }
        (*count)++;
    }
}

void buffer_add_findings(Buffer *out, const FindingLog *findings) {
    out->failed |= findings->kept.arena.failed;
    size_t causes = 0;
    add_causes(out, &findings->kept, false, &causes);
    add_causes(out, &findings->kept, true, &causes);

    size_t others = findings->left_out;
    if (causes > DESCRIBED_IN_MESSAGE)
        others += causes - DESCRIBED_IN_MESSAGE;
    if (others > 0)
        buffer_printf(out, "\nand %zu more", others);
    if (findings->null_count > 0)
        buffer_add_string(out, "\nto describe a null, give its property `nullable: true` (in Swagger 2.0, "
                               "`x-nullable: true`); to accept all, allow { kind = \"null\" }");
}

void finding_log_clear(FindingLog *findings) {
    contract_findings_free(&findings->kept);
    table_free(&findings->seen);
    *findings = (FindingLog){0};
}
