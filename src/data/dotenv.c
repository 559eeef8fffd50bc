// The format has no standard. This reads what shells, Docker Compose and the dotenv libraries have in common:
//
//     export A=plain text   # a comment needs a space before it
//     B='as it stands, over any number of lines'
//     C="with the escapes \n \r \t \" \\ and \$"
//     D=${A}/${E:-a default}/$A
//
// Where they disagree in a way that would silently give another value, as on backticks or a `${NAME}` that is
// not set, it refuses. A `$` that begins the name of nothing that is set is plain text, as in `pa$word`.
#include "data/dotenv.h"

#include "base/list.h"

#include <ctype.h>
#include <stdlib.h>

#define KEEP_ADVICE "to keep the text as it stands, put the value in 'single quotes'"

typedef struct {
    Text source;
    size_t offset;
    Buffer value; // of the entry being read
    LIST(DataMember) entries;
    Table *values;
    size_t escape_end; // the offset after the latest escape in double quotes
    size_t expanded;   // how many bytes have been taken from other values
    Arena *arena;
    Position *where;
    Buffer *error;
} Reader;

// NUL at the end of the source, which holds none.
static char peek(const Reader *reader) {
    if (reader->offset >= reader->source.length)
        return '\0';
    return reader->source.bytes[reader->offset];
}

static bool looks_at(const Reader *reader, Text wanted) {
    return text_starts_with(text_slice(reader->source, reader->offset, reader->source.length), wanted);
}

static bool is_space(char byte) {
    return byte == ' ' || byte == '\t';
}

static bool is_line_end(char byte) {
    return byte == '\n' || byte == '\r' || byte == '\0';
}

static void skip_spaces(Reader *reader) {
    while (is_space(peek(reader)))
        reader->offset++;
}

static void skip_to_line_end(Reader *reader) {
    while (!is_line_end(peek(reader)))
        reader->offset++;
}

static bool refuse(const Reader *reader, size_t offset, const char *cause) {
    *reader->where = position_at(reader->source, offset);
    return fail_with(reader->error, "%s", cause);
}

// Empty if no name begins here.
static Text take_name(Reader *reader) {
    size_t start = reader->offset;
    if (isalpha((unsigned char)peek(reader)) || peek(reader) == '_') {
        while (peek(reader) != '\0' && (isalnum((unsigned char)peek(reader)) || strchr("_.-", peek(reader))))
            reader->offset++;
    }
    return text_slice(reader->source, start, reader->offset);
}

// The reader is past a backslash. One that begins no escape stands for itself.
static void take_escape(Reader *reader) {
    static const char letters[] = "nrt\"\\$";
    static const char meanings[] = "\n\r\t\"\\$";
    const char *letter = memchr(letters, peek(reader), sizeof letters - 1);
    if (!letter) {
        buffer_add_byte(&reader->value, '\\');
        return;
    }
    buffer_add_byte(&reader->value, meanings[letter - letters]);
    reader->offset++;
    reader->escape_end = reader->offset;
}

static bool add_entry(Reader *reader, Text name, Text value) {
    DataMember entry = {.key = arena_text(reader->arena, name), .value.type = DATA_STRING};
    entry.value.text = arena_text(reader->arena, value);
    if (reader->value.failed || reader->arena->failed || !LIST_PUSH(&reader->entries, entry) ||
        !table_put(reader->values, entry.key, (void *)entry.value.text.bytes))
        return fail_out_of_memory(reader->error);
    return true;
}

// Expansion

// Reads the name after a `$` or a `${`, which is empty if there is none. `value` becomes NULL if it is not
// set.
static bool take_reference(Reader *reader, Text *name, const char **value) {
    size_t start = reader->offset;
    while (isalnum((unsigned char)peek(reader)) || peek(reader) == '_')
        reader->offset++;
    *name = arena_text(reader->arena, text_slice(reader->source, start, reader->offset));
    if (!name->bytes)
        return fail_out_of_memory(reader->error);

    const char *own = table_get(reader->values, *name);
    const char *inherited = getenv(name->bytes); // NOLINT(concurrency-mt-unsafe): no other thread is running
    *value = inherited ? inherited : own;
    return !inherited || own || add_entry(reader, *name, text_of(inherited));
}

static bool add_expanded(Reader *reader, size_t dollar, const char *value) {
    reader->expanded += strlen(value);
    if (reader->expanded > DOTENV_SIZE_LIMIT) {
        refuse(reader, dollar, "the values expand to more than the limit of ");
        return fail_with(reader->error, "%d MiB", DOTENV_SIZE_LIMIT >> 20);
    }
    buffer_add_string(&reader->value, value);
    return true;
}

static bool take_character(Reader *reader, int depth, bool is_used);

// The text after the sign of `${NAME:-text}`, up to its `}`. It is added only if it is used.
static bool take_fallback(Reader *reader, int depth, bool is_used) {
    size_t length = reader->value.length;
    while (!is_line_end(peek(reader)) && !strchr("}\"'\\", peek(reader)))
        if (!take_character(reader, depth + 1, is_used))
            return false;
    if (!is_used)
        buffer_truncate(&reader->value, length);
    return true;
}

