// Conditionals, loops and `try`.
#include "lang/compile/compiler.h"

// A branch that returned needs no jump past the others.
static void leave_branch(Compiler *compiler, Position position, Target target, Jumps *done) {
    if (target != TARGET_RETURN)
        emit_jump(compiler, position, (Instruction){OP_JUMP}, done);
}

void compile_if(Compiler *compiler, const Node *node, Target target) {
    Jumps done = NO_JUMPS;
    const Node *branch = node->items;
    for (; branch && branch->value; branch = branch->next) {
        Jumps otherwise = NO_JUMPS;
        size_t start = compiler->unit->code.count;
        compile_condition(compiler, branch->value, false, &otherwise);
        if (branch->guards_failure)
            add_judgement(compiler, start);
        compile_body(compiler, branch->body, target);
        if (branch->next || target != TARGET_DISCARD)
            leave_branch(compiler, branch->position, target, &done);
        land_jumps(compiler, otherwise);
    }
    if (branch)
        compile_body(compiler, branch->body, target);
    else
        emit_unit(compiler, node->position, target);
    land_jumps(compiler, done);
}

static void compile_case(Compiler *compiler, const Node *node, int32_t subject, Target target, Jumps *done) {
    Jumps matched = NO_JUMPS;
    Jumps otherwise = NO_JUMPS;
    for (const Node *pattern = node->items; pattern; pattern = pattern->next)
        emit_jump(compiler, pattern->position,
                  (Instruction){OP_CASE, .b = subject, .c = add_constant(compiler, pattern)}, &matched);
    if (node->items)
        emit_jump(compiler, node->position, (Instruction){OP_JUMP}, &otherwise);
    land_jumps(compiler, matched);
    if (node->value)
        compile_condition(compiler, node->value, false, &otherwise);
    compile_body(compiler, node->body, target);
    leave_branch(compiler, node->position, target, done);
    land_jumps(compiler, otherwise);
}

void compile_switch(Compiler *compiler, const Node *node, Target target) {
    Scope scope = open_scope(compiler);
    int32_t subject = compile_temporary(compiler, node->value).slot;
    Jumps done = NO_JUMPS;
    for (const Node *item = node->items; item; item = item->next)
        compile_case(compiler, item, subject, target, &done);
    emit_unit(compiler, node->position, target);
    land_jumps(compiler, done);
    close_scope(compiler, node->position, scope, target != TARGET_RETURN);
}

// `continue` lands at its end.
static void compile_loop_body(Compiler *compiler, const Node *node, Loop *loop) {
    Unit *unit = compiler->unit;
    loop->outer = unit->loop;
    loop->first_slot = unit->next_slot;
    unit->loop = loop;
    compile_body(compiler, node->body, TARGET_DISCARD);
    unit->loop = loop->outer;
    land_jumps(compiler, loop->continues);
}

// The `i` of `while i < count`, if it is this function's own variable and no outer loop counts with it.
static Binding *counter_of(const Compiler *compiler, const Node *condition) {
    while (condition && condition->kind == NODE_BINARY && operator_short_circuits(condition->operation))
        condition = condition->value;
    bool orders = condition && condition->kind == NODE_BINARY && condition->operation >= OPERATOR_LESS &&
                  condition->operation <= OPERATOR_GREATER_EQUAL;
    if (!orders || condition->value->kind != NODE_VARIABLE || condition->value->path)
        return NULL;
    Binding *binding = compiler->bindings[condition->value->name->index];
    bool is_own = binding && binding->unit == compiler->unit && binding->slot >= 0;
    return is_own && !binding->counts_turns ? binding : NULL;
}

static void compile_while_body(Compiler *compiler, const Node *node, Loop *loop) {
    Binding *counter = node->has_closure ? counter_of(compiler, node->value) : NULL;
    if (counter)
        counter->counts_turns = true;
    compile_loop_body(compiler, node, loop);
    if (counter)
        counter->counts_turns = false;
}

static void compile_while(Compiler *compiler, const Node *node, Loop *loop) {
    Jumps finished = NO_JUMPS;
    size_t start = place_label(compiler);
    if (node->kind == NODE_WHILE && node->value)
        compile_condition(compiler, node->value, false, &finished);
    compile_while_body(compiler, node, loop);
    if (node->kind == NODE_DO)
        compile_condition(compiler, node->value, node->until, &finished);
    emit_jump_back(compiler, node->position, (Instruction){OP_LOOP}, start);
    land_jumps(compiler, finished);
}

