// Walks calls and chains.
#include "lang/check/walker.h"

Intrinsic intrinsic_of(const Node *call) {
    if (call->path)
        return INTRINSIC_NONE;
    return intrinsic_find(call->name->text, call->kind == NODE_METHOD ? call->count + 1 : call->count);
}

Natives natives_for(const Walker *walker, const Node *call) {
    if (intrinsic_of(call))
        return (Natives){.exist = true};
    if (outline_function(walker->outline, call->name->text, call->count))
        return (Natives){0};
    return natives_in(walker->callables.library, call);
}

// `index` counts a method's receiver as 0.
static Destination destination_of_argument(const Walker *walker, const Natives *natives, uint32_t index) {
    bool has_signature = natives->result_types != 0;
    if (has_signature && !(natives->parameter_types[index] & walker->request_types))
        return VALUE_REFUSED;
    return VALUE_KEPT;
}

// Whether a method follows a call that builds a request, and requests have it only with other arguments, as
// in `post(url).send(body)`. The native that does take those, for a WebSocket, is then not the one that is
// meant.
static bool miscalls_request(const Walker *walker, const Node *previous, const Node *method) {
    if (!node_is_call(previous))
        return false;
    Natives before = natives_for(walker, previous);
    Natives natives = natives_for(walker, method);
    bool is_for_others = natives.parameter_types[0] && !(natives.parameter_types[0] & walker->request_types);
    if (!builds_request(walker, &before) || !is_for_others)
        return false;
    for (const Overload *row = library_find(walker->callables.library, method->name->text); row;
         row = row->next)
        if (row->parameter_count > 0 && row->parameter_types[0] == walker->request_types)
            return true;
    return false;
}

// `previous` is the link before it, or the root of its chain.
static Natives natives_for_method(const Walker *walker, const Node *previous, const Node *method) {
    if (miscalls_request(walker, previous, method))
        return (Natives){0};
    return natives_for(walker, method);
}

// Of the value that a link of a chain is applied to. A request has no properties or items.
static Destination destination_of_receiver(const Walker *walker, const Node *previous, const Node *link) {
    if (link->kind != NODE_METHOD)
        return VALUE_REFUSED;
    Natives natives = natives_for_method(walker, previous, link);
    return destination_of_argument(walker, &natives, 0);
}

static EarlyExit early_exit_of(unsigned flags) {
    if (flags & NATIVE_HALTS)
        return EARLY_EXIT_HALT;
    if (flags & NATIVE_ENDS)
        return EARLY_EXIT_SCRIPT;
    return EARLY_EXIT_NONE;
}

// A string that names a function is as good as a pointer to it.
static void note_named_function(Walker *walker, const Node *argument) {
    if (argument->kind != NODE_STRING)
        return;
    for (const Overload *row = library_find(walker->callables.library, argument->name->text); row;
         row = row->next)
        add_early_exit(walker, early_exit_of(row->flags));
}

// `assert_throws` is the assertion that takes nothing but a function.
static bool awaits_error(const Natives *natives) {
    return natives->flags & NATIVE_ASSERTS && natives->parameter_types[0] == 1U << TYPE_FUNCTION;
}

// Of the result of a closure that is given to these natives. `destination` is that of the call itself.
static Destination destination_of_callback(const Walker *walker, const Node *call, const Natives *natives,
                                           Destination destination) {
    if (natives->flags & NATIVE_DEFERS)
        return VALUE_DROPPED;
    if (natives->flags & NATIVE_INSISTS)
        return VALUE_INSPECTED;

    Text name = call->name->text;
    bool is_loop = text_is(name, "for_each") || (text_is(name, "map") && is_dropped(walker, destination));
    return is_loop ? VALUE_DROPPED : VALUE_CALLED_BACK;
}

// A closure that is written out as the argument of a native.
static void walk_callback(Walker *walker, const Node *call, const Node *closure, const Natives *natives,
                          Destination destination) {
    Flow flow = flow_of_uncalled_closure(walker);
    bool is_sure_to_be_called = natives->flags & (NATIVE_DEFERS | NATIVE_INSISTS) || awaits_error(natives);
    // A method may turn out to be an entry of a map.
    if (is_sure_to_be_called && call->kind == NODE_CALL) {
        add_use(walker, (Use){.kind = USE_CALLBACK, .name = name_of(walker, call->name)});
        flow = walker->flow;
    }
    if (awaits_error(natives))
        flow.awaits_error = true;
    walk_closure(walker, closure, flow, destination_of_callback(walker, call, natives, destination));
    note_callback(walker, call, closure);
}

static void walk_arguments(Walker *walker, const Node *call, const Natives *natives,
                           Destination destination) {
    // As in the VM, a first argument that is a variable is read after the others.
    const Node *read_last = NULL;
    if (call->kind == NODE_CALL && call->items && call->items->kind == NODE_VARIABLE)
        read_last = call->items;

    uint32_t index = call->kind == NODE_METHOD ? 1 : 0;
    for (const Node *argument = call->items; argument; argument = argument->next, index++) {
        if (argument == read_last)
            continue;
        if (argument->kind == NODE_CLOSURE && natives->exist)
            walk_callback(walker, call, argument, natives, destination);
        else
            walk_node(walker, argument, destination_of_argument(walker, natives, index));
        if (natives->flags & NATIVE_CALLS_BACK)
            note_named_function(walker, argument);
    }
    if (read_last)
        walk_node(walker, read_last, destination_of_argument(walker, natives, 0));
}

