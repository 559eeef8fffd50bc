#include "wire/upgrade.h"

#include "base/base64.h"

#include <openssl/evp.h>
#include <openssl/rand.h>

enum { KEY_SIZE = 16 };

// The request

Text url_with_http_scheme(Arena *arena, Text url) {
    Text trimmed = text_trim(url);
    bool is_plain = text_starts_with_ignoring_case(trimmed, TEXT("ws:"));
    bool is_secure = text_starts_with_ignoring_case(trimmed, TEXT("wss:"));
    if (!is_plain && !is_secure)
        return url;
    return ARENA_JOIN(arena, TEXT("http"), text_slice(trimmed, strlen("ws"), trimmed.length));
}

bool upgrade_prepare(HttpRequest *request, Arena *arena, Buffer *error) {
    unsigned char random[KEY_SIZE];
    if (RAND_bytes(random, sizeof random) != 1)
        return fail_with(error, "OpenSSL could not supply random bytes");
    Buffer encoded = {0};
    buffer_add_base64(&encoded, (Text){(const char *)random, sizeof random});
    const char *key = arena_take_buffer(arena, &encoded);
    if (!key)
        return false;

    const Header needed[] = {{TEXT("upgrade"), TEXT("websocket")},
                             {TEXT("connection"), TEXT("Upgrade")},
                             {TEXT("sec-websocket-key"), text_of(key)},
                             {TEXT("sec-websocket-version"), TEXT("13")}};
    Headers given = request->headers;
    Headers all = {ARENA_NEW(arena, Header, given.count + COUNT_OF(needed))};
    if (!all.items)
        return false;
    for (size_t index = 0; index < COUNT_OF(needed); index++)
        if (!headers_find(given, needed[index].name))
            all.items[all.count++] = needed[index];
    for (size_t index = 0; index < given.count; index++)
        all.items[all.count++] = given.items[index];

    request->headers = all;
    request->url = url_with_http_scheme(arena, request->url);
    return !arena->failed;
}

static void add_header_line(Buffer *out, Header header) {
    buffer_add(out, header.name);
    buffer_add_string(out, ": ");
    buffer_add(out, header.value);
    buffer_add_string(out, "\r\n");
}

static void add_login(Buffer *out, Text escaped) {
    Buffer login = {0};
    buffer_add_url_unescaped(&login, escaped);
    if (text_find(escaped, TEXT(":")) == TEXT_NOT_FOUND)
        buffer_add_byte(&login, ':');
    buffer_add_string(out, "authorization: Basic ");
    buffer_add_base64(out, buffer_text(&login));
    buffer_add_string(out, "\r\n");
    out->failed |= login.failed;
    buffer_free(&login);
}

void buffer_add_upgrade_request(Buffer *out, const Hop *hop, Headers headers) {
    buffer_add_string(out, "GET ");
    buffer_add(out, hop->url.target);
    buffer_add_string(out, " HTTP/1.1\r\n");
    if (!hop_decides(hop, TEXT("host")))
        add_header_line(out, (Header){TEXT("host"), hop->url.authority});
    if (hop->login.bytes && !hop_decides(hop, TEXT("authorization")) &&
        !headers_find(headers, TEXT("authorization")))
        add_login(out, hop->login);

    for (size_t index = 0; index < headers.count; index++) {
        bool was_for_proxy =
            hop->route.proxy && header_is(&headers.items[index], TEXT("proxy-authorization"));
        if (!was_for_proxy)
            add_header_line(out, headers.items[index]);
    }
    buffer_add_string(out, "\r\n");
}

// The answer

static Text value_of_header(Headers headers, Text name) {
    const Header *header = headers_find(headers, name);
    return header ? header->value : TEXT("");
}

// Whether any header of that name has the word in its list.
static bool lists(Headers headers, Text name, Text word, bool (*equals)(Text, Text)) {
    for (size_t index = 0; index < headers.count; index++) {
        if (!header_is(&headers.items[index], name))
            continue;
        Text rest = headers.items[index].value;
        for (Text item; text_split(&rest, ',', &item);)
            if (equals(text_trim(item), word))
                return true;
    }
    return false;
}

static bool check_proof(Text key, Text proof, Buffer *error) {
    Buffer salted = {0};
    buffer_add(&salted, key);
    buffer_add_string(&salted, "258EAFA5-E914-47DA-95CA-C5AB0DC85B11");
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned digest_size = 0;
    bool hashed =
        EVP_Digest(buffer_string(&salted), salted.length, digest, &digest_size, EVP_sha1(), NULL) == 1;
    Buffer expected = {0};
    buffer_add_base64(&expected, (Text){(const char *)digest, digest_size});

    bool is_right = false;
    if (salted.failed || expected.failed)
        fail_out_of_memory(error);
    else if (!hashed)
        fail_with(error, "OpenSSL could not compute SHA-1");
    else if (!text_equals(proof, buffer_text(&expected)))
        fail_with(error, "the server's `sec-websocket-accept` does not answer the key that was sent");
    else
        is_right = true;
    buffer_free(&salted);
    buffer_free(&expected);
    return is_right;
}

bool upgrade_check_answer(Headers sent, Headers received, Buffer *error) {
    if (!text_equals_ignoring_case(value_of_header(received, TEXT("upgrade")), TEXT("websocket")))
        return fail_with(error, "the server's answer lacks `upgrade: websocket`");
    if (!lists(received, TEXT("connection"), TEXT("upgrade"), text_equals_ignoring_case))
        return fail_with(error, "the server's answer lacks `connection: upgrade`");
    if (value_of_header(received, TEXT("sec-websocket-extensions")).length > 0)
        return fail_with(error, "the server chose a WebSocket extension, and snag has none");

    Text protocol = value_of_header(received, TEXT("sec-websocket-protocol"));
    if (protocol.length > 0 && !lists(sent, TEXT("sec-websocket-protocol"), protocol, text_equals))
        return fail_with(error, "the server chose a subprotocol that was not offered");
    return check_proof(value_of_header(sent, TEXT("sec-websocket-key")),
                       value_of_header(received, TEXT("sec-websocket-accept")), error);
}

// The body of a refusal

// False if the line does not begin with a size, or with one too large to mean anything.
static bool read_chunk_size(Text line, size_t *size) {
    size_t digits = 0;
    for (*size = 0; digits < line.length && hex_digit_value(line.bytes[digits]) >= 0; digits++) {
        if (*size > SIZE_MAX / 16)
            return false;
        *size = (*size * 16) + (size_t)hex_digit_value(line.bytes[digits]);
    }
    return digits > 0;
}

bool buffer_add_dechunked(Buffer *out, Text chunked) {
    Text rest = chunked;
    Text line;
    size_t size;
    // A line is whole if something is left after it, if only nothing.
    while (text_split(&rest, '\n', &line) && rest.bytes && read_chunk_size(line, &size)) {
        if (size == 0)
            return true;
        buffer_add(out, text_slice(rest, 0, size));
        rest = text_slice(rest, size, rest.length);
        text_split(&rest, '\n', &line);
    }
    return false;
}
