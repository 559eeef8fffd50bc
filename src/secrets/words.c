#include "secrets/words.h"

#include "secrets/names.h"
#include "secrets/spellings.h"

#include <ctype.h>

enum { LONGEST_SEPARATOR = 8, LONGEST_LABEL = 64 };

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '-' || byte == '_';
}

bool is_word(Text value) {
    if (!is_long_enough_to_find(value))
        return true;
    size_t digits = 0;
    for (size_t index = 0; index < value.length; index++) {
        if (index == LONGEST_WORD || !is_word_byte(value.bytes[index]))
            return false;
        digits += isdigit((unsigned char)value.bytes[index]) != 0;
    }
    return digits == 0 || digits == value.length;
}

void words_free(Words *words) {
    table_free(&words->table);
}

Word *words_add(Words *words, Arena *arena, Text name, Text value) {
    Word *word = table_get(&words->table, value);
    if (word)
        return word;
    Text key = arena_text(arena, value);
    word = arena_copy(arena, &(Word){.name = arena_text(arena, name)}, 1, sizeof *word);
    return !arena->failed && table_put(&words->table, key, word) ? word : NULL;
}

// The name at the end of the text, but for quotes and signs such as `:` and `=` after it.
static Text last_label(Text text) {
    size_t end = text.length;
    while (end > 0 && text.length - end < LONGEST_SEPARATOR && text.bytes[end - 1] &&
           strchr(" \t\"'\\:=(", text.bytes[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && end - start < LONGEST_LABEL && is_word_byte(text.bytes[start - 1]))
        start--;
    return text_slice(text, start, end);
}

// Whether the text before the word ends in a label that makes it a credential.
static bool follows_label(const Word *word, Text before, bool own_name_counts) {
    Text label = last_label(before);
    bool is_own_pair = own_name_counts && text_ends_with(before, TEXT("=")) && label.length > 0 &&
                       text_equals(label, word->name);
    return is_own_pair || text_equals_ignoring_case(label, TEXT("bearer")) ||
           name_is_sensitive(label, NAME_OF_VARIABLE);
}

// Whether the word is the second argument of a call that makes it a credential, in a line of a script.
static bool is_credential_argument(const Word *word, Text before, bool own_name_counts) {
    if (!text_ends_with(before, TEXT("\"")) && !text_ends_with(before, TEXT("`")))
        return false;
    size_t end = before.length - 1;
    while (end > 0 && before.length - end < LONGEST_SEPARATOR && before.bytes[end - 1] == ' ')
        end--;
    if (end == 0 || before.bytes[end - 1] != ',')
        return false;

    size_t comma = end - 1;
    size_t start = comma;
    while (start > 0 && comma - start < LONGEST_LABEL && !strchr("(),", before.bytes[start - 1]))
        start--;
    Text call = text_slice(before, 0, start);
    if (text_ends_with(call, TEXT("basic(")))
        return true;

    Text first_argument = text_trim(text_slice(before, start, comma));
    bool follows_name = text_ends_with(call, TEXT("(")) && text_starts_with(first_argument, TEXT("\""));
    Text name = last_label(first_argument);
    bool is_own_name = (own_name_counts || text_ends_with(call, TEXT("cookie("))) && name.length > 0 &&
                       text_equals_ignoring_case(name, word->name);
    return follows_name && (is_own_name || name_is_sensitive(name, NAME_OF_VARIABLE));
}

static bool stands_alone(Text before, Text after) {
    bool begins_line = before.length == 0 || is_line_end(before.bytes[before.length - 1]);
    bool ends_line = after.length == 0 || is_line_end(after.bytes[0]);
    bool is_thrown =
        text_ends_with(before, TEXT("Runtime error: ")) && text_starts_with(after, TEXT(" (line "));
    return (begins_line && ends_line) || is_thrown;
}

static bool is_side_of_assertion(Text before, Text after, char first) {
    if (text_ends_with(before, TEXT("\"")))
        return text_starts_with(after, TEXT("\""));
    // A side of a difference is also shown by itself.
    return isdigit((unsigned char)first) &&
           (before.length + after.length == 0 || text_ends_with(before, TEXT("expected ")) ||
            text_ends_with(before, TEXT("got ")));
}

static bool is_among_cookies(const Word *word, Text before, Text after) {
    size_t pair_length = word->name.length + strlen("=");
    return text_starts_with(after, TEXT("; ")) ||
           (before.length > pair_length &&
            text_ends_with(text_slice(before, 0, before.length - pair_length), TEXT("; ")));
}

static bool is_credential(const Word *word, Text text, Span span, bool in_prose) {
    Text before = text_slice(text, 0, span.start);
    Text after = text_slice(text, span.end, text.length);
    if (word->is_asserted_on && is_side_of_assertion(before, after, text.bytes[span.start]))
        return true;
    // The cookie `a=1` says nothing of a printed 1, nor of an `a=1` that is not among cookies.
    bool is_distinctive = is_long_enough_to_find(text_slice(text, span.start, span.end));
    if (in_prose && is_distinctive && stands_alone(before, after))
        return true;
    return follows_label(word, before, is_distinctive || is_among_cookies(word, before, after)) ||
           is_credential_argument(word, before, is_distinctive);
}

void words_find(const Words *words, Text text, bool in_prose, Spans *found) {
    for (size_t start = 0; words->table.count > 0 && start < text.length; start++) {
        size_t end = start;
        while (end < text.length && is_word_byte(text.bytes[end]))
            end++;
        bool may_be_word = end > start && end - start <= LONGEST_WORD;
        const Word *word = may_be_word ? table_get(&words->table, text_slice(text, start, end)) : NULL;
        if (word && is_credential(word, text, (Span){start, end}, in_prose))
            spans_add(found, start, end);
        start = end;
    }
}
