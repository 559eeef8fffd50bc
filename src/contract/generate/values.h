// Values that fit a schema.
//
// A value is guessed from the schema's shape, and then validated, a few times over. Recursion ends at a limit
// of depth, and all the tries for one value share a limit of work, so a schema that nothing fits fails
// quickly.
#pragma once

#include "contract/generate/shapes.h"
#include "contract/generate/trees.h"

// The longest string and array that is made.
enum { MADE_LENGTH_LIMIT = 1 << 16, MADE_ITEM_LIMIT = 1000 };

typedef enum {
    MANNER_PLAIN,  // only what is required, with ordinary values
    MANNER_FULL,   // the optional properties too
    MANNER_RANDOM, // any of them, with values that favour the edges
} Manner;

typedef struct {
    Arena *arena;
    Chance *chance;
    Manner manner;
    size_t steps; // for values.c
} Maker;

// `name` is that of the parameter or property. False if no value was found.
MUST_USE bool value_make(Maker *maker, const DocumentNode *schema, Text name, Data *value);
// As part of a request. False too if that cannot be told.
bool value_fits(const DocumentNode *schema, const Data *value);

// scalars.c. These only guess. `attempt` counts from 0, and later ones try other ways.

Data guess_integer(Maker *maker, const Shape *shape, int attempt);
Data guess_fraction(Maker *maker, const Shape *shape, int attempt);
Data guess_string(Maker *maker, const Shape *shape, Text name, int attempt);
// Whether it is a string as MANNER_PLAIN makes them up, and none that the schema gives.
bool text_is_plain_guess(const DocumentNode *schema, const Data *value);
// That many lower-case letters.
Text random_letters(Arena *arena, Chance *chance, size_t count);
Text random_uuid(Arena *arena, Chance *chance);
