// Whether a manifest uses a script is only known once it is loaded, and a manifest that does not must play no
// part in the run. So the manifests near a script are first loaded on trial, into a catalog that is then
// thrown away.
#include "suite/targets.h"

#include "base/file.h"
#include "base/suggest.h"
#include "suite/discovery.h"
#include "suite/functions.h"
#include "suite/manifest.h"
#include "suite/nearby.h"

#include <sys/stat.h>

// How well a test answers to a target. A target selects the tests that answer best.
typedef enum { MATCH_NONE, MATCH_PART, MATCH_EXACT } Match;

struct Target {
    const char *argument;
    const char *path;
    const char *id; // what follows the `::`, or NULL
    bool is_script;
    Target *same_file; // the previous target of that file, or NULL

    bool is_used; // a manifest uses the script
    bool has_manifest_nearby;
    Match best;
    Suggestion nearest_id;
};

void targets_free(Targets *targets) {
    LIST_FREE(&targets->list);
    table_free(&targets->by_file);
    table_free(&targets->whole_suites);
}

// Reading the arguments

static bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

// A path that exists is taken whole, and otherwise the first `::` that follows a file ends it, since ids hold
// `::` too. The target's path is NULL if the argument is none.
static Target split_argument(Arena *arena, const char *argument) {
    Target target = {argument};
    struct stat status;
    if (stat(argument, &status) == 0) {
        if (!S_ISDIR(status.st_mode) && is_script_path(argument))
            target.path = argument;
        return target;
    }

    for (const char *colons = strstr(argument, "::"); colons; colons = strstr(colons + 1, "::")) {
        const char *path = arena_text(arena, (Text){argument, (size_t)(colons - argument)}).bytes;
        if (path && is_file(path))
            return (Target){argument, path, colons + strlen("::")};
    }
    return target;
}

static bool add_target(Targets *targets, Target draft) {
    Target *target = arena_copy(targets->arena, &draft, 1, sizeof(Target));
    Text identity = file_identity(targets->arena, draft.path);
    if (!target || !identity.bytes)
        return false;

    target->is_script = is_script_path(target->path);
    target->same_file = table_get(&targets->by_file, identity);
    return LIST_PUSH(&targets->list, target) && table_put(&targets->by_file, identity, target);
}

// Gives the paths that are no targets as `others`.
static bool read_arguments(Targets *targets, Strings paths, Strings *others, Buffer *error) {
    const char **items = ARENA_NEW(targets->arena, const char *, paths.count);
    if (!items)
        return fail_out_of_memory(error);

    *others = (Strings){items, 0};
    for (size_t index = 0; index < paths.count; index++) {
        Target target = split_argument(targets->arena, paths.items[index]);
        if (!target.path)
            items[others->count++] = target.argument;
        else if (!add_target(targets, target))
            return fail_out_of_memory(error);
    }
    return !targets->arena->failed || fail_out_of_memory(error);
}

// Going through the tests of a catalog

typedef struct Walk Walk;

// Is told of each pair of a test and a target whose file it uses. `is_own` is false for a hook or a module.
typedef void Visit(Walk *walk, Target *target, const Test *test, bool is_own);

struct Walk {
    Targets *targets;
    Catalog *catalog;
    Table by_path; // the last target of each of the catalog's files that has any, by the path of its Input
    bool is_suite_used; // for the visitor
};

static Target *target_of_file(const Targets *targets, const char *path) {
    Text identity = file_identity(targets->arena, path);
    return identity.bytes ? table_get(&targets->by_file, identity) : NULL;
}

static Walk walk_start(Targets *targets, Catalog *catalog) {
    Walk walk = {targets, catalog};
    for (size_t index = 0; index < catalog->inputs.files.count; index++) {
        const Input *input = catalog->inputs.files.items[index];
        Target *target = input->is_read ? target_of_file(targets, input->path) : NULL;
        if (target && !table_put(&walk.by_path, text_of(input->path), target))
            targets->arena->failed = true;
    }
    return walk;
}

static void visit_scripts(Walk *walk, const Test *test, Visit *visit) {
    ScriptGroup group = script_group_start(&walk->catalog->inputs);
    script_group_add_test(&group, test);
    script_group_add_each_hooks(&group, test->suite);
    for (const Suite *suite = test->suite; suite; suite = suite->parent) {
        script_group_add_hooks(&group, suite->before_all);
        script_group_add_hooks(&group, suite->after_all);
    }

    for (size_t index = 0; index < group.members.count; index++) {
        const char *path = group.members.items[index]->path;
        for (Target *target = table_get(&walk->by_path, text_of(path)); target; target = target->same_file)
            visit(walk, target, test, strcmp(path, test->script) == 0);
    }
    script_group_free(&group);
}

