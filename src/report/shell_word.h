// The arguments of the commands that snag suggests.
#pragma once

#include "base/buffer.h"

// Adds one argument for a POSIX shell, quoted if it needs to be.
void buffer_add_shell_word(Buffer *out, const char *word);
