// libmicrohttpd polls all of a listener's connections on one thread, and calls back for each request:
//
//     begin_request    with its target
//     serve            once with its head, once for each piece of its body, and once more at its end, when
//                      the request is published for the script to see, and answered
//     finish_request   when the answer is out, or the connection is lost
//
// That thread must never sleep. So a connection whose answer has a delay is suspended, and a second thread,
// the timer, resumes it, which makes libmicrohttpd call `serve` again. Only a listener with such a rule has a
// timer.
#include "http/listener.h"

#include "base/file.h"
#include "base/list.h"
#include "system/descriptors.h"

#include <arpa/inet.h>
#include <errno.h>
#include <microhttpd.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

enum {
    CONNECTION_LIMIT = 1000, // each takes 32 KiB, which also bounds a request's head; further ones wait
    THREAD_STACK_SIZE = 1 << 20,
    RULE_SIZE = 1 << 10, // about what a rule takes besides its headers and body
};

// A condition variable cannot wait for an interrupt too, and its clock may be set back.
#define LONGEST_WAIT (20 * NANOSECONDS_PER_MILLISECOND)
// How long closing waits for answers that are on their way out. A test may end the moment that it has seen a
// request, and the sender should not take that for a failure.
#define LAST_ANSWER_PATIENCE (50 * NANOSECONDS_PER_MILLISECOND)

typedef struct {
    ListenerRule given; // its headers and body are gone, and `times` counts down
    struct MHD_Response *response;
} Rule;

// A request and the progress of its answer. Its connection owns it until it is published, and then the
// listener.
typedef struct {
    ReceivedRequest request;
    Arena arena;
    Buffer body;
    size_t size; // taken from the listener's memory
    bool has_head;
    bool is_published;
    bool is_being_answered;
    struct MHD_Response *response; // borrowed from a rule, or the listener's empty one
} Arrival;

typedef struct {
    struct MHD_Connection *connection;
    int64_t due;
} Delayed;

struct Listener {
    struct MHD_Daemon *daemon;
    struct MHD_Response *empty;
    atomic_size_t *memory;
    pthread_t timer;
    bool has_timer;

    pthread_mutex_t lock; // for all that follows
    pthread_cond_t changed;
    LIST(Rule) rules;
    LIST(Arrival *) arrivals;
    LIST(Delayed) delayed;
    size_t answers_under_way;
    ListenerRoom room;
    bool is_closing;
};

static bool take_memory(Listener *listener, size_t size) {
    size_t left = atomic_load(listener->memory);
    while (left >= size)
        if (atomic_compare_exchange_weak(listener->memory, &left, left - size))
            return true;
    return false;
}

// With the lock held. It may return early.
static void wait_for_change(Listener *listener, int64_t until) {
    int64_t pause = until - clock_now();
    if (pause > LONGEST_WAIT)
        pause = LONGEST_WAIT;
    if (pause <= 0)
        return;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t nanoseconds = now.tv_nsec + pause;
    struct timespec end = {now.tv_sec + (nanoseconds / NANOSECONDS_PER_SECOND),
                           nanoseconds % NANOSECONDS_PER_SECOND};
    pthread_cond_timedwait(&listener->changed, &listener->lock, &end);
}

// Receiving

static void free_arrival(Arrival *arrival) {
    arena_free(&arrival->arena);
    buffer_free(&arrival->body);
    free(arrival);
}

static void *begin_request(void *listener, const char *target, struct MHD_Connection *connection) {
    (void)listener, (void)connection;
    Arrival *arrival = calloc(1, sizeof *arrival);
    if (arrival)
        arrival->request.target = arena_text(&arrival->arena, text_of(target ? target : ""));
    return arrival;
}

static enum MHD_Result keep_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value) {
    (void)kind;
    Arrival *arrival = context;
    Headers *headers = &arrival->request.message.headers;
    headers->items[headers->count++] =
        (Header){arena_lower_case(&arrival->arena, text_of(name)),
                 arena_text(&arrival->arena, text_trim(text_of(value ? value : "")))};
    return MHD_YES;
}

static bool charge(Listener *listener, Arrival *arrival, size_t size) {
    if (!take_memory(listener, size))
        return false;
    arrival->size += size;
    return true;
}

// This and the next are false if there is no memory for it.
static bool keep_head(Listener *listener, Arrival *arrival, struct MHD_Connection *connection,
                      const char *method) {
    ReceivedRequest *request = &arrival->request;
    request->method = arena_text(&arrival->arena, text_of(method));
    int count = MHD_get_connection_values(connection, MHD_HEADER_KIND, NULL, NULL);
    request->message.headers.items = ARENA_NEW(&arrival->arena, Header, (size_t)count);
    if (arrival->arena.failed)
        return false;
    MHD_get_connection_values(connection, MHD_HEADER_KIND, keep_header, arrival);

    request->query = request->target;
    text_split(&request->query, '?', &request->path);
    arrival->has_head = true;
    return !arrival->arena.failed && charge(listener, arrival, sizeof *arrival + arrival->arena.size);
}

