// Functions, which all become closures, and the patterns that their parameters and declarations may be.
#include "import/postman/translate/translator.h"

enum { LONGEST_INLINE_BODY = 60 };

static const char *bind_name(Translator *translator, JsNode *name, Code value) {
    if (name->variable && name->variable->is_parameter && name->variable->first_mention == name)
        return text_printf(translator, "let %s = %s;\n", name->variable->identifier, value.text);
    return store(translator, name, value);
}

const char *bind_pattern(Translator *translator, JsNode *pattern, Code value) {
    if (pattern->kind == JS_EMPTY)
        return "";
    if (js_is(pattern, JS_ASSIGN, "=")) {
        const char *fallback = operand(translator, translate_value(translator, pattern->last));
        return bind_pattern(translator, pattern->first,
                            (Code){text_printf(translator, "%s ?? %s", value.text, fallback)});
    }
    if (pattern->kind != JS_ARRAY && pattern->kind != JS_OBJECT)
        return bind_name(translator, pattern, value);

    Buffer code = {0};
    bool is_nested = pattern->parent->kind == JS_PROPERTY || pattern->parent->kind == JS_ARRAY ||
                     pattern->parent->kind == JS_ASSIGN || pattern->parent->kind == JS_SPREAD;
    const char *whole = is_nested ? text_printf(translator, "_part%u", pattern->height) : "_whole";
    buffer_printf(&code, pattern->kind == JS_ARRAY ? "let %s = js::items(%s);\n" : "let %s = %s;\n", whole,
                  value.text);
    const char *rest = text_printf(translator, "js::merged([%s])", whole);
    size_t index = 0;
    for (JsNode *part = pattern->first; part; part = part->next, index++) {
        const char *member;
        if (part->kind == JS_PROPERTY) {
            const char *key = translate_value(translator, part->first).text;
            member = text_printf(translator, "js::get(%s, %s)", whole, key);
            if (pattern->last->kind == JS_SPREAD)
                rest = text_printf(translator, "js::without(%s, %s)", rest, key);
        } else if (pattern->kind == JS_OBJECT) {
            member = rest;
        } else {
            member = text_printf(translator, part->kind == JS_SPREAD ? "js::slice(%s, %zu)" : "%s.get(%zu)",
                                 whole, index);
        }

        JsNode *target = part->kind == JS_PROPERTY || part->kind == JS_SPREAD ? part->last : part;
        buffer_add_string(&code, bind_pattern(translator, target, (Code){member}));
    }
    return keep_text(translator, &code);
}

static const char *unnamed_parameter(Translator *translator, size_t index) {
    return text_printf(translator, "_%c", (char)('a' + index % 26));
}

// Adds the names to `list`, and returns the statements that take patterns apart.
static const char *translate_parameters(Translator *translator, Buffer *list, JsNode *parameters,
                                        size_t least) {
    Buffer prologue = {0};
    JsNode *parameter = parameters->first;
    for (size_t index = 0; parameter || index < least; index++) {
        const char *name = unnamed_parameter(translator, index);
        if (parameter && parameter->kind == JS_NAME)
            name = parameter->variable->identifier;
        else if (parameter && parameter->kind == JS_SPREAD)
            refuse(translator, "a function with `...` among its parameters");
        else if (parameter)
            buffer_add_string(&prologue, bind_pattern(translator, parameter, (Code){name}));

        buffer_printf(list, index > 0 ? ", %s" : "%s", name);
        parameter = parameter ? parameter->next : NULL;
    }
    return keep_text(translator, &prologue);
}

// Whether Rhai may find a value in the statement. Declarations, assignments and assertions have none.
static bool may_leave_value(const JsNode *node) {
    if (node->kind == JS_RETURN)
        return node->first->kind != JS_EMPTY;
    if (node->kind != JS_EXPRESSION || node->first->kind != JS_CALL)
        return false;

    const JsNode *root = node->first;
    while (root->kind == JS_CALL || root->kind == JS_MEMBER)
        root = root->first;
    return !word_among(root->text, "pm postman console") || text_is(js_key(node->first->first), "get");
}

static const char *translate_body(Translator *translator, JsNode *function, ReturnKind returns) {
    JsNode *body = function->last;
    if (body->kind != JS_BLOCK) {
        JsNode statement = {JS_RETURN,     .start = body->start, .end = body->end,
                            .first = body, .last = body,         .parent = function};
        return translate_statement(translator, &statement);
    }

    const char *hoisted = hoisted_variables(translator, function);
    const char *statements = translate_block(translator, body);
    // Rhai would return the value of the last statement.
    bool may_be_read =
        returns == RETURN_TRUTH || (returns == RETURN_VALUE && has_node(body, may_leave_value, false));
    bool falls_off = may_be_read && (!body->last || body->last->kind != JS_RETURN);
    return text_printf(translator, "%s%s%s", hoisted, statements, falls_off ? "return;\n" : "");
}

