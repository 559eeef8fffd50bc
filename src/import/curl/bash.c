// The words of one command, by the rules of bash.
#include "import/curl/shell.h"

#include "base/utf8.h"

#include <ctype.h>

static bool is_name_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

static Text take_name(Shell *shell) {
    size_t start = shell->offset;
    while (is_name_byte(shell_peek(shell, 0)))
        shell_take(shell);
    return text_slice(shell->input->text, start, shell->offset);
}

// Skips to the bracket or backtick that closes the one just taken.
static bool skip_substitution(Shell *shell, size_t start, char opening, char closing, const char *reason) {
    for (size_t depth = 1; depth > 0;) {
        if (shell_at_end(shell))
            return shell_fail(shell, start, "this substitution is not closed");
        char byte = shell_take(shell);
        if (byte == '\\')
            shell_take(shell);
        else if (byte == closing)
            depth--;
        else if (byte == opening)
            depth++;
    }
    shell_begin_word(shell);
    shell_mark_unsupported(shell, start, reason);
    return true;
}

// At a `$` or a backtick.
static bool read_expansion(Shell *shell) {
    size_t start = shell->offset;
    if (shell_accept(shell, "`"))
        return skip_substitution(shell, start, '`', '`', "a command substitution");
    if (shell_accept(shell, "$("))
        return skip_substitution(shell, start, '(', ')', "a command substitution");

    bool has_braces = shell_accept(shell, "${");
    if (!has_braces)
        shell_take(shell);
    char first = shell_peek(shell, 0);
    bool is_parameter = first != '\0' && (isdigit((unsigned char)first) || strchr("@*#?$!", first));
    Text name = is_parameter ? TEXT("") : take_name(shell);
    if (has_braces && (name.length == 0 || !shell_accept(shell, "}")))
        return skip_substitution(shell, start, '{', '}', "a parameter expansion");

    if (name.length > 0) {
        shell_add_variable(shell, name);
    } else if (is_parameter) {
        shell_take(shell);
        shell_begin_word(shell);
        shell_mark_unsupported(shell, start, "a parameter of the shell");
    } else {
        shell_add_byte(shell, '$');
    }
    return true;
}

// False if there is not even one digit.
static bool take_number(Shell *shell, int base, int most_digits, uint32_t *number) {
    *number = 0;
    int count = 0;
    for (; count < most_digits; count++) {
        int digit = hex_digit_value(shell_peek(shell, 0));
        if (digit < 0 || digit >= base)
            break;
        *number = (*number * (uint32_t)base) + (uint32_t)digit;
        shell_take(shell);
    }
    return count > 0;
}

static void add_character(Shell *shell, uint32_t character) {
    // Browsers write a character past U+FFFF as the two halves that JavaScript has.
    uint32_t low = 0;
    if (character >= 0xD800 && character < 0xDC00 && shell_accept(shell, "\\u") &&
        take_number(shell, 16, 4, &low))
        character = 0x10000 + ((character - 0xD800) << 10) + (low & 0x3FF);
    if (character > 0x10FFFF || (character >= 0xD800 && character <= 0xDFFF))
        character = UTF8_REPLACEMENT;

    char bytes[UTF8_MAX_BYTES];
    size_t length = utf8_encode(character, bytes);
    for (size_t index = 0; index < length; index++)
        shell_add_byte(shell, bytes[index]);
}

// Just after a backslash in `$'…'`.
static void read_c_escape(Shell *shell) {
    static const char letters[] = "abeEfnrtv\\'\"?";
    static const char bytes[] = "\a\b\033\033\f\n\r\t\v\\'\"?";

    uint32_t number = 0;
    if (take_number(shell, 8, 3, &number)) {
        shell_add_byte(shell, (char)number);
        return;
    }
    char letter = shell_take(shell);
    const char *simple = letter ? strchr(letters, letter) : NULL;
    if (simple) {
        shell_add_byte(shell, bytes[simple - letters]);
    } else if (letter == 'x' && take_number(shell, 16, 2, &number)) {
        shell_add_byte(shell, (char)number);
    } else if ((letter == 'u' || letter == 'U') && take_number(shell, 16, letter == 'u' ? 4 : 8, &number)) {
        add_character(shell, number);
    } else if (letter == 'c') {
        shell_add_byte(shell, (char)(shell_take(shell) & 0x1F));
    } else {
        shell_add_byte(shell, '\\');
        shell_add_byte(shell, letter);
    }
}

