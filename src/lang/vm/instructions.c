// The general case of each instruction. The dispatch loop handles the common types itself, and comes here
// for the rest. Each function reads its instruction from `frame->at`.
#include "lang/vm/state.h"

// An owned copy of an operand, which empties it if it is a temporary.
static Value claim(const Frame *frame, int32_t slot, bool temporary) {
    Value *operand = &frame->slots[slot];
    return temporary ? value_take(operand) : value_retain(*value_inside(operand));
}

static Value claim_b(const Frame *frame) {
    return claim(frame, frame->at->b, frame->at->flags & FLAG_B_TEMPORARY);
}

static Value claim_c(const Frame *frame) {
    const Instruction *at = frame->at;
    bool is_immediate = (at->opcode >= OP_ADD_INT && at->opcode <= OP_REMAINDER_INT) ||
                        at->opcode == OP_COMPARE_INT || at->opcode == OP_BRANCH_INT;
    return is_immediate ? value_int(at->c) : claim(frame, at->c, at->flags & FLAG_C_TEMPORARY);
}

// Stores `result` in [a] if it was made, else releases it.
static bool deliver(Vm *vm, const Frame *frame, bool made, Value result) {
    if (made)
        return variable_store(vm, frame, frame->at->a, result);
    value_release(&vm->heap, result);
    return false;
}

static bool evaluate_binary(Vm *vm, const Frame *frame, Value *result) {
    Value left = claim_b(frame);
    Value right = claim_c(frame);
    bool made = false;
    if (left.type == TYPE_STRING && frame->at->operation == OPERATOR_ADD) {
        // A temporary string is extended where it lies, so `a + b + c` copies once.
        made = append_text(vm, &left, right);
        left.tag = 0;
        *result = value_take(&left);
    } else if (!(frame->at->flags & FLAG_ASSERTED) || refuse_blanks(vm, (Value[]){left, right}, 2)) {
        made = operate(vm, frame->at->operation, left, right, result);
    }
    value_release(&vm->heap, left);
    value_release(&vm->heap, right);
    return made;
}

// A sum that replaces its left side, as in `a + b + c`, extends that side too.
static bool works_in_place(const Frame *frame) {
    const Instruction *at = frame->at;
    const Value *left = value_inside(&frame->slots[at->b]);
    if (at->flags & FLAG_COMPOUND)
        return true;
    if (at->a != at->b || at->operation != OPERATOR_ADD || left->tag)
        return false;
    if (left->type == TYPE_STRING)
        return true;

    bool is_container = left->type == TYPE_ARRAY || left->type == TYPE_MAP;
    return is_container && at->opcode == OP_ADD && value_inside(&frame->slots[at->c])->type == left->type;
}

static bool add_to_tail(Vm *vm, const Frame *frame) {
    Value head = claim_b(frame);
    Value right = claim_c(frame);
    Value *tail = &frame->slots[frame->at->a + 1];
    frame->slots[frame->at->a] = head;
    bool added =
        (tail->type == TYPE_STRING || string_new(&vm->heap, TEXT(""), tail)) && append_text(vm, tail, right);
    value_release(&vm->heap, right);
    return added;
}

// Takes `head`. If `variable`, which is about to lose its value, holds the same string, that is extended
// instead of a copy. A failure leaves it as it was.
static bool join(Vm *vm, Value *variable, Value head, Value tail, Value *result) {
    bool is_same = variable->type == TYPE_STRING && variable->string == head.string;
    if (is_same)
        value_release(&vm->heap, head);
    bool joined = append_text(vm, is_same ? variable : &head, tail);
    *result = is_same ? value_retain(*variable) : head;
    result->tag = 0;
    return joined;
}

bool run_join(Vm *vm, const Frame *frame) {
    Value tail = value_take(&frame->slots[frame->at->b + 1]);
    Value result = value_unit();
    bool made = join(vm, &frame->slots[frame->at->c], value_take(&frame->slots[frame->at->b]), tail, &result);
    value_release(&vm->heap, tail);
    return deliver(vm, frame, made, result);
}

bool run_binary(Vm *vm, const Frame *frame) {
    if (frame->at->flags & FLAG_DEFERS && value_inside(&frame->slots[frame->at->b])->type == TYPE_STRING)
        return add_to_tail(vm, frame);
    Value result = value_unit();
    if (!works_in_place(frame)) {
        bool made = evaluate_binary(vm, frame, &result);
        return deliver(vm, frame, made, result);
    }
    Value right = claim_c(frame);
    Value *target = variable_for_writing(vm, frame, frame->at->a);
    bool changed = target && operate_in_place(vm, frame->at->operation, target, right);
    value_release(&vm->heap, right);
    return changed;
}

bool run_branch(Vm *vm, const Frame *frame, bool *jumps) {
    Value result = value_unit();
    bool compared = evaluate_binary(vm, frame, &result);
    *jumps = result.boolean == ((frame->at->flags & FLAG_SENSE) != 0);
    return compared;
}

bool fail_test(Vm *vm, const Frame *frame) {
    Value *operand = value_inside(&frame->slots[frame->at->b]);
    if (frame->at->operation == OPERATOR_NOT)
        return error_no_function(vm, NULL, TEXT("!"), operand, 1);
    return vm_fail_type(vm, value_type_name(*operand), "bool");
}

