// One walk goes down the actual and the expected value together, and serves three purposes.
//
// A *quiet* comparison wants only the verdict, and stops at the first difference. It is how a pattern such as
// `unordered` tries candidates. A *listed* one goes on to the end, and writes a line for each difference:
//
//     items.0.qty: expected 2, got 3
//
// A *measuring* one goes on to the end too, but only counts. `containing` finds the nearest item with it.
//
// A function here returns false only if the comparison itself failed, with an error raised. That the values
// differ is recorded by start_difference, which counts it and, if it is to be listed, begins its line.
#include "natives/assert/comparison.h"

#include "natives/assert/failure.h"
#include "natives/assert/pairing.h"
#include "natives/assert/patterns.h"
#include "natives/assert/schemas.h"
#include "natives/http/received.h"
#include "natives/tools/regex.h"
#include "secrets/names.h"
#include "session/state.h"

enum { LISTED_DIFFERENCES = 100 };

#define LINE_START "\n  "

// The way from the root to the value at hand, backwards, on the C stack. NULL is the root.
typedef struct Path {
    const struct Path *parent;
    const String *key; // NULL for an index
    uint32_t index;
} Path;

typedef struct {
    Call *call;
    ComparisonMode mode;
    Differences *listed; // NULL if only the verdict is wanted
    size_t differences;
    bool is_measuring;
    size_t agreements; // the values, at any depth, that were as expected
} Comparison;

static bool compare(Comparison *comparison, const Path *path, Value actual, Value expected);

// Wording

// Whether the key would be misread in a path, or break its line.
static bool needs_quotes(Text key) {
    for (size_t index = 0; index < key.length; index++)
        if (key.bytes[index] == '.' || (unsigned char)key.bytes[index] < ' ')
            return true;
    return key.length == 0;
}

static void add_path(Buffer *out, const Path *path) {
    if (path->parent) {
        add_path(out, path->parent);
        buffer_add_byte(out, '.');
    }
    if (!path->key)
        buffer_add_integer(out, path->index);
    else if (needs_quotes(string_text(path->key)))
        buffer_add_quoted(out, string_text(path->key));
    else
        buffer_add(out, string_text(path->key));
}

