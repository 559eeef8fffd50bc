#include "wire/jar.h"

#include "base/deadline.h"
#include "wire/cookie_date.h"

#include <ctype.h>
#include <libpsl.h>

// What RFC 6265 asks a browser to hold. Past the count, the oldest cookie goes.
enum { COOKIE_SIZE_LIMIT = 4096, ATTRIBUTE_SIZE_LIMIT = 1024, COOKIE_COUNT_LIMIT = 3000 };
// Browsers cap a cookie's life at 400 days.
#define LONGEST_LIFE_SECONDS (INT64_C(400) * 24 * 60 * 60)
#define NEVER INT64_MAX

typedef struct Cookie {
    Header pair;
    Text domain;
    Text path;
    int64_t expires; // Unix milliseconds
    uint64_t number; // in order of storing
    bool host_only;
    bool secure;
    bool has_max_age;
    Arena arena; // holds a stored cookie and its text
} Cookie;

static void remove_cookie(Jar *jar, size_t index) {
    Cookie **items = jar->cookies.items;
    arena_free(&items[index]->arena);
    jar->cookies.count--;
    memmove((void *)&items[index], (void *)&items[index + 1],
            (jar->cookies.count - index) * sizeof(Cookie *));
}

void jar_clear(Jar *jar) {
    while (jar->cookies.count)
        remove_cookie(jar, jar->cookies.count - 1);
    LIST_FREE(&jar->cookies);
}

static bool holds_control(Text text) {
    for (size_t index = 0; index < text.length; index++)
        if (iscntrl((unsigned char)text.bytes[index]) && text.bytes[index] != '\t')
            return true;
    return false;
}

bool cookie_check(Header cookie, Buffer *error) {
    if (holds_control(cookie.name) || holds_control(cookie.value))
        return fail_with(error, "a cookie cannot hold a line break or another control character");
    if (cookie.name.length == 0 || text_find(cookie.name, TEXT("=")) != TEXT_NOT_FOUND ||
        text_find(cookie.name, TEXT(";")) != TEXT_NOT_FOUND)
        return fail_with(error, "`%.*s` is not a valid cookie name", TEXT_ARGUMENTS(cookie.name));
    if (text_find(cookie.value, TEXT(";")) != TEXT_NOT_FOUND)
        return fail_with(error, "the value of cookie `%.*s` cannot hold `;`", TEXT_ARGUMENTS(cookie.name));
    return true;
}

bool set_cookie_pair(Text set_cookie, Header *cookie) {
    *cookie = header_split(header_split(set_cookie, ';').name, '=');
    return cookie->name.length && cookie->value.bytes;
}

static void read_expires(Cookie *cookie, Text value) {
    int64_t seconds = 0;
    if (!cookie->has_max_age && cookie_date_parse(value, &seconds))
        cookie->expires = seconds * 1000;
}

// It may have any number of digits.
static void read_max_age(Cookie *cookie, Text value) {
    bool is_negative = text_starts_with(value, TEXT("-"));
    Text digits = is_negative ? text_slice(value, 1, value.length) : value;
    int64_t seconds = 0;
    for (size_t index = 0; index < digits.length; index++) {
        if (!isdigit((unsigned char)digits.bytes[index]))
            return;
        seconds = (seconds * 10) + (digits.bytes[index] - '0');
        if (seconds > LONGEST_LIFE_SECONDS)
            seconds = LONGEST_LIFE_SECONDS;
    }
    if (digits.length == 0)
        return;

    cookie->has_max_age = true;
    cookie->expires = 0;
    if (!is_negative && seconds > 0)
        cookie->expires = clock_unix_milliseconds() + (seconds * 1000);
}

static void read_attribute(Cookie *cookie, Header attribute) {
    Text value = attribute.value;
    if (value.length > ATTRIBUTE_SIZE_LIMIT)
        return;
    if (header_is(&attribute, TEXT("secure")))
        cookie->secure = true;
    else if (header_is(&attribute, TEXT("expires")))
        read_expires(cookie, value);
    else if (header_is(&attribute, TEXT("max-age")))
        read_max_age(cookie, value);
    else if (header_is(&attribute, TEXT("path")))
        cookie->path = text_starts_with(value, TEXT("/")) ? value : (Text){0};
    else if (header_is(&attribute, TEXT("domain")) && value.length)
        cookie->domain = text_slice(value, value.bytes[0] == '.', value.length);
}

// What comes before the last slash of the URL's path.
static Text default_path(const Url *url) {
    size_t slash = (size_t)(text_last_byte(url->path, '/') - url->path.bytes);
    return slash ? text_slice(url->path, 0, slash) : TEXT("/");
}

// Whether anyone may register names under the domain, as under `com` or `co.uk`.
static bool is_public_suffix(Text domain) {
    char name[ATTRIBUTE_SIZE_LIMIT + 1] = {0};
    for (size_t index = 0; index < domain.length; index++)
        name[index] = (char)tolower((unsigned char)domain.bytes[index]);
    return psl_is_public_suffix(psl_builtin(), name);
}

// Browsers treat loopback as secure, so that a service needs no TLS on a developer's machine.
static bool is_secure(const Url *url) {
    return url->secure || host_is_loopback(url->host);
}

