#include "import/postman/translate/variables.h"

#include "import/postman/translate/library.h"
#include "import/script.h"

void variables_free(Variables *variables) {
    table_free(&variables->by_scope);
    table_free(&variables->by_name);
    table_free(&variables->identifiers);
    table_free(&variables->hoisted);
    buffer_free(&variables->key);
}

static void remember(Variables *variables, Table *table, Text key, void *value) {
    key = arena_text(variables->arena, key);
    if (!key.bytes || !table_put(table, key, value))
        variables->arena->failed = true;
}

static Text address_of(const JsNode *const *node) {
    return (Text){(const char *)node, sizeof(void *)};
}

// Valid until the next call.
static Text key_of(Variables *variables, const JsNode *scope, Text name) {
    buffer_clear(&variables->key);
    buffer_add(&variables->key, address_of(&scope));
    buffer_add(&variables->key, name);
    variables->arena->failed |= variables->key.failed;
    return buffer_text(&variables->key);
}

Variable *variables_hoisted_in(const Variables *variables, const JsNode *scope) {
    return table_get(&variables->hoisted, address_of(&scope));
}

JsNode *enclosing_function(const JsNode *node) {
    JsNode *outer = node->parent;
    while (outer && outer->kind != JS_FUNCTION)
        outer = outer->parent;
    return outer;
}

// Declaring

static const char *choose_identifier(Variables *variables, Text name) {
    Buffer identifier = {0};
    buffer_add_identifier(&identifier, name);
    // `res` is the response. The count makes a name that nothing has at the first try, as a rule.
    if (text_is(buffer_text(&identifier), "res"))
        buffer_add_string(&identifier, "_value");
    while (!identifier.failed && table_get(&variables->identifiers, buffer_text(&identifier)))
        buffer_printf(&identifier, "_%zu", variables->identifiers.count);

    remember(variables, &variables->identifiers, buffer_text(&identifier), variables);
    return or_empty(arena_take_buffer(variables->arena, &identifier));
}

// NULL when memory runs out.
static Variable *declare(Variables *variables, JsNode *scope, Text name) {
    Variable *variable = table_get(&variables->by_scope, key_of(variables, scope, name));
    if (variable)
        return variable;
    variable = ARENA_NEW(variables->arena, Variable, 1);
    if (!variable)
        return NULL;

    *variable = (Variable){name, .scope = scope, .is_counter = true, .next = variables->first};
    variables->first = variable;
    remember(variables, &variables->by_scope, key_of(variables, scope, name), variable);

    Variable *namesake = table_get(&variables->by_name, name);
    if (namesake) {
        variable->identifier = namesake->identifier;
        variable->has_namesake = namesake->has_namesake = true;
    } else {
        variable->identifier = choose_identifier(variables, name);
        remember(variables, &variables->by_name, name, variable);
    }
    return variable;
}

bool is_lexical(const Variable *variable) {
    return variable->declaration && word_among(variable->declaration->text, "let const");
}

static void note_declaration(Variable *variable, const JsNode *declaration) {
    if (!declaration) {
        variable->is_parameter = true;
        return;
    }
    bool is_second = variable->declaration && variable->declaration->parent == declaration->parent;
    bool was_lexical = is_lexical(variable);
    variable->declaration = declaration;
    variable->is_redeclared |= is_second && (was_lexical || is_lexical(variable));
}

// `declaration` is NULL for parameters.
static void declare_pattern(Variables *variables, JsNode *scope, JsNode *pattern, const JsNode *declaration) {
    if (pattern->kind == JS_NAME) {
        Variable *variable = declare(variables, scope, pattern->text);
        if (variable)
            note_declaration(variable, declaration);
    } else if (pattern->kind == JS_PROPERTY) {
        declare_pattern(variables, scope, pattern->last, declaration);
    } else if (pattern->kind == JS_ASSIGN) {
        declare_pattern(variables, scope, pattern->first, declaration);
    } else {
        for (JsNode *part = pattern->first; part; part = part->next)
            declare_pattern(variables, scope, part, declaration);
    }
}

static bool is_scope(const JsNode *node) {
    return node->kind == JS_BLOCK || node->kind == JS_FUNCTION || node->kind == JS_FOR ||
           node->kind == JS_FOR_EACH || node->kind == JS_SWITCH || node->kind == JS_TRY;
}

static JsNode *scope_of_declaration(JsNode *declaration) {
    bool is_for_block = word_among(declaration->text, "let const");
    JsNode *scope = declaration->parent;
    while (scope->parent && scope->kind != JS_FUNCTION && !(is_for_block && is_scope(scope)))
        scope = scope->parent;
    return scope;
}

