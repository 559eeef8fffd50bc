// A style is undone in two steps. This file finds a parameter's fields and splits them into a tree of texts,
// and conversion.c gives those the types that the schema asks for.
//
// The text alone does not tell `1,2` the array from `1,2` the string or the object. So each shape that the
// schema admits is tried, and one that fits is enough.
#include "contract/openapi/styles.h"

#include "contract/openapi/conversion.h"
#include "lang/value/array.h"
#include "lang/value/map.h"

// One parameter being read.
typedef struct {
    Inspection *inspection;
    const Parameter *parameter;
    Parameters siblings;
    Fields fields;
    Reading reading;
} Reader;

static Text decode(const Reader *reader, Text text) {
    Text decoded = field_decode(&reader->inspection->arena, text, reader->fields.escapes);
    return reader->parameter->location == IN_HEADER ? text_trim(decoded) : decoded;
}

static void offer_tree(Reader *reader, Value tree) {
    const DocumentNode *schema = reader->parameter->schema;
    if (tree.type != TYPE_UNIT)
        reading_offer(reader->inspection, schema, &reader->reading,
                      convert_tree(reader->inspection, schema, tree));
}

static bool is_named(const Parameter *parameter, const Header *field) {
    return parameter->location == IN_HEADER ? header_is(field, parameter->name)
                                            : text_equals(field->name, parameter->name);
}

// What follows the parameter's name in that of the field, such as `[size]`. NULL bytes if it is not its own.
static Text path_in(const Parameter *parameter, const Header *field) {
    if (is_named(parameter, field))
        return TEXT("");
    Text path = text_slice(field->name, parameter->name.length, field->name.length);
    bool is_own = parameter->style == STYLE_DEEP_OBJECT && text_starts_with(field->name, parameter->name) &&
                  text_starts_with(path, TEXT("["));
    return is_own ? path : (Text){0};
}

// One text with delimiters

static void offer_array(Reader *reader, Text text, char delimiter) {
    Inspection *inspection = reader->inspection;
    Value tree = value_unit();
    if (!array_new(&inspection->heap, 0, &tree))
        return;
    Text rest = text.length > 0 ? text : (Text){0};
    for (Text item; text_split(&rest, delimiter, &item);)
        tree_add(inspection, &tree, TEXT(""), decode(reader, item));
    offer_tree(reader, tree);
}

// From `a=1,b=2` if it is exploded, else from `a,1,b,2`.
static void offer_object(Reader *reader, Text text, char delimiter) {
    Inspection *inspection = reader->inspection;
    Value tree = value_unit();
    if (!map_new(&inspection->heap, 0, &tree))
        return;
    Text rest = text.length > 0 ? text : (Text){0};
    for (Text piece; text_split(&rest, delimiter, &piece);) {
        Header member = reader->parameter->explode ? header_split(piece, '=') : (Header){piece};
        if (!member.value.bytes &&
            (reader->parameter->explode || !text_split(&rest, delimiter, &member.value)))
            return;
        tree_add_under(inspection, &tree, decode(reader, member.name), TEXT(""),
                       decode(reader, member.value));
    }
    offer_tree(reader, tree);
}

static void offer_split(Reader *reader, Text text, char delimiter) {
    unsigned types = schema_types(reader->parameter->schema);
    if (types & SCHEMA_ARRAY)
        offer_array(reader, text, delimiter);
    if (types & SCHEMA_OBJECT)
        offer_object(reader, text, delimiter);
}

static void offer_whole(Reader *reader, Text decoded) {
    const DocumentNode *schema = reader->parameter->schema;
    reading_offer(reader->inspection, schema, &reader->reading,
                  convert_text(reader->inspection, schema, decoded, STYLED_TEXT_TYPES));
}

static void offer_text(Reader *reader, Text text, char delimiter) {
    Text whole = decode(reader, text);

    // An escaped comma belongs to its item. But many clients escape the delimiters too, as they must a space.
    bool may_split_first = delimiter == ',' || delimiter == '.';
    if (may_split_first)
        offer_split(reader, text, delimiter);
    if (!may_split_first || whole.length != text.length) {
        Escapes escapes = reader->fields.escapes;
        reader->fields.escapes = ESCAPES_NONE;
        offer_split(reader, whole, delimiter);
        reader->fields.escapes = escapes;
    }
    offer_whole(reader, whole);
}

// Several fields

