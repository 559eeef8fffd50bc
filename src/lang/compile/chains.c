// Compiles calls, chains of `.` and `[]`, and assignments.
//
// A *chain* is a *root* and its *links*, each a property, an index or a method:
//
//     orders[next()].lines.push(line)
//
// As in Rhai, every index and argument is worked out before the chain is walked. So the code has two parts.
// The first puts each link's *operand* in a slot: `next()`, and then `line`, with a free slot before it for
// the receiver of `push`. The second is one instruction a link, which reads the value so far and leaves the
// next one in the chain's own slot, or in that free slot if a method follows. A `?.` jumps past all that
// remain.
//
// That only reads. Whether `push` writes is not known until the code runs, so the site of the first method
// also gets the *place* that its receiver came from, `orders[…].lines`, which vm/calls.c walks again if it
// must. A later method works on the result of the one before, and needs none. An assignment is one
// instruction with such a place, unless its target is a plain variable.
#include "lang/compile/compiler.h"

CallSite site_for_name(Compiler *compiler, const Node *node) {
    CallSite site = {.name = string_of(compiler, node->name),
                     .natives = library_find(compiler->options->library, node->name->text)};
    if (!node->path)
        return site;
    size_t count = 0;
    for (const Node *part = node->path; part; part = part->next)
        count++;
    site.path = (String **)arena_allocate(&compiler->program->arena, count + 1, sizeof(String *));
    if (!site.path) {
        compiler_check(compiler, false);
        return site;
    }

    count = 0;
    for (const Node *part = node->path; part; part = part->next)
        site.path[count++] = string_of(compiler, part->name);
    return site;
}

static const Function *own_functions(const Compiler *compiler, Text name) {
    return table_get(compiler->callables.own_functions, name);
}

static CallSite site_for_call(Compiler *compiler, const Node *node) {
    bool is_method = node->kind == NODE_METHOD;
    CallSite site = site_for_name(compiler, node);
    site.count = is_method ? node->count + 1 : node->count;
    if (node->path)
        return site;
    site.intrinsic = intrinsic_find(node->name->text, site.count);
    site.functions = own_functions(compiler, node->name->text);
    site.in_caller_scope = node->in_caller_scope && !is_method;
    if (!is_method && !site.in_caller_scope) {
        site.function = function_choose(site.functions, node->count, NULL);
        site.first_argument = node->source;
    }
    if (site.intrinsic == INTRINSIC_EVAL)
        compiler->unit->function->may_write_this = true;
    return site;
}

static bool is_place_root(const Node *node) {
    return node->kind == NODE_THIS || (node->kind == NODE_VARIABLE && !node->path);
}

static RootKind kind_of_root(const Node *root, const Binding *binding) {
    if (root->kind == NODE_THIS)
        return ROOT_THIS;
    if (root->path)
        return ROOT_QUALIFIED;
    return binding ? ROOT_SLOT : ROOT_NAME;
}

// The place that `root` and the first `step_count` links lead to. `operands` has the links' indexes.
static Place *make_place(Compiler *compiler, const Node *root, const Node *links, uint32_t step_count,
                         const Operand *operands) {
    if (step_count > NESTING_LIMIT) {
        COMPILER_FAIL(compiler, root->position, "Nesting is deeper than the limit of %d", NESTING_LIMIT);
        return NULL;
    }
    Place *place =
        arena_allocate(&compiler->program->arena, 1, sizeof(Place) + step_count * sizeof(PlaceStep));
    if (!compiler_check(compiler, place != NULL) || !place)
        return NULL;
    const Binding *binding = resolve_node(compiler, root);
    *place = (Place){.root = kind_of_root(root, binding),
                     .slot = binding ? binding->slot : 0,
                     .constant = binding && binding->constant,
                     .name = root->name ? string_of(compiler, root->name) : NULL,
                     .position = root->path ? root->path->position : root->position,
                     .step_count = step_count};
    if (place->root == ROOT_THIS)
        compiler->unit->function->may_write_this = true;
    for (uint32_t index = 0; index < step_count; index++, links = links->next) {
        PlaceStep *step = &place->steps[index];
        *step =
            (PlaceStep){.optional = links->optional, .position = links->position, .bracket = links->position};
        if (links->kind == NODE_INDEX) {
            step->slot = operands[index].slot;
            step->position = node_start(links->value);
        } else {
            step->name = string_of(compiler, links->name);
            step->natives = library_find(compiler->options->library, links->name->text);
        }
    }
    return place;
}

// As in Rhai, a first argument that is a variable is read after the others.
static int32_t compile_arguments(Compiler *compiler, const Node *first, const Node *rest) {
    int32_t base = reserve_slot(compiler);
    if (first && !is_place_root(first))
        compile(compiler, first, base);
    for (const Node *argument = rest; argument; argument = argument->next)
        compile_temporary(compiler, argument);
    if (first && is_place_root(first))
        compile(compiler, first, base);
    return base;
}

