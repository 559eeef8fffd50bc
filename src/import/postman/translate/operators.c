#include "import/postman/translate/translator.h"

// Where the operands are not known to be integers, the module's function does the work.
static const struct {
    const char *symbol;
    const char *function;
    ValueType type;
    const char *on_integers; // Rhai's operator, if it then means the same
} operators[] = {
    {"===", "js::same", TYPE_BOOL, "=="},   {"!==", "!js::same", TYPE_BOOL, "!="},
    {"==", "js::equal", TYPE_BOOL, "=="},   {"!=", "!js::equal", TYPE_BOOL, "!="},
    {"<", "js::less", TYPE_BOOL, "<"},      {">", "js::greater", TYPE_BOOL, ">"},
    {"<=", "js::at_most", TYPE_BOOL, "<="}, {">=", "js::at_least", TYPE_BOOL, ">="},
    {"+", "js::add", TYPE_ANY, "+"},        {"-", "js::subtract", TYPE_ANY, "-"},
    {"*", "js::multiply", TYPE_ANY},        {"/", "js::divide", TYPE_ANY},
    {"%", "js::remainder", TYPE_ANY},       {"**", "js::power", TYPE_ANY},
};

static Code infix(Translator *translator, Code left, const char *symbol, Code right, ValueType type) {
    const char *text =
        text_printf(translator, "%s %s %s", operand(translator, left), symbol, operand(translator, right));
    return (Code){text, type, .is_loose = true};
}

static Code apply_bitwise(Translator *translator, Text symbol, Code left, Code right) {
    if (text_is(symbol, ">>>"))
        return (Code){text_printf(translator, "((js::int32(%s) & 0xffffffff) >> (js::int32(%s) & 31))",
                                  left.text, right.text),
                      TYPE_INTEGER};
    const char *count =
        text_printf(translator, symbol.length == 2 ? "(js::int32(%s) & 31)" : "js::int32(%s)", right.text);
    return (Code){text_printf(translator, "js::int32((js::int32(%s) %.*s %s) & 0xffffffff)", left.text,
                              TEXT_ARGUMENTS(symbol), count),
                  TYPE_INTEGER};
}

static Code apply_logical(Translator *translator, Text symbol, Code left, Code right) {
    const char *function = text_is(symbol, "||") ? "or" : text_is(symbol, "&&") ? "and" : "coalesce";
    return (Code){text_printf(translator, "js::%s(%s, || %s)", function, left.text, right.text)};
}

// Rhai's `==` is false across types, as `===` is. But snag takes a number compared with a string for a slip.
static bool is_plain_equality(Text symbol, Code left, Code right) {
    bool is_left_scalar = left.type >= TYPE_BOOL && left.type <= TYPE_STRING;
    bool is_right_scalar = right.type >= TYPE_BOOL && right.type <= TYPE_STRING;
    if (is_left_scalar && is_right_scalar)
        return left.type == right.type && word_among(symbol, "== != === !==");
    return word_among(symbol, "=== !==") && (is_left_scalar || is_right_scalar);
}

Code apply_operator(Translator *translator, Text symbol, Code left, Code right) {
    if (text_is(symbol, "+") && (left.type == TYPE_STRING || right.type == TYPE_STRING))
        return join_texts(translator, left, right);
    if (word_among(symbol, "&& || ??"))
        return apply_logical(translator, symbol, left, right);
    if (word_among(symbol, "& | ^ << >> >>>"))
        return apply_bitwise(translator, symbol, left, right);

    for (size_t index = 0; index < COUNT_OF(operators); index++) {
        if (!text_is(symbol, operators[index].symbol))
            continue;
        ValueType type = operators[index].type;
        bool are_integers = left.type == TYPE_INTEGER && right.type == TYPE_INTEGER;
        if (operators[index].on_integers && (are_integers || is_plain_equality(symbol, left, right)))
            return infix(translator, left, operators[index].on_integers, right,
                         type == TYPE_ANY ? TYPE_INTEGER : type);

        const char *function = operators[index].function;
        return (Code){text_printf(translator, "%s(%s, %s)", function, left.text, right.text), type,
                      function[0] == '!'};
    }
    return refuse(translator, "the operator `%.*s`", TEXT_ARGUMENTS(symbol));
}

static bool is_logical(const JsNode *node) {
    return node->kind == JS_BINARY && word_among(node->text, "&& ||");
}

// A comparison needs no brackets beside `&&` or `||`, and nor does a run of one of those.
static Code join_conditions(Translator *translator, const JsNode *node, Code left, Code right) {
    bool continues_run = js_is(node->first, JS_BINARY, text_is(node->text, "&&") ? "&&" : "||");
    left.is_loose &= node->first->kind == JS_CHOICE || (is_logical(node->first) && !continues_run);
    right.is_loose &= node->last->kind == JS_CHOICE || is_logical(node->last);
    return infix(translator, left, text_is(node->text, "&&") ? "&&" : "||", right, TYPE_BOOL);
}

