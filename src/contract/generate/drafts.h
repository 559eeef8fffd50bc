// The drafts (see target.h) that are sent to one operation.
#pragma once

#include "contract/generate/target.h"
#include "contract/generate/values.h"

// A valid draft in the maker's manner. False if a required input has no value that fits; `unmade` then names
// it. Optional ones of that kind are left out, and the last of them is named there too.
MUST_USE bool draft_make(Maker *maker, const Target *target, Data *draft, Text *unmade);
// The same, but valid on the wire too, where an empty array in a query is nothing at all, and a space at the
// end of a header is lost. It tries a few times.
MUST_USE bool draft_make_valid(Maker *maker, const Target *target, Data *draft, Text *unmade);

// The draft lasts until this returns. False asks for no more.
typedef bool DraftVisitor(void *context, const Data *draft);

// What is varied, and who gets the variations.
typedef struct {
    const Target *target;
    const Data *baseline; // a plain draft
    Chance *chance;
    DraftVisitor *visit;
    void *context;
    const Data *fixed; // `values`, which it is no use to vary; or NULL
} Variation;

// Both are false if they were stopped, or if memory ran out.
bool drafts_from_examples(const Variation *variation);
// One change at a time, the shallowest first.
bool drafts_at_boundaries(const Variation *variation);

// A random draft, of which about one in three has a change that may make it invalid.
Data draft_at_random(Arena *arena, Chance *chance, const Target *target, const Data *baseline);

// edges.c: an array of values at and past the edges of a schema. `usual` is a value that fits.
Data edges_of_schema(Maker *maker, const DocumentNode *schema, Text name, const Data *usual);
