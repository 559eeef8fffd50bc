// A text does not show its type, so the schema is asked which types it admits, and the text is read as each:
//
//     size[w]=7&tags=a    is the tree    {size: {w: ["7"]}, tags: ["a"]}
//                         and may become {size: {w: 7}, tags: ["a"]}, or {size: {w: "7"}, tags: "a"}
//
// Where there is a choice, each candidate is offered to a Reading, which validates it. So nothing here judges
// a value: a wrong guess can only lose to a right one.
#include "contract/openapi/conversion.h"

#include "base/dotted_path.h"
#include "base/number.h"
#include "lang/value/array.h"
#include "lang/value/json.h"
#include "lang/value/map.h"

// Of brackets in a name, and of arrays in one text.
enum { NESTING_LIMIT = 32 };
// How deep in a tree each branch of a union gets a reading of its own. Each level multiplies the work.
enum { UNION_DEPTH_LIMIT = 2 };

void reading_offer(Inspection *inspection, const DocumentNode *schema, Reading *reading, Value value) {
    if (reading->is_accepted)
        return;
    reading->is_accepted = inspection_accepts(inspection, schema, value);
    if (reading->is_accepted || !reading->has_value)
        reading->value = value;
    reading->has_value = true;
}

static Value string_of(Inspection *inspection, Text text) {
    Value string = value_unit();
    return string_new_repaired(&inspection->heap, text, &string) ? string : value_unit();
}

static void push(Inspection *inspection, Value array, Value item) {
    if (array.type == TYPE_ARRAY && !array_push(&inspection->heap, array.array, item))
        heap_fail(&inspection->heap, FAULT_MEMORY);
}

static Value new_array(Inspection *inspection) {
    Value array = value_unit();
    return array_new(&inspection->heap, 0, &array) ? array : value_unit();
}

// Text

static unsigned type_of_json(Value value) {
    switch (value.type) {
    case TYPE_UNIT:
        return SCHEMA_NULL;
    case TYPE_BOOL:
        return SCHEMA_BOOLEAN;
    case TYPE_ARRAY:
        return SCHEMA_ARRAY;
    case TYPE_MAP:
        return SCHEMA_OBJECT;
    case TYPE_STRING:
        return 0; // the quotes are part of the text
    default:
        return SCHEMA_NUMBER;
    }
}

bool convert_json(Inspection *inspection, Text text, Value *value) {
    *value = value_unit();
    Buffer ignored = {0};
    bool is_json = value_from_json(&inspection->heap, text, value, &ignored);
    buffer_free(&ignored);
    return is_json;
}

// Whether the string spells a value of one of these types. In a form, an object is sent as JSON.
static bool read_as_other_type(Inspection *inspection, Value string, unsigned types, Value *value) {
    Text text = value_text(string);
    int64_t integer;
    if ((types & SCHEMA_NUMBER) && integer_parse(text, &integer)) {
        *value = value_int(integer);
        return true;
    }
    *value = value_unit();
    if (text.length == 0)
        return (types & SCHEMA_NULL) != 0;
    return convert_json(inspection, text, value) && (type_of_json(*value) & types) != 0;
}

// `possible` are the types that a text may spell here.
static Value convert_string(Inspection *inspection, const DocumentNode *schema, Value string,
                            unsigned possible) {
    unsigned types = schema_types(schema) & possible;
    Value other;
    if (string.type != TYPE_STRING || types == SCHEMA_STRING ||
        !read_as_other_type(inspection, string, types, &other))
        return string;
    if (!(types & SCHEMA_STRING))
        return other;

    // `null` in a query is a string wherever it can be.
    if (other.type == TYPE_UNIT)
        return string;
    Reading reading = {0};
    reading_offer(inspection, schema, &reading, other);
    reading_offer(inspection, schema, &reading, string);
    return reading.value;
}

// Swagger lets an item be an array itself, with a delimiter of its own.
static Value convert_item(Inspection *inspection, const DocumentNode *schema, Value string, int depth) {
    Value item = convert_string(inspection, schema, string, SCHEMA_ANY_TYPE);
    if (item.type != TYPE_STRING || schema_types(schema) != SCHEMA_ARRAY || depth == NESTING_LIMIT)
        return item;

    Value array = new_array(inspection);
    Text rest = value_text(item);
    size_t index = 0;
    for (Text piece; text_split(&rest, collection_delimiter(schema->data), &piece); index++) {
        const DocumentNode *inner = schema_item(schema, index);
        push(inspection, array, convert_item(inspection, inner, string_of(inspection, piece), depth + 1));
    }
    return array;
}

Value convert_text(Inspection *inspection, const DocumentNode *schema, Text text, unsigned possible) {
    return convert_string(inspection, schema, string_of(inspection, text), possible);
}

// Trees

