// The encodings that credentials travel in.
#pragma once

#include "base/buffer.h"

// The standard alphabet, padded.
void buffer_add_base64(Buffer *out, Text bytes);
// Lower-case digits.
void buffer_add_hex(Buffer *out, Text bytes);
// Every byte but letters, digits and `-._~` becomes an upper-case escape.
void buffer_add_percent_escaped(Buffer *out, Text text);
