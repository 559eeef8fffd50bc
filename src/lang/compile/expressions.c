// Literals, variables, operators and conditions.
#include "lang/compile/compiler.h"

#include "lang/value/map.h"

Operand compile_temporary(Compiler *compiler, const Node *node) {
    int32_t slot = reserve_slot(compiler);
    compile(compiler, node, slot);
    return (Operand){slot, true};
}

Operand compile_operand(Compiler *compiler, const Node *node) {
    const Binding *binding = resolve_node(compiler, node);
    return binding ? (Operand){binding->slot, false} : compile_temporary(compiler, node);
}

static bool is_small_integer(const Node *node) {
    return node->kind == NODE_INTEGER && node->integer >= INT32_MIN && node->integer <= INT32_MAX;
}

static uint8_t comparison_mask(Operator operation) {
    static const uint8_t masks[] = {
        [OPERATOR_EQUAL] = MASK_EQUAL,     [OPERATOR_NOT_EQUAL] = MASK_LESS | MASK_GREATER,
        [OPERATOR_LESS] = MASK_LESS,       [OPERATOR_LESS_EQUAL] = MASK_LESS | MASK_EQUAL,
        [OPERATOR_GREATER] = MASK_GREATER, [OPERATOR_GREATER_EQUAL] = MASK_GREATER | MASK_EQUAL,
    };
    return masks[operation];
}

// Compiles the right side, and returns the instruction that applies the operator, less its `a`.
static Instruction prepare_operation(Compiler *compiler, const Node *operation, Operand left) {
    Operator kind = operation->operation;
    const Node *right = operation->value;
    bool compares = operator_compares(kind);
    bool is_basic = kind <= OPERATOR_REMAINDER;
    bool is_immediate = is_small_integer(right) && (compares || (is_basic && right->integer > 0));
    int32_t first_free = compiler->unit->next_slot;
    Operand operand =
        is_immediate ? (Operand){(int32_t)right->integer, false} : compile_operand(compiler, right);
    compiler->unit->next_slot = first_free;
    Instruction instruction = {OP_BINARY, operand_flags(left, operand), kind, .b = left.slot,
                               .c = operand.slot};
    if (operation->asserted)
        instruction.flags |= FLAG_ASSERTED;
    if (compares) {
        instruction.opcode = is_immediate ? OP_COMPARE_INT : OP_COMPARE;
        instruction.mask = comparison_mask(kind);
    } else if (is_basic) {
        instruction.opcode = (uint8_t)((is_immediate ? OP_ADD_INT : OP_ADD) + kind - OPERATOR_ADD);
    }
    return instruction;
}

void compile_operation(Compiler *compiler, const Node *operation, int32_t slot, Operand left, uint8_t flags) {
    Instruction instruction = prepare_operation(compiler, operation, left);
    instruction.a = slot;
    instruction.flags |= flags;
    emit(compiler, operation->position, instruction);
}

// A variable can be read in place only if the right side cannot change it first.
static Operand compile_left_side(Compiler *compiler, const Node *binary, int32_t slot) {
    const Binding *binding = binary->items->value->pure ? resolve_node(compiler, binary->value) : NULL;
    if (binding)
        return (Operand){binding->slot, false};
    compile(compiler, binary->value, slot);
    return (Operand){slot, true};
}

bool compile_sum_onto(Compiler *compiler, const Node *node, const Binding *variable, int32_t slot) {
    if (!variable || node->kind != NODE_BINARY || resolve_node(compiler, node->value) != variable)
        return false;
    const Node *term = node->items;
    while (term->next && term->operation == OPERATOR_ADD)
        term = term->next;
    if (term->operation != OPERATOR_ADD)
        return false;
    int32_t head = reserve_slot(compiler);
    reserve_slot(compiler);
    Operand left = compile_left_side(compiler, node, head);
    for (const Node *item = node->items; item; item = item->next) {
        compile_operation(compiler, item, head, left, FLAG_DEFERS);
        left = (Operand){head, true};
    }
    emit(compiler, node->position, (Instruction){OP_JOIN, .a = slot, .b = head, .c = variable->slot});
    compiler->unit->next_slot = head;
    return true;
}

static bool is_logical(const Node *node) {
    return node->kind == NODE_BINARY && (node->operation == OPERATOR_AND || node->operation == OPERATOR_OR);
}

