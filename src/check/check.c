// Takes the checker (lang/check/checker.h) through a catalog, test by test.
//
// A test passes if two scopes have no error: that of its suite's `before_all` and `after_all`, with those of
// the suite's parents, and its own. Many tests share either, as a thousand cases of one script do, so each
// answer is remembered: a suite's by its address, and a test's by the key of its scope.
//
// Three findings need more than the checker knows, and are made here: a test's flaw, an empty script, and a
// script that nothing uses.
#include "check/check.h"

#include "check/descriptions.h"
#include "check/hints.h"
#include "check/scopes.h"
#include "natives/natives.h"
#include "suite/orphans.h"

typedef struct {
    bool passes;
    bool may_skip; // a `before_all` may skip the suite's tests
} ScopeResult;

typedef struct {
    const CheckListener *listener;
    Inputs *inputs;
    Checker *checker;
    const Library *library;
    ScopeBuilder scopes; // its arena also owns the keys and values of the three tables

    const Test *test;    // the one being checked
    Table suite_results; // by the suite's address
    Table test_results;  // in the suite of `test`, by the key of their scope
    Table reported;      // by report_once
} CheckRun;

static void tell(const CheckListener *listener, const char *owner, Finding finding, Text hint) {
    listener->found(listener->context, &(CheckFinding){owner, finding, hint});
}

// A script's functions are checked together, so what is found goes under the id that they share.
static void report(const CheckRun *run, const Finding *finding, Text hint) {
    const Test *test = run->test;
    const char *id = test->siblings ? test->siblings->id : test->id;
    Buffer owner = {0};
    buffer_printf(&owner, "%s::%s", test->suite->path, id);
    tell(run->listener, buffer_string(&owner), *finding, hint);
    buffer_free(&owner);
}

static void report_with_hint(void *host, const Finding *finding) {
    const CheckRun *run = host;
    Slip slip = {finding->cause, finding->place.source_line, run->test->suite};
    Buffer hint = {0};
    buffer_add_hint(&hint, run->library, &slip);
    report(run, finding, buffer_text(&hint));
    buffer_free(&hint);
}

// For what the checker does not know of. Tests that share a file share its finding.
static void report_once(CheckRun *run, const Finding *finding) {
    Arena *arena = &run->scopes.arena;
    Buffer key = {0};
    buffer_printf(&key, "%s: %.*s", finding->place.file, TEXT_ARGUMENTS(finding->message));
    if (!table_get(&run->reported, buffer_text(&key))) {
        const char *kept = arena_take_buffer(arena, &key);
        if (!kept || !table_put(&run->reported, text_of(kept), run))
            arena->failed = true;
        report(run, finding, TEXT(""));
    }
    buffer_free(&key);
}

static void warn_if_empty(CheckRun *run, const char *path) {
    Input *input = table_get(&run->inputs->by_path, text_of(path));
    const Script *script = input_script(run->inputs, input);
    bool is_empty = script->parsed && script->top_level == TOP_LEVEL_EMPTY && script->function_count == 0;
    if (!is_empty)
        return;
    Finding finding = {SEVERITY_WARNING, TEXT("The script is empty, so its test always passes"), {path}};
    report_once(run, &finding);
}

static void remember(CheckRun *run, Table *results, Text key, ScopeResult result) {
    Arena *arena = &run->scopes.arena;
    ScopeResult *kept = arena_copy(arena, &result, 1, sizeof result);
    Text kept_key = arena_text(arena, key);
    if (!kept || !kept_key.bytes || !table_put(results, kept_key, kept))
        arena->failed = true;
}

// Its `before_all` and `after_all`, with those of its parents.
static ScopeResult check_suite_hooks(CheckRun *run, const Suite *suite) {
    Text key = {(const char *)&suite, sizeof(const Suite *)};
    const ScopeResult *known = table_get(&run->suite_results, key);
    if (known)
        return *known;

    ScopeResult result = {.passes = true};
    if (suite->parent)
        result = check_suite_hooks(run, suite->parent);

    CheckScope scope = scope_of_suite(&run->scopes, suite);
    scope.may_be_halted = result.may_skip;
    checker_assume(run->checker, &(CheckScope){0});
    if (!checker_check(run->checker, &scope))
        result.passes = false;
    result.may_skip = checker_may_halt(run->checker, &scope);

    remember(run, &run->suite_results, key, result);
    return result;
}

