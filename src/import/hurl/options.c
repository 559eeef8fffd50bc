// The options of an entry that shape its request.
#include "import/hurl/translation.h"

#include "import/copies.h"

enum { HURL_REDIRECT_LIMIT = 50, UNLIMITED_REDIRECTS = 1000 };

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

void hurl_add_login(Translation *translation, RequestChain *chain, Template user, Template password) {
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
        hurl_add_login(translation, chain, user, password);
        return;
    }
    if (translation->options[OPTION_AWS] || hurl_option_is_on(translation->options[OPTION_DIGEST]))
        hurl_refuse(translation, "one variable gives both the user and the password");
    chain_add_whole_login(chain, whole);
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
    if (role == OPTION_HEADER || role == OPTION_RESOLVE || role == OPTION_UNSUPPORTED)
        return false;
    if (!item->option->setting)
        return translation->options[role] != item;
    for (const HurlItem *later = item->next; later; later = later->next)
        if (later->option == item->option)
            return true;
    return false;
}

void hurl_add_option(Translation *translation, RequestChain *chain, const HurlEntry *entry,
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
        if (hurl_option_is_on(item) && has_dot_segment(entry->items->value.text))
            hurl_refuse(translation, "snag resolves the `.` and `..` of a path");
        break;
    case OPTION_PROXY:
        chain_add_proxy(chain, hurl_text(translation, item->value.text));
        break;
    case OPTION_RESOLVE:
        chain_add_resolution(chain, hurl_text(translation, item->value.text));
        break;
    case OPTION_USER:
        add_user_option(translation, chain, item);
        break;
    default:
        break;
    }
}

void hurl_add_following(Translation *translation, RequestChain *chain, Text method) {
    const HurlItem *trusted = translation->options[OPTION_LOCATION_TRUSTED];
    const HurlItem *option = translation->options[OPTION_LOCATION];
    // The later of the two says whether to follow.
    if (!option || (hurl_option_is_on(trusted) && trusted->line > option->line))
        option = trusted;
    if (!hurl_option_is_on(option))
        return;
    if (hurl_option_is_on(trusted) && (chain->has_authorization || chain->has_cookie_header))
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
void hurl_add_decompression(Translation *translation, RequestChain *chain, const HurlEntry *entry) {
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
