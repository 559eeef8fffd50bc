#include "natives/tools/regex.h"

#include "natives/natives.h"
#include "query/regex.h"
#include "session/state.h"

enum { REGEX_CACHE_SIZE = 8 };

// The expressions that a session compiled last.
typedef struct {
    Regex *entries[REGEX_CACHE_SIZE];
    size_t next; // to be replaced
} RegexCache;

static void close_cache(void *state) {
    RegexCache *cache = state;
    for (size_t index = 0; index < REGEX_CACHE_SIZE; index++)
        regex_free(cache->entries[index]);
}

static const ResourceKind cache_resource = {.size = sizeof(RegexCache), .close = close_cache};

// Raises the engine's error if it left one, and frees it.
static bool conclude(Call *call, bool succeeded, Buffer *error) {
    if (error->length || error->failed)
        vm_throw_buffer(call->vm, error);
    buffer_free(error);
    return succeeded;
}

// The result lasts until the next call. NULL on failure.
static const Regex *find_or_compile(Call *call, Text expression, Buffer *error) {
    RegexCache *cache = session_resource(call_session(call), &cache_resource);
    if (!cache)
        return NULL;
    for (size_t index = 0; index < REGEX_CACHE_SIZE && cache->entries[index]; index++)
        if (text_equals(regex_expression(cache->entries[index]), expression))
            return cache->entries[index];

    Regex *regex = regex_compile(call->heap, expression, error);
    if (!regex)
        return NULL;
    Regex **entry = &cache->entries[cache->next++ % REGEX_CACHE_SIZE];
    regex_free(*entry);
    *entry = regex;
    return regex;
}

bool regex_check(Call *call, Text expression) {
    Buffer error = heap_buffer(call->heap);
    return conclude(call, find_or_compile(call, expression, &error), &error);
}

bool regex_search(Call *call, Text expression, Text subject, bool *found) {
    Buffer error = heap_buffer(call->heap);
    const Regex *regex = find_or_compile(call, expression, &error);
    return conclude(call, regex && regex_matches(regex, call->heap, subject, found, &error), &error);
}

static bool test_text(Call *call) {
    bool found = false;
    return regex_search(call, value_text(call->arguments[1]), value_text(call->arguments[0]), &found) &&
           call_return(call, value_bool(found));
}

static bool capture_groups(Call *call) {
    Buffer error = heap_buffer(call->heap);
    Value subject = call->arguments[0];
    const Regex *regex = find_or_compile(call, value_text(call->arguments[1]), &error);
    return conclude(call, regex && regex_captures(regex, call->heap, subject, &call->result, &error), &error);
}

static bool capture_all(Call *call) {
    Buffer error = heap_buffer(call->heap);
    Value subject = call->arguments[0];
    const Regex *regex = find_or_compile(call, value_text(call->arguments[1]), &error);
    return conclude(call, regex && regex_captures_all(regex, call->heap, subject, &call->result, &error),
                    &error);
}

// PCRE2 cannot tell where the gaps of a string end up (see gaps.h). So the few replacements that involve one
// are made a second time, with this noncharacter in the place of each gap.
#define GAP_MARK "\xEF\xBF\xBF"

static void add_with_gaps_marked(Buffer *out, Value string) {
    Gaps gaps = value_gaps(string);
    Text text = value_text(string);
    buffer_add_string(out, gaps.at_start ? GAP_MARK : "");
    buffer_add(out, text_slice(text, 0, gaps.inner));
    buffer_add_string(out, gaps.inner ? GAP_MARK : "");
    buffer_add(out, text_slice(text, gaps.inner, text.length));
    buffer_add_string(out, gaps.at_end && text.length > 0 ? GAP_MARK : "");
}

// Gives the string a gap for each mark. False if the marks are not all that sets the two apart.
static bool adopt_marked_gaps(String *string, Text marked) {
    Text plain = string_text(string);
    Gaps gaps = {0};
    for (size_t end = 0;;) {
        Text piece = text_slice(marked, 0, text_find(marked, TEXT(GAP_MARK)));
        size_t start = end;
        end += piece.length;
        if (!text_equals(piece, text_slice(plain, start, end)))
            return false;

        bool is_last = piece.length == marked.length;
        if (is_last && end < plain.length)
            return false;
        Gaps of_piece = {.at_start = !is_last && piece.length == 0, .at_end = !is_last};
        gaps = gaps_join(gaps, of_piece, text_slice(plain, 0, end), start);
        if (is_last)
            break;
        marked = text_slice(marked, piece.length + strlen(GAP_MARK), marked.length);
    }
    string_set_gaps(string, gaps);
    return true;
}

// False if the marks changed what was replaced, or the heap has a fault.
static bool trace_gaps(Call *call, const Regex *regex, Text subject, Text replacement) {
    Buffer marked = heap_buffer(call->heap);
    Buffer ignored = {0};
    bool traced = regex_replace(regex, call->heap, subject, replacement, &marked, &ignored) &&
                  adopt_marked_gaps(call->result.string, buffer_text(&marked));
    buffer_free(&marked);
    buffer_free(&ignored);
    return traced;
}

static bool carry_gaps(Call *call, const Regex *regex) {
    if (!value_has_gaps(call->arguments[0]) && !value_has_gaps(call->arguments[2]))
        return true;
    Buffer subject = heap_buffer(call->heap);
    Buffer replacement = heap_buffer(call->heap);
    add_with_gaps_marked(&subject, call->arguments[0]);
    add_with_gaps_marked(&replacement, call->arguments[2]);

    // Where the subject's marks get in the way of a match, those of the replacement still hold.
    if (subject.failed || replacement.failed)
        heap_fail(call->heap, FAULT_MEMORY);
    else if (!trace_gaps(call, regex, buffer_text(&subject), buffer_text(&replacement)))
        trace_gaps(call, regex, value_text(call->arguments[0]), buffer_text(&replacement));
    buffer_free(&subject);
    buffer_free(&replacement);
    return call->heap->fault == FAULT_NONE;
}

static bool replace_matches(Call *call) {
    Buffer error = heap_buffer(call->heap);
    Text subject = value_text(call->arguments[0]);
    Text replacement = value_text(call->arguments[2]);
    const Regex *regex = find_or_compile(call, value_text(call->arguments[1]), &error);
    bool replaced =
        regex && regex_replace(regex, call->heap, subject, replacement, call_buffer(call), &error);
    return conclude(call, replaced, &error) && call_return_buffer(call) && carry_gaps(call, regex);
}

static const Native rows[] = {
    {"matches(text: string, regex: string) -> bool", test_text, 0,
     "Whether the PCRE2 expression matches anywhere in the text."},
    {"captures(text: string, regex: string) -> array|unit", capture_groups, 0,
     "The first match and then its groups, with `()` for a group that took no part; `()` if there is no "
     "match."},
    {"captures_all(text: string, regex: string) -> array", capture_all, 0,
     "What `captures` gives, for every match."},
    {"replace_regex(text: string, regex: string, replacement: string) -> string", replace_matches, 0,
     "The text with every match replaced. `$1` and `${name}` are groups, and `$$` is a dollar sign."},
};

const NativeTable regex_natives = {"Regular expressions", rows, COUNT_OF(rows)};
