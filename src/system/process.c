#include "system/process.h"

#include "base/file.h"
#include "base/number.h"
#include "system/descriptors.h"
#include "system/keeper.h"
#include "system/machine.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

// This and the next two return 0 or an errno value.
static int add_streams(posix_spawn_file_actions_t *actions, const ProcessLaunch *launch, int line) {
    const int sources[] = {launch->input, launch->output, launch->errors};
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        int cause = sources[stream]
                        ? posix_spawn_file_actions_adddup2(actions, sources[stream], stream)
                        : posix_spawn_file_actions_addopen(actions, stream, "/dev/null", O_RDWR, 0);
        if (cause != 0)
            return cause;
    }
    // Copying a descriptor onto itself keeps it open through the exec.
    return posix_spawn_file_actions_adddup2(actions, line, line);
}

// The keeper has a group of its own and is born with every signal blocked, so that what is aimed at snag,
// by a terminal or by `kill -9 -GROUP`, passes it by.
static int spawn_shielded(const posix_spawn_file_actions_t *actions, int line, pid_t *keeper) {
    posix_spawnattr_t attributes;
    int cause = posix_spawnattr_init(&attributes);
    if (cause != 0)
        return cause;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigmask(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);

    char number[INTEGER_TEXT_SIZE];
    (void)snprintf(number, sizeof(number), "%d", line);
    char *const arguments[] = {KEEPER_NAME, number, NULL};
    char program[PATH_MAX];
    machine_own_program(program);
    cause = posix_spawn(keeper, program, actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    return cause;
}

static int spawn_keeper(const ProcessLaunch *launch, int line, pid_t *keeper) {
    posix_spawn_file_actions_t actions;
    int cause = posix_spawn_file_actions_init(&actions);
    if (cause != 0)
        return cause;
    cause = add_streams(&actions, launch, line);
    if (cause == 0)
        cause = spawn_shielded(&actions, line, keeper);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

static void add_string(Buffer *strings, const char *string) {
    buffer_add(strings, (Text){string, strlen(string) + 1});
}

static bool is_changed(const char *entry, const ProcessLaunch *launch) {
    Text name = {entry, strcspn(entry, "=")};
    for (size_t index = 0; index < launch->change_count; index++)
        if (text_equals(name, (Text){launch->changes[index], strcspn(launch->changes[index], "=")}))
            return true;
    return false;
}

// Returns the number of variables.
static size_t add_environment(Buffer *strings, const ProcessLaunch *launch) {
    size_t count = 0;
    for (char **entry = environ; *entry; entry++) {
        if (!is_changed(*entry, launch)) {
            add_string(strings, *entry);
            count++;
        }
    }
    for (size_t index = 0; index < launch->change_count; index++) {
        if (strchr(launch->changes[index], '=')) {
            add_string(strings, launch->changes[index]);
            count++;
        }
    }
    return count;
}

// Returns 0 once the command runs, or else an errno value.
static int order_launch(Process *process, const ProcessLaunch *launch) {
    Buffer strings = {0};
    KeeperLaunch head = {.argument_count = launch->argument_count};
    add_string(&strings, launch->directory);
    for (size_t index = 0; index < launch->argument_count; index++)
        add_string(&strings, launch->arguments[index]);
    head.variable_count = add_environment(&strings, launch);
    head.size = strings.length;
    if (strings.failed) {
        buffer_free(&strings);
        return ENOMEM;
    }

    KeeperNews news;
    bool answered = keeper_send(process->line, &head, sizeof(head)) &&
                    keeper_send(process->line, strings.bytes, strings.length) &&
                    keeper_receive(process->line, &news, sizeof(news));
    buffer_free(&strings);
    if (!answered)
        return ECHILD;
    if (news.kind != NEWS_RUNNING)
        return news.number;
    process->command = news.number;
    return 0;
}

bool process_start(Process *process, const ProcessLaunch *launch, Buffer *error) {
    // Whoever started snag may have left this ignored, and then no child could be waited for.
    (void)signal(SIGCHLD, SIG_DFL);
    int ends[2];
    if (!socket_pair_open(ends))
        return fail_with_errno(error, errno);
    pid_t keeper = 0;
    int cause = spawn_keeper(launch, ends[1], &keeper);
    close(ends[1]);
    if (cause != 0) {
        close(ends[0]);
        buffer_add_string(error, "cannot start a second copy of snag to watch over it: ");
        return fail_with_errno(error, cause);
    }

    process->line = ends[0];
    process->command = 0;
    process->ended = false;
    process->keeper = keeper; // last, since process_kill goes by it
    cause = order_launch(process, launch);
    if (cause == 0)
        return true;
    process_stop(process, 0);
    return fail_with_errno(error, cause);
}

bool process_is_started(const Process *process) {
    return process->keeper != 0;
}

// Asks rather than looks for news, so that a command that ended before this call never counts as running.
static void ask_keeper(Process *process) {
    KeeperNews news;
    (void)keeper_send(process->line, &(char){ORDER_REPORT}, 1); // the answer may be there though this fails
    if (!keeper_receive(process->line, &news, sizeof(news))) {
        // Somebody has killed the keeper. The group is all that can still be found.
        kill(-process->command, SIGKILL);
        news = (KeeperNews){NEWS_KILLED, SIGKILL};
    }
    process->ended = news.kind != NEWS_RUNNING;
    process->status = news.kind == NEWS_EXITED ? news.number : 0;
    process->signal = news.kind == NEWS_KILLED ? news.number : 0;
}

bool process_has_ended(Process *process, Buffer *how) {
    if (!process->ended)
        ask_keeper(process);
    if (!process->ended)
        return false;
    if (process->signal)
        buffer_printf(how, "was killed by signal %d", process->signal);
    else
        buffer_printf(how, "exited with status %d", process->status);
    return true;
}

void process_release(Process *process) {
    // It fails only if the keeper is gone already.
    (void)keeper_send(process->line, &(char){ORDER_RELEASE}, 1);
}

bool process_is_gone(const Process *process) {
    siginfo_t end = {0};
    return waitid(P_PID, (id_t)process->keeper, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0;
}

// A keeper ends when nothing is left to keep. This leaves it uncollected.
static void wait_for_keeper(pid_t keeper, int64_t patience) {
    Deadline deadline = deadline_after(patience, NULL);
    do {
        siginfo_t end = {0};
        if (waitid(P_PID, (id_t)keeper, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0)
            return;
    } while (deadline_sleep(&deadline, NANOSECONDS_PER_MILLISECOND) == STOP_NONE);
}

void process_kill(const Process *process) {
    pid_t keeper = process->keeper;
    if (keeper == 0)
        return;
    shutdown(process->line, SHUT_WR);
    wait_for_keeper(keeper, KEEPER_KILL_PATIENCE);
}

void process_stop(Process *process, int64_t patience) {
    pid_t keeper = process->keeper;
    if (keeper == 0)
        return;
    if (process->command != 0 && !process->ended)
        ask_keeper(process);
    if (patience > 0 && keeper_send(process->line, &(char){ORDER_TERMINATE}, 1))
        wait_for_keeper(keeper, patience);

    shutdown(process->line, SHUT_WR);
    while (waitpid(keeper, NULL, 0) < 0 && errno == EINTR)
        continue;
    process->keeper = 0;
    close(process->line);
}
