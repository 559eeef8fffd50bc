// Which of the known things' ids a request gets.
#include "natives/generate/campaign.h"

static const Data *id_of(const Thing *thing) {
    return &thing->path.array.items[thing->path.array.count - 1];
}

Thing *thing_find(Campaign *campaign, const Kind *kind, bool only_own) {
    for (size_t index = campaign->thing_count; index-- > 0;) {
        Thing *thing = &campaign->things[index];
        if (thing->kind == kind && !thing->is_gone && (thing->is_own || !only_own))
            return thing;
    }
    return NULL;
}

Data draft_without_path_ids(Arena *arena, const Callee *callee, Data draft) {
    for (size_t index = 0; index < callee->need_count; index++)
        if (callee->needs[index].is_in_path)
            draft = tree_with_member(arena, draft, callee->needs[index].key, NULL);
    return draft;
}

static void add_id(Attempt *attempt, KnownIds *ids, Text key, const Data *id, size_t variable_index) {
    ids->known = tree_with_member(&attempt->arena, ids->known, key, id);
    Data stand_in = stand_in_for_thing(&attempt->arena, variable_index, id);
    ids->stand_ins = tree_with_member(&attempt->arena, ids->stand_ins, key,
                                      variable_index < THING_LIMIT ? &stand_in : NULL);
}

// The index of the thing whose variable holds that parameter of the path. THING_LIMIT if there is none.
static size_t variable_of(const Campaign *campaign, const Thing *thing, size_t parameter) {
    for (size_t index = (size_t)(thing - campaign->things) + 1; index-- > 0;) {
        const Thing *other = &campaign->things[index];
        if (other->has_variable && other->path.array.count == parameter + 1 &&
            trees_are_equal(id_of(other), &thing->path.array.items[parameter]))
            return index;
    }
    return THING_LIMIT;
}

// An id means the thing only under the path at which it was found. Under `/dogs`, that of a cat is a
// stranger's.
static bool is_under_same_path(const Campaign *campaign, const Attempt *attempt, const Thing *thing) {
    const Target *target = &attempt->callee->target;
    for (size_t index = 0; index + 1 < thing->path.array.count; index++) {
        const RequestInput *input = &target->inputs[index];
        const Data *given = data_member(campaign->rules.fixed, input->parameter.name);
        if (!given && input_is_choice(input))
            given = data_member(&attempt->draft, input->key);
        if (given && !trees_are_equal(given, &thing->path.array.items[index]))
            return false;
    }
    return true;
}

static void add_path_ids(const Campaign *campaign, Attempt *attempt, KnownIds *ids, const Thing *thing) {
    const Target *target = &attempt->callee->target;
    size_t count = thing->path.array.count;
    if (count > target->path_input_count ||
        (!attempt->thing && !is_under_same_path(campaign, attempt, thing)))
        return;
    for (size_t index = 0; index < count; index++)
        add_id(attempt, ids, target->inputs[index].key, &thing->path.array.items[index],
               variable_of(campaign, thing, index));

    // A change must not rename the thing, or it could not be found to be deleted.
    bool is_change = paths_are_alike(target->operation->path, thing->kind->path);
    if (is_change && thing->property.length > 0)
        add_id(attempt, ids, ARENA_JOIN(&attempt->arena, DRAFT_BODY, thing->property), id_of(thing),
               variable_of(campaign, thing, count - 1));
}

KnownIds things_ids(Campaign *campaign, Attempt *attempt) {
    KnownIds ids = {{DATA_TABLE}, {DATA_TABLE}};
    const Callee *callee = attempt->callee;
    bool writes = operation_writes(callee->target.operation);
    for (size_t index = 0; index < callee->need_count; index++) {
        const Need *need = &callee->needs[index];
        const Thing *thing = thing_find(campaign, need->kind, writes);
        // What is being created must get an id of its own.
        if (!thing || (need->kind->is_busy && need->is_in_path))
            continue;
        if (need->is_in_path)
            add_path_ids(campaign, attempt, &ids, thing);
        else
            add_id(attempt, &ids, need->key, id_of(thing),
                   variable_of(campaign, thing, thing->path.array.count - 1));
    }
    if (attempt->thing)
        add_path_ids(campaign, attempt, &ids, attempt->thing);
    return ids;
}