// A body that is one short expression needs no braces.
static const char *closure_body(Translator *translator, const char *statements, ReturnKind returns) {
    Text line = text_trim(text_of(statements));
    bool is_one_line =
        line.length > 0 && !memchr(line.bytes, '\n', line.length) && !text_starts_with(line, TEXT("//"));
    if (is_one_line && returns != RETURN_NOTHING && !text_ends_with(line, TEXT(";")) &&
        !text_ends_with(line, TEXT("{}")))
        return text_printf(translator, "%.*s", TEXT_ARGUMENTS(line));
    bool is_assertion = text_starts_with(line, TEXT("assert")) ||
                        text_starts_with(line, TEXT("chai::expect(")) ||
                        text_starts_with(line, TEXT("pm::expect("));
    // snag's own assertions give `true`, where the function gives nothing.
    if (is_one_line && is_assertion && returns == RETURN_NOTHING && line.length <= LONGEST_INLINE_BODY &&
        text_ends_with(line, TEXT(");")))
        return text_printf(translator, "%.*s", (int)line.length - 1, line.bytes);
    return braced(translator, statements);
}

// A callback that is named, such as `Number` in `list.map(Number)`.
static Code wrap_callback(Translator *translator, JsNode *node, size_t count, ReturnKind returns) {
    Buffer list = {0};
    for (size_t index = 0; index < count; index++)
        buffer_printf(&list, index > 0 ? ", %s" : "%s", unnamed_parameter(translator, index));
    const char *parameters = keep_text(translator, &list), *call;

    Reference reference = reference_of(translator, node);
    if (count > 0 && reference.path &&
        word_among(text_of(reference.path), "Number String Boolean parseFloat")) {
        Variable item = {.identifier = "_a", .is_parameter = true};
        JsNode argument = {JS_NAME, .variable = &item, .parent = node};
        const LibraryRow *row = library_row(text_printf(translator, "%s()", reference.path), 1);
        call = row ? translate_row(translator, row, reference, &argument).text : "";
    } else {
        call = text_printf(translator, "js::invoke(%s, [%s])", translate_value(translator, node).text,
                           parameters);
    }
    return (Code){text_printf(translator, returns == RETURN_TRUTH ? "|%s| js::truthy(%s)" : "|%s| %s",
                              parameters, call),
                  .is_loose = true};
}

void drop_array_parameter(JsNode *function) {
    JsNode *parameters = function->first, *callee = function->parent->first;
    if (parameters->count != 3 || parameters->last->kind != JS_NAME || callee->kind != JS_MEMBER)
        return;
    const JsNode *root = callee->first;
    while (js_key(root).length > 0)
        root = root->first;

    Variable *array = parameters->last->variable;
    bool is_only_read = array->write_count == 0 && array->change_count == 0;
    bool is_nameable = root->kind == JS_NAME && !root->variable->has_namesake;
    bool is_unused = array->first_mention == array->last_mention;
    if (!is_unused && !(is_only_read && is_nameable))
        return;

    array->alias = is_unused ? NULL : callee->first;
    parameters->last = parameters->first->next;
    parameters->last->next = NULL;
    parameters->count--;
}

Code translate_callback(Translator *translator, JsNode *node, size_t least, size_t most, ReturnKind returns) {
    if (node->kind != JS_FUNCTION)
        return wrap_callback(translator, node, most, returns);
    // Without an `await`, which is refused, it differs only in what it returns.
    if (node->is_async && returns != RETURN_NOTHING)
        return refuse(translator, "an `async` function");
    if (least == 1)
        drop_array_parameter(node);
    if (node->first->count > most)
        return refuse(translator, "a callback with %zu parameters", node->first->count);

    Surroundings outer = translator->around;
    translator->around = (Surroundings){returns, .is_tried = outer.is_tried};
    Buffer list = {0};
    const char *prologue = translate_parameters(translator, &list, node->first, least);
    const char *statements =
        text_printf(translator, "%s%s", prologue, translate_body(translator, node, returns));
    translator->around = outer;

    const char *parameters = keep_text(translator, &list);
    return (Code){
        text_printf(translator, "|%s| %s", parameters, closure_body(translator, statements, returns)),
        .is_loose = true};
}
