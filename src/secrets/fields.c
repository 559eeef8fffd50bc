// One pass stops at each `=`, `:` and `<`, and looks at the name beside it. Each `at_…` function returns
// where the pass goes on, which is past the value if it found one.
#include "secrets/fields.h"

#include "secrets/escapes.h"
#include "secrets/names.h"
#include "secrets/stems.h"

#include <ctype.h>

enum {
    LONGEST_NAME = 256,
    LONGEST_QUERY = 2048,   // how far back the `?` of a field is sought
    LONGEST_ELEMENT = 4096, // how far on the end of an XML element with children is sought
};

#define LINE_ENDS "\r\n\xFF"
#define SPACES " \t" LINE_ENDS

static bool is_one_of(char byte, const char *set) {
    return byte && strchr(set, byte);
}

// The offset of the first byte from `start` on that is in `set`, or the text's length.
static size_t find_any(Text text, size_t start, const char *set) {
    while (start < text.length && !is_one_of(text.bytes[start], set))
        start++;
    return start;
}

// The same for the first that is not in it.
static size_t skip_any(Text text, size_t start, const char *set) {
    while (start < text.length && is_one_of(text.bytes[start], set))
        start++;
    return start;
}

// The offset of `needle` from `start` on, or the text's length.
static size_t find_from(Text text, size_t start, Text needle) {
    size_t found = text_find(text_slice(text, start, text.length), needle);
    return found == TEXT_NOT_FOUND ? text.length : start + found;
}

static bool is_sensitive(const FieldScan *scan, Text name, NameKind kind) {
    return name_is_sensitive(name, kind) && !secrets_exempt_name(scan->secrets, name);
}

// `true`, `false` and `null` give nothing away, and may explain a failure.
static void report(const FieldScan *scan, Text text, NamedValue field) {
    Text value = text_slice(text, field.value.start, field.value.end);
    bool says_nothing = value.length == 0 || text_is(value, "true") || text_is(value, "false") ||
                        text_is(value, "null") || text_is(value, MASK);
    if (!says_nothing && !secrets_exempt_value(scan->secrets, value))
        scan->found(scan->context, text, field);
}

// The offset of the quote that closes the string at `quote`, or else of the end of its line.
static size_t string_end(Text text, size_t quote) {
    size_t at = quote + 1;
    while (at < text.length && text.bytes[at] != text.bytes[quote] && !is_line_end(text.bytes[at]))
        at += text.bytes[at] == '\\' ? 2 : 1;
    return at < text.length ? at : text.length;
}

// Query and form fields, and attributes

static bool may_be_in_name(char byte) {
    return isalnum((unsigned char)byte) || ((unsigned char)byte >= 0x80 && byte != OUTPUT_LINE_END) ||
           is_one_of(byte, "_-.$+%[]");
}

static size_t name_start(Text text, size_t end) {
    size_t start = end;
    while (start > 0 && may_be_in_name(text.bytes[start - 1]))
        start--;
    return start;
}

static bool is_in_query(Text text, size_t start) {
    for (size_t at = start; at > 0 && start - at < LONGEST_QUERY; at--)
        if (is_one_of(text.bytes[at - 1], "?\"<>" SPACES))
            return text.bytes[at - 1] == '?';
    return false;
}

// The name is decoded by itself, since in a decoded reading an escaped `&` would end the value early.
static bool field_is_sensitive(const FieldScan *scan, Text text, Span name) {
    Text written = text_slice(text, name.start, name.end);
    Buffer decoded = {0};
    if (text_has_byte(written, '%')) {
        buffer_add_unescaped(&decoded, written, '%');
        written = buffer_text(&decoded);
    }
    bool sensitive = decoded.failed || is_sensitive(scan, written, NAME_OF_MEMBER) ||
                     (is_sensitive(scan, written, NAME_OF_QUERY_FIELD) && is_in_query(text, name.start));
    buffer_free(&decoded);
    return sensitive;
}

