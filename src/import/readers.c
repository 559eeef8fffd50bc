#include "import/readers.h"

#include "base/file.h"
#include "import/curl/curl.h"
#include "import/hurl/hurl.h"
#include "import/postman/postman.h"
#include "import/sweep.h"

// A format is a row here, and a name below.
static const ImportReader readers[] = {
    {"hurl", ".hurl", NULL, import_hurl},
    {"curl", ".curl", NULL, import_curl},
    {"postman", NULL, postman_recognises, postman_read},
    {0},
};

const char *const import_format_names[] = {"auto", "curl", "hurl", "postman", NULL};

typedef struct {
    ImportInput input;
    const ImportReader *reader;
} Loaded;

static bool load_text(Import *import, const char *path, ImportInput *input, Buffer *error) {
    bool is_stdin = strcmp(path, "-") == 0;
    if (is_stdin)
        *input = (ImportInput){"<stdin>", TEXT(""), TEXT("request")};
    else
        *input = (ImportInput){path, path_directory(text_of(path)), path_stem(text_of(path))};

    Buffer content = {0};
    Buffer cause = {0};
    bool ok =
        is_stdin ? standard_input_read_source(&content, &cause) : file_read_source(path, &content, &cause);
    if (!ok)
        fail_with(error, "cannot read %s: %s", input->path, error_message(&cause));
    input->text = arena_text(&import->arena, buffer_text(&content));
    buffer_free(&content);
    buffer_free(&cause);
    return ok && (input->text.bytes || fail_out_of_memory(error));
}

static bool load_json(Import *import, ImportInput *input, Buffer *error) {
    Data *json = ARENA_NEW(&import->arena, Data, 1);
    if (!json)
        return fail_out_of_memory(error);
    Buffer cause = {0};
    bool ok = data_from_json(&import->arena, input->text, json, &cause);
    if (!ok)
        fail_with(error, "%s: invalid JSON: %s", input->path, error_message(&cause));
    buffer_free(&cause);
    input->json = json;
    return ok;
}

static const ImportReader *reader_named(const char *name) {
    const ImportReader *reader = readers;
    while (reader->name && strcmp(reader->name, name) != 0)
        reader++;
    return reader->name ? reader : NULL;
}

static bool has_extension(const ImportInput *input, const char *extension) {
    Text path = text_of(input->path);
    size_t length = strlen(extension);
    return path.length >= length &&
           text_equals_ignoring_case(text_slice(path, path.length - length, path.length), text_of(extension));
}

static bool fail_unknown_kind(const ImportInput *input, Buffer *error) {
    fail_with(error, "cannot tell what %s holds; name its format with --from", input->path);
    for (const ImportReader *reader = readers; reader->name; reader++)
        fail_with(error, "%s%s", reader == readers ? " " : ", ", reader->name);
    return false;
}

// By its extension, or by its keys if it is JSON. Anything else can only be commands, as in `notes.txt`.
static bool choose_reader(Import *import, Loaded *loaded, bool is_stdin, Buffer *error) {
    ImportInput *input = &loaded->input;
    bool is_json =
        has_extension(input, ".json") || (is_stdin && text_starts_with(text_trim(input->text), TEXT("{")));
    if (is_json && !load_json(import, input, error))
        return false;

    for (loaded->reader = readers; loaded->reader->name; loaded->reader++) {
        const ImportReader *reader = loaded->reader;
        if (is_json ? reader->recognises && reader->recognises(input->json)
                    : reader->extension && has_extension(input, reader->extension))
            return true;
    }
    bool has_commands = !is_json && (is_stdin || text_find(input->text, TEXT("curl")) != TEXT_NOT_FOUND);
    loaded->reader = has_commands ? reader_named("curl") : NULL;
    return loaded->reader || fail_unknown_kind(input, error);
}

static bool load(Import *import, const char *path, const char *format, Loaded *loaded, Buffer *error) {
    if (!load_text(import, path, &loaded->input, error))
        return false;
    loaded->reader = format ? reader_named(format) : NULL;
    if (!loaded->reader)
        return choose_reader(import, loaded, strcmp(path, "-") == 0, error);
    return !loaded->reader->recognises || load_json(import, &loaded->input, error);
}

// Files from several folders are named from the one that they share: `users/create` and `orders/create`.
static void name_by_folder(ImportInput *inputs, size_t count) {
    size_t shared = inputs[0].directory.length + 1;
    for (size_t index = 0; index < count; index++) {
        size_t length = 0;
        while (length < shared && inputs[index].path[length] &&
               inputs[index].path[length] == inputs[0].path[length])
            length++;
        const char *slash = text_last_byte((Text){inputs[0].path, length}, '/');
        shared = slash ? (size_t)(slash - inputs[0].path) + 1 : 0;
    }
    for (size_t index = 0; index < count; index++) {
        ImportInput *input = &inputs[index];
        if (input->directory.length > shared)
            input->stem = (Text){input->path + shared,
                                 (size_t)(input->stem.bytes - input->path) + input->stem.length - shared};
    }
}

static bool run_readers(Import *import, const Loaded *loaded, size_t loaded_count, Buffer *error) {
    ImportInput *inputs = ARENA_NEW(&import->arena, ImportInput, loaded_count);
    if (!inputs)
        return fail_out_of_memory(error);
    for (const ImportReader *reader = readers; reader->name; reader++) {
        size_t count = 0;
        for (size_t index = 0; index < loaded_count; index++)
            if (loaded[index].reader == reader)
                inputs[count++] = loaded[index].input;
        if (count == 0)
            continue;
        name_by_folder(inputs, count);
        if (!reader->read(import, inputs, count, error))
            return false;
        inputs += count;
    }
    import_sweep(import);
    return !import->arena.failed || fail_out_of_memory(error);
}

// Reads the inputs only to learn their credentials. The real reading then knows each from the start, and
// keeps it out of a comment, a title or a copied file even above the line whose name gives it away.
static bool rehearse(Import *import, const Loaded *loaded, size_t count, Buffer *error) {
    Import rehearsal = {.prints_script = import->prints_script};
    bool ok = run_readers(&rehearsal, loaded, count, error);
    import->secrets = rehearsal.secrets;
    rehearsal.secrets = NULL;
    for (size_t index = 0; index < rehearsal.secret_variables.capacity; index++)
        if (rehearsal.secret_variables.entries[index].value)
            import_add_secret_variable(import, rehearsal.secret_variables.entries[index].key);
    import_free(&rehearsal);
    return ok;
}

bool import_read(Import *import, Strings paths, const char *format, Buffer *error) {
    Loaded *loaded = ARENA_NEW(&import->arena, Loaded, paths.count);
    if (!loaded)
        return fail_out_of_memory(error);
    for (size_t index = 0; index < paths.count; index++)
        if (!load(import, paths.items[index], format, &loaded[index], error))
            return false;
    if (!rehearse(import, loaded, paths.count, error) || !run_readers(import, loaded, paths.count, error))
        return false;
    return import->test_count > 0 || fail_with(error, "there is no request to import");
}
