// Adds each value that stands under a sensitive name to the secrets, so that what would be masked in one
// place is masked in all. Each function is false when memory runs out.
#pragma once

#include "secrets/fields.h"
#include "wire/exchange.h"

MUST_USE bool secrets_learn_text(Secrets *secrets, Text text, TextKind kind);
// The literals that a line of a script gives to a sensitive name, or compares with one.
MUST_USE bool secrets_learn_source(Secrets *secrets, Text line);
MUST_USE bool secrets_learn_headers(Secrets *secrets, Headers headers);
// Reads the body in the charset that the headers name. `status` is 0 for a request's.
MUST_USE bool secrets_learn_body(Secrets *secrets, const Message *message, int status);
// All of the exchange but its response's body, which may be large and is the caller's to schedule.
MUST_USE bool secrets_learn_exchange(Secrets *secrets, const Exchange *exchange);
// What other tests have added to `recent` and a service's log holds.
MUST_USE bool secrets_learn_from_others(Secrets *secrets, RecentSecrets *recent, Text log);

TextKind text_kind_of_body(int status);
// The body as well-formed UTF-8. It may point into `storage`, which fails if memory runs out.
Text message_text(const Message *message, Buffer *storage);
