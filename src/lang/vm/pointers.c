// Calls function pointers, for scripts and for natives.
//
// A pointer is a Closure of one of two kinds. One that `|x| …` made has its function and its captured
// variables. One that `Fn("name")` or a bare name made has only the name, which is looked up at each call:
// in the script that made it, then in the shared scripts, then among the natives. Either kind may carry
// *curried* arguments, which go before those of the call.
//
// A *callback* is a pointer that a native such as `map` calls for each item. The native *offers* arguments,
// and the callback's number of parameters decides which of them it gets:
//
//     list.map(|| this + 1);            // none: the item is `this`
//     list.map(|item| item + 1);        // the required ones
//     list.map(|item, index| index);    // the optional ones too
//
// callback_prepare works that out once, so that callback_call does no search for a script's function.
#include "lang/vm/state.h"

bool names_function(const Vm *vm, const Module *home, const String *name) {
    bool found = table_get(&home->program->functions_by_name, string_text(name));
    for (size_t index = 0; !found && index < vm->shared.count; index++)
        found = table_get(&vm->shared.items[index]->program->functions_by_name, string_text(name));
    return found;
}

bool find_function(const Vm *vm, Module *home, Text name, uint32_t count, const char *this_type,
                   Frame *callee) {
    callee->home = home;
    callee->function = home ? program_find_function(home->program, name, count, this_type) : NULL;

    // A later script hides the functions of an earlier one.
    for (size_t index = vm->shared.count; !callee->function && index > 0; index--) {
        callee->home = vm->shared.items[index - 1];
        callee->function = program_find_function(callee->home->program, name, count, this_type);
    }
    return callee->function != NULL;
}

static Module *running_module(const Vm *vm) {
    return vm->frame ? vm->frame->home : NULL;
}

bool vm_has_function(Vm *vm, Text name, size_t parameter_count) {
    return parameter_count <= UINT32_MAX &&
           find_function(vm, running_module(vm), name, (uint32_t)parameter_count, NULL, &(Frame){0});
}

bool pointer_new(Vm *vm, Module *home, String *name, Value *result) {
    if (!closure_new(&vm->heap, name, 0, 0, result))
        return false;
    result->closure->home = home;
    return true;
}

// Sets the callee's function and home, if the pointer leads to a script function that takes `count` more.
static bool resolve(const Vm *vm, const Closure *pointer, const Value *self, uint32_t count, Frame *callee) {
    count += pointer->curried_count;
    if (!pointer->function)
        return find_function(vm, pointer->home, string_text(pointer->name), count,
                             self ? value_type_name(*self) : NULL, callee);
    callee->function = pointer->function;
    callee->home = pointer->home;
    return pointer->function->parameter_count == count;
}

// A native's arguments in one row, all borrowed. It holds one more than any native takes, so that too many
// fit none.
typedef struct {
    Value values[NATIVE_PARAMETER_LIMIT + 1];
    uint32_t count;
} Row;

static void add_to_row(Row *row, const Value *values, uint32_t count) {
    for (uint32_t index = 0; index < count && row->count < COUNT_OF(row->values); index++)
        row->values[row->count++] = values[index];
}

static Row gather(const Closure *pointer, const Value *self, const Value *arguments, uint32_t count) {
    Row row = {0};
    if (self)
        add_to_row(&row, self, 1);
    add_to_row(&row, pointer->values + pointer->capture_count, pointer->curried_count);
    add_to_row(&row, arguments, count);
    return row;
}

static const Overload *choose_native(const Vm *vm, const Closure *pointer, const Row *row) {
    return overload_choose(library_find(vm->library, string_text(pointer->name)), row->values, row->count);
}

// A native takes `self` as its first argument, and writes to a copy of any other.
static bool call_native(Vm *vm, const Closure *pointer, Value *self, Access access, Row *row, Value *result) {
    const Overload *native = choose_native(vm, pointer, row);
    if (!native)
        return error_no_function(vm, NULL, string_text(pointer->name), row->values, row->count);
    if (vm->depth > CALL_DEPTH_LIMIT)
        return error_stack_overflow(vm);
    // A native that writes must own its first argument.
    value_retain(row->values[0]);
    vm->depth++;
    bool ran = heap_charge(&vm->heap, 1) && native_run(vm, native, row->values, NULL, result);
    vm->depth--;
    bool may_write = access == ACCESS_PRIVATE || access == ACCESS_CAPTURED;
    if (self && may_write && native->flags & NATIVE_WRITES)
        value_replace(&vm->heap, self, row->values[0]);
    else
        value_release(&vm->heap, row->values[0]);
    return ran;
}

bool pointer_call(Vm *vm, const Closure *pointer, Value *self, Access access, const Value *arguments,
                  uint32_t count, Value *result) {
    Frame callee = {.self = self, .access = access};
    if (resolve(vm, pointer, self, count, &callee))
        return frame_call(vm, &callee, pointer, arguments, result);
    Row row = gather(pointer, self, arguments, count);
    return call_native(vm, pointer, self, access, &row, result);
}

