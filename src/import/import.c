#include "import/import.h"

#include "base/utf8.h"
#include "data/json_writer.h"
#include "import/credentials.h"
#include "secrets/secrets.h"

#include <ctype.h>

enum { LONGEST_FILE_NAME = 80 };

// The real environment wins over `.env`, so a variable such as `user` must not be read from one of these.
static const char *const system_variables[] = {
    "ALL_PROXY", "CI",   "DISPLAY",  "EDITOR",  "HOME", "HOST", "HOSTNAME", "HTTPS_PROXY", "HTTP_PROXY",
    "LANG",      "MAIL", "LANGUAGE", "LOGNAME", "NAME", "PATH", "NO_PROXY", "PWD",         "SHELL",
    "TEMP",      "TERM", "TMP",      "TMPDIR",  "TZ",   "UID",  "USER",     "USERNAME"};

static void scope_free(ImportScope *scope) {
    LIST_FREE(&scope->list);
    table_free(&scope->by_name);
}

void import_free(Import *import) {
    scope_free(&import->suite);
    for (size_t index = 0; index < import->environments.count; index++)
        scope_free(import->environments.items[index]);
    LIST_FREE(&import->environments);
    LIST_FREE(&import->files);
    LIST_FREE(&import->credentials);
    LIST_FREE(&import->gaps);
    Table *tables[] = {&import->paths,       &import->identifiers,      &import->environment_names,
                       &import->shell_names, &import->source_names,     &import->copies,
                       &import->values,      &import->secret_variables, &import->credential_values};
    for (size_t index = 0; index < COUNT_OF(tables); index++)
        table_free(tables[index]);
    if (import->secrets)
        secrets_destroy(import->secrets);
    arena_free(&import->arena);
}

static void remember(Import *import, Table *table, Text key, const void *value) {
    key = arena_text(&import->arena, key);
    if (!key.bytes || !value || !table_put(table, key, (void *)value))
        import->arena.failed = true;
}

// Takes the first of "STEMending", "STEM-2ending" and so on that `taken` lacks. Each name there has the last
// number that was tried after it, so that many of one name cost no more than as many different ones.
static const char *claim(Import *import, Table *taken, Text stem, char separator, Text ending) {
    Buffer name = {0};
    size_t *last_number = NULL;
    for (;;) {
        buffer_clear(&name);
        buffer_add(&name, stem);
        if (last_number)
            buffer_printf(&name, "%c%zu", separator, ++*last_number);
        buffer_add(&name, ending);

        Text key = buffer_text(&name);
        if (taken == &import->paths)
            key = arena_lower_case(&import->arena, key);
        if (name.failed || !key.bytes)
            break;
        size_t *found = table_get(taken, key);
        if (!found) {
            remember(import, taken, key, arena_copy(&import->arena, &(size_t){1}, 1, sizeof(size_t)));
            break;
        }
        if (!last_number)
            last_number = found;
    }
    return code_of_buffer(import, &name);
}

// Letters and digits of any script stay. A run of anything else is one `-`, so no name can leave its folder,
// hide, or mean something to a shell or a pattern.
static void add_file_name(Buffer *out, Text name) {
    size_t start = out->length;
    char separator = 0;
    for (size_t offset = 0; offset < name.length && out->length - start < LONGEST_FILE_NAME;) {
        uint32_t character = utf8_next(name, &offset);
        bool is_foreign_letter =
            character >= 0xC0 && character != UTF8_REPLACEMENT && !character_is_invisible(character);
        if (!is_foreign_letter && !(character < 0x80 && (isalnum((int)character) || character == '_'))) {
            separator = character == '.' && !separator ? '.' : '-';
            continue;
        }
        if (separator && out->length > start)
            buffer_add_byte(out, separator);
        buffer_add_character(out, character);
        separator = 0;
    }
    if (out->length == start)
        buffer_add_string(out, "unnamed");
}

const char *import_claim_path(Import *import, const char *folder, Text name, Text extension) {
    Buffer stem = {0};
    buffer_printf(&stem, "%s/", folder);
    add_file_name(&stem, without_credentials(import, name));
    Buffer ending = {0};
    if (extension.length > 0) {
        buffer_add_byte(&ending, '.');
        add_file_name(&ending, extension);
    }

    const char *path = claim(import, &import->paths, buffer_text(&stem), '-', buffer_text(&ending));
    import->arena.failed |= stem.failed || ending.failed;
    buffer_free(&stem);
    buffer_free(&ending);
    return path;
}

static void add_file(Import *import, ImportFile file) {
    file.content = arena_text(&import->arena, file.content);
    import->arena.failed |= !LIST_PUSH(&import->files, file);
}

