#include "report/merge/shard_set.h"

#include "base/calendar.h"

enum { MOST_MISSING_NAMED = 10, MOST_HOURS_APART = 6, MILLISECONDS_PER_HOUR = 3600 * 1000 };

typedef struct {
    const StoredReport *reports;
    Strings paths;
    Buffer *error;
} ShardSet;

static bool check_same_split(const ShardSet *set, size_t first, size_t second) {
    const Shard *one = &set->reports[first].shard;
    const Shard *other = &set->reports[second].shard;
    if (one->count == other->count && strcmp(one->partition, other->partition) == 0)
        return true;
    return fail_with(set->error,
                     "%s (shard %d/%d) and %s (shard %d/%d) split the tests differently; give every "
                     "shard the same paths, filters and --timings",
                     set->paths.items[first], one->index, one->count, set->paths.items[second], other->index,
                     other->count);
}

static bool began_far_apart(const Provenance *one, const Provenance *other) {
    int64_t first = 0;
    int64_t second = 0;
    Buffer ignored = {0};
    bool are_known = one->started_at && other->started_at &&
                     time_parse(text_of(one->started_at), &first, &ignored) &&
                     time_parse(text_of(other->started_at), &second, &ignored);
    buffer_free(&ignored);
    return are_known && llabs(first - second) > (int64_t)MOST_HOURS_APART * MILLISECONDS_PER_HOUR;
}

static void add_run_id(Buffer *out, const char *run_id) {
    if (run_id)
        buffer_printf(out, "`%s`", run_id);
    else
        buffer_add_string(out, "none");
}

static bool check_same_run(const ShardSet *set, size_t first, size_t second) {
    const Provenance *one = &set->reports[first].provenance;
    const Provenance *other = &set->reports[second].provenance;
    // A snag that wrote no digest wrote no run id or time either.
    if (!one->digest || !other->digest)
        return true;

    bool same_id = strcmp(one->run_id ? one->run_id : "", other->run_id ? other->run_id : "") == 0;
    bool same_files = strcmp(one->digest, other->digest) == 0;
    if (same_id && same_files && (one->run_id || !began_far_apart(one, other)))
        return true;

    Buffer *error = set->error;
    buffer_printf(error, "%s and %s are shards of different runs: ", set->paths.items[first],
                  set->paths.items[second]);
    if (!same_id) {
        buffer_add_string(error, "their run ids are ");
        add_run_id(error, one->run_id);
        buffer_add_string(error, " and ");
        add_run_id(error, other->run_id);
        return fail_with(error, "; give every shard the same --run-id");
    }
    if (!same_files)
        return fail_with(error, "their manifests or scripts differ; run every shard on the same files");
    return fail_with(error,
                     "they began at %s and %s, over %d hours apart; if they belong together, give every "
                     "shard the same --run-id",
                     one->started_at, other->started_at, MOST_HOURS_APART);
}

// Unless `same_env_files_as` is NULL, only a shard that had the same `--env-file`s counts.
static bool has_shard(const ShardSet *set, int64_t number, const Provenance *same_env_files_as) {
    for (size_t index = 0; index < set->paths.count; index++) {
        const StoredReport *report = &set->reports[index];
        bool counts = !same_env_files_as || provenance_same_env_files(&report->provenance, same_env_files_as);
        if (counts && report->shard.index == number)
            return true;
    }
    return false;
}

static bool check_none_missing(const ShardSet *set, size_t member, const Provenance *same_env_files_as) {
    int count = set->reports[member].shard.count;
    int missing = 0;
    for (int64_t index = 1; index <= count && missing <= MOST_MISSING_NAMED; index++) {
        if (has_shard(set, index, same_env_files_as))
            continue;
        missing++;
        if (missing > MOST_MISSING_NAMED)
            buffer_add_string(set->error, " and more");
        else
            buffer_printf(set->error, "%s%d/%d", missing == 1 ? "missing shard " : ", ", (int)index, count);
    }
    if (missing == 0)
        return true;
    return fail_with(set->error, " of the run that %s is part of", set->paths.items[member]);
}

// One shard that was run twice, with different `--env-file`s, belongs to two sets, and each must be whole.
static bool check_each_set_of_env_files(const ShardSet *set, size_t first, size_t second) {
    const StoredReport *one = &set->reports[first];
    const StoredReport *other = &set->reports[second];
    bool known = one->provenance.digest && other->provenance.digest;
    if (!known || one->shard.index != other->shard.index ||
        provenance_same_env_files(&one->provenance, &other->provenance))
        return true;
    return check_none_missing(set, first, &one->provenance) &&
           check_none_missing(set, second, &other->provenance);
}

bool shard_set_check(const StoredReport *reports, Strings paths, Buffer *error) {
    ShardSet set = {reports, paths, error};
    for (size_t first = 0; first < paths.count; first++) {
        for (size_t second = first + 1; reports[first].shard.count && second < paths.count; second++) {
            if (!reports[second].shard.count)
                continue;
            if (!check_same_split(&set, first, second) || !check_same_run(&set, first, second) ||
                !check_each_set_of_env_files(&set, first, second))
                return false;
        }
    }
    for (size_t index = 0; index < paths.count; index++)
        if (reports[index].shard.count)
            return check_none_missing(&set, index, NULL);
    return true;
}
