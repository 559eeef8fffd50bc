// Walks statements and expressions, and keeps track of how sure it is that a run gets to each.
//
// A `throw` that a run may not get to casts no doubt on what follows it, since a run that ends well did not
// take it. A `return` or a `break` does.
#include "lang/check/walker.h"

void pass_possible_error(Walker *walker) {
    if (walker->flow.awaits_error)
        walker->flow.may_have_ended = true;
}

static void walk_statement(Walker *walker, const Node *statement, Destination destination) {
    walk_node(walker, statement, destination);
    note_statement(walker, statement, destination);
    pass_possible_error(walker);
}

void walk_body(Walker *walker, const Node *body, Destination destination) {
    Declaration *outer = walker->locals;
    walker->block_depth++;
    if (body->kind == NODE_BLOCK) {
        // A block's value is that of its last statement, with or without a semicolon.
        for (const Node *item = body->items; item; item = item->next)
            walk_statement(walker, item, item->next ? VALUE_DROPPED : destination);
    } else {
        walk_statement(walker, body, destination);
    }
    forget_variables(walker, outer);
    walker->block_depth--;
}

// Branches, or cases. Only the first `if`'s condition is sure to be evaluated.
static void walk_alternatives(Walker *walker, const Node *node, Destination destination) {
    bool conditional = walker->flow.conditional;
    walker->flow.conditional |= node->kind == NODE_SWITCH;
    for (const Node *alternative = node->items; alternative; alternative = alternative->next) {
        walk_node(walker, alternative->value, VALUE_KEPT);
        walker->flow.conditional = true;
        walk_body(walker, alternative->body, destination);
    }
    walker->flow.conditional = conditional;
}

// Whether it is written out as an array or a range that is not empty.
static bool has_items(const Node *sequence) {
    if (sequence->kind == NODE_ARRAY)
        return sequence->count > 0;
    if (!node_is_range(sequence))
        return false;

    const Node *from = sequence->value;
    const Node *to = sequence->items->value;
    if (from->kind != NODE_INTEGER || to->kind != NODE_INTEGER)
        return false;
    if (sequence->operation == OPERATOR_RANGE)
        return from->integer < to->integer;
    return from->integer <= to->integer;
}

// Whether its body is sure to run at least once.
static bool takes_a_turn(const Node *loop) {
    if (loop->kind == NODE_FOR)
        return has_items(loop->value);
    const Node *condition = loop->value;
    bool is_endless = !condition || (condition->kind == NODE_BOOL && condition->integer);
    return loop->kind == NODE_DO || is_endless;
}

static void walk_loop(Walker *walker, const Node *node) {
    if (node->kind != NODE_DO)
        walk_node(walker, node->value, VALUE_KEPT);
    Declaration *outer = walker->locals;
    Flow before = walker->flow;
    for (const Node *name = node->items; name; name = name->next)
        declare_variable(walker, name->name);
    walker->flow.conditional |= !takes_a_turn(node);
    walk_body(walker, node->body, VALUE_DROPPED);
    forget_variables(walker, outer);

    // A `break` casts doubt on the condition of a `do`, but not on what follows the loop.
    walker->flow.conditional |= walker->flow.may_have_left_loop;
    walker->flow.may_have_left_loop = before.may_have_left_loop;
    if (node->kind == NODE_DO)
        walk_node(walker, node->value, VALUE_KEPT);
    walker->flow.conditional = before.conditional;
}

static void walk_try(Walker *walker, const Node *node, Destination destination) {
    Declaration *outer = walker->locals;
    Flow before = walker->flow;
    walker->flow.guarded = true;
    walker->flow.swallows_errors = note_try(walker, node);
    walk_body(walker, node->body, destination);

    walker->flow.guarded = before.guarded;
    walker->flow.swallows_errors = before.swallows_errors;
    walker->flow.conditional = true;
    if (node->items)
        declare_variable(walker, node->items->name);
    walk_body(walker, node->value, VALUE_DROPPED);
    forget_variables(walker, outer);
    walker->flow.conditional = before.conditional;
}

static Destination destination_of_jump(const Walker *walker, const Node *jump) {
    if (jump->kind != NODE_RETURN)
        return VALUE_KEPT;
    // What a closure returns in so many words is not taken for a check.
    return walker->result == VALUE_DROPPED ? VALUE_INSPECTED : walker->result;
}

static void walk_jump(Walker *walker, const Node *node) {
    walk_node(walker, node->value, destination_of_jump(walker, node));

    // The rest of this block never runs. The branch around it takes that back when it ends, but not the
    // others.
    walker->flow.conditional = true;
    if (node->kind == NODE_RETURN)
        walker->flow.may_have_ended = true;
    if (node->kind == NODE_BREAK || node->kind == NODE_CONTINUE)
        walker->flow.may_have_left_loop = true;
}

