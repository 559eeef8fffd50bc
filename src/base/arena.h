// Memory that is freed all at once. `Arena arena = {0}` is empty. Every function returns NULL (or a
// Text with NULL bytes) when memory runs out, and sets the sticky `failed`.
#pragma once

#include "base/buffer.h"

typedef struct {
    struct ArenaBlock *blocks;
    char *next;
    size_t available;
    size_t size;  // bytes taken from the system
    size_t limit; // growing past this size fails; 0 is no limit
    bool failed;
} Arena;

void arena_free(Arena *arena);
// Zeroed, and aligned for pointers, 64-bit integers and doubles.
MUST_USE void *arena_allocate(Arena *arena, size_t count, size_t size);
MUST_USE void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
// The copies end in a NUL.
MUST_USE Text arena_text(Arena *arena, Text text);
MUST_USE char *arena_string(Arena *arena, const char *string);
// With ASCII letters in lower case.
MUST_USE Text arena_lower_case(Arena *arena, Text text);
// Several pieces end to end.
MUST_USE Text arena_join(Arena *arena, const Text *pieces, size_t count);
// Frees the buffer. NULL if it had failed.
MUST_USE char *arena_take_buffer(Arena *arena, Buffer *buffer);
MUST_USE PRINTF_LIKE(2) char *arena_printf(Arena *arena, const char *format, ...);

#define ARENA_NEW(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))
#define ARENA_JOIN(arena, ...) arena_join(arena, (Text[]){__VA_ARGS__}, COUNT_OF(((Text[]){__VA_ARGS__})))