static bool may_need_place(const CallSite *site) {
    unsigned flags = 0;
    for (const Overload *overload = site->natives; overload; overload = overload->next)
        flags |= overload->flags;
    bool may_be_native = !site->function && !site->path;
    bool may_write = flags & (NATIVE_WRITES | NATIVE_CALLS_BACK);
    return may_be_native && (may_write || site->intrinsic == INTRINSIC_IS_SHARED);
}

void compile_call(Compiler *compiler, const Node *node, int32_t slot) {
    const Node *first = node->items;
    int32_t base = compile_arguments(compiler, first, first ? first->next : NULL);
    CallSite site = site_for_call(compiler, node);
    if (first && is_place_root(first) && may_need_place(&site))
        site.place = make_place(compiler, first, NULL, 0, NULL);
    emit_refusal_of_blanks(compiler, node, base, site.count);
    // Some errors point at the module's name or at the first argument.
    const Node *detail = node;
    if (node->path)
        detail = node->path;
    else if (first)
        detail = first;
    emit_detailed(compiler, (Positions){node->position, node_start(detail)},
                  (Instruction){OP_CALL, .a = slot, .b = base, .c = add_site(compiler, site)});
}

// `item in container` is `contains(container, item)`, except that the container is always read first.
void compile_membership(Compiler *compiler, const Node *node, int32_t slot) {
    int32_t base = compile_temporary(compiler, node->items->value).slot;
    compile_temporary(compiler, node->value);
    Text name = TEXT("contains");
    CallSite site = {.name = string_from_text(compiler, name),
                     .functions = own_functions(compiler, name),
                     .natives = library_find(compiler->options->library, name),
                     .count = 2};
    site.function = function_choose(site.functions, 2, NULL);
    emit_refusal_of_blanks(compiler, node->items, base, site.count);
    emit(compiler, node->position,
         (Instruction){OP_CALL, .a = slot, .b = base, .c = add_site(compiler, site)});
    if (node->operation == OPERATOR_NOT_IN)
        emit(compiler, node->position,
             (Instruction){OP_UNARY, FLAG_B_TEMPORARY, OPERATOR_NOT, .a = slot, .b = slot});
}

static bool operands_are_pure(const Node *chain) {
    for (const Node *link = chain->items; link; link = link->next) {
        if (link->kind == NODE_INDEX && !link->pure)
            return false;
        for (const Node *argument = link->items; argument; argument = argument->next)
            if (!argument->pure)
                return false;
    }
    return chain->value->pure;
}

// One operand a link: an index, or a method's slot for its receiver, which its arguments follow.
static Operand *compile_link_operands(Compiler *compiler, const Node *chain) {
    Operand *operands = ARENA_NEW(compiler->scratch, Operand, chain->count);
    if (!compiler_check(compiler, operands != NULL) || !operands)
        return NULL;
    // An index that is a variable can be read from its own slot, unless something may change it before then.
    bool variables_hold_still = operands_are_pure(chain);
    Operand *operand = operands;
    for (const Node *link = chain->items; link; link = link->next, operand++) {
        if (link->kind == NODE_INDEX) {
            *operand = variables_hold_still ? compile_operand(compiler, link->value)
                                            : compile_temporary(compiler, link->value);
        } else if (link->kind == NODE_METHOD) {
            operand->slot = compile_arguments(compiler, NULL, link->items);
            variables_hold_still = false;
        }
    }
    return operands;
}

// The place of the first method's receiver, or NULL. Its indexes must outlive the walk that reads them, so
// they stop being temporaries; `leaves_indexes` says if there were any.
static const Place *receiver_place(Compiler *compiler, const Node *chain, Operand *operands,
                                   bool *leaves_indexes) {
    uint32_t step_count = 0;
    const Node *link = chain->items;
    for (; link && link->kind != NODE_METHOD; link = link->next)
        step_count++;
    if (!link || (chain->value->kind != NODE_THIS && chain->value->kind != NODE_VARIABLE))
        return NULL;
    for (uint32_t index = 0; index < step_count; index++) {
        if (operands[index].temporary)
            *leaves_indexes = true;
        operands[index].temporary = false;
    }
    return make_place(compiler, chain->value, chain->items, step_count, operands);
}

// NULL where absence is the point. What `eval` compiles is freed while its values live on, so it gets none.
static const Blank *blank_for_property(Compiler *compiler, const Node *link, const String *name) {
    if (link->key_use != KEY_TRACED || compiler->options->outer || !name)
        return NULL;
    Blank blank = {BLANK_MISSING_KEY, string_text(name), link->position.line};
    const Blank *kept = arena_copy(&compiler->program->arena, &blank, 1, sizeof blank);
    compiler_check(compiler, kept != NULL);
    return kept;
}

