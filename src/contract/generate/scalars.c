// Guesses at numbers and strings.
#include "base/utf8.h"
#include "contract/generate/addresses.h"
#include "contract/generate/names.h"
#include "contract/generate/patterns.h"
#include "contract/generate/values.h"

#include <math.h>
#include <stdio.h>

enum {
    FEW_SECRETS = 16,
    PLAIN_LENGTH = 10, // of a plain string, where its schema allows
};

// Numbers

static int64_t clamp(int64_t number, IntegerRange range) {
    if (number < range.least)
        return range.least;
    return number > range.most ? range.most : number;
}

static int64_t random_integer(Chance *chance, IntegerRange range) {
    uint64_t width = (uint64_t)range.most - (uint64_t)range.least;
    switch (chance_below(chance, 8)) {
    case 0:
        return range.least;
    case 1:
        return range.most;
    case 2:
        return clamp((int64_t)chance_below(chance, 3) - 1, range);
    case 3:
    case 4:
        if (width < UINT32_MAX)
            return range.least + (int64_t)chance_below(chance, width + 1);
        return clamp((int64_t)chance_below(chance, 2000000) - 1000000, range);
    default:
        if (width < 100)
            return range.least + (int64_t)chance_below(chance, width + 1);
        return clamp((int64_t)chance_below(chance, 100), range);
    }
}

Data guess_integer(Maker *maker, const Shape *shape, int attempt) {
    IntegerRange range = shape_integers(shape);
    int64_t number = clamp(1, range);
    if ((maker->manner == MANNER_RANDOM || attempt > 0) && range.least <= range.most)
        number = random_integer(maker->chance, range);

    int64_t step = shape->multiple_of.type == TYPE_INT ? shape->multiple_of.integer : 1;
    if (step > 1 && number % step != 0) {
        number -= number % step;
        if (number < range.least && number <= INT64_MAX - step)
            number += step;
    }
    return tree_integer(number);
}

Data guess_fraction(Maker *maker, const Shape *shape, int attempt) {
    bool is_plain = maker->manner != MANNER_RANDOM && attempt == 0;
    if (is_plain || chance_one_in(maker->chance, 4))
        return guess_integer(maker, shape, attempt);

    double least = number_or(shape->lower.number, fmin(-1000, number_or(shape->upper.number, 0) - 1000));
    double most = number_or(shape->upper.number, fmax(1000, least + 1000));
    double share = (double)chance_below(maker->chance, 1001) / 1000;
    double number = (least * (1 - share)) + (most * share);
    double step = number_or(shape->multiple_of, 0);
    if (step > 0)
        number = round(number / step) * step;

    // `multipleOf` is decimal, so 0.30000000000000004 must become 0.3.
    char digits[40];
    (void)snprintf(digits, sizeof digits, "%.12g", isfinite(number) ? number : 0);
    return tree_float(strtod(digits, NULL));
}

// Strings

Text random_letters(Arena *arena, Chance *chance, size_t count) {
    char *letters = ARENA_NEW(arena, char, count + 1);
    for (size_t index = 0; letters && index < count; index++)
        letters[index] = (char)('a' + chance_below(chance, 26));
    return letters ? (Text){letters, count} : TEXT("");
}

bool text_is_plain_guess(const DocumentNode *schema, const Data *value) {
    Text text = value->text;
    if (text.length != PLAIN_LENGTH || strspn(text.bytes, "abcdefghijklmnopqrstuvwxyz") != text.length)
        return false;
    // A word such as "production" looks the same.
    Shape shape;
    shape_gather(&shape, schema, NULL);
    return shape.choices.count == 0 && shape.pattern.length == 0 &&
           !trees_are_equal(shape_keyword(&shape, "example"), value) && !shape_keyword(&shape, "examples");
}

// `x` stands for a hexadecimal digit, and `#` for a digit from 1 to 9.
static Text fill_in(Arena *arena, Chance *chance, const char *form) {
    Buffer text = {0};
    for (; *form; form++) {
        if (*form == 'x')
            buffer_add_byte(&text, chance_among(chance, "0123456789abcdef"));
        else if (*form == '#')
            buffer_add_byte(&text, chance_among(chance, "123456789"));
        else
            buffer_add_byte(&text, *form);
    }
    return arena_take_text(arena, &text);
}

Text random_uuid(Arena *arena, Chance *chance) {
    return fill_in(arena, chance, "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx");
}

