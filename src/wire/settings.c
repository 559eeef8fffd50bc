#include "wire/settings.h"

#include "base/number.h"
#include "base/quantity.h"
#include "wire/host.h"

static const HttpSettings defaults = {
    .follow_redirects = true,
    .decompress = true,
    .openapi = true,
    .max_redirects = 10,
    .max_body = (size_t)256 << 20,
};

HttpSettings http_settings_default(void) {
    return defaults;
}

static bool read_count(KeyReader *reader, const Key *key, const Data *value, void *field) {
    if (value->integer < 0)
        return key_fail(reader, value, "`%s` cannot be negative", key->name);
    *(int64_t *)field = value->integer;
    return true;
}

static bool read_line(KeyReader *reader, const Key *key, const Data *value, void *field) {
    if (strcspn(value->text.bytes, "\r\n") != value->text.length)
        return key_fail(reader, value, "`%s` cannot hold a line break or a NUL", key->name);
    *(const char **)field = value->text.bytes;
    return true;
}

static bool read_path(KeyReader *reader, const Key *key, const Data *value, void *field) {
    if (value->text.length == 0)
        return key_fail(reader, value, "`%s` cannot be empty", key->name);
    return read_line(reader, key, value, field) && key_read_as(reader, key, &key_path, value, field);
}

static bool read_flag(KeyReader *reader, const Key *key, const Data *value, void *field) {
    return key_read_as(reader, key, &key_bool, value, field);
}

static bool read_timeout(KeyReader *reader, const Key *key, const Data *value, void *field) {
    if (value->type == DATA_INTEGER || value->type == DATA_FLOAT)
        return key_fail(reader, value, "`%s` needs a unit, as in \"500ms\" or \"10s\"", key->name);
    if (value->type != DATA_STRING)
        return key_fail_type(reader, key, value, "a string");

    int64_t *nanoseconds = field;
    if (!duration_parse(value->text, nanoseconds, reader->error))
        return false;
    return *nanoseconds > 0 || key_fail(reader, value, "`%s` cannot be zero", key->name);
}

static bool read_size(KeyReader *reader, const Key *key, const Data *value, void *field) {
    if (value->type == DATA_STRING)
        return size_parse(value->text, field, reader->error);

    if (value->integer <= 0)
        return key_fail(reader, value, "`%s` must be more than zero", key->name);
    *(size_t *)field = (size_t)value->integer;
    return true;
}

static bool read_version(KeyReader *reader, const Key *key, const Data *value, void *field) {
    HttpVersion *version = field;
    Text written = value->type == DATA_STRING ? value->text : TEXT("");
    if (text_is(written, "1.1"))
        *version = HTTP_VERSION_1_1;
    else if (text_is(written, "2"))
        *version = HTTP_VERSION_2;
    else
        return key_fail(reader, value, "`%s` must be the string \"1.1\" or \"2\"", key->name);
    return true;
}

static bool read_header(KeyReader *reader, Text name, const Data *value, Header *header) {
    reader->where = value->position;
    *header = (Header){.name = name};
    if (value->type == DATA_ARRAY || value->type == DATA_TABLE)
        return key_fail(reader, value, "header `%s` must be a string, not %s", name.bytes,
                        data_type_name(value->type));

    if (value->type == DATA_STRING) {
        header->value = value->text;
    } else if (value->type != DATA_NULL) {
        const char *text = data_scalar_text(reader->arena, value);
        if (!text)
            return fail_out_of_memory(reader->error);
        header->value = text_of(text);
    }
    return header_check(*header, reader->error);
}

static bool fail_too_many_headers(Buffer *error) {
    return fail_with(error, "`headers` has more than %d entries", HEADER_COUNT_LIMIT);
}

