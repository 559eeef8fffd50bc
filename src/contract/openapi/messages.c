// The parts of a request and of a response, each against what the operation says of it.
#include "contract/openapi/media.h"
#include "contract/openapi/router.h"
#include "contract/openapi/styles.h"

static Text header_value(Headers headers, Text name) {
    const Header *header = headers_find(headers, name);
    return header ? header->value : TEXT("");
}

// The quotes that a cookie may stand in are no part of its value to a service.
static Fields cookies_of(Arena *arena, Headers headers) {
    Fields cookies = fields_split(arena, header_value(headers, TEXT("cookie")), ';', ESCAPES_PERCENT);
    for (size_t index = 0; index < cookies.list.count; index++) {
        Text *value = &cookies.list.items[index].value;
        if (value->length >= 2 && text_starts_with(*value, TEXT("\"")) && text_ends_with(*value, TEXT("\"")))
            *value = text_slice(*value, 1, value->length - 1);
    }
    return cookies;
}

static Fields fields_at(Inspection *inspection, const Operation *operation, const SentRequest *request,
                        Location location) {
    Arena *arena = &inspection->arena;
    Headers headers = request->message.headers;
    Fields form;
    switch (location) {
    case IN_PATH:
        return (Fields){route_parameters(arena, operation, request->path), ESCAPES_PERCENT};
    case IN_HEADER:
        return (Fields){headers, ESCAPES_NONE};
    case IN_COOKIE:
        return cookies_of(arena, headers);
    case IN_FORM:
        (void)fields_of_form(arena, header_value(headers, TEXT("content-type")), request->message.body,
                             &form);
        return form;
    default:
        return fields_split(arena, request->query, '&', ESCAPES_FORM);
    }
}

static void inspect_query_string(Inspection *inspection, const Parameter *parameter, Text query) {
    Subject subject = {FINDING_REQUEST, "query"};
    if (query.length == 0 && parameter->required)
        inspection_find(inspection, &subject, parameter->node, "is required, and is missing");
    if (query.length == 0 || parameter->contents.count == 0)
        return;

    const Content *content = &parameter->contents.items[0];
    if (media_kind(content->media_type) != MEDIA_FORM)
        query = field_decode(&inspection->arena, query, ESCAPES_PERCENT);
    inspect_content(inspection, &subject, content, content->media_type, query);
}

static void inspect_parameters(Inspection *inspection, const Operation *operation, Parameters parameters,
                               const SentRequest *request) {
    static const char *const nouns[] = {
        [IN_PATH] = "path parameter", [IN_QUERY] = "query parameter", [IN_HEADER] = "header",
        [IN_COOKIE] = "cookie",       [IN_FORM] = "form field",
    };
    Fields fields[COUNT_OF(nouns)] = {0};
    for (size_t index = 0; index < parameters.count; index++) {
        const Parameter *parameter = &parameters.items[index];
        Location location = parameter->location;
        if (location == IN_QUERY_STRING) {
            inspect_query_string(inspection, parameter, request->query);
            continue;
        }
        if (!fields[location].list.items)
            fields[location] = fields_at(inspection, operation, request, location);
        Subject subject = {FINDING_REQUEST, nouns[location], parameter->name};
        inspect_parameter(inspection, &subject, parameter, parameters, fields[location]);
    }
}

void inspect_request(Inspection *inspection, const Operation *operation, const RequestParts *parts,
                     const SentRequest *request) {
    inspection->direction = DIRECTION_REQUEST;
    if (!parts->flaw.message)
        inspect_parameters(inspection, operation, parts->parameters, request);
    inspect_request_body(inspection, parts, request->message);
}

void inspect_request_body(Inspection *inspection, const RequestParts *parts, Message message) {
    inspection->direction = DIRECTION_REQUEST;
    if (inspection_meets_flaw(inspection, parts->flaw))
        return;

    Subject subject = {FINDING_REQUEST, "body"};
    bool is_absent = message.body.length == 0 && !(parts->requires_body && message.body.bytes);
    if (headers_find(message.headers, TEXT("content-encoding")))
        message.body = (Text){0};

    Contents contents = parts->contents.count > 0 ? parts->contents : parts->forms;
    if (!is_absent)
        inspect_body(inspection, &subject, FINDING_REQUEST, contents, &message);
    else if (parts->requires_body)
        inspection_find(inspection, &subject, parts->body, "is required, and is missing");
}

void inspect_response(Inspection *inspection, const ResponseParts *parts, const ReceivedResponse *response) {
    inspection->direction = DIRECTION_RESPONSE;
    if (inspection_meets_flaw(inspection, parts->flaw))
        return;
    for (size_t index = 0; index < parts->headers.count; index++) {
        const Parameter *header = &parts->headers.items[index];
        Subject subject = {FINDING_HEADER, "header", header->name, response->status};
        inspect_parameter(inspection, &subject, header, parts->headers, (Fields){response->message.headers});
    }

    Subject subject = {FINDING_BODY, "body", .status = response->status};
    if (response->has_body && response->is_unread && parts->contents.count > 0) {
        DescriptionFlaw flaw = {.message = "the body of a redirect that was followed is larger than the "
                                           "limit of 64 KiB, or cannot be decoded"};
        (void)inspection_meets_flaw(inspection, flaw);
    } else if (response->has_body) {
        inspect_body(inspection, &subject, FINDING_CONTENT_TYPE, parts->contents, &response->message);
    }

    if (response->has_body && response->partial_body.bytes) {
        Text media_type = header_value(response->message.headers, TEXT("content-type"));
        const Content *content = contents_choose(parts->contents, media_type);
        if (content)
            inspect_sequence(inspection, &subject, content, media_type, response->partial_body, false);
    }
}
