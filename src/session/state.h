// The insides of a Session, for this folder and for the natives.
//
// The *subject* of an assertion is the exchange that it is about. The VM tracks it by the exchange's number:
// reading a response notes it for the statement, and an error takes it along. When the attempt fails, the
// subject's entry in the log becomes `failing`, which reports show in full and repeat with curl.
#pragma once

#include "base/list.h"
#include "secrets/excerpt.h"
#include "session/activity.h"
#include "session/differences.h"
#include "session/findings.h"
#include "session/options.h"
#include "session/output.h"
#include "session/runtime.h"
#include "session/secret_values.h"
#include "session/verdict.h"
#include "wire/log.h"

typedef struct {
    Value function; // owned
    bool always;
} TeardownCallback;

// Something that a native opens, and that must be closed when the attempt ends, however it ends.
typedef struct {
    size_t size; // of its state, which starts zeroed
    // Called once the scripts have run, the latest resource first. False fails the test, for the reason that
    // it adds to `error`. May be NULL.
    bool (*finish)(Session *session, void *state, Buffer *error);
    void (*close)(void *state); // may be NULL
    // Adds the secrets that it has put off. False when memory runs out. May be NULL.
    bool (*learn_secrets)(void *state);
} ResourceKind;

typedef struct {
    const ResourceKind *kind;
    void *state;
} Resource;

// A response whose body has not been searched for secrets yet.
typedef struct {
    Value owner; // retained, to keep the message alive
    Message message;
    int status;
} UnreadBody;

// What the variable `base_url` last was, so that it is not parsed for each exchange.
typedef struct {
    Arena arena;
    Text text;
    Url url;
} KnownService;

struct Session {
    Runtime *runtime;
    SessionOptions options;
    Vm *vm;
    const struct HttpDefaults *http_defaults; // the latest layer, or NULL
    const Contract *contract;                 // or NULL
    KnownService service;
    // If it is set, the findings of the next exchange go here, for a generated test to judge.
    ContractFindings *diverted_findings;
    LIST(TeardownCallback) callbacks;
    LIST(Resource) resources; // in the order in which they were opened
    int comparison_depth; // summed over the comparisons in progress, since a pattern's closure can start more

    // The record, for evidence.c.
    Output output;
    ExchangeLog exchanges;
    ActivityLog activities;
    size_t forgotten_exchanges; // by session_clear_record
    LogEntry *last_subject;     // held: an assertion is about it, though its response is gone
    Differences differences;    // of the latest comparison that failed
    FindingLog findings;
    LogEntry *first_with_finding; // held; or NULL
    bool failed;
    LogEntry *failing; // held: what the failure is about; or NULL

    // What is still to be learnt, for session_learn_secrets.
    LIST(UnreadBody) unread_bodies; // the oldest first
    size_t unread_size;
    LIST(Value) own_variables;
    Value last_watched; // retained, so that it cannot change: a value that need not be learnt again
    const char *last_watched_name; // only compared
    Cuts cuts;                     // of the excerpts in messages
    size_t reserved_for_secrets;   // of the heap's limit
    size_t reserved_for_resources;
};

static inline Session *call_session(const Call *call) {
    return vm_host(call->vm);
}

// session.c

// Opens a further resource. NULL, with the heap's fault set, when memory runs out.
void *session_open_resource(Session *session, const ResourceKind *kind);
// The same for a kind of which a session has at most one: it is opened on first use.
void *session_resource(Session *session, const ResourceKind *kind);
// Counts what a resource holds against the memory limit: `size` bytes from now on, in place of `*counted`.
MUST_USE bool session_count_resource(Session *session, size_t *counted, size_t size);

// exchanges.c

// The session's client, which starts on first use. NULL, with the heap's fault set, if it cannot.
struct HttpClient *session_client(Session *session);
// The exchange that finished last. There must be one.
const Exchange *session_latest_exchange(const Session *session);
// For the `owner` of a response that a script is given. It sees to the secrets in the body.
MUST_USE bool session_note_response(Session *session, Value owner, Message message, int status);
// Sees to the secrets in a string or blob that a script has read from a file, as to those in a body.
MUST_USE bool session_note_file(Session *session, Value content);
// Gives up an entry of the log that a response held.
void session_release_exchange(Session *session, LogEntry *entry);
// Says that a response has grown by `size` bytes, which an unread body may be keeping alive.
void session_note_growth(Session *session, size_t size);
// Learns from them and lets go of them. False when memory runs out.
MUST_USE bool session_read_unread_bodies(Session *session);
void session_drop_unread_bodies(Session *session);

// checking.c

// Checks the exchange that was logged last, given whole. False when memory runs out.
MUST_USE bool session_check_exchange(Session *session, const Exchange *exchange, bool *has_findings);
// Logs a finding of that exchange.
void session_keep_finding(Session *session, const ContractFinding *finding, LogEntry *entry);
// The variable `base_url`. NULL if there is none, or it is no URL.
const Url *session_find_service(Session *session);

// marking.c. Those that take a Call are false with an error raised.

// Marks `value` as secret.
MUST_USE bool call_mark_secret(Call *call, Text value);
// Marks `value` as secret unless `not_secret` exempts it or its `name`.
MUST_USE bool call_infer_secret(Call *call, Text name, Text value);
// Learns from text that is no part of a logged exchange, such as an event.
MUST_USE bool call_learn_secrets(Call *call, Text text);
// Learns from all of it, and logs it. False with the heap's fault set.
MUST_USE bool session_note_activity(Session *session, const Activity *activity);
// For the VM's `watch`.
MUST_USE bool session_learn_watched(void *session, Text name, Value value);
// Counts the secrets that were added since it was last called against the memory limit.
MUST_USE bool session_reserve_for_secrets(Session *session);
