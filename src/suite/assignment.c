#include "suite/assignment.h"

#include "base/number.h"
#include "suite/join.h"

#include <math.h>

// The strongest layer that defines `name`, or NULL.
static const Layer *defining_layer(Layers layers, const char *name) {
    for (size_t index = layers.count; index-- > 0;)
        if (data_get(layers.items[index].table, name))
            return &layers.items[index];
    return NULL;
}

static bool parse_integer(Text text, Data *value) {
    Data number = {.type = DATA_INTEGER};
    if (integer_parse(text, &number.integer)) {
        *value = number;
        return true;
    }
    // One that is too large keeps its digits, as it does in JSON.
    const char *digits = text.bytes + (text.bytes[0] == '-');
    value->type = DATA_BIG_INTEGER;
    return digits[0] >= '1' && digits[0] <= '9' && digits[strspn(digits, "0123456789")] == '\0';
}

static bool parse_float(Text text, Data *value) {
    char *end = NULL;
    *value = (Data){.type = DATA_FLOAT, .number = strtod(text.bytes, &end)};
    bool decimal = text.length > 0 && strspn(text.bytes, "0123456789+-.eE") == text.length;
    return decimal && *end == '\0' && isfinite(value->number);
}

// False if the text is not of the type of the variable that it replaces.
static bool parse_as(DataType type, Text text, Data *value) {
    *value = (Data){.type = DATA_STRING, .text = text};
    if (type == DATA_BOOL) {
        *value = (Data){.type = DATA_BOOL, .boolean = text_is(text, "true")};
        return value->boolean || text_is(text, "false");
    }
    if (type == DATA_INTEGER || type == DATA_BIG_INTEGER)
        return parse_integer(text, value);
    return type != DATA_FLOAT || parse_float(text, value);
}

static bool type_assignment(const Assignment *assignment, const Layer *replaced, DataMember *member,
                            Buffer *error) {
    const char *name = assignment->name.bytes;
    DataType type = replaced ? data_get(replaced->table, name)->type : DATA_STRING;
    member->key = assignment->name;
    if (parse_as(type, assignment->value, &member->value) || !replaced)
        return true;
    // The value stays out of the message, since it may be a secret.
    return fail_with(error, "invalid value for --var %s: it replaces %s in %s, so it must be %s", name,
                     data_type_name(type), replaced->path, type == DATA_BOOL ? "true or false" : "one too");
}

static bool is_superseded(Assignments assignments, size_t index) {
    for (size_t later = index + 1; later < assignments.count; later++)
        if (text_equals(assignments.items[later].name, assignments.items[index].name))
            return true;
    return false;
}

// Fills `table` with the assignments that replace one of `variables`, and with the others too if `all`.
static bool type_assignments(Assignments assignments, Layers variables, bool all, Arena *arena, Data *table,
                             Buffer *error) {
    *table = (Data){.type = DATA_TABLE, .table = {NULL, 0}};
    for (size_t index = 0; index < assignments.count; index++) {
        const Assignment *assignment = &assignments.items[index];
        const Layer *replaced = defining_layer(variables, assignment->name.bytes);
        if ((!replaced && !all) || is_superseded(assignments, index))
            continue;
        if (!table->table.members)
            table->table.members = ARENA_NEW(arena, DataMember, assignments.count - index);
        if (!table->table.members)
            return fail_out_of_memory(error);
        if (!type_assignment(assignment, replaced, &table->table.members[table->table.count++], error))
            return false;
    }
    return true;
}

static bool add_layer(Arena *arena, const Data *table, Layers *layers, Buffer *error) {
    if (table->table.count > 0)
        *layers = layers_add(arena, *layers, (Layer){arena_copy(arena, table, 1, sizeof(Data)), "--var"});
    return !arena->failed || fail_out_of_memory(error);
}

bool assignments_for_suite(Assignments assignments, Arena *arena, Suite *suite, Buffer *error) {
    Data table;
    return type_assignments(assignments, suite->variables, true, arena, &table, error) &&
           add_layer(arena, &table, &suite->overrides, error);
}

bool assignments_for_test(Assignments assignments, Arena *arena, Test *test, Buffer *error) {
    Data table;
    return type_assignments(assignments, test->variables, false, arena, &table, error) &&
           add_layer(arena, &table, &test->variables, error);
}
