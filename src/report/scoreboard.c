#include "report/scoreboard.h"

#include "base/file.h"
#include "outcome/shapes.h"
#include "report/rerun.h"
#include "report/second_try.h"

void scoreboard_free(Scoreboard *scoreboard) {
    LIST_FREE(&scoreboard->completed);
    LIST_FREE(&scoreboard->listed);
    table_free(&scoreboard->suites);
    table_free(&scoreboard->titles);
    arena_free(&scoreboard->scratch);
    arena_free(&scoreboard->arena);
}

static SuiteScore *add_suite(Scoreboard *scoreboard, Text key, const char *path, const char *title) {
    Arena *arena = &scoreboard->arena;
    SuiteScore *suite = ARENA_NEW(arena, SuiteScore, 1);
    if (!suite)
        return NULL;
    suite->path = arena_string(arena, path);
    suite->title = arena_string(arena, title);
    suite->number = scoreboard->suites.count;
    Text kept_key = arena_text(arena, key);
    if (arena->failed || !table_put(&scoreboard->suites, kept_key, suite))
        return NULL;

    SuiteScore *namesake = table_get(&scoreboard->titles, text_of(suite->title));
    if (!namesake)
        return table_put(&scoreboard->titles, text_of(suite->title), suite) ? suite : NULL;
    namesake->title_is_shared = true;
    suite->title_is_shared = true;
    return suite;
}

// Merged reports may spell one manifest's path in several ways, and two services may each have a
// `suite.toml`.
static SuiteScore *find_suite(Scoreboard *scoreboard, const char *path, const char *title) {
    Buffer key = {0};
    buffer_add_path(&key, TEXT(""), text_of(path));
    if (strcmp(title, path) != 0)
        buffer_printf(&key, "\n%s", title);
    SuiteScore *suite = table_get(&scoreboard->suites, buffer_text(&key));
    if (!suite && !key.failed)
        suite = add_suite(scoreboard, buffer_text(&key), path, title);
    buffer_free(&key);
    return suite;
}

bool scoreboard_start(Scoreboard *scoreboard, const Test *const *tests, size_t count) {
    scoreboard->tests = tests;
    scoreboard->selected = count;
    for (size_t index = 0; index < count; index++) {
        SuiteScore *suite = find_suite(scoreboard, tests[index]->suite->path, tests[index]->suite->title);
        if (!suite)
            return false;
        if (suite->selected == 0)
            scoreboard->selected_suites++;
        suite->selected++;
    }
    return true;
}

static void tally_add(Tally *tally, const Entry *entry) {
    if (entry->kind == ENTRY_TEST) {
        tally->total++;
        tally->by_status[entry->outcome.status]++;
        if (outcome_is_flaky(&entry->outcome))
            tally->flaky++;
        if (outcome_is_unfinished(&entry->outcome))
            tally->unfinished++;
    } else {
        tally->problems++;
    }
    if (entry->outcome.evidence.left_out.length)
        tally->left_out++;
}

// A copy in one shared arena takes a fraction of the memory of the arena that the outcome came in.
static const Entry *keep(Scoreboard *scoreboard, const Entry *entry) {
    Entry *kept = arena_copy(&scoreboard->arena, entry, 1, sizeof(Entry));
    if (!kept || !outcome_copy_into(&kept->outcome, &scoreboard->arena))
        return NULL;
    return LIST_PUSH(&scoreboard->completed, kept) ? kept : NULL;
}

static bool is_wanted_at_the_end(const Scoreboard *scoreboard, const Outcome *outcome) {
    return scoreboard->keep_all || status_is_red(outcome->status) || outcome_is_flaky(outcome) ||
           outcome_was_cut_short(outcome);
}

static const Entry *add_entry(Scoreboard *scoreboard, Entry *entry, const char *suite_path,
                              const char *title) {
    bool wanted = is_wanted_at_the_end(scoreboard, &entry->outcome);
    if (wanted && entry->kind == ENTRY_TEST)
        budget_fit(&scoreboard->budget, &entry->outcome, &scoreboard->scratch);

    tally_add(&scoreboard->tally, entry);
    SuiteScore *suite = find_suite(scoreboard, suite_path, title);
    if (!suite || scoreboard->arena.failed || scoreboard->scratch.failed)
        return NULL;
    tally_add(&suite->tally, entry);
    suite->duration_ms += entry->outcome.duration_ms;
    entry->suite = suite;

    // The caller frees these, so an entry that is kept must not point at them.
    entry->outcome.arena = (Arena){0};
    entry->outcome.rerun_words = (Strings){0};
    if (entry->kind != ENTRY_TEST) {
        entry->id = suite->path;
        entry->position = scoreboard->selected + scoreboard->tally.problems;
    }
    if (wanted)
        return keep(scoreboard, entry);
    scoreboard->latest = *entry;
    return &scoreboard->latest;
}

