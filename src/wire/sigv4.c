#include "wire/sigv4.h"

#include <ctype.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

// The date, the token, the content hash and the signature.
enum { ADDED_HEADER_LIMIT = 4, DAY_LENGTH = sizeof "20150830" - 1 };

// A step that fails leaves empty or zeroed text behind and the signing goes on, so only the end checks.
typedef struct {
    Arena *arena;
    const Hop *hop;
    const AwsLogin *login;
    Headers headers;
    bool hash_failed;
} Signer;

static Text take(Signer *signer, Buffer *buffer) {
    const char *string = arena_take_buffer(signer->arena, buffer);
    return text_of(string ? string : "");
}

static Text hexadecimal(Signer *signer, const unsigned char digest[SHA256_DIGEST_LENGTH]) {
    Buffer digits = {0};
    buffer_add_hex(&digits, (Text){(const char *)digest, SHA256_DIGEST_LENGTH});
    return take(signer, &digits);
}

static Text hash(Signer *signer, Text text) {
    unsigned char digest[SHA256_DIGEST_LENGTH] = {0};
    if (!SHA256((const unsigned char *)text.bytes, text.length, digest))
        signer->hash_failed = true;
    return hexadecimal(signer, digest);
}

// Returns the value that the header then has.
static Text ensure_header(Signer *signer, Text name, Text value) {
    const Header *given = headers_find(signer->headers, name);
    if (!given)
        signer->headers.items[signer->headers.count++] = (Header){name, value};
    return given ? given->value : value;
}

static void add_escaped_afresh(Buffer *out, Text escaped) {
    Buffer plain = {0};
    buffer_add_url_unescaped(&plain, escaped);
    buffer_add_url_escaped(out, buffer_text(&plain));
    if (plain.failed)
        out->failed = true;
    buffer_free(&plain);
}

// Other services begin with `s3` too, such as `s3tables`, but follow the usual rules.
static bool is_s3(const AwsLogin *login) {
    static const char *const services[] = {"s3", "s3-object-lambda", "s3-outposts", "s3express"};
    for (size_t index = 0; index < COUNT_OF(services); index++)
        if (strcmp(login->service, services[index]) == 0)
            return true;
    return false;
}

// To S3 the path is an object's key, in which every slash counts. Other services drop its empty segments, and
// want it escaped a second time.
static void add_path(Signer *signer, Buffer *out) {
    Text path = signer->hop->url.path;
    Text segment;
    for (Text rest = text_slice(path, 1, path.length); text_split(&rest, '/', &segment);) {
        bool is_last = !rest.bytes;
        if (is_s3(signer->login)) {
            buffer_add_byte(out, '/');
            add_escaped_afresh(out, segment);
        } else if (segment.length || is_last) {
            buffer_add_byte(out, '/');
            buffer_add_url_escaped(out, segment);
        }
    }
    buffer_add_byte(out, '\n');
}

static Text query_component(Signer *signer, Text rest) {
    Buffer out = {0};
    Text word;
    while (text_split(&rest, '+', &word)) {
        add_escaped_afresh(&out, word);
        if (rest.bytes)
            buffer_add_string(&out, "%20");
    }
    return take(signer, &out);
}

static int compare_pairs(const void *left, const void *right) {
    const Header *first = left;
    const Header *second = right;
    int order = text_compare(first->name, second->name);
    return order ? order : text_compare(first->value, second->value);
}

static void add_query(Signer *signer, Buffer *out) {
    LIST(Header) pairs = {0};
    Text piece;
    for (Text rest = signer->hop->url.query; text_split(&rest, '&', &piece);) {
        Header pair = header_split(piece, '=');
        pair = (Header){query_component(signer, pair.name), query_component(signer, pair.value)};
        if (piece.length && !LIST_PUSH(&pairs, pair))
            out->failed = true;
    }
    if (pairs.count)
        qsort(pairs.items, pairs.count, sizeof(Header), compare_pairs);
    for (size_t index = 0; index < pairs.count; index++)
        buffer_printf(out, "%s%s=%s", index ? "&" : "", pairs.items[index].name.bytes,
                      pairs.items[index].value.bytes);
    buffer_add_byte(out, '\n');
    LIST_FREE(&pairs);
}

