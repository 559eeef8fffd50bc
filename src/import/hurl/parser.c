// The lines of a Hurl file. What a line is depends on its section, and a section ends at the first line that
// cannot be one of its own.
#include "import/hurl/scanner.h"

#include <ctype.h>

typedef struct {
    Scanner scanner;
    Buffer comment;       // for the next item
    HurlItem **next_item; // where that is linked in
} Parser;

typedef struct {
    const char *heading;
    HurlItemKind kind;
} Section;

static const Section sections[] = {
    {"[Query]", ITEM_QUERY},      {"[QueryStringParams]", ITEM_QUERY}, {"[Form]", ITEM_FORM},
    {"[FormParams]", ITEM_FORM},  {"[Multipart]", ITEM_PART},          {"[MultipartFormData]", ITEM_PART},
    {"[Cookies]", ITEM_COOKIE},   {"[BasicAuth]", ITEM_LOGIN},         {"[Options]", ITEM_OPTION},
    {"[Captures]", ITEM_CAPTURE}, {"[Asserts]", ITEM_ASSERT},
};

static void take_comment(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    if (!scan_accept(scanner, "#"))
        return;
    scan_accept(scanner, " ");
    while (!scan_at_end(scanner) && scan_peek(scanner, 0) != '\n')
        buffer_add_byte(&parser->comment, scan_take(scanner));
    buffer_add_byte(&parser->comment, '\n');
}

static void skip_empty_lines(Parser *parser) {
    do {
        scan_spaces(&parser->scanner);
        take_comment(parser);
    } while (scan_accept(&parser->scanner, "\n"));
}

static bool end_line(Parser *parser) {
    scan_spaces(&parser->scanner);
    take_comment(parser);
    return scan_at_line_end(&parser->scanner) || scan_fail(&parser->scanner, "expected the end of the line");
}

static Text keep_comment(Parser *parser) {
    Arena *arena = &parser->scanner.import->arena;
    Text comment = parser->comment.length > 0 ? arena_text(arena, buffer_text(&parser->comment)) : TEXT("");
    arena->failed |= parser->comment.failed;
    buffer_clear(&parser->comment);
    return comment.bytes ? comment : TEXT("");
}

// The item began at `start`, and has been read up to the end of its line.
static bool add_item(Parser *parser, const Scanner *start, HurlItem *item) {
    Scanner *scanner = &parser->scanner;
    item->line = start->line;
    item->source = text_trim(scan_since(scanner, start->offset));
    if (!end_line(parser))
        return false;
    item->comment = keep_comment(parser);

    HurlItem *kept = arena_copy(&scanner->import->arena, item, 1, sizeof(HurlItem));
    if (!kept)
        return fail_out_of_memory(scanner->error);
    *parser->next_item = kept;
    parser->next_item = &kept->next;
    skip_empty_lines(parser);
    return true;
}

// Queries, filters and predicates

static bool parse_argument(Scanner *scanner, char letter, HurlValue *value) {
    char first = scan_peek(scanner, 0);
    if (first == '"' && letter != 'i') {
        value->kind = VALUE_TEXT;
        return scan_quoted(scanner, &value->text);
    }
    if (first == '/' && (letter == 'r' || letter == 'v'))
        return scan_regex(scanner, value);
    if (scan_looks_at(scanner, "{{") && letter != 's') {
        value->kind = VALUE_VARIABLE;
        return scan_placeholder(scanner, &value->text, USED_AS_VALUE);
    }
    if (letter == 's' || letter == 'r')
        return scan_fail(scanner, "expected a string in double quotes");
    if (scan_scalar(scanner, value))
        return true;
    if (letter == 'v' && !scan_bytes(scanner, value))
        return false;
    return value->kind != VALUE_NONE ||
           scan_fail(scanner, "expected %s", letter == 'i' ? "an integer" : "a value");
}

static bool parse_arguments(Scanner *scanner, HurlStep *step) {
    for (size_t index = 0; step->word->arguments[index]; index++) {
        scan_spaces(scanner);
        if (!parse_argument(scanner, step->word->arguments[index], &step->arguments[index]))
            return false;
    }
    return true;
}

// Takes the next word only if `find` knows it.
static const HurlWord *accept_word(Scanner *scanner, const HurlWord *(*find)(Text name)) {
    Scanner ahead = *scanner;
    scan_spaces(&ahead);
    size_t start = ahead.offset;
    if (scan_word(&ahead, "").length == 0)
        while (scan_peek(&ahead, 0) && strchr("=!<>", scan_peek(&ahead, 0)))
            scan_take(&ahead);
    const HurlWord *word = find(scan_since(&ahead, start));
    if (word)
        *scanner = ahead;
    return word;
}

