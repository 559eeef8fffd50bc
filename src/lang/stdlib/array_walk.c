// Array functions that visit each item: to search, to transform, or to remove.
#include "lang/stdlib/arguments.h"
#include "lang/stdlib/tables.h"
#include "lang/stdlib/walk.h"
#include "lang/value/array.h"
#include "lang/value/compare.h"

enum { NOT_FOUND = -1 };

// Starts a walk whose callback is the second argument, and takes `|item|`, `|item, index|` or `this`.
static bool start_items(Walk *walk, Call *call) {
    return walk_start(walk, call, call->arguments[1],
                      (WalkParameters){.required = 1, .optional = 1, .item = 0});
}

// What a callback does to `this`, it does to the receiver's item.
static bool write_change(const Walk *walk, size_t index) {
    Call *call = walk->call;
    if (!value_make_unique(call->heap, &call->arguments[0]))
        return false;
    value_replace(call->heap, &call->arguments[0].array->items[index], value_retain(*walk->self));
    return true;
}

ALWAYS_INLINE bool keep_change(const Walk *walk, size_t index) {
    return LIKELY(!walk_changed_item(walk, walk->container.array->items[index])) || write_change(walk, index);
}

ALWAYS_INLINE bool visit(Walk *walk, size_t index) {
    Value arguments[] = {walk->container.array->items[index], value_int((int64_t)index)};
    return walk_call(walk, arguments) && keep_change(walk, index);
}

static bool find_equal(Call *call, int64_t *found) {
    const Array *array = call->arguments[0].array;
    Value wanted = call->arguments[1];
    for (size_t index = call_start(call, 2, array->count); index < array->count; index++) {
        Value item = array->items[index];
        bool equal;
        if (item.type == TYPE_INT && wanted.type == TYPE_INT)
            equal = item.integer == wanted.integer;
        else if (!value_equals(call->heap, item, wanted, &equal))
            return false;
        if (equal) {
            *found = (int64_t)index;
            return heap_charge(call->heap, index);
        }
    }
    *found = NOT_FOUND;
    return heap_charge(call->heap, array->count);
}

// Finds the first item for which the truth of the callback's answer is `wanted`.
static bool find_answer(Call *call, Walk *walk, bool wanted, int64_t *found) {
    if (!start_items(walk, call))
        return false;
    size_t count = walk->container.array->count;
    *found = NOT_FOUND;
    for (size_t index = call_start(call, 2, count); index < count && *found == NOT_FOUND; index++) {
        if (!visit(walk, index) || !walk_judge_answer(walk))
            return false;
        if (walk_answered_true(walk) == wanted)
            *found = (int64_t)index;
    }
    return true;
}

static bool contains(Call *call) {
    int64_t found;
    return find_equal(call, &found) && call_return(call, value_bool(found != NOT_FOUND));
}

static bool index_of_match(Call *call) {
    Walk walk;
    int64_t found;
    return find_answer(call, &walk, true, &found) && call_return(call, value_int(found));
}

static bool names_a_callback(Call *call, Value value) {
    if (value.type != TYPE_STRING)
        return false;
    for (size_t arity = 0; arity <= 2; arity++)
        if (vm_has_function(call->vm, value_text(value), arity))
            return true;
    return false;
}

static bool index_of_item(Call *call) {
    if (names_a_callback(call, call->arguments[1]))
        return index_of_match(call);
    int64_t found;
    return find_equal(call, &found) && call_return(call, value_int(found));
}

static bool find(Call *call) {
    Walk walk;
    int64_t found;
    if (!find_answer(call, &walk, true, &found))
        return false;
    if (found != NOT_FOUND)
        call->result = value_retain(call->arguments[0].array->items[found]);
    return true;
}

static bool some(Call *call) {
    Walk walk;
    int64_t found;
    return find_answer(call, &walk, true, &found) && call_return(call, value_bool(found != NOT_FOUND));
}

static bool all(Call *call) {
    Walk walk;
    int64_t found;
    return find_answer(call, &walk, false, &found) && call_return(call, value_bool(found == NOT_FOUND));
}

static bool find_map(Call *call) {
    Walk walk;
    if (!start_items(&walk, call))
        return false;
    size_t count = walk.container.array->count;
    for (size_t index = call_start(call, 2, count); index < count; index++) {
        if (!visit(&walk, index))
            return false;
        if (walk.answer->type != TYPE_UNIT)
            return call_return(call, value_take(walk.answer));
    }
    return true;
}

