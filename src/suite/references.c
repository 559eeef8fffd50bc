#include "suite/references.h"

#include "base/file.h"
#include "wire/percent.h"

#include <sys/stat.h>

typedef struct {
    Arena *arena;
    LIST(const char *) paths;
    Table listed; // by path
    Table read;   // by file_identity, since a cycle through `..` spells a file in ever new ways
} Walk;

const char *reference_path(Arena *arena, const char *from, Text reference) {
    Text name = text_trim(text_slice(reference, 0, text_find(reference, TEXT("#"))));
    if (name.length == 0)
        return NULL;
    Buffer plain = {0};
    buffer_add_url_unescaped(&plain, name);
    const char *path = arena_path(arena, path_directory(text_of(from)), buffer_text(&plain));
    arena->failed |= plain.failed;
    buffer_free(&plain);
    return path;
}

// False if the key was there already.
static bool add_key(Walk *walk, Table *table, Text key) {
    if (!key.bytes || table_get(table, key))
        return false;
    if (!table_put(table, key, walk))
        walk->arena->failed = true;
    return !walk->arena->failed;
}

static void add_path(Walk *walk, const char *path) {
    if (path && add_key(walk, &walk->listed, text_of(path)) && !LIST_PUSH(&walk->paths, path))
        walk->arena->failed = true;
}

static void follow(Walk *walk, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !add_key(walk, &walk->read, file_identity(walk->arena, path)))
        return;

    Buffer content = {0};
    Buffer ignored = {0};
    const char *rest = file_read(path, SOURCE_FILE_LIMIT, &content, &ignored) ? buffer_string(&content) : "";
    while ((rest = strstr(rest, "$ref"))) {
        rest += strlen("$ref");
        rest += strspn(rest, "\"': \t\r\n");
        Text name = {rest, strcspn(rest, "\"'#,}\r\n")};
        rest += name.length;
        add_path(walk, reference_path(walk->arena, path, name));
    }
    buffer_free(&content);
    buffer_free(&ignored);
}

Strings references_reach(Inputs *inputs, const char *path) {
    if (!path)
        return (Strings){0};
    const Strings *known = table_get(&inputs->reached, text_of(path));
    if (known)
        return *known;

    Walk walk = {&inputs->arena};
    add_path(&walk, arena_string(walk.arena, path));
    for (size_t index = 0; index < walk.paths.count; index++)
        follow(&walk, walk.paths.items[index]);

    size_t count = walk.paths.count;
    Strings paths = {(const char **)arena_copy(walk.arena, (void *)walk.paths.items, count, sizeof(char *)),
                     count};
    Strings *kept = arena_copy(walk.arena, &paths, 1, sizeof paths);
    if (walk.arena->failed || !table_put(&inputs->reached, text_of(paths.items[0]), kept))
        walk.arena->failed = true;
    LIST_FREE(&walk.paths);
    table_free(&walk.listed);
    table_free(&walk.read);
    return walk.arena->failed ? (Strings){0} : paths;
}
