// The insides of Api and Session, for the natives of this folder.
#pragma once

#include "api/output.h"
#include "api/session.h"
#include "base/list.h"

struct Api {
    Library library;
    ProgramCache *programs;
    struct HttpShared *http;
};

typedef struct {
    Value function; // owned
    bool always;
} TeardownCallback;

struct Session {
    Api *api;
    SessionOptions options; // the client settings, the secrets and whether there is a cookie jar
    Vm *vm;
    struct HttpClient *client; // NULL until session_client is first called
    Output output;
    LIST(TeardownCallback) callbacks;
    bool failed;
    size_t exchanges_before_failure;
};

static inline Session *call_session(const Call *call) {
    return vm_host(call->vm);
}

// The session's client, which starts on first use. NULL, with an error raised, if it cannot.
struct HttpClient *session_client(Session *session);

// Marks `value` as secret unless `not_secret` exempts it or its `name`. False with an error raised.
MUST_USE bool call_infer_secret(Call *call, Text name, Text value);
