// The two versions say the same things in different places, and this file is where that ends:
//
//                     Swagger 2.0                          OpenAPI 3
//     a body          a parameter `in: body`               `requestBody`
//     its types       `consumes` and `produces`            the keys of `content`, each with a schema
//     a form          parameters `in: formData`            a body whose schema is of an object
//     a parameter     is its own schema                    has a `schema`, or a `content`
//     its style       `collectionFormat`                   `style` and `explode`
//
// Reading never stops at a flaw. The request and each response keep their first one, and an exchange reports
// only those of the parts that it reaches.
#include "contract/openapi/parts.h"

#include "contract/openapi/media.h"
#include "contract/schema/schema.h"

// Of one operation. Each is compared with those before it, and with every field of a request.
enum { PARAMETER_LIMIT = 4096 };

typedef struct {
    Description *description;
    Arena *arena;
    const Operation *operation;
    DescriptionFlaw *flaw; // of the request or response that is being read
} Reader;

static const DocumentNode *follow(const Reader *reader, const DocumentNode *node, DataType type) {
    return description_follow(reader->description, reader->flaw, node, type);
}

static const DocumentNode *member(const Reader *reader, const DocumentNode *node, Text key, DataType type) {
    return follow(reader, document_member(node, key), type);
}

static bool flag(const DocumentNode *node, const char *key, bool by_default) {
    const Data *value = data_get(node->data, key);
    return value && value->type == DATA_BOOL ? value->boolean : by_default;
}

// A file is any bytes, which no schema says more about.
static const DocumentNode *unless_file(const DocumentNode *schema) {
    if (!schema || schema->data->type == DATA_NULL)
        return NULL;
    const DocumentNode *target = document_target(schema);
    bool is_file = target && (text_is(data_get_text(target->data, "type"), "file") ||
                              text_is(data_get_text(target->data, "format"), "binary"));
    return is_file ? NULL : schema;
}

// Styles

char collection_delimiter(const Data *table) {
    Text format = data_get_text(table, "collectionFormat");
    if (text_is(format, "ssv"))
        return ' ';
    if (text_is(format, "tsv"))
        return '\t';
    return text_is(format, "pipes") ? '|' : ',';
}

static void read_style(const Reader *reader, Parameter *parameter) {
    static const struct {
        const char *name;
        Style style;
        char delimiter;
    } styles[] = {
        {"simple", STYLE_SIMPLE, ','},      {"label", STYLE_LABEL, ','},
        {"matrix", STYLE_MATRIX, ','},      {"form", STYLE_FORM, ','},
        {"cookie", STYLE_FORM, ','},        {"spaceDelimited", STYLE_FORM, ' '},
        {"pipeDelimited", STYLE_FORM, '|'}, {"deepObject", STYLE_DEEP_OBJECT, ','},
    };
    const Data *data = parameter->node->data;
    bool is_simple = parameter->location == IN_PATH || parameter->location == IN_HEADER;
    parameter->style = is_simple ? STYLE_SIMPLE : STYLE_FORM;
    parameter->delimiter = collection_delimiter(data);
    if (reader->description->is_swagger) {
        parameter->explode = text_is(data_get_text(data, "collectionFormat"), "multi");
        return;
    }

    Text name = data_get_text(data, "style");
    bool is_known = name.bytes == NULL;
    for (size_t index = 0; index < COUNT_OF(styles) && !is_known; index++) {
        is_known = text_is(name, styles[index].name);
        parameter->style = styles[index].style;
        parameter->delimiter = styles[index].delimiter;
    }
    if (!is_known)
        description_note_flaw(reader->description, reader->flaw, parameter->node, "`%s` is no style",
                              name.bytes);
    bool is_form = parameter->style == STYLE_FORM && parameter->delimiter == ',';
    parameter->explode = flag(parameter->node, "explode", is_form);
}

// Bodies

static Parameters read_styled_fields(const Reader *reader, const DocumentNode *media,
                                     const DocumentNode *schema) {
    const DocumentNode *encodings = member(reader, media, TEXT("encoding"), DATA_TABLE);
    size_t most = document_child_count(encodings);
    Parameter *items = ARENA_NEW(reader->arena, Parameter, most);
    size_t count = 0;
    for (size_t index = 0; items && index < most; index++) {
        const DocumentNode *node = document_child(encodings, index);
        if (!node || (!data_get(node->data, "style") && !data_get(node->data, "explode")))
            continue;
        items[count] = (Parameter){node->key, IN_FORM, node, schema_property(schema, node->key)};
        read_style(reader, &items[count]);
        count++;
    }
    return (Parameters){items, count};
}

