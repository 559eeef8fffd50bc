// A growing run of bytes. `Buffer buffer = {0}` is empty and owns nothing.
//
// Running out of memory is sticky: it sets `failed` and later additions do nothing, so a caller adds
// freely and checks once at the end.
//
// Functions that can fail take a `Buffer *error` last, and add the reason to it with `fail_with`.
#pragma once

#include "base/attributes.h"
#include "base/text.h"

#include <stdarg.h>

typedef struct {
    char *bytes; // followed by a NUL once anything was added
    size_t length;
    size_t capacity;
    size_t limit; // growing past this many bytes fails; 0 is no limit
    bool failed;
} Buffer;

void buffer_free(Buffer *buffer);
// Empties the buffer and forgets a failure, keeping the memory.
void buffer_clear(Buffer *buffer);
void buffer_truncate(Buffer *buffer, size_t length);
// Makes room for `extra` more bytes and a NUL.
bool buffer_reserve(Buffer *buffer, size_t extra);

void buffer_add(Buffer *buffer, Text text);
void buffer_add_string(Buffer *buffer, const char *string);
void buffer_add_byte(Buffer *buffer, char byte);
void buffer_add_repeated(Buffer *buffer, char byte, size_t count);
void buffer_add_integer(Buffer *buffer, int64_t number);
// Two lower-case digits for each byte.
void buffer_add_hex(Buffer *buffer, Text bytes);
PRINTF_LIKE(2) void buffer_printf(Buffer *buffer, const char *format, ...);
__attribute__((format(printf, 2, 0))) void buffer_vprintf(Buffer *buffer, const char *format,
                                                          va_list arguments);

// Both are valid until the buffer next changes, and never NULL.
static inline const char *buffer_string(const Buffer *buffer) {
    return buffer->bytes ? buffer->bytes : "";
}

static inline Text buffer_text(const Buffer *buffer) {
    return (Text){buffer_string(buffer), buffer->length};
}

// Adds a reason to `error` and returns false, for `return fail_with(error, ...)`.
PRINTF_LIKE(2) bool fail_with(Buffer *error, const char *format, ...);
bool fail_out_of_memory(Buffer *error);
// The reason in `error`, or "out of memory" if there was no room to write it.
const char *error_message(const Buffer *error);
