// A command in a process group of its own, which cannot outlive snag.
//
// No code of snag's runs after SIGKILL, so each command has a guard: a shell, outside both groups, that
// waits on a pipe whose other end only snag holds. When that end closes, it kills the command's group.
#pragma once

#include "base/buffer.h"
#include "base/deadline.h"

#include <sys/types.h>

typedef struct {
    char *const *arguments;   // ends in NULL; the first is looked up in PATH
    char *const *environment; // ends in NULL
    const char *directory;    // empty for the working directory
    int output;               // the descriptor for its stdout and stderr
} Command;

// `(Process){0}` is not running.
typedef struct {
    _Atomic pid_t group; // also the command's own id
    pid_t guard;
    int lifeline; // snag's end of the guard's pipe
} Process;

// The error gives the cause alone.
MUST_USE bool process_start(Process *process, const Command *command, Buffer *error);
// Whether the command itself has ended. If so, `how` gains "exited with status 3" or the like.
bool process_has_ended(const Process *process, Buffer *how);
// Sends the group SIGTERM, and SIGKILL if any of it is left five seconds later. Waits until it is gone.
void process_stop(Process *process);
// Sends the group SIGKILL and waits a moment for it to go. Any thread may call this at any time.
void process_kill(const Process *process);
