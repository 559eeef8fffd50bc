// The join goes in four steps:
//
// 1. Collect the parts, choose for each the one report that its results are taken from, and name it.
// 2. Settle the results, originals before their reruns. Each either stands, or takes the place of the one
//    that it names in `replaces`.
// 3. Settle the errors of harnesses and hooks. One that a rerun tried again becomes a warning there.
// 4. Describe the whole: its duration and its provenance.

#include "report/merge/join.h"

#include "base/table.h"
#include "outcome/record.h"

typedef struct {
    Provenance provenance;      // under the name that it has in the joined report
    const StoredReport *source; // the report that its results are taken from
    const char *path;           // of that
    int number;                 // from 1
} Part;

typedef struct Result {
    Outcome *outcome;
    const Part *part;
    size_t place;           // among the results of all the reports
    struct Result *sibling; // the next that stands and has the same id
    bool stands;
} Result;

typedef struct {
    StoredReport *reports;
    Strings paths;
    Joined *joined;
    Arena *arena;
    LIST(Part *) parts;
    Table parts_by_instance;
    LIST(Result) results;
    Table standing_by_id;
} Joining;

// Of the reports that hold a part, the one with most parts has seen most of what replaced what.
static bool add_part(Joining *joining, size_t report_index, const Provenance *provenance) {
    const StoredReport *report = &joining->reports[report_index];
    Part *part = table_get(&joining->parts_by_instance, text_of(provenance->instance));
    if (part && part->source->provenance.part_count >= report->provenance.part_count)
        return true;

    if (!part) {
        part = ARENA_NEW(joining->arena, Part, 1);
        if (!part || !LIST_PUSH(&joining->parts, part) ||
            !table_put(&joining->parts_by_instance, text_of(provenance->instance), part))
            return false;
        part->number = (int)joining->parts.count;
    }
    part->provenance = *provenance;
    part->source = report;
    part->path = joining->paths.items[report_index];
    return true;
}

// Two merged reports may each have had a `part-1.json`.
static bool name_parts(Joining *joining) {
    Table taken = {0};
    bool ok = true;
    for (size_t index = 0; ok && index < joining->parts.count; index++) {
        Part *part = joining->parts.items[index];
        const char *name = part->provenance.name ? part->provenance.name : part->path;
        if (table_get(&taken, text_of(name)) && part->provenance.name)
            name = arena_printf(joining->arena, "%s in %s", name, part->path);
        while (name && table_get(&taken, text_of(name)))
            name = arena_printf(joining->arena, "%s #%d", name, part->number);
        part->provenance.name = name;
        ok = name && table_put(&taken, text_of(name), part);
    }
    table_free(&taken);
    return ok;
}

static bool collect_parts(Joining *joining) {
    for (size_t report = 0; report < joining->paths.count; report++) {
        Provenances parts = stored_report_parts(&joining->reports[report]);
        for (size_t index = 0; index < parts.count; index++)
            if (!add_part(joining, report, &parts.items[index]))
                return false;
    }
    return name_parts(joining);
}

// The part that the report has under that name. NULL if its results are taken from another report.
static Part *own_part(const Joining *joining, const StoredReport *report, const char *name) {
    Part *part = table_get(&joining->parts_by_instance, text_of(stored_report_part(report, name)->instance));
    return part->source == report ? part : NULL;
}

static const char *shown_name(const Joining *joining, const Part *part) {
    return joining->parts.count > 1 ? part->provenance.name : NULL;
}

static bool collect_results(Joining *joining, const StoredReport *report) {
    for (size_t index = 0; index < report->outcomes.count; index++) {
        Outcome *outcome = &report->outcomes.items[index];
        Part *part = own_part(joining, report, outcome->part_name);
        if (!part)
            continue;
        outcome->part_name = shown_name(joining, part);
        outcome->part = outcome->part_name ? part->number : 0;

        // A rerun that did not get through its tests proves nothing about the hooks around them.
        if (outcome->attempts == 0 || report->interrupted)
            part->provenance.retried_error_count = 0;
        if (!LIST_PUSH(&joining->results, (Result){outcome, part, .place = joining->results.count}))
            return false;
    }
    return true;
}

static bool holds_part(const StoredReport *report, const Part *part) {
    Provenances parts = stored_report_parts(report);
    for (size_t index = 0; index < parts.count; index++)
        if (strcmp(parts.items[index].instance, part->provenance.instance) == 0)
            return true;
    return false;
}