static bool parse_query(Scanner *scanner, HurlItem *item) {
    const HurlWord *word = accept_word(scanner, hurl_query_named);
    if (!word)
        return scan_fail(scanner, "expected a query, such as `jsonpath` or `header`");

    HurlStep **link = &item->query;
    for (int count = 0; word; word = accept_word(scanner, hurl_filter_named), count++) {
        if (count > HURL_FILTER_LIMIT)
            return scan_fail(scanner, "a query may have at most %d filters", HURL_FILTER_LIMIT);
        HurlStep *step = ARENA_NEW(&scanner->import->arena, HurlStep, 1);
        if (!step)
            return fail_out_of_memory(scanner->error);
        step->word = word;
        *link = step;
        link = &step->next;
        if (!parse_arguments(scanner, step))
            return false;
    }

    Text name;
    if (strcmp(item->query->word->name, "variable") == 0 &&
        template_is_literal(item->query->arguments[0].text, &name))
        scan_note_variable(scanner, name, USED_AS_VALUE);
    scan_spaces(scanner);
    return true;
}

static bool parse_assert(Scanner *scanner, HurlItem *item) {
    if (!parse_query(scanner, item))
        return false;
    item->is_negated = scan_accept(scanner, "not ") || scan_accept(scanner, "not\t");
    item->predicate.word = accept_word(scanner, hurl_predicate_named);
    if (!item->predicate.word)
        return scan_fail(scanner, "expected a filter, or a predicate such as `==` or `exists`");
    return parse_arguments(scanner, &item->predicate);
}

static bool parse_capture(Scanner *scanner, HurlItem *item) {
    Text name;
    if (template_is_literal(item->key, &name))
        scan_note_variable(scanner, name, 0);
    if (!parse_query(scanner, item))
        return false;
    item->is_redacted = scan_accept(scanner, "redact");
    return true;
}

// Options

static bool parse_text(Scanner *scanner, HurlItem *item) {
    item->value.kind = VALUE_TEXT;
    return scan_unquoted(scanner, &item->value.text);
}

static bool parse_definition(Scanner *scanner, HurlItem *item) {
    Text name = scan_word(scanner, "_-");
    scan_spaces(scanner);
    if (name.length == 0 || !scan_accept(scanner, "="))
        return scan_fail(scanner, "expected NAME=VALUE");
    scan_spaces(scanner);
    scan_note_variable(scanner, name, 0);
    item->kind = ITEM_VARIABLE;
    item->key = template_of_text(&scanner->import->arena, name);

    Scanner ahead = *scanner;
    HurlValue scalar;
    bool is_scalar = scan_scalar(&ahead, &scalar);
    scan_spaces(&ahead);
    if (is_scalar && scan_at_line_end(&ahead)) {
        *scanner = ahead;
        item->value = scalar;
        return true;
    }
    return scan_looks_at(scanner, "\"") ? parse_argument(scanner, 's', &item->value)
                                        : parse_text(scanner, item);
}

// Whether it is a whole number with that many digits at most, and then one of the units.
static bool is_count(Text text, const char *const *units) {
    enum { MOST_DIGITS = 9 };
    size_t digits = 0;
    while (digits < text.length && isdigit((unsigned char)text.bytes[digits]))
        digits++;
    for (; *units && digits > 0 && digits <= MOST_DIGITS; units++)
        if (text_is(text_slice(text, digits, text.length), *units))
            return true;
    return false;
}

static bool parse_option(Scanner *scanner, const Scanner *start, HurlItem *item) {
    Text name = literal_or_empty(item->key);
    item->option = hurl_option_named(name);
    if (!item->option)
        return scan_fail(start, "Hurl 8 has no option `%.*s`", TEXT_ARGUMENTS(name));
    char kind = item->option->value;
    if (kind == 'v')
        return parse_definition(scanner, item);
    if (kind == 't')
        return parse_text(scanner, item);
    if (scan_looks_at(scanner, "{{"))
        return parse_argument(scanner, 'v', &item->value);

    Scanner before = *scanner;
    Text word = scan_word(scanner, "-");
    item->value = (HurlValue){VALUE_SCALAR, template_of_text(&scanner->import->arena, word)};
    if (kind == 'b')
        return text_is(word, "true") || text_is(word, "false") ||
               scan_fail(&before, "expected true or false");
    if (kind == 'i')
        return text_is(word, "-1") || is_count(word, (const char *[]){"", NULL}) ||
               scan_fail(&before, "expected a count");
    return is_count(word, (const char *[]){"", "ms", "s", "m", "h", NULL}) ||
           scan_fail(&before, "expected a duration, such as 500ms");
}

// Sections

static bool parse_part(Scanner *scanner, HurlItem *item) {
    if (!scan_looks_at(scanner, "file,"))
        return parse_text(scanner, item);
    if (!scan_bytes(scanner, &item->value))
        return false;
    scan_spaces(scanner);
    return scan_unquoted(scanner, &item->value.content_type);
}

