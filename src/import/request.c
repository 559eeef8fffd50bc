#include "import/request.h"

#include "import/credentials.h"
#include "secrets/shapes.h"

void add_escaped_template(Import *import, Template *out, Template text, void (*escape)(Buffer *, Text)) {
    for (size_t index = 0; index < text.count; index++) {
        TemplatePiece piece = text.pieces[index];
        Buffer escaped = {0};
        if (piece.is_code) {
            buffer_printf(&escaped, "url_encode(%s)", piece.text.bytes);
            template_add_code(&import->arena, out, buffer_text(&escaped));
        } else {
            escape(&escaped, piece.text);
            template_add_text(&import->arena, out, buffer_text(&escaped));
        }
        import->arena.failed |= escaped.failed;
        buffer_free(&escaped);
    }
}

Template with_http_scheme(Arena *arena, Template url) {
    if (url.count == 0 || url.pieces[0].is_code)
        return url;
    Text first = url.pieces[0].text;
    if (text_starts_with(text_slice(first, strcspn(first.bytes, ":/"), first.length), TEXT("://")))
        return url;
    Template whole = template_of_text(arena, TEXT("http://"));
    template_add_template(arena, &whole, url);
    return whole;
}

void chain_add_step(RequestChain *chain, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&chain->steps, format, arguments);
    va_end(arguments);
    buffer_add_byte(&chain->steps, '\0');
}

void chain_add_setting(RequestChain *chain, const char *key, const char *code) {
    buffer_printf(&chain->settings, "%s%s: %s", chain->settings.length > 0 ? ", " : "", key, code);
}

static void note_header(RequestChain *chain, Text name) {
    chain->has_content_type |= text_equals_ignoring_case(name, TEXT("content-type"));
    chain->has_authorization |= text_equals_ignoring_case(name, TEXT("authorization"));
    chain->has_cookie_header |= text_equals_ignoring_case(name, TEXT("cookie"));
    chain->has_accept_encoding |= text_equals_ignoring_case(name, TEXT("accept-encoding"));
}

void chain_add_header(RequestChain *chain, Template name, Template value) {
    Import *import = chain->import;
    Text name_text = literal_or_empty(name);
    value = hide_in_header(import, name_text, value);

    bool is_first_login =
        text_equals_ignoring_case(name_text, TEXT("authorization")) && !chain->has_authorization;
    bool is_bearer = is_first_login && value.count == 2 && text_is(value.pieces[0].text, "Bearer ") &&
                     !value.pieces[0].is_code;
    note_header(chain, name_text);
    if (is_bearer)
        chain_add_step(chain, "bearer(%s)", value.pieces[1].text.bytes);
    else
        chain_add_step(chain, "header(%s, %s)", code_of_string(import, name), code_of_string(import, value));
}

void chain_remove_header(RequestChain *chain, Text name) {
    note_header(chain, name);
    chain_add_step(chain, "header(%s, ())", code_of_text(chain->import, name));
}

void chain_default_content_type(RequestChain *chain, const char *type) {
    if (!chain->has_content_type)
        chain_add_step(chain, "header(\"Content-Type\", \"%s\")", type);
    chain->has_content_type = true;
}

void chain_add_text_body(RequestChain *chain, Template body) {
    body = hide_in_text(chain->import, body);
    buffer_add_string(&chain->steps, "body(");
    if (body.count == 1 && body.pieces[0].is_code)
        buffer_add_template_value(&chain->steps, body);
    else
        buffer_add_template(&chain->steps, body, true);
    chain_add_step(chain, ")");
}

// The list is libcurl's, which both curl and Hurl go by.
const char *content_type_of(Template filename) {
    static const char *const types[][2] = {
        {".gif", "image/gif"},       {".jpg", "image/jpeg"},    {".jpeg", "image/jpeg"},
        {".png", "image/png"},       {".svg", "image/svg+xml"}, {".txt", "text/plain"},
        {".htm", "text/html"},       {".html", "text/html"},    {".pdf", "application/pdf"},
        {".xml", "application/xml"},
    };
    Text name = filename.count > 0 ? filename.pieces[filename.count - 1].text : TEXT("");
    const char *dot = text_last_byte(name, '.');
    Text extension = text_slice(name, dot ? (size_t)(dot - name.bytes) : name.length, name.length);
    for (size_t index = 0; index < COUNT_OF(types); index++)
        if (text_equals_ignoring_case(extension, text_of(types[index][0])))
            return types[index][1];
    return NULL;
}