// NULL bytes if the format is not known.
static Text string_of_format(Maker *maker, Text format) {
    static const char *const forms[][2] = {
        {"date", "203#-0#-1#"}, {"date-time", "203#-0#-1#T0#:3#:0#Z"},
        {"time", "0#:3#:0#Z"},  {"duration", "P#DT#H"},
        {"byte", "xxxxxxxx"},   {"json-pointer", "/x/#"},
        {"regex", "^x+$"},      {"relative-json-pointer", "#/x"},
        {"int64", "###"},       {"int32", "###"},
    };
    if (text_is(format, "uuid"))
        return random_uuid(maker->arena, maker->chance);
    for (size_t index = 0; index < COUNT_OF(forms); index++)
        if (text_is(format, forms[index][0]))
            return fill_in(maker->arena, maker->chance, forms[index][1]);
    return (Text){0};
}

static size_t choose_length(Chance *chance, CountRange range, bool is_random) {
    size_t length = is_random ? chance_below(chance, 24) : PLAIN_LENGTH;
    if (is_random && chance_one_in(chance, 8))
        length = range.most <= 1000 ? range.most : 300;
    if (length < range.least)
        length = range.least;
    if (length > range.most)
        length = range.most;
    return length < MADE_LENGTH_LIMIT ? length : MADE_LENGTH_LIMIT;
}

static Text free_text(Maker *maker, Chance *chance, const Shape *shape) {
    static const uint32_t others[] = {' ', '\'', '"', '%', '&', '<', '\\', '+',  '=',   ',',    '-',    '_',
                                      '*', ';',  '0', '7', 'A', 'Z', 0xe9, 0xdf, 0x130, 0x6f22, 0x1f600};
    bool is_random = maker->manner == MANNER_RANDOM;
    size_t length = choose_length(chance, shape->length, is_random);
    if (!is_random || chance_one_in(chance, 2))
        return random_letters(maker->arena, chance, length);

    Buffer text = {0};
    for (size_t index = 0; index < length; index++) {
        uint32_t letter = 'a' + (uint32_t)chance_below(chance, 26);
        bool is_other = chance_one_in(chance, 3);
        buffer_add_character(&text, is_other ? others[chance_below(chance, COUNT_OF(others))] : letter);
    }
    return arena_take_text(maker->arena, &text);
}

static Text guess_text(Maker *maker, const Shape *shape, Text name, AddressKind kind, int attempt) {
    bool has_pattern = shape->pattern.length > 0;
    bool tries_format = !has_pattern || attempt % 4 == 0;
    if (kind != ADDRESS_NONE && tries_format)
        return address_make(maker->arena, maker->chance, kind);
    Text formatted = tries_format ? string_of_format(maker, shape->format) : (Text){0};
    if (formatted.bytes)
        return formatted;

    // What an example has often suits the service, where the schema says too little, as of a colour.
    const Data *example = shape_keyword(shape, "example");
    bool is_last_resort = attempt == 7 || (attempt == 0 && maker->manner != MANNER_RANDOM);
    if (example && example->type == DATA_STRING && is_last_resort)
        return example->text;

    // A run remembers each password that it sends, in order to mask it, so there are only so many.
    static const char *const secret_words[] = {"password", "passwd", "secret", "token", "key", NULL};
    Chance few = {chance_below(maker->chance, FEW_SECRETS)};
    Chance *chance = name_has_word_among(name, secret_words) ? &few : maker->chance;
    if (!has_pattern)
        return free_text(maker, chance, shape);

    Buffer sample = {0};
    size_t stretch = attempt % 2 ? 2 * choose_length(chance, shape->length, false) : 8;
    buffer_add_pattern_sample(&sample, chance, shape->pattern, stretch);
    // A pattern with no anchor at its end may leave the length to be made up.
    size_t length = utf8_count(buffer_text(&sample));
    if (length < shape->length.least && shape->length.least <= MADE_LENGTH_LIMIT && length > 0)
        buffer_add_repeated(&sample, sample.bytes[sample.length - 1] & 0x7f, shape->length.least - length);
    return arena_take_text(maker->arena, &sample);
}

Data guess_string(Maker *maker, const Shape *shape, Text name, int attempt) {
    AddressKind kind = address_kind(name, shape->format);
    Text text = guess_text(maker, shape, name, kind, attempt);
    // safety.c does this to all that is sent. Doing it here too lets the result be validated.
    return tree_string(address_defuse(maker->arena, kind, text));
}