// The headers that AWS wants signed, in lower case and stably sorted by name.
static Headers signed_headers(Signer *signer) {
    Headers sorted = {ARENA_NEW(signer->arena, Header, signer->headers.count + 1), 0};
    if (sorted.items && !headers_find(signer->headers, TEXT("host")))
        sorted.items[sorted.count++] = (Header){TEXT("host"), signer->hop->url.authority};
    for (size_t index = 0; sorted.items && index < signer->headers.count; index++) {
        Header header = signer->headers.items[index];
        header.name = arena_lower_case(signer->arena, header.name);
        if (!text_starts_with(header.name, TEXT("x-amz-")) && !text_is(header.name, "host") &&
            !text_is(header.name, "content-type"))
            continue;
        Header *slot = &sorted.items[sorted.count++];
        for (; slot > sorted.items && text_compare(slot[-1].name, header.name) > 0; slot--)
            slot[0] = slot[-1];
        *slot = header;
    }
    return sorted;
}

// The value is trimmed already.
static void add_with_single_spaces(Buffer *out, Text value) {
    bool after_space = false;
    for (size_t index = 0; index < value.length; index++) {
        bool is_space = isspace((unsigned char)value.bytes[index]);
        if (!is_space)
            buffer_add_byte(out, value.bytes[index]);
        else if (!after_space)
            buffer_add_byte(out, ' ');
        after_space = is_space;
    }
}

// Returns their names.
static Text add_headers(Signer *signer, Buffer *out) {
    Headers sorted = signed_headers(signer);
    Buffer names = {0};
    for (size_t index = 0; index < sorted.count; index++) {
        Header header = sorted.items[index];
        if (index && header_is(&sorted.items[index - 1], header.name)) {
            buffer_add_byte(out, ',');
        } else {
            buffer_printf(out, "%s%s:", index ? "\n" : "", header.name.bytes);
            buffer_printf(&names, "%s%s", index ? ";" : "", header.name.bytes);
        }
        add_with_single_spaces(out, header.value);
    }
    buffer_add_string(out, "\n\n");
    return take(signer, &names);
}

static Text canonical_request(Signer *signer, Text *header_names) {
    Text content_hash = hash(signer, signer->hop->body);
    if (is_s3(signer->login) || headers_find(signer->headers, TEXT("x-amz-content-sha256")))
        content_hash = ensure_header(signer, TEXT("x-amz-content-sha256"), content_hash);
    Buffer out = {0};
    buffer_printf(&out, "%s\n", signer->hop->method.bytes);
    add_path(signer, &out);
    add_query(signer, &out);
    *header_names = add_headers(signer, &out);
    buffer_printf(&out, "%s\n%.*s", header_names->bytes, TEXT_ARGUMENTS(content_hash));
    return take(signer, &out);
}

// Each step's result is the key of the next.
static Text signature(Signer *signer, Text day, Text statement) {
    const AwsLogin *login = signer->login;
    const Text steps[] = {day, text_of(login->region), text_of(login->service), TEXT("aws4_request"),
                          statement};
    unsigned char digests[COUNT_OF(steps)][SHA256_DIGEST_LENGTH] = {{0}};
    Text key = ARENA_JOIN(signer->arena, TEXT("AWS4"), text_of(login->secret));
    for (size_t index = 0; index < COUNT_OF(steps) && !signer->arena->failed; index++) {
        if (!HMAC(EVP_sha256(), key.bytes, (int)key.length, (const unsigned char *)steps[index].bytes,
                  steps[index].length, digests[index], NULL))
            signer->hash_failed = true;
        key = (Text){(const char *)digests[index], SHA256_DIGEST_LENGTH};
    }
    return hexadecimal(signer, digests[COUNT_OF(steps) - 1]);
}

