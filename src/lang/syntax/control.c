// Conditionals, loops and jumps. All but the jumps are expressions too.
#include "lang/syntax/parser.h"

// Takes the keyword that begins a node.
static Node *open_node(Parser *parser, NodeKind kind) {
    Node *node = parser_node(parser, kind);
    parser_advance(parser);
    return node;
}

static Node *parse_condition(Parser *parser) {
    if (parser_sees(parser, TOKEN_LEFT_BRACE))
        return PARSER_FAIL_AT_TOKEN(parser, CAUSE_EXPECTED_OTHER, "Expecting a boolean expression");
    Node *condition = require_bool(parser, parse_nested(parser, parse_expression));
    if (condition && parser_sees(parser, TOKEN_ASSIGN))
        return PARSER_FAIL(parser, parser_position(parser), "Possibly a typo of '=='?");
    return condition;
}

static Node *parse_branch(Parser *parser) {
    Node *branch = parser_node(parser, NODE_BRANCH);
    if (!branch)
        return NULL;
    if (parser_accept(parser, TOKEN_IF)) {
        branch->value = parse_condition(parser);
        if (!branch->value)
            return NULL;
    }
    branch->body = parse_block(parser);
    return branch->body ? branch : NULL;
}

static Node *parse_if(Parser *parser) {
    Appender branches = {parser_node(parser, NODE_IF)};
    do {
        if (!branches.owner || !append(&branches, parse_branch(parser)))
            return NULL;
    } while (branches.last->value && parser_accept(parser, TOKEN_ELSE));
    return branches.owner;
}

static bool is_literal_range(const Node *node) {
    return node_is_range(node) && node->value->kind == NODE_INTEGER &&
           node->items->value->kind == NODE_INTEGER;
}

static bool is_empty_range(const Node *range) {
    int64_t start = range->value->integer;
    int64_t end = range->items->value->integer;
    return range->operation == OPERATOR_RANGE ? start >= end : start > end;
}

static Node *parse_case_pattern(Parser *parser, bool *saw_range) {
    Node *pattern = parse_nested(parser, parse_pattern);
    if (!pattern)
        return NULL;
    if (is_literal_range(pattern)) {
        if (!is_empty_range(pattern))
            *saw_range = true;
        return pattern;
    }
    if (!pattern->constant)
        return PARSER_FAIL(parser, node_start(pattern), "Expecting a literal expression");
    if (*saw_range && (pattern->kind == NODE_INTEGER || pattern->kind == NODE_FLOAT))
        return PARSER_FAIL(parser, pattern->position, "Numeric switch case cannot follow a range case");
    return pattern;
}

static bool parse_case_head(Parser *parser, Node *node, bool *saw_range) {
    if (parser_accept(parser, TOKEN_UNDERSCORE)) {
        if (parser_sees(parser, TOKEN_IF))
            return syntax_error(parser->error, parser_position(parser),
                                "This switch case cannot have a condition");
        return true;
    }
    Appender patterns = {node};
    do {
        if (!append(&patterns, parse_case_pattern(parser, saw_range)))
            return false;
    } while (parser_accept(parser, TOKEN_PIPE));
    if (!parser_accept(parser, TOKEN_IF))
        return true;
    node->value = parse_condition(parser);
    return node->value != NULL;
}

static Node *parse_case(Parser *parser, bool *saw_range) {
    if (parser_sees(parser, TOKEN_END))
        return PARSER_FAIL_AT_TOKEN(parser, CAUSE_EXPECTED_OTHER, "Expecting '}' to end this switch block");
    Node *node = parser_node(parser, NODE_CASE);
    if (!node || !parse_case_head(parser, node, saw_range) ||
        !parser_expect(parser, TOKEN_ARROW, "'=>' in this switch case"))
        return NULL;
    node->body =
        parser_sees(parser, TOKEN_LEFT_BRACE) ? parse_block(parser) : parse_nested(parser, parse_statement);
    if (!node->body)
        return NULL;
    if (parser_accept(parser, TOKEN_COMMA) || parser_sees(parser, TOKEN_RIGHT_BRACE) ||
        statement_ends_itself(node->body))
        return node;
    return PARSER_FAIL_AT_TOKEN(parser, CAUSE_EXPECTED_OTHER,
                                "Expecting ',' to separate the items in this switch block");
}

