#include "suite/harness.h"

#include "base/deadline.h"
#include "base/number.h"
#include "suite/key_types.h"
#include "suite/suite.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#define DEFAULT_HARNESS_TIMEOUT (30 * NANOSECONDS_PER_SECOND)
#define DEFAULT_STOP_TIMEOUT (5 * NANOSECONDS_PER_SECOND)

bool command_next_word(const char **rest, Text *word) {
    static const char separators[] = " \t\n'\"=;&|<>()";
    *rest += strspn(*rest, separators);
    *word = (Text){*rest, strcspn(*rest, separators)};
    *rest += word->length;
    return word->length > 0;
}

static bool read_command(KeyReader *reader, const Key *key, const Data *value, void *field) {
    Strings *command = field;
    const char *program = "";
    if (value->type == DATA_STRING) {
        if (!key_read_as(reader, key, &key_string, value, (void *)&program))
            return false;

        static const char *const shell[] = {"/bin/sh", "-c"};
        *command = strings_join(reader->arena, (Strings){shell, COUNT_OF(shell)}, (Strings){&program, 1});
        if (reader->arena->failed)
            return fail_out_of_memory(reader->error);
    } else {
        if (!key_read_as(reader, key, &key_strings, value, command))
            return false;
        if (command->count > 0)
            program = command->items[0];
    }

    if (text_trim(text_of(program)).length == 0)
        return key_fail(reader, value, "`command` cannot be empty");
    return true;
}

static const KeyType key_command = {
    ACCEPTS(DATA_STRING) | ACCEPTS(DATA_ARRAY),
    "a string or an array of strings",
    read_command,
    .item = &key_string,
    .constraints = "\"minLength\": 1, \"minItems\": 1",
};

bool tcp_address_split(Text address, Text *host, Text *port) {
    Text rest = text_slice(address, strlen("tcp://"), address.length);
    if (text_ends_with(rest, TEXT("/")))
        rest.length--;

    bool is_bracketed = text_starts_with(rest, TEXT("["));
    Text separator = is_bracketed ? TEXT("]:") : TEXT(":");
    size_t end = text_find(rest, separator);
    if (end == TEXT_NOT_FOUND)
        return false;
    *host = text_slice(rest, is_bracketed ? 1 : 0, end);
    *port = text_slice(rest, end + separator.length, rest.length);
    return host->length > 0;
}

int tcp_port_parse(Text port) {
    int64_t number = 0;
    bool is_port = integer_parse(port, &number) && number > 0 && number <= UINT16_MAX;
    return is_port ? (int)number : 0;
}

static bool is_tcp_address(Text address) {
    Text host;
    Text port;
    if (!tcp_address_split(address, &host, &port))
        return false;
    bool is_placeholder = text_starts_with(port, TEXT("{port")) && text_ends_with(port, TEXT("}"));
    return is_placeholder || tcp_port_parse(port) != 0;
}

static bool read_ready_address(KeyReader *reader, const Key *key, const Data *value, Readiness *ready) {
    if (!key_read_as(reader, key, &key_string, value, (void *)&ready->text))
        return false;

    if (has_http_scheme(value->text)) {
        ready->kind = READY_HTTP;
        return true;
    }
    if (!text_starts_with_ignoring_case(value->text, TEXT("tcp://")))
        return key_fail(reader, value,
                        "`ready` must be a URL that begins with http:// or https://, a tcp:// address, "
                        "{ log = \"…\" } or { command = \"…\" }");
    ready->kind = READY_TCP;
    return is_tcp_address(value->text) ||
           key_fail(reader, value, "`ready` must have a host and a port, as in tcp://127.0.0.1:5432");
}

// The run compiles it again, once its placeholders are filled in. This is so that a mistake has a place.
static bool read_expression(KeyReader *reader, const Key *key, const Data *value, void *field) {
    if (!key_read_as(reader, key, &key_string, value, field))
        return false;
    if (value->text.length == 0)
        return key_fail(reader, value, "`log` cannot be empty");

    int code = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *compiled =
        pcre2_compile((PCRE2_SPTR)value->text.bytes, value->text.length, PCRE2_UTF, &code, &offset, NULL);
    if (compiled) {
        pcre2_code_free(compiled);
        return true;
    }
    PCRE2_UCHAR cause[256];
    pcre2_get_error_message(code, cause, sizeof cause);
    return key_fail(reader, value, "`log` is not a valid regular expression: %s", (const char *)cause);
}

static const KeyType key_expression = {ACCEPTS(DATA_STRING), "a string", read_expression,
                                       .constraints = "\"minLength\": 1"};

static const Key ready_rows[] = {
    {"log", &key_expression, KEY_FIELD(Readiness, text),
     "A regular expression that a line of the service's output matches once it is up"},
    {"command", &key_command, KEY_FIELD(Readiness, command), "A command that succeeds once the service is up",
     .alias = "cmd"},
    {0},
};

static const KeyTable ready_keys = {ready_rows, "in `ready`"};

static bool read_ready(KeyReader *reader, const Key *key, const Data *value, void *field) {
    Readiness *ready = field;
    if (value->type == DATA_STRING)
        return read_ready_address(reader, key, value, ready);

    if (!key_read_table(reader, key, value, ready))
        return false;
    if (value->table.count != 1)
        return key_fail(reader, value, "`ready` must have either `log` or `command`");
    ready->kind = ready->text ? READY_LOG : READY_COMMAND;
    return true;
}

static const KeyType key_ready = {
    ACCEPTS(DATA_STRING) | ACCEPTS(DATA_TABLE),
    "a string or a table",
    read_ready,
    &ready_keys,
    .constraints = "\"pattern\": \"^([Hh][Tt][Tt][Pp][Ss]?|[Tt][Cc][Pp])://\", \"minProperties\": 1, "
                   "\"maxProperties\": 1",
};

