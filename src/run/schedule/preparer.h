// What the files that prepare a run share. prepare.c calls the others.
#pragma once

#include "base/table.h"
#include "run/run_state.h"

typedef struct {
    Run *run;
    Table earlier_states; // of the passes of --watch before this one, by path
    Table states;         // by the address of their Suite
    Buffer *error;        // for the reason of any failure
} Preparer;

static inline bool out_of_memory(Preparer *preparer) {
    return fail_out_of_memory(preparer->error);
}

// preparer.c

// Those of the nearest suite that has a harness: this one, else an ancestor. NULL if there is none.
Placeholders *nearest_placeholders(SuiteState *state);
// Copies the layer's table, with its placeholders filled in unless there is --no-harness.
MUST_USE bool expand_layer(Preparer *preparer, SuiteState *state, const Layer *layer, Data *table);
// For a member that still holds a placeholder under --no-harness. `kind` is "variable" or "setting".
bool fail_without_harness(Preparer *preparer, const char *kind, const DataMember *member, const char *path,
                          const char *remedy);

// prepare_variables.c

MUST_USE bool prepare_suite_variables(Preparer *preparer, SuiteState *state, Layers layers,
                                      Variables *result);
// The cases of one test follow one another and have layers in common, which `previous` lets them share. It
// may be NULL.
MUST_USE bool prepare_test_variables(Preparer *preparer, SuiteState *state, const PlannedTest *previous,
                                     PlannedTest *planned);
// The value that scripts will find under `name`, or NULL. `groups` are weakest first.
const Data *variables_strongest(const Variables *groups, size_t count, const char *name);
// Under --no-harness no port is chosen, so a placeholder that nothing replaced would reach the scripts.
MUST_USE bool refuse_placeholders(Preparer *preparer, SuiteState *state, Variables own);

// prepare_settings.c

MUST_USE bool prepare_suite_settings(Preparer *preparer, SuiteState *state);
MUST_USE bool prepare_test_settings(Preparer *preparer, SuiteState *state, const PlannedTest *previous,
                                    PlannedTest *planned);

// prepare_harness.c

MUST_USE bool prepare_harnesses(Preparer *preparer, SuiteState *state);
// Call it once every port is chosen. It tells the suite's HTTP settings, and its snapshots, the ports of its
// harnesses and of its ancestors'.
MUST_USE bool list_ports(Preparer *preparer, SuiteState *state);
