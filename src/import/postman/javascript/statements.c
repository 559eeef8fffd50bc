// Reads statements, and a whole script.
#include "import/postman/javascript/parser.h"

static JsNode *parse_statement(Parser *parser);

static bool at_statement_end(const Parser *parser) {
    return at_end(parser) || at(parser, "; }") || parser->lexer.token.begins_line;
}

static JsNode *end_statement(Parser *parser, JsNode *node) {
    if (!at_statement_end(parser))
        fail_unexpected(parser);
    accept(parser, ";");
    return finish(parser, node);
}

static void parse_statements(Parser *parser, JsNode *parent) {
    while (!at_end(parser) && !at(parser, "} case default"))
        add(parser, parent, descend(parser, parse_statement));
}

JsNode *js_parse_block(Parser *parser) {
    JsNode *block = begin(parser, JS_BLOCK);
    expect(parser, "{");
    parse_statements(parser, block);
    expect(parser, "}");
    return finish(parser, block);
}

// The body of an `if` or a loop is always a block in the tree.
static JsNode *parse_body(Parser *parser) {
    JsNode *body = descend(parser, parse_statement);
    return body->kind == JS_BLOCK ? body : wrap(parser, JS_BLOCK, body);
}

static JsNode *parse_condition(Parser *parser) {
    expect(parser, "(");
    JsNode *condition = js_parse_expression(parser);
    expect(parser, ")");
    return condition;
}

static JsNode *parse_declaration(Parser *parser) {
    JsNode *declaration = leaf(parser, JS_DECLARATION);
    do {
        if (!at_name(parser) && !at(parser, "[ {"))
            fail_unexpected(parser);
        JsNode *declarator = wrap(parser, JS_DECLARATOR, js_parse_primary(parser));
        add(parser, declarator, accept(parser, "=") ? js_parse_assignment(parser) : nothing(parser));
        add(parser, declaration, finish(parser, declarator));
    } while (accept(parser, ","));
    return finish(parser, declaration);
}

static JsNode *declare_function(Parser *parser, JsNode *function) {
    JsNode *name = begin(parser, JS_NAME);
    name->text = function->text;
    name->start = name->end = function->start;
    if (name->text.length == 0)
        fail(parser, "a function has no name");

    JsNode *declarator = wrap(parser, JS_DECLARATOR, name);
    add(parser, declarator, function);
    JsNode *declaration = wrap(parser, JS_DECLARATION, declarator);
    declaration->text = TEXT("function");
    return declaration;
}

static JsNode *parse_if(Parser *parser) {
    JsNode *node = leaf(parser, JS_IF);
    add(parser, node, parse_condition(parser));
    add(parser, node, parse_body(parser));
    if (!accept(parser, "else"))
        add(parser, node, nothing(parser));
    else
        add(parser, node, at(parser, "if") ? descend(parser, parse_if) : parse_body(parser));
    return finish(parser, node);
}

static JsNode *parse_for(Parser *parser) {
    JsNode *node = leaf(parser, JS_FOR), *first;
    expect(parser, "(");
    parser->stops_at_in = true;
    if (at(parser, "var let const"))
        first = parse_declaration(parser);
    else
        first = at(parser, ";") ? nothing(parser) : js_parse_expression(parser);
    parser->stops_at_in = false;

    if (at(parser, "in of")) {
        node->kind = JS_FOR_EACH;
        node->text = take(parser);
        add(parser, node, first);
        add(parser, node, js_parse_expression(parser));
    } else {
        bool is_statement = first->kind == JS_DECLARATION || first->kind == JS_EMPTY;
        add(parser, node, is_statement ? first : wrap(parser, JS_EXPRESSION, first));
        expect(parser, ";");
        add(parser, node, at(parser, ";") ? nothing(parser) : js_parse_expression(parser));
        expect(parser, ";");
        add(parser, node, at(parser, ")") ? nothing(parser) : js_parse_expression(parser));
    }
    expect(parser, ")");
    add(parser, node, parse_body(parser));
    return finish(parser, node);
}

