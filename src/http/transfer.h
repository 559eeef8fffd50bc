// One request in flight, from its first hop to its last. For this folder's own use.
//
// libcurl is given one hop at a time and is told to do nothing unasked, since redirects, cookies, proxies and
// codings follow snag's rules in src/wire. Each file calls only those below it in this list:
//
//     client.c    waits on the sockets until the transfers are done
//     record.c    hands a finished transfer to the client's owner, as an Exchange
//     journey.c   starts a hop, judges how it ended, and starts the next
//     failure.c   puts libcurl's failures into words
//     options.c   describes a hop to libcurl
//     tls.c       the part of that which is about certificates
//     reply.c     reads what libcurl receives
//     transfer.c  keeps the result, the time and the memory of a transfer
#pragma once

#include "http/client.h"
#include "wire/coding.h"
#include "wire/hop.h"

#include <curl/curl.h>

struct HttpClient {
    HttpShared *shared;
    CURLM *multi;           // holds the connections; NULL until the first request
    bool keeps_connections; // `multi` is borrowed from `shared`
    bool has_failed;        // a transfer did, so one of its connections may be in a bad state
    CURL *spare;            // a handle that an earlier request is done with
    Jar *jar;               // `own_jar`, or NULL if it keeps no cookies
    Jar own_jar;
    ExchangeFinished *finished;
    void *context; // for `finished`
    size_t finished_count;
};

// What is known of the current hop's reply. It starts afresh at each hop.
typedef struct {
    int sends;          // how often libcurl began to send the request
    int socket_error;   // errno, if no socket could be opened
    bool head_complete; // the final status and all of its headers have come
    bool redirects;     // it will be followed, so its body is not the response's
    bool ended_early;   // libcurl was stopped on purpose, and that is no error
    int64_t length;     // what Content-Length says; -1 if there is none
    size_t header_bytes;
    size_t received_bytes; // of the body as it came
    size_t body_bytes;     // after decompression
    BodyDecoder *decoder;  // owned; NULL if the body is kept as it comes
    Buffer redirect_body;  // its start
} Reply;

// The first hop, which is the one that the exchange and its curl command describe.
typedef struct {
    Url url; // if it could not be read, `whole` is the text as written
    Route route;
    Headers headers;
    Headers signature; // the headers that SigV4 added to those
} FirstHop;

typedef struct {
    HttpClient *client;
    const HttpRequest *request;
    const HttpTerms *terms;
    size_t *memory; // what is left of the terms'
    HttpResponse *response;
    bool streamed; // the caller takes the body as it comes
    bool upgrades; // it awaits a 101: see handshake.c

    bool done;
    HttpResult result;
    Buffer error;
    bool was_dropped; // the error is that the server hung up
    int64_t started;
    size_t bytes_read; // of a stream's body, by the caller

    Arena arena;
    FirstHop first;
    Hop hop;
    Reply reply;
    // The text of these three is in the response's arena.
    LIST(Header) headers; // of the reply
    LIST(Redirect) redirects;
    LIST(Redirect) hops; // the redirects, and the challenges that were answered

    CURL *handle;
    char curl_error[CURL_ERROR_SIZE];
} Transfer;

void transfer_free(Transfer *transfer);

// When its `request_timeout` ends, on clock_now's scale; 0 is never.
int64_t transfer_expiry(const Transfer *transfer);
// Makes it fail if the deadline or its `request_timeout` has passed. Returns whether it may go on.
bool transfer_check_time(Transfer *transfer);
// Counts bytes against the terms' memory.
MUST_USE bool transfer_charge(Transfer *transfer, size_t size);

// These set the result, unless an earlier failure has, and return false.
PRINTF_LIKE(2) bool transfer_fail(Transfer *transfer, const char *format, ...);
bool transfer_fail_memory(Transfer *transfer);
// After a step that gives its reason in the transfer's `error`, unless memory ran out.
bool transfer_fail_step(Transfer *transfer);

// Sets an option of its handle. A failure is kept in the transfer, so that it is checked once at the end.
#define TRANSFER_SET(transfer, option, value) \
    transfer_note_setting(transfer, curl_easy_setopt((transfer)->handle, option, value))
void transfer_note_setting(Transfer *transfer, CURLcode code);

static inline Headers transfer_reply_headers(const Transfer *transfer) {
    return (Headers){transfer->headers.items, transfer->headers.count};
}