static const char *name_with_part(Scoreboard *scoreboard, const char *name, const char *part_name) {
    return name && part_name ? arena_printf(&scoreboard->arena, "%s (%s)", name, part_name) : name;
}

const Entry *scoreboard_add_test(Scoreboard *scoreboard, const Outcome *outcome) {
    const Test *test = outcome->test;
    Entry entry = {.kind = ENTRY_TEST,
                   .name =
                       name_with_part(scoreboard, test->name, outcome->has_twin ? outcome->part_name : NULL),
                   .id = test->qualified_id,
                   .position = test->position,
                   .outcome = *outcome};
    arena_free(&scoreboard->scratch);
    const Table *second_tries = scoreboard->options->second_tries;
    const SecondTry *second_try = second_tries ? table_get(second_tries, text_of(test->qualified_id)) : NULL;
    if (second_try)
        second_try_apply(second_try, &entry.outcome, &scoreboard->scratch);

    Buffer rerun = {0};
    if (status_is_red(entry.outcome.status) && outcome->rerun.length == 0) {
        buffer_add_rerun_command(&rerun, test, outcome->rerun_words);
        entry.outcome.rerun = buffer_text(&rerun);
    }
    const Entry *added = add_entry(scoreboard, &entry, test->suite->path, test->suite->title);
    bool whole = !rerun.failed;
    buffer_free(&rerun);
    return whole ? added : NULL;
}

const Entry *scoreboard_add_stage(Scoreboard *scoreboard, const StageError *error) {
    if (error->aborted_run)
        scoreboard->aborted = true;
    if (error->stage == STAGE_AFTER_ALL)
        scoreboard->after_all_failed = true;

    const char *name =
        arena_printf(&scoreboard->arena, "%s of %s", stage_name(error->stage), error->suite_title);
    Entry entry = {
        .kind = ENTRY_STAGE,
        .name = name_with_part(scoreboard, name, error->part_name),
        .stage = error->stage,
        .aborted_run = error->aborted_run,
        .outcome = {.status = STATUS_FAILED, .evidence = error->evidence, .part_name = error->part_name},
    };
    return add_entry(scoreboard, &entry, error->suite_path, error->suite_title);
}

// It is filed under the last suite, since JUnit and TeamCity have no place for an entry outside one.
static const Entry *add_run_entry(Scoreboard *scoreboard, EntryKind kind, const char *name,
                                  const char *message) {
    static const Suite no_suite = {.path = ".", .title = "snag"};
    const Suite *suite =
        scoreboard->selected ? scoreboard->tests[scoreboard->selected - 1]->suite : &no_suite;
    if (!message)
        return NULL;
    Entry entry = {
        .kind = kind,
        .name = name,
        .outcome = {.status = STATUS_FAILED, .evidence.message = text_of(message)},
    };
    return add_entry(scoreboard, &entry, suite->path, suite->title);
}

const Entry *scoreboard_add_interrupt(Scoreboard *scoreboard, int signal_number) {
    scoreboard->signal_number = signal_number;
    return add_run_entry(scoreboard, ENTRY_INTERRUPT, "interrupted", "the run was interrupted");
}

bool scoreboard_is_whole(const Scoreboard *scoreboard) {
    return !scoreboard->options->is_selection && scoreboard->tally.unfinished == 0 && !scoreboard->aborted &&
           !scoreboard->signal_number;
}

static bool has_too_little_coverage(const Scoreboard *scoreboard) {
    for (size_t index = 0; index < scoreboard->coverage.count; index++)
        if (coverage_is_too_low(&scoreboard->coverage.items[index]))
            return true;
    return false;
}

