// A request's body, in each of Postman's modes.
#include "base/path.h"
#include "import/copies.h"
#include "import/postman/sending.h"

// Postman tells a raw body's type by its language, and a file's by its extension.
static const struct {
    const char *names;
    const char *type;
} media_types[] = {
    {"json", "application/json"}, {"xml", "application/xml"},
    {"html htm", "text/html"},    {"javascript js", "application/javascript"},
    {"text txt", "text/plain"},   {"csv", "text/csv"},
    {"png", "image/png"},         {"jpg jpeg", "image/jpeg"},
    {"gif", "image/gif"},         {"svg", "image/svg+xml"},
    {"webp", "image/webp"},       {"pdf", "application/pdf"},
    {"zip", "application/zip"},
};

static const char *media_type(Text name, const char *otherwise) {
    for (size_t index = 0; index < COUNT_OF(media_types); index++) {
        if (word_among(name, media_types[index].names))
            return media_types[index].type;
    }
    return otherwise;
}

static const char *type_of_file(Sending *sending, Text path) {
    const char *dot = text_last_byte(path, '.');
    Text extension = dot ? text_slice(path, (size_t)(dot - path.bytes) + 1, SIZE_MAX) : TEXT("");
    return media_type(arena_lower_case(&sending->import->arena, extension), "application/octet-stream");
}

static void add_content_type(Sending *sending, const char *type) {
    const Data *suppressed = sending_behaviour(sending, "disabledSystemHeaders");
    if (!sending_has_header(sending, "content-type") && !field_is_true(suppressed, "content-type"))
        script_line(&sending->chain, ".header(\"Content-Type\", \"%s\")", type);
}

static Text language_of(Sending *sending, const Data *body) {
    return field_text(sending->import, data_get(data_get(body, "options"), "raw"), "language");
}

// The length of the string, the comment or else the byte that JSON text begins with.
static size_t piece_length(Text json) {
    size_t length = 1;
    if (json.bytes[0] == '"') {
        while (length < json.length && json.bytes[length] != '"')
            length += json.bytes[length] == '\\' ? 2 : 1;
        return length + 1;
    }
    if (text_starts_with(json, TEXT("//")))
        return text_find(json, TEXT("\n"));
    if (!text_starts_with(json, TEXT("/*")))
        return 1;
    length = text_find(text_slice(json, 2, SIZE_MAX), TEXT("*/"));
    return length == TEXT_NOT_FOUND ? length : length + 4;
}

static Text without_comments(Sending *sending, Text json) {
    Buffer kept = {0};
    while (json.length > 0) {
        Text piece = text_slice(json, 0, piece_length(json));
        if (piece.bytes[0] != '/' || piece.length == 1)
            buffer_add(&kept, piece);
        json = text_slice(json, piece.length, SIZE_MAX);
    }
    Text text = arena_text(&sending->import->arena, buffer_text(&kept));
    sending->import->arena.failed |= kept.failed;
    buffer_free(&kept);
    return text;
}

Text raw_body(Sending *sending) {
    const Data *body = data_get(sending->request, "body");
    if (!text_is(field_text(sending->import, body, "mode"), "raw"))
        return (Text){0};
    Text text = field_text(sending->import, body, "raw");
    return text_is(language_of(sending, body), "json") ? without_comments(sending, text) : text;
}

static const char *hidden_text(Sending *sending, Text text) {
    return sending_code(sending, hide_in_text(sending->import, sending_template(sending, text)));
}

static void add_raw(Sending *sending, const Data *body) {
    Text text = raw_body(sending);
    if (text.length == 0)
        return;
    add_content_type(sending, media_type(language_of(sending, body), "text/plain"));
    script_line(&sending->chain, ".body(%s)", hidden_text(sending, text));
}

static void add_graphql(Sending *sending, const Data *body) {
    const Data *graphql = data_get(body, "graphql");
    Text variables = text_trim(field_text(sending->import, graphql, "variables"));
    const Data *written = data_get(graphql, "variables");
    if (written && written->type == DATA_TABLE && written->table.count > 0)
        sending->refusal = "GraphQL variables that are not text";

    add_content_type(sending, "application/json");
    script_line(&sending->chain, ".body(pm::graphql(%s, %s, %s))",
                hidden_text(sending, field_text(sending->import, graphql, "query")),
                hidden_text(sending, variables),
                sending_text(sending, field_text(sending->import, graphql, "operationName")));
}

