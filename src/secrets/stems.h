// A quick test that rules out most text before any name in it is read as words.
#pragma once

#include "base/text.h"

// Whether the text holds, in any letter case, a few letters such as `toke` or `pw`. Every sensitive name
// does, and so does `cookie`.
bool text_has_sensitive_stem(Text text);