Code translate_condition(Translator *translator, JsNode *node) {
    if (is_logical(node)) {
        Code left = translate_condition(translator, node->first);
        return join_conditions(translator, node, left, translate_condition(translator, node->last));
    }
    Reference reference = reference_of(translator, node);
    if (is_namespace(reference))
        return (Code){is_missing_response(translator, reference) ? "false" : "true", TYPE_BOOL};
    Code code = translate_probe(translator, node);
    if (code.type == TYPE_BOOL)
        return node->kind == JS_CHOICE ? (Code){operand(translator, code), TYPE_BOOL} : code;
    return (Code){text_printf(translator, "js::truthy(%s)", code.text), TYPE_BOOL};
}

static Code translate_logical(Translator *translator, JsNode *node) {
    Reference reference = reference_of(translator, node->first);
    if (text_is(node->text, "&&") && is_namespace(reference))
        return is_missing_response(translator, reference) ? (Code){"()"}
                                                          : translate_value(translator, node->last);

    Code left = translate_probe(translator, node->first), right = translate_value(translator, node->last);
    if (is_logical(node) && left.type == TYPE_BOOL && right.type == TYPE_BOOL)
        return join_conditions(translator, node, left, right);
    return apply_operator(translator, node->text, left, right);
}

static bool is_absence(const JsNode *node) {
    return js_is(node, JS_CONSTANT, "null") || js_is(node, JS_NAME, "undefined");
}

Code translate_binary(Translator *translator, JsNode *node) {
    JsNode *left = node->first, *right = node->last;
    if (word_among(node->text, "&& || ??"))
        return translate_logical(translator, node);
    if (text_is(node->text, ",")) {
        const char *first = translate_effect(translator, left);
        const char *statements =
            text_printf(translator, "%s%s", first, translate_value(translator, right).text);
        return (Code){braced(translator, statements), .is_loose = true};
    }

    bool tests_absence = is_absence(left) || is_absence(right) || word_among(node->text, "!= !==");
    Code first = tests_absence ? translate_probe(translator, left) : translate_value(translator, left);
    if (text_is(node->text, "instanceof")) {
        if (right->kind != JS_NAME ||
            !word_among(right->text, "Array Object Date RegExp Error TypeError SyntaxError"))
            return refuse(translator, "`instanceof` with this class");
        return (Code){text_printf(translator, "js::instance_of(%s, %s)", first.text,
                                  string_literal(translator, right->text)),
                      TYPE_BOOL};
    }

    Code second = tests_absence ? translate_probe(translator, right) : translate_value(translator, right);
    if (text_is(node->text, "in"))
        return (Code){text_printf(translator, "js::has_key(%s, %s)", second.text, first.text), TYPE_BOOL};
    return apply_operator(translator, node->text, first, second);
}

// A name in lower case that neither a script nor the sandbox has.
static bool is_nowhere(Translator *translator, const JsNode *node) {
    static const char untranslated[] =
        "cheerio xml2Json responseCookies require eval setInterval clearInterval "
        "setImmediate clearImmediate escape unescape decodeURI globalThis arguments";
    const char *path = node->kind == JS_NAME ? reference_of(translator, node).path : NULL;
    if (!path || path[0] < 'a' || path[0] > 'z' || !node->variable->is_undeclared)
        return false;
    return !library_row(path, 0) && !library_has_below(path) && !word_among(node->text, untranslated);
}

static Code translate_type_of(Translator *translator, JsNode *operand_node) {
    Reference reference = reference_of(translator, operand_node);
    if (is_namespace(reference) && word_among(text_of(reference.path), "pm postman console @response @scope"))
        return (Code){is_missing_response(translator, reference) ? "\"undefined\"" : "\"object\"",
                      TYPE_STRING};
    if (is_nowhere(translator, operand_node))
        return (Code){"\"undefined\"", TYPE_STRING};
    if (operand_node->kind == JS_NAME && is_shared(translator, operand_node->variable)) {
        const char *name = string_literal(translator, operand_node->text);
        return (Code){text_printf(translator, "js::type_name(js::globals.peek(%s))", name), TYPE_STRING};
    }
    return (Code){
        text_printf(translator, "js::type_name(%s)", translate_probe(translator, operand_node).text),
        TYPE_STRING};
}

Code translate_unary(Translator *translator, JsNode *node) {
    if (text_is(node->text, "!"))
        return (Code){
            text_printf(translator, "!%s", operand(translator, translate_condition(translator, node->first))),
            TYPE_BOOL, .is_loose = true};
    if (text_is(node->text, "typeof"))
        return translate_type_of(translator, node->first);
    if (text_is(node->text, "void") && node->first->kind == JS_NUMBER)
        return (Code){"()"};
    if (!word_among(node->text, "- + ~"))
        return refuse(translator, "`%.*s`", TEXT_ARGUMENTS(node->text));

    Code value = translate_value(translator, node->first);
    if (text_is(node->text, "+"))
        return (Code){text_printf(translator, "js::number(%s)", value.text)};
    if (text_is(node->text, "~"))
        return (Code){text_printf(translator, "-js::int32(%s) - 1", value.text), TYPE_INTEGER,
                      .is_loose = true};
    if (node->first->kind == JS_NUMBER)
        return (Code){text_printf(translator, "-%s", value.text), value.type, .is_loose = true};
    return (Code){text_printf(translator, "js::subtract(0, %s)", value.text)};
}
