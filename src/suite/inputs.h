// Every file that the loaded suites name, and what is known of those that are scripts.
//
// A catalog fills its `inputs` while it loads, so they cover the tests that a filter later drops, and as much
// as was read before a failure. A script is read when it is first named, but parsed only if it may hold
// functions, imports or annotations, or when somebody asks what it mentions.
//
// Nothing here returns a failure. When memory runs out, `arena.failed` is set and the answers are incomplete.
#pragma once

#include "base/table.h"
#include "suite/script.h"

typedef enum {
    INPUT_MANIFEST, // a parent too
    INPUT_ENV_FILE,
    INPUT_CASES,
    INPUT_DESCRIPTION, // of OpenAPI
    INPUT_CERTIFICATE, // `ca_file`, `client_cert` or `client_key`
    INPUT_SCRIPT,      // of a test
    INPUT_HOOK,
    INPUT_MODULE,
} InputKind;

typedef struct Input {
    const char *path; // without `.` components. There may be no such file.
    InputKind kind;   // what it was first named as

    // The rest is for this folder.
    uint32_t visit; // the last ScriptGroup that took it
    bool is_read;   // as a script
    bool is_tested; // it is some test's script
    bool is_imported;
    bool is_judged; // as a hook
    const Flaw *flaw_as_hook;
    const Flaw *flaw_as_cleanup;
    const Script *script;   // NULL until it is parsed
    struct Input **modules; // those that it imports, ending with NULL; or NULL
} Input;

// `Inputs inputs = {0}` is empty.
typedef struct {
    LIST(Input *) files; // each path once, in an order that depends only on the command line and the files
    Table by_path;
    Table reached; // see references.h
    Arena arena;
    Buffer source; // of the script being read
    uint32_t visits;
} Inputs;

void inputs_free(Inputs *inputs);
// "manifest", "cases file" and so on, for messages.
const char *input_kind_name(InputKind kind);

// Adds a file unless it is there, and for a script or a hook the modules that it imports, at any depth. The
// path is borrowed, and has no `.` components. NULL when memory runs out.
Input *inputs_add(Inputs *inputs, const char *path, InputKind kind);
void inputs_add_hooks(Inputs *inputs, Hooks hooks);
// Adds the files that `http` tables name.
void inputs_add_certificates(Inputs *inputs, Layers http);
// Parses it if that has not been done. A file that cannot be read is a script that did not parse.
const Script *input_script(Inputs *inputs, Input *input);

// Scripts that run together, with their modules, each once. Fill one group at a time.
typedef struct {
    Inputs *inputs;
    uint32_t visit;
    LIST(Input *) members;
} ScriptGroup;

ScriptGroup script_group_start(Inputs *inputs);
void script_group_free(ScriptGroup *group);
void script_group_add_hooks(ScriptGroup *group, Hooks hooks);
// Adds the hooks that run around each of the suite's tests.
void script_group_add_each_hooks(ScriptGroup *group, const Suite *suite);
// Adds the test's script and its own hooks.
void script_group_add_test(ScriptGroup *group, const Test *test);
// Also true if one of them computes code or the name of a module, since that might.
bool script_group_mentions(const ScriptGroup *group, Text name, MentionKinds kinds);
