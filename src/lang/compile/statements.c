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
    watch_given_value(compiler, node, slot);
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

static void compile_throw(Compiler *compiler, const Node *node) {
    Unit *unit = compiler->unit;
    int32_t first_free = unit->next_slot;
    const Node *value = node->value ? node->value : &(Node){.kind = NODE_UNIT, .position = node->position};
    Operand operand = compile_operand(compiler, value);
    emit(compiler, node->position,
         (Instruction){OP_THROW, operand_flags(operand, (Operand){0}), .b = operand.slot,
                       .c = unit->caught_slot});
    unit->next_slot = first_free;
}

// The call that has just been emitted, if it alone produced the value in `slot`; else NULL.
static Instruction *call_that_produced(Compiler *compiler, int32_t slot) {
    Instruction *producer = producer_of(compiler, slot);
    return producer && (producer->opcode == OP_CALL || producer->opcode == OP_METHOD) ? producer : NULL;
}

// A check may end in what looks like a built-in predicate and turns out to be a hook's function of that name,
// or a map's closure. The VM needs the call's site to find that out. -1 if there is none.
static int32_t site_of_predicate(const Compiler *compiler, const Node *value, Yield yield) {
    if (yield != YIELD_CHECK || !final_call_of(value))
        return -1;
    // The value has just been compiled, and its final call comes after those of its parts.
    for (size_t index = compiler->unit->code.count; index-- > 0;) {
        const Instruction *instruction = &compiler->unit->code.items[index];
        if (instruction->opcode == OP_CALL || instruction->opcode == OP_METHOD)
            return instruction->c;
    }
    return -1;
}

static void compile_return(Compiler *compiler, Position position, const Node *value, Yield yield) {
    Unit *unit = compiler->unit;
    int32_t first_free = unit->next_slot;
    watch_variables_from(compiler, position, 0);
    Operand operand = compile_result(compiler, value);
    Instruction *call = operand.temporary ? call_that_produced(compiler, operand.slot) : NULL;
    if (call)
        call->flags |= FLAG_RESULT;

    // A function may well return false to a caller that does not care. But a check with a semicolon after it
    // was written as a statement, and is the result only because it comes last.
    int32_t site = site_of_predicate(compiler, value, yield);
    if (yield == YIELD_CHECK && value->has_semicolon)
        emit(compiler, position, (Instruction){OP_DROP, FLAG_RESULT, yield, .b = operand.slot, .c = site});

    emit(compiler, position,
         (Instruction){OP_RETURN, operand_flags(operand, (Operand){0}), yield, .a = site, .b = operand.slot,
                       .c = first_free});
    unit->next_slot = first_free;
}

static void compile_explicit_return(Compiler *compiler, const Node *node) {
    const Node *value = node->value ? node->value : &(Node){.kind = NODE_UNIT, .position = node->position};
    compile_return(compiler, node->position, value, YIELD_ANSWER);
}

static void compile_dropped(Compiler *compiler, const Node *node, Yield yield) {
    int32_t slot = compile_temporary(compiler, node).slot;
    Instruction *call = call_that_produced(compiler, slot);
    if (call && yield != YIELD_CHECK) {
        call->flags |= FLAG_DISCARD;
        call->operation = yield;
    } else {
        emit(compiler, node_start(node),
             (Instruction){OP_DROP, 0, yield, .b = slot, .c = site_of_predicate(compiler, node, yield)});
    }
    compiler->unit->next_slot = slot;
}

void compile_and_ignore(Compiler *compiler, const Node *node) {
    compile_dropped(compiler, node, YIELD_NOTHING);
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
    if (compile_valueless(compiler, node))
        emit_unit(compiler, node->position, target);
    else if (target == TARGET_RETURN)
        compile_return(compiler, node_start(node), node, yield_of(&compiler->callables, node));
    else if (node_is_loop(node))
        compile_loop(compiler, node, target);
    else if (target == TARGET_DISCARD)
        compile_dropped(compiler, node, yield_of(&compiler->callables, node));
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
        compile_explicit_return(compiler, node);
        break;
    case NODE_THROW:
        compile_throw(compiler, node);
        break;
    default:
        compile_other(compiler, node, target);
    }
}
