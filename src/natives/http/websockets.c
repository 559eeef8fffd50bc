// `.websocket()`, and the WebSocket that scripts hold.
#include "http/websocket.h"
#include "natives/assert/comparison.h"
#include "natives/assert/failure.h"
#include "natives/http/request.h"
#include "natives/http/sending.h"
#include "natives/natives.h"
#include "natives/options.h"
#include "secrets/learning.h"
#include "session/showing.h"
#include "session/state.h"
#include "wire/upgrade.h"

#include <stdio.h>

enum { CODE_NORMAL = 1000, SHOWN_MESSAGES = 5, SHOWN_CHARACTERS = 300 };

// The resource

typedef struct {
    WebSocket *socket;
    size_t number;  // among the session's, from 1
    size_t counted; // against the memory limit
    bool closed_by_script;
    bool end_is_noted;
} Connection;

static void close_connection(void *state) {
    websocket_destroy(((Connection *)state)->socket);
}

static const ResourceKind connection_resource = {.size = sizeof(Connection), .close = close_connection};

typedef struct {
    Host host;
    Connection *connection;
} ConnectionHandle;

const HostClass websocket_class = {
    .name = "WebSocket", .type = TYPE_WEBSOCKET, .size = sizeof(ConnectionHandle)};

static Connection *receiver(const Call *call) {
    return ((ConnectionHandle *)call->arguments[0].host)->connection;
}

// Logging

// Logs "socket 1 sent: hello". `content` may have NULL bytes.
static bool note(Call *call, const Connection *connection, const char *event, Text content) {
    char line[96];
    (void)snprintf(line, sizeof line, "socket %zu %s%s", connection->number, event, content.bytes ? ":" : "");
    Passage words[] = {{text_of(line), TEXT_SOURCE}, {content, TEXT_DATA}};
    Activity activity = {ACTIVITY_MESSAGE, words, content.bytes ? 2 : 1};
    return session_note_activity(call_session(call), &activity) &&
           heap_charge(call->heap, 1 + (content.length / 16));
}

static bool note_close(Call *call, const Connection *connection, const char *verb, int code, Text reason) {
    char event[48];
    (void)snprintf(event, sizeof event, "%s close %d", verb, code);
    return note(call, connection, event, reason.length > 0 ? reason : (Text){0});
}

// After every use of the socket. False if the attempt must stop.
static bool take_stock(Call *call, Connection *connection) {
    WebSocketEnd end = websocket_end(connection->socket);
    if (end.state == WEBSOCKET_NO_MEMORY)
        return heap_fail(call->heap, FAULT_MEMORY);
    size_t size = sizeof *connection + websocket_size(connection->socket);
    return session_count_resource(call_session(call), &connection->counted, size) && heap_poll(call->heap);
}

// Once the script has had every message that came before the end.
static bool note_end(Call *call, Connection *connection) {
    WebSocketEnd end = websocket_end(connection->socket);
    if (end.state == WEBSOCKET_OPEN || connection->end_is_noted)
        return true;
    connection->end_is_noted = true;
    if (end.state == WEBSOCKET_CLOSED)
        return note_close(call, connection, "received", end.code, end.reason);
    if (end.state == WEBSOCKET_DROPPED)
        return note(call, connection, "lost its connection", (Text){0});
    return note(call, connection, "was given up", end.reason);
}

static void explain_end(WebSocketEnd end, Buffer *out) {
    if (end.state == WEBSOCKET_BROKEN) {
        buffer_add(out, end.reason);
    } else if (end.state == WEBSOCKET_CLOSED) {
        buffer_printf(out, "the server closed the WebSocket with code %d", end.code);
        if (end.reason.length > 0)
            buffer_printf(out, " (%.*s)", TEXT_ARGUMENTS(end.reason));
    } else {
        buffer_add_string(out, "the WebSocket's connection was dropped without a close");
    }
}

// Opening

static bool fail_upgrade(Call *call) {
    const Exchange *exchange = session_latest_exchange(call_session(call));
    Buffer *cause = call_buffer(call);
    buffer_add(cause, exchange->error);

    // The whole response is among the failure's requests. Of a body that was cut, even the start may be half
    // a secret.
    Buffer decoded = {0};
    Text body = text_trim(message_text(&exchange->response, &decoded));
    bool is_whole = exchange->response.body.length == exchange->response.body_size;
    if (body.length > 0 && is_whole && !text_is_binary(body)) {
        buffer_add_string(cause, "\n  ");
        failure_add_start(call, body, SHOWN_CHARACTERS, cause);
    }
    buffer_free(&decoded);
    return call_fail_request(call, buffer_text(cause));
}

