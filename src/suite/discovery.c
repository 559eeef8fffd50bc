// There are two ways through the file system here. A *walk* takes every wanted file below a directory, and
// follows no symlink. An *expansion* matches a pattern one component at a time, and follows them, as a shell
// does; a directory that a whole pattern on the command line matches is then walked. Both keep their place in
// one buffer, `Search.path`, which grows on the way down and is cut back on the way up.
#include "suite/discovery.h"

#include "base/file.h"
#include "base/table.h"
#include "suite/glob.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

typedef enum {
    WANT_MANIFESTS,
    WANT_MANIFESTS_AND_SCRIPTS,
    WANT_SCRIPTS,   // for a `tests` pattern, whose wildcards pass over hidden files
    WANT_ANY_FILES, // the same, where the pattern itself says how their names end
} Wanted;

typedef struct {
    Arena *arena;
    Buffer *error;
    Buffer path; // where the search is; empty for the working directory under a relative glob
    LIST(const char *) files;
    Table visits; // each Visit that `**` has made
    Wanted wanted;
} Search;

// `**` follows symlinks, so it remembers where it has been with which part of a pattern.
typedef struct {
    uint64_t device;
    uint64_t inode;
    uint64_t pattern;
} Visit;

// Called with the search's path at an entry. `type` is as in `struct dirent`.
typedef bool EntryVisitor(Search *search, Text name, unsigned char type, Text pattern);

static bool is_manifest_name(Text name) {
    return text_is(name, "suite.toml") || text_is(name, "snag.toml") ||
           text_ends_with(name, TEXT(".snag.toml"));
}

bool is_skipped_directory(Text name) {
    return name.bytes[0] == '.' || text_is(name, "target") || text_is(name, "node_modules") ||
           text_is(name, "dist") || text_is(name, "build");
}

static bool is_wanted(const Search *search, Text name) {
    bool is_script = text_ends_with(name, TEXT(".snag"));
    switch (search->wanted) {
    case WANT_MANIFESTS:
        return is_manifest_name(name);
    case WANT_MANIFESTS_AND_SCRIPTS:
        return is_manifest_name(name) || is_script;
    case WANT_SCRIPTS:
        return is_script;
    default:
        return true;
    }
}

static bool is_for_tests(const Search *search) {
    return search->wanted == WANT_SCRIPTS || search->wanted == WANT_ANY_FILES;
}

// Editors and archivers leave files such as `.#a.snag` and `._a.snag`, which are no tests.
static bool is_hidden(const Search *search, Text name) {
    return is_for_tests(search) && (name.bytes[0] == '.' || text_is(name, "node_modules"));
}

static const char *current_path(const Search *search) {
    return search->path.length > 0 ? buffer_string(&search->path) : ".";
}

static bool fail_to_read(const Search *search) {
    return fail_with(search->error, "cannot read %s: %s", current_path(search), strerror(errno));
}

static bool is_absence(int number) {
    return number == ENOENT || number == ENOTDIR || number == ELOOP;
}

static bool descend(Search *search, Text name) {
    if (search->path.length > 0 && !text_ends_with(buffer_text(&search->path), TEXT("/")))
        buffer_add_byte(&search->path, '/');
    buffer_add(&search->path, name);
    return !search->path.failed || fail_out_of_memory(search->error);
}

static bool add_file(Search *search) {
    const char *path = arena_string(search->arena, current_path(search));
    return (path && LIST_PUSH(&search->files, path)) || fail_out_of_memory(search->error);
}

