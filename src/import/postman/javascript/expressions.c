// Reads expressions, from the tightest to the loosest.
#include "import/postman/javascript/parser.h"

static const char assignments[] = "= += -= *= /= %= **= <<= >>= >>>= &= |= ^= &&= ||= ?\?=";
// From loosest to tightest.
static const char *const binary_levels[] = {
    "??",        "||",  "&&",    "|",  "^", "&", "== != === !==", "< > <= >= in instanceof",
    "<< >> >>>", "+ -", "* / %", "**",
};

static JsNode *parse_item(Parser *parser) {
    if (!at(parser, "..."))
        return js_parse_assignment(parser);
    JsNode *spread = leaf(parser, JS_SPREAD);
    add(parser, spread, js_parse_assignment(parser));
    return finish(parser, spread);
}

static JsNode *parse_items(Parser *parser, JsNode *list, JsNode *(*parse)(Parser *), const char *closer) {
    while (!at_end(parser) && !at(parser, closer)) {
        bool is_hole = list->kind == JS_ARRAY && at(parser, ",");
        add(parser, list, is_hole ? nothing(parser) : enclosed(parser, parse));
        if (!accept(parser, ","))
            break;
    }
    expect(parser, closer);
    return finish(parser, list);
}

static JsNode *parse_bracketed_list(Parser *parser) {
    JsNode *list = begin(parser, JS_LIST);
    expect(parser, "(");
    return parse_items(parser, list, parse_item, ")");
}

static JsNode *parse_function_rest(Parser *parser, JsNode *function) {
    add(parser, function, parse_bracketed_list(parser));
    add(parser, function, enclosed(parser, js_parse_block));
    return finish(parser, function);
}

JsNode *js_parse_function(Parser *parser) {
    JsNode *function = begin(parser, JS_FUNCTION);
    expect(parser, "function");
    if (at_name(parser))
        function->text = take(parser);
    return parse_function_rest(parser, function);
}

static JsNode *parse_arrow(Parser *parser, JsNode *parameters) {
    JsNode *function = wrap(parser, JS_FUNCTION, parameters);
    expect(parser, "=>");
    add(parser, function,
        at(parser, "{") ? enclosed(parser, js_parse_block) : descend(parser, js_parse_assignment));
    return finish(parser, function);
}

static JsNode *parse_parenthesised(Parser *parser) {
    JsNode *list = parse_bracketed_list(parser);
    if (at(parser, "=>"))
        return parse_arrow(parser, list);
    if (!list->first) {
        fail_unexpected(parser);
        return list;
    }

    JsNode *result = list->first;
    for (JsNode *item = result->next, *next; item; item = next) {
        next = item->next;
        result = wrap(parser, JS_BINARY, result);
        result->text = TEXT(",");
        add(parser, result, item);
    }
    result->start = list->start;
    return finish(parser, result);
}

static JsNode *parse_property(Parser *parser) {
    if (at(parser, "..."))
        return parse_item(parser);

    JsNode *property = begin(parser, JS_PROPERTY);
    JsToken key = parser->lexer.token;
    if (accept(parser, "[")) {
        add(parser, property, js_parse_assignment(parser));
        expect(parser, "]");
    } else if (key.kind == JS_TOKEN_SYMBOL) {
        fail_unexpected(parser);
    } else {
        add(parser, property, leaf(parser, key.kind == JS_TOKEN_NUMBER ? JS_NUMBER : JS_STRING));
    }

    JsNode *value;
    if (at(parser, "(")) {
        value = parse_function_rest(parser, begin(parser, JS_FUNCTION));
    } else if (key.kind == JS_TOKEN_WORD && at(parser, ", } =")) {
        value = finish(parser, begin(parser, JS_NAME));
        value->text = key.text;
        value->start = key.start;
        if (at(parser, "=")) {
            value = wrap(parser, JS_ASSIGN, value);
            value->text = take(parser);
            add(parser, value, js_parse_assignment(parser));
            finish(parser, value);
        }
    } else {
        expect(parser, ":");
        value = js_parse_assignment(parser);
    }
    add(parser, property, value);
    return finish(parser, property);
}

static JsNode *parse_template(Parser *parser) {
    JsNode *template = begin(parser, JS_TEMPLATE);
    for (;;) {
        JsNode *piece = begin(parser, JS_STRING);
        bool goes_on = js_lexer_template_piece(&parser->lexer, &piece->text);
        add(parser, template, finish(parser, piece));
        if (!goes_on)
            return finish(parser, template);

        add(parser, template, enclosed(parser, js_parse_expression));
        if (!at(parser, "}"))
            fail_unexpected(parser);
    }
}

static JsNode *parse_regex(Parser *parser) {
    JsNode *regex = begin(parser, JS_REGEX), *flags = begin(parser, JS_STRING);
    js_lexer_regex(&parser->lexer, &regex->text, &flags->text);
    add(parser, regex, flags);
    return finish(parser, regex);
}

