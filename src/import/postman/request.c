// A request's headers and settings, and the statement that sends it.
#include "import/postman/sending.h"

#include <ctype.h>

// Text with variables

Template sending_template(Sending *sending, Text text) {
    Arena *arena = &sending->import->arena;
    Template template = {0};
    for (Text before, name; next_variable(&text, &before, &name);) {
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
    // A credential that stands alone is a string already.
    if (written.count == 1 && written.pieces[0].is_code)
        buffer_add_template_value(out, written);
    else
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

const char *sending_unfilled(Sending *sending, Template template) {
    Buffer literal = {0};
    add_unfilled(sending, &literal, template);
    return code_of_buffer(sending->import, &literal);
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

static const char *url_code(Sending *sending) {
    Template url = sending_url(sending);
    Text start = url.count > 0 ? url.pieces[0].text : TEXT("");
    bool has_scheme = text_starts_with(start, TEXT("http://")) || text_starts_with(start, TEXT("https://"));
    // The jar is asked about the URL that `pm::url` keeps.
    bool reads_jar = sending->collection->survey.reads_cookies || sending_header(sending, "cookie").bytes;
    return filled_by(sending, "pm::url",
                     !has_scheme || reads_jar || sending->collection->survey.changes_requests, url);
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

Text sending_header(Sending *sending, const char *name) {
    Headers rest = headers_of(sending);
    for (Field header; next_header(sending, &rest, &header);) {
        if (text_equals_ignoring_case(header.name, text_of(name)))
            return header.value;
    }
    return (Text){0};
}

static Template header_value(Sending *sending, Field header) {
    return hide_in_header(sending->import, header.name, sending_template(sending, header.value));
}

static void add_headers(Sending *sending) {
    Headers rest = headers_of(sending);
    for (Field header; next_header(sending, &rest, &header);) {
        bool is_type = text_equals_ignoring_case(header.name, TEXT("content-type"));
        if ((is_type && form_replaces_type(sending)) ||
            text_equals_ignoring_case(header.name, sending->replaced_header) ||
            text_equals_ignoring_case(header.name, TEXT("content-length")))
            continue;
        const char *name = sending_text(sending, header.name),
                   *value = sending_code(sending, header_value(sending, header));
        if (text_equals_ignoring_case(header.name, TEXT("cookie")))
            script_line(&sending->chain, ".header(%s, pm::with_jar(%s))", name, value);
        else
            script_line(&sending->chain, ".header(%s, %s)", name, value);
    }

    static const char *const defaults[] = {"accept", "accept-encoding", "user-agent"};
    const Data *suppressed = sending_behaviour(sending, "disabledSystemHeaders");
    for (size_t index = 0; index < COUNT_OF(defaults); index++) {
        if (field_is_true(suppressed, defaults[index]) && !sending_header(sending, defaults[index]).bytes)
            script_line(&sending->chain, ".header(\"%s\", ())", defaults[index]);
    }
}

// The whole

static bool is_false(const Data *setting) {
    return setting && setting->type == DATA_BOOL && !setting->boolean;
}

static void add_settings(Sending *sending) {
    const Data *most_redirects = sending_behaviour(sending, "maxRedirects");
    if (is_false(sending_behaviour(sending, "followRedirects")))
        buffer_add_string(&sending->settings, ", follow_redirects: false");
    if (most_redirects && most_redirects->type == DATA_INTEGER && most_redirects->integer >= 0)
        buffer_printf(&sending->settings, ", max_redirects: %lld", (long long)most_redirects->integer);
    if (is_false(sending_behaviour(sending, "strictSSL")))
        buffer_add_string(&sending->settings, ", insecure: true");
    if (sending->settings.length > 0)
        script_line(&sending->chain, ".config(#{%s })", sending->settings.bytes + 1);

    if (is_true(sending_behaviour(sending, "disableCookies")))
        sending->refusal = "the setting `disableCookies`";
    if (is_true(sending_behaviour(sending, "followOriginalHttpMethod")))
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

static void end_sending(Sending *sending) {
    Buffer *buffers[] = {&sending->chain.text, &sending->settings, &sending->query};
    for (size_t index = 0; index < COUNT_OF(buffers); index++) {
        sending->import->arena.failed |= buffers[index]->failed;
        buffer_free(buffers[index]);
    }
}

static const char *first_builder(Sending *sending, const char *url) {
    Import *import = sending->import;
    if (!word_among(sending->method, "GET POST PUT PATCH DELETE HEAD OPTIONS"))
        return code_printf(import, "request(%s, %s)", sending_text(sending, sending->method), url);
    Text function = arena_lower_case(&import->arena, sending->method);
    return code_printf(import, "%.*s(%s)", TEXT_ARGUMENTS(function), url);
}

void write_request(Collection *collection, const Level *request, bool keeps_response) {
    Sending sending = start_sending(collection, request);
    add_auth(&sending);
    add_headers(&sending);
    add_body(&sending);
    add_settings(&sending);

    const char *url = url_code(&sending);
    // Rhai works out a chain's arguments before its start, and `pm::with_jar` must come after `pm::url`.
    if (sending_header(&sending, "cookie").bytes) {
        script_line(&collection->functions, "let _url = %s;", url);
        url = "_url";
    }
    const char *first = first_builder(&sending, url);

    Script *out = &collection->functions;
    if (sending.refusal)
        script_not_imported(out, collection->import, collection->input, sending.request->position.line,
                            TEXT(""), sending.refusal);

    script_indent(out);
    buffer_printf(&out->text, "%spm::send(%s", keeps_response ? "let res = " : "", first);
    if (sending.chain.text.length > 0) {
        buffer_printf(&out->text, "\n%s", buffer_string(&sending.chain.text));
        buffer_add_repeated(&out->text, ' ', (size_t)out->depth * SCRIPT_INDENT);
    }
    buffer_add_string(&out->text, ");\n");
    end_sending(&sending);
}

void write_description(Collection *collection, const Level *request) {
    Sending sending = start_sending(collection, request);
    Script *out = &collection->functions;
    script_open(out, "pm::describe(#{");
    script_line(out, "method: %s,", code_of_text(sending.import, sending.method));
    script_line(out, "url: %s,", sending_unfilled(&sending, sending_url(&sending)));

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

    describe_body(&sending, out);
    add_auth(&sending);
    if (sending.replaced_header.length > 0)
        script_line(out, "auth_header: %s,", code_of_text(sending.import, sending.replaced_header));
    script_close(out, "});");
    end_sending(&sending);
}
