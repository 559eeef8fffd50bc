// Literals, names and members.
#include "base/number.h"
#include "import/postman/translate/translator.h"

enum { LONGEST_INLINE_LIST = 80 };

// Rhai answers these itself for a string, an array or a number, where JavaScript has `undefined`.
static const char rhai_properties[] =
    "len bytes chars bits tag int floor ceiling round fraction is_empty is_zero "
    "is_odd is_even is_nan is_finite is_infinite";
// JavaScript's own objects have these, and the maps and arrays that stand for them do not.
static const char javascript_properties[] = "constructor prototype __proto__ lastIndex should";

bool is_pure(const JsNode *node) {
    if (node->kind == JS_MEMBER)
        return is_pure(node->first) && is_pure(node->last);
    if (node->kind == JS_BINARY)
        return word_among(node->text, "+ -") && is_pure(node->first) && is_pure(node->last);
    return node->kind == JS_NAME || node->kind == JS_NUMBER || node->kind == JS_STRING ||
           node->kind == JS_CONSTANT;
}

// Strings

Code as_text(Translator *translator, Code code) {
    if (code.type == TYPE_STRING)
        return code;
    return (Code){text_printf(translator, "js::text(%s)", code.text), TYPE_STRING};
}

static Code of_template(Translator *translator, Template parts) {
    Buffer text = {0};
    buffer_add_template(&text, parts, false);
    return (Code){keep_text(translator, &text), TYPE_STRING, .parts = parts};
}

static void add_part(Translator *translator, Template *parts, Code code) {
    if (code.parts.count > 0) {
        template_add_template(&translator->arena, parts, code.parts);
        return;
    }
    bool prints_alike = code.type == TYPE_INTEGER || code.type == TYPE_BOOL;
    if (strcmp(code.text, "\"\"") != 0)
        template_add_code(&translator->arena, parts,
                          text_of(prints_alike ? code.text : as_text(translator, code).text));
}

Code join_texts(Translator *translator, Code left, Code right) {
    Template parts = {0};
    add_part(translator, &parts, left);
    add_part(translator, &parts, right);
    return of_template(translator, parts);
}

static Code translate_template(Translator *translator, JsNode *node) {
    Template parts = {0};
    for (JsNode *piece = node->first; piece; piece = piece->next)
        add_part(translator, &parts, translate_value(translator, piece));
    return of_template(translator, parts);
}

// Takes text whose expressions are credentials. One that a variable of the script hides is read with `env`.
static Code of_hidden(Translator *translator, Template hidden) {
    for (size_t index = 0; index < hidden.count; index++) {
        TemplatePiece *piece = &hidden.pieces[index];
        if (!piece->is_code || !table_get(&translator->variables.identifiers, piece->text))
            continue;
        const ImportVariable *credential = table_get(&translator->import->suite.by_name, piece->text);
        if (credential && credential->from_env)
            piece->text = text_of(text_printf(translator, "env(\"%s\")", credential->from_env));
    }
    return of_template(translator, hidden);
}

static Code translate_string(Translator *translator, const JsNode *node) {
    Template text = template_of_text(&translator->arena, node->text);
    return of_hidden(translator, hide_in_text(translator->import, text));
}

Code translate_named_value(Translator *translator, Text name, NameKind kind, JsNode *node) {
    if (node->kind != JS_STRING)
        return translate_value(translator, node);
    // `{{token}}` only names a credential.
    if (text_find(node->text, TEXT("{{")) != TEXT_NOT_FOUND)
        return translate_string(translator, node);

    Template text = template_of_text(&translator->arena, node->text);
    if (kind == NAME_OF_HEADER)
        return of_hidden(translator, hide_in_header(translator->import, name, text));
    if (is_credential(name, kind, node->text))
        return of_hidden(translator, hide_in_field(translator->import, name, kind, text));
    return translate_string(translator, node);
}

// Other literals

