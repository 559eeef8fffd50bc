// Describes one hop to libcurl, and turns off all that libcurl would do unasked.
#include "base/file.h"
#include "http/shared.h"
#include "http/transfer.h"

#include <errno.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <unistd.h>

// A failure is kept in the transfer, so that it is checked once at the end.
#define SET(transfer, option, value) \
    note_result(transfer, curl_easy_setopt((transfer)->handle, option, value))

static void note_result(Transfer *transfer, CURLcode code) {
    if (code == CURLE_OUT_OF_MEMORY)
        transfer_fail_memory(transfer);
    else if (code != CURLE_OK)
        transfer_fail(transfer, "libcurl refused a setting: %s", curl_easy_strerror(code));
}

static bool is_idempotent(Text method) {
    static const char *const methods[] = {"GET", "HEAD", "OPTIONS", "TRACE", "PUT", "DELETE"};
    for (size_t index = 0; index < COUNT_OF(methods); index++)
        if (text_is(method, methods[index]))
            return true;
    return false;
}

// libcurl sends a request again to answer a challenge, but also when a reused connection dies on it. The
// server may have acted on that one.
static int before_sending(void *context, char *address, char *local_address, int port, int local_port) {
    (void)address, (void)local_address, (void)port, (void)local_port;
    Transfer *transfer = context;
    int status = transfer->response->status;
    bool challenged = transfer->reply.head_complete && (status == 401 || status == 407);
    if (transfer->reply.sends && !challenged && !is_idempotent(transfer->hop.method)) {
        transfer_fail(transfer,
                      "the connection closed before a response came, and it is not safe to send a %s twice",
                      transfer->hop.method.bytes);
        return CURL_PREREQFUNC_ABORT;
    }
    transfer->reply =
        (Reply){.sends = transfer->reply.sends + 1, .header_bytes = transfer->reply.header_bytes};
    transfer->response->status = 0;
    return CURL_PREREQFUNC_OK;
}

// libcurl's own sockets would pass to a harness, and it would not say why one could not be opened.
static curl_socket_t open_socket(void *context, curlsocktype purpose, struct curl_sockaddr *address) {
    (void)purpose;
    Transfer *transfer = context;
    int descriptor = socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
    transfer->reply.socket_error = descriptor < 0 ? errno : 0;
    return descriptor;
}