static size_t count_connections(const Session *session) {
    for (size_t index = session->resources.count; index-- > 0;)
        if (session->resources.items[index].kind == &connection_resource)
            return ((const Connection *)session->resources.items[index].state)->number;
    return 0;
}

// The socket is taken, even if this fails.
static bool adopt(Call *call, WebSocket *socket) {
    Session *session = call_session(call);
    size_t number = count_connections(session) + 1;
    Connection *connection = session_open_resource(session, &connection_resource);
    if (!connection) {
        websocket_destroy(socket);
        return false;
    }
    *connection = (Connection){socket, number};

    ConnectionHandle *handle = host_new(call->heap, &websocket_class, &call->result);
    if (handle)
        handle->connection = connection;
    return handle && note(call, connection, "opened", session_latest_exchange(session)->url) &&
           take_stock(call, connection);
}

static bool upgrade_with(Call *call, Arena *arena) {
    HttpRequest request;
    if (!request_assemble(call, request_of(call->arguments[0]), arena, &request))
        return false;
    if (!text_is(request.method, "GET") || request.body.bytes)
        return vm_throw(call->vm, "only a GET with no body can be upgraded to a WebSocket");
    Buffer *error = call_buffer(call);
    if (!upgrade_prepare(&request, arena, error))
        return error->length > 0 ? vm_throw_buffer(call->vm, error) : heap_fail(call->heap, FAULT_MEMORY);
    HttpClient *client = session_client(call_session(call));
    if (!client)
        return false;

    HttpTerms terms = call_terms(call);
    WebSocket *socket;
    vm_note_subject(call->vm, 0);
    HttpResult result = websocket_open(client, &request, &terms, &socket);
    if (result == HTTP_OK)
        return adopt(call, socket);
    if (result == HTTP_FAILED)
        return heap_poll(call->heap) && fail_upgrade(call);
    return call_check_result(call, result);
}

static bool upgrade(Call *call) {
    Arena arena = call_arena(call);
    bool upgraded = upgrade_with(call, &arena);
    arena_free(&arena);
    return upgraded;
}

static bool get_protocol(Call *call) {
    Text protocol = websocket_protocol(receiver(call)->socket);
    if (protocol.length == 0)
        return vm_absent_text(call->vm, &call->result);
    return string_new_repaired(call->heap, protocol, &call->result);
}

// Sending

static WebSocketWait wait_until(const Call *call, Deadline until) {
    return (WebSocketWait){until, heap_buffer(call->heap).limit};
}

static bool send_message(Call *call, Text bytes, bool is_text) {
    Connection *connection = receiver(call);
    if (connection->closed_by_script)
        return vm_throw(call->vm, "cannot send: the script has closed this WebSocket");
    WebSocketWait wait = wait_until(call, call->heap->deadline);
    bool is_sent = websocket_send(connection->socket, bytes, is_text, &wait);
    if (!note(call, connection, is_sent ? "sent" : "could not send", bytes) || !take_stock(call, connection))
        return false;
    if (is_sent)
        return true;

    Buffer message = {0};
    buffer_add_string(&message, "cannot send: ");
    explain_end(websocket_end(connection->socket), &message);
    vm_throw_buffer(call->vm, &message);
    buffer_free(&message);
    return false;
}

static bool send_plain(Call *call) {
    return send_message(call, value_text(call->arguments[1]), call->arguments[1].type == TYPE_STRING);
}

static bool send_json(Call *call) {
    Buffer *json = call_buffer(call);
    Buffer error = {0};
    bool written = value_to_json(call->heap, call->arguments[1], false, json, &error);
    if (!written)
        vm_throw_buffer(call->vm, &error);
    buffer_free(&error);
    return written && send_message(call, buffer_text(json), true);
}

// The others are reserved, or stand for a close that had no code.
static bool may_be_sent(int64_t code) {
    return (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014) || (code >= 3000 && code <= 4999);
}

// Closing what is closed already is no error, so that a teardown need not know.
static bool send_close(Call *call) {
    Connection *connection = receiver(call);
    int64_t code = call->count > 1 ? call->arguments[1].integer : CODE_NORMAL;
    Text reason = call->count > 2 ? value_text(call->arguments[2]) : TEXT("");
    if (!may_be_sent(code))
        return vm_throw(call->vm, "a close code must be from 1000 to 1003, 1007 to 1014, or 3000 to 4999");
    if (reason.length > WEBSOCKET_REASON_LIMIT)
        return vm_throw(call->vm, "the reason for a close can have at most %d bytes", WEBSOCKET_REASON_LIMIT);
    if (connection->closed_by_script)
        return true;

    connection->closed_by_script = true;
    WebSocketWait wait = wait_until(call, call->heap->deadline);
    if (websocket_send_close(connection->socket, (int)code, reason, &wait) &&
        !note_close(call, connection, "sent", (int)code, reason))
        return false;
    return take_stock(call, connection);
}

