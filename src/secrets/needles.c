#include "secrets/needles.h"

#define MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

enum { FIRST_CAPACITY = 32 };

void needles_free(Needles *needles) {
    LIST_FREE(&needles->lengths);
    free(needles->keys);
}

static unsigned folded(char byte) {
    return byte == '+' ? ' ' : (unsigned char)byte;
}

static uint64_t hash_of(Text text) {
    uint64_t hash = 0;
    for (size_t i = 0; i < text.length; i++)
        hash = hash * MULTIPLIER + folded(text.bytes[i]);
    return hash;
}

static uint64_t key_of(uint64_t hash, size_t length) {
    uint64_t key = (hash * MULTIPLIER + length) * MULTIPLIER;
    return key ? key : 1;
}

// The slot that holds the key, or the unused one where it belongs.
static uint64_t *find_slot(uint64_t *keys, size_t capacity, uint64_t key) {
    size_t index = (key >> 32) & (capacity - 1);
    while (keys[index] && keys[index] != key)
        index = (index + 1) & (capacity - 1);
    return &keys[index];
}

static bool make_room(Needles *needles) {
    if (needles->count < needles->capacity / 2)
        return true;
    size_t capacity = needles->capacity ? 2 * needles->capacity : FIRST_CAPACITY;
    uint64_t *keys = calloc(capacity, sizeof *keys);
    if (!keys)
        return false;
    for (size_t i = 0; i < needles->capacity; i++)
        if (needles->keys[i])
            *find_slot(keys, capacity, needles->keys[i]) = needles->keys[i];
    free(needles->keys);
    needles->keys = keys;
    needles->capacity = capacity;
    return true;
}

static NeedleLength *group_of(Needles *needles, size_t length) {
    for (size_t i = 0; i < needles->lengths.count; i++)
        if (needles->lengths.items[i].length == length)
            return &needles->lengths.items[i];
    NeedleLength group = {.length = length, .leading_weight = 1};
    for (size_t i = 1; i < length; i++)
        group.leading_weight *= MULTIPLIER;
    return LIST_PUSH(&needles->lengths, group) ? &needles->lengths.items[needles->lengths.count - 1] : NULL;
}

bool needles_add(Needles *needles, Text needle) {
    NeedleLength *group = make_room(needles) ? group_of(needles, needle.length) : NULL;
    if (!group)
        return false;
    unsigned first = folded(needle.bytes[0]);
    group->first_bytes[first / 64] |= UINT64_C(1) << (first % 64);
    uint64_t key = key_of(hash_of(needle), needle.length);
    uint64_t *slot = find_slot(needles->keys, needles->capacity, key);
    needles->count += !*slot;
    *slot = key;
    return true;
}

bool needles_contain(const Needles *needles, Text needle) {
    return needles->count &&
           *find_slot(needles->keys, needles->capacity, key_of(hash_of(needle), needle.length));
}

static void find_of_length(const Needles *needles, const NeedleLength *group, Text text, Spans *found) {
    size_t length = group->length;
    uint64_t hash = hash_of((Text){text.bytes, length - 1});
    for (size_t start = 0; start + length <= text.length; start++) {
        unsigned first = folded(text.bytes[start]);
        hash = hash * MULTIPLIER + folded(text.bytes[start + length - 1]);
        if ((group->first_bytes[first / 64] >> (first % 64) & 1) &&
            *find_slot(needles->keys, needles->capacity, key_of(hash, length)))
            spans_add(found, start, start + length);
        hash -= first * group->leading_weight;
    }
}

void needles_find(const Needles *needles, Text text, Spans *found) {
    for (size_t i = 0; i < needles->lengths.count; i++)
        if (needles->lengths.items[i].length <= text.length)
            find_of_length(needles, &needles->lengths.items[i], text, found);
}
