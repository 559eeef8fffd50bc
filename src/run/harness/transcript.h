// Collects what a harness prints: all of it in its log file, if it has one, and the end of it in memory.
// A thread of its own does the reading, so a talkative service is never held up.
// What it gives out has no colours, which would part a secret from its name.
#pragma once

#include "base/buffer.h"
#include "base/deadline.h"

#include <pthread.h>

enum {
    TRANSCRIPT_TAIL_SIZE = 32 << 10,
    // The most that transcript_since gives.
    TRANSCRIPT_RECENT_LINES = 20,
    TRANSCRIPT_RECENT_SIZE = 16 << 10,
};

// A place in the output: the number of bytes before it.
typedef uint64_t TranscriptMark;

typedef struct {
    // If set before it is opened, this is given all output as it is read, under the lock.
    void (*observe)(void *observer, Text output);
    void *observer;

    int input; // the end of the pipe to hand to the harness
    int source;
    int log; // or -1
    Interrupt closing;
    pthread_t thread;

    _Atomic uint64_t total; // bytes read so far; changes only under the lock

    // Until transcript_close, whoever reads from `source` or uses the members below holds the lock.
    pthread_mutex_t lock;
    int log_failure; // an errno value, or 0
    bool cut;
    size_t length;
    char tail[2 * TRANSCRIPT_TAIL_SIZE];
} Transcript;

// The transcript must be zeroed, but for its observer. `log_path` may be NULL.
MUST_USE bool transcript_open(Transcript *transcript, const char *log_path, Buffer *error);
// Reads what has been written so far, and no more.
void transcript_close(Transcript *transcript);
// Once it is closed. If the start is gone, so is the rest of its line, which may be half a secret.
Text transcript_tail(const Transcript *transcript);

// Any thread may call these while the transcript is open.

// Reads what has been written so far.
void transcript_catch_up(Transcript *transcript);
// Takes no lock and makes no system call, so what is still in the pipe counts as coming after the mark.
TranscriptMark transcript_mark(const Transcript *transcript);
// Reads what has been written so far, and adds to `lines` the last lines that began after the mark, each
// with its line break. Part of a line may be half a secret, so an unfinished one is left out.
void transcript_since(Transcript *transcript, TranscriptMark mark, Buffer *lines);
