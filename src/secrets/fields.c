// One pass stops at each `=`, `:`, `<` and `[`, and looks at the name beside it. Each `at_…` function returns
// where the pass goes on, which is past the value if it found one.
#include "secrets/fields.h"

#include "secrets/escapes.h"
#include "secrets/scanning.h"
#include "secrets/shapes.h"
#include "secrets/stems.h"

enum {
    LONGEST_QUERY = 2048,  // how far back the `?` of a field is sought
    FARTHEST_SIBLING = 16, // how many strings may stand between the name of a pair and its value
};

// Query and form fields, and attributes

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
    } else {
        // In a sentence, `pass=3` is as likely a count.
        size_t end = run_end(text, equals + 1, "-_.~+/");
        if (user_is_key(text_slice(text, equals + 1, end), TEXT("")))
            field.value.end = find_any(text, end, "&,;)\"'\\<" SPACES);
    }
    report(scan, text, field);
    return field.value.end;
}

// The password of "scheme://user:password@host", and the key of "scheme://key@host".
static size_t at_authority(const FieldScan *scan, Text text, size_t start) {
    size_t end = find_any(text, start, "/?#\"<>" SPACES);
    while (end > start && text.bytes[end - 1] != '@')
        end--;
    size_t colon = find_any(text_slice(text, 0, end), start, ":");
    if (end == start)
        return end;
    Span user = {start, colon < end ? colon : end - 1};
    Span password = {colon < end ? colon + 1 : end - 1, end - 1};
    if (user_is_key(text_slice(text, user.start, user.end), text_slice(text, password.start, password.end)))
        report(scan, text, (NamedValue){TEXT("api_key"), user, '%'});
    report(scan, text, (NamedValue){TEXT("password"), password, '%'});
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
    return key_is_sensitive(name) && !secrets_exempt_name(scan->secrets, name);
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
    Text key = TEXT("");                                // of the latest member, until its map ends
    bool is_of_text = is_token_of_text(name, TEXT("")); // so far it holds only counts and pieces of a text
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
        else {
            Text own_name = is_sensitive(scan, key, NAME_OF_MEMBER) ? key : name;
            is_of_text = is_of_text && is_token_of_text(own_name, text_slice(text, scalar.start, scalar.end));
            report(scan, text, (NamedValue){own_name, scalar, '\\'});
        }
    }
    size_t end = at < text.length ? at : text.length;
    if (!is_of_text)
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

// The offset of the quote that opens the string which the one at `closing` ends; or 0.
static size_t string_start(Text text, size_t closing) {
    size_t at = closing;
    while (at-- > 1)
        if (text.bytes[at] == text.bytes[closing] && text.bytes[at - 1] != '\\')
            return at;
    return 0;
}

// The colon of the member `value` in the same object, sought from `at` on in one direction; or 0.
static size_t find_value_member(Text text, size_t at, bool forwards) {
    int depth = 0;
    for (int strings = 0; at > 0 && at < text.length && depth >= 0 && strings < FARTHEST_SIBLING;
         at = forwards ? at + 1 : at - 1) {
        if (is_one_of(text.bytes[at], "[]{}"))
            depth += is_one_of(text.bytes[at], "[{") == forwards ? 1 : -1;
        if (!is_quote_at(text, at))
            continue;
        Span quotes = forwards ? (Span){at, string_end(text, at)} : (Span){string_start(text, at), at};
        size_t colon = skip_any(text, quotes.end + 1, SPACES);
        if (depth == 0 && byte_at(text, colon) == ':' &&
            text_equals_ignoring_case(text_slice(text, quotes.start + 1, quotes.end), TEXT("value")))
            return colon;
        strings++;
        at = forwards ? quotes.end : quotes.start;
    }
    return 0;
}

// `{"name": "password", "value": "x"}`, in either order, at the colon of the member `label`.
static void scan_pair(const FieldScan *scan, Text text, Text label, size_t colon) {
    size_t quote = skip_any(text, colon + 1, SPACES);
    if (!is_quote_at(text, quote))
        return;
    size_t end = string_end(text, quote);
    Text name = text_slice(text, quote + 1, end);
    if (name.length > LONGEST_NAME ||
        !(member_is_sensitive(scan, name) || is_sensitive(scan, name, NAME_OF_VARIABLE)))
        return;
    size_t label_start = (size_t)(label.bytes - text.bytes);
    size_t value_colon = find_value_member(text, end + 1, true);
    if (value_colon == 0 && label_start >= 2)
        value_colon = find_value_member(text, label_start - 2, false);
    if (value_colon == 0)
        return;

    // Of a list only the first item counts, since pairs inside pairs would each walk all of it.
    size_t start = skip_any(text, value_colon + 1, SPACES);
    if (byte_at(text, start) == '[')
        start = skip_any(text, start + 1, SPACES);
    report(scan, text, (NamedValue){name, scalar_at(text, start), '\\'});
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

// `["authorization", "Bearer x"]`, as a list of headers has it. In `["password", "email"]` both are names.
static void scan_tuple(const FieldScan *scan, Text text, size_t open) {
    size_t first = skip_any(text, open + 1, SPACES);
    if (!is_quote_at(text, first))
        return;
    size_t end = string_end(text_slice(text, 0, first + LONGEST_NAME), first);
    Text name = text_slice(text, first + 1, end);
    if (byte_at(text, end + 1) != ',' || !member_is_sensitive(scan, name))
        return;
    Span value = scalar_at(text, skip_any(text, end + 2, SPACES));
    Text credentials = authorization_credentials(text_slice(text, value.start, value.end));
    if (byte_at(text, skip_any(text, value.end + 1, SPACES)) == ']' && user_is_key(credentials, TEXT("")))
        report(scan, text, (NamedValue){name, value, '\\'});
}

static size_t at_colon(const FieldScan *scan, Text text, size_t colon) {
    if (colon + 2 < text.length && text.bytes[colon + 1] == '/' && text.bytes[colon + 2] == '/')
        return at_authority(scan, text, colon + strlen("://"));
    Text name = member_name(text, colon);
    if (name_labels_pair(name))
        scan_pair(scan, text, name, colon);
    if (name.length > 0)
        return member_is_sensitive(scan, name) ? at_member(scan, text, name, colon) : colon + 1;
    name = argument_name(text, colon);
    if (is_sensitive(scan, name, NAME_OF_MEMBER))
        return at_member(scan, text, name, colon);
    return scan->kind >= TEXT_PROSE ? at_label(scan, text, colon) : colon + 1;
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
        // Three of the four that matter are neighbours in ASCII, with only `;` between them.
        if (LIKELY((byte > '=' && byte != '[') || byte < ':' || byte == ';'))
            at++;
        else if (byte == '[')
            scan_tuple(scan, text, at++);
        else if (byte == ':')
            at = at_colon(scan, text, at);
        else if (byte == '=')
            at = at_equals(scan, text, at);
        else
            scan_tag(scan, text, at++);
    }
}
