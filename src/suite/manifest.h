// Turns one parsed manifest into a Suite and its Tests. Only the catalog and its parts use this.
#pragma once

#include "suite/catalog.h"

typedef struct Manifest {
    Document document;
    Suite suite;
    const char *extends;     // the path of its parent, or NULL
    const Data *test_tables; // the array of `[[test]]`, or NULL
    const Data *patterns;    // the array of `tests`, or NULL
    Overlay inheritable;     // its own and its parents', without the environment files
    bool resolved;           // false while it or its parents are being read
    bool is_parent;          // a loaded manifest extends it
    bool is_for_targets;     // it was loaded only for a script or an id on the command line
    LIST(Test *) tests;      // all of them, whatever is selected later
} Manifest;

// The keys of the top level, and of a `[[test]]`.
extern const KeyTable suite_keys;
extern const KeyTable test_keys;

// Fills in `manifest->suite`. `parent` may be NULL.
MUST_USE bool manifest_read_suite(Manifest *manifest, const Manifest *parent, Catalog *catalog);
// These two add to the catalog's tests, once the suite is read.
MUST_USE bool manifest_read_tests(Manifest *manifest, Catalog *catalog);
MUST_USE bool manifest_add_lone_test(Manifest *manifest, Catalog *catalog);
