#include "import/curl/shell.h"

#include "base/shell.h"
#include "base/utf8.h"
#include "import/credentials.h"

#include <ctype.h>

// cmd has no single quotes, so what stands between a pair of those is no sign of it.
static bool looks_like_cmd(Text text) {
    char quote = 0;
    for (size_t offset = 0; offset < text.length; offset++) {
        Text rest = text_slice(text, offset, text.length);
        char byte = text.bytes[offset];
        bool begins_comment = byte == '#' && (offset == 0 || isspace((unsigned char)text.bytes[offset - 1]));
        bool has_caret = text_starts_with(rest, TEXT(" ^\"")) || text_starts_with(rest, TEXT(" ^\n"));
        bool doubles_quotes = text_starts_with(rest, TEXT("{\"\"")) && offset + 3 < text.length &&
                              isalpha((unsigned char)rest.bytes[3]);
        if (!quote && (has_caret || text_starts_with(rest, TEXT("curl.exe \""))))
            return true;
        if (quote == '"' && (doubles_quotes || text_starts_with(rest, TEXT("\"^"))))
            return true;

        if (byte == '\\' && quote != '\'')
            offset++;
        else if (!quote && begins_comment)
            quote = '\n';
        else if (!quote && (byte == '"' || byte == '\''))
            quote = byte;
        else if (byte == quote)
            quote = 0;
    }
    return false;
}

void shell_start(Shell *shell, Import *import, const ImportInput *input, Buffer *error) {
    *shell = (Shell){import, input, error, looks_like_cmd(input->text), .line = 1};
}

static void command_free(ShellCommand *command) {
    LIST_FREE(&command->words);
    buffer_free(&command->comment);
    *command = (ShellCommand){0};
}

void shell_free(Shell *shell) {
    command_free(&shell->command);
    table_free(&shell->variables);
}

char shell_peek(const Shell *shell, size_t ahead) {
    Text text = shell->input->text;
    if (shell->offset + ahead >= text.length)
        return '\0';
    return text.bytes[shell->offset + ahead];
}

bool shell_at_end(const Shell *shell) {
    return shell->offset >= shell->input->text.length;
}

char shell_take(Shell *shell) {
    char byte = shell_peek(shell, 0);
    if (!shell_at_end(shell))
        shell->offset++;
    if (byte == '\n')
        shell->line++;
    return byte;
}

bool shell_accept(Shell *shell, const char *text) {
    Text source = shell->input->text;
    if (!text_starts_with(text_slice(source, shell->offset, source.length), text_of(text)))
        return false;
    for (; *text; text++)
        shell_take(shell);
    return true;
}

Text shell_take_line(Shell *shell) {
    size_t start = shell->offset;
    while (!shell_at_end(shell) && shell_peek(shell, 0) != '\n')
        shell_take(shell);
    return text_slice(shell->input->text, start, shell->offset);
}

void shell_begin_word(Shell *shell) {
    if (!shell->in_word)
        shell->word_line = shell->line;
    shell->in_word = true;
}

void shell_add_byte(Shell *shell, char byte) {
    shell_begin_word(shell);
    template_add_text(&shell->import->arena, &shell->word, (Text){&byte, 1});
}

void shell_add_variable(Shell *shell, Text name) {
    shell_begin_word(shell);
    const char *identifier = table_get(&shell->variables, name);
    if (!identifier)
        identifier = import_environment_variable(shell->import, name);
    template_add_code(&shell->import->arena, &shell->word, text_of(identifier));
}

void shell_end_word(Shell *shell) {
    if (shell->in_word)
        shell->import->arena.failed |=
            !LIST_PUSH(&shell->command.words, (ShellWord){shell->word, shell->word_line});
    shell->word = (Template){0};
    shell->in_word = false;
}

bool shell_accept_joint(Shell *shell) {
    if (shell_accept(shell, "||"))
        shell->joint = 'o';
    else if (shell_accept(shell, "&&"))
        shell->joint = 'a';
    else if (shell_accept(shell, "|"))
        shell->joint = '|';
    else if (shell_accept(shell, "&") || shell_accept(shell, "\n") ||
             (!shell->is_cmd && shell_accept(shell, ";")))
        shell->joint = ';';
    else
        return false;
    return true;
}