static bool parse_line(Scanner *scanner, HurlItem *item) {
    Scanner start = *scanner;
    if (item->kind == ITEM_ASSERT)
        return parse_assert(scanner, item);
    if (!scan_key(scanner, &item->key))
        return false;
    if (item->kind == ITEM_CAPTURE)
        return parse_capture(scanner, item);
    if (item->kind == ITEM_OPTION)
        return parse_option(scanner, &start, item);
    return item->kind == ITEM_PART ? parse_part(scanner, item) : parse_text(scanner, item);
}

static bool parse_lines(Parser *parser, HurlItemKind kind) {
    for (;;) {
        Scanner start = parser->scanner;
        Scanner ahead = start;
        if (kind == ITEM_ASSERT ? !accept_word(&ahead, hurl_query_named) : !scan_looks_at_key(&start))
            return true;
        HurlItem item = {kind};
        if (!parse_line(&parser->scanner, &item) || !add_item(parser, &start, &item))
            return false;
    }
}

static bool parse_sections(Parser *parser, bool of_response) {
    Scanner *scanner = &parser->scanner;
    unsigned seen = 0;
    while (scan_peek(scanner, 0) == '[' && isupper((unsigned char)scan_peek(scanner, 1))) {
        const Section *section = NULL;
        for (size_t index = 0; index < COUNT_OF(sections); index++)
            if (scan_looks_at(scanner, sections[index].heading))
                section = &sections[index];
        if (!section || (section->kind > ITEM_RESPONSE) != of_response)
            return scan_fail(scanner, "a %s has no such section", of_response ? "response" : "request");
        if (seen & 1U << section->kind)
            return scan_fail(scanner, "this section is there already");
        seen |= 1U << section->kind;

        scan_accept(scanner, section->heading);
        if (!end_line(parser))
            return false;
        skip_empty_lines(parser);
        if (!parse_lines(parser, section->kind))
            return false;
    }
    return true;
}

// What follows the first line of a request or of a response.
static bool parse_message(Parser *parser, bool is_response) {
    if (!parse_lines(parser, is_response ? ITEM_EXPECTED_HEADER : ITEM_HEADER) ||
        !parse_sections(parser, is_response))
        return false;
    Scanner start = parser->scanner;
    HurlItem body = {is_response ? ITEM_EXPECTED_BODY : ITEM_BODY};
    if (!scan_body(&parser->scanner, &body.value))
        return false;
    return body.value.kind == VALUE_NONE || add_item(parser, &start, &body);
}

static bool parse_request(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    Scanner start = *scanner;
    while (isupper((unsigned char)scan_peek(scanner, 0)))
        scan_take(scanner);
    Text method = scan_since(scanner, start.offset);
    if (method.length == 0 || text_is(method, "HTTP") || !scan_spaces(scanner) || scan_at_line_end(scanner))
        return scan_fail(&start,
                         "expected a request, such as `GET URL`, or a line that fits the section above");

    HurlItem item = {ITEM_REQUEST, .key = template_of_text(&scanner->import->arena, method)};
    return parse_text(scanner, &item) && add_item(parser, &start, &item) && parse_message(parser, false);
}

static bool parse_response(Parser *parser) {
    Scanner *scanner = &parser->scanner;
    Arena *arena = &scanner->import->arena;
    Scanner start = *scanner;
    Text version = scan_word(scanner, "/.");
    if (!text_is(version, "HTTP") && !text_is(version, "HTTP/1.0") && !text_is(version, "HTTP/1.1") &&
        !text_is(version, "HTTP/2") && !text_is(version, "HTTP/3"))
        return scan_fail(&start, "expected HTTP, HTTP/1.0, HTTP/1.1, HTTP/2 or HTTP/3");
    scan_spaces(scanner);

    Scanner before = *scanner;
    Text status = scan_word(scanner, "*");
    if (!text_is(status, "*") && !is_count(status, (const char *[]){"", NULL}))
        return scan_fail(&before, "expected a status, or `*`");
    HurlItem item = {ITEM_RESPONSE, .key = template_of_text(arena, version),
                     .value = {VALUE_SCALAR, template_of_text(arena, status)}};
    return add_item(parser, &start, &item) && parse_message(parser, true);
}

static bool parse_entries(Parser *parser, HurlFile *file) {
    Scanner *scanner = &parser->scanner;
    HurlEntry **link = &file->entries;
    skip_empty_lines(parser);
    while (!scan_at_end(scanner)) {
        HurlEntry *entry = ARENA_NEW(&scanner->import->arena, HurlEntry, 1);
        if (!entry)
            return fail_out_of_memory(scanner->error);
        *link = entry;
        link = &entry->next;
        parser->next_item = &entry->items;
        if (!parse_request(parser) || (scan_looks_at(scanner, "HTTP") && !parse_response(parser)))
            return false;
    }
    file->last_comment = keep_comment(parser);
    return !scanner->import->arena.failed || fail_out_of_memory(scanner->error);
}

bool hurl_parse(Import *import, const ImportInput *input, HurlFile *file, Buffer *error) {
    Parser parser = {{import, input, file, error, .line = 1}};
    bool ok = parse_entries(&parser, file);
    buffer_free(&parser.comment);
    return ok;
}