// The failures of `earlier` go before those that the rerun has of its own.
static bool inherit_failures(Arena *arena, Outcome *rerun, const Outcome *earlier) {
    Lines failures = earlier->earlier_failures;
    Lines own = rerun->earlier_failures;
    if (status_is_red(earlier->status) && !lines_append(&failures, &earlier->evidence.message, 1, arena))
        return false;
    if (!lines_append(&failures, own.items, own.count, arena))
        return false;
    rerun->earlier_failures = failures;
    return true;
}

static bool replace(Joining *joining, Result *earlier, const Result *rerun) {
    bool failure_stands = status_is_red(earlier->outcome->status) && rerun->outcome->status == STATUS_SKIPPED;
    if (failure_stands || outcome_is_unfinished(rerun->outcome))
        return true;

    bool inherited_already = holds_part(rerun->part->source, earlier->part);
    if (!inherited_already && !inherit_failures(joining->arena, rerun->outcome, earlier->outcome))
        return false;
    earlier->outcome = rerun->outcome;
    earlier->part = rerun->part;
    return true;
}

static Result *find_replaced(Result *siblings, const Outcome *rerun) {
    for (Result *result = siblings; result && rerun->replaces.count; result = result->sibling)
        if (strings_contain(rerun->replaces, result->part->provenance.instance))
            return result;
    return NULL;
}

static bool settle_result(Joining *joining, Result *result) {
    Text id = test_comparable_id(result->outcome->test, joining->arena);
    if (!id.bytes)
        return false;
    Result *siblings = table_get(&joining->standing_by_id, id);
    Result *earlier = find_replaced(siblings, result->outcome);
    if (earlier)
        return replace(joining, earlier, result);

    result->stands = true;
    result->sibling = siblings;
    return table_put(&joining->standing_by_id, id, result);
}

// A rerun names all that its predecessor did and one more, so this puts it after what it replaces.
static int compare_generations(const void *left_address, const void *right_address) {
    const Result *left = *(const Result *const *)left_address;
    const Result *right = *(const Result *const *)right_address;
    size_t left_count = left->outcome->replaces.count;
    size_t right_count = right->outcome->replaces.count;
    if (left_count != right_count)
        return left_count < right_count ? -1 : 1;
    if (left->place != right->place)
        return left->place < right->place ? -1 : 1;
    return 0;
}

static bool settle_results(Joining *joining) {
    size_t count = joining->results.count;
    Result **order = ARENA_NEW(joining->arena, Result *, count);
    if (!order)
        return false;
    for (size_t index = 0; index < count; index++)
        order[index] = &joining->results.items[index];
    qsort((void *)order, count, sizeof(Result *), compare_generations);
    for (size_t index = 0; index < count; index++)
        if (!settle_result(joining, order[index]))
            return false;

    for (size_t index = 0; index < count; index++) {
        const Result *result = &joining->results.items[index];
        if (!result->stands)
            continue;
        if (result->sibling) {
            result->outcome->has_twin = true;
            result->sibling->outcome->has_twin = true;
        }
        if (!LIST_PUSH(&joining->joined->outcomes, result->outcome))
            return false;
    }
    return true;
}

static const Part *find_retry(const Joining *joining, const Part *part, const StageError *error) {
    for (size_t index = 0; index < joining->parts.count; index++) {
        const Provenance *rerun = &joining->parts.items[index]->provenance;
        for (size_t retried = 0; retried < rerun->retried_error_count; retried++) {
            const RetriedError *mark = &rerun->retried_errors[retried];
            bool same_part = strcmp(mark->instance, part->provenance.instance) == 0;
            if (same_part && strcmp(mark->suite_path, error->suite_path) == 0)
                return joining->parts.items[index];
        }
    }
    return NULL;
}

// An error has no result of its own to be remembered in, so the rerun's first test tells of it.
static bool remember_error(Joining *joining, const StageError *error, const Part *part, const Part *rerun) {
    for (size_t index = 0; index < joining->results.count; index++) {
        const Result *result = &joining->results.items[index];
        if (!result->stands || result->part != rerun)
            continue;
        Text warning = ARENA_JOIN(joining->arena, text_of(stage_name(error->stage)), TEXT(" of "),
                                  text_of(error->suite_title), TEXT(" failed in "),
                                  text_of(part->provenance.name), TEXT(", before the rerun: "),
                                  error->evidence.message.bytes ? error->evidence.message : TEXT(""));
        return warning.bytes && lines_append(&result->outcome->warnings, &warning, 1, joining->arena);
    }
    return true;
}

