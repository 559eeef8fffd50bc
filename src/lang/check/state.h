// What the files that look at outlines in a scope share.
#pragma once

#include "lang/check/outline.h"

// A file's findings of one severity that are shown. Each costs a search for its line and for a near name.
enum { REPORT_LIMIT = 50 };

typedef LIST(Outline *) Outlines;

typedef struct {
    Routine *routine;
    bool cleans_up;
} ScopeStep;

typedef struct {
    Use *use;
    Severity severity;
} Mistake;

struct Checker {
    CheckerOptions options;
    Arena arena; // its `failed` stands for every failed allocation
    Outlines outlines;
    Table by_path;
    Table by_identity;
    size_t assumption; // counts the calls of checker_assume

    // The scope that is being looked at.
    const CheckScope *scope;
    size_t scope_number; // counts the scopes, so that a mark made in an earlier one is seen to be stale
    Outlines exporters;
    Outlines scripts;
    Outlines files; // the scripts and all that they import, once each
    LIST(ScopeStep) steps;
    const Outline *subject;
    EarlyExit early_exit_by_pointer; // the widest that any function or closure of the scope may cause
    LIST(Mistake) mistakes;          // to be reported
    bool has_error;
};

// gather.c
// False when memory runs out.
MUST_USE bool scope_enter(Checker *checker, const CheckScope *scope);

// lookup.c
bool routine_is_step(const Checker *checker, const Routine *routine);
// Whether any file of the scope does, or may, mention the name in one of those ways.
bool scope_mentions(const Checker *checker, Text name, unsigned mentions);
// Any script function that the use's name could mean, whatever its arity; or NULL.
const Routine *find_any_function(const Checker *checker, const Use *use);
// What a USE_CALL or a USE_MODULE_CALL runs, or NULL.
Routine *find_called(const Checker *checker, const Use *use);
// What a USE_METHOD may run, or NULL. `is_sole` is false if it may well run something else.
Routine *find_method(const Checker *checker, const Use *use, bool *is_sole);
// The module before the name. NULL if that is unknown; then `missing` is the alias that nothing gives, or
// NULL.
const Outline *find_module(const Checker *checker, const Use *use, const Name **missing);
// Whether it is `global::name`, where no import has taken that alias.
bool is_global_path(const Checker *checker, const Use *use);
// Whether it is, or may be, among the scope's `constants` or the variables of its `exporters`.
bool is_host_constant(const Checker *checker, Text name);
// Whether a reference has something to mean, or a suspected slip is none. A reference that is valid in one
// scope is valid in any that holds more.
bool use_is_valid(const Checker *checker, const Use *use);
// Whether it is not valid, and is the one to report for that.
bool use_is_mistaken(const Checker *checker, const Use *use);
// Whether it is mistaken in a way that fails any run that gets to it.
bool use_is_fatal(const Checker *checker, const Use *use);

// reach.c
// Adds the mistakes that are errors, if `finds_errors`. True if a step that does not clean up may halt.
bool follow_steps(Checker *checker, bool finds_errors);

// explain.c
Cause explain(const Checker *checker, const Use *use, Buffer *message);

// mistakes.c
// Queues it to be reported, unless it has been as this severity or as an error.
void add_mistake(Checker *checker, Use *use, Severity severity);
// Reports those that are queued, in the order of their places.
void report_mistakes(Checker *checker);
// For a file that is missing or does not compile.
void report_failure(Checker *checker, Outline *file, Severity severity);
