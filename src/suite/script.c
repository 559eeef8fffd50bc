// Parses a script, walks the tree once, and keeps a summary in place of it.
//
// The difficulty is to tell whether a function is referred to. Counting too little runs it twice, and
// counting too much leaves a test unrun, so each of these is settled on its own:
//
//     test_a();  x.test_a();  Fn("test_a");  eval("test_a()");  list.map("test_a");   refer to it
//     let f = test_a;                       refers to it, unless the script declares such a variable
//     print("test_a");  body.test_a;  anything in the body of `test_a` itself         do not
#include "suite/script.h"

#include "lang/syntax/ast.h"

#include <ctype.h>

// Longer strings are prose or data, and nobody asks after them.
enum { LONGEST_MENTIONED_STRING = 128, LAST_ARITY = 31 };

#define EVERY_ARITY UINT32_MAX

typedef struct {
    Mention mention;
    bool is_declared;  // as a variable or a parameter
    bool may_be_value; // read as a variable, which is a pointer if the name is a function's
} Sighting;

typedef struct {
    Arena *arena;  // of the result
    Arena scratch; // its `failed` stands for every failed allocation but the arena's
    Script *script;
    Table sightings;
    LIST(const char *) imports;
    LIST(Text) strings;   // every literal
    const Node *function; // the one being walked, or NULL
    size_t call_count;
    size_t testing_count; // of the calls that assert or send
} Reader;

// Rhai's functions that take the name of a function in place of a pointer.
static const char *const callers_by_name[] = {
    "Fn",       "map",  "filter", "reduce", "reduce_rev", "some", "all",
    "index_of", "sort", "dedup",  "drain",  "retain",     "find", "find_map",
};

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

static bool has_word(Text source, Text word) {
    for (size_t start = 0;;) {
        size_t offset = text_find(text_slice(source, start, source.length), word);
        if (offset == TEXT_NOT_FOUND)
            return false;

        start += offset;
        size_t end = start + word.length;
        bool begins_word = start == 0 || !is_word_byte(source.bytes[start - 1]);
        bool ends_word = end == source.length || !is_word_byte(source.bytes[end]);
        if (begins_word && ends_word)
            return true;
        start = end;
    }
}

bool script_may_have_structure(Text source) {
    static const char *const doc_markers[] = {"//!", "///", "/*!", "/**"};
    for (size_t index = 0; index < COUNT_OF(doc_markers); index++)
        if (text_find(source, text_of(doc_markers[index])) != TEXT_NOT_FOUND)
            return true;
    return has_word(source, TEXT("fn")) || has_word(source, TEXT("import"));
}

static uint32_t arity_bit(uint32_t parameter_count) {
    return (uint32_t)1 << (parameter_count < LAST_ARITY ? parameter_count : LAST_ARITY);
}

// NULL when memory runs out.
static Sighting *sight(Reader *reader, Text name, MentionKinds kinds) {
    Sighting *sighting = table_get(&reader->sightings, name);
    if (!sighting) {
        sighting = ARENA_NEW(&reader->scratch, Sighting, 1);
        if (!sighting || !table_put(&reader->sightings, name, sighting)) {
            reader->scratch.failed = true;
            return NULL;
        }
        sighting->mention.name = name;
    }
    sighting->mention.kinds |= kinds;
    return sighting;
}

static bool is_inside(const Reader *reader, Text name) {
    return reader->function && text_equals(reader->function->name->text, name);
}

static void note_reference(Reader *reader, Text name, MentionKinds kinds, uint32_t arities) {
    if (is_inside(reader, name))
        arities &= ~arity_bit(reader->function->count);
    Sighting *sighting = sight(reader, name, kinds);
    if (sighting)
        sighting->mention.arities |= arities;
}

// For code that is not parsed, in which a word may be anything.
static void note_words(Reader *reader, Text code) {
    for (size_t start = 0; start < code.length; start++) {
        size_t end = start;
        while (end < code.length && is_word_byte(code.bytes[end]))
            end++;
        if (end > start)
            note_reference(reader, text_slice(code, start, end), MENTION_ANY, EVERY_ARITY);
        start = end;
    }
}

