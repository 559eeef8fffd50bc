// A request's URL, headers and settings, and the statement that sends it.
#include "import/postman/sending.h"

#include <ctype.h>

// Text with variables

Template sending_template(Sending *sending, Text text) {
    Arena *arena = &sending->import->arena;
    Template template = {0};
    for (Text before, name; next_variable(&text, &before, &name);) {
        if (text_starts_with(name, TEXT("$random")) && !is_dynamic_variable(name))
            sending->refusal = arena_printf(arena, "the variable `%.*s`", TEXT_ARGUMENTS(name));
        scopes_use(sending->collection, name);
        template_add_text(arena, &template, before);
        template_add_code(arena, &template, (Text){name.bytes - 2, name.length + 4});
    }
    template_add_text(arena, &template, text);
    return template;
}

// A string in which Postman's variables are text again. True if it has any.
static bool add_unfilled(Sending *sending, Buffer *out, Template template) {
    Arena *arena = &sending->import->arena;
    Template written = {0};
    bool has_variables = false;
    for (size_t index = 0; index < template.count; index++) {
        TemplatePiece piece = template.pieces[index];
        bool is_postmans = piece.is_code && text_starts_with(piece.text, TEXT("{{"));
        has_variables |= is_postmans;
        if (piece.is_code && !is_postmans)
            template_add_code(arena, &written, piece.text);
        else
            template_add_text(arena, &written, piece.text);
    }
    buffer_add_template(out, written, true);
    return has_variables;
}

static const char *filled_by(Sending *sending, const char *function, bool always, Template template) {
    Buffer literal = {0}, code = {0};
    if (add_unfilled(sending, &literal, template) || always)
        buffer_printf(&code, "%s(%s)", function, buffer_string(&literal));
    else
        buffer_add(&code, buffer_text(&literal));
    code.failed |= literal.failed;
    buffer_free(&literal);
    return code_of_buffer(sending->import, &code);
}

const char *sending_code(Sending *sending, Template template) {
    return filled_by(sending, "pm::fill", false, template);
}

const char *sending_text(Sending *sending, Text text) {
    return sending_code(sending, sending_template(sending, text));
}

const Data *sending_behaviour(const Sending *sending, const char *name) {
    for (const Level *level = sending->level; level; level = level->outer) {
        const Data *setting = data_get(data_get(level->item, "protocolProfileBehavior"), name);
        if (setting)
            return setting;
    }
    return NULL;
}

// The URL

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