static bool check_own_scope(CheckRun *run, const Test *test, bool may_be_skipped) {
    Buffer key = {0};
    buffer_add_scope_key(&key, &run->scopes, test);
    if (key.failed)
        run->scopes.arena.failed = true;

    ScopeResult result = {0};
    const ScopeResult *known = table_get(&run->test_results, buffer_text(&key));
    if (known) {
        result = *known;
    } else {
        CheckScope scope = scope_of_test(&run->scopes, test->suite, test);
        scope.may_be_halted = may_be_skipped;
        result.passes = checker_check(run->checker, &scope);
        remember(run, &run->test_results, buffer_text(&key), result);
    }

    buffer_free(&key);
    return result.passes;
}

static bool check_test(CheckRun *run, const Test *test) {
    bool begins_suite = !run->test || run->test->suite != test->suite;
    run->test = test;
    ScopeResult hooks = check_suite_hooks(run, test->suite);
    if (begins_suite) {
        CheckScope common = scope_of_test(&run->scopes, test->suite, NULL);
        checker_assume(run->checker, &common);
        table_free(&run->test_results);
    }

    bool own_scope_passes = check_own_scope(run, test, hooks.may_skip);
    if (test->flaw)
        report_once(run, &(Finding){SEVERITY_ERROR, text_of(test->flaw->message), test->flaw->place});
    if (!hooks.passes || !own_scope_passes || test->flaw)
        return false;

    if (!test->skip && !test->generate)
        warn_if_empty(run, test->script);
    if (run->listener->passed)
        run->listener->passed(run->listener->context, test);
    return true;
}

static bool has_memory(const CheckRun *run) {
    return run->checker && !checker_ran_out_of_memory(run->checker) && !run->scopes.arena.failed &&
           !run->inputs->arena.failed;
}

// Counts the tests that have an error. False when memory runs out.
static bool check_tests(Catalog *catalog, const CheckListener *listener, size_t *failed) {
    Runtime *runtime = runtime_create(library_add_snag_natives);
    if (!runtime)
        return false;
    CheckRun run = {.listener = listener,
                    .inputs = &catalog->inputs,
                    .library = program_cache_library(runtime->programs)};
    run.checker = checker_create(&(CheckerOptions){
        .programs = runtime->programs,
        .inert_class = "Request",
        .inert_message = "This request is built and never sent; add `.send()`",
        .pattern_class = "Pattern",
        .report = report_with_hint,
        .host = &run,
    });

    for (size_t index = 0; index < catalog->tests.count && has_memory(&run); index++)
        if (!check_test(&run, catalog->tests.items[index]))
            (*failed)++;
    bool finished = has_memory(&run);

    table_free(&run.reported);
    table_free(&run.suite_results);
    table_free(&run.test_results);
    scope_builder_free(&run.scopes);
    checker_destroy(run.checker);
    runtime_destroy(runtime);
    return finished;
}

// False when memory runs out.
static bool warn_of_orphans(Catalog *catalog, const CheckListener *listener) {
    Orphans orphans = {0};
    bool searched = catalog_find_orphans(catalog, &orphans);
    for (size_t index = 0; searched && index < orphans.count; index++) {
        const Orphan *orphan = &orphans.items[index];
        Finding finding = {
            SEVERITY_WARNING, TEXT("No test, hook or import uses this script"), {orphan->path}};
        tell(listener, orphan->suite->path, finding,
             TEXT("to run it, match it with a `tests` pattern, or name it as the `file` of a [[test]]"));
    }
    LIST_FREE(&orphans);
    return searched;
}

bool check_catalog(Catalog *catalog, const CheckListener *listener, Buffer *error) {
    for (size_t index = 0; index < catalog->warnings.count; index++)
        tell(listener, "", (Finding){SEVERITY_WARNING, text_of(catalog->warnings.items[index])}, TEXT(""));

    size_t failed = 0;
    if (!check_tests(catalog, listener, &failed) || !warn_of_orphans(catalog, listener))
        return fail_out_of_memory(error);
    if (!check_descriptions(&catalog->tests, listener, error))
        return false;
    if (failed > 0)
        return fail_with(error, "%zu of %zu test(s) failed to compile", failed, catalog->tests.count);
    return true;
}