// From the `content` of OpenAPI 3.
static Contents read_contents(const Reader *reader, const DocumentNode *holder) {
    Text version = data_get_text(reader->description->root->data, "openapi");
    const DocumentNode *table = member(reader, holder, TEXT("content"), DATA_TABLE);
    size_t most = document_child_count(table);
    Content *items = ARENA_NEW(reader->arena, Content, most);
    size_t count = 0;
    for (size_t index = 0; items && index < most; index++) {
        const DocumentNode *node = document_child(table, index);
        if (!node)
            continue;
        if (text_is(node->key, "schema"))
            description_note_flaw(
                reader->description, reader->flaw, node,
                "a media type such as application/json must stand between `content` and `schema`");
        const DocumentNode *media = follow(reader, node, DATA_TABLE);
        const DocumentNode *schema = unless_file(document_member(media, TEXT("schema")));
        items[count++] = (Content){
            node->key,
            node,
            schema,
            read_styled_fields(reader, media, schema),
            .item_schema = unless_file(document_member(media, TEXT("itemSchema"))),
            .knows_sequences = text_starts_with(version, TEXT("3.2")),
        };
    }
    return (Contents){items, count};
}

// Swagger has one schema, and lists the media types under `key`, in the operation or else at the top.
static Contents swagger_contents(const Reader *reader, Text key, const DocumentNode *holder) {
    const DocumentNode *types = member(reader, reader->operation->node, key, DATA_ARRAY);
    if (!types)
        types = member(reader, reader->description->root, key, DATA_ARRAY);
    size_t most = document_child_count(types);
    Content *items = ARENA_NEW(reader->arena, Content, most + 1);
    if (!items)
        return (Contents){0};

    const DocumentNode *schema = unless_file(document_member(holder, TEXT("schema")));
    size_t count = 0;
    for (size_t index = 0; index < most; index++) {
        const DocumentNode *type = document_child(types, index);
        if (type && type->data->type == DATA_STRING)
            items[count++] = (Content){type->data->text, type, schema};
    }
    if (count == 0)
        items[count++] = (Content){TEXT("*/*"), holder, schema};
    return (Contents){items, count};
}

// The kinds of form that `consumes` lists. It often lists only JSON, for all operations, and then either will
// do.
static Contents swagger_forms(const Reader *reader, const DocumentNode *field) {
    Contents consumed = swagger_contents(reader, TEXT("consumes"), field);
    Content *items = ARENA_NEW(reader->arena, Content, consumed.count + 2);
    if (!items)
        return (Contents){0};

    size_t count = 0;
    for (size_t index = 0; index < consumed.count; index++)
        if (media_is_form(media_kind(consumed.items[index].media_type)))
            items[count++] = (Content){consumed.items[index].media_type, consumed.items[index].node};
    if (count == 0) {
        items[count++] = (Content){TEXT("application/x-www-form-urlencoded"), field};
        items[count++] = (Content){TEXT("multipart/form-data"), field};
    }
    return (Contents){items, count};
}

// Of a response, or of a `requestBody`. A schema in the wrong place would check nothing, without a word.
static Contents read_body(const Reader *reader, const DocumentNode *holder) {
    const DocumentNode *schema = document_member(holder, TEXT("schema"));
    if (schema && reader->description->is_swagger)
        return swagger_contents(reader, TEXT("produces"), holder);

    Contents contents = read_contents(reader, holder);
    if (schema && contents.count == 0)
        description_note_flaw(reader->description, reader->flaw, schema,
                              "in OpenAPI 3, `schema` must stand under `content` and a media type");
    return contents;
}

// Parameters

static Parameter read_parameter(const Reader *reader, const DocumentNode *node, Text name,
                                Location location) {
    const DocumentNode *schema = document_member(node, TEXT("schema"));
    // In Swagger the keywords of the schema stand in the parameter itself.
    if (!schema && reader->description->is_swagger)
        schema = node;
    else if (!schema && data_get(node->data, "type"))
        description_note_flaw(reader->description, reader->flaw, node,
                              "in OpenAPI 3, `type` must stand under `schema`");
    Parameter parameter = {
        .name = name,
        .location = location,
        .node = node,
        .schema = unless_file(schema),
        .contents = read_contents(reader, node),
        .required = flag(node, "required", false),
        .allows_empty = flag(node, "allowEmptyValue", false),
    };
    read_style(reader, &parameter);
    return parameter;
}

static bool find_location(Text name, Location *location) {
    static const char *const names[] = {
        [IN_PATH] = "path",     [IN_QUERY] = "query",   [IN_HEADER] = "header",
        [IN_COOKIE] = "cookie", [IN_FORM] = "formData", [IN_QUERY_STRING] = "querystring",
    };
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        *location = (Location)index;
        if (text_is(name, names[index]))
            return true;
    }
    return false;
}

// OpenAPI says to ignore the first three. The client adds the others after it has recorded the request.
static bool is_ignored_header(Text name) {
    static const char *const names[] = {"accept",     "content-type",        "authorization",
                                        "host",       "accept-encoding",     "content-length",
                                        "x-amz-date", "x-amz-content-sha256"};
    for (size_t index = 0; index < COUNT_OF(names); index++)
        if (text_equals_ignoring_case(name, text_of(names[index])))
            return true;
    return false;
}