static bool map(Call *call) {
    Walk walk;
    if (!start_items(&walk, call) || !array_new(call->heap, walk.container.array->count, &call->result))
        return false;
    walk.callback.unheeded = call_result_is_dropped(call);
    for (size_t index = 0; index < walk.container.array->count; index++)
        if (!visit(&walk, index) || !array_push(call->heap, call->result.array, value_take(walk.answer)))
            return false;
    return true;
}

// Copies the items whose answer is `wanted` to the result, and the rest to `others` unless it is NULL.
static bool partition(Call *call, bool wanted, Array *others) {
    Walk walk;
    if (!start_items(&walk, call) || !array_new(call->heap, 0, &call->result))
        return false;
    const Array *array = walk.container.array;
    for (size_t index = 0; index < array->count; index++) {
        if (!visit(&walk, index) || !walk_judge_answer(&walk))
            return false;
        Array *target = walk_answered_true(&walk) == wanted ? call->result.array : others;
        if (target && !array_push(call->heap, target, value_retain(walk_item(&walk, array->items[index]))))
            return false;
    }
    return true;
}

static bool filter(Call *call) {
    return partition(call, true, NULL);
}

static bool remove_where(Call *call, bool answer) {
    Value *kept = call_slot(call);
    return array_new(call->heap, 0, kept) && partition(call, answer, kept->array) &&
           call_set_receiver(call, value_take(kept));
}

static bool drain(Call *call) {
    return remove_where(call, true);
}

static bool retain(Call *call) {
    return remove_where(call, false);
}

static bool for_each(Call *call) {
    Walk walk;
    if (!walk_start(&walk, call, call->arguments[1],
                    (WalkParameters){.optional = 1, .item = CALLBACK_NO_ITEM}))
        return false;
    if (!vm_judge_index_callback(call->vm, &walk.callback))
        return false;

    walk.callback.unheeded = true;
    for (size_t index = 0; index < walk.container.array->count; index++) {
        Value position = value_int((int64_t)index);
        bool called = walk_call_on(&walk, &walk.container.array->items[index], &position);
        // What the callback did to `this` stays, even if it then failed.
        if (!value_make_unique(call->heap, &call->arguments[0]))
            return false;
        if (called || walk.self->type != TYPE_UNIT)
            value_replace(call->heap, &call->arguments[0].array->items[index], value_take(walk.self));
        if (!called)
            return false;
    }
    return true;
}

static bool reduce_in_order(Call *call, bool reversed) {
    Walk walk;
    WalkParameters total_item_index = {.required = 2, .optional = 1, .item = 1};
    if (!walk_start(&walk, call, call->arguments[1], total_item_index))
        return false;
    const Array *array = walk.container.array;
    if (call->count > 2)
        call->result = value_retain(call->arguments[2]);
    // The callback holds the only reference to the total, and so can add to it without a copy.
    walk.callback.spent = &call->result;
    for (size_t turn = 0; turn < array->count; turn++) {
        size_t index = reversed ? array->count - 1 - turn : turn;
        Value arguments[] = {call->result, array->items[index], value_int((int64_t)index)};
        if (!walk_call(&walk, arguments) || !keep_change(&walk, index))
            return false;
        value_replace(call->heap, &call->result, value_take(walk.answer));
    }
    return true;
}

static bool reduce(Call *call) {
    return reduce_in_order(call, false);
}

static bool reduce_reversed(Call *call) {
    return reduce_in_order(call, true);
}

static bool zip(Call *call) {
    Walk walk;
    WalkParameters left_right_index = {.required = 2, .optional = 1, .item = CALLBACK_NO_ITEM};
    if (!walk_start(&walk, call, call->arguments[2], left_right_index))
        return false;
    const Array *left = walk.container.array;
    const Array *right = call->arguments[1].array;
    size_t count = left->count < right->count ? left->count : right->count;
    if (!array_new(call->heap, count, &call->result))
        return false;
    for (size_t index = 0; index < count; index++) {
        Value arguments[] = {left->items[index], right->items[index], value_int((int64_t)index)};
        if (!walk_call(&walk, arguments) ||
            !array_push(call->heap, call->result.array, value_take(walk.answer)))
            return false;
    }
    return true;
}

