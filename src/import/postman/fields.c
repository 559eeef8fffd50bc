#include "import/postman/collection.h"

Text field_text(Import *import, const Data *table, const char *key) {
    const Data *value = data_get(table, key);
    if (value && value->type == DATA_STRING)
        return value->text;
    const char *text = value ? data_scalar_text(&import->arena, value) : NULL;
    return text_of(text ? text : "");
}

DataList field_list(const Data *table, const char *key) {
    const Data *value = data_get(table, key);
    return value && value->type == DATA_ARRAY ? data_as_list(value) : (DataList){0};
}

bool is_true(const Data *value) {
    return value && value->type == DATA_BOOL && value->boolean;
}

bool field_is_true(const Data *table, const char *key) {
    return is_true(data_get(table, key));
}

bool is_disabled(const Data *entry) {
    return field_is_true(entry, "disabled") ||
           (data_get(entry, "enabled") && !field_is_true(entry, "enabled"));
}

const Data *unwrapped(const Data *json, const char *key) {
    const Data *inner = data_get(json, key);
    return inner && inner->type == DATA_TABLE ? inner : json;
}
