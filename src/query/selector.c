// A selector is read from left to right, but becomes one condition on the element that it selects:
//
//     form > input.wide      //*[local-name()='input' and HAS-CLASS and parent::*[local-name()='form']]
//
// So the results come once each and in the document's order, and `:not(…)` can hold any selector. Each
// function adds a condition to `out`.
#include "query/selector.h"

#include "base/number.h"
#include "base/utf8.h"
#include "query/scanner.h"

#include <ctype.h>
#include <inttypes.h>

#define UPPER_CASE "'ABCDEFGHIJKLMNOPQRSTUVWXYZ'"
#define LOWER_CASE "'abcdefghijklmnopqrstuvwxyz'"

typedef struct {
    Scanner scanner;
    bool is_html;
    Buffer name;  // the latest name that was read
    Buffer value; // the latest value
} Translator;

static bool translate_list(Translator *translator, Buffer *out);

// Names and strings

static bool read_escape(Scanner *scanner, Buffer *out) {
    uint32_t character = 0;
    int digits = 0;
    for (; digits < 6 && hex_digit_value(scanner_peek(scanner)) >= 0; digits++)
        character = character * 16 + (uint32_t)hex_digit_value(scanner->text.bytes[scanner->offset++]);
    if (digits > 0)
        scanner_accept(scanner, " ");
    else if (!scanner_at_end(scanner))
        character = utf8_next(scanner->text, &scanner->offset);

    if (character == 0 || character > 0x10FFFF || (character >= 0xD800 && character <= 0xDFFF))
        return scanner_fail(scanner, "the escape stands for no character");
    buffer_add_character(out, character);
    return true;
}

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '-' || byte == '_' || byte == '\\' ||
           (unsigned char)byte >= 0x80;
}

static bool read_name(Scanner *scanner, Buffer *out) {
    buffer_clear(out);
    if (!is_name_byte(scanner_peek(scanner)))
        return scanner_fail(scanner, "expected a name");
    while (is_name_byte(scanner_peek(scanner))) {
        char byte = scanner->text.bytes[scanner->offset++];
        if (byte != '\\')
            buffer_add_byte(out, byte);
        else if (!read_escape(scanner, out))
            return false;
    }
    return true;
}

static bool read_value(Scanner *scanner, Buffer *out) {
    char quote = scanner_peek(scanner);
    if (quote != '"' && quote != '\'')
        return read_name(scanner, out);
    buffer_clear(out);
    for (scanner->offset++; scanner_peek(scanner) != quote;) {
        if (scanner_peek(scanner) == '\0')
            return scanner_fail(scanner, "the string is not closed");
        char byte = scanner->text.bytes[scanner->offset++];
        if (byte != '\\')
            buffer_add_byte(out, byte);
        else if (!read_escape(scanner, out))
            return false;
    }
    scanner->offset++;
    return true;
}

// The words of CSS itself are in any letter case.
static bool accept_word(Scanner *scanner, const char *word) {
    size_t length = strlen(word);
    if (!text_equals_ignoring_case(text_slice(scanner->text, scanner->offset, scanner->offset + length),
                                   text_of(word)))
        return false;
    scanner->offset += length;
    return true;
}

static void make_lower_case(Buffer *text) {
    for (size_t index = 0; index < text->length; index++)
        text->bytes[index] = (char)tolower((unsigned char)text->bytes[index]);
}

// An XPath string has no escapes, so one with an apostrophe is put together from pieces.
static void add_literal(Buffer *out, const Buffer *value) {
    out->failed |= value->failed;
    Text rest = buffer_text(value);
    bool has_apostrophe = text_find(rest, TEXT("'")) != TEXT_NOT_FOUND;
    buffer_add_string(out, has_apostrophe ? "concat(" : "");
    for (Text piece; text_split(&rest, '\'', &piece);)
        buffer_printf(out, "'%.*s'%s", TEXT_ARGUMENTS(piece), rest.bytes ? ",\"'\"," : "");
    buffer_add_string(out, has_apostrophe ? ")" : "");
}

