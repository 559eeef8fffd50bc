// Each `at_…` function is tried where a word begins. It returns the end of what it found, or 0.
#include "secrets/shapes.h"

#include "secrets/scanning.h"
#include "secrets/spellings.h"

enum { SHORTEST_KEY = 16, SHORTEST_BEARER = 8 };

static const char *const token_prefixes[] = {
    "AIza",     "AKIA",     "ASIA",   "PMAK-", "SG.",    "dop_v1_",     "gho_",  "ghp_",
    "ghr_",     "ghs_",     "ghu_",   "hf_",   "glpat-", "github_pat_", "npm_",  "pypi-",
    "rk_live_", "rk_test_", "sk-",    "xapp-", "xoxa-",  "xoxb-",       "xoxp-", "shpat_",
    "sk_live_", "sk_test_", "whsec_", "ya29.", NULL};
// The rest of such a URL's path is all that it takes to post there.
static const char *const webhook_prefixes[] = {"hooks.slack.com/services/", "discord.com/api/webhooks/",
                                               "api.telegram.org/bot", NULL};
// What comes before `USER:PASSWORD` or `FILE:PASSWORD` in a curl command or a Hurl file.
static const char *const login_prefixes[] = {
    "-u ", "--user ", "--proxy-user ", "user: ", "cert: ", "[BasicAuth]\n", NULL};

// The end of the prefix that stands at `start`, or 0.
static size_t after_prefix(Text text, size_t start, const char *const *prefixes) {
    for (; *prefixes; prefixes++)
        if (text.bytes[start] == **prefixes &&
            text_starts_with(text_slice(text, start, text.length), text_of(*prefixes)))
            return start + strlen(*prefixes);
    return 0;
}

// Names and placeholders, such as `sk-learn-pipelines` and `YOUR_ACCESS_TOKEN`, have no digits and one case.
static bool looks_random(Text text, Span span, size_t shortest) {
    size_t humps = 0;
    bool has_digit = false;
    for (size_t offset = span.start; offset < span.end; offset++) {
        has_digit |= isdigit((unsigned char)text.bytes[offset]) != 0;
        if (islower((unsigned char)text.bytes[offset]) && isupper((unsigned char)byte_at(text, offset + 1)))
            humps++;
    }
    return span.end >= span.start + shortest && (has_digit || humps > 2);
}

bool looks_like_key(Text user) {
    return run_end(user, 0, "-_.~%") == user.length &&
           looks_random(user, (Span){0, user.length}, SHORTEST_KEY);
}

bool user_is_key(Text user, Text password) {
    bool is_alone = password.length == 0 || text_equals_ignoring_case(password, TEXT("x"));
    return looks_like_key(user) || (is_alone && run_end(user, 0, "-_.~%+=") == user.length &&
                                    looks_random(user, (Span){0, user.length}, SHORTEST_BEARER));
}

static size_t report_shape(const FieldScan *scan, Text text, const char *kind, Span span) {
    scan->found(scan->context, text, (NamedValue){text_of(kind), span});
    return span.end;
}

static size_t token_end(Text text, size_t start, const char *punctuation) {
    size_t end = run_end(text, start, punctuation);
    // A sentence may end after it.
    while (end > start && text.bytes[end - 1] == '.')
        end--;
    return end;
}

// Its first part is JSON in base64, and has at least `{"alg":…}`.
static size_t at_jwt(const FieldScan *scan, Text text, size_t start) {
    if (!text_starts_with(text_slice(text, start, text.length), TEXT("eyJ")))
        return 0;
    size_t head_end = run_end(text, start, "-_");
    size_t end = token_end(text, start, "-_.");
    bool is_jwt = head_end - start >= SHORTEST_KEY && end > head_end;
    return is_jwt ? report_shape(scan, text, "jwt", (Span){start, end}) : head_end;
}

static size_t at_known_token(const FieldScan *scan, Text text, size_t start) {
    size_t rest = after_prefix(text, start, token_prefixes);
    if (rest) {
        size_t end = token_end(text, rest, text.bytes[rest - 1] == '.' ? "-_." : "-_");
        bool is_token = looks_random(text, (Span){rest, end}, SHORTEST_KEY);
        return is_token ? report_shape(scan, text, "token", (Span){start, end}) : end;
    }
    rest = after_prefix(text, start, webhook_prefixes);
    if (!rest)
        return 0;
    Span path = {rest, run_end(text, rest, "-_/:")};
    return looks_random(text, path, SHORTEST_KEY) ? report_shape(scan, text, "webhook token", path)
                                                  : path.end;
}