static const char *field_value(Sending *sending, const Data *field) {
    Template value = sending_template(sending, field_text(sending->import, field, "value"));
    return sending_code(sending, hide_in_field(sending->import, field_text(sending->import, field, "key"),
                                               NAME_OF_MEMBER, value));
}

static void add_urlencoded(Sending *sending, const Data *body) {
    Script fields = {.depth = sending->chain.depth + 1};
    DataList entries = field_list(body, "urlencoded");
    for (size_t index = 0; index < entries.count; index++) {
        const Data *field = &entries.items[index];
        if (!is_disabled(field))
            script_line(&fields, "[%s, %s],",
                        sending_text(sending, field_text(sending->import, field, "key")),
                        field_value(sending, field));
    }
    if (fields.text.length > 0) {
        add_content_type(sending, "application/x-www-form-urlencoded");
        script_line(&sending->chain, ".body(pm::form_text([");
        buffer_add(&sending->chain.text, buffer_text(&fields.text));
        script_line(&sending->chain, "]))");
    }
    sending->chain.text.failed |= fields.text.failed;
    buffer_free(&fields.text);
}

static const char *file_bytes(Sending *sending, Text path) {
    const char *code = code_of_file(sending->import, sending->collection->input, path, FILE_AS_BYTES);
    if (!code)
        sending->refusal = arena_printf(&sending->import->arena, "the file %s, which is not there",
                                        code_of_text(sending->import, path));
    return code ? code : "blob()";
}

static void add_part(Sending *sending, const Data *field) {
    const char *name = sending_text(sending, field_text(sending->import, field, "key"));
    Text type = field_text(sending->import, field, "contentType");
    if (!text_is(field_text(sending->import, field, "type"), "file")) {
        if (type.length > 0)
            script_line(&sending->chain, ".part(%s, %s, #{ content_type: %s })", name,
                        field_value(sending, field), code_of_text(sending->import, type));
        else
            script_line(&sending->chain, ".part(%s, %s)", name, field_value(sending, field));
        return;
    }

    // Postman leaves out a field for which no file was chosen.
    DataList paths = data_get(field, "src") ? data_as_list(data_get(field, "src")) : (DataList){0};
    for (size_t index = 0; index < paths.count; index++) {
        if (paths.items[index].type != DATA_STRING || paths.items[index].text.length == 0)
            continue;
        Text path = paths.items[index].text;
        script_line(
            &sending->chain, ".part(%s, %s, #{ filename: %s, content_type: %s })", name,
            file_bytes(sending, path), code_of_text(sending->import, path_name(path)),
            code_of_text(sending->import, type.length > 0 ? type : text_of(type_of_file(sending, path))));
    }
}

static void add_formdata(Sending *sending, const Data *body) {
    DataList fields = field_list(body, "formdata");
    for (size_t index = 0; index < fields.count; index++) {
        if (!is_disabled(&fields.items[index]))
            add_part(sending, &fields.items[index]);
    }
}

static void add_file(Sending *sending, const Data *body) {
    const Data *file = data_get(body, "file");
    Text path = field_text(sending->import, file, "src"),
         content = field_text(sending->import, file, "content");
    if (path.length > 0) {
        add_content_type(sending, type_of_file(sending, path));
        script_line(&sending->chain, ".body(%s)", file_bytes(sending, path));
    } else if (content.length > 0) {
        script_line(&sending->chain, ".body(%s)", hidden_text(sending, content));
    }
}

void add_body(Sending *sending) {
    static const struct {
        const char *name;
        void (*add)(Sending *, const Data *);
    } modes[] = {{"raw", add_raw},
                 {"urlencoded", add_urlencoded},
                 {"formdata", add_formdata},
                 {"file", add_file},
                 {"graphql", add_graphql}};

    const Data *body = data_get(sending->request, "body"),
               *keeps_body = sending_behaviour(sending, "disableBodyPruning");
    bool is_pruned = word_among(sending->method, "GET HEAD COPY PURGE UNLOCK") &&
                     !(keeps_body && keeps_body->type == DATA_BOOL && keeps_body->boolean);
    Text mode = field_text(sending->import, body, "mode");
    if (is_pruned || is_disabled(body) || mode.length == 0 || text_is(mode, "none"))
        return;

    for (size_t index = 0; index < COUNT_OF(modes); index++) {
        if (text_is(mode, modes[index].name)) {
            modes[index].add(sending, body);
            return;
        }
    }
    sending->refusal = "a body of an unknown mode";
}
