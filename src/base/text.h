// A borrowed run of bytes. It may hold NUL bytes and need not end in one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *bytes;
    size_t length;
} Text;

#define TEXT(literal) ((Text){"" literal, sizeof(literal) - 1})
// The two arguments of a "%.*s".
#define TEXT_ARGUMENTS(text) (int)(text).length, (text).bytes
#define TEXT_NOT_FOUND SIZE_MAX

static inline Text text_of(const char *string) {
    return (Text){string, strlen(string)};
}

static inline bool text_equals(Text left, Text right) {
    return left.length == right.length && (left.length == 0 || !memcmp(left.bytes, right.bytes, left.length));
}

static inline bool text_is(Text text, const char *string) {
    return text_equals(text, text_of(string));
}

// Orders by bytes, like strcmp.
int text_compare(Text left, Text right);
// Folds ASCII letters only, whatever the locale.
bool text_equals_ignoring_case(Text left, Text right);
bool text_starts_with(Text text, Text prefix);
bool text_starts_with_ignoring_case(Text text, Text prefix);
bool text_ends_with(Text text, Text suffix);
static inline bool text_has_byte(Text text, char byte) {
    return text.length > 0 && memchr(text.bytes, byte, text.length);
}
// The offset of the first match, or TEXT_NOT_FOUND.
size_t text_find(Text text, Text needle);
// The last such byte, or NULL. Not every system has memrchr.
const char *text_last_byte(Text text, char byte);
// The bytes from `start` up to `end`, both clamped to the text.
Text text_slice(Text text, size_t start, size_t end);
// Without ASCII white space at either end.
Text text_trim(Text text);
// Takes the piece before the next separator off `rest`. False once every piece, the last empty one
// included, has been taken; `rest->bytes` is NULL from then on.
bool text_split(Text *rest, char separator, Text *piece);
// Never zero. Not stable across releases, so nothing stored may depend on it.
uint32_t text_hash(Text text);
// The value of a hexadecimal digit, or -1.
int hex_digit_value(char digit);

enum { INTEGER_TEXT_SIZE = 20 };

// Writes into the end of `storage`, with no NUL.
Text integer_text(int64_t number, char storage[INTEGER_TEXT_SIZE]);
