// The record of a request and its response. outcome/exchange.h has the form that may be shown.
#pragma once

#include "wire/headers.h"
#include "wire/url.h"

// One side of an exchange.
typedef struct {
    Headers headers;
    Text body;        // whole as the client hands it over; a log keeps only its start
    size_t body_size; // of the whole
} Message;

// A response that sent the request on: a redirect, or a Digest challenge, whose target is its own URL.
typedef struct {
    int status;
    Text url;        // that answered with the status
    Text target;     // the whole URL that it pointed at
    Headers headers; // of that response; names are in lower case
    Text body;       // its start as it came, perhaps compressed
    bool is_cut;     // there was more of it
} Redirect;

// A body that cannot be decoded does not stop a redirect, so `body` is as much as can be read. It may point
// into `storage`, which fails if memory runs out. Returns whether that is all of it.
bool redirect_decode_body(const Redirect *redirect, Buffer *storage, Text *body);

// As it happened, secrets and all. It never leaves its worker. A request and its redirects are one exchange.
typedef struct {
    size_t number; // among the client's exchanges, from 1, in the order in which they finished
    Text method;
    Text url;
    const Url *url_parts; // the same, if it could be read. A log does not keep them.
    // As first sent, with the jar's cookies and the default headers, but without those that curl works out
    // itself: host, length, digest and signature. A value may be empty. The body is the bytes that were
    // sent, of a multipart form too; it has NULL bytes if there was none.
    Message request;
    Message response;     // the last one, decompressed
    int status;           // 0 if no response came
    Text error;           // why none came, or why it is not whole
    Text final_url;       // empty unless a redirect was followed
    const Redirect *hops; // each redirect that was followed and each challenge that was answered, in order
    size_t hop_count;
    bool proxied;        // so a `proxy-authorization` among the request's headers went to the proxy alone
    bool has_whole_body; // the response's was read to its end, and is not compressed
    bool is_compressed;  // the response's body still is
    bool was_dropped;    // the server took the request, and hung up before its response was whole
    bool is_exempt;      // from the OpenAPI description
    int64_t duration_ms;
    // What curl needs to repeat it besides method, URL, headers and body, one argument each: "--location",
    // "--cacert", "ca.pem", and "--header", "content-type:" for a header that curl must not add.
    const Text *curl_options;
    size_t curl_option_count;
} Exchange;

static inline bool status_is_success(int status) {
    return status / 100 == 2;
}