// Collections share a helper as `Object.prototype.name = …`, which later scripts then call by its bare name.
static void make_global(JsNode *target) {
    Text name = js_key(target);
    if (name.length == 0 || !text_is(js_key(target->first), "prototype") ||
        !js_is(target->first->first, JS_NAME, "Object"))
        return;
    target->kind = JS_NAME;
    target->text = name;
    target->first = target->last = NULL;
    target->count = 0;
}

static void declare_all(Variables *variables, JsNode *node) {
    if (node->kind == JS_FUNCTION)
        declare_pattern(variables, node, node->first, NULL);
    else if (node->kind == JS_TRY)
        declare_pattern(variables, node, node->first->next, NULL);
    else if (node->kind == JS_DECLARATOR)
        declare_pattern(variables, scope_of_declaration(node->parent), node->first, node->parent);
    else if (js_is(node, JS_ASSIGN, "="))
        make_global(node->first);

    for (JsNode *child = node->first; child; child = child->next)
        declare_all(variables, child);
}

// Mentions

// The pattern that the name is a target in, or the name itself.
static const JsNode *whole_pattern(const JsNode *name) {
    for (const JsNode *node = name;; node = node->parent) {
        const JsNode *parent = node->parent;
        bool is_default = parent->kind == JS_ASSIGN && parent->first == node &&
                          (parent->parent->kind == JS_PROPERTY || parent->parent->kind == JS_ARRAY);
        bool is_part = parent->kind == JS_ARRAY || parent->kind == JS_OBJECT || parent->kind == JS_SPREAD ||
                       (parent->kind == JS_PROPERTY && parent->last == node);
        if (!is_default && !is_part)
            return node;
    }
}

static bool is_target(const JsNode *node) {
    JsKind kind = node->parent->kind;
    return node->parent->first == node &&
           (kind == JS_DECLARATOR || kind == JS_ASSIGN || kind == JS_UPDATE || kind == JS_FOR_EACH);
}

bool is_written(const JsNode *name) {
    return is_target(name) || is_target(whole_pattern(name));
}

JsNode *whole_place(JsNode *node) {
    while (node->parent->kind == JS_MEMBER && node->parent->first == node) {
        JsNode *member = node->parent;
        if (member->parent->kind == JS_CALL && member->parent->first == member)
            break;
        node = member;
    }
    return node;
}

static bool is_small_integer(const JsNode *node) {
    return node->kind == JS_NUMBER && node->number < 1e9 && node->number == (double)(int)node->number;
}

static void note_write(Variable *variable, JsNode *name) {
    JsNode *write = name->parent;
    bool is_plain = is_target(name) && (write->kind == JS_DECLARATOR || js_is(write, JS_ASSIGN, "="));
    bool is_step = write->kind == JS_ASSIGN && text_is(write->text, "+=");
    variable->write_count++;
    variable->value = is_plain && write->last->kind != JS_EMPTY ? write->last : NULL;
    variable->is_counter &=
        js_is(write, JS_UPDATE, "++") || ((is_plain || is_step) && is_small_integer(write->last));
}

static void note_change(Variables *variables, Variable *variable, JsNode *name) {
    JsNode *place = whole_place(name), *changed = NULL;
    if (place != name && (is_target(place) || js_is(place->parent, JS_UNARY, "delete")))
        changed = place->first;
    else if (place->parent->first == place && library_changer(js_key(place->parent), TYPE_ANY))
        changed = place;
    else if (text_is(js_key(place->parent->first), "assign") && place->parent->first->next == place)
        changed = place;
    if (!changed)
        return;

    if (!variable->changes)
        variable->changes = ARENA_NEW(variables->arena, JsNode *, CHANGES_KEPT);
    if (variable->changes && variable->change_count < CHANGES_KEPT)
        variable->changes[variable->change_count] = changed;
    variable->change_count++;
}

static Variable *look_up(Variables *variables, JsNode *name) {
    JsNode *scope = name;
    while (scope->parent) {
        scope = scope->parent;
        Variable *found =
            is_scope(scope) ? table_get(&variables->by_scope, key_of(variables, scope, name->text)) : NULL;
        // A caught name is not seen from the block that is tried.
        if (found && !(scope->kind == JS_TRY && js_contains(scope->first, name)))
            return found;
    }
    Variable *variable = declare(variables, scope, name->text);
    if (variable)
        variable->is_undeclared = true;
    return variable;
}

