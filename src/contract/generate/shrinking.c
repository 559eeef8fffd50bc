#include "contract/generate/shrinking.h"

#include "base/utf8.h"

enum { TRY_LIMIT = 150 };

typedef struct {
    Arena *arena;
    const Variation *variation;
    Data draft; // the smallest so far that fails
    int tries;
} Shrinker;

static bool try_value(Shrinker *shrinker, const Place *place, const Data *value) {
    if (shrinker->tries == TRY_LIMIT)
        return false;
    shrinker->tries++;
    Data smaller = tree_with(shrinker->arena, shrinker->draft, place, value);
    if (shrinker->arena->failed || !shrinker->variation->visit(shrinker->variation->context, &smaller))
        return false;
    shrinker->draft = smaller;
    return true;
}

// The first or the second half of a string or an array. False if it has no halves.
static bool take_half(Arena *arena, Data *value, bool second) {
    if (value->type == DATA_ARRAY && value->array.count > 1) {
        size_t middle = value->array.count / 2;
        value->array.items += second ? middle : 0;
        value->array.count = second ? value->array.count - middle : middle;
        return true;
    }
    if (value->type != DATA_STRING || utf8_count(value->text) < 2)
        return false;
    size_t middle = utf8_offset(value->text, utf8_count(value->text) / 2);
    Text half = second ? text_slice(value->text, middle, SIZE_MAX) : text_slice(value->text, 0, middle);
    *value = tree_string(arena_text(arena, half));
    return true;
}

static void halve(Shrinker *shrinker, const Place *place) {
    for (int side = 0; side < 2;) {
        Data half = *tree_at(&shrinker->draft, place);
        if (!take_half(shrinker->arena, &half, side == 1))
            return;
        side = try_value(shrinker, place, &half) ? 0 : side + 1;
    }
}

static void shrink_place(Shrinker *shrinker, const Place *place) {
    const Data *usual = tree_at(shrinker->variation->baseline, place);
    const Data *current = tree_at(&shrinker->draft, place);
    if (trees_are_equal(usual, current) || try_value(shrinker, place, usual) || !current)
        return;
    // A malformed body is as small as it can be.
    if (place && !text_equals(place->key, DRAFT_MALFORMED))
        halve(shrinker, place);

    Data tree = *tree_at(&shrinker->draft, place);
    for (size_t index = tree_count(&tree); index-- > 0;) {
        Place child = {place, tree.type == DATA_TABLE ? tree.table.members[index].key : (Text){0}, index};
        shrink_place(shrinker, &child);
    }
    bool are_tables = usual && usual->type == DATA_TABLE && tree.type == DATA_TABLE;
    for (size_t index = 0; are_tables && index < usual->table.count; index++)
        if (!data_member(&tree, usual->table.members[index].key))
            shrink_place(shrinker, &(Place){place, usual->table.members[index].key});
}

Data draft_shrink(Arena *arena, const Variation *variation, Data draft) {
    Shrinker shrinker = {arena, variation, draft};
    shrink_place(&shrinker, NULL);
    return shrinker.draft;
}

// Differences

// Returns whether it added anything. The body itself has no name in a path.
static bool add_path(Buffer *out, const Place *place) {
    if (!place)
        return false;
    if (!place->parent) {
        buffer_add(out, text_slice(place->key, 1, SIZE_MAX));
        return place->key.length > 1;
    }
    if (add_path(out, place->parent))
        buffer_add_byte(out, '.');
    buffer_add(out, place->key);
    return true;
}

static const char *words_for_choice(Text key, const Data *value) {
    if (text_equals(key, DRAFT_CHANGED))
        return "(a change before it)";
    if (text_equals(key, DRAFT_CONTENT))
        return "(media type)";
    if (!text_equals(key, DRAFT_MALFORMED))
        return "(body)";
    return value && value->type == DATA_NULL ? "(a multipart form with no boundary)" : "(a malformed body)";
}

static void add_differences(Buffer *out, const Place *place, const Data *usual, const Data *current) {
    if (trees_are_equal(usual, current))
        return;
    bool has_members = current && current->type == DATA_TABLE && (current->table.count > 0 || usual);
    if (!has_members || (usual && usual->type != DATA_TABLE)) {
        buffer_add_string(out, out->length > 0 ? ", " : "");
        if (!add_path(out, place))
            buffer_add_string(out, place ? words_for_choice(place->key, current) : "(body)");
        return;
    }

    for (size_t index = 0; index < current->table.count; index++) {
        const DataMember *member = &current->table.members[index];
        add_differences(out, &(Place){place, member->key}, data_member(usual, member->key), &member->value);
    }
    for (size_t index = 0; usual && index < usual->table.count; index++) {
        const DataMember *member = &usual->table.members[index];
        if (!data_member(current, member->key))
            add_differences(out, &(Place){place, member->key}, &member->value, NULL);
    }
}

Text draft_differences(Arena *arena, const Data *baseline, const Data *draft) {
    Buffer out = {0};
    add_differences(&out, NULL, baseline, draft);
    return arena_take_text(arena, &out);
}
