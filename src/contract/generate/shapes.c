#include "contract/generate/shapes.h"

#include "contract/openapi/description.h"

#include <math.h>

double number_or(Value number, double otherwise) {
    if (number.type == TYPE_INT)
        return (double)number.integer;
    return number.type == TYPE_FLOAT ? number.number : otherwise;
}

static void narrow_range(CountRange *range, CountRange other) {
    if (other.least > range->least)
        range->least = other.least;
    if (other.most < range->most)
        range->most = other.most;
}

static void narrow_bounds(Shape *shape, const Bound bounds[4]) {
    for (size_t index = 0; index < 2; index++) {
        if (number_or(bounds[index].number, -INFINITY) > number_or(shape->lower.number, -INFINITY))
            shape->lower = bounds[index];
        if (number_or(bounds[index + 2].number, INFINITY) < number_or(shape->upper.number, INFINITY))
            shape->upper = bounds[index + 2];
    }
}

static void take_keywords(Shape *shape, const Schema *schema) {
    const Data *written = schema->node->data;
    shape->types &= schema->types;
    shape->is_read_only |= schema->read_only;
    narrow_range(&shape->length, schema->length);
    narrow_range(&shape->item_count, schema->item_count);
    narrow_bounds(shape, schema->bounds);
    if (schema->property_count.least > shape->least_properties)
        shape->least_properties = schema->property_count.least;
    if (schema->multiple_of.type != TYPE_UNIT)
        shape->multiple_of = schema->multiple_of;

    if (schema->pattern)
        shape->pattern = data_get_text(written, "pattern");
    if (!shape->format.length)
        shape->format = data_get_text(written, "format");
    const Data *constant = schema->constant ? data_get(written, "const") : NULL;
    const Data *choices = schema->choices ? data_get(written, "enum") : NULL;
    if (constant)
        shape->choices = (DataList){constant, 1};
    else if (choices && (!shape->choices.count || data_as_list(choices).count < shape->choices.count))
        shape->choices = data_as_list(choices);
}

static void name_branch(Shape *shape, const Schema *schema, const DocumentNode *branch) {
    const Schema *compiled = schema_of(branch);
    if (!schema->discriminator.bytes || !compiled || !compiled->reference)
        return;
    shape->discriminator = schema->discriminator;
    shape->discriminator_value = compiled->reference->key;

    Text reference = data_get_text(branch->data, "$ref");
    const Data *mapping = data_get(data_get(schema->node->data, "discriminator"), "mapping");
    for (size_t index = 0; mapping && mapping->type == DATA_TABLE && index < mapping->table.count; index++) {
        const DataMember *entry = &mapping->table.members[index];
        if (entry->value.type == DATA_STRING && text_equals(entry->value.text, reference))
            shape->discriminator_value = entry->key;
    }
}

static void take_branch(Shape *shape, const Schema *schema, SchemaList branches, Chance *chance) {
    if (branches.count == 0)
        return;
    size_t index = chance ? chance_below(chance, branches.count) : 0;
    if (!chance && branches.count > 1 && schema_types(branches.items[0]) == SCHEMA_NULL)
        index = 1;
    shape->has_branches = true;
    name_branch(shape, schema, branches.items[index]);
    shape_narrow(shape, branches.items[index], chance);
}

void shape_narrow(Shape *shape, const DocumentNode *node, Chance *chance) {
    if (!node || shape->part_count == SHAPE_PART_LIMIT)
        return;
    const Schema *schema = schema_of(node);
    if (!schema || schema->flaw.cause) {
        shape->types = 0;
        return;
    }
    for (size_t index = 0; index < shape->part_count; index++)
        if (shape->parts[index] == schema)
            return;

    shape->parts[shape->part_count++] = schema;
    take_keywords(shape, schema);
    shape_narrow(shape, schema->reference, chance);
    shape_narrow(shape, schema->dynamic_reference, chance);
    for (size_t index = 0; index < schema->all_of.count; index++)
        shape_narrow(shape, schema->all_of.items[index], chance);
    take_branch(shape, schema, schema->one_of, chance);
    take_branch(shape, schema, schema->any_of, chance);
}

void shape_gather(Shape *shape, const DocumentNode *schema, Chance *chance) {
    *shape = (Shape){.types = SCHEMA_ANY_TYPE, .length.most = SIZE_MAX, .item_count.most = SIZE_MAX};
    shape_narrow(shape, schema, chance);
}

const Data *shape_keyword(const Shape *shape, const char *keyword) {
    for (size_t index = 0; index < shape->part_count; index++) {
        const Data *value = data_get(shape->parts[index]->node->data, keyword);
        if (value)
            return value;
    }
    return NULL;
}

unsigned shape_usual_type(const Shape *shape) {
    // Many schemas leave the type to be understood.
    if (shape->types == SCHEMA_ANY_TYPE) {
        for (size_t index = 0; index < shape->part_count; index++) {
            uint8_t groups = shape->parts[index]->groups;
            if (groups & GROUP_OBJECT)
                return SCHEMA_OBJECT;
            if (groups & GROUP_ARRAY)
                return SCHEMA_ARRAY;
            if (groups & GROUP_NUMBER)
                return SCHEMA_INTEGER;
        }
    }
    static const SchemaType order[] = {SCHEMA_STRING, SCHEMA_FRACTION, SCHEMA_INTEGER, SCHEMA_BOOLEAN,
                                       SCHEMA_OBJECT, SCHEMA_ARRAY,    SCHEMA_NULL};
    for (size_t index = 0; index < COUNT_OF(order); index++)
        if (shape->types & order[index])
            return order[index];
    return 0;
}

const DocumentNode *shape_property(const Shape *shape, Text name) {
    const DocumentNode *other = NULL;
    for (size_t index = 0; index < shape->part_count; index++) {
        const DocumentNode *named = schema_own_property(shape->parts[index], name);
        if (named)
            return named;
        if (!other)
            other = shape->parts[index]->additional_properties;
    }
    return other;
}

const DocumentNode *shape_item(const Shape *shape, size_t index) {
    const DocumentNode *contained = NULL;
    for (size_t part = 0; part < shape->part_count; part++) {
        const Schema *schema = shape->parts[part];
        if (index < schema->first_items.count)
            return schema->first_items.items[index];
        if (schema->other_items)
            return schema->other_items;
        if (!contained)
            contained = schema->contains;
    }
    return contained;
}

// The nearest integer that is not outside the bound. `inward` is 1 for a lower bound, and -1 for an upper
// one.
static int64_t integer_within(Bound bound, int inward, int64_t otherwise) {
    int64_t integer = 0;
    bool is_on_bound = true;
    if (bound.number.type == TYPE_INT) {
        integer = bound.number.integer;
    } else if (bound.number.type == TYPE_FLOAT && fabs(bound.number.number) < 9e18) {
        double rounded = inward > 0 ? ceil(bound.number.number) : floor(bound.number.number);
        integer = (int64_t)rounded;
        is_on_bound = rounded == bound.number.number;
    } else {
        return otherwise;
    }
    bool has_room = integer != (inward > 0 ? INT64_MAX : INT64_MIN);
    return bound.exclusive && is_on_bound && has_room ? integer + inward : integer;
}

IntegerRange shape_integers(const Shape *shape) {
    IntegerRange range = {integer_within(shape->lower, 1, INT64_MIN),
                          integer_within(shape->upper, -1, INT64_MAX)};
    if (text_is(shape->format, "int32")) {
        range.least = range.least > INT32_MIN ? range.least : INT32_MIN;
        range.most = range.most < INT32_MAX ? range.most : INT32_MAX;
    }
    return range;
}