static bool is_listed(Parameters parameters, Text name, Location location) {
    for (size_t index = 0; index < parameters.count; index++) {
        const Parameter *listed = &parameters.items[index];
        bool same_name = location == IN_HEADER ? text_equals_ignoring_case(listed->name, name)
                                               : text_equals(listed->name, name);
        if (same_name && listed->location == location)
            return true;
    }
    return false;
}

// `items` are those of the request, and have room. Of two with one name the first counts.
static void add_parameters(const Reader *reader, const DocumentNode *list, RequestParts *request,
                           Parameter *items) {
    for (size_t index = 0; index < document_child_count(list); index++) {
        const DocumentNode *node = follow(reader, document_child(list, index), DATA_TABLE);
        if (!node)
            continue;
        Text name = data_get_text(node->data, "name");
        Text written_location = data_get_text(node->data, "in");
        Location location;

        if (text_is(written_location, "body")) {
            request->body = request->body ? request->body : node;
        } else if (!name.bytes || !find_location(written_location, &location)) {
            description_note_flaw(reader->description, reader->flaw, node,
                                  "a parameter needs a `name`, and an `in` such as query, path or header");
        } else if (!is_listed(request->parameters, name, location) &&
                   !(location == IN_HEADER && is_ignored_header(name))) {
            items[request->parameters.count++] = read_parameter(reader, node, name, location);
        }
    }
}

static void read_request(Reader *reader, RequestParts *request) {
    reader->flaw = &request->flaw;
    const Operation *operation = reader->operation;
    const DocumentNode *own = member(reader, operation->node, TEXT("parameters"), DATA_ARRAY);
    const DocumentNode *shared = follow(reader, operation->shared_parameters, DATA_ARRAY);
    size_t most = document_child_count(own) + document_child_count(shared);
    if (most > PARAMETER_LIMIT) {
        description_note_flaw(reader->description, reader->flaw, own ? own : shared,
                              "an operation may have at most %d parameters", PARAMETER_LIMIT);
        return;
    }

    Parameter *items = ARENA_NEW(reader->arena, Parameter, most);
    if (!items)
        return;
    request->parameters.items = items;
    add_parameters(reader, own, request, items);
    add_parameters(reader, shared, request, items);

    if (request->body) {
        request->contents = swagger_contents(reader, TEXT("consumes"), request->body);
    } else {
        request->body = member(reader, operation->node, TEXT("requestBody"), DATA_TABLE);
        request->contents = read_body(reader, request->body);
    }
    request->requires_body = request->body && flag(request->body, "required", false);

    for (size_t index = 0; index < request->parameters.count && request->forms.count == 0; index++)
        if (items[index].location == IN_FORM)
            request->forms = swagger_forms(reader, items[index].node);
}

static void read_response(Reader *reader, const DocumentNode *written, ResponseParts *response) {
    reader->flaw = &response->flaw;
    response->node = follow(reader, written, DATA_TABLE);
    response->contents = read_body(reader, response->node);

    const DocumentNode *headers = member(reader, response->node, TEXT("headers"), DATA_TABLE);
    Parameter *items = ARENA_NEW(reader->arena, Parameter, document_child_count(headers));
    response->headers.items = items;
    for (size_t index = 0; items && index < document_child_count(headers); index++) {
        const DocumentNode *header = document_child(headers, index);
        const DocumentNode *node = follow(reader, header, DATA_TABLE);
        if (node && !text_equals_ignoring_case(header->key, TEXT("content-type")))
            items[response->headers.count++] = read_parameter(reader, node, header->key, IN_HEADER);
    }
}

static const OperationParts *read_parts(Description *description, const Operation *operation) {
    Reader reader = {description, &description->arena, operation};
    OperationParts *parts = ARENA_NEW(reader.arena, OperationParts, 1);
    ResponseParts *responses = ARENA_NEW(reader.arena, ResponseParts, operation->status_count);
    if (reader.arena->failed)
        return NULL;

    read_request(&reader, &parts->request);
    for (size_t index = 0; index < operation->status_count; index++)
        read_response(&reader, operation->statuses[index].node, &responses[index]);
    parts->responses = responses;
    return reader.arena->failed ? NULL : parts;
}

const OperationParts *operation_parts(Description *description, Operation *operation) {
    const OperationParts *parts = atomic_load(&operation->parts);
    if (parts)
        return parts;

    pthread_mutex_lock(&description->lock);
    parts = atomic_load(&operation->parts);
    if (!parts)
        parts = read_parts(description, operation);
    atomic_store(&operation->parts, parts);
    pthread_mutex_unlock(&description->lock);
    return parts;
}
