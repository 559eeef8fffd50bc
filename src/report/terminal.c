#include "report/terminal.h"

#include "base/utf8.h"
#include "report/escape.h"

#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8proc.h>

// In columns: the most and the least of a long source line that is shown.
enum { WIDEST_EXCERPT = 160, NARROWEST_EXCERPT = 16 };

bool color_wanted(ColorChoice choice, int descriptor) {
    if (choice != COLOR_AUTO)
        return choice == COLOR_ALWAYS;
    const char *no_color = getenv("NO_COLOR");
    return (!no_color || !*no_color) && isatty(descriptor);
}

size_t terminal_columns(int descriptor) {
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

void buffer_add_ink(Buffer *out, Ink ink, bool color) {
    static const char *const codes[] = {
        [INK_RED] = "\x1b[31m", [INK_GREEN] = "\x1b[32m", [INK_YELLOW] = "\x1b[33m", [INK_CYAN] = "\x1b[36m",
        [INK_BOLD] = "\x1b[1m", [INK_DIM] = "\x1b[2m",    [INK_PLAIN] = "\x1b[0m",
    };
    if (color)
        buffer_add_string(out, codes[ink]);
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

size_t text_columns(Text text) {
    size_t columns = 0;
    for (size_t offset = 0; offset < text.length;)
        columns += next_width(text, &offset);
    return columns;
}

Text text_fit_columns(Text text, size_t columns) {
    size_t end = 0;
    for (size_t offset = 0, used = 0; offset < text.length; end = offset) {
        used += next_width(text, &offset);
        if (used > columns)
            break;
    }
    return text_slice(text, 0, end);
}

Text text_take_row(Text *line, size_t columns) {
    size_t end = text_fit_columns(*line, columns).length;
    while (end > 0 && end < line->length && line->bytes[end] != ' ')
        end--;
    Text row = text_trim(text_slice(*line, 0, end)).length ? text_slice(*line, 0, end) : *line;
    *line = text_slice(*line, row.length + 1, line->length);
    return row;
}

// The offset that lies `count` characters on, or the end of the text.
static size_t skip_characters(Text text, size_t offset, size_t count) {
    for (; count > 0 && offset < text.length; count--)
        (void)utf8_next(text, &offset);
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

// Drops characters from the start of well-formed text until it fits.
static Text end_that_fits(Text text, size_t columns) {
    size_t offset = 0;
    for (size_t width = text_columns(text); width > columns;)
        width -= next_width(text, &offset);
    return text_slice(text, offset, text.length);
}

// Adds as much of the line as fits around the caret, and returns the columns that are before the caret.
static size_t add_around_caret(Buffer *out, Text before, Text after, size_t room) {
    size_t width_after = after.length ? text_columns(after) : 1; // the caret needs a column
    // What follows the caret matters more, and gets up to five eighths of the room.
    size_t lead = room - (width_after < room * 5 / 8 ? width_after : room * 5 / 8);
    size_t indent = text_columns(before);
    if (indent > lead) {
        before = end_that_fits(before, lead - 1);
        indent = text_columns(before) + 1;
        buffer_add_string(out, "…");
    }
    buffer_add_safe(out, before);
    bool cut = indent + width_after > room;
    buffer_add_safe(out, cut ? text_fit_columns(after, room - indent - 1) : after);
    buffer_add_string(out, cut ? "…\n" : "\n");
    return indent;
}

void buffer_add_fitted_excerpt(Buffer *out, const char *prefix, Text line, Position position, bool color,
                               size_t columns) {
    buffer_add_string(out, prefix);
    buffer_add_ink(out, INK_DIM, color);
    size_t gutter_start = out->length;
    buffer_printf(out, "%u | ", position.line);
    size_t gutter_width = out->length - gutter_start;
    buffer_add_ink(out, INK_PLAIN, color);

    size_t margin = strlen(prefix) + gutter_width;
    size_t room = WIDEST_EXCERPT;
    if (columns && columns < margin + room)
        room = columns > margin + NARROWEST_EXCERPT ? columns - margin : NARROWEST_EXCERPT;

    // The line is measured as it will be shown, with its tabs and control characters spelt out.
    size_t caret = skip_characters(line, 0, position.column ? position.column - 1 : 0);
    Buffer shown = {0};
    buffer_add_escaped(&shown, text_slice(line, 0, caret), escape_for_excerpt);
    size_t middle = shown.length;
    buffer_add_escaped(&shown, text_slice(line, caret, line.length), escape_for_excerpt);
    Text whole = buffer_text(&shown);
    size_t indent =
        add_around_caret(out, text_slice(whole, 0, middle), text_slice(whole, middle, whole.length), room);
    out->failed |= shown.failed;
    buffer_free(&shown);

    buffer_add_string(out, prefix);
    buffer_add_repeated(out, ' ', gutter_width + indent);
    buffer_add_inked(out, "^", INK_RED, color);
    buffer_add_byte(out, '\n');
}

void buffer_add_source_excerpt(Buffer *out, const char *prefix, Text line, Position position, bool color) {
    buffer_add_fitted_excerpt(out, prefix, line, position, color, 0);
}
