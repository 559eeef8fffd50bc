#include "contract/generate/wire.h"

#include "contract/generate/shapes.h"
#include "contract/openapi/inspection.h"
#include "contract/openapi/media.h"
#include "contract/openapi/router.h"
#include "wire/multipart.h"
#include "wire/percent.h"

#define BOUNDARY "snag-boundary-5f0c2e9d41b7"

// Servers drop the connection on a larger head, which is no fault of theirs.
enum { HEAD_LIMIT = 7000, INSPECTION_MEMORY = 256 << 20 };

// Styles. A parameter becomes a list of fields, which are escaped unless they are for a header or a part.

typedef struct {
    Arena *arena;
    LIST(Header) list;
    bool escapes;
} FieldList;

static void add_field(FieldList *fields, Text name, Text value) {
    fields->arena->failed |= !LIST_PUSH(&fields->list, (Header){name, value});
}

static Text escaped(const FieldList *fields, Text text) {
    if (!fields->escapes || url_text_is_unreserved(text))
        return text;
    Buffer out = {0};
    buffer_add_url_escaped(&out, text);
    return arena_take_text(fields->arena, &out);
}

static Text scalar(const FieldList *fields, const Data *value) {
    return escaped(fields, tree_text(fields->arena, value));
}

// `1,2` for an array, and `a,1,b,2` or `a=1,b=2` for an object.
static Text joined(const FieldList *fields, const Data *value, char delimiter, bool uses_equals) {
    if (!tree_is_container(value))
        return scalar(fields, value);
    Text between = delimiter == ',' ? TEXT(",") : escaped(fields, (Text){&delimiter, 1});
    Buffer out = {0};
    for (size_t index = 0; index < tree_count(value); index++) {
        buffer_add(&out, index > 0 ? between : TEXT(""));
        if (value->type == DATA_TABLE) {
            buffer_add(&out, escaped(fields, value->table.members[index].key));
            buffer_add(&out, uses_equals ? TEXT("=") : between);
        }
        buffer_add(&out, scalar(fields, tree_child(value, index)));
    }
    return arena_take_text(fields->arena, &out);
}

static void add_deep_fields(FieldList *fields, Text name, const Data *value) {
    if (!tree_is_container(value))
        add_field(fields, escaped(fields, name), scalar(fields, value));
    for (size_t index = 0; index < tree_count(value); index++) {
        Data number = tree_integer((int64_t)index);
        Text key =
            value->type == DATA_TABLE ? value->table.members[index].key : tree_text(fields->arena, &number);
        add_deep_fields(fields, ARENA_JOIN(fields->arena, name, TEXT("["), key, TEXT("]")),
                        tree_child(value, index));
    }
}

static Text content_text(Arena *arena, const Content *content, const Data *value) {
    if (media_kind(content->media_type) != MEDIA_JSON)
        return tree_text(arena, value);
    Buffer json = {0};
    buffer_add_tree_as_json(&json, value);
    return arena_take_text(arena, &json);
}

static void add_fields(FieldList *fields, const Parameter *parameter, const Data *value) {
    Text name = escaped(fields, parameter->name);
    if (parameter->contents.count > 0) {
        add_field(fields, name,
                  escaped(fields, content_text(fields->arena, parameter->contents.items, value)));
    } else if (parameter->style == STYLE_DEEP_OBJECT) {
        add_deep_fields(fields, parameter->name, value);
    } else if (parameter->style == STYLE_SIMPLE || !parameter->explode || !tree_is_container(value)) {
        add_field(fields, name, joined(fields, value, parameter->delimiter, parameter->explode));
    } else {
        for (size_t index = 0; index < tree_count(value); index++) {
            Text own_name =
                value->type == DATA_TABLE ? escaped(fields, value->table.members[index].key) : name;
            add_field(fields, own_name, scalar(fields, tree_child(value, index)));
        }
    }
}

// Frees the list.
static Text take_joined(FieldList *fields, const char *separator) {
    Buffer out = {0};
    for (size_t index = 0; index < fields->list.count; index++) {
        buffer_add_string(&out, index > 0 ? separator : "");
        buffer_add(&out, fields->list.items[index].name);
        buffer_add_byte(&out, '=');
        buffer_add(&out, fields->list.items[index].value);
    }
    LIST_FREE(&fields->list);
    return arena_take_text(fields->arena, &out);
}

// Frees the list.
static Headers take_list(FieldList *fields) {
    Headers headers = {ARENA_NEW(fields->arena, Header, fields->list.count + 1), 0};
    for (; headers.items && headers.count < fields->list.count; headers.count++)
        headers.items[headers.count] = fields->list.items[headers.count];
    LIST_FREE(&fields->list);
    return headers;
}

// The path

