// The values that are secret in one test or suite.
//
// Secrets are handled in three steps, which this folder keeps apart:
//
//  1. While scripts run, values are *added* here, and nothing is masked: scripts see real values everywhere.
//     The user marks some, with `secret(…)` or `secrets = […]`. The rest are *inferred* from a sensitive name
//     (names.h), mostly by learning.h from the named values (fields.h) of each exchange.
//  2. Adding only stores the value, so a test that shows nothing pays little. The needles that find it in
//     each of its spellings (spellings.h) are made by the first search.
//  3. When a result leaves its test, masking.h hides every such value in it, and whatever else stands under a
//     sensitive name. By then all secrets are known, so one that was learnt late is hidden in what came
//     early.
//
// An inferred value that is short and plain, such as the password "test", is a *word* (words.h). It is hidden
// only where it stands as a credential, since hiding it everywhere would turn "latest" into "la***".
#pragma once

#include "secrets/recent.h"
#include "secrets/spans.h"

typedef struct Secrets Secrets;

// Searching for a value cannot be interrupted, so its size is limited.
enum { SECRET_SIZE_LIMIT = 256 << 10 };

// All of it is borrowed.
typedef struct {
    // The suite's, or NULL. It must be sealed. It is only read, so threads may share it.
    const Secrets *inherited;
    RecentSecrets *recent;         // is told of each new secret; may be NULL
    const char *const *not_secret; // the manifest's exempt names and values
    size_t not_secret_count;
    bool show; // --show-secrets: mask nothing that is shown
} SecretsOptions;

// NULL when memory runs out, as is false from all that follow.
Secrets *secrets_create(const SecretsOptions *options);
void secrets_destroy(Secrets *secrets);

// Adds a value that the user called secret, which `not_secret` cannot exempt.
MUST_USE bool secrets_add(Secrets *secrets, Text value);
// Adds a value that stood under the sensitive `name`, unless `not_secret` exempts either. Of an
// `authorization` value or a `Bearer` one, the part after the scheme is added too, with the credentials among
// its parameters, or in its `Basic` login.
MUST_USE bool secrets_add_inferred(Secrets *secrets, Text name, Text value);
// Notes that an assertion shows this value as a credential. If it is a word it is hidden there too.
MUST_USE bool secrets_add_quoted(Secrets *secrets, Text value);
// Hides exactly this text, of four bytes or more, in no other spelling.
MUST_USE bool secrets_add_fragment(Secrets *secrets, Text fragment);
// From now on, whatever is added to `secrets` is added to `witness` too, even if it is known already. NULL
// stops that. Returns the witness that it had.
Secrets *secrets_set_witness(Secrets *secrets, Secrets *witness);
// Adds the values and words of `other`, but not those that it inherits. `other` is only read.
MUST_USE bool secrets_add_all(Secrets *secrets, const Secrets *other);
// Adds those secrets of `known` that `text` holds.
MUST_USE bool secrets_add_found(Secrets *secrets, Secrets *known, Text text);
// Makes the needles for all that was added, so that others can inherit the set.
MUST_USE bool secrets_seal(Secrets *secrets);

// Adds the places of the secrets in `text`, whatever `--show-secrets` says. With `in_prose` a word that has a
// line to itself counts too. Running out of memory fails `found`.
void secrets_find(Secrets *secrets, Text text, bool in_prose, Spans *found);
// The length of the word that `text` begins with, or 0.
size_t secrets_word_at(const Secrets *secrets, Text text);

// How many bytes beside a cut must be searched to see a secret that lies across it.
size_t secrets_reach(const Secrets *secrets);
// The memory that its own values take, and will take once they are searched for.
size_t secrets_size(const Secrets *secrets);
bool secrets_are_shown(const Secrets *secrets);
// Whether `not_secret` lists it. Names are compared in any letter case.
bool secrets_exempt_name(const Secrets *secrets, Text name);
bool secrets_exempt_value(const Secrets *secrets, Text value);