void shell_mark_unsupported(Shell *shell, size_t start, const char *reason) {
    if (shell->command.unsupported)
        return;
    shell->command.unsupported = reason;
    shell->command.unsupported_source = text_slice(shell->input->text, start, shell->offset);
}

bool shell_fail(Shell *shell, size_t offset, const char *cause) {
    Position position = position_at(shell->input->text, offset);
    return fail_with(shell->error, "%s:%u:%u: %s", shell->input->path, position.line, position.column, cause);
}

// Whether the line is what a manual shows below a command with a prompt.
static bool is_at_output(const Shell *shell) {
    Text text = shell->input->text;
    size_t start = shell->offset;
    while (start > 0 && (text.bytes[start - 1] == ' ' || text.bytes[start - 1] == '\t'))
        start--;
    bool begins_line = start > 0 && text.bytes[start - 1] == '\n';
    return shell->has_prompt && shell->joint == ';' && begins_line &&
           !text_starts_with(text_slice(text, shell->offset, text.length), TEXT("curl "));
}

// Also what manuals put around a command: a prompt, its output, and the fences of Markdown.
static void skip_to_command(Shell *shell) {
    while (!shell_at_end(shell)) {
        if (shell_accept(shell, "#!") || shell_accept(shell, "```")) {
            shell_take_line(shell);
            shell->has_prompt = false;
        } else if (shell_accept(shell, "#") || shell_accept(shell, "REM ") || shell_accept(shell, "::")) {
            buffer_add(&shell->command.comment, text_trim(shell_take_line(shell)));
            buffer_add_byte(&shell->command.comment, '\n');
        } else if (shell_peek(shell, 0) == '\n' && shell->resume_offset > shell->offset) {
            shell->offset = shell->resume_offset;
            shell->line = shell->resume_line;
        } else if (isspace((unsigned char)shell_peek(shell, 0))) {
            shell_take(shell);
        } else if (shell_accept(shell, "$ ") || shell_accept(shell, "% ")) {
            shell->has_prompt = true;
        } else if (is_at_output(shell)) {
            shell_take_line(shell);
        } else {
            return;
        }
    }
}

bool shell_next(Shell *shell) {
    command_free(&shell->command);
    ShellCommand *command = &shell->command;
    while (command->words.count == 0 && !shell->import->arena.failed) {
        skip_to_command(shell);
        if (shell_at_end(shell))
            return true;
        command->line = shell->line;
        command->is_piped = shell->joint == '|';
        command->is_fallback = shell->joint == 'o';

        size_t start = shell->offset;
        if (!(shell->is_cmd ? shell_read_cmd(shell) : shell_read_bash(shell)))
            return false;
        shell_end_word(shell);
        command->source = text_trim(text_slice(shell->input->text, start, shell->offset));

        // The end of a line is left for skip_to_command, which knows of here-documents.
        shell->joint = ';';
        if (shell_peek(shell, 0) != '\n')
            shell_accept_joint(shell);
    }
    return true;
}

static bool split_assignment(Shell *shell, Template word, Text *name, Text *value) {
    Template before;
    Template after;
    return template_cut(&shell->import->arena, word, '=', &before, &after) &&
           template_is_literal(before, name) && shell_word_is_made_of(*name, "_") &&
           template_is_literal(after, value) && utf8_valid_length(*value) == value->length &&
           !memchr(value->bytes, '\0', value->length);
}

bool shell_assign(Shell *shell) {
    Import *import = shell->import;
    const ShellCommand *command = &shell->command;
    Text first = literal_or_empty(command->words.items[0].text);
    size_t start = text_is(first, "export") || (shell->is_cmd && text_is(first, "set")) ? 1 : 0;

    Text name;
    Text value;
    for (size_t index = start; index < command->words.count; index++)
        if (!split_assignment(shell, command->words.items[index].text, &name, &value))
            return false;

    for (size_t index = start; index < command->words.count; index++) {
        split_assignment(shell, command->words.items[index].text, &name, &value);
        const char *identifier = import_fresh_name(import, name);
        import_set_variable(import, &import->suite, identifier, (Data){DATA_STRING, .text = value},
                            is_credential(name, NAME_OF_SETTING, value));
        import->arena.failed |= !table_put(&shell->variables, name, (void *)identifier);
    }
    return true;
}
