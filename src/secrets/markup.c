// The fields of XML, HTML and multipart forms.
#include "secrets/scanning.h"
#include "secrets/stems.h"

enum { LONGEST_ELEMENT = 4096 }; // how far on the end of a comment, or of an element with children, is sought

// XML elements

// Reports the run of text that starts at `start`, and returns its end.
static size_t report_run(const FieldScan *scan, Text text, Text name, size_t start) {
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

// The end of the comment or processing instruction at `start`; or `start`, if there is none.
static size_t skip_remark(Text text, size_t start) {
    Text rest = text_slice(text, start, start + LONGEST_ELEMENT);
    bool is_comment = text_starts_with(rest, TEXT("<!--"));
    if (!is_comment && !text_starts_with(rest, TEXT("<?")))
        return start;
    Text ending = is_comment ? TEXT("-->") : TEXT("?>");
    size_t length = text_find(rest, ending);
    return length == TEXT_NOT_FOUND ? start : start + length + ending.length;
}

// Reports the text up to the next tag, on each side of any comments, and returns its end.
static size_t report_element_text(const FieldScan *scan, Text text, Text name, size_t start) {
    for (;;) {
        size_t end = report_run(scan, text, name, start);
        start = skip_remark(text, end);
        if (start == end)
            return end;
    }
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

// These hold their value as text. `<a name="auth">` and `<testcase name="token">` do not.
static bool holds_setting(Text element) {
    static const char *const names[] = {"attribute", "entry",   "field",  "header",   "param",   "parameter",
                                        "property",  "setting", "string", "textarea", "variable"};
    for (size_t index = 0; index < COUNT_OF(names); index++)
        if (text_equals_ignoring_case(element, text_of(names[index])))
            return true;
    return false;
}

// A page's `<input name="csrf_token" value="x">`, and its like: `<add key="password" value="x"/>`, or `<param
// name="password">x</param>`.
static void scan_named_tag(const FieldScan *scan, Text text, Span tag, Text element) {
    Span written = attribute_value(text, tag, TEXT(" name="));
    if (written.end == 0)
        written = attribute_value(text, tag, TEXT(" key="));
    Text name = text_slice(text, written.start, written.end);
    if (!is_sensitive(scan, name, NAME_OF_VARIABLE))
        return;
    Span value = attribute_value(text, tag, text_is(element, "meta") ? TEXT(" content=") : TEXT(" value="));
    if (value.end > 0)
        report(scan, text, (NamedValue){name, value, '&'});
    else if (holds_setting(element) && byte_at(text, tag.end) == '>' && text.bytes[tag.end - 1] != '/')
        report_element_text(scan, text, name, tag.end + 1);
}

// `<name>password</name><value>x</value>`, where the first element's text begins at `start`.
static void scan_pair_of_elements(const FieldScan *scan, Text text, size_t start) {
    size_t end = find_any(text, start, "<");
    Text name = text_slice(text, start, end);
    if (name.length > LONGEST_NAME || !is_sensitive(scan, name, NAME_OF_VARIABLE))
        return;
    size_t next = find_any(text, end + 1, "<");
    size_t close = find_any(text, next + 1, "<>");
    if (byte_at(text, close) == '>' && text_equals_ignoring_case(element_name(text, next), TEXT("value")))
        report_element_text(scan, text, name, close + 1);
}

void scan_tag(const FieldScan *scan, Text text, size_t open) {
    Text name = element_name(text, open);
    if (name.length == 0)
        return;
    // A page has many tags, so this is quicker than find_any.
    size_t close = open + 1;
    while (close < text.length && text.bytes[close] != '<' && text.bytes[close] != '>')
        close++;
    bool has_stem = text_has_sensitive_stem(text_slice(text, open, close));
    if (has_stem)
        scan_named_tag(scan, text, (Span){open, close}, name);
    if (byte_at(text, close) != '>' || text.bytes[close - 1] == '/')
        return;

    if (name_labels_pair(name))
        scan_pair_of_elements(scan, text, close + 1);
    if (!has_stem || !is_sensitive(scan, name, NAME_OF_MEMBER))
        return;
    size_t text_end = report_element_text(scan, text, name, close + 1);
    if (scan->kind == TEXT_DATA)
        report_children(scan, text, name, text_end);
}

// Multipart forms

void scan_parts(const FieldScan *scan, Text body, size_t first) {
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
