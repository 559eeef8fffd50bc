// Holding a session's exchanges against the suite's OpenAPI description.
//
// A finding never interrupts a script, which may have cleanup still to register. It is logged, and fails the
// test once all its scripts have run.
#include "base/dotted_path.h"
#include "secrets/names.h"
#include "secrets/needles.h"
#include "session/described_secrets.h"
#include "session/state.h"

static bool note_base_url(void *found, Text name, Value value) {
    if (text_is(name, "base_url"))
        *(Value *)found = value;
    return true;
}

// The suite's own variable comes first, since a function may have a parameter of that name for another host.
const Url *session_find_service(Session *session) {
    Value value = vm_constant(session->vm, TEXT("base_url"));
    if (value.type == TYPE_UNIT && !vm_visit_variables(session->vm, note_base_url, &value))
        return NULL;
    if (value.type != TYPE_STRING)
        return NULL;

    KnownService *known = &session->service;
    if (known->text.bytes && text_equals(known->text, value_text(value)))
        return &known->url;
    Buffer ignored = {0};
    arena_free(&known->arena);
    known->text = (Text){0};
    if (url_parse(&known->arena, NULL, value_text(value), &known->url, &ignored))
        known->text = arena_text(&known->arena, value_text(value));
    buffer_free(&ignored);
    return known->text.bytes ? &known->url : NULL;
}

// A style may have split the secret at any of these.
static bool add_pieces(Secrets *secrets, Text secret) {
    static const char delimiters[] = ",.;=| \t";
    size_t start = 0;
    for (size_t end = 0; end <= secret.length; end++) {
        if (end < secret.length && !strchr(delimiters, secret.bytes[end]))
            continue;
        Text piece = text_slice(secret, start, end);
        if (piece.length >= SHORTEST_NEEDLE && !secrets_add_fragment(secrets, piece))
            return false;
        start = end + 1;
    }
    return true;
}

// A finding quotes the items of a parameter one by one, where masking would not know them. And only the
// description tells that a segment of the path has a sensitive name.
static bool learn_from_parameter(Secrets *secrets, const ContractFinding *finding) {
    Text text = finding->parameter;
    Text rest = finding->at;
    Text name;
    if (text.length == 0 || !dotted_path_next(&rest, &name))
        return true;
    bool is_sensitive = name_is_sensitive(name, NAME_OF_MEMBER) && !header_is_cookie(name);
    if (is_sensitive && !(secrets_add_inferred(secrets, name, text) && secrets_add_quoted(secrets, text)))
        return false;

    Spans found = {0};
    secrets_find(secrets, text, false, &found);
    bool is_whole = !found.failed;
    for (size_t index = 0; is_whole && index < found.list.count; index++) {
        Span secret = found.list.items[index];
        is_whole = add_pieces(secrets, text_slice(text, secret.start, secret.end));
    }
    spans_free(&found);
    return is_whole;
}

void session_keep_finding(Session *session, const ContractFinding *finding, LogEntry *entry) {
    FindingLog *findings = &session->findings;
    size_t count_before = findings->kept.list.count;
    bool is_whole = finding_log_add(findings, finding);
    if (is_whole && findings->kept.list.count > count_before)
        is_whole = learn_from_parameter(session->options.secrets, finding);
    // A script could catch the error that a lack of memory raises, so the verdict must hear of it too.
    findings->kept.arena.failed |= !is_whole;
    if (!session->first_with_finding)
        session->first_with_finding = log_entry_hold(entry);
}

static void learn_from_path(void *context, const Operation *operation, Text path) {
    Session *session = context;
    session->findings.kept.arena.failed |=
        !secrets_learn_path(session->options.secrets, operation->path, path);
}

bool session_check_exchange(Session *session, const Exchange *exchange, bool *has_findings) {
    *has_findings = false;
    if (!session->contract || !session->contract->description)
        return true;
    if (!secrets_learn_api_keys(session->options.secrets, session->contract->description, exchange))
        return false;
    if (exchange->is_exempt)
        return true;
    ContractFindings found = {0};
    CheckTerms terms = {session_find_service(session), session->options.memory_limit,
                        vm_heap(session->vm)->deadline, learn_from_path, session};
    contract_check(session->contract, exchange, terms, &found);
    *has_findings = found.list.count > 0;
    if (session->diverted_findings) {
        *session->diverted_findings = found;
        return !found.arena.failed;
    }

    Arena *kept = &session->findings.kept.arena;
    kept->failed |= found.arena.failed;
    for (size_t index = 0; !kept->failed && index < found.list.count; index++)
        session_keep_finding(session, &found.list.items[index], session->exchanges.newest);
    contract_findings_free(&found);
    return !kept->failed;
}
