#include "cli/choices.h"

#include "base/suggest.h"

int choices_find(const char *const *choices, const char *word) {
    for (int index = 0; choices[index]; index++)
        if (strcmp(choices[index], word) == 0)
            return index;
    return -1;
}

Text choices_nearest(const char *const *choices, const char *word) {
    Suggestion suggestion = {.wrong = text_of(word)};
    for (; *choices; choices++)
        suggestion_consider(&suggestion, text_of(*choices));
    return suggestion.best;
}

int choices_require(const char *const *choices, const char *word, Buffer *error) {
    int index = choices_find(choices, word);
    if (index >= 0)
        return index;
    buffer_add_string(error, "expected one of ");
    buffer_add_choices(error, choices, ", ");
    Text nearest = choices_nearest(choices, word);
    if (nearest.bytes)
        buffer_printf(error, "; did you mean `%.*s`?", TEXT_ARGUMENTS(nearest));
    return -1;
}

int choices_require_operand(const char *const *choices, const char *kind, const char *word, Buffer *error) {
    if (choices_find(choices, word) < 0)
        fail_with(error, "unknown %s `%s`: ", kind, word);
    return choices_require(choices, word, error);
}

void buffer_add_choices(Buffer *buffer, const char *const *choices, const char *separator) {
    for (size_t index = 0; choices[index]; index++)
        buffer_printf(buffer, "%s%s", index > 0 ? separator : "", choices[index]);
}