// An array repeats its header.
static bool read_headers(KeyReader *reader, const Key *key, const Data *value, void *field) {
    (void)key;
    size_t count = 0;
    for (size_t index = 0; index < value->table.count; index++)
        count += data_as_list(&value->table.members[index].value).count;
    if (count > HEADER_COUNT_LIMIT)
        return fail_too_many_headers(reader->error);

    Headers *headers = field;
    *headers = (Headers){ARENA_NEW(reader->arena, Header, count), 0};
    if (!headers->items)
        return fail_out_of_memory(reader->error);

    for (size_t index = 0; index < value->table.count; index++) {
        const DataMember *member = &value->table.members[index];
        DataList values = data_as_list(&member->value);
        for (size_t item = 0; item < values.count; item++) {
            if (!read_header(reader, member->key, &values.items[item], &headers->items[headers->count]))
                return false;
            headers->count++;
        }
    }
    return true;
}

// Gives a host the spelling that it has in a URL. False if it is none, or memory ran out.
static bool read_host(Arena *arena, Text written, Text *host) {
    Buffer spelling = {0};
    bool is_host = buffer_add_host(&spelling, written) == NULL;
    host->length = spelling.length;
    host->bytes = arena_take_buffer(arena, &spelling);
    return is_host && host->bytes;
}

// An IPv6 address may lack its brackets.
static bool read_address(Arena *arena, Text text, Text *address) {
    if (text_find(text, TEXT(":")) != TEXT_NOT_FOUND && !text_starts_with(text, TEXT("[")))
        text = ARENA_JOIN(arena, TEXT("["), text, TEXT("]"));
    return read_host(arena, text, address) && host_is_address(*address);
}

static bool read_resolution_text(Arena *arena, Text text, Resolution *resolution) {
    Header host = header_split(text, ':');
    Header port = header_split(host.value, ':');
    int64_t number = 0;
    if (!port.value.bytes || !integer_parse(port.name, &number) || number <= 0 || number > UINT16_MAX)
        return false;
    resolution->port = (int)number;

    resolution->host = host.name;
    if (!text_is(host.name, "*") && !read_host(arena, host.name, &resolution->host))
        return false;
    return read_address(arena, port.value, &resolution->address);
}

// A reader has this as its `context` while values may still hold `{port}` or `{port:NAME}`.
static const bool ports_are_pending = true;

// Puts some port in place of a placeholder, so that the rest can be checked.
static Text with_stand_in_port(Arena *arena, Text text) {
    size_t start = text_find(text, TEXT("{port"));
    Text rest = text_slice(text, start, text.length);
    size_t end = text_find(rest, TEXT("}"));
    if (end == TEXT_NOT_FOUND)
        return text;
    return ARENA_JOIN(arena, text_slice(text, 0, start), TEXT("1"), text_slice(rest, end + 1, rest.length));
}

static bool read_resolution(KeyReader *reader, const Key *key, const Data *value, void *field) {
    (void)key;
    if (value->type != DATA_STRING)
        return key_fail(reader, value, "`resolve` must hold strings, not %s", data_type_name(value->type));

    Text text = value->text;
    if (reader->context == &ports_are_pending)
        text = with_stand_in_port(reader->arena, text);
    if (text.bytes && read_resolution_text(reader->arena, text, field))
        return true;

    if (reader->arena->failed)
        return fail_out_of_memory(reader->error);
    return key_fail(reader, value,
                    "`resolve` takes host:port:address, as in api.test:443:127.0.0.1, not `%s`",
                    value->text.bytes);
}

static bool read_resolutions(KeyReader *reader, const Key *key, const Data *value, void *field) {
    Resolutions *list = field;
    list->items = key_read_list(reader, key, value, &(Resolution){0}, sizeof(Resolution), &list->count);
    return list->items != NULL;
}

#define HEADER_VALUE "\"string\", \"number\", \"boolean\""

static const KeyType key_flag = {ACCEPTS(DATA_BOOL), "a boolean", read_flag};
static const KeyType key_count = {ACCEPTS(DATA_INTEGER), "an integer", read_count,
                                  .constraints = "\"minimum\": 0"};
static const KeyType key_line = {ACCEPTS(DATA_STRING), "a string", read_line};
static const KeyType key_file = {ACCEPTS(DATA_STRING), "a string", read_path,
                                 .constraints = "\"minLength\": 1"};
