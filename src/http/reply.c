#include "http/reply.h"

#include "http/tls.h"

#include "base/number.h"
#include "base/quantity.h"

enum { KEPT_OF_REDIRECT_BODY = 64 << 10 };

void reply_reset(Transfer *transfer) {
    body_decoder_destroy(transfer->reply.decoder);
    buffer_free(&transfer->reply.redirect_body);
    transfer->reply = (Reply){0};
    transfer->headers.count = 0;
    transfer->response->status = 0;
}

bool reply_keep_as_hop(Transfer *transfer, Text url, Text target) {
    Arena *arena = &transfer->response->arena;
    size_t count = transfer->headers.count;
    Redirect hop = {
        .status = transfer->response->status,
        .url = arena_text(arena, url),
        .target = arena_text(arena, target),
        .headers = {arena_copy(arena, transfer->headers.items, count, sizeof(Header)), count},
        .body = arena_text(arena, buffer_text(&transfer->reply.redirect_body)),
        .is_cut = transfer->reply.body_bytes > transfer->reply.redirect_body.length,
    };
    if (arena->failed || transfer->reply.redirect_body.failed || !LIST_PUSH(&transfer->hops, hop))
        return transfer_fail_memory(transfer);
    return true;
}

// The body

static bool refuse_body(Transfer *transfer) {
    Buffer limit = {0};
    buffer_add_size(&limit, transfer->request->settings->max_body);
    transfer_fail(transfer, "the response body is larger than the limit of %s (max_body)",
                  buffer_string(&limit));
    buffer_free(&limit);
    return false;
}

// Decompressing can go on for long without a wait, so the time is checked here too.
static bool keep_piece(void *context, Text piece) {
    Transfer *transfer = context;
    Reply *reply = &transfer->reply;
    bool is_first_plain_piece = reply->body_bytes == 0 && !reply->decoder;
    if (!is_first_plain_piece && !transfer_check_time(transfer))
        return false;

    reply->body_bytes += piece.length;
    if (reply->body_bytes > transfer->request->settings->max_body)
        return refuse_body(transfer);
    if (reply->redirects)
        buffer_add(&reply->redirect_body,
                   text_slice(piece, 0, KEPT_OF_REDIRECT_BODY - reply->redirect_body.length));
    if (reply->redirects || piece.length == 0)
        return true;

    if (!transfer_charge(transfer, piece.length))
        return false;
    buffer_add(&transfer->response->body, piece);
    return !transfer->response->body.failed || transfer_fail_memory(transfer);
}

static bool receive_piece(Transfer *transfer, Text piece) {
    Reply *reply = &transfer->reply;
    reply->received_bytes += piece.length;
    if (!reply->decoder)
        return keep_piece(transfer, piece);
    return body_decoder_feed(reply->decoder, piece, &transfer->error) || transfer_fail_step(transfer);
}

// An HTTP/2 server may answer in full and stop reading. libcurl 7.88 would then wait for ever to send the
// rest of the body, unless the status is an error. Returns whether the transfer goes on.
static bool awaits_more(Transfer *transfer) {
    Reply *reply = &transfer->reply;
    if (transfer->response->version != HTTP_VERSION_2 || transfer->response->status >= 400 ||
        reply->length != (int64_t)reply->received_bytes)
        return true;
    curl_off_t sent = 0;
    curl_easy_getinfo(transfer->handle, CURLINFO_SIZE_UPLOAD_T, &sent);
    reply->ended_early = (size_t)sent < transfer->hop.body.length;
    return !reply->ended_early;
}

size_t reply_receive_body(char *bytes, size_t size, size_t count, void *context) {
    bool goes_on = receive_piece(context, (Text){bytes, size * count}) && awaits_more(context);
    return goes_on ? size * count : CURL_WRITEFUNC_ERROR;
}

