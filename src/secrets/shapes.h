// Finds credentials in text that people wrote, beyond the fields of fields.h. An import uses these, since a
// value that it misses is committed, where a report is seen by few and for a while.
#pragma once

#include "secrets/fields.h"

// Values that need no name: a JWT, a private key, what follows `Bearer`, `Basic` or curl's `-u`, a key as the
// user of a URL, and the tokens of well-known services. Each is given a name for its kind.
void shapes_scan_text(const FieldScan *scan, Text text);
// Whether a user's name is more likely an API key.
bool looks_like_key(Text user);
// The same for a login, where a missing password makes that likelier still.
bool user_is_key(Text user, Text password);