// Receiving

// One call of `receive`, `receive_json` or `closed`.
typedef struct {
    Call *call;
    Connection *connection;
    WebSocketWait wait;
    // These are the call's slots. A closure in the pattern might assign to the variables of the arguments.
    Value *duration;
    Value *pattern; // unit if there is none
    Value *message; // the latest, as a string or a blob; unit if no more came
    Value *passed;  // an array of the last few that were passed over
    size_t passed_count;
} Receiving;

static bool start_receiving(Call *call, Receiving *receiving) {
    *receiving = (Receiving){.call = call, .connection = receiver(call)};
    receiving->duration = call_slot(call);
    receiving->pattern = call_slot(call);
    receiving->message = call_slot(call);
    receiving->passed = call_slot(call);
    *receiving->duration = value_retain(call->arguments[1]);
    if (call->count > 2)
        *receiving->pattern = value_retain(call->arguments[2]);
    return call_read_patience(call, *receiving->duration, &receiving->wait.until);
}

static bool take_message(Receiving *receiving) {
    Call *call = receiving->call;
    Connection *connection = receiving->connection;
    value_replace(call->heap, receiving->message, value_unit());
    receiving->wait.memory = heap_buffer(call->heap).limit;
    WebSocketMessage message;
    if (!websocket_receive(connection->socket, &receiving->wait, &message))
        return take_stock(call, connection) && note_end(call, connection);

    Text bytes = buffer_text(&message.bytes);
    bool taken = note(call, connection, "received", bytes) && take_stock(call, connection);
    if (taken && message.is_text)
        taken = string_new(call->heap, bytes, receiving->message);
    else if (taken)
        taken = blob_new(call->heap, bytes, receiving->message);
    buffer_free(&message.bytes);
    return taken;
}

static bool pass_over(Receiving *receiving) {
    Heap *heap = receiving->call->heap;
    if (receiving->passed_count == 0 && !array_new(heap, SHOWN_MESSAGES, receiving->passed))
        return false;
    receiving->passed_count++;
    Array *passed = receiving->passed->array;
    if (passed->count == SHOWN_MESSAGES && !array_splice(heap, passed, 0, 1, NULL, 0))
        return false;
    return array_push(heap, passed, value_take(receiving->message));
}

static void add_message(Call *call, Value message, Buffer *out) {
    buffer_add_string(out, "\n  ");
    if (message.type == TYPE_STRING)
        failure_add_start(call, value_text(message), SHOWN_CHARACTERS, out);
    else
        buffer_printf(out, "(%u byte%s of binary data)", message.string->length,
                      message.string->length == 1 ? "" : "s");
}

static bool fail_to_come(const Receiving *receiving, const char *awaited) {
    Call *call = receiving->call;
    Buffer *out = failure_start(call);
    buffer_printf(out, "no %s came", awaited);
    WebSocketEnd end = websocket_end(receiving->connection->socket);
    if (end.state == WEBSOCKET_OPEN)
        buffer_printf(out, " within %s", receiving->duration->string->bytes);
    if (receiving->pattern->type != TYPE_UNIT) {
        buffer_add_string(out, " that matches ");
        if (!failure_add_value(call, *receiving->pattern, out))
            return false;
    }
    if (end.state != WEBSOCKET_OPEN) {
        buffer_add_string(out, ": ");
        explain_end(end, out);
    }

    size_t count = receiving->passed_count;
    if (count > 0)
        buffer_printf(out, "; %zu %s passed over:", count, count == 1 ? "message was" : "messages were");
    if (count > SHOWN_MESSAGES)
        buffer_add_string(out, "\n  " ELLIPSIS);
    for (uint32_t index = 0; count > 0 && index < receiving->passed->array->count; index++)
        add_message(call, receiving->passed->array->items[index], out);
    return vm_throw_buffer(call->vm, out);
}

// Sets the call's result from the message. One that is no JSON is an error, unless a pattern may pass over
// it.
static bool read_as_json(const Receiving *receiving, bool *is_read) {
    Call *call = receiving->call;
    Text text = value_text(*receiving->message);
    Buffer error = {0};
    if (utf8_valid_length(text) < text.length)
        *is_read = fail_with(&error, "it is not UTF-8");
    else
        *is_read = value_from_json(call->heap, text, &call->result, &error);

    bool is_no_json = !*is_read && error.length > 0;
    bool may_go_on = *is_read || (is_no_json && receiving->pattern->type != TYPE_UNIT);
    if (is_no_json && !may_go_on) {
        Buffer *out = call_buffer(call);
        buffer_printf(out, "the message is not valid JSON: %s", error_message(&error));
        add_message(call, *receiving->message, out);
        vm_throw_buffer(call->vm, out);
    }
    buffer_free(&error);
    return may_go_on;
}

