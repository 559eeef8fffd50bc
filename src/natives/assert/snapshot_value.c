// One walk makes a copy of a value, in which ignored paths and secrets are replaced.
//
// Comparing with a file is harder than writing one, because the file may hold a secret as `***` or, if an
// earlier release wrote it, as it is. So the walk goes down the stored value too, and gives each string its
// *counterpart* there. A string that agrees with its counterpart is replaced by that, and an ordinary
// comparison does the rest:
//
//     actual "Bearer abc123"   stored "Bearer ***"      becomes "Bearer ***"      equal
//     actual "Bearer abc123"   stored "Bearer abc123"   becomes "Bearer abc123"   equal
//     actual "Bearer abc123"   stored "Bearer xyz789"   becomes "Bearer ***"      differs
#include "natives/assert/snapshot_value.h"

#include "base/dotted_path.h"
#include "natives/assert/snapshot_text.h"
#include "secrets/names.h"

#define IGNORED "<ignored>"

// A key, or with NULL bytes an index.
typedef struct {
    Text key;
    uint32_t index;
} PathStep;

typedef struct {
    Heap *heap;
    const Session *session;
    const Array *ignored;
    bool drops_ignored_keys;
    bool uses_stand_ins;
    Buffer shown;  // a number's digits
    Buffer masked; // the text at hand, with its stand-ins
    StandIns stand_ins;
    int depth;
    PathStep steps[VALUE_DEPTH_LIMIT]; // the way to the value at hand
} Preparation;

// `counterpart` is what the snapshot has at the same place, or unit.
static bool prepare(Preparation *preparation, Value value, Value counterpart, Value *result);

static bool step_fits(PathStep step, Text segment) {
    uint64_t index;
    if (text_is(segment, "*"))
        return true;
    return step.key.bytes ? text_equals(step.key, segment)
                          : dotted_path_index(segment, &index) && index == step.index;
}

static bool is_at(const Preparation *preparation, Text path) {
    Text segment;
    for (int index = 0; index < preparation->depth; index++)
        if (!dotted_path_next(&path, &segment) || !step_fits(preparation->steps[index], segment))
            return false;
    return !dotted_path_next(&path, &segment);
}

static bool is_ignored(const Preparation *preparation) {
    for (uint32_t index = 0; index < preparation->ignored->count; index++)
        if (is_at(preparation, value_text(preparation->ignored->items[index])))
            return true;
    return false;
}

// Whether the text at hand is secret for its place. Directly under a sensitive name anything is. Deeper down
// only a known word is, since a list there may be a refusal's.
static bool is_credential(const Preparation *preparation, Text text) {
    const Secrets *secrets = preparation->session->options.secrets;
    bool is_known_word = text.length > 0 && secrets_word_at(secrets, text) == text.length;
    for (int depth = preparation->depth; depth > 0; depth--) {
        Text key = preparation->steps[depth - 1].key;
        if (key.bytes && name_is_sensitive(key, NAME_OF_MEMBER))
            return !is_token_of_text(key, text) && !secrets_exempt_name(secrets, key) &&
                   !secrets_exempt_value(secrets, text);
        if (!is_known_word || (key.bytes && name_is_descriptive(key)))
            return false;
    }
    return false;
}

// Leaves the text with its stand-ins in `masked`.
static bool mask(Preparation *preparation, Text text, bool is_secret) {
    buffer_clear(&preparation->masked);
    if (!stand_ins_find(&preparation->stand_ins, preparation->session, text, is_secret))
        return heap_fail(preparation->heap, FAULT_MEMORY);
    buffer_add_snapshot_text(&preparation->masked, preparation->session, text, &preparation->stand_ins);
    return preparation->masked.failed ? heap_fail(preparation->heap, FAULT_MEMORY)
                                      : heap_charge(preparation->heap, text.length);
}

// A blob is stored as an array of numbers.
static bool holds_bytes(Value stored, Text bytes) {
    if (stored.type != TYPE_ARRAY || stored.array->count != bytes.length)
        return false;
    for (size_t index = 0; index < bytes.length; index++) {
        Value item = stored.array->items[index];
        if (item.type != TYPE_INT || item.integer != (unsigned char)bytes.bytes[index])
            return false;
    }
    return true;
}

// A secret number becomes a string.
static bool prepare_scalar(Preparation *preparation, Value value, Value counterpart, Value *result) {
    bool is_text = value.type == TYPE_STRING || value.type == TYPE_BLOB;
    if (!preparation->uses_stand_ins || (!is_text && !value_is_number(value))) {
        *result = value_retain(value);
        return true;
    }
    buffer_clear(&preparation->shown);
    if (!is_text && !value_display(preparation->heap, value, &preparation->shown))
        return false;
    Text text = is_text ? value_text(value) : buffer_text(&preparation->shown);
    if (!mask(preparation, text, is_credential(preparation, text)))
        return false;

    // Equal text is not enough, or the number 1 would pass for the string "1".
    bool may_agree = counterpart.type == TYPE_STRING && value.type != TYPE_BLOB &&
                     (is_text || !text_equals(value_text(counterpart), text));
    if (may_agree &&
        stored_text_agrees(preparation->session, value_text(counterpart), text, &preparation->stand_ins)) {
        *result = value_retain(counterpart);
        return true;
    }
    Text masked = buffer_text(&preparation->masked);
    bool is_stored_as_it_is = false;
    if (value.type == TYPE_BLOB)
        is_stored_as_it_is = holds_bytes(counterpart, text);
    else if (value_is_number(value) && value_is_number(counterpart))
        is_stored_as_it_is = number_order_exactly(value, counterpart) == ORDER_EQUAL;
    if (text_equals(masked, text) || is_stored_as_it_is) {
        *result = value_retain(value);
        return true;
    }
    return value.type == TYPE_BLOB ? blob_new(preparation->heap, masked, result)
                                   : string_new_repaired(preparation->heap, masked, result);
}

