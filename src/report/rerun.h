// The `snag` command that runs one test and no other.
#pragma once

#include "base/table.h"
#include "suite/suite.h"

// Set the first two members, which are borrowed, and zero the rest.
typedef struct {
    const Test *const *tests;
    size_t test_count;

    bool indexed; // on first use, so that a green run pays nothing
    Table namesakes;
    Arena arena;
} Reruns;

void reruns_free(Reruns *reruns);
// Adds one line for a POSIX shell, which ends with the words. Running out of memory fails the buffer.
void reruns_add_command(Reruns *reruns, const Test *test, Strings words, Buffer *out);
