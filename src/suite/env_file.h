// What `--env-file` takes: TOML files, which are laid over every suite, and dotenv files, which set
// environment variables.
#pragma once

#include "base/table.h"
#include "suite/document.h"

// What an environment file lays over a suite, and a manifest over its parent. In this folder's names such a
// file is an `env_file`, and `environment` is only ever that of a process.
typedef struct {
    Layers variables;
    Layers http;
    Strings secrets;
    Strings not_secret;
    bool skips_harness; // only an environment file can say so
} Overlay;

// The keys of an environment file. Each is laid over what the Overlay already holds.
extern const KeyTable env_file_keys;

// Whether the file is named `.env`, `.env.*` or `*.env`, and not `*.toml`, in any letter case.
bool is_dotenv_path(const char *path);
// Lays the entries of the document's file over `values`, which is from names to C strings, and adds their
// names to `names`.
MUST_USE bool dotenv_read(const Document *document, Table *values, Strings *names);
// Sets each of those environment variables that is not set yet, for this process and all that it starts. No
// other thread may be running.
MUST_USE bool dotenv_export(const Table *values, Strings names, Buffer *error);
