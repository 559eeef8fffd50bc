// What an operation takes and gives, in one form for Swagger 2.0 and OpenAPI 3.
#pragma once

#include "contract/openapi/description.h"

typedef enum {
    IN_PATH,
    IN_QUERY,
    IN_HEADER,
    IN_COOKIE,
    IN_FORM,         // a field of the body
    IN_QUERY_STRING, // the whole query, which `contents` describes
} Location;

// With `color` as the name, and the items 1 and 2:
typedef enum {
    STYLE_SIMPLE,      // 1,2
    STYLE_LABEL,       // .1,2         or exploded  .1.2
    STYLE_MATRIX,      // ;color=1,2   or exploded  ;color=1;color=2
    STYLE_FORM,        // color=1,2    or exploded  color=1&color=2
    STYLE_DEEP_OBJECT, // color[0]=1&color[1]=2
} Style;

typedef struct {
    const struct Content *items;
    size_t count;
} Contents;

// A response's header is one too, and so is a field of a form that has a style of its own.
typedef struct {
    Text name;
    Location location;
    const DocumentNode *node;
    const DocumentNode *schema; // NULL if any value will do
    Contents contents;          // in place of a schema and a style
    Style style;
    char delimiter; // between items that are not exploded
    bool explode;
    bool required;
    bool allows_empty;
} Parameter;

typedef struct {
    const Parameter *items;
    size_t count;
} Parameters;

typedef struct Content {
    Text media_type; // may be a range, such as `image/*`
    const DocumentNode *node;
    const DocumentNode *schema; // NULL if any body will do
    Parameters styled_fields;
    const DocumentNode *item_schema; // of each item of a sequence, or NULL
    bool knows_sequences;            // from OpenAPI 3.2 on, `schema` may describe a sequence as an array
} Content;

typedef struct {
    DescriptionFlaw flaw;
    Parameters parameters;
    Contents contents; // empty if no body is described
    Contents forms;    // in Swagger, the types of a body whose fields are among the parameters; else empty
    const DocumentNode *body;
    bool requires_body;
} RequestParts;

typedef struct {
    DescriptionFlaw flaw;
    const DocumentNode *node;
    Parameters headers;
    Contents contents; // empty if no body is described
} ResponseParts;

typedef struct OperationParts {
    RequestParts request;
    const ResponseParts *responses; // one for each of the operation's statuses
} OperationParts;

// They are read once, and last as long as the description. NULL when memory runs out.
const OperationParts *operation_parts(Description *description, Operation *operation);

// The delimiter that a Swagger `collectionFormat` in the table names, else a comma.
char collection_delimiter(const Data *table);
