// Which slot a name means. A name that no enclosing block declares is left to be found when the code runs,
// since it may belong to the scope that a test's scripts share.
#include "lang/compile/compiler.h"

Scope open_scope(Compiler *compiler) {
    Unit *unit = compiler->unit;
    unit->depth++;
    return (Scope){unit->bindings, unit->next_slot, unit->eval_order};
}

void close_scope(Compiler *compiler, Position position, Scope scope, bool clears) {
    Unit *unit = compiler->unit;
    if (clears)
        emit_clear(compiler, position, scope.first_slot);
    for (; unit->bindings != scope.bindings; unit->bindings = unit->bindings->earlier) {
        unit->locals.items[unit->bindings->local].end = (uint32_t)unit->code.count;
        if (unit->bindings == unit->watched)
            unit->watched = unit->watched->earlier_watched;
        if (unit->bindings->symbol)
            compiler->bindings[unit->bindings->symbol->index] = unit->bindings->shadowed;
    }
    unit->next_slot = scope.first_slot;
    unit->eval_order = scope.eval_order;
    unit->depth--;
}

static Binding *add_binding(Compiler *compiler, const Symbol *symbol, Local local, Binding **list) {
    Unit *unit = compiler->unit;
    Binding *binding = ARENA_NEW(compiler->scratch, Binding, 1);
    if (!compiler_check(compiler, binding && LIST_PUSH(&unit->locals, local)) || !binding)
        return NULL;
    *binding = (Binding){.earlier = *list,
                         .unit = unit,
                         .local = (uint32_t)unit->locals.count - 1,
                         .slot = local.slot,
                         .constant = local.kind == LOCAL_CONSTANT};
    *list = binding;
    if (local.kind == LOCAL_VARIABLE || local.kind == LOCAL_CONSTANT) {
        binding->symbol = symbol;
        binding->shadowed = compiler->bindings[symbol->index];
        compiler->bindings[symbol->index] = binding;
    }
    return binding;
}

void declare(Compiler *compiler, const Symbol *symbol, LocalKind kind, int32_t slot) {
    Unit *unit = compiler->unit;
    bool is_variable = kind == LOCAL_VARIABLE || kind == LOCAL_CONSTANT;
    Local local = {.name = kind == LOCAL_EVAL ? NULL : string_of(compiler, symbol),
                   .kind = kind,
                   .is_watched = is_variable && is_watched(compiler, symbol),
                   .top_level = unit->depth == 1,
                   .slot = slot,
                   .start = (uint32_t)unit->code.count};
    Binding *binding = add_binding(compiler, symbol, local, &unit->bindings);
    if (!binding)
        return;
    binding->order = binding->local + 1;
    if (local.is_watched) {
        binding->earlier_watched = unit->watched;
        unit->watched = binding;
    }
    if (kind == LOCAL_EVAL) {
        unit->eval_order = binding->order;
        unit->function->has_eval = true;
    }
}

// A closure captures every name that it does not declare, as Rhai's do.
static Binding *capture(Compiler *compiler, const Symbol *symbol, Position position) {
    Unit *unit = compiler->unit;
    Capture captured = {.name = string_of(compiler, symbol), .position = position};
    if (!compiler_check(compiler, LIST_PUSH(&unit->captures, captured)))
        return NULL;
    Local local = {.name = captured.name,
                   .is_watched = is_watched(compiler, symbol),
                   .slot = -(int32_t)unit->captures.count,
                   .end = UINT32_MAX};
    return add_binding(compiler, symbol, local, &unit->captured);
}

const Binding *resolve(Compiler *compiler, const Symbol *symbol, Position position) {
    Unit *unit = compiler->unit;
    const Binding *binding = compiler->bindings[symbol->index];
    if (!binding || binding->unit != unit)
        binding = unit->function->is_closure ? capture(compiler, symbol, position) : NULL;
    return binding && binding->order >= unit->eval_order ? binding : NULL;
}

const Binding *resolve_node(Compiler *compiler, const Node *node) {
    return node->kind == NODE_VARIABLE && !node->path ? resolve(compiler, node->name, node->position) : NULL;
}
