// Copying text, masked, into the arena of an outcome.
#pragma once

#include "base/arena.h"
#include "secrets/masking.h"

// Running out of memory fails the arena, so only the last step needs to check.
typedef struct {
    Secrets *secrets;
    Arena *arena;
    Buffer piece; // what is being put together
} Showing;

// Text has no NUL, and at most a stray unreadable character in ten.
bool text_is_binary(Text text);
// Moves the piece into the arena, as well-formed UTF-8.
Text showing_keep(Showing *showing);
// Masks the text, and keeps it.
Text show_text(Showing *showing, Text text, TextKind kind);
// Cuts the piece, which is masked already, if it is longer than `limit`. `mark` says so.
void showing_cut(Showing *showing, size_t limit, const char *mark);
