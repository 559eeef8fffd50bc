// The secrets that only an OpenAPI description gives away.
#pragma once

#include "contract/openapi/description.h"
#include "secrets/secrets.h"
#include "wire/exchange.h"

// The headers and query fields that its `apiKey` schemes name. False when memory runs out.
MUST_USE bool secrets_learn_api_keys(Secrets *secrets, const Description *description,
                                     const Exchange *exchange);
// The segments of `path` that have a sensitive name in a template such as `/reset/{token}`. False likewise.
MUST_USE bool secrets_learn_path(Secrets *secrets, Text template, Text path);
