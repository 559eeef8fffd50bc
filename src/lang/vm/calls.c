// Finds what a call means, and runs it on its receiver.
//
// The receiver arrives as a copy in the first argument. Only a callee that may write to it is run on the
// variable itself, so reading never unshares anything.
#include "lang/vm/state.h"

// Exactly one of `native`, `pointer` and `callee.function` is set.
typedef struct {
    const CallSite *site;
    const Overload *native;
    const Closure *pointer;
    Frame callee;
    Value *arguments; // the receiver first
    uint32_t skipped; // leading arguments that a script function does not take as parameters
    Value *result;
} Invocation;

static bool run_on(Vm *vm, Value *receiver, void *context) {
    Invocation *call = context;
    const Value *parameters = call->arguments + call->skipped;
    if (call->pointer)
        return pointer_call(vm, call->pointer, receiver, call->callee.access, parameters,
                            call->site->count - call->skipped, call->result);
    if (!call->native) {
        call->callee.self = receiver;
        return frame_call(vm, &call->callee, NULL, parameters, call->result);
    }
    if (receiver == call->arguments)
        return native_run(vm, call->native, call->arguments, call->site, call->result);
    call->arguments[0] = value_take(receiver);
    bool ran = native_run(vm, call->native, call->arguments, call->site, call->result);
    *receiver = value_take(call->arguments);
    return ran;
}

static bool write_back(Vm *vm, Value *target, void *changed) {
    value_replace(&vm->heap, target, value_take(changed));
    return true;
}

static bool run_on_variable(Vm *vm, const Frame *frame, Invocation *call, Root root) {
    const Place *place = call->site->place;
    Value *copy = call->arguments;
    // Code that runs meanwhile could read a captured variable and so share what is being changed under it.
    // It is safe only where `this` is the whole variable; elsewhere the change is made on the copy.
    bool could_be_seen = root.access == ACCESS_CAPTURED &&
                         (call->native ? call->native->flags & NATIVE_CALLS_BACK : place->step_count);
    if (could_be_seen) {
        bool ran = run_on(vm, copy, call);
        return place_modify(vm, frame, place, root.value, write_back, copy) && ran;
    }
    value_release(&vm->heap, value_take(copy));
    call->callee.access = root.access;
    return place->step_count ? place_modify(vm, frame, place, root.value, run_on, call)
                             : run_on(vm, root.value, call);
}

// NULL is a function that is known only by its name.
static bool may_write_this(const Function *function) {
    return !function || function->may_write_this;
}

// A callback can change the receiver's items through `this`.
static bool may_write(const Invocation *call) {
    if (!call->native)
        return may_write_this(call->pointer ? call->pointer->function : call->callee.function);
    if (call->native->flags & NATIVE_WRITES)
        return true;
    const Value *callback = &call->arguments[1];
    return call->site->count > 1 && callback->type == TYPE_FUNCTION &&
           may_write_this(callback->closure->function);
}

// A script function finds out only when it writes. A function-style call just changes its copy.
static bool run_on_unwritable(Vm *vm, Invocation *call, Access access) {
    const String *name = call->site->name;
    call->callee.access = access;
    bool writes = call->native && call->native->flags & NATIVE_WRITES;
    if (writes && access == ACCESS_LOCKED)
        return error_data_race(vm);
    if (writes && call->skipped)
        return error_raise(vm, "ErrorNonPureMethodCallOnConstant", "function", string_text(name),
                           "Non-pure method '%s' cannot be called on constant", name->bytes);
    return run_on(vm, call->arguments, call);
}

static bool invoke(Vm *vm, const Frame *frame, Invocation *call) {
    Root root;
    if (!call->site->place)
        return run_on(vm, call->arguments, call);
    if (!place_find_root(vm, frame, call->site->place, &root))
        return false;
    if (root.cell)
        root.cell->locks++;
    bool ran = !may_write(call)               ? run_on(vm, call->arguments, call)
               : root.access >= ACCESS_LOCKED ? run_on_unwritable(vm, call, root.access)
                                              : run_on_variable(vm, frame, call, root);
    if (root.cell)
        root.cell->locks--;
    return ran;
}

