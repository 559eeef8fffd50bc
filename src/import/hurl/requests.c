// An entry's request, with the options that shape it.
#include "import/hurl/translation.h"

#include "base/path.h"
#include "base/shell.h"
#include "import/copies.h"
#include "import/credentials.h"
#include "wire/percent.h"

enum { HURL_REDIRECT_LIMIT = 50, UNLIMITED_REDIRECTS = 1000 };

static Text literal_or_empty(Template template) {
    Text text = TEXT("");
    (void)template_is_literal(template, &text);
    return text;
}

bool hurl_option_is_on(const HurlItem *option) {
    return option && !text_is(literal_or_empty(option->value.text), "false");
}

const char *hurl_duration(Translation *translation, const HurlItem *option, double *milliseconds) {
    if (option->value.kind == VALUE_VARIABLE)
        return hurl_value(translation, &option->value).code;
    char *unit = NULL;
    long long count = strtoll(literal_or_empty(option->value.text).bytes, &unit, 10);
    if (strcmp(unit, "s") == 0)
        count *= 1000;
    else if (strcmp(unit, "m") == 0)
        count *= 60LL * 1000;
    else if (strcmp(unit, "h") == 0)
        count *= 60LL * 60 * 1000;
    *milliseconds = (double)count;
    return code_printf(translation->import, "%lld", count);
}

static const char *key_code(Translation *translation, const HurlItem *item) {
    return code_of_string(translation->import, hurl_text(translation, item->key));
}

static const char *field_code(Translation *translation, const HurlItem *item, NameKind kind) {
    Template value = hurl_text(translation, item->value.text);
    return code_of_string(translation->import,
                          hide_in_field(translation->import, literal_or_empty(item->key), kind, value));
}

// Bodies

// A map sends its fields in the order of their names, which is no loss unless a name repeats.
static bool form_suits_map(Translation *translation, const HurlEntry *entry) {
    Table names = {0};
    bool suits = true;
    for (const HurlItem *item = entry->items; item && suits; item = item->next) {
        if (item->kind != ITEM_FORM)
            continue;
        Text name = literal_or_empty(item->key);
        suits = name.length > 0 && !table_get(&names, name);
        translation->import->arena.failed |= !table_put(&names, name, (void *)item);
    }
    table_free(&names);
    return suits;
}

static void add_form_as_map(Translation *translation, RequestChain *chain, const HurlEntry *entry) {
    enum { WIDEST_ON_ONE_LINE = 80 };
    Buffer line = {0};
    Buffer lines = {0};
    int indent = (translation->script.depth + 1) * SCRIPT_INDENT;
    for (const HurlItem *item = entry->items; item; item = item->next) {
        if (item->kind != ITEM_FORM)
            continue;
        buffer_add_string(&line, line.length > 0 ? ", " : "");
        size_t start = line.length;
        buffer_add_map_key(&line, literal_or_empty(item->key));
        buffer_printf(&line, ": %s", field_code(translation, item, NAME_OF_MEMBER));
        buffer_printf(&lines, "%*s%.*s,\n", indent + SCRIPT_INDENT, "",
                      TEXT_ARGUMENTS(text_slice(buffer_text(&line), start, line.length)));
    }

    if (line.length <= WIDEST_ON_ONE_LINE)
        chain_add_step(chain, "form(#{ %s })", buffer_string(&line));
    else
        chain_add_step(chain, "form(#{\n%s%*s})", buffer_string(&lines), indent, "");
    translation->import->arena.failed |= line.failed || lines.failed;
    buffer_free(&line);
    buffer_free(&lines);
}

static void add_form_as_text(Translation *translation, RequestChain *chain, const HurlEntry *entry) {
    Import *import = translation->import;
    Template body = {0};
    for (const HurlItem *item = entry->items; item; item = item->next) {
        if (item->kind != ITEM_FORM)
            continue;
        template_add_text(&import->arena, &body, body.count > 0 ? TEXT("&") : TEXT(""));
        template_add_template(&import->arena, &body, hurl_text(translation, item->key));
        template_add_text(&import->arena, &body, TEXT("="));
        add_escaped_template(import, &body, hurl_text(translation, item->value.text), buffer_add_url_escaped);
    }
    chain_default_content_type(chain, "application/x-www-form-urlencoded");
    chain_add_text_body(chain, body);
}