void import_add_test(Import *import, Text name, Text script) {
    import->test_count++;
    const char *path = import_claim_path(import, "tests", name, TEXT("snag"));
    add_file(import, (ImportFile){path, script, .is_test = true});
}

void import_add_module(Import *import, const char *name, Text source) {
    if (!table_get(&import->paths, text_of(code_printf(import, "lib/%s.snag", name))))
        add_file(import, (ImportFile){import_claim_path(import, "lib", text_of(name), TEXT("snag")), source});
}

const char *import_fresh_name(Import *import, Text hint) {
    Buffer stem = {0};
    buffer_add_identifier(&stem, hint);
    const char *name = claim(import, &import->identifiers, buffer_text(&stem), '_', TEXT(""));
    import->arena.failed |= stem.failed;
    buffer_free(&stem);
    return name;
}

void import_reserve_name(Import *import, const char *identifier) {
    if (!table_get(&import->identifiers, text_of(identifier)))
        claim(import, &import->identifiers, text_of(identifier), '_', TEXT(""));
}

const char *import_variable_name(Import *import, Text source_name) {
    const char *name = table_get(&import->source_names, source_name);
    if (!name) {
        name = import_fresh_name(import, source_name);
        remember(import, &import->source_names, source_name, name);
    }
    return name;
}

const char *import_kept_variable_name(Import *import, Text source_name) {
    if (is_identifier(source_name) && !table_get(&import->source_names, source_name)) {
        const char *name = claim(import, &import->identifiers, source_name, '_', TEXT(""));
        remember(import, &import->source_names, source_name, name);
    }
    return import_variable_name(import, source_name);
}

static void make_upper_case(Buffer *out) {
    for (size_t index = 0; index < out->length; index++)
        out->bytes[index] = (char)toupper((unsigned char)out->bytes[index]);
}

ImportScope *import_add_environment(Import *import, Text name) {
    ImportScope *scope = ARENA_NEW(&import->arena, ImportScope, 1);
    if (!scope || !LIST_PUSH(&import->environments, scope)) {
        import->arena.failed = true;
        return NULL;
    }
    scope->path = import_claim_path(import, "environments", name, TEXT("toml"));

    Buffer prefix = {0};
    name = without_credentials(import, name);
    if (has_latin_letter(name))
        buffer_add_identifier(&prefix, name);
    else
        buffer_printf(&prefix, "env%zu", import->environments.count);
    buffer_add_byte(&prefix, '_');
    make_upper_case(&prefix);
    scope->prefix = code_of_buffer(import, &prefix);
    return scope;
}

// NULL when memory runs out.
static ImportVariable *variable_in(Import *import, ImportScope *scope, const char *identifier) {
    ImportVariable *variable = table_get(&scope->by_name, text_of(identifier));
    if (variable)
        return variable;
    variable = ARENA_NEW(&import->arena, ImportVariable, 1);
    const char *name = arena_string(&import->arena, identifier);
    if (!variable || !name || !LIST_PUSH(&scope->list, variable)) {
        import->arena.failed = true;
        return NULL;
    }
    variable->name = name;
    remember(import, &scope->by_name, text_of(name), variable);
    return variable;
}

static const char *claim_environment_name(Import *import, const ImportScope *scope, const char *identifier) {
    Buffer stem = {0};
    buffer_printf(&stem, "%s%s", scope->prefix ? scope->prefix : "", identifier);
    make_upper_case(&stem);
    const char *name = code_of_buffer(import, &stem);
    for (size_t index = 0; name && index < COUNT_OF(system_variables); index++)
        if (strcmp(name, system_variables[index]) == 0)
            name = arena_printf(&import->arena, "API_%s", name);
    return name ? claim(import, &import->environment_names, text_of(name), '_', TEXT("")) : "";
}

static void store_credential(Import *import, const ImportScope *scope, ImportVariable *variable, Text value) {
    variable->has_value = false;
    variable->is_credential = true;
    variable->from_env = claim_environment_name(import, scope, variable->name);
    ImportCredential credential = {variable->from_env, arena_text(&import->arena, value)};
    import->arena.failed |= !LIST_PUSH(&import->credentials, credential);

    Secrets *secrets = import_secrets(import);
    if (secrets && value.length <= SECRET_SIZE_LIMIT)
        import->arena.failed |= !secrets_add_inferred(secrets, TEXT("password"), value);
}

