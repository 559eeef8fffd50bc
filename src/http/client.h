// Sending requests. This folder is the only user of libcurl.
//
// An HttpShared holds what is costly and safe to share: libcurl itself and the trusted roots. An HttpClient
// holds what must never pass from one test to another: connections, TLS sessions and cookies.
#pragma once

#include "base/deadline.h"
#include "http/jar.h"
#include "http/log.h"
#include "http/message.h"

typedef struct HttpShared HttpShared;
typedef struct HttpClient HttpClient;
typedef struct HttpStream HttpStream;

// One a process, for any number of threads. It is cheap: libcurl starts with the first request. NULL when
// memory runs out.
HttpShared *http_shared_create(void);
// After its clients.
void http_shared_destroy(HttpShared *shared);

// One an attempt, for one thread at a time. It is cheap until its first request. NULL when memory runs out.
HttpClient *http_client_create(HttpShared *shared, bool has_jar);
void http_client_destroy(HttpClient *client);
// NULL if it has none.
Jar *http_client_jar(HttpClient *client);
ExchangeLog *http_client_log(HttpClient *client);

// What the caller allows one call.
typedef struct {
    Deadline deadline;
    size_t memory; // for all of its responses together
    // Whether a header of that name stays behind when a redirect leaves the origin. May be NULL.
    bool (*is_sensitive)(Text name);
} HttpTerms;

// From the mildest to the gravest.
typedef enum {
    HTTP_OK,
    HTTP_FAILED,    // the latest exchange in the log is the request, and its `error` says why
    HTTP_NO_MEMORY, // the terms', or the system's
    HTTP_STOPPED,   // by the deadline
} HttpResult;

// Sends the requests at the same time, and waits for them all. The responses start empty, and the caller
// frees them whatever the result.
MUST_USE HttpResult http_send(HttpClient *client, const HttpRequest *requests, size_t count,
                              const HttpTerms *terms, HttpResponse *responses);

// Sends a request whose body is read piece by piece, and waits for the response's headers. The client may
// send others meanwhile. The request and the terms must outlive the stream. Close it whatever the result.
MUST_USE HttpResult http_stream_open(HttpClient *client, const HttpRequest *request, const HttpTerms *terms,
                                     HttpStream **opened);
int http_stream_status(const HttpStream *stream);
// Waits for more of the body. The piece lasts until the next read, and is empty at the end.
MUST_USE HttpResult http_stream_read(HttpStream *stream, Text *piece);
// Hangs up, and only now adds the exchange to the log. False when memory runs out. NULL is fine.
MUST_USE bool http_stream_close(HttpStream *stream);

// Asks once whether a GET of `url` answers below 400; if not, `reason` says what happened. It follows no
// redirect, reads no body and uses no proxy for loopback. `settings` may be NULL.
MUST_USE bool http_probe(HttpShared *shared, const char *url, const HttpSettings *settings,
                         const Deadline *deadline, Buffer *reason);