static const KeyType key_duration = {ACCEPTS(DATA_STRING), NULL, read_timeout,
                                     .constraints = DURATION_CONSTRAINTS};
static const KeyType key_size = {ACCEPTS(DATA_STRING) | ACCEPTS(DATA_INTEGER), "a string", read_size,
                                 .constraints = "\"minimum\": 1"};
static const KeyType key_version = {ACCEPTS(DATA_STRING), NULL, read_version,
                                    .constraints = "\"enum\": [\"1.1\", \"2\"]"};
static const KeyType key_resolution = {ACCEPTS(DATA_STRING), NULL, read_resolution};
static const KeyType key_resolutions = {ACCEPTS(DATA_STRING) | ACCEPTS(DATA_ARRAY), NULL, read_resolutions,
                                        .item = &key_resolution};
static const KeyType key_headers = {
    ACCEPTS(DATA_TABLE),
    "a table",
    read_headers,
    .constraints = "\"additionalProperties\": {\"type\": [" HEADER_VALUE
                   ", \"array\"], \"items\": {\"type\": [" HEADER_VALUE "]}}",
};

static const Key digest_rows[] = {
    {"user", &key_line, KEY_FIELD(DigestLogin, user), "The user name", .required = true},
    {"password", &key_line, KEY_FIELD(DigestLogin, password), "The password", .required = true},
    {0},
};

static const KeyTable digest_keys = {digest_rows, .unknown = "in `digest`: unknown key",
                                     .missing = "`digest` is missing the key"};
static const KeyType key_digest = {ACCEPTS(DATA_TABLE), "a table", key_read_table, &digest_keys};

static const Key aws_rows[] = {
    {"region", &key_line, KEY_FIELD(AwsLogin, region), "Such as us-east-1", .required = true},
    {"service", &key_line, KEY_FIELD(AwsLogin, service), "Such as s3", .required = true},
    {"key", &key_line, KEY_FIELD(AwsLogin, key), "The access key id", .required = true},
    {"secret", &key_line, KEY_FIELD(AwsLogin, secret), "The secret access key", .required = true},
    {"token", &key_line, KEY_FIELD(AwsLogin, token), "The session token"},
    {0},
};

static const KeyTable aws_keys = {aws_rows, .unknown = "in `aws_sigv4`: unknown key",
                                  .missing = "`aws_sigv4` is missing the key"};
static const KeyType key_aws = {ACCEPTS(DATA_TABLE), "a table", key_read_table, &aws_keys};

#define FIELD(member) KEY_FIELD(HttpSettings, member)

static const Key setting_rows[] = {
    {"headers", &key_headers, FIELD(headers), "Headers for every request"},
    {"follow_redirects", &key_flag, FIELD(follow_redirects), "Whether redirects are followed"},
    {"max_redirects", &key_count, FIELD(max_redirects), "The most redirects that one request may follow"},
    {"request_timeout", &key_duration, FIELD(request_timeout), "The time allowed to each request",
     .alias = "timeout"},
    {"insecure", &key_flag, FIELD(insecure), "With true, TLS certificates are not verified"},
    {"ca_file", &key_file, FIELD(ca_file), "Certificates to trust instead of the system's"},
    {"client_cert", &key_file, FIELD(client_cert), "The client's TLS certificate"},
    {"client_key", &key_file, FIELD(client_key), "The private key of the client's certificate"},
    {"proxy", &key_line, FIELD(proxy), "The URL of a proxy. An empty string is none."},
    {"unix_socket", &key_file, FIELD(unix_socket), "A socket to connect to in place of the URL's host"},
    {"resolve", &key_resolutions, FIELD(resolve),
     "Where to connect for a host and port, as host:port:address"},
    {"version", &key_version, FIELD(version), "The version of HTTP to insist on"},
    {"decompress", &key_flag, FIELD(decompress), "Whether compressed bodies are asked for and decoded"},
    {"strict_text", &key_flag, FIELD(strict_text), "With true, a body with bad bytes cannot be read as text"},
    {"keep_alive", &key_flag, FIELD(keep_alive), "With true, connections are kept from one test to the next"},
    {"digest", &key_digest, FIELD(digest), "A login for digest authentication"},
    {"aws_sigv4", &key_aws, FIELD(aws_sigv4), "Credentials with which requests are signed for AWS"},
    {"openapi", &key_flag, FIELD(openapi), "With false, the OpenAPI description is not applied"},
    {"max_body", &key_size, FIELD(max_body), "The largest response body, in bytes or with a unit"},
    {0},
};

