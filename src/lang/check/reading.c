#include "lang/check/reading.h"

#include "lang/check/walker.h"

// `function` is NULL for the body.
static void add_routine(Walker *walker, const Node *function) {
    Routine *routine = ARENA_NEW(walker->arena, Routine, 1);
    Name *name = function ? name_of(walker, function->name) : NULL;
    if (!routine || !LIST_PUSH(&walker->outline->routines, routine)) {
        walker->arena->failed = true;
        return;
    }
    routine->outline = walker->outline;
    if (!name)
        return;
    routine->name = name;
    routine->next = name->functions;
    routine->parameter_count = function->count;
    routine->is_private = function->is_private;
    routine->is_typed = function->path != NULL;
    name->functions = routine;
}

static void walk_routine(Walker *walker, Routine *routine, const Node *parameters, const Node *body) {
    walker->routine = routine;
    walker->next_use = &routine->uses;
    walker->flow = (Flow){0};
    walker->result = VALUE_RETURNED;
    for (; parameters; parameters = parameters->next)
        declare_variable(walker, parameters->name);
    walk_body(walker, body, VALUE_RETURNED);
    forget_variables(walker, NULL);
}

// All routines are added before any is walked, since a call may come before the function that it means.
static void walk_tree(Walker *walker, Tree *tree) {
    Table own_functions = {0};
    add_routine(walker, NULL);
    for (Node *function = tree->functions; function; function = function->next) {
        add_routine(walker, function);
        if (!table_put(&own_functions, function->name->text, function))
            walker->arena->failed = true;
    }

    if (!walker->arena->failed) {
        walker->callables.own_functions = &own_functions;
        tree_mark_verdicts(tree, &walker->callables, true);

        Routine **routines = walker->outline->routines.items;
        walker->outline->body = routines[0];
        walk_routine(walker, routines[0], NULL, tree->body);
        size_t index = 1;
        for (const Node *function = tree->functions; function; function = function->next)
            walk_routine(walker, routines[index++], function->items, function->body);
        walker->callables.own_functions = NULL;
    }
    table_free(&own_functions);
}

static uint32_t types_of_class(const Library *library, const char *name) {
    for (uint32_t type = TYPE_HOST; name && type < TYPE_LIMIT; type++)
        if (library->classes[type] && strcmp(library->classes[type]->name, name) == 0)
            return 1U << type;
    return 0;
}

void outline_read(Outline *outline, const Program *program, const CheckerOptions *options, Arena *arena) {
    Tree tree = {0};
    SyntaxError error = {0};
    const Library *library = program_cache_library(options->programs);
    Walker walker = {.outline = outline,
                     .callables.library = library,
                     .arena = arena,
                     .scratch = &tree.arena,
                     .request_types = types_of_class(library, options->inert_class),
                     .pattern_types = types_of_class(library, options->pattern_class)};
    outline->source = program_source(program);
    if (tree_parse(&tree, outline->source, false, &error))
        walker.names = (Name **)arena_allocate(&tree.arena, tree.symbols.count + 1, sizeof(Name *));
    if (walker.names)
        walk_tree(&walker, &tree);
    else
        arena->failed = true;
    table_free(&walker.seen);
    buffer_free(&error.message);
    tree_free(&tree);
}
