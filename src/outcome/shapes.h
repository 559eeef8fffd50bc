// The stored form of what a report holds. To add to a report, add a member to its struct and a row to
// shapes.c. Within `snag.run/v1` a key is never removed or changed.
#pragma once

#include "outcome/coverage.h"
#include "outcome/provenance.h"
#include "outcome/record.h"

#define REPORT_SCHEMA "snag.run/v1"

// Which test is meant. It has a struct of its own because a Test reaches its suite through a pointer.
typedef struct {
    const char *qualified_id;
    const char *id;
    const char *name;
    const char *suite_title;
    const char *suite_path;
    const char *script;
    Strings tags;
} TestIdentity;

extern const Shape test_identity_shape;
extern const Shape outcome_shape; // all but the identity of its test
extern const Shape stage_error_shape;
extern const Shape problem_shape; // all of a StageError but its stage
extern const Shape shard_shape;
extern const Shape provenance_shape;
extern const Shape contract_shape;
extern const Shape coverage_shape;

// Points the outcome at copies in `arena` of all that its own arena holds, and leaves that arena alone.
MUST_USE bool outcome_copy_into(Outcome *outcome, Arena *arena);
