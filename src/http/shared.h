// What the clients of one process share: libcurl's start, the trusted roots, what is known of servers' key
// exchanges, and kept connections.
//
// Reading the system's bundle of roots takes far longer than a handshake, so each set of roots is loaded
// once, when it is first needed.
#pragma once

#include "http/client.h"
#include "http/roots.h"

#include <curl/curl.h>

// Starts libcurl, unless that is done.
MUST_USE bool http_shared_start(HttpShared *shared);
// The roots in `ca_file`, or the system's if that is NULL. They last as long as `shared`. NULL on failure.
MUST_USE Roots *http_shared_roots(HttpShared *shared, const char *ca_file, Buffer *error);

// The servers, by host and port, that have chosen a key exchange which is not post-quantum. Running out of
// memory only leaves one unnoted.
void http_shared_note_classical_server(HttpShared *shared, Text authority);
bool http_shared_is_classical_server(HttpShared *shared, Text authority);

// libcurl keeps connections in a multi handle, which one thread may use at a time. So a client takes a whole
// handle and gives it back when it ends, and there are never more of them than workers and open suites.

// NULL if none is idle.
CURLM *http_shared_take_connections(HttpShared *shared);
// Takes the handle, which must have no transfers.
void http_shared_keep_connections(HttpShared *shared, CURLM *connections);
