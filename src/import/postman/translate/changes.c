// Assignments, and the methods that change an array or a date. Each becomes an assignment to a variable, or
// to a member of one; translate/sharing.c refuses those where a second name for the value would miss the
// change.
#include "import/postman/translate/translator.h"

// The variable that a place is in, through any alias, and the keys that lead from it to the place.
typedef struct {
    JsNode *root;
    Buffer keys;   // as the items of an array
    Buffer access; // as `.a.b`
    bool is_plain; // every key is a name, so `access` is whole
} Path;

static void trace(Translator *translator, JsNode *place, Path *path) {
    if (place->kind == JS_NAME && place->variable->alias) {
        trace(translator, place->variable->alias, path);
        return;
    }
    if (place->kind != JS_MEMBER) {
        path->root = place;
        return;
    }

    trace(translator, place->first, path);
    buffer_printf(&path->keys, path->keys.length > 0 ? ", %s" : "%s",
                  translate_value(translator, place->last).text);
    Text key = js_key(place);
    path->is_plain &= is_identifier(key) && !word_among(key, "length tag");
    buffer_add_member_access(&path->access, key);
}

static bool is_place(Translator *translator, const JsNode *node) {
    while (node->kind == JS_MEMBER)
        node = node->first;
    return node->kind == JS_NAME && !reference_of(translator, node).path;
}

// `method` is a call that changes the place in plain Rhai, such as `.push(1)`; it may be NULL.
static const char *write_place(Translator *translator, JsNode *place, Code value, const char *method,
                               bool changes_value) {
    if (!is_place(translator, place))
        return refuse_node(translator, place).text;

    Path path = {.is_plain = true};
    trace(translator, place, &path);
    const char *keys = keep_text(translator, &path.keys), *access = keep_text(translator, &path.access);
    Variable *variable = path.root->variable;
    if (keys[0] || changes_value)
        check_change(translator, variable);
    if (!variable->scope->parent && word_among(variable->name, "tests pm postman"))
        return refuse(translator, "a variable that replaces `%.*s`", TEXT_ARGUMENTS(variable->name)).text;

    const char *name = variable->identifier;
    if (is_shared(translator, variable)) {
        name = string_literal(translator, variable->name);
        if (keys[0])
            value.text =
                text_printf(translator, "js::put(js::globals.get(%s), [%s], %s)", name, keys, value.text);
        return text_printf(translator, "js::globals.set(%s, %s);\n", name, value.text);
    }
    // `js::put` keeps the order in which keys are added.
    if (!path.is_plain || (keys[0] && !changes_value && translator->keeps_key_order))
        return text_printf(translator, "%s = js::put(%s, [%s], %s);\n", name, name, keys, value.text);
    if (method)
        return text_printf(translator, "%s%s%s;\n", name, access, method);
    return text_printf(translator, "%s%s%s = %s;\n", place->declares ? "let " : "", name, access, value.text);
}

const char *store(Translator *translator, JsNode *place, Code value) {
    if (place->declares && place->variable->write_count == 1)
        place->variable->type = value.type;
    return write_place(translator, place, value, NULL, false);
}

static bool is_old_test(Translator *translator, const JsNode *place) {
    const char *owner = place->kind == JS_MEMBER ? reference_of(translator, place->first).path : NULL;
    return owner && strcmp(owner, "tests") == 0;
}

static const char *translate_assignment(Translator *translator, JsNode *node) {
    JsNode *place = node->first;
    if (place->kind == JS_NAME && js_is(place->variable->declaration, JS_DECLARATION, "const"))
        return refuse(translator, "a change to the constant `%.*s`", TEXT_ARGUMENTS(place->text)).text;

    const char *path = place->kind == JS_MEMBER ? reference_of(translator, place).path : NULL;
    if (path && strcmp(path, "pm.request.body.raw") == 0 && text_is(node->text, "="))
        return text_printf(translator, "pm::set_raw_body(%s);\n",
                           translate_value(translator, node->last).text);
    if (is_old_test(translator, place) && text_is(node->text, "=")) {
        const char *name = translate_value(translator, place->last).text;
        return text_printf(translator, "pm::tests.set(%s, %s);\n", name,
                           translate_condition(translator, node->last).text);
    }
    if (text_is(node->text, "=")) {
        Text name = place->kind == JS_NAME ? place->text : js_key(place);
        return bind_pattern(translator, place,
                            translate_named_value(translator, name, NAME_OF_VARIABLE, node->last));
    }

    if (!is_pure(place))
        return refuse(translator, "`%.*s` on what a call gives", TEXT_ARGUMENTS(node->text)).text;
    Code old = translate_value(translator, place), step = {"1", TYPE_INTEGER};
    if (node->kind == JS_ASSIGN)
        step = translate_value(translator, node->last);
    if (place->kind == JS_NAME && place->variable->is_counter && !is_shared(translator, place->variable))
        return text_printf(translator, "%s += %s;\n", old.text, step.text);

    if (node->kind == JS_UPDATE)
        old = (Code){text_printf(translator, "js::number(%s)", old.text)};
    Text symbol = text_slice(node->text, 0, node->text.length - 1);
    return store(translator, place, apply_operator(translator, symbol, old, step));
}

static const LibraryChanger *changer_of(Translator *translator, const JsNode *call) {
    Text name = call->kind == JS_CALL ? js_key(call->first) : TEXT("");
    if (name.length == 0)
        return NULL;
    const JsNode *receiver = call->first->first;
    const LibraryChanger *changer =
        library_changer(name, receiver->variable ? receiver->variable->type : TYPE_ANY);
    if (!changer || reference_of(translator, receiver).path)
        return NULL;
    if (table_get(&translator->survey->methods, name) && is_pure(receiver))
        return NULL;
    size_t count = call->count - 1;
    return count >= changer->least && (count <= changer->most || changer->most == MANY) ? changer : NULL;
}

