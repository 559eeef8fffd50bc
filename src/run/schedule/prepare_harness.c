// Makes a service of each harness, with its placeholders filled in, and lists the ports of a suite.
#include "run/schedule/preparer.h"

#include "base/path.h"
#include "run/harness/readiness.h"

static bool expand_string(Preparer *preparer, SuiteState *state, const char **string) {
    if (!*string)
        return true;
    Text text = text_of(*string);
    if (!placeholders_expand_text(state->placeholders, &preparer->run->arena, &text, preparer->error))
        return false;
    *string = text.bytes;
    return true;
}

static bool expand_command(Preparer *preparer, SuiteState *state, Strings *command) {
    const char **arguments = ARENA_NEW(&preparer->run->arena, const char *, command->count);
    if (!arguments)
        return out_of_memory(preparer);

    for (size_t index = 0; index < command->count; index++) {
        arguments[index] = command->items[index];
        if (!expand_string(preparer, state, &arguments[index]))
            return false;
    }
    command->items = arguments;
    return true;
}

static bool expand_environment(Preparer *preparer, SuiteState *state, const Data **environment) {
    Arena *arena = &preparer->run->arena;
    Data *copy = ARENA_NEW(arena, Data, 1);
    if (!copy)
        return out_of_memory(preparer);

    *copy = *environment ? **environment : (Data){.type = DATA_TABLE};
    *environment = copy;
    return placeholders_expand_data(state->placeholders, arena, copy, preparer->error);
}

static bool add_service(Preparer *preparer, SuiteState *state, const Harness *written) {
    Arena *arena = &preparer->run->arena;
    Service *service = ARENA_NEW(arena, Service, 1);
    Text directory = arena_text(arena, path_directory(text_of(state->suite->path)));
    if (arena->failed)
        return out_of_memory(preparer);
    service->harness = *written;
    service->directory = directory.bytes;
    service->run = preparer->run;

    Harness *harness = &service->harness;
    bool expanded = expand_command(preparer, state, &harness->command) &&
                    expand_string(preparer, state, &harness->ready.text) &&
                    expand_command(preparer, state, &harness->ready.command) &&
                    expand_string(preparer, state, &harness->log) &&
                    expand_environment(preparer, state, &harness->environment);
    if (!expanded)
        return false;
    return LIST_PUSH(&state->services, service) || out_of_memory(preparer);
}

bool prepare_harnesses(Preparer *preparer, SuiteState *state) {
    Harnesses harnesses = state->suite->harnesses;
    if (harnesses.count == 0)
        return true;
    if (!state->placeholders)
        state->placeholders = placeholders_create(nearest_placeholders(state->parent));
    if (!state->placeholders)
        return out_of_memory(preparer);
    if (preparer->run->options->no_harness)
        return true;

    // Under --watch the first few may be running already.
    for (size_t index = state->services.count; index < harnesses.count; index++)
        if (!add_service(preparer, state, &harnesses.items[index]))
            return false;
    return true;
}

static size_t count_ports(const SuiteState *state) {
    return state->placeholders ? state->placeholders->ports.count : 0;
}

static void list_harness_ports(SuiteState *state, Arena *arena) {
    size_t most = 0;
    for (const SuiteState *owner = state; owner; owner = owner->parent)
        most += count_ports(owner) + owner->services.count;
    HarnessPorts ports = {ARENA_NEW(arena, int, most)};
    if (!ports.items)
        return;

    for (const SuiteState *owner = state; owner; owner = owner->parent) {
        for (size_t index = 0; index < count_ports(owner); index++)
            ports.items[ports.count++] = owner->placeholders->ports.items[index].claim.number;
        for (size_t index = 0; index < owner->services.count; index++) {
            int ready_port = service_ready_port(owner->services.items[index], arena);
            if (ready_port != 0)
                ports.items[ports.count++] = ready_port;
        }
    }
    *state->http.harness_ports = ports;
}

static void list_chosen_ports(SuiteState *state, size_t count, Arena *arena) {
    ChosenPort *ports = ARENA_NEW(arena, ChosenPort, count);
    if (!ports)
        return;

    state->chosen_ports = ports;
    state->chosen_port_count = 0;
    for (const SuiteState *owner = state; owner; owner = owner->parent) {
        for (size_t index = 0; index < count_ports(owner); index++) {
            const Port *port = &owner->placeholders->ports.items[index];
            ports[state->chosen_port_count++] = (ChosenPort){port->claim.number, port->name};
        }
    }
}

bool list_ports(Preparer *preparer, SuiteState *state) {
    if (!nearest_placeholders(state))
        return true;
    size_t count = count_ports(state);
    for (const SuiteState *outer = state->parent; outer; outer = outer->parent)
        count += count_ports(outer);

    // A suite that is up from an earlier pass has its lists, unless a test has named a new port.
    if (state->run != preparer->run && count == state->chosen_port_count)
        return true;

    Arena *arena = &state->run->arena;
    list_harness_ports(state, arena);
    list_chosen_ports(state, count, arena);
    return !arena->failed || out_of_memory(preparer);
}
