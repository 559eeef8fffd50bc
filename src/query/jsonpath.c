// Evaluates a parsed path. Each segment turns one list of values into the next. The lists are arrays on the
// heap, so a path that multiplies its results meets the memory limit and the deadline.
#include "query/jsonpath.h"

#include "lang/value/array.h"
#include "lang/value/compare.h"
#include "lang/value/map.h"
#include "query/equality.h"
#include "query/jsonpath_tree.h"

typedef struct {
    Heap *heap;
    Value root;
    Buffer *error;
} Evaluation;

// A value that is borrowed from the document or the path, or the "nothing" of a query that selected none.
typedef struct {
    bool exists;
    Value value;
} Operand;

static bool test(const Evaluation *evaluation, PathExpression *expression, Value current, bool *holds);

// Selecting

static uint32_t child_count(Value value) {
    if (value.type == TYPE_ARRAY)
        return value.array->count;
    return value.type == TYPE_MAP ? value.map->count : 0;
}

static Value child_at(Value container, uint32_t index) {
    return container.type == TYPE_ARRAY ? container.array->items[index] : container.map->entries[index].value;
}

static bool put_in_order(Heap *heap, Value value) {
    return heap_charge(heap, 1 + child_count(value)) && (value.type != TYPE_MAP || map_sort(heap, value.map));
}

// For a name or an index. NULL if there is none.
static const Value *select_one(const PathSelector *selector, Value value) {
    if (selector->kind == SELECT_NAME)
        return value.type == TYPE_MAP ? map_find_text(value.map, selector->name) : NULL;
    if (value.type != TYPE_ARRAY)
        return NULL;
    int64_t index = selector->start < 0 ? selector->start + value.array->count : selector->start;
    return index >= 0 && index < value.array->count ? &value.array->items[index] : NULL;
}

// Counts a negative position from the end, and keeps it from `lowest` to `lowest + length`.
static int64_t slice_bound(int64_t position, int64_t length, int64_t lowest) {
    if (position < 0)
        position += length;
    if (position < lowest)
        return lowest;
    return position > lowest + length ? lowest + length : position;
}

static bool select_slice(Heap *heap, const PathSelector *slice, const Array *array, Array *found) {
    int64_t length = array->count;
    bool is_forward = slice->step > 0;
    int64_t lowest = is_forward ? 0 : -1;
    int64_t start = is_forward ? 0 : length - 1;
    int64_t end = is_forward ? length : -1;
    if (slice->has_start)
        start = slice_bound(slice->start, length, lowest);
    if (slice->has_end)
        end = slice_bound(slice->end, length, lowest);

    for (int64_t index = start; slice->step != 0 && (is_forward ? index < end : index > end);
         index += slice->step)
        if (!heap_charge(heap, 1) || !array_push(heap, found, value_retain(array->items[index])))
            return false;
    return true;
}

static bool select_children(const Evaluation *evaluation, const PathSelector *selector, Value value,
                            Array *found) {
    if (!put_in_order(evaluation->heap, value))
        return false;
    for (uint32_t index = 0; index < child_count(value); index++) {
        Value child = child_at(value, index);
        bool is_wanted = true;
        if (selector->filter && !test(evaluation, selector->filter, child, &is_wanted))
            return false;
        if (is_wanted && !array_push(evaluation->heap, found, value_retain(child)))
            return false;
    }
    return true;
}

static bool apply_selector(const Evaluation *evaluation, const PathSelector *selector, Value value,
                           Array *found) {
    if (selector->kind == SELECT_ALL || selector->kind == SELECT_FILTER)
        return select_children(evaluation, selector, value, found);
    if (selector->kind == SELECT_SLICE)
        return value.type != TYPE_ARRAY || select_slice(evaluation->heap, selector, value.array, found);
    const Value *child = select_one(selector, value);
    return !child || array_push(evaluation->heap, found, value_retain(*child));
}

static bool apply_segment(const Evaluation *evaluation, const PathSegment *segment, Value value, int depth,
                          Array *found) {
    Heap *heap = evaluation->heap;
    for (const PathSelector *selector = segment->selectors; selector; selector = selector->next)
        if (!heap_charge(heap, 1) || !apply_selector(evaluation, selector, value, found))
            return false;
    if (!segment->descends)
        return true;

    if (depth > VALUE_DEPTH_LIMIT)
        return heap_fail(heap, FAULT_DEPTH);
    if (!put_in_order(heap, value))
        return false;
    for (uint32_t index = 0; index < child_count(value); index++)
        if (!apply_segment(evaluation, segment, child_at(value, index), depth + 1, found))
            return false;
    return true;
}

