#include "run/schedule/preparer.h"

Placeholders *nearest_placeholders(SuiteState *state) {
    while (state && !state->placeholders)
        state = state->parent;
    return state ? state->placeholders : NULL;
}

// What a parent with a harness wrote means that harness's ports, even in a child with a harness of its own.
static Placeholders *placeholders_for_layer(SuiteState *state, const Layer *layer) {
    SuiteState *author = state;
    while (author && !(layer->path && strcmp(author->suite->path, layer->path) == 0))
        author = author->parent;
    Placeholders *placeholders = nearest_placeholders(author);
    return placeholders ? placeholders : nearest_placeholders(state);
}

bool expand_layer(Preparer *preparer, SuiteState *state, const Layer *layer, Data *table) {
    Run *run = preparer->run;
    *table = *layer->table;
    if (run->options->no_harness || layer->is_verbatim)
        return true;
    return placeholders_expand_data(placeholders_for_layer(state, layer), &run->arena, table,
                                    preparer->error);
}

bool fail_without_harness(Preparer *preparer, const char *kind, const DataMember *member, const char *path,
                          const char *remedy) {
    Text placeholder = placeholder_in(&member->value);
    return fail_with(preparer->error,
                     "%s `%s` of %s still holds %.*s, but --no-harness starts no harness; %s", kind,
                     member->key.bytes, path, TEXT_ARGUMENTS(placeholder), remedy);
}
