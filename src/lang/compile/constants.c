// Turns names and literals into values, which the program owns.
#include "lang/compile/compiler.h"

#include "lang/value/array.h"
#include "lang/value/map.h"

// Takes `value`, also if making it failed.
static bool keep(Compiler *compiler, bool made, Value value) {
    return compiler_check(compiler,
                          array_push(compiler->heap, compiler->program->owned.array, value) && made);
}

String *string_from_text(Compiler *compiler, Text text) {
    Value value = value_unit();
    bool made = string_new(compiler->heap, text, &value);
    if (!keep(compiler, made, value))
        return NULL;
    string_hash(value.string);
    return value.string;
}

// One String a symbol, so that most map keys match by address.
String *string_of(Compiler *compiler, const Symbol *symbol) {
    if (!compiler->strings[symbol->index])
        compiler->strings[symbol->index] = string_from_text(compiler, symbol->text);
    return compiler->strings[symbol->index];
}

static bool build(Compiler *compiler, const Node *node, Value *result);

static bool build_array(Compiler *compiler, const Node *node, Value *result) {
    if (!array_new(compiler->heap, node->count, result))
        return false;
    Array *array = result->array;
    for (const Node *item = node->items; item; item = item->next)
        if (!array_push(compiler->heap, array, value_unit()) ||
            !build(compiler, item, &array->items[array->count - 1]))
            return false;
    return true;
}

static bool build_map(Compiler *compiler, const Node *node, Value *result) {
    if (!map_new(compiler->heap, node->count, result))
        return false;
    for (const Node *entry = node->items; entry; entry = entry->next) {
        String *key = string_of(compiler, entry->name);
        if (key && map_find(result->map, key))
            COMPILER_FAIL(compiler, entry->position, "Duplicated property for object map literal: %s",
                          key->bytes);
        Value *slot = key && !compiler->failed ? map_slot(compiler->heap, result->map, key) : NULL;
        if (!slot || (entry->constant && !build(compiler, entry->value, slot)))
            return false;
    }
    return map_sort(compiler->heap, result->map);
}

static bool build(Compiler *compiler, const Node *node, Value *result) {
    switch (node->kind) {
    case NODE_BOOL:
        *result = value_bool(node->integer);
        return true;
    case NODE_INTEGER:
        *result = value_int(node->integer);
        return true;
    case NODE_FLOAT:
        *result = value_float(node->number);
        return true;
    case NODE_CHARACTER:
        *result = value_char((uint32_t)node->integer);
        return true;
    case NODE_STRING: {
        String *string = string_of(compiler, node->name);
        if (string)
            *result = value_retain(value_of(string));
        return string != NULL;
    }
    case NODE_ARRAY:
        return build_array(compiler, node, result);
    case NODE_MAP:
        return build_map(compiler, node, result);
    case NODE_BINARY:
        return range_new(compiler->heap, node->value->integer, node->items->value->integer,
                         node->operation == OPERATOR_INCLUSIVE_RANGE, result);
    default:
        return true;
    }
}

int32_t add_constant(Compiler *compiler, const Node *node) {
    Value value = value_unit();
    bool made = build(compiler, node, &value);
    if (keep(compiler, made, value))
        compiler_check(compiler, LIST_PUSH(&compiler->unit->constants, value));
    return (int32_t)compiler->unit->constants.count - 1;
}

int32_t add_name(Compiler *compiler, const Symbol *symbol) {
    return add_constant(compiler, &(Node){.kind = NODE_STRING, .name = symbol});
}