static bool prepare_array(Preparation *preparation, const Array *array, Value counterpart, Value *result) {
    Heap *heap = preparation->heap;
    if (!array_new(heap, array->count, result))
        return false;
    for (uint32_t index = 0; index < array->count; index++) {
        preparation->steps[preparation->depth - 1] = (PathStep){.index = index};
        bool has_counterpart = counterpart.type == TYPE_ARRAY && index < counterpart.array->count;
        Value stored = has_counterpart ? counterpart.array->items[index] : value_unit();
        if (!array_push(heap, result->array, value_unit()) ||
            !prepare(preparation, array->items[index], stored, &result->array->items[index]))
            return false;
    }
    return true;
}

// Makes the key that `map` gets for `key`. Keys that masking makes alike are numbered, so that no entry is
// lost.
static bool prepare_key(Preparation *preparation, const Map *map, String *key, Value counterpart,
                        Value *result) {
    if (!preparation->uses_stand_ins || (counterpart.type == TYPE_MAP && map_find(counterpart.map, key))) {
        *result = value_retain(value_of(key));
        return true;
    }
    Buffer *masked = &preparation->masked;
    if (!mask(preparation, string_text(key), false))
        return false;
    size_t length = masked->length;
    for (int number = 2; !masked->failed && map_find_text(map, buffer_text(masked)); number++) {
        buffer_truncate(masked, length);
        buffer_printf(masked, " (%d)", number);
        if (!heap_charge(preparation->heap, 1))
            return false;
    }
    return masked->failed ? heap_fail(preparation->heap, FAULT_MEMORY)
                          : string_new_repaired(preparation->heap, buffer_text(masked), result);
}

static bool prepare_entry(Preparation *preparation, MapEntry entry, Value counterpart, Map *result) {
    Value key = value_unit();
    Value *slot = NULL;
    const Value *stored = NULL;
    if (prepare_key(preparation, result, entry.key, counterpart, &key)) {
        slot = map_slot(preparation->heap, result, key.string);
        stored = counterpart.type == TYPE_MAP ? map_find(counterpart.map, key.string) : NULL;
    }
    value_release(preparation->heap, key);
    if (!slot)
        return false;
    value_release(preparation->heap, value_take(slot));
    return prepare(preparation, entry.value, stored ? *stored : value_unit(), slot);
}

static bool prepare_map(Preparation *preparation, Map *map, Value counterpart, Value *result) {
    if (!map_sort(preparation->heap, map) || !map_new(preparation->heap, map->count, result))
        return false;
    for (uint32_t index = 0; index < map->count; index++) {
        MapEntry entry = map->entries[index];
        preparation->steps[preparation->depth - 1] = (PathStep){.key = string_text(entry.key)};
        bool is_dropped = preparation->drops_ignored_keys && is_ignored(preparation);
        if (!is_dropped && !prepare_entry(preparation, entry, counterpart, result->map))
            return false;
    }
    return true;
}

static bool prepare(Preparation *preparation, Value value, Value counterpart, Value *result) {
    if (!heap_charge(preparation->heap, 1 + preparation->ignored->count))
        return false;
    if (is_ignored(preparation))
        return string_new(preparation->heap, TEXT(IGNORED), result);
    if (value.type != TYPE_ARRAY && value.type != TYPE_MAP)
        return prepare_scalar(preparation, value, counterpart, result);
    if (preparation->depth == VALUE_DEPTH_LIMIT)
        return heap_fail(preparation->heap, FAULT_DEPTH);

    preparation->depth++;
    bool prepared = value.type == TYPE_ARRAY ? prepare_array(preparation, value.array, counterpart, result)
                                             : prepare_map(preparation, value.map, counterpart, result);
    preparation->depth--;
    return prepared;
}

static bool prepare_whole(Call *call, Preparation *preparation, Value value, Value counterpart,
                          Value *result) {
    preparation->heap = call->heap;
    preparation->session = call_session(call);
    preparation->masked = heap_buffer(call->heap);
    bool prepared = prepare(preparation, value, counterpart, result);
    buffer_free(&preparation->shown);
    buffer_free(&preparation->masked);
    stand_ins_free(&preparation->stand_ins);
    return prepared;
}

bool snapshot_to_store(Call *call, Value value, const Array *ignored, Value *result) {
    Preparation preparation = {.ignored = ignored, .uses_stand_ins = true};
    return prepare_whole(call, &preparation, value, value_unit(), result);
}

bool snapshot_to_expect(Call *call, Value stored, const Array *ignored, Value *result) {
    Preparation preparation = {.ignored = ignored, .drops_ignored_keys = true};
    return prepare_whole(call, &preparation, stored, value_unit(), result);
}

bool snapshot_to_compare(Call *call, Value value, Value expected, const Array *ignored, Value *result) {
    Preparation preparation = {.ignored = ignored, .drops_ignored_keys = true, .uses_stand_ins = true};
    return prepare_whole(call, &preparation, value, expected, result);
}
