#include "suite/env_file.h"

#include "base/file.h"
#include "data/dotenv.h"
#include "suite/from_env.h"
#include "suite/key_types.h"

static bool read_harness_switch(KeyReader *reader, const Key *key, const Data *value, void *field) {
    (void)reader;
    (void)key;
    *(bool *)field = !value->boolean;
    return true;
}

static const KeyType key_harness_switch = {ACCEPTS(DATA_BOOL), "true or false in an environment file",
                                           read_harness_switch};

#define FIELD(member) KEY_FIELD(Overlay, member)

static const Key env_file_rows[] = {
    {"variables", &key_variables, FIELD(variables), "Variables that override those of each suite",
     .alias = "vars"},
    {"from_env", &key_from_env, FIELD(variables),
     "Variables that take their values from the environment variables named here"},
    {"http", &key_http, FIELD(http), "Client settings that override those of each suite"},
    {"secrets", &key_strings, FIELD(secrets), "More names whose values are masked"},
    {"not_secret", &key_strings, FIELD(not_secret), "More names and values that only look secret"},
    {"harness", &key_harness_switch, FIELD(skips_harness),
     "With false, no harness is started: the service is already up"},
    {0},
};

const KeyTable env_file_keys = {env_file_rows, "at the top level"};

bool is_dotenv_path(const char *path) {
    Text name = path_name(text_of(path));
    const char *dot = text_last_byte(name, '.');
    Text extension = text_of(dot ? dot : "");
    if (text_equals_ignoring_case(extension, TEXT(".toml")))
        return false;
    return text_equals_ignoring_case(extension, TEXT(".env")) ||
           text_starts_with_ignoring_case(name, TEXT(".env."));
}

static bool keep_source(Arena *arena, Text source, Data *root, Position *where, Buffer *error) {
    (void)where;
    *root = (Data){.type = DATA_STRING, .text = arena_text(arena, source)};
    return !arena->failed || fail_out_of_memory(error);
}

bool dotenv_read(const Document *document, Table *values, Strings *names) {
    Document file = *document;
    if (!document_read_as(&file, keep_source))
        return false;

    Data entries = {0};
    Position where = {0};
    Buffer cause = {0};
    bool was_read = data_from_dotenv(file.arena, file.root.text, values, &entries, &where, &cause) ||
                    document_fail(&file, where, "%s", error_message(&cause));
    buffer_free(&cause);
    if (!was_read)
        return false;

    size_t count = entries.table.count;
    const char **keys = ARENA_NEW(file.arena, const char *, count);
    for (size_t index = 0; keys && index < count; index++)
        keys[index] = entries.table.members[index].key.bytes;
    if (keys)
        *names = strings_join(file.arena, *names, (Strings){keys, count});
    return !file.arena->failed || fail_out_of_memory(file.error);
}

bool dotenv_export(const Table *values, Strings names, Buffer *error) {
    for (size_t index = 0; index < names.count; index++) {
        const char *name = names.items[index];
        // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread is running.
        if (setenv(name, table_get(values, text_of(name)), 0) != 0)
            return fail_out_of_memory(error);
    }
    return true;
}