static void set_plumbing(Transfer *transfer) {
    transfer->curl_error[0] = '\0';
    SET(transfer, CURLOPT_PRIVATE, transfer);
    SET(transfer, CURLOPT_ERRORBUFFER, transfer->curl_error);
    SET(transfer, CURLOPT_HEADERFUNCTION, reply_receive_header);
    SET(transfer, CURLOPT_HEADERDATA, transfer);
    SET(transfer, CURLOPT_WRITEFUNCTION, reply_receive_body);
    SET(transfer, CURLOPT_WRITEDATA, transfer);
    SET(transfer, CURLOPT_PREREQFUNCTION, before_sending);
    SET(transfer, CURLOPT_PREREQDATA, transfer);
    SET(transfer, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    SET(transfer, CURLOPT_OPENSOCKETDATA, transfer);
    SET(transfer, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    SET(transfer, CURLOPT_NOSIGNAL, 1L);
    // Else ending a transfer waits for the thread that is resolving its name.
    SET(transfer, CURLOPT_QUICK_EXIT, 1L);
}

static void set_method_and_body(Transfer *transfer) {
    const Hop *hop = &transfer->hop;
    if (hop->body.bytes) {
        SET(transfer, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)hop->body.length);
        SET(transfer, CURLOPT_POSTFIELDS, hop->body.bytes);
    } else if (text_is(hop->method, "HEAD")) {
        SET(transfer, CURLOPT_NOBODY, 1L);
    } else if (text_is(hop->method, "GET")) {
        return;
    }
    SET(transfer, CURLOPT_CUSTOMREQUEST, hop->method.bytes);
}

// To libcurl `name;` is an empty header, and `name:` is one of its own that it must not send.
static Text header_line(Arena *arena, Header header) {
    if (!header.value.bytes)
        return ARENA_JOIN(arena, header.name, TEXT(":"));
    return ARENA_JOIN(arena, header.name, header.value.length ? TEXT(": ") : TEXT(";"), header.value);
}

// The list lies in the arena, since libcurl only reads it.
static void set_headers(Transfer *transfer, Headers headers) {
    // The last two come only with a body, and libcurl searches the list many times over.
    static const char *const unasked[] = {
        "accept-encoding:", "proxy-connection:", "expect:", "content-type:"};
    size_t unasked_count = transfer->hop.body.bytes ? COUNT_OF(unasked) : 2;
    Headers removed = transfer->hop.removed;
    struct curl_slist *lines =
        ARENA_NEW(&transfer->arena, struct curl_slist, headers.count + removed.count + unasked_count);
    if (!lines)
        return;
    size_t count = 0;
    size_t size = transfer->hop.url.whole.length;
    for (; count < headers.count + removed.count; count++) {
        Text line =
            header_line(&transfer->arena,
                        count < headers.count ? headers.items[count] : removed.items[count - headers.count]);
        lines[count].data = (char *)line.bytes;
        size += line.length + 2;
    }
    for (size_t index = 0; index < unasked_count; index++)
        lines[count++].data = (char *)unasked[index];
    for (size_t index = 1; index < count; index++)
        lines[index - 1].next = &lines[index];
    if (size > HEADERS_LIMIT)
        transfer_fail(transfer, "the request's URL and headers are larger than the limit of 1 MiB");
    SET(transfer, CURLOPT_HTTPHEADER, lines);
}

static void set_login(Transfer *transfer) {
    const Hop *hop = &transfer->hop;
    const DigestLogin *digest = &transfer->request->settings->digest;
    if (digest->user && !hop->away) {
        // With ONLY, the first try is the whole request. Else it is a probe with no body, and a server that
        // asks for no login would act on both.
        SET(transfer, CURLOPT_HTTPAUTH, CURLAUTH_DIGEST | CURLAUTH_ONLY);
        SET(transfer, CURLOPT_USERNAME, digest->user);
        SET(transfer, CURLOPT_PASSWORD, digest->password);
    } else if (hop->login.bytes && !hop->url.login.bytes) {
        Buffer login = {0};
        buffer_add_url_unescaped(&login, hop->login);
        SET(transfer, CURLOPT_USERPWD, arena_take_buffer(&transfer->arena, &login));
    }
}

static void set_proxy(Transfer *transfer) {
    const char *proxy = transfer->request->settings->proxy;
    if (proxy) {
        SET(transfer, CURLOPT_PROXY, proxy);
        SET(transfer, CURLOPT_NOPROXY, "");
    } else if (!transfer->hop.url.secure) {
        // The one usual variable that libcurl ignores.
        proxy = getenv("HTTP_PROXY");
        if (proxy && *proxy && !getenv("http_proxy"))
            SET(transfer, CURLOPT_PROXY, proxy);
    }
}

// CURLOPT_RESOLVE would stay in the client's cache of names, and so reach its later requests.
static void set_resolution(Transfer *transfer) {
    const Url *url = &transfer->hop.url;
    Resolutions all = transfer->request->settings->resolve;
    const Resolution *chosen = NULL;
    for (const Resolution *entry = all.items; all.count--; entry++)
        if (entry->port == url->port &&
            (text_equals_ignoring_case(entry->host, url->host) || (!chosen && text_is(entry->host, "*"))))
            chosen = entry;
    if (!chosen)
        return;
    struct curl_slist rule = {
        (char *)ARENA_JOIN(&transfer->arena, TEXT("::"), chosen->address, TEXT(":")).bytes};
    SET(transfer, CURLOPT_CONNECT_TO,
        (struct curl_slist *)arena_copy(&transfer->arena, &rule, 1, sizeof rule));
}

static void set_version(Transfer *transfer) {
    HttpVersion version = transfer->request->settings->version;
    if (version == HTTP_VERSION_1_1) {
        SET(transfer, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    } else if (version == HTTP_VERSION_2 && !transfer->hop.url.secure) {
        // libcurl would mix such connections up with those of HTTP/1.1, and 7.88 cannot reuse them.
        SET(transfer, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_2_PRIOR_KNOWLEDGE);
        SET(transfer, CURLOPT_FRESH_CONNECT, 1L);
        SET(transfer, CURLOPT_FORBID_REUSE, 1L);
    }
}

// libcurl writes to a context's own store, but never touches the one that is set for verifying.
static CURLcode lend_roots(CURL *handle, void *ssl_context, void *roots) {
    (void)handle;
    return SSL_CTX_set1_verify_cert_store((SSL_CTX *)ssl_context, roots) ? CURLE_OK : CURLE_OUT_OF_MEMORY;
}

static void set_verification(Transfer *transfer) {
    const HttpSettings *settings = transfer->request->settings;
    if (settings->insecure) {
        SET(transfer, CURLOPT_SSL_VERIFYPEER, 0L);
        SET(transfer, CURLOPT_SSL_VERIFYHOST, 0L);
        SET(transfer, CURLOPT_PROXY_SSL_VERIFYPEER, 0L);
        SET(transfer, CURLOPT_PROXY_SSL_VERIFYHOST, 0L);
        return;
    }
    X509_STORE *roots = http_shared_roots(transfer->client->shared, settings->ca_file, &transfer->error);
    if (!roots)
        transfer->result = HTTP_FAILED;
    SET(transfer, CURLOPT_SSL_CTX_FUNCTION, lend_roots);
    SET(transfer, CURLOPT_SSL_CTX_DATA, roots);
}

static void set_file(Transfer *transfer, CURLoption option, const char *setting, const char *path) {
    if (!path || transfer->result != HTTP_OK)
        return;
    if (access(path, R_OK) == 0) {
        SET(transfer, option, path);
        return;
    }
    int cause = errno;
    transfer_fail(transfer, "cannot read %s %s: ", setting, path);
    fail_with_errno(&transfer->error, cause);
}

static void set_tls(Transfer *transfer) {
    const HttpSettings *settings = transfer->request->settings;
    // libcurl reuses a connection or a session whenever the options that it knows are the same. It does not
    // know the roots, and it ignores the version. So both go into CAPATH, which nothing else reads.
    Text label =
        ARENA_JOIN(&transfer->arena, settings->version == HTTP_VERSION_1_1 ? TEXT("1.1/") : TEXT("2/"),
                   text_of(settings->ca_file ? settings->ca_file : ""));
    SET(transfer, CURLOPT_CAPATH, label.bytes);
    SET(transfer, CURLOPT_CAINFO, NULL);
    set_verification(transfer);
    if (settings->client_key && !settings->client_cert)
        transfer_fail(transfer, "`client_key` is set, but `client_cert` is not");
    set_file(transfer, CURLOPT_SSLCERT, "client_cert", settings->client_cert);
    set_file(transfer, CURLOPT_SSLKEY, "client_key", settings->client_key);
    // Else OpenSSL would ask the terminal for the password of an encrypted key.
    if (settings->client_cert)
        SET(transfer, CURLOPT_KEYPASSWD, "");
}

bool transfer_set_options(Transfer *transfer, Headers headers) {
    const HttpSettings *settings = transfer->request->settings;
    set_plumbing(transfer);
    SET(transfer, CURLOPT_URL, transfer->hop.url.whole.bytes);
    set_method_and_body(transfer);
    set_headers(transfer, headers);
    set_login(transfer);
    set_proxy(transfer);
    set_resolution(transfer);
    set_version(transfer);
    if (settings->unix_socket)
        SET(transfer, CURLOPT_UNIX_SOCKET_PATH, settings->unix_socket);
    // This turns decoding on. The header itself is never sent.
    if (settings->decompress)
        SET(transfer, CURLOPT_ACCEPT_ENCODING, "identity");
    bool has_secure_proxy = settings->proxy && text_starts_with(text_of(settings->proxy), TEXT("https:"));
    if (transfer->result == HTTP_OK && (transfer->hop.url.secure || has_secure_proxy))
        set_tls(transfer);
    if (transfer->arena.failed)
        transfer_fail_memory(transfer);
    return transfer->result == HTTP_OK;
}
