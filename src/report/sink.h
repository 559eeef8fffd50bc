// Where one report's bytes go.
//
// A report that is written at the end goes to a temporary file, which is then renamed, so it is whole or
// absent. Whatever must not be replaced is written in place: a device, a FIFO, an inherited descriptor, a
// file that is mounted by itself. A symlink stays, and what it points at is written.
#pragma once

#include "base/buffer.h"

#include <sys/stat.h>

typedef enum {
    SINK_STREAM, // emptied at once, and written as the run goes
    SINK_WHOLE,  // removed at once, and put in place at the end
    SINK_SWAP,   // left alone until it is replaced at the end
    SINK_APPEND,
} SinkMode;

typedef struct {
    Buffer pending; // add to it, then flush
    int problem;    // the errno of the first failure; nothing is written after it
    bool closed;    // it is stdout, and nobody reads that any more, which is no failure

    const char *path; // NULL for stdout
    SinkMode mode;
    int descriptor; // or -1
    bool inherited; // the descriptor is stdout or stderr
    struct stat identity;
    char *target; // what the temporary file is renamed to; NULL if the sink is written in place
    Buffer temporary;
} Sink;

// Establishes that the file can be written, and leaves its content alone. A NULL path is stdout. A failure
// sets `problem`.
void sink_open(Sink *sink, const char *path, SinkMode mode);
// Gets rid of what an earlier run left.
void sink_clear(Sink *sink);
// Whether it is a regular file that this sink opened, and the one that `other` describes.
bool sink_is_file(const Sink *sink, const struct stat *other);
// Whether it is any regular file, so that nothing written to it can reach a terminal.
bool sink_is_on_disk(const Sink *sink);

void sink_flush(Sink *sink);
// Flushes only if much is pending. Call it between lines.
void sink_drain(Sink *sink);
// Flushes, and puts a whole report in its place.
void sink_commit(Sink *sink);
// Without a commit, a whole report is discarded.
void sink_close(Sink *sink);

bool same_file(const struct stat *left, const struct stat *right);
// Removes the regular file that a path leads to, unless it belongs to an inherited descriptor.
void stale_file_remove(const char *path);
