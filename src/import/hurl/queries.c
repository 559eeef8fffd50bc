// A query and its filters, as one expression.
#include "import/hurl/translation.h"

#include "import/credentials.h"

#include <ctype.h>

static bool is_word(const HurlStep *step, const char *name) {
    return strcmp(step->word->name, name) == 0;
}

static Expression apply(Translation *translation, const HurlWord *word, const char *value, const char *first,
                        const char *second) {
    Expression result = {hurl_code(translation, word->code, value, first, second), word->gives};
    if (word->other_code)
        result.found = hurl_code(translation, word->other_code, value, first, second);
    return result;
}

static Expression apply_step(Translation *translation, const HurlStep *step, const char *value) {
    Import *import = translation->import;
    const char *arguments[2] = {0};
    for (size_t index = 0; step->word->arguments[index]; index++) {
        const HurlValue *argument = &step->arguments[index];
        char kind = step->word->arguments[index];
        if (kind == 'r')
            arguments[index] = hurl_regex(translation, argument);
        else if (kind == 's')
            arguments[index] =
                code_of_string(import, hide_in_text(import, hurl_text(translation, argument->text)));
        else
            arguments[index] = hurl_value(translation, argument).code;
    }
    return apply(translation, step->word, value, arguments[0], arguments[1]);
}

// Whether the path is only names, as in `$.user.name`. For those `field` means the same, and says more when
// it fails. It would take `items.0` for a member too, where `$.items[0]` needs an array.
static bool is_dotted_path(Text path) {
    if (!text_starts_with(path, TEXT("$.")) || text_ends_with(path, TEXT(".")))
        return false;
    for (size_t offset = 2; offset < path.length; offset++) {
        unsigned char byte = (unsigned char)path.bytes[offset];
        bool begins_name = path.bytes[offset - 1] == '.';
        if (!isalpha(byte) && byte != '_' && (begins_name || (!isdigit(byte) && byte != '.')))
            return false;
    }
    return true;
}

static Expression json_query(Translation *translation, const HurlStep *query, Text path) {
    Expression result = apply_step(translation, query, "res");
    if (text_is(path, "$"))
        result.code = "res.json()";
    else if (is_dotted_path(path))
        result.code =
            code_printf(translation->import, "field(res.json(), \"%s\")", path.bytes + strlen("$."));
    return result;
}

// `NAME`, or `NAME[ATTRIBUTE]`.
static Expression cookie_query(Translation *translation, const HurlStep *query) {
    static const struct {
        const char *name;
        Sort sort;
    } attributes[] = {{"value", SORT_STRING},  {"expires", SORT_DATE},   {"max-age", SORT_NUMBER},
                      {"domain", SORT_STRING}, {"path", SORT_STRING},    {"secure", SORT_FLAG},
                      {"httponly", SORT_FLAG}, {"samesite", SORT_STRING}};

    Import *import = translation->import;
    Template name;
    Template rest;
    bool has_attribute = template_cut(&import->arena, query->arguments[0].text, '[', &name, &rest);
    const char *arguments = code_of_string(import, hurl_text(translation, name));
    Expression result = apply(translation, query->word, "res", arguments, NULL);
    if (!has_attribute)
        return result;

    Text written = TEXT("");
    template_cut(&import->arena, rest, ']', &name, &rest);
    (void)template_is_literal(name, &written);
    for (size_t index = 0; index < COUNT_OF(attributes); index++) {
        if (!text_equals_ignoring_case(text_trim(written), text_of(attributes[index].name)))
            continue;
        result = apply(translation, query->word, "res",
                       code_printf(import, "%s, \"%s\"", arguments, attributes[index].name), NULL);
        result.sort = attributes[index].sort;
        return result;
    }
    hurl_refuse(translation, "a cookie has no such attribute");
    return result;
}

