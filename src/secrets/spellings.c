#include "secrets/spellings.h"

#include "base/base64.h"
#include "base/utf8.h"
#include "data/json_writer.h"
#include "wire/url.h"

enum { SHORTEST_SECRET = 4 }; // in characters

bool is_long_enough_to_find(Text value) {
    return utf8_offset(value, SHORTEST_SECRET - 1) < value.length;
}

// Adds the digits that depend on the value alone when `lead` other bytes precede it. With none, also the
// encoding of just the value, so that its last digit and its padding are hidden too.
static bool add_base64_digits(Needles *needles, Text digits, size_t lead, size_t value_length) {
    size_t end_bit = 8 * (lead + value_length);
    if (!needles_add(needles, text_slice(digits, (8 * lead + 5) / 6, end_bit / 6)))
        return false;
    return lead > 0 ||
           (needles_add(needles, digits) && needles_add(needles, text_slice(digits, 0, (end_bit + 5) / 6)));
}

static void use_url_alphabet(Buffer *digits) {
    for (size_t index = 0; index < digits->length; index++) {
        if (digits->bytes[index] == '+')
            digits->bytes[index] = '-';
        else if (digits->bytes[index] == '/')
            digits->bytes[index] = '_';
    }
}

Text basic_password(Text credentials, Buffer *login) {
    Buffer digits = {0};
    buffer_add(&digits, text_slice(credentials, 0, text_find(credentials, TEXT("="))));
    use_url_alphabet(&digits);
    bool is_base64 = buffer_add_from_base64url(login, buffer_text(&digits));
    login->failed |= digits.failed;
    buffer_free(&digits);

    size_t colon = is_base64 ? text_find(buffer_text(login), TEXT(":")) : TEXT_NOT_FOUND;
    return colon == TEXT_NOT_FOUND ? (Text){0} : text_slice(buffer_text(login), colon + 1, login->length);
}

static bool add_base64_at(Needles *needles, Text value, size_t lead) {
    char first_group[3] = {0};
    memcpy(first_group + lead, value.bytes, sizeof first_group - lead);
    Buffer digits = {0};
    buffer_add_base64(&digits, (Text){first_group, sizeof first_group});
    buffer_add_base64(&digits, text_slice(value, sizeof first_group - lead, value.length));
    bool added = !digits.failed && add_base64_digits(needles, buffer_text(&digits), lead, value.length);
    use_url_alphabet(&digits);
    added = added && add_base64_digits(needles, buffer_text(&digits), lead, value.length);
    buffer_free(&digits);
    return added;
}

static bool add_with_base64(Needles *needles, Text value) {
    return needles_add(needles, value) && add_base64_at(needles, value, 0) &&
           add_base64_at(needles, value, 1) && add_base64_at(needles, value, 2);
}

static bool add_hex(Needles *needles, Text value) {
    Buffer digits = {0};
    buffer_add_hex(&digits, value);
    bool added = !digits.failed && needles_add(needles, buffer_text(&digits));
    buffer_free(&digits);
    return added;
}

// A search undoes escapes, but not those inside base64, as in a JWT's claims or OAuth's Basic credentials.
static bool add_escaped(Needles *needles, Text value, void (*escape)(Buffer *out, Text text)) {
    Buffer escaped = {0};
    escape(&escaped, value);
    bool added = !escaped.failed &&
                 (escaped.length == value.length || add_with_base64(needles, buffer_text(&escaped)));
    buffer_free(&escaped);
    return added;
}

static bool add_spellings(Needles *needles, Text value) {
    return add_with_base64(needles, value) && add_hex(needles, value) &&
           add_escaped(needles, value, buffer_add_json_escaped) &&
           add_escaped(needles, value, buffer_add_url_escaped);
}

// A value read from a file is often used trimmed, and a key of many lines is often shown a line at a time.
static bool add_parts(Needles *needles, Text value) {
    Text trimmed = text_trim(value);
    if (trimmed.length < value.length && is_long_enough_to_find(trimmed) && !add_spellings(needles, trimmed))
        return false;
    for (Text line; text_split(&value, '\n', &line);)
        if (is_long_enough_to_find(text_trim(line)) && !needles_add(needles, text_trim(line)))
            return false;
    return true;
}

// A URL is sent, and so shown, with its host and its path in their normal form.
static bool add_as_sent(Needles *needles, Text value) {
    if (text_find(value, TEXT("://")) == TEXT_NOT_FOUND)
        return true;
    Arena arena = {0};
    Buffer ignored = {0};
    Url url;
    bool is_respelt = url_parse(&arena, NULL, value, &url, &ignored) && !text_equals(url.whole, value);
    bool added = !arena.failed && (!is_respelt || add_spellings(needles, url.whole));
    buffer_free(&ignored);
    arena_free(&arena);
    return added;
}

bool needles_add_spellings(Needles *needles, Text value) {
    return add_spellings(needles, value) && add_parts(needles, value) && add_as_sent(needles, value);
}
