#include "contract/openapi/survey.h"

#include "contract/openapi/parts.h"
#include "contract/schema/schema.h"

typedef struct {
    DescriptionFlaws *flaws;
    Table told; // by their messages
    SchemaSurvey schemas;
    bool failed;
} Survey;

static void add_flaw(Survey *survey, DescriptionFlaw flaw) {
    if (!flaw.message || table_get(&survey->told, text_of(flaw.message)))
        return;
    if (!table_put(&survey->told, text_of(flaw.message), survey) || !LIST_PUSH(survey->flaws, flaw))
        survey->failed = true;
}

static void add_schema(Survey *survey, const DocumentNode *schema) {
    if (schema && !schema_survey(&survey->schemas, schema))
        survey->failed = true;
}

static void add_contents(Survey *survey, Contents contents) {
    for (size_t index = 0; index < contents.count; index++) {
        add_schema(survey, contents.items[index].schema);
        add_schema(survey, contents.items[index].item_schema);
    }
}

static void add_parameters(Survey *survey, Parameters parameters) {
    for (size_t index = 0; index < parameters.count; index++) {
        add_schema(survey, parameters.items[index].schema);
        add_contents(survey, parameters.items[index].contents);
    }
}

static void add_operation(Survey *survey, const Operation *operation, const OperationParts *parts) {
    add_flaw(survey, operation->flaw);
    add_flaw(survey, parts->request.flaw);
    add_parameters(survey, parts->request.parameters);
    add_contents(survey, parts->request.contents);
    for (size_t index = 0; index < operation->status_count; index++) {
        add_flaw(survey, parts->responses[index].flaw);
        add_parameters(survey, parts->responses[index].headers);
        add_contents(survey, parts->responses[index].contents);
    }
}

bool description_survey(Description *description, DescriptionFlaws *flaws) {
    Survey survey = {flaws};
    for (size_t index = 0; index < description->operations.count && !survey.failed; index++) {
        Operation *operation = description->operations.items[index];
        const OperationParts *parts = operation_parts(description, operation);
        if (parts)
            add_operation(&survey, operation, parts);
        else
            survey.failed = true;
    }

    for (size_t index = 0; index < survey.schemas.flaws.count; index++) {
        SchemaFlaw found = survey.schemas.flaws.items[index];
        DescriptionFlaw flaw = {0};
        description_note_flaw(description, &flaw, found.place, "%s", found.cause);
        add_flaw(&survey, flaw);
    }
    schema_survey_free(&survey.schemas);
    table_free(&survey.told);
    return !survey.failed && !description->arena.failed;
}
