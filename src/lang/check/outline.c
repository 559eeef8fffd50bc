#include "lang/check/outline.h"

Role use_role(const Use *use) {
    if (use->kind >= USE_UNSENT_REQUEST)
        return ROLE_ADVICE;
    if (use->kind >= USE_DROPPED_REQUEST)
        return ROLE_FATAL_SLIP;
    if (use->kind >= USE_POINTER_CALL)
        return ROLE_SIGNPOST;
    return ROLE_REFERENCE;
}

unsigned outline_mentions(const Outline *outline, Text name) {
    const Name *found = table_get(&outline->names, name);
    return found ? found->mentions : 0;
}

Routine *outline_functions(const Outline *outline, Text name) {
    const Name *found = table_get(&outline->names, name);
    return found ? found->functions : NULL;
}

Routine *outline_function(const Outline *outline, Text name, uint32_t count) {
    Routine *function = outline_functions(outline, name);
    while (function && (function->parameter_count != count || function->is_typed))
        function = function->next;
    return function;
}

void outline_free(Outline *outline) {
    for (size_t index = 0; index < outline->routines.count; index++)
        table_free(&outline->routines.items[index]->variables);
    LIST_FREE(&outline->routines);
    LIST_FREE(&outline->lookups);
    table_free(&outline->names);
}
