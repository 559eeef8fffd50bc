// Running a native, and answering what it asks about its call.
#include "lang/vm/state.h"

typedef struct {
    Call call;
    Buffer buffer; // unset until the native asks for it
} RunningCall;

bool native_run(Vm *vm, const Overload *overload, Value *arguments, const CallSite *site, Value *result) {
    Heap *heap = &vm->heap;
    if (overload->flags & NATIVE_WRITES && !value_make_unique(heap, &arguments[0]))
        return false;
    RunningCall running;
    Call *call = &running.call;
    call->vm = vm;
    call->heap = heap;
    call->arguments = arguments;
    call->count = overload->parameter_count;
    call->slot_count = 0;
    call->result = value_unit();
    call->buffer = NULL;
    call->site = site;
    bool ran = overload->function(call);
    *result = call->result;
    release_slots(heap, call->slots, call->slots + call->slot_count);
    if (call->buffer)
        vm_return_buffer(vm, call->buffer);
    return ran;
}

Buffer *call_buffer(Call *call) {
    if (!call->buffer) {
        call->buffer = &((RunningCall *)call)->buffer;
        *call->buffer = vm_borrow_buffer(call->vm);
    }
    return call->buffer;
}

bool call_return_buffer(Call *call) {
    return string_from_buffer(call->heap, call_buffer(call), &call->result);
}

Text call_first_argument_source(const Call *call) {
    return call->site && call->site->first_argument.bytes ? call->site->first_argument : TEXT("");
}

const char *vm_calling_script(const Vm *vm) {
    return vm->frame ? vm->frame->home->program->path : "";
}

Position vm_calling_position(const Vm *vm) {
    return vm->frame ? frame_positions(vm->frame).main : (Position){0};
}

void vm_print(Vm *vm, Text line) {
    vm->heap.fuel -= (int64_t)(line.length / HEAP_GRANULE);
    vm->options.print(vm->options.host, line);
}

bool vm_sleep(Vm *vm, int64_t nanoseconds) {
    return deadline_sleep(&vm->heap.deadline, nanoseconds) == STOP_NONE || heap_poll(&vm->heap);
}
