// What `snag check` finds in OpenAPI descriptions. One that is a URL is not fetched.
#pragma once

#include "check/findings.h"

// Tells of each flaw as a warning. False if a description cannot be read at all.
MUST_USE bool check_descriptions(const Tests *tests, const CheckListener *listener, Buffer *error);
