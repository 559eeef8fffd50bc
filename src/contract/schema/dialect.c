#include "contract/schema/dialect.h"

#include "contract/schema/uri.h"

static const struct {
    const char *name;
    const char *uri; // without its scheme, since people write either
    Draft draft;
} drafts[] = {
    {"4", "json-schema.org/draft-04/schema", DRAFT_4},
    {"6", "json-schema.org/draft-06/schema", DRAFT_6},
    {"7", "json-schema.org/draft-07/schema", DRAFT_7},
    {"2019-09", "json-schema.org/draft/2019-09/schema", DRAFT_2019_09},
    {"2020-12", "json-schema.org/draft/2020-12/schema", DRAFT_2020_12},
};

static const struct {
    const char *uri; // after `https://json-schema.org/draft/`
    unsigned vocabularies;
} known_vocabularies[] = {
    {"2019-09/vocab/core", 0},
    {"2019-09/vocab/applicator", VOCABULARY_APPLICATOR | VOCABULARY_UNEVALUATED},
    {"2019-09/vocab/validation", VOCABULARY_VALIDATION},
    {"2019-09/vocab/meta-data", 0},
    {"2019-09/vocab/format", 0},
    {"2019-09/vocab/content", 0},
    {"2020-12/vocab/core", 0},
    {"2020-12/vocab/applicator", VOCABULARY_APPLICATOR},
    {"2020-12/vocab/unevaluated", VOCABULARY_UNEVALUATED},
    {"2020-12/vocab/validation", VOCABULARY_VALIDATION},
    {"2020-12/vocab/meta-data", 0},
    {"2020-12/vocab/format-annotation", 0},
    {"2020-12/vocab/format-assertion", VOCABULARY_FORMAT_ASSERTION},
    {"2020-12/vocab/content", 0},
};

Dialect dialect_of_draft(Draft draft, bool openapi) {
    unsigned usual = VOCABULARY_CORE | VOCABULARY_APPLICATOR | VOCABULARY_UNEVALUATED | VOCABULARY_VALIDATION;
    return (Dialect){(uint8_t)draft, (uint8_t)usual, openapi};
}

bool draft_from_name(Text name, Draft *draft) {
    for (size_t index = 0; index < COUNT_OF(drafts); index++) {
        if (text_is(name, drafts[index].name)) {
            *draft = drafts[index].draft;
            return true;
        }
    }
    return false;
}

bool dialect_apply_known(Text uri, Dialect *dialect) {
    if (!uri_take_prefix(&uri, TEXT("https://")) && !uri_take_prefix(&uri, TEXT("http://")))
        return false;
    if (text_ends_with(uri, TEXT("#")))
        uri.length--;

    for (size_t index = 0; index < COUNT_OF(drafts); index++) {
        if (text_is(uri, drafts[index].uri)) {
            *dialect = dialect_of_draft(drafts[index].draft, dialect->openapi);
            return true;
        }
    }
    bool is_openapi = text_starts_with(uri, TEXT("spec.openapis.org/oas/3.")) &&
                      text_find(uri, TEXT("/dialect/")) != TEXT_NOT_FOUND;
    if (is_openapi)
        *dialect = dialect_of_draft(DRAFT_2020_12, true);
    // This one names no draft in particular.
    return is_openapi || text_is(uri, "json-schema.org/schema");
}

// In YAML a version such as `2.0` is a number unless it is quoted.
static bool is_version(const Data *data) {
    return data && (data->type == DATA_STRING || data->type == DATA_FLOAT || data->type == DATA_INTEGER);
}

static bool is_version_3_0(const Data *version) {
    if (version->type == DATA_STRING)
        return text_starts_with(version->text, TEXT("3.0")) || text_is(version->text, "3");
    return version->type == DATA_INTEGER || version->number == 3.0;
}

bool dialect_of_description(const Data *root, Dialect *dialect) {
    const Data *version = data_get(root, "openapi");
    if (!is_version(version) && !is_version(data_get(root, "swagger")))
        return false;
    if (!is_version(version) || is_version_3_0(version)) {
        *dialect = dialect_of_draft(DRAFT_EARLY_OPENAPI, true);
        return true;
    }

    *dialect = dialect_of_draft(DRAFT_2020_12, true);
    const Data *named = data_get(root, "jsonSchemaDialect");
    Dialect chosen = *dialect;
    if (named && named->type == DATA_STRING && dialect_apply_known(named->text, &chosen))
        *dialect = chosen;
    return true;
}

static bool add_vocabulary(Text uri, Dialect *dialect) {
    if (text_starts_with(uri, TEXT("https://spec.openapis.org/oas/3."))) {
        dialect->openapi = true;
        return true;
    }
    if (!uri_take_prefix(&uri, TEXT("https://json-schema.org/draft/")))
        return false;
    for (size_t index = 0; index < COUNT_OF(known_vocabularies); index++) {
        if (text_is(uri, known_vocabularies[index].uri)) {
            dialect->vocabularies |= known_vocabularies[index].vocabularies;
            return true;
        }
    }
    return false;
}

bool dialect_apply_vocabularies(const Data *meta_schema, Dialect *dialect, Buffer *error) {
    const Data *listed = data_get(meta_schema, "$vocabulary");
    if (!listed || listed->type != DATA_TABLE || dialect->draft < DRAFT_2019_09)
        return true;

    dialect->vocabularies = VOCABULARY_CORE;
    for (size_t index = 0; index < listed->table.count; index++) {
        const DataMember *member = &listed->table.members[index];
        bool is_optional = member->value.type == DATA_BOOL && !member->value.boolean;
        if (!add_vocabulary(member->key, dialect) && !is_optional)
            return fail_with(error, "it requires the unknown vocabulary `%s`", member->key.bytes);
    }
    return true;
}
