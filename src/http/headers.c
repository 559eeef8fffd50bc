#include "http/headers.h"

#include <ctype.h>

const Header *headers_find(Headers headers, Text name) {
    for (size_t index = 0; index < headers.count; index++)
        if (header_is(&headers.items[index], name))
            return &headers.items[index];
    return NULL;
}

bool http_is_token(Text text) {
    for (size_t index = 0; index < text.length; index++) {
        unsigned char byte = (unsigned char)text.bytes[index];
        if (!isalnum(byte) && (byte == '\0' || !strchr("-_.!#$%&'*+^`|~", byte)))
            return false;
    }
    return text.length > 0;
}

static bool holds(Text text, char byte) {
    return text.length && memchr(text.bytes, byte, text.length);
}

static bool holds_line_break(Text text) {
    return holds(text, '\r') || holds(text, '\n');
}

// The value is never quoted, since it may be a secret.
bool header_check(Header header, Buffer *error) {
    if (holds_line_break(header.name))
        return fail_with(error, "a header's name cannot hold a line break");
    if (!http_is_token(header.name))
        return fail_with(error, "`%.*s` is not a valid header name", TEXT_ARGUMENTS(header.name));
    if (holds_line_break(header.value) || holds(header.value, '\0'))
        return fail_with(error, "the value of header `%.*s` cannot hold a %s", TEXT_ARGUMENTS(header.name),
                         holds_line_break(header.value) ? "line break" : "NUL");
    return true;
}

Header header_split(Text text, char separator) {
    Header pair = {0};
    text_split(&text, separator, &pair.name);
    return (Header){text_trim(pair.name), text.bytes ? text_trim(text) : text};
}

Text header_parameter(Text value, Text name) {
    Text piece;
    while (text_split(&value, ';', &piece)) {
        Header parameter = header_split(piece, '=');
        Text found = parameter.value;
        if (found.bytes && header_is(&parameter, name))
            return found.length >= 2 && found.bytes[0] == '"' ? text_slice(found, 1, found.length - 1)
                                                              : found;
    }
    return (Text){0};
}

Text arena_lower_case(Arena *arena, Text text) {
    Text copy = arena_text(arena, text);
    for (size_t index = 0; index < copy.length; index++)
        if (copy.bytes[index] >= 'A' && copy.bytes[index] <= 'Z')
            ((char *)copy.bytes)[index] += 'a' - 'A';
    return copy;
}

Text arena_join(Arena *arena, const Text *pieces, size_t count) {
    size_t length = 0;
    for (size_t index = 0; index < count; index++)
        length += pieces[index].length;
    char *bytes = arena_allocate(arena, length + 1, 1);
    if (!bytes)
        return (Text){0};
    char *next = bytes;
    for (size_t index = 0; index < count; index++)
        if (pieces[index].length)
            next = mempcpy(next, pieces[index].bytes, pieces[index].length);
    return (Text){bytes, length};
}