static void note_member_of_module(Reader *reader, Text name, MentionKinds kinds) {
    Sighting *sighting = sight(reader, name, kinds);
    if (sighting)
        sighting->mention.in_module = true;
}

static void note_variable(Reader *reader, const Node *node) {
    Text name = node->name->text;
    if (node->path) {
        note_member_of_module(reader, name, MENTION_VARIABLE);
        return;
    }
    Sighting *sighting = sight(reader, name, MENTION_VARIABLE);
    if (sighting && !is_inside(reader, name))
        sighting->may_be_value = true;
}

static void note_declaration(Reader *reader, Text name) {
    Sighting *sighting = sight(reader, name, MENTION_DECLARATION);
    if (sighting)
        sighting->is_declared = true;
}

static void note_string(Reader *reader, Text text) {
    if (text.length > 0 && text.length <= LONGEST_MENTIONED_STRING)
        sight(reader, text, MENTION_STRING);
    // It may be a relative URL.
    if (text_starts_with(text, TEXT("/")))
        sight(reader, TEXT("base_url"), MENTION_VARIABLE);
    if (!LIST_PUSH(&reader->strings, text))
        reader->scratch.failed = true;
}

static void note_testing(Reader *reader) {
    reader->testing_count++;
    if (reader->function)
        reader->script->functions_test = true;
    else
        reader->script->top_level_tests = true;
}

// The names and the code that a call is given as text.
static void note_text_arguments(Reader *reader, const Node *call) {
    Text name = call->name->text;
    bool is_eval = text_is(name, "eval");
    if (!is_eval && !strings_contain((Strings){callers_by_name, COUNT_OF(callers_by_name)}, name.bytes))
        return;

    for (const Node *argument = call->items; argument; argument = argument->next) {
        if (argument->kind != NODE_STRING) {
            if (is_eval)
                reader->script->computes_code = true;
            if (is_eval || text_is(name, "Fn"))
                reader->script->computes_names = true;
        } else if (is_eval) {
            note_words(reader, argument->name->text);
        } else {
            note_reference(reader, argument->name->text, MENTION_STRING, EVERY_ARITY);
        }
    }
}

static void note_schema(Reader *reader, const Node *schema) {
    // A variable is far more often a schema itself than the name of one.
    if (schema->kind == NODE_STRING)
        sight(reader, schema->name->text, MENTION_SCHEMA);
    else if (schema->kind == NODE_TEMPLATE || schema->kind == NODE_BINARY)
        reader->script->computes_paths = true;
}

static void note_file_arguments(Reader *reader, const Node *call) {
    Text name = call->name->text;
    bool reads_file = text_is(name, "read_text") || text_is(name, "read_bytes");
    if (reads_file && !(call->items && call->items->kind == NODE_STRING))
        reader->script->computes_paths = true;

    if (text_is(name, "schema") || text_is(name, "assert_schema") || text_is(name, "schema_errors"))
        for (const Node *argument = call->items; argument; argument = argument->next)
            note_schema(reader, argument);
}

static void note_call(Reader *reader, const Node *call) {
    Text name = call->name->text;
    reader->call_count++;
    if (text_starts_with(name, TEXT("assert")) || text_starts_with(name, TEXT("send")) ||
        text_is(name, "fail") || text_is(name, "eventually"))
        note_testing(reader);

    // What stands before the dot of a method is either `this` or the first argument.
    uint32_t arities = arity_bit(call->count);
    if (call->kind == NODE_METHOD)
        arities |= arity_bit(call->count + 1);

    if (call->path && !text_is(call->path->name->text, "global"))
        note_member_of_module(reader, name, MENTION_CALL);
    else
        note_reference(reader, name, MENTION_CALL, arities);
    note_text_arguments(reader, call);
    note_file_arguments(reader, call);
}

static void note_import(Reader *reader, const Node *name) {
    if (name->kind != NODE_STRING) {
        reader->script->computes_code = true;
        return;
    }
    const char *copy = arena_text(reader->arena, name->name->text).bytes;
    if (!copy || !LIST_PUSH(&reader->imports, copy))
        reader->scratch.failed = true;
}

