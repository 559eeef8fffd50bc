// Collects what a harness prints: all of it in its log file, if it has one, and the end of it in memory.
// A thread of its own does the reading, so a talkative service is never held up.
#pragma once

#include "base/buffer.h"
#include "base/deadline.h"

#include <pthread.h>

enum { TRANSCRIPT_TAIL_SIZE = 32 << 10 };

typedef struct {
    int input; // the end of the pipe to hand to the harness
    int source;
    int log; // or -1
    Interrupt closing;
    pthread_t thread;

    // These belong to the thread until transcript_close.
    int log_failure; // an errno value, or 0
    bool cut;
    size_t length;
    char tail[2 * TRANSCRIPT_TAIL_SIZE];
} Transcript;

// The transcript must be zeroed. `log_path` may be NULL.
MUST_USE bool transcript_open(Transcript *transcript, const char *log_path, Buffer *error);
// Reads what has been written so far, and no more.
void transcript_close(Transcript *transcript);
// Once it is closed. If the start is gone, so is the rest of its line, which may be half a secret.
Text transcript_tail(const Transcript *transcript);
