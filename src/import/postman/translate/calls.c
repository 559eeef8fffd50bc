// Calls, and the parts of the sandbox that names and members stand for.
#include "import/postman/translate/translator.h"

#include <ctype.h>

enum { LONGEST_REFERENCE = 24, LONGEST_PATH = 100 };

bool is_namespace(Reference reference) {
    return reference.path && !library_row(reference.path, 0) && library_has_below(reference.path);
}

bool is_missing_response(const Translator *translator, Reference reference) {
    return !translator->script.has_response && reference.subject && strcmp(reference.subject, "res") == 0;
}

static Reference extend(Translator *translator, const char *prefix, char separator, Text key,
                        const char *subject) {
    // What a script spells cannot be the name of a family, or of a call.
    for (size_t index = 0; index < key.length; index++) {
        if (!isalnum((unsigned char)key.bytes[index]) &&
            !strchr("_$-", key.bytes[index] ? key.bytes[index] : '!'))
            return (Reference){0};
    }
    if (key.length == 0 || key.length > LONGEST_PATH)
        return (Reference){0};
    const char *path =
        text_printf(translator, "%s%.*s%.*s", prefix, separator != '\0', &separator, TEXT_ARGUMENTS(key));
    Reference reference = library_canonical((Reference){path, subject});
    if (!reference.subject)
        reference.subject = subject;
    return reference;
}

// Ajv's other options change what is valid.
static bool has_harmless_options(const JsNode *options) {
    if (options && options->kind != JS_OBJECT)
        return false;
    for (const JsNode *option = options ? options->first : NULL; option; option = option->next) {
        if (!word_among(option->first->text, "logger allErrors verbose"))
            return false;
    }
    return true;
}

// `steps` bounds the chase through variables, which may go round.
static Reference follow(Translator *translator, const JsNode *node, int steps) {
    const Reference none = {0};
    if (steps == 0)
        return none;

    if (node->kind == JS_NAME) {
        const Variable *variable = node->variable;
        if (variable->reference.path)
            return variable->reference;
        if (variable->is_undeclared && variable->write_count == 0 && !is_shared(translator, variable)) {
            Reference global = extend(translator, "", '\0', node->text, NULL);
            return global.path ? global : (Reference){"?"};
        }
        if (variable->write_count != 1 || !variable->value || variable->is_parameter)
            return none;
        Reference value = follow(translator, variable->value, steps - 1);
        return is_namespace(value) ? value : none;
    }

    bool is_require = node->kind == JS_CALL && js_is(node->first, JS_NAME, "require") && node->count == 2;
    if (is_require && node->last->kind == JS_STRING)
        return extend(translator, "require", ' ', node->last->text, NULL);
    if (node->kind != JS_MEMBER && node->kind != JS_NEW)
        return none;

    Reference owner = follow(translator, node->first, steps - 1);
    if (!owner.path)
        return none;
    if (node->is_optional && is_missing_response(translator, owner))
        return none;
    if (node->kind == JS_MEMBER)
        return extend(translator, owner.path, '.', js_key(node), owner.subject);
    if (strcmp(owner.path, "@Ajv") == 0 && has_harmless_options(node->first->next))
        return library_canonical((Reference){"new @Ajv"});
    return none;
}

Reference reference_of(Translator *translator, const JsNode *node) {
    return follow(translator, node, LONGEST_REFERENCE);
}

// Filling in a row

static const char *guarded(Translator *translator, Code code, ValueType type, const char *guard) {
    if (code.type == type || (type == TYPE_ARRAY && code.type == TYPE_SET))
        return operand(translator, code);
    return text_printf(translator, "js::%s(%s)", guard, code.text);
}

// Logging decides no verdict, so `console.log(pm.response)` need not fail the test.
static const char *translate_logged(Translator *translator, JsNode *first) {
    Buffer list = {0};
    buffer_add_byte(&list, '[');
    for (JsNode *node = first; node; node = node->next) {
        Reference reference = reference_of(translator, node);
        if (is_namespace(reference))
            buffer_add_string_literal(&list, text_of(reference.path + (reference.path[0] == '@')));
        else
            buffer_add_string(&list, translate_probe(translator, node).text);
        buffer_add_string(&list, node->next ? ", " : "");
    }
    buffer_add_byte(&list, ']');
    return keep_text(translator, &list);
}

