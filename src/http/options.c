#include "http/options.h"

#include "http/reply.h"
#include "http/tls.h"
#include "system/descriptors.h"

#include <errno.h>

// Headers

// To libcurl `name;` is an empty header, and `name:` is one of its own that it must not send.
static Text header_line(Arena *arena, Header header) {
    if (!header.value.bytes)
        return ARENA_JOIN(arena, header.name, TEXT(":"));
    if (header.value.length == 0)
        return ARENA_JOIN(arena, header.name, TEXT(";"));
    return ARENA_JOIN(arena, header.name, TEXT(": "), header.value);
}

// A list for libcurl. It lies in the arena, since libcurl only reads it.
typedef struct {
    Arena *arena;
    struct curl_slist *first;
    struct curl_slist *last;
    size_t size; // on the wire
} Lines;

static void add_line(Lines *lines, Text line) {
    struct curl_slist *entry = ARENA_NEW(lines->arena, struct curl_slist, 1);
    if (!entry || !line.bytes)
        return;
    entry->data = (char *)line.bytes;
    if (lines->last)
        lines->last->next = entry;
    else
        lines->first = entry;
    lines->last = entry;
    lines->size += line.length + 2;
}

static void set_headers(Transfer *transfer, Headers headers) {
    const Hop *hop = &transfer->hop;
    Lines lines = {&transfer->arena};
    for (size_t index = 0; index < headers.count; index++)
        if (!hop->route.proxy || !header_is(&headers.items[index], TEXT("proxy-authorization")))
            add_line(&lines, header_line(lines.arena, headers.items[index]));
    for (size_t index = 0; index < hop->removed.count; index++)
        add_line(&lines, header_line(lines.arena, hop->removed.items[index]));
    if (hop->url.whole.length + lines.size > HEADERS_LIMIT)
        transfer_fail(transfer, "the request's URL and headers are larger than the limit of 1 MiB");

    // Those that libcurl would add. It searches the list many times over, so each is named only where it
    // would.
    if (hop->route.proxy)
        add_line(&lines, TEXT("proxy-connection:"));
    if (hop->body.bytes) {
        add_line(&lines, TEXT("expect:"));
        add_line(&lines, TEXT("content-type:"));
    }
    TRANSFER_SET(transfer, CURLOPT_HTTPHEADER, lines.first);
}

// Callbacks

static bool is_idempotent(Text method) {
    static const char *const methods[] = {"GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE"};
    for (size_t index = 0; index < COUNT_OF(methods); index++)
        if (text_is(method, methods[index]))
            return true;
    return false;
}

// libcurl builds its answer to a challenge after this, from the headers that it has then. So the answer
// carries the cookies that the challenge set.
static void prepare_answer(Transfer *transfer) {
    const Hop *hop = &transfer->hop;
    if (!reply_keep_as_hop(transfer, hop->url.whole, hop->url.whole))
        return;
    // A signature among the headers would be lost, but it leaves no room for a Digest login anyway.
    if (!headers_find(transfer_reply_headers(transfer), TEXT("set-cookie")) || hop->settings->aws_sigv4.key)
        return;

    Headers headers;
    if (hop_headers(hop, &transfer->arena, transfer->client->jar, &headers))
        set_headers(transfer, headers);
    if (transfer->arena.failed)
        transfer_fail_memory(transfer);
}

// libcurl sends a request again to answer a challenge, but also when a reused connection dies on it. The
// server may have acted on that one.
static int before_sending(void *context, char *address, char *local_address, int port, int local_port) {
    (void)address, (void)local_address, (void)port, (void)local_port;
    Transfer *transfer = context;
    Reply earlier = transfer->reply;
    int status = transfer->response->status;
    bool challenged = earlier.head_complete && (status == 401 || status == 407);
    if (challenged)
        prepare_answer(transfer);
    else if (earlier.sends && !is_idempotent(transfer->hop.method))
        transfer_fail(transfer,
                      "the connection closed before a response came, and it is not safe to send a %s twice",
                      transfer->hop.method.bytes);
    if (transfer->result != HTTP_OK)
        return CURL_PREREQFUNC_ABORT;

    reply_reset(transfer);
    transfer->reply.sends = earlier.sends + 1;
    transfer->reply.header_bytes = earlier.header_bytes;
    return CURL_PREREQFUNC_OK;
}