static void visit_suite(Walk *walk, const Manifest *manifest, Visit *visit) {
    const char *path = manifest->suite.path;
    Target *of_manifest = is_script_path(path) ? NULL : target_of_file(walk->targets, path);
    for (size_t index = 0; index < manifest->tests.count; index++) {
        const Test *test = manifest->tests.items[index];
        for (Target *target = of_manifest; target; target = target->same_file)
            visit(walk, target, test, true);
        if (walk->by_path.count > 0)
            visit_scripts(walk, test, visit);
    }
}

static bool walk_finish(Walk *walk, Buffer *error) {
    table_free(&walk->by_path);
    bool has_failed = walk->targets->arena->failed || walk->catalog->inputs.arena.failed;
    return !has_failed || fail_out_of_memory(error);
}

// Finding the files

static void note_use(Walk *walk, Target *target, const Test *test, bool is_own) {
    (void)test;
    if (target->is_script && (is_own || !target->id)) {
        target->is_used = true;
        walk->is_suite_used = true;
    }
}

typedef LIST(const char *) Paths;

static bool add_users(Targets *targets, Catalog *trial, Paths *files, Buffer *error) {
    Walk walk = walk_start(targets, trial);
    for (size_t index = 0; index < trial->loaded.count; index++) {
        const Manifest *manifest = trial->loaded.items[index];
        walk.is_suite_used = false;
        visit_suite(&walk, manifest, note_use);

        // A manifest that has tests is no parent, so its path is one of the candidates, and outlives the
        // trial.
        if (walk.is_suite_used && !LIST_PUSH(files, manifest->suite.path))
            targets->arena->failed = true;
    }
    return walk_finish(&walk, error);
}

// A broken manifest might use the script. It is added, so that loading it for the run reports what is wrong.
static bool try_manifests(Targets *targets, Strings candidates, Paths *files, Buffer *error) {
    Catalog trial = {0};
    Buffer ignored = {0};
    const char *broken = NULL;
    for (size_t index = 0; !broken && index < candidates.count; index++)
        if (!catalog_add_suite(&trial, candidates.items[index], &ignored))
            broken = candidates.items[index];

    bool ok;
    if (trial.arena.failed || trial.inputs.arena.failed)
        ok = fail_out_of_memory(error);
    else if (broken)
        ok = LIST_PUSH(files, broken) || fail_out_of_memory(error);
    else
        ok = add_users(targets, &trial, files, error);

    buffer_free(&ignored);
    catalog_free(&trial);
    return ok;
}

// The manifests that are in `files` already count too, wherever they are.
static bool add_manifests_of_scripts(Targets *targets, Paths *files, Buffer *error) {
    Nearby nearby = {targets->arena};
    bool has_scripts = false;
    bool ok = true;
    for (size_t index = 0; ok && index < targets->list.count; index++) {
        Target *target = targets->list.items[index];
        if (target->is_script) {
            has_scripts = true;
            ok = nearby_search(&nearby, target->path, error);
            target->has_manifest_nearby = nearby.manifests.count > 0;
        }
    }

    if (ok && has_scripts) {
        Strings candidates = strings_join(targets->arena, (Strings){files->items, files->count},
                                          (Strings){nearby.manifests.items, nearby.manifests.count});
        ok = try_manifests(targets, paths_sorted(targets->arena, candidates), files, error);
    }
    nearby_free(&nearby);
    return ok;
}

static bool gather_files(Targets *targets, Strings whole_suites, Paths *files, Buffer *error) {
    for (size_t index = 0; index < whole_suites.count; index++) {
        const char *path = whole_suites.items[index];
        Text identity = file_identity(targets->arena, path);
        if (!LIST_PUSH(files, path) ||
            (identity.bytes && !table_put(&targets->whole_suites, identity, targets)))
            return fail_out_of_memory(error);
    }
    for (size_t index = 0; index < targets->list.count; index++) {
        const Target *target = targets->list.items[index];
        if (!target->is_script && !LIST_PUSH(files, target->path))
            return fail_out_of_memory(error);
    }

    if (!add_manifests_of_scripts(targets, files, error))
        return false;
    for (size_t index = 0; index < targets->list.count; index++) {
        const Target *target = targets->list.items[index];
        if (target->is_script && !target->is_used && !LIST_PUSH(files, target->path))
            return fail_out_of_memory(error);
    }

    targets->files = paths_sorted(targets->arena, (Strings){files->items, files->count});
    return !targets->arena->failed || fail_out_of_memory(error);
}

bool targets_find(Targets *targets, Strings paths, Buffer *error) {
    Strings others = {0};
    if (!read_arguments(targets, paths, &others, error))
        return false;
    if (targets->list.count == 0)
        return discover(paths, targets->arena, &targets->files, error);

    Strings whole_suites = {0};
    if (others.count > 0 && !discover(others, targets->arena, &whole_suites, error))
        return false;

    Paths files = {0};
    bool ok = gather_files(targets, whole_suites, &files, error);
    LIST_FREE(&files);
    return ok;
}

