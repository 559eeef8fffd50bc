#include "run/schedule/prepare.h"

#include "run/schedule/contracts.h"

static Text suite_key(const Suite *const *suite) {
    return (Text){(const char *)suite, sizeof(const Suite *)};
}

// Makes it one of the run's suites.
static bool enlist(Preparer *preparer, const Suite *suite, SuiteState *state) {
    Text key = arena_text(&preparer->run->arena, suite_key(&suite));
    if (key.bytes && LIST_PUSH(&preparer->run->suites, state) && table_put(&preparer->states, key, state))
        return true;
    return out_of_memory(preparer);
}

// Moves over the services that outlived the suite's last state, with the ports and the folder that they use.
static void inherit_services(SuiteState *state, SuiteState *retired) {
    state->placeholders = retired->placeholders;
    state->services = retired->services;
    retired->placeholders = NULL;
    memset(&retired->services, 0, sizeof retired->services);
}

// `retired` is the suite's last state, or NULL. NULL on failure.
static SuiteState *create_state(Preparer *preparer, const Suite *suite, SuiteState *parent,
                                SuiteState *retired) {
    Run *run = preparer->run;
    SuiteState *state = ARENA_NEW(&run->arena, SuiteState, 1);
    if (!state || !LIST_PUSH(&run->live->states, state)) {
        out_of_memory(preparer);
        return NULL;
    }
    *state = (SuiteState){.suite = suite, .run = run, .parent = parent};
    if (parent)
        parent->child_count++;
    if (retired)
        inherit_services(state, retired);

    bool prepared = prepare_harnesses(preparer, state) && prepare_suite_settings(preparer, state) &&
                    prepare_suite_variables(preparer, state, suite->variables, &state->variables) &&
                    prepare_suite_variables(preparer, state, suite->overrides, &state->overrides);
    return prepared ? state : NULL;
}

// Finds the suite's state, or makes it after its ancestors'. NULL on failure.
static SuiteState *prepare_suite(Preparer *preparer, const Suite *suite) {
    SuiteState *state = table_get(&preparer->states, suite_key(&suite));
    if (state)
        return state;
    SuiteState *parent = suite->parent ? prepare_suite(preparer, suite->parent) : NULL;
    if (suite->parent && !parent)
        return NULL;

    state = table_get(&preparer->earlier_states, text_of(suite->path));
    if (!state || state->phase != SUITE_UP)
        state = create_state(preparer, suite, parent, state);
    return state && enlist(preparer, suite, state) ? state : NULL;
}

static bool prepare_test(Preparer *preparer, const PlannedTest *previous, PlannedTest *planned) {
    const Test *test = planned->test;
    SuiteState *state = prepare_suite(preparer, test->suite);
    if (!state)
        return false;
    planned->suite = state;
    if (previous && previous->suite != state)
        previous = NULL;
    return prepare_test_variables(preparer, state, previous, planned) &&
           prepare_test_settings(preparer, state, previous, planned);
}

static bool check_without_harness(Preparer *preparer) {
    Run *run = preparer->run;
    for (size_t index = 0; index < run->suites.count; index++) {
        SuiteState *state = run->suites.items[index];
        if (suite_state_has_hooks(state) && !refuse_placeholders(preparer, state, (Variables){0}))
            return false;
    }
    for (size_t index = 0; index < run->plan.count; index++) {
        const PlannedTest *planned = &run->plan.tests[index];
        if (!refuse_placeholders(preparer, prepare_suite(preparer, planned->test->suite), planned->variables))
            return false;
    }
    return true;
}

static bool prepare_plan(Preparer *preparer, const Test *const *tests, size_t count) {
    const RunOptions *options = preparer->run->options;
    Plan *plan = &preparer->run->plan;
    *plan = (Plan){.tests = ARENA_NEW(&preparer->run->arena, PlannedTest, count + 1), .count = count};
    if (!plan->tests)
        return out_of_memory(preparer);
    for (size_t index = 0; index < count; index++) {
        plan->tests[index].test = tests[index];
        if (!prepare_test(preparer, index > 0 ? &plan->tests[index - 1] : NULL, &plan->tests[index]))
            return false;
    }
    if (options->no_harness && !check_without_harness(preparer))
        return false;
    if (!contracts_prepare(preparer))
        return false;
    for (size_t index = 0; index < preparer->run->suites.count; index++) {
        SuiteState *state = preparer->run->suites.items[index];
        if (!list_ports(preparer, state))
            return false;
        if (!runtime_watch_listed(preparer->run->runtime, state->suite->secrets))
            return out_of_memory(preparer);
    }
    if (options->shuffle)
        plan_shuffle(plan, options->seed);
    return plan_split_phases(plan) || out_of_memory(preparer);
}

bool run_prepare(Run *run, const Test *const *tests, size_t count, Buffer *error) {
    Preparer preparer = {.run = run, .error = error};
    bool indexed = live_suites_index(run->live, &preparer.earlier_states) || out_of_memory(&preparer);
    bool prepared = indexed && prepare_plan(&preparer, tests, count);
    table_free(&preparer.earlier_states);
    table_free(&preparer.states);
    return prepared;
}
