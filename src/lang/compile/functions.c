// Compiles whole functions, closures and programs.
#include "lang/compile/compiler.h"

#include "lang/value/array.h"

#include <inttypes.h>
#include <stdio.h>

static void *keep_items(Compiler *compiler, const void *items, size_t count, size_t size) {
    void *kept = count ? arena_copy(&compiler->program->arena, items, count, size) : NULL;
    compiler_check(compiler, kept || !count);
    return kept;
}

#define KEEP(compiler, list) \
    keep_items(compiler, (const void *)(list).items, (list).count, sizeof(__typeof__(*(list).items)))

static void finish_unit(Compiler *compiler, Unit *unit) {
    Function *function = unit->function;
    function->code = KEEP(compiler, unit->code);
    function->positions = KEEP(compiler, unit->positions);
    function->constants = KEEP(compiler, unit->constants);
    function->sites = KEEP(compiler, unit->sites);
    function->closures = (const Function *const *)KEEP(compiler, unit->closures);
    function->closure_count = (uint32_t)unit->closures.count;
    function->captures = KEEP(compiler, unit->captures);
    function->capture_count = (uint32_t)unit->captures.count;
    function->locals = KEEP(compiler, unit->locals);
    function->local_count = (uint32_t)unit->locals.count;
    function->handlers = KEEP(compiler, unit->handlers);
    function->handler_count = (uint32_t)unit->handlers.count;
    function->judgements = KEEP(compiler, unit->judgements);
    function->judgement_count = (uint32_t)unit->judgements.count;

    LIST_FREE(&unit->code);
    LIST_FREE(&unit->positions);
    LIST_FREE(&unit->constants);
    LIST_FREE(&unit->sites);
    LIST_FREE(&unit->closures);
    LIST_FREE(&unit->captures);
    LIST_FREE(&unit->locals);
    LIST_FREE(&unit->handlers);
    LIST_FREE(&unit->judgements);
}

static void declare_parameters(Compiler *compiler, const Node *parameters) {
    Unit *unit = compiler->unit;
    for (const Node *parameter = parameters; parameter && !compiler->failed; parameter = parameter->next) {
        const Binding *earlier = compiler->bindings[parameter->name->index];
        if (earlier && earlier->unit == unit)
            COMPILER_FAIL(compiler, parameter->position, "Duplicated parameter %s for function %s",
                          parameter->name->text.bytes,
                          unit->function->is_closure ? "closure" : unit->function->name->bytes);
        declare(compiler, parameter->name, LOCAL_VARIABLE, reserve_slot(compiler));
    }
}

// Once a closure's own names are out of scope, finds each of its captures in the function around it.
static void link_captures(Compiler *compiler, Unit *closure) {
    for (const Binding *binding = closure->captured; binding; binding = binding->earlier)
        compiler->bindings[binding->symbol->index] = binding->shadowed;
    for (const Binding *binding = closure->captured; binding; binding = binding->earlier) {
        Capture *capture = &closure->captures.items[-binding->slot - 1];
        const Binding *outer = resolve(compiler, binding->symbol, capture->position);
        capture->by_name = !outer;
        capture->slot = outer ? outer->slot : 0;
        capture->constant = outer && outer->constant;
    }
}

static void compile_function(Compiler *compiler, Function *function, const Node *parameters,
                             const Node *body) {
    Unit *outer = compiler->unit;
    // The parameters' scope is depth 0, so that the body's is the top level.
    Unit unit = {.function = function, .caught_slot = NO_SLOT, .depth = -1};
    compiler->unit = &unit;
    function->program = compiler->program;
    Scope scope = open_scope(compiler);
    declare_parameters(compiler, parameters);
    watch_variables_from(compiler, body->position, 0);
    compile_body(compiler, body, TARGET_RETURN);
    close_scope(compiler, body->position, scope, false);
    compiler->unit = outer;
    link_captures(compiler, &unit);
    finish_unit(compiler, &unit);
}