// Choosing the tests

static Match match_id(Text wanted, const char *id) {
    if (wanted.length == 0 || !text_starts_with(text_of(id), wanted))
        return MATCH_NONE;

    Text rest = text_of(id + wanted.length);
    if (rest.length == 0)
        return MATCH_EXACT;
    if (text_starts_with(rest, TEXT("::")) || text_starts_with(rest, TEXT("[")))
        return MATCH_PART;
    return MATCH_NONE;
}

// The end of a test function's id: its name, and the labels of its cases.
static const char *id_within_script(const Test *test) {
    return test->id + strlen(test->siblings->id) + strlen("::");
}

static Match match_test(const Target *target, const Test *test, bool is_own) {
    if (!target->id)
        return MATCH_EXACT;
    if (!is_own)
        return MATCH_NONE;

    Text wanted = text_of(target->id);
    Match best = match_id(wanted, test->id);
    if (!target->is_script || !test->function)
        return best;

    // A function's name may be written with its prefix or without.
    Text prefix = TEXT(TEST_FUNCTION_PREFIX);
    Match by_name = match_id(wanted, id_within_script(test));
    if (by_name == MATCH_NONE && text_starts_with(wanted, prefix))
        by_name = match_id(text_slice(wanted, prefix.length, wanted.length), id_within_script(test));
    return by_name > best ? by_name : best;
}

static void note_best_match(Walk *walk, Target *target, const Test *test, bool is_own) {
    (void)walk;
    Match match = match_test(target, test, is_own);
    if (match > target->best)
        target->best = match;
}

// For a target that has no match, it looks for the id that was meant.
static void select_if_best(Walk *walk, Target *target, const Test *test, bool is_own) {
    if (target->best != MATCH_NONE) {
        if (match_test(target, test, is_own) == target->best)
            walk->targets->is_selected[test->position] = true;
    } else if (is_own) {
        bool goes_by_name = target->is_script && test->function;
        suggestion_consider(&target->nearest_id, text_of(goes_by_name ? id_within_script(test) : test->id));
    }
}

static void select_if_whole(Targets *targets, Manifest *manifest) {
    Text identity = file_identity(targets->arena, manifest->suite.path);
    manifest->is_for_targets = !identity.bytes || !table_get(&targets->whole_suites, identity);
    if (manifest->is_for_targets)
        return;

    for (size_t index = 0; index < manifest->tests.count; index++)
        targets->is_selected[manifest->tests.items[index]->position] = true;
}

static bool fail_unmatched(const Target *target, Buffer *error) {
    fail_with(error, "`%s` names no test; ", target->argument);
    Text nearest = target->nearest_id.best;
    if (nearest.bytes)
        return fail_with(error, "did you mean `%s::%.*s`?", target->path, TEXT_ARGUMENTS(nearest));
    return fail_with(error, "`snag list --long %s` shows the ids", target->path);
}

bool targets_match(Targets *targets, Catalog *catalog, Buffer *error) {
    if (targets->list.count == 0)
        return true;
    targets->is_selected = ARENA_NEW(targets->arena, bool, catalog->tests.count);
    if (!targets->is_selected)
        return fail_out_of_memory(error);

    for (size_t index = 0; index < targets->list.count; index++) {
        Target *target = targets->list.items[index];
        target->nearest_id.wrong = text_of(target->id ? target->id : "");
        if (target->has_manifest_nearby && !target->is_used)
            catalog_warn(catalog,
                         "no manifest uses %s, so it runs without any suite's variables, hooks or harness; "
                         "to include it, match it with a `tests` pattern",
                         target->path);
    }

    Walk walk = walk_start(targets, catalog);
    for (size_t index = 0; index < catalog->loaded.count; index++)
        visit_suite(&walk, catalog->loaded.items[index], note_best_match);
    for (size_t index = 0; index < catalog->loaded.count; index++) {
        visit_suite(&walk, catalog->loaded.items[index], select_if_best);
        select_if_whole(targets, catalog->loaded.items[index]);
    }
    if (!walk_finish(&walk, error))
        return false;

    for (size_t index = 0; index < targets->list.count; index++)
        if (targets->list.items[index]->best == MATCH_NONE)
            return fail_unmatched(targets->list.items[index], error);
    return true;
}

void targets_narrow(const Targets *targets, Tests *tests) {
    if (!targets->is_selected)
        return;

    size_t kept = 0;
    for (size_t index = 0; index < tests->count; index++)
        if (targets->is_selected[tests->items[index]->position])
            tests->items[kept++] = tests->items[index];
    tests->count = kept;
}
