#include "http/record.h"

#include "wire/sigv4.h"

// The most arguments that the settings call for, besides `resolve` and the removed headers.
enum { ARGUMENT_LIMIT = 64 };
// How many redirects the curl program follows unless it is told.
enum { CURL_REDIRECT_LIMIT = 50 };

// The arguments of the curl command, as they are gathered.
typedef struct {
    const Transfer *transfer;
    const HttpSettings *settings;
    Arena *arena;
    Text *items;
    size_t count;
    bool removes_header;
    bool first_hop_only; // an argument holds for the first request, and would be wrong after a redirect
} Arguments;

static void add_flag(Arguments *arguments, const char *flag) {
    arguments->items[arguments->count++] = text_of(flag);
}

// Adds nothing if there is no value.
static void add_option(Arguments *arguments, const char *option, const char *value) {
    if (!value)
        return;
    add_flag(arguments, option);
    add_flag(arguments, value);
}

static void add_header(Arguments *arguments, Header header) {
    add_option(arguments, "--header",
               ARENA_JOIN(arguments->arena, header.name, TEXT(": "), header.value).bytes);
}

// Keeps curl from adding a header of its own, unless the request has one of that name.
static void remove_header(Arguments *arguments, Text name) {
    if (headers_find(arguments->transfer->first.headers, name))
        return;
    add_option(arguments, "--header", ARENA_JOIN(arguments->arena, name, TEXT(":")).bytes);
    arguments->removes_header = true;
}

static void add_removals(Arguments *arguments) {
    const Transfer *transfer = arguments->transfer;
    Headers removed = transfer->hop.removed;
    for (size_t index = 0; index < removed.count; index++)
        remove_header(arguments, removed.items[index].name);
    if (request_sent_body(transfer->request).bytes && !headers_find(removed, TEXT("content-type")))
        remove_header(arguments, TEXT("content-type"));
}

static void add_reading(Arguments *arguments) {
    const Transfer *transfer = arguments->transfer;
    int64_t timeout = arguments->settings->request_timeout;
    if (timeout)
        add_option(arguments, "--max-time",
                   arena_printf(arguments->arena, "%.10g", (double)timeout / NANOSECONDS_PER_SECOND));
    if (transfer->streamed)
        add_flag(arguments, "--no-buffer");
    if (transfer->reply.decoder) {
        add_flag(arguments, "--compressed");
        remove_header(arguments, TEXT("accept-encoding"));
    }
}

// Newer versions of curl resolve `%2e%2e`, and write the escapes of a path in upper case. Some drop the `?`
// of an empty query.
static void add_target(Arguments *arguments) {
    const Transfer *transfer = arguments->transfer;
    const Url *url = &transfer->first.url;
    bool has_escaped_dot = false;
    bool has_lower_case = false;
    for (size_t offset = 0; offset < url->path.length;) {
        size_t start = offset;
        char byte = url_next_byte(url->path, &offset);
        if (offset == start + 1)
            continue;
        if (byte == '.')
            has_escaped_dot = true;
        if (url->path.bytes[start + 1] >= 'a' || url->path.bytes[start + 2] >= 'a')
            has_lower_case = true;
    }

    if (has_escaped_dot)
        add_flag(arguments, "--path-as-is");

    // curl would keep the target after a redirect.
    bool was_redirected = transfer->redirects.count || transfer->reply.redirects;
    bool has_empty_query = url->query.bytes && url->query.length == 0;
    if (was_redirected || !(has_lower_case || has_empty_query))
        return;

    bool goes_whole_to_proxy = !url->secure && route_has_http_proxy(transfer->first.route);
    Text target;
    if (goes_whole_to_proxy)
        target = ARENA_JOIN(arguments->arena, TEXT("http://"), url->authority, url->target);
    else
        target = arena_text(arguments->arena, url->target);
    add_option(arguments, "--request-target", target.bytes);
}

