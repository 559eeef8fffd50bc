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

// Whether the request's own `Content-Type` has that part.
static bool type_has(Sending *sending, const char *part) {
    Text type = sending_header(sending, "content-type");
    return type.bytes &&
           text_find(arena_lower_case(&sending->import->arena, type), text_of(part)) != TEXT_NOT_FOUND;
}

static size_t count_enabled(DataList fields) {
    size_t count = 0;
    for (size_t index = 0; index < fields.count; index++)
        count += !is_disabled(&fields.items[index]);
    return count;
}

// NULL if the request sends none.
static const Data *sent_body(Sending *sending) {
    const Data *body = data_get(sending->request, "body");
    bool is_pruned = word_among(sending->method, "GET HEAD COPY PURGE UNLOCK") &&
                     !is_true(sending_behaviour(sending, "disableBodyPruning"));
    return is_pruned || is_disabled(body) ? NULL : body;
}

bool form_replaces_type(Sending *sending) {
    const Data *body = sent_body(sending);
    Text mode = field_text(sending->import, body, "mode");
    if (type_has(sending, "{{"))
        return false;
    if (text_is(mode, "urlencoded") && count_enabled(field_list(body, "urlencoded")) > 0)
        return !type_has(sending, "application/x-www-form-urlencoded");
    if (text_is(mode, "formdata") && count_enabled(field_list(body, "formdata")) > 0)
        return !type_has(sending, "multipart/form-data");
    return false;
}

static void add_content_type(Sending *sending, const char *type) {
    bool has_own = sending_header(sending, "content-type").bytes && !form_replaces_type(sending);
    const Data *suppressed = sending_behaviour(sending, "disabledSystemHeaders");
    if (!has_own && !field_is_true(suppressed, "content-type"))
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

static Text raw_body(Sending *sending, const Data *body) {
    const Data *raw = data_get(body, "raw");
    if (raw && (raw->type == DATA_TABLE || raw->type == DATA_ARRAY))
        sending->refusal = "a raw body that is not text";

    Text text = field_text(sending->import, body, "raw"), language = language_of(sending, body);
    bool is_json = language.length > 0 ? text_is(language, "json") : type_has(sending, "json");
    return is_json ? without_comments(sending, text) : text;
}

static const char *hidden_text(Sending *sending, Text text) {
    return sending_code(sending, hide_in_text(sending->import, sending_template(sending, text)));
}

static void add_raw(Sending *sending, const Data *body) {
    Text text = raw_body(sending, body);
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

static Template field_template(Sending *sending, const Data *field) {
    Template value = sending_template(sending, field_text(sending->import, field, "value"));
    return hide_in_field(sending->import, field_text(sending->import, field, "key"), NAME_OF_MEMBER, value);
}

static const char *field_value(Sending *sending, const Data *field) {
    return sending_code(sending, field_template(sending, field));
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

    const Data *body = sent_body(sending);
    Text mode = field_text(sending->import, body, "mode");
    if (mode.length == 0 || text_is(mode, "none"))
        return;

    for (size_t index = 0; index < COUNT_OF(modes); index++) {
        if (text_is(mode, modes[index].name)) {
            modes[index].add(sending, body);
            return;
        }
    }
    sending->refusal = "a body of an unknown mode";
}

void describe_body(Sending *sending, Script *out) {
    Import *import = sending->import;
    const Data *body = data_get(sending->request, "body");
    Text mode = field_text(import, body, "mode");
    if (mode.length > 0)
        script_line(out, "mode: %s,", code_of_text(import, mode));
    if (text_is(mode, "raw")) {
        Template text = hide_in_text(import, sending_template(sending, raw_body(sending, body)));
        script_line(out, "body: %s,", sending_unfilled(sending, text));
    }
    if (!word_among(mode, "urlencoded formdata"))
        return;

    script_open(out, "form: [");
    DataList fields = field_list(body, text_is(mode, "formdata") ? "formdata" : "urlencoded");
    for (size_t index = 0; index < fields.count; index++) {
        const Data *field = &fields.items[index];
        if (!is_disabled(field))
            script_line(out, "[%s, %s],", code_of_text(import, field_text(import, field, "key")),
                        sending_unfilled(sending, field_template(sending, field)));
    }
    script_close(out, "],");
}
