// What a Session is made with.
#pragma once

#include "data/string_list.h"
#include "secrets/secrets.h"

typedef struct Session Session;

// A port that snag chose for a harness, and so differs from run to run.
typedef struct {
    int number;
    Text name; // empty for `{port}`
} ChosenPort;

// All of it is borrowed, and outlives the session.
typedef struct {
    const char *suite_path; // these two name its snapshots
    const char *test_id;    // NULL in once-a-run hooks
    size_t memory_limit;
    bool cookies;
    bool update_snapshots;
    const struct HttpSettings *http;          // see wire/settings.h
    const struct HttpDefaults *http_defaults; // those of `before_all`, or NULL
    const ChosenPort *ports;
    size_t port_count;
    Secrets *secrets;       // the session adds to it
    Strings listed_secrets; // the manifest's `secrets`
} SessionOptions;
