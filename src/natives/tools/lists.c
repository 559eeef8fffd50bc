// `join` and `sorted`, which Rhai lacks.
#include "natives/natives.h"

// The gaps are carried over, so that `["users", user.id].join("/")` is refused as a URL if the id is `()`.
static bool join_items(Call *call) {
    const Array *items = call->arguments[0].array;
    char storage[UTF8_MAX_BYTES];
    Text separator = value_bytes(call->arguments[1], storage);
    Buffer *out = call_buffer(call);
    Gaps gaps = {0};
    for (uint32_t index = 0; index < items->count; index++) {
        if (index > 0)
            buffer_add_with_gaps(out, &gaps, separator, value_gaps(call->arguments[1]));
        if (out->failed)
            return heap_fail(call->heap, FAULT_MEMORY);
        size_t start = out->length;
        if (!value_display(call->heap, items->items[index], out) ||
            !heap_charge(call->heap, 1 + ((separator.length + out->length - start) / 16)))
            return false;
        gaps = gaps_join(gaps, value_gaps(items->items[index]), buffer_text(out), start);
    }

    if (!call_return_buffer(call))
        return false;
    string_set_gaps(call->result.string, gaps);
    return true;
}

// Unlike `sort` this takes integers and floats together, since JSON does not tell 2 from 2.0.
static Order order_of(Value left, Value right) {
    if (value_is_number(left) && value_is_number(right))
        return number_order_exactly(left, right);
    return value_order(left, right);
}

static bool sorts_after(void *context, uint32_t first, uint32_t second, bool *after) {
    Call *call = context;
    Value left = call->result.array->items[first];
    Value right = call->result.array->items[second];
    Order order = order_of(left, right);
    if (order == ORDER_NONE)
        return vm_throw(call->vm, "sorted cannot compare %s with %s; use `order` with a closure",
                        value_type_name(left), value_type_name(right));
    *after = order == ORDER_GREATER;
    return left.type != TYPE_STRING || heap_charge(call->heap, left.string->length / 16);
}

static bool sort_copy(Call *call) {
    const Array *array = call->arguments[0].array;
    if (!heap_charge(call->heap, array->count) ||
        !array_from(call->heap, array->items, array->count, &call->result))
        return false;
    return array->count < 2 ||
           stable_sort(call->heap, call->result.array->items, array->count, sizeof(Value), sorts_after, call);
}

static const Native rows[] = {
    {"join(array: array, separator: string|char) -> string", join_items, 0,
     "The items as `print` shows them, with the separator between them."},
    {"sorted(array: array) -> array", sort_copy, 0,
     "A sorted copy of numbers, strings or bools, smallest first."},
};

const NativeTable list_natives = {"Joining and sorting", rows, COUNT_OF(rows)};
