// The embedder may *watch* some names, as snag does `password`, to hear of the values that they have had even
// when those are long gone. The names are known here, so other variables pay nothing.
//
// A value is reported when a variable is given it. It may then change in place, by `+=` or `push`, and a
// report of each step would make a loop quadratic. So it is reported once more when it is lost: before an
// assignment, at the end of its block, and by frame_recover when an error ends that.
#include "lang/compile/compiler.h"

bool is_watched(const Compiler *compiler, const Symbol *name) {
    const Library *library = compiler->options->library;
    return library->is_watched && library->is_watched(library->watch_context, name->text);
}

static void emit_watch(Compiler *compiler, Position position, const Symbol *name, int32_t slot) {
    emit(compiler, position, (Instruction){OP_WATCH, .b = slot, .c = add_name(compiler, name)});
}

void watch_variable(Compiler *compiler, Position position, const Binding *variable) {
    if (compiler->unit->locals.items[variable->local].is_watched)
        emit_watch(compiler, position, variable->symbol, variable->slot);
}

void watch_variables_from(Compiler *compiler, Position position, int32_t first_slot) {
    const Binding *variable = compiler->unit->watched;
    for (; variable && variable->slot >= first_slot; variable = variable->earlier_watched)
        emit_watch(compiler, position, variable->symbol, variable->slot);
}

static bool has_watched_key(const Compiler *compiler, const Node *literal) {
    if (!literal || (literal->kind != NODE_MAP && literal->kind != NODE_ARRAY))
        return false;
    for (const Node *item = literal->items; item; item = item->next) {
        bool is_entry = item->kind == NODE_ENTRY;
        if ((is_entry && is_watched(compiler, item->name)) ||
            has_watched_key(compiler, is_entry ? item->value : item))
            return true;
    }
    return false;
}

// The variable or the last key that the statement writes to; NULL for an index that is no string literal.
static const Symbol *receiving_name(const Node *statement) {
    if (statement->kind == NODE_LET)
        return statement->name;
    const Node *place = statement->body;
    if (place->kind == NODE_CHAIN)
        for (place = place->items; place->next;)
            place = place->next;
    if (place->kind == NODE_INDEX && place->value->kind == NODE_STRING)
        return place->value->name;
    return place->kind == NODE_VARIABLE || place->kind == NODE_PROPERTY ? place->name : NULL;
}

void watch_given_value(Compiler *compiler, const Node *statement, int32_t slot) {
    const Symbol *name = receiving_name(statement);
    if (name && (is_watched(compiler, name) || has_watched_key(compiler, statement->value)))
        emit_watch(compiler, statement->position, name, slot);
}
