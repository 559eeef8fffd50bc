// Whether the scripts of the loaded suites use a name. The checks for slips ask this before they complain.
//
// None of it is for use while tests run. When memory runs out, `inputs.arena.failed` is set.
#pragma once

#include "suite/catalog.h"

// Whether a script of the suite mentions the name in one of those ways, or `secrets` lists it, since a
// variable may be there only to have its value masked. The hooks of its parents count, and so do the scripts
// of the loaded suites that extend it, the tests that are not selected, and modules. With no suite, every
// script counts.
bool catalog_uses_name(Catalog *catalog, const Suite *suite, Text name, MentionKinds kinds);
// Those scripts, for several questions. The caller frees the group.
ScriptGroup catalog_scripts_of(Catalog *catalog, const Suite *suite);
