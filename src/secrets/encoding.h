// Bytes as digits.
#pragma once

#include "base/buffer.h"

// The standard alphabet, padded.
void buffer_add_base64(Buffer *out, Text bytes);
// Lower-case digits.
void buffer_add_hex(Buffer *out, Text bytes);
