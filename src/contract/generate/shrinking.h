// Making a draft that fails as much like the baseline as it can be. What then still differs is the cause.
#pragma once

#include "contract/generate/drafts.h"

// `variation->visit` says whether a smaller draft still fails. It is asked a bounded number of times.
Data draft_shrink(Arena *arena, const Variation *variation, Data draft);
// The dotted paths at which it differs from the baseline, with ", " between them. What has no path is told in
// parentheses.
Text draft_differences(Arena *arena, const Data *baseline, const Data *draft);
