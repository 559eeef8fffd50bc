// JSON Schema, in drafts 4 to 2020-12 and in the dialects of OpenAPI.
//
// A schema is a node of a document (see document.h), and so has that node's dialect. A parameter or a header
// of Swagger 2.0 can be used as one too. It is compiled when a value first reaches it, once for all threads.
// So opening a large description costs only its parsing, and a flaw in it, such as a keyword of the wrong
// type or a reference to nothing, fails only the validations that come to it.
//
// Everything here is safe for any number of threads.
#pragma once

#include "base/list.h"
#include "base/table.h"
#include "contract/schema/document.h"
#include "lang/value/value.h"

// It matters only to `readOnly` and `writeOnly`, and only in OpenAPI's dialects.
typedef enum {
    DIRECTION_UNKNOWN,  // a write-only property is neither required nor refused
    DIRECTION_REQUEST,  // a read-only property is not required
    DIRECTION_RESPONSE, // a write-only property is not required, and is refused
} SchemaDirection;

typedef struct {
    SchemaDirection direction;
    bool ignores_formats;
    size_t most_errors; // further ones are only counted; 0 is no limit
} SchemaOptions;

// One way in which a value does not fit. Its texts end in a NUL.
typedef struct {
    Text path;           // dotted, such as `items.0.sku`; empty at the root
    const char *keyword; // "type"
    // `expected an integer, got "7"`. A value in it is whole or left out, never cut, so that it can be
    // masked.
    Text message;
    const DocumentNode *place; // of the keyword
    Value value;               // at `path`; borrowed from what was validated
    Text key;                  // the last one in `path`, as it is; empty if there is none
    Text missing;              // the property that is required, of the object at `path`; else NULL bytes
    bool is_null;              // the only fault here is that the value is null
} SchemaError;

// `SchemaErrors errors = {0}` is empty.
typedef struct {
    LIST(SchemaError) list;
    size_t count; // those past `most_errors` too; 0 if the value is valid
    Arena arena;
} SchemaErrors;

void schema_errors_free(SchemaErrors *errors);

// Both are true if a verdict was reached. They fail on a flaw in the schema, at a limit, and on a value that
// JSON cannot hold. Then either `error` says why, beginning with the place in the schema, or it is left empty
// and the heap has a fault.
MUST_USE bool schema_validate(const DocumentNode *schema, Heap *heap, Value value, SchemaOptions options,
                              SchemaErrors *errors, Buffer *error);
// This one stops at the first fault, and words nothing.
MUST_USE bool schema_accepts(const DocumentNode *schema, Heap *heap, Value value, SchemaOptions options,
                             bool *valid, Buffer *error);

// Asking about a schema, such as to convert a parameter's text. These look through `$ref`, `allOf`, `anyOf`
// and `oneOf`. A NULL schema, or one with a flaw, says nothing.

typedef enum {
    SCHEMA_NULL = 1 << 0,
    SCHEMA_BOOLEAN = 1 << 1,
    SCHEMA_INTEGER = 1 << 2,
    SCHEMA_FRACTION = 1 << 3, // a number that is no integer
    SCHEMA_STRING = 1 << 4,
    SCHEMA_ARRAY = 1 << 5,
    SCHEMA_OBJECT = 1 << 6,
    SCHEMA_NUMBER = SCHEMA_INTEGER | SCHEMA_FRACTION,
    SCHEMA_ANY_TYPE = (1 << 7) - 1,
} SchemaType;

// The SchemaTypes that a valid value may have, by `type`, `enum`, `const` and `nullable`.
unsigned schema_types(const DocumentNode *schema);
// The schema of an array's item at that index, or NULL.
const DocumentNode *schema_item(const DocumentNode *schema, size_t index);
// The schema that `properties` gives to that name, or NULL.
const DocumentNode *schema_named_property(const DocumentNode *schema, Text name);
// The same, or else the one of `patternProperties` or `additionalProperties`.
const DocumentNode *schema_property(const DocumentNode *schema, Text name);

// Finding flaws ahead of any value

typedef struct {
    const DocumentNode *place;
    const char *cause; // lasts as long as the document
} SchemaFlaw;

// `SchemaSurvey survey = {0}` has seen nothing.
typedef struct {
    LIST(SchemaFlaw) flaws;
    Table seen;
} SchemaSurvey;

// Compiles all that the schema can reach and the survey has not seen, and adds the flaws. False when memory
// runs out.
MUST_USE bool schema_survey(SchemaSurvey *survey, const DocumentNode *schema);
void schema_survey_free(SchemaSurvey *survey);
// For a schema that somebody pointed at. Fails if it stands where no schema is expected and has no keyword,
// like `#/$defs`, which would accept everything.
MUST_USE bool schema_check_place(const DocumentNode *schema, Buffer *error);
// Fails with the first flaw that a survey finds. A schema that has none is surveyed only once.
MUST_USE bool schema_check_whole(const DocumentNode *schema, Buffer *error);