static Node *parse_switch(Parser *parser) {
    Appender cases = {open_node(parser, NODE_SWITCH)};
    if (!cases.owner)
        return NULL;
    cases.owner->value = parse_nested(parser, parse_expression);
    if (!cases.owner->value || !parser_expect(parser, TOKEN_LEFT_BRACE, "'{' to start a switch block"))
        return NULL;
    for (bool saw_range = false; !parser_accept(parser, TOKEN_RIGHT_BRACE);) {
        if (cases.last && !cases.last->items && !parser_sees(parser, TOKEN_END))
            return PARSER_FAIL(parser, cases.last->position, "Default switch case must be the last");
        if (!append(&cases, parse_case(parser, &saw_range)))
            return NULL;
    }
    return cases.owner;
}

static Node *parse_loop_body(Parser *parser, Node *loop) {
    bool in_loop = parser->in_loop;
    parser->in_loop = true;
    loop->body = parse_block(parser);
    parser->in_loop = in_loop;
    return loop->body ? loop : NULL;
}

static Node *parse_while(Parser *parser) {
    bool has_condition = parser_sees(parser, TOKEN_WHILE);
    Node *loop = open_node(parser, NODE_WHILE);
    if (!loop)
        return NULL;
    if (has_condition) {
        loop->value = parse_condition(parser);
        if (!loop->value)
            return NULL;
    }
    return parse_loop_body(parser, loop);
}

static Node *parse_do(Parser *parser) {
    Node *loop = open_node(parser, NODE_DO);
    if (!loop || !parse_loop_body(parser, loop))
        return NULL;
    loop->until = parser_accept(parser, TOKEN_UNTIL);
    if (!loop->until && !parser_expect(parser, TOKEN_WHILE, "'while' or 'until' for the do statement"))
        return NULL;
    loop->value = parse_condition(parser);
    return loop->value ? loop : NULL;
}

static bool parse_loop_variables(Parser *parser, Node *loop) {
    Appender names = {loop};
    bool has_counter = parser_accept(parser, TOKEN_LEFT_PARENTHESIS);
    if (!append(&names, parse_name(parser, NODE_NAME, "variable")))
        return false;
    if (!has_counter)
        return true;
    if (!parser_expect(parser, TOKEN_COMMA, "',' after the iteration variable name") ||
        !append(&names, parse_name(parser, NODE_NAME, "variable")))
        return false;
    if (names.last->name == loop->items->name)
        return syntax_error(parser->error, names.last->position, "Duplicated variable name: %s",
                            names.last->name->text.bytes);
    return parser_expect(parser, TOKEN_RIGHT_PARENTHESIS, "')' to close the iteration variable");
}

static Node *parse_for(Parser *parser) {
    Node *loop = open_node(parser, NODE_FOR);
    if (!loop || !parse_loop_variables(parser, loop) ||
        !parser_expect(parser, TOKEN_IN, "'in' after the iteration variable"))
        return NULL;
    loop->value = require_iterable(parser, parse_nested(parser, parse_expression));
    return loop->value ? parse_loop_body(parser, loop) : NULL;
}

static Node *(*const control_parsers[TOKEN_KIND_COUNT])(Parser *parser) = {
    [TOKEN_IF] = parse_if,
    [TOKEN_SWITCH] = parse_switch,
    [TOKEN_WHILE] = parse_while,
    [TOKEN_LOOP] = parse_while,
    [TOKEN_DO] = parse_do,
    [TOKEN_FOR] = parse_for,
    [TOKEN_LEFT_BRACE] = parse_block,
};

bool parser_sees_control(const Parser *parser) {
    return control_parsers[parser->lexer.token.kind] != NULL;
}

Node *parse_control(Parser *parser) {
    return control_parsers[parser->lexer.token.kind](parser);
}

static const NodeKind jumps[TOKEN_KIND_COUNT] = {
    [TOKEN_BREAK] = NODE_BREAK,
    [TOKEN_CONTINUE] = NODE_CONTINUE,
    [TOKEN_RETURN] = NODE_RETURN,
    [TOKEN_THROW] = NODE_THROW,
};

bool parser_sees_jump(const Parser *parser) {
    return jumps[parser->lexer.token.kind] != NODE_UNIT;
}

Node *parse_jump(Parser *parser) {
    NodeKind kind = jumps[parser->lexer.token.kind];
    if ((kind == NODE_BREAK || kind == NODE_CONTINUE) && !parser->in_loop)
        return PARSER_FAIL(parser, parser_position(parser),
                           "Break statement should only be used inside a loop");
    Node *jump = open_node(parser, kind);
    if (!jump || kind == NODE_CONTINUE || parser_sees_end_of_expression(parser))
        return jump;
    jump->value = parse_expression(parser);
    return jump->value ? jump : NULL;
}