static bool keep_piece(Listener *listener, Arrival *arrival, Text piece) {
    if (!charge(listener, arrival, piece.length))
        return false;
    buffer_add(&arrival->body, piece);
    return !arrival->body.failed;
}

// With the lock held. The result hangs up on the sender.
static enum MHD_Result run_out_of(Listener *listener, ListenerRoom room) {
    if (listener->room == LISTENER_HAS_ROOM)
        listener->room = room;
    pthread_cond_broadcast(&listener->changed);
    return MHD_NO;
}

// Answering

// With the lock held. Returns the delay.
static int64_t choose_answer(Listener *listener, Arrival *arrival) {
    ReceivedRequest *request = &arrival->request;
    for (size_t index = 0; index < listener->rules.count; index++) {
        ListenerRule *rule = &listener->rules.items[index].given;
        if (rule->times == 0 || !rule->matches(rule->condition, request))
            continue;
        rule->times--;
        request->status = rule->status;
        arrival->response = listener->rules.items[index].response;
        return rule->delay;
    }

    request->is_stray = listener->rules.count > 0;
    request->status = request->is_stray ? MHD_HTTP_NOT_FOUND : MHD_HTTP_OK;
    arrival->response = listener->empty;
    return 0;
}

// This and the next two are called with the lock held.
static enum MHD_Result answer(Listener *listener, Arrival *arrival, struct MHD_Connection *connection) {
    if (!arrival->is_being_answered)
        listener->answers_under_way++;
    arrival->is_being_answered = true;
    return MHD_queue_response(connection, (unsigned)arrival->request.status, arrival->response);
}

static enum MHD_Result postpone(Listener *listener, struct MHD_Connection *connection, int64_t delay) {
    if (!LIST_PUSH(&listener->delayed, (Delayed){connection, deadline_after(delay, NULL).at}))
        return run_out_of(listener, LISTENER_OUT_OF_MEMORY);
    MHD_suspend_connection(connection);
    return MHD_YES;
}

static enum MHD_Result publish(Listener *listener, Arrival *arrival, struct MHD_Connection *connection) {
    if (listener->room != LISTENER_HAS_ROOM || listener->arrivals.count == LISTENER_REQUEST_LIMIT)
        return run_out_of(listener, LISTENER_OUT_OF_REQUESTS);
    if (!LIST_PUSH(&listener->arrivals, arrival))
        return run_out_of(listener, LISTENER_OUT_OF_MEMORY);
    arrival->is_published = true;
    arrival->request.message.body = buffer_text(&arrival->body);
    arrival->request.message.body_size = arrival->body.length;

    int64_t delay = choose_answer(listener, arrival);
    pthread_cond_broadcast(&listener->changed);
    return delay > 0 ? postpone(listener, connection, delay) : answer(listener, arrival, connection);
}

static enum MHD_Result serve(void *context, struct MHD_Connection *connection, const char *path,
                             const char *method, const char *version, const char *piece, size_t *piece_size,
                             void **state) {
    (void)path, (void)version;
    Listener *listener = context;
    Arrival *arrival = *state;
    bool is_whole = arrival && arrival->has_head && *piece_size == 0;
    if (arrival && !is_whole) {
        bool kept = arrival->has_head ? keep_piece(listener, arrival, (Text){piece, *piece_size})
                                      : keep_head(listener, arrival, connection, method);
        *piece_size = 0;
        if (kept)
            return MHD_YES;
    }

    pthread_mutex_lock(&listener->lock);
    enum MHD_Result result;
    if (!is_whole)
        result = run_out_of(listener, LISTENER_OUT_OF_MEMORY);
    else if (listener->is_closing)
        result = MHD_NO;
    else if (arrival->is_published)
        result = answer(listener, arrival, connection);
    else
        result = publish(listener, arrival, connection);
    pthread_mutex_unlock(&listener->lock);
    return result;
}

static void finish_request(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode cause) {
    (void)connection, (void)cause;
    Listener *listener = context;
    Arrival *arrival = *state;
    *state = NULL;
    if (arrival && !arrival->is_published) {
        atomic_fetch_add(listener->memory, arrival->size);
        free_arrival(arrival);
    } else if (arrival && arrival->is_being_answered) {
        pthread_mutex_lock(&listener->lock);
        listener->answers_under_way--;
        pthread_cond_broadcast(&listener->changed);
        pthread_mutex_unlock(&listener->lock);
    }
}