// A form or URL written by hand may leave quotes unescaped. In other text they end the URL around a field.
static const char *field_terminators(const FieldScan *scan, Text text) {
    if (scan->kind < TEXT_PROSE) {
        size_t first_name_end = 0;
        while (first_name_end < text.length && first_name_end < LONGEST_NAME &&
               may_be_in_name(text.bytes[first_name_end]))
            first_name_end++;
        if (first_name_end < text.length && text.bytes[first_name_end] == '=')
            return "&" LINE_ENDS;
        if (text_starts_with(text, TEXT("http")))
            return "&#" SPACES;
    }
    return scan->kind < TEXT_PROSE ? "&#\"\\<>" SPACES : "&#\"\\<>`;)" SPACES;
}

static bool is_quote_at(Text text, size_t offset) {
    return offset < text.length && is_one_of(text.bytes[offset], "\"'");
}

// The offset that the spaces before `end` begin at.
static size_t skip_spaces_back(Text text, size_t end) {
    while (end > 0 && isspace((unsigned char)text.bytes[end - 1]))
        end--;
    return end;
}

// Only a quoted value may have spaces around its `=`, as in XML or in a file of settings.
static size_t at_equals(const FieldScan *scan, Text text, size_t equals) {
    size_t quote = skip_any(text, equals + 1, " ");
    bool is_quoted = is_quote_at(text, quote);
    size_t name_end = is_quoted ? skip_spaces_back(text, equals) : equals;
    Span name = {name_start(text, name_end), name_end};
    if (!field_is_sensitive(scan, text, name))
        return equals + 1;

    NamedValue field = {text_slice(text, name.start, name.end), {equals + 1, equals + 1}, '%'};
    bool is_in_form =
        name_end == equals && (name.start == 0 || is_one_of(text.bytes[name.start - 1], "?&#\""));
    if (is_in_form) {
        field.value.end = find_any(text, equals + 1, field_terminators(scan, text));
        // A message goes on after its URL with a colon.
        if (scan->kind == TEXT_PROSE && text.bytes[field.value.end - 1] == ':')
            field.value.end--;
    } else if (is_quoted) {
        field.value = (Span){quote + 1, string_end(text, quote)};
        field.escapes = '&';
    } else if (scan->kind == TEXT_LOG) {
        field.value.end = find_any(text, equals + 1, "&,;)\"" SPACES);
    } else if (text.bytes[name.start - 1] == ';') {
        // As in a connection string, or `/cart;jsessionid=1A`.
        field.value.end = find_any(text, equals + 1, ";?&\"\\<>" SPACES);
    }
    report(scan, text, field);
    return field.value.end;
}

// The password of "scheme://user:password@host".
static size_t at_authority(const FieldScan *scan, Text text, size_t start) {
    size_t end = find_any(text, start, "/?#\"<>" SPACES);
    while (end > start && text.bytes[end - 1] != '@')
        end--;
    size_t colon = find_any(text_slice(text, 0, end), start, ":");
    if (colon < end)
        report(scan, text, (NamedValue){TEXT("password"), {colon + 1, end - 1}, '%'});
    return end;
}

// JSON members

// The quoted name before the colon; empty if there is none. A name that ends in a backslash belongs to JSON
// inside a string, which another reading sees. Python's logs have single quotes.
static Text member_name(Text text, size_t colon) {
    size_t end = skip_spaces_back(text, colon);
    if (end < 2)
        return TEXT("");
    char quote = text.bytes[--end];
    if ((quote != '"' && quote != '\'') || text.bytes[end - 1] == '\\')
        return TEXT("");
    size_t start = end;
    while (start > 0 && end - start < LONGEST_NAME && text.bytes[start - 1] != quote)
        start--;
    return text_slice(text, start, end);
}

// Services echo a request's headers as members.
static bool member_is_sensitive(const FieldScan *scan, Text name) {
    if (header_is_cookie(name))
        return !secrets_exempt_name(scan->secrets, name);
    return is_sensitive(scan, name, NAME_OF_MEMBER);
}

// A string's content, or a number. Anything else gives an empty span.
static Span scalar_at(Text text, size_t start) {
    if (is_quote_at(text, start))
        return (Span){start + 1, string_end(text, start)};
    if (start < text.length && is_one_of(text.bytes[start], "-0123456789"))
        return (Span){start, find_any(text, start, ",]}" SPACES)};
    return (Span){start, start};
}

