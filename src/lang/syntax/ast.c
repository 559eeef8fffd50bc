#include "lang/syntax/ast.h"

const char *operator_spelling(Operator operation) {
    static const char *const spellings[] = {
        [OPERATOR_NONE] = "=",         [OPERATOR_ADD] = "+",
        [OPERATOR_SUBTRACT] = "-",     [OPERATOR_MULTIPLY] = "*",
        [OPERATOR_DIVIDE] = "/",       [OPERATOR_REMAINDER] = "%",
        [OPERATOR_POWER] = "**",       [OPERATOR_SHIFT_LEFT] = "<<",
        [OPERATOR_SHIFT_RIGHT] = ">>", [OPERATOR_BIT_AND] = "&",
        [OPERATOR_BIT_OR] = "|",       [OPERATOR_BIT_XOR] = "^",
        [OPERATOR_RANGE] = "..",       [OPERATOR_INCLUSIVE_RANGE] = "..=",
        [OPERATOR_EQUAL] = "==",       [OPERATOR_NOT_EQUAL] = "!=",
        [OPERATOR_LESS] = "<",         [OPERATOR_LESS_EQUAL] = "<=",
        [OPERATOR_GREATER] = ">",      [OPERATOR_GREATER_EQUAL] = ">=",
        [OPERATOR_AND] = "&&",         [OPERATOR_OR] = "||",
        [OPERATOR_COALESCE] = "??",    [OPERATOR_IN] = "in",
        [OPERATOR_NOT_IN] = "!in",     [OPERATOR_NOT] = "!",
    };
    return spellings[operation];
}

Position node_start(const Node *node) {
    while ((node->kind == NODE_BINARY && operator_short_circuits(node->operation)) ||
           node->kind == NODE_CHAIN)
        node = node->value;
    return node->path ? node->path->position : node->position;
}

const Node *node_last_item(const Node *node) {
    const Node *item = node->items;
    while (item && item->next)
        item = item->next;
    return item;
}

const Node *final_call_of(const Node *expression) {
    const Node *last = expression->kind == NODE_CHAIN ? node_last_item(expression) : expression;
    return node_is_call(last) ? last : NULL;
}

void tree_free(Tree *tree) {
    arena_free(&tree->arena);
    table_free(&tree->symbols);
    LIST_FREE(&tree->doc_lines);
}