static void add_route(Arguments *arguments) {
    const HttpSettings *settings = arguments->settings;
    Route route = arguments->transfer->first.route;
    add_option(arguments, "--proxy", settings->proxy);
    if (settings->proxy && *settings->proxy)
        add_option(arguments, "--noproxy", "");
    if (route.spares_harness)
        add_option(arguments, "--noproxy", "*");
    if (route_has_secure_proxy(route)) {
        if (settings->insecure)
            add_flag(arguments, "--proxy-insecure");
        add_option(arguments, "--proxy-cacert", settings->ca_file);
    }

    add_option(arguments, "--unix-socket", settings->unix_socket);
    for (size_t index = 0; index < settings->resolve.count; index++) {
        const Resolution *entry = &settings->resolve.items[index];
        add_option(arguments, "--resolve",
                   arena_printf(arguments->arena, "%.*s:%d:%.*s", TEXT_ARGUMENTS(entry->host), entry->port,
                                TEXT_ARGUMENTS(entry->address)));
    }
}

// To the curl program a colon begins the key's password.
static const char *escape_certificate_path(Arena *arena, const char *path) {
    Buffer escaped = {0};
    for (const char *next = path; *next; next++) {
        if (*next == ':' || *next == '\\')
            buffer_add_byte(&escaped, '\\');
        buffer_add_byte(&escaped, *next);
    }
    return arena_take_buffer(arena, &escaped);
}

static void add_protocol(Arguments *arguments) {
    const HttpSettings *settings = arguments->settings;
    if (settings->insecure)
        add_flag(arguments, "--insecure");
    add_option(arguments, "--cacert", settings->ca_file);
    if (settings->client_cert)
        add_option(arguments, "--cert", escape_certificate_path(arguments->arena, settings->client_cert));
    add_option(arguments, "--key", settings->client_key);

    if (settings->version == HTTP_VERSION_1_1)
        add_flag(arguments, "--http1.1");
    if (settings->version == HTTP_VERSION_2)
        add_flag(arguments, arguments->transfer->first.url.secure ? "--http2" : "--http2-prior-knowledge");
}

// Where curl can sign the request, the command works at any time. Else it carries snag's own signature, which
// AWS accepts only for some minutes.
static void add_signature(Arguments *arguments) {
    const Transfer *transfer = arguments->transfer;
    const FirstHop *first = &transfer->first;
    const AwsLogin *aws = &arguments->settings->aws_sigv4;
    // curl signs even a header that it was told to leave out.
    bool curl_signs = !arguments->removes_header && sigv4_suits_curl(&first->url, first->headers);
    if (curl_signs) {
        Arena *arena = arguments->arena;
        add_option(arguments, "--aws-sigv4", arena_printf(arena, "aws:amz:%s:%s", aws->region, aws->service));
        add_option(arguments, "--user", arena_printf(arena, "%s:%s", aws->key, aws->secret));
    }

    for (size_t index = 0; index < first->signature.count; index++) {
        Header header = first->signature.items[index];
        bool curl_makes_it =
            header_is(&header, TEXT("authorization")) || header_is(&header, TEXT("x-amz-date"));
        if (!curl_signs || !curl_makes_it)
            add_header(arguments, header);
    }
    // After a redirect curl would take the token to any origin, and keep the hash of a body that it dropped.
    arguments->first_hop_only = true;
}

static void add_login(Arguments *arguments) {
    const FirstHop *first = &arguments->transfer->first;
    const DigestLogin *digest = &arguments->settings->digest;
    if (first->signature.count) {
        add_signature(arguments);
    } else if (digest->user && !headers_find(first->headers, TEXT("authorization"))) {
        add_flag(arguments, "--digest");
        add_option(arguments, "--user",
                   arena_printf(arguments->arena, "%s:%s", digest->user, digest->password));
    }
}

