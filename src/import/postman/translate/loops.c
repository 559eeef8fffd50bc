// Loops. Those that walk an array or count become Rhai's `for`, and the rest its `while`.
#include "import/postman/translate/translator.h"

static bool is_loop(const JsNode *node) {
    return node->kind == JS_FOR || node->kind == JS_FOR_EACH || node->kind == JS_DO;
}

static bool defers(const JsNode *node) {
    bool is_stored = node->kind == JS_FUNCTION &&
                     (node->parent->kind != JS_CALL || text_is(js_key(node->parent->first), "push"));
    return is_stored || js_is(node, JS_NAME, "setTimeout") || text_is(js_key(node), "sendRequest");
}

// A Rhai loop has one variable for all its turns, so a callback that runs later needs a copy.
static const char *copy_for_callbacks(Translator *translator, const JsNode *name, const JsNode *body) {
    if (!name || name->kind != JS_NAME || name->variable->alias || !has_node(body, defers, true))
        return "";
    return text_printf(translator, "let %s = %s;\n", name->variable->identifier, name->variable->identifier);
}

static const char *translate_turn(Translator *translator, const char *prologue, JsNode *body,
                                  const char *update) {
    Surroundings outer = translator->around;
    translator->around.is_in_loop = true;
    translator->around.loop_update = update;
    const char *statements = translate_block(translator, body);
    translator->around = outer;
    return braced(translator, text_printf(translator, "%s%s%s", prologue, statements, update));
}

// The start of a loop over items, and the statements that begin each turn.
typedef struct {
    const char *head, *prologue;
} Walk;

static Walk start_walk(Translator *translator, JsNode *item, JsNode *index, JsNode *collection,
                       const char *guard, const JsNode *body) {
    Variable *counter = index ? index->variable : ARENA_NEW(&translator->arena, Variable, 1);
    if (!counter)
        return (Walk){"", ""};
    if (!index)
        *counter =
            (Variable){.identifier = text_printf(translator, "_index%u", body->height), .is_parameter = true};
    counter->is_counter = counter->write_count == 0;

    Code items = translate_value(translator, collection);
    bool is_array = strcmp(guard, "keys_in") != 0 && (items.type == TYPE_ARRAY || items.type == TYPE_SET);
    const char *list =
        is_array ? operand(translator, items) : text_printf(translator, "js::%s(%s)", guard, items.text);
    if (item->kind == JS_NAME && strcmp(guard, "keys_in") != 0 &&
        make_alias(translator, item->variable, collection, counter))
        return (Walk){text_printf(translator, "for %s in 0..%s.len()", counter->identifier, list), ""};

    const char *name = "_item", *prologue;
    if (item->kind == JS_NAME && (item->declares || item->variable->is_parameter) &&
        !is_shared(translator, item->variable)) {
        name = item->variable->identifier;
        prologue = copy_for_callbacks(translator, item, body);
    } else {
        prologue = bind_pattern(translator, item, (Code){name});
    }
    if (!index)
        return (Walk){text_printf(translator, "for %s in %s", name, list), prologue};
    return (Walk){text_printf(translator, "for (%s, %s) in %s", name, counter->identifier, list),
                  text_printf(translator, "%s%s", prologue, copy_for_callbacks(translator, index, body))};
}

static bool is_return(const JsNode *node) {
    return node->kind == JS_RETURN;
}

static bool is_loop_with_return(const JsNode *node) {
    return is_loop(node) && has_node(node, is_return, false);
}

const char *translate_for_each_call(Translator *translator, JsNode *call) {
    if (call->kind != JS_CALL || call->count != 2 || !text_is(js_key(call->first), "forEach") ||
        call->first->is_optional)
        return NULL;
    JsNode *function = call->last, *collection = call->first->first;
    if (function->kind != JS_FUNCTION || function->is_async ||
        is_namespace(reference_of(translator, collection)))
        return NULL;
    drop_array_parameter(function);
    JsNode *item = function->first->first, *index = item ? item->next : NULL, *body = function->last;
    // A `return` becomes `continue`, which from an inner loop would not reach this one.
    if (!item || function->first->count > 2 || (index && index->kind != JS_NAME) ||
        has_node(body, is_loop_with_return, false))
        return NULL;

    Walk walk = start_walk(translator, item, index, collection, "array", body);
    Surroundings outer = translator->around;
    translator->around = (Surroundings){RETURN_TO_LOOP, .is_tried = outer.is_tried};
    const char *hoisted = hoisted_variables(translator, function);
    const char *statements =
        body->kind == JS_BLOCK ? translate_block(translator, body) : translate_effect(translator, body);
    translator->around = outer;
    return text_printf(
        translator, "%s %s\n", walk.head,
        braced(translator, text_printf(translator, "%s%s%s", walk.prologue, hoisted, statements)));
}