// `item in container` evaluates the container first; all other operators go from left to right.
static void walk_operation(Walker *walker, const Node *node) {
    bool conditional = walker->flow.conditional;
    if (!operator_tests_membership(node->operation))
        walk_node(walker, node->value, VALUE_KEPT);
    walker->flow.conditional |= operator_short_circuits(node->operation);
    for (const Node *operand = node->items; operand; operand = operand->next)
        walk_node(walker, operand->value, VALUE_KEPT);
    if (operator_tests_membership(node->operation)) {
        walk_node(walker, node->value, VALUE_KEPT);
        walk_membership(walker, node);
    }
    walker->flow.conditional = conditional;

    note_operation(walker, node);
    pass_possible_error(walker);
}

// An alias that the file gives to two different modules, or to a computed one, stands for no known import.
static void note_alias(Walker *walker, const Symbol *symbol, const Import *import) {
    Name *alias = name_of(walker, symbol);
    if (!alias)
        return;
    if (!(alias->mentions & MENTION_ALIAS))
        alias->import = import;
    else if (!import || !alias->import || !text_equals(alias->import->name, import->name))
        alias->import = NULL;
    alias->mentions |= MENTION_ALIAS;
}

static void walk_import(Walker *walker, const Node *node) {
    Outline *outline = walker->outline;
    walk_node(walker, node->value, VALUE_KEPT);
    const Name *name = node->value->kind == NODE_STRING ? name_of(walker, node->value->name) : NULL;
    Import *import = name ? ARENA_NEW(walker->arena, Import, 1) : NULL;
    if (import) {
        *import = (Import){.next = outline->imports, .name = name->text};
        outline->imports = import;
        add_use(walker, (Use){.kind = USE_IMPORT, .position = node->value->position, .import = import});
    } else {
        // The name is computed, so the module may hold anything.
        outline->mentions_of_any_name |= MENTION_KEY | MENTION_LENT_SCOPE | MENTION_ALIAS;
        add_early_exit(walker, EARLY_EXIT_HALT);
    }
    if (node->name)
        note_alias(walker, node->name, import);
}

static void walk_items(Walker *walker, const Node *node) {
    for (const Node *item = node->items; item; item = item->next) {
        if (item->kind == NODE_ENTRY && may_be_function(item->value))
            mention(walker, item->name, MENTION_KEY);
        walk_node(walker, item->kind == NODE_ENTRY ? item->value : item, VALUE_KEPT);
    }
}

static void walk_export(Walker *walker, const Node *node) {
    walk_node(walker, node->value, VALUE_KEPT);
    mention(walker, node->name, MENTION_EXPORT);
    const Name *variable = name_of(walker, node->value->name);
    if (variable && variable->declaration)
        variable->declaration->is_used = true;
}

void walk_node(Walker *walker, const Node *node, Destination destination) {
    if (!node || walker->arena->failed)
        return;
    switch (node->kind) {
    case NODE_BOOL:
        note_false(walker, node, destination);
        break;
    case NODE_TEMPLATE:
    case NODE_ARRAY:
    case NODE_MAP:
        walk_items(walker, node);
        break;
    case NODE_VARIABLE:
        walk_variable(walker, node, destination);
        break;
    case NODE_CALL:
        walk_call(walker, node, destination);
        break;
    case NODE_UNARY:
        walk_node(walker, node->value, VALUE_KEPT);
        break;
    case NODE_BINARY:
        walk_operation(walker, node);
        break;
    case NODE_CHAIN:
        walk_chain(walker, node, destination);
        break;
    case NODE_CLOSURE:
        // What a callback returns can become any entry of a map.
        if (destination == VALUE_CALLED_BACK)
            walker->outline->mentions_of_any_name |= MENTION_KEY;
        walk_closure(walker, node, flow_of_uncalled_closure(walker), VALUE_CALLED_BACK);
        break;
    case NODE_BLOCK:
        walk_body(walker, node, destination);
        break;
    case NODE_IF:
    case NODE_SWITCH:
        walk_node(walker, node->value, VALUE_KEPT);
        walk_alternatives(walker, node, destination);
        break;
    case NODE_WHILE:
    case NODE_DO:
    case NODE_FOR:
        walk_loop(walker, node);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
    case NODE_RETURN:
    case NODE_THROW:
        walk_jump(walker, node);
        break;
    case NODE_TRY:
        walk_try(walker, node, destination);
        break;
    case NODE_LET:
        walk_let(walker, node);
        break;
    case NODE_ASSIGN:
        walk_assignment(walker, node);
        break;
    case NODE_IMPORT:
        walk_import(walker, node);
        break;
    case NODE_EXPORT:
        walk_export(walker, node);
        break;
    default:
        break;
    }
}
