// The expressions of import/script.h that are kept in the import's arena.
#include "import/script.h"

#include "base/base64.h"
#include "base/utf8.h"
#include "import/credentials.h"

const char *code_of_buffer(Import *import, Buffer *buffer) {
    return or_empty(arena_take_buffer(&import->arena, buffer));
}

const char *code_of_bytes(Import *import, Text bytes) {
    Buffer encoded = {0};
    buffer_add_base64(&encoded, bytes);
    Template digits = template_of_text(&import->arena, text_of(code_of_buffer(import, &encoded)));
    if (holds_credential(import, bytes, KNOWN_BY_NAME_TOO))
        digits = hide_credential(import, TEXT("secret bytes"), digits);
    return code_printf(import, "base64_decode(%s)", code_of_string(import, digits));
}

const char *code_of_text(Import *import, Text text) {
    if (utf8_valid_length(text) < text.length)
        return code_of_bytes(import, text);
    Buffer code = {0};
    buffer_add_string_literal(&code, text);
    return code_of_buffer(import, &code);
}

const char *code_of_string(Import *import, Template template) {
    Buffer code = {0};
    buffer_add_template_value(&code, template);
    return code_of_buffer(import, &code);
}
