#include "natives/http/unsent.h"

#include "secrets/learning.h"
#include "secrets/names.h"
#include "session/state.h"

typedef struct PendingSteps {
    Secrets *secrets;
    Request *latest;
    bool failed; // memory ran out while a step was freed, where that could not be reported
} PendingSteps;

static bool learn_step(Secrets *secrets, StepKind kind, Header field) {
    switch (kind) {
    case STEP_HEADER:
        return secrets_learn_headers(secrets, (Headers){&field, 1});
    case STEP_COOKIE:
        return secrets_add_inferred(secrets, field.name, field.value);
    case STEP_PART: {
        Text disposition = text_slice(field.name, 0, text_find(field.name, TEXT("\r\n")));
        Text name = header_parameter(disposition, TEXT("name"));
        return !name_is_sensitive(name, NAME_OF_MEMBER) || secrets_add_inferred(secrets, name, field.value);
    }
    case STEP_QUERY: {
        Buffer query = {0};
        buffer_add_byte(&query, '?');
        buffer_add(&query, field.value);
        bool learnt = !query.failed && secrets_learn_text(secrets, buffer_text(&query), TEXT_DATA);
        buffer_free(&query);
        return learnt;
    }
    default:
        return secrets_learn_text(secrets, field.value, TEXT_DATA);
    }
}

static void unlink_step(Request *step) {
    if (step->later_pending)
        step->later_pending->earlier_pending = step->earlier_pending;
    else
        step->pending->latest = step->earlier_pending;
    if (step->earlier_pending)
        step->earlier_pending->later_pending = step->later_pending;
    step->pending = NULL;
}

void step_end_pending(Request *step) {
    PendingSteps *pending = step->pending;
    if (!pending)
        return;
    unlink_step(step);
    // The secrets of settings are learnt when those are checked.
    if (step->kind == STEP_CONFIG || step->value.type == TYPE_UNIT)
        return;
    Header field = {text_or_nothing(step->name), value_text(step->value)};
    pending->failed |= !learn_step(pending->secrets, step->kind, field);
}

static bool learn_pending(void *state) {
    PendingSteps *pending = state;
    while (pending->latest)
        step_end_pending(pending->latest);
    return !pending->failed;
}

static const ResourceKind pending_resource = {.size = sizeof(PendingSteps), .learn_secrets = learn_pending};

bool step_start_pending(Call *call, Request *step) {
    Session *session = call_session(call);
    PendingSteps *pending = session_resource(session, &pending_resource);
    if (!pending)
        return false;
    pending->secrets = session->options.secrets;
    step->pending = pending;
    step->later_pending = NULL;
    step->earlier_pending = pending->latest;
    if (pending->latest)
        pending->latest->later_pending = step;
    pending->latest = step;

    // This pays for the search, which can fail neither for time nor for the limit on memory.
    size_t size = step->kind == STEP_CONFIG ? 0 : text_or_nothing(step->value).length;
    return heap_charge(call->heap, size) &&
           (step->kind != STEP_TARGET || session_reserve_for_secrets(session));
}

void request_note_exchanged(Request *last) {
    for (Request *step = last; step->pending; step = request_of(step->previous)) {
        unlink_step(step);
        if (step->kind == STEP_TARGET)
            return;
    }
}

bool call_learn_refused(Call *call, StepKind kind, Header header) {
    return learn_step(call_session(call)->options.secrets, kind, header) ||
           heap_fail(call->heap, FAULT_MEMORY);
}
