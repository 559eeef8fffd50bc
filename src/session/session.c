#include "session/session.h"

#include "base/utf8.h"
#include "session/state.h"

static void capture_line(void *host, Text line) {
    Session *session = host;
    output_add_line(&session->output, line, secrets_reach(session->options.secrets));
}

Session *session_create(Runtime *runtime, const SessionOptions *options) {
    Session *session = malloc(sizeof *session);
    if (!session)
        return NULL;
    *session = (Session){.runtime = runtime, .options = *options, .http_defaults = options->http_defaults};
    session->vm = vm_create(&(VmOptions){.programs = runtime->programs,
                                         .memory_limit = options->memory_limit,
                                         .host = session,
                                         .print = capture_line,
                                         .watch = session_learn_watched});
    if (session->vm)
        return session;
    free(session);
    return NULL;
}

static void release_values(Session *session) {
    Heap *heap = vm_heap(session->vm);
    for (size_t index = 0; index < session->callbacks.count; index++)
        value_release(heap, session->callbacks.items[index].function);
    heap_unreserve(heap, session->callbacks.count * sizeof(TeardownCallback));
    heap_unreserve(heap, session->reserved_for_secrets);
    heap_unreserve(heap, session->reserved_for_resources);
    session_drop_unread_bodies(session);
    value_release(heap, session->last_watched);
}

void session_destroy(Session *session) {
    if (!session)
        return;
    // Script values may point into the resources and the log, so they go first.
    release_values(session);
    vm_destroy(session->vm);
    for (size_t index = session->resources.count; index-- > 0;) {
        Resource resource = session->resources.items[index];
        if (resource.kind->close)
            resource.kind->close(resource.state);
        free(resource.state);
    }

    LIST_FREE(&session->callbacks);
    LIST_FREE(&session->resources);
    LIST_FREE(&session->unread_bodies);
    LIST_FREE(&session->own_variables);
    output_free(&session->output);
    finding_log_clear(&session->findings);
    arena_free(&session->service.arena);
    exchange_log_free(&session->exchanges);
    activity_log_clear(&session->activities);
    differences_free(&session->differences);
    cuts_free(&session->cuts);
    free(session);
}

void session_set_contract(Session *session, const Contract *contract) {
    session->contract = contract;
}

Vm *session_vm(Session *session) {
    return session->vm;
}

const struct HttpDefaults *session_http_defaults(const Session *session) {
    return session->http_defaults;
}

bool session_add_own_variables(Session *session, Value map) {
    return LIST_PUSH(&session->own_variables, map) && vm_add_constants(session->vm, map);
}

void *session_open_resource(Session *session, const ResourceKind *kind) {
    void *state = calloc(1, kind->size);
    if (state && LIST_PUSH(&session->resources, (Resource){kind, state}))
        return state;
    free(state);
    heap_fail(vm_heap(session->vm), FAULT_MEMORY);
    return NULL;
}

void *session_resource(Session *session, const ResourceKind *kind) {
    for (size_t index = 0; index < session->resources.count; index++)
        if (session->resources.items[index].kind == kind)
            return session->resources.items[index].state;
    return session_open_resource(session, kind);
}

bool session_count_resource(Session *session, size_t *counted, size_t size) {
    Heap *heap = vm_heap(session->vm);
    heap_unreserve(heap, *counted);
    session->reserved_for_resources -= *counted;
    *counted = 0;
    if (!heap_reserve(heap, size))
        return false;
    session->reserved_for_resources += size;
    *counted = size;
    return true;
}

bool session_pop_callback(Session *session, Value *callback, bool *always) {
    if (session->callbacks.count == 0)
        return false;
    TeardownCallback latest = session->callbacks.items[--session->callbacks.count];
    heap_unreserve(vm_heap(session->vm), sizeof latest);
    *callback = latest.function;
    *always = latest.always;
    return true;
}

size_t session_callback_count(const Session *session) {
    return session->callbacks.count;
}

void session_print(Session *session, Text line) {
    Buffer repaired = {0};
    buffer_add_repaired(&repaired, line);
    capture_line(session, buffer_text(&repaired));
    session->output.text.failed |= repaired.failed;
    buffer_free(&repaired);
}

void session_mark_failure(Session *session) {
    if (session->failed)
        return;
    session->failed = true;
    ExchangeLog *log = &session->exchanges;
    size_t subject = vm_failure_subject(session->vm);
    LogEntry *entry = subject > session->forgotten_exchanges ? exchange_log_find(log, NULL, subject) : NULL;
    if (!entry && log->latest_count > 0)
        entry = log->newest;
    session->failing = log_entry_hold(entry);
}

// A failure that came first stays the verdict, and this one is added as a warning. `subject` may be NULL.
static void record_late_failure(Session *session, Verdict *verdict, const Buffer *error, LogEntry *subject) {
    Remark remark = {TEXT(""), text_of(error_message(error))};
    if (status_is_red(verdict->status) || verdict->interrupted) {
        verdict_warn(verdict, remark);
        return;
    }
    verdict_set(verdict, STATUS_FAILED, remark, NULL);
    session_mark_failure(session);
    if (subject) {
        exchange_log_release(&session->exchanges, session->failing);
        session->failing = log_entry_hold(subject);
    }
}

static void judge_findings(Session *session, Verdict *verdict) {
    const FindingLog *findings = &session->findings;
    bool is_test = session->options.test_id != NULL;
    if (!is_test || (findings->kept.list.count == 0 && !findings->kept.arena.failed))
        return;
    Buffer message = {0};
    buffer_add_findings(&message, findings);
    record_late_failure(session, verdict, &message, session->first_with_finding);
    buffer_free(&message);
}

void session_finish(Session *session, Verdict *verdict) {
    for (size_t index = session->resources.count; index-- > 0;) {
        Resource resource = session->resources.items[index];
        Buffer error = {0};
        if (resource.kind->finish && !resource.kind->finish(session, resource.state, &error))
            record_late_failure(session, verdict, &error, NULL);
        buffer_free(&error);
    }
    judge_findings(session, verdict);
}

void session_clear_record(Session *session) {
    output_free(&session->output);
    session->output = (Output){0};
    differences_clear(&session->differences);
    finding_log_clear(&session->findings);
    activity_log_clear(&session->activities);

    ExchangeLog *log = &session->exchanges;
    if (log->latest_count > 0)
        session->forgotten_exchanges = log->newest->exchange.number;
    exchange_log_trim(log, 0);
    exchange_log_release(log, session->failing);
    session->failing = NULL;
    exchange_log_release(log, session->first_with_finding);
    session->first_with_finding = NULL;
    session->failed = false;
}
