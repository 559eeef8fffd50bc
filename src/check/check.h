// Finds the mistakes in the selected tests. Nothing here prints.
#pragma once

#include "check/findings.h"

// False if a test has an error, or memory runs out. Warnings alone pass.
MUST_USE bool check_catalog(Catalog *catalog, const CheckListener *listener, Buffer *error);