static Template url_of(Sending *sending) {
    const Data *url =
        sending->request->type == DATA_STRING ? sending->request : data_get(sending->request, "url");
    Buffer text = {0};
    if (url && url->type == DATA_STRING)
        buffer_add(&text, text_trim(url->text));
    else if (data_get(url, "host"))
        add_url_of_parts(sending, &text, url);
    else
        buffer_add(&text, field_text(sending->import, url, "raw"));
    if (text.length == 0)
        sending->refusal = "a request with no URL";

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

static const char *url_code(Sending *sending) {
    Template url = url_of(sending);
    Text start = url.count > 0 ? url.pieces[0].text : TEXT("");
    bool has_scheme = text_starts_with(start, TEXT("http://")) || text_starts_with(start, TEXT("https://"));
    // The jar is asked about the URL that `pm::url` keeps.
    bool reads_jar = sending->collection->survey.reads_cookies || sending_has_header(sending, "cookie");
    return filled_by(sending, "pm::url", !has_scheme || reads_jar, url);
}

// Headers

typedef struct {
    Text name, value;
} Field;

typedef struct {
    DataList entries;
    Text lines; // in format 2.0, they may be one text
} Headers;

static Headers headers_of(Sending *sending) {
    return (Headers){field_list(sending->request, "header"),
                     field_text(sending->import, sending->request, "header")};
}

// Takes the next enabled one.
static bool next_header(Sending *sending, Headers *rest, Field *header) {
    while (rest->entries.count > 0) {
        const Data *entry = rest->entries.items++;
        rest->entries.count--;
        *header =
            (Field){field_text(sending->import, entry, "key"), field_text(sending->import, entry, "value")};
        if (!is_disabled(entry) && header->name.length > 0)
            return true;
    }
    for (Text line; text_split(&rest->lines, '\n', &line);) {
        size_t colon = text_find(line, TEXT(":"));
        if (colon == TEXT_NOT_FOUND || text_starts_with(line, TEXT("//")))
            continue;
        *header =
            (Field){text_trim(text_slice(line, 0, colon)), text_trim(text_slice(line, colon + 1, SIZE_MAX))};
        return true;
    }
    return false;
}

bool sending_has_header(Sending *sending, const char *name) {
    Headers rest = headers_of(sending);
    for (Field header; next_header(sending, &rest, &header);) {
        if (text_equals_ignoring_case(header.name, text_of(name)))
            return true;
    }
    return false;
}

static Template header_value(Sending *sending, Field header) {
    return hide_in_header(sending->import, header.name, sending_template(sending, header.value));
}

static void add_headers(Sending *sending) {
    Headers rest = headers_of(sending);
    for (Field header; next_header(sending, &rest, &header);) {
        if (text_equals_ignoring_case(header.name, sending->replaced_header) ||
            text_equals_ignoring_case(header.name, TEXT("content-length")))
            continue;
        const char *name = sending_text(sending, header.name),
                   *value = sending_code(sending, header_value(sending, header));
        if (text_equals_ignoring_case(header.name, TEXT("cookie")))
            script_line(&sending->chain, ".header(%s, pm::with_jar(%s))", name, value);
        else
            script_line(&sending->chain, ".header(%s, %s)", name, value);
    }
}

// The whole

static bool is_set_to(const Data *setting, bool value) {
    return setting && setting->type == DATA_BOOL && setting->boolean == value;
}

static void add_settings(Sending *sending) {
    const Data *most_redirects = sending_behaviour(sending, "maxRedirects");
    if (is_set_to(sending_behaviour(sending, "followRedirects"), false))
        buffer_add_string(&sending->settings, ", follow_redirects: false");
    if (most_redirects && most_redirects->type == DATA_INTEGER && most_redirects->integer >= 0)
        buffer_printf(&sending->settings, ", max_redirects: %lld", (long long)most_redirects->integer);
    if (is_set_to(sending_behaviour(sending, "strictSSL"), false))
        buffer_add_string(&sending->settings, ", insecure: true");
    if (sending->settings.length > 0)
        script_line(&sending->chain, ".config(#{%s })", sending->settings.bytes + 1);

    if (is_set_to(sending_behaviour(sending, "disableCookies"), true))
        sending->refusal = "the setting `disableCookies`";
    if (is_set_to(sending_behaviour(sending, "followOriginalHttpMethod"), true))
        sending->refusal = "the setting `followOriginalHttpMethod`";
}

static Sending start_sending(Collection *collection, const Level *level) {
    Sending sending = {collection, collection->import, level, data_get(level->item, "request")};
    sending.chain.depth = collection->functions.depth + 1;

    Buffer method = {0};
    Text written = field_text(sending.import, sending.request, "method");
    for (size_t index = 0; index < written.length; index++)
        buffer_add_byte(&method, (char)toupper((unsigned char)written.bytes[index]));
    const char *kept = code_of_buffer(sending.import, &method);
    sending.method =
        text_find(written, TEXT("{{")) != TEXT_NOT_FOUND ? written : text_of(kept[0] ? kept : "GET");
    return sending;
}

static void add_first_builder(Sending *sending, Buffer *out, const char *url) {
    if (word_among(sending->method, "GET POST PUT PATCH DELETE HEAD OPTIONS")) {
        buffer_add(out, arena_lower_case(&sending->import->arena, sending->method));
        buffer_printf(out, "(%s)", url);
    } else {
        buffer_printf(out, "request(%s, %s)", sending_text(sending, sending->method), url);
    }
}

void write_request(Collection *collection, const Level *request, bool keeps_response) {
    Sending sending = start_sending(collection, request);
    add_auth(&sending);
    add_headers(&sending);
    add_body(&sending);
    add_settings(&sending);

    Buffer first = {0};
    const char *url = url_code(&sending);
    // Rhai works out a chain's arguments before its start, and `pm::with_jar` must come after `pm::url`.
    if (sending_has_header(&sending, "cookie")) {
        script_line(&collection->functions, "let _url = %s;", url);
        url = "_url";
    }
    add_first_builder(&sending, &first, url);

    Script *out = &collection->functions;
    if (sending.refusal)
        script_not_imported(out, collection->import, collection->input, sending.request->position.line,
                            TEXT(""), sending.refusal);

    bool is_changed = collection->survey.changes_requests;
    script_indent(out);
    buffer_printf(&out->text, "%s%s%s", keeps_response ? "let res = " : "",
                  is_changed ? "pm::send_changed(" : "", buffer_string(&first));
    if (sending.chain.text.length > 0) {
        buffer_printf(&out->text, "\n%s", buffer_string(&sending.chain.text));
        buffer_add_repeated(&out->text, ' ', (size_t)(out->depth + !is_changed) * SCRIPT_INDENT);
    }
    buffer_add_string(&out->text, is_changed ? ");\n" : ".send();\n");

    Buffer *buffers[] = {&first, &sending.chain.text, &sending.settings, &sending.query};
    for (size_t index = 0; index < COUNT_OF(buffers); index++) {
        out->text.failed |= buffers[index]->failed;
        buffer_free(buffers[index]);
    }
}

void write_description(Collection *collection, const Level *request) {
    Sending sending = start_sending(collection, request);
    Script *out = &collection->functions;
    script_open(out, "pm::describe(#{");
    script_line(out, "method: %s,",
                filled_by(&sending, "", false, template_of_text(&sending.import->arena, sending.method)));
    script_indent(out);
    buffer_add_string(&out->text, "url: ");
    add_unfilled(&sending, &out->text, url_of(&sending));
    buffer_add_string(&out->text, ",\n");

    script_indent(out);
    buffer_add_string(&out->text, "headers: [");
    Headers rest = headers_of(&sending);
    const char *separator = "[";
    for (Field header; next_header(&sending, &rest, &header); separator = ", [") {
        buffer_add_string(&out->text, separator);
        buffer_add_string_literal(&out->text, header.name);
        buffer_add_string(&out->text, ", ");
        add_unfilled(&sending, &out->text, header_value(&sending, header));
        buffer_add_byte(&out->text, ']');
    }
    buffer_add_string(&out->text, "],\n");

    Text body = raw_body(&sending);
    if (body.bytes) {
        script_indent(out);
        buffer_add_string(&out->text, "body: ");
        add_unfilled(&sending, &out->text, hide_in_text(sending.import, sending_template(&sending, body)));
        buffer_add_string(&out->text, ",\n");
    } else if (field_text(sending.import, data_get(sending.request, "body"), "mode").length > 0) {
        script_line(out, "has_form: true,");
    }
    script_close(out, "});");
}
