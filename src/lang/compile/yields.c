#include "lang/compile/yields.h"

Natives natives_in(const Library *library, const Node *call) {
    Natives natives = {0};
    if (call->path)
        return natives;

    uint32_t count = call->kind == NODE_METHOD ? call->count + 1 : call->count;
    for (const Overload *row = library_find(library, call->name->text); row; row = row->next) {
        if (row->parameter_count != count)
            continue;
        natives.common_flags = natives.exist ? natives.common_flags & row->flags : row->flags;
        natives.exist = true;
        natives.flags |= row->flags;
        natives.result_types |= row->result_types;
        natives.has_message |= row->has_message;
        for (uint32_t index = 0; index < count; index++)
            natives.parameter_types[index] |= row->parameter_types[index];
    }
    return natives;
}

Natives natives_of(const Callables *callables, const Node *call) {
    if (table_get(callables->own_functions, call->name->text))
        return (Natives){0};
    return natives_in(callables->library, call);
}

bool call_is_action(const Callables *callables, const Node *call) {
    Natives natives = natives_of(callables, call);
    return !natives.exist || natives.flags & (NATIVE_ACTS | NATIVE_ENDS | NATIVE_HALTS | NATIVE_FAILS);
}

// What a statement yields

// Whether evaluating it may do something, rather than just compute.
static bool may_act(const Callables *callables, const Node *node) {
    if (!node)
        return false;
    if (node->kind == NODE_ASSIGN || node->kind == NODE_THROW || node->kind == NODE_RETURN)
        return true;
    if (node_is_call(node)) {
        if (call_is_action(callables, node) ||
            natives_of(callables, node).flags & (NATIVE_WRITES | NATIVE_ASSERTS))
            return true;
    }
    for (const Node *item = node->items; item; item = item->next)
        if (may_act(callables, item))
            return true;
    return may_act(callables, node->value) || may_act(callables, node->body);
}

// `ready && start()` is a way to write an `if`.
static bool guards_action(const Callables *callables, const Node *logical) {
    for (const Node *operand = logical->items; operand; operand = operand->next)
        if (may_act(callables, operand))
            return true;
    return false;
}

// `list.some(|item| { print(item); item == last });` is a way to write a loop that stops early.
static bool is_given_work(const Node *call) {
    const Node *closure = node_last_item(call);
    if (!closure || closure->kind != NODE_CLOSURE || closure->body->kind != NODE_BLOCK)
        return false;
    for (const Node *statement = closure->body->items; statement && statement->next;
         statement = statement->next)
        if (statement->kind != NODE_LET)
            return true;
    return false;
}

static Yield yield_of_call(const Callables *callables, const Node *call) {
    Natives natives = natives_of(callables, call);
    if (natives.flags & (NATIVE_WRITES | NATIVE_ASSERTS))
        return YIELD_NOTHING;
    bool is_predicate = natives.result_types == 1U << TYPE_BOOL && !(natives.flags & NATIVE_ACTS);
    return is_predicate && !is_given_work(call) ? YIELD_CHECK : YIELD_VALUE;
}

Yield yield_of(const Callables *callables, const Node *expression) {
    if (expression->constant)
        return YIELD_ANSWER;
    const Node *call = final_call_of(expression);
    if (call)
        return yield_of_call(callables, call);

    switch (expression->kind) {
    case NODE_BINARY:
        if (operator_short_circuits(expression->operation) && guards_action(callables, expression))
            return YIELD_VALUE;
        return YIELD_CHECK;
    case NODE_UNARY:
    case NODE_CHAIN:
    case NODE_VARIABLE:
    case NODE_THIS:
    case NODE_CLOSURE:
        return YIELD_CHECK;
    default:
        return YIELD_VALUE;
    }
}
