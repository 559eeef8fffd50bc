// Lists of words, ending with NULL, of which an argument must be one.
#pragma once

#include "base/buffer.h"

// The index of `word`, or -1.
int choices_find(const char *const *choices, const char *word);
// The same, but if it is absent `error` gets the nearest choice and the whole list.
int choices_require(const char *const *choices, const char *word, Buffer *error);
// The same, with an error that begins "unknown KIND `WORD`".
int choices_require_operand(const char *const *choices, const char *kind, const char *word, Buffer *error);
// The choice that `word` is most likely a slip for. NULL bytes if none is close.
Text choices_nearest(const char *const *choices, const char *word);
void buffer_add_choices(Buffer *buffer, const char *const *choices, const char *separator);
