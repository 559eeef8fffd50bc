// The state of a translation, and what its files share.
//
// The translator walks the tree once, and each function returns Rhai as text. Where the types that it can see
// make the two languages agree, that is plain Rhai: `res.status == 200`. Anywhere else it calls the modules
// of import/postman/lib: `js::equal(body.id, 7)`.
//
// What cannot be translated is *refused*. That only records a reason, and the walk goes on with a stand-in.
// The innermost statement around it then drops its text, and writes `fail("not imported: REASON")` in its
// place.
//
// Code is never indented beyond its own first line. No literal spans lines, so a block indents whatever it
// holds.
#pragma once

#include "import/credentials.h"
#include "import/postman/translate/library.h"
#include "import/postman/translate/translate.h"

typedef struct {
    const char *text;
    ValueType type;
    bool is_loose;  // it needs brackets to be an operand
    Template parts; // of a string that is put together
} Code;

// What `return` means in the body under way.
typedef enum {
    RETURN_VALUE,
    RETURN_TRUTH,   // to a built-in that takes only a bool
    RETURN_NOTHING, // its value is not used
    RETURN_TO_LOOP, // the body of a `forEach` that became a loop
} ReturnKind;

typedef struct {
    ReturnKind returns;
    bool is_in_loop;
    const char *loop_update; // what a `continue` must do first, if anything
    bool is_tried;           // errors are caught, so none may be stricter than JavaScript's
} Surroundings;

typedef struct {
    Import *import;
    const ImportInput *input;
    const Survey *survey;
    PostmanScript script;

    Arena arena; // the tree and all code
    JsProgram program;
    Variables variables;
    const JsComment *comment; // the next to be written
    size_t *line_starts;      // of each item of `script.exec`
    bool keeps_key_order;
    const char *refusal;
    Surroundings around;
} Translator;

// translator.c. When memory runs out, these give "".

#define text_printf(translator, ...) or_empty(arena_printf(&(translator)->arena, __VA_ARGS__))
// Frees the buffer.
const char *keep_text(Translator *translator, Buffer *buffer);
const char *string_literal(Translator *translator, Text text);
// `{ … }` around statements, on lines of their own.
const char *braced(Translator *translator, const char *statements);
const char *operand(Translator *translator, Code code);
// The first reason counts.
PRINTF_LIKE(2) Code refuse(Translator *translator, const char *format, ...);
Code refuse_node(Translator *translator, const JsNode *node);
// The source as a comment and a `fail`, for the refusal, which this clears.
const char *not_imported(Translator *translator, size_t start, size_t end);
// Whether the node or one below it passes the test, not looking into functions unless `everywhere`.
bool has_node(const JsNode *node, bool (*test)(const JsNode *), bool everywhere);

// expressions.c

Code translate_value(Translator *translator, JsNode *node);
// For a value whose absence is expected. `list.key` is then `()`, where Rhai's own `.` would be an error.
Code translate_probe(Translator *translator, JsNode *node);
// A literal becomes a variable from `.env` if `name` says that it is a credential.
Code translate_named_value(Translator *translator, Text name, NameKind kind, JsNode *node);
// The node and those after it, which may be spread.
Code translate_list(Translator *translator, JsNode *first);
// The node's value in a string.
Code as_text(Translator *translator, Code code);
Code join_texts(Translator *translator, Code left, Code right);
// Whether it can be worked out twice, or sooner, to no effect.
bool is_pure(const JsNode *node);
// Whether scripts hand the variable to each other through `js::globals`.
bool is_shared(const Translator *translator, const Variable *variable);

// operators.c

Code translate_condition(Translator *translator, JsNode *node);
Code translate_unary(Translator *translator, JsNode *node);
Code translate_binary(Translator *translator, JsNode *node);
Code apply_operator(Translator *translator, Text symbol, Code left, Code right);

// calls.c

Reference reference_of(Translator *translator, const JsNode *node);
// Whether it is a part of the sandbox that has members but is no value, such as `pm.environment`.
bool is_namespace(Reference reference);
// Whether it is `pm.response`, or a part of it, in a script that runs before the request.
bool is_missing_response(const Translator *translator, Reference reference);
// Fills in the code of a row. `arguments` is the first of them.
Code expand(Translator *translator, const char *pattern, Code subject, JsNode *arguments);
Code translate_row(Translator *translator, const LibraryRow *row, Reference reference, JsNode *arguments);
Code translate_call(Translator *translator, JsNode *call);

// functions.c

// The closure takes between `least` and `most` parameters, whatever the function does.
Code translate_callback(Translator *translator, JsNode *node, size_t least, size_t most, ReturnKind returns);
// Takes the third parameter off an array's callback, if it can be written as the array itself.
void drop_array_parameter(JsNode *function);
// Statements that give the names of a pattern their parts of the value.
const char *bind_pattern(Translator *translator, JsNode *pattern, Code value);

// changes.c

// These give statements. NULL if the node changes nothing.
const char *translate_change(Translator *translator, JsNode *node);
const char *store(Translator *translator, JsNode *place, Code value);
// The same as an expression; its text is NULL if the node changes nothing.
Code translate_change_as_value(Translator *translator, JsNode *node);

// sharing.c

// Makes the variable another name for the place, if a change through either must show in both. `index` is
// the variable that counts the place's items, where each in turn is meant.
bool make_alias(Translator *translator, Variable *variable, JsNode *place, Variable *index);
// These refuse what Rhai's copies would get wrong.
void check_copy(Translator *translator, JsNode *name);
void check_change(Translator *translator, Variable *variable);

// assertions.c

// Statements; NULL if the node is no assertion.
const char *translate_assertion(Translator *translator, JsNode *node);

// statements.c and loops.c. Statements end in a line break.

const char *translate_effect(Translator *translator, JsNode *expression);
const char *translate_statement(Translator *translator, JsNode *statement);
const char *translate_block(Translator *translator, JsNode *block);
const char *hoisted_variables(Translator *translator, const JsNode *scope);
const char *translate_loop(Translator *translator, JsNode *loop);
// NULL if the call is no `forEach` that can be a loop.
const char *translate_for_each_call(Translator *translator, JsNode *call);