static Text path_text(Arena *arena, const Parameter *parameter, const Data *value) {
    FieldList fields = {arena, .escapes = true};
    if (parameter->style == STYLE_LABEL)
        return ARENA_JOIN(arena, TEXT("."),
                          joined(&fields, value, parameter->explode ? '.' : ',', parameter->explode));
    add_fields(&fields, parameter, value);
    if (parameter->style == STYLE_MATRIX)
        return ARENA_JOIN(arena, TEXT(";"), take_joined(&fields, ";"));
    Headers list = take_list(&fields);
    return list.count > 0 ? list.items[0].value : TEXT("");
}

static bool write_path(Arena *arena, const Target *target, const Data *draft, Text *path) {
    Buffer out = {0};
    bool is_whole = true;
    Text rest = target->operation->path;
    for (Text before, name; path_take_parameter(&rest, &before, &name);) {
        Text text = TEXT("");
        for (size_t index = 0; index < target->path_input_count; index++) {
            const RequestInput *input = &target->inputs[index];
            const Data *value = data_member(draft, input->key);
            if (value && text_equals(input->parameter.name, name))
                text = path_text(arena, &input->parameter, value);
        }
        // Some servers decode a slash before they route.
        bool may_climb =
            text_is(text, ".") || text_is(text, "..") || text_find(text, TEXT("..%2F")) != TEXT_NOT_FOUND;
        is_whole &= text.length > 0 && !may_climb;
        buffer_add_url_part(&out, before, URL_PATH);
        buffer_add(&out, text);
    }
    buffer_add_url_part(&out, rest, URL_PATH);
    *path = arena_take_text(arena, &out);

    bool knows_path = false;
    RouteQuery query = {target->operation->method, *path};
    return is_whole && text_starts_with(*path, TEXT("/")) &&
           router_find(target->description->router, arena, query, &knows_path) == target->operation;
}

// The body

static bool is_file(const DocumentNode *schema) {
    Shape shape;
    shape_gather(&shape, schema, NULL);
    return !schema || text_is(shape.format, "binary") || shape_keyword(&shape, "contentMediaType");
}

static void add_body_fields(FieldList *fields, const Content *content, const Data *body) {
    for (size_t index = 0; body->type == DATA_TABLE && index < body->table.count; index++) {
        const DataMember *member = &body->table.members[index];
        Parameter field = {member->key, IN_FORM, .style = STYLE_FORM, .delimiter = ',', .explode = true};
        const Data *first = tree_count(&member->value) > 0 ? tree_child(&member->value, 0) : NULL;
        if (member->value.type == DATA_TABLE || (first && tree_is_container(first)))
            field.style = STYLE_DEEP_OBJECT;
        for (size_t styled = 0; styled < content->styled_fields.count; styled++)
            if (text_equals(content->styled_fields.items[styled].name, member->key))
                field = content->styled_fields.items[styled];

        bool is_json_part = !fields->escapes && member->value.type == DATA_TABLE && !field.node;
        if (is_json_part)
            add_field(fields, member->key, tree_text(fields->arena, &member->value));
        else
            add_fields(fields, &field, &member->value);
    }
}

static const DocumentNode *part_schema(const Target *target, const Content *content, Text name) {
    for (size_t index = 0; index < target->input_count; index++)
        if (target->inputs[index].parameter.location == IN_FORM &&
            text_equals(target->inputs[index].parameter.name, name))
            return target->inputs[index].parameter.schema;
    const DocumentNode *property = content ? schema_property(content->schema, name) : NULL;
    const DocumentNode *item = schema_item(property, 0);
    return item ? item : property;
}

static Text take_multipart(FieldList *fields, const Target *target, const Content *content) {
    Headers list = take_list(fields);
    Part *parts = ARENA_NEW(fields->arena, Part, list.count + 1);
    for (size_t index = 0; parts && index < list.count; index++) {
        Text filename =
            is_file(part_schema(target, content, list.items[index].name)) ? TEXT("snag.txt") : (Text){0};
        Buffer head = {0};
        buffer_add_part_head(&head, list.items[index].name, filename, (Text){0});
        parts[index] = (Part){arena_take_text(fields->arena, &head), list.items[index].value};
    }
    return parts ? multipart_body(fields->arena, TEXT(BOUNDARY), parts, list.count) : TEXT("");
}

// Swagger's form is a list of parameters.
static bool takes_multipart(const Target *target) {
    const Data *types = data_get(target->operation->node->data, "consumes");
    if (!types)
        types = data_get(target->description->root->data, "consumes");
    bool is_multipart = false;
    for (size_t index = 0; types && index < tree_count(types); index++) {
        const Data *type = tree_child(types, index);
        is_multipart |= type->type == DATA_STRING && media_kind(type->text) == MEDIA_MULTIPART_FORM;
    }
    return is_multipart;
}

static bool takes_form_fields(const Target *target) {
    for (size_t index = 0; index < target->input_count; index++)
        if (target->inputs[index].parameter.location == IN_FORM)
            return true;
    return false;
}

