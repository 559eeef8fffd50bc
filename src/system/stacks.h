// The stacks of a group of threads, in one mapping.
//
// The C library would map each by itself, and trim and unmap it when its thread ends. Each of those calls
// holds up the other threads, which shows in a short run of a thousand workers.
#pragma once

#include <pthread.h>
#include <stddef.h>

typedef struct {
    char *mapping;
    size_t count;
    size_t size; // of each
} Stacks;

// These two return 0 or an errno value. This one takes addresses, and no memory.
int stacks_reserve(Stacks *stacks, size_t count, size_t size);
// Makes one usable, above a guard, and gives it to the thread that is created with the attributes.
int stacks_assign(const Stacks *stacks, size_t index, pthread_attr_t *attributes);
// Once every thread has been joined. `Stacks stacks = {0}` is fine.
void stacks_free(Stacks *stacks);