static void add_part(Translation *translation, RequestChain *chain, const HurlItem *item) {
    Template name = hurl_text(translation, item->key);
    if (item->value.kind != VALUE_FILE) {
        chain_add_part(chain, name, field_code(translation, item, NAME_OF_MEMBER), NULL, NULL);
        return;
    }
    Arena *arena = &translation->import->arena;
    Text path;
    Template filename = {0};
    if (template_is_literal(item->value.text, &path)) {
        filename = template_of_text(arena, path_name(path));
    } else {
        const char *path_code = code_of_string(translation->import, hurl_text(translation, item->value.text));
        template_add_code(arena, &filename,
                          text_of(hurl_code(translation, "hurl::file_name($0)", path_code, NULL, NULL)));
    }
    Template type = hurl_text(translation, item->value.content_type);
    if (type.count == 0 && filename.count > 0 && filename.pieces[0].is_code)
        template_add_code(arena, &type,
                          text_of(hurl_code(translation, "hurl::file_type($0)", filename.pieces[0].text.bytes,
                                            NULL, NULL)));
    chain_add_part(chain, name, hurl_value(translation, &item->value).code, &filename,
                   type.count > 0 ? &type : NULL);
}

static void add_body(Translation *translation, RequestChain *chain, const HurlValue *body) {
    if (body->content_type.count > 0)
        chain_default_content_type(chain, literal_or_empty(body->content_type).bytes);
    if (body->kind == VALUE_TEXT || body->kind == VALUE_JSON)
        chain_add_text_body(chain, hurl_body_text(translation, body));
    else
        chain_add_step(chain, "body(%s)", hurl_value(translation, body).code);
}

// Options

static bool is_on_for_certain(Translation *translation, const HurlItem *item) {
    if (item->value.kind == VALUE_VARIABLE)
        hurl_refuse(translation,
                    code_printf(translation->import, "a variable gives the option `%s`", item->option->name));
    return hurl_option_is_on(item);
}

static void add_path_setting(Translation *translation, RequestChain *chain, const HurlItem *item) {
    Import *import = translation->import;
    Text path = literal_or_empty(item->value.text);
    if (strcmp(item->option->name, "cert") == 0 && memchr(path.bytes, ':', path.length)) {
        import_add_credential(import, TEXT("key_password"),
                              text_slice(path, text_find(path, TEXT(":")) + 1, path.length));
        hurl_refuse(translation, "snag takes no encrypted key");
        return;
    }

    // Hurl looks for these from its working directory.
    const char *code = code_of_string(import, hurl_text(translation, item->value.text));
    if (path.length > 0)
        code = code_of_text(import, text_of(path_left_in_place(import, TEXT(""), path)));
    chain_add_setting(chain, item->option->setting, code);
}

static void add_header_option(Translation *translation, RequestChain *chain, const HurlItem *item) {
    Arena *arena = &translation->import->arena;
    Template name;
    Template value;
    if (!template_cut(arena, hurl_text(translation, item->value.text), ':', &name, &value))
        hurl_refuse(translation, "the header has no `:`");
    template_take_prefix(arena, &value, " ");
    chain_add_header(chain, name, value);
}

static void add_login(Translation *translation, RequestChain *chain, Template user, Template password) {
    const HurlItem *aws = translation->options[OPTION_AWS];
    const HurlItem *digest = translation->options[OPTION_DIGEST];
    Text scope = aws ? literal_or_empty(aws->value.text) : TEXT("");
    Login login = {user, password, digest && is_on_for_certain(translation, digest), aws ? &scope : NULL};
    if (!chain_add_login(chain, login))
        hurl_refuse(translation, "`aws-sigv4` must be aws:amz:REGION:SERVICE");
}

static void add_user_option(Translation *translation, RequestChain *chain, const HurlItem *item) {
    Template whole = hurl_text(translation, item->value.text);
    Template user;
    Template password;
    bool has_password = template_cut(&translation->import->arena, whole, ':', &user, &password);
    if (has_password || literal_or_empty(whole).length > 0) {
        add_login(translation, chain, user, password);
        return;
    }
    if (translation->options[OPTION_AWS] || hurl_option_is_on(translation->options[OPTION_DIGEST]))
        hurl_refuse(translation, "one variable gives both the user and the password");
    chain_add_step(chain, "header(\"Authorization\", `Basic ${base64_encode(%s)}`)",
                   code_of_string(translation->import, whole));
    chain->has_authorization = true;
}

static void add_proxy(Translation *translation, RequestChain *chain, const HurlItem *item) {
    Import *import = translation->import;
    Template proxy = with_http_scheme(&import->arena, hurl_text(translation, item->value.text));
    chain_add_setting(chain, "proxy", code_of_string(import, hide_in_text(import, proxy)));
}

static void add_time_limit(Translation *translation, RequestChain *chain, const HurlItem *item) {
    double milliseconds = 0;
    const char *count = hurl_duration(translation, item, &milliseconds);
    translation->waiting_ms += milliseconds;
    if (item->value.kind == VALUE_VARIABLE)
        chain_add_setting(chain, "request_timeout", code_printf(translation->import, "`${%s}ms`", count));
    else if (milliseconds > 0)
        chain_add_setting(chain, "request_timeout", code_printf(translation->import, "\"%sms\"", count));
}

