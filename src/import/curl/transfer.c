#include "import/curl/transfer.h"

#include "base/number.h"
#include "base/shell.h"
#include "base/utf8.h"
#include "import/copies.h"

#include <ctype.h>

enum { CURL_REDIRECT_LIMIT = 50 };

void curl_refuse(CurlTransfer *transfer, const CurlArgument *argument, const char *reason) {
    Import *import = transfer->import;
    const char *source = code_printf(import, "curl --%s", argument->name);
    script_not_imported(transfer->script, import, transfer->input, argument->line, text_of(source),
                        code_printf(import, "--%s: %s", argument->name, reason));
}

Template curl_require_text(CurlTransfer *transfer, const CurlArgument *argument, Template value) {
    for (size_t index = 0; index < value.count; index++) {
        if (utf8_valid_length(value.pieces[index].text) < value.pieces[index].text.length) {
            curl_refuse(transfer, argument, "its value is not UTF-8");
            return (Template){0};
        }
    }
    return value;
}

static bool literal_value(CurlTransfer *transfer, const CurlArgument *argument, Text *text) {
    if (template_is_literal(argument->value, text))
        return true;
    curl_refuse(transfer, argument, "its value has a variable");
    return false;
}

// Headers

static Template trimmed(Arena *arena, Template value) {
    if (value.count == 0 || value.pieces[0].is_code)
        return value;
    Text first = value.pieces[0].text;
    Template rest = template_of_text(arena, text_slice(first, strspn(first.bytes, " \t"), first.length));
    template_add_template(arena, &rest, (Template){value.pieces + 1, value.count - 1});
    return rest;
}

static bool has_header(CurlTransfer *transfer, const char *name) {
    size_t length = strlen(name);
    for (size_t index = 0; index < transfer->arguments.count; index++) {
        const CurlArgument *argument = &transfer->arguments.items[index];
        if (argument->role != CURL_HEADER || argument->value.count == 0)
            continue;
        Text line = argument->value.pieces[0].text;
        if (line.length > length && text_equals_ignoring_case(text_slice(line, 0, length), text_of(name)) &&
            (line.bytes[length] == ':' || line.bytes[length] == ';'))
            return true;
    }
    return false;
}

// `name:` removes a header, and `name;` sends an empty one.
static void add_header(CurlTransfer *transfer, RequestChain *chain, const CurlArgument *argument) {
    Arena *arena = &transfer->import->arena;
    Template line = argument->value;
    Template name;
    Template value;
    Text text;
    if (template_take_prefix(arena, &line, "@")) {
        curl_refuse(transfer, argument, "it reads headers from a file");
    } else if (template_cut(arena, line, ':', &name, &value)) {
        value = trimmed(arena, value);
        if (value.count == 0 && template_is_literal(name, &text))
            chain_remove_header(chain, text);
        else
            chain_add_header(chain, name, value);
    } else if (template_cut(arena, line, ';', &name, &value) && value.count == 0) {
        chain_add_header(chain, name, value);
    } else if (!template_is_literal(line, &text)) {
        curl_refuse(transfer, argument, "the header's name is in a variable");
    }
}

// One that an option stands for, which `--header` overrides.
static void add_implied_header(CurlTransfer *transfer, RequestChain *chain, const char *name,
                               const char *prefix, Template value) {
    Arena *arena = &transfer->import->arena;
    if (has_header(transfer, name))
        return;
    Template whole = template_of_text(arena, text_of(prefix));
    template_add_template(arena, &whole, value);
    if (whole.count == 0)
        chain_remove_header(chain, text_of(name));
    else
        chain_add_header(chain, template_of_text(arena, text_of(name)), whole);
}

static bool names_cookie_file(Template value) {
    Text text;
    return template_is_literal(value, &text) && text_find(text, TEXT("=")) == TEXT_NOT_FOUND;
}

static void add_cookies(CurlTransfer *transfer, RequestChain *chain) {
    Arena *arena = &transfer->import->arena;
    Template cookies = {0};
    for (size_t index = 0; index < transfer->arguments.count; index++) {
        const CurlArgument *argument = &transfer->arguments.items[index];
        if (argument->role != CURL_COOKIE || names_cookie_file(argument->value))
            continue;
        template_add_text(arena, &cookies, cookies.count > 0 ? TEXT("; ") : TEXT(""));
        template_add_template(arena, &cookies, argument->value);
    }
    if (cookies.count > 0)
        add_implied_header(transfer, chain, "Cookie", "", cookies);
}

