// One walk goes down the actual and the expected value together, and serves three purposes.
//
// A *quiet* comparison wants only the verdict, and stops at the first difference. It is how a pattern such as
// `unordered` tries candidates. A *listed* one goes on to the end, and writes a line for each difference.
// A *measuring* one goes on to the end too, but only counts. `containing` finds the nearest item with it.
//
// A function here returns false only if the comparison itself failed, with an error raised. That the values
// differ is recorded through listing.h.
#include "natives/assert/comparison.h"

#include "natives/assert/pairing.h"
#include "natives/assert/patterns.h"
#include "natives/assert/predicates.h"
#include "natives/http/received.h"
#include "session/state.h"

static bool compare(Comparison *comparison, const Path *path, Value actual, Value expected);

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

// Patterns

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

    Buffer *line = difference_start(comparison, path);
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

    Buffer *line = difference_start(comparison, path);
    if (!line)
        return true;
    buffer_add_string(line, "expected one of ");
    if (!difference_add_side(comparison, path, SIDE_EXPECTED, choices))
        return false;
    buffer_add_string(line, ", got ");
    return difference_add_side(comparison, path, SIDE_ACTUAL, actual);
}

static bool item_fits(void *call, Value pattern, Value item, bool *fits) {
    return compare_quietly(call, COMPARE_PATTERN, item, pattern, fits);
}

static bool note_unpaired(Comparison *comparison, const Path *path, const Pairing *pairing) {
    const Array *patterns = pairing->patterns;
    for (uint32_t index = 0; index < patterns->count; index++)
        if (pairing->item_of[index] == UNPAIRED &&
            !differ(comparison, path, "no item is left to match ", SIDE_EXPECTED, patterns->items[index]))
            return false;

    const Array *items = pairing->items;
    for (uint32_t index = 0; index < items->count; index++)
        if (pairing->pattern_of[index] == UNPAIRED &&
            !differ(comparison, &(Path){path, NULL, index}, "unexpected ", SIDE_ACTUAL, items->items[index]))
            return false;
    return true;
}

static bool apply_unordered(Comparison *comparison, const Path *path, Value actual, const Array *patterns) {
    if (actual.type != TYPE_ARRAY)
        return differ(comparison, path, "expected an array, got ", SIDE_ACTUAL, actual);
    Pairing pairing = {comparison->call->heap, patterns, actual.array, item_fits, comparison->call};
    bool applied = pairing_solve(&pairing) && note_unpaired(comparison, path, &pairing);
    pairing_free(&pairing);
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

bool compare_and_explain(Call *call, ComparisonMode mode, Value actual, Value expected, Buffer *out,
                         Likeness *likeness) {
    Differences listed = {.text = heap_buffer(call->heap)};
    Comparison comparison = {call, mode, &listed, 0};
    bool compared = compare(&comparison, NULL, actual, expected);
    *likeness = (Likeness){comparison.differences == 0, comparison.met_unknown_name};
    if (compared && !likeness->same)
        listing_finish(&comparison, out);
    differences_free(&listed);
    return compared;
}

bool throw_differences(Call *call, const Buffer *message, Likeness likeness) {
    vm_throw_buffer(call->vm, message);
    if (likeness.met_unknown_name)
        vm_mark_slip(call->vm);
    return false;
}
