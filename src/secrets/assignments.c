#include "secrets/assignments.h"

#include "secrets/escapes.h"
#include "secrets/scanning.h"
#include "secrets/stems.h"
#include "secrets/words.h"

#define BLANKS " \t"
#define QUOTES "\"'`"

// Where the argument begins, if the chain of methods at `dot` ends in a comparison such as `.to.eql(`; or 0.
static size_t compared_argument(Text text, size_t dot) {
    static const char *const methods[] = {".contain", ".contains", ".endsWith", ".eq",       ".eql",
                                          ".equal",   ".equals",   ".include",  ".includes", ".startsWith",
                                          ".string",  ".toBe",     ".toEqual"};
    size_t end = run_end(text_slice(text, 0, dot + LONGEST_NAME), dot, ".");
    for (size_t index = 0; byte_at(text, end) == '(' && index < COUNT_OF(methods); index++)
        if (text_ends_with(text_slice(text, dot, end), text_of(methods[index])))
            return skip_any(text, end + 1, BLANKS);
    return 0;
}

// Where the value begins that is given to the name or compared with it, or 0.
static size_t value_start(const FieldScan *scan, Text text, Span name) {
    char before = name.start > 0 ? text.bytes[name.start - 1] : '\0';
    size_t end = name.end;
    if (is_one_of(before, "\"'") && byte_at(text, end) == before && name.start > 1) {
        if (text.bytes[name.start - 2] == '(' && byte_at(text, end + 1) == ',')
            return skip_any(text, end + 2, BLANKS);
        if (is_one_of(byte_at(text, end + 1), ")]"))
            end += 2;
        else if (scan->kind == TEXT_SOURCE && byte_at(text, end + 1) == ':')
            end++;
    }
    // `assert.equal(body.token, "x")`. In snag's own assertions the second argument may be a message.
    if (before == '.' && byte_at(text, end) == ',' && scan->kind != TEXT_SOURCE)
        return skip_any(text, end + 1, BLANKS);

    size_t dot = byte_at(text, end) == ')' ? end + 1 : end;
    if (byte_at(text, dot) == '.')
        return compared_argument(text, dot);
    size_t sign = skip_any(text, end, BLANKS);
    if (byte_at(text, sign) == '!')
        sign++;
    size_t sign_end = skip_any(text, sign, ":=");
    return sign_end > sign && before != '$' ? skip_any(text, sign_end, BLANKS) : 0;
}

// The literal in `"x" === body.token`; empty if there is none.
static Span literal_before(Text text, Span name) {
    size_t path = name.start;
    while (path > 0 && name.start - path < LONGEST_NAME && may_be_in_name(text.bytes[path - 1]))
        path--;
    size_t sign_end = skip_spaces_back(text, path);
    size_t sign = sign_end;
    while (sign > 0 && sign_end - sign < strlen("===") && is_one_of(text.bytes[sign - 1], "=!"))
        sign--;
    size_t end = skip_spaces_back(text, sign);
    if (sign_end - sign < strlen("==") || end == 0 || !is_one_of(text.bytes[end - 1], QUOTES) ||
        byte_at(text, name.end) == '.')
        return (Span){0};
    const char *opening = text_last_byte(text_slice(text, 0, end - 1), text.bytes[end - 1]);
    return opening ? (Span){(size_t)(opening - text.bytes) + 1, end - 1} : (Span){0};
}

// Empty unless it is in quotes, or is the rest of a line that the name begins.
static Span assigned_value(const FieldScan *scan, Text text, Span name, size_t start) {
    char quote = byte_at(text, start);
    if (is_one_of(quote, QUOTES)) {
        size_t end = string_end(text, start);
        return byte_at(text, end) == quote ? (Span){start + 1, end} : (Span){0};
    }

    size_t line = name.start;
    while (line > 0 && is_one_of(text.bytes[line - 1], BLANKS))
        line--;
    if (text_ends_with(text_slice(text, 0, line), TEXT("export")))
        line -= strlen("export");
    if (scan->kind == TEXT_SOURCE || (line > 0 && !is_line_end(text.bytes[line - 1])))
        return (Span){0};
    Span value = {start, word_end(text, start)};
    bool ends_line = value.end == text.length || is_line_end(text.bytes[value.end]);
    // It may as well be a type, a variable, or the start of a form.
    Text written = text_slice(text, value.start, value.end);
    bool is_other =
        is_word(written) || text_ends_with(written, TEXT("String!")) || text_has_byte(written, '&');
    return ends_line && !is_other ? value : (Span){0};
}

// Of a script's literals only the whole ones count: not a template, nor the text between two strings, as in
// `"?token=" + token + "&a=1"`.
static bool is_whole_literal(Text text, Span value) {
    Text written = text_slice(text, value.start, value.end);
    return !is_one_of(written.bytes[0], " +,)") && text_find(written, TEXT("${")) == TEXT_NOT_FOUND &&
           byte_at(text, skip_any(text, value.end + 1, BLANKS)) != '+';
}

void assignments_scan_text(const FieldScan *scan, Text text) {
    if (!text_has_sensitive_stem(text))
        return;
    bool is_script = scan->kind == TEXT_SOURCE;
    for (size_t at = 0; at < text.length;) {
        Span name = {at, run_end(text, at, "-_")};
        at = name.end > at ? name.end : at + 1;
        Text written = text_slice(text, name.start, name.end);
        if (written.length > LONGEST_NAME || !is_sensitive(scan, written, NAME_OF_VARIABLE))
            continue;

        // In a script `file_key: "a"` and `row.file_key` are data, where `let stripe_key` is a credential.
        bool is_key = is_one_of(byte_at(text, name.end), ":\"") ||
                      (name.start > 0 && text.bytes[name.start - 1] == '.');
        if (is_script && is_key && !key_is_sensitive(written))
            continue;

        size_t start = value_start(scan, text, name);
        Span value = start > 0 ? assigned_value(scan, text, name, start) : literal_before(text, name);
        if (value.end > value.start && !is_one_of(text.bytes[value.start], "${") &&
            (!is_script || is_whole_literal(text, value)))
            report(scan, text, (NamedValue){written, value, is_script ? '\\' : '\0'});
        at = value.end > at ? value.end : at;
    }
}

void settings_scan_text(const FieldScan *scan, Text text) {
    for (Text line; text_split(&text, '\n', &line);) {
        size_t start =
            skip_any(line, text_starts_with(line, TEXT("export ")) ? strlen("export ") : 0, BLANKS);
        Span name = {start, run_end(line, start, "-_.")};
        size_t sign = skip_any(line, name.end, BLANKS);
        Text written = text_slice(line, name.start, name.end);
        if (!is_one_of(byte_at(line, sign), ":=") || !is_sensitive(scan, written, NAME_OF_VARIABLE))
            continue;
        Span value = assigned_value(scan, line, name, skip_any(line, sign + 1, BLANKS));
        if (!is_one_of(byte_at(line, value.start), "${"))
            report(scan, line, (NamedValue){written, value});
    }
}
