// The record of a request and its response, in two forms: as it happened, and as it may be shown.
#pragma once

#include "base/text.h"

typedef struct {
    Text name;
    Text value;
} Header;

typedef struct {
    Header *items;
    size_t count;
} Headers;

// One side of an exchange.
typedef struct {
    Headers headers;
    Text body;        // may be only the start of it
    size_t body_size; // of the whole
} Message;

// As it happened, secrets and all. It never leaves its worker.
typedef struct {
    Text method;
    Text url;
    Message request; // as first sent, with the jar's cookies and the default headers
    Message response;
    int status; // 0 if no response came
    Text error; // why none came
    int64_t duration_ms;
    // What curl needs to repeat it besides method, URL, headers and body, one argument each: "--location",
    // "--cacert", "ca.pem".
    const Text *curl_options;
    size_t curl_option_count;
} Exchange;

// As reports show it: masked, cut to a screenful, and text throughout.
typedef struct {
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
