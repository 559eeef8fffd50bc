// What is secret, and masking it. Masking is applied once, before an outcome leaves its worker.
#pragma once

#include "base/buffer.h"
#include "base/data.h"

typedef struct Secrets Secrets;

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
// its `name`.
MUST_USE bool secrets_add_inferred(Secrets *secrets, Text name, Text value);
// Whether a header, field or member of that name is sensitive and not exempt. `--show-secrets` plays no part.
bool secrets_name_is_sensitive(const Secrets *secrets, Text name);

// Adds `text` with `***` in place of every secret, in any of its encodings.
void secrets_mask(const Secrets *secrets, Text text, Buffer *out);
