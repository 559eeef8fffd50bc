// Hurl's regular expressions are Rust's, and snag's are PCRE2's. Most mean the same in both. This rewrites
// the pieces that do not, and refuses those that PCRE2 cannot say or that Hurl would not take.
#include "import/hurl/translation.h"

#include "base/unicode_categories.h"

#include <ctype.h>

typedef struct {
    Translation *translation;
    Buffer text;
    bool in_class;
    bool needs_unicode; // in Rust `\w`, `\d` and `\s` know every script
    uint64_t
        multiline; // a bit for each open group, of which the lowest is the innermost: it has the flag `m`
} Rewriter;

// Each `rewrite_` function is given the rest of the expression, and returns how many bytes it took.

static size_t put(Rewriter *rewriter, size_t length, const char *replacement) {
    buffer_add_string(&rewriter->text, replacement);
    return length;
}

static size_t keep(Rewriter *rewriter, Text rest, size_t length) {
    buffer_add(&rewriter->text, text_slice(rest, 0, length));
    return length;
}

static void refuse(Rewriter *rewriter, const char *what) {
    Translation *translation = rewriter->translation;
    hurl_refuse(translation, code_printf(translation->import, "the regular expression %s", what));
}

// `\p{…}` or `\P{…}`.
static size_t rewrite_property(Rewriter *rewriter, Text rest) {
    static const char *const prefixes[] = {"gc=", "gc:", "General_Category=", "Is"};
    size_t end = strcspn(rest.bytes, "}");
    Text name = text_slice(rest, strlen("\\p{"), end);
    for (size_t index = 0; index < COUNT_OF(prefixes); index++) {
        Text prefix = text_of(prefixes[index]);
        if (text_starts_with_ignoring_case(name, prefix))
            name = text_slice(name, prefix.length, name.length);
    }
    keep(rewriter, rest, strlen("\\p{"));
    buffer_add(&rewriter->text, unicode_category_short_name(name));
    return end;
}

static size_t rewrite_escape(Rewriter *rewriter, Text rest) {
    char letter = rest.bytes[1];
    bool has_braces = rest.bytes[2] == '{';
    rewriter->needs_unicode |= letter && strchr("wWbBdDsS", letter);
    if (letter == '<' || letter == '>' || (letter == 'b' && has_braces))
        refuse(rewriter, "has a kind of word boundary that PCRE2 lacks");
    if (isalnum((unsigned char)letter) && !strchr("aAbBdDfnpPrsStuUvwWxz", letter))
        refuse(rewriter, "has an escape that Hurl does not take");

    if (letter == 'v')
        return put(rewriter, 2, "\\x0B");
    if ((letter == 'p' || letter == 'P') && has_braces)
        return rewrite_property(rewriter, rest);
    if (letter != 'u' && letter != 'U')
        return keep(rewriter, rest, 2);
    if (has_braces)
        return put(rewriter, 2, "\\x");
    Text digits = text_slice(rest, 2, letter == 'u' ? 6 : 10);
    digits = text_slice(digits, 0, strspn(digits.bytes, "0123456789abcdefABCDEF"));
    buffer_printf(&rewriter->text, "\\x{%.*s}", TEXT_ARGUMENTS(digits));
    return 2 + digits.length;
}

// In Rust these stay ASCII, even beside a `\w`.
static size_t rewrite_named_class(Rewriter *rewriter, Text rest) {
    static const char *const classes[][2] = {{"[:alnum:]", "0-9A-Za-z"},    {"[:alpha:]", "A-Za-z"},
                                             {"[:blank:]", "\\t\\x20"},     {"[:digit:]", "0-9"},
                                             {"[:graph:]", "!-~"},          {"[:lower:]", "a-z"},
                                             {"[:print:]", "\\x20-~"},      {"[:punct:]", "!-/:-@\\[-`{-~"},
                                             {"[:space:]", "\\x20\\t-\\r"}, {"[:upper:]", "A-Z"},
                                             {"[:word:]", "_0-9A-Za-z"}};
    for (size_t index = 0; index < COUNT_OF(classes); index++)
        if (text_starts_with(rest, text_of(classes[index][0])))
            return put(rewriter, strlen(classes[index][0]), classes[index][1]);
    return keep(rewriter, rest, strspn(rest.bytes + 1, ":^abcdefghijklmnopqrstuvwxyz") + 2);
}