static Code translate_number(Translator *translator, double number) {
    if (number <= 9007199254740992.0 && number == (double)(int64_t)number) {
        // Only a small one is worked with as an integer, which overflows where a float would round.
        return (Code){text_printf(translator, "%.0f", number), number < 1e15 ? TYPE_INTEGER : TYPE_ANY};
    }
    if (number > 1.7976931348623157e308)
        return (Code){"js::infinity()"};
    Buffer text = {0};
    buffer_add_float(&text, number, FLOAT_GENERAL);
    return (Code){keep_text(translator, &text)};
}

// Takes items that each end in ",\n".
static const char *enclose(Translator *translator, Buffer *items, size_t count, bool is_map) {
    const char *lines = keep_text(translator, items);
    size_t line_count = 0;
    for (const char *byte = lines; *byte; byte++)
        line_count += *byte == '\n';
    if (count == 0)
        return is_map ? "#{}" : "[]";
    if (line_count > count || (count > 1 && strlen(lines) > LONGEST_INLINE_LIST)) {
        const char *block = braced(translator, lines);
        return is_map ? text_printf(translator, "#%s", block)
                      : text_printf(translator, "[%.*s]", (int)strlen(block) - 2, block[0] ? block + 1 : "");
    }

    Buffer line = {0};
    buffer_add_string(&line, is_map ? "#{ " : "[");
    for (const char *byte = lines; byte[0] && byte[1] && byte[2]; byte++)
        buffer_add_byte(&line, *byte == '\n' ? ' ' : *byte);
    buffer_add_string(&line, is_map ? " }" : "]");
    return keep_text(translator, &line);
}

Code translate_list(Translator *translator, JsNode *first) {
    bool spreads = false;
    for (const JsNode *item = first; item; item = item->next)
        spreads |= item->kind == JS_SPREAD;

    Buffer items = {0};
    size_t count = 0;
    for (JsNode *item = first; item; item = item->next, count++) {
        if (item->kind == JS_SPREAD)
            buffer_printf(&items, "js::items(%s),\n", translate_value(translator, item->first).text);
        else
            buffer_printf(&items, spreads ? "[%s],\n" : "%s,\n", translate_value(translator, item).text);
    }
    const char *list = enclose(translator, &items, count, false);
    return (Code){spreads ? text_printf(translator, "js::flat(%s, 1)", list) : list, TYPE_ARRAY};
}

// In `{ key: "password", value: "…" }`, the value's name is the key.
static Code translate_property_value(Translator *translator, JsNode *property) {
    const JsNode *first = property->parent->first;
    bool is_entry = js_is(property->first, JS_STRING, "value") && js_is(first->first, JS_STRING, "key") &&
                    first->last->kind == JS_STRING;
    Text name = is_entry ? first->last->text : property->first->text;

    const JsNode *holder = property->parent->parent;
    bool is_header = holder->kind == JS_PROPERTY && word_among(holder->first->text, "header headers");
    return translate_named_value(translator, name, is_entry || is_header ? NAME_OF_HEADER : NAME_OF_MEMBER,
                                 property->last);
}

// For an object with spreads, computed keys or a key that comes twice.
static Code translate_built_object(Translator *translator, JsNode *node) {
    Buffer items = {0};
    for (JsNode *property = node->first; property; property = property->next) {
        const char *first = translate_value(translator, property->first).text;
        if (property->kind == JS_SPREAD)
            buffer_printf(&items, "%s,\n", first);
        else
            buffer_printf(&items, "js::from_entries([[%s, %s]]),\n", first,
                          translate_property_value(translator, property).text);
    }
    return (Code){text_printf(translator, "js::merged(%s)", enclose(translator, &items, node->count, false))};
}

