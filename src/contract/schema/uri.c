#include "contract/schema/uri.h"

#include "wire/percent.h"

// Takes what comes before the first of `delimiters` off `rest`.
static Text take_until(Text *rest, const char *delimiters) {
    size_t length = 0;
    while (length < rest->length && !(rest->bytes[length] && strchr(delimiters, rest->bytes[length])))
        length++;
    Text taken = {rest->bytes, length};
    *rest = (Text){rest->bytes + length, rest->length - length};
    return taken;
}

bool uri_take_prefix(Text *rest, Text prefix) {
    bool found = text_starts_with(*rest, prefix);
    if (found)
        *rest = (Text){rest->bytes + prefix.length, rest->length - prefix.length};
    return found;
}

UriParts uri_split(Text reference) {
    UriParts parts = {0};
    Text rest = reference.bytes ? reference : TEXT("");
    Text after_scheme = rest;
    Text scheme = take_until(&after_scheme, ":/?#");
    if (scheme.length && uri_take_prefix(&after_scheme, TEXT(":"))) {
        parts.scheme = scheme;
        rest = after_scheme;
    }
    if (uri_take_prefix(&rest, TEXT("//")))
        parts.authority = take_until(&rest, "/?#");
    parts.path = take_until(&rest, "?#");
    if (uri_take_prefix(&rest, TEXT("?")))
        parts.query = take_until(&rest, "#");
    if (uri_take_prefix(&rest, TEXT("#")))
        parts.fragment = rest;
    return parts;
}

// Adds the segments of `path` to a path that begins at `start` in `out`, and is empty or ends in a slash.
static void add_without_dot_segments(Buffer *out, size_t start, Text path) {
    Text segment;
    while (text_split(&path, '/', &segment)) {
        if (text_is(segment, "..")) {
            Text so_far = text_slice(buffer_text(out), start, out->length ? out->length - 1 : 0);
            const char *slash = text_last_byte(so_far, '/');
            if (slash)
                buffer_truncate(out, (size_t)(slash - out->bytes) + 1);
        } else if (!text_is(segment, ".")) {
            buffer_add(out, segment);
            if (path.bytes)
                buffer_add_byte(out, '/');
        }
    }
}

static void add_lower_case(Buffer *out, Text text) {
    for (size_t index = 0; index < text.length; index++) {
        char byte = text.bytes[index];
        buffer_add_byte(out, byte >= 'A' && byte <= 'Z' ? (char)(byte - 'A' + 'a') : byte);
    }
}

void buffer_add_resolved_uri(Buffer *out, Text base, Text reference) {
    UriParts from = uri_split(base);
    UriParts target = uri_split(reference);
    Text directory = TEXT("");

    bool is_relative_path = !target.scheme.bytes && !target.authority.bytes;
    if (!target.scheme.bytes)
        target.scheme = from.scheme;
    if (is_relative_path)
        target.authority = from.authority;
    if (is_relative_path && target.path.length == 0) {
        target.path = from.path;
        if (!target.query.bytes)
            target.query = from.query;
    } else if (is_relative_path && target.path.bytes[0] != '/') {
        const char *slash = text_last_byte(from.path, '/');
        if (slash)
            directory = (Text){from.path.bytes, (size_t)(slash - from.path.bytes) + 1};
        else if (from.authority.bytes)
            directory = TEXT("/");
    }

    if (target.scheme.bytes) {
        add_lower_case(out, target.scheme);
        buffer_add_byte(out, ':');
    }
    if (target.authority.bytes) {
        buffer_add_string(out, "//");
        buffer_add(out, target.authority);
    }
    size_t path_start = out->length;
    buffer_add(out, directory);
    add_without_dot_segments(out, path_start, target.path);
    if (target.query.bytes) {
        buffer_add_byte(out, '?');
        buffer_add(out, target.query);
    }
}

void buffer_add_file_uri(Buffer *out, Text path) {
    buffer_add_string(out, "file://");
    Text segment;
    while (text_split(&path, '/', &segment)) {
        buffer_add_url_escaped(out, segment);
        if (path.bytes)
            buffer_add_byte(out, '/');
    }
}

bool buffer_add_path_of_uri(Buffer *out, Text uri) {
    UriParts parts = uri_split(uri);
    if (!text_is(parts.scheme, "file") || parts.authority.length)
        return false;
    buffer_add_url_unescaped(out, parts.path);
    return true;
}
