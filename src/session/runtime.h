// All that the sessions of a run share. It is safe for any number of threads.
#pragma once

#include "data/string_list.h"
#include "lang/lang.h"

typedef struct {
    Library library;
    size_t standard_tables; // how many of its tables, from the first, are the language's own
    ProgramCache *programs;
    struct HttpShared *http;
    struct DocumentStore *documents;    // schemas and OpenAPI descriptions
    struct SharedValues *shared_values; // of `cached`
    Table listed_variables;             // the names in every suite's `secrets`
} Runtime;

// `add_natives` adds to the language's own functions. This is cheap, and does not start libcurl. NULL when
// memory runs out.
Runtime *runtime_create(bool (*add_natives)(Library *library));
void runtime_destroy(Runtime *runtime);
// Has scripts report the variables that a manifest's `secrets` names. Call it before any script is compiled.
// False when memory runs out.
MUST_USE bool runtime_watch_listed(Runtime *runtime, Strings listed);