static bool has_plain_keys(Translator *translator, const JsNode *node) {
    Table seen = {0};
    bool is_plain = true;
    for (JsNode *property = node->first; property && is_plain; property = property->next) {
        const JsNode *key = property->first;
        is_plain = property->kind == JS_PROPERTY && key->kind == JS_STRING && !table_get(&seen, key->text);
        if (is_plain && !table_put(&seen, key->text, property))
            translator->arena.failed = true;
    }
    table_free(&seen);
    return is_plain;
}

// Order is nothing to a schema, to a description of a request, or to what a value is compared with.
static bool needs_key_order(const Translator *translator, const JsNode *node) {
    bool is_sorted = true;
    for (const JsNode *property = node->first; property; property = property->next) {
        if (property->next && text_compare(property->first->text, property->next->first->text) > 0)
            is_sorted = false;
        if (word_among(property->first->text, "properties $schema url mode"))
            return false;
    }
    bool is_compared = word_among(js_key(node->parent->first), "eql equal include members");
    return translator->keeps_key_order && !is_sorted && !is_compared;
}

static Code translate_object(Translator *translator, JsNode *node) {
    if (!has_plain_keys(translator, node))
        return translate_built_object(translator, node);

    Buffer members = {0}, names = {0};
    for (JsNode *property = node->first; property; property = property->next) {
        buffer_add_map_key(&members, property->first->text);
        buffer_printf(&members, ": %s,\n", translate_property_value(translator, property).text);
        buffer_printf(&names, "%s,\n", string_literal(translator, property->first->text));
    }
    const char *map = enclose(translator, &members, node->count, true);
    const char *order = enclose(translator, &names, node->count, false);
    return (Code){
        needs_key_order(translator, node) ? text_printf(translator, "js::ordered(%s, %s)", order, map) : map};
}

static Code translate_regex(Translator *translator, const JsNode *node) {
    Text flags = node->first->text;
    if (text_find(flags, TEXT("y")) != TEXT_NOT_FOUND)
        return refuse(translator, "a regular expression with the flag `y`");
    const char *source = string_literal(translator, node->text);
    if (flags.length == 0)
        return (Code){text_printf(translator, "js::regexp(%s)", source)};
    return (Code){text_printf(translator, "js::regexp(%s, %s)", source, string_literal(translator, flags))};
}

// Names and members

bool is_shared(const Translator *translator, const Variable *variable) {
    if (!variable->is_undeclared || !table_get(&translator->survey->assigned, variable->name) ||
        !table_get(&translator->survey->awaited, variable->name))
        return false;
    // The sandbox sets its own names afresh for each script. An assigned name has no NUL after it.
    char name[32] = "";
    memcpy(name, variable->name.bytes, variable->name.length < sizeof name ? variable->name.length : 0);
    return !library_row(name, 0) && !(name[0] && library_has_below(name));
}

// Whether the name is read before its `let` or `const` has run, which is an error in JavaScript.
static bool is_read_too_soon(const JsNode *name) {
    const JsNode *declaration = name->variable->declaration;
    if (!is_lexical(name->variable) || name->start >= declaration->start)
        return false;
    // The function of a `pm.test` runs where it stands.
    const JsNode *home = enclosing_function(declaration), *function = enclosing_function(name);
    while (function && function != home && text_is(js_key(function->parent->first), "test"))
        function = enclosing_function(function);
    return function == home;
}

static Code translate_name(Translator *translator, JsNode *node, bool is_probe) {
    Variable *variable = node->variable;
    if (is_read_too_soon(node))
        return refuse(translator, "`%.*s` before its declaration", TEXT_ARGUMENTS(node->text));
    if (variable->alias)
        return is_probe ? translate_probe(translator, variable->alias)
                        : translate_value(translator, variable->alias);

    check_copy(translator, node);
    if (is_shared(translator, variable))
        return (Code){text_printf(translator, "js::globals.get(%s)", string_literal(translator, node->text))};
    return (Code){variable->identifier, variable->is_counter ? TYPE_INTEGER : variable->type};
}