static void write_json(Import *import, JsonWriter *writer, const Data *value) {
    if (value->type == DATA_TABLE) {
        json_open_object(writer);
        for (size_t index = 0; index < value->table.count; index++) {
            json_write_key(writer, value->table.members[index].key);
            write_json(import, writer, &value->table.members[index].value);
        }
        json_close_object(writer);
    } else if (value->type == DATA_ARRAY) {
        json_open_array(writer);
        for (size_t index = 0; index < value->array.count; index++)
            write_json(import, writer, &value->array.items[index]);
        json_close_array(writer);
    } else if (value->type == DATA_STRING) {
        json_write_text(writer, value->text);
    } else {
        const char *text = data_scalar_text(&import->arena, value);
        json_write_raw(writer, text_of(text && value->type != DATA_NULL ? text : "null"));
    }
}

// The value as `.env` would hold it. A list or a table is JSON there.
static Text as_text(Import *import, const Data *value) {
    if (value->type == DATA_STRING)
        return value->text;
    Buffer json = {0};
    write_json(import, &(JsonWriter){.out = &json}, value);
    return text_of(code_of_buffer(import, &json));
}

void import_set_variable(Import *import, ImportScope *scope, const char *identifier, Data value,
                         bool is_secret) {
    ImportVariable *variable = variable_in(import, scope, identifier);
    if (!variable)
        return;
    if (value.type == DATA_NULL)
        value = (Data){.type = DATA_STRING, .text = TEXT("")};

    Text text = as_text(import, &value);
    bool is_sensitive = is_secret || import_is_secret_variable(import, text_of(identifier)) ||
                        is_credential(text_of(identifier), NAME_OF_VARIABLE, text) ||
                        holds_credential(import, text, KNOWN_BY_NAME_TOO);
    if (is_sensitive && can_be_moved(text))
        store_credential(import, scope, variable, text);
    else
        *variable = (ImportVariable){variable->name, value, .has_value = true};
}

void import_need_variable(Import *import, const char *identifier) {
    ImportVariable *variable = variable_in(import, &import->suite, identifier);
    if (variable && !variable->has_value && !variable->from_env)
        variable->from_env = claim_environment_name(import, &import->suite, identifier);
}

const char *import_environment_variable(Import *import, Text name) {
    const char *identifier = table_get(&import->shell_names, name);
    if (identifier)
        return identifier;
    identifier = import_fresh_name(import, name);
    remember(import, &import->shell_names, name, identifier);
    ImportVariable *variable = variable_in(import, &import->suite, identifier);
    if (variable)
        variable->from_env = claim(import, &import->environment_names, name, '_', TEXT(""));
    return identifier;
}

const char *import_add_value(Import *import, Text hint, Text value) {
    const char *identifier = table_get(&import->values, value);
    if (identifier)
        return identifier;
    identifier = import_fresh_name(import, hint);
    remember(import, &import->values, value, identifier);
    import_set_variable(import, &import->suite, identifier, (Data){DATA_STRING, .text = value}, false);
    return identifier;
}

// `admin_login_password` says more than `password_5`.
static Text distinct_hint(Import *import, Text hint) {
    enum { LONGEST_SUBJECT = 30 };
    Buffer plain = {0};
    buffer_add_identifier(&plain, hint);
    bool is_taken = table_get(&import->identifiers, buffer_text(&plain)) != NULL;
    buffer_free(&plain);
    if (!is_taken || import->subject.length == 0)
        return hint;

    Text subject = without_credentials(import, import->subject);
    subject = text_slice(subject, 0, utf8_offset(subject, LONGEST_SUBJECT));
    Text joined = ARENA_JOIN(&import->arena, subject, TEXT(" "), hint);
    return joined.bytes && has_latin_letter(subject) ? joined : hint;
}

const char *import_add_credential(Import *import, Text hint, Text value) {
    const char *identifier = table_get(&import->credential_values, value);
    if (identifier)
        return identifier;
    identifier = import_fresh_name(import, distinct_hint(import, hint));
    remember(import, &import->credential_values, value, identifier);
    ImportVariable *variable = variable_in(import, &import->suite, identifier);
    if (variable)
        store_credential(import, &import->suite, variable, value);
    return identifier;
}

void import_add_secret_variable(Import *import, Text name) {
    if (!import_is_secret_variable(import, name))
        remember(import, &import->secret_variables, name, "");
}

bool import_is_secret_variable(const Import *import, Text name) {
    return table_get(&import->secret_variables, name) != NULL;
}

Secrets *import_secrets(Import *import) {
    if (!import->secrets)
        import->secrets = secrets_create(&(SecretsOptions){0});
    import->arena.failed |= !import->secrets;
    return import->secrets;
}

void import_add_gap(Import *import, const char *file, uint32_t line, const char *reason) {
    ImportGap gap = {arena_string(&import->arena, file), line, arena_string(&import->arena, reason)};
    import->arena.failed |= !LIST_PUSH(&import->gaps, gap);
}
