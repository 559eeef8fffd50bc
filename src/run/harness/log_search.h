// For `ready = { log = … }`: looks for a regular expression in a service's output, line by line as it comes.
#pragma once

#include "query/regex.h"

#include <stdatomic.h>

// Of a longer line, each stretch of this size is searched by itself.
enum { LOG_SEARCH_LINE_LIMIT = 64 << 10 };

typedef enum { LOG_SEARCHING, LOG_FOUND, LOG_SEARCH_FAILED } LogSearchStatus;

// One thread at a time feeds it. Any may read `status`, and the rest once that says it has failed.
typedef struct {
    _Atomic LogSearchStatus status;
    Buffer error;

    Regex *regex;
    Heap heap;   // bounds the work of a search
    Buffer line; // the unfinished one
} LogSearch;

// The search must be zeroed, and needs closing whatever this returns. It gives up at the deadline.
MUST_USE bool log_search_open(LogSearch *search, Text expression, Deadline deadline, Buffer *error);
void log_search_close(LogSearch *search);
// `search` is a LogSearch. It does nothing once the status is settled.
void log_search_feed(void *search, Text output);
