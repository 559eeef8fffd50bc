// Any text is either entries that setenv would take, and that read back the same once written in quotes, or
// an error that has a place.
#include "data/dotenv.h"
#include "base/utf8.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void require(bool truth) {
    if (!truth)
        abort();
}

static void check_entry(Arena *arena, const DataMember *entry, Buffer *error) {
    Text value = entry->value.text;
    require(entry->key.length > 0 && !strchr(entry->key.bytes, '=') && strlen(value.bytes) == value.length);

    // Expansion can make a value that is too long for a file, or take a name from the environment that no
    // file could have.
    if (value.length > DOTENV_SIZE_LIMIT / 4 || getenv(entry->key.bytes)) // NOLINT(concurrency-mt-unsafe)
        return;

    Buffer line = {0};
    buffer_printf(&line, "%s=\"", entry->key.bytes);
    for (size_t index = 0; index < value.length; index++) {
        if (strchr("\"\\$", value.bytes[index]))
            buffer_add_byte(&line, '\\');
        buffer_add_byte(&line, value.bytes[index]);
    }
    buffer_add_byte(&line, '"');

    Data again;
    Position where;
    Table values = {0};
    require(data_from_dotenv(arena, buffer_text(&line), &values, &again, &where, error));
    table_free(&values);
    require(again.table.count == 1 && text_equals(data_get(&again, entry->key.bytes)->text, value));
    buffer_free(&line);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Text source = {(const char *)bytes, length};
    if (utf8_valid_length(source) < length || length > DOTENV_SIZE_LIMIT / 4)
        return -1;

    Arena arena = {0};
    Buffer error = {0};
    Position where = {0};
    Data table;
    Table values = {0};
    if (data_from_dotenv(&arena, source, &values, &table, &where, &error)) {
        for (size_t index = 0; index < table.table.count; index++)
            check_entry(&arena, &table.table.members[index], &error);
    } else {
        require(where.line > 0 && error.length > 0);
    }
    table_free(&values);
    buffer_free(&error);
    arena_free(&arena);
    return 0;
}
