#include "session/showing.h"

#include "base/utf8.h"

enum { SNIFFED_BYTES = 2000 };

bool text_is_binary(Text text) {
    text = text_slice(text, 0, SNIFFED_BYTES);
    size_t unreadable = 0;
    for (size_t offset = 0; offset < text.length;) {
        uint32_t character = utf8_next(text, &offset);
        if (character == 0)
            return true;
        unreadable += character == UTF8_REPLACEMENT || character < '\t';
    }
    return unreadable > 1 + text.length / 10;
}

Text showing_keep(Showing *showing) {
    Text piece = buffer_text(&showing->piece);
    Buffer repaired = {0};
    if (utf8_valid_length(piece) < piece.length) {
        buffer_add_repaired(&repaired, piece);
        piece = buffer_text(&repaired);
    }
    Text kept = arena_text(showing->arena, piece);
    showing->arena->failed |= showing->piece.failed || repaired.failed;
    buffer_free(&repaired);
    buffer_clear(&showing->piece);
    return kept.bytes ? kept : TEXT("");
}

Text show_text(Showing *showing, Text text, TextKind kind) {
    secrets_mask(showing->secrets, text, kind, &showing->piece);
    return showing_keep(showing);
}

void showing_cut(Showing *showing, size_t limit, const char *mark) {
    if (showing->piece.length <= limit)
        return;
    buffer_truncate(&showing->piece, utf8_character_start(buffer_text(&showing->piece), limit));
    buffer_add_string(&showing->piece, mark);
}
