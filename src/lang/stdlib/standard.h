// Rhai's standard functions. Operators and indexing belong to the VM, as do the functions that need
// its frames: `call`, `curry`, `Fn`, `eval`, `is_shared`, `is_def_var` and `is_def_fn`.
#pragma once

#include "lang/value/native.h"

MUST_USE bool library_add_standard(Library *library);
