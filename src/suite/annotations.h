// What a script's `//!` comment, or a test function's `///` comment, says of a test.
#pragma once

#include "suite/cases.h"

enum { RETRIES_UNSET = -1 };

typedef struct {
    const char *name; // the first line that is no annotation, or NULL
    Strings tags;
    int64_t timeout; // or 0
    int retries;     // or RETRIES_UNSET
    bool serial;
    const char *skip; // the reason, or NULL
    Cases cases;      // its `document` is NULL if there are none
} Annotations;

// `script` stands for the file: it takes the blame, and a path starts at its directory.
MUST_USE bool annotations_read(Annotations *annotations, Comment comment, const Document *script,
                               Inputs *inputs);
// The first line that is an annotation of snag's, or NULL.
const CommentLine *annotations_find_first(Comment comment);
// Adds the tags, and lets the settings replace the test's. The name and the cases are left to the caller.
void annotations_apply(const Annotations *annotations, Arena *arena, Test *test);
