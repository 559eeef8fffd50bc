// A suite in the making.
//
// A reader turns its inputs into scripts and variables, and adds them to an Import, which lives in memory.
// Only when every input has been read does import/suite_writer.h put it on the disk, so an input that cannot
// be read leaves nothing behind.
//
// Readers never choose a path or a variable's name by themselves. They offer a name from the source, which
// may hold anything, and get back one that is safe and not yet taken.
//
// Running out of memory is sticky: it sets `arena.failed`, which the caller of the readers checks once. No
// function here returns NULL for it, unless it says so.
#pragma once

#include "base/list.h"
#include "base/table.h"
#include "data/data.h"

typedef struct {
    const char *path; // as the user wrote it, for messages
    Text directory;   // where the files that it names are sought
    Text stem;        // a name for what it holds
    Text text;        // well-formed UTF-8, with no byte-order mark and with LF for its line ends
    const Data *json; // the text as data, for a reader that has `recognises`
} ImportInput;

typedef struct {
    const char *name; // an identifier
    Data value;       // in [variables], if `has_value`
    bool has_value;
    const char *from_env; // the environment variable in [from_env], or NULL
    bool is_credential;   // its value is in `.env`
} ImportVariable;

// The variables of the manifest, or of one environment file.
typedef struct {
    const char *path;            // of the environment file; NULL for the manifest
    const char *prefix;          // of its environment variables: "STAGING_", or ""
    LIST(ImportVariable *) list; // in the order of their first mention
    Table by_name;
} ImportScope;

#define IMPORT_COPY_LIMIT ((size_t)1 << 30)

typedef struct {
    const char *path;   // below the output folder, with `/`
    Text content;       // unless it is a copy
    const char *source; // the file to copy, or NULL
    bool is_test;
    bool is_private; // it holds credentials: only its owner may read it, and git ignores it
} ImportFile;

// A line of `.env`.
typedef struct {
    const char *name;
    Text value;
} ImportCredential;

// A place that was not imported.
typedef struct {
    const char *file;
    uint32_t line;
    const char *reason;
} ImportGap;

// `Import import = {0}` is empty.
typedef struct {
    Arena arena; // owns all that the lists point to. Readers may use it too.

    LIST(ImportFile) files;
    size_t test_count;
    ImportScope suite;
    LIST(ImportScope *) environments;
    LIST(ImportCredential) credentials;
    LIST(ImportGap) gaps;
    Text title;          // of the suite; may be empty
    const char *timeout; // for each test, such as "10m"; NULL for snag's own
    bool prints_script;  // the one test goes to stdout, so files stay where they are
    Text subject; // the name of the file or request that is being read, to tell its credentials from others
    Text origin;  // the value of `base_url`, if import/request.h chose it

    struct Secrets *secrets; // the credentials, to find them elsewhere; NULL until it is needed
    Table paths;             // taken, in lower case, since some file systems ignore it
    Table identifiers;       // taken
    Table environment_names; // taken
    Table source_names;      // a variable's name in the source, to its identifier
    Table shell_names;       // an environment variable that the source reads, to its identifier
    Table copies;            // a source file, to what import/copies.h made of it
    Table secret_variables;  // the names of those that are put where a credential goes, as in `Bearer {{k}}`
    Table values;            // one of import_add_value, to the identifier that holds it
    Table credential_values; // the same for a credential
} Import;

// Reads every input of its kind. The error is for input that cannot be read: "FILE:LINE:COLUMN: cause".
typedef bool ImportRead(Import *import, const ImportInput *inputs, size_t count, Buffer *error);

// A format. The rows are in import/readers.c.
typedef struct {
    const char *name;      // for --from
    const char *extension; // with its dot; NULL for a format in JSON
    // For a format in JSON: whether a document is one of its files.
    bool (*recognises)(const Data *json);
    ImportRead *read;
} ImportReader;

void import_free(Import *import);

// Files. `name` is any text. Each function copies what it is given.

// A script that is one test, as `tests/NAME.snag`. Its title belongs in a `//!` comment.
void import_add_test(Import *import, Text name, Text script);
// A module as `lib/NAME.snag`, which a test imports as "../lib/NAME.snag". Adding it again does nothing.
void import_add_module(Import *import, const char *name, Text source);
// Only takes the path `FOLDER/NAME.EXTENSION`.
const char *import_claim_path(Import *import, const char *folder, Text name, Text extension);

// Variables. A scope is `&import->suite` or an environment.

// The identifier for a variable of the source: `baseUrl` is `base_url`. The same name always gets the same
// one, and no two names share one.
const char *import_variable_name(Import *import, Text source_name);
// The same, but a name that is an identifier already stays as it is.
const char *import_kept_variable_name(Import *import, Text source_name);
// An identifier near `hint` that nothing else has, for a name of the reader's own.
const char *import_fresh_name(Import *import, Text hint);
// Keeps an identifier that the reader's scripts use from being given out.
void import_reserve_name(Import *import, const char *identifier);
// Adds an environment file, as `environments/NAME.toml`. NULL when memory runs out.
ImportScope *import_add_environment(Import *import, Text name);
// Gives a variable its value, which must outlive the import. TOML has no null, so a null is "". One that is
// or holds a credential, or `is_secret`, goes to `.env` by way of [from_env].
void import_set_variable(Import *import, ImportScope *scope, const char *identifier, Data value,
                         bool is_secret);
// Says that a script reads the variable. If the manifest gives it no value, it becomes a [from_env] entry.
void import_need_variable(Import *import, const char *identifier);
// The variable of the suite that holds this environment variable.
const char *import_environment_variable(Import *import, Text name);
// The variable of the suite that holds this text, which must outlive the import. Its name is near `hint`.
const char *import_add_value(Import *import, Text hint, Text value);
// Moves a literal credential (see import/credentials.h) to `.env`. Returns the variable of the suite that
// holds it, whose name is near `hint`. If that is taken, the name of the `subject` goes in front.
const char *import_add_credential(Import *import, Text hint, Text value);

// Says that a variable is put where a credential goes, so that its value is one whatever it is called.
void import_add_secret_variable(Import *import, Text name);
bool import_is_secret_variable(const Import *import, Text name);

// NULL when memory runs out.
struct Secrets *import_secrets(Import *import);

// Lists a place that was not imported. The script must fail there too: script_not_imported does both.
void import_add_gap(Import *import, const char *file, uint32_t line, const char *reason);
