#include "suite/cases.h"

#include "base/file.h"
#include "data/csv.h"
#include "suite/key_types.h"

// The separator that the file's name suggests, or NUL for JSON.
static char usual_separator(const char *path) {
    const char *extension = strrchr(path, '.');
    if (extension && text_equals_ignoring_case(text_of(extension), TEXT(".csv")))
        return ',';
    if (extension && text_equals_ignoring_case(text_of(extension), TEXT(".tsv")))
        return '\t';
    return '\0';
}

static bool parse_cases(Cases *cases, Text source, Buffer *cause) {
    Arena *arena = cases->document->arena;
    char separator = usual_separator(cases->file);
    cases->is_sheet = separator != '\0';
    if (cases->is_sheet)
        return data_from_csv(arena, source, separator, &cases->array, cause);
    return data_from_json(arena, source, &cases->array, cause);
}

static bool read_cases_file(const Document *document, Cases *cases) {
    Buffer source = {0};
    Buffer cause = {0};
    bool was_read =
        file_read_source(cases->file, &source, &cause) && parse_cases(cases, buffer_text(&source), &cause);
    if (!was_read)
        document_fail(document, cases->position, "cannot read cases from %s: %s", cases->file,
                      error_message(&cause));
    buffer_free(&source);
    buffer_free(&cause);

    if (was_read && cases->array.type != DATA_ARRAY)
        return document_fail(document, cases->position, "the cases in %s must be an array of objects",
                             cases->file);
    return was_read;
}

static bool read_cases(KeyReader *reader, const Key *key, const Data *value, void *field) {
    Cases *cases = field;
    *cases = (Cases){.document = reader->context, .position = value->position, .array = *value};
    if (value->type == DATA_STRING)
        return key_read_as(reader, key, &key_path, value, (void *)&cases->file);
    return check_finite(reader, value);
}

static const KeyType one_case = {ACCEPTS(DATA_TABLE)};

const KeyType key_cases = {
    ACCEPTS(DATA_ARRAY) | ACCEPTS(DATA_STRING),
    "an array of tables, or the path of a JSON, CSV or TSV file",
    read_cases,
    .item = &one_case,
    .constraints = "\"minLength\": 1, \"minItems\": 1",
};

Document case_place(const Cases *cases, size_t index, Position *where) {
    Document document = *cases->document;
    *where = cases->array.array.items[index].position;
    if (cases->is_sheet) {
        document.kind = "cases file";
        document.path = cases->file;
    } else if (cases->file) {
        *where = cases->position;
    }
    return document;
}

static bool fail_case(const Cases *cases, size_t index, const char *problem) {
    Position where;
    Document document = case_place(cases, index, &where);
    if (cases->file)
        return document_fail(&document, where, "case %zu in %s %s", index + 1, cases->file, problem);
    return document_fail(&document, where, "case %zu %s", index + 1, problem);
}

// A sheet cannot leave out a row's `name`, but only leave it empty.
static const Data *name_of_case(const Cases *cases, const Data *entry) {
    const Data *name = data_get(entry, "name");
    if (!name || name->type == DATA_NULL)
        return NULL;
    return cases->is_sheet && name->text.length == 0 ? NULL : name;
}

static bool read_label(const Document *document, const Cases *cases, size_t index, const char **label) {
    const Data *entry = &cases->array.array.items[index];
    if (entry->type != DATA_TABLE)
        return fail_case(cases, index, cases->file ? "must be an object" : "must be a table");

    const Data *name = name_of_case(cases, entry);
    if (name)
        *label = data_scalar_text(document->arena, name);
    else
        *label = arena_printf(document->arena, "%zu", index + 1);

    if (document->arena->failed)
        return fail_out_of_memory(document->error);
    if (!*label)
        return fail_case(cases, index, "has a `name` that is not a string, a number or a bool");
    if (name && name->type == DATA_STRING && strlen(*label) != name->text.length)
        return fail_case(cases, index, "has a NUL character in its `name`");
    return true;
}

bool cases_load(Cases *cases, Inputs *inputs) {
    const Document *document = cases->document;
    if (cases->file) {
        inputs_add(inputs, cases->file, INPUT_CASES);
        if (!read_cases_file(document, cases))
            return false;
    }
    if (cases->array.array.count == 0)
        return document_fail(document, cases->position, "%s has no cases, so the test would never run",
                             cases->file ? cases->file : "`cases`");

    cases->labels = ARENA_NEW(document->arena, const char *, cases->array.array.count);
    if (!cases->labels)
        return fail_out_of_memory(document->error);
    for (size_t index = 0; index < cases->array.array.count; index++)
        if (!read_label(document, cases, index, &cases->labels[index]))
            return false;
    return true;
}

Layer case_layer(const Cases *cases, size_t index) {
    return (Layer){&cases->array.array.items[index], cases->file ? cases->file : cases->document->path,
                   .is_verbatim = cases->is_sheet};
}
