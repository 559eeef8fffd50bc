#include "natives/assert/listing.h"

#include "natives/assert/failure.h"
#include "natives/natives.h"
#include "secrets/names.h"
#include "secrets/shapes.h"
#include "session/state.h"

enum { LISTED_DIFFERENCES = 100 };

#define LINE_START "\n  "

static void add_path(Buffer *out, const Path *path) {
    if (path->parent) {
        add_path(out, path->parent);
        buffer_add_byte(out, '.');
    }
    if (!path->key)
        buffer_add_integer(out, path->index);
    else
        buffer_add_path_key(out, string_text(path->key));
}

Buffer *difference_start(Comparison *comparison, const Path *path) {
    Differences *listed = comparison->listed;
    comparison->differences++;
    if (!listed || comparison->differences > LISTED_DIFFERENCES)
        return NULL;

    Buffer *lines = &listed->text;
    if (comparison->differences > 1)
        buffer_add_string(lines, LINE_START);
    ListedDifference difference = {.path = {lines->length, lines->length}};
    if (path) {
        add_path(lines, path);
        difference.path.end = lines->length;
        buffer_add_string(lines, ": ");
    }
    lines->failed |= !LIST_PUSH(&listed->list, difference);
    return lines->failed ? NULL : lines;
}

static ListedDifference *latest_difference(const Comparison *comparison) {
    return &comparison->listed->list.items[comparison->listed->list.count - 1];
}

// What can be said of a value that turns out to be masked.
static DifferenceSide describe_side(Value value, Span shown) {
    if (value.type == TYPE_STRING)
        return (DifferenceSide){shown, "a string", "character", value.string->characters};
    if (value.type == TYPE_BLOB)
        return (DifferenceSide){shown, "a blob", "byte", value.string->length};
    if (value_is_number(value))
        return (DifferenceSide){shown, value.type == TYPE_FLOAT ? "a float" : "an integer", "character",
                                shown.end - shown.start};
    return (DifferenceSide){shown};
}

typedef struct {
    Call *call;
    Text name;
} SensitivePlace;

static bool infer_if_random(void *context, Text text) {
    const SensitivePlace *place = context;
    return !user_is_key(text, TEXT("")) || text.length > SECRET_SIZE_LIMIT ||
           call_infer_secret(place->call, place->name, text);
}

// Deeper under a sensitive name a value may be a refusal's, such as "too short", so only a random one counts.
bool difference_note_if_credential(const Comparison *comparison, const Path *path, Value value) {
    Call *call = comparison->call;
    if (!path)
        return failure_note_credential(call, (Text){0}, value);
    if (path->key && !failure_note_credential(call, string_text(path->key), value))
        return false;
    for (; path; path = path->parent) {
        Text key = path->key ? string_text(path->key) : TEXT("");
        if (key_is_sensitive(key))
            return value_offer_secrets(call->heap, value, infer_if_random, &(SensitivePlace){call, key});
        if (name_is_descriptive(key) || text_is(key, "id"))
            break;
    }
    return true;
}

bool difference_add_side(Comparison *comparison, const Path *path, Side side, Value value) {
    Buffer *line = &comparison->listed->text;
    size_t start = line->length;
    if (!failure_add_value(comparison->call, value, line))
        return false;
    ListedDifference *difference = latest_difference(comparison);
    DifferenceSide described = describe_side(value, (Span){start, line->length});
    if (side == SIDE_EXPECTED)
        difference->expected = described;
    else
        difference->actual = described;
    return difference_note_if_credential(comparison, path, value);
}

bool differ(Comparison *comparison, const Path *path, const char *words, Side side, Value value) {
    Buffer *line = difference_start(comparison, path);
    if (!line)
        return true;
    buffer_add_string(line, words);
    return difference_add_side(comparison, path, side, value);
}

bool differ_from(Comparison *comparison, const Path *path, Value actual, Value expected) {
    Buffer *line = difference_start(comparison, path);
    if (!line)
        return true;
    Span shown_actual;
    Span shown_expected;
    if (!failure_add_both(comparison->call, actual, expected, line, &shown_actual, &shown_expected))
        return false;
    latest_difference(comparison)->actual = describe_side(actual, shown_actual);
    latest_difference(comparison)->expected = describe_side(expected, shown_expected);

    if (comparison->mode == COMPARE_EQUAL &&
        (expected.type == TYPE_PATTERN || expected.type == TYPE_FUNCTION))
        buffer_add_string(line, "; only assert_matches applies patterns and closures");
    return difference_note_if_credential(comparison, path, actual) &&
           difference_note_if_credential(comparison, path, expected);
}

// The session keeps the latest differences, but not those of a teardown in place of the failure's own.
static void hand_to_session(Session *session, Differences *listed) {
    if (session->failed)
        return;
    Differences earlier = session->differences;
    session->differences = *listed;
    *listed = earlier;
}

void listing_finish(const Comparison *comparison, Buffer *out) {
    if (comparison->differences > 1)
        buffer_printf(out, "%zu differences" LINE_START, comparison->differences);
    buffer_add(out, buffer_text(&comparison->listed->text));
    out->failed |= comparison->listed->text.failed;
    if (comparison->differences > LISTED_DIFFERENCES)
        buffer_printf(out, LINE_START "and %zu more", comparison->differences - LISTED_DIFFERENCES);
    hand_to_session(call_session(comparison->call), comparison->listed);
}