// `{temp}` becomes an absolute path, so one that begins with it must not start at the manifest's directory.
static bool read_log(KeyReader *reader, const Key *key, const Data *value, void *field) {
    bool is_in_temp = text_starts_with(value->text, TEXT("{temp}"));
    return key_read_as(reader, key, is_in_temp ? &key_string : &key_path, value, field);
}

static const KeyType key_log = {ACCEPTS(DATA_STRING), "a string", read_log,
                                .constraints = "\"minLength\": 1"};

static bool read_name(KeyReader *reader, const Key *key, const Data *value, void *field) {
    if (!key_read_as(reader, key, &key_string, value, field))
        return false;
    bool is_one_line = strcspn(value->text.bytes, "\r\n") == value->text.length;
    return (value->text.length > 0 && is_one_line) ||
           key_fail(reader, value, "`name` must be one line of text");
}

static const KeyType key_name = {ACCEPTS(DATA_STRING), "a string", read_name,
                                 .constraints = "\"minLength\": 1"};

// Turns a number or a bool into its text, in place.
static bool read_environment_variable(KeyReader *reader, DataMember *member) {
    const char *name = member->key.bytes;
    if (member->key.length == 0 || strcspn(name, "=") != member->key.length) {
        reader->where = member->position;
        return fail_with(reader->error, "`%s` cannot name an environment variable", name);
    }

    const char *text = data_scalar_text(reader->arena, &member->value);
    if (reader->arena->failed)
        return fail_out_of_memory(reader->error);
    if (text && member->value.type != DATA_STRING) {
        member->value.type = DATA_STRING;
        member->value.text = text_of(text);
    }
    return key_read_as(reader, &(Key){.name = name}, &key_string, &member->value, (void *)&text);
}

static bool read_environment(KeyReader *reader, const Key *key, const Data *value, void *field) {
    for (size_t index = 0; index < value->table.count; index++)
        if (!read_environment_variable(reader, &value->table.members[index]))
            return false;
    return key_keep(reader, key, value, field);
}

static const KeyType key_environment = {
    ACCEPTS(DATA_TABLE),
    "a table",
    read_environment,
    .constraints = "\"additionalProperties\": {\"type\": [\"string\", \"number\", \"boolean\"]}",
};

#define FIELD(member) KEY_FIELD(Harness, member)

static const Key harness_rows[] = {
    {"name", &key_name, FIELD(name), "What messages and log lines call the service"},
    {"command", &key_command, FIELD(command),
     "Starts the service: a shell command, or a program and its arguments", .alias = "cmd", .required = true},
    {"ready", &key_ready, FIELD(ready),
     "How to tell that the service is up: a URL, a tcp:// address, a line of its log or a command",
     .alias = "url"},
    {"timeout", &key_timeout, FIELD(timeout), "How long the service may take to become ready"},
    {"stop_timeout", &key_timeout, FIELD(stop_timeout),
     "How long the service has between SIGTERM and SIGKILL"},
    {"env", &key_environment, FIELD(environment), "Environment variables for the service",
     .alias = "environment"},
    {"log", &key_log, FIELD(log), "A file that gets the service's output"},
    {0},
};

static const KeyTable harness_keys = {harness_rows, "in [harness]"};

static bool read_harness(KeyReader *reader, const Key *key, const Data *value, void *field) {
    if (value->type != DATA_TABLE)
        return key_fail(reader, value, "each item of `harness` must be a table, not %s",
                        data_type_name(value->type));
    return key_read_table(reader, key, value, field);
}

static const KeyType one_harness = {ACCEPTS(DATA_TABLE), NULL, read_harness, &harness_keys};

static bool are_same(const char *left, const char *right) {
    return left && right && strcmp(left, right) == 0;
}

// Messages could not tell two of one name apart, and two with one log would each empty it.
static bool check_distinct(KeyReader *reader, const Data *table, const Harness *harnesses, size_t place) {
    const Harness *harness = &harnesses[place];
    for (size_t earlier = 0; earlier < place; earlier++) {
        if (are_same(harnesses[earlier].name, harness->name))
            return key_fail(reader, table, "two harnesses are named `%s`", harness->name);
        if (are_same(harnesses[earlier].log, harness->log))
            return key_fail(reader, table, "two harnesses have the log %s", harness->log);
    }
    return true;
}

static bool read_harnesses(KeyReader *reader, const Key *key, const Data *value, void *field) {
    DataList tables = data_as_list(value);
    if (tables.count > HARNESS_LIMIT)
        return key_fail(reader, &tables.items[HARNESS_LIMIT], "a manifest may have at most %d harnesses",
                        HARNESS_LIMIT);

    Harness defaults = {.timeout = DEFAULT_HARNESS_TIMEOUT, .stop_timeout = DEFAULT_STOP_TIMEOUT};
    size_t count = 0;
    Harness *harnesses = key_read_list(reader, key, value, &defaults, sizeof defaults, &count);
    if (!harnesses)
        return false;

    for (size_t place = 0; place < count; place++) {
        if (count > 1 && !harnesses[place].name)
            harnesses[place].name = arena_printf(reader->arena, "%zu", place + 1);
        if (!check_distinct(reader, &tables.items[place], harnesses, place))
            return false;
    }
    *(Harnesses *)field = (Harnesses){harnesses, count};
    return !reader->arena->failed || fail_out_of_memory(reader->error);
}

const KeyType key_harnesses = {
    ACCEPTS(DATA_TABLE) | ACCEPTS(DATA_ARRAY),
    "a table or an array of tables",
    read_harnesses,
    &harness_keys,
    &one_harness,
};
