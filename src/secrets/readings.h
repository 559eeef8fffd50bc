// Searches a text under its escapes. Encoders disagree on which characters to escape and how, so listing
// the spellings of a secret cannot be complete. Undoing the escapes is: the text is searched as it stands,
// and again with percent, backslash or HTML escapes decoded, up to three layers deep in any order, and once
// with the groups of a printed blob joined.
#pragma once

#include "secrets/spans.h"

// Adds what it finds in one reading of the text, in any order.
typedef void Finder(const void *context, Text text, Spans *found);

// Adds all that `finder` finds in any reading, as spans of `text` itself.
void readings_search(Text text, Finder *finder, const void *context, Spans *found);
