#include "system/stacks.h"

#include <errno.h>
#include <sys/mman.h>

// Linux takes it to mean that huge pages would be wasted here. macOS lacks it.
#ifndef MAP_STACK
#define MAP_STACK 0
#endif

// A whole number of pages on any system.
enum { GUARD_SIZE = 64 << 10 };

int stacks_reserve(Stacks *stacks, size_t count, size_t size) {
    void *mapping =
        mmap(NULL, count * (GUARD_SIZE + size), PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED)
        return errno;
    *stacks = (Stacks){mapping, count, size};
    return 0;
}

int stacks_assign(const Stacks *stacks, size_t index, pthread_attr_t *attributes) {
    char *stack = stacks->mapping + (index * (GUARD_SIZE + stacks->size)) + GUARD_SIZE;
    if (mprotect(stack, stacks->size, PROT_READ | PROT_WRITE) != 0)
        return errno;
    return pthread_attr_setstack(attributes, stack, stacks->size);
}

void stacks_free(Stacks *stacks) {
    if (stacks->mapping)
        munmap(stacks->mapping, stacks->count * (GUARD_SIZE + stacks->size));
    *stacks = (Stacks){0};
}
