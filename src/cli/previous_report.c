// Both options begin by matching the results in the report to today's tests, by id. `--timings` then only
// reads their durations. `--rerun-failed` goes on:
//
// 1. It refuses if a test that needs a rerun, or a suite whose harness or hook failed, is gone. The rerun
//    would be green without having tried it.
// 2. It keeps the tests that failed or never finished, and every test that such a broken suite serves: its
//    own, and those of the suites that have it as a parent.
// 3. It plans a SecondTry for each, which names the one result that it stands for. `merge` goes by that.
// 4. Once the filters have been applied, it notes the broken suites that are run again in full, whose errors
//    a merge may then drop.

#include "cli/previous_report.h"

#include "base/file.h"
#include "base/utf8.h"
#include "report/second_try.h"
#include "suite/shard.h"

// A result in the report. A merged report may hold several for one test.
typedef struct HeldResult {
    const Outcome *outcome;
    const struct HeldResult *next;
} HeldResult;

typedef struct {
    const HeldResult **held; // for each of today's tests
    LIST(const Outcome *) unmatched;
} Matches;

// False when memory runs out.
static bool match_outcomes(StoredReport *report, const Tests *tests, Table *places, Matches *matches) {
    Arena *arena = &report->arena;
    matches->held = ARENA_NEW(arena, const HeldResult *, tests->count);
    if (!matches->held)
        return false;
    for (size_t index = 0; index < tests->count; index++) {
        Text id = test_comparable_id(tests->items[index], arena);
        if (!id.bytes || !table_put(places, id, (void *)&matches->held[index]))
            return false;
    }

    for (size_t index = 0; index < report->outcomes.count; index++) {
        const Outcome *outcome = &report->outcomes.items[index];
        Text id = test_comparable_id(outcome->test, arena);
        HeldResult *held = ARENA_NEW(arena, HeldResult, 1);
        if (!id.bytes || !held)
            return false;
        const HeldResult **place = (const HeldResult **)table_get(places, id);
        if (place) {
            *held = (HeldResult){outcome, *place};
            *place = held;
        } else if (!LIST_PUSH(&matches->unmatched, outcome)) {
            return false;
        }
    }
    return true;
}

static bool read_and_match(const char *path, const Tests *tests, StoredReport *report, Matches *matches,
                           Buffer *error) {
    if (!stored_report_read(path, &(Budget){0}, report, error))
        return false;

    Table places = {0};
    bool matched = match_outcomes(report, tests, &places, matches);
    table_free(&places);
    return matched || fail_out_of_memory(error);
}

void previous_report_free(PreviousReport *previous) {
    stored_report_free(&previous->stored);
    table_free(&previous->second_tries);
    table_free(&previous->passed_over);
    LIST_FREE(&previous->broken_suites);
}

static int64_t longest_duration(const HeldResult *held) {
    int64_t longest = DURATION_UNKNOWN;
    for (; held; held = held->next)
        if (held->outcome->attempts > 0 && held->outcome->duration_ms > longest)
            longest = held->outcome->duration_ms;
    return longest;
}

bool previous_report_durations(const char *path, const Tests *tests, int64_t *durations_ms, Buffer *error) {
    StoredReport report = {0};
    Matches matches = {0};
    bool ok = read_and_match(path, tests, &report, &matches, error);
    for (size_t index = 0; ok && index < tests->count; index++)
        durations_ms[index] = longest_duration(matches.held[index]);
    LIST_FREE(&matches.unmatched);
    stored_report_free(&report);
    return ok;
}

static bool check_none_lost(const Matches *matches, const char *path, Buffer *error) {
    size_t lost = 0;
    for (size_t index = 0; index < matches->unmatched.count; index++) {
        const Outcome *outcome = matches->unmatched.items[index];
        if (!outcome_needs_rerun(outcome))
            continue;
        lost++;
        if (lost == 1)
            fail_with(error, "cannot rerun `%s` from %s: no such test was found", outcome->test->qualified_id,
                      path);
    }
    if (lost > 1)
        fail_with(error, " (1 of %zu missing)", lost);
    return lost == 0;
}