// Without a walk, items repeat if they are equal.
static bool is_repeat(Call *call, Walk *walk, Value kept, Value next, bool *repeats) {
    if (!walk)
        return heap_charge(call->heap, 1) && value_equals(call->heap, kept, next, repeats);
    Value arguments[] = {kept, next};
    if (!walk_call(walk, arguments))
        return false;
    *repeats = walk_answered_true(walk);
    return true;
}

static bool remove_repeats(Call *call, Walk *walk) {
    const Array *array = call->arguments[0].array;
    Value *slot = call_slot(call);
    if (!array_new(call->heap, 0, slot))
        return false;
    Array *kept = slot->array;
    for (size_t index = 0; index < array->count; index++) {
        bool repeats = false;
        if (index > 0 && !is_repeat(call, walk, kept->items[kept->count - 1], array->items[index], &repeats))
            return false;
        if (!repeats && !array_push(call->heap, kept, value_retain(array->items[index])))
            return false;
    }
    return call_set_receiver(call, value_take(slot));
}

static bool dedup(Call *call) {
    return remove_repeats(call, NULL);
}

static bool dedup_by(Call *call) {
    Walk walk;
    return walk_start(&walk, call, call->arguments[1], WALK_TWO_ITEMS) && remove_repeats(call, &walk);
}

enum { READS = NATIVE_CALLS_BACK, WRITES = NATIVE_WRITES | NATIVE_CALLS_BACK };

static const Native rows[] = {
    {"contains(array: array, item: any) -> bool", contains, 0, "Whether an item equals this one."},
    {"index_of(array: array, test: Fn) -> int", index_of_match, READS,
     "The position of the first item that passes the test, or -1."},
    {"index_of(array: array, test: Fn, start: int) -> int", index_of_match, READS,
     "The position of the first item from `start` on that passes the test, or -1."},
    {"index_of(array: array, item: any) -> int", index_of_item, READS,
     "The position of the first equal item, or -1. A string that names one of the script's functions is a "
     "test."},
    {"index_of(array: array, item: any, start: int) -> int", index_of_item, READS,
     "The position of the first equal item from `start` on, or -1."},
    {"find(array: array, test: Fn) -> any", find, READS, "The first item that passes the test, or `()`."},
    {"find(array: array, test: Fn, start: int) -> any", find, READS,
     "The first item from `start` on that passes the test, or `()`."},
    {"find_map(array: array, transform: Fn) -> any", find_map, READS,
     "The callback's first result that is not `()`."},
    {"find_map(array: array, transform: Fn, start: int) -> any", find_map, READS,
     "The callback's first result that is not `()`, from `start` on."},
    {"some(array: array, test: Fn|string) -> bool", some, READS, "Whether any item passes the test."},
    {"all(array: array, test: Fn|string) -> bool", all, READS, "Whether every item passes the test."},
    {"map(array: array, transform: Fn|string) -> array", map, READS,
     "The callback's result for each item. Like a test, it takes the item and optionally its index."},
    {"filter(array: array, test: Fn|string) -> array", filter, READS, "The items that pass the test."},
    {"reduce(array: array, combine: Fn|string) -> any", reduce, READS,
     "Folds the items into one value, starting from `()`. The callback takes the value so far, the item and "
     "optionally its index."},
    {"reduce(array: array, combine: Fn|string, initial: any) -> any", reduce, READS,
     "Folds the items into one value, starting from `initial`."},
    {"reduce_rev(array: array, combine: Fn|string) -> any", reduce_reversed, READS,
     "Folds the items from last to first, starting from `()`."},
    {"reduce_rev(array: array, combine: Fn|string, initial: any) -> any", reduce_reversed, READS,
     "Folds the items from last to first, starting from `initial`."},
    {"zip(left: array, right: array, combine: Fn) -> array", zip, READS,
     "The callback's result for each pair of items, as far as the shorter array goes."},
    {"for_each(array: array, action: Fn)", for_each, WRITES,
     "Calls back with each item as `this`, which it may change. A parameter receives the index."},
    {"drain(array: array, test: Fn|string) -> array", drain, WRITES,
     "Removes and returns the items that pass the test."},
    {"retain(array: array, test: Fn|string) -> array", retain, WRITES,
     "Keeps the items that pass the test, and returns the others."},
    {"dedup(array: array)", dedup, NATIVE_WRITES, "Removes each item that equals the one before it."},
    {"dedup(array: array, same: Fn|string)", dedup_by, WRITES,
     "Removes each item for which the callback, given the last kept item and this one, is true."},
};

const NativeTable standard_array_walks = {"Searching and transforming arrays", rows, COUNT_OF(rows)};
