// Gathers the outlines of a scope, reading each file the first time that it is named.
#include "lang/check/state.h"

#include "base/file.h"
#include "lang/check/reading.h"

#define PUSH(checker, list, ...) ((checker)->arena.failed |= !LIST_PUSH(list, __VA_ARGS__))

static Outline *create_outline(Checker *checker, const char *path) {
    Outline *outline = ARENA_NEW(&checker->arena, Outline, 1);
    if (!outline || !LIST_PUSH(&checker->outlines, outline))
        return NULL;
    outline->path = path;
    const Program *program = program_cache_load(checker->options.programs, path, &outline->failure);
    if (program)
        outline_read(outline, program, &checker->options, &checker->arena);
    else // it may have defined anything, so no other file is blamed for a name
        outline->mentions_of_any_name = ~(unsigned)(MENTION_TRIED | MENTION_DROPPED);
    return outline;
}

// A file has one outline under all of its spellings. NULL when memory runs out.
static Outline *outline_at(Checker *checker, const char *path) {
    Outline *outline = table_get(&checker->by_path, text_of(path));
    if (outline)
        return outline;
    Text identity = file_identity(&checker->arena, path);
    outline = identity.bytes ? table_get(&checker->by_identity, identity) : NULL;
    if (!outline)
        outline = create_outline(checker, path);
    if (!outline || !table_put(&checker->by_path, text_of(path), outline) ||
        (identity.bytes && !table_put(&checker->by_identity, identity, outline)))
        checker->arena.failed = true;
    return checker->arena.failed ? NULL : outline;
}

static void load_imports(Checker *checker, Outline *outline) {
    for (Import *import = outline->imports; import && !outline->imports_loaded; import = import->next) {
        const Program *program =
            program_cache_import(checker->options.programs, outline->path, import->name, &import->failure);
        const char *path = program ? program_path(program) : import->failure.file;
        import->module = path ? outline_at(checker, path) : NULL;
        if (!program)
            outline->mentions_of_any_name |= MENTION_KEY;
    }
    outline->imports_loaded = true;
}

static void add_file(Checker *checker, Outline *outline) {
    if (outline->scope == checker->scope_number)
        return;
    outline->scope = checker->scope_number;
    outline->order = checker->files.count;

    // What was valid under an earlier promise of checker_assume may not be under this one.
    if (outline->assumption != checker->assumption)
        outline->pending_lookups = outline->lookups.count;
    outline->assumption = checker->assumption;
    checker->early_exit_by_pointer =
        wider_exit(checker->early_exit_by_pointer, outline->early_exit_in_functions);
    PUSH(checker, &checker->files, outline);
}

// `files` grows as the loop goes, so the modules' own imports are added too.
static void add_modules(Checker *checker) {
    for (size_t index = 0; index < checker->files.count; index++) {
        Outline *file = checker->files.items[index];
        load_imports(checker, file);
        for (const Import *import = file->imports; import; import = import->next) {
            if (!import->module || !import->module->body)
                continue;
            add_file(checker, import->module);
            // Any function may import it, and so run its body.
            if (import->module->early_exit == EARLY_EXIT_HALT)
                checker->early_exit_by_pointer = EARLY_EXIT_HALT;
        }
    }
}

static void load_scripts(Checker *checker, CheckScripts paths, Outlines *outlines) {
    outlines->count = 0;
    for (size_t index = 0; index < paths.count; index++) {
        Outline *outline = outline_at(checker, paths.items[index]);
        if (outline)
            PUSH(checker, outlines, outline);
    }
}

static void add_step(Checker *checker, CheckStep step) {
    const Outline *outline = outline_at(checker, step.script);
    if (!outline)
        return;
    Routine *routine = step.function ? outline_function(outline, text_of(step.function), 0) : outline->body;
    if (!routine)
        return;
    routine->step.scope = checker->scope_number;
    routine->step.index = checker->steps.count;
    PUSH(checker, &checker->steps, (ScopeStep){routine, step.cleans_up});
}

bool scope_enter(Checker *checker, const CheckScope *scope) {
    checker->scope = scope;
    checker->scope_number++;
    checker->files.count = 0;
    checker->steps.count = 0;
    checker->mistakes.count = 0;
    checker->early_exit_by_pointer = EARLY_EXIT_NONE;
    checker->has_error = false;

    load_scripts(checker, scope->exporters, &checker->exporters);
    load_scripts(checker, scope->scripts, &checker->scripts);
    checker->subject = scope->subject ? outline_at(checker, scope->subject) : NULL;
    for (size_t index = 0; index < scope->step_count; index++)
        add_step(checker, scope->steps[index]);
    for (size_t index = 0; index < checker->scripts.count; index++)
        add_file(checker, checker->scripts.items[index]);
    add_modules(checker);
    return !checker->arena.failed;
}
