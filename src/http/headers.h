// Header fields, and what may stand in one. Names are compared in any letter case.
#pragma once

#include "base/buffer.h"

typedef struct {
    Text name;
    Text value;
} Header;

typedef struct {
    Header *items;
    size_t count;
} Headers;

static inline bool header_is(const Header *header, Text name) {
    return header->name.length == name.length && text_equals_ignoring_case(header->name, name);
}

// The first of that name, or NULL.
const Header *headers_find(Headers headers, Text name);

// Whether it may be a method, or the name of a header.
bool http_is_token(Text text);
// Refuses what would not arrive as this one header.
MUST_USE bool header_check(Header header, Buffer *error);
// The value of `name` in a header value such as `text/plain; charset="utf-8"`. NULL bytes if it is absent.
Text header_parameter(Text value, Text name);
