#include "lang/compile/absence.h"

bool holds_unit(const Node *node) {
    if (node->kind == NODE_ENTRY)
        return holds_unit(node->value);
    if (node->kind != NODE_ARRAY && node->kind != NODE_MAP)
        return node->kind == NODE_UNIT;
    for (const Node *item = node->items; item; item = item->next)
        if (holds_unit(item))
            return true;
    return false;
}

static bool is_string(const Node *node, const char *text) {
    return node->kind == NODE_STRING && text_is(node->name->text, text);
}

bool names_unit(const Node *node) {
    for (const Node *item = node->kind == NODE_ARRAY ? node->items : NULL; item; item = item->next)
        if (is_string(item, "()"))
            return true;
    return is_string(node, "()") || holds_unit(node);
}

static bool ends_in_call_of(const Node *node, const char *name) {
    const Node *call = final_call_of(node);
    return call && text_is(call->name->text, name);
}

// `of_type("null")`, or a `one_of` that lists that or `()`.
static bool is_null_pattern(const Node *node) {
    if (node->kind != NODE_CALL || node->count != 1)
        return false;
    if (text_is(node->name->text, "of_type"))
        return is_string(node->items, "null");
    if (!text_is(node->name->text, "one_of") || node->items->kind != NODE_ARRAY)
        return false;
    for (const Node *choice = node->items->items; choice; choice = choice->next)
        if (choice->kind == NODE_UNIT || is_null_pattern(choice))
            return true;
    return false;
}

bool expects_absence(const Node *side, const Node *other) {
    bool asks_for_unit_type = ends_in_call_of(side, "type_of") && names_unit(other);
    bool lists_absent_part = side->kind == other->kind && other->constant && holds_unit(other);
    return other->kind == NODE_UNIT || is_null_pattern(other) || asks_for_unit_type || lists_absent_part;
}

static bool compares_with_unit(const Node *node) {
    return node_is_equality(node) &&
           (node->value->kind == NODE_UNIT || node->items->value->kind == NODE_UNIT);
}

bool allows_absence(const Node *binary) {
    if (operator_tests_membership(binary->operation))
        return names_unit(binary->items->value);
    if (binary->operation != OPERATOR_OR)
        return binary->operation == OPERATOR_COALESCE;
    for (const Node *operand = binary->items; operand; operand = operand->next)
        if (compares_with_unit(operand->value))
            return true;
    return compares_with_unit(binary->value);
}
