// What `get_fn_metadata_list` says of a script's functions, its closures and those of its imports.
#include "lang/vm/state.h"

typedef struct {
    Heap *heap;
    Array *descriptions;
    const String *alias; // of the import, or NULL for the script itself
} Listing;

// As in Rhai, what a closure captures comes before its parameters.
static bool list_parameters(Heap *heap, const Function *function, Value *names) {
    bool listed = array_new(heap, (size_t)function->capture_count + function->parameter_count, names);
    for (uint32_t index = 0; listed && index < function->capture_count; index++)
        listed = array_push(heap, names->array, value_retain(value_of(function->captures[index].name)));
    for (uint32_t index = 0; listed && index < function->parameter_count; index++)
        listed = array_push(heap, names->array, value_retain(value_of(function->locals[index].name)));
    return listed;
}

static bool add_description(const Listing *listing, const Function *function) {
    Heap *heap = listing->heap;
    Value description = value_unit();
    Value parameters = value_unit();
    if (!heap_charge(heap, 1) || !map_new(heap, 0, &description) ||
        !array_push(heap, listing->descriptions, description) ||
        !list_parameters(heap, function, &parameters)) {
        value_release(heap, parameters);
        return false;
    }
    Map *map = description.map;
    return map_set_text(heap, map, TEXT("params"), parameters) &&
           map_set_string(heap, map, "name", string_text(function->name)) &&
           map_set_string(heap, map, "access", function->is_private ? TEXT("private") : TEXT("public")) &&
           map_set_text(heap, map, TEXT("is_anonymous"), value_bool(function->is_closure)) &&
           (!listing->alias || map_set_string(heap, map, "namespace", string_text(listing->alias))) &&
           (!function->this_type || map_set_string(heap, map, "this_type", string_text(function->this_type)));
}

static bool add_closures(const Listing *listing, const Function *function) {
    for (uint32_t index = 0; index < function->closure_count; index++)
        if (!add_description(listing, function->closures[index]) ||
            !add_closures(listing, function->closures[index]))
            return false;
    return true;
}

static bool add_program(const Listing *listing, const Program *program) {
    for (size_t index = 0; index < program->function_count; index++) {
        const Function *function = &program->functions[index];
        bool is_hidden = listing->alias && function->is_private;
        if ((!is_hidden && !add_description(listing, function)) || !add_closures(listing, function))
            return false;
    }
    return add_closures(listing, &program->main);
}

bool vm_describe_functions(Vm *vm, Value *result) {
    if (!array_new(&vm->heap, 0, result))
        return false;
    if (!vm->frame)
        return true;
    const Module *home = vm->frame->home;
    bool listed = add_program(&(Listing){&vm->heap, result->array, NULL}, home->program);
    for (uint32_t index = 0; listed && home->imports.type == TYPE_MAP && index < home->imports.map->count;
         index++) {
        MapEntry import = home->imports.map->entries[index];
        listed = add_program(&(Listing){&vm->heap, result->array, import.key}, import.value.module->program);
    }
    return listed;
}
