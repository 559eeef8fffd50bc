// getopt_long splits the words, with tables made from the one in options.c. It knows the options of every
// command, since they may stand before the command's name, so whether each suits the command is checked
// afterwards.
//
// Which option a word means is decided here, and not by getopt_long, which would accept abbreviations and
// take `-tag` for `-t ag`. The option's reader then stores its value in the Invocation.

#include "cli/invocation.h"

#include "base/suggest.h"
#include "base/utf8.h"
#include "cli/choices.h"
#include "cli/commands.h"
#include "cli/readers.h"
#include "report/destinations.h"

#include <getopt.h>

// What getopt_long returns, besides an option's letter.
enum {
    OPERAND = 1,
    NOT_ACCEPTED = '?', // an unknown option, or a flag with a value
    VALUE_MISSING = ':',
    FIRST_LONG_CODE = 256, // the first row of the table, by its long name
};

typedef struct {
    Invocation *invocation;
    Buffer *error;
    Buffer letters;
    LIST(struct option) long_options;
    LIST(OptionCursor) used;
} Parser;

static bool prepare_tables(Parser *parser) {
    // Operands come back in their place, and a missing value is told apart from an unknown option.
    buffer_add_string(&parser->letters, "-:");
    for (OptionCursor at = {0}; option_next(&at);) {
        const Option *option = at.option;
        struct option entry = {option->name, option->value_name ? required_argument : no_argument, NULL,
                               FIRST_LONG_CODE + (int)parser->long_options.count};
        if (!LIST_PUSH(&parser->long_options, entry))
            return false;
        if (option->letter)
            buffer_printf(&parser->letters, "%c%s", option->letter, option->value_name ? ":" : "");
    }
    return LIST_PUSH(&parser->long_options, (struct option){0}) && !parser->letters.failed;
}

static bool is_long(const char *argument) {
    return strncmp(argument, "--", 2) == 0;
}

// The name in "--name" or "--name=value", or in either with one dash.
static Text long_name(const char *argument) {
    const char *name = argument + (is_long(argument) ? 2 : 1);
    return (Text){name, strcspn(name, "=")};
}

// getopt_long accepts abbreviations, which the next new option could break, so names are matched here.
static OptionCursor find_name(Text name) {
    for (OptionCursor at = {0}; option_next(&at);)
        if (text_is(name, at.option->name))
            return at;
    return (OptionCursor){0};
}

static OptionCursor find_letter(int letter) {
    for (OptionCursor at = {0}; option_next(&at);)
        if (at.option->letter && at.option->letter == letter)
            return at;
    return (OptionCursor){0};
}

// In `-vx` it is the letter that is unknown.
static Text unknown_name(const char *argument, int letter) {
    const char *start = is_long(argument) ? NULL : strchr(argument + 1, letter);
    size_t length = 0;
    if (!start)
        return long_name(argument);
    utf8_next(text_of(start), &length);
    return (Text){start, length};
}

static bool fail_unknown(const Parser *parser, const char *argument, int letter) {
    Suggestion suggestion = {.wrong = long_name(argument)};
    for (OptionCursor at = {0}; option_next(&at);)
        suggestion_consider(&suggestion, text_of(at.option->name));
    Text name = unknown_name(argument, letter);
    fail_with(parser->error, "unknown option `%s%.*s`; ", is_long(argument) ? "--" : "-",
              TEXT_ARGUMENTS(name));
    if (suggestion.best.bytes)
        return fail_with(parser->error, "did you mean `--%.*s`?", TEXT_ARGUMENTS(suggestion.best));
    return fail_with(parser->error, "`snag --help` lists the options");
}

static bool fail_without_value(const Parser *parser, const Option *option) {
    return fail_with(parser->error, "`--%s` needs a value: --%s %s", option->name, option->name,
                     option->value_name);
}

static bool store(Parser *parser, const Option *option, const char *value) {
    Buffer cause = {0};
    Invocation *invocation = parser->invocation;
    bool ok = option->read(&(OptionUse){invocation, (char *)invocation + option->field, value, &cause});
    if (!ok && (option->traits & OPTION_PRIVATE_VALUE))
        fail_with(parser->error, "invalid value for --%s: %s", option->name, error_message(&cause));
    else if (!ok)
        fail_with(parser->error, "invalid value `%s` for --%s: %s", value, option->name,
                  error_message(&cause));
    buffer_free(&cause);
    return ok;
}

static bool take_value(Parser *parser, const Option *option, const char *argument, bool separate) {
    const char *value = optarg;
    if (!separate && !is_long(argument) && value[0] == '=')
        value++;
    // `--report --fail-fast` has lost its file, as when a shell variable is empty.
    bool is_option = separate && is_long(value) && find_name(long_name(value)).option;
    if (is_option || (value[0] == '\0' && (option->traits & OPTION_TAKES_FILE)))
        return fail_without_value(parser, option);
    return store(parser, option, value);
}

