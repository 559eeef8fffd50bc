// Adds names and uses to the outline that is being read.
#include "lang/check/walker.h"

Name *name_from_text(Walker *walker, Text text) {
    Name *name = table_get(&walker->outline->names, text);
    if (name)
        return name;
    name = ARENA_NEW(walker->arena, Name, 1);
    if (name)
        name->text = arena_text(walker->arena, text);
    if (name && name->text.bytes && table_put(&walker->outline->names, name->text, name))
        return name;
    walker->arena->failed = true;
    return NULL;
}

Name *name_of(Walker *walker, const Symbol *symbol) {
    if (!walker->names[symbol->index])
        walker->names[symbol->index] = name_from_text(walker, symbol->text);
    return walker->names[symbol->index];
}

void mention(Walker *walker, const Symbol *symbol, unsigned mentions) {
    Name *name = name_of(walker, symbol);
    if (name)
        name->mentions |= mentions;
}

void mention_computed(Walker *walker, const Node *node, unsigned mentions) {
    if (node->kind == NODE_STRING)
        mention(walker, node->name, mentions);
    else if (!node->constant)
        walker->outline->mentions_of_any_name |= mentions;
}

Reach current_reach(const Walker *walker) {
    Flow flow = walker->flow;
    if (flow.guarded)
        return REACH_GUARDED;
    if (flow.conditional || flow.may_have_ended || flow.may_have_left_loop)
        return REACH_POSSIBLE;
    return REACH_CERTAIN;
}

typedef enum { IN_ROUTINE, IN_FILE } Extent;

// The slot that holds the first use that is like this one, and NULL until there is one. The result itself is
// NULL when memory runs out.
static Use **first_alike(Walker *walker, const Use *use, Extent extent) {
    bool in_routine = extent == IN_ROUTINE;
    const uintptr_t likeness[] = {
        use->kind,
        (uintptr_t)use->name,
        use->path ? (uintptr_t)use->path[0] : 0,
        use->count,
        use->early_exit,
        in_routine ? (uintptr_t)use->routine : 0,
        in_routine ? use->reach : 0,
        in_routine && use->awaits_error,
    };
    Text key = {(const char *)likeness, sizeof likeness};
    Use **first = (Use **)table_get(&walker->seen, key);
    if (first)
        return first;

    key = arena_text(walker->scratch, key);
    first = (Use **)arena_allocate(walker->scratch, 1, sizeof(Use *));
    if (key.bytes && first && table_put(&walker->seen, key, (void *)first))
        return first;
    walker->arena->failed = true;
    return NULL;
}

// Each slip is reported where it stands. An import, or a path of several modules, is more than `likeness`
// holds.
static bool may_have_alike(const Use *use) {
    Role role = use_role(use);
    bool is_slip = role == ROLE_FATAL_SLIP || role == ROLE_ADVICE;
    bool has_long_path = use->path && use->path[1];
    return !is_slip && !has_long_path && use->kind != USE_IMPORT;
}

// Whether it could be a mistake in some scope.
static bool must_be_looked_up(const Walker *walker, const Use *use) {
    Role role = use_role(use);
    if (role != ROLE_REFERENCE)
        return role != ROLE_SIGNPOST;
    bool calls_own_function =
        use->kind == USE_CALL && outline_function(walker->outline, use->name->text, use->count);
    return use->reach != REACH_GUARDED && !use->has_native && !calls_own_function;
}

// A thousand functions that read one constant make one lookup.
static void add_lookup(Walker *walker, Use *use) {
    bool may_join_others = may_have_alike(use) && use->routine->name && use->kind != USE_WRITE;
    Use **first = may_join_others ? first_alike(walker, use, IN_FILE) : NULL;
    if (first && *first) {
        use->next_alike = (*first)->next_alike;
        (*first)->next_alike = use;
        return;
    }
    if (first)
        *first = use;
    if (!LIST_PUSH(&walker->outline->lookups, use))
        walker->arena->failed = true;
}

static Reach reach_of(const Walker *walker, const Use *use) {
    Reach reach = current_reach(walker);
    if (reach == REACH_GUARDED)
        return reach;
    // A closure reads its variables when it is made, whether or not it is ever called.
    if (use->kind == USE_READ && use->in_closure)
        return walker->capture_reach;
    // Unlike an unknown name, a refused write may be the error that is awaited.
    bool is_write = use->kind == USE_WRITE || use->kind == USE_WRITE_FIXED;
    if (is_write && use->awaits_error)
        return REACH_POSSIBLE;
    return reach;
}

const Use *add_use(Walker *walker, Use use) {
    if (walker->arena->failed)
        return NULL;
    use.routine = walker->routine;
    use.locals = walker->locals;
    use.in_closure = walker->closure_depth > 0;
    use.awaits_error = walker->flow.awaits_error;
    use.reach = reach_of(walker, &use);

    Outline *outline = walker->outline;
    outline->early_exit = wider_exit(outline->early_exit, use.early_exit);
    if (use.in_closure || walker->routine->name)
        outline->early_exit_in_functions = wider_exit(outline->early_exit_in_functions, use.early_exit);

    Use **first = may_have_alike(&use) ? first_alike(walker, &use, IN_ROUTINE) : NULL;
    if (first && *first)
        return NULL;
    Use *kept = arena_copy(walker->arena, &use, 1, sizeof use);
    if (!kept)
        return NULL;
    if (first)
        *first = kept;

    *walker->next_use = kept;
    walker->next_use = &kept->next;
    if (must_be_looked_up(walker, kept))
        add_lookup(walker, kept);
    return kept;
}

// For code that cannot be seen, which a pointer may also carry elsewhere.
void add_early_exit(Walker *walker, EarlyExit early_exit) {
    walker->outline->early_exit_in_functions =
        wider_exit(walker->outline->early_exit_in_functions, early_exit);
    if (early_exit != EARLY_EXIT_NONE)
        add_use(walker, (Use){.kind = USE_EARLY_EXIT, .early_exit = early_exit});
}

const Name *const *module_path(Walker *walker, const Node *node) {
    if (!node->path)
        return NULL;
    size_t count = 0;
    for (const Node *part = node->path; part; part = part->next)
        count++;
    const Name **path = (const Name **)arena_allocate(walker->arena, count + 1, sizeof(Name *));
    if (!path)
        return NULL;

    size_t index = 0;
    for (const Node *part = node->path; part; part = part->next)
        path[index++] = name_of(walker, part->name);
    return path;
}

void add_module_use(Walker *walker, const Node *node, UseKind kind) {
    add_use(walker, (Use){.kind = kind,
                          .position = node->path->position,
                          .name = name_of(walker, node->name),
                          .count = node->count,
                          .path = module_path(walker, node)});
}
