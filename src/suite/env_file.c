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
    if (text_ends_with(name, TEXT(".toml")))
        return false;
    return text_ends_with(name, TEXT(".env")) || text_starts_with(name, TEXT(".env."));
}

bool dotenv_load(const Document *document, Strings *names) {
    Document file = *document;
    if (!document_read_as(&file, data_from_dotenv))
        return false;

    size_t count = file.root.table.count;
    const char **keys = ARENA_NEW(file.arena, const char *, count);
    if (!keys)
        return fail_out_of_memory(file.error);

    // Nothing is overwritten, so going backwards lets the last of two entries for one name win.
    for (size_t index = count; index-- > 0;) {
        const DataMember *entry = &file.root.table.members[index];
        keys[index] = entry->key.bytes;
        // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread is running.
        if (setenv(entry->key.bytes, entry->value.text.bytes, 0) != 0)
            return fail_out_of_memory(file.error);
    }

    *names = strings_join(file.arena, *names, (Strings){keys, count});
    return !file.arena->failed || fail_out_of_memory(file.error);
}
