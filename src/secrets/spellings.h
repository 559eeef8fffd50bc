// The ways in which a secret may be written, as needles to search for: as it is, in hexadecimal, and in
// base64 of either alphabet at any offset inside a longer value. Escapes are not listed here but undone by
// the search: see escapes.h.
#pragma once

#include "secrets/needles.h"

// A shorter value would be found all over.
bool is_long_enough_to_find(Text value);
// The value must be long enough. False when memory runs out.
MUST_USE bool needles_add_spellings(Needles *needles, Text value);

// The password in the credentials of Basic authentication, which are decoded into the empty `login`. NULL
// bytes if they are not `USER:PASSWORD` in base64.
Text basic_password(Text credentials, Buffer *login);