// A member such as `url` is no secret itself, but its password or its query may hold one.
static void scan_url_fields(const FieldScan *scan, Text text, Span value) {
    text.length = value.end;
    for (size_t at = value.start; at < value.end;) {
        if (text.bytes[at] == '=')
            at = at_equals(scan, text, at);
        else if (text_starts_with(text_slice(text, at, value.end), TEXT("://")))
            at = at_authority(scan, text, at + strlen("://"));
        else
            at++;
    }
}

// Reports each string and number in the list or map at `start`, but for keys and for members such as `type`.
// Returns its end.
static size_t report_container(const FieldScan *scan, Text text, Text name, size_t start) {
    size_t depth = 0;
    size_t at = start;
    Text key = TEXT(""); // of the latest member, until its map ends
    for (; at < text.length && (depth > 0 || at == start); at++) {
        Span scalar = scalar_at(text, at);
        if (scalar.end == at) {
            if (is_one_of(text.bytes[at], "[{"))
                depth++;
            else if (is_one_of(text.bytes[at], "]}"))
                depth--;
            if (text.bytes[at] == '}')
                key = TEXT("");
            continue;
        }

        // On the closing quote, or the last digit.
        at = scalar.start > at ? scalar.end : scalar.end - 1;
        size_t next = skip_any(text, at + 1, SPACES);
        if (next < text.length && text.bytes[next] == ':')
            key = text_slice(text, scalar.start, scalar.end);
        else if (name_is_descriptive(key))
            scan_url_fields(scan, text, scalar);
        else
            report(scan, text, (NamedValue){name, scalar, '\\'});
    }
    size_t end = at < text.length ? at : text.length;
    report(scan, text, (NamedValue){name, {start, end}, .is_loose = true});
    return end;
}

static size_t at_member(const FieldScan *scan, Text text, Text name, size_t colon) {
    size_t start = skip_any(text, colon + 1, SPACES);
    if (start < text.length && is_one_of(text.bytes[start], "[{"))
        return scan->kind == TEXT_DATA ? report_container(scan, text, name, start) : start;
    Span value = scalar_at(text, start);
    report(scan, text, (NamedValue){name, value, '\\'});
    return value.end;
}

// The bare name before the colon, if it is that of a string in `(password: "x")` or `{ a: 1, token: "x" }`,
// as GraphQL and JavaScript write it; else empty.
static Text argument_name(Text text, size_t colon) {
    size_t quote = skip_any(text, colon + 1, " ");
    // In `"sorry, wrong password: ",` the quote ends a string.
    if (!is_quote_at(text, quote) || quote + 1 == text.length ||
        is_one_of(text.bytes[quote + 1], ",]}" SPACES))
        return TEXT("");
    size_t start = name_start(text, colon);
    size_t before = skip_spaces_back(text, start);
    bool is_listed = before > 0 && is_one_of(text.bytes[before - 1], "({,");
    return is_listed ? text_slice(text, start, colon) : TEXT("");
}

// Headers

// In Set-Cookie only the first pair is a cookie; the rest are its attributes.
static void report_cookies(const FieldScan *scan, Text text, Span cookies, bool only_first) {
    text.length = cookies.end;
    for (size_t start = cookies.start; start < text.length;) {
        size_t end = find_any(text, start, ";");
        size_t equals = find_any(text_slice(text, 0, end), start, "=");
        Text name = text_trim(text_slice(text, start, equals));
        Span value = {equals < end ? equals + 1 : start, end};
        if (value.end - value.start >= 2 && text.bytes[value.start] == '"' && text.bytes[end - 1] == '"')
            value = (Span){value.start + 1, end - 1};
        if (!secrets_exempt_name(scan->secrets, name))
            report(scan, text, (NamedValue){name, value, '%'});
        start = only_first ? text.length : end + 1;
    }
}

static void report_header(const FieldScan *scan, Text text, NamedValue header) {
    if (secrets_exempt_name(scan->secrets, header.name))
        return;
    Text value = text_slice(text, header.value.start, header.value.end);
    if (header_is_cookie(header.name))
        report_cookies(scan, text, header.value, header.name.length == strlen("set-cookie"));
    else if (!header_is_authorization(header.name) ||
             !secrets_exempt_value(scan->secrets, authorization_credentials(value)))
        report(scan, text, header);
}

