#include "suite/openapi.h"

#include "suite/document.h"
#include "suite/key_types.h"

// Entries of `allow`

static bool read_kind(KeyReader *reader, const Key *key, const Data *value, void *field) {
    for (const char *const *name = finding_kind_names; *name; name++)
        if (text_is(value->text, *name))
            return key_read_as(reader, key, &key_string, value, field);

    key_fail(reader, value, "`%s` is no kind of finding; the kinds are ", value->text.bytes);
    for (const char *const *name = finding_kind_names; *name; name++)
        buffer_printf(reader->error, "%s%s", *name, name[1] ? ", " : "");
    return false;
}

static bool read_operation(KeyReader *reader, const Key *key, const Data *value, void *field) {
    const char *text = value->text.bytes;
    size_t method_length = strcspn(text, " *");
    bool has_method =
        text[method_length] != '\0' && strcspn(text, "/abcdefghijklmnopqrstuvwxyz") >= method_length;
    if (!has_method)
        return key_fail(reader, value,
                        "write an operation like \"GET /pets/{id}\" or \"* /pets/*\", not `%s`", text);
    return key_read_as(reader, key, &key_string, value, field);
}

static const KeyType key_kind = {ACCEPTS(DATA_STRING), "a string", read_kind};
const KeyType key_operation = {ACCEPTS(DATA_STRING), "a string", read_operation};

static const Key allowance_rows[] = {
    {"kind", &key_kind, KEY_FIELD(Allowance, kind), "The kind of finding, such as body or status"},
    {"operation", &key_operation, KEY_FIELD(Allowance, operation),
     "Such as GET /pets/{id}, with * for any text"},
    {"at", &key_string, KEY_FIELD(Allowance, at), "A dotted path, with * for any text"},
    {0},
};
static const KeyTable allowance_keys = {allowance_rows, "in an entry of `allow`"};

static bool read_allowance(KeyReader *reader, const Key *key, const Data *value, void *field) {
    if (value->table.count == 0)
        return key_fail(reader, value, "an entry of `allow` needs a `kind`, an `operation` or an `at`");
    return key_read_table(reader, key, value, field);
}

static const KeyType key_allowance = {ACCEPTS(DATA_TABLE), "a table, such as { kind = \"status\" }",
                                      read_allowance, &allowance_keys, .constraints = "\"minProperties\": 1"};

static bool read_allowances(KeyReader *reader, const Key *key, const Data *value, void *field) {
    Allowances *list = field;
    list->items = key_read_list(reader, key, value, &(Allowance){0}, sizeof(Allowance), &list->count);
    return list->items != NULL;
}

// The table

static bool read_source(KeyReader *reader, const Key *key, const Data *value, void *field) {
    DescriptionSource *source = field;
    if (value->text.length == 0)
        return key_fail(reader, value, "the path of the OpenAPI description cannot be empty");
    source->is_url = has_http_scheme(value->text);
    return key_read_as(reader, key, source->is_url ? &key_string : &key_path, value,
                       (void *)&source->location);
}

static bool read_base_url(KeyReader *reader, const Key *key, const Data *value, void *field) {
    if (!has_http_scheme(value->text) && !text_starts_with(value->text, TEXT("/")))
        return key_fail(reader, value, "`base_url` must begin with http://, https:// or /");
    return key_read_as(reader, key, &key_string, value, field);
}

static bool read_percentage(KeyReader *reader, const Key *key, const Data *value, void *field) {
    double percent = value->type == DATA_INTEGER ? (double)value->integer : value->number;
    if (!(percent >= 0 && percent <= 100))
        return key_fail(reader, value, "`%s` must be a percentage from 0 to 100", key->name);
    *(double *)field = percent;
    return true;
}

static const KeyType key_source = {ACCEPTS(DATA_STRING), "a string", read_source,
                                   .constraints = "\"minLength\": 1"};
static const KeyType key_base_url = {ACCEPTS(DATA_STRING), "a string", read_base_url,
                                     .constraints = "\"pattern\": \"^(/|[Hh][Tt][Tt][Pp][Ss]?://)\""};
static const KeyType key_allowances = {ACCEPTS(DATA_ARRAY), "an array of tables", read_allowances,
                                       .item = &key_allowance};
static const KeyType key_percentage = {ACCEPTS(DATA_INTEGER) | ACCEPTS(DATA_FLOAT), "a number",
                                       read_percentage, .constraints = "\"minimum\": 0, \"maximum\": 100"};

#define FIELD(member) KEY_FIELD(OpenApiSettings, member)

static const Key openapi_rows[] = {
    {"source", &key_source, FIELD(source), "The path or URL of the description", .alias = "file",
     .required = true},
    {"base_url", &key_base_url, FIELD(base_url),
     "What to check. It stands for the description's own base path."},
    {"allow", &key_allowances, FIELD(allowances), "Findings to accept", .alias = "ignore"},
    {"min_coverage", &key_percentage, FIELD(min_coverage),
     "The percentage of operations that a whole run must call", .alias = "coverage"},
    {0},
};
static const KeyTable openapi_keys = {openapi_rows, "in [openapi]", .shorthand = "source"};

static bool read_openapi(KeyReader *reader, const Key *key, const Data *value, void *field) {
    OpenApiSettings *settings = ARENA_NEW(reader->arena, OpenApiSettings, 1);
    if (!settings)
        return fail_out_of_memory(reader->error);
    settings->manifest = ((const Document *)reader->context)->path;
    *(const OpenApiSettings **)field = settings;
    return key_read_table(reader, key, value, settings);
}

const KeyType key_openapi = {ACCEPTS(DATA_STRING) | ACCEPTS(DATA_TABLE), "a path, a URL or a table",
                             read_openapi, &openapi_keys};
