// A recursive descent with one token of lookahead. No function reports failure: after an error the lexer
// gives only the end, every loop stops there, and js_parse discards the tree.
//
// Patterns and an arrow's parameters are read as the expressions that they look like, so `({a, b = 1}) => a`
// needs no second reading. Whoever uses a pattern checks its shape.
#pragma once

#include "import/postman/javascript/lexer.h"

typedef struct {
    JsLexer lexer;
    unsigned depth;
    bool stops_at_in; // in the first part of a `for`
    JsNode spare;     // stands for each node once there is an error
} Parser;

// expressions.c

JsNode *js_parse_assignment(Parser *parser);
JsNode *js_parse_expression(Parser *parser);
JsNode *js_parse_primary(Parser *parser);
JsNode *js_parse_function(Parser *parser);

// statements.c

JsNode *js_parse_block(Parser *parser);

// Tokens and nodes

static inline void fail(Parser *parser, const char *error) {
    js_lexer_fail(&parser->lexer, error);
}

static inline bool at_end(const Parser *parser) {
    return parser->lexer.token.kind == JS_TOKEN_END;
}

static inline bool at(const Parser *parser, const char *spellings) {
    const JsToken *token = &parser->lexer.token;
    return (token->kind == JS_TOKEN_WORD || token->kind == JS_TOKEN_SYMBOL) &&
           word_among(token->text, spellings);
}

static inline Text take(Parser *parser) {
    Text text = parser->lexer.token.text;
    js_lexer_advance(&parser->lexer);
    return text;
}

static inline bool accept(Parser *parser, const char *spelling) {
    if (!at(parser, spelling))
        return false;
    take(parser);
    return true;
}

static inline void fail_unexpected(Parser *parser) {
    if (at(parser, "class import export with"))
        fail(parser, "classes, modules and `with` are not read");
    else
        fail(parser, at_end(parser) ? "the script ends too soon" : "a token is unexpected");
}

static inline void expect(Parser *parser, const char *spelling) {
    if (!accept(parser, spelling))
        fail_unexpected(parser);
}

static inline JsNode *begin(Parser *parser, JsKind kind) {
    JsNode *node = parser->lexer.program.error ? NULL : ARENA_NEW(parser->lexer.arena, JsNode, 1);
    if (!node) {
        fail(parser, "out of memory");
        node = &parser->spare;
    }
    size_t start = parser->lexer.token.start;
    *node = (JsNode){kind, TEXT(""), .start = start, .end = start, .height = 1};
    return node;
}

static inline JsNode *finish(Parser *parser, JsNode *node) {
    node->end = parser->lexer.previous_end;
    return node;
}

static inline JsNode *nothing(Parser *parser) {
    JsNode *node = begin(parser, JS_EMPTY);
    node->start = parser->lexer.previous_end;
    return finish(parser, node);
}

static inline void add(Parser *parser, JsNode *parent, JsNode *child) {
    if (child->height >= JS_NESTING_LIMIT)
        fail(parser, "it nests more than 100 levels deep");
    if (parser->lexer.program.error)
        return;

    if (parent->last)
        parent->last->next = child;
    else
        parent->first = child;
    parent->last = child;
    parent->count++;
    child->parent = parent;
    child->next = NULL;
    if (child->height >= parent->height)
        parent->height = child->height + 1;
}

// Begins a node whose first child has been read.
static inline JsNode *wrap(Parser *parser, JsKind kind, JsNode *child) {
    JsNode *node = begin(parser, kind);
    node->start = child->start;
    add(parser, node, child);
    return finish(parser, node);
}

static inline JsNode *leaf(Parser *parser, JsKind kind) {
    JsNode *node = begin(parser, kind);
    node->number = parser->lexer.token.number;
    node->text = take(parser);
    return finish(parser, node);
}

// Every cycle of calls passes through here, which bounds the C stack.
static inline JsNode *descend(Parser *parser, JsNode *(*parse)(Parser *)) {
    if (parser->depth >= 3 * JS_NESTING_LIMIT) {
        fail(parser, "it nests more than 100 levels deep");
        return nothing(parser);
    }
    parser->depth++;
    JsNode *node = parse(parser);
    parser->depth--;
    return node;
}

// For what stands in brackets, where `in` is an operator again.
static inline JsNode *enclosed(Parser *parser, JsNode *(*parse)(Parser *)) {
    bool stopped_at_in = parser->stops_at_in;
    parser->stops_at_in = false;
    JsNode *node = descend(parser, parse);
    parser->stops_at_in = stopped_at_in;
    return node;
}

static inline bool at_name(const Parser *parser) {
    static const char reserved_words[] =
        "break case catch class const continue debugger default do else enum export "
        "extends finally for if import in instanceof return super switch throw try "
        "var while with";
    return parser->lexer.token.kind == JS_TOKEN_WORD && !at(parser, reserved_words);
}
