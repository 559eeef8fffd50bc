// Blocks and declarations, and the choice of how to compile any node for its target.
#include "lang/compile/compiler.h"

void compile_body(Compiler *compiler, const Node *body, Target target) {
    Scope scope = open_scope(compiler);
    const Node *statement = body->kind == NODE_BLOCK ? body->items : body;
    if (!statement)
        emit_unit(compiler, body->position, target);
    for (; statement && !compiler->failed; statement = statement == body ? NULL : statement->next) {
        if (statement->has_eval)
            declare(compiler, NULL, LOCAL_EVAL, reserve_slot(compiler));
        compile(compiler, statement, statement == body || !statement->next ? target : TARGET_DISCARD);
    }
    close_scope(compiler, body->position, scope, target != TARGET_RETURN);
}

static bool at_top_of_script(const Compiler *compiler) {
    return compiler->unit->depth == 1 && compiler->unit->function == &compiler->program->main;
}

static void compile_let(Compiler *compiler, const Node *node) {
    int32_t slot = reserve_slot(compiler);
    if (node->value)
        compile(compiler, node->value, slot);
    else
        emit_unit(compiler, node->position, slot);
    declare(compiler, node->name, node->is_const ? LOCAL_CONSTANT : LOCAL_VARIABLE, slot);
    if (node->is_const && at_top_of_script(compiler) && !compiler->options->outer)
        emit(compiler, node->position,
             (Instruction){OP_DEFINE_CONSTANT, .b = slot, .c = add_name(compiler, node->name)});
}

static void compile_import(Compiler *compiler, const Node *node) {
    int32_t slot = compile_temporary(compiler, node->value).slot;
    bool is_global = node->name && at_top_of_script(compiler);
    emit(
        compiler, node->value->position,
        (Instruction){OP_IMPORT, .a = slot, .b = slot, .c = is_global ? add_name(compiler, node->name) : -1});
    if (node->name && !is_global) {
        compiler->unit->function->has_imports = true;
        declare(compiler, node->name, LOCAL_IMPORT, slot);
    }
}

static void compile_export(Compiler *compiler, const Node *node) {
    const Node *variable = node->value;
    if (variable->kind == NODE_LET)
        compile_let(compiler, variable);
    const Binding *binding = resolve(compiler, variable->name, variable->position);
    declare(compiler, node->name, LOCAL_EXPORT,
            binding ? binding->slot : compile_temporary(compiler, variable).slot);
}

// Nothing can see a parameter once its function has returned.
static Operand compile_result(Compiler *compiler, const Node *value) {
    const Binding *left = value->kind == NODE_BINARY ? resolve_node(compiler, value->value) : NULL;
    if (!left || left->slot < 0 || (uint32_t)left->slot >= compiler->unit->function->parameter_count)
        return compile_operand(compiler, value);
    int32_t slot = reserve_slot(compiler);
    if (!compile_sum_onto(compiler, value, left, slot))
        compile(compiler, value, slot);
    return (Operand){slot, true};
}

static void compile_departure(Compiler *compiler, Opcode opcode, Position position, const Node *value) {
    Unit *unit = compiler->unit;
    int32_t first_free = unit->next_slot;
    Operand operand = (opcode == OP_RETURN ? compile_result : compile_operand)(
        compiler, value ? value : &(Node){.kind = NODE_UNIT, .position = position});
    emit(compiler, position,
         (Instruction){opcode, operand_flags(operand, (Operand){0}), .b = operand.slot,
                       .c = opcode == OP_RETURN ? first_free : unit->caught_slot});
    unit->next_slot = first_free;
}

static void compile_for_effect(Compiler *compiler, const Node *node) {
    int32_t slot = compile_temporary(compiler, node).slot;
    Instruction *producer = producer_of(compiler, slot);
    if (producer && (producer->opcode == OP_CALL || producer->opcode == OP_METHOD))
        producer->flags |= FLAG_DISCARD;
    else
        emit_clear(compiler, node->position, slot);
    compiler->unit->next_slot = slot;
}

// False if the node is not one of the statements whose value is unit.
static bool compile_valueless(Compiler *compiler, const Node *node) {
    if (node->kind == NODE_LET)
        compile_let(compiler, node);
    else if (node->kind == NODE_ASSIGN)
        compile_assignment(compiler, node);
    else if (node->kind == NODE_IMPORT)
        compile_import(compiler, node);
    else if (node->kind == NODE_EXPORT)
        compile_export(compiler, node);
    else
        return false;
    return true;
}

static void compile_other(Compiler *compiler, const Node *node, Target target) {
    bool is_loop = node->kind == NODE_WHILE || node->kind == NODE_DO || node->kind == NODE_FOR;
    if (compile_valueless(compiler, node))
        emit_unit(compiler, node->position, target);
    else if (target == TARGET_RETURN)
        compile_departure(compiler, OP_RETURN, node->position, node);
    else if (is_loop)
        compile_loop(compiler, node, target);
    else if (target == TARGET_DISCARD)
        compile_for_effect(compiler, node);
    else
        compile_expression(compiler, node, target);
}

void compile(Compiler *compiler, const Node *node, Target target) {
    if (compiler->failed)
        return;
    switch (node->kind) {
    case NODE_BLOCK:
        compile_body(compiler, node, target);
        break;
    case NODE_IF:
        compile_if(compiler, node, target);
        break;
    case NODE_SWITCH:
        compile_switch(compiler, node, target);
        break;
    case NODE_TRY:
        compile_try(compiler, node, target);
        break;
    case NODE_BREAK:
    case NODE_CONTINUE:
        compile_loop_exit(compiler, node);
        break;
    case NODE_RETURN:
    case NODE_THROW:
        compile_departure(compiler, node->kind == NODE_RETURN ? OP_RETURN : OP_THROW, node->position,
                          node->value);
        break;
    default:
        compile_other(compiler, node, target);
    }
}
