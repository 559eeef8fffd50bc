#include "import/suite_writer.h"

#include "base/file.h"
#include "import/script.h"
#include "import/settings.h"
#include "secrets/names.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define IGNORE_NAME ".gitignore"

// Frees the buffer.
static void add_file(Import *import, const char *path, Buffer *content) {
    ImportFile file = {path, arena_text(&import->arena, buffer_text(content)),
                       .is_private = strcmp(path, CREDENTIALS_NAME) == 0};
    import->arena.failed |= content->failed || !LIST_PUSH(&import->files, file);
    buffer_free(content);
}

static void add_line_once(Buffer *content, const char *wanted) {
    Text rest = buffer_text(content);
    for (Text line; text_split(&rest, '\n', &line);)
        if (text_is(text_trim(line), wanted))
            return;
    if (content->length > 0 && !text_ends_with(buffer_text(content), TEXT("\n")))
        buffer_add_byte(content, '\n');
    buffer_printf(content, "%s\n", wanted);
}

// One that is there already keeps its lines.
static void add_ignore_file(Import *import, const char *folder) {
    const char *path = arena_path(&import->arena, text_of(folder), TEXT(IGNORE_NAME));
    Buffer content = {0};
    Buffer cause = {0};
    if (!path || !file_read(path, SOURCE_FILE_LIMIT, &content, &cause))
        buffer_clear(&content);
    buffer_free(&cause);

    size_t length_before = content.length;
    for (size_t index = 0; index < import->files.count; index++)
        if (import->files.items[index].is_private)
            add_line_once(&content, import->files.items[index].path);
    if (content.length > length_before || content.failed)
        add_file(import, IGNORE_NAME, &content);
    buffer_free(&content);
}

// The manifest comes last, so that a write which fails leaves no suite that looks whole.
static void add_settings(Import *import, const char *folder) {
    for (size_t index = 0; index < import->environments.count; index++) {
        Buffer content = {0};
        buffer_add_environment_file(&content, import->environments.items[index]);
        add_file(import, import->environments.items[index]->path, &content);
    }
    if (import->credentials.count > 0) {
        Buffer content = {0};
        buffer_add_credentials(&content, import);
        add_file(import, CREDENTIALS_NAME, &content);
    }
    add_ignore_file(import, folder);
    Buffer manifest = {0};
    buffer_add_manifest(&manifest, import);
    add_file(import, MANIFEST_NAME, &manifest);
}

static bool check_place(Arena *arena, const char *folder, const ImportFile *file, bool force, Buffer *error) {
    Text inner_folder = path_directory(text_of(file->path));
    const char *parent = arena_path(arena, text_of(folder), inner_folder);
    const char *path = arena_path(arena, text_of(folder), text_of(file->path));
    if (!parent || !path)
        return fail_out_of_memory(error);

    // A link would lead out of the folder.
    struct stat status;
    if (inner_folder.length > 0 && lstat(parent, &status) == 0 && !S_ISDIR(status.st_mode))
        return fail_with(error, "cannot write %s: %s is %s", path, parent,
                         S_ISLNK(status.st_mode) ? "a link" : "not a folder");
    if (lstat(path, &status) != 0)
        return true;
    if (!force)
        return fail_with(error, "%s already exists (use --force to overwrite)", path);
    bool can_be_replaced = S_ISREG(status.st_mode) || S_ISLNK(status.st_mode);
    return can_be_replaced || fail_with(error, "cannot write %s: it is not a regular file", path);
}

// The file is new, so that nobody has it open and it never has a wider mode.
static bool write_private(const char *path, Text content, Buffer *error) {
    if (unlink(path) != 0 && errno != ENOENT)
        return fail_with_errno(error, errno);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (descriptor < 0)
        return fail_with_errno(error, errno);
    int problem = descriptor_write(descriptor, content) ? 0 : errno;
    if (close(descriptor) != 0 && !problem)
        problem = errno;
    return !problem || fail_with_errno(error, problem);
}

static bool write_content(const char *path, const ImportFile *file, Buffer *cause) {
    Buffer content = {0};
    bool ok = !file->source || file_read(file->source, IMPORT_COPY_LIMIT, &content, cause);
    Text bytes = file->source ? buffer_text(&content) : file->content;
    ok = ok && (file->is_private ? write_private(path, bytes, cause) : file_replace(path, bytes, cause));
    buffer_free(&content);
    return ok;
}

static bool write_file(Arena *arena, const char *folder, const ImportFile *file, Buffer *error) {
    const char *path = arena_path(arena, text_of(folder), text_of(file->path));
    if (!path)
        return fail_out_of_memory(error);
    Buffer cause = {0};
    bool ok = directory_create(path_directory(text_of(path)), &cause) && write_content(path, file, &cause);
    if (!ok)
        fail_with(error, "cannot write %s: %s", path, error_message(&cause));
    buffer_free(&cause);
    return ok;
}

bool import_write_suite(Import *import, const char *folder, bool force, Buffer *error) {
    add_settings(import, folder);
    if (import->arena.failed)
        return fail_out_of_memory(error);

    for (size_t index = 0; index < import->files.count; index++)
        if (!check_place(&import->arena, folder, &import->files.items[index], force, error))
            return false;
    for (size_t index = 0; index < import->files.count; index++)
        if (!write_file(&import->arena, folder, &import->files.items[index], error))
            return false;
    return true;
}

static void add_declaration(Buffer *out, const ImportVariable *variable) {
    buffer_printf(out, "let %s = ", variable->name);
    if (variable->has_value)
        buffer_add_data_literal(out, &variable->value, 0);
    else if (variable->is_credential && !name_is_sensitive(text_of(variable->from_env), NAME_OF_SETTING))
        buffer_printf(out, "secret(env(\"%s\"))", variable->from_env);
    else
        buffer_printf(out, "env(\"%s\")", variable->from_env);
    buffer_add_string(out, ";\n");
}

bool import_as_script(const Import *import, Buffer *out) {
    if (import->files.count != 1 || import->test_count != 1 || import->environments.count > 0)
        return false;

    // The variables go below the script's own `//!` lines.
    Text script = import->files.items[0].content;
    while (text_starts_with(script, TEXT("//!")) || text_starts_with(script, TEXT("\n"))) {
        size_t end = text_find(script, TEXT("\n"));
        size_t length = end == TEXT_NOT_FOUND ? script.length : end + 1;
        buffer_add(out, text_slice(script, 0, length));
        script = text_slice(script, length, script.length);
    }
    for (size_t index = 0; index < import->suite.list.count; index++)
        add_declaration(out, import->suite.list.items[index]);
    buffer_add_string(out, import->suite.list.count > 0 ? "\n" : "");
    buffer_add(out, script);
    return true;
}