static void compile_logical_condition(Compiler *compiler, const Node *node, bool sense, Jumps *jumps) {
    bool deciding = node->operation == OPERATOR_OR; // the value that ends the evaluation
    Jumps decided_against = NO_JUMPS;
    const Node *operand = node->value;
    for (const Node *item = node->items; item; item = item->next) {
        compile_condition(compiler, operand, deciding, deciding == sense ? jumps : &decided_against);
        operand = item->value;
    }
    compile_condition(compiler, operand, sense, jumps);
    land_jumps(compiler, decided_against);
}

static Instruction prepare_branch(Compiler *compiler, const Node *comparison, bool sense) {
    Operand left = compile_left_side(compiler, comparison, reserve_slot(compiler));
    Instruction branch = prepare_operation(compiler, comparison->items, left);
    branch.opcode = branch.opcode == OP_COMPARE ? OP_BRANCH : OP_BRANCH_INT;
    // The mask has the orders that make the comparison true, and must have those that jump.
    if (sense)
        branch.flags |= FLAG_SENSE;
    else
        branch.mask ^= MASK_LESS | MASK_EQUAL | MASK_GREATER;
    return branch;
}

static Instruction prepare_test(Compiler *compiler, const Node *node, bool sense) {
    bool negates = node->kind == NODE_UNARY && node->operation == OPERATOR_NOT;
    Operand operand = compile_operand(compiler, negates ? node->value : node);
    Instruction test = {OP_TEST, operand_flags(operand, (Operand){0}), .b = operand.slot};
    if (negates)
        test.operation = OPERATOR_NOT;

    bool jumps_on_true = negates ? !sense : sense;
    if (jumps_on_true)
        test.flags |= FLAG_SENSE;
    return test;
}

void compile_condition(Compiler *compiler, const Node *node, bool sense, Jumps *jumps) {
    int32_t first_free = compiler->unit->next_slot;
    if (is_logical(node))
        compile_logical_condition(compiler, node, sense, jumps);
    else if (node->kind == NODE_BINARY && node->count == 1 && operator_compares(node->operation))
        emit_jump(compiler, node->position, prepare_branch(compiler, node, sense), jumps);
    else
        emit_jump(compiler, node->position, prepare_test(compiler, node, sense), jumps);
    compiler->unit->next_slot = first_free;
}

static void compile_logical(Compiler *compiler, const Node *node, int32_t slot) {
    Jumps when_false = NO_JUMPS;
    emit(compiler, node->position, (Instruction){OP_LOAD_SIMPLE, .a = slot, .b = false, .c = TYPE_BOOL});
    compile_condition(compiler, node, false, &when_false);
    emit(compiler, node->position, (Instruction){OP_LOAD_SIMPLE, .a = slot, .b = true, .c = TYPE_BOOL});
    land_jumps(compiler, when_false);
}

static void compile_coalescing(Compiler *compiler, const Node *node, int32_t slot) {
    Jumps found = NO_JUMPS;
    compile(compiler, node->value, slot);
    for (const Node *item = node->items; item; item = item->next) {
        emit_jump(compiler, item->position, (Instruction){OP_TEST_UNIT, .b = slot}, &found);
        compile(compiler, item->value, slot);
    }
    land_jumps(compiler, found);
}

static void compile_binary(Compiler *compiler, const Node *node, int32_t slot) {
    if (is_logical(node)) {
        compile_logical(compiler, node, slot);
    } else if (node->operation == OPERATOR_COALESCE) {
        compile_coalescing(compiler, node, slot);
    } else if (operator_tests_membership(node->operation)) {
        compile_membership(compiler, node, slot);
    } else {
        Operand left = compile_left_side(compiler, node, slot);
        for (const Node *item = node->items; item; item = item->next) {
            compile_operation(compiler, item, slot, left, 0);
            left = (Operand){slot, true};
        }
    }
}

static void compile_unary(Compiler *compiler, const Node *node, int32_t slot) {
    Operand operand = compile_operand(compiler, node->value);
    emit(compiler, node->position,
         (Instruction){OP_UNARY, operand_flags(operand, (Operand){0}), node->operation, .a = slot,
                       .b = operand.slot});
}

static void compile_variable(Compiler *compiler, const Node *node, int32_t slot) {
    const Binding *binding = resolve_node(compiler, node);
    if (binding)
        emit(compiler, node->position, (Instruction){OP_COPY, .a = slot, .b = binding->slot});
    else if (node->path)
        emit(compiler, node->path->position,
             (Instruction){OP_LOAD_QUALIFIED, .a = slot,
                           .c = add_site(compiler, site_for_name(compiler, node))});
    else
        emit(compiler, node->position,
             (Instruction){OP_LOAD_NAME, .a = slot, .b = add_name(compiler, node->name)});
}

