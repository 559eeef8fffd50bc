// Client settings, built up in layers: `[http]`, `[test.http]`, the command line, `.config()`.
#pragma once

#include "base/data.h"

// A plain value that borrows its text from the tables and the arena given to http_settings_apply. Copy it
// to start a further layer.
typedef struct HttpSettings {
    bool follow_redirects;
} HttpSettings;

HttpSettings http_settings_default(void);
// Lays `table` over the settings. Relative paths in it start at `directory`. On an unknown key or a bad
// value, `error` gives the cause and `where` its place.
MUST_USE bool http_settings_apply(HttpSettings *settings, const Data *table, Text directory, Arena *arena,
                                  Position *where, Buffer *error);
