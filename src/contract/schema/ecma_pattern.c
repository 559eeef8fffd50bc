#include "contract/schema/ecma_pattern.h"

#include "base/unicode_categories.h"
#include "base/utf8.h"

// What stands inside a class for `\s`, and for `\S`.
#define SPACES \
    "\\t-\\r \\xA0\\x{1680}\\x{2000}-\\x{200A}\\x{2028}\\x{2029}\\x{202F}\\x{205F}\\x{3000}\\x{FEFF}"
#define NON_SPACES                                                                                          \
    "\\x00-\\x08\\x0E-\\x1F!-\\x9F\\xA1-\\x{167F}\\x{1681}-\\x{1FFF}\\x{200B}-\\x{2027}\\x{202A}-\\x{202E}" \
    "\\x{2030}-\\x{205E}\\x{2060}-\\x{2FFF}\\x{3001}-\\x{FEFE}\\x{FF00}-\\x{10FFFF}"

typedef struct {
    Text rest;
    Buffer out;
    bool in_class;
    bool is_foreign; // it has something that ECMA-262 does not
} Rewriter;

static void skip(Rewriter *rewriter, size_t length) {
    rewriter->rest = text_slice(rewriter->rest, length, rewriter->rest.length);
}

static void copy(Rewriter *rewriter, size_t length) {
    buffer_add(&rewriter->out, text_slice(rewriter->rest, 0, length));
    skip(rewriter, length);
}

// If `written` comes next, puts `replacement` in its place.
static bool replace(Rewriter *rewriter, const char *written, const char *replacement) {
    if (!text_starts_with(rewriter->rest, text_of(written)))
        return false;
    buffer_add_string(&rewriter->out, replacement);
    skip(rewriter, strlen(written));
    return true;
}

// The byte that far ahead, or NUL.
static char peek(const Rewriter *rewriter, size_t offset) {
    return offset < rewriter->rest.length ? rewriter->rest.bytes[offset] : '\0';
}

static bool is_one_of(char byte, const char *bytes) {
    return byte && strchr(bytes, byte);
}

// Escapes

// The value of the `\uXXXX` that far ahead, or -1.
static int32_t peek_code_unit(const Rewriter *rewriter, size_t offset) {
    if (peek(rewriter, offset) != '\\' || peek(rewriter, offset + 1) != 'u')
        return -1;
    int32_t unit = 0;
    for (size_t index = 2; index < 6; index++) {
        int digit = hex_digit_value(peek(rewriter, offset + index));
        if (digit < 0)
            return -1;
        unit = unit * 16 + digit;
    }
    return unit;
}

static bool rewrite_code_units(Rewriter *rewriter) {
    int32_t character = peek_code_unit(rewriter, 0);
    if (character < 0)
        return false;
    skip(rewriter, 6);
    int32_t low = peek_code_unit(rewriter, 0);
    if (character >= 0xD800 && character <= 0xDBFF && low >= 0xDC00 && low <= 0xDFFF) {
        character = 0x10000 + ((character - 0xD800) << 10) + (low - 0xDC00);
        skip(rewriter, 6);
    }
    buffer_printf(&rewriter->out, "\\x{%X}", (unsigned)character);
    return true;
}

// `\p{…}` or `\P{…}` comes next.
static void rewrite_property(Rewriter *rewriter) {
    copy(rewriter, 3);
    (void)(replace(rewriter, "General_Category=", "") || replace(rewriter, "gc=", ""));
    size_t length = 0;
    while (length < rewriter->rest.length && peek(rewriter, length) != '}')
        length++;

    buffer_add(&rewriter->out, unicode_category_short_name(text_slice(rewriter->rest, 0, length)));
    skip(rewriter, length);
    copy(rewriter, 1);
}

static bool is_set_escape(const Rewriter *rewriter, size_t offset) {
    return peek(rewriter, offset) == '\\' && is_one_of(peek(rewriter, offset + 1), "dDwWsSpP");
}