static bool run_query(const Evaluation *evaluation, const PathQuery *query, Value current, Value *found) {
    Heap *heap = evaluation->heap;
    if (!array_from(heap, query->is_relative ? &current : &evaluation->root, 1, found))
        return false;
    for (const PathSegment *segment = query->segments; segment; segment = segment->next) {
        Value inputs = value_take(found);
        bool applied = array_new(heap, 0, found);
        for (uint32_t index = 0; applied && index < inputs.array->count; index++)
            applied = apply_segment(evaluation, segment, inputs.array->items[index], 0, found->array);
        value_release(heap, inputs);
        if (!applied)
            return false;
    }
    return true;
}

// Operands

// Most queries in a filter are singular, and need no lists.
static Operand run_singular(const Evaluation *evaluation, const PathQuery *query, Value current) {
    const Value *value = query->is_relative ? &current : &evaluation->root;
    for (const PathSegment *segment = query->segments; value && segment; segment = segment->next)
        value = select_one(segment->selectors, *value);
    return value ? (Operand){true, *value} : (Operand){0};
}

// `only` is the value if there is exactly one.
static bool count_selected(const Evaluation *evaluation, const PathQuery *query, Value current,
                           uint32_t *count, Operand *only) {
    if (query->is_singular) {
        *only = run_singular(evaluation, query, current);
        *count = only->exists;
        return true;
    }
    Value found = value_unit();
    bool ran = run_query(evaluation, query, current, &found);
    *count = ran ? found.array->count : 0;
    *only = *count == 1 ? (Operand){true, found.array->items[0]} : (Operand){0};
    value_release(evaluation->heap, found);
    return ran;
}

static Operand length_of(Operand operand) {
    Value value = operand.value;
    if (operand.exists && value.type == TYPE_STRING)
        return (Operand){true, value_int(value.string->characters)};
    bool is_container = operand.exists && (value.type == TYPE_ARRAY || value.type == TYPE_MAP);
    return is_container ? (Operand){true, value_int(child_count(value))} : (Operand){0};
}

static bool evaluate(const Evaluation *evaluation, const PathExpression *expression, Value current,
                     Operand *result) {
    uint32_t count = 0;
    switch (expression->kind) {
    case EXPRESSION_LITERAL:
        *result = (Operand){true, expression->literal};
        return true;
    case EXPRESSION_LENGTH:
        if (!evaluate(evaluation, expression->operands, current, result))
            return false;
        *result = length_of(*result);
        return true;
    case EXPRESSION_COUNT:
        if (!count_selected(evaluation, &expression->operands->query, current, &count, result))
            return false;
        *result = (Operand){true, value_int(count)};
        return true;
    case EXPRESSION_VALUE:
        return count_selected(evaluation, &expression->operands->query, current, &count, result);
    default:
        return count_selected(evaluation, &expression->query, current, &count, result);
    }
}

// Comparing

static bool is_less(Operand left, Operand right) {
    if (!left.exists || !right.exists)
        return false;
    if (value_is_number(left.value) && value_is_number(right.value))
        return number_order_exactly(left.value, right.value) == ORDER_LESS;
    return left.value.type == TYPE_STRING && right.value.type == TYPE_STRING &&
           text_compare(value_text(left.value), value_text(right.value)) < 0;
}

static bool compare(Heap *heap, ExpressionKind kind, Operand left, Operand right, bool *holds) {
    bool equal = !left.exists && !right.exists;
    if (left.exists && right.exists && !values_equal_exactly(heap, left.value, right.value, &equal))
        return false;

    if (kind == EXPRESSION_EQUAL || kind == EXPRESSION_NOT_EQUAL)
        *holds = equal == (kind == EXPRESSION_EQUAL);
    else if (kind == EXPRESSION_LESS || kind == EXPRESSION_LESS_OR_EQUAL)
        *holds = is_less(left, right) || (equal && kind == EXPRESSION_LESS_OR_EQUAL);
    else
        *holds = is_less(right, left) || (equal && kind == EXPRESSION_GREATER_OR_EQUAL);
    return true;
}

