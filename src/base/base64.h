// Bytes as base64.
#pragma once

#include "base/buffer.h"

// The standard alphabet, padded.
void buffer_add_base64(Buffer *out, Text bytes);
