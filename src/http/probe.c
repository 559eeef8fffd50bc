#include "http/client.h"

static bool names_loopback(const char *text) {
    Arena arena = {0};
    Buffer ignored = {0};
    Url url;
    bool loopback = url_parse(&arena, NULL, text_of(text), &url, &ignored) && url_is_loopback(&url);
    buffer_free(&ignored);
    arena_free(&arena);
    return loopback;
}

static bool ask(HttpClient *client, const HttpRequest *request, const Deadline *deadline, Buffer *reason) {
    HttpTerms terms = {.deadline = *deadline, .memory = SIZE_MAX / 2};
    HttpStream *stream = NULL;
    HttpResult result = http_stream_open(client, request, &terms, &stream);
    if (!http_stream_close(stream) || result == HTTP_NO_MEMORY)
        return fail_out_of_memory(reason);
    const Exchange *exchange = exchange_log_at(http_client_log(client), 0);
    if (result != HTTP_OK)
        return fail_with(reason, "%.*s", TEXT_ARGUMENTS(exchange->error));
    return exchange->status < 400 || fail_with(reason, "it answered with status %d", exchange->status);
}

bool http_probe(HttpShared *shared, const char *url, const HttpSettings *settings, const Deadline *deadline,
                Buffer *reason) {
    HttpSettings own = settings ? *settings : http_settings_default();
    own.follow_redirects = false;
    if (names_loopback(url))
        own.proxy = "";
    HttpClient *client = http_client_create(shared, false);
    HttpRequest request = {.method = TEXT("GET"), .url = text_of(url), .settings = &own};
    bool ready = client ? ask(client, &request, deadline, reason) : fail_out_of_memory(reason);
    http_client_destroy(client);
    return ready;
}
