// The keywords for arrays.
#include "contract/schema/repeats.h"
#include "contract/schema/validation.h"

static bool apply_to_item(Validation *validation, const Visit *visit, const DocumentNode *schema,
                          uint32_t index) {
    if (visit->evaluated)
        visit->evaluated[index] = true;
    return apply_inside(validation, visit, schema, visit->value.array->items[index], NULL, index);
}

static bool check_items(Validation *validation, const Visit *visit) {
    const Schema *schema = visit->schema;
    bool valid = true;
    for (uint32_t index = 0; index < visit->value.array->count && !is_settled(validation, valid); index++) {
        const DocumentNode *item_schema =
            index < schema->first_items.count ? schema->first_items.items[index] : schema->other_items;
        if (!item_schema)
            break;
        valid &= apply_to_item(validation, visit, item_schema, index);
    }
    return valid;
}

static bool check_contains(Validation *validation, const Visit *visit) {
    const Schema *schema = visit->schema;
    const Array *array = visit->value.array;
    CountRange range = schema->contained_count;
    bool marks_items = visit->evaluated && schema->node->dialect.draft == DRAFT_2020_12;
    bool needs_all = marks_items || range.most != SIZE_MAX;

    size_t count = 0;
    ValidationMode mode = validation->mode;
    validation->mode = MODE_DECIDE;
    for (uint32_t index = 0; index < array->count && (needs_all || count < range.least); index++) {
        if (!apply_inside(validation, visit, schema->contains, array->items[index], NULL, index))
            continue;
        count++;
        if (marks_items)
            visit->evaluated[index] = true;
    }
    validation->mode = mode;

    if (count >= range.least && count <= range.most)
        return true;
    const char *const keywords[] = {range.least == 1 ? "contains" : "minContains", "maxContains"};
    return fault_of_count(validation, visit, keywords, range, count, "matching item");
}

static bool check_unique(Validation *validation, const Visit *visit) {
    bool found;
    uint32_t indexes[2];
    if (!schema_find_repeat(validation->heap, visit->value.array, &found, indexes))
        return validation_stop(validation);
    if (found)
        return fault_saying(validation, visit, "uniqueItems", "items %u and %u are equal", indexes[0],
                            indexes[1]);
    return validation_take_steps(validation, visit, visit->value.array->count);
}

bool visit_array(Validation *validation, const Visit *visit) {
    static const char *const count_keywords[] = {"minItems", "maxItems"};
    const Schema *schema = visit->schema;
    size_t count = visit->value.array->count;

    bool valid = true;
    if (count < schema->item_count.least || count > schema->item_count.most)
        valid = fault_of_count(validation, visit, count_keywords, schema->item_count, count, "item");
    if (!is_settled(validation, valid))
        valid &= check_items(validation, visit);
    if (schema->contains && !is_settled(validation, valid))
        valid &= check_contains(validation, visit);
    if (schema->unique_items && !is_settled(validation, valid))
        valid &= check_unique(validation, visit);
    return valid;
}

bool visit_unevaluated_items(Validation *validation, const Visit *visit) {
    bool valid = true;
    for (uint32_t index = 0; index < visit->value.array->count && !is_settled(validation, valid); index++)
        if (!visit->evaluated[index])
            valid &= apply_to_item(validation, visit, visit->schema->unevaluated_items, index);
    return valid;
}
