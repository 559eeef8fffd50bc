// Loads manifests, and owns the suites and tests that they describe.
//
// Set the first field, add any environment files, add the suites, and finish. A file is loaded once,
// however often and under whatever spelling it is added or extended.
#pragma once

#include "base/table.h"
#include "suite/document.h"
#include "suite/env_file.h"
#include "suite/inputs.h"

// `--var NAME=VALUE`. Both are valid UTF-8, and are followed by a NUL.
typedef struct {
    Text name;
    Text value;
} Assignment;

typedef struct {
    const Assignment *items; // of two for one name, the later wins
    size_t count;
} Assignments;

typedef struct {
    Assignments assignments; // borrowed

    Tests tests; // in list order
    Arena arena;
    Overlay overlay;                // all the environment files together
    Strings dotenv_names;           // of the entries of all the dotenv files
    Table manifests;                // by their file_identity
    LIST(struct Manifest *) loaded; // the same, in the order in which they were first named
    LIST(Document) env_files;
    LIST(const char *) warnings;
    Inputs inputs;
    Blame blame; // after a failure
} Catalog;

void catalog_free(Catalog *catalog);

// The paths are borrowed. After a failure the catalog is only good for its `inputs`, and for freeing.
MUST_USE bool catalog_add_env_files(Catalog *catalog, Strings paths, Buffer *error);
// Adds a manifest, or a `.snag` file as a suite of one test.
MUST_USE bool catalog_add_suite(Catalog *catalog, const char *path, Buffer *error);
// Adds a manifest as if a file at `path` held `source`, which must be valid UTF-8.
MUST_USE bool catalog_add_source(Catalog *catalog, const char *path, Text source, Buffer *error);
// For the catalog's parts: adds a warning, unless it is there already.
PRINTF_LIKE(2) void catalog_warn(Catalog *catalog, const char *format, ...);
// Looks for the mistakes that only show once all is loaded, and sets each test's `flaw`. `error` is
// the one that the files were added with.
MUST_USE bool catalog_finish(Catalog *catalog, Buffer *error);
