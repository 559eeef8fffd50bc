// Finds the literals that code and settings give to a sensitive name, or compare with one: `password = "x"`,
// `set("password", "x")`, `body.token === "x"`, `expect(body.token).to.eql("x")`, and a line such as
// `password: x`. What data writes too, such as a pair or `;password=x`, is left to fields.h.
#pragma once

#include "secrets/fields.h"

// With TEXT_SOURCE the text is a line of one of snag's own scripts.
void assignments_scan_text(const FieldScan *scan, Text text);
// Only the lines that a file of settings has: `name: value` and `name=value`.
void settings_scan_text(const FieldScan *scan, Text text);
