// What the checker keeps of a file once its tree is gone. All of it lives in the checker's arena.
#pragma once

#include "base/list.h"
#include "lang/check/terms.h"

typedef struct Outline Outline;
typedef struct Routine Routine;

// How much a piece of code may cut short without failing. Whatever comes after it is no longer sure to run.
typedef enum {
    EARLY_EXIT_NONE,
    EARLY_EXIT_SCRIPT, // the rest of its script, as `exit()` does
    EARLY_EXIT_HALT,   // that, and each later step that does not clean up, as `skip()` does
} EarlyExit;

// Whether a routine that does not fail gets to a piece of its code, as far as its own text tells.
typedef enum {
    REACH_GUARDED,  // inside `try`, where an error may be meant
    REACH_POSSIBLE, // in a branch, say, or after a `return` that may be taken
    REACH_CERTAIN,
} Reach;

// The ways in which a file mentions a name, wherever that is. They mostly give a use the benefit of the
// doubt: `m.greet()` is let be if any file of the scope stores something under the key `greet`.
enum {
    MENTION_READ = 1 << 0,            // as a variable that the routine does not declare
    MENTION_KEY = 1 << 1,             // as a key that may hold a function pointer
    MENTION_PROBED_VARIABLE = 1 << 2, // is_def_var
    MENTION_PROBED_FUNCTION = 1 << 3, // is_def_fn
    MENTION_LENT_SCOPE = 1 << 4,      // `name!()`
    MENTION_GLOBAL = 1 << 5,          // as a top-level constant
    MENTION_EXPORT = 1 << 6,          // as an exported variable
    MENTION_ALIAS = 1 << 7,           // `import "…" as name`
    MENTION_CALLED = 1 << 8,          // outside `try`
    MENTION_TRIED = 1 << 9,           // called inside it
    MENTION_DROPPED = 1 << 10,        // called as a statement
};

typedef struct Import {
    struct Import *next; // in the file
    Text name;
    Outline *module;       // NULL if there is no such file, or the name is computed
    ScriptFailure failure; // why there is none
} Import;

// One for each name in a file.
typedef struct {
    Text text;
    unsigned mentions;
    Routine *functions;
    const Import *import;            // that it is the alias of; NULL too if that is not always the same
    struct Declaration *declaration; // the variable that it means at the point that the walk has got to
} Name;

// A variable. Following `earlier` gives all that were in scope when it was declared.
typedef struct Declaration {
    Name *name;
    struct Declaration *earlier;
    struct Declaration *shadowed;
    uint32_t closure_depth;
    bool constant;

    // These hold only during the walk, since the tree is freed after it.
    bool is_used; // read by something that could send it, were it a request
    bool is_reassigned;
    const struct Node *initial_value; // NULL for a parameter
} Declaration;

// In each group, `name` is that of the variable, function or native, unless it says otherwise.
typedef enum {
    // References: each is a mistake if the scope has nothing for it to mean.
    USE_READ,
    USE_WRITE,       // to a name that is also a USE_READ
    USE_WRITE_FIXED, // to a constant that the file itself can tell is one
    USE_CALL,
    USE_METHOD,
    USE_IMPORT,
    USE_MODULE_READ,
    USE_MODULE_CALL,

    // Signposts: never mistakes. They tell reach.c that what follows may not run.
    USE_POINTER_CALL, // of a function that cannot be told, which may exit early
    USE_EARLY_EXIT,
    USE_CALLBACK, // the closure that follows is sure to be called, unless a script redefines `name`

    // Slips that fail any run that gets to them.
    USE_DROPPED_REQUEST,  // a call whose result nothing takes; a mistake if it gives a request
    USE_DROPPED_FUNCTION, // a name as a statement, which is a mistake if it is a function's; or a closure
    USE_DROPPED_PATTERN,  // `regex("a");`
    USE_FALSE_RESULT,     // `return false`, or `false` as the last statement
    USE_FAILING_EXIT,     // `exit(1)`
    USE_BOOL_AS_MESSAGE,  // `assert(res.ok, false)`
    USE_IN_PLACE_RESULT,  // `assert_eq(a.sort(), b)`

    // Slips that a run may survive, or that rest on a guess about a type. They are only ever warnings.
    USE_UNSENT_REQUEST,   // a call whose result goes only where no request can be sent from
    USE_DROPPED_CHECK,    // `res.status == 200;`; `name` is that of its predicate, or NULL
    USE_SWALLOWED_FAIL,   // `try { …; fail("…"); } catch { }`
    USE_SWALLOWED_ASSERT, // `try { assert(…); } catch { }`
    USE_STRING_AS_UNIT,   // `res.header("etag") == ()`
    USE_NUMBER_AS_STRING, // `res.status != "500"`; `name` is that of the native that gave `res`
    USE_INDEX_AS_ITEM,    // `tags.for_each(|tag| assert_ne(tag, ""))`
} UseKind;