static void mention_all(Variables *variables, JsNode *node) {
    for (JsNode *child = node->first; child; child = child->next)
        mention_all(variables, child);
    Variable *variable = node->kind == JS_NAME ? look_up(variables, node) : NULL;
    if (!variable)
        return;

    node->variable = variable;
    if (variable->last_mention)
        variable->last_mention->next_mention = node;
    else
        variable->first_mention = node;
    variable->last_mention = node;

    if (is_written(node))
        note_write(variable, node);
    note_change(variables, variable, node);
}

// Placing each `let`

// The block or loop to whose end a `let` at this mention would reach. NULL if none can stand there.
static const JsNode *reach_of_let(const JsNode *name) {
    const JsNode *target = whole_pattern(name), *write = target->parent, *statement = write->parent;
    if (!is_target(target))
        return NULL;
    if (write->kind == JS_FOR_EACH)
        return write;

    bool is_assignment = js_is(write, JS_ASSIGN, "=") && statement->kind == JS_EXPRESSION;
    if (!is_assignment && write->kind != JS_DECLARATOR)
        return NULL;
    // A bare `var x;` in a loop keeps the value of the turn before.
    const JsNode *block = statement->parent;
    bool is_nested = block->parent && block->parent->kind != JS_FUNCTION && block->kind != JS_FOR_EACH;
    if (js_is(statement, JS_DECLARATION, "var") && write->last->kind == JS_EMPTY && is_nested)
        return NULL;
    return block;
}

// Whether each mention is within the reach of a `let`, or can be one.
static bool place_lets(Variable *variable) {
    const JsNode *reach = NULL, *write = NULL;
    for (JsNode *mention = variable->first_mention; mention; mention = mention->next_mention) {
        if (reach && js_contains(reach, mention)) {
            const JsNode *value = write->kind == JS_FOR_EACH ? write->first->next : write->last;
            if (js_contains(value, mention) && mention != write->first)
                return false;
            continue;
        }
        if (reach && enclosing_function(reach) != enclosing_function(mention))
            return false;
        reach = reach_of_let(mention);
        if (!reach)
            return false;
        write = whole_pattern(mention)->parent;
        mention->declares = true;
    }
    return true;
}

static void hoist(Variables *variables, Variable *variable) {
    if (variable->is_hoisted || variable->is_parameter)
        return;
    variable->is_hoisted = true;
    variable->is_counter = false;
    for (JsNode *mention = variable->first_mention; mention; mention = mention->next_mention)
        mention->declares = false;

    const JsNode *scope = variable->scope;
    variable->next_hoisted = variables_hoisted_in(variables, scope);
    remember(variables, &variables->hoisted, address_of(&scope), variable);
}

bool hoists_functions(const JsNode *block) {
    for (const JsNode *statement = block->first; statement; statement = statement->next) {
        if (!js_is(statement, JS_DECLARATION, "function"))
            continue;
        const JsNode *name = statement->first->first;
        if (name->variable->first_mention != name)
            return true;
    }
    return false;
}

// A function that moves up must find the variables that it captures.
static void hoist_captured(Variables *variables, const JsNode *node, const JsNode *moved,
                           const JsNode *block) {
    Variable *variable = node->variable;
    bool is_own = variable && js_contains(moved, variable->scope) && variable->scope->parent;
    if (variable && !is_own && js_contains(block, variable->first_mention))
        hoist(variables, variable);

    for (const JsNode *child = node->first; child; child = child->next)
        hoist_captured(variables, child, moved, block);
}

static void hoist_for_functions(Variables *variables, const JsNode *node) {
    bool hoists = node->kind == JS_BLOCK && hoists_functions(node);
    for (const JsNode *child = node->first; child; child = child->next) {
        if (hoists && js_is(child, JS_DECLARATION, "function"))
            hoist_captured(variables, child, child, node);
        hoist_for_functions(variables, child);
    }
}

void variables_resolve(Variables *variables, JsNode *root) {
    declare_all(variables, root);
    mention_all(variables, root);
    if (variables->arena->failed)
        return;

    for (Variable *variable = variables->first; variable; variable = variable->next) {
        bool changes_constant =
            js_is(variable->declaration, JS_DECLARATION, "const") && variable->write_count > 1;
        if (variable->is_parameter || variable->write_count == 0 || changes_constant)
            variable->is_counter = false;
        if (!variable->is_parameter && !place_lets(variable))
            hoist(variables, variable);
    }
    hoist_for_functions(variables, root);
}