// Counts a difference, and starts its line. NULL if it gets none.
static Buffer *start_difference(Comparison *comparison, const Path *path) {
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

// The name is that of the key, or at the root the source of the argument, as in `assert_eq(user.password,
// …)`.
static bool note_if_credential(const Comparison *comparison, const Path *path, Value value) {
    Text name = call_first_argument_source(comparison->call);
    if (path)
        name = path->key ? string_text(path->key) : TEXT("");
    return !name_is_sensitive(name, NAME_OF_VARIABLE) || failure_note_credential(comparison->call, value);
}

typedef enum { SIDE_EXPECTED, SIDE_ACTUAL } Side;

// Adds a value to the line, as one side of its difference.
static bool add_side(Comparison *comparison, const Path *path, Side side, Value value) {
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
    return note_if_credential(comparison, path, value);
}

// Records a difference whose line is the words, and then the value.
static bool differ(Comparison *comparison, const Path *path, const char *words, Side side, Value value) {
    Buffer *line = start_difference(comparison, path);
    if (!line)
        return true;
    buffer_add_string(line, words);
    return add_side(comparison, path, side, value);
}

// Records a difference whose line is "expected E, got A".
static bool differ_from(Comparison *comparison, const Path *path, Value actual, Value expected) {
    Buffer *line = start_difference(comparison, path);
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
    return note_if_credential(comparison, path, actual) && note_if_credential(comparison, path, expected);
}

static bool is_quiet(const Comparison *comparison) {
    return !comparison->listed && !comparison->is_measuring;
}

// Whether a quiet comparison has its verdict.
static bool is_settled(const Comparison *comparison) {
    return is_quiet(comparison) && comparison->differences > 0;
}

// Arrays and maps

static bool compare_arrays(Comparison *comparison, const Path *path, const Array *actual,
                           const Array *expected) {
    if (actual->count != expected->count && is_quiet(comparison)) {
        comparison->differences++;
        return true;
    }

    uint32_t longest = actual->count > expected->count ? actual->count : expected->count;
    for (uint32_t index = 0; index < longest && !is_settled(comparison); index++) {
        Path here = {path, NULL, index};
        bool compared;
        if (index >= expected->count)
            compared = differ(comparison, &here, "unexpected ", SIDE_ACTUAL, actual->items[index]);
        else if (index >= actual->count)
            compared = differ(comparison, &here, "missing, expected ", SIDE_EXPECTED, expected->items[index]);
        else
            compared = compare(comparison, &here, actual->items[index], expected->items[index]);
        if (!compared)
            return false;
    }
    return true;
}

static bool compare_entry(Comparison *comparison, const Path *path, const Map *actual, MapEntry expected) {
    Path here = {path, expected.key, 0};
    const Value *found = map_find(actual, expected.key);
    if (found)
        return compare(comparison, &here, *found, expected.value);
    if (comparison->mode == COMPARE_PATTERN && pattern_allows_absence(expected.value))
        return true;
    return differ(comparison, &here, "missing, expected ", SIDE_EXPECTED, expected.value);
}

static bool refuse_further_keys(Comparison *comparison, const Path *path, Map *actual, const Map *expected) {
    if (!map_sort(comparison->call->heap, actual))
        return false;
    for (uint32_t index = 0; index < actual->count && !is_settled(comparison); index++) {
        MapEntry entry = actual->entries[index];
        if (!map_find(expected, entry.key) &&
            !differ(comparison, &(Path){path, entry.key, 0}, "unexpected ", SIDE_ACTUAL, entry.value))
            return false;
    }
    return heap_charge(comparison->call->heap, actual->count);
}

// A `closed` map may have no keys but the expected ones.
static bool compare_maps(Comparison *comparison, const Path *path, Map *actual, Map *expected, bool closed) {
    Heap *heap = comparison->call->heap;
    if (!map_sort(heap, expected) || !heap_charge(heap, expected->count))
        return false;
    for (uint32_t index = 0; index < expected->count && !is_settled(comparison); index++)
        if (!compare_entry(comparison, path, actual, expected->entries[index]))
            return false;
    return !closed || refuse_further_keys(comparison, path, actual, expected);
}

// Closures

// An error in the closure is a difference like any other, so that a closure may hold assertions, and may
// be offered items of another shape by `unordered`.
static bool note_closure_error(Comparison *comparison, const Path *path, Value actual) {
    Call *call = comparison->call;
    Value caught = value_unit();
    Buffer error = heap_buffer(call->heap);
    bool noted = !vm_error_is_final(call->vm) && vm_catch(call->vm, &caught, &error);
    Buffer *line = noted ? start_difference(comparison, path) : NULL;
    if (line) {
        buffer_add_string(line, "the closure failed on ");
        noted = add_side(comparison, path, SIDE_ACTUAL, actual);
        buffer_add_string(line, ": ");
        buffer_add(line, buffer_text(&error));
    }
    buffer_free(&error);
    value_release(call->heap, caught);
    return noted;
}

static bool note_closure_result(Comparison *comparison, const Path *path, Value actual, Value result) {
    if (result.type == TYPE_BOOL && result.boolean)
        return true;
    Buffer *line = start_difference(comparison, path);
    if (!line)
        return true;
    buffer_add_string(line, "the closure returned ");
    if (!failure_add_value(comparison->call, result, line))
        return false;
    buffer_add_string(line, result.type == TYPE_BOOL ? " for " : ", not true, for ");
    return add_side(comparison, path, SIDE_ACTUAL, actual);
}

static bool apply_closure(Comparison *comparison, const Path *path, Value actual, Value closure) {
    Value result = value_unit();
    bool applied;
    if (vm_call(comparison->call->vm, closure, NULL, &actual, 1, &result))
        applied = note_closure_result(comparison, path, actual, result);
    else
        applied = note_closure_error(comparison, path, actual);
    value_release(comparison->call->heap, result);
    return applied;
}

// Patterns

static bool apply_regex(Comparison *comparison, const Path *path, Value actual, Value pattern) {
    bool found = false;
    if (actual.type == TYPE_STRING &&
        !regex_search(comparison->call, value_text(pattern_of(pattern)->argument), value_text(actual),
                      &found))
        return false;
    return found || differ_from(comparison, path, actual, pattern);
}

static bool apply_each(Comparison *comparison, const Path *path, Value actual, Value pattern) {
    if (actual.type != TYPE_ARRAY || actual.array->count == 0)
        return differ(comparison, path, "expected an array with at least one item, got ", SIDE_ACTUAL,
                      actual);
    for (uint32_t index = 0; index < actual.array->count && !is_settled(comparison); index++)
        if (!compare(comparison, &(Path){path, NULL, index}, actual.array->items[index], pattern))
            return false;
    return true;
}

// The item that agrees with the pattern in the most places, and of those the one that differs in the fewest.
static bool find_nearest(Call *call, const Array *items, Value pattern, uint32_t *nearest) {
    Comparison best = {0};
    for (uint32_t index = 0; index < items->count; index++) {
        Comparison measure = {call, COMPARE_PATTERN, .is_measuring = true};
        if (!compare(&measure, NULL, items->items[index], pattern))
            return false;
        bool is_nearer = measure.agreements > best.agreements ||
                         (measure.agreements == best.agreements && measure.differences < best.differences);
        if (index == 0 || is_nearer) {
            best = measure;
            *nearest = index;
        }
    }
    return true;
}

static bool apply_containing(Comparison *comparison, const Path *path, Value actual, Value pattern) {
    if (actual.type != TYPE_ARRAY)
        return differ(comparison, path, "expected an array, got ", SIDE_ACTUAL, actual);
    const Array *items = actual.array;
    if (items->count == 0)
        return differ(comparison, path, "the array is empty, so no item matches ", SIDE_EXPECTED, pattern);
    for (uint32_t index = 0; index < items->count; index++) {
        bool fits;
        if (!compare_quietly(comparison->call, COMPARE_PATTERN, items->items[index], pattern, &fits))
            return false;
        if (fits)
            return true;
    }

    Buffer *line = start_difference(comparison, path);
    if (!line)
        return true;
    uint32_t nearest = 0;
    if (!find_nearest(comparison->call, items, pattern, &nearest))
        return false;
    buffer_printf(line, "no item matches; the nearest of %u is item %u", items->count, nearest);
    return compare(comparison, &(Path){path, NULL, nearest}, items->items[nearest], pattern);
}

static bool apply_one_of(Comparison *comparison, const Path *path, Value actual, Value choices) {
    for (uint32_t index = 0; index < choices.array->count; index++) {
        bool fits;
        if (!compare_quietly(comparison->call, COMPARE_PATTERN, actual, choices.array->items[index], &fits))
            return false;
        if (fits)
            return true;
    }

    Buffer *line = start_difference(comparison, path);
    if (!line)
        return true;
    buffer_add_string(line, "expected one of ");
    if (!add_side(comparison, path, SIDE_EXPECTED, choices))
        return false;
    buffer_add_string(line, ", got ");
    return add_side(comparison, path, SIDE_ACTUAL, actual);
}

typedef struct {
    Call *call;
    const Array *items;
    const Array *patterns;
} Unordered;

static bool item_fits(void *context, uint32_t pattern, uint32_t item, bool *fits) {
    const Unordered *unordered = context;
    return compare_quietly(unordered->call, COMPARE_PATTERN, unordered->items->items[item],
                           unordered->patterns->items[pattern], fits);
}

static bool note_unpaired(Comparison *comparison, const Path *path, const Pairing *pairing) {
    const Unordered *unordered = pairing->context;
    for (uint32_t index = 0; index < pairing->pattern_count; index++)
        if (pairing->item_of[index] == UNPAIRED && !differ(comparison, path, "no item is left to match ",
                                                           SIDE_EXPECTED, unordered->patterns->items[index]))
            return false;
    for (uint32_t index = 0; index < pairing->item_count; index++)
        if (pairing->pattern_of[index] == UNPAIRED &&
            !differ(comparison, &(Path){path, NULL, index}, "unexpected ", SIDE_ACTUAL,
                    unordered->items->items[index]))
            return false;
    return true;
}

static bool apply_unordered(Comparison *comparison, const Path *path, Value actual, const Array *patterns) {
    if (actual.type != TYPE_ARRAY)
        return differ(comparison, path, "expected an array, got ", SIDE_ACTUAL, actual);
    Unordered unordered = {comparison->call, actual.array, patterns};
    Heap *heap = comparison->call->heap;
    Candidates candidates = {0};
    Pairing pairing = {heap, patterns->count, actual.array->count, &candidates, item_fits, &unordered};
    bool applied = candidates_find(&candidates, heap, patterns, actual.array) && pairing_solve(&pairing) &&
                   note_unpaired(comparison, path, &pairing);
    pairing_free(&pairing);
    candidates_free(&candidates);
    return applied;
}

static bool apply_schema(Comparison *comparison, const Path *path, Value actual, Value argument) {
    SchemaErrors errors = {0};
    bool applied = schema_pattern_apply(comparison->call, argument, actual, comparison->listed, &errors);
    for (size_t index = 0; applied && index < errors.list.count; index++) {
        Buffer *line = start_difference(comparison, path);
        if (line)
            buffer_continue_with_schema_error(line, path, &errors.list.items[index]);
    }
    comparison->differences += errors.count - errors.list.count;
    applied = applied && (errors.count == 0 || note_if_credential(comparison, path, actual));
    schema_errors_free(&errors);
    return applied;
}

static bool apply_pattern(Comparison *comparison, const Path *path, Value actual, Value pattern) {
    Value argument = pattern_of(pattern)->argument;
    switch (pattern_of(pattern)->kind) {
    case PATTERN_ANYTHING:
        return true;
    case PATTERN_ABSENT:
        return differ(comparison, path, "expected it to be absent, got ", SIDE_ACTUAL, actual);
    case PATTERN_OF_TYPE:
        return value_has_json_type(actual, value_text(argument)) ||
               differ_from(comparison, path, actual, pattern);
    case PATTERN_REGEX:
        return apply_regex(comparison, path, actual, pattern);
    case PATTERN_EACH:
        return apply_each(comparison, path, actual, argument);
    case PATTERN_UNORDERED:
        return apply_unordered(comparison, path, actual, argument.array);
    case PATTERN_SCHEMA:
        return apply_schema(comparison, path, actual, argument);
    case PATTERN_CONTAINING:
        return apply_containing(comparison, path, actual, argument);
    case PATTERN_ONE_OF:
        return apply_one_of(comparison, path, actual, argument);
    case PATTERN_EXACTLY:
        break;
    }
    return actual.type == TYPE_MAP ? compare_maps(comparison, path, actual.map, argument.map, true)
                                   : differ_from(comparison, path, actual, argument);
}

// Any value

static bool compare_plain(Comparison *comparison, const Path *path, Value actual, Value expected) {
    bool equal;
    if (value_is_number(actual) && value_is_number(expected))
        equal = number_order_exactly(actual, expected) == ORDER_EQUAL;
    else if (!value_equals(comparison->call->heap, actual, expected, &equal))
        return false;
    return equal || differ_from(comparison, path, actual, expected);
}

static bool compare_nested(Comparison *comparison, const Path *path, Value actual, Value expected) {
    if (expected.type == TYPE_ARRAY)
        return compare_arrays(comparison, path, actual.array, expected.array);
    if (expected.type == TYPE_MAP)
        return compare_maps(comparison, path, actual.map, expected.map, comparison->mode == COMPARE_EQUAL);
    if (expected.type == TYPE_FUNCTION)
        return apply_closure(comparison, path, actual, expected);
    return apply_pattern(comparison, path, actual, expected);
}

static bool compare_received(Comparison *comparison, const Path *path, Value received, Value pattern) {
    Heap *heap = comparison->call->heap;
    Value map = value_unit();
    bool compared = received_as_map(heap, received, pattern, &map) && compare(comparison, path, map, pattern);
    value_release(heap, map);
    return compared;
}

static bool compare_by_type(Comparison *comparison, const Path *path, Value actual, Value expected) {
    Heap *heap = comparison->call->heap;
    if (!heap_charge(heap, 1))
        return false;
    if (actual.type == TYPE_RECEIVED && comparison->mode == COMPARE_PATTERN)
        return compare_received(comparison, path, actual, expected);

    bool applies = comparison->mode == COMPARE_PATTERN &&
                   (expected.type == TYPE_PATTERN || expected.type == TYPE_FUNCTION);
    bool descends = actual.type == expected.type && (actual.type == TYPE_ARRAY || actual.type == TYPE_MAP);
    if (!applies && !descends)
        return compare_plain(comparison, path, actual, expected);

    int *depth = &call_session(comparison->call)->comparison_depth;
    if (*depth == VALUE_DEPTH_LIMIT)
        return heap_fail(heap, FAULT_DEPTH);
    ++*depth;
    bool compared = compare_nested(comparison, path, actual, expected);
    --*depth;
    return compared;
}

static bool compare(Comparison *comparison, const Path *path, Value actual, Value expected) {
    size_t differences_before = comparison->differences;
    bool compared = compare_by_type(comparison, path, actual, expected);
    if (comparison->differences == differences_before)
        comparison->agreements++;
    return compared;
}

bool compare_quietly(Call *call, ComparisonMode mode, Value actual, Value expected, bool *same) {
    Comparison comparison = {call, mode, NULL, 0};
    bool compared = compare(&comparison, NULL, actual, expected);
    *same = comparison.differences == 0;
    return compared;
}

static void add_differences(const Comparison *comparison, Buffer *out) {
    if (comparison->differences > 1)
        buffer_printf(out, "%zu differences" LINE_START, comparison->differences);
    buffer_add(out, buffer_text(&comparison->listed->text));
    out->failed |= comparison->listed->text.failed;
    if (comparison->differences > LISTED_DIFFERENCES)
        buffer_printf(out, LINE_START "and %zu more", comparison->differences - LISTED_DIFFERENCES);
}

// The session keeps the latest differences, but not those of a teardown in place of the failure's own.
static void hand_to_session(Session *session, Differences *listed) {
    if (session->failed)
        return;
    Differences earlier = session->differences;
    session->differences = *listed;
    *listed = earlier;
}

bool compare_and_explain(Call *call, ComparisonMode mode, Value actual, Value expected, Buffer *out,
                         bool *same) {
    Differences listed = {.text = heap_buffer(call->heap)};
    Comparison comparison = {call, mode, &listed, 0};
    bool compared = compare(&comparison, NULL, actual, expected);
    *same = comparison.differences == 0;
    if (compared && !*same) {
        add_differences(&comparison, out);
        hand_to_session(call_session(call), &listed);
    }
    differences_free(&listed);
    return compared;
}
