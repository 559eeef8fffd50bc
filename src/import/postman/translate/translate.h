// Translates one of a collection's scripts from JavaScript to Rhai.
#pragma once

#include "import/import.h"

typedef struct {
    Text source;
    const Data *exec; // the line or the lines that it came from, for their places
    bool has_response;
} PostmanScript;

// What a script's translation needs to know of the collection's other scripts. `Survey survey = {0}` is
// empty.
typedef struct {
    Table assigned;      // names that a script assigns without declaring them
    Table awaited;       // names that a script may read before it has assigned them
    Table methods;       // keys under which a script puts a function
    Table set_variables; // Postman's variables that a script sets by name
    Table got_variables; // and those that it gets
    Table mentioned;     // every string and key in a script
    bool sets_unnamed_variables;
    bool reads_requests;
    bool reads_cookies;
    bool changes_requests; // their headers, query or body, or whether they are sent
    bool jumps;            // `setNextRequest`
} Survey;

// Running out of memory sets `import->arena.failed`, in both.
void survey_script(Survey *survey, Import *import, Text source);
void survey_free(Survey *survey);

// Adds statements to `out`, not indented, in which the response is `res`. Each that cannot be translated
// becomes a `fail`, and is listed in the import.
void translate_script(Buffer *out, Import *import, const ImportInput *input, const Survey *survey,
                      PostmanScript script);