static bool belongs_to_sibling(const Reader *reader, const Header *field) {
    for (size_t index = 0; index < reader->siblings.count; index++) {
        const Parameter *sibling = &reader->siblings.items[index];
        if (sibling != reader->parameter && sibling->location == reader->parameter->location &&
            path_in(sibling, field).bytes)
            return true;
    }
    return false;
}

// An exploded object's members are fields of their own. One that it does not name may as well be a parameter
// that nobody described, so it counts only if the object takes nothing else.
static bool is_exploded_member(const Reader *reader, const Header *field) {
    const DocumentNode *schema = reader->parameter->schema;
    unsigned types = schema_types(schema);
    if (!reader->parameter->explode || reader->parameter->style == STYLE_DEEP_OBJECT ||
        !(types & SCHEMA_OBJECT))
        return false;
    if (schema_named_property(schema, field->name))
        return true;
    if (types == SCHEMA_ANY_TYPE || belongs_to_sibling(reader, field))
        return false;

    const DocumentNode *target = document_target(schema);
    return target && !data_get(target->data, "properties") && !data_get(target->data, "allOf");
}

// The parameter's field, if it has only one and that has no brackets. Else NULL.
static const Header *only_field(const Reader *reader) {
    const Header *only = NULL;
    for (size_t index = 0; index < reader->fields.list.count; index++) {
        const Header *field = &reader->fields.list.items[index];
        Text path = path_in(reader->parameter, field);
        if (path.length > 0 || (path.bytes && only))
            return NULL;
        if (path.bytes)
            only = field;
    }
    return only;
}

static void offer_fields(Reader *reader) {
    const Parameter *parameter = reader->parameter;
    const Header *only = only_field(reader);
    // Most parameters are a number or a string that is sent once, and need no tree.
    bool is_plain = !(schema_types(parameter->schema) & (SCHEMA_ARRAY | SCHEMA_OBJECT | SCHEMA_NULL));
    if (only && is_plain) {
        offer_whole(reader, decode(reader, only->value));
        return;
    }

    Value named = value_unit();
    Value members = value_unit();
    for (size_t index = 0; index < reader->fields.list.count; index++) {
        const Header *field = &reader->fields.list.items[index];
        Text path = path_in(parameter, field);
        if (path.bytes)
            tree_add(reader->inspection, &named, path, decode(reader, field->value));
        if (is_exploded_member(reader, field))
            tree_add_under(reader->inspection, &members, field->name, TEXT(""), decode(reader, field->value));
    }

    if (only && !parameter->explode)
        offer_text(reader, only->value, parameter->delimiter);
    else
        offer_tree(reader, named);
    offer_tree(reader, members);
}

// To a client, the headers of one name are one value.
static Text joined_values(const Reader *reader) {
    Buffer joined = {0};
    const char *separator = "";
    for (size_t index = 0; index < reader->fields.list.count; index++) {
        const Header *field = &reader->fields.list.items[index];
        if (is_named(reader->parameter, field)) {
            buffer_add_string(&joined, separator);
            buffer_add(&joined, field->value);
            separator = ", ";
        }
    }
    size_t length = joined.length;
    const char *bytes = arena_take_buffer(&reader->inspection->arena, &joined);
    return bytes ? (Text){bytes, length} : TEXT("");
}

// A description can name `Set-Cookie` only once, so it speaks of one of the cookies.
static void offer_each_header(Reader *reader) {
    for (size_t index = 0; index < reader->fields.list.count; index++)
        if (is_named(reader->parameter, &reader->fields.list.items[index]))
            offer_text(reader, reader->fields.list.items[index].value, reader->parameter->delimiter);
}

static const Header *first_named(const Reader *reader) {
    for (size_t index = 0; index < reader->fields.list.count; index++)
        if (is_named(reader->parameter, &reader->fields.list.items[index]))
            return &reader->fields.list.items[index];
    return NULL;
}