static void compile_link(Compiler *compiler, const Node *link, Operand source, Operand operand, int32_t slot,
                         const Place **place) {
    Instruction instruction = {
        .flags = operand_flags(source, operand), .operation = link->key_use, .a = slot, .b = source.slot};
    Positions positions = {link->position, link->position};
    if (link->kind == NODE_INDEX) {
        instruction.opcode = OP_GET_INDEX;
        instruction.c = operand.slot;
        positions.main = node_start(link->value);
    } else if (link->kind == NODE_PROPERTY) {
        instruction.opcode = OP_GET_PROPERTY;
        CallSite site = site_for_name(compiler, link);
        site.meets_string = link->meets_string;
        site.missing = blank_for_property(compiler, link, site.name);
        instruction.c = add_site(compiler, site);
    } else {
        CallSite site = site_for_call(compiler, link);
        site.place = *place;
        *place = NULL;
        emit_refusal_of_blanks(compiler, link, source.slot, site.count);
        instruction = (Instruction){OP_METHOD, .a = slot, .b = source.slot, .c = add_site(compiler, site)};
        positions.detail = link->items ? node_start(link->items) : link->position;
    }
    emit_detailed(compiler, positions, instruction);
}

static Operand compile_root(Compiler *compiler, const Node *chain, Operand first_operand, int32_t slot) {
    bool is_receiver = chain->items->kind == NODE_METHOD;
    const Binding *binding = is_receiver ? NULL : resolve_node(compiler, chain->value);
    if (binding)
        return (Operand){binding->slot, false};
    int32_t destination = is_receiver ? first_operand.slot : slot;
    compile(compiler, chain->value, destination);
    return (Operand){destination, true};
}

void compile_chain(Compiler *compiler, const Node *node, int32_t slot) {
    int32_t first_slot = compiler->unit->next_slot;
    Operand *operand = compile_link_operands(compiler, node);
    if (!operand)
        return;
    bool needs_clearing = false;
    const Place *place = receiver_place(compiler, node, operand, &needs_clearing);
    Operand source = compile_root(compiler, node, *operand, slot);
    Jumps skips = NO_JUMPS;
    for (const Node *link = node->items; link; link = link->next, operand++) {
        if (link->optional)
            emit_jump(compiler, link->position, (Instruction){OP_TEST_UNIT, FLAG_SENSE, .b = source.slot},
                      &skips);
        bool feeds_method = link->next && link->next->kind == NODE_METHOD;
        int32_t destination = feeds_method ? operand[1].slot : slot;
        compile_link(compiler, link, source, *operand, destination, &place);
        source = (Operand){destination, true};
    }
    if (skips != NO_JUMPS) {
        Jumps done = NO_JUMPS;
        emit_jump(compiler, node->position, (Instruction){OP_JUMP}, &done);
        land_jumps(compiler, skips);
        emit_unit(compiler, node->position, slot);
        land_jumps(compiler, done);
    }
    if (needs_clearing || skips != NO_JUMPS)
        emit_clear(compiler, node->position, first_slot);
}

static void assign_to_variable(Compiler *compiler, const Node *node, const Binding *binding) {
    if (binding->constant) {
        COMPILER_FAIL(compiler, node->body->position, "Cannot assign to constant %s",
                      binding->symbol->text.bytes);
    } else if (node->operation != OPERATOR_NONE) {
        compile_operation(compiler, node, binding->slot, (Operand){binding->slot, false}, FLAG_COMPOUND);
    } else if (!compile_sum_onto(compiler, node->value, binding, binding->slot)) {
        watch_variable(compiler, node->position, binding);
        int32_t slot = compile_temporary(compiler, node->value).slot;
        watch_given_value(compiler, node, slot);
        Instruction *producer = producer_of(compiler, slot);
        if (producer)
            producer->a = binding->slot;
        else
            emit(compiler, node->body->position, (Instruction){OP_MOVE, .a = binding->slot, .b = slot});
    }
}

static void assign_to_place(Compiler *compiler, const Node *node) {
    const Node *target = node->body;
    const Node *chain = target->kind == NODE_CHAIN ? target : &(Node){.value = node->body, .pure = true};
    Operand value =
        chain->pure ? compile_operand(compiler, node->value) : compile_temporary(compiler, node->value);
    if (node->operation == OPERATOR_NONE)
        watch_given_value(compiler, node, value.slot);
    int32_t first_index = compiler->unit->next_slot;
    const Operand *operands = compile_link_operands(compiler, chain);
    Place *place = operands ? make_place(compiler, chain->value, chain->items, chain->count, operands) : NULL;
    if (!place)
        return;
    // Loading it reports a module or a name that is missing.
    if (chain->value->path)
        compile_temporary(compiler, chain->value);
    emit_detailed(compiler, (Positions){node->position, node->position},
                  (Instruction){OP_ASSIGN, operand_flags(value, (Operand){0}), node->operation,
                                .b = value.slot, .c = add_site(compiler, (CallSite){.place = place})});
    emit_clear(compiler, node->position, first_index);
}

void compile_assignment(Compiler *compiler, const Node *node) {
    int32_t first_free = compiler->unit->next_slot;
    const Binding *binding = resolve_node(compiler, node->body);
    if (binding && binding->counts_turns)
        emit(compiler, node->position, (Instruction){OP_NEW_TURN, .b = binding->slot});
    if (binding)
        assign_to_variable(compiler, node, binding);
    else
        assign_to_place(compiler, node);
    compiler->unit->next_slot = first_free;
}