static inline bool call_native(Vm *vm, const Frame *frame, const CallSite *site, Value *arguments,
                               bool is_method, Value *result) {
    const Overload *native = overload_choose(site->natives, arguments, site->count, NATIVE_PROPERTY_ONLY);
    if (!native)
        return error_no_function(vm, NULL, string_text(site->name), arguments, site->count);
    if (!(native->flags & (NATIVE_WRITES | NATIVE_CALLS_BACK)))
        return native_run(vm, native, arguments, site, result);
    return invoke(
        vm, frame,
        &(Invocation){site, native, .arguments = arguments, .skipped = is_method, .result = result});
}

static bool call_in_module(Vm *vm, const Frame *frame, const CallSite *site, Value *arguments,
                           Value *result) {
    Frame callee = {.home = module_find(vm, frame, site->path)};
    if (!callee.home)
        return false;
    callee.function = program_find_function(callee.home->program, string_text(site->name), site->count, NULL);
    if (!callee.function || callee.function->is_private)
        return error_no_function(vm, site->path, string_text(site->name), arguments, site->count);
    return frame_call(vm, &callee, NULL, arguments, result);
}

static inline bool may_be_scripted(const Vm *vm, const CallSite *site) {
    return site->functions || vm->shared_name_bits & name_bit(site->name);
}

bool call_function(Vm *vm, const Frame *frame, const CallSite *site, Value *arguments, Value *result) {
    if (site->intrinsic)
        return call_intrinsic(vm, frame, site, arguments, result);
    if (site->path)
        return call_in_module(vm, frame, site, arguments, result);
    if (may_be_scripted(vm, site)) {
        Frame callee = {.mode = site->in_caller_scope ? FRAME_CALLER_SCOPE : FRAME_PLAIN};
        if (find_function(vm, frame->home, string_text(site->name), site->count, NULL, &callee))
            return frame_call(vm, &callee, NULL, arguments, result);
    }
    return call_native(vm, frame, site, arguments, false, result);
}

// The pointer is held for the call, since the callee may replace the property that it came from.
static bool invoke_pointer(Vm *vm, const Frame *frame, Invocation *call, Value pointer) {
    call->pointer = value_retain(pointer).closure;
    bool ran = invoke(vm, frame, call);
    value_release(&vm->heap, pointer);
    return ran;
}

bool call_method(Vm *vm, const Frame *frame, const CallSite *site, Value *arguments, Value *result) {
    Value receiver = arguments[0];
    const Value *property = receiver.type == TYPE_MAP ? map_find(receiver.map, site->name) : NULL;
    bool has_pointer = property && property->type == TYPE_FUNCTION;
    if (!site->intrinsic && !has_pointer && !may_be_scripted(vm, site))
        return call_native(vm, frame, site, arguments, true, result);
    bool binds_this = site->intrinsic == INTRINSIC_CALL && receiver.type != TYPE_FUNCTION && site->count > 1;
    if (site->intrinsic && !binds_this)
        return call_intrinsic(vm, frame, site, arguments, result);
    Invocation call = {site, .arguments = arguments, .skipped = 1 + binds_this, .result = result};
    if (binds_this)
        return arguments[1].type == TYPE_FUNCTION ? invoke_pointer(vm, frame, &call, arguments[1])
                                                  : vm_fail_type(vm, value_type_name(arguments[1]), "Fn") ||
                                                        error_at(vm, frame_positions(frame).detail);
    if (has_pointer)
        return invoke_pointer(vm, frame, &call, *property);
    if (find_function(vm, frame->home, string_text(site->name), site->count - 1, value_type_name(receiver),
                      &call.callee))
        return invoke(vm, frame, &call);
    return call_native(vm, frame, site, arguments, true, result);
}
