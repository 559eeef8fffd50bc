#include "contract/generate/target.h"

#include "contract/generate/names.h"
#include "contract/generate/shapes.h"
#include "contract/openapi/media.h"

bool operation_writes(const Operation *operation) {
    Text method = operation->method;
    return !text_is(method, "GET") && !text_is(method, "HEAD") && !text_is(method, "OPTIONS");
}

bool path_take_parameter(Text *rest, Text *before, Text *name) {
    size_t open = text_find(*rest, TEXT("{"));
    Text inside = text_slice(*rest, open, rest->length);
    size_t close = text_find(inside, TEXT("}"));
    if (close == TEXT_NOT_FOUND)
        return false;
    *before = text_slice(*rest, 0, open);
    *name = text_slice(inside, 1, close);
    *rest = text_slice(inside, close + 1, inside.length);
    return true;
}

// Security schemes

static const Data *follow_scheme(const DocumentNode *node) {
    Buffer ignored = {0};
    const DocumentNode *scheme = node ? document_follow(node, &ignored) : NULL;
    buffer_free(&ignored);
    return scheme ? scheme->data : NULL;
}

bool description_credential(const Description *description, size_t index, CredentialPlace *place) {
    const DocumentNode *schemes = description_security_schemes(description);
    if (index >= document_child_count(schemes))
        return false;
    const Data *scheme = follow_scheme(document_child(schemes, index));
    Text name = data_get_text(scheme, "name");
    Text location = data_get_text(scheme, "in");

    *place = (CredentialPlace){IN_HEADER, TEXT("authorization")};
    if (name.bytes && text_is(data_get_text(scheme, "type"), "apiKey"))
        place->name = name;
    if (name.bytes && text_is(location, "query"))
        place->location = IN_QUERY;
    if (name.bytes && text_is(location, "cookie"))
        place->location = IN_COOKIE;
    return true;
}

// A client certificate cannot be left out of one request.
static bool takes_credential_in_request(const Description *description, const Data *requirement) {
    for (size_t index = 0; requirement->type == DATA_TABLE && index < requirement->table.count; index++) {
        Text name = requirement->table.members[index].key;
        const Data *scheme = follow_scheme(document_member(description_security_schemes(description), name));
        if (!text_is(data_get_text(scheme, "type"), "mutualTLS"))
            return true;
    }
    return false;
}

bool target_needs_credentials(const Target *target) {
    const Data *ways = data_get(target->operation->node->data, "security");
    if (!ways)
        ways = data_get(target->description->root->data, "security");
    if (!ways || ways->type != DATA_ARRAY)
        return false;
    for (size_t index = 0; index < ways->array.count; index++)
        if (!takes_credential_in_request(target->description, &ways->array.items[index]))
            return false;
    return ways->array.count > 0;
}

// Inputs

// These would change what the request is or where it goes, behind the back of the rules of safety.
static bool is_never_generated(const Parameter *parameter) {
    static const char *const headers[] = {"cookie",
                                          "connection",
                                          "transfer-encoding",
                                          "expect",
                                          "content-encoding",
                                          "upgrade",
                                          "destination",
                                          "x-http-method",
                                          "x-http-method-override",
                                          "x-rewrite-url",
                                          "x-method-override",
                                          "x-original-url",
                                          "proxy-authorization"};
    for (size_t index = 0; parameter->location == IN_HEADER && index < COUNT_OF(headers); index++)
        if (names_are_alike(parameter->name, text_of(headers[index])))
            return true;
    return text_is(parameter->name, "_method");
}

static void add_input(Target *target, Arena *arena, Parameter parameter, bool is_credential) {
    for (size_t index = 0; index < target->input_count; index++) {
        const Parameter *earlier = &target->inputs[index].parameter;
        bool is_same =
            text_equals(earlier->name, parameter.name) ||
            (target->inputs[index].is_credential && names_are_alike(earlier->name, parameter.name));
        if (is_same && earlier->location == parameter.location)
            return;
    }
    char kind = (char)('0' + parameter.location);
    Text key = ARENA_JOIN(arena, (Text){&kind, 1}, parameter.name);
    target->inputs[target->input_count++] = (RequestInput){key, parameter, is_credential};
}

// One that the path has and the operation does not describe is a string.
static Parameter path_parameter(Parameters described, Text name) {
    Parameter found = {.name = name, .location = IN_PATH, .style = STYLE_SIMPLE, .delimiter = ','};
    for (size_t index = 0; index < described.count; index++)
        if (described.items[index].location == IN_PATH && text_equals(described.items[index].name, name))
            found = described.items[index];
    found.required = true;
    return found;
}

static void list_inputs(Target *target, Arena *arena) {
    Parameters described = target->parts->parameters;
    size_t most_in_path = target->operation->path.length / 2;
    size_t most = described.count + most_in_path +
                  document_child_count(description_security_schemes(target->description));
    target->inputs = ARENA_NEW(arena, RequestInput, most + 1);
    if (!target->inputs)
        return;

    Text rest = target->operation->path;
    for (Text before, name; path_take_parameter(&rest, &before, &name);)
        add_input(target, arena, path_parameter(described, name), false);
    target->path_input_count = target->input_count;

    CredentialPlace place;
    for (size_t index = 0; description_credential(target->description, index, &place); index++)
        add_input(target, arena, (Parameter){place.name, place.location, .style = STYLE_FORM}, true);
    for (size_t index = 0; index < described.count; index++)
        if (described.items[index].location != IN_PATH && !is_never_generated(&described.items[index]))
            add_input(target, arena, described.items[index], false);
}

static size_t choose_content(Contents contents) {
    static const MediaKind best_first[] = {MEDIA_JSON, MEDIA_FORM, MEDIA_MULTIPART_FORM, MEDIA_TEXT};
    for (size_t rank = 0; rank < COUNT_OF(best_first); rank++)
        for (size_t index = 0; index < contents.count; index++)
            if (media_kind(contents.items[index].media_type) == best_first[rank])
                return index;
    return 0;
}

bool target_open(Target *target, Arena *arena, Description *description, Operation *operation) {
    *target = (Target){description, operation, .flaw = operation->flaw.message};
    if (target->flaw)
        return true;
    const OperationParts *parts = operation_parts(description, operation);
    if (!parts)
        return false;

    target->parts = &parts->request;
    target->flaw = parts->request.flaw.message;
    target->usual_content = choose_content(parts->request.contents);
    list_inputs(target, arena);
    return !arena->failed;
}

const Content *draft_content(const Target *target, const Data *draft) {
    const Data *chosen = data_member(draft, DRAFT_CONTENT);
    size_t index = chosen ? (size_t)chosen->integer : target->usual_content;
    return index < target->parts->contents.count ? &target->parts->contents.items[index] : NULL;
}

const DocumentNode *input_schema(const RequestInput *input) {
    const Parameter *parameter = &input->parameter;
    return parameter->contents.count > 0 ? parameter->contents.items[0].schema : parameter->schema;
}

bool input_is_choice(const RequestInput *input) {
    Shape shape;
    shape_gather(&shape, input_schema(input), NULL);
    return shape.choices.count > 0 || shape.types == SCHEMA_BOOLEAN;
}