bool reply_check_whole(Transfer *transfer) {
    const Reply *reply = &transfer->reply;
    if (!reply->head_complete)
        return transfer_fail(transfer, "the connection closed before the end of the response's headers");
    if (reply->decoder && !body_decoder_finish(reply->decoder, &transfer->error))
        return transfer_fail_step(transfer);
    return true;
}

// The head

// An interim reply or a digest challenge may have come before this one, and leaves nothing behind.
static bool read_status_line(Transfer *transfer, Text line) {
    HttpResponse *response = transfer->response;
    int64_t status = 0;
    if (!integer_parse(text_slice(header_split(line, ' ').value, 0, 3), &status) || status < 100)
        return transfer_fail(transfer, "the response has no valid status line");
    response->status = (int)status;
    response->version = text_starts_with(line, TEXT("HTTP/2")) ? HTTP_VERSION_2 : HTTP_VERSION_1_1;
    response->is_http_1_0 = text_starts_with(line, TEXT("HTTP/1.0"));
    response->is_text_strict = transfer->request->settings->strict_text;
    response->timings.first_byte = clock_now() - transfer->started;
    transfer->headers.count = 0;
    if (transfer->request->settings->version == HTTP_VERSION_2 && response->version != HTTP_VERSION_2)
        return transfer_fail(transfer, "the server answered in HTTP/1.1, but `version` is \"2\"");
    return true;
}

static bool count_header_bytes(Transfer *transfer, size_t size) {
    transfer->reply.header_bytes += size;
    if (transfer->reply.header_bytes > HEADERS_LIMIT)
        return transfer_fail(transfer, "the response's headers are larger than the limit of 1 MiB");
    return transfer_charge(transfer, size + (2 * sizeof(Header)));
}

// Each folded line copies the value so far, and the copies count too.
static bool continue_header(Transfer *transfer, Text line) {
    Header *last = &transfer->headers.items[transfer->headers.count - 1];
    if (!count_header_bytes(transfer, last->value.length))
        return false;
    Text joined = ARENA_JOIN(&transfer->response->arena, last->value, TEXT(" "), text_trim(line));
    last->value = text_trim(joined);
    return joined.bytes || transfer_fail_memory(transfer);
}

static bool read_header(Transfer *transfer, Text line) {
    if ((line.bytes[0] == ' ' || line.bytes[0] == '\t') && transfer->headers.count)
        return continue_header(transfer, line);
    Header header = header_split(line, ':');
    if (!header.value.bytes)
        return true;
    Arena *arena = &transfer->response->arena;
    header = (Header){arena_lower_case(arena, header.name), arena_text(arena, header.value)};
    return (!arena->failed && LIST_PUSH(&transfer->headers, header)) || transfer_fail_memory(transfer);
}

static bool store_cookies(Transfer *transfer) {
    Jar *jar = transfer->client->jar;
    for (size_t index = 0; jar && index < transfer->headers.count; index++) {
        const Header *header = &transfer->headers.items[index];
        const char *refusal = NULL;
        if (!header_is(header, TEXT("set-cookie")))
            continue;
        if (jar_store(jar, &transfer->hop.url, header->value, &refusal) == COOKIE_NO_MEMORY)
            return transfer_fail_memory(transfer);
        if (!transfer_check_time(transfer))
            return false;
    }
    return true;
}

bool reply_refuse_length(Transfer *transfer) {
    return transfer_fail(transfer, "the response has an invalid Content-Length, or two that disagree");
}

// Of lengths that disagree or overflow, libcurl would take the last or none, and pass on a cut body.
static bool read_length(Transfer *transfer, int64_t *length) {
    *length = -1;
    for (size_t index = 0; index < transfer->headers.count; index++) {
        const Header *header = &transfer->headers.items[index];
        Text rest = header_is(header, TEXT("content-length")) ? header->value : (Text){0};
        for (Text piece; text_split(&rest, ',', &piece);) {
            int64_t earlier = *length;
            if (!integer_parse(text_trim(piece), length) || (earlier >= 0 && earlier != *length))
                return reply_refuse_length(transfer);
        }
    }
    return true;
}

