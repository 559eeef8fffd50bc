#include "check/hints.h"

#include "base/suggest.h"
#include "natives/natives.h"

#include <ctype.h>

enum { MOST_SIGNATURES = 4 };

static const char use_unit[] = "null is written `()`";
static const char use_lower_case[] = "the bools are `true` and `false`";
static const char use_fn[] = "a function is written `fn name(a, b) { … }`";
static const char use_logic[] = "conditions are joined with `&&` and `||`";
static const char use_dots[] = "a path is keys and indexes joined by dots, as in \"items.0.sku\"";
static const char use_member[] = "this is the whole response; take its `.status`, `.json()` or `.text`";
static const char use_send[] = "this is still a request; `.send()` gives its response";
static const char use_assert[] = "check values with `assert(condition)` or `assert_eq(actual, expected)`";

// It fits a slip of its kind that has all of the other parts that it gives.
typedef struct {
    CauseKind kind;
    const char *subject;
    const char *first_type;
    const char *second_type;
    const char *subject_begins;
    const char *subject_holds;
    const char *line_begins; // the source line, after its indentation
    bool despite_advice;     // it is better than what the message suggests
    const char *hint;
} Rule;

// The first that fits wins. CAUSE_EXPECTED_OTHER stands for all that the parser may expect.
static const Rule rules[] = {
    {CAUSE_EXPECTED_OTHER, .line_begins = "function ", .hint = use_fn},
    {CAUSE_EXPECTED_OTHER, .line_begins = "def ", .hint = use_fn},
    {CAUSE_EXPECTED_SEMICOLON, ":", .hint = "a map begins with `#`, as in `#{ name: \"value\" }`"},
    {CAUSE_EXPECTED_OTHER, "=>", .hint = "a closure is written `|x| x + 1`, or `|| …` with no parameters"},
    {CAUSE_EXPECTED_OTHER, "and", .hint = use_logic},
    {CAUSE_EXPECTED_OTHER, "or", .hint = use_logic},
    {CAUSE_EXPECTED_NAME, .line_begins = "for (let ", .hint = "a loop is written `for i in 0..3 { … }`"},
    {CAUSE_RESERVED_WORD, "null", .hint = use_unit},
    {CAUSE_RESERVED_WORD, "nil", .hint = use_unit},
    {CAUSE_RESERVED_WORD, "var", .hint = "a variable is declared with `let`"},
    {CAUSE_RESERVED_WORD, "await", .hint = "`.send()` waits for its response, so there is no `await`"},
    {CAUSE_INVALID_CHARACTER, .hint = "a string takes double quotes; single ones hold one character"},
    {CAUSE_INVALID_ESCAPE, .hint = "double the backslash, or write a raw string: `#\"\\d+\"#`"},
    {CAUSE_STRAY_SYMBOL, "#", .hint = "a comment begins with `//`"},
    {CAUSE_STRAY_SYMBOL, "?", .hint = "choose with `if condition { a } else { b }`"},
    {CAUSE_UNKNOWN_VARIABLE, "None", .hint = use_unit},
    {CAUSE_UNKNOWN_VARIABLE, "undefined", .hint = use_unit},
    {CAUSE_UNKNOWN_VARIABLE, "True", .hint = use_lower_case},
    {CAUSE_UNKNOWN_VARIABLE, "False", .hint = use_lower_case},
    {CAUSE_UNKNOWN_VARIABLE, "console", .hint = "`print(value)` adds a line to the test's output"},
    {CAUSE_UNKNOWN_VARIABLE, "JSON", .hint = "use `parse_json(text)` and `to_json(value)`"},
    {CAUSE_UNKNOWN_FUNCTION, "expect", .despite_advice = true, .hint = use_assert},
    {CAUSE_UNKNOWN_FUNCTION, "assert_true", .despite_advice = true, .hint = use_assert},
    {CAUSE_UNKNOWN_FUNCTION, "includes", .hint = "use `.contains(…)`"},
    {CAUSE_UNKNOWN_FUNCTION, "length", .hint = "use `.len()`"},
    {CAUSE_UNKNOWN_FUNCTION, "timeout",
     .hint = "one request's limit is `.config(#{ request_timeout: \"5s\" })`"},
    {CAUSE_UNKNOWN_FUNCTION, "basic", .hint = "write `.header(\"authorization\", basic(user, password))`"},
    {CAUSE_UNKNOWN_FUNCTION, "body", "Request", "map",
     .hint = "a map is sent with `.json(map)` or `.form(map)`"},
    {CAUSE_UNKNOWN_PROPERTY, .first_type = "Request", .hint = use_send},
    {CAUSE_UNKNOWN_PROPERTY, .first_type = "()",
     .hint = "the value before the dot is null or missing; `field(value, \"a.b\")` names a missing key"},
    {CAUSE_UNKNOWN_PROPERTY, "length", .hint = "use `.len()`"},
    {CAUSE_NOT_INDEXABLE, .first_type = "Response", .hint = use_member},
    {CAUSE_UNEXPECTED_VALUE, .first_type = "Response", .hint = use_member},
    {CAUSE_UNKNOWN_KEY, "$", .hint = use_dots},
    {CAUSE_UNKNOWN_KEY, .subject_holds = "[", .hint = use_dots},
    {CAUSE_FAILED_REQUEST, .subject_holds = "${",
     .hint = "`${…}` is filled in only between backticks, not between double quotes"},
    {CAUSE_FAILED_REQUEST, .subject_begins = "{",
     .hint = "a variable goes into text between backticks, as in `${base_url}/orders`"},
    {CAUSE_ANSWER_NOT_TLS, .hint = "the server does not answer in TLS; try http://"},
};

