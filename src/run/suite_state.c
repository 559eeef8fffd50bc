#include "run/suite_state.h"

#include "secrets/names.h"

void suite_state_free(SuiteState *state) {
    placeholders_destroy(state->placeholders);
    LIST_FREE(&state->services);
    secrets_destroy(state->secrets);
}

StageError stage_error_begin(const SuiteState *state, Stage stage, bool aborted_run) {
    return (StageError){
        .stage = stage,
        .suite_path = state->suite->path,
        .suite_title = state->suite->title,
        .aborted_run = aborted_run,
    };
}

// Those of the nearest suite that has run once-a-run hooks, which began with its ancestors'.
static const struct HttpDefaults *inherited_http_defaults(const SuiteState *state) {
    while (state && !state->session)
        state = state->parent;
    return state ? session_http_defaults(state->session) : NULL;
}

SessionOptions suite_state_session_options(const SuiteState *state, const RunOptions *options) {
    return (SessionOptions){
        .suite_path = state->suite->path,
        .memory_limit = options->memory_limit,
        .cookies = state->suite->cookies,
        .update_snapshots = options->update_snapshots,
        .http = &state->http,
        .http_defaults = inherited_http_defaults(state),
        .ports = state->chosen_ports,
        .port_count = state->chosen_port_count,
        .secrets = state->secrets,
        .listed_secrets = state->suite->secrets,
    };
}

static bool add_variables(const Variables *variables, Vm *vm) {
    for (size_t index = 0; index < variables->count; index++)
        if (!vm_add_constants(vm, variables->layers[index].map))
            return false;
    return true;
}

static bool add_exported(const SuiteState *state, Vm *vm) {
    if (state->parent && !add_exported(state->parent, vm))
        return false;
    return state->exported.type != TYPE_MAP || vm_add_constants(vm, state->exported);
}

static bool add_own_layer(const VariableLayer *layer, Session *session) {
    if (layer->map.type == TYPE_MAP)
        return session_add_own_variables(session, layer->map);

    Heap *heap = vm_heap(session_vm(session));
    Value map = value_unit();
    bool added = value_from_data(heap, &layer->table, &map) && session_add_own_variables(session, map);
    value_release(heap, map);
    return added;
}

bool suite_state_add_variables(const SuiteState *state, const Variables *own, Session *session) {
    Vm *vm = session_vm(session);
    if (!add_variables(&state->variables, vm) || !add_exported(state, vm) ||
        !add_variables(&state->overrides, vm))
        return false;
    for (size_t index = 0; own && index < own->count; index++)
        if (!add_own_layer(&own->layers[index], session))
            return false;
    return true;
}

// Secrets

Secrets *suite_state_create_secrets(const SuiteState *state, const Secrets *inherited,
                                    const RunOptions *options) {
    return secrets_create(&(SecretsOptions){
        .inherited = inherited,
        .recent = state->recent_secrets,
        .not_secret = state->suite->not_secret.items,
        .not_secret_count = state->suite->not_secret.count,
        .show = options->show_secrets,
    });
}

// A value that a stronger layer replaces is learnt too: it is no less secret.
static bool learn_variables(SuiteState *state, const Variables *variables, VariableSource source) {
    for (size_t index = 0; index < variables->count; index++)
        if (!secrets_learn_variables(state->secrets, state->suite->secrets, variables->layers[index].map,
                                     source))
            return false;
    return true;
}

// An ancestor has learnt from its `before_all` by name, but this suite may list more.
static bool learn_exported(SuiteState *state) {
    Strings listed = state->suite->secrets;
    for (const SuiteState *outer = state->parent; outer && listed.count > 0; outer = outer->parent)
        if (!secrets_learn_variables(state->secrets, listed, outer->exported, VARIABLE_OF_SCRIPT))
            return false;
    return true;
}

// A service may print what it was given, so with one any sensitive name counts, and not only those that a
// script reads.
static bool learn_setting(SuiteState *state, Text name, Text value) {
    for (size_t index = 0; index < state->suite->secrets.count; index++)
        if (text_is(name, state->suite->secrets.items[index]))
            return secrets_add(state->secrets, value);
    bool is_inferred = state->services.count > 0 && name_is_sensitive(name, NAME_OF_SETTING);
    return !is_inferred || secrets_add_inferred(state->secrets, name, value);
}

static bool learn_settings(SuiteState *state, const Data *table) {
    for (size_t index = 0; index < table->table.count; index++) {
        const DataMember *member = &table->table.members[index];
        if (!learn_setting(state, member->key, member->value.text))
            return false;
    }
    return true;
}

static bool learn_environment(SuiteState *state) {
    for (char **entry = environ; *entry; entry++) {
        Text value = text_of(*entry);
        Text name;
        if (text_split(&value, '=', &name) && value.bytes && !learn_setting(state, name, value))
            return false;
    }

    for (size_t index = 0; index < state->services.count; index++)
        if (!learn_settings(state, state->services.items[index]->harness.environment))
            return false;
    return true;
}

bool suite_state_open_secrets(SuiteState *state, RecentSecrets *recent, const RunOptions *options) {
    const SuiteState *parent = state->parent;
    if (state->services.count > 0 || (parent && parent->recent_secrets))
        state->recent_secrets = recent;
    state->secrets = suite_state_create_secrets(state, parent ? parent->secrets : NULL, options);
    return state->secrets && learn_variables(state, &state->variables, VARIABLE_OF_SUITE) &&
           learn_variables(state, &state->overrides, VARIABLE_OF_OVERRIDE) && learn_exported(state) &&
           learn_environment(state);
}
