// Turns tables of variables into the frozen maps that every attempt shares. A table that only one test has,
// such as its case, is left for that test's attempts to convert, so that a long file of cases is not held
// twice.
#include "run/schedule/preparer.h"

static bool freeze_layer(Preparer *preparer, VariableLayer *layer) {
    Heap *heap = &preparer->run->frozen;
    bool frozen = value_from_data(heap, &layer->table, &layer->map) && value_freeze(heap, layer->map);
    return frozen || out_of_memory(preparer);
}

static bool make_room(Preparer *preparer, Layers layers, Variables *result) {
    if (layers.count == 0)
        return true;
    *result = (Variables){ARENA_NEW(&preparer->run->arena, VariableLayer, layers.count), layers.count};
    return result->layers || out_of_memory(preparer);
}

bool prepare_suite_variables(Preparer *preparer, SuiteState *state, Layers layers, Variables *result) {
    if (!make_room(preparer, layers, result))
        return false;
    for (size_t index = 0; index < layers.count; index++) {
        VariableLayer *layer = &result->layers[index];
        if (!expand_layer(preparer, state, &layers.items[index], &layer->table) ||
            !freeze_layer(preparer, layer))
            return false;
    }
    return true;
}

bool prepare_test_variables(Preparer *preparer, SuiteState *state, const PlannedTest *previous,
                            PlannedTest *planned) {
    Layers layers = planned->test->variables;
    if (!make_room(preparer, layers, &planned->variables))
        return false;

    Layers earlier = previous ? previous->test->variables : (Layers){0};
    for (size_t index = 0; index < layers.count; index++) {
        VariableLayer *layer = &planned->variables.layers[index];
        layer->is_verbatim = layers.items[index].is_verbatim;
        bool is_shared = index < earlier.count && earlier.items[index].table == layers.items[index].table;
        if (is_shared) {
            VariableLayer *original = &previous->variables.layers[index];
            if (original->map.type != TYPE_MAP && !freeze_layer(preparer, original))
                return false;
            *layer = *original;
        } else if (!expand_layer(preparer, state, &layers.items[index], &layer->table)) {
            return false;
        }
    }
    return true;
}

const Data *variables_strongest(const Variables *groups, size_t count, const char *name) {
    for (size_t group = count; group-- > 0;) {
        for (size_t layer = groups[group].count; layer-- > 0;) {
            const Data *value = data_get(&groups[group].layers[layer].table, name);
            if (value)
                return value;
        }
    }
    return NULL;
}

bool refuse_placeholders(Preparer *preparer, SuiteState *state, Variables own) {
    const Variables groups[] = {state->variables, state->overrides, own};
    for (size_t group = 0; nearest_placeholders(state) && group < COUNT_OF(groups); group++) {
        for (size_t layer = 0; layer < groups[group].count; layer++) {
            if (groups[group].layers[layer].is_verbatim)
                continue;
            const Data *table = &groups[group].layers[layer].table;
            for (size_t index = 0; index < table->table.count; index++) {
                const DataMember *member = &table->table.members[index];
                if (placeholder_in(&member->value).length &&
                    variables_strongest(groups, COUNT_OF(groups), member->key.bytes) == &member->value)
                    return fail_without_harness(preparer, "variable", member, state->suite->path,
                                                "set it with --var or --env-file");
            }
        }
    }
    return true;
}
