// The Request that scripts hold.
//
// It is a chain of steps, each pointing at the one before. So a builder method costs one small object,
// copies nothing, and leaves its receiver as it was. Each step is checked when it is added, which puts an
// error where the script made it; the chain is only put together when it is sent.
#pragma once

#include "natives/http/response.h"

typedef enum {
    STEP_TARGET, // the method and the URL; always the first
    STEP_BASE,   // no name, and the `base_url` of a relative URL; the second, if it is there
    STEP_HEADER, // a name, and a value or unit
    STEP_COOKIE, // a name and a value
    STEP_QUERY,  // no name, and escaped pairs
    STEP_BODY,   // a content type or unit, and the bytes
    STEP_PART,   // its header lines, and its content
    STEP_CONFIG, // the calling script's directory, and a map
} StepKind;

typedef struct Request {
    Host host;
    Value previous;
    StepKind kind;
    size_t step_count; // with this one
    bool was_sent;     // as it is, or with further steps
    Value name;
    Value value;
    struct PendingSteps *pending; // the list that it is in, or NULL: see unsent.h
    struct Request *earlier_pending;
    struct Request *later_pending;
} Request;

// `value` must be of TYPE_REQUEST.
static inline Request *request_of(Value value) {
    return (Request *)value.host;
}

// The bytes of a string or a blob, or NULL bytes for unit.
static inline Text text_or_nothing(Value value) {
    return value.type == TYPE_UNIT ? (Text){0} : value_text(value);
}

// Lays a map of client settings over `settings`, which then borrows from the arena. False with an error
// raised.
MUST_USE bool call_apply_settings(Call *call, Value map, Text directory, Arena *arena,
                                  HttpSettings *settings);
// The same for a table.
MUST_USE bool call_apply_table(Call *call, const Data *table, Text directory, Arena *arena,
                               HttpSettings *settings);
// The test's settings and `http_defaults`, for a request that no script made. It must have its URL.
MUST_USE bool call_inherit_settings(Call *call, Arena *arena, HttpRequest *request, HttpSettings *settings);
// Puts the chain together to be sent, and marks the secrets in its settings. The result borrows from the
// request and the arena. False with an error raised.
MUST_USE bool request_assemble(Call *call, Request *request, Arena *arena, HttpRequest *result);
// Raises an error if that many bytes cannot be part of a request's URL and headers. Asking first spares the
// work on a huge value, which could not be interrupted.
MUST_USE bool call_check_head_size(Call *call, size_t size);
// Marks the password in a URL, if it has one. False with an error raised.
MUST_USE bool call_infer_url_password(Call *call, Text url);
// An empty arena that cannot outgrow what is left of the heap's limit.
Arena call_arena(const Call *call);
