// The statements of import/script.h.
#include "import/script.h"

#include "base/utf8.h"
#include "import/credentials.h"

void script_indent(Script *script) {
    buffer_add_repeated(&script->text, ' ', (size_t)script->depth * SCRIPT_INDENT);
}

__attribute__((format(printf, 2, 0))) static void add_line(Script *script, const char *format,
                                                           va_list arguments) {
    script_indent(script);
    buffer_vprintf(&script->text, format, arguments);
    buffer_add_byte(&script->text, '\n');
}

void script_line(Script *script, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_line(script, format, arguments);
    va_end(arguments);
}

void script_open(Script *script, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_line(script, format, arguments);
    va_end(arguments);
    script->depth++;
}

void script_close(Script *script, const char *line) {
    if (text_ends_with(buffer_text(&script->text), TEXT("\n\n")))
        buffer_truncate(&script->text, script->text.length - 1);
    script->depth--;
    script_line(script, "%s", line);
}

void script_blank_line(Script *script) {
    Text text = buffer_text(&script->text);
    if (text.length > 0 && !text_ends_with(text, TEXT("\n\n")) && !text_ends_with(text, TEXT("{\n")))
        buffer_add_byte(&script->text, '\n');
}

static void add_comment_line(Script *script, const char *marker, Text line) {
    Buffer *out = &script->text;
    script_indent(script);
    buffer_add_string(out, marker);

    Buffer visible = {0};
    for (size_t offset = 0; offset < line.length;) {
        uint32_t character = utf8_next(line, &offset);
        buffer_add_character(&visible, character_is_invisible(character) ? ' ' : character);
    }
    Text trimmed = text_trim(buffer_text(&visible));
    bool could_annotate = strcmp(marker, "//") != 0 && text_starts_with(trimmed, TEXT("@"));
    if (could_annotate) {
        buffer_printf(out, " \"%.*s\"", TEXT_ARGUMENTS(trimmed));
    } else if (trimmed.length > 0) {
        buffer_add_byte(out, ' ');
        buffer_add(out, (Text){visible.bytes, (size_t)(trimmed.bytes - visible.bytes) + trimmed.length});
    }
    buffer_add_byte(out, '\n');
    out->failed |= visible.failed;
    buffer_free(&visible);
}

void script_comment(Script *script, const char *marker, Text text) {
    while (text_ends_with(text, TEXT("\n")))
        text.length--;
    if (text.length == 0)
        return;
    for (Text line; text_split(&text, '\n', &line);)
        add_comment_line(script, marker, line);
}

void script_masked_comment(Script *script, Import *import, Text text) {
    Buffer masked = {0};
    buffer_add_masked(&masked, import, text);
    script_comment(script, "//", buffer_text(&masked));
    script->text.failed |= masked.failed;
    buffer_free(&masked);
}

void script_not_imported(Script *script, Import *import, const ImportInput *input, uint32_t line, Text source,
                         const char *reason) {
    script_masked_comment(script, import, source);
    if (holds_credential(import, text_of(reason), KNOWN_BY_VALUE))
        reason = without_credentials(import, text_of(reason)).bytes;
    const char *message = code_printf(import, "not imported: %s", reason);
    script_line(script, "fail(%s);", code_of_text(import, text_of(message)));
    import_add_gap(import, input->path, line, reason);
}
