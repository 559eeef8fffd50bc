// Reads a reply as libcurl hands it over: the head line by line, then the body.
#include "base/number.h"
#include "base/quantity.h"
#include "http/transfer.h"

static Headers reply_headers(const Transfer *transfer) {
    return (Headers){transfer->headers.items, transfer->headers.count};
}

static bool refuse_body(Transfer *transfer) {
    Buffer limit = {0};
    buffer_add_size(&limit, transfer->request->settings->max_body);
    transfer_fail(transfer, "the response body is larger than the limit of %s (max_body)",
                  buffer_string(&limit));
    buffer_free(&limit);
    return false;
}

// An interim reply or a digest challenge may have come before this one, and leaves nothing behind.
static bool read_status_line(Transfer *transfer, Text line) {
    HttpResponse *response = transfer->response;
    int64_t status = 0;
    if (!integer_parse(text_slice(header_split(line, ' ').value, 0, 3), &status) || status < 100)
        return transfer_fail(transfer, "the response has no valid status line");
    response->status = (int)status;
    response->version = text_starts_with(line, TEXT("HTTP/2")) ? HTTP_VERSION_2 : HTTP_VERSION_1_1;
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

static bool is_known_coding(Text coding) {
    static const char *const codings[] = {"gzip", "x-gzip", "deflate", "br", "zstd", "identity", ""};
    for (size_t index = 0; index < COUNT_OF(codings); index++)
        if (text_equals_ignoring_case(coding, text_of(codings[index])))
            return true;
    return false;
}

// libcurl would refuse such a body.
static void pass_unknown_coding(Transfer *transfer, Text codings) {
    Text coding;
    while (text_split(&codings, ',', &coding))
        if (!is_known_coding(text_trim(coding)))
            curl_easy_setopt(transfer->handle, CURLOPT_HTTP_CONTENT_DECODING, 0L);
}

static int watch_gzip(CURL *handle, curl_infotype kind, char *bytes, size_t size, void *context) {
    (void)handle;
    Reply *reply = context;
    if (kind != CURLINFO_DATA_IN || !reply->watches_gzip)
        return 0;
    for (size_t index = size > 4 ? size - 4 : 0; index < size; index++) {
        reply->gzip_size = reply->gzip_size >> 8 | (uint32_t)(unsigned char)bytes[index] << 24;
        reply->has_gzip_size = true;
    }
    return 0;
}

// libcurl does not notice a gzip stream that stops short, and shows the raw bytes only to its tracing
// callback. A chunked body is left alone, since its last chunk marks its end.
static void prepare_decoding(Transfer *transfer) {
    size_t count = 0;
    Text codings = {0};
    for (size_t index = 0; index < transfer->headers.count; index++) {
        if (header_is(&transfer->headers.items[index], TEXT("content-encoding"))) {
            codings = transfer->headers.items[index].value;
            pass_unknown_coding(transfer, codings);
            count++;
        }
    }
    if (count == 1 && text_equals_ignoring_case(codings, TEXT("gzip")) &&
        transfer->request->settings->decompress &&
        !headers_find(reply_headers(transfer), TEXT("transfer-encoding"))) {
        transfer->reply.watches_gzip = true;
        curl_easy_setopt(transfer->handle, CURLOPT_DEBUGFUNCTION, watch_gzip);
        curl_easy_setopt(transfer->handle, CURLOPT_DEBUGDATA, &transfer->reply);
        curl_easy_setopt(transfer->handle, CURLOPT_VERBOSE, 1L);
    }
}

bool reply_check_whole(Transfer *transfer) {
    const Reply *reply = &transfer->reply;
    if (!reply->head_complete)
        return transfer_fail(transfer, "the connection closed before the end of the response's headers");
    if (reply->has_gzip_size && reply->gzip_size != (uint32_t)reply->body_bytes)
        return transfer_fail(transfer, "cannot decompress the body: the gzip stream is cut short");
    return true;
}

static bool store_cookies(Transfer *transfer) {
    Jar *jar = http_client_jar(transfer->client);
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

// Of lengths that disagree or overflow, libcurl would take the last or none, and pass on a cut body.
static bool read_length(Transfer *transfer, int64_t *length) {
    *length = -1;
    for (size_t index = 0; index < transfer->headers.count; index++) {
        const Header *header = &transfer->headers.items[index];
        Text rest = header_is(header, TEXT("content-length")) ? header->value : (Text){0};
        for (Text piece; text_split(&rest, ',', &piece);) {
            int64_t earlier = *length;
            if (!integer_parse(text_trim(piece), length) || (earlier >= 0 && earlier != *length))
                return transfer_fail(transfer,
                                     "the response has an invalid Content-Length, or two that disagree");
        }
    }
    return true;
}

static bool check_length(Transfer *transfer) {
    int64_t length = 0;
    if (!read_length(transfer, &length))
        return false;
    if (headers_find(reply_headers(transfer), TEXT("content-encoding")))
        length = -1;
    transfer->reply.length = transfer->response->status == 204 ? 0 : length;
    bool is_kept_whole =
        !transfer->streamed && !transfer->reply.redirects && transfer->response->status != 304;
    if (is_kept_whole && length > 0 && (size_t)length > transfer->request->settings->max_body)
        return refuse_body(transfer);
    return true;
}

// An HTTP/2 server may answer in full and stop reading. libcurl 7.88 would then wait for ever to send the
// rest of the body, unless the status is an error. Returns whether the transfer goes on.
static bool awaits_more(Transfer *transfer) {
    Reply *reply = &transfer->reply;
    if (transfer->response->version != HTTP_VERSION_2 || transfer->response->status >= 400 ||
        reply->length != (int64_t)reply->body_bytes)
        return true;
    curl_off_t sent = 0;
    curl_easy_getinfo(transfer->handle, CURLINFO_SIZE_UPLOAD_T, &sent);
    reply->ended_early = (size_t)sent < transfer->hop.body.length;
    return !reply->ended_early;
}

static bool finish_head(Transfer *transfer) {
    Reply *reply = &transfer->reply;
    int status = transfer->response->status;
    if (status == 101)
        return transfer_fail(transfer, "the server switched to another protocol (status 101)");
    if (status < 200) {
        transfer->response->status = 0;
        return true;
    }
    reply->head_complete = true;
    prepare_decoding(transfer);
    if (!store_cookies(transfer))
        return false;
    if (transfer->request->settings->follow_redirects && status_is_redirect(status)) {
        const Header *location = headers_find(reply_headers(transfer), TEXT("location"));
        reply->redirects = location && location->value.length;
    }
    if (!text_is(transfer->hop.method, "HEAD"))
        return check_length(transfer) && awaits_more(transfer);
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
    return line.bytes[0] == '\r' || line.bytes[0] == '\n' ? finish_head(transfer)
                                                          : read_header(transfer, line);
}

size_t reply_receive_header(char *bytes, size_t size, size_t count, void *context) {
    return receive_line(context, (Text){bytes, size * count}) ? size * count : CURL_WRITEFUNC_ERROR;
}

// Decompressing can go on for long without a wait, so the time is checked here too.
static bool receive_piece(Transfer *transfer, Text piece) {
    Reply *reply = &transfer->reply;
    if (reply->body_bytes && !transfer_check_time(transfer))
        return false;
    reply->body_bytes += piece.length;
    if (reply->body_bytes > transfer->request->settings->max_body)
        return refuse_body(transfer);
    if (reply->redirects)
        return true;
    if (!transfer_charge(transfer, piece.length))
        return false;
    buffer_add(&transfer->response->body, piece);
    return !transfer->response->body.failed || transfer_fail_memory(transfer);
}

size_t reply_receive_body(char *bytes, size_t size, size_t count, void *context) {
    bool goes_on = receive_piece(context, (Text){bytes, size * count}) && awaits_more(context);
    return goes_on ? size * count : CURL_WRITEFUNC_ERROR;
}
