// `listen`, and the Listener that scripts hold.
//
// Requests arrive on the listener's own thread, which may touch nothing of the session. So whenever the
// script looks, and once more when it has run, those that are new are *noted*: searched for secrets, and
// logged.
#include "base/number.h"
#include "base/quantity.h"
#include "natives/assert/comparison.h"
#include "natives/assert/failure.h"
#include "natives/http/received.h"
#include "natives/http/rules.h"
#include "natives/options.h"
#include "secrets/learning.h"
#include "session/showing.h"
#include "session/state.h"
#include "wire/settings.h"

#include <errno.h>

enum {
    LISTENING_MEMORY_LIMIT = 128 << 20, // for the rules and requests of all of a session's listeners
    LISTENER_SIZE = 64 << 10,           // about what an idle one takes, with its thread
    HIGHEST_PORT = 65535,
    SHOWN_REQUESTS = 5,
    SHOWN_CHARACTERS = 200, // of a target, and of a body
};

// What a session's listeners share. It is opened before the first of them, and so closed after the last.
typedef struct {
    size_t memory_limit;
    atomic_size_t memory; // what is left of that
    // The session's client settings, with the listeners' ports among those that bypass the environment's
    // proxy.
    HttpSettings settings;
    HarnessPorts own_ports;
    LIST(int) ports;
} Listening;

typedef struct {
    Listener *listener; // NULL if it could not be opened
    const Listening *shared;
    Buffer url;
    size_t counted;    // against the memory limit
    LIST(bool) taken;  // by `next`; one for each request that has been noted
    size_t first_free; // all before it are taken
    size_t judged;     // the requests that an earlier `finish` has looked at
    bool told_of_limit;
} Inbox;

typedef struct {
    Host host;
    Inbox *inbox;
} InboxHandle;

static void describe_listener(const Host *host, Buffer *out) {
    buffer_printf(out, "Listener(%s)", buffer_string(&((const InboxHandle *)host)->inbox->url));
}

const HostClass listener_class = {
    .name = "Listener",
    .type = TYPE_LISTENER,
    .size = sizeof(InboxHandle),
    .describe = describe_listener,
};

static Inbox *receiver(const Call *call) {
    return ((InboxHandle *)call->arguments[0].host)->inbox;
}

// Noting

static bool note_request(Session *session, const Inbox *inbox, const ReceivedRequest *request) {
    Arena arena = {0};
    Headers headers = request->message.headers;
    Passage *details = ARENA_NEW(&arena, Passage, headers.count + 1);
    Text url = ARENA_JOIN(&arena, buffer_text(&inbox->url), request->target);
    const char *result =
        arena_printf(&arena, "-> %d%s", request->status, request->is_stray ? ", no rule matches" : "");
    if (arena.failed) {
        arena_free(&arena);
        return heap_fail(vm_heap(session->vm), FAULT_MEMORY);
    }

    size_t count = 0;
    for (; count < headers.count; count++)
        details[count] = (Passage){headers.items[count].value, TEXT_DATA, headers.items[count].name};
    Buffer decoded = {0};
    Text body = message_text(&request->message, &decoded);
    if (body.length > 0)
        details[count++] = (Passage){body, TEXT_DATA, .title = ""};

    Passage words[] = {{request->method, TEXT_SOURCE}, {url, TEXT_DATA}, {text_of(result), TEXT_SOURCE}};
    Activity activity = {ACTIVITY_REQUEST, words, COUNT_OF(words), details, count};
    bool noted = decoded.failed ? heap_fail(vm_heap(session->vm), FAULT_MEMORY)
                                : session_note_activity(session, &activity);
    buffer_free(&decoded);
    arena_free(&arena);
    return noted;
}

// False with the heap's fault set.
static bool note_next(Session *session, Inbox *inbox) {
    if (!note_request(session, inbox, listener_request(inbox->listener, inbox->taken.count)))
        return false;
    return LIST_PUSH(&inbox->taken, false) || heap_fail(vm_heap(session->vm), FAULT_MEMORY);
}

static bool explain_limit(const Inbox *inbox, ListenerRoom room, Buffer *error) {
    buffer_printf(error, "the listener at %s received more than the limit of ", buffer_string(&inbox->url));
    if (room == LISTENER_OUT_OF_REQUESTS)
        buffer_printf(error, "%d requests", LISTENER_REQUEST_LIMIT);
    else
        buffer_add_size(error, inbox->shared->memory_limit);
    return fail_with(error, ", and refused the rest");
}