// Intrinsics are the built-ins that reach into the VM. Each makes some names or calls impossible to follow.
static void note_intrinsic(Walker *walker, const Node *call) {
    Intrinsic intrinsic = intrinsic_of(call);
    const Node *first = call->items;
    if (intrinsic == INTRINSIC_CALL) {
        add_use(walker, (Use){.kind = USE_POINTER_CALL});
    } else if (intrinsic == INTRINSIC_EVAL) {
        walker->routine->has_eval = true;
        walker->outline->mentions_of_any_name |=
            MENTION_READ | MENTION_KEY | MENTION_LENT_SCOPE | MENTION_ALIAS;
        add_early_exit(walker, EARLY_EXIT_HALT);
    } else if (intrinsic == INTRINSIC_FN && first && first->kind == NODE_STRING) {
        note_named_function(walker, first);
    } else if (intrinsic == INTRINSIC_FN) {
        walker->outline->early_exit_in_functions = EARLY_EXIT_HALT;
    } else if (intrinsic == INTRINSIC_IS_DEF_VAR && first) {
        mention_computed(walker, first, MENTION_PROBED_VARIABLE);
    } else if (intrinsic == INTRINSIC_IS_DEF_FN && first) {
        // With three arguments, the first is the type of `this`.
        mention_computed(walker, call->count == 3 ? first->next : first, MENTION_PROBED_FUNCTION);
    }
}

// A native may be handed a function that is not written out: to call it, or as in `map.set(key, function)`.
static void note_function_arguments(Walker *walker, const Node *call, const Natives *natives) {
    const Node *before_last = NULL;
    const Node *last = call->items;
    for (; last && last->next; last = last->next)
        before_last = last;

    bool ends_in_closure = last && last->kind == NODE_CLOSURE;
    if (natives->flags & NATIVE_CALLS_BACK && !ends_in_closure)
        add_use(walker, (Use){.kind = USE_POINTER_CALL});
    if (before_last && text_is(call->name->text, "set") && may_be_function(last))
        mention_computed(walker, before_last, MENTION_KEY);
}

static void mention_call(Walker *walker, const Node *call, Destination destination) {
    unsigned mentions = walker->flow.guarded ? MENTION_TRIED : MENTION_CALLED;
    if (call->kind == NODE_CALL && call->in_caller_scope)
        mentions |= MENTION_LENT_SCOPE;
    if (is_dropped(walker, destination))
        mentions |= MENTION_DROPPED;
    mention(walker, call->name, mentions);
}

// Once its arguments and its receiver have been walked. `whole` is its chain, or else the call itself.
static void note_call(Walker *walker, const Node *call, const Node *whole, const Natives *natives,
                      Destination destination) {
    bool is_method = call->kind == NODE_METHOD;
    const Node *receiver = is_method && call == whole->items ? whole->value : NULL;
    mention_call(walker, call, destination);
    note_assertion(walker, call, receiver, natives);
    bool is_failing_exit = note_failing_exit(walker, call, natives);

    if (call->path)
        add_module_use(walker, call, USE_MODULE_CALL);
    else if (intrinsic_of(call))
        note_intrinsic(walker, call);
    else
        add_use(walker, (Use){.kind = is_method ? USE_METHOD : USE_CALL,
                              .early_exit = is_failing_exit ? EARLY_EXIT_NONE : early_exit_of(natives->flags),
                              .position = call->position,
                              .name = name_of(walker, call->name),
                              .count = call->count,
                              .has_native = natives->exist});
    note_function_arguments(walker, call, natives);

    // As after a `throw`, the rest of the block never runs.
    if (natives->flags & NATIVE_FAILS || is_failing_exit)
        walker->flow.conditional = true;
    // So that `assert_throws(|| get(url).sned())` is an error, a request that is built on is taken not to
    // throw.
    bool is_built_on = builds_request(walker, natives) && destination == VALUE_KEPT;
    if (!is_built_on)
        pass_possible_error(walker);
    note_result(walker, call, whole, destination);
}

void walk_call(Walker *walker, const Node *node, Destination destination) {
    Natives natives = natives_for(walker, node);
    walk_arguments(walker, node, &natives, destination);
    note_call(walker, node, node, &natives, destination);
}

// Of the value that a link gives. `of_chain` is that of the whole.
static Destination destination_of_link(const Walker *walker, const Node *link, Destination of_chain) {
    return link->next ? destination_of_receiver(walker, link, link->next) : of_chain;
}

// As in the VM, every index and argument is evaluated first, then the chain's root, and then its links are
// applied. In both passes, all that follows a `?.` may be skipped.
void walk_chain(Walker *walker, const Node *node, Destination destination) {
    Destination root_destination = destination_of_receiver(walker, node->value, node->items);
    bool conditional = walker->flow.conditional;
    for (const Node *link = node->items; link; link = link->next) {
        walker->flow.conditional |= link->optional;
        if (link->kind == NODE_INDEX) {
            walk_node(walker, link->value, VALUE_KEPT);
        } else if (link->kind == NODE_METHOD) {
            Natives natives = natives_for(walker, link);
            walk_arguments(walker, link, &natives, destination_of_link(walker, link, destination));
        }
    }
    walker->flow.conditional = conditional;

    walk_node(walker, node->value, root_destination);
    const Node *previous = node->value;
    for (const Node *link = node->items; link; previous = link, link = link->next) {
        walker->flow.conditional |= link->optional;
        if (link->kind == NODE_METHOD) {
            Natives natives = natives_for_method(walker, previous, link);
            note_call(walker, link, node, &natives, destination_of_link(walker, link, destination));
        } else {
            note_property(walker, node, link);
            pass_possible_error(walker);
        }
    }
    walker->flow.conditional = conditional;
}

// `item in container` calls `contains`, which a script may define.
void walk_membership(Walker *walker, const Node *operand) {
    add_use(walker, (Use){.kind = USE_CALL,
                          .position = operand->position,
                          .name = name_from_text(walker, TEXT("contains")),
                          .count = 2,
                          .has_native = true});
}
