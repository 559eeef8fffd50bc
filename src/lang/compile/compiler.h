// What the compiler's files share. It makes one pass over the tree.
//
// Failure is sticky: after the first error nothing more is emitted, so callers need not check.
#pragma once

#include "base/list.h"
#include "lang/compile/program.h"

// Where a node's value goes: a free slot, or one of these.
typedef int32_t Target;
enum { TARGET_DISCARD = INT32_MIN, TARGET_RETURN };

// Jumps that wait for their destination, chained through their `a`. It is the last one's index plus one.
typedef int32_t Jumps;
enum { NO_JUMPS = 0, NO_SLOT = -1 };

typedef struct {
    int32_t slot;
    bool temporary;
} Operand;

// What a name means at this point in the source.
typedef struct Binding {
    const Symbol *symbol;
    struct Binding *shadowed;
    struct Binding *earlier; // in the same function
    struct Binding *earlier_watched;
    const struct Unit *unit;
    uint32_t local; // in `locals`
    uint32_t order; // a later `eval` may hide a binding; captures come first
    int32_t slot;
    bool constant;
    bool counts_turns; // it is the counter of a `while` loop, whose body has a closure and is being compiled
} Binding;

typedef struct Loop {
    struct Loop *outer;
    Target target;
    int32_t first_slot; // of its body
    Jumps breaks;
    Jumps continues;
} Loop;

// A function that is being compiled.
typedef struct Unit {
    Function *function;
    LIST(Instruction) code;
    LIST(Positions) positions;
    LIST(Value) constants;
    LIST(CallSite) sites;
    LIST(Local) locals;
    LIST(Capture) captures;
    LIST(Handler) handlers;
    LIST(Judgement) judgements;
    LIST(const Function *) closures;
    Binding *bindings;
    Binding *captured; // the latest first
    Loop *loop;
    int32_t next_slot;
    int32_t caught_slot; // where the innermost `catch` keeps its error, or NO_SLOT
    uint32_t eval_order; // of the latest statement in scope that has an `eval`
    size_t label;        // the latest index that a jump leads to
    int depth;           // of blocks
    Binding *watched;    // the latest of `bindings` that is watched
} Unit;

typedef struct {
    Program *program;
    const CompileOptions *options;
    Callables callables;
    Heap *heap;
    Arena *scratch;
    SyntaxError *error;
    Unit *unit;
    String **strings;   // by symbol
    Binding **bindings; // by symbol
    bool failed;
} Compiler;

typedef struct {
    Binding *bindings;
    int32_t first_slot;
    uint32_t eval_order;
} Scope;

// emit.c
// Passes on whether an allocation succeeded, and fails the compilation if not.
bool compiler_check(Compiler *compiler, bool allocated);
#define COMPILER_FAIL(compiler, position, ...) \
    ((compiler)->failed = !syntax_error((compiler)->error, position, __VA_ARGS__))
void emit(Compiler *compiler, Position position, Instruction instruction);
void emit_detailed(Compiler *compiler, Positions positions, Instruction instruction);
void emit_jump(Compiler *compiler, Position position, Instruction instruction, Jumps *jumps);
void emit_jump_back(Compiler *compiler, Position position, Instruction instruction, size_t label);
void emit_clear(Compiler *compiler, Position position, int32_t first_slot);
// Has the VM look for blanks among the `count` temporaries from `first_slot` on, if the node is asserted.
void emit_refusal_of_blanks(Compiler *compiler, const Node *node, int32_t first_slot, uint32_t count);
// Notes that the instructions from `start` to here work out a verdict.
void add_judgement(Compiler *compiler, size_t start);
// Gives the target unit.
void emit_unit(Compiler *compiler, Position position, Target target);
// Marks the next instruction as a destination, and returns its index.
size_t place_label(Compiler *compiler);
void land_jumps(Compiler *compiler, Jumps jumps);
// The last instruction, if it alone produced the value in `slot`; else NULL.
Instruction *producer_of(Compiler *compiler, int32_t slot);
int32_t reserve_slot(Compiler *compiler);
int32_t add_site(Compiler *compiler, CallSite site);

static inline uint8_t operand_flags(Operand b, Operand c) {
    return (b.temporary ? FLAG_B_TEMPORARY : 0) | (c.temporary ? FLAG_C_TEMPORARY : 0);
}

// constants.c
String *string_of(Compiler *compiler, const Symbol *symbol);
String *string_from_text(Compiler *compiler, Text text);
int32_t add_name(Compiler *compiler, const Symbol *symbol);
// Of a constant node or a literal range. For a map that is not constant, its keys with unit values.
int32_t add_constant(Compiler *compiler, const Node *node);

// scopes.c
Scope open_scope(Compiler *compiler);
// With `clears`, emits the release of its slots.
void close_scope(Compiler *compiler, Position position, Scope scope, bool clears);
void declare(Compiler *compiler, const Symbol *symbol, LocalKind kind, int32_t slot);
// The variable's binding, captured if need be; NULL if it is found by name when the code runs.
const Binding *resolve(Compiler *compiler, const Symbol *symbol, Position position);
// NULL too for any node but a plain variable.
const Binding *resolve_node(Compiler *compiler, const Node *node);

// watching.c
bool is_watched(const Compiler *compiler, const Symbol *name);
// Each of these emits nothing unless a name is watched.
void watch_variable(Compiler *compiler, Position position, const Binding *variable);
// The variables in scope whose slots are `first_slot` or later.
void watch_variables_from(Compiler *compiler, Position position, int32_t first_slot);
// For a `let` or an assignment, whose value is in `slot`.
void watch_given_value(Compiler *compiler, const Node *statement, int32_t slot);

// functions.c
void compile_closure(Compiler *compiler, const Node *node, int32_t slot);

// statements.c
void compile(Compiler *compiler, const Node *node, Target target);
// A block, or one statement as if it stood in one.
void compile_body(Compiler *compiler, const Node *body, Target target);
// Compiles a value that is of no use and can hide nothing.
void compile_and_ignore(Compiler *compiler, const Node *node);

// expressions.c
void compile_expression(Compiler *compiler, const Node *node, int32_t slot);
// A variable's own slot, or else a new temporary.
Operand compile_operand(Compiler *compiler, const Node *node);
Operand compile_temporary(Compiler *compiler, const Node *node);
// `slot = left operation right`.
void compile_operation(Compiler *compiler, const Node *operation, int32_t slot, Operand left, uint8_t flags);
// Compiles `variable + a + b` for a variable whose value is not needed afterwards, so that a string can grow
// where it lies. False, with nothing emitted, if the node is anything else.
bool compile_sum_onto(Compiler *compiler, const Node *node, const Binding *variable, int32_t slot);
// Jumps if the condition's value equals `sense`, and otherwise goes on to the next instruction.
void compile_condition(Compiler *compiler, const Node *node, bool sense, Jumps *jumps);

// chains.c
void compile_chain(Compiler *compiler, const Node *node, int32_t slot);
void compile_call(Compiler *compiler, const Node *node, int32_t slot);
void compile_membership(Compiler *compiler, const Node *node, int32_t slot);
void compile_assignment(Compiler *compiler, const Node *node);
CallSite site_for_name(Compiler *compiler, const Node *node);

// control.c
void compile_if(Compiler *compiler, const Node *node, Target target);
void compile_switch(Compiler *compiler, const Node *node, Target target);
void compile_loop(Compiler *compiler, const Node *node, Target target);
void compile_loop_exit(Compiler *compiler, const Node *node);
void compile_try(Compiler *compiler, const Node *node, Target target);
