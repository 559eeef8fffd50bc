// Walks declarations, variables, assignments and closures.
#include "lang/check/walker.h"

Declaration *declare_variable(Walker *walker, const Symbol *symbol) {
    Name *name = name_of(walker, symbol);
    Declaration *variable = name ? ARENA_NEW(walker->arena, Declaration, 1) : NULL;
    if (!variable)
        return NULL;
    *variable = (Declaration){.name = name,
                              .earlier = walker->locals,
                              .shadowed = name->declaration,
                              .closure_depth = walker->closure_depth};
    walker->locals = variable;
    name->declaration = variable;
    return variable;
}

static bool at_top_level(const Walker *walker) {
    return walker->block_depth == 1 && walker->closure_depth == 0;
}

void forget_variables(Walker *walker, Declaration *outer) {
    for (; walker->locals != outer; walker->locals = walker->locals->earlier) {
        const Declaration *variable = walker->locals;
        variable->name->declaration = variable->shadowed;
        if (!variable->is_used)
            note_unused_variable(walker, variable, at_top_level(walker));
    }
}

// If the routine turns out to be a step, the steps after it see its top-level variables.
static void leave_for_later_steps(Walker *walker, Declaration *variable) {
    Routine *routine = walker->routine;
    if (variable->constant && !routine->name)
        variable->name->mentions |= MENTION_GLOBAL;

    // The routine may end between two declarations of one name, so a writable one is never replaced.
    const Declaration *earlier = table_get(&routine->variables, variable->name->text);
    if (earlier && !earlier->constant)
        return;
    if (!table_put(&routine->variables, variable->name->text, variable))
        walker->arena->failed = true;
}

void walk_let(Walker *walker, const Node *node) {
    walk_node(walker, node->value, VALUE_KEPT);
    Declaration *variable = declare_variable(walker, node->name);
    if (!variable)
        return;
    variable->constant = node->is_const;
    variable->initial_value = node->value;
    if (at_top_level(walker) && walker->routine->parameter_count == 0)
        leave_for_later_steps(walker, variable);
}

void walk_variable(Walker *walker, const Node *node, Destination destination) {
    if (node->path) {
        add_module_use(walker, node, USE_MODULE_READ);
        return;
    }
    Name *name = name_of(walker, node->name);
    if (!name)
        return;
    if (name->declaration) {
        if (destination != VALUE_DROPPED && destination != VALUE_REFUSED)
            name->declaration->is_used = true;
        return;
    }

    name->mentions |= MENTION_READ;
    // An `eval` earlier in the routine may have declared it.
    if (!walker->routine->has_eval)
        add_use(walker, (Use){.kind = USE_READ, .position = node->position, .name = name});
}

bool may_be_function(const Node *node) {
    if (node->kind == NODE_BINARY)
        return node->operation == OPERATOR_COALESCE;
    return !node->constant && node->kind != NODE_TEMPLATE && node->kind != NODE_ARRAY &&
           node->kind != NODE_MAP && node->kind != NODE_UNARY;
}

// Notes the key that an assignment may store a function under. `this` may be any entry of any map.
static void note_stored_function(Walker *walker, const Node *target) {
    const Node *last = target->kind == NODE_CHAIN ? node_last_item(target) : target;
    if (last->kind == NODE_PROPERTY)
        mention(walker, last->name, MENTION_KEY);
    else if (last->kind == NODE_INDEX)
        mention_computed(walker, last->value, MENTION_KEY);
    else if (last->kind == NODE_THIS)
        walker->outline->mentions_of_any_name |= MENTION_KEY;
}

void walk_assignment(Walker *walker, const Node *node) {
    const Node *target = node->body;
    walk_node(walker, node->value, VALUE_KEPT);
    walk_node(walker, target, VALUE_KEPT);
    if (node->operation == OPERATOR_NONE && may_be_function(node->value))
        note_stored_function(walker, target);

    const Node *root = target->kind == NODE_CHAIN ? target->value : target;
    const Name *name = root->kind == NODE_VARIABLE ? name_of(walker, root->name) : NULL;
    if (name && name->declaration)
        name->declaration->is_reassigned = true;
    if (!name || walker->routine->has_eval)
        return;
    if (root->path || (name->declaration && name->declaration->constant))
        add_use(walker, (Use){.kind = USE_WRITE_FIXED, .position = root->position, .name = name});
    else if (!name->declaration)
        add_use(walker, (Use){.kind = USE_WRITE, .position = root->position, .name = name});
}

Flow flow_of_uncalled_closure(const Walker *walker) {
    Flow flow = walker->flow;
    flow.conditional = true;
    return flow;
}

void walk_closure(Walker *walker, const Node *node, Flow flow, Destination result) {
    Flow outer_flow = walker->flow;
    Destination outer_result = walker->result;
    Declaration *outer_locals = walker->locals;
    if (walker->closure_depth == 0)
        walker->capture_reach = current_reach(walker);

    walker->closure_depth++;
    walker->flow = flow;
    walker->flow.swallows_errors = false; // it may be called after the `try` has ended
    walker->result = result;
    for (const Node *parameter = node->items; parameter; parameter = parameter->next)
        declare_variable(walker, parameter->name);
    walk_body(walker, node->body, result);
    forget_variables(walker, outer_locals);

    walker->closure_depth--;
    walker->flow = outer_flow;
    walker->result = outer_result;
}