static const char *translate_reply(Translator *translator, JsNode *callback) {
    if (!callback)
        return "|error, response| ()";
    if (callback->kind != JS_FUNCTION)
        return refuse(translator, "`pm.sendRequest` with a callback that is written elsewhere").text;

    const JsNode *response = js_child(callback->first, 1);
    if (response && response->kind == JS_NAME)
        response->variable->reference = (Reference){"@response", response->variable->identifier};
    return translate_callback(translator, callback, 2, 2, RETURN_NOTHING).text;
}

// The second argument of `pm.test`, which need be no function at all.
static const char *translate_test_body(Translator *translator, JsNode *body) {
    if (body->kind != JS_FUNCTION)
        return text_printf(translator, "pm::body_of(%s)", translate_value(translator, body).text);
    if (body->first->count == 0)
        return translate_callback(translator, body, 0, 0, RETURN_NOTHING).text;
    return text_printf(translator, "pm::with_done(%s)",
                       translate_callback(translator, body, 1, 1, RETURN_NOTHING).text);
}

static const char *expand_argument(Translator *translator, Text word, JsNode *node, const JsNode *first) {
    static const struct {
        const char *word;
        size_t least, most;
        ReturnKind returns;
    } callbacks[] = {{"each", 1, 2, RETURN_VALUE},
                     {"test", 1, 2, RETURN_TRUTH},
                     {"pair", 2, 2, RETURN_VALUE},
                     {"fold", 3, 3, RETURN_VALUE},
                     {"action", 0, 0, RETURN_NOTHING}};

    if (text_is(word, "rest"))
        return translate_list(translator, node).text;
    if (text_is(word, "logged"))
        return translate_logged(translator, node);
    if (text_is(word, "reply"))
        return translate_reply(translator, node);
    if (!node)
        return "()";

    for (size_t index = 0; index < COUNT_OF(callbacks); index++) {
        if (text_is(word, callbacks[index].word))
            return translate_callback(translator, node, callbacks[index].least, callbacks[index].most,
                                      callbacks[index].returns)
                .text;
    }
    if (text_is(word, "body"))
        return translate_test_body(translator, node);
    if (text_is(word, "probe"))
        return translate_probe(translator, node).text;
    if (text_is(word, "stored") && first->kind == JS_STRING)
        return translate_named_value(translator, first->text, NAME_OF_VARIABLE, node).text;

    Code value = translate_value(translator, node);
    if (text_is(word, "text"))
        return operand(translator, as_text(translator, value));
    return text_is(word, "string") ? guarded(translator, value, TYPE_STRING, "string") : value.text;
}

Code expand(Translator *translator, const char *pattern, Code subject, JsNode *arguments) {
    Buffer code = {0};
    for (const char *rest = pattern; *rest; rest++) {
        Text word = {rest + 1, *rest == '$' ? strspn(rest + 1, "abcdefghijklmnopqrstuvwxyz") : 0};
        if (*rest != '$' || !isdigit((unsigned char)word.bytes[word.length])) {
            buffer_add_byte(&code, *rest);
            continue;
        }

        rest += word.length + 1;
        if (*rest != '0') {
            JsNode *node = arguments;
            for (char place = '1'; node && place < *rest; place++)
                node = node->next;
            const char *argument = expand_argument(translator, word, node, arguments);
            bool is_operand =
                rest[1] == ' ' && node && node->kind != JS_NAME && node->count > 0 && word.length == 0;
            buffer_printf(&code, is_operand ? "(%s)" : "%s", argument);
        } else if (word.length > 0) {
            bool is_array = text_is(word, "array");
            buffer_add_string(&code, guarded(translator, subject, is_array ? TYPE_ARRAY : TYPE_STRING,
                                             is_array ? "array" : "string"));
        } else {
            buffer_add_string(&code,
                              rest[1] == ',' || rest[1] == ')' ? subject.text : operand(translator, subject));
        }
    }
    return (Code){keep_text(translator, &code)};
}