static void note(Reader *reader, const Node *node) {
    switch (node->kind) {
    case NODE_VARIABLE:
        note_variable(reader, node);
        break;
    case NODE_NAME:
    case NODE_LET:
        note_declaration(reader, node->name->text);
        break;
    case NODE_STRING:
        note_string(reader, node->name->text);
        break;
    case NODE_ENTRY:
    case NODE_PROPERTY:
        sight(reader, node->name->text, MENTION_KEY);
        if (node->kind == NODE_ENTRY && text_is(node->name->text, "$ref"))
            note_schema(reader, node->value);
        break;
    case NODE_CALL:
    case NODE_METHOD:
        note_call(reader, node);
        break;
    case NODE_IMPORT:
        note_import(reader, node->value);
        break;
    case NODE_THROW:
        note_testing(reader);
        break;
    default:
        break;
    }
}

static void walk(Reader *reader, const Node *node) {
    if (!node)
        return;
    note(reader, node);
    walk(reader, node->value);
    for (const Node *item = node->items; item; item = item->next)
        walk(reader, item);
    walk(reader, node->body);
}

static TopLevel level_of(const Node *statement) {
    if (statement->kind == NODE_EXPORT && statement->value->kind == NODE_LET)
        return level_of(statement->value);
    if (statement->kind == NODE_IMPORT || statement->kind == NODE_EXPORT)
        return TOP_LEVEL_CONSTANTS;
    if (statement->kind != NODE_LET)
        return TOP_LEVEL_RUNS;
    return statement->is_const ? TOP_LEVEL_CONSTANTS : TOP_LEVEL_VARIABLES;
}

static void read_top_level(Reader *reader, const Node *body) {
    Script *script = reader->script;
    for (const Node *statement = body->items; statement; statement = statement->next) {
        walk(reader, statement);
        if (level_of(statement) > script->top_level)
            script->top_level = level_of(statement);
    }
    if (reader->call_count > 0 || script->top_level_tests)
        script->top_level = TOP_LEVEL_RUNS;
}

static bool is_before(Position left, Position right) {
    return left.line < right.line || (left.line == right.line && left.column < right.column);
}

// Copies those of the lines that are `//!`, or those that are `///`.
static Comment copy_comment(Arena *arena, const DocLine *lines, size_t count, bool of_script) {
    size_t wanted = 0;
    for (size_t index = 0; index < count; index++)
        if (lines[index].of_script == of_script)
            wanted++;
    CommentLine *copies = wanted > 0 ? ARENA_NEW(arena, CommentLine, wanted) : NULL;

    Comment comment = {copies, 0};
    for (size_t index = 0; copies && index < count; index++) {
        const DocLine *line = &lines[index];
        if (line->of_script == of_script)
            copies[comment.count++] = (CommentLine){arena_text(arena, line->text), line->position};
    }
    return comment;
}

// Functions are asked for in source order. `next` is the first line that no earlier one has passed.
static Comment comment_of(Reader *reader, const DocLines *lines, size_t *next, const Node *function) {
    while (*next < lines->count && is_before(lines->items[*next].subject, function->position))
        ++*next;
    size_t first = *next;
    while (*next < lines->count && !is_before(function->position, lines->items[*next].subject))
        ++*next;

    if (*next == first)
        return (Comment){0};
    return copy_comment(reader->arena, &lines->items[first], *next - first, false);
}

static Comment loose_lines(Reader *reader, const Tree *tree) {
    LIST(DocLine) loose = {0};
    const Node *function = tree->functions;
    for (size_t index = 0; index < tree->doc_lines.count; index++) {
        DocLine line = tree->doc_lines.items[index];
        while (function && is_before(function->position, line.subject))
            function = function->next;
        bool is_loose = !function || is_before(line.subject, function->position);
        if (is_loose && !LIST_PUSH(&loose, line))
            reader->scratch.failed = true;
    }

    Comment comment = copy_comment(reader->arena, loose.items, loose.count, false);
    LIST_FREE(&loose);
    return comment;
}

static bool ends_in_literal(const Node *function) {
    const Node *last = function->body->items;
    while (last && last->next)
        last = last->next;
    if (last && last->kind == NODE_RETURN)
        last = last->value;
    if (last && last->kind == NODE_BINARY && last->operation == OPERATOR_ADD)
        return true;
    return last && last->kind >= NODE_INTEGER && last->kind <= NODE_MAP;
}

