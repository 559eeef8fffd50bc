// What the files that read a tree into an outline share.
//
// They make one pass over the tree, in the order in which the VM would evaluate it. Two things travel with
// the walk. A Destination is passed down, and says what will become of the value of the node at hand. The
// Flow is carried along, and says how sure it is that a run gets there; each use is stamped with it.
#pragma once

#include "lang/check/outline.h"
#include "lang/compile/program.h"
#include "lang/compile/verdicts.h"

// What becomes of a value. The examples are of `x`.
typedef enum {
    VALUE_KEPT,        // `let a = x`, `f(x)`: anything may be done with it
    VALUE_REFUSED,     // `assert_ok(x)`, `x.status`: it goes where a request is of the wrong type
    VALUE_INSPECTED,   // `eventually("1s", || x)`: it may be false or a function, but a request fails the run
    VALUE_DROPPED,     // `x;`, `on_teardown(|| x)`: nothing takes it
    VALUE_RETURNED,    // `fn f() { x }`: the result of the routine, which is dropped if that is a step
    VALUE_CALLED_BACK, // `list.filter(|item| x)`: the result of any other closure
} Destination;

// How sure it is that a run gets to the code being read, and what would become of an error there.
typedef struct {
    bool conditional;        // in a branch, or in a loop or closure that may never run
    bool may_have_ended;     // after a `return`, or after what may be the error that is awaited
    bool may_have_left_loop; // after a `break` or `continue` of the innermost loop
    bool guarded;            // in a `try`
    bool swallows_errors;    // in a `try` that does nothing about an error, and has not been warned of
    bool awaits_error;       // in the closure of `assert_throws`
} Flow;

typedef struct {
    Outline *outline;
    Callables callables;
    Arena *arena;           // for what the outline keeps
    Arena *scratch;         // freed with the tree
    uint32_t request_types; // the bit of the options' `inert_class`
    uint32_t pattern_types; // and of their `pattern_class`
    Name **names;           // by symbol
    Table seen;             // the first of each set of uses that are alike

    Routine *routine;
    Use **next_use;      // the end of its list of uses
    Declaration *locals; // the latest that is in scope
    Flow flow;
    Destination result;  // of what the routine or closure being read returns
    Reach capture_reach; // of the outermost closure, which reads its variables as it is made
    uint32_t closure_depth;
    uint32_t block_depth;
} Walker;

// uses.c
// These two return NULL when memory runs out.
Name *name_of(Walker *walker, const Symbol *symbol);
Name *name_from_text(Walker *walker, Text text);
void mention(Walker *walker, const Symbol *symbol, unsigned mentions);
// Of the name that a string literal holds; any other node could be any name.
void mention_computed(Walker *walker, const Node *node, unsigned mentions);
Reach current_reach(const Walker *walker);
// Fills in where the walker is. Returns the copy that is kept, or NULL if none is.
const Use *add_use(Walker *walker, Use use);
void add_early_exit(Walker *walker, EarlyExit early_exit);
// The modules in `a::b::name`, ended by NULL; or NULL if the node has none.
const Name *const *module_path(Walker *walker, const Node *node);
// A use of the variable or function `a::b::name`.
void add_module_use(Walker *walker, const Node *node, UseKind kind);

// variables.c
// NULL when memory runs out.
Declaration *declare_variable(Walker *walker, const Symbol *symbol);
// Ends the scope of those that came after `outer`.
void forget_variables(Walker *walker, Declaration *outer);
void walk_let(Walker *walker, const Node *node);
void walk_variable(Walker *walker, const Node *node, Destination destination);
void walk_assignment(Walker *walker, const Node *node);
// `flow` holds inside it, and `result` is the destination of what it returns.
void walk_closure(Walker *walker, const Node *node, Flow flow, Destination result);
// The flow inside a closure that may never be called.
Flow flow_of_uncalled_closure(const Walker *walker);
// False if it is plain from the node that its value is no function pointer.
bool may_be_function(const Node *node);

// calls.c
Intrinsic intrinsic_of(const Node *call);
// None, if the file has a function of its own to take their place. An intrinsic exists, and has no signature.
Natives natives_for(const Walker *walker, const Node *call);
void walk_call(Walker *walker, const Node *node, Destination destination);
void walk_chain(Walker *walker, const Node *node, Destination destination);
void walk_membership(Walker *walker, const Node *operand);

// slips.c
// Each adds a use if what it is given may be a slip. They come after the walk of that node.
void note_statement(Walker *walker, const Node *statement, Destination destination);
void note_false(Walker *walker, const Node *literal, Destination destination);
void note_operation(Walker *walker, const Node *binary);
void note_property(Walker *walker, const Node *chain, const Node *property);
void note_callback(Walker *walker, const Node *call, const Node *closure);
void note_unused_variable(Walker *walker, const Declaration *variable, bool at_top_level);
// `whole` is the chain that the call is a link of, or else the call itself.
void note_result(Walker *walker, const Node *call, const Node *whole, Destination destination);
// These two come before the use of the call itself. `receiver` is the value before a method's dot, or NULL.
void note_assertion(Walker *walker, const Node *call, const Node *receiver, const Natives *natives);
bool note_failing_exit(Walker *walker, const Node *call, const Natives *natives);
// Comes before the walk of the `try`. True if an assertion in it would fail in vain.
bool note_try(Walker *walker, const Node *node);
bool builds_request(const Walker *walker, const Natives *natives);
// Whether it is plain already that nothing takes the value.
bool is_dropped(const Walker *walker, Destination destination);

// flow.c
void walk_node(Walker *walker, const Node *node, Destination destination);
// Call it after code that may throw. Where an error is awaited, a run that passes may stop there.
void pass_possible_error(Walker *walker);
// A block, or one statement as if it stood in one.
void walk_body(Walker *walker, const Node *body, Destination destination);