// The four groups above.
typedef enum { ROLE_REFERENCE, ROLE_SIGNPOST, ROLE_FATAL_SLIP, ROLE_ADVICE } Role;

// One place in a routine that may turn out to be a mistake, or that bears on whether later ones are reached.
//
// Two references are *alike* if they have the same kind, name and number of arguments. Of those in one
// routine that are alike and have the same reach, only the first is kept.
typedef struct Use {
    struct Use *next;       // in its routine, in the order of evaluation
    struct Use *next_alike; // in another function of the file; only the first of those is in `lookups`
    const Routine *routine;
    UseKind kind;
    Reach reach;
    EarlyExit early_exit; // that it may cause, if it turns out to call a native
    Position position;
    const Name *name;
    uint32_t count;          // of arguments, without a receiver
    const Name *const *path; // the modules before `name`, ended by NULL
    const Import *import;
    const Declaration *locals; // that are in scope here, from which to suggest a near name
    bool has_native;           // of that name and arity; for a slip about a request, one that builds it
    bool in_closure;
    bool awaits_error; // it is in the closure of `assert_throws`

    // Only for slips.
    const Name *variable; // that holds the request, or that it was built from; or NULL
    bool is_method;
    bool at_top_level;  // `variable` is handed to later steps
    bool is_result;     // the value is its function's result, so it is lost only if nothing takes that
    bool has_semicolon; // the check was written as a statement, even if it is a result

    bool reported[SEVERITY_COUNT];
} Use;

// A file's body or one of its functions, with the closures in it.
struct Routine {
    Outline *outline;
    const Name *name; // NULL for the body
    Routine *next;    // of the same name
    uint32_t parameter_count;
    bool is_private;
    bool is_typed; // a method of one type
    bool has_eval;
    Table variables; // top-level ones: name to Declaration, a writable one if there is any
    Use *uses;

    // The call that gives the function its result, as a USE_DROPPED_REQUEST, or NULL. If there are several,
    // it is one that builds a request, if any does.
    const Use *result;

    // These two are about one scope. Each holds only while `scope` is the checker's `scope_number`, which
    // saves clearing them in every routine for every test.
    struct {
        size_t scope;
        size_t index; // among the scope's steps
    } step;
    struct {
        size_t scope;
        bool running; // reach.c is inside it, so a call of it is a recursion
        bool certain; // it has been followed as code that is sure to run
        EarlyExit early_exit;
    } visit;
};

struct Outline {
    const char *path;
    Text source;
    ScriptFailure failure;
    Routine *body; // NULL if the file is missing or does not compile
    LIST(Routine *) routines;
    Table names;
    unsigned mentions_of_any_name; // made by code whose names are computed, such as `eval`
    Import *imports;
    bool imports_loaded;
    EarlyExit early_exit;              // the widest anywhere in the file
    EarlyExit early_exit_in_functions; // the widest in its functions and closures, which a pointer may call

    // The uses that the file cannot vouch for by itself. Only the first `pending_lookups` are still looked up
    // in each scope. The others are valid in all that checker_assume promised, or have been reported.
    LIST(Use *) lookups;
    size_t pending_lookups;
    size_t assumption; // the call of checker_assume that `pending_lookups` holds for

    bool may_have_errors; // in some scope so far it had a mistake of a kind that can be an error
    bool failure_reported[SEVERITY_COUNT];
    size_t report_count[SEVERITY_COUNT];
    size_t scope; // the number of the latest that it was in
    size_t order; // among the files of that scope
};

void outline_free(Outline *outline);

Role use_role(const Use *use);

// The ways in which the file itself spells out that name.
unsigned outline_mentions(const Outline *outline, Text name);
// The first of the functions of that name, or NULL.
Routine *outline_functions(const Outline *outline, Text name);
// The one of those that a plain call with so many arguments runs, or NULL.
Routine *outline_function(const Outline *outline, Text name, uint32_t count);

static inline EarlyExit wider_exit(EarlyExit left, EarlyExit right) {
    return left > right ? left : right;
}
