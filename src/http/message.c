#include "http/message.h"

#include "base/utf8.h"

#include <errno.h>
#include <iconv.h>

enum { CHARSET_NAME_SIZE = 48 };

void http_response_free(HttpResponse *response) {
    buffer_free(&response->body);
    arena_free(&response->arena);
    *response = (HttpResponse){0};
}

size_t http_response_size(const HttpResponse *response) {
    return response->body.length + response->arena.size;
}

// Empty if the response declares none, or UTF-8.
static Text declared_charset(const HttpResponse *response) {
    const Header *type = headers_find(response->headers, TEXT("content-type"));
    Text name = type ? header_parameter(type->value, TEXT("charset")) : (Text){0};
    bool is_other = name.length < CHARSET_NAME_SIZE && !text_equals_ignoring_case(name, TEXT("utf-8"));
    return is_other && http_is_token(name) ? name : (Text){0};
}

// How far to skip after a bad sequence, so as to stay in step with the code units.
static size_t unit_size(Text charset) {
    Text family = text_slice(charset, 0, 6);
    if (text_equals_ignoring_case(family, TEXT("utf-16")))
        return 2;
    return text_equals_ignoring_case(family, TEXT("utf-32")) ? 4 : 1;
}

static void convert(iconv_t converter, Text rest, size_t unit, Buffer *out) {
    for (bool flushed = false; !flushed && !out->failed;) {
        char chunk[4096];
        char *next = chunk;
        size_t room = sizeof chunk;
        flushed = rest.length == 0;
        size_t result = iconv(converter, flushed ? NULL : (char **)&rest.bytes, &rest.length, &next, &room);
        int problem = result == (size_t)-1 ? errno : 0;
        buffer_add_repaired(out, (Text){chunk, sizeof chunk - room});
        if (problem && problem != E2BIG) {
            buffer_add_character(out, UTF8_REPLACEMENT);
            rest = text_slice(rest, problem == EINVAL ? rest.length : unit, rest.length);
        }
    }
}

// False if iconv does not know the charset.
static bool decode(Text body, Text charset, Buffer *out) {
    char name[CHARSET_NAME_SIZE] = {0};
    memcpy(name, charset.bytes, charset.length);
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1) {
        out->failed |= errno == ENOMEM;
        return false;
    }
    convert(converter, body, unit_size(charset), out);
    iconv_close(converter);
    return true;
}

bool http_response_text(const HttpResponse *response, Buffer *decoded, Text *text) {
    Text body = buffer_text(&response->body);
    Text charset = declared_charset(response);
    if (charset.length && decode(body, charset, decoded)) {
        body = buffer_text(decoded);
    } else if (utf8_valid_length(body) < body.length) {
        buffer_add_repaired(decoded, body);
        body = buffer_text(decoded);
    }
    *text = utf8_without_byte_order_mark(body);
    return !decoded->failed;
}
