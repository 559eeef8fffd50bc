// All that a schema asks of one value, gathered from its `$ref`, its `allOf`, and one branch of each `anyOf`
// and `oneOf`. It is a guide to making a value and no more, since it leaves out `not` and the like: whatever
// is made from it is validated afterwards.
#pragma once

#include "contract/generate/chance.h"
#include "contract/schema/compiled.h"

enum { SHAPE_PART_LIMIT = 24 };

typedef struct {
    const Schema *parts[SHAPE_PART_LIMIT];
    size_t part_count;

    unsigned types; // none if no value can fit
    bool is_read_only;
    bool has_branches;
    DataList choices; // of `enum` or `const`
    Text format;
    Text pattern;
    CountRange length;
    CountRange item_count;
    size_t least_properties;
    Bound lower;
    Bound upper;
    Value multiple_of;
    Text discriminator;       // the property that names the branch; or empty
    Text discriminator_value; // for the branch that was taken
} Shape;

// `schema` may be NULL, for any value. With no `chance` the first branches are taken.
void shape_gather(Shape *shape, const DocumentNode *schema, Chance *chance);
// Adds what a further schema asks.
void shape_narrow(Shape *shape, const DocumentNode *schema, Chance *chance);

// The keyword as the first part that has it wrote it, or NULL.
const Data *shape_keyword(const Shape *shape, const char *keyword);
// The one SchemaType that a plain value has, or 0.
unsigned shape_usual_type(const Shape *shape);
// These give NULL if any value will do.
const DocumentNode *shape_property(const Shape *shape, Text name);
const DocumentNode *shape_item(const Shape *shape, size_t index);

// The least and the greatest integer that the bounds and the format admit.
typedef struct {
    int64_t least;
    int64_t most;
} IntegerRange;

IntegerRange shape_integers(const Shape *shape);
// A bound's number, or `otherwise` if there is none.
double number_or(Value number, double otherwise);