// A server may use no transfer coding but `chunked` unasked (RFC 9112, section 7.4). Newer versions of
// libcurl refuse any other. Older ones undo it, and take a stream that stops short for a whole one.
static bool check_transfer_codings(Transfer *transfer) {
    for (size_t index = 0; index < transfer->headers.count; index++) {
        const Header *header = &transfer->headers.items[index];
        if (!header_is(header, TEXT("transfer-encoding")))
            continue;
        Text coding;
        for (Text rest = header->value; text_split(&rest, ',', &coding);) {
            coding = text_trim(coding);
            bool is_plain = coding.length == 0 || text_equals_ignoring_case(coding, TEXT("identity"));
            if (!is_plain && !text_equals_ignoring_case(coding, TEXT("chunked")))
                return transfer_fail(transfer, "the response has a Transfer-Encoding other than chunked");
        }
    }
    return true;
}

static bool prepare_for_body(Transfer *transfer) {
    Reply *reply = &transfer->reply;
    const HttpSettings *settings = transfer->request->settings;
    int status = transfer->response->status;
    if (!read_length(transfer, &reply->length))
        return false;
    if (status == 204 || status == 304)
        reply->length = 0;
    else if (!check_transfer_codings(transfer))
        return false;
    if (reply->redirects)
        return true;

    if (settings->decompress && !body_decoder_create(transfer_reply_headers(transfer), keep_piece, transfer,
                                                     &reply->decoder, &transfer->error))
        return transfer_fail_step(transfer);

    // A body that is sure to be too large is refused before it comes.
    bool is_kept_as_it_comes = !transfer->streamed && !reply->decoder;
    if (is_kept_as_it_comes && reply->length > 0 && (size_t)reply->length > settings->max_body)
        return refuse_body(transfer);
    return true;
}

// libcurl tells these only while the transfer has its connection.
static bool keep_peer(Transfer *transfer) {
    HttpResponse *response = transfer->response;
    char *ip = NULL;
    if (!transfer->request->settings->unix_socket)
        curl_easy_getinfo(transfer->handle, CURLINFO_PRIMARY_IP, &ip);
    response->ip = arena_text(&response->arena, text_of(ip ? ip : ""));
    tls_note_peer(transfer);
    return !response->arena.failed || transfer_fail_memory(transfer);
}

static bool finish_head(Transfer *transfer) {
    Reply *reply = &transfer->reply;
    int status = transfer->response->status;
    if (status == 101 && !transfer->upgrades)
        return transfer_fail(transfer, "the server switched to another protocol (status 101)");
    if (status < 200 && status != 101) {
        transfer->response->status = 0;
        return true;
    }
    reply->head_complete = true;
    if (!store_cookies(transfer) || !keep_peer(transfer))
        return false;
    if (transfer->request->settings->follow_redirects && status_is_redirect(status)) {
        const Header *location = headers_find(transfer_reply_headers(transfer), TEXT("location"));
        reply->redirects = location && location->value.length;
    }
    if (!text_is(transfer->hop.method, "HEAD"))
        return prepare_for_body(transfer) && awaits_more(transfer);
    // To send a body libcurl must be told that this is no HEAD, and would then wait for one in return.
    reply->ended_early = transfer->hop.body.bytes;
    return !reply->ended_early;
}

static bool receive_line(Transfer *transfer, Text line) {
    if (!count_header_bytes(transfer, line.length))
        return false;
    if (transfer->reply.head_complete)
        return true; // a trailer
    if (transfer->response->status == 0)
        return read_status_line(transfer, line);
    bool is_blank = line.bytes[0] == '\r' || line.bytes[0] == '\n';
    if (is_blank)
        return finish_head(transfer);
    return read_header(transfer, line);
}

size_t reply_receive_header(char *bytes, size_t size, size_t count, void *context) {
    return receive_line(context, (Text){bytes, size * count}) ? size * count : CURL_WRITEFUNC_ERROR;
}