static void add_login(CurlTransfer *transfer, RequestChain *chain) {
    const CurlArgument *user = transfer->last[CURL_USER];
    const CurlArgument *aws = transfer->last[CURL_AWS];
    if (!user || has_header(transfer, "Authorization"))
        return;

    Login login = {.is_digest = transfer->last[CURL_DIGEST] != NULL};
    Text scope;
    if (aws && literal_value(transfer, aws, &scope))
        login.aws_scope = &scope;
    if (template_cut(&transfer->import->arena, user->value, ':', &login.user, &login.password)) {
        if (!chain_add_login(chain, login) && aws)
            curl_refuse(transfer, aws, "it must be aws:amz:REGION:SERVICE");
    } else if (template_is_literal(user->value, &scope) || login.is_digest || aws) {
        curl_refuse(transfer, user, "curl would ask for the password");
    } else {
        chain_add_whole_login(chain, user->value);
    }
}

static void add_headers(CurlTransfer *transfer, RequestChain *chain) {
    static const struct {
        CurlRole role;
        const char *name;
        const char *prefix;
    } implied[] = {{CURL_USER_AGENT, "User-Agent", ""},
                   {CURL_REFERER, "Referer", ""},
                   {CURL_RANGE, "Range", "bytes="},
                   {CURL_BEARER, "Authorization", "Bearer "}};

    for (size_t index = 0; index < transfer->arguments.count; index++)
        if (transfer->arguments.items[index].role == CURL_HEADER)
            add_header(transfer, chain, &transfer->arguments.items[index]);
    for (size_t index = 0; index < COUNT_OF(implied); index++) {
        const CurlArgument *argument = transfer->last[implied[index].role];
        if (argument)
            add_implied_header(transfer, chain, implied[index].name, implied[index].prefix, argument->value);
    }
    if (transfer->last[CURL_COMPRESSED])
        add_implied_header(transfer, chain, "Accept-Encoding", "deflate, gzip, br, zstd", (Template){0});
    if (transfer->last[CURL_JSON]) {
        add_implied_header(transfer, chain, "Accept", "application/json", (Template){0});
        chain_default_content_type(chain, "application/json");
    }
    add_cookies(transfer, chain);
    add_login(transfer, chain);
}

// Settings

static void add_path_setting(CurlTransfer *transfer, RequestChain *chain, CurlRole role, const char *key) {
    const CurlArgument *argument = transfer->last[role];
    Text path;
    if (!argument || !literal_value(transfer, argument, &path))
        return;
    if (role == CURL_CERTIFICATE && memchr(path.bytes, ':', path.length)) {
        curl_refuse(transfer, argument, "snag takes no encrypted key");
        return;
    }
    const char *place = path_left_in_place(transfer->import, transfer->input->directory, path);
    chain_add_setting(chain, key, code_of_text(transfer->import, text_of(place)));
}

static void add_redirect_setting(CurlTransfer *transfer, RequestChain *chain) {
    const CurlArgument *most = transfer->last[CURL_MAX_REDIRECTS];
    Text text;
    int64_t count = CURL_REDIRECT_LIMIT;
    if (!transfer->last[CURL_LOCATION]) {
        chain_add_setting(chain, "follow_redirects", "false");
        return;
    }
    if (most && literal_value(transfer, most, &text) && (!integer_parse(text, &count) || count < 0))
        count = CURL_REDIRECT_LIMIT;
    chain_add_setting(chain, "max_redirects", code_printf(transfer->import, "%lld", (long long)count));
}