void compile_closure(Compiler *compiler, const Node *node, int32_t slot) {
    Unit *unit = compiler->unit;
    Function *function = ARENA_NEW(&compiler->program->arena, Function, 1);
    if (!compiler_check(compiler, function && LIST_PUSH(&unit->closures, function)) || !function)
        return;
    char name[32];
    (void)snprintf(name, sizeof name, "anon$%08" PRIx32 "%08" PRIx32, node->position.line,
                   node->position.column);
    *function = (Function){.name = string_from_text(compiler, text_of(name)),
                           .parameter_count = node->count,
                           .is_closure = true,
                           .asserts_on_parameter_alone = node->asserts_on_parameter_alone};
    compiler->program->has_closures = true;
    compile_function(compiler, function, node->items, node->body);
    emit(compiler, node->position,
         (Instruction){OP_CLOSURE, .a = slot, .c = (int32_t)unit->closures.count - 1});
}

static bool same_signature(const Function *left, const Function *right) {
    if (left->parameter_count != right->parameter_count || !left->this_type != !right->this_type)
        return false;
    return !left->this_type || text_equals(string_text(left->this_type), string_text(right->this_type));
}

static void declare_function(Compiler *compiler, const Node *node, Function *function) {
    Program *program = compiler->program;
    *function = (Function){.name = string_of(compiler, node->name),
                           .parameter_count = node->count,
                           .is_private = node->is_private};
    if (node->path)
        function->this_type = string_from_text(compiler, this_type_name(node->path->name->text));
    if (compiler->failed)
        return;
    function->next = table_get(&program->functions_by_name, node->name->text);
    for (const Function *other = function->next; other; other = other->next)
        if (same_signature(function, other))
            COMPILER_FAIL(compiler, node->position, "Function %s with %u parameter%s already exists",
                          function->name->bytes, node->count, node->count == 1 ? "" : "s");
    program->name_bits |= name_bit(function->name);
    compiler_check(compiler, table_put(&program->functions_by_name, string_text(function->name), function));
}

static void compile_tree(Compiler *compiler, Tree *tree) {
    Program *program = compiler->program;
    for (const Node *node = tree->functions; node; node = node->next)
        program->function_count++;
    program->functions = ARENA_NEW(&program->arena, Function, program->function_count);
    if (!compiler_check(compiler, program->functions && compiler->strings && compiler->bindings &&
                                      array_new(compiler->heap, 0, &program->owned)))
        return;
    Function *function = program->functions;
    for (const Node *node = tree->functions; node && !compiler->failed; node = node->next)
        declare_function(compiler, node, function++);

    // Inside `eval`, the script that called it has the functions.
    const Program *outer = compiler->options->outer;
    compiler->callables =
        (Callables){compiler->options->library, &(outer ? outer : program)->functions_by_name};
    tree_mark_verdicts(tree, &compiler->callables, outer == NULL);

    function = program->functions;
    for (const Node *node = tree->functions; node && !compiler->failed; node = node->next)
        compile_function(compiler, function++, node->items, node->body);
    compile_function(compiler, &program->main, NULL, tree->body);
}

bool program_compile(Program *program, Text source, const CompileOptions *options, SyntaxError *error) {
    Heap *heap = options->heap;
    Tree tree = {.arena.limit = heap_buffer(heap).limit, .deadline = heap->deadline};
    Compiler compiler = {
        .program = program, .options = options, .heap = heap, .scratch = &tree.arena, .error = error};
    program->source = source;
    compiler.failed = !tree_parse(&tree, source, options->outer != NULL, error);
    if (!compiler.failed) {
        compiler.strings = (String **)arena_allocate(&tree.arena, tree.symbols.count, sizeof(String *));
        compiler.bindings = (Binding **)arena_allocate(&tree.arena, tree.symbols.count, sizeof(Binding *));
        compile_tree(&compiler, &tree);
    }
    if (compiler.failed && heap_poll(heap) && (tree.arena.failed || error->message.failed))
        heap_fail(heap, FAULT_MEMORY);
    tree_free(&tree);
    return !compiler.failed;
}
