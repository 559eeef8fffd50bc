#include "cli/selection.h"

#include "cli/choices.h"
#include "cli/commands.h"
#include "cli/environment_secrets.h"
#include "cli/idle_filters.h"
#include "cli/output.h"
#include "cli/previous_report.h"

#include <unistd.h>

// In `snag lsit`, the misspelt command was taken for a path.
static void suggest_command(const Invocation *invocation, Buffer *error) {
    if (invocation->command_named || invocation->operands.count == 0)
        return;
    const char *word = invocation->operands.items[0];
    // Other tools call it `test`, which is spelt most like `list`.
    Text nearest = strcmp(word, "test") == 0 ? TEXT("run") : choices_nearest(command_names, word);
    if (nearest.bytes && !strpbrk(word, "./*?[") && access(word, F_OK) != 0)
        buffer_printf(error, "\nDid you mean the command `snag %.*s`?", TEXT_ARGUMENTS(nearest));
}

static bool load(Selection *selection, const Invocation *invocation, Buffer *error) {
    Catalog *catalog = &selection->catalog;
    Targets *targets = &selection->targets;
    if (!targets_find(targets, invocation->operands, error)) {
        suggest_command(invocation, error);
        return false;
    }

    if (!catalog_add_env_files(catalog, invocation->env_files, error))
        return false;
    for (size_t index = 0; index < targets->files.count; index++)
        if (!catalog_add_suite(catalog, targets->files.items[index], error))
            return false;
    if (!catalog_finish(catalog, error) || !list_environment_secrets(catalog, error) ||
        !targets_match(targets, catalog, error))
        return false;

    for (size_t index = 0; index < catalog->warnings.count; index++)
        print_labelled("warning", INK_YELLOW, catalog->warnings.items[index], invocation->report.color);
    return true;
}

static bool keep_shard(Selection *selection, const char *timings, Buffer *error) {
    Tests *tests = &selection->catalog.tests;
    int64_t *durations = NULL;
    if (timings) {
        durations = ARENA_NEW(&selection->catalog.arena, int64_t, tests->count);
        if (!durations)
            return fail_out_of_memory(error);
        if (!previous_report_durations(timings, tests, durations, error))
            return false;
    }
    return selection->shard.count == 0 || tests_shard(tests, durations, &selection->shard, error);
}

static bool report_empty(const Invocation *invocation, size_t found, Buffer *error) {
    Buffer message = {0};
    buffer_printf(&message, "no tests selected (%zu found)", found);
    if (invocation->fail_on_empty)
        fail_with(error, "%s, and --fail-on-empty is set", error_message(&message));
    else
        print_labelled("warning", INK_YELLOW, error_message(&message), invocation->report.color);
    buffer_free(&message);
    return !invocation->fail_on_empty;
}

bool selection_make(Selection *selection, const Invocation *invocation, Buffer *error) {
    *selection = (Selection){{invocation->assignments}, invocation->shard};
    Tests *tests = &selection->catalog.tests;
    selection->targets.arena = &selection->catalog.arena;
    if (!load(selection, invocation, error))
        return false;
    if (!check_idle_filters(invocation, tests, error))
        return false;
    size_t found = tests->count;
    if (invocation->rerun_failed &&
        !previous_report_keep_failed(&selection->previous, invocation->rerun_failed, invocation->env_files,
                                     tests, error))
        return false;

    targets_narrow(&selection->targets, tests);
    const Filter *filter = &invocation->filter;
    size_t filter_count = filter->keep_texts.count + filter->drop_texts.count + filter->keep_tags.count +
                          filter->drop_tags.count;
    selection->is_narrowed =
        tests->count < found || filter_count > 0 || selection->shard.count > 0 || invocation->rerun_failed;
    return tests_filter(tests, filter, error) && keep_shard(selection, invocation->timings, error) &&
           (tests->count > 0 || report_empty(invocation, found, error));
}

void selection_free(Selection *selection) {
    previous_report_free(&selection->previous);
    targets_free(&selection->targets);
    catalog_free(&selection->catalog);
}
