// Searches a text under its escapes. Encoders disagree on which characters to escape and how, so listing
// the spellings of a secret cannot be complete. Undoing the escapes is: the text is searched as it stands,
// and again with percent, backslash or HTML escapes decoded, up to three layers deep in any order.
#pragma once

#include "secrets/spans.h"

// Adds what it finds in one reading of the text, in any order.
typedef void Finder(const void *context, Text text, Spans *found);

// Adds all that `finder` finds in any reading, as spans of `text` itself.
void search_under_escapes(Text text, Finder *finder, const void *context, Spans *found);
// The same, and each reading once more with the groups of digits in a printed blob joined.
void search_under_escapes_and_in_blobs(Text text, Finder *finder, const void *context, Spans *found);
// False if it has only one reading, since no escape can begin in it.
bool text_may_have_escapes(Text text);
// Adds the text with one layer undone, of the escapes that begin with `introducer`: `%`, `\` or `&`.
void buffer_add_unescaped(Buffer *out, Text text, char introducer);
