// The syntax tree. It lives in one arena and borrows the source.
//
// Whatever can repeat without nesting (statements, operators of one level, links of a chain, `else if`) is
// a list through `next`, so the tree's depth is bounded by NESTING_LIMIT and it can be walked by recursion.
#pragma once

#include "base/deadline.h"
#include "base/table.h"
#include "lang/syntax/lexer.h"

enum { NESTING_LIMIT = 256 };

// A name or a string, stored once a tree.
typedef struct {
    Text text;      // followed by a NUL
    uint32_t index; // from 0, for tables beside the tree
} Symbol;

typedef enum {
    OPERATOR_NONE,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_POWER,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_BIT_AND,
    OPERATOR_BIT_OR,
    OPERATOR_BIT_XOR,
    OPERATOR_RANGE,
    OPERATOR_INCLUSIVE_RANGE,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_LESS,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_COALESCE,
    OPERATOR_IN,
    OPERATOR_NOT_IN,
    OPERATOR_NOT,
} Operator;

const char *operator_spelling(Operator operation);

static inline bool operator_compares(Operator operation) {
    return operation >= OPERATOR_EQUAL && operation <= OPERATOR_GREATER_EQUAL;
}

static inline bool operator_makes_range(Operator operation) {
    return operation == OPERATOR_RANGE || operation == OPERATOR_INCLUSIVE_RANGE;
}

static inline bool operator_tests_equality(Operator operation) {
    return operation == OPERATOR_EQUAL || operation == OPERATOR_NOT_EQUAL;
}

static inline bool operator_tests_membership(Operator operation) {
    return operation == OPERATOR_IN || operation == OPERATOR_NOT_IN;
}

static inline bool operator_short_circuits(Operator operation) {
    return operation >= OPERATOR_AND && operation <= OPERATOR_COALESCE;
}

// Each kind lists the fields that it uses; [brackets] mark one that may be NULL.
typedef enum {
    NODE_UNIT,
    NODE_BOOL,      // integer
    NODE_INTEGER,   // integer
    NODE_FLOAT,     // number
    NODE_CHARACTER, // integer
    NODE_STRING,    // name
    NODE_TEMPLATE,  // items
    NODE_ARRAY,     // items
    NODE_MAP,       // items, each an ENTRY
    NODE_ENTRY,     // name, value
    NODE_NAME,      // name: one that is being declared, or a part of a module path
    NODE_VARIABLE,  // name, [path]
    NODE_THIS,
    NODE_CALL,     // name, [path], items, source of the first item, in_caller_scope
    NODE_UNARY,    // operation, value
    NODE_BINARY,   // value, then items, each an OPERAND; `operation` is that of the last
    NODE_OPERAND,  // operation, value. The operands of && || and ?? are never mixed with others.
    NODE_CHAIN,    // value, then items, each one of the next three, which may be `optional`
    NODE_PROPERTY, // name
    NODE_INDEX,    // value
    NODE_METHOD,   // name, items
    NODE_CLOSURE,  // items (the parameters), body
    NODE_BLOCK,    // items
    NODE_IF,       // items, each a BRANCH
    NODE_BRANCH,   // [value] (the condition; none for `else`), body
    NODE_SWITCH,   // value, items, each a CASE
    NODE_CASE,     // items (the patterns; none for `_`), [value] (the guard), body
    NODE_WHILE,    // [value] (none for `loop`), body
    NODE_DO,       // body, value, until
    NODE_FOR,      // items (the variable and the counter), value, body
    NODE_BREAK,    // [value]
    NODE_CONTINUE,
    NODE_RETURN,   // [value]
    NODE_THROW,    // [value]
    NODE_TRY,      // body, [items] (the variable), value (the catch block)
    NODE_LET,      // name, [value], is_const
    NODE_ASSIGN,   // body (the target), operation (NONE for `=`), value
    NODE_IMPORT,   // value, [name]
    NODE_EXPORT,   // value (a LET or a VARIABLE), name (the name outside)
    NODE_FUNCTION, // name, items (the parameters), body, [path] (the type of `this`), is_private
} NodeKind;

// What it means when a `.name` or `[key]` finds no such key in a map. It always reads as `()`, unless this
// makes it an error. compile/verdicts.c decides which applies.
typedef enum {
    KEY_TRACED,   // in ordinary code: the `()` remembers the key, in case it reaches an assertion
    KEY_OPTIONAL, // absence is the point, as under `??`: a plain `()`
    KEY_COMPARED, // one side of an asserted equality: an error unless the other side turns out to be `()`
    KEY_REQUIRED, // anywhere else in an assertion: an error
} KeyUse;

typedef struct Node {
    NodeKind kind;
    Operator operation;
    Position position; // of the operator, name or keyword that errors point at
    uint32_t count;    // of items
    union {
        bool in_caller_scope; // `name!()`
        bool optional;        // `?.` or `?[`
        bool until;
        bool is_const;
        bool is_private;
    };
    bool pure;          // evaluating it changes no variable
    bool constant;      // a literal, or an array or a map of only those
    bool has_eval;      // a statement that calls `eval` outside any block of its own
    bool has_semicolon; // a statement that one follows

    // Set by compile/verdicts.c.
    uint8_t key_use;   // of a PROPERTY or an INDEX: a KeyUse
    bool asserted;     // a comparison, a range, a template or a built-in's call that is part of an assertion
    bool begins_check; // an assertion, or a check whose value is dropped
    bool may_be_unit;  // a call of the script's own code that is asserted against `()`
    bool guards_failure; // a BRANCH that fails the test, so that its condition stands for an assertion
    bool meets_string;   // a PROPERTY that is compared with a literal string
    bool asserts_on_parameter_alone; // a CLOSURE: see Function
    bool has_closure;                // a loop with a closure in its body

    struct Node *next;
    struct Node *items;
    struct Node *value;
    struct Node *body;
    struct Node *path;
    const Symbol *name;
    union {
        int64_t integer;
        double number;
        Text source;
    };
} Node;

// Where Rhai reports a value of the wrong type: at its first token, or at the operator that computed it.
Position node_start(const Node *node);
// The last link of a chain, statement of a block or argument of a call. NULL if there are none.
const Node *node_last_item(const Node *node);
// The call or method that gives the expression its value, or NULL.
const Node *final_call_of(const Node *expression);

static inline bool node_is_call(const Node *node) {
    return node->kind == NODE_CALL || node->kind == NODE_METHOD;
}

static inline bool node_is_loop(const Node *node) {
    return node->kind == NODE_WHILE || node->kind == NODE_DO || node->kind == NODE_FOR;
}

// `a == b` or `a != b`.
static inline bool node_is_equality(const Node *node) {
    return node->kind == NODE_BINARY && node->count == 1 && operator_tests_equality(node->operation);
}

// `a..b` or `a..=b`.
static inline bool node_is_range(const Node *node) {
    return node->kind == NODE_BINARY && node->count == 1 && operator_makes_range(node->operation);
}

// `Tree tree = {0}` is empty. A deadline, a limit on its arena and `keeps_doc_lines` may be set before
// parsing.
typedef struct {
    Arena arena;
    Deadline deadline;
    Table symbols;
    Node *body;      // a BLOCK
    Node *functions; // a list
    bool keeps_doc_lines;
    DocLines doc_lines; // in source order
} Tree;

// `is_eval` refuses definitions of functions and allows `this`.
MUST_USE bool tree_parse(Tree *tree, Text source, bool is_eval, SyntaxError *error);
void tree_free(Tree *tree);