// Whether a path in the report means that manifest. A parent's path depends on which child named it first.
static bool is_same_manifest(const char *stored, const char *path, Arena *arena) {
    Buffer repaired = {0}; // as a report spells it
    buffer_add_repaired(&repaired, text_of(path));
    const char *spelling = arena_path(arena, TEXT(""), buffer_text(&repaired));
    const char *stored_spelling = arena_path(arena, TEXT(""), text_of(stored));
    arena->failed |= repaired.failed;
    buffer_free(&repaired);
    if (spelling && stored_spelling && strcmp(spelling, stored_spelling) == 0)
        return true;

    Text identity = file_identity(arena, stored);
    return identity.bytes && text_equals(identity, file_identity(arena, path));
}

static bool serves(const BrokenSuite *broken, const Test *test) {
    for (const Suite *suite = test->suite; suite; suite = suite->parent)
        if (!broken->manifest || broken->manifest == suite->path)
            return true;
    return false;
}

// Only those that the report holds, so that a rerun with the filters of the first run covers the suite.
static size_t count_served(const PreviousReport *previous, const BrokenSuite *broken, const Tests *tests) {
    size_t count = 0;
    for (size_t index = 0; index < tests->count; index++) {
        const Test *test = tests->items[index];
        if (serves(broken, test) && table_get(&previous->second_tries, text_of(test->qualified_id)))
            count++;
    }
    return count;
}

static const char *find_manifest(const char *stored, const Tests *tests, Arena *arena) {
    for (size_t index = 0; index < tests->count; index++) {
        const Suite *own = tests->items[index]->suite;
        if (index > 0 && own == tests->items[index - 1]->suite)
            continue;
        for (const Suite *suite = own; suite; suite = suite->parent)
            if (is_same_manifest(stored, suite->path, arena))
                return suite->path;
    }
    return NULL;
}

static bool find_broken_suites(PreviousReport *previous, const char *path, const Tests *tests,
                               Buffer *error) {
    for (size_t index = 0; index < previous->stored.errors.count; index++) {
        BrokenSuite broken = {.error = &previous->stored.errors.items[index]};
        const char *stored = broken.error->suite_path;
        if (strcmp(stored, UNKNOWN_SUITE) != 0) {
            Arena scratch = {0};
            broken.manifest = find_manifest(stored, tests, &scratch);
            bool out_of_memory = scratch.failed;
            arena_free(&scratch);
            if (out_of_memory)
                return fail_out_of_memory(error);
            if (!broken.manifest)
                return fail_with(error, "cannot rerun %s, whose %s failed in %s: no test of it was found",
                                 stored, stage_name(broken.error->stage), path);
        }
        if (!LIST_PUSH(&previous->broken_suites, broken))
            return fail_out_of_memory(error);
    }
    return true;
}

static const Provenance *part_of(const PreviousReport *previous, const Outcome *outcome) {
    return stored_report_part(&previous->stored, outcome->part_name);
}

// How well a result fits today's test. Each clue outweighs all those after it.
static int likeness(const PreviousReport *previous, const Outcome *outcome, const Test *test,
                    const Provenance *today) {
    int score = 0;
    if (provenance_same_env_files(part_of(previous, outcome), today))
        score += 4;
    if (strcmp(outcome->test->suite->title, test->suite->title) == 0)
        score += 2;
    if (outcome_needs_rerun(outcome))
        score += 1;
    return score;
}

// A rerun tests one service, so it stands for one result, even if production's and staging's were merged.
// NULL if nothing tells which.
static const Outcome *choose_result(const PreviousReport *previous, const HeldResult *held, const Test *test,
                                    const Provenance *today) {
    const Outcome *chosen = NULL;
    int best = -1;
    for (; held; held = held->next) {
        int score = likeness(previous, held->outcome, test, today);
        if (score == best)
            chosen = NULL;
        if (score > best) {
            best = score;
            chosen = held->outcome;
        }
    }
    return chosen;
}

