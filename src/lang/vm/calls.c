// Finds what a call means, and runs it on its receiver.
//
// Finding. `f(a)` means the first of these that exists: an intrinsic such as `eval`; a function of the module
// that is named before `::`; a function of this script or of a shared one; a native. `a.f()` means an
// intrinsic; a function pointer that the map `a` holds under `f`; a script's function; a native. The
// commonest call, to a function of the same script, is bound by the compiler and never comes here.
//
// Running. The *receiver* is the value before the dot. A script's function sees it as `this`, and a native as
// its first argument, so `push(list, 1)` has one too. Either may change it:
//
//     order.items.push(item);
//
// Which `push` is meant, and so whether it writes, is known only once the receiver's type is. So the compiled
// code always reads `order.items` like any other value, into `arguments[0]`. That is the *copy*, which costs
// only a reference. The call's site also records the receiver's *place*: the variable `order`, which is its
// *root*, and the step `.items`. Then there are four ways to go on:
//
// 1. The callee cannot write, or there is no place, as in `make().push(item)`. It runs on the copy. So
// reading
//    never makes a shared array be duplicated.
// 2. The callee may write. The copy is released, so that the variable holds the only reference again and the
//    array can grow where it lies. The place is walked a second time, and the callee runs on what is there.
// 3. The same, but closures have captured the variable, and script code will run during the call. That code
//    could read the variable and find it half changed. The callee runs on the copy, which is written back.
// 4. The root is a constant, or is *locked*. The callee runs on the copy, and a write is an error. A captured
//    variable is locked while a method runs on it, so that a closure cannot replace it under that method.
//    Rhai calls such a write a data race.
#include "lang/vm/state.h"

// A call whose callee has been found. Exactly one of `native`, `pointer` and `callee.function` is set.
typedef struct {
    const CallSite *site;
    const Overload *native;
    const Closure *pointer;
    Frame callee;     // its `access` serves a pointer too
    Value *arguments; // the copy of the receiver comes first
    // Where a script function's parameters begin among those: 1 in `a.f(x)`, and 2 in `a.call(f, x)`. For a
    // native it is 1 if it was written as a method, and else 0.
    uint32_t first_parameter;
    Value *result;
} Invocation;

// A native wants its arguments in one row, so the receiver is moved into the row and back.
static bool run_native_on(Vm *vm, const Invocation *call, Value *receiver) {
    if (receiver == call->arguments)
        return native_run(vm, call->native, call->arguments, call->site, call->result);

    call->arguments[0] = value_take(receiver);
    bool ran = native_run(vm, call->native, call->arguments, call->site, call->result);
    *receiver = value_take(call->arguments);
    return ran;
}

// `receiver` is the copy, or the value at the place. This is a PlaceAction, whose context is the Invocation.
static bool run_on(Vm *vm, Value *receiver, void *context) {
    Invocation *call = context;
    if (call->native)
        return run_native_on(vm, call, receiver);

    const Value *parameters = call->arguments + call->first_parameter;
    if (call->pointer) {
        uint32_t count = call->site->count - call->first_parameter;
        return pointer_call(vm, call->pointer, receiver, call->callee.access, parameters, count,
                            call->result);
    }
    call->callee.self = receiver;
    return frame_call(vm, &call->callee, NULL, parameters, call->result);
}

static bool run_on_copy(Vm *vm, Invocation *call) {
    return run_on(vm, call->arguments, call);
}

static bool run_in_place(Vm *vm, const Frame *frame, Invocation *call, Root root) {
    const Place *place = call->site->place;
    value_release(&vm->heap, value_take(call->arguments));
    call->callee.access = root.access;
    if (place->step_count == 0)
        return run_on(vm, root.value, call);
    return place_modify(vm, frame, place, root.value, run_on, call);
}

static bool write_back(Vm *vm, Value *target, void *changed) {
    value_replace(&vm->heap, target, value_take(changed));
    return true;
}

// What a callee changed before it failed stays changed, as it would in place.
static bool run_and_write_back(Vm *vm, const Frame *frame, Invocation *call, Root root) {
    bool ran = run_on_copy(vm, call);
    bool written = place_modify(vm, frame, call->site->place, root.value, write_back, call->arguments);
    return ran && written;
}

// A native says in its flags that it writes, and so is refused at once. A script's function is refused only
// when it comes to a write, by the access that it is given.
static bool run_on_unwritable(Vm *vm, Invocation *call, Access access) {
    bool writes = call->native && call->native->flags & NATIVE_WRITES;
    if (writes && access == ACCESS_LOCKED)
        return error_data_race(vm);

    // Rhai lets `push(CONSTANT, 1)` change the copy.
    bool is_method = call->first_parameter > 0;
    if (writes && is_method) {
        const String *name = call->site->name;
        return error_raise(vm, "ErrorNonPureMethodCallOnConstant", "function", string_text(name),
                           "Non-pure method '%s' cannot be called on constant", name->bytes);
    }

    call->callee.access = access;
    return run_on_copy(vm, call);
}

