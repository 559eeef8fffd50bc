#include "import/postman/translate/translator.h"

// Code is copied once for each level around it, and in a few places twice. This stops a script that is made
// to multiply that.
enum { MEMORY_ALLOWANCE = 16 << 20, MEMORY_PER_BYTE = 200 };

const char *keep_text(Translator *translator, Buffer *buffer) {
    return or_empty(arena_take_buffer(&translator->arena, buffer));
}

const char *string_literal(Translator *translator, Text text) {
    Buffer literal = {0};
    buffer_add_string_literal(&literal, text);
    return keep_text(translator, &literal);
}

const char *braced(Translator *translator, const char *statements) {
    Text rest = text_trim(text_of(statements));
    if (rest.length == 0)
        return "{}";

    Buffer block = {0};
    buffer_add_string(&block, "{\n");
    for (Text line; text_split(&rest, '\n', &line);) {
        buffer_add_repeated(&block, ' ', line.length > 0 ? SCRIPT_INDENT : 0);
        buffer_add(&block, line);
        buffer_add_byte(&block, '\n');
    }
    buffer_add_byte(&block, '}');
    return keep_text(translator, &block);
}

const char *operand(Translator *translator, Code code) {
    return code.is_loose ? text_printf(translator, "(%s)", code.text) : code.text;
}

Code refuse(Translator *translator, const char *format, ...) {
    if (!translator->refusal) {
        Buffer reason = {0};
        va_list arguments;
        va_start(arguments, format);
        buffer_vprintf(&reason, format, arguments);
        va_end(arguments);
        translator->refusal = keep_text(translator, &reason);
    }
    return (Code){"()"};
}

// Only names are quoted, since a literal may be a credential.
static void add_spelling(Buffer *out, const JsNode *node) {
    if (node->kind == JS_MEMBER) {
        add_spelling(out, node->first);
        bool is_word = node->last->end - node->last->start == js_key(node).length;
        buffer_printf(out, is_word ? ".%.*s" : "[…]", TEXT_ARGUMENTS(js_key(node)));
    } else if (node->kind == JS_CALL || node->kind == JS_NEW) {
        buffer_add_string(out, node->kind == JS_NEW ? "new " : "");
        add_spelling(out, node->first);
        buffer_add_string(out, node->count > 1 ? "(…)" : "()");
    } else {
        bool is_word = node->kind == JS_NAME || node->kind == JS_CONSTANT;
        buffer_add(out, is_word ? node->text : TEXT("…"));
    }
}

Code refuse_node(Translator *translator, const JsNode *node) {
    Buffer spelling = {0};
    add_spelling(&spelling, node);
    return refuse(translator, "`%s`", keep_text(translator, &spelling));
}

static uint32_t line_at(const Translator *translator, size_t offset) {
    DataList lines = data_as_list(translator->script.exec);
    if (lines.count == 0 || !translator->line_starts)
        return translator->script.exec->position.line;

    size_t low = 0;
    for (size_t high = lines.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (translator->line_starts[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return lines.items[low].position.line;
}

static void write_refusal(Translator *translator, Script *out, size_t start, size_t end, size_t place) {
    Text source = text_slice(translator->script.source, start, end);
    script_not_imported(out, translator->import, translator->input, line_at(translator, place), source,
                        translator->refusal);
    translator->refusal = NULL;
}

const char *not_imported(Translator *translator, size_t start, size_t end) {
    Script script = {0};
    write_refusal(translator, &script, start, end, start);
    return keep_text(translator, &script.text);
}

bool has_node(const JsNode *node, bool (*test)(const JsNode *), bool everywhere) {
    if (test(node))
        return true;
    for (const JsNode *child = node->first; child; child = child->next) {
        if ((everywhere || child->kind != JS_FUNCTION) && has_node(child, test, everywhere))
            return true;
    }
    return false;
}

static bool shows_key_order(const JsNode *node) {
    return js_is(node, JS_FOR_EACH, "in") || word_among(js_key(node), "stringify keys values entries");
}

static void find_line_starts(Translator *translator) {
    DataList lines = data_as_list(translator->script.exec);
    translator->line_starts = ARENA_NEW(&translator->arena, size_t, lines.count + 1);
    for (size_t index = 0; translator->line_starts && index < lines.count; index++) {
        size_t length = lines.items[index].type == DATA_STRING ? lines.items[index].text.length : 0;
        translator->line_starts[index + 1] = translator->line_starts[index] + length + 1;
    }
}

// To Newman, a script is a syntax error if its top level has a `let` or a `const` for a name of the
// sandbox's, just as if it declared one of its own twice.
static const char *redeclaration_error(Translator *translator) {
    for (const Variable *variable = translator->variables.first; variable; variable = variable->next) {
        bool is_taken =
            word_among(variable->name, "_ tv4 CryptoJS data request environment globals iteration cheerio "
                                       "xml2Json atob btoa Buffer") ||
            (translator->script.has_response &&
             word_among(variable->name,
                        "responseBody responseCode responseTime responseHeaders responseCookies"));
        if (variable->is_redeclared || (is_lexical(variable) && is_taken && !variable->scope->parent))
            return text_printf(translator,
                               "// Newman refuses this script. Delete the next line to run it all the same.\n"
                               "pm::refuse_declaration(\"%.*s\");\n",
                               TEXT_ARGUMENTS(variable->name));
    }
    return "";
}

// NULL if it cannot be read at all.
static const char *translate_program(Translator *translator) {
    translator->program = js_parse(&translator->arena, translator->script.source);
    JsNode *root = translator->program.root;
    if (root)
        variables_resolve(&translator->variables, root);
    if (!root || translator->arena.failed)
        return NULL;

    translator->comment = translator->program.comments;
    translator->keeps_key_order = has_node(root, shows_key_order, true);
    return text_printf(translator, "%s%s", redeclaration_error(translator),
                       translate_block(translator, root));
}

void translate_script(Buffer *out, Import *import, const ImportInput *input, const Survey *survey,
                      PostmanScript script) {
    Translator translator = {import, input, survey, script, .around = {RETURN_NOTHING}};
    translator.arena.limit = MEMORY_ALLOWANCE + MEMORY_PER_BYTE * script.source.length;
    translator.variables.arena = &translator.arena;
    size_t gap_count = import->gaps.count;

    find_line_starts(&translator);
    const char *code = translate_program(&translator);
    if (code && !translator.arena.failed) {
        buffer_add_string(out, code);
    } else {
        Buffer reason = {0};
        const char *cause = translator.arena.failed ? "it takes too much memory" : translator.program.error;
        buffer_printf(&reason, "a script that cannot be read: %s", cause);
        translator.refusal = error_message(&reason);

        Script whole = {0};
        import->gaps.count = gap_count;
        write_refusal(&translator, &whole, 0, SIZE_MAX, translator.program.error_offset);
        buffer_add(out, buffer_text(&whole.text));
        out->failed |= whole.text.failed;
        buffer_free(&whole.text);
        buffer_free(&reason);
    }
    variables_free(&translator.variables);
    arena_free(&translator.arena);
}
