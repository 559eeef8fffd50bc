// What the files that write a collection's script share.
#pragma once

#include "import/credentials.h"
#include "import/postman/javascript/syntax.h"
#include "import/postman/translate/translate.h"
#include "import/request.h"

// A variable of Postman's that some file defines.
typedef struct Definition {
    Text name;
    const Data *value;
    const char *identifier;
    struct Definition *next; // the same name in another environment
} Definition;

typedef struct {
    LIST(Definition *) list; // one for each name, in order
    Table by_name;
} Definitions;

// What all collections of an import have in common.
typedef struct {
    Definitions environment;
    Definitions globals;
} Workspace;

typedef struct {
    Import *import;
    const ImportInput *input;
    const Workspace *workspace;
    const Data *json;
    Survey survey;
    Definitions variables;
    Definitions used; // the names in `{{…}}`, which have no values here
    Script functions;
} Collection;

// A collection, folder or request, with those around it.
typedef struct Level {
    const Data *item;
    const char *before, *after; // the functions that hold a folder's scripts, or NULL
    const struct Level *outer;
} Level;

// fields.c. Postman's files are lax: a value may be left out, null, or of another type.

// A string, number or bool as text; else empty.
Text field_text(Import *import, const Data *table, const char *key);
// Empty unless it is an array.
DataList field_list(const Data *table, const char *key);
bool is_true(const Data *value);
bool field_is_true(const Data *table, const char *key);
// For a header, a parameter or a variable.
bool is_disabled(const Data *entry);
// Postman's API wraps a collection or an environment in one more object, under that key.
const Data *unwrapped(const Data *json, const char *key);

// scopes.c

void definitions_free(Definitions *definitions);
// Adds a file of an environment or of globals to the import.
void scopes_read_file(Workspace *workspace, Import *import, const ImportInput *input);
void scopes_read_collection(Collection *collection);
// Takes the next `{{name}}`, and the text before it, off `rest`. False, with `rest` as it was, if there is
// none.
bool next_variable(Text *rest, Text *before, Text *name);
// Notes a `{{name}}`.
void scopes_use(Collection *collection, Text name);
// Writes the statements that give Postman's variables their values from snag's, once all uses are noted.
void scopes_write(Collection *collection, Script *out);

// request.c

// `pm::describe`, for scripts that read the request.
void write_description(Collection *collection, const Level *request);
// The statement that sends the request, as `let res = …` if `keeps_response`.
void write_request(Collection *collection, const Level *request, bool keeps_response);

// modules.c

// Writes an `import` for each module that the code uses, and adds those and what they need to the import.
void modules_write_imports(Import *import, Script *out, Text code);
