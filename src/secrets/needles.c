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

static uint64_t hash_with(uint64_t hash, char byte) {
    return hash * MULTIPLIER + folded(byte);
}

typedef enum { KEY_OF_NEEDLE, KEY_OF_PREFIX } KeyKind;

static uint64_t key_of(uint64_t hash, size_t length, KeyKind kind) {
    uint64_t key = (hash * MULTIPLIER + 2 * length + kind) * MULTIPLIER;
    return key ? key : 1;
}

// Which bit of `openings` stands for the last four bytes that were shifted into `window`.
static unsigned opening_bit(uint32_t window) {
    return (unsigned)((window * MULTIPLIER) >> 54);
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
    for (size_t index = 0; index < needles->capacity; index++)
        if (needles->keys[index])
            *find_slot(keys, capacity, needles->keys[index]) = needles->keys[index];
    free(needles->keys);
    needles->keys = keys;
    needles->capacity = capacity;
    return true;
}

static bool add_key(Needles *needles, uint64_t key) {
    if (!make_room(needles))
        return false;
    uint64_t *slot = find_slot(needles->keys, needles->capacity, key);
    needles->count += !*slot;
    *slot = key;
    return true;
}

static bool has_key(const Needles *needles, uint64_t key) {
    return needles->count && *find_slot(needles->keys, needles->capacity, key);
}

// How many of the lengths are below `length`.
static size_t count_shorter(const Needles *needles, size_t length) {
    size_t low = 0;
    for (size_t high = needles->lengths.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (needles->lengths.items[middle].length < length)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool add_length(Needles *needles, NeedleLength added) {
    size_t index = count_shorter(needles, added.length);
    if (index < needles->lengths.count && needles->lengths.items[index].length == added.length)
        return true;
    if (!LIST_PUSH(&needles->lengths, added))
        return false;
    NeedleLength *slot = &needles->lengths.items[index];
    memmove(slot + 1, slot, (needles->lengths.count - 1 - index) * sizeof added);
    *slot = added;
    return true;
}

bool needles_add(Needles *needles, Text needle) {
    uint64_t hash = 0;
    uint64_t weight = 1;
    uint32_t window = 0;
    for (size_t length = 1, prefix = SHORTEST_NEEDLE; length <= needle.length; length++) {
        hash = hash_with(hash, needle.bytes[length - 1]);
        weight *= MULTIPLIER;
        if (length <= SHORTEST_NEEDLE)
            window = window << 8 | folded(needle.bytes[length - 1]);
        if (length != prefix)
            continue;
        if (!add_key(needles, key_of(hash, length, KEY_OF_PREFIX)))
            return false;
        prefix *= 2;
    }
    needles->openings[opening_bit(window) / 64] |= UINT64_C(1) << (opening_bit(window) % 64);
    return add_length(needles, (NeedleLength){needle.length, weight}) &&
           add_key(needles, key_of(hash, needle.length, KEY_OF_NEEDLE));
}

// Hashes any stretch of a text in constant time, as long as the stretches only move forward.
typedef struct {
    Text text;
    uint64_t *running; // a ring: for each offset up to `reached`, the hash of a run of bytes that ends there
    size_t mask;
    size_t reached;
} Hasher;

static uint64_t hash_at(Hasher *hasher, size_t start, NeedleLength stretch) {
    uint64_t *running = hasher->running;
    if (hasher->reached < start)
        hasher->reached = start;
    for (size_t at = hasher->reached; at < start + stretch.length; hasher->reached = ++at)
        running[(at + 1) & hasher->mask] = hash_with(running[at & hasher->mask], hasher->text.bytes[at]);
    return running[(start + stretch.length) & hasher->mask] - running[start & hasher->mask] * stretch.weight;
}

// The length of the longest needle at `start`, or 0.
static size_t longest_at(const Needles *needles, Hasher *hasher, size_t start) {
    size_t room = hasher->text.length - start;
    NeedleLength prefix = {SHORTEST_NEEDLE, MULTIPLIER * MULTIPLIER * MULTIPLIER * MULTIPLIER};
    size_t longest = needles->lengths.items[needles->lengths.count - 1].length;
    while (prefix.length <= room && prefix.length <= longest &&
           has_key(needles, key_of(hash_at(hasher, start, prefix), prefix.length, KEY_OF_PREFIX)))
        prefix = (NeedleLength){2 * prefix.length, prefix.weight * prefix.weight};

    for (size_t index = count_shorter(needles, prefix.length <= room ? prefix.length : room + 1);
         index-- > 0;) {
        NeedleLength candidate = needles->lengths.items[index];
        if (has_key(needles, key_of(hash_at(hasher, start, candidate), candidate.length, KEY_OF_NEEDLE)))
            return candidate.length;
    }
    return 0;
}

// The ring holds more than the longest stretch that can be asked for.
static bool hasher_start(Hasher *hasher, const Needles *needles) {
    size_t longest = needles->lengths.items[needles->lengths.count - 1].length;
    while (hasher->mask < longest && hasher->mask < hasher->text.length)
        hasher->mask = 2 * hasher->mask + 1;
    hasher->running = calloc(hasher->mask + 1, sizeof *hasher->running);
    return hasher->running;
}

void needles_find(const Needles *needles, Text text, Spans *found) {
    Hasher hasher = {.text = text};
    uint32_t window = 0;
    for (size_t end = 1; needles->lengths.count && end <= text.length; end++) {
        window = window << 8 | folded(text.bytes[end - 1]);
        unsigned bit = opening_bit(window);
        if (!(needles->openings[bit / 64] >> (bit % 64) & 1) || end < SHORTEST_NEEDLE)
            continue;
        if (!hasher.running && !hasher_start(&hasher, needles)) {
            found->failed = true;
            return;
        }
        size_t start = end - SHORTEST_NEEDLE;
        spans_add(found, start, start + longest_at(needles, &hasher, start));
    }
    free(hasher.running);
}
