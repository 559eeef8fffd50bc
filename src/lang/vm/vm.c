// The VM as its embedder sees it.
#include "lang/vm/state.h"

#include "lang/value/freeze.h"

#include <assert.h>

Vm *vm_create(const VmOptions *options) {
    Vm *vm = calloc(1, sizeof *vm);
    if (!vm)
        return NULL;
    vm->options = *options;
    vm->library = program_cache_library(options->programs);
    vm->heap.limit = options->memory_limit;
    vm->stack = (Stack){vm->first_segment, vm->first_segment + FIRST_SEGMENT_SLOTS, &vm->segments};
    return vm;
}

#ifdef SNAG_CHECKED
// Releases every value one by one, so that each script that a test runs is a test for leaks.
static void check_for_leaks(Vm *vm) {
    Heap *heap = &vm->heap;
    value_release(heap, vm->error.payload);
    value_release(heap, vm->scope);
    value_release(heap, vm->absent_text);
    release_slots(heap, vm->constants.items,
                  vm->constants.count ? vm->constants.items + vm->constants.count : NULL);
    for (Module *module = vm->modules; module; module = module->next) {
        value_release(heap, module->name ? value_of(module->name) : value_unit());
        value_release(heap, module->constants);
        value_release(heap, module->exports);
        value_release(heap, module->imports);
    }
    heap_empty_cells(heap);
    for (const Module *module = vm->modules; module; module = module->next)
        heap_unreserve(heap, sizeof *module);
    for (const Segment *segment = vm->segments; segment; segment = segment->next)
        heap_unreserve(heap, sizeof *segment + segment->count * sizeof(Value));
    assert(heap->used == 0 && "the attempt's heap must end empty");
}
#endif

void vm_destroy(Vm *vm) {
    if (!vm)
        return;
    for (size_t index = 0; index < vm->evaluated.count; index++)
        evaluated_release(vm, vm->evaluated.items[index]);
#ifdef SNAG_CHECKED
    check_for_leaks(vm);
#endif
    heap_abandon_hosts(&vm->heap);
    heap_free_all(&vm->heap);
    buffer_free(&vm->error.text);
    buffer_free(&vm->spare);
    buffer_free(&vm->just_missed);
    LIST_FREE(&vm->constants);
    LIST_FREE(&vm->shared);
    LIST_FREE(&vm->evaluated);
    free(vm);
}

Heap *vm_heap(Vm *vm) {
    return &vm->heap;
}

void *vm_host(const Vm *vm) {
    return vm->options.host;
}

Buffer vm_borrow_buffer(Vm *vm) {
    Buffer buffer = vm->spare;
    vm->spare = (Buffer){0};
    buffer.limit = heap_buffer(&vm->heap).limit;
    return buffer;
}

void vm_return_buffer(Vm *vm, Buffer *buffer) {
    enum { LARGEST_SPARE = 16384 };
    if (vm->spare.bytes || buffer->capacity > LARGEST_SPARE) {
        buffer_free(buffer);
        return;
    }
    buffer_clear(buffer);
    vm->spare = *buffer;
}

static void begin(Vm *vm) {
    error_clear(vm);
    vm->heap.fuel = 0;
}

static bool finish(Vm *vm, bool succeeded) {
    if (succeeded || vm->error.kind == ERROR_EXIT)
        return true;
    error_finish(vm);
    return false;
}

Value vm_constant(const Vm *vm, Text name) {
    const Value *found = NULL;
    for (size_t layer = vm->constants.count; !found && layer-- > 0;)
        found = map_find_text(vm->constants.items[layer].map, name);
    return found ? *found : value_unit();
}

bool vm_add_constants(Vm *vm, Value map) {
    begin(vm);
    bool added = LIST_PUSH(&vm->constants, map);
    if (added)
        value_retain(map);
    return finish(vm, added);
}

bool vm_share_functions(Vm *vm, const Program *program) {
    if (program->function_count == 0)
        return true;
    begin(vm);
    Module *module = module_for(vm, program, NULL);
    vm->shared_name_bits |= program->name_bits;
    return finish(vm, module && LIST_PUSH(&vm->shared, module));
}

static bool run_in_shared_scope(Vm *vm, const Function *function) {
    begin(vm);
    Frame frame = {
        .function = function, .home = module_for(vm, function->program, NULL), .mode = FRAME_SHARED};
    Value result = value_unit();
    bool ran = frame.home && frame_run(vm, &frame, NULL, NULL, &result);
    value_release(&vm->heap, result);
    return finish(vm, ran);
}

bool vm_run(Vm *vm, const Program *program) {
    return run_in_shared_scope(vm, &program->main);
}

bool vm_run_function(Vm *vm, const Program *program, const char *name) {
    return run_in_shared_scope(vm, program_find_function(program, text_of(name), 0, NULL));
}

bool vm_run_callback(Vm *vm, Value function) {
    begin(vm);
    Value result = value_unit();
    bool ran = pointer_run_later(vm, function.closure, &result);
    value_release(&vm->heap, result);
    return finish(vm, ran);
}

static bool frame_visit_locals(const Frame *frame, VariableVisitor *visit, void *context) {
    for (uint32_t index = 0; index < frame->function->local_count; index++) {
        const Local *local = &frame->function->locals[index];
        bool is_variable = local->kind == LOCAL_VARIABLE || local->kind == LOCAL_CONSTANT;
        if (is_variable && local_is_live(frame, local) &&
            !visit(context, string_text(local->name), *value_inside(&frame->slots[local->slot])))
            return false;
    }
    return true;
}

bool vm_visit_variables(const Vm *vm, VariableVisitor *visit, void *context) {
    for (uint32_t index = 0; vm->scope.type == TYPE_MAP && index < vm->scope.map->count; index++) {
        MapEntry *variable = &vm->scope.map->entries[index];
        if (!visit(context, string_text(variable->key), *value_inside(&variable->value)))
            return false;
    }
    for (const Frame *frame = vm->frame; frame; frame = frame->caller)
        if (!frame_visit_locals(frame, visit, context))
            return false;
    return true;
}

static bool export_variables(Vm *vm, Heap *target, Value *map) {
    if (!map_new(target, 0, map))
        return false;
    for (uint32_t index = 0; vm->scope.type == TYPE_MAP && index < vm->scope.map->count; index++) {
        MapEntry *variable = &vm->scope.map->entries[index];
        Value copy = value_unit();
        if (!value_export(&vm->heap, *value_inside(&variable->value), target, &copy) ||
            !map_set_text(target, map->map, string_text(variable->key), copy))
            return false;
    }
    return value_freeze(target, *map);
}

bool vm_export_scope(Vm *vm, Heap *target, Value *map) {
    begin(vm);
    return finish(vm, export_variables(vm, target, map));
}

VmStatus vm_status(const Vm *vm) {
    switch (vm->error.kind) {
    case ERROR_HALTED:
        return VM_HALTED;
    case ERROR_TIMED_OUT:
        return VM_TIMED_OUT;
    case ERROR_INTERRUPTED:
        return VM_INTERRUPTED;
    default:
        return VM_FAILED;
    }
}

size_t vm_current_subject(const Vm *vm) {
    return vm->subject;
}

size_t vm_failure_subject(const Vm *vm) {
    return vm->error.subject;
}

ScriptFailure vm_failure(Vm *vm) {
    ScriptFailure failure = vm->error.origin;
    failure.message = vm->error.text.failed ? TEXT("out of memory") : buffer_text(&vm->error.text);
    failure.cause = error_cause(vm);
    return failure;
}
