#include "base/text.h"

int text_compare(Text left, Text right) {
    size_t shared = left.length < right.length ? left.length : right.length;
    int order = shared ? memcmp(left.bytes, right.bytes, shared) : 0;
    if (order != 0 || left.length == right.length)
        return order;
    return left.length < right.length ? -1 : 1;
}

static int fold(char byte) {
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

bool text_equals_ignoring_case(Text left, Text right) {
    if (left.length != right.length)
        return false;
    for (size_t index = 0; index < left.length; index++)
        if (fold(left.bytes[index]) != fold(right.bytes[index]))
            return false;
    return true;
}

bool text_starts_with(Text text, Text prefix) {
    return text_equals(text_slice(text, 0, prefix.length), prefix);
}

bool text_starts_with_ignoring_case(Text text, Text prefix) {
    return text_equals_ignoring_case(text_slice(text, 0, prefix.length), prefix);
}

bool text_ends_with(Text text, Text suffix) {
    return text.length >= suffix.length &&
           text_equals(text_slice(text, text.length - suffix.length, text.length), suffix);
}

size_t text_find(Text text, Text needle) {
    if (needle.length == 0)
        return 0;
    if (needle.length > text.length)
        return TEXT_NOT_FOUND;
    const char *match = memmem(text.bytes, text.length, needle.bytes, needle.length);
    return match ? (size_t)(match - text.bytes) : TEXT_NOT_FOUND;
}

const char *text_last_byte(Text text, char byte) {
    for (size_t index = text.length; index-- > 0;)
        if (text.bytes[index] == byte)
            return text.bytes + index;
    return NULL;
}

Text text_slice(Text text, size_t start, size_t end) {
    if (end > text.length)
        end = text.length;
    if (start > end)
        start = end;
    return (Text){start ? text.bytes + start : text.bytes, end - start};
}

static bool is_space(char byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

Text text_trim(Text text) {
    while (text.length && is_space(text.bytes[text.length - 1]))
        text.length--;
    while (text.length && is_space(text.bytes[0]))
        text = (Text){text.bytes + 1, text.length - 1};
    return text;
}

bool text_split(Text *rest, char separator, Text *piece) {
    if (!rest->bytes)
        return false;
    const char *match = memchr(rest->bytes, separator, rest->length);
    if (match) {
        *piece = (Text){rest->bytes, (size_t)(match - rest->bytes)};
        *rest = (Text){match + 1, rest->length - piece->length - 1};
    } else {
        *piece = *rest;
        *rest = (Text){0};
    }
    return true;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ (hash >> 32);
}

uint32_t text_hash(Text text) {
    uint64_t hash = text.length;
    uint64_t word = 0;
    size_t offset = 0;
    for (; offset + sizeof word <= text.length; offset += sizeof word) {
        memcpy(&word, text.bytes + offset, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; offset < text.length; offset++)
        word = word << 8 | (unsigned char)text.bytes[offset];
    uint32_t folded = (uint32_t)mix(mix(hash, word), 0);
    return folded ? folded : 1;
}

Text integer_text(int64_t number, char storage[INTEGER_TEXT_SIZE]) {
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    size_t start = INTEGER_TEXT_SIZE;
    do {
        storage[--start] = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude);
    if (number < 0)
        storage[--start] = '-';
    return (Text){storage + start, INTEGER_TEXT_SIZE - start};
}

int hex_digit_value(char digit) {
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    int letter = fold(digit);
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}
