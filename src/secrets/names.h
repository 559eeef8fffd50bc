// Names that give away a credential. A name is read as words, in any case or spelling: `X-Api-Key`,
// `x_api_key` and `xAPIKey` are the same three.
#pragma once

#include "base/text.h"

bool name_is_sensitive(Text name);
bool name_has_word(Text name, Text word);
// For a variable, the word `key` is enough.
bool variable_is_sensitive(Text name);
