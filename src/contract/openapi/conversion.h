// Turns text from the wire into the value that its schema expects, so that "7" can be an integer.
//
// Text that cannot be converted stays a string, for the schema to refuse. Where a schema admits several
// readings, the first that it accepts is taken. A *tree* is what fields are gathered into before that: an
// array of the strings that were sent under one name, or a map of trees.
#pragma once

#include "contract/openapi/inspection.h"

// A style has its own way to write an array or an object, and JSON is not that.
enum { STYLED_TEXT_TYPES = SCHEMA_ANY_TYPE & ~(SCHEMA_ARRAY | SCHEMA_OBJECT) };

// False if the text is no JSON.
bool convert_json(Inspection *inspection, Text text, Value *value);
// `possible` are the SchemaTypes that the text may spell.
Value convert_text(Inspection *inspection, const DocumentNode *schema, Text text, unsigned possible);
Value convert_tree(Inspection *inspection, const DocumentNode *schema, Value tree);

// `tree` starts as unit. `path` is empty for the tree's own name, and else like `[size][0]`.
void tree_add(Inspection *inspection, Value *tree, Text path, Text text);
// The same under one more key, which is taken as it is.
void tree_add_under(Inspection *inspection, Value *tree, Text key, Text path, Text text);

// Keeps the first reading that the schema accepts, else the first of all, whose faults are then the ones
// told.
typedef struct {
    Value value;
    bool has_value;
    bool is_accepted;
} Reading;

void reading_offer(Inspection *inspection, const DocumentNode *schema, Reading *reading, Value value);