static Expression certificate_query(Translation *translation, const HurlStep *query, Text attribute) {
    static const char *const keys[][2] = {{"Subject", "subject"},
                                          {"Issuer", "issuer"},
                                          {"Start-Date", "not_before"},
                                          {"Expire-Date", "not_after"},
                                          {"Serial-Number", "serial"},
                                          {"Subject-Alt-Name", "alt_names"},
                                          {"Value", "pem"}};
    const char *key = NULL;
    for (size_t index = 0; index < COUNT_OF(keys); index++)
        if (text_is(attribute, keys[index][0]))
            key = keys[index][1];
    if (!key)
        hurl_refuse(translation, "a certificate has no such attribute");

    Expression result = apply(translation, query->word, "res",
                              code_of_text(translation->import, text_of(key ? key : "")), NULL);
    if (text_ends_with(attribute, TEXT("-Date")))
        result.sort = SORT_DATE;
    return result;
}

static Expression start_query(Translation *translation, const HurlStep *query) {
    Text argument = TEXT("");
    bool is_literal = template_is_literal(query->arguments[0].text, &argument);
    if (is_word(query, "jsonpath"))
        return json_query(translation, query, argument);
    if (is_word(query, "cookie"))
        return cookie_query(translation, query);
    if (is_word(query, "certificate"))
        return certificate_query(translation, query, argument);

    if (is_word(query, "variable")) {
        if (!is_literal) {
            hurl_refuse(translation, "the name of the variable has a variable");
            return (Expression){"()"};
        }
        Template name = {0};
        template_add_code(&translation->import->arena, &name, argument);
        return hurl_value(translation, &(HurlValue){VALUE_VARIABLE, name});
    }

    return apply_step(translation, query, "res");
}

// hurl.snag rewrites those of chrono's that snag lacks, and can be rewritten.
static void check_date_format(Translation *translation, const HurlStep *filter) {
    static const char *const rewritten[] = {"%.f", "%.3f", "%.6f", "%.9f", "%3f", "%6f", "%9f", "%:z"};
    Text format = literal_or_empty(filter->arguments[0].text);
    for (size_t offset = 0; offset < format.length; offset++) {
        if (format.bytes[offset] != '%')
            continue;
        Text rest = text_slice(format, offset, format.length);
        size_t letter = rest.length > 2 && strchr("-_0", rest.bytes[1]) ? 2 : 1;
        bool is_known =
            rest.bytes[letter] && strchr("%+aAbBCdDeFfgGhHIjklmMnpRsStTuUVwWyYzZ", rest.bytes[letter]);
        for (size_t index = 0; index < COUNT_OF(rewritten); index++)
            is_known |= text_starts_with(rest, text_of(rewritten[index]));
        if (!is_known)
            hurl_refuse(translation, "the format of the date has a specifier that snag lacks");
        offset++;
    }
}

static Expression apply_filter(Translation *translation, const HurlStep *filter, Expression value) {
    const HurlWord *word = filter->word;
    if (is_word(filter, "toString") && value.sort != SORT_FLAG)
        return (Expression){hurl_as_text(translation, value), SORT_STRING};
    if (!hurl_sort_suits(value.sort, word->takes) || (value.sort == SORT_DATE && word->takes != SORT_DATE))
        hurl_refuse(translation,
                    code_printf(translation->import, "`%s` cannot take this kind of value", word->name));
    if (word->gives == SORT_DATE || (word->takes == SORT_DATE && word->arguments[0]))
        check_date_format(translation, filter);

    if (is_word(filter, "count") && value.sort == SORT_BYTES)
        return (Expression){hurl_code(translation, "$0.len()", value.code, NULL, NULL), SORT_NUMBER};
    if (is_word(filter, "count") && value.sort == SORT_XPATH)
        return (Expression){hurl_code(translation, "$0.values().len()", value.code, NULL, NULL), SORT_NUMBER};
    return apply_step(translation, filter, value.code);
}

Expression hurl_query(Translation *translation, const HurlStep *query) {
    Expression value = start_query(translation, query);
    for (const HurlStep *filter = query->next; filter; filter = filter->next)
        value = apply_filter(translation, filter, value);
    return value;
}
