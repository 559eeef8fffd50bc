// `parse_url`. wire/url.h reads only http and https, but a `location` may be a bare path or query, and a
// login may end at `myapp://callback?code=1` or `myapp:/callback?code=1`. Such a URL is read with a stand-in
// for the part that it lacks.
#include "natives/tools/urls.h"

#include "natives/http/request.h"
#include "natives/natives.h"
#include "wire/url.h"

#include <ctype.h>

// The scheme before ":/", or empty text. With no slash, "localhost:8080" would have one.
static Text scheme_of(Text text) {
    size_t length = text_find(text, TEXT(":/"));
    if (length == TEXT_NOT_FOUND || !isalpha((unsigned char)text.bytes[0]))
        return TEXT("");
    for (size_t index = 0; index < length; index++) {
        char byte = text.bytes[index];
        if (!isalnum((unsigned char)byte) && byte != '+' && byte != '-' && byte != '.')
            return TEXT("");
    }
    return text_slice(text, 0, length);
}

static bool unescape_field(Heap *heap, Text escaped, Value *result) {
    Buffer plain = {0};
    for (Text piece; text_split(&escaped, '+', &piece);) {
        buffer_add_url_unescaped(&plain, piece);
        if (escaped.bytes)
            buffer_add_byte(&plain, ' ');
    }
    bool made =
        plain.failed ? heap_fail(heap, FAULT_MEMORY) : string_new_repaired(heap, buffer_text(&plain), result);
    buffer_free(&plain);
    return made;
}

// A name that comes again gets an array, as `.query(name, array)` would have sent it.
static bool add_parameter(Heap *heap, Map *query, Value name, Value value) {
    Value *slot = map_slot(heap, query, name.string);
    if (!slot)
        return false;
    if (slot->type == TYPE_UNIT) {
        *slot = value_retain(value);
        return true;
    }
    if (slot->type == TYPE_STRING) {
        Value values = value_unit();
        bool made = array_from(heap, slot, 1, &values);
        value_replace(heap, slot, values);
        if (!made)
            return false;
    }
    return array_push(heap, slot->array, value_retain(value));
}

bool map_from_query(Heap *heap, Text query, Value *result) {
    bool read = map_new(heap, 0, result);
    Text rest = query;
    for (Text field; read && text_split(&rest, '&', &field);) {
        if (field.length == 0)
            continue;
        Text escaped_name;
        text_split(&field, '=', &escaped_name);
        Value name = value_unit();
        Value value = value_unit();
        read = unescape_field(heap, escaped_name, &name) && unescape_field(heap, field, &value) &&
               add_parameter(heap, result->map, name, value);
        value_release(heap, name);
        value_release(heap, value);
    }
    return read && heap_charge(heap, query.length);
}

static bool set_query(Call *call, Text query) {
    Value *map = call_slot(call);
    return map_from_query(call->heap, query, map) &&
           map_set_text(call->heap, call->result.map, TEXT("query"), value_take(map));
}

// NULL bytes become `()`.
static bool set_part(Call *call, const char *key, Text text) {
    if (!text.bytes)
        return map_set_text(call->heap, call->result.map, text_of(key), value_unit());
    return map_set_string(call->heap, call->result.map, key, text);
}

static Text fragment_of(const Url *url) {
    size_t mark = text_find(url->whole, TEXT("#"));
    return mark == TEXT_NOT_FOUND ? TEXT("") : text_slice(url->whole, mark + 1, url->whole.length);
}

// Whether what follows a scheme's colon names a host, which "///etc/hosts" and "//?code=1" do not.
static bool begins_with_host(Text rest) {
    return text_starts_with(rest, TEXT("//")) && rest.length > 2 && !strchr("/?#", rest.bytes[2]);
}

static bool read_parts(Call *call, Arena *arena) {
    Text text = text_trim(value_text(call->arguments[0]));
    Text scheme = arena_lower_case(arena, scheme_of(text));
    Text rest = scheme.length > 0 ? text_slice(text, scheme.length + 1, text.length) : text;
    if (rest.length == 0 || !strchr("/?#", rest.bytes[0]))
        return vm_throw(call->vm, "parse_url: \"%.*s\" begins with neither a scheme such as https:// nor `/`",
                        TEXT_ARGUMENTS(text));

    bool is_http = text_is(scheme, "http") || text_is(scheme, "https");
    bool has_host = is_http || begins_with_host(rest);
    if (!has_host && text_starts_with(rest, TEXT("//")))
        rest = text_slice(rest, 2, rest.length);
    bool has_path = has_host || text_starts_with(rest, TEXT("/"));
    Text readable = is_http ? text : ARENA_JOIN(arena, has_host ? TEXT("http:") : TEXT("http://host"), rest);
    if (arena->failed)
        return heap_fail(call->heap, FAULT_MEMORY);

    Url url;
    Buffer *error = call_buffer(call);
    if (!url_parse(arena, NULL, readable, &url, error))
        return vm_throw(call->vm, "parse_url: \"%.*s\": %s", TEXT_ARGUMENTS(text), error_message(error));

    bool names_port = url.path.bytes > url.authority.bytes + url.host.length;
    Value port = is_http || names_port ? value_int(url.port) : value_unit();
    return map_new(call->heap, 6, &call->result) &&
           set_part(call, "scheme", scheme.length > 0 ? scheme : (Text){0}) &&
           set_part(call, "host", has_host ? url.host : (Text){0}) &&
           map_set_text(call->heap, call->result.map, TEXT("port"), port) &&
           set_part(call, "path", has_path ? url.path : TEXT("")) && set_query(call, url.query) &&
           set_part(call, "fragment", fragment_of(&url));
}

static bool parse_url(Call *call) {
    Arena arena = call_arena(call);
    bool parsed = read_parts(call, &arena);
    arena_free(&arena);
    return parsed;
}

static const Native rows[] = {
    {"parse_url(text: string) -> map", parse_url, 0,
     "`#{ scheme, host, port, path, query, fragment }`. `query` is a map of decoded strings, with an array "
     "for a repeated name. A scheme, host or port that the text lacks is `()`, but for the port of HTTP."},
};

const NativeTable url_natives = {"URLs", rows, COUNT_OF(rows)};