void fields_scan_header(const FieldScan *scan, Header header) {
    if (header_is_cookie(header.name) || header_is_authorization(header.name) ||
        header_is_sensitive(header.name))
        report_header(scan, header.value, (NamedValue){header.name, {0, header.value.length}});
}

static bool begins_line(Text text, size_t offset) {
    while (offset > 0 && is_one_of(text.bytes[offset - 1], " \t<>"))
        offset--;
    return offset == 0 || is_line_end(text.bytes[offset - 1]);
}

// `name: value` with no quotes around the name. In prose that is as often the start of a sentence, so there
// it counts only if it is all of a line, and looks like a header.
static size_t at_label(const FieldScan *scan, Text text, size_t colon) {
    size_t start = name_start(text, colon);
    NamedValue field = {text_slice(text, start, colon), .is_loose = true};
    bool has_several_words = header_is_cookie(field.name) || header_is_authorization(field.name);
    if (!has_several_words && !header_is_sensitive(field.name))
        return colon + 1;
    // This comes before the search for the value's end, which a long line would repeat at each of its labels.
    if (scan->kind == TEXT_PROSE && !begins_line(text, start))
        return colon + 1;

    field.value.start = skip_any(text, colon + 1, " \t");
    field.value.end = find_any(text, field.value.start, has_several_words ? "\"" LINE_ENDS : ",}" SPACES);
    bool ends_line = field.value.end == text.length || is_line_end(text.bytes[field.value.end]);
    if (scan->kind == TEXT_PROSE && !ends_line)
        return colon + 1;
    report_header(scan, text, field);
    return field.value.end;
}

static size_t at_colon(const FieldScan *scan, Text text, size_t colon) {
    if (colon + 2 < text.length && text.bytes[colon + 1] == '/' && text.bytes[colon + 2] == '/')
        return at_authority(scan, text, colon + strlen("://"));
    Text name = member_name(text, colon);
    if (name.length > 0)
        return member_is_sensitive(scan, name) ? at_member(scan, text, name, colon) : colon + 1;
    name = argument_name(text, colon);
    if (is_sensitive(scan, name, NAME_OF_MEMBER))
        return at_member(scan, text, name, colon);
    return scan->kind >= TEXT_PROSE ? at_label(scan, text, colon) : colon + 1;
}

// XML elements

// Reports the text that starts at `start`, and returns its end.
static size_t report_element_text(const FieldScan *scan, Text text, Text name, size_t start) {
    start = skip_any(text, start, SPACES);
    NamedValue field = {name, {start, find_any(text, start, "<")}, '&'};
    if (text_starts_with(text_slice(text, start, text.length), TEXT("<![CDATA["))) {
        field.value.start += strlen("<![CDATA[");
        field.value.end = find_from(text, field.value.start, TEXT("]]>"));
        field.escapes = 0;
    } else if (field.value.end == text.length && scan->kind >= TEXT_PROSE) {
        // Nothing closes it, so it is a placeholder in a sentence, as in "send <token> first".
        return start;
    }
    size_t end = field.value.end;
    while (field.value.end > field.value.start && isspace((unsigned char)text.bytes[field.value.end - 1]))
        field.value.end--;
    report(scan, text, field);
    return end;
}

// The name of the element that opens at `open`, without its prefix; empty for any other markup.
static Text element_name(Text text, size_t open) {
    size_t start = open + 1;
    size_t end = start;
    for (; end < text.length && (may_be_in_name(text.bytes[end]) || text.bytes[end] == ':'); end++)
        if (text.bytes[end] == ':')
            start = end + 1;
    return text_slice(text, start, end);
}

