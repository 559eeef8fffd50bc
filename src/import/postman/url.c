// A request's URL, from its parts.
#include "import/postman/sending.h"

void buffer_add_query_text(Buffer *query, Text text, bool is_name) {
    for (Text name = TEXT(""); name.bytes;) {
        Text before;
        if (!next_variable(&text, &before, &name)) {
            before = text;
            name.bytes = NULL;
        }
        for (size_t index = 0; index < before.length; index++) {
            char byte = before.bytes[index];
            if (byte == '&' || byte == '#' || (byte == '=' && is_name))
                buffer_printf(query, "%%%02X", byte);
            else
                buffer_add_byte(query, byte);
        }
        if (name.bytes)
            buffer_printf(query, "{{%.*s}}", TEXT_ARGUMENTS(name));
    }
}

// `:id`, or `:id.json`, takes the value of the URL's variable if that is not empty.
static void add_segment(Sending *sending, Buffer *out, Text segment, const Table *variables) {
    size_t end = text_find(segment, TEXT("."));
    const Data *variable =
        text_starts_with(segment, TEXT(":")) ? table_get(variables, text_slice(segment, 1, end)) : NULL;
    Text value = field_text(sending->import, variable, "value");
    buffer_add_byte(out, '/');
    buffer_add(out, value);
    buffer_add(out, value.length > 0 ? text_slice(segment, end, SIZE_MAX) : segment);
}

static void add_path(Sending *sending, Buffer *out, const Data *url) {
    Table variables = {0};
    DataList entries = field_list(url, "variable");
    for (size_t index = 0; index < entries.count; index++) {
        const Data *entry = &entries.items[index];
        Text name = field_text(sending->import, entry, data_get(entry, "key") ? "key" : "id");
        out->failed |= !table_put(&variables, name, (void *)entry);
    }

    Text written = field_text(sending->import, url, "path");
    Text rest = text_slice(written, text_starts_with(written, TEXT("/")), SIZE_MAX);
    for (Text segment; written.length > 0 && text_split(&rest, '/', &segment);)
        add_segment(sending, out, segment, &variables);

    DataList segments = field_list(url, "path");
    for (size_t index = 0; index < segments.count; index++) {
        const Data *segment = &segments.items[index];
        add_segment(sending, out,
                    segment->type == DATA_STRING ? segment->text
                                                 : field_text(sending->import, segment, "value"),
                    &variables);
    }
    table_free(&variables);
}

static void add_query(Sending *sending, Buffer *out, const Data *url) {
    char separator = '?';
    DataList fields = field_list(url, "query");
    for (size_t index = 0; index < fields.count; index++) {
        const Data *field = &fields.items[index], *value = data_get(field, "value");
        if (is_disabled(field))
            continue;
        buffer_add_byte(out, separator);
        separator = '&';
        buffer_add_query_text(out, field_text(sending->import, field, "key"), true);
        if (value && value->type != DATA_NULL)
            buffer_add_byte(out, '=');
        buffer_add_query_text(out, field_text(sending->import, field, "value"), false);
    }
}

// Postman goes by the parts, where there are any, and not by `raw`.
static void add_url_of_parts(Sending *sending, Buffer *out, const Data *url) {
    Import *import = sending->import;
    Text protocol = field_text(import, url, "protocol"), port = field_text(import, url, "port");
    if (protocol.length > 0)
        buffer_printf(out, "%.*s://", TEXT_ARGUMENTS(protocol));
    const Data *login = data_get(url, "auth");
    if (data_get(login, "user"))
        buffer_printf(out, "%s:%s@", field_text(import, login, "user").bytes,
                      field_text(import, login, "password").bytes);

    DataList labels = data_as_list(data_get(url, "host"));
    for (size_t index = 0; index < labels.count; index++) {
        buffer_add_string(out, index > 0 ? "." : "");
        if (labels.items[index].type == DATA_STRING)
            buffer_add(out, labels.items[index].text);
    }
    if (port.length > 0)
        buffer_printf(out, ":%.*s", TEXT_ARGUMENTS(port));
    add_path(sending, out, url);
    add_query(sending, out, url);
}

Template sending_url(Sending *sending) {
    const Data *url =
        sending->request->type == DATA_STRING ? sending->request : data_get(sending->request, "url");
    Buffer text = {0};
    if (url && url->type == DATA_STRING)
        buffer_add(&text, text_trim(url->text));
    else if (data_get(url, "host"))
        add_url_of_parts(sending, &text, url);
    else
        buffer_add(&text, field_text(sending->import, url, "raw"));

    Text path = text_slice(buffer_text(&text), 0, text_find(buffer_text(&text), TEXT("?")));
    if (text_find(path, TEXT("/../")) != TEXT_NOT_FOUND)
        sending->refusal = "a path with `/../`, which Postman sends as it is";

    if (sending->query.length > 0) {
        buffer_truncate(&text,
                        text_slice(buffer_text(&text), 0, text_find(buffer_text(&text), TEXT("#"))).length);
        buffer_add_byte(&text, strchr(buffer_string(&text), '?') ? '&' : '?');
        buffer_add(&text, buffer_text(&sending->query));
    }
    Template whole = hide_in_text(sending->import,
                                  sending_template(sending, text_of(code_of_buffer(sending->import, &text))));
    template_add_template(&sending->import->arena, &whole, sending->query_value);
    return whole;
}
