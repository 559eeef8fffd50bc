#include "lang/compile/index_closures.h"

// What the body of a closure has in it.
typedef struct {
    const Symbol *parameter;
    bool asserts_on_parameter;
    bool may_reach_item; // through `this`, an index or a function
} Survey;

static void survey(const Callables *callables, const Node *node, bool is_in_check, Survey *found) {
    if (!node)
        return;
    bool is_check_statement = node->has_semicolon && yield_of(callables, node) == YIELD_CHECK;
    if (node->begins_check || is_check_statement)
        is_in_check = true;
    if (is_in_check && node->kind == NODE_VARIABLE && node->name == found->parameter)
        found->asserts_on_parameter = true;

    bool calls_out =
        node_is_call(node) && (call_is_action(callables, node) || text_is(node->name->text, "get"));
    if (node->kind == NODE_THIS || node->kind == NODE_INDEX || calls_out)
        found->may_reach_item = true;

    survey(callables, node->value, is_in_check, found);
    survey(callables, node->body, is_in_check, found);
    for (const Node *item = node->items; item; item = item->next)
        survey(callables, item, is_in_check, found);
}

static bool is_named_as_index(const Node *parameter) {
    Text name = parameter->name->text;
    return text_is(name, "i") || text_is(name, "idx") || text_is(name, "index");
}

bool asserts_on_parameter_alone(const Callables *callables, const Node *closure) {
    if (closure->count != 1 || is_named_as_index(closure->items))
        return false;
    Survey found = {closure->items->name};
    survey(callables, closure->body, false, &found);
    return found.asserts_on_parameter && !found.may_reach_item;
}
