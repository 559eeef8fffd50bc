// Loads manifests, and owns the suites and tests that they describe.
//
// Set the first two fields, add any environment files, then add the suites. A file is loaded once, however
// often and under whatever spelling it is added or extended.
#pragma once

#include "base/table.h"
#include "suite/document.h"

// `--var NAME=VALUE`. Both are valid UTF-8, and are followed by a NUL.
typedef struct {
    Text name;
    Text value;
} Assignment;

typedef struct {
    const Assignment *items; // of two for one name, the later wins
    size_t count;
} Assignments;

// The keys that an environment file shares with a manifest.
typedef struct {
    Layers variables;
    Layers http;
    Strings secrets;
    Strings not_secret;
} Environment;

typedef struct {
    HttpCheck *check_http;
    Assignments assignments; // borrowed

    Tests tests; // in list order
    Arena arena;
    Environment environment; // all the environment files together
    Table manifests;         // by their file_identity
} Catalog;

void catalog_free(Catalog *catalog);

// The paths are borrowed. After a failure the catalog is only good for freeing.
MUST_USE bool catalog_add_environment(Catalog *catalog, const char *path, Buffer *error);
// Adds a manifest, or a `.snag` file as a suite of one test.
MUST_USE bool catalog_add_suite(Catalog *catalog, const char *path, Buffer *error);
// Adds a manifest as if a file at `path` held `source`, which must be valid UTF-8.
MUST_USE bool catalog_add_source(Catalog *catalog, const char *path, Text source, Buffer *error);