static const char *translate_for_each(Translator *translator, JsNode *loop) {
    JsNode *item = loop->first->kind == JS_DECLARATION ? loop->first->first->first : loop->first;
    const char *hoisted = hoisted_variables(translator, loop);
    Walk walk = start_walk(translator, item, NULL, loop->first->next,
                           text_is(loop->text, "in") ? "keys_in" : "items", loop->last);
    return text_printf(translator, "%s%s %s\n", hoisted, walk.head,
                       translate_turn(translator, walk.prologue, loop->last, ""));
}

// Whether nothing in the loop's body can give the variable, or what it holds, another value.
static bool is_steady(const Variable *variable, const JsNode *loop) {
    if (variable->change_count > 0 || variable->alias)
        return false;
    return variable->write_count <= 1 && !variable->is_hoisted && !js_contains(loop, variable->first_mention);
}

static bool is_stepped_only_by(const JsNode *counter, const JsNode *loop) {
    size_t writes = 0;
    for (const JsNode *mention = counter; mention && js_contains(loop, mention);
         mention = mention->next_mention)
        writes += is_written(mention);
    return writes == 2;
}

// `for (let i = 0; i < list.length; i++)` as a range; NULL for any loop that is not certainly one.
static const char *range_of(Translator *translator, const JsNode *loop, JsNode **counter) {
    const JsNode *start = loop->first->first, *test = loop->first->next, *step = test->next;
    if (!start || start->next || start->count != 2 || !start->first->declares ||
        !js_is(step, JS_UPDATE, "++") || !js_is(test, JS_BINARY, "<"))
        return NULL;
    *counter = start->first;
    Variable *variable = start->first->variable;
    if (!variable->is_counter || is_shared(translator, variable) || test->first->variable != variable ||
        step->first->variable != variable || !is_stepped_only_by(start->first, loop))
        return NULL;
    // Callbacks that run later see the last value of a `var`.
    if (!js_is(loop->first, JS_DECLARATION, "let") && has_node(loop->last, defers, true))
        return NULL;

    JsNode *limit = test->last;
    if (limit->kind == JS_NUMBER && limit->number < 1e9 && limit->number == (double)(int)limit->number)
        return text_printf(translator, "%.0f..%.0f", start->last->number, limit->number);

    const JsNode *root = limit;
    while (js_key(root).length > 0)
        root = root->first;
    if (!text_is(js_key(limit), "length") || root->kind != JS_NAME || !is_steady(root->variable, loop))
        return NULL;
    return text_printf(translator, "%.0f..js::count(%s)", start->last->number,
                       translate_value(translator, limit->first).text);
}

static const char *translate_for(Translator *translator, JsNode *loop) {
    JsNode *counter = NULL, *start = loop->first, *test = start->next, *body = loop->last;
    const char *range = range_of(translator, loop, &counter);
    if (range) {
        const char *turn =
            translate_turn(translator, copy_for_callbacks(translator, counter, body), body, "");
        return text_printf(translator, "for %s in %s %s\n", counter->variable->identifier, range, turn);
    }

    const char *hoisted = hoisted_variables(translator, loop);
    const char *first = translate_statement(translator, start);
    const char *head = test->kind == JS_EMPTY
                           ? "loop"
                           : text_printf(translator, "while %s", translate_condition(translator, test).text);
    const char *update = translate_effect(translator, test->next);

    // Each turn has a `let` of its own, which the update must not see.
    const char *copy =
        js_is(start, JS_DECLARATION, "let") ? copy_for_callbacks(translator, start->first->first, body) : "";
    const char *turn;
    if (copy[0]) {
        const char *inner = translate_turn(translator, copy, body, "");
        turn = braced(translator, text_printf(translator, "%s\n%s", inner, update));
        if (strstr(inner, "continue;") || !is_stepped_only_by(start->first->first, loop))
            refuse(translator, "a loop that steps unevenly and leaves callbacks");
    } else {
        turn = translate_turn(translator, "", body, update);
    }

    const char *code = text_printf(translator, "%s%s%s %s\n", hoisted, first, head, turn);
    return hoisted[0] || strstr(first, "let ") ? text_printf(translator, "%s\n", braced(translator, code))
                                               : code;
}

static bool is_exec(const JsNode *node) {
    return text_is(js_key(node), "exec");
}

const char *translate_loop(Translator *translator, JsNode *loop) {
    // A regular expression here does not remember where it stopped, so such a loop would never end.
    bool is_while = loop->kind == JS_DO || (loop->kind == JS_FOR && js_child(loop, 2)->kind != JS_UPDATE);
    if (is_while && has_node(loop, is_exec, false))
        return refuse(translator, "a loop over the matches of `exec`").text;
    if (loop->kind == JS_FOR)
        return translate_for(translator, loop);
    if (loop->kind == JS_FOR_EACH)
        return translate_for_each(translator, loop);
    const char *turn = translate_turn(translator, "", loop->first, "");
    return text_printf(translator, "do %s while %s;\n", turn,
                       translate_condition(translator, loop->last).text);
}
