#include "import/copies.h"

#include "base/file.h"
#include "base/utf8.h"
#include "import/credentials.h"

#include <ctype.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

// Each credential that is filled in wraps the expression once more.
enum { LARGEST_FILLED_FILE = 256 << 10, MOST_FILLINGS = 8 };

typedef struct {
    const char *path;   // a literal, from the folder of the tests
    const char *filled; // an expression for the text with its credentials, or NULL if it is a plain copy
} Copy;

static bool has_extension_among(Text path, const char *const *extensions) {
    Text name = path_name(path);
    Text extension = text_slice(name, path_stem(name).length, name.length);
    for (; *extensions; extensions++)
        if (text_equals_ignoring_case(extension, text_of(*extensions)))
            return true;
    return false;
}

static bool has_sensitive_column(Text table) {
    Text heading = text_slice(table, 0, text_find(table, TEXT("\n")));
    for (size_t start = 0, end = 0; end <= heading.length; end++) {
        if (end < heading.length && !strchr(",;\t", heading.bytes[end]))
            continue;
        if (name_is_sensitive(text_slice(heading, start, end), NAME_OF_MEMBER))
            return true;
        start = end + 1;
    }
    return false;
}

// Whether it holds credentials that a search of its text would not find.
static bool is_private_by_kind(Text path, Text content) {
    static const char *const key_stores[] = {".jks", ".key", ".keystore", ".p12", ".pfx", ".ppk", NULL};
    static const char *const tables[] = {".csv", ".tsv", NULL};
    return has_extension_among(path, key_stores) ||
           (has_extension_among(path, tables) && has_sensitive_column(content));
}

// Only its stretches of text are searched, and not by name: among other bytes, `pw=` turns up by chance.
static bool binary_holds_credential(Import *import, Text bytes) {
    enum { SHORTEST_STRETCH = 8 };
    for (size_t start = 0, end = 0; start < bytes.length; start = ++end) {
        while (end < bytes.length &&
               (isprint((unsigned char)bytes.bytes[end]) || isspace((unsigned char)bytes.bytes[end])))
            end++;
        if (end - start >= SHORTEST_STRETCH &&
            holds_credential(import, text_slice(bytes, start, end), KNOWN_BY_VALUE))
            return true;
    }
    return false;
}

// Makes `file` the text with placeholders, and returns the code that fills them in. NULL if that cannot be
// done, or would not give back the same text.
static const char *with_placeholders(Import *import, ImportFile *file, const char *path_code, Text content) {
    Template hidden = hide_known(import, hide_in_text(import, template_of_text(&import->arena, content)));
    // `read_text` would drop a byte-order mark.
    const char *code = text_starts_with(content, TEXT("\xEF\xBB\xBF"))
                           ? code_printf(import, "read_bytes(%s).as_string()", path_code)
                           : code_printf(import, "read_text(%s)", path_code);
    Buffer text = {0};
    Table filled = {0};
    bool is_faithful = true;
    for (size_t index = 0; index < hidden.count && is_faithful; index++) {
        Text piece = hidden.pieces[index].text;
        if (!hidden.pieces[index].is_code) {
            buffer_add(&text, piece);
            continue;
        }
        const char *placeholder = code_printf(import, "{{%s}}", piece.bytes);
        buffer_add_string(&text, placeholder);
        if (table_get(&filled, piece))
            continue;
        import->arena.failed |= !table_put(&filled, piece, file);
        is_faithful =
            filled.count <= MOST_FILLINGS && text_find(content, text_of(placeholder)) == TEXT_NOT_FOUND;
        code = code_printf(import, "join(%s.split(\"%s\"), %s)", code, placeholder, piece.bytes);
    }

    is_faithful &= filled.count > 0;
    if (is_faithful)
        *file = (ImportFile){file->path, arena_text(&import->arena, buffer_text(&text))};
    import->arena.failed |= text.failed;
    buffer_free(&text);
    table_free(&filled);
    return is_faithful ? code : NULL;
}

// NULL if the file cannot be read.
static const Copy *make_copy(Import *import, const char *source) {
    Buffer bytes = {0};
    Buffer cause = {0};
    bool is_read = file_read(source, IMPORT_COPY_LIMIT, &bytes, &cause);
    import->arena.failed |= bytes.failed;
    buffer_free(&cause);
    Copy *copy = is_read ? ARENA_NEW(&import->arena, Copy, 1) : NULL;
    if (!copy) {
        buffer_free(&bytes);
        return NULL;
    }

    Text name = path_name(text_of(source));
    Text stem = path_stem(name);
    ImportFile file = {
        import_claim_path(import, "files", stem, text_slice(name, stem.length + 1, name.length)),
        .source = source};
    copy->path = code_of_text(import, text_of(code_printf(import, "../%s", file.path)));

    Text content = buffer_text(&bytes);
    bool is_text =
        utf8_valid_length(content) == content.length && !memchr(content.bytes, '\0', content.length);
    if (is_private_by_kind(name, content)) {
        file.is_private = true;
    } else if (!is_text) {
        file.is_private = binary_holds_credential(import, content);
    } else if (holds_credential(import, content, KNOWN_BY_NAME_TOO)) {
        if (content.length <= LARGEST_FILLED_FILE)
            copy->filled = with_placeholders(import, &file, copy->path, content);
        file.is_private = !copy->filled;
    }
    buffer_free(&bytes);

    import->arena.failed |=
        !LIST_PUSH(&import->files, file) || !table_put(&import->copies, text_of(source), copy);
    return copy;
}

const char *code_of_file(Import *import, const ImportInput *input, Text path, FileForm form) {
    if (path.length == 0 || memchr(path.bytes, '\0', path.length))
        return NULL;
    const char *source = arena_path(&import->arena, input->directory, path);
    struct stat status;
    if (!source || stat(source, &status) != 0 || !S_ISREG(status.st_mode))
        return NULL;

    Copy in_place = {code_of_text(import, text_of(source))};
    const Copy *copy = import->prints_script ? &in_place : table_get(&import->copies, text_of(source));
    if (!copy)
        copy = make_copy(import, source);
    if (!copy)
        return NULL;
    if (copy->filled)
        return code_printf(import, "%s%s", copy->filled, form == FILE_AS_BYTES ? ".to_blob()" : "");
    return code_of_reading(import, copy->path, form);
}

const char *code_of_reading(Import *import, const char *path_code, FileForm form) {
    return code_printf(import, "%s(%s)", form == FILE_AS_BYTES ? "read_bytes" : "read_text", path_code);
}

const char *path_left_in_place(Import *import, Text directory, Text path) {
    const char *joined = arena_path(&import->arena, directory, path);
    char working[PATH_MAX];
    if (joined && !import->prints_script && getcwd(working, sizeof working))
        joined = arena_path(&import->arena, text_of(working), text_of(joined));
    return joined ? joined : "";
}
