// Array functions that work on single items, with no callback.
#include "lang/value/array.h"
#include "lang/stdlib/arguments.h"
#include "lang/stdlib/tables.h"

static bool get_item(Call *call) {
    const Array *array = call->arguments[0].array;
    size_t index;
    if (position_find(call->arguments[1].integer, array->count, &index))
        call->result = value_retain(array->items[index]);
    return true;
}

static bool set_item(Call *call) {
    Array *array = call->arguments[0].array;
    size_t index;
    if (position_find(call->arguments[1].integer, array->count, &index))
        value_replace(call->heap, &array->items[index], value_retain(call->arguments[2]));
    return true;
}

static bool push(Call *call) {
    return array_push(call->heap, call->arguments[0].array, value_retain(call->arguments[1]));
}

static bool insert(Call *call) {
    Array *array = call->arguments[0].array;
    size_t index = call_start(call, 1, array->count);
    return array_splice(call->heap, array, index, 0, &call->arguments[2], 1);
}

static bool pad(Call *call) {
    Array *array = call->arguments[0].array;
    int64_t length = call->arguments[1].integer;
    if (length > array->count && !array_reserve(call->heap, array, (size_t)length - array->count))
        return false;
    while (array->count < length) {
        if (!heap_charge(call->heap, 1))
            return false;
        array->items[array->count++] = value_retain(call->arguments[2]);
    }
    return true;
}

static bool pop(Call *call) {
    Array *array = call->arguments[0].array;
    if (array->count > 0)
        call->result = array->items[--array->count];
    return true;
}

static bool remove_at(Call *call, int64_t position) {
    Array *array = call->arguments[0].array;
    size_t index;
    if (!position_find(position, array->count, &index))
        return true;
    call->result = value_retain(array->items[index]);
    return array_splice(call->heap, array, index, 1, NULL, 0);
}

static bool shift(Call *call) {
    return remove_at(call, 0);
}

static bool remove_item(Call *call) {
    return remove_at(call, call->arguments[1].integer);
}

static bool reverse(Call *call) {
    Array *array = call->arguments[0].array;
    for (size_t low = 0, high = array->count; low + 1 < high; low++, high--) {
        Value item = array->items[low];
        array->items[low] = array->items[high - 1];
        array->items[high - 1] = item;
    }
    return heap_charge(call->heap, array->count);
}

static const Native rows[] = {
    {"push(array: array, item: any)", push, NATIVE_WRITES, "Adds an item at the end."},
    {"pop(array: array) -> any", pop, NATIVE_WRITES, "Removes and returns the last item, or `()`."},
    {"shift(array: array) -> any", shift, NATIVE_WRITES, "Removes and returns the first item, or `()`."},
    {"get(array: array, position: int) -> any", get_item, 0,
     "The item there, or `()`. A negative position counts from the end."},
    {"set(array: array, position: int, item: any)", set_item, NATIVE_WRITES,
     "Replaces the item there, if there is one."},
    {"insert(array: array, position: int, item: any)", insert, NATIVE_WRITES,
     "Adds an item before that position, or at the nearer end."},
    {"remove(array: array, position: int) -> any", remove_item, NATIVE_WRITES,
     "Removes and returns the item there, or `()`."},
    {"pad(array: array, length: int, item: any)", pad, NATIVE_WRITES,
     "Adds copies of the item until it has that many."},
    {"reverse(array: array)", reverse, NATIVE_WRITES, "Reverses the order of its items."},
};

const NativeTable standard_arrays = {"Arrays", rows, COUNT_OF(rows)};
