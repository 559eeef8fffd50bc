// Unicode's white space and its full case mapping, in which one character may become several.
// All text here must be well-formed UTF-8.
#pragma once

#include "base/text.h"

typedef enum { CASE_LOWER, CASE_UPPER } LetterCase;

enum { CASE_EXPANSION_LIMIT = 3 };

bool unicode_is_space(uint32_t character);
// Without white space at either end.
Text unicode_trim(Text text);
// Decodes the character that ends at `*offset`, which must not be 0, and moves to its start.
uint32_t unicode_previous(Text text, size_t *offset);

// Returns how many characters it wrote.
size_t unicode_change_case(uint32_t character, LetterCase target, uint32_t mapped[CASE_EXPANSION_LIMIT]);
// Whether the letter from `start` to `end` is the last of a word of two or more, where a sigma has its own
// lower-case form.
bool unicode_ends_word(Text text, size_t start, size_t end);