// Reports the text of each child, but for those such as `Expiration`, up to the end of the element.
static void report_children(const FieldScan *scan, Text text, Text name, size_t start) {
    text = text_slice(text, 0, start + LONGEST_ELEMENT);
    int depth = 1;
    for (size_t open = find_any(text, start, "<"); depth > 0 && open + 1 < text.length;) {
        size_t close = find_any(text, open, ">");
        Text child = element_name(text, open);
        bool opens = close < text.length && child.length > 0 && text.bytes[close - 1] != '/';
        if (opens && !name_is_descriptive(child))
            report_element_text(scan, text, name, close + 1);
        if (opens)
            depth++;
        else if (text.bytes[open + 1] == '/')
            depth--;
        open = find_any(text, close, "<");
    }
}

// The value that follows `opening`, such as ` name=`, in a tag or a header. Its quotes are optional.
static Span attribute_value(Text text, Span within, Text opening) {
    text.length = within.end;
    size_t start = find_from(text, within.start, opening) + opening.length;
    if (start >= text.length)
        return (Span){0, 0};
    if (is_quote_at(text, start))
        return (Span){start + 1, string_end(text, start)};
    return (Span){start, find_any(text, start, ";" SPACES)};
}

// A page's `<input name="csrf_token" value="x">`, and its like in a `<meta>`.
static void scan_named_tag(const FieldScan *scan, Text text, size_t open, Text value_opening) {
    Span tag = {open, find_any(text, open + 1, "<>")};
    Span written = attribute_value(text, tag, TEXT(" name="));
    Text name = text_slice(text, written.start, written.end);
    if (is_sensitive(scan, name, NAME_OF_MEMBER))
        report(scan, text, (NamedValue){name, attribute_value(text, tag, value_opening), '&'});
}

// The pass goes on inside the tag, since its attributes may be sensitive too.
static size_t at_tag(const FieldScan *scan, Text text, size_t open) {
    Text name = element_name(text, open);
    if (text_is(name, "input"))
        scan_named_tag(scan, text, open, TEXT(" value="));
    else if (text_is(name, "meta"))
        scan_named_tag(scan, text, open, TEXT(" content="));
    if (!is_sensitive(scan, name, NAME_OF_MEMBER))
        return open + 1;
    size_t close = find_any(text, open + 1, "<>");
    if (close == text.length || text.bytes[close] == '<' || text.bytes[close - 1] == '/')
        return open + 1;
    size_t text_end = report_element_text(scan, text, name, close + 1);
    if (scan->kind == TEXT_DATA)
        report_children(scan, text, name, text_end);
    return open + 1;
}

// Multipart forms

// `first` is where the first delimiter begins.
static void scan_parts(const FieldScan *scan, Text body, size_t first) {
    Text delimiter = text_slice(body, first, find_any(body, first, "\r\n"));
    for (size_t at = first + delimiter.length; at < body.length;) {
        size_t head_end = find_from(body, at, TEXT("\r\n\r\n"));
        size_t start = head_end + strlen("\r\n\r\n");
        size_t next = find_from(body, start, delimiter);
        size_t end = next < body.length ? next - strlen("\r\n") : next;
        Span written = attribute_value(body, (Span){at, head_end}, TEXT(" name="));
        Text name = text_slice(body, written.start, written.end);
        if (start < end && is_sensitive(scan, name, NAME_OF_MEMBER))
            report(scan, body, (NamedValue){name, {start, end}});
        at = next + delimiter.length;
    }
}

bool text_may_have_fields(Text text) {
    bool may_have_password = text_has_byte(text, '@') && text_has_byte(text, '/') &&
                             text_find(text, TEXT("://")) != TEXT_NOT_FOUND;
    return may_have_password || text_has_sensitive_stem(text);
}

void fields_scan_text(const FieldScan *scan, Text text) {
    if (scan->kind == TEXT_SOURCE)
        return;
    size_t first = skip_any(text, 0, "\r\n");
    if (text_starts_with(text_slice(text, first, text.length), TEXT("--")))
        scan_parts(scan, text, first);
    for (size_t at = 0; at < text.length;) {
        char byte = text.bytes[at];
        // The three that matter are neighbours in ASCII, with only `;` between them.
        if (LIKELY(byte > '=' || byte < ':' || byte == ';'))
            at++;
        else if (byte == ':')
            at = at_colon(scan, text, at);
        else if (byte == '=')
            at = at_equals(scan, text, at);
        else
            at = at_tag(scan, text, at);
    }
}