static Text concrete_type(const Content *content) {
    Text type = content->media_type;
    if (text_find(type, TEXT("*")) == TEXT_NOT_FOUND)
        return type;
    if (text_starts_with(type, TEXT("text/")))
        return TEXT("text/plain");
    if (text_starts_with(type, TEXT("image/")))
        return TEXT("image/png");
    return content->schema ? TEXT("application/json") : TEXT("application/octet-stream");
}

// Returns its type, which has NULL bytes if there is no body. `form` has the fields of Swagger's form.
static Text write_body(FieldList *form, const Target *target, const Data *draft, Text *body) {
    const Content *content = draft_content(target, draft);
    const Data *value = data_member(draft, DRAFT_BODY);
    const Data *malformed = data_member(draft, DRAFT_MALFORMED);
    if (malformed && malformed->type == DATA_NULL) {
        *body = TEXT("");
        return TEXT("multipart/form-data");
    }

    // An empty form is still a form.
    Text type = {0};
    if (form->list.count > 0 || takes_form_fields(target))
        type = form->escapes ? TEXT("application/x-www-form-urlencoded") : TEXT("multipart/form-data");
    else if (content && (value || malformed))
        type = concrete_type(content);
    if (!type.bytes)
        return type;

    MediaKind kind = media_kind(type);
    form->escapes = kind != MEDIA_MULTIPART_FORM;
    if (value && !malformed && (kind == MEDIA_FORM || kind == MEDIA_MULTIPART_FORM))
        add_body_fields(form, content, value);

    if (malformed)
        *body = malformed->text;
    else if (kind == MEDIA_FORM)
        *body = take_joined(form, "&");
    else if (kind == MEDIA_MULTIPART_FORM)
        *body = take_multipart(form, target, content);
    else if (value)
        *body = content_text(form->arena, &(Content){type}, value);
    return kind == MEDIA_MULTIPART_FORM ? TEXT("multipart/form-data; boundary=" BOUNDARY) : type;
}

// The whole request

static bool can_be_carried(const WireRequest *request) {
    size_t size = request->path.length + request->query.length;
    Buffer ignored = {0};
    bool are_headers = true;
    for (size_t index = 0; index < request->headers.count; index++) {
        are_headers &= header_check(request->headers.items[index], &ignored);
        size += request->headers.items[index].value.length;
    }
    for (size_t index = 0; index < request->cookies.count; index++)
        size += request->cookies.items[index].value.length;
    buffer_free(&ignored);
    return are_headers && size <= HEAD_LIMIT;
}

bool wire_write(Arena *arena, const Target *target, const Data *draft, WireRequest *request) {
    FieldList lists[] = {
        [IN_PATH] = {arena},
        [IN_QUERY] = {arena, .escapes = true},
        [IN_HEADER] = {arena},
        [IN_COOKIE] = {arena, .escapes = true},
        [IN_FORM] = {arena, .escapes = !takes_multipart(target)},
    };
    for (size_t index = target->path_input_count; index < target->input_count; index++) {
        const Parameter *parameter = &target->inputs[index].parameter;
        const Data *value = data_member(draft, target->inputs[index].key);
        if (value && parameter->location != IN_QUERY_STRING)
            add_fields(&lists[parameter->location], parameter, value);
        else if (value && parameter->contents.count > 0)
            add_body_fields(&lists[IN_QUERY], parameter->contents.items, value);
    }

    *request = (WireRequest){0};
    Text type = write_body(&lists[IN_FORM], target, draft, &request->body);
    LIST_FREE(&lists[IN_FORM].list);
    if (type.bytes)
        add_field(&lists[IN_HEADER], TEXT("content-type"), type);
    request->query = take_joined(&lists[IN_QUERY], "&");
    request->headers = take_list(&lists[IN_HEADER]);
    request->cookies = take_list(&lists[IN_COOKIE]);
    for (size_t index = 0; index < request->headers.count; index++)
        request->headers.items[index].value = text_trim(request->headers.items[index].value);
    return write_path(arena, target, draft, &request->path) && can_be_carried(request) && !arena->failed;
}

bool wire_fits(const Target *target, const WireRequest *request) {
    ContractFindings findings = {0};
    Inspection inspection = {.heap.limit = INSPECTION_MEMORY, .findings = &findings, .operation = TEXT("")};
    FieldList headers = {&inspection.arena};
    FieldList cookies = {&inspection.arena};
    for (size_t index = 0; index < request->headers.count; index++)
        add_field(&headers, request->headers.items[index].name, request->headers.items[index].value);
    for (size_t index = 0; index < request->cookies.count; index++)
        add_field(&cookies, request->cookies.items[index].name, request->cookies.items[index].value);
    add_field(&headers, TEXT("cookie"), take_joined(&cookies, "; "));

    SentRequest sent = {
        request->path, request->query, {take_list(&headers), request->body, request->body.length}};
    inspect_request(&inspection, target->operation, target->parts, &sent);
    inspection_end(&inspection, 0);
    bool fits = findings.list.count == 0 && !findings.arena.failed;
    contract_findings_free(&findings);
    return fits;
}