static void read_functions(Reader *reader, const Tree *tree, Text source) {
    Script *script = reader->script;
    size_t count = 0;
    for (const Node *node = tree->functions; node; node = node->next)
        count++;
    ScriptFunction *functions = count > 0 ? ARENA_NEW(reader->arena, ScriptFunction, count) : NULL;
    script->functions = functions;

    size_t next_comment = 0;
    uint32_t line_number = 0;
    Text line = {0}; // a copy, which the functions on one line share
    for (const Node *node = tree->functions; functions && node; node = node->next) {
        if (line_number < node->position.line) {
            while (line_number < node->position.line && text_split(&source, '\n', &line))
                line_number++;
            line = arena_text(reader->arena, line);
        }
        size_t earlier_testing = reader->testing_count;
        reader->function = node;
        walk(reader, node);
        functions[script->function_count++] = (ScriptFunction){
            .name = arena_text(reader->arena, node->name->text).bytes,
            .position = node->position,
            .source_line = line,
            .parameter_count = node->count,
            .is_method = node->path != NULL,
            .only_gives_data = reader->testing_count == earlier_testing && ends_in_literal(node),
            .comment = comment_of(reader, &tree->doc_lines, &next_comment, node),
        };
    }
    reader->function = NULL;
}

static int compare_mentions(const void *left, const void *right) {
    return text_compare(((const Mention *)left)->name, ((const Mention *)right)->name);
}

static void keep_mentions(Reader *reader) {
    Script *script = reader->script;
    Mention *mentions = ARENA_NEW(reader->arena, Mention, reader->sightings.count);
    if (!mentions)
        return;

    for (size_t index = 0; index < reader->sightings.capacity; index++) {
        const Sighting *sighting = reader->sightings.entries[index].value;
        if (!sighting || !sighting->mention.kinds)
            continue;
        Mention mention = sighting->mention;
        mention.name = arena_text(reader->arena, mention.name);
        if (!mention.name.bytes)
            return;
        mention.is_free = sighting->may_be_value && !sighting->is_declared;
        if (mention.is_free)
            mention.arities = EVERY_ARITY;
        mentions[script->mention_count++] = mention;
    }
    qsort(mentions, script->mention_count, sizeof *mentions, compare_mentions);
    script->mentions = mentions;
}

static void read_tree(Reader *reader, const Tree *tree, Text source) {
    Script *script = reader->script;
    read_top_level(reader, tree->body);
    read_functions(reader, tree, source);
    script->comment = copy_comment(reader->arena, tree->doc_lines.items, tree->doc_lines.count, true);
    script->loose_lines = loose_lines(reader, tree);

    // Any of its strings may be a piece of the code.
    for (size_t index = 0; script->computes_code && index < reader->strings.count; index++)
        note_words(reader, reader->strings.items[index]);

    size_t count = reader->imports.count;
    if (count > 0) {
        script->imports.items =
            (const char **)arena_copy(reader->arena, (void *)reader->imports.items, count, sizeof(char *));
        script->imports.count = count;
    }
}

const Script *script_read(Arena *arena, Text source) {
    Script *script = ARENA_NEW(arena, Script, 1);
    if (!script)
        return NULL;

    Reader reader = {.arena = arena, .script = script};
    Tree tree = {.keeps_doc_lines = true};
    SyntaxError error = {0};
    script->parsed = tree_parse(&tree, source, false, &error);
    if (script->parsed)
        read_tree(&reader, &tree, source);
    else
        note_words(&reader, source);
    keep_mentions(&reader);

    if (reader.scratch.failed || tree.arena.failed)
        arena->failed = true;
    buffer_free(&error.message);
    tree_free(&tree);
    table_free(&reader.sightings);
    LIST_FREE(&reader.imports);
    LIST_FREE(&reader.strings);
    arena_free(&reader.scratch);
    return arena->failed ? NULL : script;
}

const Mention *script_find_mention(const Script *script, Text name) {
    if (script->mention_count == 0)
        return NULL;
    return bsearch(&(Mention){.name = name}, script->mentions, script->mention_count, sizeof(Mention),
                   compare_mentions);
}

bool mention_calls(const Mention *mention, uint32_t parameter_count) {
    return (mention->arities & arity_bit(parameter_count)) != 0;
}
