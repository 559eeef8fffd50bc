#include "api/session.h"
#include "base/table.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/selection.h"

#include <unistd.h>

typedef struct {
    ProgramCache *programs;
    Table shown; // the paths of the broken files that have been reported
    bool color;
    bool verbose;
    const Test *test; // the one being checked
    bool test_failed;
} Checker;

static void print_finding(const Checker *checker, const char *path, const ScriptFailure *failure) {
    Buffer out = {0};
    buffer_add_label(&out, "error", INK_RED, checker->color);
    buffer_add_safe(&out, text_of(checker->test->qualified_id));
    buffer_add_string(&out, ": ");
    buffer_add_safe(&out, failure->message);
    buffer_add_string(&out, " (");
    buffer_add_safe(&out, text_of(path));
    buffer_add_string(&out, ")\n");
    if (failure->position.line > 0)
        buffer_add_source_excerpt(&out, "  ", failure->source_line, failure->position, checker->color);
    print_diagnostic(&out);
}

static void check_script(Checker *checker, const char *path) {
    ScriptFailure failure = {0};
    if (program_cache_load(checker->programs, path, &failure))
        return;
    checker->test_failed = true;
    if (table_get(&checker->shown, text_of(path)))
        return;
    print_finding(checker, path, &failure);
    // With no memory to remember it, it is only shown again.
    bool remembered = table_put(&checker->shown, text_of(path), checker);
    (void)remembered;
}

static void check_hooks(Checker *checker, Hooks hooks) {
    for (size_t index = 0; index < hooks.count; index++)
        check_script(checker, hooks.items[index].path);
}

static void check_once_a_run_hooks(Checker *checker, const Suite *suite) {
    if (suite->parent)
        check_once_a_run_hooks(checker, suite->parent);
    check_hooks(checker, suite->before_all);
    check_hooks(checker, suite->after_all);
}

static void print_ok(const Checker *checker) {
    Buffer out = {0};
    buffer_add_label(&out, "ok", INK_GREEN, checker->color);
    buffer_add_safe(&out, text_of(checker->test->qualified_id));
    buffer_add_byte(&out, '\n');
    print_diagnostic(&out);
}

static bool check_test(Checker *checker, const Test *test) {
    checker->test = test;
    checker->test_failed = false;
    check_once_a_run_hooks(checker, test->suite);
    check_hooks(checker, test->suite->before_each);
    check_hooks(checker, test->suite->setup);
    check_hooks(checker, test->setup);
    check_script(checker, test->script);
    check_hooks(checker, test->teardown);
    check_hooks(checker, test->suite->teardown);
    check_hooks(checker, test->suite->after_each);
    if (checker->verbose && !checker->test_failed)
        print_ok(checker);
    return !checker->test_failed;
}

static int conclude(const Invocation *invocation, size_t failed, size_t total, Buffer *error) {
    if (failed > 0) {
        fail_with(error, "%zu of %zu test(s) failed to compile", failed, total);
        return EXIT_NOT_MADE;
    }
    Buffer out = {0};
    if (!invocation->quiet)
        buffer_printf(&out, "checked %zu test(s): no errors\n", total);
    return print_output(&out, error);
}

static int check_tests(const Tests *tests, const Invocation *invocation, Buffer *error) {
    Api *api = api_create();
    if (!api) {
        fail_out_of_memory(error);
        return EXIT_NOT_MADE;
    }
    Checker checker = {.programs = api_programs(api),
                       .color = color_wanted(invocation->report.color, STDERR_FILENO),
                       .verbose = invocation->report.verbosity > VERBOSITY_NORMAL};
    size_t failed = 0;
    for (size_t index = 0; index < tests->count; index++)
        failed += !check_test(&checker, tests->items[index]);
    table_free(&checker.shown);
    api_destroy(api);
    return conclude(invocation, failed, tests->count, error);
}

int command_check(const Invocation *invocation, Buffer *error) {
    Selection selection;
    int code = selection_make(&selection, invocation, error)
                   ? check_tests(&selection.catalog.tests, invocation, error)
                   : EXIT_NOT_MADE;
    selection_free(&selection);
    return code;
}
