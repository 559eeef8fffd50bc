#include "secrets/names.h"

#include "base/attributes.h"

#include <ctype.h>

static const struct {
    const char *word;
    bool ends_compounds; // it also counts at the end of a longer word, as in PGPASSWORD
} sensitive_words[] = {
    {"password", true}, {"passwd", true}, {"secret", true},     {"token", true},       {"apikey", true},
    {"pass", false},    {"pw", false},    {"signature", false}, {"credential", false}, {"credentials", false},
};

// Whether a capital starts a word here: the T of accessToken, or the K of APIKey.
static bool is_hump(Text text, size_t offset) {
    const unsigned char *at = (const unsigned char *)text.bytes + offset;
    return isupper(at[0]) && (islower(at[-1]) || (offset + 1 < text.length && islower(at[1])));
}

// Takes the next run of letters off `rest`, or with `at_humps` only its first word. False if none is left.
static bool take_word(Text *rest, bool at_humps, Text *word) {
    size_t start = 0;
    while (start < rest->length && !isalpha((unsigned char)rest->bytes[start]))
        start++;
    if (start == rest->length)
        return false;
    size_t end = start + 1;
    while (end < rest->length && isalpha((unsigned char)rest->bytes[end]) &&
           !(at_humps && is_hump(*rest, end)))
        end++;
    *word = text_slice(*rest, start, end);
    *rest = text_slice(*rest, end, rest->length);
    return true;
}

static bool word_is_sensitive(Text word) {
    for (size_t index = 0; index < COUNT_OF(sensitive_words); index++) {
        Text wanted = text_of(sensitive_words[index].word);
        size_t start = 0;
        if (sensitive_words[index].ends_compounds && word.length > wanted.length)
            start = word.length - wanted.length;
        if (text_equals_ignoring_case(text_slice(word, start, word.length), wanted))
            return true;
    }
    return false;
}

static bool has_sensitive_word(Text name, bool at_humps) {
    bool after_api = false;
    for (Text word; take_word(&name, at_humps, &word);) {
        if (word_is_sensitive(word) || (after_api && text_equals_ignoring_case(word, TEXT("key"))))
            return true;
        after_api = text_equals_ignoring_case(word, TEXT("api"));
    }
    return false;
}

bool name_is_sensitive(Text name) {
    return has_sensitive_word(name, true) || has_sensitive_word(name, false);
}

bool name_has_word(Text name, Text word) {
    for (Text next; take_word(&name, true, &next);)
        if (text_equals_ignoring_case(next, word))
            return true;
    return false;
}

bool variable_is_sensitive(Text name) {
    return name_is_sensitive(name) || name_has_word(name, TEXT("key"));
}
