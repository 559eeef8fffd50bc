// A compiled script. It is never changed, so one serves every thread.
#pragma once

#include "lang/compile/cache.h"
#include "lang/compile/opcodes.h"
#include "lang/compile/verdicts.h"
#include "lang/syntax/ast.h"

// One `.name` or `[index]` on the way to a place.
typedef struct {
    String *name;            // NULL for an index
    const Overload *natives; // of that name
    int32_t slot;            // of the index
    bool optional;           // `?.` or `?[`
    Position position;       // of the name or the index
    Position bracket;
} PlaceStep;

// A qualified name, such as `global::LIMIT`, is always a constant.
typedef enum { ROOT_SLOT, ROOT_NAME, ROOT_THIS, ROOT_QUALIFIED } RootKind;

// Something that can be written to: a variable or `this`, and the steps into it.
typedef struct {
    RootKind root;
    int32_t slot;
    bool constant;
    String *name;
    Position position;
    uint32_t step_count;
    PlaceStep steps[];
} Place;

// The functions that need the VM's frames.
typedef enum {
    INTRINSIC_NONE,
    INTRINSIC_CALL,
    INTRINSIC_CURRY,
    INTRINSIC_FN,
    INTRINSIC_EVAL,
    INTRINSIC_IS_SHARED,
    INTRINSIC_IS_DEF_VAR,
    INTRINSIC_IS_DEF_FN,
} Intrinsic;

// INTRINSIC_NONE if no such function takes `count` arguments, a receiver included.
Intrinsic intrinsic_find(Text name, uint32_t count);

// What an instruction knows about the name that it calls or reads, or the place that it assigns to.
typedef struct CallSite {
    String *name;
    const struct Function *function;  // the script's own of that name and arity, if it is the only candidate
    const struct Function *functions; // the script's own of that name
    const Overload *natives;
    const Place *place; // where the receiver or the first argument came from, or NULL
    String **path;      // module names, ended by NULL; or NULL
    Text first_argument;
    const Blank *missing; // what a property that is not there reads as, or NULL
    uint32_t count;       // of arguments, with the receiver
    uint8_t intrinsic;
    bool in_caller_scope;
    bool meets_string; // a property that is compared with a literal string
} CallSite;

typedef enum {
    LOCAL_VARIABLE,
    LOCAL_CONSTANT,
    LOCAL_EVAL, // a map of what one statement's `eval` declared
    LOCAL_IMPORT,
    LOCAL_EXPORT, // a further name for a variable's slot, seen only from outside
} LocalKind;

// A slot's name over a stretch of code. Only the slow paths look here: `eval`, `f!()`, imports and the
// hand-over of top-level variables.
typedef struct {
    String *name;
    LocalKind kind;
    bool is_watched; // see watching.c
    bool top_level;  // declared in the function's outermost block
    int32_t slot;
    uint32_t start;
    uint32_t end;
} Local;

// How a closure gets a variable from the frame that makes it.
typedef struct {
    String *name;
    Position position; // of its first use
    int32_t slot;
    bool by_name;
    bool constant;
} Capture;

// A `try`. The error goes to [slot], and what `catch` receives to [slot + 1].
typedef struct {
    uint32_t start;
    uint32_t end; // where the catch block begins
    int32_t slot;
} Handler;

// The instructions that work out a verdict: an assertion, a dropped check, or a condition that guards a
// failure.
typedef struct {
    uint32_t start;
    uint32_t end;
} Judgement;

typedef struct {
    Position main;
    Position detail; // of a first argument, a bracket or a module path
} Positions;

typedef struct Function {
    const Instruction *code;
    const Value *constants;
    const CallSite *sites;
    uint32_t slot_count;
    uint32_t parameter_count;
    uint32_t capture_count;
    bool is_closure;
    bool is_private;
    bool may_write_this;
    bool has_imports;
    bool has_eval;
    // A closure of one parameter that asserts on it, and has no other way to reach an array's item.
    bool asserts_on_parameter_alone;

    const Program *program;
    String *name;
    String *this_type;     // or NULL
    struct Function *next; // of the same name
    const Positions *positions;
    const Capture *captures;
    const struct Function *const *closures;
    const Local *locals; // in order of declaration, the parameters first
    uint32_t closure_count;
    uint32_t local_count;
    uint32_t handler_count;
    const Handler *handlers; // the innermost first
    const Judgement *judgements;
    uint32_t judgement_count;
} Function;

struct Program {
    Arena arena;      // all but the values
    Value owned;      // an array of every string and constant, which the functions borrow
    const char *path; // NULL for `eval`
    Text source;
    Function main;
    Function *functions; // the named ones, in order
    size_t function_count;
    Table functions_by_name;
    uint64_t name_bits; // name_bit of each of those
    bool has_closures;
    size_t charged; // what a VM counts against its memory limit for it
};

// One bit for a name, so that most searches of other scripts for it can be skipped.
static inline uint64_t name_bit(const String *name) {
    return UINT64_C(1) << (name->hash % 64);
}

typedef struct {
    const Library *library;
    Heap *heap;           // for the values; its deadline and its limit bound the work
    const Program *outer; // for `eval`: the script whose functions it calls
} CompileOptions;

// Fills in a zeroed program, which must not move and needs program_release even after a failure. On
// failure either the heap has a fault, or `error` says why.
MUST_USE bool program_compile(Program *program, Text source, const CompileOptions *options,
                              SyntaxError *error);
void program_release(Program *program, Heap *heap);

// From a list of one name: the function of that arity for a `this` of that type, else for any, else NULL.
// `this_type` is NULL for a plain call.
const Function *function_choose(const Function *candidates, uint32_t parameter_count, const char *this_type);
// The same, among the program's functions of that name.
const Function *program_find_function(const Program *program, Text name, uint32_t parameter_count,
                                      const char *this_type);
// The names `int` and `float` may stand for the types of `this`.
Text this_type_name(Text written);