static Text timestamp(Arena *arena, time_t now) {
    char text[sizeof "20150830T123600Z"];
    struct tm fields;
    return arena_text(arena,
                      (Text){text, strftime(text, sizeof text, "%Y%m%dT%H%M%SZ", gmtime_r(&now, &fields))});
}

bool sigv4_sign(Arena *arena, const Hop *hop, const AwsLogin *login, time_t now, Headers *headers,
                Buffer *error) {
    Signer signer = {
        arena, hop, login, {ARENA_NEW(arena, Header, headers->count + ADDED_HEADER_LIMIT), headers->count}};
    if (!signer.headers.items)
        return false;
    memcpy(signer.headers.items, headers->items, headers->count * sizeof(Header));
    Text date = ensure_header(&signer, TEXT("x-amz-date"), timestamp(arena, now));
    if (login->token && *login->token)
        ensure_header(&signer, TEXT("x-amz-security-token"), text_of(login->token));

    Text names;
    Text request_hash = hash(&signer, canonical_request(&signer, &names));
    Text day = text_slice(date, 0, DAY_LENGTH);
    Text scope = ARENA_JOIN(arena, day, TEXT("/"), text_of(login->region), TEXT("/"), text_of(login->service),
                            TEXT("/aws4_request"));
    Text statement =
        ARENA_JOIN(arena, TEXT("AWS4-HMAC-SHA256\n"), date, TEXT("\n"), scope, TEXT("\n"), request_hash);
    Text proof = signature(&signer, day, statement);
    ensure_header(&signer, TEXT("authorization"),
                  ARENA_JOIN(arena, TEXT("AWS4-HMAC-SHA256 Credential="), text_of(login->key), TEXT("/"),
                             scope, TEXT(", SignedHeaders="), names, TEXT(", Signature="), proof));
    *headers = signer.headers;
    if (signer.hash_failed)
        return fail_with(error, "cannot sign the request: OpenSSL could not compute the hash");
    return !arena->failed;
}

static bool is_plain_path(Text path) {
    Text segment;
    for (Text rest = text_slice(path, 1, path.length); text_split(&rest, '/', &segment);)
        if (!url_text_is_unreserved(segment) || (segment.length == 0 && rest.bytes))
            return false;
    return true;
}

// Each name has a value, comes once and is in order.
static bool is_plain_query(Text query) {
    Text earlier = TEXT("");
    Text piece;
    while (text_split(&query, '&', &piece)) {
        Header pair = header_split(piece, '=');
        if (pair.value.length == 0 || !url_text_is_unreserved(pair.name) ||
            !url_text_is_unreserved(pair.value))
            return false;
        // Versions of curl sort `a=1` and `a-b=1` in different ways.
        if (text_compare(earlier, pair.name) >= 0 || (earlier.length && text_starts_with(pair.name, earlier)))
            return false;
        earlier = pair.name;
    }
    return true;
}

static bool are_plain_headers(Headers headers) {
    for (size_t index = 0; index < headers.count; index++) {
        const Header *header = &headers.items[index];
        bool is_repeated = headers_find(headers, header->name) != header;
        bool is_odd = header->value.length == 0 || memchr(header->value.bytes, '\t', header->value.length);
        bool guides_signing = header_is(header, TEXT("host")) || header_is(header, TEXT("date")) ||
                              text_starts_with_ignoring_case(header->name, TEXT("x-amz-"));
        if (is_repeated || is_odd || guides_signing)
            return false;
    }
    return true;
}

bool sigv4_suits_curl(const Url *url, Headers headers) {
    return is_plain_path(url->path) && is_plain_query(url->query) && are_plain_headers(headers);
}
