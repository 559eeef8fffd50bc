// Asserts, both those of the section and those that a response's headers and body imply.
#include "import/hurl/translation.h"

#include "import/credentials.h"
#include "secrets/shapes.h"
#include "secrets/words.h"

#include <ctype.h>

static bool is_predicate(const HurlItem *item, const char *name) {
    return strcmp(item->predicate.word->name, name) == 0;
}

static const char *spanning_lines(Import *import, Template text) {
    if (text.count == 1 && text.pieces[0].is_code)
        return code_of_string(import, text);
    Buffer code = {0};
    buffer_add_template(&code, text, true);
    return code_of_buffer(import, &code);
}

// Under a name such as `password` a response as often has a message, such as "required" or "too short".
static const char *expected_text(Translation *translation, const HurlValue *value, Text name) {
    Import *import = translation->import;
    Template text = hurl_body_text(translation, value);
    Text literal;
    bool is_message = template_is_literal(text, &literal) &&
                      !table_get(&import->credential_values, literal) &&
                      (is_word(literal) || memchr(literal.bytes, ' ', literal.length));
    if (header_is_authorization(name) || header_is_cookie(name))
        return spanning_lines(import, hide_in_header(import, name, text));
    return spanning_lines(import, hide_in_field(import, is_message ? TEXT("") : name, NAME_OF_HEADER, text));
}