// Notes all that have come. Past a limit some are missing, so nothing may be concluded from the others.
static bool catch_up(Call *call, Inbox *inbox) {
    ListenerState state = listener_state(inbox->listener);
    if (state.room != LISTENER_HAS_ROOM) {
        Buffer *message = call_buffer(call);
        explain_limit(inbox, state.room, message);
        vm_throw_buffer(call->vm, message);
        vm_mark_final(call->vm);
        return false;
    }
    while (inbox->taken.count < state.count)
        if (!note_next(call_session(call), inbox) || !heap_poll(call->heap))
            return false;
    return heap_poll(call->heap);
}

// The resources

static void add_start(Session *session, Text text, Buffer *out) {
    size_t end = utf8_character_start(text, SHOWN_CHARACTERS);
    cuts_add_excerpt(&session->cuts, session->options.secrets, text, (Span){0, end}, out);
}

static void add_request_line(Session *session, const ReceivedRequest *request, Buffer *out) {
    buffer_add_string(out, "\n  ");
    add_start(session, request->method, out);
    buffer_add_byte(out, ' ');
    add_start(session, request->target, out);
}

static bool check_for_strays(Session *session, Inbox *inbox, Buffer *error) {
    size_t count = 0;
    Buffer lines = {0};
    for (; inbox->judged < inbox->taken.count; inbox->judged++) {
        const ReceivedRequest *request = listener_request(inbox->listener, inbox->judged);
        if (!request->is_stray)
            continue;
        count++;
        if (count <= SHOWN_REQUESTS)
            add_request_line(session, request, &lines);
    }

    if (count > 0) {
        buffer_printf(error, "the listener at %s answered 404 to %zu request%s that no rule was left for:",
                      buffer_string(&inbox->url), count, count == 1 ? "" : "s");
        buffer_add_repaired(error, buffer_text(&lines));
    }
    if (count > SHOWN_REQUESTS)
        buffer_add_string(error, "\n  " ELLIPSIS);
    buffer_free(&lines);
    return count == 0;
}

// It goes on listening, since after `before_all` there is more to come.
static bool finish_inbox(Session *session, void *state, Buffer *error) {
    Inbox *inbox = state;
    if (!inbox->listener)
        return true;
    ListenerState now = listener_state(inbox->listener);
    while (inbox->taken.count < now.count)
        if (!note_next(session, inbox))
            return fail_out_of_memory(error);

    if (now.room != LISTENER_HAS_ROOM && !inbox->told_of_limit) {
        inbox->told_of_limit = true;
        return explain_limit(inbox, now.room, error);
    }
    return check_for_strays(session, inbox, error);
}

static void close_inbox(void *state) {
    Inbox *inbox = state;
    listener_close(inbox->listener);
    buffer_free(&inbox->url);
    LIST_FREE(&inbox->taken);
}

static void close_listening(void *state) {
    LIST_FREE(&((Listening *)state)->ports);
}

static const ResourceKind inbox_resource = {sizeof(Inbox), finish_inbox, close_inbox};
static const ResourceKind listening_resource = {.size = sizeof(Listening), .close = close_listening};

// Opening

// This and the next fail with the heap's fault set.
static Listening *start_listening(Call *call) {
    Listening *shared = session_resource(call_session(call), &listening_resource);
    if (shared && shared->memory_limit == 0) {
        shared->memory_limit =
            call->heap->limit < LISTENING_MEMORY_LIMIT ? call->heap->limit : LISTENING_MEMORY_LIMIT;
        atomic_init(&shared->memory, shared->memory_limit);
    }
    return shared;
}

static bool spare_from_proxy(Call *call, Listening *shared, int port) {
    SessionOptions *options = &call_session(call)->options;
    const HarnessPorts *inherited = shared->ports.count == 0 ? options->http->harness_ports : NULL;
    for (size_t index = 0; inherited && index < inherited->count; index++)
        if (!LIST_PUSH(&shared->ports, inherited->items[index]))
            return heap_fail(call->heap, FAULT_MEMORY);
    if (!LIST_PUSH(&shared->ports, port))
        return heap_fail(call->heap, FAULT_MEMORY);

    shared->own_ports = (HarnessPorts){shared->ports.items, shared->ports.count};
    shared->settings = *options->http;
    shared->settings.harness_ports = &shared->own_ports;
    options->http = &shared->settings;
    return true;
}

typedef struct {
    const char *host; // as the script wrote it
    int port;
} Address;

