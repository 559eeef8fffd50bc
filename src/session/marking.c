// How values become secret in a session, other than through its exchanges.
#include "secrets/learning.h"
#include "secrets/words.h"
#include "session/session.h"
#include "session/state.h"

#include <ctype.h>

bool session_reserve_for_secrets(Session *session) {
    size_t size = secrets_size(session->options.secrets);
    if (!heap_reserve(vm_heap(session->vm), size - session->reserved_for_secrets))
        return false;
    session->reserved_for_secrets = size;
    return true;
}

static bool check_size(Call *call, Text value) {
    return value.length <= SECRET_SIZE_LIMIT ||
           vm_throw(call->vm, "a secret of %zu bytes is larger than the limit of 256 KiB", value.length);
}

static bool account_for(Call *call, Text text, bool added) {
    if (!added)
        return heap_fail(call->heap, FAULT_MEMORY);
    return session_reserve_for_secrets(call_session(call)) && heap_charge(call->heap, 1 + text.length);
}

bool call_mark_secret(Call *call, Text value) {
    Secrets *secrets = call_session(call)->options.secrets;
    return check_size(call, value) && account_for(call, value, secrets_add(secrets, value));
}

bool call_infer_secret(Call *call, Text name, Text value) {
    Secrets *secrets = call_session(call)->options.secrets;
    return check_size(call, value) && account_for(call, value, secrets_add_inferred(secrets, name, value));
}

bool call_learn_secrets(Call *call, Text text) {
    return account_for(call, text, secrets_learn_text(call_session(call)->options.secrets, text, TEXT_DATA));
}

static bool learn_passages(Secrets *secrets, const Passage *passages, size_t count) {
    for (size_t index = 0; index < count; index++) {
        const Passage *passage = &passages[index];
        Header named = {passage->name, passage->text};
        bool learnt = named.name.length > 0 ? secrets_learn_headers(secrets, (Headers){&named, 1})
                                            : secrets_learn_text(secrets, passage->text, passage->kind);
        if (!learnt)
            return false;
    }
    return true;
}

bool session_note_activity(Session *session, const Activity *activity) {
    Secrets *secrets = session->options.secrets;
    bool noted = learn_passages(secrets, activity->words, activity->word_count) &&
                 learn_passages(secrets, activity->details, activity->detail_count) &&
                 activity_log_add(&session->activities, activity, secrets_reach(secrets));
    return noted ? session_reserve_for_secrets(session) : heap_fail(vm_heap(session->vm), FAULT_MEMORY);
}

static bool learn_script_variable(void *context, Text name, Value value) {
    const Session *session = context;
    return secrets_learn_variable(session->options.secrets, session->options.listed_secrets, name, value,
                                  VARIABLE_OF_SCRIPT);
}

// A passing `token` may be a piece of a text, as in `for token in line.split(" ")`. No service issues one
// that is a plain word or two.
static bool is_piece_of_text(Text name, Value value) {
    enum { LONGEST_PIECE = 15 };
    if (value.type != TYPE_STRING || !text_is(name, "token") || value_text(value).length > LONGEST_PIECE)
        return false;
    Text text = value_text(value);
    size_t letters = 0;
    for (size_t index = 0; index < text.length; index++) {
        char byte = text.bytes[index];
        letters = isalpha((unsigned char)byte) ? letters + 1 : 0;
        if (letters > LONGEST_WORD || (letters == 0 && byte != ' ' && byte != '+'))
            return false;
    }
    return true;
}

// A helper that takes a token is mostly given the same one at each call.
bool session_learn_watched(void *context, Text name, Value value) {
    Session *session = context;
    if (is_piece_of_text(name, value) && !table_get(&session->runtime->listed_variables, name))
        return true;
    bool is_data_object = value.type == TYPE_STRING || value.type == TYPE_ARRAY || value.type == TYPE_MAP;
    // What was just parsed has no name, and never comes again.
    if (is_data_object && name.length > 0) {
        Value last = session->last_watched;
        if (last.type == value.type && last.object == value.object &&
            name.bytes == session->last_watched_name)
            return true;
        value_replace(vm_heap(session->vm), &session->last_watched, value_retain(value));
        session->last_watched_name = name.bytes;
    }
    size_t size_before = secrets_size(session->options.secrets);
    return learn_script_variable(session, name, value) &&
           (secrets_size(session->options.secrets) == size_before || session_reserve_for_secrets(session));
}

bool session_learn_secrets(Session *session) {
    Secrets *secrets = session->options.secrets;
    for (size_t index = 0; index < session->resources.count; index++) {
        Resource resource = session->resources.items[index];
        if (resource.kind->learn_secrets && !resource.kind->learn_secrets(resource.state))
            return false;
    }
    for (size_t index = 0; index < session->own_variables.count; index++)
        if (!secrets_learn_variables(secrets, session->options.listed_secrets,
                                     session->own_variables.items[index], VARIABLE_OF_SUITE))
            return false;
    session->own_variables.count = 0;
    return vm_visit_variables(session->vm, learn_script_variable, session) &&
           session_read_unread_bodies(session);
}
