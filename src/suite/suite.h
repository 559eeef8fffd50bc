// Suites and tests as the runner sees them: loaded, checked, with `extends` and `cases` resolved. Nothing
// here changes during a run. Paths are ready to open from the working directory.
#pragma once

#include "base/list.h"
#include "data/keys.h"
#include "wire/settings.h"

typedef struct {
    const char *path;
    bool always; // false: skipped after a failure
} Hook;

typedef struct {
    const Hook *items; // in the order in which they run
    size_t count;
} Hooks;

// Tables that are laid over one another key by key.
typedef struct {
    const Data *table;
    const char *path; // of the file that held it; relative paths in the table start at its directory
    const HttpChanges *changes; // what an `http` table says; NULL for variables
    bool is_from_env;           // a `[from_env]` table, not yet resolved; never so in a Suite
    bool is_verbatim;           // a row of a sheet, in which `{port}` and `{temp}` are plain text
} Layer;

typedef struct {
    const Layer *items; // weakest first
    size_t count;
} Layers;

typedef enum { READY_AT_ONCE, READY_HTTP, READY_TCP, READY_LOG, READY_COMMAND } ReadyKind;

// How to tell that a service is up.
typedef struct {
    ReadyKind kind;
    const char *text; // the URL, the `tcp://` address or the regular expression; else NULL
    Strings command;
} Readiness;

// `{port}` and `{temp}` are still unexpanded in all of it.
typedef struct {
    const char *name; // of one of several that has none, its place in the list from 1; NULL for a lone one
    Strings command;  // for execvp: a string in the manifest is {"/bin/sh", "-c", string}
    Readiness ready;
    int64_t timeout;         // nanoseconds
    int64_t stop_timeout;    // between SIGTERM and SIGKILL
    const Data *environment; // a table of strings, or NULL
    const char *log;         // or NULL
} Harness;

// The most that one manifest may have.
enum { HARNESS_LIMIT = 64 };

typedef struct {
    const Harness *items; // in the order in which they start
    size_t count;
} Harnesses;

// An entry of `[from_env]`.
typedef struct {
    const char *variable; // or a dotted path into one
    const char *environment_name;
    const char *path; // of the file that held it
    bool is_missing;  // the environment variable is not set, and nothing else gives the variable a value
} FromEnvEntry;

typedef struct {
    const FromEnvEntry *items;
    size_t count;
} FromEnv;

typedef struct Suite {
    const char *path;
    const char *title;
    const struct Suite *parent; // one object, however many suites extend it; or NULL

    // This manifest's own. A parent's run around its children's.
    Harnesses harnesses;
    Hooks before_all;
    Hooks after_all;

    // With the parents' merged in, and the environment files laid over them.
    Hooks before_each;
    Hooks setup;
    Hooks teardown;
    Hooks after_each;
    int64_t timeout; // nanoseconds; 0 is none
    bool cookies;
    Layers variables; // weaker than the values of `before_all`
    Layers overrides; // `--var`, typed: stronger than those
    FromEnv from_env; // their values are among the variables
    Strings tags;
    Layers http;
    Strings secrets;
    Strings not_secret;
    const struct OpenApiSettings *openapi; // its own, else its parent's; or NULL
} Suite;

enum { RETRIES_LIMIT = 1000 };

// A mistake that a test's scripts show without running, and with which the test would pass. It fails instead.
typedef struct {
    const char *message;
    SourcePlace place;
} Flaw;

// The functions of one script that are tests of their own.
typedef struct {
    const char *id; // that theirs begin with
    Strings names;
    Layers first_cases; // of those that have `@cases`
} TestFunctions;

typedef struct {
    const Suite *suite;
    const char *qualified_id; // "<manifest path>::<id>"
    size_t position;          // among all the tests that were discovered, in list order
    const char *id;
    const char *name;
    const char *script;                      // of a generated test, the description
    const struct GenerateSettings *generate; // or NULL
    const char *operation;                   // that a generated test is for
    const char *function;                    // to run after the script's top level, or NULL
    const TestFunctions *siblings;           // with that one; or NULL
    const Flaw *flaw;                        // or NULL
    const char *skip;                        // the reason why it is not run, or NULL
    Strings tags;
    int64_t timeout; // its own, else its suite's
    int retries;
    bool parallel_safe;
    bool cookies;
    Hooks setup; // its own only
    Hooks teardown;
    Layers variables; // its own, its case's, and `--var` where it replaces one of those: strongest of all
    Layers http;      // its own only
} Test;

typedef LIST(const Test *) Tests;

// The `path` of the layers that `--var` makes.
extern const char command_line_layer[];

// Whether the file is a script, by its name. Any other that the command line names is a manifest.
bool is_script_path(const char *path);
// The strongest layer that has the key, or NULL.
const Layer *layers_defining(Layers layers, Text key);
// Its qualified id without the `./` components of the path: the form in which the ids of two runs compare.
MUST_USE Text test_comparable_id(const Test *test, Arena *arena);
