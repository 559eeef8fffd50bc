// What can be known of a script without running it: the names that it mentions, the modules that it imports,
// and the functions that it defines.
#pragma once

#include "base/arena.h"
#include "base/position.h"
#include "suite/suite.h"

// The ways in which a name can occur. Comments and definitions of functions are none of them.
typedef enum {
    MENTION_VARIABLE = 1, // read or assigned
    MENTION_CALL = 2,     // a function or a method, also one of a module
    MENTION_STRING = 4,   // a whole string literal
    MENTION_KEY = 8,      // a property, or a key of a map
    MENTION_ANY = 15,
    MENTION_DECLARATION = 16, // of a variable or a parameter, which is no use of it
    MENTION_SCHEMA = 32,      // a string that names the file of a schema, perhaps with a `#/pointer`
} MentionKinds;

typedef struct {
    Text name;
    MentionKinds kinds;
    // Bit N is set if a function of this name with N parameters may be called from outside its own body.
    uint32_t arities;
    bool in_module; // it follows a `::`
    bool is_free;   // a variable that the script uses and does not declare
} Mention;

// One line of a `///` or `//!` comment, without the marker and the space around the text.
typedef struct {
    Text text;
    Position position;
} CommentLine;

typedef struct {
    const CommentLine *items;
    size_t count;
} Comment;

typedef struct {
    const char *name;
    Position position;
    Text source_line;
    uint32_t parameter_count;
    bool is_method;       // `fn Type.name()`
    bool only_gives_data; // it ends in a literal, and neither asserts nor sends
    Comment comment;
} ScriptFunction;

// The most that a script's top level does.
typedef enum {
    TOP_LEVEL_EMPTY,
    TOP_LEVEL_CONSTANTS, // imports, and constants whose values call nothing
    TOP_LEVEL_VARIABLES, // the same, and such variables
    TOP_LEVEL_RUNS,
} TopLevel;

typedef struct {
    bool parsed;             // if not, each word of the text counts as mentioned, and nothing else is known
    const Mention *mentions; // sorted by name
    size_t mention_count;
    Strings imports;                 // as written, where that is a literal
    const ScriptFunction *functions; // in source order
    size_t function_count;
    Comment comment;     // the `//!` lines
    Comment loose_lines; // the `///` lines that stand above no function
    TopLevel top_level;
    bool top_level_tests; // it asserts or sends
    bool functions_test;  // one of them does
    bool computes_names;  // it gives `Fn` or `eval` something other than a literal
    bool computes_code;   // it gives that to `eval` or to `import`
    bool computes_paths;  // it reads a file whose name is no literal
} Script;

// Whether the text might define a function, import a module or have annotations. Far cheaper than
// reading it.
bool script_may_have_structure(Text source);
// `source` must be valid UTF-8, and is not kept. NULL when memory runs out.
const Script *script_read(Arena *arena, Text source);
// NULL if it does not mention the name.
const Mention *script_find_mention(const Script *script, Text name);
bool mention_calls(const Mention *mention, uint32_t parameter_count);