// Leaves alone what the options do not name.
static bool read_address(Call *call, Address *address) {
    const Value *port = NULL;
    const Value *host = NULL;
    const Option options[] = {
        {"port", TYPE_BIT(TYPE_INT) | TYPE_BIT(TYPE_STRING), "a number or a string", &port},
        {"host", TYPE_BIT(TYPE_STRING), "a string", &host},
    };
    if (call->count > 0 &&
        !call_read_options(call, "listen", call->arguments[0].map, options, COUNT_OF(options)))
        return false;

    int64_t number = port && port->type == TYPE_INT ? port->integer : 0;
    if (port && port->type == TYPE_STRING && !integer_parse(value_text(*port), &number)) {
        bool is_placeholder = text_starts_with(value_text(*port), TEXT("{port"));
        return vm_throw(call->vm, "`port` of listen must be a number, not \"%s\"%s", port->string->bytes,
                        is_placeholder ? "; that is filled in only in the variables of a suite with a harness"
                                       : "");
    }
    if (number < 0 || number > HIGHEST_PORT)
        return vm_throw(call->vm, "`port` of listen must be from 0 to %d", HIGHEST_PORT);
    address->port = (int)number;
    if (host)
        address->host = host->string->bytes;
    return true;
}

static void add_url(Buffer *url, const char *host, int port) {
    // These stand for every address, and are none that a client should use.
    if (strcmp(host, "0.0.0.0") == 0)
        host = "127.0.0.1";
    else if (strcmp(host, "::") == 0)
        host = "::1";

    if (strchr(host, ':'))
        buffer_printf(url, "http://[%s]:%d", host, port);
    else
        buffer_printf(url, "http://%s:%d", host, port);
}

static bool open_inbox(Call *call, Inbox *inbox, Listening *shared, Address address) {
    Buffer *cause = call_buffer(call);
    const char *host = strcmp(address.host, "localhost") == 0 ? "127.0.0.1" : address.host;
    inbox->shared = shared;
    inbox->listener = listener_open(host, address.port, &shared->memory, cause);
    if (!inbox->listener) {
        const char *advice =
            errno == EADDRINUSE ? "; tests that share a port need `@serial` or `parallel_safe = false`" : "";
        return vm_throw(call->vm, "cannot listen on port %d of %s: %s%s", address.port, address.host,
                        error_message(cause), advice);
    }

    int port = listener_port(inbox->listener);
    add_url(&inbox->url, address.host, port);
    return inbox->url.failed ? heap_fail(call->heap, FAULT_MEMORY) : spare_from_proxy(call, shared, port);
}

static bool open_listener(Call *call) {
    Session *session = call_session(call);
    Address address = {"127.0.0.1", 0};
    if (!read_address(call, &address))
        return false;
    Listening *shared = start_listening(call);
    Inbox *inbox = shared ? session_open_resource(session, &inbox_resource) : NULL;
    if (!inbox || !session_count_resource(session, &inbox->counted, sizeof *inbox) ||
        !open_inbox(call, inbox, shared, address) ||
        !session_count_resource(session, &inbox->counted, LISTENER_SIZE))
        return false;

    InboxHandle *handle = host_new(call->heap, &listener_class, &call->result);
    if (handle)
        handle->inbox = inbox;
    return handle && heap_poll(call->heap);
}

// Using

static bool get_url(Call *call) {
    return string_from_buffer(call->heap, &receiver(call)->url, &call->result);
}

static bool add_rule(Call *call) {
    const Value *arguments = call->arguments;
    return call_add_rule(call, receiver(call)->listener, arguments[1], arguments[2], arguments[3].map);
}

static bool get_requests(Call *call) {
    Inbox *inbox = receiver(call);
    Value *request = call_slot(call);
    if (!catch_up(call, inbox) || !array_new(call->heap, inbox->taken.count, &call->result))
        return false;
    for (size_t index = 0; index < inbox->taken.count; index++)
        if (!received_new(call->heap, listener_request(inbox->listener, index), request) ||
            !array_push(call->heap, call->result.array, value_take(request)))
            return false;
    return heap_charge(call->heap, inbox->taken.count);
}

// Takes the request as the call's result if it is free, and fits a pattern that may be unit.
static bool try_to_take(Call *call, Inbox *inbox, size_t index, Value pattern) {
    if (inbox->taken.items[index])
        return heap_charge(call->heap, 1);
    if (!received_new(call->heap, listener_request(inbox->listener, index), &call->result))
        return false;
    bool fits = true;
    if (pattern.type != TYPE_UNIT && !compare_quietly(call, COMPARE_PATTERN, call->result, pattern, &fits))
        return false;
    if (!fits) {
        value_replace(call->heap, &call->result, value_unit());
        return true;
    }

    inbox->taken.items[index] = true;
    while (inbox->first_free < inbox->taken.count && inbox->taken.items[inbox->first_free])
        inbox->first_free++;
    return true;
}

