// What `snag check` finds, as data.
#pragma once

#include "lang/lang.h"
#include "suite/catalog.h"

// Its texts last only for the call that it is given to.
typedef struct {
    const char *owner; // the test or the manifest that has it; empty if it is the whole catalog's
    Finding finding;
    Text hint; // may be empty
} CheckFinding;

// Is told of each thing as it is found, so that a large suite shows its first mistakes at once.
typedef struct {
    void (*found)(void *context, const CheckFinding *finding);
    void (*passed)(void *context, const Test *test); // may be NULL
    void *context;
} CheckListener;