static const Entry *add_coverage_entry(Scoreboard *scoreboard) {
    Buffer message = {0};
    for (size_t index = 0; index < scoreboard->coverage.count; index++) {
        const ContractCoverage *contract = &scoreboard->coverage.items[index];
        if (coverage_is_too_low(contract))
            buffer_printf(
                &message, "%s%zu of the %zu operations of %.*s were called, and `min_coverage` is %g%%",
                message.length > 0 ? "; " : "", coverage_called(contract), contract->operation_count,
                TEXT_ARGUMENTS(contract->source), contract->min_coverage);
    }
    return add_run_entry(scoreboard, ENTRY_RULE, "coverage", arena_take_buffer(&scoreboard->arena, &message));
}

bool scoreboard_breaks_rule(const Scoreboard *scoreboard, RunRule rule) {
    if (rule == RULE_MIN_COVERAGE)
        return scoreboard_is_whole(scoreboard) && has_too_little_coverage(scoreboard);
    if (rule == RULE_NONE_FLAKY)
        return scoreboard->options->fail_on_flaky && scoreboard->tally.flaky > 0;
    bool explained = scoreboard->aborted || scoreboard->signal_number;
    return scoreboard->options->fail_on_unfinished && scoreboard->tally.unfinished > 0 && !explained;
}

const Entry *scoreboard_add_broken_rule(Scoreboard *scoreboard, RunRule rule) {
    if (rule == RULE_MIN_COVERAGE)
        return add_coverage_entry(scoreboard);
    bool flaky = rule == RULE_NONE_FLAKY;
    size_t count = flaky ? scoreboard->tally.flaky : scoreboard->tally.unfinished;
    const char *what = flaky ? "passed only after failing, and --fail-on-flaky is set" : "never ran";
    const char *message =
        arena_printf(&scoreboard->arena, "%zu test%s %s", count, count == 1 ? "" : "s", what);
    return add_run_entry(scoreboard, ENTRY_RULE, flaky ? "flaky" : "unfinished", message);
}

static int compare_sizes(size_t left, size_t right) {
    if (left == right)
        return 0;
    return left < right ? -1 : 1;
}

static int compare_entries(const void *left_address, const void *right_address) {
    const Entry *left = *(const Entry *const *)left_address;
    const Entry *right = *(const Entry *const *)right_address;
    if (left->suite != right->suite)
        return compare_sizes(left->suite->number, right->suite->number);
    if (left->kind != right->kind)
        return compare_sizes(left->kind, right->kind);
    if (left->position != right->position)
        return compare_sizes(left->position, right->position);
    int by_id = strcmp(left->id, right->id);
    return by_id ? by_id : strcmp(left->name, right->name);
}

bool scoreboard_finish(Scoreboard *scoreboard, int64_t duration_ms) {
    scoreboard->duration_ms = duration_ms;
    for (size_t index = 0; index < scoreboard->completed.count; index++)
        if (!LIST_PUSH(&scoreboard->listed, scoreboard->completed.items[index]))
            return false;
    if (scoreboard->listed.count > 1)
        qsort((void *)scoreboard->listed.items, scoreboard->listed.count, sizeof(const Entry *),
              compare_entries);
    return true;
}

const char *entry_type_name(const Entry *entry) {
    if (entry->kind == ENTRY_TEST)
        return status_name(entry->outcome.status);
    return entry->kind == ENTRY_STAGE ? stage_name(entry->stage) : entry->name;
}

size_t tally_red_tests(const Tally *tally) {
    size_t count = 0;
    for (int status = 0; status < STATUS_COUNT; status++)
        if (status_is_red((Status)status))
            count += tally->by_status[status];
    return count;
}

RunVerdict scoreboard_verdict(const Scoreboard *scoreboard) {
    if (scoreboard->signal_number)
        return VERDICT_INTERRUPTED;
    bool has_failure = tally_red_tests(&scoreboard->tally) > 0 || scoreboard->tally.problems > 0;
    return has_failure ? VERDICT_FAILED : VERDICT_OK;
}

const char *verdict_name(RunVerdict verdict) {
    static const char *const names[] = {
        [VERDICT_OK] = "ok", [VERDICT_FAILED] = "FAILED", [VERDICT_INTERRUPTED] = "interrupted"};
    return names[verdict];
}

int scoreboard_exit_code(const Scoreboard *scoreboard) {
    RunVerdict verdict = scoreboard_verdict(scoreboard);
    if (verdict == VERDICT_INTERRUPTED)
        return EXIT_SIGNAL_BASE + scoreboard->signal_number;
    if (scoreboard->aborted)
        return EXIT_NOT_MADE;
    return verdict == VERDICT_FAILED ? EXIT_RED : EXIT_GREEN;
}
