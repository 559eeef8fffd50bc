// A Session is one attempt, or one suite's once-a-run hooks: a VM with its own HTTP client, cookie jar and
// captured output. Sessions share only the Runtime.
//
// All that a session holds is unmasked. evidence.h is the one way out of it.
#pragma once

#include "session/options.h"
#include "session/runtime.h"
#include "session/secret_values.h"
#include "session/verdict.h"

struct Contract;

// Costs microseconds: the HTTP client starts with the first request. NULL when memory runs out.
Session *session_create(Runtime *runtime, const SessionOptions *options);
void session_destroy(Session *session);
Vm *session_vm(Session *session);
// The latest layer of its `http_defaults`, or NULL. It lasts as long as the session.
const struct HttpDefaults *session_http_defaults(const Session *session);
// Its exchanges are held to this from now on. It may be NULL.
void session_set_contract(Session *session, const struct Contract *contract);
// Gives the scripts a frozen map of a test's own variables, whose secrets are learnt if any are needed. False
// when memory runs out.
MUST_USE bool session_add_own_variables(Session *session, Value map);

// Takes the latest callback that `on_teardown` got; the caller releases it. False if none is left.
bool session_pop_callback(Session *session, Value *callback, bool *always);
// How many callbacks are still waiting.
size_t session_callback_count(const Session *session);
// Adds a line to the captured output.
void session_print(Session *session, Text line);

// Notes that the VM's latest error is the failure of the attempt, and keeps what it was about: its exchange
// and its differences. Only the first call counts.
void session_mark_failure(Session *session);
// Call it when the scripts have run. It lets each resource finish its work, which may fail the verdict. So
// may the findings of a test.
void session_finish(Session *session, Verdict *verdict);
// Forgets the captured output, the exchanges and the mark of a failure. The scope, jar and secrets stay.
void session_clear_record(Session *session);

// Learns the secrets that were put off: those in large responses, and in variables. Anything that masks calls
// this first. False when memory runs out.
MUST_USE bool session_learn_secrets(Session *session);
