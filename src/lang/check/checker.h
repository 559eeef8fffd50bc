// Finds mistakes in scripts without running them.
//
// A script cannot be judged alone, since its names may come from a manifest, a hook or a module. And one hook
// may be shared by a hundred thousand tests. So the work is in two halves.
//
// First, each file is parsed once and boiled down to an *outline* (outline.h). That lists its *routines*,
// which are its body and its functions, and for each the *uses* that it makes, in the order in which they
// would run. A use is a reference to something that the routine does not declare, or a suspected *slip*: code
// that spoils a test's verdict, such as a request that is never sent. walker.h describes this half.
//
// Second, the caller describes each *scope*: what one VM would be given, and the *steps* that it would run in
// turn, such as a hook, then the test's body, then its `fn teardown()`. gather.c finds the outlines, and
// lookup.c says of each use whether it is valid there. One that is not is a *mistake*, and checker.c queues a
// warning. reach.c then follows the steps through their calls, and makes an error of each mistake that no
// passing run could avoid. mistakes.c reports them, in the words of explain.c. Take this test, in a scope
// with the constant `base_url`:
//
//     fn api(path) { get(base_url + path) }   // the read of `base_url` is valid in this scope
//     if slow { sleeep(1); }                  // `slow` is an error; `sleeep` may not be reached: a warning
//     api("/users");                          // a call whose result is dropped, and is a request: an error
//
// The rule throughout is that a script that can pass gets no error. Types are not tracked, and where the
// answer is open, as after `eval`, nothing is said.
#pragma once

#include "lang/check/terms.h"

// NULL when memory runs out.
Checker *checker_create(const CheckerOptions *options);
void checker_destroy(Checker *checker);
// Sticky. No answer can be trusted from then on.
bool checker_ran_out_of_memory(const Checker *checker);

// Promises that each scope until the next call holds all that `common` does. What is valid there is not
// looked up again, so that a large shared file costs nothing per test.
void checker_assume(Checker *checker, const CheckScope *common);
// Reports what has not been reported yet. False if the scope has an error, new or not.
bool checker_check(Checker *checker, const CheckScope *scope);
// Whether one of its steps that do not clean up may call a native that halts.
bool checker_may_halt(Checker *checker, const CheckScope *scope);
