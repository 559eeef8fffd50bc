// What an attempt printed. It is kept as printed, since a value may be marked secret only later, and is
// masked and then cut to its limit when it is copied out. `Output output = {0}` is empty.
#pragma once

#include "base/buffer.h"

typedef struct {
    Buffer text;
} Output;