// One character, or one expansion, between double quotes or in a here-document.
static bool read_expanding(Shell *shell, const char *escapable) {
    char byte = shell_peek(shell, 0);
    char next = shell_peek(shell, 1);
    if (byte == '$' || byte == '`')
        return read_expansion(shell);
    if (shell_accept(shell, "\\\n"))
        return true;
    if (byte == '\\' && next && strchr(escapable, next))
        shell_take(shell);
    shell_add_byte(shell, shell_take(shell));
    return true;
}

static bool read_quoted(Shell *shell) {
    size_t start = shell->offset;
    bool has_c_escapes = shell_accept(shell, "$") && shell_peek(shell, 0) == '\'';
    char quote = shell_take(shell);
    shell_begin_word(shell);
    while (!shell_at_end(shell) && shell_peek(shell, 0) != quote) {
        if (quote == '"' && !read_expanding(shell, "$`\"\\"))
            return false;
        if (has_c_escapes && shell_accept(shell, "\\"))
            read_c_escape(shell);
        else if (quote == '\'')
            shell_add_byte(shell, shell_take(shell));
    }
    return shell_take(shell) == quote || shell_fail(shell, start, "this quote is not closed");
}

// Text that is copied from a page often has spaces after the backslash. PowerShell's backtick is taken too.
static bool accept_continuation(Shell *shell) {
    char mark = shell_peek(shell, 0);
    if (mark != '\\' && (mark != '`' || shell->in_word))
        return false;
    size_t length = 1;
    while (shell_peek(shell, length) == ' ' || shell_peek(shell, length) == '\t')
        length++;
    if (shell_peek(shell, length) != '\n' && shell_peek(shell, length) != '\0')
        return false;
    if (length > 1)
        shell_end_word(shell);
    for (size_t index = 0; index <= length; index++)
        shell_take(shell);

    // The prompt of a continued line.
    if (shell_peek(shell, 0) == '>' && shell_peek(shell, 1) == ' ' && strchr("- ", shell_peek(shell, 2)))
        shell_take(shell);
    return true;
}

static bool ends_word(const Shell *shell) {
    char byte = shell_peek(shell, 0);
    return shell_at_end(shell) || isspace((unsigned char)byte) || (byte && strchr(";&|<>", byte));
}

static bool read_word(Shell *shell) {
    while (!ends_word(shell)) {
        char byte = shell_peek(shell, 0);
        char quote = shell_peek(shell, byte == '$' ? 1 : 0);
        bool was_in_word = shell->in_word;
        if (accept_continuation(shell)) {
            if (!was_in_word || !shell->in_word)
                return true;
        } else if (quote == '\'' || quote == '"') {
            if (!read_quoted(shell))
                return false;
        } else if (byte == '$' || byte == '`') {
            if (!read_expansion(shell))
                return false;
        } else {
            shell_accept(shell, "\\");
            shell_add_byte(shell, shell_take(shell));
        }
    }
    return true;
}

static Template take_word(Shell *shell) {
    Template word = shell->word;
    shell->word = (Template){0};
    shell->in_word = false;
    return word;
}

static bool read_document_lines(Shell *shell, size_t start, Text end, bool expands, bool strips_tabs) {
    while (!shell_at_end(shell)) {
        while (strips_tabs && shell_accept(shell, "\t")) {
        }
        size_t line_start = shell->offset;
        if (text_equals(text_trim(shell_take_line(shell)), end))
            return true;

        shell->offset = line_start;
        while (!shell_at_end(shell) && shell_peek(shell, 0) != '\n') {
            if (!expands)
                shell_add_byte(shell, shell_take(shell));
            else if (!read_expanding(shell, "$`\\"))
                return false;
        }
        shell_add_byte(shell, shell_take(shell));
    }
    return shell_fail(shell, start, "this here-document has no end");
}