// NULL is a function that is known only by its name, and so might do anything.
static bool may_write_this(const Function *function) {
    return !function || function->may_write_this;
}

static bool may_write(const Invocation *call) {
    if (call->pointer)
        return may_write_this(call->pointer->function);
    if (!call->native)
        return may_write_this(call->callee.function);
    if (call->native->flags & NATIVE_WRITES)
        return true;

    // A native that only reads may have a callback that changes the items, as in `list.map(|| this += 1)`.
    bool has_callback = call->site->count > 1 && call->arguments[1].type == TYPE_FUNCTION;
    return has_callback && may_write_this(call->arguments[1].closure->function);
}

// Whether a closure that reads the captured variable during the call could come to harm. With a native that
// calls back, it would find the receiver moved out. With a script's function on a part of the variable, it
// could share the container that `this` points into. A `this` that is the whole variable is always sound.
static bool could_be_seen(const Invocation *call, Root root) {
    if (root.access != ACCESS_CAPTURED)
        return false;
    if (call->native)
        return call->native->flags & NATIVE_CALLS_BACK;
    return call->site->place->step_count > 0;
}

// Chooses among the four ways at the top of this file.
static bool run_with_root(Vm *vm, const Frame *frame, Invocation *call, Root root) {
    if (!may_write(call))
        return run_on_copy(vm, call);
    if (root.access == ACCESS_LOCKED || root.access == ACCESS_CONSTANT)
        return run_on_unwritable(vm, call, root.access);
    if (could_be_seen(call, root))
        return run_and_write_back(vm, frame, call, root);
    return run_in_place(vm, frame, call, root);
}

static bool invoke(Vm *vm, const Frame *frame, Invocation *call) {
    if (!call->site->place)
        return run_on_copy(vm, call);
    Root root;
    if (!place_find_root(vm, frame, call->site->place, &root))
        return false;

    if (root.cell)
        root.cell->locks++;
    bool ran = run_with_root(vm, frame, call, root);
    if (root.cell)
        root.cell->locks--;
    return ran;
}

// Finding the callee

static inline bool call_native(Vm *vm, const Frame *frame, const CallSite *site, Value *arguments,
                               bool is_method, Value *result) {
    const Overload *native = overload_choose(site->natives, arguments, site->count);
    if (!native)
        return error_no_function(vm, NULL, string_text(site->name), arguments, site->count);

    bool needs_place = native->flags & (NATIVE_WRITES | NATIVE_CALLS_BACK);
    if (!needs_place)
        return native_run(vm, native, arguments, site, result);
    Invocation call = {.site = site,
                       .native = native,
                       .arguments = arguments,
                       .first_parameter = is_method ? 1 : 0,
                       .result = result};
    return invoke(vm, frame, &call);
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

// False only if no script has a function of the site's name, which saves most calls of natives a search.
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

// `f.call(x)` is the intrinsic with `f` first. But `a.call(f, x)` calls `f` with `a` as its `this`.
static bool call_intrinsic_method(Vm *vm, const Frame *frame, const CallSite *site, Value *arguments,
                                  Value *result) {
    bool binds_this =
        site->intrinsic == INTRINSIC_CALL && arguments[0].type != TYPE_FUNCTION && site->count > 1;
    if (!binds_this)
        return call_intrinsic(vm, frame, site, arguments, result);

    Value pointer = arguments[1];
    if (pointer.type != TYPE_FUNCTION) {
        vm_fail_type(vm, value_type_name(pointer), "Fn");
        return error_at(vm, frame_positions(frame).detail);
    }
    Invocation call = {.site = site, .arguments = arguments, .first_parameter = 2, .result = result};
    return invoke_pointer(vm, frame, &call, pointer);
}

bool call_method(Vm *vm, const Frame *frame, const CallSite *site, Value *arguments, Value *result) {
    if (site->intrinsic)
        return call_intrinsic_method(vm, frame, site, arguments, result);

    Value receiver = arguments[0];
    const Value *property = receiver.type == TYPE_MAP ? map_find(receiver.map, site->name) : NULL;
    bool has_pointer = property && property->type == TYPE_FUNCTION;
    if (has_pointer || may_be_scripted(vm, site)) {
        Invocation call = {.site = site, .arguments = arguments, .first_parameter = 1, .result = result};
        if (has_pointer) {
            bool ran = invoke_pointer(vm, frame, &call, *property);
            vm->entry_call = site;
            return ran;
        }
        if (find_function(vm, frame->home, string_text(site->name), site->count - 1,
                          value_type_name(receiver), &call.callee))
            return invoke(vm, frame, &call);
    }
    vm->entry_call = NULL;
    return call_native(vm, frame, site, arguments, true, result);
}