// The key that the instruction reads, if `target` is a map that lacks it; else NULL.
static String *missing_key(const Frame *frame, Value target, Value index) {
    String *key = index.type == TYPE_STRING ? index.string : NULL;
    if (frame->at->opcode == OP_GET_PROPERTY)
        key = frame->function->sites[frame->at->c].name;
    return key && target.type == TYPE_MAP && !map_find(target.map, key) ? key : NULL;
}

static bool read_property(Vm *vm, const CallSite *site, Value target, Value *result) {
    if (!property_get(vm, target, site->name, site->natives, result))
        return false;
    return !site->meets_string || judge_property(vm, site, target, *result);
}

bool run_get(Vm *vm, const Frame *frame) {
    const Instruction *at = frame->at;
    Value target = claim_b(frame);
    Value index = at->opcode == OP_GET_INDEX ? claim_c(frame) : value_unit();
    Value result = value_unit();
    bool made = false;
    const String *missing = missing_key(frame, target, index);
    if (missing)
        made = read_missing_key(vm, frame, target.map, missing, &result);
    else if (at->opcode == OP_GET_INDEX)
        made = index_get(vm, target, index, frame_positions(frame).detail, &result);
    else if (at->opcode == OP_GET_PROPERTY)
        made = read_property(vm, &frame->function->sites[at->c], target, &result);
    else
        made = operate_unary(vm, at->operation, target, &result);
    value_release(&vm->heap, target);
    value_release(&vm->heap, index);
    return deliver(vm, frame, made, result);
}

static bool import(Vm *vm, const Frame *frame, Value *result) {
    const Instruction *at = frame->at;
    return module_import(vm, frame, frame->slots[at->b], result) &&
           (at->c < 0 || lazy_map_set(&vm->heap, &frame->home->imports,
                                      frame->function->constants[at->c].string, *result));
}

// "text = `${text}more`" is a join too.
static bool fill_template(Vm *vm, const Frame *frame, Value *result) {
    Value *parts = &frame->slots[frame->at->b];
    Value *variable = &frame->slots[frame->at->a];
    size_t count = (size_t)frame->at->c;
    bool extends = variable->type == TYPE_STRING && count && parts->type == TYPE_STRING &&
                   parts->string == variable->string;
    Value text = value_unit();
    bool made;
    if (extends)
        made = concatenate(vm, parts + 1, count - 1, &text) &&
               join(vm, variable, value_take(parts), text, result);
    else
        made = concatenate(vm, parts, count, result);
    value_release(&vm->heap, text);
    release_slots(&vm->heap, parts, parts + count);
    return made;
}

static bool make(Vm *vm, const Frame *frame, Value *result) {
    const Instruction *at = frame->at;
    const Function *function = frame->function;
    switch (at->opcode) {
    case OP_LOAD_NAME:
        return variable_load(vm, frame, function->constants[at->b].string, result);
    case OP_LOAD_QUALIFIED:
        return module_load_variable(vm, frame, &function->sites[at->c], result);
    case OP_NEW_ARRAY:
        return array_new(&vm->heap, (size_t)at->b, result);
    case OP_NEW_MAP:
        return map_copy(&vm->heap, function->constants[at->b].map, result);
    case OP_CLOSURE:
        return closure_capture(vm, frame, function->closures[at->c], result);
    case OP_IMPORT:
        return import(vm, frame, result);
    default:
        return fill_template(vm, frame, result);
    }
}

bool run_make(Vm *vm, const Frame *frame) {
    Value result = value_unit();
    bool made = make(vm, frame, &result);
    return deliver(vm, frame, made, result);
}

bool run_assign(Vm *vm, const Frame *frame) {
    return place_assign(vm, frame, frame->function->sites[frame->at->c].place, frame->at->operation,
                        claim_b(frame));
}

bool run_throw(Vm *vm, const Frame *frame) {
    Value thrown = claim_b(frame);
    bool is_in_catch = frame->at->c >= 0;
    if (thrown.type == TYPE_UNIT && is_in_catch)
        return error_rethrow(vm, frame->slots[frame->at->c]);
    return error_throw(vm, thrown);
}

bool run_define_constant(Vm *vm, const Frame *frame) {
    return lazy_map_set(&vm->heap, &frame->home->constants, frame->function->constants[frame->at->c].string,
                        claim_b(frame));
}

static bool offer_to_watch(Vm *vm, Text name, Value value) {
    if (!vm->options.watch(vm->options.host, name, value))
        return heap_fail(&vm->heap, FAULT_MEMORY);
    // The embedder may have walked all of it.
    if (value.type == TYPE_ARRAY || value.type == TYPE_MAP)
        return heap_poll(&vm->heap);
    return heap_charge(&vm->heap,
                       value.type == TYPE_STRING || value.type == TYPE_BLOB ? value_text(value).length : 1);
}

bool run_watch(Vm *vm, const Frame *frame) {
    Text name = value_text(frame->function->constants[frame->at->c]);
    return offer_to_watch(vm, name, *value_inside(&frame->slots[frame->at->b]));
}

bool vm_watch_parsed(Vm *vm, Value value) {
    return !vm->options.watch || offer_to_watch(vm, TEXT(""), value);
}
