#include "run/signals.h"

#include "base/file.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sys/signalfd.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 100 };

// timeout(1) and other wrappers signal the process and then its group. That is one request, not two.
#define ECHO_WINDOW (5 * NANOSECONDS_PER_MILLISECOND)

static bool cannot_watch(int cause, Buffer *error) {
    buffer_add_string(error, "cannot watch for signals: ");
    return fail_with_errno(error, cause);
}

bool signals_open(Signals *signals, Buffer *error) {
    sigset_t watched;
    sigemptyset(&watched);
    sigaddset(&watched, SIGINT);
    sigaddset(&watched, SIGTERM);
    // A closed terminal deserves cleanup too, but under nohup(1) the run goes on.
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&watched, SIGHUP);

    Interrupt *interrupts[] = {&signals->interrupt, &signals->overdue, &signals->finished};
    size_t opened = 0;
    while (opened < COUNT_OF(interrupts) && interrupt_open(interrupts[opened]))
        opened++;
    signals->descriptor = opened == COUNT_OF(interrupts) ? signalfd(-1, &watched, SFD_CLOEXEC) : -1;
    if (signals->descriptor < 0) {
        int cause = errno;
        while (opened > 0)
            interrupt_close(interrupts[--opened]);
        return cannot_watch(cause, error);
    }
    pthread_sigmask(SIG_BLOCK, &watched, &signals->former_mask);
    return true;
}

void signals_close(Signals *signals) {
    close(signals->descriptor);
    interrupt_close(&signals->interrupt);
    interrupt_close(&signals->overdue);
    interrupt_close(&signals->finished);
    pthread_sigmask(SIG_SETMASK, &signals->former_mask, NULL);
}

static WaitResult signals_receive(Signals *signals) {
    struct signalfd_siginfo received;
    if (read(signals->descriptor, &received, sizeof(received)) != sizeof(received))
        return WAIT_TICK;
    int number = (int)received.ssi_signo;
    if (signals->number != 0) {
        bool echo = number == signals->number && clock_now() - signals->received_at < ECHO_WINDOW;
        // A hangup comes from the terminal and again from the shell, and never from an impatient user.
        return echo || number == SIGHUP ? WAIT_TICK : WAIT_SECOND_SIGNAL;
    }
    signals->number = number;
    interrupt_raise(&signals->interrupt);
    signals->received_at = clock_now();
    return WAIT_TICK;
}

WaitResult signals_wait(Signals *signals) {
    struct pollfd watched[] = {
        {.fd = signals->descriptor, .events = POLLIN},
        {.fd = signals->finished.wait_descriptor, .events = POLLIN},
    };
    if (poll(watched, COUNT_OF(watched), TICK_MILLISECONDS) > 0)
        return watched[0].revents ? signals_receive(signals) : WAIT_FINISHED;
    if (signals->number != 0 && clock_now() - signals->received_at >= INTERRUPTED_CLEANUP_BUDGET)
        interrupt_raise(&signals->overdue);
    return WAIT_TICK;
}
