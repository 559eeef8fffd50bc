#include "import/postman/translate/translate.h"
#include "import/postman/translate/variables.h"

void survey_free(Survey *survey) {
    Table *tables[] = {&survey->assigned,      &survey->awaited,       &survey->methods,
                       &survey->set_variables, &survey->got_variables, &survey->mentioned};
    for (size_t index = 0; index < COUNT_OF(tables); index++)
        table_free(tables[index]);
}

static void note(Import *import, Table *table, Text name) {
    if (table_get(table, name))
        return;
    name = arena_text(&import->arena, name);
    if (!name.bytes || !table_put(table, name, table))
        import->arena.failed = true;
}

static void survey_call(Survey *survey, Import *import, const JsNode *call) {
    const JsNode *callee = call->first, *argument = callee->next;
    Text method = js_key(callee);
    if (argument && word_among(method, "set setEnvironmentVariable setGlobalVariable")) {
        if (argument->kind == JS_STRING)
            note(import, &survey->set_variables, argument->text);
        else
            survey->sets_unnamed_variables = true;
    }

    bool gets_variable =
        word_among(method, "getEnvironmentVariable") ||
        (text_is(method, "get") && word_among(js_key(callee->first), "environment variables"));
    if (gets_variable && argument && argument->kind == JS_STRING)
        note(import, &survey->got_variables, argument->text);

    survey->jumps |= text_is(method, "setNextRequest");
    survey->changes_requests |= word_among(method, "skipRequest addHeader upsertHeader removeHeader upsert");
    survey->changes_requests |=
        word_among(method, "add remove update") && word_among(js_key(callee->first), "headers query body");
    survey->changes_requests |= text_is(method, "addQueryParams");
}

static bool may_be_function(const JsNode *node) {
    const JsNode *value = node->variable ? node->variable->value : node;
    return value && value->kind == JS_FUNCTION;
}

static bool reads_request(const JsNode *node) {
    if (!word_among(js_key(node), "method url body data get has"))
        return false;
    const JsNode *owner = text_is(js_key(node->first), "headers") ? node->first->first : node->first;
    return js_is(owner, JS_NAME, "request") || text_is(js_key(owner), "request");
}

static void survey_node(Survey *survey, Import *import, const JsNode *node) {
    survey->reads_requests |= reads_request(node);
    survey->changes_requests |= node->kind == JS_ASSIGN && text_is(js_key(node->first), "raw");
    survey->reads_cookies |= word_among(js_key(node), "cookies getResponseCookie");
    if (node->kind == JS_CALL)
        survey_call(survey, import, node);
    else if (node->kind == JS_STRING)
        note(import, &survey->mentioned, node->text);
    else if (node->kind == JS_PROPERTY && may_be_function(node->last))
        note(import, &survey->methods, node->first->text);
    else if (node->kind == JS_ASSIGN && may_be_function(node->last) && js_key(node->first).length > 0)
        note(import, &survey->methods, js_key(node->first));

    for (const JsNode *child = node->first; child; child = child->next)
        survey_node(survey, import, child);
}

void survey_script(Survey *survey, Import *import, Text source) {
    Arena arena = {0};
    Variables variables = {.arena = &arena};
    JsProgram program = js_parse(&arena, source);
    if (program.root)
        variables_resolve(&variables, program.root);
    else
        survey->sets_unnamed_variables = true;

    if (program.root && !arena.failed) {
        survey_node(survey, import, program.root);
        for (const Variable *variable = variables.first; variable; variable = variable->next) {
            if (variable->is_undeclared && variable->write_count > 0)
                note(import, &survey->assigned, variable->name);
            if (variable->is_undeclared && variable->is_hoisted)
                note(import, &survey->awaited, variable->name);
        }
    }
    import->arena.failed |= arena.failed;
    variables_free(&variables);
    arena_free(&arena);
}