static int is_child(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool visit_entries(Search *search, EntryVisitor *visit, Text pattern) {
    struct dirent **entries = NULL;
    int count = scandir(current_path(search), &entries, is_child, alphasort);
    if (count < 0)
        return fail_to_read(search);
    size_t length = search->path.length;
    bool ok = true;
    for (int index = 0; index < count; index++) {
        Text name = text_of(entries[index]->d_name);
        ok = ok && descend(search, name) && visit(search, name, entries[index]->d_type, pattern);
        buffer_truncate(&search->path, length);
        free(entries[index]);
    }
    free((void *)entries);
    return ok;
}

static bool walk_entry(Search *search, Text name, unsigned char type, Text pattern) {
    if (type == DT_UNKNOWN) {
        struct stat status;
        if (lstat(current_path(search), &status) != 0)
            return fail_to_read(search);
        type = IFTODT(status.st_mode);
    }
    if (type == DT_DIR)
        return is_skipped_directory(name) || visit_entries(search, walk_entry, pattern);
    if (type == DT_REG && is_wanted(search, name))
        return add_file(search);
    return true;
}

static bool walk(Search *search) {
    return visit_entries(search, walk_entry, TEXT(""));
}

static bool expand(Search *search, Text pattern);

static bool expand_if_matching(Search *search, Text name, unsigned char type, Text pattern) {
    (void)type;
    Text component = TEXT("");
    (void)text_split(&pattern, '/', &component);

    bool is_passed_over = is_hidden(search, name) && !text_starts_with(component, TEXT("."));
    if (is_passed_over || !glob_matches(component, name))
        return true;
    return expand(search, pattern);
}

static bool expand_if_directory(Search *search, Text name, unsigned char type, Text pattern) {
    if (type == DT_REG || is_hidden(search, name))
        return true;
    return expand(search, pattern);
}

// `pattern` begins with `**`, and `rest` is what follows that.
static bool expand_at_any_depth(Search *search, const struct stat *directory, Text pattern, Text rest) {
    Visit visit = {directory->st_dev, directory->st_ino, (uintptr_t)pattern.bytes};
    Text key = {(const char *)&visit, sizeof(visit)};
    if (table_get(&search->visits, key))
        return true;
    key = arena_text(search->arena, key);
    if (!key.bytes || !table_put(&search->visits, key, search))
        return fail_out_of_memory(search->error);
    return expand(search, rest) && visit_entries(search, expand_if_directory, pattern);
}

// Matches what is left of a pattern below the search's path. `pattern.bytes` is NULL once all has matched.
static bool expand(Search *search, Text pattern) {
    struct stat status;
    bool exists = stat(current_path(search), &status) == 0;
    if (!exists && !is_absence(errno))
        return fail_to_read(search);

    if (!exists || !S_ISDIR(status.st_mode)) {
        // A broken link to a script is a test that fails, and not one that goes missing.
        bool is_file = exists && S_ISREG(status.st_mode);
        bool is_broken_link = !exists && is_for_tests(search) && lstat(current_path(search), &status) == 0;
        bool is_match = !pattern.bytes && is_wanted(search, path_name(buffer_text(&search->path)));
        if (is_match && (is_file || is_broken_link))
            return add_file(search);
        return true;
    }

    Text rest = pattern;
    Text component;
    if (!text_split(&rest, '/', &component))
        return is_for_tests(search) || walk(search);
    if (text_is(component, "**"))
        return expand_at_any_depth(search, &status, pattern, rest);
    if (glob_has_wildcard(component))
        return visit_entries(search, expand_if_matching, pattern);
    size_t length = search->path.length;
    bool ok = descend(search, component) && expand(search, rest);
    buffer_truncate(&search->path, length);
    return ok;
}

// A path that exists is taken as it is, so a name such as `api[v2]` needs no escaping.
static bool search_path(Search *search, const char *path) {
    buffer_clear(&search->path);
    struct stat status;
    if (stat(path, &status) == 0) {
        if (!descend(search, text_of(path)))
            return false;
        return S_ISDIR(status.st_mode) ? walk(search) : add_file(search);
    }

    if (glob_has_wildcard(text_of(path))) {
        Text start = path[0] == '/' ? TEXT("/") : TEXT("");
        return glob_check(text_of(path), search->error) && descend(search, start) &&
               expand(search, text_of(path));
    }

    if (errno == ENOENT || errno == ENOTDIR)
        return fail_with(search->error, "path does not exist: %s", path);
    return fail_with(search->error, "cannot read %s: %s", path, strerror(errno));
}

// With the separator before every other byte, the order of bytes is the order of components.
static int rank(char byte) {
    if (byte == '/')
        return 1;
    return byte == '\0' ? 0 : (unsigned char)byte + 1;
}

static int compare_paths(const void *left_item, const void *right_item) {
    const char *left = *(const char *const *)left_item;
    const char *right = *(const char *const *)right_item;
    while (*left && *left == *right) {
        left++;
        right++;
    }
    return rank(*left) - rank(*right);
}

static bool looks_like_manifest(Text content) {
    return text_find(content, TEXT("[[test]]")) != TEXT_NOT_FOUND ||
           text_find(content, TEXT(".snag\"]")) != TEXT_NOT_FOUND;
}

static bool add_if_it_has_tests(Search *search, Text name, unsigned char type, Text pattern) {
    (void)pattern;
    if (type != DT_REG || !text_ends_with(name, TEXT(".toml")))
        return true;
    Buffer content = {0};
    bool has_tests = file_read(current_path(search), SOURCE_FILE_LIMIT, &content, search->error) &&
                     looks_like_manifest(buffer_text(&content));
    buffer_free(&content);
    return !has_tests || add_file(search);
}

// A file directly in one of the directories that looks like a manifest but for its name, or NULL.
static const char *find_passed_over(Strings paths, Arena *arena) {
    Buffer ignored = {0};
    Search search = {arena, &ignored};
    for (size_t index = 0; index < paths.count; index++) {
        buffer_clear(&search.path);
        if (descend(&search, text_of(paths.items[index])))
            visit_entries(&search, add_if_it_has_tests, TEXT(""));
    }
    const char *first = search.files.count > 0 ? search.files.items[0] : NULL;
    buffer_free(&ignored);
    buffer_free(&search.path);
    LIST_FREE(&search.files);
    return first;
}

// The first script below the first of the paths, or NULL.
static const char *find_script(Strings paths, Arena *arena) {
    Buffer ignored = {0};
    Strings files = {0};
    bool searched = discover_manifests_and_scripts(text_of(paths.items[0]), arena, &files, &ignored);
    buffer_free(&ignored);
    return searched && files.count > 0 ? files.items[0] : NULL;
}

static bool fail_none_found(Strings paths, Arena *arena, Buffer *error) {
    buffer_add_string(error, "no suite files found (looked for suite.toml, snag.toml and *.snag.toml in ");
    for (size_t index = 0; index < paths.count; index++)
        buffer_printf(error, "%s`%s`", index > 0 ? ", " : "", paths.items[index]);
    buffer_add_string(error, "); `snag init` writes a starter suite");
    const char *passed_over = find_passed_over(paths, arena);
    if (passed_over)
        buffer_printf(error,
                      "\nDid you mean `%s`? A manifest of any other name counts only if its path is given.",
                      passed_over);

    const char *script = passed_over ? NULL : find_script(paths, arena);
    if (script)
        buffer_printf(
            error, "\nA folder stands for the manifests in it. To run its scripts, name them, such as `%s`.",
            script);
    return false;
}

Strings paths_sorted(Arena *arena, Strings paths) {
    const char **items =
        (const char **)arena_copy(arena, (const void *)paths.items, paths.count, sizeof(char *));
    if (!items)
        return (Strings){0};
    qsort((void *)items, paths.count, sizeof(char *), compare_paths);
    return (Strings){items, paths.count};
}

// Gives the files if the search went well, and frees the rest.
static bool finish_search(Search *search, bool went_well, Strings *files) {
    *files = paths_sorted(search->arena, (Strings){search->files.items, search->files.count});
    buffer_free(&search->path);
    LIST_FREE(&search->files);
    table_free(&search->visits);
    return went_well && (!search->arena->failed || fail_out_of_memory(search->error));
}

bool discover(Strings paths, Arena *arena, Strings *files, Buffer *error) {
    static const char *const working_directory[] = {"."};
    if (paths.count == 0)
        paths = (Strings){working_directory, 1};

    Search search = {arena, error};
    bool ok = true;
    for (size_t index = 0; ok && index < paths.count; index++)
        ok = search_path(&search, paths.items[index]);
    if (!finish_search(&search, ok, files))
        return false;
    return files->count > 0 || fail_none_found(paths, arena, error);
}

bool discover_manifests_and_scripts(Text folder, Arena *arena, Strings *files, Buffer *error) {
    Search search = {arena, error, .wanted = WANT_MANIFESTS_AND_SCRIPTS};
    bool ok = descend(&search, folder) && walk(&search);
    return finish_search(&search, ok, files);
}

static bool add_if_manifest(Search *search, Text name, unsigned char type, Text pattern) {
    (void)type;
    (void)pattern;
    struct stat status;
    if (is_manifest_name(name) && stat(current_path(search), &status) == 0 && S_ISREG(status.st_mode))
        return add_file(search);
    return true;
}

bool discover_in_folder(Text folder, Arena *arena, Strings *files, Buffer *error) {
    Search search = {arena, error};
    bool ok = descend(&search, folder) && visit_entries(&search, add_if_manifest, TEXT(""));
    return finish_search(&search, ok, files);
}

// A folder, and a pattern that ends in `**`, stand for all the scripts below. NULL when memory runs out.
static const char *complete_pattern(Arena *arena, Text directory, Text written) {
    const char *pattern = arena_path(arena, TEXT(""), written);
    const char *path = arena_path(arena, directory, written);
    if (!pattern || !path)
        return NULL;

    struct stat status;
    if (text_is(path_name(text_of(pattern)), "**"))
        return arena_printf(arena, "%s/*", pattern);
    if (stat(path[0] ? path : ".", &status) == 0 && S_ISDIR(status.st_mode))
        return arena_path(arena, text_is(text_of(pattern), ".") ? TEXT("") : text_of(pattern), TEXT("**/*"));
    return pattern;
}

bool discover_scripts(Text directory, Text written, Arena *arena, Strings *files, Buffer *error) {
    const char *pattern = complete_pattern(arena, directory, written);
    if (!pattern)
        return fail_out_of_memory(error);

    const char *extension = strrchr(path_name(text_of(pattern)).bytes, '.');
    bool names_extension = extension && !glob_has_wildcard(text_of(extension));
    Search search = {arena, error, .wanted = names_extension ? WANT_ANY_FILES : WANT_SCRIPTS};

    bool is_absolute = pattern[0] == '/';
    bool ok = descend(&search, is_absolute ? TEXT("/") : directory) && expand(&search, text_of(pattern));
    return finish_search(&search, ok, files);
}