Code translate_row(Translator *translator, const LibraryRow *row, Reference reference, JsNode *arguments) {
    const char *subject = reference.subject ? reference.subject : "";
    bool reads_response = strstr(row->code, "res.") || strstr(row->code, "(res");
    if (is_missing_response(translator, reference))
        subject = "pm::no_response()";
    else if (reads_response && !translator->script.has_response)
        return refuse(translator, "the response, in a script that runs before the request");

    Code code = expand(translator, row->code, (Code){subject}, arguments);
    code.type = row->type;
    return code;
}

// Calls

// How many parameters the function has, if the name can only ever hold that one. Else SIZE_MAX.
static size_t known_parameter_count(Translator *translator, const JsNode *callee) {
    const JsNode *function = callee;
    if (callee->kind == JS_NAME) {
        const Variable *variable = callee->variable;
        bool is_fixed =
            variable->write_count == 1 && !variable->is_parameter && !is_shared(translator, variable);
        function = is_fixed ? variable->value : NULL;
    }
    return function && function->kind == JS_FUNCTION ? function->first->count : SIZE_MAX;
}

static Code call_closure(Translator *translator, JsNode *call) {
    size_t parameter_count = known_parameter_count(translator, call->first);
    bool fits = parameter_count != SIZE_MAX && call->count - 1 <= parameter_count;
    for (const JsNode *argument = call->first->next; argument; argument = argument->next)
        fits &= argument->kind != JS_SPREAD;

    Code callee = translate_value(translator, call->first);
    if (!fits) {
        const char *arguments = translate_list(translator, call->first->next).text;
        return (Code){text_printf(translator, "js::invoke(%s, %s)", callee.text, arguments)};
    }

    Buffer code = {0};
    buffer_printf(&code, "%s.call(", operand(translator, callee));
    JsNode *argument = call->first->next;
    for (size_t index = 0; index < parameter_count; index++) {
        buffer_add_string(&code, index > 0 ? ", " : "");
        buffer_add_string(&code, argument ? translate_value(translator, argument).text : "()");
        argument = argument ? argument->next : NULL;
    }
    buffer_add_byte(&code, ')');
    return (Code){keep_text(translator, &code)};
}

static Code call_method(Translator *translator, JsNode *call) {
    JsNode *callee = call->first;
    Text name = js_key(callee);
    Code receiver = translate_value(translator, callee->first);
    if (receiver.type == TYPE_OPAQUE && !text_is(name, "toString"))
        return refuse_node(translator, callee);

    const char *family = receiver.type == TYPE_SET && !text_is(name, "forEach") ? "@set" : "";
    const char *path = text_starts_with(name, TEXT("getUTC"))
                           ? text_printf(translator, ".get%.*s()", (int)name.length - 6, name.bytes + 6)
                           : text_printf(translator, "%s.%.*s()", family, TEXT_ARGUMENTS(name));
    const LibraryRow *row = library_row(path, call->count - 1);
    if (!row)
        return refuse_node(translator, call);
    Code code = expand(translator, row->code, receiver, callee->next);
    code.type = row->type;
    return code;
}

Code translate_call(Translator *translator, JsNode *call) {
    JsNode *callee = call->first;
    Reference reference = reference_of(translator, callee);
    if (reference.path) {
        const char *name =
            text_printf(translator, "%s%s()", call->kind == JS_NEW ? "new " : "", reference.path);
        const LibraryRow *row = library_row(name, call->count - 1);
        if (row)
            return translate_row(translator, row, reference, callee->next);
    }
    if (js_is(callee, JS_NAME, "require") && call->last->kind == JS_STRING)
        return refuse(translator, "the module %s", string_literal(translator, call->last->text));

    bool is_of_sandbox = callee->kind == JS_MEMBER ? is_namespace(reference_of(translator, callee->first))
                                                   : reference.path != NULL;
    if (call->kind == JS_NEW || is_of_sandbox)
        return refuse_node(translator, call);

    Text name = js_key(callee);
    if (name.length == 0)
        return call_closure(translator, call);
    // A method that some script defines wins over a built-in one, on anything that is a variable's.
    bool is_own = table_get(&translator->survey->methods, name) && !reference.path && is_pure(callee);
    return is_own ? call_closure(translator, call) : call_method(translator, call);
}