// `function` gives the name to compare. HTML's are in lower case, but for a few in SVG.
static void add_name_test(Translator *translator, const char *function, Buffer *out) {
    buffer_printf(out, "(%s=", function);
    add_literal(out, &translator->name);
    if (translator->is_html) {
        make_lower_case(&translator->name);
        buffer_printf(out, " or %s=", function);
        add_literal(out, &translator->name);
    }
    buffer_add_byte(out, ')');
}

// Attributes

// In `condition`, S stands for the attribute's value and V for the value that was written.
typedef struct {
    const char *spelling;
    const char *condition;
} AttributeOperator;

static const AttributeOperator attribute_operators[] = {
    {"=", "S=V"},
    {"~=", "V and not(contains(V,' ')) and contains(concat(' ',normalize-space(S),' '),concat(' ',V,' '))"},
    {"|=", "S=V or starts-with(S,concat(V,'-'))"},
    {"^=", "V and starts-with(S,V)"},
    {"$=", "V and substring(S,string-length(S)-string-length(V)+1)=V"},
    {"*=", "V and contains(S,V)"},
};

enum { OPERATOR_IS = 0, OPERATOR_HAS_WORD = 1 };

static void add_value_test(Translator *translator, const AttributeOperator *operation, bool ignores_case,
                           Buffer *out) {
    if (ignores_case)
        make_lower_case(&translator->value);
    buffer_add_byte(out, '[');
    for (const char *letter = operation->condition; *letter; letter++) {
        if (*letter == 'V')
            add_literal(out, &translator->value);
        else if (*letter == 'S')
            buffer_add_string(out, ignores_case ? "translate(.," UPPER_CASE "," LOWER_CASE ")" : ".");
        else
            buffer_add_byte(out, *letter);
    }
    buffer_add_byte(out, ']');
}

// After the `#` or `.`.
static bool translate_shorthand(Translator *translator, const char *attribute, size_t operation,
                                Buffer *out) {
    if (!read_name(&translator->scanner, &translator->value))
        return false;
    buffer_printf(out, "@%s", attribute);
    add_value_test(translator, &attribute_operators[operation], false, out);
    return true;
}

// Whether the value of the attribute that was read last is compared in any letter case. In HTML it is for
// these attributes, unless an `s` follows it, so `[method=post]` finds `method="POST"`.
static bool read_case_rule(Translator *translator) {
    static const char names[] =
        "accept accept-charset align alink axis bgcolor charset checked clear codetype color compact declare "
        "defer dir direction disabled enctype face frame hreflang http-equiv lang language link media method "
        "multiple nohref noresize noshade nowrap readonly rel rev rules scope scrolling selected shape "
        "target "
        "text type valign valuetype vlink";
    if (accept_word(&translator->scanner, "i"))
        return true;
    if (accept_word(&translator->scanner, "s") || !translator->is_html)
        return false;

    Text rest = text_of(names);
    for (Text name; text_split(&rest, ' ', &name);)
        if (text_equals_ignoring_case(name, buffer_text(&translator->name)))
            return true;
    return false;
}

// After the `[`.
static bool translate_attribute(Translator *translator, Buffer *out) {
    Scanner *scanner = &translator->scanner;
    scanner_skip_space(scanner);
    if (!read_name(scanner, &translator->name))
        return false;
    buffer_add_string(out, "@*[");
    add_name_test(translator, "name()", out);
    buffer_add_byte(out, ']');
    scanner_skip_space(scanner);

    for (size_t index = 0; index < COUNT_OF(attribute_operators); index++) {
        if (!scanner_accept(scanner, attribute_operators[index].spelling))
            continue;
        scanner_skip_space(scanner);
        if (!read_value(scanner, &translator->value))
            return false;
        scanner_skip_space(scanner);
        add_value_test(translator, &attribute_operators[index], read_case_rule(translator), out);
        scanner_skip_space(scanner);
        break;
    }
    return scanner_expect(scanner, "]");
}