static void compile_template(Compiler *compiler, const Node *node, int32_t slot) {
    int32_t first = compiler->unit->next_slot;
    for (const Node *part = node->items; part; part = part->next)
        compile_temporary(compiler, part);
    emit_refusal_of_blanks(compiler, node, first, node->count);
    emit(compiler, node->position,
         (Instruction){OP_CONCATENATE, .a = slot, .b = first, .c = (int32_t)node->count});
}

static void compile_array(Compiler *compiler, const Node *node, int32_t slot) {
    emit(compiler, node->position, (Instruction){OP_NEW_ARRAY, .a = slot, .b = (int32_t)node->count});
    int32_t item_slot = reserve_slot(compiler);
    for (const Node *item = node->items; item; item = item->next) {
        compile(compiler, item, item_slot);
        emit(compiler, item->position, (Instruction){OP_APPEND, .a = slot, .b = item_slot});
    }
}

// The constant has every key in order and the constant values, so only the others are filled in.
static void compile_map(Compiler *compiler, const Node *node, int32_t slot) {
    int32_t constant = add_constant(compiler, node);
    emit(compiler, node->position, (Instruction){OP_NEW_MAP, .a = slot, .b = constant});
    int32_t value_slot = reserve_slot(compiler);
    for (const Node *entry = node->items; entry && !compiler->failed; entry = entry->next) {
        if (entry->constant)
            continue;
        const Map *keys = compiler->unit->constants.items[constant].map;
        ptrdiff_t offset = (char *)map_find(keys, string_of(compiler, entry->name)) - (char *)keys->entries;
        compile(compiler, entry->value, value_slot);
        emit(compiler, entry->position,
             (Instruction){OP_FILL_ENTRY, .a = slot, .b = value_slot,
                           .c = (int32_t)((size_t)offset / sizeof(MapEntry))});
    }
}

static void compile_literal(Compiler *compiler, const Node *node, int32_t slot) {
    static const Type simple_types[] = {[NODE_UNIT] = TYPE_UNIT,
                                        [NODE_BOOL] = TYPE_BOOL,
                                        [NODE_INTEGER] = TYPE_INT,
                                        [NODE_CHARACTER] = TYPE_CHAR};
    if (node->kind == NODE_UNIT || node->kind == NODE_BOOL || node->kind == NODE_CHARACTER ||
        is_small_integer(node))
        emit(compiler, node->position,
             (Instruction){OP_LOAD_SIMPLE, .a = slot, .b = (int32_t)node->integer,
                           .c = (int32_t)simple_types[node->kind]});
    else
        emit(compiler, node->position,
             (Instruction){OP_LOAD_CONSTANT, .a = slot, .b = add_constant(compiler, node)});
}

static void compile_this(Compiler *compiler, const Node *node, int32_t slot) {
    emit(compiler, node->position, (Instruction){OP_LOAD_THIS, .a = slot});
}

// As `value ?? ()` would, this makes a plain `()` of a blank.
static void emit_unblanking(Compiler *compiler, Position position, int32_t slot) {
    Jumps is_something = NO_JUMPS;
    emit_jump(compiler, position, (Instruction){OP_TEST_UNIT, .b = slot}, &is_something);
    emit_unit(compiler, position, slot);
    land_jumps(compiler, is_something);
}

void compile_expression(Compiler *compiler, const Node *node, int32_t slot) {
    static void (*const compilers[NODE_FUNCTION])(Compiler *, const Node *, int32_t) = {
        [NODE_TEMPLATE] = compile_template, [NODE_ARRAY] = compile_array,   [NODE_MAP] = compile_map,
        [NODE_VARIABLE] = compile_variable, [NODE_THIS] = compile_this,     [NODE_CALL] = compile_call,
        [NODE_UNARY] = compile_unary,       [NODE_BINARY] = compile_binary, [NODE_CHAIN] = compile_chain,
        [NODE_CLOSURE] = compile_closure,
    };
    int32_t first_free = compiler->unit->next_slot;
    size_t start = compiler->unit->code.count;
    if (node->begins_check)
        emit(compiler, node->position, (Instruction){OP_BEGIN_CHECK});
    if (node->constant || !compilers[node->kind])
        compile_literal(compiler, node, slot);
    else
        compilers[node->kind](compiler, node, slot);
    if (node->may_be_unit)
        emit_unblanking(compiler, node->position, slot);
    if (node->begins_check)
        add_judgement(compiler, start);
    compiler->unit->next_slot = first_free;
}