static void add_settings(CurlTransfer *transfer, RequestChain *chain) {
    Import *import = transfer->import;
    const CurlArgument *const *last = transfer->last;
    add_redirect_setting(transfer, chain);

    Text seconds;
    if (last[CURL_MAX_TIME] && literal_value(transfer, last[CURL_MAX_TIME], &seconds)) {
        if (!shell_word_is_made_of(seconds, ".") || !isdigit((unsigned char)seconds.bytes[0]))
            curl_refuse(transfer, last[CURL_MAX_TIME], "its value is not a number");
        else if (!text_is(seconds, "0"))
            chain_add_setting(chain, "request_timeout",
                              code_printf(import, "\"%.*ss\"", TEXT_ARGUMENTS(seconds)));
    }
    if (last[CURL_INSECURE])
        chain_add_setting(chain, "insecure", "true");
    add_path_setting(transfer, chain, CURL_CA_FILE, "ca_file");
    add_path_setting(transfer, chain, CURL_CERTIFICATE, "client_cert");
    add_path_setting(transfer, chain, CURL_KEY, "client_key");
    add_path_setting(transfer, chain, CURL_UNIX_SOCKET, "unix_socket");
    if (last[CURL_PROXY])
        chain_add_proxy(chain, last[CURL_PROXY]->value);
    for (size_t index = 0; index < transfer->arguments.count; index++)
        if (transfer->arguments.items[index].role == CURL_RESOLVE)
            chain_add_resolution(chain, transfer->arguments.items[index].value);
    if (last[CURL_HTTP_2_ONLY] || last[CURL_HTTP_1_1])
        chain_add_setting(chain, "version", last[CURL_HTTP_2_ONLY] ? "\"2\"" : "\"1.1\"");
}

// The request

// Returns the method that the body implies.
static Text add_body(CurlTransfer *transfer, RequestChain *chain, const Template *data) {
    const CurlArgument *upload = transfer->last[CURL_UPLOAD];
    if (upload) {
        chain_add_step(chain, "body(%s)", curl_file_bytes(transfer, upload, upload->value));
        return TEXT("PUT");
    }
    if (data && !transfer->last[CURL_GET]) {
        curl_add_data_body(transfer, chain, *data);
        return TEXT("POST");
    }

    Text method = transfer->last[CURL_HEAD] ? TEXT("HEAD") : TEXT("GET");
    for (size_t index = 0; index < transfer->arguments.count; index++) {
        const CurlArgument *argument = &transfer->arguments.items[index];
        if (argument->role == CURL_FORM || argument->role == CURL_FORM_STRING) {
            curl_add_part(transfer, chain, argument);
            method = TEXT("POST");
        }
    }
    return method;
}

// A test has one cookie jar, and curl has none unless it is told of a file.
static void write_jar(CurlTransfer *transfer) {
    const CurlArgument *cookie = transfer->last[CURL_COOKIE];
    bool reads_jar = cookie && names_cookie_file(cookie->value);
    if (reads_jar && cookie->value.count > 0 && !transfer->has_jar && !transfer->last[CURL_COOKIE_JAR])
        curl_refuse(transfer, cookie, "it reads cookies from a file that no command here wrote");
    if (!reads_jar && transfer->request_count > 0)
        script_line(transfer->script, "clear_cookies();");
    transfer->has_jar |= transfer->last[CURL_COOKIE_JAR] != NULL;
}

static void write_request(CurlTransfer *transfer, const CurlArgument *url_argument) {
    write_jar(transfer);
    Template data;
    bool has_data = curl_gather_data(transfer, &data);
    Template url = curl_transfer_url(transfer, url_argument, data);

    RequestChain chain = {transfer->import};
    add_headers(transfer, &chain);
    Text method = add_body(transfer, &chain, has_data ? &data : NULL);
    if (transfer->last[CURL_METHOD])
        literal_value(transfer, transfer->last[CURL_METHOD], &method);
    add_settings(transfer, &chain);

    chain_write(&chain, transfer->script, "let res = ", method, url, true);
    script_line(transfer->script, "print_response(res);");
    if (transfer->last[CURL_FAIL])
        script_line(transfer->script, "assert(res.status < 400, `the status is ${res.status}`);");
    transfer->request_count++;
}

void curl_write_transfer(CurlTransfer *transfer) {
    memset((void *)transfer->last, 0, sizeof transfer->last);
    for (size_t index = 0; index < transfer->arguments.count; index++)
        transfer->last[transfer->arguments.items[index].role] = &transfer->arguments.items[index];

    size_t url_count = 0;
    for (size_t index = 0; index < transfer->arguments.count; index++) {
        const CurlArgument *argument = &transfer->arguments.items[index];
        if (argument->role != CURL_URL)
            continue;
        if (url_count == CURL_URL_LIMIT) {
            curl_refuse(transfer, argument, "the command has too many URLs");
            break;
        }
        if (url_count++ > 0)
            script_blank_line(transfer->script);
        write_request(transfer, argument);
    }
}