static Value convert_strings(Inspection *inspection, const DocumentNode *schema, const Array *strings,
                             int depth) {
    // The root of a tree is a parameter, whose style says how to write it. Below that no style does.
    unsigned possible = depth == 0 ? STYLED_TEXT_TYPES : SCHEMA_ANY_TYPE;
    unsigned types = schema_types(schema);
    bool is_single = strings->count == 1;
    if (is_single && !(types & SCHEMA_ARRAY))
        return convert_string(inspection, schema, strings->items[0], possible);

    Value array = new_array(inspection);
    for (uint32_t index = 0; index < strings->count; index++)
        push(inspection, array,
             convert_item(inspection, schema_item(schema, index), strings->items[index], 0));
    if (!is_single)
        return array;

    // One text may be the value, or its only item.
    bool is_array_only = (types & ~(unsigned)SCHEMA_NULL) == SCHEMA_ARRAY;
    Value single = convert_string(inspection, schema, strings->items[0], possible);
    Reading reading = {0};
    reading_offer(inspection, schema, &reading, is_array_only ? array : single);
    reading_offer(inspection, schema, &reading, is_array_only ? single : array);
    return reading.value;
}

static bool has_only_indexes(const Map *map) {
    uint64_t unused;
    for (uint32_t index = 0; index < map->count; index++)
        if (!dotted_path_index(string_text(map->entries[index].key), &unused))
            return false;
    return true;
}

static Value convert_at(Inspection *inspection, const DocumentNode *schema, Value tree, int depth);

// `branch` is the schema, or one branch of it, whose word on a property then comes first.
static Value convert_as(Inspection *inspection, const DocumentNode *schema, const DocumentNode *branch,
                        Value tree, int depth) {
    if (tree.type == TYPE_ARRAY)
        return convert_strings(inspection, branch, tree.array, depth);

    const Map *map = tree.map;
    unsigned types = schema_types(branch);
    bool is_array = (types & SCHEMA_ARRAY) && types != SCHEMA_ANY_TYPE && has_only_indexes(map);
    Value converted = is_array ? new_array(inspection) : value_unit();
    if (!is_array && !map_new(&inspection->heap, 0, &converted))
        return value_unit();

    for (uint32_t index = 0; index < map->count; index++) {
        const MapEntry *entry = &map->entries[index];
        Text name = string_text(entry->key);
        const DocumentNode *inner = is_array ? schema_item(branch, index) : schema_property(branch, name);
        if (!inner && !is_array && branch != schema)
            inner = schema_property(schema, name);

        Value value = convert_at(inspection, inner, entry->value, depth + 1);
        if (is_array)
            push(inspection, converted, value);
        else if (!map_set_text(&inspection->heap, converted.map, name, value))
            break;
    }
    return converted;
}

static const DocumentNode *union_branches(const DocumentNode *schema) {
    const DocumentNode *target = document_target(schema);
    const DocumentNode *branches = document_member(target, TEXT("oneOf"));
    return branches ? branches : document_member(target, TEXT("anyOf"));
}

// One branch may have a number where another has a string, so each has its own reading of the same texts.
static Value convert_at(Inspection *inspection, const DocumentNode *schema, Value tree, int depth) {
    if (tree.type != TYPE_ARRAY && tree.type != TYPE_MAP)
        return tree;
    Value value = convert_as(inspection, schema, schema, tree, depth);
    const DocumentNode *branches = depth <= UNION_DEPTH_LIMIT ? union_branches(schema) : NULL;
    if (!branches)
        return value;

    Reading reading = {0};
    reading_offer(inspection, schema, &reading, value);
    for (size_t index = 0; index < document_child_count(branches); index++) {
        if (reading.is_accepted || inspection->heap.fault != FAULT_NONE)
            break;
        value = convert_as(inspection, schema, document_child(branches, index), tree, depth);
        reading_offer(inspection, schema, &reading, value);
    }
    return reading.value;
}

Value convert_tree(Inspection *inspection, const DocumentNode *schema, Value tree) {
    return convert_at(inspection, schema, tree, 0);
}

// The subtree under the key. NULL if texts were sent under the tree's own name too, which then stand.
static Value *subtree(Inspection *inspection, Value *tree, Text key) {
    if (tree->type == TYPE_UNIT && !map_new(&inspection->heap, 0, tree))
        return NULL;
    Value name = string_of(inspection, key);
    if (tree->type != TYPE_MAP || name.type != TYPE_STRING)
        return NULL;
    return map_slot(&inspection->heap, tree->map, name.string);
}

void tree_add(Inspection *inspection, Value *tree, Text path, Text text) {
    for (int depth = 0; tree && depth < NESTING_LIMIT && text_starts_with(path, TEXT("[")); depth++) {
        size_t close = text_find(path, TEXT("]"));
        if (close == TEXT_NOT_FOUND || text_is(path, "[]"))
            break;
        Text key = text_slice(path, 1, close);
        tree = subtree(inspection, tree, key.length > 0 ? key : TEXT("0"));
        path = text_slice(path, close + 1, path.length);
    }
    if (!tree || !heap_charge(&inspection->heap, 1))
        return;
    if (tree->type == TYPE_UNIT)
        *tree = new_array(inspection);
    push(inspection, *tree, string_of(inspection, text));
}

void tree_add_under(Inspection *inspection, Value *tree, Text key, Text path, Text text) {
    tree_add(inspection, subtree(inspection, tree, key), path, text);
}
