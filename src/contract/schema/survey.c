// Compiling all that a schema can reach, to find its flaws before any value does. It works from a list and
// not by recursion, since references can make a chain as long as the description.
#include "contract/schema/compiled.h"

typedef struct {
    SchemaSurvey *survey;
    LIST(const Schema *) reached;
    bool failed;
} Surveyor;

static void reach(Surveyor *surveyor, const DocumentNode *node) {
    if (!node || surveyor->failed)
        return;
    const Schema *schema = schema_of(node);
    if (!schema) {
        surveyor->failed = true;
        return;
    }
    // The table borrows its keys, and a schema has its node's address in a place that lasts.
    Text key = {(const char *)&schema->node, sizeof(const DocumentNode *)};
    if (table_get(&surveyor->survey->seen, key))
        return;
    if (!table_put(&surveyor->survey->seen, key, (void *)schema) || !LIST_PUSH(&surveyor->reached, schema))
        surveyor->failed = true;
}

static void reach_subschemas(Surveyor *surveyor, const Schema *schema) {
    const DocumentNode *const nodes[] = {
        schema->reference,
        schema->dynamic_reference,
        schema->negated,
        schema->condition,
        schema->consequent,
        schema->alternative,
        schema->property_names,
        schema->additional_properties,
        schema->unevaluated_properties,
        schema->other_items,
        schema->contains,
        schema->unevaluated_items,
    };
    const SchemaList lists[] = {schema->all_of, schema->any_of, schema->one_of, schema->properties,
                                schema->first_items};

    for (size_t index = 0; index < COUNT_OF(nodes); index++)
        reach(surveyor, nodes[index]);
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t index = 0; index < lists[list].count; index++)
            reach(surveyor, lists[list].items[index]);
    for (size_t index = 0; index < schema->pattern_property_count; index++)
        reach(surveyor, schema->pattern_properties[index].schema);
    for (const Dependency *dependency = schema->dependencies; dependency; dependency = dependency->next)
        reach(surveyor, dependency->schema);
}

bool schema_survey(SchemaSurvey *survey, const DocumentNode *schema) {
    Surveyor surveyor = {survey};
    reach(&surveyor, schema);
    for (size_t index = 0; index < surveyor.reached.count && !surveyor.failed; index++) {
        const Schema *next = surveyor.reached.items[index];
        if (next->flaw.cause)
            surveyor.failed = !LIST_PUSH(&survey->flaws, next->flaw);
        else
            reach_subschemas(&surveyor, next);
    }
    LIST_FREE(&surveyor.reached);
    return !surveyor.failed;
}

void schema_survey_free(SchemaSurvey *survey) {
    LIST_FREE(&survey->flaws);
    table_free(&survey->seen);
}

static bool holds_only_tables(const Data *table) {
    for (size_t index = 0; index < table->table.count; index++)
        if (table->table.members[index].value.type != DATA_TABLE)
            return false;
    return true;
}

bool schema_check_place(const DocumentNode *schema, Buffer *error) {
    if (schema->role == ROLE_SCHEMA || schema->data->type != DATA_TABLE || schema->data->table.count == 0)
        return true;
    const Schema *compiled = schema_of(schema);
    if (!compiled)
        return fail_out_of_memory(error);

    bool says_something = compiled->flaw.cause || compiled->groups || compiled->types != SCHEMA_ANY_TYPE;
    // In a file that is no description, `Anything: {title: …}` may well be meant.
    bool may_be_meant = schema->role == ROLE_OTHER && !holds_only_tables(schema->data);
    return says_something || may_be_meant ||
           fail_with_flaw(error,
                          (SchemaFlaw){schema, "this has no keyword of a schema, so any value would fit; "
                                               "point at a schema inside it"});
}

bool schema_check_whole(const DocumentNode *schema, Buffer *error) {
    Schema *compiled = (Schema *)schema_of(schema);
    if (!compiled)
        return fail_out_of_memory(error);
    if (compiled->is_sound)
        return true;

    SchemaSurvey survey = {0};
    bool is_sound = schema_survey(&survey, schema) || fail_out_of_memory(error);
    if (is_sound && survey.flaws.count)
        is_sound = fail_with_flaw(error, survey.flaws.items[0]);
    schema_survey_free(&survey);
    compiled->is_sound = is_sound;
    return is_sound;
}
