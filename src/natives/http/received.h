// The ReceivedRequest that scripts hold.
#pragma once

#include "http/listener.h"
#include "natives/natives.h"

// The request is borrowed from its listener, which outlives every script value.
MUST_USE bool received_new(Heap *heap, const ReceivedRequest *request, Value *result);
// What the pattern sees of a value of TYPE_RECEIVED: a map of `method`, `path`, `query`, `headers` and
// `json`.
MUST_USE bool received_as_map(Heap *heap, Value received, Value pattern, Value *result);
// The body of a value of TYPE_RECEIVED.
MUST_USE bool call_received_json(Call *call, Value received, Value *json);
// Raises an error if the pattern is a map with any other key, since nothing could match it.
MUST_USE bool call_check_request_pattern(Call *call, Value pattern);
