// A body's media type chooses among the contents that are described. Then JSON, forms and plain text are
// checked against the schema of that content. Of any other body only the type is checked, unless
// it is a sequence: see sequences.c.
//
// Many descriptions say `*/*`, and in Swagger that is what it means to say nothing. Then the schema tells
// what was meant: one that admits no string is about JSON, however the body is labelled, unless the label is
// that of another notation for data, such as XML.
#include "contract/openapi/conversion.h"
#include "contract/openapi/media.h"
#include "contract/openapi/styles.h"
#include "lang/value/json.h"
#include "wire/charset.h"

static void inspect_json(Inspection *inspection, const Subject *subject, const Content *content, Text text) {
    Value value = value_unit();
    Buffer cause = {0};
    if (value_from_json(&inspection->heap, text, &value, &cause))
        inspection_validate(inspection, subject, content->schema, value);
    else if (text.length == 0)
        inspection_find(inspection, subject, content->node, "is empty, and should be JSON");
    else
        inspection_find(inspection, subject, content->node, "is not valid JSON: %s", error_message(&cause));
    buffer_free(&cause);
}

// False if the text is no JSON, which is then no finding.
static bool inspect_if_json(Inspection *inspection, const Subject *subject, const Content *content,
                            Text text) {
    Value value;
    bool is_json = convert_json(inspection, text, &value);
    if (is_json)
        inspection_validate(inspection, subject, content->schema, value);
    return is_json;
}

static bool is_for_any_type(const Content *content) {
    return text_starts_with(content->media_type, TEXT("*/*")) ||
           text_starts_with(content->media_type, TEXT("application/*"));
}

static bool must_be_json(const Content *content, MediaKind kind) {
    return kind == MEDIA_JSON ||
           (is_for_any_type(content) && !(schema_types(content->schema) & SCHEMA_STRING));
}

// In Swagger one schema serves all the types, so it may be meant for the JSON alone, and not for a plain
// text.
static bool may_be_text(const Content *content, MediaKind kind) {
    return kind == MEDIA_TEXT &&
           (schema_types(content->schema) & (SCHEMA_STRING | SCHEMA_NUMBER | SCHEMA_BOOLEAN));
}

// Many services send JSON as plain text, or with no type.
static bool may_be_json(const Content *content, MediaKind kind, Text bytes) {
    if (kind == MEDIA_TEXT && !may_be_text(content, kind))
        return true;
    Text start = text_trim(bytes);
    unsigned types = is_for_any_type(content) ? schema_types(content->schema) : 0;
    return ((types & SCHEMA_OBJECT) && text_starts_with(start, TEXT("{"))) ||
           ((types & SCHEMA_ARRAY) && text_starts_with(start, TEXT("[")));
}

static void inspect_text(Inspection *inspection, const Subject *subject, const Content *content,
                         Text media_type, MediaKind kind, Text bytes) {
    bool needs_json = must_be_json(content, kind);
    bool tries_json = !needs_json && may_be_json(content, kind, bytes);
    bool tries_text = !needs_json && may_be_text(content, kind);
    if (!needs_json && !tries_json && !tries_text)
        return;

    Buffer decoded = heap_buffer(&inspection->heap);
    Text charset = header_parameter(media_type, TEXT("charset"));
    Text text;
    if (!charset_decode(charset, bytes, &inspection->heap.deadline, &decoded, &text)) {
        if (heap_poll(&inspection->heap))
            heap_fail(&inspection->heap, FAULT_MEMORY);
    } else if (needs_json) {
        inspect_json(inspection, subject, content, text);
    } else {
        bool was_json = tries_json && inspect_if_json(inspection, subject, content, text);
        if (tries_text && !was_json)
            inspection_validate(inspection, subject, content->schema,
                                convert_text(inspection, content->schema, text, SCHEMA_ANY_TYPE));
    }
    buffer_free(&decoded);
}

static void inspect_form(Inspection *inspection, const Subject *subject, const Content *content,
                         Text media_type, Text bytes) {
    Fields fields;
    if (!fields_of_form(&inspection->arena, media_type, bytes, &fields))
        inspection_find(inspection, subject, content->node, "is not a valid multipart form");
    else if (content->schema)
        inspection_validate(inspection, subject, content->schema, read_form(inspection, content, fields));
}

void inspect_content(Inspection *inspection, const Subject *subject, const Content *content, Text media_type,
                     Text bytes) {
    inspect_sequence(inspection, subject, content, media_type, bytes, true);

    MediaKind kind = media_kind(media_type);
    if (media_is_form(kind))
        inspect_form(inspection, subject, content, media_type, bytes);
    else if (content->schema && !(kind == MEDIA_OTHER && media_is_other_notation(media_type)))
        inspect_text(inspection, subject, content, media_type, kind, bytes);
}

static void find_wrong_type(Inspection *inspection, const Subject *subject, Contents contents, Text actual) {
    Buffer expected = {0};
    for (size_t index = 0; index < contents.count; index++) {
        if (index > 0)
            buffer_add_string(&expected, index + 1 < contents.count ? ", " : " or ");
        buffer_add(&expected, contents.items[index].media_type);
    }
    // A boundary would make every such finding a different one.
    Text type = actual.length > 0 ? header_split(actual, ';').name : TEXT("missing");
    inspection_find(inspection, subject, contents.items[0].node->parent, "is %.*s, and should be %s",
                    TEXT_ARGUMENTS(type), buffer_string(&expected));
    buffer_free(&expected);
}

// With neither a body nor a type, all is well if any of the contents may be empty.
static void inspect_nothing(Inspection *inspection, const Subject *subject, Contents contents) {
    for (size_t index = 0; index < contents.count; index++) {
        const Content *content = &contents.items[index];
        if (!content->schema || !must_be_json(content, media_kind(content->media_type)))
            return;
    }
    inspect_json(inspection, subject, &contents.items[0], TEXT(""));
}

void inspect_body(Inspection *inspection, const Subject *subject, FindingKind type_kind, Contents contents,
                  const Message *message) {
    if (contents.count == 0)
        return;
    const Header *header = headers_find(message->headers, TEXT("content-type"));
    if (!header && message->body.length == 0) {
        inspect_nothing(inspection, subject, contents);
        return;
    }

    Text media_type = header ? header->value : TEXT("");
    const Content *content = contents_choose(contents, media_type);
    Subject type = {type_kind, "content type", .status = subject->status};
    if (!content)
        find_wrong_type(inspection, &type, contents, media_type);
    else if (message->body.bytes)
        inspect_content(inspection, subject, content, media_type, message->body);
}
