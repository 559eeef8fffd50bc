// Many services colour what they print, even into a pipe.
#pragma once

#include <stddef.h>

// Removes each `ESC [ … m`, and a terminal's other sequences of that form, in place. Returns the new length.
size_t remove_colours(char *bytes, size_t length);
