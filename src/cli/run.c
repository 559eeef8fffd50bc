#include "cli/run.h"

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/provenance.h"
#include "cli/report_files.h"
#include "cli/rerun_words.h"
#include "run/harness/placeholders.h"
#include "suite/from_env.h"

// `value` is NULL if the flag was not given.
static bool set_string(HttpChanges *changes, const char *name, const char *value, Arena *arena,
                       Buffer *error) {
    if (!value)
        return true;
    return http_changes_set(changes, name, (Data){.type = DATA_STRING, .text = text_of(value)}, arena, error);
}

static bool read_client_flags(HttpChanges *changes, const Invocation *invocation, Arena *arena,
                              Buffer *error) {
    Data yes = {.type = DATA_BOOL, .boolean = true};
    if (invocation->insecure && !http_changes_set(changes, "insecure", yes, arena, error))
        return false;
    return set_string(changes, "ca_file", invocation->ca_file, arena, error) &&
           set_string(changes, "proxy", invocation->proxy, arena, error);
}

static bool aims_at_harness(const Layer *layer) {
    const Data *base_url = data_get(layer->table, "base_url");
    return base_url && placeholder_in(base_url).length > 0;
}

static bool gives_port_to_harness(const Suite *suite) {
    for (size_t index = 0; index < suite->harnesses.count; index++) {
        Strings command = suite->harnesses.items[index].command;
        for (size_t word = 0; word < command.count; word++)
            if (strstr(command.items[word], "{port}"))
                return true;
    }
    return false;
}

// A suite is, if its `base_url` had `{port}`, or if no variable leads to the port that its harness takes.
static bool is_meant_for_harness(const Suite *suite) {
    bool has_other_way = false;
    for (size_t index = 0; index < suite->variables.count; index++) {
        if (aims_at_harness(&suite->variables.items[index]))
            return true;
        has_other_way |= placeholder_in(suite->variables.items[index].table).length > 0;
    }
    return !has_other_way && gives_port_to_harness(suite);
}

// The environment file or `--var` whose `base_url` leads past the suite's harness, or NULL.
static const Layer *find_bypass(const Suite *suite) {
    const Layer *strongest = layers_defining(suite->overrides, TEXT("base_url"));
    if (!strongest)
        strongest = layers_defining(suite->variables, TEXT("base_url"));
    if (!strongest || aims_at_harness(strongest))
        return NULL;

    // A manifest that replaces its parent's does so on purpose.
    for (const Suite *author = suite; author; author = author->parent)
        if (strcmp(strongest->path, author->path) == 0)
            return NULL;
    return is_meant_for_harness(suite) ? strongest : NULL;
}

// An old copy of the service at that address would pass for the one that the harness starts.
static void warn_of_bypassed_harness(const Tests *tests, const Invocation *invocation) {
    for (size_t index = 0; index < tests->count; index++) {
        const Suite *suite = tests->items[index]->suite;
        const Layer *bypass = find_bypass(suite);
        if (!bypass)
            continue;

        Buffer message = {0};
        buffer_printf(&message,
                      "the `base_url` of %s has no {port}, so the tests do not go to the service that %s "
                      "starts; give it one, or pass --no-harness",
                      bypass->path == command_line_layer ? "--var" : bypass->path, suite->path);
        print_labelled("warning", INK_YELLOW, error_message(&message), invocation->report.color);
        buffer_free(&message);
        return;
    }
}

Reports *run_begin(const Invocation *invocation, Selection *selection, RunOptions *options, Buffer *error) {
    Catalog *catalog = &selection->catalog;
    *options = invocation->run;
    if (catalog->overlay.skips_harness)
        options->no_harness = true;
    if (!options->no_harness)
        warn_of_bypassed_harness(&catalog->tests, invocation);
    ReportOptions report = invocation->report;
    report.shard =
        (Shard){(int)selection->shard.index, (int)selection->shard.count, selection->shard.partition};

    Reports *reports = NULL;
    if (from_env_require(&catalog->tests, error) &&
        read_client_flags(&options->http, invocation, &catalog->arena, error) &&
        rerun_words(invocation, &catalog->tests, &catalog->arena, &options->rerun_words, error) &&
        provenance_describe(&report, invocation, selection, error))
        reports = reports_open(&report, error);
    if (!reports)
        report_files_remove(invocation, catalog);
    return reports;
}

int run_end(Reports *reports, bool made, Buffer *error) {
    Buffer write_error = {0};
    int code = reports_close(reports, &write_error);
    if (write_error.length > 0 || write_error.failed)
        fail_with(error, "%s%s", made ? "" : "\n", error_message(&write_error));
    buffer_free(&write_error);
    return !made && code < EXIT_NOT_MADE ? EXIT_NOT_MADE : code;
}

static int run_selection(const Invocation *invocation, Selection *selection, Buffer *error) {
    RunOptions options;
    Reports *reports = run_begin(invocation, selection, &options, error);
    if (!reports)
        return EXIT_NOT_MADE;

    const Tests *tests = &selection->catalog.tests;
    bool made = run_tests(tests->items, tests->count, &options, reports, error);
    return run_end(reports, made, error);
}

int command_run(const Invocation *invocation, Buffer *error) {
    Selection selection;
    int code = EXIT_NOT_MADE;
    if (selection_make(&selection, invocation, error) &&
        report_files_check(invocation, &selection.catalog, error))
        code = run_selection(invocation, &selection, error);
    else
        report_files_remove(invocation, &selection.catalog);
    selection_free(&selection);
    return code;
}