// Regular expressions

// In the dialect of RFC 9485 a dot takes anything but a line's end, and `$` is only the very end.
static void add_pcre2_pattern(Buffer *out, Text pattern, bool is_whole) {
    buffer_add_string(out, is_whole ? "\\A(?:" : "(?:");
    bool in_class = false;
    for (size_t index = 0; index < pattern.length; index++) {
        char byte = pattern.bytes[index];
        if (byte == '\\') {
            buffer_add(out, text_slice(pattern, index, index + 2));
            index++;
        } else if (!in_class && (byte == '.' || byte == '$')) {
            buffer_add_string(out, byte == '.' ? "[^\\n\\r]" : "\\z");
        } else {
            buffer_add_byte(out, byte);
            in_class = byte == '[' || (in_class && byte != ']');
        }
    }
    buffer_add_string(out, is_whole ? ")\\z" : ")");
}

// By the RFC an invalid pattern is no error, and matches nothing.
static bool compile_pattern(Heap *heap, PathExpression *search, Value pattern) {
    if (search->pattern.type == TYPE_STRING && text_equals(value_text(search->pattern), value_text(pattern)))
        return true;
    Buffer translated = heap_buffer(heap);
    Buffer ignored = {0};
    add_pcre2_pattern(&translated, value_text(pattern), search->kind == EXPRESSION_MATCH);
    regex_free(search->regex);
    search->regex = translated.failed ? NULL : regex_compile(heap, buffer_text(&translated), &ignored);
    value_replace(heap, &search->pattern, value_retain(pattern));

    if (translated.failed)
        heap_fail(heap, FAULT_MEMORY);
    buffer_free(&translated);
    buffer_free(&ignored);
    return heap->fault == FAULT_NONE;
}

static bool test_pattern(const Evaluation *evaluation, PathExpression *search, Operand subject,
                         Operand pattern, bool *holds) {
    *holds = false;
    if (!subject.exists || !pattern.exists || subject.value.type != TYPE_STRING ||
        pattern.value.type != TYPE_STRING)
        return true;
    if (!compile_pattern(evaluation->heap, search, pattern.value))
        return false;
    return !search->regex || regex_matches(search->regex, evaluation->heap, value_text(subject.value), holds,
                                           evaluation->error);
}

// Tests

static bool test_joined(const Evaluation *evaluation, const PathExpression *joined, Value current,
                        bool *holds) {
    bool deciding = joined->kind == EXPRESSION_OR;
    *holds = !deciding;
    for (PathExpression *operand = joined->operands; operand && *holds != deciding; operand = operand->next)
        if (!test(evaluation, operand, current, holds))
            return false;
    return true;
}

static bool test_pair(const Evaluation *evaluation, PathExpression *expression, Value current, bool *holds) {
    Operand left;
    Operand right;
    if (!evaluate(evaluation, expression->operands, current, &left) ||
        !evaluate(evaluation, expression->operands->next, current, &right))
        return false;
    if (expression->kind == EXPRESSION_MATCH || expression->kind == EXPRESSION_SEARCH)
        return test_pattern(evaluation, expression, left, right, holds);
    return compare(evaluation->heap, expression->kind, left, right, holds);
}

static bool test(const Evaluation *evaluation, PathExpression *expression, Value current, bool *holds) {
    if (!heap_charge(evaluation->heap, 1))
        return false;
    uint32_t count = 0;
    Operand unused;
    switch (expression->kind) {
    case EXPRESSION_OR:
    case EXPRESSION_AND:
        return test_joined(evaluation, expression, current, holds);
    case EXPRESSION_NOT:
        if (!test(evaluation, expression->operands, current, holds))
            return false;
        *holds = !*holds;
        return true;
    case EXPRESSION_QUERY:
        if (!count_selected(evaluation, &expression->query, current, &count, &unused))
            return false;
        *holds = count > 0;
        return true;
    default:
        return test_pair(evaluation, expression, current, holds);
    }
}

bool jsonpath_select(Heap *heap, Value root, Text path, Value *found, Buffer *error) {
    PathTree tree = {0};
    bool selected = path_tree_parse(&tree, heap, path, error) &&
                    run_query(&(Evaluation){heap, root, error}, &tree.query, root, found);
    path_tree_free(&tree, heap);
    return selected;
}