// Where curl would send on a credential, a stale cookie or a method that snag did not, the command makes the
// first request alone.
static bool follows_redirects(const Arguments *arguments) {
    const Transfer *transfer = arguments->transfer;
    bool was_redirected = transfer->redirects.count || transfer->reply.redirects;
    return was_redirected && !transfer->hop.unlike_curl && !arguments->first_hop_only;
}

static void add_following(Arguments *arguments) {
    const Transfer *transfer = arguments->transfer;
    add_flag(arguments, "--location");
    // Else curl would drop the body after a 301 or a 302, whatever the method.
    if (request_sent_body(transfer->request).bytes && !text_is(transfer->request->method, "POST")) {
        add_flag(arguments, "--post301");
        add_flag(arguments, "--post302");
    }
    if (transfer->reply.redirects || transfer->redirects.count > CURL_REDIRECT_LIMIT)
        add_option(arguments, "--max-redirs",
                   arena_printf(arguments->arena, "%lld", (long long)arguments->settings->max_redirects));
}

static void add_arguments(Arguments *arguments) {
    const Transfer *transfer = arguments->transfer;
    add_removals(arguments);
    add_reading(arguments);
    add_target(arguments);
    add_route(arguments);
    add_protocol(arguments);
    add_login(arguments);

    bool follows = follows_redirects(arguments);
    if (follows)
        add_following(arguments);
    // An empty file name makes curl keep the cookies that redirects and challenges set.
    bool was_challenged = transfer->hops.count > transfer->redirects.count;
    if (transfer->client->jar && (follows || was_challenged))
        add_option(arguments, "--cookie", "");
}

// There are none if memory runs out.
static Arguments gather_arguments(Transfer *transfer) {
    Arguments arguments = {transfer, transfer->request->settings, &transfer->arena};
    size_t most = ARGUMENT_LIMIT + (2 * (arguments.settings->resolve.count + transfer->hop.removed.count));
    arguments.items = ARENA_NEW(arguments.arena, Text, most);
    if (arguments.items)
        add_arguments(&arguments);
    if (arguments.arena->failed)
        arguments.count = 0;
    return arguments;
}

static bool is_compressed(const Transfer *transfer) {
    const Header *coding = headers_find(transfer->response->headers, TEXT("content-encoding"));
    return coding && !transfer->request->settings->decompress &&
           !text_equals_ignoring_case(coding->value, TEXT("identity"));
}

bool record_exchange(Transfer *transfer) {
    HttpClient *client = transfer->client;
    const HttpRequest *request = transfer->request;
    HttpResponse *response = transfer->response;
    client->finished_count++;
    response->number = client->finished_count;

    Arguments arguments = gather_arguments(transfer);
    Exchange exchange = {
        .number = response->number,
        .method = request->method,
        .url = transfer->first.url.whole,
        .url_parts = transfer->first.url.path.length > 0 ? &transfer->first.url : NULL,
        .request = {transfer->first.headers, request_sent_body(request), request->body.length},
        .response = {response->headers, buffer_text(&response->body)},
        .status = response->status,
        .hops = transfer->hops.items,
        .hop_count = transfer->hops.count,
        .proxied = transfer->first.route.proxy != NULL,
        .is_compressed = is_compressed(transfer),
        .was_dropped = transfer->result == HTTP_FAILED && transfer->was_dropped,
        .is_exempt = !request->settings->openapi,
        .duration_ms = response->timings.total / NANOSECONDS_PER_MILLISECOND,
        .curl_options = arguments.items,
        .curl_option_count = arguments.count,
    };
    exchange.has_whole_body = transfer->result == HTTP_OK && !transfer->streamed && !exchange.is_compressed;
    if (!transfer->reply.redirects)
        exchange.response.body_size = transfer->reply.body_bytes;
    if (transfer->result != HTTP_OK)
        exchange.error = text_of(error_message(&transfer->error));
    if (transfer->redirects.count)
        exchange.final_url = response->url;

    bool accepted = client->finished(client->context, &exchange);
    return accepted && !transfer->arena.failed;
}