// `argument` is the word that held the option, and `next` the one after it.
static bool take_option(Parser *parser, int code, const char *argument, const char *next) {
    int letter = code == NOT_ACCEPTED || code == VALUE_MISSING ? optopt : code;
    OptionCursor found = find_name(long_name(argument));
    // Otherwise `-tag smoke` would select the tag `ag`.
    if (found.option && !is_long(argument))
        return fail_with(parser->error, "unknown option `-%s`; did you mean `--%s`?", found.option->name,
                         found.option->name);
    if (!is_long(argument))
        found = find_letter(letter);
    const Option *option = found.option;
    if (!option)
        return fail_unknown(parser, argument, letter);
    if (code == NOT_ACCEPTED)
        return fail_with(parser->error, "`--%s` takes no value", option->name);
    if (!LIST_PUSH(&parser->used, found))
        return fail_out_of_memory(parser->error);
    if (code == VALUE_MISSING)
        return fail_without_value(parser, option);
    if (!option->value_name)
        return store(parser, option, NULL);
    bool value_is_separate = optarg == next;
    return take_value(parser, option, argument, value_is_separate);
}

static bool take_operand(Parser *parser, const char *word) {
    return read_strings(&(OptionUse){parser->invocation, &parser->invocation->operands, word, parser->error});
}

static bool take_command_or_operand(Parser *parser, const char *word) {
    Invocation *invocation = parser->invocation;
    int command = choices_find(command_names, word);
    if (command < 0 || invocation->command_named || invocation->operands.count > 0)
        return take_operand(parser, word);
    invocation->command = (CommandId)command;
    invocation->command_named = true;
    return true;
}

static bool take_arguments(Parser *parser, int count, char **arguments) {
    optind = 0; // starts getopt afresh
    for (int index = 1; index < count; index = optind) {
        int code =
            getopt_long(count, arguments, buffer_string(&parser->letters), parser->long_options.items, NULL);
        if (code == -1)
            break;
        bool taken;
        if (code == OPERAND)
            taken = take_command_or_operand(parser, optarg);
        else
            taken = take_option(parser, code, arguments[index], arguments[index + 1]);
        if (!taken)
            return false;
    }

    // What follows `--`.
    for (int index = optind; index > 0 && index < count; index++)
        if (!take_operand(parser, arguments[index]))
            return false;
    return true;
}

static bool check_options_suit_command(const Parser *parser) {
    CommandId command = parser->invocation->command;
    for (size_t index = 0; index < parser->used.count; index++) {
        OptionCursor used = parser->used.items[index];
        if (group_serves(used.group, command))
            continue;
        fail_with(parser->error, "`--%s` is not an option of `%s`, only of ", used.option->name,
                  command_names[command]);
        buffer_add_group_commands(parser->error, used.group, ", ");
        return false;
    }
    return true;
}

static bool check_operands(const Invocation *invocation, Buffer *error) {
    const Command *command = &commands[invocation->command];
    const char *name = command_names[invocation->command];
    if (invocation->operands.count < command->fewest_operands)
        return fail_with(error, "missing argument; usage: snag %s %s", name, command->operands);
    if (invocation->operands.count > command->most_operands)
        return fail_with(error, "unexpected argument `%s`; usage: snag %s %s",
                         invocation->operands.items[command->most_operands], name, command->operands);
    return true;
}

static bool note_input(Invocation *invocation, const char *path, Buffer *error) {
    return !path || read_strings(&(OptionUse){invocation, &invocation->report.inputs, path, error});
}

static bool settle_combinations(Invocation *invocation, Buffer *error) {
    if (invocation->quiet && invocation->report.verbosity != VERBOSITY_NORMAL)
        return fail_with(error, "`--quiet` cannot be used with `--verbose`");
    if (invocation->rerun_failed && invocation->shard.count > 0)
        return fail_with(error, "`--rerun-failed` cannot be used with `--shard`");
    if (invocation->quiet)
        invocation->report.verbosity = VERBOSITY_QUIET;
    invocation->run.keep_all_output = reports_show_all_output(&invocation->report);
    invocation->run.keep_all_exchanges = invocation->report.verbosity == VERBOSITY_EXCHANGES;
    return note_input(invocation, invocation->timings, error) &&
           note_input(invocation, invocation->rerun_failed, error);
}

static bool parse(Parser *parser, int count, char **arguments) {
    if (!prepare_tables(parser))
        return fail_out_of_memory(parser->error);
    if (!take_arguments(parser, count, arguments))
        return false;

    Invocation *invocation = parser->invocation;
    if (invocation->help || invocation->version)
        return true;
    return check_options_suit_command(parser) && check_operands(invocation, parser->error) &&
           settle_combinations(invocation, parser->error);
}

bool invocation_parse(Invocation *invocation, int count, char **arguments, Buffer *error) {
    *invocation = (Invocation){
        .argument_count = (size_t)count, .run.memory_limit = DEFAULT_MEMORY_LIMIT, .run.retries = -1};
    Parser parser = {invocation, error};
    bool ok = parse(&parser, count, arguments);
    buffer_free(&parser.letters);
    LIST_FREE(&parser.long_options);
    LIST_FREE(&parser.used);
    return ok;
}

void invocation_free(Invocation *invocation) {
    arena_free(&invocation->arena);
}
