#include "base/suggest.h"
#include "cli/choices.h"
#include "cli/commands.h"
#include "cli/manual.h"
#include "cli/options.h"
#include "cli/output.h"
#include "data/key_schema.h"
#include "natives/natives.h"
#include "suite/manifest.h"

enum { PAGE_WIDTH = 80, OPTION_COLUMN = 30, COMMAND_COLUMN = 21, DESCRIPTION_COLUMN = 4 };

// Adds a paragraph whose first line is already filled up to `column`, and indents the others as far.
static void add_wrapped(Buffer *out, Text paragraph, size_t column) {
    size_t used = column;
    Text word;
    while (text_split(&paragraph, ' ', &word)) {
        if (used > column && used + 1 + word.length >= PAGE_WIDTH) {
            buffer_add_byte(out, '\n');
            buffer_add_repeated(out, ' ', column);
            used = column;
        } else if (used > column) {
            buffer_add_byte(out, ' ');
            used++;
        }
        buffer_add(out, word);
        used += word.length;
    }
    buffer_add_byte(out, '\n');
}

static void pad_line(Buffer *out, size_t line_start, size_t column) {
    size_t used = out->length - line_start;
    buffer_add_repeated(out, ' ', used < column ? column - used : 1);
}

static void add_option(Buffer *out, const Option *option) {
    size_t line_start = out->length;
    if (option->letter)
        buffer_printf(out, "  -%c, --%s", option->letter, option->name);
    else
        buffer_printf(out, "      --%s", option->name);
    if (option->value_name)
        buffer_printf(out, " %s", option->value_name);
    pad_line(out, line_start, OPTION_COLUMN);

    Buffer help = {0};
    buffer_add_option_help(&help, option);
    add_wrapped(out, buffer_text(&help), OPTION_COLUMN);
    out->failed |= help.failed;
    buffer_free(&help);
}

static void add_options(Buffer *out, CommandId command) {
    for (OptionCursor at = {0}; option_next(&at);) {
        if (!group_serves(at.group, command))
            continue;
        if (at.option == at.group->options)
            buffer_printf(out, "\n%s:\n", at.group->heading);
        add_option(out, at.option);
    }
}

static void add_overview(Buffer *out) {
    buffer_add_string(out, "snag runs regression tests against HTTP APIs.\n\n"
                           "Usage: snag [OPTIONS] [COMMAND] [PATH]...\n\nCommands:\n");
    for (int command = 0; command < COMMAND_COUNT; command++) {
        size_t line_start = out->length;
        buffer_printf(out, "  %s %s", command_names[command], commands[command].operands);
        pad_line(out, line_start, COMMAND_COLUMN);
        add_wrapped(out, text_of(commands[command].summary), COMMAND_COLUMN);
    }
    buffer_add_byte(out, '\n');
    add_wrapped(out, text_of(commands[COMMAND_RUN].details), 0);
    add_options(out, COMMAND_RUN);
    buffer_add_string(out, "\nThese are the options of run. `snag help COMMAND` gives those of another,\n"
                           "and `snag help assert_eq` describes a function that scripts can call.\n");
}

static void add_command_help(Buffer *out, CommandId command) {
    buffer_printf(out, "%s.\n\nUsage: snag %s [OPTIONS] %s\n\n", commands[command].summary,
                  command_names[command], commands[command].operands);
    add_wrapped(out, text_of(commands[command].details), 0);
    add_options(out, command);
}

static void add_reference(Buffer *out) {
    Runtime *runtime = runtime_create(library_add_snag_natives);
    if (!runtime) {
        out->failed = true;
        return;
    }
    natives_write_reference(runtime, out);
    runtime_destroy(runtime);
}

typedef struct {
    Suggestion nearest; // whose `wrong` is the name that is sought
    Buffer page;
} FunctionSearch;

static void add_function_if_sought(const Native *row, void *context) {
    FunctionSearch *search = context;
    Text name = {row->signature, strcspn(row->signature, "(")};
    if (!text_equals(name, search->nearest.wrong)) {
        suggestion_consider(&search->nearest, name);
        return;
    }

    Buffer *page = &search->page;
    buffer_printf(page, "%s%s\n%*s", page->length > 0 ? "\n" : "", row->signature, DESCRIPTION_COLUMN, "");
    add_wrapped(page, text_of(row->description), DESCRIPTION_COLUMN);
    if (row->flags & NATIVE_WRITES)
        buffer_printf(page, "%*sIt changes its first argument.\n", DESCRIPTION_COLUMN, "");
    if (row->flags & NATIVE_PROPERTY)
        buffer_printf(page, "%*sIt is also a property.\n", DESCRIPTION_COLUMN, "");
}

static int print_function_help(const char *name, Buffer *error) {
    Runtime *runtime = runtime_create(library_add_snag_natives);
    if (!runtime) {
        fail_out_of_memory(error);
        return EXIT_NOT_MADE;
    }
    FunctionSearch search = {.nearest.wrong = text_of(name)};
    for (int command = 0; command < COMMAND_COUNT; command++)
        suggestion_consider(&search.nearest, text_of(command_names[command]));
    natives_visit(runtime, add_function_if_sought, &search);
    runtime_destroy(runtime);
    if (search.page.length > 0 || search.page.failed)
        return print_output(&search.page, error);

    fail_with(error, "`%s` is no command and no script function; ", name);
    if (search.nearest.best.bytes)
        fail_with(error, "did you mean `%.*s`?", TEXT_ARGUMENTS(search.nearest.best));
    else
        fail_with(error, "`snag help` lists the commands, and `snag help --reference` the functions");
    return EXIT_NOT_MADE;
}

static int print_help_on(const char *name, Buffer *error) {
    int command = choices_find(command_names, name);
    if (command < 0)
        return print_function_help(name, error);
    Buffer out = {0};
    add_command_help(&out, (CommandId)command);
    return print_output(&out, error);
}

int command_help(const Invocation *invocation, Buffer *error) {
    Buffer out = {0};
    if (invocation->manual)
        buffer_add_manual(&out);
    else if (invocation->reference)
        add_reference(&out);
    else if (invocation->schema)
        buffer_add_key_schema(&out, &suite_keys, "snag manifest");
    else if (invocation->operands.count > 0)
        return print_help_on(invocation->operands.items[0], error);
    else
        add_overview(&out);
    return print_output(&out, error);
}

int show_help(const Invocation *invocation, Buffer *error) {
    if (invocation->command_named)
        return print_help_on(command_names[invocation->command], error);
    Buffer out = {0};
    add_overview(&out);
    return print_output(&out, error);
}

int show_version(const Invocation *invocation, Buffer *error) {
    (void)invocation;
    Buffer out = {0};
    buffer_add_string(&out, "snag " SNAG_VERSION "\n");
    return print_output(&out, error);
}
