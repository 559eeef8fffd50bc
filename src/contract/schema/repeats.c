#include "contract/schema/repeats.h"

#include "lang/value/compare.h"
#include "lang/value/map.h"
#include "query/equality.h"

enum { LARGEST_COMPARED_IN_PAIRS = 6 };

static uint64_t mix(uint64_t hash) {
    hash = (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

// Numbers that are equal have one hash, whichever types hold them. An integer that no float equals is hashed
// exactly, or a run of large identifiers would all collide.
static uint64_t hash_number(Value number) {
    double nearest = number_to_float(number);
    if (number.type != TYPE_FLOAT && number_order_exactly(number, value_float(nearest)) != ORDER_EQUAL)
        return number.type == TYPE_INT ? (uint64_t)number.integer : text_hash(value_text(number));
    uint64_t bits = 0;
    if (nearest != 0)
        memcpy(&bits, &nearest, sizeof bits);
    return bits;
}

static uint64_t hash_scalar(Value value) {
    char storage[UTF8_MAX_BYTES];
    if (value_is_number(value))
        return hash_number(value);
    if (value_is_textual(value))
        return text_hash(value_bytes(value, storage));
    return value.type == TYPE_BOOL && value.boolean ? 1 : 2 + value.type;
}

static bool hash_value(Heap *heap, Value value, int depth, uint64_t *hash) {
    if (depth > VALUE_DEPTH_LIMIT)
        return heap_fail(heap, FAULT_DEPTH);
    *hash = mix(hash_scalar(value));
    uint64_t inner = 0;
    for (uint32_t index = 0; value.type == TYPE_ARRAY && index < value.array->count; index++) {
        if (!hash_value(heap, value.array->items[index], depth + 1, &inner))
            return false;
        *hash = mix(*hash * 3 + inner);
    }
    // A sum, since the entries are in no particular order.
    for (uint32_t index = 0; value.type == TYPE_MAP && index < value.map->count; index++) {
        if (!hash_value(heap, value.map->entries[index].value, depth + 1, &inner))
            return false;
        *hash += mix(inner + string_hash(value.map->entries[index].key));
    }
    return heap_charge(heap, value.type == TYPE_STRING ? 1 + value.string->length / 16 : 1);
}

typedef struct {
    uint32_t hash;
    uint32_t position; // the item's index plus one; 0 in an unused slot
} Slot;

static bool find_by_hash(Heap *heap, const Array *array, Slot *slots, size_t mask, bool *found,
                         uint32_t indexes[2]) {
    for (indexes[1] = 0; indexes[1] < array->count; indexes[1]++) {
        Value item = array->items[indexes[1]];
        uint64_t hash = 0;
        if (!hash_value(heap, item, 0, &hash))
            return false;
        size_t slot = (hash >> 32) & mask;
        for (; slots[slot].position; slot = (slot + 1) & mask) {
            indexes[0] = slots[slot].position - 1;
            if (slots[slot].hash == (uint32_t)hash &&
                !values_equal_exactly(heap, array->items[indexes[0]], item, found))
                return false;
            if (*found)
                return true;
        }
        slots[slot] = (Slot){(uint32_t)hash, indexes[1] + 1};
    }
    return true;
}

static bool find_in_pairs(Heap *heap, const Array *array, bool *found, uint32_t indexes[2]) {
    for (indexes[1] = 1; indexes[1] < array->count; indexes[1]++) {
        for (indexes[0] = 0; indexes[0] < indexes[1]; indexes[0]++) {
            if (!values_equal_exactly(heap, array->items[indexes[0]], array->items[indexes[1]], found))
                return false;
            if (*found)
                return true;
        }
    }
    return true;
}

bool schema_find_repeat(Heap *heap, const Array *array, bool *found, uint32_t indexes[2]) {
    *found = false;
    if (array->count <= LARGEST_COMPARED_IN_PAIRS)
        return find_in_pairs(heap, array, found, indexes);

    size_t capacity = 16;
    while (capacity < (size_t)array->count * 2)
        capacity *= 2;
    Slot *slots = heap_allocate(heap, capacity * sizeof *slots);
    if (!slots)
        return false;
    memset(slots, 0, capacity * sizeof *slots);
    bool searched = find_by_hash(heap, array, slots, capacity - 1, found, indexes);
    heap_free(heap, slots, capacity * sizeof *slots);
    return searched;
}