static bool is_login_in_base64(Text digits) {
    Buffer login = {0};
    bool is_login = digits.length % 4 == 0 && basic_password(digits, &login).bytes;
    // Out of memory, it is safer to take it for one.
    is_login |= login.failed;
    buffer_free(&login);
    return is_login;
}

static size_t at_scheme(const FieldScan *scan, Text text, size_t start) {
    Text scheme = text_slice(text, start, run_end(text, start, ""));
    bool is_bearer = text_equals_ignoring_case(scheme, TEXT("bearer"));
    size_t space = start + scheme.length;
    if ((!is_bearer && !text_equals_ignoring_case(scheme, TEXT("basic"))) || byte_at(text, space) != ' ')
        return 0;

    Span value = {space + 1, token_end(text, space + 1, "-_.~+/|=")};
    if (is_bearer)
        return looks_random(text, value, SHORTEST_BEARER) ? report_shape(scan, text, "token", value) : 0;
    bool is_login = value.end - value.start >= SHORTEST_BEARER &&
                    is_login_in_base64(text_slice(text, value.start, value.end));
    return is_login ? report_shape(scan, text, "credentials", value) : 0;
}

// From `-----BEGIN … PRIVATE KEY-----` to the end of the line that closes it, or of what there is of it.
static size_t at_private_key(const FieldScan *scan, Text text, size_t start) {
    const Text dashes = TEXT("-----");
    if (!text_starts_with(text_slice(text, start, text.length), TEXT("-----BEGIN ")))
        return 0;
    size_t title_end = run_end(text, start + dashes.length, " ");
    if (text_find(text_slice(text, start, title_end), TEXT("PRIVATE KEY")) == TEXT_NOT_FOUND)
        return 0;

    size_t body = title_end + dashes.length;
    size_t length = text_find(text_slice(text, body, text.length), dashes);
    bool is_closed = length != TEXT_NOT_FOUND &&
                     text_starts_with(text_slice(text, body + length, text.length), TEXT("-----END "));
    size_t end =
        is_closed ? run_end(text, body + length + dashes.length, " ") : run_end(text, body, "+/=\r\n");
    if (is_closed && text_starts_with(text_slice(text, end, text.length), dashes))
        end += dashes.length;
    if (end < body + SHORTEST_KEY)
        return 0;
    return report_shape(scan, text, "private key", (Span){start, end});
}

// As in `https://KEY@host` and `https://KEY:@host`. A password there is a field.
static size_t at_url_user(const FieldScan *scan, Text text, size_t start) {
    if (!text_ends_with(text_slice(text, 0, start), TEXT("://")))
        return 0;
    Span user = {start, run_end(text, start, "-_.~%")};
    size_t end = byte_at(text, user.end) == ':' ? run_end(text, user.end + 1, "-") : user.end;
    bool is_key = byte_at(text, end) == '@' && looks_random(text, user, SHORTEST_KEY);
    return is_key ? report_shape(scan, text, "api key", user) : 0;
}

static size_t at_login(const FieldScan *scan, Text text, size_t start) {
    size_t user = after_prefix(text, start, login_prefixes);
    if (!user)
        return 0;
    if (is_one_of(byte_at(text, user), "\"'"))
        user++;
    size_t colon = run_end(text, user, "-_.@+/");
    if (colon == user || byte_at(text, colon) != ':')
        return 0;
    size_t password = text.bytes[start] == '[' ? skip_any(text, colon + 1, " \t") : colon + 1;
    Span span = {password, word_end(text, password)};
    if (span.end == span.start || is_one_of(text.bytes[password], "${/"))
        return 0;
    return report_shape(scan, text, "password", span);
}

// Most of a text in JSON is punctuation and numbers, where only the user of a URL can begin.
static bool may_begin_at(Text text, size_t start) {
    char byte = text.bytes[start];
    return isalpha((unsigned char)byte) || byte == '-' || byte == '[' ||
           (start > 0 && text.bytes[start - 1] == '/');
}

void shapes_scan_text(const FieldScan *scan, Text text) {
    static size_t (*const shapes[])(const FieldScan *, Text, size_t) = {
        at_jwt, at_known_token, at_scheme, at_private_key, at_url_user, at_login};
    for (size_t at = 0; at < text.length;) {
        size_t end = 0;
        bool may_begin_shape = may_begin_at(text, at);
        for (size_t index = 0; may_begin_shape && index < COUNT_OF(shapes) && end == 0; index++)
            end = shapes[index](scan, text, at);
        if (end == 0)
            end = run_end(text, at, "");
        at = end > at ? end : at + 1;
    }
}
