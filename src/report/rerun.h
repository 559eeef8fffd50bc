// The `snag` command that runs one test and no other.
#pragma once

#include "base/table.h"
#include "suite/suite.h"

// Set the first three members, which are borrowed, and zero the rest.
typedef struct {
    const Test *const *tests;
    size_t test_count;
    Strings words; // go at the end of each command

    bool indexed; // on first use, so that a green run pays nothing
    Table namesakes;
    Arena arena;
} Reruns;

void reruns_free(Reruns *reruns);
// Adds one line for a POSIX shell. Running out of memory fails the buffer.
void reruns_add_command(Reruns *reruns, const Test *test, Buffer *out);