bool vm_call(Vm *vm, Value function, Value *self, const Value *arguments, size_t count, Value *result) {
    if (function.type != TYPE_FUNCTION)
        return vm_fail_type(vm, value_type_name(function), "Fn");
    return pointer_call(vm, function.closure, self, ACCESS_PRIVATE, arguments, (uint32_t)count, result);
}

bool pointer_run_later(Vm *vm, const Closure *pointer, Value *result) {
    Frame callee = {.mode = FRAME_UNHEEDED};
    if (resolve(vm, pointer, NULL, 0, &callee))
        return frame_run(vm, &callee, pointer, NULL, result);
    return pointer_call(vm, pointer, NULL, ACCESS_PRIVATE, NULL, 0, result) &&
           vm_refuse_unfinished(vm, *result);
}

// Fills in the callback if its pointer leads to a script function of `count` parameters. `skipped` is the
// offered argument that it goes without, or CALLBACK_NO_ITEM.
static bool fit_callback(const Vm *vm, Callback *callback, uint32_t count, int skipped) {
    Frame callee = {0};
    if (!resolve(vm, callback->function.closure, NULL, count, &callee))
        return false;
    *callback = (Callback){.function = callback->function,
                           .script = callee.function,
                           .home = callee.home,
                           .count = count,
                           .skipped = skipped};
    return true;
}

// Tries the offer of `count` arguments with the item as `this`, and then with the item as a parameter.
static bool fit_offer(const Vm *vm, Callback *callback, uint32_t count, int item) {
    bool offers_item = item != CALLBACK_NO_ITEM;
    if (offers_item && fit_callback(vm, callback, count - 1, item)) {
        callback->binds_this = true;
        return true;
    }
    if (!fit_callback(vm, callback, count, CALLBACK_NO_ITEM))
        return false;
    callback->binds_this = !offers_item;
    return true;
}

bool callback_prepare(Call *call, Value function, uint32_t required, uint32_t optional, int item,
                      Callback *callback) {
    Vm *vm = call->vm;
    if (function.type == TYPE_STRING) {
        Value *pointer = call_slot(call);
        if (word_kind(value_text(function)) == TOKEN_ERROR)
            return error_unknown_function(vm, function.string);
        if (!pointer_new(vm, running_module(vm), function.string, pointer))
            return false;
        function = *pointer;
    }

    // The fewest arguments that fit win, as in Rhai. If none fits, each call looks for a native instead.
    *callback =
        (Callback){.function = function, .count = required + optional, .optional = optional, .skipped = item};
    if (!fit_offer(vm, callback, required, item))
        fit_offer(vm, callback, required + optional, item);
    return true;
}

// Rhai names the native in the trace when it had to look the callback up by name.
static bool fail_by_name(const Call *call) {
    if (!call->site)
        return false;
    error_locate(call->vm, call->vm->frame);
    return vm_fail_inside(call->vm, call->site->name->bytes);
}

static bool call_back_native(Call *call, const Callback *callback, Value *self, const Value *arguments,
                             Value *result) {
    const Closure *pointer = callback->function.closure;
    // An item that is among the arguments must not be passed a second time as the receiver.
    if (callback->skipped != CALLBACK_NO_ITEM)
        self = NULL;

    Row row = gather(pointer, self, arguments, callback->count - callback->optional);
    if (!choose_native(call->vm, pointer, &row))
        row = gather(pointer, self, arguments, callback->count);

    if (call_native(call->vm, pointer, self, ACCESS_PRIVATE, &row, result))
        return true;
    return fail_by_name(call);
}

bool callback_call(Call *call, const Callback *callback, Value *self, const Value *arguments, Value *result) {
    if (UNLIKELY(!callback->script))
        return call_back_native(call, callback, self, arguments, result);
    const Closure *pointer = callback->function.closure;
    Value kept[NATIVE_PARAMETER_LIMIT];
    if (callback->skipped != CALLBACK_NO_ITEM) {
        uint32_t skipped = (uint32_t)callback->skipped;
        for (uint32_t index = 0; index < callback->count; index++)
            kept[index] = arguments[index < skipped ? index : index + 1];
        arguments = kept;
    }
    Frame callee = {.function = callback->script,
                    .home = callback->home,
                    .self = callback->binds_this ? self : NULL,
                    .mode = callback->unheeded ? FRAME_UNHEEDED : FRAME_PLAIN,
                    .spent = callback->spent};
    if (frame_call(call->vm, &callee, pointer, arguments, result))
        return true;

    bool was_named_in_string = !pointer->function && !(pointer->object.flags & POINTER_FROM_BARE_NAME);
    if (was_named_in_string)
        return fail_by_name(call);
    return false;
}