static bool kind_fits(CauseKind wanted, CauseKind kind) {
    bool is_expectation = kind == CAUSE_EXPECTED_SEMICOLON || kind == CAUSE_EXPECTED_NAME;
    return kind == wanted || (wanted == CAUSE_EXPECTED_OTHER && is_expectation);
}

static bool is_type(const char *type, const char *name) {
    return type && strcmp(type, name) == 0;
}

static bool rule_fits(const Rule *rule, const Slip *slip) {
    const Cause *cause = &slip->cause;
    if (!kind_fits(rule->kind, cause->kind))
        return false;
    if (cause->has_advice && !rule->despite_advice)
        return false;
    if (rule->subject && !text_is(cause->subject, rule->subject))
        return false;
    if (rule->subject_begins && !text_starts_with(cause->subject, text_of(rule->subject_begins)))
        return false;
    if (rule->subject_holds && text_find(cause->subject, text_of(rule->subject_holds)) == TEXT_NOT_FOUND)
        return false;
    if (rule->first_type && !is_type(cause->first_type, rule->first_type))
        return false;
    if (rule->second_type && !is_type(cause->second_type, rule->second_type))
        return false;
    return !rule->line_begins || text_starts_with(text_trim(slip->source_line), text_of(rule->line_begins));
}

static Text text_before(Text text, Text end) {
    return text_slice(text, 0, text_find(text, end));
}

static void add_response_members(Buffer *out) {
    buffer_add_string(out, "a response has ");
    for (size_t index = 0; index < response_natives.count; index++) {
        const Native *row = &response_natives.rows[index];
        Text name = text_before(text_of(row->signature), TEXT("("));
        if (index > 0)
            buffer_add_string(out, ", ");
        buffer_add(out, name);

        bool takes_arguments = strchr(row->signature, ',') != NULL;
        if (!(row->flags & NATIVE_PROPERTY))
            buffer_add_string(out, takes_arguments ? "(…)" : "()");
    }
}

static bool takes_response(const Overload *overload) {
    for (; overload; overload = overload->next)
        if (strstr(overload->signature, "(response: Response"))
            return true;
    return false;
}

static void add_signatures(Buffer *out, const Overload *first) {
    size_t count = 0;
    for (const Overload *overload = first; overload; overload = overload->next)
        count++;
    if (count > MOST_SIGNATURES)
        return;

    for (const Overload *overload = first; overload; overload = overload->next) {
        Text signature = text_before(text_of(overload->signature), TEXT(" -> "));
        buffer_printf(out, "%s `%.*s`", overload == first ? "the built-in function is" : " or",
                      TEXT_ARGUMENTS(signature));
    }
}

static void add_nearest_native(Buffer *out, const Library *library, Text name) {
    Suggestion suggestion = {.wrong = name, .is_strict = true};
    for (size_t index = 0; index < library->overloads.capacity; index++)
        if (library->overloads.entries[index].value)
            suggestion_consider(&suggestion, library->overloads.entries[index].key);
    if (suggestion.best.bytes)
        buffer_printf(out, "the nearest built-in function is `%.*s`", TEXT_ARGUMENTS(suggestion.best));
}

static bool is_operator(Text name) {
    return name.length == 0 || !(isalpha((unsigned char)name.bytes[0]) || name.bytes[0] == '_');
}

// Whether the call would have been right for the request's response. `.json()` is a response's, though
// `.json(value)` is a request's.
static bool lacks_send(const Cause *cause, const Overload *overloads) {
    if (!is_type(cause->first_type, "Request") || !takes_response(overloads))
        return false;
    bool also_builds_request = strstr(overloads->signature, "(request: Request") != NULL;
    return !also_builds_request || cause->argument_count == 1;
}

static void add_call_hint(Buffer *out, const Library *library, const Cause *cause) {
    if (cause->has_advice || is_operator(cause->subject))
        return;

    const Overload *overloads = library_find(library, cause->subject);
    if (!overloads)
        add_nearest_native(out, library, cause->subject);
    else if (lacks_send(cause, overloads))
        buffer_add_string(out, use_send);
    else
        add_signatures(out, overloads);
}

// A script that no manifest uses is a suite of its own.
static bool lacks_manifest(const Suite *suite) {
    return text_ends_with(text_of(suite->path), TEXT(".snag"));
}

void buffer_add_hint(Buffer *out, const Library *library, const Slip *slip) {
    for (size_t index = 0; index < COUNT_OF(rules); index++) {
        if (rule_fits(&rules[index], slip)) {
            buffer_add_string(out, rules[index].hint);
            return;
        }
    }

    const Cause *cause = &slip->cause;
    if (cause->kind == CAUSE_UNKNOWN_FUNCTION)
        add_call_hint(out, library, cause);
    else if (cause->kind == CAUSE_UNKNOWN_PROPERTY && is_type(cause->first_type, "Response"))
        add_response_members(out);
    else if (cause->kind == CAUSE_UNKNOWN_VARIABLE && lacks_manifest(slip->suite))
        buffer_add_string(
            out, "no suite.toml, snag.toml or *.snag.toml above this script uses it, so it has no "
                 "manifest's variables or hooks; match it with a `tests` pattern there, or use --var");
}