static JsNode *parse_while(Parser *parser) {
    JsNode *node = leaf(parser, JS_FOR);
    add(parser, node, nothing(parser));
    add(parser, node, parse_condition(parser));
    add(parser, node, nothing(parser));
    add(parser, node, parse_body(parser));
    return finish(parser, node);
}

static JsNode *parse_do(Parser *parser) {
    JsNode *node = leaf(parser, JS_DO);
    add(parser, node, parse_body(parser));
    expect(parser, "while");
    add(parser, node, parse_condition(parser));
    accept(parser, ";");
    return finish(parser, node);
}

static JsNode *parse_switch(Parser *parser) {
    JsNode *node = leaf(parser, JS_SWITCH);
    add(parser, node, parse_condition(parser));
    expect(parser, "{");
    while (at(parser, "case default")) {
        JsNode *branch = leaf(parser, JS_CASE);
        add(parser, branch, text_is(branch->text, "case") ? js_parse_expression(parser) : nothing(parser));
        expect(parser, ":");
        parse_statements(parser, branch);
        add(parser, node, finish(parser, branch));
    }
    expect(parser, "}");
    return finish(parser, node);
}

static JsNode *parse_try(Parser *parser) {
    JsNode *node = leaf(parser, JS_TRY);
    add(parser, node, js_parse_block(parser));
    if (!at(parser, "catch finally"))
        fail_unexpected(parser);

    bool catches = accept(parser, "catch");
    add(parser, node, catches && at(parser, "(") ? parse_condition(parser) : nothing(parser));
    add(parser, node, catches ? js_parse_block(parser) : nothing(parser));
    add(parser, node, accept(parser, "finally") ? js_parse_block(parser) : nothing(parser));
    return finish(parser, node);
}

static JsNode *parse_leaving(Parser *parser, JsKind kind) {
    JsNode *node = leaf(parser, kind);
    if (kind == JS_THROW && at_statement_end(parser))
        fail_unexpected(parser);
    add(parser, node, at_statement_end(parser) ? nothing(parser) : js_parse_expression(parser));
    return end_statement(parser, node);
}

static JsNode *parse_statement(Parser *parser) {
    static const struct {
        const char *spelling;
        JsNode *(*parse)(Parser *);
    } forms[] = {{"{", js_parse_block}, {"if", parse_if},         {"for", parse_for}, {"while", parse_while},
                 {"do", parse_do},      {"switch", parse_switch}, {"try", parse_try}};
    for (size_t index = 0; index < COUNT_OF(forms); index++) {
        if (at(parser, forms[index].spelling))
            return forms[index].parse(parser);
    }

    if (at(parser, "; debugger"))
        return leaf(parser, JS_EMPTY);
    if (at(parser, "var let const"))
        return end_statement(parser, parse_declaration(parser));
    if (at(parser, "function"))
        return declare_function(parser, js_parse_function(parser));
    if (at(parser, "return"))
        return parse_leaving(parser, JS_RETURN);
    if (at(parser, "throw"))
        return parse_leaving(parser, JS_THROW);
    if (at(parser, "break continue"))
        return parse_leaving(parser, JS_JUMP);

    JsNode *expression = js_parse_expression(parser);
    if (expression->kind == JS_FUNCTION && expression->is_async && expression->text.length > 0)
        return declare_function(parser, expression);
    if (expression->kind == JS_NAME && accept(parser, ":")) {
        expression->kind = JS_LABELLED;
        add(parser, expression, descend(parser, parse_statement));
        return finish(parser, expression);
    }
    return end_statement(parser, wrap(parser, JS_EXPRESSION, expression));
}

JsProgram js_parse(Arena *arena, Text source) {
    Parser parser = {.lexer = {arena, {source}}};
    if (source.length > JS_SOURCE_LIMIT)
        fail(&parser, "it is longer than 4 MiB");

    JsNode *root = begin(&parser, JS_BLOCK);
    js_lexer_advance(&parser.lexer);
    parse_statements(&parser, root);
    if (!at_end(&parser))
        fail_unexpected(&parser);
    if (arena->failed)
        fail(&parser, "out of memory");

    root->end = source.length;
    if (!parser.lexer.program.error)
        parser.lexer.program.root = root;
    return parser.lexer.program;
}