static bool receive_as(Call *call, bool as_json) {
    Receiving receiving;
    if (!start_receiving(call, &receiving))
        return false;
    while (take_message(&receiving)) {
        if (receiving.message->type == TYPE_UNIT)
            return fail_to_come(&receiving, "message");

        bool fits = true;
        if (!as_json)
            call->result = value_retain(*receiving.message);
        else if (!read_as_json(&receiving, &fits))
            return false;
        bool has_pattern = receiving.pattern->type != TYPE_UNIT;
        if (fits && has_pattern &&
            !compare_quietly(call, COMPARE_PATTERN, call->result, *receiving.pattern, &fits))
            return false;
        if (fits)
            return true;

        value_replace(call->heap, &call->result, value_unit());
        if (!pass_over(&receiving))
            return false;
    }
    return false;
}

static bool receive_plain(Call *call) {
    if (call->count > 2 && call->arguments[2].type == TYPE_MAP) {
        vm_throw(call->vm, "`receive` gives a string or a blob, which no map matches; use `receive_json`");
        vm_mark_slip(call->vm);
        return false;
    }
    return receive_as(call, false);
}

static bool receive_json(Call *call) {
    return receive_as(call, true);
}

static bool await_close(Call *call) {
    Receiving receiving;
    if (!start_receiving(call, &receiving) || !take_message(&receiving))
        return false;
    while (receiving.message->type != TYPE_UNIT)
        if (!pass_over(&receiving) || !take_message(&receiving))
            return false;

    WebSocketEnd end = websocket_end(receiving.connection->socket);
    if (end.state != WEBSOCKET_CLOSED)
        return fail_to_come(&receiving, "close");
    return map_new(call->heap, 2, &call->result) &&
           map_set_text(call->heap, call->result.map, TEXT("code"), value_int(end.code)) &&
           map_set_string(call->heap, call->result.map, "reason", end.reason);
}

#define PATTERN "pattern: string|blob|number|bool|array|map|Pattern|Fn"

static const Native rows[] = {
    {"websocket(request: Request) -> WebSocket", upgrade, NATIVE_ACTS,
     "Upgrades a GET, to an `http`, `https`, `ws` or `wss` URL. The socket stays open until the test ends. A "
     "refusal, or a redirect, is an error."},
    {"protocol(socket: WebSocket) -> string", get_protocol, NATIVE_PROPERTY,
     "The subprotocol that the server chose from the request's `sec-websocket-protocol`, or `\"\"`."},
    {"send(socket: WebSocket, message: string|blob)", send_plain, NATIVE_ACTS,
     "Sends a string as a text message, or a blob as a binary one."},
    {"send_json(socket: WebSocket, value: any)", send_json, NATIVE_ACTS,
     "Sends compact JSON as a text message."},
    {"receive(socket: WebSocket, duration: string) -> string|blob", receive_plain, NATIVE_ACTS,
     "The next message, waiting that long for it. It fails if none comes, or the socket closes."},
    {"receive(socket: WebSocket, duration: string, " PATTERN ") -> string|blob", receive_plain,
     NATIVE_ACTS | NATIVE_CALLS_BACK, "The next message that matches. Those before it are dropped."},
    {"receive_json(socket: WebSocket, duration: string) -> any", receive_json, NATIVE_ACTS,
     "The next message, read as JSON."},
    {"receive_json(socket: WebSocket, duration: string, " PATTERN ") -> any", receive_json,
     NATIVE_ACTS | NATIVE_CALLS_BACK,
     "The next message that is JSON and matches. Those before it are dropped."},
    {"close(socket: WebSocket)", send_close, NATIVE_ACTS,
     "Sends a close with code 1000, and does not wait for the server's. Closing again does nothing."},
    {"close(socket: WebSocket, code: int)", send_close, NATIVE_ACTS, "The same, with another code."},
    {"close(socket: WebSocket, code: int, reason: string)", send_close, NATIVE_ACTS,
     "The same, with a reason."},
    {"closed(socket: WebSocket, duration: string) -> map", await_close, NATIVE_ACTS,
     "Waits for the server's close, dropping the messages before it, and gives `#{ code, reason }`. It fails "
     "if the connection is dropped without one."},
};

const NativeTable websocket_natives = {"WebSocket", rows, COUNT_OF(rows)};
