#include "report/merge/merge.h"

#include "report/merge/join.h"
#include "report/merge/shard_set.h"

#include <signal.h>

typedef struct {
    Strings paths;
    StoredReport *reports; // one for each path
    Joined joined;
    Tests tests; // in list order
} Merge;

static void merge_free(Merge *merge) {
    for (size_t index = 0; merge->reports && index < merge->paths.count; index++)
        stored_report_free(&merge->reports[index]);
    free(merge->reports);
    joined_free(&merge->joined);
    LIST_FREE(&merge->tests);
}

static bool read_reports(Merge *merge, Buffer *error) {
    merge->reports = calloc(merge->paths.count, sizeof(StoredReport));
    if (!merge->reports)
        return fail_out_of_memory(error);
    Budget budget = {0};
    for (size_t index = 0; index < merge->paths.count; index++)
        if (!stored_report_read(merge->paths.items[index], &budget, &merge->reports[index], error))
            return false;
    return true;
}

static int compare_positions(const void *left_address, const void *right_address) {
    const Test *left = *(const Test *const *)left_address;
    const Test *right = *(const Test *const *)right_address;
    if (left->position != right->position)
        return left->position < right->position ? -1 : 1;
    int by_id = strcmp(left->qualified_id, right->qualified_id);
    return by_id ? by_id : strcmp(left->suite->title, right->suite->title);
}

static bool join_reports(Merge *merge, Buffer *error) {
    if (!reports_join(merge->reports, merge->paths, &merge->joined))
        return fail_out_of_memory(error);
    for (size_t index = 0; index < merge->joined.outcomes.count; index++)
        if (!LIST_PUSH(&merge->tests, merge->joined.outcomes.items[index]->test))
            return fail_out_of_memory(error);
    if (merge->tests.count > 1)
        qsort((void *)merge->tests.items, merge->tests.count, sizeof(const Test *), compare_positions);
    return true;
}

static void replay(const Merge *merge, Reports *reports) {
    const Joined *joined = &merge->joined;
    reports_run_started(reports, merge->tests.items, merge->tests.count);
    for (size_t index = 0; index < joined->outcomes.count; index++)
        reports_test_finished(reports, joined->outcomes.items[index]);
    for (size_t index = 0; index < joined->errors.count; index++)
        reports_stage_failed(reports, joined->errors.items[index]);
    for (size_t index = 0; index < joined->coverages.count; index++)
        reports_add_coverage(reports, joined->coverages.items[index]);
    // Reports do not record which signal it was, and the exit code will not depend on it.
    reports_run_finished(reports, joined->duration_ms, joined->interrupted ? SIGINT : 0);
}

static bool check_everything_ran(const Merge *merge, Buffer *error) {
    const Joined *joined = &merge->joined;
    for (size_t index = 0; index < joined->errors.count; index++) {
        const StageError *stage = joined->errors.items[index];
        const char *name = stage->part_name ? stage->part_name : merge->paths.items[0];
        if (stage->aborted_run)
            return fail_with(error, "the run in %s was aborted: %s of %s failed", name,
                             stage_name(stage->stage), stage->suite_path);
    }
    if (joined->interrupted)
        return fail_with(error, "the run in %s was interrupted", joined->interrupted);

    size_t unfinished = 0;
    const Outcome *first = NULL;
    for (size_t index = 0; index < joined->outcomes.count; index++) {
        if (!outcome_is_unfinished(joined->outcomes.items[index]))
            continue;
        unfinished++;
        if (!first)
            first = joined->outcomes.items[index];
    }
    if (!first)
        return true;
    return fail_with(
        error, "%zu test%s never ran, such as `%s` in %s (%.*s); merge a rerun made with --rerun-failed too",
        unfinished, unfinished == 1 ? "" : "s", first->test->qualified_id,
        first->part_name ? first->part_name : merge->paths.items[0], TEXT_ARGUMENTS(first->evidence.message));
}

static int render(const Merge *merge, ReportOptions options, Buffer *error) {
    options.provenance = merge->joined.provenance;
    options.fail_on_unfinished = true;
    Reports *reports = reports_open(&options, error);
    if (!reports)
        return EXIT_NOT_MADE;
    replay(merge, reports);
    size_t before = error->length;
    int code = reports_close(reports, error);
    bool write_failed = error->length > before;
    if (write_failed || !check_everything_ran(merge, error))
        return EXIT_NOT_MADE;
    return code;
}

int merge_reports(Strings paths, const ReportOptions *options, Buffer *error) {
    ReportOptions sparing_inputs = *options;
    sparing_inputs.inputs = paths;
    Merge merge = {.paths = paths};
    int code = EXIT_NOT_MADE;
    if (read_reports(&merge, error) && shard_set_check(merge.reports, paths, error) &&
        join_reports(&merge, error))
        code = render(&merge, sparing_inputs, error);
    else
        reports_remove_stale(&sparing_inputs);
    merge_free(&merge);
    return code;
}