static void add_what_came(Session *session, const Inbox *inbox, Buffer *out) {
    size_t count = inbox->taken.count;
    size_t first = count > SHOWN_REQUESTS ? count - SHOWN_REQUESTS : 0;
    buffer_printf(out, "; %zu came:%s", count, first > 0 ? "\n  " ELLIPSIS : "");
    for (size_t index = first; index < count; index++) {
        const ReceivedRequest *request = listener_request(inbox->listener, index);
        add_request_line(session, request, out);

        Buffer decoded = {0};
        Text body = message_text(&request->message, &decoded);
        if (body.length > 0 && !text_is_binary(body)) {
            buffer_add_byte(out, ' ');
            add_start(session, body, out);
        }
        buffer_free(&decoded);
        if (inbox->taken.items[index])
            buffer_add_string(out, " (taken already)");
    }
}

static bool fail_to_come(Call *call, const Inbox *inbox, Value duration, Value pattern) {
    // With a pattern, the others that came are beside the point.
    bool is_further = inbox->taken.count > 0 && pattern.type == TYPE_UNIT;
    Buffer *message = failure_start(call);
    buffer_printf(message, "no %srequest came to %s within %s", is_further ? "further " : "",
                  buffer_string(&inbox->url), duration.string->bytes);
    if (pattern.type != TYPE_UNIT) {
        buffer_add_string(message, " that matches ");
        if (!failure_add_value(call, pattern, message))
            return false;
    }
    if (inbox->taken.count > 0)
        add_what_came(call_session(call), inbox, message);
    return vm_throw_buffer(call->vm, message);
}

static bool take_next(Call *call) {
    // A closure in the pattern might assign to the variables that the arguments came from.
    Inbox *inbox = receiver(call);
    Value *duration = call_slot(call);
    Value *pattern = call_slot(call);
    *duration = value_retain(call->arguments[1]);
    if (call->count > 2)
        *pattern = value_retain(call->arguments[2]);
    Deadline until;
    if (!call_read_patience(call, *duration, &until) || !call_check_request_pattern(call, *pattern))
        return false;

    // The clock is read before the requests are, so that all which came in time are looked at.
    for (size_t index = inbox->first_free;; listener_wait(inbox->listener, index, &until)) {
        bool is_last_look = deadline_check(&until) != STOP_NONE;
        if (!catch_up(call, inbox))
            return false;
        for (; index < inbox->taken.count; index++) {
            if (!try_to_take(call, inbox, index, *pattern))
                return false;
            if (call->result.type != TYPE_UNIT)
                return true;
        }
        if (is_last_look)
            return fail_to_come(call, inbox, *duration, *pattern);
    }
}

static const Native rows[] = {
    {"listen() -> Listener", open_listener, NATIVE_ACTS,
     "Starts an HTTP server on a free port of 127.0.0.1, until the test ends. With no rules, it answers "
     "200."},
    {"listen(options: map) -> Listener", open_listener, NATIVE_ACTS,
     "The options are `port`, a number or a string, and `host`, an IP address or `\"localhost\"`."},
    {"url(listener: Listener) -> string", get_url, NATIVE_PROPERTY, "Its address, with no closing slash."},
    {"on(listener: Listener, method: string, path: string|Pattern|Fn, reply: map)", add_rule, NATIVE_ACTS,
     "Adds a rule. The method may be `\"*\"`, and the path `regex(…)`, `anything()` or `one_of(…)`. The "
     "reply has `status`, `headers`, `json` or `body`, `delay` and `times`. The first rule that matches and "
     "is not used up answers. A request that none answers gets 404, and fails the test at its end."},
    {"next(listener: Listener, duration: string) -> ReceivedRequest", take_next, NATIVE_ACTS,
     "Takes the oldest request that is not taken yet, waiting that long for one. If none comes, it fails."},
    {"next(listener: Listener, duration: string, pattern: map|Pattern|Fn) -> ReceivedRequest", take_next,
     NATIVE_ACTS | NATIVE_CALLS_BACK,
     "Takes the oldest that matches. A pattern sees a map of `method`, `path`, `query`, `headers` and "
     "`json`."},
    {"requests(listener: Listener) -> array", get_requests, NATIVE_PROPERTY,
     "All requests so far, taken or not."},
};

const NativeTable listener_natives = {"A server inside the test", rows, COUNT_OF(rows)};
