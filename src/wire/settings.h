// Client settings, built up in layers: `[http]`, `[test.http]`, the command line, `.config()`.
#pragma once

#include "data/keys.h"
#include "wire/headers.h"

typedef enum { HTTP_VERSION_NEGOTIATED, HTTP_VERSION_1_1, HTTP_VERSION_2 } HttpVersion;

typedef struct {
    const char *user;
    const char *password;
} DigestLogin;

typedef struct {
    const char *region;
    const char *service;
    const char *key;
    const char *secret;
    const char *token; // or NULL
} AwsLogin;

// Where to connect in place of a host and port.
typedef struct {
    Text host; // as in wire/host.h; "*" is any
    int port;
    Text address; // an IPv6 address has its brackets
} Resolution;

typedef struct {
    const Resolution *items;
    size_t count;
} Resolutions;

// The ports of the harnesses that serve a suite. On loopback they are never reached through a proxy that only
// the environment names.
typedef struct {
    int *items;
    size_t count;
} HarnessPorts;

// A plain value that borrows its text from the tables and the arena that it was read with. Copy it
// to start a further layer. A string that is not set is NULL.
typedef struct HttpSettings {
    Headers headers; // layers merge by name; a value with NULL bytes removes a default header
    bool follow_redirects;
    bool insecure;
    bool decompress;
    bool strict_text; // a body that is not in its charset is an error to read as text
    bool keep_alive;  // connections may pass from one client to the next
    bool openapi;     // the exchange is held to the suite's description, if that has one
    HttpVersion version;
    int64_t max_redirects;
    int64_t request_timeout; // nanoseconds; 0 is none
    size_t max_body;
    const char *ca_file;
    const char *client_cert;
    const char *client_key;
    const char *proxy; // empty: none, whatever the environment says
    const char *unix_socket;
    Resolutions resolve;
    DigestLogin digest;          // in use if it has a user
    AwsLogin aws_sigv4;          // in use if it has a key
    HarnessPorts *harness_ports; // no table sets it, but the run does; may be NULL
} HttpSettings;

// What one layer says, read and checked. `HttpChanges changes = {0}` changes nothing.
typedef struct {
    HttpSettings values;
    uint64_t given; // a bit for each row of http_setting_keys. The other members of `values` mean nothing.
} HttpChanges;

// A new setting is a member of HttpSettings and a row of this table.
extern const KeyTable http_setting_keys;

HttpSettings http_settings_default(void);

// Reads a table of a manifest or an environment file. Relative paths in it start at `directory`. On an
// unknown key or a bad value, `error` gives the cause and `where` its place. A table that holds `{port}` is
// only checked by this: its changes are of no use, and http_settings_apply must read it once the ports are
// filled in.
MUST_USE bool http_changes_read(HttpChanges *changes, const Data *table, Text directory, Arena *arena,
                                Position *where, Buffer *error);
// Adds one setting, for a flag of the command line. `name` must be that of a setting.
MUST_USE bool http_changes_set(HttpChanges *changes, const char *name, Data value, Arena *arena,
                               Buffer *error);
bool http_changes_have(const HttpChanges *changes, Text name);

// Lays the changes over the settings.
MUST_USE bool http_settings_change(HttpSettings *settings, const HttpChanges *changes, Arena *arena,
                                   Buffer *error);
// Reads a table and lays it over the settings. A null restores a default.
MUST_USE bool http_settings_apply(HttpSettings *settings, const Data *table, Text directory, Arena *arena,
                                  Position *where, Buffer *error);