// The name under which the expected text would stand in the response, if that is plain: the last in the
// query.
static Text name_of_expected(const HurlItem *item) {
    enum { SHORTEST_PART = 10 };
    const HurlStep *query = item->query;
    Text path = query->next ? TEXT("") : literal_or_empty(query->arguments[0].text);
    bool is_whole = is_predicate(item, "==") || is_predicate(item, "!=");
    Text expected = literal_or_empty(item->predicate.arguments[0].text);
    // A part of `set-cookie` is more often an attribute, such as `Path=/account`.
    Text cookie_value = text_slice(expected, strcspn(expected.bytes, "=") + 1, expected.length);
    bool is_attribute = header_is_cookie(path) && !looks_like_key(cookie_value);
    if (!is_whole && (expected.length < SHORTEST_PART || is_attribute || header_is_authorization(path)))
        return TEXT("");
    if (strcmp(query->word->name, "cookie") == 0) {
        bool is_value = !text_ends_with(path, TEXT("]")) ||
                        text_equals_ignoring_case(text_slice(path, strcspn(path.bytes, "["), path.length),
                                                  TEXT("[value]"));
        return is_value && path.length > 0 ? TEXT("session id") : TEXT("");
    }

    size_t end = path.length;
    while (end > 0 && !isalpha((unsigned char)path.bytes[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 &&
           (isalnum((unsigned char)path.bytes[start - 1]) || strchr("-_", path.bytes[start - 1])))
        start--;
    return text_slice(path, start, end);
}

static const char *hex_literal(Import *import, const HurlValue *value) {
    Text bytes = literal_or_empty(value->text);
    Buffer code = {0};
    buffer_add_byte(&code, '"');
    buffer_add_hex(&code, bytes);
    buffer_add_byte(&code, '"');
    return code_of_buffer(import, &code);
}

// Bytes are compared as hexadecimal, which reads better, and has `starts_with` and `ends_with`.
static void compare_as_hex(Translation *translation, const HurlValue *value, Expression *actual,
                           Expression *expected) {
    actual->code = hurl_code(translation, "to_hex($0)", actual->code, NULL, NULL);
    if (value->kind == VALUE_BYTES)
        expected->code = hex_literal(translation->import, value);
    else
        expected->code = hurl_code(translation, "to_hex($0)", expected->code, NULL, NULL);
}

// A script would compare a date as a number, and look for a string among bytes.
static void check_sorts(Translation *translation, const HurlItem *item, Sort actual, Sort expected) {
    bool has_value = item->predicate.word->arguments[0] == 'v';
    bool is_equality = is_predicate(item, "==") || is_predicate(item, "!=");
    bool is_suited = hurl_sort_suits(actual, item->predicate.word->takes);
    if (has_value && !is_equality)
        is_suited &= (actual == SORT_DATE) == (expected == SORT_DATE) &&
                     (actual != SORT_BYTES || expected == SORT_BYTES);
    if (is_equality && (actual == SORT_DATE || expected == SORT_DATE))
        is_suited &= actual != SORT_NUMBER && expected != SORT_NUMBER;
    if (!has_value && actual == SORT_DATE)
        is_suited = is_predicate(item, "isDate");
    if (!is_suited)
        hurl_refuse(translation, code_printf(translation->import, "`%s` cannot take this kind of value",
                                             item->predicate.word->name));
}

static Expression expected_value(Translation *translation, const HurlItem *item, Expression *actual) {
    const HurlValue *value = &item->predicate.arguments[0];
    Expression expected = {""};
    if (is_predicate(item, "matches"))
        expected = (Expression){hurl_regex(translation, value), SORT_STRING};
    else if (value->kind == VALUE_TEXT || value->kind == VALUE_JSON)
        expected = (Expression){expected_text(translation, value, name_of_expected(item)), SORT_STRING};
    else if (value->kind != VALUE_NONE)
        expected = hurl_value(translation, value);
    check_sorts(translation, item, actual->sort, expected.sort);

    bool tests_an_end = is_predicate(item, "startsWith") || is_predicate(item, "endsWith");
    if (actual->sort == SORT_BYTES &&
        (tests_an_end || (is_predicate(item, "==") && value->kind == VALUE_BYTES)))
        compare_as_hex(translation, value, actual, &expected);
    // The built-in would look among the keys of a map.
    if (is_predicate(item, "contains") && (actual->sort == SORT_ANY || actual->sort == SORT_XPATH))
        actual->code = hurl_code(translation, "hurl::text_or_list($0)", actual->code, NULL, NULL);
    return expected;
}

static const char *pattern_of(const HurlItem *item) {
    return item->is_negated ? item->predicate.word->other_code : item->predicate.word->code;
}

// Whether the file asks if it was given a variable, which must not make the suite need it.
static bool write_variable_exists(Translation *translation, const HurlItem *item) {
    Text name;
    if (strcmp(item->query->word->name, "variable") != 0 || item->query->next ||
        !template_is_literal(item->query->arguments[0].text, &name))
        return false;
    if (!item->is_negated)
        hurl_variable(translation, name);
    script_line(&translation->script, "assert(%sis_def_var(\"%s\"));", item->is_negated ? "!" : "",
                import_kept_variable_name(translation->import, name));
    return true;
}

static void write_exists(Translation *translation, const HurlItem *item) {
    if (write_variable_exists(translation, item))
        return;
    Expression actual = hurl_query(translation, item->query);
    const char *nothing = "[]";
    if (actual.sort == SORT_XPATH)
        nothing = "#{}";
    else
        actual.code = actual.found ? actual.found : code_printf(translation->import, "[%s]", actual.code);
    if (!hurl_write_refusal(translation, item))
        script_line(&translation->script, "%s;",
                    hurl_code(translation, pattern_of(item), actual.code, nothing, NULL));
}

void hurl_write_assert(Translation *translation, const HurlItem *item) {
    Script *script = &translation->script;
    if (is_predicate(item, "exists")) {
        write_exists(translation, item);
        return;
    }

    Expression actual = hurl_query(translation, item->query);
    Expression expected = expected_value(translation, item, &actual);
    if (hurl_write_refusal(translation, item))
        return;

    const char *pattern = pattern_of(item);
    if (strcmp(actual.code, "res.status") == 0 && is_predicate(item, "==") && !item->is_negated &&
        expected.sort == SORT_NUMBER)
        pattern = "assert_status(res, $1)";
    if (actual.sort == SORT_BYTES && is_predicate(item, "contains") && item->is_negated)
        pattern = "assert_throws(|| assert_contains($0, $1))";

    // Any predicate with `not` holds when there is no value.
    bool is_conditional = item->is_negated && actual.found;
    if (is_conditional)
        script_open(script, "if %s != [] {", actual.found);
    script_line(script, "%s;", hurl_code(translation, pattern, actual.code, expected.code, NULL));
    if (is_conditional)
        script_close(script, "}");
}

void hurl_write_expected_header(Translation *translation, const HurlItem *item) {
    Text name = literal_or_empty(item->key);
    script_line(&translation->script, "assert_contains(res.header_values(%s), %s);",
                code_of_string(translation->import, hurl_text(translation, item->key)),
                expected_text(translation, &item->value, name));
}

// Hurl compares even JSON as text.
void hurl_write_expected_body(Translation *translation, const HurlItem *item) {
    const HurlValue *value = &item->value;
    Expression actual = {"res.text"};
    Expression expected = {0};
    if (value->kind == VALUE_TEXT || value->kind == VALUE_JSON) {
        expected.code = expected_text(translation, value, TEXT(""));
    } else {
        actual.code = "res.bytes";
        expected = hurl_value(translation, value);
    }
    if (!hurl_write_refusal(translation, item))
        script_line(&translation->script, "assert_eq(%s, %s);", actual.code, expected.code);
}