static bool settle_errors(Joining *joining, const StoredReport *report) {
    for (size_t index = 0; index < report->errors.count; index++) {
        StageError *error = &report->errors.items[index];
        const Part *part = own_part(joining, report, error->part_name);
        if (!part)
            continue;
        error->part_name = shown_name(joining, part);

        const Part *rerun = find_retry(joining, part, error);
        if (rerun && !remember_error(joining, error, part, rerun))
            return false;
        if (!rerun && !LIST_PUSH(&joining->joined->errors, error))
            return false;
    }
    return true;
}

static bool is_source(const Joining *joining, const StoredReport *report) {
    for (size_t index = 0; index < joining->parts.count; index++)
        if (joining->parts.items[index]->source == report)
            return true;
    return false;
}

// Shards ran side by side, and anything else after them.
static int64_t joined_duration(const Joining *joining) {
    int64_t longest_shard = 0;
    int64_t others = 0;
    for (size_t index = 0; index < joining->paths.count; index++) {
        const StoredReport *report = &joining->reports[index];
        if (!is_source(joining, report))
            continue;
        if (!report->shard.count)
            others += report->duration_ms;
        else if (report->duration_ms > longest_shard)
            longest_shard = report->duration_ms;
    }
    int64_t total = longest_shard + others;
    return total < LARGEST_STORED_NUMBER ? total : LARGEST_STORED_NUMBER;
}

// The earliest start, and each environment file once.
static bool sum_up_parts(Provenance *whole, Arena *arena) {
    size_t most_files = 0;
    for (size_t index = 0; index < whole->part_count; index++)
        most_files += whole->parts[index].env_files.count;
    const char **files = ARENA_NEW(arena, const char *, most_files);
    if (!files)
        return false;

    whole->env_files.items = files;
    for (size_t index = 0; index < whole->part_count; index++) {
        const Provenance *part = &whole->parts[index];
        if (part->started_at && (!whole->started_at || strcmp(part->started_at, whole->started_at) < 0))
            whole->started_at = part->started_at;
        for (size_t file = 0; file < part->env_files.count; file++)
            if (!strings_contain(whole->env_files, part->env_files.items[file]))
                files[whole->env_files.count++] = part->env_files.items[file];
    }
    return true;
}

// One part alone is still that run, only in another format.
static bool describe_whole(Joining *joining) {
    Provenance *whole = &joining->joined->provenance;
    if (joining->parts.count == 1) {
        *whole = joining->parts.items[0]->provenance;
        return true;
    }
    whole->parts = ARENA_NEW(joining->arena, Provenance, joining->parts.count);
    if (!whole->parts)
        return false;
    whole->part_count = joining->parts.count;
    for (size_t index = 0; index < whole->part_count; index++)
        whole->parts[index] = joining->parts.items[index]->provenance;
    return sum_up_parts(whole, joining->arena);
}

static bool join(Joining *joining) {
    if (!collect_parts(joining))
        return false;
    for (size_t index = 0; index < joining->paths.count; index++)
        if (!collect_results(joining, &joining->reports[index]))
            return false;
    if (!settle_results(joining))
        return false;

    Joined *joined = joining->joined;
    for (size_t index = 0; index < joining->paths.count; index++) {
        if (!settle_errors(joining, &joining->reports[index]))
            return false;
        if (is_source(joining, &joining->reports[index]) &&
            !LIST_PUSH(&joined->coverages, &joining->reports[index].coverage))
            return false;
        if (joining->reports[index].interrupted && !joined->interrupted)
            joined->interrupted = joining->paths.items[index];
    }
    joined->duration_ms = joined_duration(joining);
    return describe_whole(joining);
}

bool reports_join(StoredReport *reports, Strings paths, Joined *joined) {
    Joining joining = {reports, paths, joined, &joined->arena};
    bool ok = join(&joining);
    LIST_FREE(&joining.parts);
    LIST_FREE(&joining.results);
    table_free(&joining.parts_by_instance);
    table_free(&joining.standing_by_id);
    return ok;
}

void joined_free(Joined *joined) {
    LIST_FREE(&joined->outcomes);
    LIST_FREE(&joined->errors);
    LIST_FREE(&joined->coverages);
    arena_free(&joined->arena);
}