void chain_add_part(RequestChain *chain, Template name, const char *code, const Template *filename,
                    const Template *content_type) {
    Import *import = chain->import;
    const char *type = NULL;
    if (content_type)
        type = code_of_string(import, *content_type);
    else if (filename && content_type_of(*filename))
        type = code_of_text(import, text_of(content_type_of(*filename)));

    buffer_printf(&chain->steps, "part(%s, %s", code_of_string(import, name), code);
    if (filename)
        buffer_printf(&chain->steps, ", #{ filename: %s", code_of_string(import, *filename));
    if (type)
        buffer_printf(&chain->steps, ",%s content_type: %s", filename ? "" : " #{", type);
    chain_add_step(chain, "%s)", filename || type ? " }" : "");
}

static bool add_aws_login(RequestChain *chain, Text scope, const char *key, const char *secret) {
    Text parts[4] = {0};
    for (size_t index = 0; index < COUNT_OF(parts); index++)
        if (!text_split(&scope, ':', &parts[index]))
            return false;
    if (!text_is(parts[0], "aws") || !text_is(parts[1], "amz"))
        return false;

    Import *import = chain->import;
    chain_add_setting(chain, "aws_sigv4",
                      code_printf(import, "#{ region: %s, service: %s, key: %s, secret: %s }",
                                  code_of_text(import, parts[2]), code_of_text(import, parts[3]), key,
                                  secret));
    return true;
}

bool chain_add_login(RequestChain *chain, Login login) {
    Import *import = chain->import;

    // Many services take an API key as the user, with no password or a token one such as "X".
    Text text;
    bool has_no_password =
        template_is_literal(login.password, &text) &&
        (text.length == 0 || text_is(text, "X") || text_is(text, "x") || text_is(text, "x-oauth-basic"));
    if (has_no_password || looks_like_key(literal_or_empty(login.user)))
        login.user = hide_credential(import, TEXT("api_key"), login.user);
    if (!has_no_password) {
        // A second password is named after its user, but not after a whole address.
        Text subject = import->subject;
        Text name = literal_or_empty(login.user);
        if (has_latin_letter(name))
            import->subject = text_slice(name, 0, text_find(name, TEXT("@")));
        login.password = hide_credential(import, TEXT("password"), login.password);
        import->subject = subject;
    }
    const char *user = code_of_string(import, login.user);
    const char *password = code_of_string(import, login.password);

    if (login.aws_scope)
        return add_aws_login(chain, *login.aws_scope, user, password);
    if (login.is_digest)
        chain_add_setting(chain, "digest",
                          code_printf(import, "#{ user: %s, password: %s }", user, password));
    else
        chain_add_step(chain, "header(\"Authorization\", basic(%s, %s))", user, password);
    return true;
}

void chain_add_whole_login(RequestChain *chain, Template login) {
    login = hide_credential(chain->import, TEXT("login"), login);
    chain_add_step(chain, "header(\"Authorization\", `Basic ${base64_encode(%s)}`)",
                   code_of_string(chain->import, login));
    chain->has_authorization = true;
}

void chain_add_proxy(RequestChain *chain, Template url) {
    Import *import = chain->import;
    url = hide_in_text(import, with_http_scheme(&import->arena, url));
    chain_add_setting(chain, "proxy", code_of_string(import, url));
}

void chain_add_resolution(RequestChain *chain, Template resolution) {
    buffer_printf(&chain->resolutions, "%s%s", chain->resolutions.length > 0 ? ", " : "",
                  code_of_string(chain->import, resolution));
}