// The reader is past the `${`. With a colon before the sign, an empty value counts as none.
static bool take_braced(Reader *reader, size_t dollar, int depth, bool is_used) {
    if (depth == DOTENV_NESTING_LIMIT)
        return refuse(reader, dollar, "`${...}` is nested too deeply");
    Text name;
    const char *value = NULL;
    if (!take_reference(reader, &name, &value))
        return false;

    if (looks_at(reader, TEXT(":-")) || looks_at(reader, TEXT(":+")) || looks_at(reader, TEXT(":?"))) {
        reader->offset++;
        if (value && *value == '\0')
            value = NULL;
    }
    char sign = peek(reader);
    if (sign == '-' || sign == '+' || sign == '?') {
        reader->offset++;
        bool falls_back = (sign == '-' && !value) || (sign == '+' && value);
        if (!take_fallback(reader, depth, is_used && falls_back))
            return false;
        if (falls_back || sign == '+')
            value = "";
    }

    if (name.length == 0 || peek(reader) != '}')
        return refuse(reader, dollar, "expected `${NAME}` or `${NAME:-default}`; " KEEP_ADVICE);
    reader->offset++;
    if (!value && is_used)
        return refuse(reader, dollar,
                      "this variable has no value, above or in the environment; for none, write "
                      "`${NAME:-}`; " KEEP_ADVICE);
    return !value || add_expanded(reader, dollar, value);
}

// Takes one byte of a value, or a whole reference to a variable.
static bool take_character(Reader *reader, int depth, bool is_used) {
    size_t start = reader->offset;
    char byte = peek(reader);
    reader->offset++;

    // Some tools read `$$` or `\$` as an escape, and others do not.
    bool may_be_escaped =
        byte == '$' && strchr("$\\", reader->source.bytes[start - 1]) && start != reader->escape_end;
    if (byte == '$' && peek(reader) == '{') {
        if (may_be_escaped)
            return refuse(reader, start, "tools differ on whether this `${` is escaped; " KEEP_ADVICE);
        reader->offset++;
        return take_braced(reader, start, depth, is_used);
    }

    Text name;
    const char *value = NULL;
    if (byte == '$' && !may_be_escaped && isalpha((unsigned char)peek(reader)) &&
        !take_reference(reader, &name, &value))
        return false;
    if (value)
        return add_expanded(reader, start, value);
    buffer_add(&reader->value, text_slice(reader->source, start, reader->offset));
    return true;
}

// Values

static bool take_quoted(Reader *reader) {
    size_t opening = reader->offset;
    char quote = peek(reader);
    reader->offset++;

    for (char byte = peek(reader); byte != quote; byte = peek(reader)) {
        if (byte == '\0')
            return refuse(reader, opening, "this quote is never closed");
        if (quote == '"' && byte == '$') {
            if (!take_character(reader, 0, true))
                return false;
            continue;
        }

        reader->offset++;
        if (quote == '"' && byte == '\\')
            take_escape(reader);
        else
            buffer_add_byte(&reader->value, byte);
    }
    reader->offset++;

    skip_spaces(reader);
    if (!is_line_end(peek(reader)) && peek(reader) != '#')
        return refuse(reader, opening, "only a comment may follow the quote that closes this one");
    return true;
}

static bool take_unquoted(Reader *reader) {
    if (looks_at(reader, TEXT("`")) || looks_at(reader, TEXT("\u201C")) || looks_at(reader, TEXT("\u2018")))
        return refuse(reader, reader->offset, "put a value in straight quotes, as in \"text\" or 'text'");

    size_t length = 0; // of the value without the spaces that were written after it
    while (!is_line_end(peek(reader))) {
        char byte = peek(reader);
        if (byte == '#' && is_space(reader->source.bytes[reader->offset - 1]))
            break;
        if (!take_character(reader, 0, true))
            return false;
        if (!is_space(byte))
            length = reader->value.length;
    }
    buffer_truncate(&reader->value, length);
    return true;
}

static bool read_entry(Reader *reader) {
    size_t start = reader->offset;
    if (reader->entries.count >= DOTENV_ENTRY_LIMIT) {
        refuse(reader, start, "the file has more entries than the limit of ");
        return fail_with(reader->error, "%d", DOTENV_ENTRY_LIMIT);
    }

    Text name = take_name(reader);
    skip_spaces(reader);
    if (text_is(name, "export") && peek(reader) != '=') {
        name = take_name(reader);
        skip_spaces(reader);
    }
    if (name.length == 0 || peek(reader) != '=')
        return refuse(reader, start, "expected NAME=value; a value of several lines needs quotes");
    reader->offset++;

    skip_spaces(reader);
    buffer_clear(&reader->value);
    bool is_quoted = peek(reader) == '"' || peek(reader) == '\'';
    bool was_read = is_quoted ? take_quoted(reader) : take_unquoted(reader);
    return was_read && add_entry(reader, name, buffer_text(&reader->value));
}

static bool read_lines(Reader *reader) {
    if (reader->source.length > DOTENV_SIZE_LIMIT)
        return fail_with(reader->error, "the file is larger than the limit of %d MiB",
                         DOTENV_SIZE_LIMIT >> 20);
    size_t nul = text_find(reader->source, TEXT("\0"));
    if (nul != TEXT_NOT_FOUND)
        return refuse(reader, nul, "the file holds a NUL character; save it as UTF-8");

    for (; reader->offset < reader->source.length; reader->offset++) {
        skip_spaces(reader);
        bool has_entry = !is_line_end(peek(reader)) && peek(reader) != '#';
        if (has_entry && !read_entry(reader))
            return false;
        skip_to_line_end(reader);
    }
    return true;
}

bool data_from_dotenv(Arena *arena, Text source, Table *values, Data *table, Position *where, Buffer *error) {
    Reader reader = {.source = source, .values = values, .arena = arena, .where = where, .error = error};
    bool was_read = read_lines(&reader);
    if (was_read) {
        size_t count = reader.entries.count;
        DataMember *members = arena_copy(arena, reader.entries.items, count, sizeof(DataMember));
        *table = (Data){.type = DATA_TABLE, .table = {members, count}};
        was_read = members || fail_out_of_memory(error);
    }

    buffer_free(&reader.value);
    LIST_FREE(&reader.entries);
    return was_read;
}