// Whether a later option of the entry replaces this one.
static bool is_replaced(const Translation *translation, const HurlItem *item) {
    OptionRole role = item->option->role;
    if (role == OPTION_HEADER || role == OPTION_UNSUPPORTED)
        return false;
    if (!item->option->setting)
        return translation->options[role] != item;
    for (const HurlItem *later = item->next; later; later = later->next)
        if (later->option == item->option)
            return true;
    return false;
}

static void add_option(Translation *translation, RequestChain *chain, const HurlEntry *entry,
                       const HurlItem *item) {
    Import *import = translation->import;
    if (is_replaced(translation, item))
        return;
    switch (item->option->role) {
    case OPTION_UNSUPPORTED:
        if (hurl_option_is_on(item))
            hurl_refuse(translation,
                        code_printf(import, "snag has nothing like the option `%s`", item->option->name));
        break;
    case OPTION_SETTING:
        chain_add_setting(chain, item->option->setting, hurl_value(translation, &item->value).code);
        break;
    case OPTION_PATH:
        add_path_setting(translation, chain, item);
        break;
    case OPTION_COMPRESSED:
        if (is_on_for_certain(translation, item) && !chain->has_accept_encoding)
            chain_add_step(chain, "header(\"Accept-Encoding\", \"gzip, deflate, br\")");
        break;
    case OPTION_HEADER:
        add_header_option(translation, chain, item);
        break;
    case OPTION_HTTP_1_1:
        if (is_on_for_certain(translation, item))
            chain_add_setting(chain, "version", "\"1.1\"");
        break;
    case OPTION_MAX_TIME:
        add_time_limit(translation, chain, item);
        break;
    case OPTION_PATH_AS_IS:
        if (hurl_option_is_on(item) && text_find(entry->items->source, TEXT("/.")) != TEXT_NOT_FOUND)
            hurl_refuse(translation, "snag resolves the `.` and `..` of a path");
        break;
    case OPTION_PROXY:
        add_proxy(translation, chain, item);
        break;
    case OPTION_USER:
        add_user_option(translation, chain, item);
        break;
    default:
        break;
    }
}

static void add_resolutions(Translation *translation, RequestChain *chain, const HurlEntry *entry) {
    Buffer list = {0};
    for (const HurlItem *item = entry->items; item; item = item->next)
        if (item->kind == ITEM_OPTION && item->option->role == OPTION_RESOLVE)
            buffer_printf(&list, "%s%s", list.length > 0 ? ", " : "[",
                          hurl_value(translation, &item->value).code);
    buffer_add_byte(&list, ']');
    chain_add_setting(chain, "resolve", code_of_buffer(translation->import, &list));
}

static void add_following(Translation *translation, RequestChain *chain, Text method) {
    const HurlItem *trusted = translation->options[OPTION_LOCATION_TRUSTED];
    const HurlItem *option = hurl_option_is_on(trusted) ? trusted : translation->options[OPTION_LOCATION];
    if (!hurl_option_is_on(option))
        return;
    if (option == trusted && (chain->has_authorization || chain->has_cookie_header))
        hurl_refuse(translation, "snag takes no credentials to another origin");
    else if (!text_is(method, "GET") && !text_is(method, "HEAD") && !text_is(method, "POST"))
        hurl_refuse(translation,
                    "after a 301 or a 302 Hurl would send a GET, and snag would repeat the method");
    hurl_write_refusal(translation, option);

    const HurlItem *most = translation->options[OPTION_MAX_REDIRECTS];
    const char *limit =
        code_printf(translation->import, "%d", most ? UNLIMITED_REDIRECTS : HURL_REDIRECT_LIMIT);
    if (most && !text_is(literal_or_empty(most->value.text), "-1"))
        limit = hurl_value(translation, &most->value).code;
    chain_add_setting(chain, "follow_redirects", hurl_value(translation, &option->value).code);
    chain_add_setting(chain, "max_redirects", limit);
}

// A response keeps its body either as it came or decompressed.
static void add_decompression(Translation *translation, RequestChain *chain, const HurlEntry *entry) {
    static const char *const body_queries[] = {"body",     "bytes", "sha256", "md5",
                                               "jsonpath", "xpath", "regex"};
    const HurlItem *raw = NULL;
    bool reads_body = false;
    for (const HurlItem *item = entry->items; item; item = item->next) {
        const char *query = item->query ? item->query->word->name : "";
        if (strcmp(query, "rawbytes") == 0)
            raw = item;
        reads_body |= item->kind == ITEM_EXPECTED_BODY;
        for (size_t index = 0; index < COUNT_OF(body_queries); index++)
            reads_body |= strcmp(query, body_queries[index]) == 0;
    }
    if (!raw)
        return;
    if (reads_body)
        hurl_refuse(translation, "`rawbytes` beside another query of the body");
    hurl_write_refusal(translation, raw);
    chain_add_setting(chain, "decompress", "false");
}

