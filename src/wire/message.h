// A request as its sender wants it, and the response that it got.
#pragma once

#include "base/arena.h"
#include "base/deadline.h"
#include "wire/exchange.h"
#include "wire/settings.h"

// All of it is borrowed.
typedef struct {
    Text method;
    Text url; // spaces and non-ASCII may still be unescaped
    // In order, each passed by header_check. A value with NULL bytes removes the earlier headers of that
    // name, and the default one.
    Headers headers;
    Headers cookies;   // over the jar's of the same name
    Text body;         // NULL bytes if there is none
    Text content_type; // sent unless one of these headers names it; may be empty
    const HttpSettings *settings;
    // It has credentials that are for its origin alone, so a redirect to https on some other port leaves too.
    bool is_bound_to_origin;
    bool certificate_is_bound; // the client certificate is one of those
} HttpRequest;

// In nanoseconds. The first three are phases, summed over the redirects; the others count from the start.
typedef struct {
    int64_t dns;
    int64_t connect;
    int64_t tls;
    int64_t first_byte;
    int64_t total;
} Timings;

// `HttpResponse response = {0}` is empty.
typedef struct {
    size_t number; // of its exchange
    int status;
    HttpVersion version;
    bool is_http_1_0;    // which `version` does not tell from 1.1
    bool is_text_strict; // as its request's settings were
    Text ip;             // that the connection went to; empty for a Unix socket
    Text certificate;    // the server's, in DER; empty without TLS
    Text url;
    Headers headers; // names are in lower case
    Buffer body;
    const Redirect *redirects;
    size_t redirect_count;
    Timings timings;
    Arena arena; // owns all but the body
} HttpResponse;

void http_response_free(HttpResponse *response);
// The memory that it holds.
size_t http_response_size(const HttpResponse *response);
// The body as well-formed UTF-8, decoded by its declared charset. `text` points into the body if that
// needs no change, and else into `decoded`. False if that buffer failed, as it does when the deadline passes.
MUST_USE bool http_response_text(const HttpResponse *response, const Deadline *deadline, Buffer *decoded,
                                 Text *text);
