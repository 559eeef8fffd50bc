// What is secret, and masking it. Masking is applied once, before an outcome leaves its worker.
//
// A secret is found under percent, backslash and HTML escapes (see readings.h), in hexadecimal, and in
// base64 of either alphabet, at any offset inside a longer value. To shorten a text, see excerpt.h; for
// what is masked in an exchange by its name alone, see fields.h.
#pragma once

#include "base/buffer.h"
#include "base/data.h"
#include "secrets/spans.h"

typedef struct Secrets Secrets;

enum { SECRETS_BYTES_PER_COUNT = 32 };

typedef struct {
    const Secrets *inherited;      // what `before_all` marked, or NULL; only read, so threads may share it
    const char *const *not_secret; // the manifest's exempt names and values; borrowed
    size_t not_secret_count;
    bool show; // --show-secrets: mask nothing
} SecretsOptions;

// NULL when memory runs out.
Secrets *secrets_create(const SecretsOptions *options);
void secrets_destroy(Secrets *secrets);

// Marks a value that the user called secret, which `not_secret` cannot exempt. False when memory runs out.
MUST_USE bool secrets_add(Secrets *secrets, Text value);
// The same for every string and number in a variable's value.
MUST_USE bool secrets_add_data(Secrets *secrets, const Data *value);
// Marks a value that snag takes to be secret, such as a bearer token, unless `not_secret` exempts it or
// its `name`. Of an `authorization` value, the part after the scheme is marked too.
MUST_USE bool secrets_add_inferred(Secrets *secrets, Text name, Text value);
// Whether a header, field or member of that name is sensitive and not exempt. `--show-secrets` plays no part.
bool secrets_name_is_sensitive(const Secrets *secrets, Text name);

// Adds `text` with `***` in place of every secret, in any of its encodings.
void secrets_mask(const Secrets *secrets, Text text, Buffer *out);
// The same in spite of `--show-secrets`, for what is stored or compared rather than shown.
void secrets_mask_always(const Secrets *secrets, Text text, Buffer *out);

// For the folder's own use, and for callers that cut text themselves.

// Whether `--show-secrets` is on.
bool secrets_are_shown(const Secrets *secrets);
// Whether `not_secret` lists it. Names are compared in any letter case.
bool secrets_exempt_name(const Secrets *secrets, Text name);
bool secrets_exempt_value(const Secrets *secrets, Text value);
// Adds the places of the secrets in `text`. `--show-secrets` plays no part.
void secrets_find(const Secrets *secrets, Text text, Spans *found);
// How many bytes beside a cut must be searched to see a secret that lies across it.
size_t secrets_reach(const Secrets *secrets);
// Grows whenever a new secret is marked. Each step takes at most SECRETS_BYTES_PER_COUNT of memory.
size_t secrets_count(const Secrets *secrets);
// Masks exactly this text, of four bytes or more, in no encoding. False when memory runs out.
MUST_USE bool secrets_add_fragment(Secrets *secrets, Text fragment);

// What follows the scheme in an `authorization` value such as "Bearer abc"; else all of it.
Text authorization_credentials(Text value);
bool header_is_authorization(Text name);
