// Inferred secrets that are short and plain, such as "test", "admin" or "1234".
//
// Tests are full of such passwords, and the same letters stand in paths, names and sentences. So a word is
// hidden only where it is a credential:
//
//     password: admin            after a sensitive name, or `Bearer`
//     sid=admin                  after the name that it was learnt under
//     .cookie("sid", "admin")    as the argument after either kind of name
//     basic(user, "admin")       as the password of `basic`
//     admin                      alone on a printed line, or as all that was thrown
#pragma once

#include "base/arena.h"
#include "base/table.h"
#include "secrets/spans.h"

enum { LONGEST_WORD = 8 };

typedef struct {
    Text name;           // that it was learnt under
    bool is_asserted_on; // an assertion showed it as a credential
} Word;

// `Words words = {0}` is empty.
typedef struct {
    Table table; // text to Word
} Words;

// Whether it has only letters or only digits, and few of them; or is too short to search for.
bool is_word(Text value);

void words_free(Words *words);
// Finds or adds it, with copies in the arena. NULL when memory runs out.
MUST_USE Word *words_add(Words *words, Arena *arena, Text name, Text value);
// With `in_prose`, a word that stands alone counts.
void words_find(const Words *words, Text text, bool in_prose, Spans *found);
