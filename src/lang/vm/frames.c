// Entering, running and unwinding frames.
#include "lang/vm/state.h"

// Segments are kept once made. One that is too small stays, behind its replacement.
static bool add_segment(Vm *vm, size_t size) {
    enum { SEGMENT_SLOTS = 2048 };
    size_t count = size > SEGMENT_SLOTS ? size : SEGMENT_SLOTS;
    Segment *segment = heap_allocate(&vm->heap, sizeof *segment + count * sizeof(Value));
    if (!segment)
        return false;
    segment->next = *vm->stack.next;
    segment->count = count;
    memset(segment->slots, 0, count * sizeof(Value));
    *vm->stack.next = segment;
    return true;
}

bool frame_make_room(Vm *vm, size_t size) {
    if (vm->depth > CALL_DEPTH_LIMIT)
        return error_stack_overflow(vm);
    if (!heap_charge(&vm->heap, 0))
        return false;
    if (size <= (size_t)(vm->stack.end - vm->stack.top))
        return true;
    if ((!*vm->stack.next || (*vm->stack.next)->count < size) && !add_segment(vm, size))
        return false;
    Segment *segment = *vm->stack.next;
    vm->stack = (Stack){segment->slots, segment->slots + segment->count, &segment->next};
    return true;
}

bool frame_run(Vm *vm, Frame *frame, const Closure *closure, const Value *arguments, Value *result) {
    Stack saved = stack_save(vm);
    if (!frame_enter(vm, frame))
        return false;
    Value *slot = frame->slots;
    if (closure) {
        const Value *value = closure->values;
        for (uint32_t index = 0; index < closure->capture_count; index++)
            frame->slots[-1 - (ptrdiff_t)index] = value_retain(*value++);
        for (uint32_t index = 0; index < closure->curried_count; index++)
            *slot++ = value_retain(*value++);
    }
    for (const Value *end = frame->slots + frame->function->parameter_count; slot < end;)
        *slot++ = value_retain(value_read(arguments++));
    if (frame->spent)
        value_release(&vm->heap, value_take(frame->spent));
    bool ran = execute(vm, frame, result);
    frame_leave(vm, frame, saved);
    return ran;
}

bool frame_call(Vm *vm, Frame *frame, const Closure *closure, const Value *arguments, Value *result) {
    if (frame_run(vm, frame, closure, arguments, result))
        return true;
    return error_leaving_function(vm, frame->function->name->bytes, frame->function->is_closure, frame->home);
}

void frame_release(Vm *vm, const Frame *frame) {
    release_slots(&vm->heap, frame->slots - frame->function->capture_count,
                  frame->slots + frame->function->slot_count);
}

// The error's message may hold the value of a variable that it ends.
static bool report_watched(Vm *vm, const Frame *frame) {
    for (uint32_t index = 0; index < frame->function->local_count; index++) {
        const Local *local = &frame->function->locals[index];
        if (local->is_watched && local_is_live(frame, local) &&
            !vm->options.watch(vm->options.host, string_text(local->name),
                               *value_inside(&frame->slots[local->slot])))
            return false;
    }
    return true;
}

bool frame_recover(Vm *vm, Frame *frame) {
    const Function *function = frame->function;
    error_locate(vm, frame);
    if (!report_watched(vm, frame)) {
        error_clear(vm);
        heap_fail(&vm->heap, FAULT_MEMORY);
        error_locate(vm, frame);
    }
    for (uint32_t index = 0; index < function->handler_count && vm->error.kind < ERROR_LIMIT; index++) {
        const Handler *handler = &function->handlers[index];
        if (frame_offset(frame) < handler->start || frame_offset(frame) >= handler->end)
            continue;
        Value *kept = &frame->slots[handler->slot];
        release_slots(&vm->heap, kept, frame->slots + function->slot_count);
        if (error_catch(vm, kept, kept + 1)) {
            frame->at = function->code + handler->end;
            return true;
        }
        error_locate(vm, frame);
    }
    return false;
}
