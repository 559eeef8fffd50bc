// Durations and sizes as people write them.
#pragma once

#include "base/buffer.h"

// Reads "500ms", "1.5s", "1m 30s" or "2 minutes". Zero is accepted. The error quotes the text.
MUST_USE bool duration_parse(Text text, int64_t *nanoseconds, Buffer *error);
// Whole milliseconds under a second ("300ms"), else seconds to two places ("1.05s").
void buffer_add_duration(Buffer *buffer, int64_t nanoseconds);
void buffer_add_milliseconds(Buffer *buffer, int64_t milliseconds);

// Reads "1024", "64KiB", "1.5GB" or "256 MiB". A bare K, M or G is binary. Zero is refused.
MUST_USE bool size_parse(Text text, size_t *bytes, Buffer *error);
// "256 MiB", or "1000 bytes" if no unit divides it.
void buffer_add_size(Buffer *buffer, size_t bytes);
