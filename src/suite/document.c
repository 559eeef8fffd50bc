#include "suite/document.h"

#include "base/file.h"
#include "data/toml.h"

#include <errno.h>

void document_blame(const Document *document, Position where) {
    *document->blame = (Blame){document->path, where, document->error->length};
}

bool document_fail(const Document *document, Position where, const char *format, ...) {
    buffer_printf(document->error, "parsing %s %s: ", document->kind, document->path);
    if (where.line > 0)
        buffer_printf(document->error, "line %u, column %u: ", where.line, where.column);
    document_blame(document, where);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(document->error, format, arguments);
    va_end(arguments);
    return false;
}

static bool parse_as(Document *document, Text source, DataParser *parse) {
    const char *plain_path = arena_path(document->arena, TEXT(""), text_of(document->path));
    if (!plain_path)
        return fail_out_of_memory(document->error);
    document->directory = path_directory(text_of(plain_path));

    Buffer cause = {0};
    Position where = {0};
    bool parsed = parse(document->arena, source, &document->root, &where, &cause);
    if (!parsed)
        document_fail(document, where, "%s", error_message(&cause));
    buffer_free(&cause);
    return parsed;
}

bool document_parse(Document *document, Text source) {
    return parse_as(document, source, data_from_toml);
}

bool document_read_as(Document *document, DataParser *parse) {
    Buffer source = {0};
    Buffer cause = {0};
    bool ok = false;
    if (file_read_source(document->path, &source, &cause)) {
        ok = parse_as(document, buffer_text(&source), parse);
    } else if (errno == EILSEQ || errno == EFBIG) {
        document_fail(document, (Position){0}, "%s", error_message(&cause));
    } else {
        fail_with(document->error, "cannot read %s %s: %s", document->kind, document->path,
                  error_message(&cause));
    }

    buffer_free(&source);
    buffer_free(&cause);
    return ok;
}

bool document_read(Document *document) {
    if (document_read_as(document, data_from_toml))
        return true;
    Text path = text_of(document->path);
    if (text_ends_with(path, TEXT(".json")) || text_ends_with(path, TEXT(".hurl")))
        fail_with(document->error,
                  "\nsnag reads TOML here. `snag import` converts the files of Postman and Hurl.");
    return false;
}

static KeyReader start_reading(const Document *document, Buffer *cause) {
    return (KeyReader){.arena = document->arena,
                       .directory = document->directory,
                       .error = cause,
                       .top_keys = document->top_keys,
                       .context = document};
}

// Gives a failure its file and place, and frees the cause.
static bool finish_reading(const Document *document, const KeyReader *reader, bool was_read) {
    if (!was_read && document->arena->failed)
        fail_out_of_memory(document->error);
    else if (!was_read)
        document_fail(document, reader->where, "%s", error_message(reader->error));

    buffer_free(reader->error);
    return was_read;
}

bool document_read_keys(const Document *document, const KeyTable *keys, const Data *table, void *target) {
    Buffer cause = {0};
    KeyReader reader = start_reading(document, &cause);
    bool was_read = keys_read(&reader, keys, table, target);
    return finish_reading(document, &reader, was_read);
}

bool document_read_key(const Document *document, const Key *key, const Data *value, void *target) {
    Buffer cause = {0};
    KeyReader reader = start_reading(document, &cause);
    bool was_read = key_read(&reader, key, value, target);
    return finish_reading(document, &reader, was_read);
}