// Pseudo-classes

// The places step·n + first, for every n from 0.
typedef struct {
    int64_t step;
    int64_t first;
} Progression;

// A number with its sign. `has_digits` tells "n" and "-n" from "0n".
static bool read_term(Scanner *scanner, int64_t *number, bool *has_digits) {
    bool is_negative = scanner_accept(scanner, "-");
    if (!is_negative)
        scanner_accept(scanner, "+");
    scanner_skip_space(scanner);
    Text digits = scanner_take_digits(scanner);
    *has_digits = digits.length > 0;
    *number = 1;
    if (*has_digits && (!integer_parse(digits, number) || *number > INT32_MAX))
        return scanner_fail(scanner, "the number is too large");
    if (is_negative)
        *number = -*number;
    return true;
}

static bool read_progression(Scanner *scanner, Progression *progression) {
    static const char expected[] = "expected a number, `odd`, `even` or a form such as `2n+1`";
    *progression = (Progression){2, 1};
    if (accept_word(scanner, "odd"))
        return true;
    progression->first = 0;
    if (accept_word(scanner, "even"))
        return true;

    bool has_digits;
    if (!read_term(scanner, &progression->step, &has_digits))
        return false;
    if (!accept_word(scanner, "n")) {
        *progression = (Progression){0, progression->step};
        return has_digits || scanner_fail(scanner, expected);
    }
    scanner_skip_space(scanner);
    if (scanner_peek(scanner) != '+' && scanner_peek(scanner) != '-')
        return true;
    return read_term(scanner, &progression->first, &has_digits) &&
           (has_digits || scanner_fail(scanner, expected));
}

// After the `(`. `place` is the function that gives the element's place.
static bool translate_nth(Scanner *scanner, const char *place, Buffer *out) {
    Progression places;
    scanner_skip_space(scanner);
    if (!read_progression(scanner, &places))
        return false;
    if (places.step == 0)
        buffer_printf(out, "%s()=%" PRId64, place, places.first);
    else
        buffer_printf(out, "%s()%s%" PRId64 " and (%s() - %" PRId64 ") mod %" PRId64 "=0", place,
                      places.step > 0 ? ">=" : "<=", places.first, place, places.first, places.step);
    scanner_skip_space(scanner);
    return scanner_expect(scanner, ")");
}

// After the `:`.
static bool translate_pseudo_class(Translator *translator, Buffer *out) {
    static const char *const fixed[][2] = {
        {"first-child", PLACE_FROM_START "()=1"},
        {"last-child", PLACE_FROM_END "()=1"},
        {"only-child", PLACE_FROM_START "()=1 and " PLACE_FROM_END "()=1"},
        {"empty", "not(*|text())"},
        {"root", "not(parent::*)"},
    };
    Scanner *scanner = &translator->scanner;
    if (accept_word(scanner, "nth-child("))
        return translate_nth(scanner, PLACE_FROM_START, out);
    if (accept_word(scanner, "nth-last-child("))
        return translate_nth(scanner, PLACE_FROM_END, out);
    if (accept_word(scanner, "not(")) {
        buffer_add_string(out, "not(");
        bool translated = translate_list(translator, out);
        buffer_add_byte(out, ')');
        return translated && scanner_expect(scanner, ")");
    }

    size_t start = scanner->offset;
    if (!read_name(scanner, &translator->name))
        return false;
    for (size_t index = 0; index < COUNT_OF(fixed); index++) {
        if (text_equals_ignoring_case(buffer_text(&translator->name), text_of(fixed[index][0]))) {
            buffer_add_string(out, fixed[index][1]);
            return true;
        }
    }
    scanner->offset = start;
    return scanner_fail(scanner,
                        "expected `not`, `nth-child`, `nth-last-child`, `first-child`, `last-child`, "
                        "`only-child`, `empty` or `root`");
}

