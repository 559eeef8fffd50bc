// Finds the parts of a script that bear on a test's verdict, before it is compiled or checked.
//
// Rhai drops the value of a statement, and reads a missing key as `()`. In a test both can hide a failure:
//
//     res.status == 200;               // a *check*: it computes a verdict, and nothing looks at it
//     get(url);                        // a request that is never sent
//     assert_eq(a.totl, b.totl);       // () equals ()
//
// What a value is can only be known when the script runs, so this file just marks the tree with where to
// look. The compiler copies the marks to instructions, and vm/verdicts.c does the looking.
#pragma once

#include "lang/compile/yields.h"

// Sets the marks that Node lists for this file. `drops_result` is whether nothing takes the value of the
// script's last statement, as `eval` does.
void tree_mark_verdicts(Tree *tree, const Callables *callables, bool drops_result);
