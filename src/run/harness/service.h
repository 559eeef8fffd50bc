// A service of the suite's: one harness, from its start to its stop. readiness.h waits for it in between.
//
// Errors here continue a sentence that begins with the harness, and are not masked.
#pragma once

#include "base/digest.h"
#include "run/harness/log_search.h"
#include "run/harness/transcript.h"
#include "suite/suite.h"
#include "system/process.h"

typedef struct {
    // The caller gives these, and leaves the rest zero.
    Harness harness;       // with its placeholders filled in, and an environment
    const char *directory; // the manifest's
    const struct Run *run; // that prepared it, and owns its memory

    Process process;
    Transcript transcript;
    bool listening;       // the transcript is open
    bool is_ready;        // it became so, and has not been stopped
    bool has_died;        // it ended when nobody had asked it to, and that is yet to be reported
    LogSearch log_search; // for `ready = { log = … }`

    // For --watch (watch/retirement.h).
    Digest fingerprint;
    Digest program_stamp; // 0 until it has been tried
    bool is_outdated;     // its program has changed since
} Service;

// Stop it afterwards, whether or not this succeeds.
MUST_USE bool service_start(Service *service, Buffer *error);
// Starts a command in the service's directory and environment, with both of its outputs going to `output`.
MUST_USE bool service_launch(const Service *service, Strings command, int output, Process *process,
                             Buffer *error);
// Whether its command has ended, or does so within `patience` nanoseconds. If so, `how` gains "exited with
// status 3" or the like.
bool service_ends_within(Service *service, int64_t patience, Buffer *how);
// False if its log could not be written. Stopping twice is harmless.
MUST_USE bool service_stop(Service *service, Buffer *error);

// What the service logged during an attempt. Any thread may call these while tests run.

// Cheap enough for every attempt: no lock and no system call.
TranscriptMark service_log_mark(const Service *service);
// Adds the last whole lines since the mark to `lines`, each with its line break, and not masked. Adds nothing
// if the service is not started. transcript.h has the limits.
void service_log_since(Service *service, TranscriptMark mark, Buffer *lines);
