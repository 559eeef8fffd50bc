// What `--env-file` takes: TOML files, which are laid over every suite, and dotenv files, which set
// environment variables.
#pragma once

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

// Whether the file is named `.env`, `.env.*` or `*.env`, and not `*.toml`.
bool is_dotenv_path(const char *path);
// Reads the document's file, and sets each of its environment variables that is not set yet, for this process
// and all that it starts. No other thread may be running. Adds the names to `names`, set or not.
MUST_USE bool dotenv_load(const Document *document, Strings *names);