bool has_dot_segment(Template url) {
    for (size_t index = 0; index < url.count; index++) {
        Text text = url.pieces[index].is_code ? TEXT("") : url.pieces[index].text;
        Text path = text_slice(text, 0, strcspn(text.bytes, "?#"));
        bool has_ended = path.length < text.length;
        for (Text segment; text_split(&path, '/', &segment);)
            if (text_is(segment, ".") || text_is(segment, ".."))
                return true;
        if (has_ended)
            break;
    }
    return false;
}

// Empty unless the URL begins with a whole origin, which has no login, and then a path.
static Text origin_of(Template url) {
    if (url.count == 0 || url.pieces[0].is_code)
        return TEXT("");
    Text text = url.pieces[0].text;
    if (!text_starts_with(text, TEXT("http://")) && !text_starts_with(text, TEXT("https://")))
        return TEXT("");
    size_t start = text_find(text, TEXT("//")) + 2;
    size_t end = start;
    while (end < text.length && !strchr("/?#@", text.bytes[end]))
        end++;
    bool has_path = end < text.length ? text.bytes[end] == '/' : url.count == 1;
    has_path &= !text_starts_with(text_slice(text, end, text.length), TEXT("//"));
    return end > start && has_path ? text_slice(text, 0, end) : TEXT("");
}

static Template relative_to_base_url(Import *import, Template url) {
    Text origin = origin_of(url);
    if (origin.length == 0 || import->prints_script)
        return url;
    if (!table_get(&import->identifiers, TEXT("base_url"))) {
        import_reserve_name(import, "base_url");
        import->origin = arena_text(&import->arena, origin);
        if (import->origin.bytes)
            import_set_variable(import, &import->suite, "base_url",
                                (Data){DATA_STRING, .text = import->origin}, false);
    }
    if (!import->origin.bytes || !text_equals(origin, import->origin))
        return url;

    Text first = url.pieces[0].text;
    Text path = text_slice(first, origin.length, first.length);
    Template relative = template_of_text(&import->arena, path.length > 0 ? path : TEXT("/"));
    template_add_template(&import->arena, &relative, (Template){url.pieces + 1, url.count - 1});
    return relative;
}

static const char *opening_call(Import *import, Text method, const char *url) {
    static const char *const builders[][2] = {{"GET", "get"},        {"POST", "post"}, {"PUT", "put"},
                                              {"PATCH", "patch"},    {"HEAD", "head"}, {"DELETE", "delete"},
                                              {"OPTIONS", "options"}};
    for (size_t index = 0; index < COUNT_OF(builders); index++)
        if (text_is(method, builders[index][0]))
            return code_printf(import, "%s(%s)", builders[index][1], url);
    return code_printf(import, "request(%s, %s)", code_of_text(import, method), url);
}

void chain_write(RequestChain *chain, Script *script, const char *prefix, Text method, Template url,
                 bool uses_base_url) {
    Import *import = chain->import;
    url = hide_in_text(import, url);
    if (uses_base_url)
        url = relative_to_base_url(import, url);
    if (chain->resolutions.length > 0)
        chain_add_setting(chain, "resolve", code_printf(import, "[%s]", buffer_string(&chain->resolutions)));
    if (chain->settings.length > 0)
        chain_add_step(chain, "config(#{ %s })", buffer_string(&chain->settings));
    chain_add_step(chain, "send();");

    size_t start = script->text.length;
    script_indent(script);
    buffer_printf(&script->text, "%s%s", prefix, opening_call(import, method, code_of_string(import, url)));
    Text steps = buffer_text(&chain->steps);
    bool only_sends = steps.length == sizeof "send();";
    bool fits = script->text.length - start + steps.length <= SCRIPT_WIDTH &&
                !memchr(steps.bytes, '\n', steps.length);

    script->depth++;
    for (Text step; text_split(&steps, '\0', &step) && step.length > 0;) {
        if (!fits && !only_sends) {
            buffer_add_byte(&script->text, '\n');
            script_indent(script);
        }
        buffer_add_byte(&script->text, '.');
        buffer_add(&script->text, step);
    }
    script->depth--;
    buffer_add_byte(&script->text, '\n');

    script->text.failed |= chain->steps.failed || chain->settings.failed || chain->resolutions.failed;
    buffer_free(&chain->steps);
    buffer_free(&chain->settings);
    buffer_free(&chain->resolutions);
}
