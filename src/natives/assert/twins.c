// Each pattern is written out as bytes, its *spelling*, and twins are those with the same. A part that is
// large, or cannot be looked into, is spelt as its address, so one spelling never stands for two patterns.
#include "natives/assert/twins.h"

#include "natives/assert/patterns.h"

// The two limits bound the memory that the spellings take.
enum { SHORTEST_RUN = 16, SPELLING_LIMIT = 1024, GROUP_LIMIT = 4096, BY_ADDRESS = 0xFF };

static void add_number(Buffer *out, uint64_t number) {
    buffer_add(out, (Text){(const char *)&number, sizeof number});
}

// How many bytes or values the object holds. SPELLING_LIMIT, if it cannot be looked into.
static size_t size_of(Value value) {
    switch (value.type) {
    case TYPE_STRING:
    case TYPE_BLOB:
    case TYPE_BIG_INT:
        return value.string->length;
    case TYPE_ARRAY:
        return value.array->count;
    case TYPE_MAP:
        return value.map->count;
    case TYPE_FUNCTION:
        return (size_t)value.closure->capture_count + value.closure->curried_count;
    case TYPE_PATTERN:
        return 1;
    default:
        return SPELLING_LIMIT;
    }
}

// Each level adds bytes, so the limit on those bounds the depth too.
static void spell(Buffer *out, Value value) {
    if (!value_is_object(value)) {
        buffer_add_byte(out, (char)value.type);
        add_number(out, (uint64_t)value.integer);
        return;
    }
    size_t size = size_of(value);
    bool is_text = value.type == TYPE_STRING || value.type == TYPE_BLOB || value.type == TYPE_BIG_INT;
    size_t least_length = is_text ? size : size * sizeof(uint64_t);
    if (out->failed || out->length + least_length >= SPELLING_LIMIT) {
        buffer_add_byte(out, (char)BY_ADDRESS);
        add_number(out, (uintptr_t)value.object);
        return;
    }

    buffer_add_byte(out, (char)value.type);
    add_number(out, size);
    if (is_text) {
        buffer_add(out, value_text(value));
    } else if (value.type == TYPE_ARRAY) {
        for (size_t index = 0; index < size; index++)
            spell(out, value.array->items[index]);
    } else if (value.type == TYPE_MAP) {
        for (size_t index = 0; index < size; index++) {
            spell(out, value_of(value.map->entries[index].key));
            spell(out, value.map->entries[index].value);
        }
    } else if (value.type == TYPE_FUNCTION) {
        add_number(out, (uintptr_t)value.closure->function);
        add_number(out, (uintptr_t)value.closure->home);
        spell(out, value_of(value.closure->name));
        for (size_t index = 0; index < size; index++)
            spell(out, value.closure->values[index]);
    } else if (value.type == TYPE_PATTERN) {
        add_number(out, pattern_of(value)->kind);
        spell(out, pattern_of(value)->argument);
    }
}

typedef struct {
    Table first_by_spelling; // to its entry in `first_twin`
    Arena arena;             // owns the keys
    Buffer spelling;
} Register;

// `entry` holds the pattern's own index, and gets that of an earlier twin if there is one.
static bool enter(Register *known, Heap *heap, Value pattern, uint32_t *entry) {
    buffer_clear(&known->spelling);
    spell(&known->spelling, pattern);
    if (known->spelling.failed)
        return heap_fail(heap, FAULT_MEMORY);

    Text spelling = buffer_text(&known->spelling);
    const uint32_t *first = table_get(&known->first_by_spelling, spelling);
    if (first) {
        *entry = *first;
    } else if (known->first_by_spelling.count < GROUP_LIMIT) {
        Text key = arena_text(&known->arena, spelling);
        if (!key.bytes || !table_put(&known->first_by_spelling, key, entry))
            return heap_fail(heap, FAULT_MEMORY);
    }
    return heap_charge(heap, 1 + (spelling.length / HEAP_GRANULE));
}

bool twins_find(Heap *heap, const Array *patterns, const CandidateRun *runs, uint32_t *first_twin) {
    Register known = {0};
    bool succeeded = true;
    for (uint32_t index = 0; succeeded && index < patterns->count; index++) {
        first_twin[index] = index;
        if (runs[index].count >= SHORTEST_RUN)
            succeeded = enter(&known, heap, patterns->items[index], &first_twin[index]);
    }

    table_free(&known.first_by_spelling);
    arena_free(&known.arena);
    buffer_free(&known.spelling);
    return succeeded;
}
