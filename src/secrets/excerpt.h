// Showing part of a text without showing part of a secret.
//
// Known secrets are searched for across a cut. One that is marked only later would be left as a fragment
// that no search finds, so the text around each cut is remembered, and looked at again before anything
// leaves the worker.
#pragma once

#include "secrets/secrets.h"

#define ELLIPSIS "…"

typedef struct {
    Buffer surroundings;
    Span shown; // the excerpt in them
} Cut;

// `Cuts cuts = {0}` is empty. Past a limit the oldest are forgotten.
typedef struct {
    LIST(Cut) list;
    size_t oldest;
} Cuts;

void cuts_free(Cuts *cuts);
// Adds the part of `text` inside `shown`, masked, with ELLIPSIS at each end that was cut.
void cuts_add_excerpt(Cuts *cuts, const Secrets *secrets, Text text, Span shown, Buffer *out);
// Marks what the excerpts show of any secret that lies across a cut. False when memory runs out.
MUST_USE bool cuts_review(const Cuts *cuts, Secrets *secrets);

// Adds the part of `text` inside `shown`, masked, and nothing else.
void secrets_mask_span(const Secrets *secrets, Text text, Span shown, Buffer *out);
