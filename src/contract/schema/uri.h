// URI references of any scheme, by RFC 3986. wire/url.h is for what is sent, and knows only http and https.
#pragma once

#include "base/buffer.h"

// A part that is absent has NULL bytes. None includes its delimiter.
typedef struct {
    Text scheme;
    Text authority;
    Text path; // never absent, but may be empty
    Text query;
    Text fragment;
} UriParts;

// Takes the prefix off `rest`, if it is there.
bool uri_take_prefix(Text *rest, Text prefix);
// Any text can be split; nothing is checked.
UriParts uri_split(Text reference);
// Adds the absolute form of `reference`, without its fragment.
void buffer_add_resolved_uri(Buffer *out, Text base, Text reference);

// Adds the `file:` URI of an absolute path.
void buffer_add_file_uri(Buffer *out, Text path);
// Adds the path of a `file:` URI. False if it is another kind.
MUST_USE bool buffer_add_path_of_uri(Buffer *out, Text uri);
