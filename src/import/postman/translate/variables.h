// Finds the variable of each name in a script, and where Rhai's `let` for it can stand.
//
// JavaScript's `var`, its functions and its undeclared names exist before their line; Rhai's variables do
// not. Usually that makes no difference, since the first mention gives a value and all others follow in the
// same block. Any other variable is *hoisted*: it gets a `let x = ();` at the start of its scope.
#pragma once

#include "base/table.h"
#include "import/postman/javascript/syntax.h"

// What is known of a value without running the script.
typedef enum {
    TYPE_ANY,
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_STRING,
    TYPE_ARRAY,
    TYPE_SET,       // an array without repeats
    TYPE_VALIDATOR, // what Ajv compiles
    TYPE_OPAQUE,    // an object of Postman's, of which only the text is kept
} ValueType;

// A part of the sandbox, such as `pm.environment`. See translate/library.h.
typedef struct {
    const char *path;    // NULL if it is none
    const char *subject; // the code for `$0`
} Reference;

enum { CHANGES_KEPT = 32 };

typedef struct Variable {
    Text name;
    const char *identifier; // the same for all variables of this name
    JsNode *scope;          // a block, a function, a loop, a switch or a try
    JsNode *first_mention, *last_mention;
    const JsNode *declaration; // the last; NULL for a parameter, or if there is none
    size_t write_count;        // not counting the argument that a parameter starts with
    JsNode *value;             // of the last write, if that is a plain one
    bool is_parameter;
    bool is_undeclared;
    bool is_redeclared; // in a way that is a syntax error
    bool is_hoisted;
    bool is_counter;   // it only ever holds integers
    bool has_namesake; // another variable has its name
    struct Variable *next, *next_hoisted;

    // The arrays and objects in it that are changed in place: `a.b`, for `a.b.push(1)` and `a.b.c = 1`.
    JsNode **changes; // the first CHANGES_KEPT
    size_t change_count;

    // The translator fills these in.
    ValueType type;
    Reference reference;
    JsNode *alias; // the place that it is another name for
    unsigned alias_depth;
    bool is_origin_checked;
} Variable;

// `Variables variables = {.arena = arena}` is empty.
typedef struct {
    Arena *arena;
    Variable *first;
    Table by_scope;    // a scope's address and a name, to the variable
    Table by_name;     // to the first of that name
    Table identifiers; // taken
    Table hoisted;     // a scope's address, to its first hoisted variable
    Buffer key;
} Variables;

// Running out of memory sets `arena->failed`, and the tree is then of no use.
void variables_resolve(Variables *variables, JsNode *root);
void variables_free(Variables *variables);
// A list by `next_hoisted`.
Variable *variables_hoisted_in(const Variables *variables, const JsNode *scope);

// Whether `let` or `const` declares it.
bool is_lexical(const Variable *variable);
// Whether the name is given a value here.
bool is_written(const JsNode *name);
// The longest `a.b[c]` that begins with the node, short of a method that is called.
JsNode *whole_place(JsNode *node);
// NULL at the top level.
JsNode *enclosing_function(const JsNode *node);
// Whether a function of this block is mentioned above its declaration, so that all must move to its start.
bool hoists_functions(const JsNode *block);