static size_t rewrite_in_class(Rewriter *rewriter, Text rest) {
    if (text_starts_with(rest, TEXT("[:")))
        return rewrite_named_class(rewriter, rest);
    if (rest.bytes[0] == '[' || text_starts_with(rest, TEXT("&&")) || text_starts_with(rest, TEXT("~~")) ||
        (text_starts_with(rest, TEXT("--")) && !text_starts_with(rest, TEXT("--]"))))
        refuse(rewriter, "combines classes, which PCRE2 does not");
    rewriter->in_class = rest.bytes[0] != ']';
    return keep(rewriter, rest, 1);
}

// A `]` that comes first is a member.
static size_t rewrite_class_start(Rewriter *rewriter, Text rest) {
    rewriter->in_class = true;
    size_t length = text_starts_with(rest, TEXT("[^")) ? 2 : 1;
    return keep(rewriter, rest, rest.bytes[length] == ']' ? length + 1 : length);
}

static size_t rewrite_group_start(Rewriter *rewriter, Text rest) {
    uint64_t multiline = rewriter->multiline & 1;
    bool is_named = text_starts_with(rest, TEXT("(?P<")) ||
                    (text_starts_with(rest, TEXT("(?<")) && !strchr("=!", rest.bytes[3]));
    if (rest.bytes[1] != '?' || is_named) {
        rewriter->multiline = rewriter->multiline << 1 | multiline;
        return keep(rewriter, rest, 1);
    }

    size_t end = 2 + strspn(rest.bytes + 2, "imsxU-");
    const char *flag = memchr(rest.bytes, 'm', end);
    if (flag)
        multiline = memchr(rest.bytes, '-', (size_t)(flag - rest.bytes)) ? 0 : 1;
    // Flags alone are no group, and hold for the rest of the one that they are in.
    if (rest.bytes[end] == ')')
        rewriter->multiline >>= 1;
    else if (rest.bytes[end] == 'u' || rest.bytes[end] == 'R')
        refuse(rewriter, "has a flag that PCRE2 lacks");
    else if (rest.bytes[end] != ':')
        refuse(rewriter, "has a kind of group that Hurl does not take");
    rewriter->multiline = rewriter->multiline << 1 | multiline;
    return keep(rewriter, rest, rest.bytes[end] ? end + 1 : end);
}

// Rust lets it have spaces, with which PCRE2 would take it for text.
static size_t rewrite_count(Rewriter *rewriter, Text rest) {
    size_t length = 1 + strspn(rest.bytes + 1, "0123456789, ");
    for (size_t offset = 0; offset < length; offset++)
        if (rest.bytes[offset] != ' ')
            buffer_add_byte(&rewriter->text, rest.bytes[offset]);
    return length;
}

static size_t rewrite_piece(Rewriter *rewriter, Text rest) {
    char byte = rest.bytes[0];
    if (byte == '\\' && rest.length > 1)
        return rewrite_escape(rewriter, rest);
    if (rewriter->in_class)
        return rewrite_in_class(rewriter, rest);
    if (byte == '[')
        return rewrite_class_start(rewriter, rest);
    if (byte == '(')
        return rewrite_group_start(rewriter, rest);
    if (byte == '{')
        return rewrite_count(rewriter, rest);

    // In Rust `$` is only the very end, and with the flag `m` a line begins after a last line break too.
    bool is_multiline = rewriter->multiline & 1;
    if (byte == '$' && !is_multiline)
        return put(rewriter, 1, "\\z");
    if (byte == '^' && is_multiline)
        return put(rewriter, 1, "(?<![^\\n])");
    if (byte == ')')
        rewriter->multiline >>= 1;
    if (byte && strchr("*+?", byte) && rest.bytes[1] == '+')
        refuse(rewriter, "repeats a repetition, which PCRE2 reads otherwise");
    return keep(rewriter, rest, 1);
}

const char *hurl_regex(Translation *translation, const HurlValue *value) {
    Arena *arena = &translation->import->arena;
    if (value->kind == VALUE_VARIABLE)
        return hurl_variable(translation, value->text.pieces[0].text).code;

    Template source = hurl_text(translation, value->text);
    Template pieces = {0};
    Rewriter rewriter = {translation};
    for (size_t index = 0; index < source.count; index++) {
        Text rest = source.pieces[index].text;
        if (source.pieces[index].is_code) {
            template_add_code(arena, &pieces, rest);
            continue;
        }
        while (rest.length > 0)
            rest = text_slice(rest, rewrite_piece(&rewriter, rest), rest.length);
        template_add_text(arena, &pieces, buffer_text(&rewriter.text));
        arena->failed |= rewriter.text.failed;
        buffer_clear(&rewriter.text);
    }
    buffer_free(&rewriter.text);

    Template whole = template_of_text(arena, rewriter.needs_unicode ? TEXT("(*UCP)") : TEXT(""));
    template_add_template(arena, &whole, pieces);
    return code_of_string(translation->import, whole);
}