// Leaves the reading without a value if the parameter is absent, or is not written in its style.
static void read_value(Reader *reader, const Header *first) {
    const Parameter *parameter = reader->parameter;
    Text text = first ? first->value : TEXT("");
    Text after_mark = text_slice(text, 1, text.length);

    if (parameter->style == STYLE_FORM || parameter->style == STYLE_DEEP_OBJECT) {
        offer_fields(reader);
    } else if (first && header_is(first, TEXT("set-cookie"))) {
        offer_each_header(reader);
    } else if (parameter->style == STYLE_SIMPLE && first) {
        offer_text(reader, parameter->location == IN_HEADER ? joined_values(reader) : text,
                   parameter->delimiter);
    } else if (parameter->style == STYLE_LABEL && text_starts_with(text, TEXT("."))) {
        // OpenAPI 3.0 showed dots between the items even without `explode`.
        offer_text(reader, after_mark, parameter->explode ? '.' : ',');
        offer_split(reader, after_mark, '.');
    } else if (parameter->style == STYLE_MATRIX && text_starts_with(text, TEXT(";"))) {
        reader->fields = fields_split(&reader->inspection->arena, after_mark, ';', reader->fields.escapes);
        offer_fields(reader);
    }
}

// Only these two styles have a mark that can be missing.
static const char *style_example(Inspection *inspection, const Parameter *parameter) {
    if (parameter->style == STYLE_LABEL)
        return ".VALUE";
    const char *example = arena_printf(&inspection->arena, ";%.*s=VALUE", TEXT_ARGUMENTS(parameter->name));
    return example ? example : "";
}

void inspect_parameter(Inspection *inspection, const Subject *subject, const Parameter *parameter,
                       Parameters siblings, Fields fields) {
    Reader reader = {inspection, parameter, siblings, fields};
    const Header *first = first_named(&reader);
    if (first && first->value.length == 0 && parameter->allows_empty)
        return;
    if (first && parameter->contents.count > 0) {
        const Content *content = &parameter->contents.items[0];
        inspect_content(inspection, subject, content, content->media_type, decode(&reader, first->value));
        return;
    }

    read_value(&reader, first);
    if (reader.reading.is_accepted)
        return;

    if (reader.reading.has_value) {
        Subject sent = *subject;
        sent.text = decode(&reader, joined_values(&reader));
        inspection_validate(inspection, &sent, parameter->schema, reader.reading.value);
    } else if (first) {
        inspection_find(inspection, subject, parameter->node,
                        "is not written in its style; it should look like %s",
                        style_example(inspection, parameter));
    } else if (parameter->required && parameter->location != IN_PATH) {
        inspection_find(inspection, subject, parameter->node, "is required, and is missing");
    }
}

// Forms

static bool belongs_to_styled(Inspection *inspection, const Content *content, const Header *field) {
    bool is_own_property = schema_named_property(content->schema, field->name) != NULL;
    for (size_t index = 0; index < content->styled_fields.count; index++) {
        const Parameter *styled = &content->styled_fields.items[index];
        Reader reader = {inspection, styled, content->styled_fields};
        if (path_in(styled, field).bytes || (!is_own_property && is_exploded_member(&reader, field)))
            return true;
    }
    return false;
}

// Many frameworks read `tags[]` and `address[city]`, whether or not the description says so.
static void add_plain_field(Inspection *inspection, const Content *content, Value *tree, Header field) {
    Text key = text_slice(field.name, 0, text_find(field.name, TEXT("[")));
    if (!schema_named_property(content->schema, key) || schema_named_property(content->schema, field.name))
        key = field.name;
    tree_add_under(inspection, tree, key, text_slice(field.name, key.length, field.name.length), field.value);
}

Value read_form(Inspection *inspection, const Content *content, Fields fields) {
    Value form = value_unit();
    Headers styled_only = {ARENA_NEW(&inspection->arena, Header, fields.list.count), 0};
    if (!styled_only.items || !map_new(&inspection->heap, 0, &form))
        return form;
    for (size_t index = 0; index < fields.list.count; index++) {
        Header field = fields.list.items[index];
        if (belongs_to_styled(inspection, content, &field)) {
            styled_only.items[styled_only.count++] = field;
            continue;
        }
        field.value = field_decode(&inspection->arena, field.value, fields.escapes);
        add_plain_field(inspection, content, &form, field);
    }
    form = convert_tree(inspection, content->schema, form);

    for (size_t index = 0; form.type == TYPE_MAP && index < content->styled_fields.count; index++) {
        const Parameter *styled = &content->styled_fields.items[index];
        Reader reader = {inspection, styled, content->styled_fields, {styled_only, fields.escapes}};
        offer_fields(&reader);
        if (reader.reading.has_value &&
            !map_set_text(&inspection->heap, form.map, styled->name, reader.reading.value))
            break;
    }
    return form;
}
