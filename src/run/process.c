#include "run/process.h"

#include "base/file.h"
#include "base/number.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define TERMINATE_PATIENCE (5 * NANOSECONDS_PER_SECOND)
#define KILL_PATIENCE NANOSECONDS_PER_SECOND

// The first line is the group. The second never comes.
#define GUARD_SCRIPT "read -r group && { read -r never; kill -s KILL -- \"-$group\"; }"

enum { NO_DESCRIPTOR = -1, EXIT_NOT_EXECUTED = 127 };

typedef struct {
    const Command *command;
    int input;
    int announce; // gets the child's id before its command runs, or NO_DESCRIPTOR
} Launch;

// The child does this itself, so that there is no moment in which the command runs unguarded.
static bool announce_group(int descriptor) {
    char storage[INTEGER_TEXT_SIZE];
    return descriptor_write(descriptor, integer_text(getpid(), storage)) &&
           descriptor_write(descriptor, TEXT("\n"));
}

static bool redirect(int from, int to) {
    return from == to ? fcntl(to, F_SETFD, 0) == 0 : dup2(from, to) == to;
}

static void restore_signals(void) {
    static const int defaults[] = {SIGINT, SIGTERM, SIGPIPE, SIGXFSZ};
    for (size_t index = 0; index < COUNT_OF(defaults); index++)
        (void)signal(defaults[index], SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
}

// Runs between fork and exec, where another thread may have held any lock. Returns only on failure.
static void become_command(const Launch *launch) {
    const Command *command = launch->command;
    if (setpgid(0, 0) != 0 || (launch->announce != NO_DESCRIPTOR && !announce_group(launch->announce)))
        return;
    if (!redirect(launch->input, STDIN_FILENO) || !redirect(command->output, STDOUT_FILENO) ||
        !redirect(command->output, STDERR_FILENO) || (*command->directory && chdir(command->directory) != 0))
        return;
    restore_signals();
    execvpe(command->arguments[0], command->arguments, command->environment);
}

static _Noreturn void run_child(const Launch *launch, int failure) {
    become_command(launch);
    int cause = errno;
    bool told = descriptor_write(failure, (Text){(const char *)&cause, sizeof(cause)});
    _exit(told ? EXIT_FAILURE : EXIT_NOT_EXECUTED);
}

static void reap(pid_t child) {
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
}

// Returns 0 once the command runs, or else an errno value. A successful exec closes the pipe unwritten.
static int spawn(const Launch *launch, pid_t *child) {
    int failure[2];
    if (pipe2(failure, O_CLOEXEC) != 0)
        return errno;
    *child = fork();
    if (*child == 0)
        run_child(launch, failure[1]);
    int cause = *child > 0 ? 0 : errno;
    close(failure[1]);
    if (*child > 0 && read(failure[0], &cause, sizeof(cause)) == sizeof(cause))
        reap(*child);
    close(failure[0]);
    return cause;
}

static int start_guard(Process *process, int nowhere) {
    static char *const arguments[] = {"/bin/sh", "-c", GUARD_SCRIPT, NULL};
    static char *const environment[] = {NULL};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    Command command = {arguments, environment, "/", nowhere};
    int cause = spawn(&(Launch){&command, ends[0], NO_DESCRIPTOR}, &process->guard);
    close(ends[0]);
    if (cause != 0)
        close(ends[1]);
    process->lifeline = ends[1];
    return cause;
}

// Killed first, or it would signal a group whose number may be someone else's by then.
static void dismiss_guard(Process *process) {
    kill(process->guard, SIGKILL);
    reap(process->guard);
    close(process->lifeline);
}

static int start_guarded(Process *process, const Command *command, int nowhere) {
    int cause = start_guard(process, nowhere);
    if (cause != 0)
        return cause;
    pid_t child = 0;
    cause = spawn(&(Launch){command, nowhere, process->lifeline}, &child);
    if (cause == 0)
        process->group = child;
    else
        dismiss_guard(process);
    return cause;
}

bool process_start(Process *process, const Command *command, Buffer *error) {
    // Orphans of the group then become snag's to collect. A container's first process may never do so,
    // and a group with a zombie in it looks alive.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    (void)signal(SIGCHLD, SIG_DFL);
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (nowhere < 0)
        return fail_with_errno(error, errno);
    int cause = start_guarded(process, command, nowhere);
    close(nowhere);
    return cause == 0 || fail_with_errno(error, cause);
}

bool process_has_ended(const Process *process, Buffer *how) {
    // Left uncollected, so that the group's number cannot be reused before process_stop.
    siginfo_t end = {0};
    if (waitid(P_PID, (id_t)process->group, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid == 0)
        return false;
    if (end.si_code == CLD_EXITED)
        buffer_printf(how, "exited with status %d", end.si_status);
    else
        buffer_printf(how, "was killed by signal %d", end.si_status);
    return true;
}

static bool wait_for_group(pid_t group, int64_t patience) {
    Deadline deadline = deadline_after(patience, NULL);
    do {
        while (waitpid(-group, NULL, WNOHANG) > 0) {
        }
        if (kill(-group, 0) != 0)
            return true;
    } while (deadline_sleep(&deadline, NANOSECONDS_PER_MILLISECOND) == STOP_NONE);
    return false;
}

void process_kill(const Process *process) {
    pid_t group = process->group;
    if (group != 0 && kill(-group, SIGKILL) == 0)
        wait_for_group(group, KILL_PATIENCE);
}

void process_stop(Process *process) {
    pid_t group = process->group;
    if (group == 0)
        return;
    kill(-group, SIGTERM);
    kill(-group, SIGCONT); // a stopped process would never see it
    if (!wait_for_group(group, TERMINATE_PATIENCE))
        process_kill(process);
    process->group = 0;
    dismiss_guard(process);
}
