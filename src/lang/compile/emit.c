// Appends instructions, and joins jumps to their destinations.
#include "lang/compile/compiler.h"

bool compiler_check(Compiler *compiler, bool allocated) {
    if (!allocated && !compiler->failed && compiler->heap->fault == FAULT_NONE)
        heap_fail(compiler->heap, FAULT_MEMORY);
    if (!allocated)
        compiler->failed = true;
    return allocated;
}

void emit_detailed(Compiler *compiler, Positions positions, Instruction instruction) {
    Unit *unit = compiler->unit;
    if (!compiler->failed)
        compiler_check(compiler, heap_charge(compiler->heap, 4) && LIST_PUSH(&unit->code, instruction) &&
                                     LIST_PUSH(&unit->positions, positions));
}

void emit(Compiler *compiler, Position position, Instruction instruction) {
    emit_detailed(compiler, (Positions){position, position}, instruction);
}

void emit_jump(Compiler *compiler, Position position, Instruction instruction, Jumps *jumps) {
    instruction.a = *jumps;
    emit(compiler, position, instruction);
    *jumps = (Jumps)compiler->unit->code.count;
}

void emit_jump_back(Compiler *compiler, Position position, Instruction instruction, size_t label) {
    instruction.a = (int32_t)label - (int32_t)compiler->unit->code.count;
    emit(compiler, position, instruction);
}

size_t place_label(Compiler *compiler) {
    compiler->unit->label = compiler->unit->code.count;
    return compiler->unit->label;
}

void land_jumps(Compiler *compiler, Jumps jumps) {
    while (jumps != NO_JUMPS && !compiler->failed) {
        int32_t index = jumps - 1;
        Instruction *jump = &compiler->unit->code.items[index];
        jumps = jump->a;
        jump->a = (int32_t)place_label(compiler) - index;
    }
}

void emit_clear(Compiler *compiler, Position position, int32_t first_slot) {
    watch_variables_from(compiler, position, first_slot);
    int32_t count = compiler->unit->next_slot - first_slot;
    if (count > 0)
        emit(compiler, position, (Instruction){OP_CLEAR, .b = first_slot, .c = count});
}

void emit_refusal_of_blanks(Compiler *compiler, const Node *node, int32_t first_slot, uint32_t count) {
    if (node->asserted && count > 0)
        emit(compiler, node->position, (Instruction){OP_REFUSE_BLANKS, .b = first_slot, .c = (int32_t)count});
}

void add_judgement(Compiler *compiler, size_t start) {
    Judgement judgement = {(uint32_t)start, (uint32_t)compiler->unit->code.count};
    compiler_check(compiler, LIST_PUSH(&compiler->unit->judgements, judgement));
}

void emit_unit(Compiler *compiler, Position position, Target target) {
    if (target != TARGET_DISCARD)
        compile(compiler, &(Node){.kind = NODE_UNIT, .position = position}, target);
}

Instruction *producer_of(Compiler *compiler, int32_t slot) {
    Unit *unit = compiler->unit;
    if (compiler->failed || unit->label == unit->code.count)
        return NULL;
    Instruction *last = &unit->code.items[unit->code.count - 1];
    bool produces = last->opcode <= OP_COPY || (last->opcode >= OP_ADD && last->opcode <= OP_COMPARE_INT) ||
                    last->opcode == OP_CONCATENATE || last->opcode == OP_GET_PROPERTY ||
                    last->opcode == OP_GET_INDEX || last->opcode == OP_CALL || last->opcode == OP_METHOD;
    return produces && last->a == slot && !(last->flags & FLAG_DISCARD) ? last : NULL;
}

int32_t reserve_slot(Compiler *compiler) {
    Unit *unit = compiler->unit;
    if ((uint32_t)unit->next_slot == unit->function->slot_count)
        unit->function->slot_count++;
    return unit->next_slot++;
}

int32_t add_site(Compiler *compiler, CallSite site) {
    compiler_check(compiler, LIST_PUSH(&compiler->unit->sites, site));
    return (int32_t)compiler->unit->sites.count - 1;
}
