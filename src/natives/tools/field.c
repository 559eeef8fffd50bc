// `field`, which reads a dotted path and says where it breaks.
#include "base/dotted_path.h"
#include "natives/natives.h"

// Moves `value`, which is borrowed, one segment down.
static bool descend(Vm *vm, Text path, Text segment, Value *value) {
    if (value->type == TYPE_MAP) {
        const Value *found = map_find_text(value->map, segment);
        if (!found) {
            vm_throw(vm, "no key `%.*s` in path `%.*s`", TEXT_ARGUMENTS(segment), TEXT_ARGUMENTS(path));
            return vm_error_about(vm, (Cause){CAUSE_UNKNOWN_KEY, segment});
        }
        *value = *found;
        return true;
    }
    if (value->type != TYPE_ARRAY)
        return vm_throw(vm, "cannot descend into `%.*s`: value is not an object or array",
                        TEXT_ARGUMENTS(segment));
    uint64_t index;
    if (!dotted_path_index(segment, &index))
        return vm_throw(vm, "`%.*s` in path `%.*s` is not an array index", TEXT_ARGUMENTS(segment),
                        TEXT_ARGUMENTS(path));
    if (index >= value->array->count)
        return vm_throw(vm, "index %.*s out of range in path `%.*s`", TEXT_ARGUMENTS(segment),
                        TEXT_ARGUMENTS(path));
    *value = value->array->items[index];
    return true;
}

static bool find_field(Call *call) {
    Value value = call->arguments[0];
    Text path = value_text(call->arguments[1]);
    for (Text rest = path, segment; dotted_path_next(&rest, &segment);)
        if (!heap_charge(call->heap, 1) || !descend(call->vm, path, segment, &value))
            return false;
    return heap_charge(call->heap, path.length / 16) && call_return(call, value_retain(value));
}

static const Native rows[] = {
    {"field(value: any, path: string) -> any", find_field, 0,
     "The value at a dotted path such as `items.0.sku`. A missing one is an error that says where the path "
     "broke."},
};

const NativeTable field_natives = {"Paths", rows, COUNT_OF(rows)};
