// The one table of options. The parser, the help, the manual page and the completions are all made from it,
// so a new option is a field in Invocation and a row in options.c.
#pragma once

#include "cli/invocation.h"

// One appearance of an option on the command line.
typedef struct {
    Invocation *invocation;
    void *field;       // the option's, inside the invocation
    const char *value; // NULL for a flag
    Buffer *error;     // gets the cause alone
} OptionUse;

typedef bool OptionReader(const OptionUse *use);

enum {
    OPTION_REPEATS = 1 << 0,
    OPTION_TAKES_FILE = 1 << 1,
    OPTION_PRIVATE_VALUE = 1 << 2, // may hold a secret, so errors do not quote it
};

typedef struct {
    char letter; // or 0
    const char *name;
    const char *value_name; // NULL for a flag
    OptionReader *read;
    size_t field; // its offset in Invocation
    const char *help;
    unsigned traits;
    const char *const *choices; // ending with NULL; or NULL
} Option;

typedef struct {
    const char *heading;
    unsigned commands;     // a bit for each CommandId that takes these options
    const Option *options; // ending with an empty row
} OptionGroup;

static inline bool group_serves(const OptionGroup *group, CommandId command) {
    return (group->commands >> command & 1) != 0;
}

// Goes through the whole table: `for (OptionCursor at = {0}; option_next(&at);)`.
typedef struct {
    const OptionGroup *group;
    const Option *option;
} OptionCursor;

bool option_next(OptionCursor *cursor);

// Adds the option's help, with its choices and whether it repeats.
void buffer_add_option_help(Buffer *buffer, const Option *option);
// Adds the names of the commands that take the group's options.
void buffer_add_group_commands(Buffer *buffer, const OptionGroup *group, const char *separator);
