// UTF-8: checking, decoding, encoding and repair.
#pragma once

#include "base/buffer.h"

enum { UTF8_REPLACEMENT = 0xFFFD, UTF8_MAX_BYTES = 4 };

// Decodes the character at `*offset`, which must be inside the text, and moves past it. A bad sequence
// reads as UTF8_REPLACEMENT.
uint32_t utf8_next(Text text, size_t *offset);
// Returns the number of bytes written.
size_t utf8_encode(uint32_t character, char bytes[UTF8_MAX_BYTES]);
// The length of the longest well-formed prefix.
size_t utf8_valid_length(Text text);
// The number of characters in well-formed text.
size_t utf8_count(Text text);
// The byte offset of the character at `index` in well-formed text, or its length if there are fewer.
size_t utf8_offset(Text text, size_t index);
// Where the last `count` characters begin.
size_t utf8_offset_from_end(Text text, size_t count);
// The start of the character that `offset` lies in, or the text's length if it lies past the end.
size_t utf8_character_start(Text text, size_t offset);
Text utf8_without_byte_order_mark(Text text);

void buffer_add_character(Buffer *buffer, uint32_t character);
// Adds the text with U+FFFD in place of each bad sequence.
void buffer_add_repaired(Buffer *buffer, Text text);
