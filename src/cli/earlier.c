#include "cli/earlier.h"

#include "base/table.h"
#include "report/stored.h"
#include "suite/shard.h"

typedef struct {
    StoredReport report;
    const Outcome **outcomes; // for each of today's tests, what became of it then; or NULL
    LIST(const Outcome *) unmatched;
} Earlier;

// False when memory runs out.
static bool match_outcomes(Earlier *earlier, const Tests *tests, Table *places) {
    Arena *arena = &earlier->report.arena;
    earlier->outcomes = ARENA_NEW(arena, const Outcome *, tests->count);
    if (!earlier->outcomes)
        return false;
    for (size_t index = 0; index < tests->count; index++) {
        Text id = test_comparable_id(tests->items[index], arena);
        if (!id.bytes || !table_put(places, id, (void *)&earlier->outcomes[index]))
            return false;
    }
    for (size_t index = 0; index < earlier->report.outcomes.count; index++) {
        const Outcome *outcome = &earlier->report.outcomes.items[index];
        Text id = test_comparable_id(outcome->test, arena);
        if (!id.bytes)
            return false;
        const Outcome **place = (const Outcome **)table_get(places, id);
        if (place)
            *place = outcome;
        else if (!LIST_PUSH(&earlier->unmatched, outcome))
            return false;
    }
    return true;
}

static bool earlier_read(Earlier *earlier, const char *path, const Tests *tests, Buffer *error) {
    Table places = {0};
    bool ok = stored_report_read(path, &earlier->report, error) &&
              (match_outcomes(earlier, tests, &places) || fail_out_of_memory(error));
    table_free(&places);
    return ok;
}

static void earlier_free(Earlier *earlier) {
    stored_report_free(&earlier->report);
    LIST_FREE(&earlier->unmatched);
}

bool earlier_durations(const char *path, const Tests *tests, int64_t *durations_ms, Buffer *error) {
    Earlier earlier = {0};
    bool ok = earlier_read(&earlier, path, tests, error);
    for (size_t index = 0; ok && index < tests->count; index++) {
        const Outcome *outcome = earlier.outcomes[index];
        durations_ms[index] = outcome && outcome->attempts > 0 ? outcome->duration_ms : DURATION_UNKNOWN;
    }
    earlier_free(&earlier);
    return ok;
}

static bool check_none_lost(const Earlier *earlier, const char *path, Buffer *error) {
    size_t lost = 0;
    for (size_t index = 0; index < earlier->unmatched.count; index++) {
        const Outcome *outcome = earlier->unmatched.items[index];
        if (outcome_needs_rerun(outcome) && lost++ == 0)
            fail_with(error, "cannot rerun `%s` from %s: no such test was found", outcome->test->qualified_id,
                      path);
    }
    if (lost > 1)
        fail_with(error, " (1 of %zu missing)", lost);
    return lost == 0;
}

bool earlier_keep_failed(const char *path, Tests *tests, Buffer *error) {
    Earlier earlier = {0};
    bool ok = earlier_read(&earlier, path, tests, error) && check_none_lost(&earlier, path, error);
    size_t kept = 0;
    for (size_t index = 0; ok && index < tests->count; index++)
        if (earlier.outcomes[index] && outcome_needs_rerun(earlier.outcomes[index]))
            tests->items[kept++] = tests->items[index];
    tests->count = kept;
    earlier_free(&earlier);
    return ok;
}