// libcurl's own sockets would pass to a harness, and it would not say why one could not be opened.
static curl_socket_t open_socket(void *context, curlsocktype purpose, struct curl_sockaddr *address) {
    (void)purpose;
    Transfer *transfer = context;
    int descriptor = socket_open(address->family, address->socktype, address->protocol);
    transfer->reply.socket_error = descriptor < 0 ? errno : 0;
    return descriptor;
}

// Options

static void set_plumbing(Transfer *transfer) {
    transfer->curl_error[0] = '\0';
    TRANSFER_SET(transfer, CURLOPT_PRIVATE, transfer);
    TRANSFER_SET(transfer, CURLOPT_ERRORBUFFER, transfer->curl_error);
    TRANSFER_SET(transfer, CURLOPT_HEADERFUNCTION, reply_receive_header);
    TRANSFER_SET(transfer, CURLOPT_HEADERDATA, transfer);
    TRANSFER_SET(transfer, CURLOPT_WRITEFUNCTION, reply_receive_body);
    TRANSFER_SET(transfer, CURLOPT_WRITEDATA, transfer);
    TRANSFER_SET(transfer, CURLOPT_PREREQFUNCTION, before_sending);
    TRANSFER_SET(transfer, CURLOPT_PREREQDATA, transfer);
    TRANSFER_SET(transfer, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    TRANSFER_SET(transfer, CURLOPT_OPENSOCKETDATA, transfer);
    TRANSFER_SET(transfer, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    TRANSFER_SET(transfer, CURLOPT_NOSIGNAL, 1L);
    // Else ending a transfer waits for the thread that is resolving its name.
    TRANSFER_SET(transfer, CURLOPT_QUICK_EXIT, 1L);
}

// Some versions of libcurl resolve `%2e%2e` and change the case of escapes, unless they are given the target.
static void set_url(Transfer *transfer) {
    const Url *url = &transfer->hop.url;
    if (transfer->request->settings->digest.user) {
        // Its answer to a challenge quotes the path of this URL.
        TRANSFER_SET(transfer, CURLOPT_URL, url->whole.bytes);
        TRANSFER_SET(transfer, CURLOPT_PATH_AS_IS, 1L);
    } else {
        // libcurl copies this several times, byte by byte, so it gets no more than it needs to connect.
        Text before_target = {url->whole.bytes, (size_t)(url->target.bytes - url->whole.bytes)};
        TRANSFER_SET(transfer, CURLOPT_URL, arena_text(&transfer->arena, before_target).bytes);
    }

    Text target;
    if (!url->secure && route_has_http_proxy(transfer->hop.route))
        target = ARENA_JOIN(&transfer->arena, TEXT("http://"), url->authority, url->target);
    else
        target = arena_text(&transfer->arena, url->target);
    TRANSFER_SET(transfer, CURLOPT_REQUEST_TARGET, target.bytes);
}

static void set_method_and_body(Transfer *transfer) {
    const Hop *hop = &transfer->hop;
    if (hop->body.bytes) {
        TRANSFER_SET(transfer, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)hop->body.length);
        TRANSFER_SET(transfer, CURLOPT_POSTFIELDS, hop->body.bytes);
    } else if (text_is(hop->method, "HEAD")) {
        TRANSFER_SET(transfer, CURLOPT_NOBODY, 1L);
    } else if (text_is(hop->method, "GET")) {
        return;
    }
    TRANSFER_SET(transfer, CURLOPT_CUSTOMREQUEST, hop->method.bytes);
}

static void set_login(Transfer *transfer) {
    const Hop *hop = &transfer->hop;
    const DigestLogin *digest = &transfer->request->settings->digest;
    if (digest->user && !hop->away) {
        // With ONLY, the first try is the whole request. Else it is a probe with no body, and a server that
        // asks for no login would act on both.
        TRANSFER_SET(transfer, CURLOPT_HTTPAUTH, CURLAUTH_DIGEST | CURLAUTH_ONLY);
        TRANSFER_SET(transfer, CURLOPT_USERNAME, digest->user);
        TRANSFER_SET(transfer, CURLOPT_PASSWORD, digest->password);
    } else if (hop->login.bytes && !hop->url.login.bytes) {
        Buffer login = {0};
        buffer_add_url_unescaped(&login, hop->login);
        TRANSFER_SET(transfer, CURLOPT_USERPWD, arena_take_buffer(&transfer->arena, &login));
    }
}

// The empty strings keep libcurl from reading the environment.
static void set_proxy(Transfer *transfer) {
    const Hop *hop = &transfer->hop;
    TRANSFER_SET(transfer, CURLOPT_PROXY, hop->route.proxy ? hop->route.proxy : "");
    TRANSFER_SET(transfer, CURLOPT_NOPROXY, "");
    if (!hop->route.proxy)
        return;

    // These go with a CONNECT, or with a plain request, and never through a tunnel.
    Lines lines = {&transfer->arena};
    if (hop->proxy_authorization.value.bytes)
        add_line(&lines, header_line(lines.arena, hop->proxy_authorization));
    TRANSFER_SET(transfer, CURLOPT_PROXYHEADER, lines.first);
}

// CURLOPT_RESOLVE would stay in the client's cache of names, and so reach its later requests.
static void set_resolution(Transfer *transfer) {
    const Resolution *chosen = resolution_find(transfer->hop.settings->resolve, &transfer->hop.url);
    if (!chosen)
        return;
    Lines rules = {&transfer->arena};
    add_line(&rules, ARENA_JOIN(rules.arena, TEXT("::"), chosen->address, TEXT(":")));
    TRANSFER_SET(transfer, CURLOPT_CONNECT_TO, rules.first);
}

static void set_version(Transfer *transfer) {
    HttpVersion version = transfer->request->settings->version;
    if (version == HTTP_VERSION_1_1) {
        TRANSFER_SET(transfer, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    } else if (version == HTTP_VERSION_2 && !transfer->hop.url.secure) {
        // libcurl would mix such connections up with those of HTTP/1.1, and 7.88 cannot reuse them.
        TRANSFER_SET(transfer, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_2_PRIOR_KNOWLEDGE);
        TRANSFER_SET(transfer, CURLOPT_FRESH_CONNECT, 1L);
        TRANSFER_SET(transfer, CURLOPT_FORBID_REUSE, 1L);
    }
}

// A request that opts out of `keep_alive` must neither meet the connection of another test nor leave it one.
static void set_reuse(Transfer *transfer) {
    if (!transfer->client->keeps_connections || transfer->request->settings->keep_alive)
        return;
    TRANSFER_SET(transfer, CURLOPT_FRESH_CONNECT, 1L);
    TRANSFER_SET(transfer, CURLOPT_FORBID_REUSE, 1L);
}

bool options_set(Transfer *transfer, Headers headers) {
    const HttpSettings *settings = transfer->request->settings;
    set_plumbing(transfer);
    set_url(transfer);
    set_method_and_body(transfer);
    set_headers(transfer, headers);
    set_login(transfer);
    set_proxy(transfer);
    set_resolution(transfer);
    set_version(transfer);
    set_reuse(transfer);
    if (settings->unix_socket)
        TRANSFER_SET(transfer, CURLOPT_UNIX_SOCKET_PATH, settings->unix_socket);
    bool uses_tls = transfer->hop.url.secure || route_has_secure_proxy(transfer->hop.route);
    if (uses_tls && transfer->result == HTTP_OK)
        tls_configure(transfer);

    if (transfer->arena.failed)
        transfer_fail_memory(transfer);
    return transfer->result == HTTP_OK;
}