// The request

static void add_cookie(Translation *translation, RequestChain *chain, Template name, Template value) {
    Import *import = translation->import;
    value = hide_in_cookie(import, literal_or_empty(name), value);
    chain_add_step(chain, "cookie(%s, %s)", code_of_string(import, name), code_of_string(import, value));
    chain->has_cookie_header = true;
}

// Hurl sends a `Cookie` header beside the jar's cookies, where snag would send it in their place. So it
// becomes single cookies, if it is plain where each begins. Else this is false.
static bool add_cookie_header(Translation *translation, RequestChain *chain, Template header) {
    enum { MOST_COOKIES = 50 };
    Arena *arena = &translation->import->arena;
    Template names[MOST_COOKIES];
    Template values[MOST_COOKIES];
    size_t count = 0;
    for (Template pair; header.count > 0; count++) {
        template_cut(arena, header, ';', &pair, &header);
        template_take_prefix(arena, &header, " ");
        if (count == MOST_COOKIES || !template_cut(arena, pair, '=', &names[count], &values[count]) ||
            !shell_word_is_made_of(literal_or_empty(names[count]), "_-."))
            return false;
    }
    for (size_t index = 0; index < count; index++)
        add_cookie(translation, chain, names[index], values[index]);
    return count > 0;
}

static void add_header(Translation *translation, RequestChain *chain, const HurlItem *item) {
    Template value = hurl_text(translation, item->value.text);
    bool is_cookie = text_equals_ignoring_case(literal_or_empty(item->key), TEXT("cookie"));
    if (!is_cookie || !add_cookie_header(translation, chain, value))
        chain_add_header(chain, hurl_text(translation, item->key), value);
}

static void add_item(Translation *translation, RequestChain *chain, const HurlEntry *entry,
                     const HurlItem *item) {
    switch (item->kind) {
    case ITEM_HEADER:
        add_header(translation, chain, item);
        break;
    case ITEM_QUERY:
        chain_add_step(chain, "query(%s, %s)", key_code(translation, item),
                       field_code(translation, item, NAME_OF_QUERY_FIELD));
        break;
    case ITEM_PART:
        add_part(translation, chain, item);
        break;
    case ITEM_COOKIE:
        add_cookie(translation, chain, hurl_text(translation, item->key),
                   hurl_text(translation, item->value.text));
        break;
    case ITEM_LOGIN:
        add_login(translation, chain, hurl_text(translation, item->key),
                  hurl_text(translation, item->value.text));
        break;
    case ITEM_OPTION:
        add_option(translation, chain, entry, item);
        break;
    case ITEM_BODY:
        add_body(translation, chain, &item->value);
        break;
    default:
        break;
    }
    hurl_write_refusal(translation, item);
}

static bool has_item(const HurlEntry *entry, HurlItemKind kind) {
    const HurlItem *item = entry->items;
    while (item && item->kind != kind)
        item = item->next;
    return item != NULL;
}

// `{{base_url}}/orders` is `/orders`, unless the file sets that variable itself.
static Template url_of(Translation *translation, const HurlItem *request) {
    Template url = hurl_text(translation, request->value.text);
    bool starts_at_base = url.count > 1 && url.pieces[0].is_code && text_is(url.pieces[0].text, "base_url") &&
                          !table_get(&translation->locals, request->value.text.pieces[0].text);
    bool has_path =
        starts_at_base && url.pieces[1].text.bytes[0] == '/' && url.pieces[1].text.bytes[1] != '/';
    if (has_path && !translation->import->prints_script)
        return (Template){url.pieces + 1, url.count - 1};
    return url;
}

void hurl_write_request(Translation *translation, const HurlEntry *entry) {
    RequestChain chain = {translation->import};
    Text method = literal_or_empty(entry->items->key);
    Template url = url_of(translation, entry->items);
    for (const HurlItem *item = entry->items; item; item = item->next)
        add_item(translation, &chain, entry, item);

    if (has_item(entry, ITEM_FORM) && !has_item(entry, ITEM_BODY)) {
        if (form_suits_map(translation, entry))
            add_form_as_map(translation, &chain, entry);
        else
            add_form_as_text(translation, &chain, entry);
    }
    if (translation->options[OPTION_RESOLVE])
        add_resolutions(translation, &chain, entry);
    add_following(translation, &chain, method);
    add_decompression(translation, &chain, entry);

    bool reads_response = has_item(entry, ITEM_RESPONSE) || translation->options[OPTION_OUTPUT];
    chain_write(&chain, &translation->script, reads_response ? "let res = " : "", method, url, true);
}
