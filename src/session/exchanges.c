// What a session does with each exchange that its client finishes: it logs it, holds it to the OpenAPI
// description, and learns the secrets.
//
// Searching a large body costs about as much as parsing it, and is wasted on a test that passes and shows
// nothing. So such a response is only kept from being freed, and is searched if something must be masked, or
// when too many have piled up. A file that a script reads is treated the same way.
#include "http/client.h"
#include "secrets/learning.h"
#include "session/state.h"

// A body up to this size is searched at once.
enum { SMALL_BODY_LIMIT = 8 << 10 };
// Unread bodies count against the memory limit, so together they may take only a part of it.
enum { UNREAD_SHARE_OF_MEMORY = 16 };

static bool exchange_finished(void *context, const Exchange *exchange) {
    Session *session = context;
    Secrets *secrets = session->options.secrets;
    bool has_findings = false;
    if (!secrets_learn_exchange(secrets, exchange) || !exchange_log_add(&session->exchanges, exchange) ||
        !session_check_exchange(session, exchange, &has_findings))
        return false;

    // A finding quotes from the body.
    bool is_searched_now = has_findings || exchange->response.body.length <= SMALL_BODY_LIMIT;
    return (!is_searched_now || secrets_learn_body(secrets, &exchange->response, exchange->status)) &&
           session_reserve_for_secrets(session);
}

static void close_client(void *state) {
    HttpClient **client = (HttpClient **)state;
    if (*client)
        http_client_destroy(*client);
}

static const ResourceKind client_resource = {.size = sizeof(HttpClient *), .close = close_client};

HttpClient *session_client(Session *session) {
    // By now the responses of the last send hold their exchanges.
    exchange_log_trim(&session->exchanges, EXCHANGE_LOG_LIMIT);

    HttpClient **client = (HttpClient **)session_resource(session, &client_resource);
    if (!client)
        return NULL;
    if (!*client)
        *client =
            http_client_create(session->runtime->http, session->options.cookies, exchange_finished, session);
    if (!*client)
        heap_fail(vm_heap(session->vm), FAULT_MEMORY);
    return *client;
}

const Exchange *session_latest_exchange(const Session *session) {
    return &session->exchanges.newest->exchange;
}

// A failing assertion's response may be freed, as its function unwinds, before anybody asks for the exchange.
void session_release_exchange(Session *session, LogEntry *entry) {
    size_t subject = vm_failure_subject(session->vm);
    if (subject == 0)
        subject = vm_current_subject(session->vm);

    if (entry && entry->exchange.number == subject) {
        exchange_log_release(&session->exchanges, session->last_subject);
        session->last_subject = entry;
    } else {
        exchange_log_release(&session->exchanges, entry);
    }
}

void session_drop_unread_bodies(Session *session) {
    for (size_t index = 0; index < session->unread_bodies.count; index++)
        value_release(vm_heap(session->vm), session->unread_bodies.items[index].owner);
    session->unread_bodies.count = 0;
    session->unread_size = 0;
}

bool session_read_unread_bodies(Session *session) {
    for (size_t index = 0; index < session->unread_bodies.count; index++) {
        const UnreadBody *body = &session->unread_bodies.items[index];
        if (!secrets_learn_body(session->options.secrets, &body->message, body->status))
            return false;
    }
    session_drop_unread_bodies(session);
    return true;
}

void session_note_growth(Session *session, size_t size) {
    if (session->unread_bodies.count > 0)
        session->unread_size += size;
}

bool session_note_response(Session *session, Value owner, Message message, int status) {
    if (message.body.length <= SMALL_BODY_LIMIT)
        return true;
    Heap *heap = vm_heap(session->vm);
    if (!LIST_PUSH(&session->unread_bodies, (UnreadBody){owner, message, status}))
        return heap_fail(heap, FAULT_MEMORY);
    value_retain(owner);
    session->unread_size += message.body.length;

    if (session->unread_size <= heap->limit / UNREAD_SHARE_OF_MEMORY)
        return true;
    return (session_read_unread_bodies(session) || heap_fail(heap, FAULT_MEMORY)) &&
           session_reserve_for_secrets(session) && heap_poll(heap);
}

bool session_note_file(Session *session, Value content) {
    Message message = {.body = value_text(content)};
    // A binary file is read to be sent, and is searched then.
    if (text_has_byte(message.body, '\0'))
        return true;
    if (message.body.length > SMALL_BODY_LIMIT)
        return session_note_response(session, content, message, 0);
    if (!secrets_learn_body(session->options.secrets, &message, 0))
        return heap_fail(vm_heap(session->vm), FAULT_MEMORY);
    return session_reserve_for_secrets(session);
}
