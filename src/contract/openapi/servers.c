#include "contract/openapi/servers.h"

#include "wire/percent.h"

// Of one server, its variables' values multiplied out. The defaults come first.
enum { EXPANSION_LIMIT = 256, VARIABLE_LIMIT = 32 };

// Stands in a URL for a variable that may have any value, until the path is spelled.
#define ANY_VALUE_MARK '\x01'

typedef struct {
    Description *description;
    const Data *variables;
    size_t expansions;
    LIST(Text) paths;
} Expansion;

static Text after_host(Text url) {
    size_t slashes = text_find(url, TEXT("//"));
    bool has_host = slashes == 0 || (slashes != TEXT_NOT_FOUND && url.bytes[slashes - 1] == ':');
    // People write `api.example.com/v1` and `localhost:8080` too, which are relative paths by the letter.
    Text first = text_slice(url, 0, text_find(url, TEXT("/")));
    bool looks_like_host = text_last_byte(first, '.') || text_last_byte(first, ':');
    if (!has_host && !looks_like_host)
        return url;

    Text rest = has_host ? text_slice(url, slashes + 2, url.length) : url;
    return text_slice(rest, text_find(rest, TEXT("/")), rest.length);
}

static void add_to_description(Description *description, Text path) {
    size_t place = 0;
    for (; place < description->base_paths.count; place++) {
        Text known = description->base_paths.items[place];
        if (text_equals(known, path))
            return;
        if (known.length < path.length)
            break;
    }
    if (!LIST_PUSH(&description->base_paths, path)) {
        description->arena.failed = true;
        return;
    }
    Text *items = description->base_paths.items;
    memmove(items + place + 1, items + place, (description->base_paths.count - 1 - place) * sizeof(Text));
    items[place] = path;
}

// It is spelled as a request would have it. A variable may bring a slash of its own, as in `/{stage}` with
// `/prod`.
static void add_path(Expansion *expansion, Text written) {
    Buffer spelled = {0};
    for (Text segment; text_split(&written, '/', &segment);) {
        if (segment.length == 0)
            continue;
        buffer_add_byte(&spelled, '/');
        for (Text literal; text_split(&segment, ANY_VALUE_MARK, &literal);) {
            buffer_add_url_part(&spelled, literal, URL_PATH);
            if (segment.bytes)
                buffer_add_string(&spelled, "{}");
        }
    }

    Arena *arena = &expansion->description->arena;
    size_t length = spelled.length;
    Text path = {arena_take_buffer(arena, &spelled), length};
    if (!path.bytes || !LIST_PUSH(&expansion->paths, path))
        arena->failed = true;
    else
        add_to_description(expansion->description, path);
}

// `url` holds the text up to `rest`, with its variables filled in.
static void expand(Expansion *expansion, Buffer *url, Text rest, int depth) {
    size_t open = text_find(rest, TEXT("{"));
    Text placeholder = text_slice(rest, open, rest.length);
    size_t close = text_find(placeholder, TEXT("}"));
    if (close == TEXT_NOT_FOUND || depth == VARIABLE_LIMIT) {
        buffer_add(url, rest);
        expansion->expansions++;
        add_path(expansion, after_host(buffer_text(url)));
        return;
    }

    buffer_add(url, text_slice(rest, 0, open));
    size_t start = url->length;
    Text after = text_slice(placeholder, close + 1, placeholder.length);
    const Data *variable = data_member(expansion->variables, text_slice(placeholder, 1, close));
    const Data *listed = data_get(variable, "enum");
    DataList choices = listed ? data_as_list(listed) : (DataList){0};
    for (size_t index = 0; index <= choices.count && expansion->expansions < EXPANSION_LIMIT; index++) {
        const Data *value = index == 0 ? data_get(variable, "default") : &choices.items[index - 1];
        const char *text = value ? data_scalar_text(&expansion->description->arena, value) : NULL;
        buffer_truncate(url, start);
        buffer_add_string(url, text ? text : "");
        expand(expansion, url, after, depth + 1);
    }

    buffer_truncate(url, start);
    bool is_in_path = after_host(buffer_text(url)).length > 0;
    if (!listed && is_in_path && expansion->expansions < EXPANSION_LIMIT) {
        buffer_add_byte(url, ANY_VALUE_MARK);
        expand(expansion, url, after, depth + 1);
    }
}

static BasePaths keep_paths(Expansion *expansion) {
    size_t count = expansion->paths.count;
    const Text *items =
        arena_copy(&expansion->description->arena, expansion->paths.items, count, sizeof(Text));
    LIST_FREE(&expansion->paths);
    return (BasePaths){items, items ? count : 0};
}

BasePaths servers_base_paths(Description *description, const DocumentNode *servers, BasePaths inherited) {
    Expansion expansion = {description};
    DataList list = servers ? data_as_list(servers->data) : (DataList){0};
    for (size_t index = 0; index < list.count && description->base_paths.count <= BASE_PATH_LIMIT; index++) {
        Text written = data_get_text(&list.items[index], "url");
        if (!written.bytes)
            continue;
        Buffer url = {0};
        expansion.variables = data_get(&list.items[index], "variables");
        expansion.expansions = 0;
        expand(&expansion, &url, written, 0);
        description->arena.failed |= url.failed;
        buffer_free(&url);
    }
    return expansion.paths.count > 0 ? keep_paths(&expansion) : inherited;
}

BasePaths servers_root_base_paths(Description *description) {
    const DocumentNode *servers = document_member(description->root, TEXT("servers"));
    BasePaths paths = servers_base_paths(description, servers, (BasePaths){0});
    if (paths.count > 0)
        return paths;

    Expansion expansion = {description};
    Text base_path = data_get_text(description->root->data, "basePath");
    add_path(&expansion, base_path.bytes ? base_path : TEXT(""));
    return keep_paths(&expansion);
}