// Its lines are read now, and skipped once the line that names it has ended.
static bool read_here_document(Shell *shell, size_t start, bool strips_tabs) {
    Text written = text_slice(shell->input->text, start, shell->offset);
    bool expands = !memchr(written.bytes, '\'', written.length) &&
                   !memchr(written.bytes, '"', written.length) &&
                   !memchr(written.bytes, '\\', written.length);
    Text end;
    if (!template_is_literal(take_word(shell), &end) || shell->resume_offset > shell->offset)
        return shell_fail(shell, start, "cannot tell where this here-document ends");

    size_t offset = shell->offset;
    uint32_t line = shell->line;
    shell_take_line(shell);
    shell_take(shell);
    if (!read_document_lines(shell, start, end, expands, strips_tabs))
        return false;
    shell->resume_offset = shell->offset;
    shell->resume_line = shell->line;
    shell->offset = offset;
    shell->line = line;
    return true;
}

// Where output goes makes no difference to a request.
static bool read_redirection(Shell *shell) {
    size_t start = shell->offset;
    bool is_string = shell_accept(shell, "<<<");
    bool is_document = !is_string && shell_accept(shell, "<<");
    bool strips_tabs = is_document && shell_accept(shell, "-");
    bool is_file = !is_string && !is_document && shell_accept(shell, "<");
    bool is_input = is_string || is_document || is_file;
    while (!is_input && (shell_accept(shell, ">") || shell_accept(shell, "&"))) {
    }
    while (shell_accept(shell, " ")) {
    }
    if (!read_word(shell) || (is_document && !read_here_document(shell, start, strips_tabs)))
        return false;
    if (is_string)
        shell_add_byte(shell, '\n');

    Template target = take_word(shell);
    if (is_input) {
        shell->command.has_input = true;
        shell->command.input_is_file = is_file;
        shell->command.input = target;
    }
    return true;
}

// A manual's `<TOKEN>` is no redirection, though bash would take it for one.
static bool accept_placeholder(Shell *shell) {
    if (shell_peek(shell, 0) != '<')
        return false;
    size_t length = 1;
    while (is_name_byte(shell_peek(shell, length)) || shell_peek(shell, length) == '-')
        length++;
    if (length == 1 || shell_peek(shell, length) != '>')
        return false;
    for (size_t index = 0; index <= length; index++)
        shell_add_byte(shell, shell_take(shell));
    return true;
}

// Many manuals leave out the backslash before an indented option. No command begins so.
static bool accept_line_of_options(Shell *shell) {
    if (shell_peek(shell, 0) != '\n' || shell->resume_offset > shell->offset)
        return false;
    size_t length = 1;
    while (shell_peek(shell, length) == ' ' || shell_peek(shell, length) == '\t')
        length++;
    size_t letter = shell_peek(shell, length + 1) == '-' ? length + 2 : length + 1;
    if (length == 1 || shell_peek(shell, length) != '-' || !isalpha((unsigned char)shell_peek(shell, letter)))
        return false;
    shell_end_word(shell);
    shell_take(shell);
    return true;
}

bool shell_read_bash(Shell *shell) {
    while (!shell_at_end(shell)) {
        char byte = shell_peek(shell, 0);
        char next = shell_peek(shell, 1);
        bool names_output = !shell->in_word && (isdigit((unsigned char)byte) || byte == '&') && next == '>';
        if (accept_placeholder(shell) || accept_line_of_options(shell))
            continue;

        if (names_output || byte == '<' || byte == '>') {
            shell_end_word(shell);
            if (names_output)
                shell_take(shell);
            if (!read_redirection(shell))
                return false;
        } else if (byte == '\n' || byte == ';' || byte == '|' || byte == '&') {
            // The shell would cut an unquoted URL at its `&`, which nobody means.
            if (byte != '&' || !shell->in_word || !is_name_byte(next))
                return true;
            shell_add_byte(shell, shell_take(shell));
        } else if (isspace((unsigned char)byte)) {
            shell_end_word(shell);
            shell_take(shell);
        } else if (byte == '#' && !shell->in_word) {
            shell_take_line(shell);
        } else if (!read_word(shell)) {
            return false;
        }
    }
    return true;
}
