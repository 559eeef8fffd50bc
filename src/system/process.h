// A command, together with every process that descends from it. None of them can outlive snag.
//
// A process group is not enough for that, since timeout(1), setsid(1) and daemons leave theirs, and no code
// of snag's runs after SIGKILL. So each command is started and stopped by a keeper of its own (keeper.h):
//
//     snag ──line── keeper ── command ── its children, in any group or session
//
// Processes share nothing, so any number may run at once, each used by its own thread.
#pragma once

#include "base/buffer.h"
#include "base/deadline.h"

#include <sys/types.h>

// snag's own environment. POSIX has programs declare it themselves.
extern char **environ; // NOLINT(readability-redundant-declaration)

typedef struct {
    const char *const *arguments; // the first is looked up in snag's PATH
    size_t argument_count;
    // What differs from snag's own environment: "NAME=VALUE" sets a variable, and "NAME" removes one.
    const char *const *changes;
    size_t change_count;
    const char *directory; // empty for the working directory
    // Descriptors for its stdin, stdout and stderr, which stay the caller's to close. 0 is /dev/null.
    int input;
    int output;
    int errors;
} ProcessLaunch;

// `(Process){0}` is not started.
typedef struct {
    _Atomic pid_t keeper;
    pid_t command;
    int line;   // to the keeper; poll() finds it readable once the command has ended
    bool ended; // as far as process_has_ended has found
    int status; // once it has ended: its exit status, or 0 if a signal ended it
    int signal; // that signal, or 0
} Process;

// The error gives the cause alone. After success, process_stop must be called, even if the command ends.
MUST_USE bool process_start(Process *process, const ProcessLaunch *launch, Buffer *error);
// Whether it is between process_start and process_stop.
bool process_is_started(const Process *process);
// Whether the command itself has ended. If so, `how` gains "exited with status 3" or the like.
bool process_has_ended(Process *process, Buffer *how);
// Once the command has ended: lets the keeper go as soon as nothing that descends from the command is left.
void process_release(Process *process);
// Whether the keeper has gone since, so that process_stop has nothing to wait for.
bool process_is_gone(const Process *process);
// Sends all of it SIGTERM, and SIGKILL to what is left after `patience` nanoseconds; with 0, SIGKILL alone.
// Waits until it is gone. Stopping twice is harmless.
void process_stop(Process *process, int64_t patience);
// For a snag that is about to exit: sends all of it SIGKILL and waits a moment. Any thread may call this.
void process_kill(const Process *process);
