#include "http/client.h"

#include "http/journey.h"
#include "http/record.h"
#include "http/shared.h"

enum { LONGEST_POLL_MILLISECONDS = 1000 };

HttpClient *http_client_create(HttpShared *shared, bool has_jar, ExchangeFinished *finished, void *context) {
    HttpClient *client = malloc(sizeof *client);
    if (!client)
        return NULL;
    *client = (HttpClient){.shared = shared, .finished = finished, .context = context};
    if (has_jar)
        client->jar = &client->own_jar;
    return client;
}

void http_client_destroy(HttpClient *client) {
    if (!client)
        return;
    curl_easy_cleanup(client->spare);
    if (client->multi && client->keeps_connections && !client->has_failed)
        http_shared_keep_connections(client->shared, client->multi);
    else if (client->multi)
        curl_multi_cleanup(client->multi);
    jar_clear(&client->own_jar);
    free(client);
}

Jar *http_client_jar(HttpClient *client) {
    return client->jar;
}

// Lets libcurl do all that it can without waiting, for every transfer of the client.
static CURLMcode advance(HttpClient *client) {
    int count = 0;
    CURLMcode code = curl_multi_perform(client->multi, &count);
    for (CURLMsg *message; (message = curl_multi_info_read(client->multi, &count));) {
        char *transfer = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &transfer);
        journey_finish_hop((Transfer *)transfer, message->data.result);
    }
    return code;
}

static CURLMcode wait_for_sockets(HttpClient *client, const Deadline *until) {
    int milliseconds = deadline_poll_milliseconds(until, LONGEST_POLL_MILLISECONDS);
    if (!until->interrupt)
        return curl_multi_poll(client->multi, NULL, 0, milliseconds, NULL);

    // This call watches one descriptor fewer than the other, but would not wait if it had none at all.
    struct curl_waitfd interrupt = {until->interrupt->wait_descriptor, CURL_WAIT_POLLIN};
    return curl_multi_wait(client->multi, &interrupt, 1, milliseconds, NULL);
}

typedef bool IsReady(const Transfer *transfer);

// Ends the transfers that cannot go on. Returns whether any is still awaited, and until when.
static bool find_awaited(Transfer *transfers, size_t count, IsReady *is_ready, CURLMcode code,
                         Deadline *until) {
    bool found = false;
    *until = transfers->terms->deadline;
    for (Transfer *transfer = transfers; transfer < transfers + count; transfer++) {
        if (transfer->done || (is_ready && is_ready(transfer)))
            continue;
        if (code != CURLM_OK)
            transfer_fail(transfer, "%s", curl_multi_strerror(code));
        if (!transfer_check_time(transfer)) {
            journey_end(transfer);
            continue;
        }
        int64_t expiry = transfer_expiry(transfer);
        if (expiry && (!until->at || expiry < until->at))
            until->at = expiry;
        found = true;
    }
    return found;
}

// Returns once each transfer is done, or ready if there is an `is_ready`.
static void await(Transfer *transfers, size_t count, IsReady *is_ready) {
    HttpClient *client = transfers->client;
    CURLMcode code = CURLM_OK;
    Deadline until;
    for (bool first = true; find_awaited(transfers, count, is_ready, code, &until); first = false) {
        if (!first)
            code = wait_for_sockets(client, &until);
        if (code == CURLM_OK)
            code = advance(client);
    }
}

// The first of those that failed in the gravest way, or else the last.
static Transfer *find_reported(Transfer *transfers, size_t count) {
    Transfer *reported = &transfers[count - 1];
    for (size_t index = count; index--;)
        if (transfers[index].result != HTTP_OK && transfers[index].result >= reported->result)
            reported = &transfers[index];
    return reported;
}

static HttpResult record_all(Transfer *transfers, size_t count) {
    Transfer *reported = find_reported(transfers, count);
    HttpResult result = reported->result;
    for (Transfer *transfer = transfers; transfer < transfers + count; transfer++)
        if (transfer != reported && !record_exchange(transfer))
            result = HTTP_NO_MEMORY;
    if (!record_exchange(reported))
        result = HTTP_NO_MEMORY;
    return result;
}

HttpResult http_send(HttpClient *client, const HttpRequest *requests, size_t count, const HttpTerms *terms,
                     HttpResponse *responses) {
    if (count == 0)
        return HTTP_OK;
    size_t memory = terms->memory;
    if (count > memory / sizeof(Transfer))
        return HTTP_NO_MEMORY;
    Transfer *transfers = malloc(count * sizeof(Transfer));
    if (!transfers)
        return HTTP_NO_MEMORY;

    for (size_t index = 0; index < count; index++) {
        transfers[index] = (Transfer){client, &requests[index], terms, &memory, &responses[index]};
        journey_start(&transfers[index]);
    }
    await(transfers, count, NULL);

    HttpResult result = record_all(transfers, count);
    for (size_t index = 0; index < count; index++)
        transfer_free(&transfers[index]);
    free(transfers);
    return result;
}

struct HttpStream {
    Transfer transfer;
    HttpResponse response;
    size_t memory;
    bool failure_reported;
};

static bool has_head(const Transfer *transfer) {
    // A challenge is answered within the same hop.
    bool challenged = transfer->response->status == 401 && transfer->request->settings->digest.user;
    return transfer->reply.head_complete && !transfer->reply.redirects && !challenged;
}

static bool has_body(const Transfer *transfer) {
    return transfer->response->body.length > transfer->bytes_read;
}

static HttpResult report(HttpStream *stream) {
    stream->failure_reported = stream->transfer.result != HTTP_OK;
    return stream->transfer.result;
}

HttpResult http_stream_open(HttpClient *client, const HttpRequest *request, const HttpTerms *terms,
                            HttpStream **opened) {
    HttpStream *stream = calloc(1, sizeof *stream);
    *opened = stream;
    if (!stream)
        return HTTP_NO_MEMORY;
    stream->memory = terms->memory;
    stream->transfer =
        (Transfer){client, request, terms, &stream->memory, &stream->response, .streamed = true};
    journey_start(&stream->transfer);
    await(&stream->transfer, 1, has_head);
    // What came before a failure is read first.
    return has_body(&stream->transfer) ? HTTP_OK : report(stream);
}

int http_stream_status(const HttpStream *stream) {
    return stream->response.status;
}

Headers http_stream_headers(const HttpStream *stream) {
    return stream->response.headers;
}

HttpResult http_stream_read(HttpStream *stream, Text *piece) {
    await(&stream->transfer, 1, has_body);
    Text body = buffer_text(&stream->response.body);
    *piece = text_slice(body, stream->transfer.bytes_read, body.length);
    stream->transfer.bytes_read = body.length;
    return piece->length ? HTTP_OK : report(stream);
}

bool http_stream_close(HttpStream *stream) {
    if (!stream)
        return true;
    Transfer *transfer = &stream->transfer;
    journey_end(transfer);
    // What went wrong past the part that was wanted is no failure.
    if (!stream->failure_reported)
        transfer->result = HTTP_OK;
    bool recorded = record_exchange(transfer);
    transfer_free(transfer);
    http_response_free(&stream->response);
    free(stream);
    return recorded;
}