// Selectors

static bool translate_qualifier(Translator *translator, Buffer *out) {
    Scanner *scanner = &translator->scanner;
    char mark = scanner->text.bytes[scanner->offset++];
    if (mark == '#')
        return translate_shorthand(translator, "id", OPERATOR_IS, out);
    if (mark == '.')
        return translate_shorthand(translator, "class", OPERATOR_HAS_WORD, out);
    return mark == '[' ? translate_attribute(translator, out) : translate_pseudo_class(translator, out);
}

static bool starts_qualifier(char byte) {
    return byte == '#' || byte == '.' || byte == '[' || byte == ':';
}

// What is said of one element, as in `input.wide[name]`.
static bool translate_compound(Translator *translator, Buffer *out) {
    Scanner *scanner = &translator->scanner;
    if (scanner_accept(scanner, "*") || starts_qualifier(scanner_peek(scanner)))
        buffer_add_string(out, "true()");
    else if (read_name(scanner, &translator->name))
        add_name_test(translator, "local-name()", out);
    else
        return false;

    while (starts_qualifier(scanner_peek(scanner))) {
        buffer_add_string(out, " and ");
        if (!translate_qualifier(translator, out))
            return false;
    }
    return true;
}

// The way back from the next element to the one before it, or NULL at the end of a selector.
static const char *read_combinator(Scanner *scanner) {
    bool has_space = scanner_skip_space(scanner);
    const char *way_back = NULL;
    if (scanner_accept(scanner, ">"))
        way_back = "parent::*";
    else if (scanner_accept(scanner, "+"))
        way_back = "preceding-sibling::*[1]";
    else if (scanner_accept(scanner, "~"))
        way_back = "preceding-sibling::*";
    else if (has_space && !scanner_at_end(scanner) && scanner_peek(scanner) != ',' &&
             scanner_peek(scanner) != ')')
        way_back = "ancestor::*";
    scanner_skip_space(scanner);
    return way_back;
}

static bool translate_selector(Translator *translator, Buffer *out) {
    Scanner *scanner = &translator->scanner;
    int outer_depth = scanner->depth;
    Buffer so_far = {0};
    bool translated = scanner_descend(scanner) && translate_compound(translator, &so_far);
    while (translated) {
        const char *way_back = read_combinator(scanner);
        if (!way_back)
            break;
        Buffer longer = {.failed = so_far.failed};
        translated = scanner_descend(scanner) && translate_compound(translator, &longer);
        buffer_printf(&longer, " and %s[%s]", way_back, buffer_string(&so_far));
        buffer_free(&so_far);
        so_far = longer;
    }
    scanner->depth = outer_depth;
    buffer_add(out, buffer_text(&so_far));
    out->failed |= so_far.failed;
    buffer_free(&so_far);
    return translated;
}

static bool translate_list(Translator *translator, Buffer *out) {
    for (;;) {
        scanner_skip_space(&translator->scanner);
        if (!translate_selector(translator, out))
            return false;
        if (!scanner_accept(&translator->scanner, ","))
            return true;
        buffer_add_string(out, " or ");
    }
}

bool selector_translate(Text selector, bool is_html, Buffer *path, Buffer *error) {
    Translator translator = {{"CSS selector", selector, error}, is_html};
    Scanner *scanner = &translator.scanner;
    buffer_add_string(path, "/descendant::*[");
    bool translated =
        scanner_check_size(scanner) && translate_list(&translator, path) &&
        (scanner_at_end(scanner) || scanner_fail(scanner, "expected a combinator, `,` or the end"));
    buffer_add_byte(path, ']');
    buffer_free(&translator.name);
    buffer_free(&translator.value);
    return translated;
}