// Whether a plain key is read from the node next, so that it is an error in both languages if it is missing.
static bool is_read_further(const JsNode *node) {
    const JsNode *next = node->parent;
    bool is_called = next->parent && next->parent->kind == JS_CALL && next->parent->first == next;
    Text key = js_key(next);
    return next->first == node && key.length > 0 && !text_is(key, "length") && !is_called &&
           !next->is_optional && !word_among(key, rhai_properties);
}

static Code translate_member(Translator *translator, JsNode *node, bool is_probe) {
    Text key = js_key(node);
    bool is_optional = node->is_optional;
    Code object =
        is_optional ? translate_probe(translator, node->first) : translate_value(translator, node->first);
    const char *owner = operand(translator, object);
    if (object.type == TYPE_SET && text_is(key, "size"))
        return (Code){text_printf(translator, "%s.len()", owner), TYPE_INTEGER};
    if (object.type == TYPE_VALIDATOR && text_is(key, "errors"))
        return (Code){"pm::all_schema_errors()"};
    if (object.type >= TYPE_SET || word_among(key, javascript_properties))
        return refuse_node(translator, node);

    if (text_is(key, "length") && !is_optional) {
        if (object.type == TYPE_ARRAY)
            return (Code){text_printf(translator, "%s.len()", owner), TYPE_INTEGER};
        return (Code){text_printf(translator, "js::length(%s)", object.text)};
    }

    // An index is JavaScript's own only if it is within the array, and a string's gives Rhai a char.
    bool is_tolerant = is_probe || is_optional || translator->around.is_tried;
    bool is_plain_key = key.length > 0 && !word_among(key, rhai_properties) && object.type == TYPE_ANY &&
                        !(key.bytes[0] >= '0' && key.bytes[0] <= '9');
    if (is_plain_key && !is_tolerant) {
        Buffer access = {0};
        buffer_add_string(&access, owner);
        buffer_add_member_access(&access, key);
        return (Code){keep_text(translator, &access)};
    }

    Code index = translate_value(translator, node->last);
    bool counts_up =
        index.type == TYPE_INTEGER &&
        (node->last->kind == JS_NUMBER || (node->last->variable && node->last->variable->is_counter));
    if (counts_up && !is_tolerant && is_read_further(node))
        return (Code){text_printf(translator, "%s[%s]", owner, index.text)};
    const char *function = is_optional ? "get_optional" : "get";
    return (Code){text_printf(translator, "js::%s(%s, %s)", function, object.text, index.text)};
}

static Code translate_place(Translator *translator, JsNode *node, bool is_probe) {
    Reference reference = reference_of(translator, node);
    const LibraryRow *row = reference.path ? library_row(reference.path, 0) : NULL;
    if (row)
        return translate_row(translator, row, reference, NULL);
    if (node->kind == JS_NAME)
        return reference.path ? refuse_node(translator, node) : translate_name(translator, node, is_probe);

    Reference owner = reference_of(translator, node->first);
    if (owner.path && !library_row(owner.path, 0) && js_key(node).length > 0) {
        // Unless it is the member of a value, such as `pm.response.status.length`.
        bool was_refused = translator->refusal != NULL;
        Code code = translate_member(translator, node, is_probe);
        if (was_refused || !translator->refusal)
            return code;
        translator->refusal = NULL;
        return refuse_node(translator, node);
    }
    return translate_member(translator, node, is_probe);
}

static Code translate_choice(Translator *translator, JsNode *node) {
    Code condition = translate_condition(translator, node->first);
    Code then = translate_value(translator, node->first->next);
    Code otherwise = translate_value(translator, node->last);
    return (Code){
        text_printf(translator, "if %s { %s } else { %s }", condition.text, then.text, otherwise.text),
        then.type == otherwise.type ? then.type : TYPE_ANY, .is_loose = true};
}