// The instance of the result, after those that it replaces itself.
static Strings lineage_of(PreviousReport *previous, const Outcome *outcome) {
    size_t count = outcome->replaces.count;
    const char **instances = ARENA_NEW(&previous->stored.arena, const char *, count + 1);
    if (!instances)
        return (Strings){0};
    for (size_t index = 0; index < count; index++)
        instances[index] = outcome->replaces.items[index];
    instances[count] = part_of(previous, outcome)->instance;
    return (Strings){instances, count + 1};
}

static bool plan_second_try(PreviousReport *previous, const HeldResult *held, const Test *test,
                            const Provenance *today) {
    SecondTry *second_try = ARENA_NEW(&previous->stored.arena, SecondTry, 1);
    if (!second_try)
        return false;
    const Outcome *chosen = choose_result(previous, held, test, today);
    second_try->undecided = !chosen;
    if (chosen)
        second_try->replaces = lineage_of(previous, chosen);

    for (; held; held = held->next) {
        const Outcome *outcome = held->outcome;
        if (status_is_red(outcome->status) && (!second_try->failure || outcome == chosen))
            second_try->failure = outcome;
        Text instance = text_of(part_of(previous, outcome)->instance);
        if (outcome != chosen && !table_put(&previous->passed_over, instance, previous))
            return false;
    }
    return !previous->stored.arena.failed &&
           table_put(&previous->second_tries, text_of(test->qualified_id), second_try);
}

static bool needs_rerun(const PreviousReport *previous, const HeldResult *held, const Test *test) {
    for (; held; held = held->next)
        if (outcome_needs_rerun(held->outcome))
            return true;
    for (size_t index = 0; index < previous->broken_suites.count; index++)
        if (serves(&previous->broken_suites.items[index], test))
            return true;
    return false;
}

bool previous_report_keep_failed(PreviousReport *previous, const char *path, Strings env_files, Tests *tests,
                                 Buffer *error) {
    Matches matches = {0};
    bool ok = read_and_match(path, tests, &previous->stored, &matches, error) &&
              check_none_lost(&matches, path, error) && find_broken_suites(previous, path, tests, error);
    LIST_FREE(&matches.unmatched);
    if (!ok)
        return false;

    Provenance today = {.env_files = env_files};
    size_t kept = 0;
    for (size_t index = 0; index < tests->count; index++) {
        const Test *test = tests->items[index];
        const HeldResult *held = matches.held[index];
        if (!needs_rerun(previous, held, test))
            continue;
        if (held && !plan_second_try(previous, held, test, &today))
            return fail_out_of_memory(error);
        tests->items[kept++] = test;
    }
    tests->count = kept;

    for (size_t index = 0; index < previous->broken_suites.count; index++) {
        BrokenSuite *broken = &previous->broken_suites.items[index];
        broken->test_count = count_served(previous, broken, tests);
    }
    return true;
}

typedef LIST(RetriedError) RetriedErrors;

// The error itself, and those of the same suite that its run had tried again in turn.
static bool add_retried(RetriedErrors *retried, const StageError *error, const Provenance *part) {
    for (size_t index = 0; index < part->retried_error_count; index++) {
        RetriedError older = part->retried_errors[index];
        if (strcmp(older.suite_path, error->suite_path) == 0 && !LIST_PUSH(retried, older))
            return false;
    }
    return LIST_PUSH(retried, (RetriedError){part->instance, error->suite_path});
}

bool previous_report_note_retried_errors(PreviousReport *previous, const Tests *tests,
                                         Provenance *provenance) {
    RetriedErrors retried = {0};
    bool ok = true;
    for (size_t index = 0; ok && index < previous->broken_suites.count; index++) {
        const BrokenSuite *broken = &previous->broken_suites.items[index];
        const Provenance *part = stored_report_part(&previous->stored, broken->error->part_name);
        bool in_full = broken->test_count > 0 && count_served(previous, broken, tests) == broken->test_count;
        if (in_full && !table_get(&previous->passed_over, text_of(part->instance)))
            ok = add_retried(&retried, broken->error, part);
    }

    if (ok && retried.count > 0) {
        provenance->retried_errors =
            arena_copy(&previous->stored.arena, retried.items, retried.count, sizeof(RetriedError));
        provenance->retried_error_count = retried.count;
        ok = provenance->retried_errors != NULL;
    }
    LIST_FREE(&retried);
    return ok;
}
