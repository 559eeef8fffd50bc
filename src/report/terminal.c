#include "report/terminal.h"

#include "base/utf8.h"
#include "report/escape.h"

#include <stdlib.h>
#include <unistd.h>
#include <utf8proc.h>

// In characters: how much of a long source line is shown, and how much of that is before the caret.
enum { EXCERPT_LENGTH = 160, EXCERPT_LEAD = 60 };

bool color_wanted(ColorChoice choice, int descriptor) {
    if (choice != COLOR_AUTO) {
        return choice == COLOR_ALWAYS;
    }
    const char *no_color = getenv("NO_COLOR");
    return (!no_color || !*no_color) && isatty(descriptor);
}

void buffer_add_ink(Buffer *out, Ink ink, bool color) {
    static const char *const codes[] = {
        [INK_RED] = "\x1b[31m", [INK_GREEN] = "\x1b[32m", [INK_YELLOW] = "\x1b[33m", [INK_CYAN] = "\x1b[36m",
        [INK_BOLD] = "\x1b[1m", [INK_DIM] = "\x1b[2m",    [INK_PLAIN] = "\x1b[0m",
    };
    if (color) {
        buffer_add_string(out, codes[ink]);
    }
}

void buffer_add_inked(Buffer *out, const char *string, Ink ink, bool color) {
    buffer_add_ink(out, ink, color);
    buffer_add_string(out, string);
    buffer_add_ink(out, INK_PLAIN, color);
}

void buffer_add_safe(Buffer *out, Text text) {
    buffer_add_escaped(out, text, escape_for_terminal);
}

void buffer_add_safe_lines(Buffer *out, const char *prefix, Text text) {
    Text rest = lines_start(text);
    for (Text line; lines_next(&rest, &line);) {
        buffer_add_string(out, prefix);
        buffer_add_safe(out, line);
        buffer_add_byte(out, '\n');
    }
}

static size_t next_width(Text text, size_t *offset) {
    return (size_t)utf8proc_charwidth((utf8proc_int32_t)utf8_next(text, offset));
}

static size_t text_columns(Text text) {
    size_t columns = 0;
    for (size_t offset = 0; offset < text.length;) {
        columns += next_width(text, &offset);
    }
    return columns;
}

Text text_fit_columns(Text text, size_t columns) {
    size_t end = 0;
    for (size_t offset = 0, used = 0; offset < text.length; end = offset) {
        used += next_width(text, &offset);
        if (used > columns) {
            break;
        }
    }
    return text_slice(text, 0, end);
}

// The offset that lies `count` characters on, or the end of the text.
static size_t skip_characters(Text text, size_t offset, size_t count) {
    for (; count > 0 && offset < text.length; count--) {
        (void)utf8_next(text, &offset);
    }
    return offset;
}

// A tab's width depends on where it lands, which would move the source away from its caret.
static bool escape_for_excerpt(Buffer *out, uint32_t character) {
    if (character == '\t') {
        buffer_add_string(out, "    ");
        return true;
    }
    return escape_for_terminal(out, character);
}

void buffer_add_source_excerpt(Buffer *out, const char *prefix, Text line, Position position, bool color) {
    size_t before = position.column ? position.column - 1 : 0;
    bool is_long = skip_characters(line, 0, EXCERPT_LENGTH) < line.length;
    size_t start = is_long && before > EXCERPT_LEAD ? skip_characters(line, 0, before - EXCERPT_LEAD) : 0;
    size_t caret = skip_characters(line, 0, before);
    size_t end = skip_characters(line, start, EXCERPT_LENGTH);

    buffer_add_string(out, prefix);
    buffer_add_ink(out, INK_DIM, color);
    size_t gutter_start = out->length;
    buffer_printf(out, "%u | ", position.line);
    size_t gutter_width = out->length - gutter_start;
    buffer_add_ink(out, INK_PLAIN, color);

    size_t source_start = out->length;
    buffer_add_string(out, start > 0 ? "…" : "");
    buffer_add_escaped(out, text_slice(line, start, caret), escape_for_excerpt);
    size_t indent = gutter_width + text_columns(text_slice(buffer_text(out), source_start, out->length));
    buffer_add_escaped(out, text_slice(line, caret, end), escape_for_excerpt);
    buffer_add_string(out, end < line.length ? "…\n" : "\n");

    buffer_add_string(out, prefix);
    buffer_add_repeated(out, ' ', indent);
    buffer_add_inked(out, "^", INK_RED, color);
    buffer_add_byte(out, '\n');
}
