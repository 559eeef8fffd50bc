// What the checker is told, and what it tells. checker.h defines the words.
#pragma once

#include "lang/compile/cache.h"

typedef struct Checker Checker;

typedef enum { SEVERITY_WARNING, SEVERITY_ERROR, SEVERITY_COUNT } Severity;

typedef struct {
    Severity severity;
    Text message;
    SourcePlace place; // its line is 0 if the finding is about the whole file
    Cause cause;
} Finding;

typedef struct {
    ProgramCache *programs;
    // The host class of requests, which are inert until they are sent, and what to say of one that never is.
    const char *inert_class;
    const char *inert_message;
    const char *pattern_class; // of what is of use only when something is matched with it
    // Gets each finding once, however many scopes its file is in. The texts last only for the call.
    void (*report)(void *host, const Finding *finding);
    void *host;
} CheckerOptions;

// One call of vm_run or vm_run_function. A step *halts* if it ends itself and the steps after it without
// failing, as `skip()` does.
typedef struct {
    const char *script;
    const char *function; // to run in place of the script's body if it exists, or NULL
    bool cleans_up;       // it runs even after a halt
} CheckStep;

typedef struct {
    const char *const *items;
    size_t count;
} CheckScripts;

// What one VM is given and runs. The paths must outlive the checker.
typedef struct {
    const Table *const *constants; // sets of names
    size_t constant_count;
    CheckScripts exporters; // whose top-level variables are constants here too
    CheckScripts scripts;   // that share their functions; the later wins
    const CheckStep *steps; // in order, each of one of `scripts`
    size_t step_count;
    const char *subject; // the test's own script, as opposed to its hooks; or NULL
    bool may_be_halted;  // before the first step
} CheckScope;