// The last `?.` in a chain of members and calls that has more of the chain to skip; else NULL.
static JsNode *skipping_link(Translator *translator, JsNode *chain) {
    for (JsNode *link = chain; link->kind == JS_MEMBER || link->kind == JS_CALL; link = link->first) {
        bool is_in_brackets = link != chain && link->start != link->first->start;
        if (is_in_brackets)
            break;
        bool skips = link->is_optional && (link != chain || link->kind == JS_CALL);
        if (skips && !is_namespace(reference_of(translator, link->first)))
            return link;
    }
    return NULL;
}

// `a?.b.c()` is `_value.b.c()`, if `a` is anything. The tree says so for as long as that is translated.
static Code translate_optional_chain(Translator *translator, JsNode *chain, JsNode *link, bool is_probe) {
    JsNode *tested = link->first;
    Code value = translate_probe(translator, tested);

    // As a parameter it cannot be changed, since it is only a copy.
    Variable variable = {TEXT("?."), "_value", .scope = link, .is_parameter = true, .type = value.type};
    JsNode name = {JS_NAME,        variable.name,        .start = link->start, .end = tested->end,
                   .parent = link, .next = tested->next, .variable = &variable};
    link->first = &name;
    link->is_optional = false;
    Code rest = is_probe ? translate_probe(translator, chain) : translate_value(translator, chain);
    link->first = tested;
    link->is_optional = true;

    const char *statements =
        text_printf(translator, "let _value = %s;\nif !js::is_nothing(_value) { %s }", value.text, rest.text);
    return (Code){braced(translator, statements), .is_loose = true};
}

Code translate_probe(Translator *translator, JsNode *node) {
    JsNode *link = skipping_link(translator, node);
    if (link && node->kind == JS_MEMBER)
        return translate_optional_chain(translator, node, link, true);
    if (!translator->arena.failed && (node->kind == JS_MEMBER || node->kind == JS_NAME))
        return translate_place(translator, node, true);
    return translate_value(translator, node);
}

Code translate_value(Translator *translator, JsNode *node) {
    if (translator->arena.failed)
        return (Code){""};
    Code changed = translate_change_as_value(translator, node);
    if (changed.text)
        return changed;

    // An assertion that holds gives chai's object, which is truthy. A variable could go on with its chain.
    bool is_kept = node->parent && (node->parent->kind == JS_DECLARATOR || node->parent->kind == JS_ASSIGN);
    const char *assertions = is_kept ? NULL : translate_assertion(translator, node);
    if (assertions)
        return (Code){braced(translator, text_printf(translator, "%s#{}", assertions)), TYPE_OPAQUE,
                      .is_loose = true};

    JsNode *link = skipping_link(translator, node);
    if (link)
        return translate_optional_chain(translator, node, link, false);

    switch (node->kind) {
    case JS_EMPTY:
        return (Code){"()"};
    case JS_NUMBER:
        return translate_number(translator, node->number);
    case JS_STRING:
        return translate_string(translator, node);
    case JS_TEMPLATE:
        return translate_template(translator, node);
    case JS_REGEX:
        return translate_regex(translator, node);
    case JS_CONSTANT:
        if (text_is(node->text, "this"))
            return refuse_node(translator, node);
        if (text_is(node->text, "null"))
            return (Code){"js::NULL"};
        return (Code){text_is(node->text, "true") ? "true" : "false", TYPE_BOOL};
    case JS_ARRAY:
        return translate_list(translator, node->first);
    case JS_OBJECT:
        return translate_object(translator, node);
    case JS_FUNCTION:
        return translate_callback(translator, node, 0, MANY, RETURN_VALUE);
    case JS_NAME:
    case JS_MEMBER:
        return translate_place(translator, node, false);
    case JS_CALL:
    case JS_NEW:
        return translate_call(translator, node);
    case JS_UNARY:
        return translate_unary(translator, node);
    case JS_BINARY:
        return translate_binary(translator, node);
    case JS_CHOICE:
        return translate_choice(translator, node);
    default:
        return refuse(translator, "`...` in this place");
    }
}
