// Splits text into commands and words as bash or cmd would, without running anything.
//
// A variable becomes an expression in its word. It is a variable of the suite if the text gave it a value,
// and else a [from_env] entry. What only a real shell could work out, such as `$(date)`, marks its command as
// unsupported.
//
// Nothing here recurses, and time and memory grow in step with the text.
#pragma once

#include "import/script.h"

typedef struct {
    Template text; // it need not be UTF-8, since `$'\xff'` is a byte
    uint32_t line;
} ShellWord;

typedef struct {
    LIST(ShellWord) words;
    uint32_t line;
    Text source;
    Buffer comment; // the lines above it, without their `#`

    bool is_piped;    // it reads what the command before it wrote
    bool is_fallback; // it follows `||`
    bool has_input;   // from a here-document, or with `input_is_file` from the file that `input` names
    bool input_is_file;
    Template input;

    const char *unsupported; // why it cannot be worked out, or NULL
    Text unsupported_source;
} ShellCommand;

// Start with shell_start, and end with shell_free.
typedef struct {
    Import *import;
    const ImportInput *input;
    Buffer *error;
    bool is_cmd;
    bool has_prompt; // the text is a transcript, as far as it has been read
    size_t offset;
    uint32_t line;
    Table variables;      // a name that the text gave a value, to its identifier
    ShellCommand command; // the latest

    // Of the word that is being read.
    Template word;
    bool in_word;
    uint32_t word_line;
    // What joins the next command to this one: `;`, `|`, or `a` and `o` for "and" and "or".
    char joint;
    // A here-document whose lines begin after the current one.
    size_t resume_offset;
    uint32_t resume_line;
} Shell;

void shell_start(Shell *shell, Import *import, const ImportInput *input, Buffer *error);
void shell_free(Shell *shell);
// Reads the next command into `command`, which has no words at the end of the text. False on an error.
MUST_USE bool shell_next(Shell *shell);
// Takes a command such as `TOKEN=abc` or `export A=1 B=2`. False if it is another kind.
bool shell_assign(Shell *shell);

// For the two dialects.

MUST_USE bool shell_read_bash(Shell *shell);
MUST_USE bool shell_read_cmd(Shell *shell);

// The byte that far on, or 0 past the end.
char shell_peek(const Shell *shell, size_t ahead);
bool shell_at_end(const Shell *shell);
char shell_take(Shell *shell);
bool shell_accept(Shell *shell, const char *text);
// The rest of the line, without its end, which is not taken.
Text shell_take_line(Shell *shell);

void shell_begin_word(Shell *shell);
void shell_add_byte(Shell *shell, char byte);
void shell_add_variable(Shell *shell, Text name);
void shell_end_word(Shell *shell);
// Takes a `;`, `&`, `&&`, `|`, `||` or line end, if one is next.
bool shell_accept_joint(Shell *shell);
void shell_mark_unsupported(Shell *shell, size_t start, const char *reason);
MUST_USE bool shell_fail(Shell *shell, size_t offset, const char *cause);
