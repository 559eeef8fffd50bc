// Writes the reference page from the tables of natives.

#include "natives/natives.h"

static const char introduction[] =
    "# Function reference\n"
    "\n"
    "Every function that a script can call. `snag help --reference` writes this page from the tables that\n"
    "snag itself dispatches on.\n"
    "\n"
    "A function here can be called as a method of its first argument: `len(a)` is `a.len()`. The\n"
    "exceptions are `print`, `debug`, `eval`, `Fn`, `is_def_var` and `is_def_fn`. To change a member in\n"
    "place, use the method: `push(cart.items, x)` changes a copy. Your own functions follow\n"
    "[other rules](../guides/language.md#functions).\n"
    "\n"
    "In a signature, `number` is an `int`, a `float` or a `BigInt`, and `unit` is `()`. A function with no\n"
    "`->` returns `()`. Those marked *in place* change their first argument.\n";

// The interpreter provides these itself, since they need its frames.
static const Native interpreter_rows[] = {
    {"Fn(name: string) -> Fn", NULL, 0, "A pointer to the function of that name."},
    {"call(function: Fn, arguments...) -> any", NULL, 0,
     "Calls a closure or pointer. As `value.call(function, ...)`, it binds `this` to the value."},
    {"curry(function: Fn, arguments...) -> Fn", NULL, 0, "A pointer with those first arguments filled in."},
    {"eval(source: string) -> any", NULL, 0, "Runs the text as a script in the current scope."},
    {"is_shared(variable: any) -> bool", NULL, 0, "Whether a closure has captured the variable."},
    {"is_def_var(name: string) -> bool", NULL, 0, "Whether a variable of that name is in scope."},
    {"is_def_fn(name: string, arity: int) -> bool", NULL, 0,
     "Whether a script defines a function of that name with that many parameters."},
    {"is_def_fn(type: string, name: string, arity: int) -> bool", NULL, 0,
     "The same for a method that is defined on that type."},
};

static const NativeTable interpreter_natives = {"The interpreter", interpreter_rows,
                                                COUNT_OF(interpreter_rows)};

// A bar would end the cell, even inside backticks.
static void add_cell_text(Buffer *out, const char *text) {
    for (; *text; text++) {
        if (*text == '|')
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, *text);
    }
}

static void add_row(Buffer *out, const Native *row) {
    buffer_add_string(out, "| `");
    add_cell_text(out, row->signature);
    buffer_add_string(out, "` | ");
    add_cell_text(out, row->description);
    if (row->flags & NATIVE_WRITES)
        buffer_add_string(out, " *In place.*");
    if (row->flags & NATIVE_PROPERTY)
        buffer_add_string(out, " *Also a property.*");
    buffer_add_string(out, " |\n");
}

// Neighbouring tables with one title share a heading.
static void add_tables(Buffer *out, const NativeTable *const *tables, size_t count) {
    for (size_t index = 0; index < count; index++) {
        if (index == 0 || strcmp(tables[index]->title, tables[index - 1]->title) != 0)
            buffer_printf(out, "\n### %s\n\n| Function | Description |\n|---|---|\n", tables[index]->title);
        for (size_t row = 0; row < tables[index]->count; row++)
            add_row(out, &tables[index]->rows[row]);
    }
}

void natives_write_reference(Runtime *runtime, Buffer *out) {
    const Library *library = &runtime->library;
    buffer_add_string(out, introduction);
    buffer_add_string(out, "\n## What snag adds\n");
    add_tables(out, library->tables + runtime->standard_tables,
               library->table_count - runtime->standard_tables);
    buffer_add_string(out, "\n## Rhai's standard functions\n");
    add_tables(out, (const NativeTable *const[]){&interpreter_natives}, 1);
    add_tables(out, library->tables, runtime->standard_tables);
}

static void visit_table(const NativeTable *table, NativeVisitor *visit, void *context) {
    for (size_t row = 0; row < table->count; row++)
        visit(&table->rows[row], context);
}

void natives_visit(Runtime *runtime, NativeVisitor *visit, void *context) {
    visit_table(&interpreter_natives, visit, context);
    for (size_t index = 0; index < runtime->library.table_count; index++)
        visit_table(runtime->library.tables[index], visit, context);
}