// The script may change the counter's variable, so the true count is kept beside it. The slots are those of
// the sequence, then the variable, the counter and the count.
static void compile_turn(Compiler *compiler, const Node *node, int32_t base, Loop *loop) {
    if (node->count == 2) {
        emit(compiler, node->position, (Instruction){OP_COPY, .a = base + 3, .b = base + 4});
        emit(compiler, node->position,
             (Instruction){OP_ADD_INT, 0, OPERATOR_ADD, .a = base + 4, .b = base + 4, .c = 1});
    }
    if (!node_is_range(node->value))
        watch_variables_from(compiler, node->position, base);
    compile_loop_body(compiler, node, loop);
    for (uint32_t index = 0; node->has_closure && index < node->count; index++)
        emit(compiler, node->position, (Instruction){OP_NEW_TURN, .b = base + 2 + (int32_t)index});
}

static void compile_for(Compiler *compiler, const Node *node, Loop *loop) {
    const Node *sequence = node->value;
    bool counts = node_is_range(sequence);
    int32_t base = compile_temporary(compiler, counts ? sequence->value : sequence).slot;
    if (counts)
        compile_temporary(compiler, sequence->items->value);
    else
        reserve_slot(compiler);
    for (const Node *variable = node->items; variable; variable = variable->next)
        declare(compiler, variable->name, LOCAL_VARIABLE, reserve_slot(compiler));
    if (node->count == 2)
        compile_temporary(compiler, &(Node){.kind = NODE_INTEGER});
    Jumps skip = NO_JUMPS;
    emit_jump(compiler, counts ? sequence->position : node_start(sequence),
              (Instruction){counts ? OP_RANGE_START : OP_EACH_START, 0, sequence->operation, .b = base},
              &skip);
    size_t start = place_label(compiler);
    compile_turn(compiler, node, base, loop);
    if (!counts)
        land_jumps(compiler, skip);
    emit_jump_back(compiler, node->position, (Instruction){counts ? OP_RANGE_NEXT : OP_EACH_NEXT, .b = base},
                   start);
    if (counts)
        land_jumps(compiler, skip);
}

void compile_loop(Compiler *compiler, const Node *node, Target target) {
    Scope scope = open_scope(compiler);
    Loop loop = {.target = target};
    emit_unit(compiler, node->position, target);
    if (node->kind == NODE_FOR)
        compile_for(compiler, node, &loop);
    else
        compile_while(compiler, node, &loop);
    land_jumps(compiler, loop.breaks);
    close_scope(compiler, node->position, scope, true);
}

void compile_loop_exit(Compiler *compiler, const Node *node) {
    Loop *loop = compiler->unit->loop;
    if (node->value && loop->target == TARGET_DISCARD) {
        compile_and_ignore(compiler, node->value);
    } else if (node->value) {
        int32_t slot = compile_temporary(compiler, node->value).slot;
        emit(compiler, node->position, (Instruction){OP_MOVE, .a = loop->target, .b = slot});
        compiler->unit->next_slot = slot;
    }
    emit_clear(compiler, node->position, loop->first_slot);
    emit_jump(compiler, node->position, (Instruction){OP_JUMP},
              node->kind == NODE_BREAK ? &loop->breaks : &loop->continues);
}

static void compile_catch(Compiler *compiler, const Node *node) {
    Scope scope = open_scope(compiler);
    compiler->unit->caught_slot = reserve_slot(compiler);
    int32_t variable = reserve_slot(compiler);
    if (node->items)
        declare(compiler, node->items->name, LOCAL_VARIABLE, variable);
    compile_body(compiler, node->value, TARGET_DISCARD);
    close_scope(compiler, node->position, scope, true);
}

void compile_try(Compiler *compiler, const Node *node, Target target) {
    Unit *unit = compiler->unit;
    int32_t outer_caught_slot = unit->caught_slot;
    Handler handler = {.start = (uint32_t)place_label(compiler), .slot = unit->next_slot};
    Jumps done = NO_JUMPS;
    unit->caught_slot = NO_SLOT;
    compile_body(compiler, node->body, target);
    leave_branch(compiler, node->position, target, &done);
    handler.end = (uint32_t)place_label(compiler);
    compiler_check(compiler, LIST_PUSH(&unit->handlers, handler));
    compile_catch(compiler, node);
    unit->caught_slot = outer_caught_slot;
    emit_unit(compiler, node->position, target);
    land_jumps(compiler, done);
}