static void rewrite_set_escape(Rewriter *rewriter) {
    bool in_class = rewriter->in_class;
    if (is_one_of(peek(rewriter, 1), "pP") && peek(rewriter, 2) == '{')
        rewrite_property(rewriter);
    else if (!replace(rewriter, "\\s", in_class ? SPACES : "[" SPACES "]") &&
             !replace(rewriter, "\\S", in_class ? NON_SPACES : "[^" SPACES "]"))
        copy(rewriter, 2);
    // In `[\w-.]` the hyphen is itself. PCRE2 takes it for a broken range.
    if (in_class)
        replace(rewriter, "-", "\\-");
}

static void rewrite_escape(Rewriter *rewriter) {
    if (is_set_escape(rewriter, 0)) {
        rewrite_set_escape(rewriter);
        return;
    }
    if (rewrite_code_units(rewriter) || replace(rewriter, "\\u{", "\\x{") ||
        replace(rewriter, "\\v", "\\x0B"))
        return;
    if (is_one_of(peek(rewriter, 1), "aeghzACEGHKNQRVXZ"))
        rewriter->is_foreign = true;
    copy(rewriter, 2);
}

// The rest

// The length of a `[:alpha:]` that comes next, or 0. By the letter it is no class of its own, but nobody
// writes it to mean anything else.
static size_t posix_class_length(const Rewriter *rewriter) {
    if (peek(rewriter, 0) != '[' || peek(rewriter, 1) != ':')
        return 0;
    size_t end = 2;
    while (peek(rewriter, end) >= 'a' && peek(rewriter, end) <= 'z')
        end++;
    return end > 2 && peek(rewriter, end) == ':' && peek(rewriter, end + 1) == ']' ? end + 2 : 0;
}

static void rewrite_in_class(Rewriter *rewriter) {
    size_t posix_length = posix_class_length(rewriter);
    char byte = peek(rewriter, 0);
    if (posix_length) {
        copy(rewriter, posix_length);
        return;
    }
    if (byte == ']')
        rewriter->in_class = false;
    // PCRE2 reads `[[`, `[:`, `[.` and `[=` as the start of something from POSIX.
    if (is_one_of(byte, "[:.=") || (byte == '-' && is_set_escape(rewriter, 1)))
        buffer_add_byte(&rewriter->out, '\\');
    copy(rewriter, 1);
}

static void rewrite_outside_class(Rewriter *rewriter) {
    if (replace(rewriter, "[]", "(?:(?!))") || replace(rewriter, "[^]", "(?s:.)") ||
        replace(rewriter, ".", "[^\\n\\r\\x{2028}\\x{2029}]"))
        return;
    char byte = peek(rewriter, 0);
    if (byte == '(' && peek(rewriter, 1) == '?' && !is_one_of(peek(rewriter, 2), ":=!<"))
        rewriter->is_foreign = true;
    rewriter->in_class = byte == '[';
    copy(rewriter, 1);
}

static Regex *rewrite_and_compile(Heap *heap, Text pattern, bool *is_foreign, Buffer *error) {
    Rewriter rewriter = {pattern};
    // One that is too long is refused whatever it is rewritten to.
    while (rewriter.rest.length && pattern.length <= REGEX_SIZE_LIMIT) {
        if (peek(&rewriter, 0) == '\\')
            rewrite_escape(&rewriter);
        else if (rewriter.in_class)
            rewrite_in_class(&rewriter);
        else
            rewrite_outside_class(&rewriter);
    }
    *is_foreign = rewriter.is_foreign;

    Regex *regex = NULL;
    if (rewriter.out.failed)
        heap_fail(heap, FAULT_MEMORY);
    else
        regex = regex_compile_rewritten(heap, pattern, buffer_text(&rewriter.out), error);
    buffer_free(&rewriter.out);
    return regex;
}

Regex *ecma_pattern_compile(Heap *heap, Text pattern, Buffer *error) {
    bool is_foreign;
    Regex *regex = rewrite_and_compile(heap, pattern, &is_foreign, error);
    if (regex)
        regex_prepare_for_reuse(regex);
    return regex;
}

bool ecma_pattern_is_valid(Text pattern) {
    Heap heap = {0};
    Buffer ignored = {0};
    bool is_foreign;
    Regex *regex = rewrite_and_compile(&heap, pattern, &is_foreign, &ignored);
    bool is_valid = regex && !is_foreign;
    regex_free(regex);
    buffer_free(&ignored);
    return is_valid;
}
