// The manual page, made from the tables of commands and options.
#pragma once

#include "base/buffer.h"

// Adds snag(1), as roff.
void buffer_add_manual(Buffer *out);
