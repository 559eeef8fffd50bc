// The record of a request and its response, in two forms: as it happened, and as it may be shown.
#pragma once

#include "http/headers.h"

// How much of each body an Exchange keeps.
enum { EXCHANGE_BODY_LIMIT = 64 << 10 };

// One side of an exchange.
typedef struct {
    Headers headers;
    Text body;        // may be only the start of it
    size_t body_size; // of the whole
} Message;

// As it happened, secrets and all. It never leaves its worker. A request and its redirects are one exchange.
typedef struct {
    size_t number; // among the client's requests, from 1
    Text method;
    Text url;
    // As first sent, with the jar's cookies and the default headers, but without those that curl works out
    // itself: host, length, digest and signature. A value may be empty. The body is the bytes that were
    // sent, of a multipart form too; it has NULL bytes if there was none.
    Message request;
    Message response; // the last one, decompressed
    int status;       // 0 if no response came
    Text error;       // why none came, or why it is not whole
    Text final_url;   // empty unless a redirect was followed
    int64_t duration_ms;
    // What curl needs to repeat it besides method, URL, headers and body, one argument each: "--location",
    // "--cacert", "ca.pem", and "--header", "content-type:" for a header that curl must not add.
    const Text *curl_options;
    size_t curl_option_count;
} Exchange;

// As reports show it: masked, cut to a screenful, and text throughout.
typedef struct {
    size_t number; // a gap shows where some were dropped; 0 if it is not known
    Text method;
    Text url;
    int status;
    Text error;
    int64_t duration_ms;
    bool detailed; // the rest is filled in
    Message request;
    Message response;
    Text curl;        // a command for a POSIX shell, on one line
    bool curl_masked; // it holds `***` in place of a secret
} ShownExchange;
