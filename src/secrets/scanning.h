// What the scanners of this folder share: fields.c, markup.c, assignments.c and shapes.c.
#pragma once

#include "secrets/fields.h"
#include "secrets/names.h"

#include <ctype.h>

enum { LONGEST_NAME = 256 };

#define LINE_ENDS "\r\n\xFF"
#define SPACES " \t" LINE_ENDS

static inline bool is_one_of(char byte, const char *set) {
    return byte && strchr(set, byte);
}

// The offset of the first byte from `start` on that is in `set`, or the text's length.
static inline size_t find_any(Text text, size_t start, const char *set) {
    while (start < text.length && !is_one_of(text.bytes[start], set))
        start++;
    return start;
}

// The same for the first that is not in it.
static inline size_t skip_any(Text text, size_t start, const char *set) {
    while (start < text.length && is_one_of(text.bytes[start], set))
        start++;
    return start;
}

// The offset of `needle` from `start` on, or the text's length.
static inline size_t find_from(Text text, size_t start, Text needle) {
    size_t found = text_find(text_slice(text, start, text.length), needle);
    return found == TEXT_NOT_FOUND ? text.length : start + found;
}

static inline bool is_sensitive(const FieldScan *scan, Text name, NameKind kind) {
    return name_is_sensitive(name, kind) && !secrets_exempt_name(scan->secrets, name);
}

// `true`, `false` and `null` give nothing away, and may explain a failure.
static inline void report(const FieldScan *scan, Text text, NamedValue field) {
    Text value = text_slice(text, field.value.start, field.value.end);
    bool says_nothing = value.length == 0 || is_token_of_text(field.name, value) || text_is(value, "true") ||
                        text_is(value, "false") || text_is(value, "null") || text_is(value, MASK);
    if (!says_nothing && !secrets_exempt_value(scan->secrets, value))
        scan->found(scan->context, text, field);
}

// The offset of the quote that closes the string at `quote`, or else of the end of its line.
static inline size_t string_end(Text text, size_t quote) {
    size_t at = quote + 1;
    while (at < text.length && text.bytes[at] != text.bytes[quote] && !is_line_end(text.bytes[at]))
        at += text.bytes[at] == '\\' ? 2 : 1;
    return at < text.length ? at : text.length;
}

static inline bool may_be_in_name(char byte) {
    return isalnum((unsigned char)byte) || ((unsigned char)byte >= 0x80 && byte != OUTPUT_LINE_END) ||
           is_one_of(byte, "_-.$+%[]");
}

static inline bool is_quote_at(Text text, size_t offset) {
    return offset < text.length && is_one_of(text.bytes[offset], "\"'");
}

// The offset that the spaces before `end` begin at.
static inline size_t skip_spaces_back(Text text, size_t end) {
    while (end > 0 && isspace((unsigned char)text.bytes[end - 1]))
        end--;
    return end;
}

static inline char byte_at(Text text, size_t offset) {
    return offset < text.length ? text.bytes[offset] : '\0';
}

// The end of the letters, digits and `punctuation` from `start` on.
static inline size_t run_end(Text text, size_t start, const char *punctuation) {
    while (isalnum((unsigned char)byte_at(text, start)) || is_one_of(byte_at(text, start), punctuation))
        start++;
    return start;
}

static inline size_t word_end(Text text, size_t start) {
    while (start < text.length && !is_one_of(text.bytes[start], " \t\r\n\"'"))
        start++;
    return start;
}

// markup.c

// At a `<`. The pass goes on inside the tag, since its attributes may be sensitive too.
void scan_tag(const FieldScan *scan, Text text, size_t open);
// `first` is where the first delimiter of a multipart form begins.
void scan_parts(const FieldScan *scan, Text body, size_t first);