static JsNode *parse_name_or_arrow(Parser *parser) {
    JsNode *name = leaf(parser, JS_NAME);
    if (at(parser, "=>"))
        return parse_arrow(parser, wrap(parser, JS_LIST, name));

    bool is_async = text_is(name->text, "async") && !parser->lexer.token.begins_line;
    if (!is_async || !(at_name(parser) || at(parser, "(")))
        return name;
    JsNode *function = descend(parser, js_parse_assignment);
    if (function->kind != JS_FUNCTION)
        fail_unexpected(parser);
    function->is_async = true;
    function->start = name->start;
    return function;
}

JsNode *js_parse_primary(Parser *parser) {
    if (parser->lexer.token.kind == JS_TOKEN_NUMBER)
        return leaf(parser, JS_NUMBER);
    if (parser->lexer.token.kind == JS_TOKEN_STRING)
        return leaf(parser, JS_STRING);
    if (at(parser, "true false null this"))
        return leaf(parser, JS_CONSTANT);
    if (at(parser, "function"))
        return js_parse_function(parser);
    if (at(parser, "("))
        return parse_parenthesised(parser);
    if (at(parser, "["))
        return parse_items(parser, leaf(parser, JS_ARRAY), parse_item, "]");
    if (at(parser, "{"))
        return parse_items(parser, leaf(parser, JS_OBJECT), parse_property, "}");
    if (at(parser, "`"))
        return parse_template(parser);
    if (at(parser, "/ /="))
        return parse_regex(parser);
    if (at_name(parser))
        return parse_name_or_arrow(parser);

    fail_unexpected(parser);
    return nothing(parser);
}

static JsNode *parse_chain(Parser *parser, JsNode *node, bool takes_calls) {
    for (;;) {
        bool is_optional = accept(parser, "?.");
        if (takes_calls && accept(parser, "(")) {
            node = parse_items(parser, wrap(parser, JS_CALL, node), parse_item, ")");
        } else if (accept(parser, "[")) {
            node = wrap(parser, JS_MEMBER, node);
            add(parser, node, enclosed(parser, js_parse_expression));
            expect(parser, "]");
        } else if (is_optional || accept(parser, ".")) {
            if (parser->lexer.token.kind != JS_TOKEN_WORD)
                fail_unexpected(parser);
            node = wrap(parser, JS_MEMBER, node);
            add(parser, node, leaf(parser, JS_STRING));
        } else {
            if (at(parser, "`"))
                fail(parser, "tagged templates are not read");
            return node;
        }
        node->is_optional = is_optional;
        finish(parser, node);
    }
}

static JsNode *parse_operand(Parser *parser) {
    if (!at(parser, "new"))
        return js_parse_primary(parser);

    JsNode *node = leaf(parser, JS_NEW);
    add(parser, node, parse_chain(parser, descend(parser, parse_operand), false));
    if (accept(parser, "("))
        parse_items(parser, node, parse_item, ")");
    return finish(parser, node);
}

static JsNode *parse_unary(Parser *parser) {
    if (at(parser, "! - + ~ typeof void delete await ++ --")) {
        JsNode *node = leaf(parser, at(parser, "++ --") ? JS_UPDATE : JS_UNARY);
        node->is_prefix = true;
        add(parser, node, descend(parser, parse_unary));
        return finish(parser, node);
    }

    JsNode *node = parse_chain(parser, parse_operand(parser), true);
    if (at(parser, "++ --") && !parser->lexer.token.begins_line) {
        node = wrap(parser, JS_UPDATE, node);
        node->text = take(parser);
        finish(parser, node);
    }
    return node;
}

// From 1; 0 if the token is no binary operator.
static size_t binary_level(const Parser *parser) {
    if (at(parser, ") , ; ] }") || (parser->stops_at_in && at(parser, "in")))
        return 0;
    size_t level = COUNT_OF(binary_levels);
    while (level > 0 && !at(parser, binary_levels[level - 1]))
        level--;
    return level;
}

static JsNode *parse_binary(Parser *parser, size_t loosest);

static JsNode *parse_exponent(Parser *parser) {
    return parse_binary(parser, COUNT_OF(binary_levels));
}

static JsNode *parse_binary(Parser *parser, size_t loosest) {
    JsNode *node = parse_unary(parser);
    for (size_t level; (level = binary_level(parser)) >= loosest;) {
        node = wrap(parser, JS_BINARY, node);
        node->text = take(parser);
        bool groups_right = text_is(node->text, "**");
        add(parser, node, groups_right ? descend(parser, parse_exponent) : parse_binary(parser, level + 1));
        finish(parser, node);
    }
    return node;
}

JsNode *js_parse_assignment(Parser *parser) {
    JsNode *node = parse_binary(parser, 1);
    if (accept(parser, "?")) {
        node = wrap(parser, JS_CHOICE, node);
        add(parser, node, enclosed(parser, js_parse_assignment));
        expect(parser, ":");
    } else if (at(parser, assignments)) {
        node = wrap(parser, JS_ASSIGN, node);
        node->text = take(parser);
    } else {
        return node;
    }
    add(parser, node, descend(parser, js_parse_assignment));
    return finish(parser, node);
}

JsNode *js_parse_expression(Parser *parser) {
    JsNode *node = js_parse_assignment(parser);
    while (at(parser, ",")) {
        node = wrap(parser, JS_BINARY, node);
        node->text = take(parser);
        add(parser, node, js_parse_assignment(parser));
        finish(parser, node);
    }
    return node;
}
