#include "import/settings.h"

#include "base/shell.h"
#include "import/script.h"
#include "secrets/names.h"

static void add_toml_value(Buffer *out, const Data *value);

static void add_toml_table(Buffer *out, const Data *table) {
    // TOML may not repeat a key, and in data the last one counts.
    Table last_members = {0};
    out->failed |= !find_last_members(table, &last_members);

    const char *separator = " ";
    buffer_add_byte(out, '{');
    for (size_t index = 0; index < table->table.count; index++) {
        const DataMember *member = &table->table.members[index];
        if (table_get(&last_members, member->key) != member)
            continue;
        buffer_add_string(out, separator);
        buffer_add_map_key(out, member->key);
        buffer_add_string(out, " = ");
        add_toml_value(out, &member->value);
        separator = ", ";
    }
    buffer_add_string(out, " }");
    table_free(&last_members);
}

static void add_toml_value(Buffer *out, const Data *value) {
    switch (value->type) {
    case DATA_NULL:
        buffer_add_escaped_literal(out, TEXT(""));
        break;
    case DATA_STRING:
    case DATA_BIG_INTEGER:
        buffer_add_escaped_literal(out, value->text);
        break;
    case DATA_ARRAY:
        buffer_add_byte(out, '[');
        for (size_t index = 0; index < value->array.count; index++) {
            buffer_add_string(out, index > 0 ? ", " : "");
            add_toml_value(out, &value->array.items[index]);
        }
        buffer_add_byte(out, ']');
        break;
    case DATA_TABLE:
        add_toml_table(out, value);
        break;
    default:
        buffer_add_data_literal(out, value, 0);
    }
}

// Names the credentials whose names would not get them masked in a report.
static void add_secrets(Buffer *out, const ImportScope *scope) {
    size_t count = 0;
    for (size_t index = 0; index < scope->list.count; index++) {
        const ImportVariable *variable = scope->list.items[index];
        if (variable->is_credential && !name_is_sensitive(text_of(variable->name), NAME_OF_VARIABLE))
            buffer_printf(out, "%s\"%s\"", count++ == 0 ? "secrets = [" : ", ", variable->name);
    }
    buffer_add_string(out, count > 0 ? "]\n" : "");
}

static void add_heading_once(Buffer *out, const char **heading) {
    if (*heading)
        buffer_printf(out, "%s%s\n", out->length > 0 ? "\n" : "", *heading);
    *heading = NULL;
}

void buffer_add_environment_file(Buffer *out, const ImportScope *scope) {
    add_secrets(out, scope);

    const char *heading = "[variables]";
    for (size_t index = 0; index < scope->list.count; index++) {
        const ImportVariable *variable = scope->list.items[index];
        if (!variable->has_value)
            continue;
        add_heading_once(out, &heading);
        buffer_printf(out, "%s = ", variable->name);
        add_toml_value(out, &variable->value);
        buffer_add_byte(out, '\n');
    }

    heading = "[from_env]";
    for (size_t index = 0; index < scope->list.count; index++) {
        const ImportVariable *variable = scope->list.items[index];
        if (!variable->from_env)
            continue;
        add_heading_once(out, &heading);
        buffer_printf(out, "%s = \"%s\"\n", variable->name, variable->from_env);
    }
}

void buffer_add_manifest(Buffer *out, const Import *import) {
    if (import->title.length > 0) {
        buffer_add_string(out, "title = ");
        buffer_add_escaped_literal(out, import->title);
        buffer_add_byte(out, '\n');
    }
    buffer_add_string(out, "tests = [\"tests/**/*.snag\"]\n");
    if (import->timeout)
        buffer_printf(out, "timeout = \"%s\"\n", import->timeout);
    buffer_add_environment_file(out, &import->suite);
}

static void add_dotenv_value(Buffer *out, Text value) {
    if (shell_word_is_made_of(value, "-_.,:/+=@%")) {
        buffer_add(out, value);
        return;
    }
    if (!memchr(value.bytes, '\'', value.length) && !memchr(value.bytes, '\r', value.length)) {
        buffer_printf(out, "'%.*s'", TEXT_ARGUMENTS(value));
        return;
    }
    buffer_add_byte(out, '"');
    for (size_t index = 0; index < value.length; index++) {
        char byte = value.bytes[index];
        if (byte == '\r')
            buffer_add_string(out, "\\r");
        else
            buffer_printf(out, "%s%c", strchr("\"\\$", byte) ? "\\" : "", byte);
    }
    buffer_add_byte(out, '"');
}

void buffer_add_credentials(Buffer *out, const Import *import) {
    for (size_t index = 0; index < import->credentials.count; index++) {
        buffer_printf(out, "%s=", import->credentials.items[index].name);
        add_dotenv_value(out, import->credentials.items[index].value);
        buffer_add_byte(out, '\n');
    }
}
