#include "report/shell_word.h"

#include "base/utf8.h"
#include "report/escape.h"

#include <ctype.h>

// Inside single quotes. Bytes that a report cannot show are left to printf.
static void add_quoted(Buffer *out, Text word) {
    for (size_t offset = 0; offset < word.length;) {
        size_t start = offset;
        uint32_t character = utf8_next(word, &offset);
        if (character == '\'') {
            buffer_add_string(out, "'\\''");
        } else if (character != '\n' && (character_is_control(character) || character == UTF8_REPLACEMENT)) {
            buffer_add_string(out, "'\"$(printf '");
            for (size_t index = start; index < offset; index++)
                buffer_printf(out, "\\%03o", (unsigned char)word.bytes[index]);
            buffer_add_string(out, "')\"'");
        } else {
            buffer_add_character(out, character);
        }
    }
}

void buffer_add_shell_word(Buffer *out, const char *word) {
    bool plain = *word != '\0';
    for (const char *next = word; *next && plain; next++)
        plain = isalnum((unsigned char)*next) || strchr("_-+=./:,@%", *next);
    buffer_add_string(out, plain ? "" : "'");
    add_quoted(out, text_of(word));
    buffer_add_string(out, plain ? "" : "'");
}