// Why `url` may not set the cookie, or NULL.
static const char *find_refusal(const Cookie *cookie, const Url *url) {
    if (cookie->pair.name.length + cookie->pair.value.length > COOKIE_SIZE_LIMIT)
        return "it is longer than 4096 bytes";
    if (cookie->domain.length && !text_equals_ignoring_case(cookie->domain, url->host)) {
        if (!host_is_below(url->host, cookie->domain))
            return "its Domain does not cover the URL's host";
        if (is_public_suffix(cookie->domain))
            return "its Domain is a public suffix";
    }
    if (cookie->secure && !is_secure(url))
        return "only https can set a Secure cookie";
    if (text_starts_with_ignoring_case(cookie->pair.name, TEXT("__Secure-")) && !cookie->secure)
        return "a __Secure- cookie must be Secure";
    if (text_starts_with_ignoring_case(cookie->pair.name, TEXT("__Host-")) &&
        (!cookie->secure || cookie->domain.length || !text_is(cookie->path, "/")))
        return "a __Host- cookie must be Secure, with Path=/ and no Domain";
    return NULL;
}

static const char *parse_cookie(Text text, const Url *url, Cookie *cookie) {
    if (holds_control(text))
        return "it holds a control character";
    if (!set_cookie_pair(text, &cookie->pair))
        return "it does not begin with name=value";
    Text attribute;
    for (Text rest = header_split(text, ';').value; text_split(&rest, ';', &attribute);)
        read_attribute(cookie, header_split(attribute, '='));
    const char *refusal = find_refusal(cookie, url);
    if (refusal)
        return refusal;

    // A host that is itself a public suffix may name itself, but does not reach those below it that way.
    cookie->host_only = cookie->domain.length == 0 || is_public_suffix(cookie->domain);
    if (cookie->host_only)
        cookie->domain = url->host;
    if (cookie->path.length == 0)
        cookie->path = default_path(url);
    return NULL;
}

static size_t find_same(const Jar *jar, const Cookie *cookie) {
    for (size_t index = 0; index < jar->cookies.count; index++) {
        const Cookie *other = jar->cookies.items[index];
        if (text_equals(other->pair.name, cookie->pair.name) && text_equals(other->path, cookie->path) &&
            text_equals_ignoring_case(other->domain, cookie->domain))
            return index;
    }
    return jar->cookies.count;
}

static void remove_oldest(Jar *jar) {
    size_t oldest = 0;
    for (size_t index = 1; index < jar->cookies.count; index++)
        if (jar->cookies.items[index]->number < jar->cookies.items[oldest]->number)
            oldest = index;
    remove_cookie(jar, oldest);
}

static bool is_sent_before(const Cookie *first, const Cookie *second) {
    if (first->path.length != second->path.length)
        return first->path.length > second->path.length;
    return first->number < second->number;
}

static bool insert_copy(Jar *jar, Cookie cookie) {
    Arena arena = {0};
    cookie.pair = (Header){arena_text(&arena, cookie.pair.name), arena_text(&arena, cookie.pair.value)};
    cookie.domain = arena_text(&arena, cookie.domain);
    cookie.path = arena_text(&arena, cookie.path);
    Cookie *copy = arena_copy(&arena, &cookie, 1, sizeof cookie);
    if (arena.failed || !LIST_PUSH(&jar->cookies, copy)) {
        arena_free(&arena);
        return false;
    }
    copy->arena = arena;
    Cookie **slot = &jar->cookies.items[jar->cookies.count - 1];
    for (; slot > jar->cookies.items && is_sent_before(copy, slot[-1]); slot--)
        slot[0] = slot[-1];
    *slot = copy;
    return true;
}

CookieResult jar_store(Jar *jar, const Url *url, Text set_cookie, const char **refusal) {
    Cookie cookie = {.expires = NEVER, .number = jar->stored++};
    *refusal = parse_cookie(set_cookie, url, &cookie);
    if (*refusal)
        return COOKIE_REFUSED;
    size_t same = find_same(jar, &cookie);
    if (same < jar->cookies.count) {
        if (jar->cookies.items[same]->secure && !is_secure(url)) {
            *refusal = "only https can replace a Secure cookie";
            return COOKIE_REFUSED;
        }
        cookie.number = jar->cookies.items[same]->number;
        remove_cookie(jar, same);
    }
    if (cookie.expires <= clock_unix_milliseconds())
        return COOKIE_STORED;
    if (jar->cookies.count == COOKIE_COUNT_LIMIT)
        remove_oldest(jar);
    return insert_copy(jar, cookie) ? COOKIE_STORED : COOKIE_NO_MEMORY;
}

static bool covers_path(Text prefix, Text path) {
    return text_starts_with(path, prefix) &&
           (path.length == prefix.length || text_ends_with(prefix, TEXT("/")) ||
            path.bytes[prefix.length] == '/');
}

static bool is_sent_to(const Cookie *cookie, const Url *url) {
    bool covers_host = text_equals_ignoring_case(cookie->domain, url->host) ||
                       (!cookie->host_only && host_is_below(url->host, cookie->domain));
    if (!covers_host || !covers_path(cookie->path, url->path))
        return false;
    if (cookie->secure && !is_secure(url))
        return false;
    return cookie->expires == NEVER || cookie->expires > clock_unix_milliseconds();
}

bool jar_next(const Jar *jar, const Url *url, size_t *cursor, Header *cookie) {
    while (*cursor < jar->cookies.count) {
        const Cookie *candidate = jar->cookies.items[(*cursor)++];
        if (is_sent_to(candidate, url)) {
            *cookie = candidate->pair;
            return true;
        }
    }
    return false;
}