// The timer

// With the lock held. Returns when the next of the others is due.
static int64_t resume_due(Listener *listener, int64_t now) {
    int64_t next = INT64_MAX;
    size_t kept = 0;
    for (size_t index = 0; index < listener->delayed.count; index++) {
        Delayed delayed = listener->delayed.items[index];
        if (delayed.due <= now) {
            MHD_resume_connection(delayed.connection);
            continue;
        }
        listener->delayed.items[kept++] = delayed;
        if (delayed.due < next)
            next = delayed.due;
    }
    listener->delayed.count = kept;
    return next;
}

static void *run_timer(void *context) {
    Listener *listener = context;
    pthread_mutex_lock(&listener->lock);
    while (!listener->is_closing)
        wait_for_change(listener, resume_due(listener, clock_now()));
    // libmicrohttpd cannot stop while a connection is suspended.
    resume_due(listener, INT64_MAX);
    pthread_mutex_unlock(&listener->lock);
    return NULL;
}

static bool start_timer(Listener *listener, Buffer *error) {
    if (listener->has_timer)
        return true;
    int cause = pthread_create(&listener->timer, NULL, run_timer, listener);
    listener->has_timer = cause == 0;
    return listener->has_timer || fail_with_errno(error, cause);
}

// For the script's thread

// libmicrohttpd could do this, but would not say why it failed. Returns -1 with errno set.
static int listening_socket(const struct sockaddr *address, socklen_t size) {
    int descriptor = socket_open(address->sa_family, SOCK_STREAM, 0);
    if (descriptor < 0)
        return -1;
    int yes = 1;
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    if (address->sa_family == AF_INET6)
        setsockopt(descriptor, IPPROTO_IPV6, IPV6_V6ONLY, &yes, sizeof yes);
    if (bind(descriptor, address, size) == 0 && listen(descriptor, SOMAXCONN) == 0)
        return descriptor;

    int cause = errno;
    close(descriptor);
    errno = cause;
    return -1;
}

// The daemon takes the socket over.
static struct MHD_Daemon *start_daemon(Listener *listener, int descriptor) {
    unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_ALLOW_SUSPEND_RESUME;
    // clang-format off
    return MHD_start_daemon(flags, 0, NULL, NULL, serve, listener,
                            MHD_OPTION_LISTEN_SOCKET, descriptor,
                            MHD_OPTION_URI_LOG_CALLBACK, begin_request, listener,
                            MHD_OPTION_NOTIFY_COMPLETED, finish_request, listener,
                            MHD_OPTION_CONNECTION_LIMIT, (unsigned)CONNECTION_LIMIT,
                            MHD_OPTION_THREAD_STACK_SIZE, (size_t)THREAD_STACK_SIZE,
                            MHD_OPTION_END);
    // clang-format on
}

static bool start(Listener *listener, const char *host, int port, Buffer *error) {
    struct sockaddr_in four = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port)};
    struct sockaddr_in6 six = {.sin6_family = AF_INET6, .sin6_port = four.sin_port};
    bool is_four = inet_pton(AF_INET, host, &four.sin_addr) == 1;
    if (!is_four && inet_pton(AF_INET6, host, &six.sin6_addr) != 1) {
        errno = EINVAL;
        return fail_with(error, "the host must be an IP address, or \"localhost\"");
    }
    listener->empty = MHD_create_response_from_buffer(0, NULL, MHD_RESPMEM_PERSISTENT);
    if (!listener->empty)
        return fail_with_errno(error, ENOMEM);

    int descriptor = is_four ? listening_socket((struct sockaddr *)&four, sizeof four)
                             : listening_socket((struct sockaddr *)&six, sizeof six);
    if (descriptor < 0)
        return fail_with_errno(error, errno);
    listener->daemon = start_daemon(listener, descriptor);
    // libmicrohttpd gives no cause. All that it still needed were memory, descriptors and a thread.
    return listener->daemon || fail_with_errno(error, EAGAIN);
}

