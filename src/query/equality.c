#include "query/equality.h"

#include "lang/value/array.h"
#include "lang/value/compare.h"
#include "lang/value/map.h"

static bool equals(Heap *heap, Value left, Value right, int depth, bool *equal);

static bool arrays_equal(Heap *heap, const Array *left, const Array *right, int depth, bool *equal) {
    *equal = left->count == right->count;
    for (uint32_t index = 0; *equal && index < left->count; index++)
        if (!equals(heap, left->items[index], right->items[index], depth, equal))
            return false;
    return true;
}

static bool maps_equal(Heap *heap, const Map *left, const Map *right, int depth, bool *equal) {
    *equal = left->count == right->count;
    for (uint32_t index = 0; *equal && index < left->count; index++) {
        const Value *other = map_find(right, left->entries[index].key);
        *equal = other != NULL;
        if (other && !equals(heap, left->entries[index].value, *other, depth, equal))
            return false;
    }
    return true;
}

static bool equals(Heap *heap, Value left, Value right, int depth, bool *equal) {
    if (value_is_number(left) && value_is_number(right)) {
        *equal = number_order_exactly(left, right) == ORDER_EQUAL;
        return heap_charge(heap, 1);
    }
    if (left.type != right.type || (left.type != TYPE_ARRAY && left.type != TYPE_MAP))
        return value_equals(heap, left, right, equal);
    if (depth == VALUE_DEPTH_LIMIT)
        return heap_fail(heap, FAULT_DEPTH);
    if (!heap_charge(heap, 1))
        return false;
    return left.type == TYPE_ARRAY ? arrays_equal(heap, left.array, right.array, depth + 1, equal)
                                   : maps_equal(heap, left.map, right.map, depth + 1, equal);
}

bool values_equal_exactly(Heap *heap, Value left, Value right, bool *equal) {
    return equals(heap, left, right, 0, equal);
}