_Static_assert(COUNT_OF(setting_rows) <= 64, "HttpChanges.given has a bit for each row");

const KeyTable http_setting_keys = {setting_rows, .unknown = "unknown client setting"};

static uint64_t bit_of(const Key *key) {
    return (uint64_t)1 << (key - setting_rows);
}

// The reader leaves a null alone, so that setting is given with its default.
static bool read_changes(KeyReader *reader, const Data *table, HttpChanges *changes) {
    *changes = (HttpChanges){.values = defaults};
    if (table->type != DATA_TABLE)
        return key_fail_type(reader, &(Key){.name = "http"}, table, "a table");
    if (!keys_read(reader, &http_setting_keys, table, &changes->values))
        return false;

    for (size_t index = 0; index < table->table.count; index++)
        changes->given |= bit_of(keys_find(&http_setting_keys, table->table.members[index].key));
    return true;
}

bool http_changes_read(HttpChanges *changes, const Data *table, Text directory, Arena *arena, Position *where,
                       Buffer *error) {
    KeyReader reader = {arena, directory, error, .context = &ports_are_pending};
    bool was_read = read_changes(&reader, table, changes);
    *where = reader.where;
    return was_read;
}

bool http_changes_set(HttpChanges *changes, const char *name, Data value, Arena *arena, Buffer *error) {
    KeyReader reader = {arena, TEXT(""), error};
    const Key *key = keys_find(&http_setting_keys, text_of(name));
    changes->given |= bit_of(key);
    return key_read(&reader, key, &value, &changes->values);
}

bool http_changes_have(const HttpChanges *changes, Text name) {
    const Key *key = keys_find(&http_setting_keys, name);
    return key && (changes->given & bit_of(key)) != 0;
}

// Adds to the stronger headers those of the weaker whose names they lack.
static bool merge_headers(Headers *stronger, Headers weaker, Arena *arena, Buffer *error) {
    if (stronger->count + weaker.count > HEADER_COUNT_LIMIT)
        return fail_too_many_headers(error);

    Headers merged = {ARENA_NEW(arena, Header, stronger->count + weaker.count), 0};
    if (!merged.items)
        return fail_out_of_memory(error);

    for (size_t index = 0; index < stronger->count; index++)
        merged.items[merged.count++] = stronger->items[index];
    for (size_t index = 0; index < weaker.count; index++)
        if (!headers_find(*stronger, weaker.items[index].name))
            merged.items[merged.count++] = weaker.items[index];
    *stronger = merged;
    return true;
}

bool http_settings_change(HttpSettings *settings, const HttpChanges *changes, Arena *arena, Buffer *error) {
    Headers weaker = settings->headers;
    for (const Key *key = setting_rows; key->name; key++) {
        size_t offset = key->field.offset;
        if (changes->given & bit_of(key))
            memcpy((char *)settings + offset, (const char *)&changes->values + offset, key->field.size);
    }

    // A null in place of the table of headers leaves no items, and drops the weaker ones.
    bool has_header_table = changes->values.headers.items != NULL;
    if (has_header_table && weaker.count > 0)
        return merge_headers(&settings->headers, weaker, arena, error);
    return true;
}

bool http_settings_apply(HttpSettings *settings, const Data *table, Text directory, Arena *arena,
                         Position *where, Buffer *error) {
    KeyReader reader = {arena, directory, error};
    HttpChanges changes;
    bool was_read = read_changes(&reader, table, &changes);
    *where = reader.where;
    return was_read && http_settings_change(settings, &changes, arena, error);
}