Listener *listener_open(const char *host, int port, atomic_size_t *memory, Buffer *error) {
    Listener *listener = malloc(sizeof *listener);
    if (!listener) {
        fail_with_errno(error, ENOMEM);
        return NULL;
    }
    *listener =
        (Listener){.memory = memory, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    if (start(listener, host, port, error))
        return listener;

    int cause = errno;
    listener_close(listener);
    errno = cause;
    return NULL;
}

static void stop_threads(Listener *listener) {
    pthread_mutex_lock(&listener->lock);
    listener->is_closing = true;
    pthread_cond_broadcast(&listener->changed);
    int64_t end_of_patience = clock_now() + LAST_ANSWER_PATIENCE;
    while (listener->answers_under_way > 0 && clock_now() < end_of_patience)
        wait_for_change(listener, end_of_patience);
    pthread_mutex_unlock(&listener->lock);

    if (listener->has_timer)
        pthread_join(listener->timer, NULL);
    if (listener->daemon)
        MHD_stop_daemon(listener->daemon);
}

static void free_rule(Rule *rule) {
    rule->given.free_condition(rule->given.condition);
    if (rule->response)
        MHD_destroy_response(rule->response);
}

void listener_close(Listener *listener) {
    if (!listener)
        return;
    stop_threads(listener);

    for (size_t index = 0; index < listener->rules.count; index++)
        free_rule(&listener->rules.items[index]);
    for (size_t index = 0; index < listener->arrivals.count; index++)
        free_arrival(listener->arrivals.items[index]);
    if (listener->empty)
        MHD_destroy_response(listener->empty);
    LIST_FREE(&listener->rules);
    LIST_FREE(&listener->arrivals);
    LIST_FREE(&listener->delayed);
    pthread_cond_destroy(&listener->changed);
    pthread_mutex_destroy(&listener->lock);
    free(listener);
}

int listener_port(const Listener *listener) {
    const union MHD_DaemonInfo *info = MHD_get_daemon_info(listener->daemon, MHD_DAEMON_INFO_LISTEN_FD);
    union {
        struct sockaddr any;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    } address = {0};
    getsockname(info->listen_fd, &address.any, &(socklen_t){sizeof address});
    return ntohs(address.any.sa_family == AF_INET ? address.four.sin_port : address.six.sin6_port);
}

// A reply that was copied from a real response may have this header, which libmicrohttpd insists on writing.
static bool is_length_of(Header header, Text body) {
    char storage[INTEGER_TEXT_SIZE];
    return text_equals_ignoring_case(header.name, TEXT("content-length")) &&
           text_equals(header.value, integer_text((int64_t)body.length, storage));
}

static bool prepare_response(Listener *listener, Rule *rule, Buffer *error) {
    Headers headers = rule->given.headers;
    Text body = rule->given.body;
    size_t size = RULE_SIZE + body.length;
    for (size_t index = 0; index < headers.count; index++)
        size += headers.items[index].name.length + headers.items[index].value.length;
    if (!take_memory(listener, size))
        return fail_with(error, "there is no room for it within the limit on what listeners hold");

    rule->response = MHD_create_response_from_buffer(body.length, (void *)body.bytes, MHD_RESPMEM_MUST_COPY);
    if (!rule->response)
        return fail_out_of_memory(error);
    for (size_t index = 0; index < headers.count; index++) {
        Header header = headers.items[index];
        if (is_length_of(header, body))
            continue;
        // libmicrohttpd refuses an empty value, and to a client a space is the same.
        const char *value = header.value.length > 0 ? header.value.bytes : " ";
        if (MHD_add_response_header(rule->response, header.name.bytes, value) != MHD_YES)
            return fail_with(error, "a listener cannot send header `%s` with that value", header.name.bytes);
    }
    return true;
}

bool listener_add_rule(Listener *listener, const ListenerRule *given, Buffer *error) {
    Rule rule = {*given};
    bool added =
        prepare_response(listener, &rule, error) && (given->delay == 0 || start_timer(listener, error));
    if (added) {
        pthread_mutex_lock(&listener->lock);
        added = LIST_PUSH(&listener->rules, rule) || fail_out_of_memory(error);
        pthread_mutex_unlock(&listener->lock);
    }
    if (!added)
        free_rule(&rule);
    return added;
}

ListenerState listener_state(Listener *listener) {
    pthread_mutex_lock(&listener->lock);
    ListenerState state = {listener->arrivals.count, listener->room};
    pthread_mutex_unlock(&listener->lock);
    return state;
}

void listener_wait(Listener *listener, size_t count, const Deadline *until) {
    pthread_mutex_lock(&listener->lock);
    while (listener->arrivals.count <= count && listener->room == LISTENER_HAS_ROOM &&
           deadline_check(until) == STOP_NONE)
        wait_for_change(listener, until->at ? until->at : INT64_MAX);
    pthread_mutex_unlock(&listener->lock);
}

const ReceivedRequest *listener_request(Listener *listener, size_t index) {
    pthread_mutex_lock(&listener->lock);
    const Arrival *arrival = listener->arrivals.items[index];
    pthread_mutex_unlock(&listener->lock);
    return &arrival->request;
}
