// Decides which uses are mistakes in a scope.
#include "lang/check/checker.h"

#include "lang/check/state.h"

Checker *checker_create(const CheckerOptions *options) {
    Checker *checker = calloc(1, sizeof *checker);
    if (checker)
        *checker = (Checker){.options = *options, .assumption = 1};
    return checker;
}

void checker_destroy(Checker *checker) {
    if (!checker)
        return;
    for (size_t index = 0; index < checker->outlines.count; index++)
        outline_free(checker->outlines.items[index]);
    LIST_FREE(&checker->outlines);
    LIST_FREE(&checker->exporters);
    LIST_FREE(&checker->scripts);
    LIST_FREE(&checker->files);
    LIST_FREE(&checker->steps);
    LIST_FREE(&checker->mistakes);
    table_free(&checker->by_path);
    table_free(&checker->by_identity);
    arena_free(&checker->arena);
    free(checker);
}

bool checker_ran_out_of_memory(const Checker *checker) {
    return checker->arena.failed;
}

// Swaps the last pending lookup into its place, so a loop that calls this must go from the end.
static void stop_looking_up(Outline *file, size_t index) {
    file->pending_lookups--;
    Use *lookup = file->lookups.items[index];
    file->lookups.items[index] = file->lookups.items[file->pending_lookups];
    file->lookups.items[file->pending_lookups] = lookup;
}

// Whether the use, and all that are chained to it as alike, are sure to be valid.
static bool lookup_succeeds(const Checker *checker, const Use *lookup) {
    // Functions differ in the variables that they see. Only constants and functions are the same for all.
    if (lookup->kind == USE_READ && lookup->next_alike)
        return is_host_constant(checker, lookup->name->text) || find_any_function(checker, lookup);
    return use_is_valid(checker, lookup);
}

void checker_assume(Checker *checker, const CheckScope *common) {
    checker->assumption++;
    if (!scope_enter(checker, common))
        return;
    for (size_t order = 0; order < checker->files.count; order++) {
        Outline *file = checker->files.items[order];
        for (size_t index = file->pending_lookups; index-- > 0;) {
            const Use *lookup = file->lookups.items[index];
            // Whether a function's last check is dropped is up to its callers, which each test adds to.
            bool depends_on_callers = lookup->is_result && lookup->has_semicolon;
            if (!depends_on_callers && lookup_succeeds(checker, lookup))
                stop_looking_up(file, index);
        }
    }
}

// Whether a function is called only inside `try`. Its errors may then be what the `try` is there for.
static bool is_only_tried(const Checker *checker, const Routine *routine) {
    return routine->name && !routine_is_step(checker, routine) &&
           scope_mentions(checker, routine->name->text, MENTION_TRIED) &&
           !scope_mentions(checker, routine->name->text, MENTION_CALLED | MENTION_READ);
}

// Queues a warning for each mistaken one of the uses that are alike, and returns whether all are mistaken.
// mistakes.c drops the warning of any that follow_steps then finds to be an error.
static bool warn_of_lookup(Checker *checker, Use *lookup) {
    bool all_are_mistaken = true;
    for (Use *use = lookup; use; use = use->next_alike) {
        if (!use_is_mistaken(checker, use)) {
            all_are_mistaken = false;
            continue;
        }
        Role role = use_role(use);
        if (role != ROLE_ADVICE)
            use->routine->outline->may_have_errors = true;
        bool may_be_meant = role == ROLE_REFERENCE && is_only_tried(checker, use->routine);
        if (!may_be_meant)
            add_mistake(checker, use, SEVERITY_WARNING);
    }
    return all_are_mistaken;
}

static void find_mistakes(Checker *checker, Outline *file) {
    for (size_t index = file->pending_lookups; index-- > 0;) {
        Use *lookup = file->lookups.items[index];
        if (lookup_succeeds(checker, lookup))
            continue;
        // A warning is given once, so there is nothing more to learn of it here. Errors are found by
        // follow_steps, which looks at every use again.
        bool all_are_mistaken = warn_of_lookup(checker, lookup);
        if (all_are_mistaken)
            stop_looking_up(file, index);
    }
}

bool checker_check(Checker *checker, const CheckScope *scope) {
    if (!scope_enter(checker, scope))
        return false;

    bool may_have_errors = false;
    for (size_t index = 0; index < checker->files.count; index++) {
        Outline *file = checker->files.items[index];
        if (!file->body) {
            checker->has_error = true;
            report_failure(checker, file, SEVERITY_ERROR);
        }
        find_mistakes(checker, file);
        may_have_errors |= file->may_have_errors;
    }

    // Most scopes have no mistake, and are spared the walk through their calls.
    if (may_have_errors)
        follow_steps(checker, true);

    report_mistakes(checker);
    return !checker->has_error;
}

bool checker_may_halt(Checker *checker, const CheckScope *scope) {
    return scope_enter(checker, scope) && follow_steps(checker, false);
}
