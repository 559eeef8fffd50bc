// Time, and the two reasons for work to stop early: its time ran out, or the run was interrupted.
#pragma once

#include "base/attributes.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#define NANOSECONDS_PER_MILLISECOND INT64_C(1000000)
#define NANOSECONDS_PER_SECOND INT64_C(1000000000)

// Nanoseconds on the monotonic clock.
int64_t clock_now(void);
// Milliseconds since 1970.
int64_t clock_unix_milliseconds(void);

// A flag that any thread can read, or wait for in poll(). Once raised it stays raised.
typedef struct {
    atomic_bool raised;
    int wait_descriptor; // readable once raised; never read from it
    int raise_descriptor;
} Interrupt;

// False with errno set.
MUST_USE bool interrupt_open(Interrupt *interrupt);
void interrupt_close(Interrupt *interrupt);
// Safe in a signal handler.
void interrupt_raise(Interrupt *interrupt);

// `(Deadline){0}` never stops anything.
typedef struct {
    int64_t at;                 // on clock_now's scale; 0 is never
    const Interrupt *interrupt; // or NULL
} Deadline;

typedef enum { STOP_NONE, STOP_TIMED_OUT, STOP_INTERRUPTED } StopReason;

// A deadline `budget` nanoseconds from now. A budget of 0 is no time limit.
Deadline deadline_after(int64_t budget, const Interrupt *interrupt);
StopReason deadline_check(const Deadline *deadline);
// How long a poll() may wait: the milliseconds left, rounded up, and at most `most`.
int deadline_poll_milliseconds(const Deadline *deadline, int most);
// Sleeps that long, unless the deadline stops it first.
StopReason deadline_sleep(const Deadline *deadline, int64_t nanoseconds);
