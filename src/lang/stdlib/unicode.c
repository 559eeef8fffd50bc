#include "lang/stdlib/unicode.h"

#include "base/utf8.h"

#include <utf8proc.h>

enum { NEXT_LINE = 0x85, CAPITAL_I_WITH_DOT = 0x130, COMBINING_DOT_ABOVE = 0x307 };

static utf8proc_category_t category_of(uint32_t character) {
    return utf8proc_category((utf8proc_int32_t)character);
}

bool unicode_is_space(uint32_t character) {
    if (character <= NEXT_LINE)
        return character == ' ' || (character >= '\t' && character <= '\r') || character == NEXT_LINE;
    utf8proc_category_t category = category_of(character);
    return category == UTF8PROC_CATEGORY_ZS || category == UTF8PROC_CATEGORY_ZL ||
           category == UTF8PROC_CATEGORY_ZP;
}

uint32_t unicode_previous(Text text, size_t *offset) {
    do
        --*offset;
    while ((text.bytes[*offset] & 0xC0) == 0x80);
    size_t start = *offset;
    return utf8_next(text, &start);
}

Text unicode_trim(Text text) {
    size_t start = 0;
    for (size_t next = start; start < text.length && unicode_is_space(utf8_next(text, &next));)
        start = next;
    size_t end = text.length;
    for (size_t previous = end; end > start && unicode_is_space(unicode_previous(text, &previous));)
        end = previous;
    return text_slice(text, start, end);
}

static size_t change_to_lower(uint32_t character, uint32_t mapped[CASE_EXPANSION_LIMIT]) {
    mapped[0] = (uint32_t)utf8proc_tolower((utf8proc_int32_t)character);
    if (character != CAPITAL_I_WITH_DOT)
        return 1;
    mapped[1] = COMBINING_DOT_ABOVE;
    return 2;
}

// utf8proc maps case one to one, but folds it in full. The letters whose capital is several characters,
// such as ß, are the ones that fold to several.
static size_t change_to_upper(uint32_t character, uint32_t mapped[CASE_EXPANSION_LIMIT]) {
    utf8proc_int32_t folded[CASE_EXPANSION_LIMIT];
    utf8proc_ssize_t count = utf8proc_decompose_char((utf8proc_int32_t)character, folded,
                                                     CASE_EXPANSION_LIMIT, UTF8PROC_CASEFOLD, NULL);
    if (count < 2 || count > CASE_EXPANSION_LIMIT || category_of(character) == UTF8PROC_CATEGORY_LU) {
        folded[0] = (utf8proc_int32_t)character;
        count = 1;
    }
    for (utf8proc_ssize_t index = 0; index < count; index++)
        mapped[index] = (uint32_t)utf8proc_toupper(folded[index]);
    return (size_t)count;
}

size_t unicode_change_case(uint32_t character, LetterCase target, uint32_t mapped[CASE_EXPANSION_LIMIT]) {
    return target == CASE_LOWER ? change_to_lower(character, mapped) : change_to_upper(character, mapped);
}

static bool has_case(uint32_t character) {
    utf8proc_category_t category = category_of(character);
    return category == UTF8PROC_CATEGORY_LU || category == UTF8PROC_CATEGORY_LL ||
           category == UTF8PROC_CATEGORY_LT;
}

// Accents, and the punctuation that may stand inside a word.
static bool is_case_ignorable(uint32_t character) {
    static const uint32_t punctuation[] = {'\'', '.', ':', 0xB7, 0x387, 0x2018, 0x2019, 0x2024, 0x2027};
    for (size_t index = 0; index < COUNT_OF(punctuation); index++)
        if (character == punctuation[index])
            return true;
    utf8proc_category_t category = category_of(character);
    return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME ||
           category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_LM ||
           category == UTF8PROC_CATEGORY_SK;
}

bool unicode_ends_word(Text text, size_t start, size_t end) {
    uint32_t before;
    do
        before = start > 0 ? unicode_previous(text, &start) : ' ';
    while (is_case_ignorable(before));
    uint32_t after;
    do
        after = end < text.length ? utf8_next(text, &end) : ' ';
    while (is_case_ignorable(after));
    return has_case(before) && !has_case(after);
}