static const char *apply_changer(Translator *translator, const LibraryChanger *changer, JsNode *call) {
    JsNode *receiver = call->first->first, *argument = call->first->next;
    Code old = translate_value(translator, receiver);
    if (strcmp(changer->name, "push") != 0 || call->count != 2 || argument->kind == JS_SPREAD)
        return write_place(translator, receiver, expand(translator, changer->changed, old, argument), NULL,
                           true);

    const char *item = translate_value(translator, argument).text;
    Code longer = {text_printf(translator, "js::array(%s) + [%s]", old.text, item)};
    return write_place(translator, receiver, longer, text_printf(translator, ".push(%s)", item), true);
}

// The first argument of `Object.assign`, if that is a place.
static JsNode *assigned_object(Translator *translator, const JsNode *call) {
    if (call->kind != JS_CALL || !text_is(js_key(call->first), "assign") ||
        !js_is(call->first->first, JS_NAME, "Object"))
        return NULL;
    return call->count > 1 && is_place(translator, call->first->next) ? call->first->next : NULL;
}

const char *translate_change(Translator *translator, JsNode *node) {
    if (node->kind == JS_ASSIGN || node->kind == JS_UPDATE)
        return translate_assignment(translator, node);

    if (js_is(node, JS_UNARY, "delete") && node->first->kind == JS_MEMBER) {
        JsNode *owner = node->first->first;
        const char *object = translate_value(translator, owner).text;
        const char *rest = text_printf(translator, "js::without(%s, %s)", object,
                                       translate_value(translator, node->first->last).text);
        return write_place(translator, owner, (Code){rest}, NULL, true);
    }

    JsNode *assigned = assigned_object(translator, node);
    if (assigned)
        return write_place(translator, assigned, translate_call(translator, node), NULL, true);

    const LibraryChanger *changer = changer_of(translator, node);
    if (changer && is_place(translator, node->first->first))
        return apply_changer(translator, changer, node);
    // In `list.sort().reverse()`, both change `list`.
    if (changer && !changer->result && changer_of(translator, node->first->first)) {
        JsNode *inner = node->first->first, *place = inner;
        while (changer_of(translator, place) && !changer_of(translator, place)->result)
            place = place->first->first;
        if (!is_place(translator, place))
            return NULL;
        const char *first = translate_change(translator, inner);
        Code changed =
            expand(translator, changer->changed, translate_value(translator, place), node->first->next);
        return text_printf(translator, "%s%s", first, write_place(translator, place, changed, NULL, true));
    }
    return NULL;
}

static Code block_value(Translator *translator, const char *before, const char *change, const char *result) {
    return (Code){braced(translator, text_printf(translator, "%s%s%s", before, change, result)),
                  .is_loose = true};
}

static bool has_effect(const JsNode *node) {
    return node->kind == JS_ASSIGN || node->kind == JS_UPDATE ||
           (node->kind == JS_CALL && library_changer(js_key(node->first), TYPE_ANY));
}

// Whether it is, or is in, the result of a call that may give an array or an object that exists already.
static bool may_be_held(Translator *translator, const JsNode *value) {
    while (value->kind == JS_MEMBER)
        value = value->first;
    if (value->kind != JS_CALL)
        return false;
    if (value->first->kind == JS_NAME)
        return !reference_of(translator, value->first).path;
    return word_among(js_key(value->first), "find findLast at");
}

static Code changer_as_value(Translator *translator, const LibraryChanger *changer, JsNode *call) {
    JsNode *receiver = call->first->first, *arguments = call->first->next;
    if (receiver->kind == JS_ASSIGN)
        return refuse(translator, "`%s` on the value of an assignment", changer->name);
    if (may_be_held(translator, receiver))
        return refuse(translator, "`%s` on what a call gives, which a variable may hold too", changer->name);

    const char *change = translate_change(translator, call);
    if (!change) {
        Code value = expand(translator, changer->result ? changer->result : changer->changed,
                            translate_value(translator, receiver), arguments);
        value.is_loose = changer->result != NULL;
        return value;
    }
    if (!changer->result) {
        while (receiver->kind == JS_CALL)
            receiver = receiver->first->first;
        return block_value(translator, "", change, translate_value(translator, receiver).text);
    }

    for (const JsNode *argument = arguments; argument; argument = argument->next) {
        if (has_node(argument, has_effect, true))
            return refuse(translator, "the result of `%s` with an argument that changes something",
                          changer->name);
    }
    const char *result =
        expand(translator, changer->result, translate_value(translator, receiver), arguments).text;
    return block_value(translator, text_printf(translator, "let _result = %s;\n", result), change, "_result");
}

Code translate_change_as_value(Translator *translator, JsNode *node) {
    const LibraryChanger *changer = changer_of(translator, node);
    if (changer)
        return changer_as_value(translator, changer, node);

    JsNode *place =
        node->kind == JS_ASSIGN || node->kind == JS_UPDATE ? node->first : assigned_object(translator, node);
    if (!place)
        return (Code){0};
    if (!is_pure(place))
        return refuse(translator, "the value of this assignment");

    const char *change = translate_change(translator, node), *value = translate_value(translator, place).text;
    if (node->kind == JS_UPDATE && !node->is_prefix)
        return block_value(translator, text_printf(translator, "let _result = js::number(%s);\n", value),
                           change, "_result");
    return block_value(translator, "", change, value);
}
