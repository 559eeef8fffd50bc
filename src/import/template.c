// The templates of import/script.h.
#include "import/script.h"

static void add_piece(Arena *arena, Template *template, Text text, bool is_code) {
    if (template->count == template->capacity) {
        size_t capacity = template->capacity * 2 + 2;
        TemplatePiece *pieces = ARENA_NEW(arena, TemplatePiece, capacity);
        if (!pieces)
            return;
        if (template->count > 0)
            memcpy(pieces, template->pieces, template->count * sizeof(TemplatePiece));
        template->pieces = pieces;
        template->capacity = capacity;
    }
    Text copy = arena_text(arena, text);
    if (!copy.bytes)
        return;
    template->pieces[template->count++] = (TemplatePiece){copy, is_code};
    template->room = 0;
}

void template_add_text(Arena *arena, Template *template, Text text) {
    if (text.length == 0)
        return;
    if (template->count == 0 || template->pieces[template->count - 1].is_code) {
        add_piece(arena, template, text, false);
        return;
    }

    // The piece doubles when it is full, so that adding a byte at a time is not quadratic.
    Text *last = &template->pieces[template->count - 1].text;
    size_t length = last->length + text.length;
    if (text.length > template->room) {
        char *bytes = arena_allocate(arena, length * 2 + 1, 1);
        if (!bytes)
            return;
        memcpy(bytes, last->bytes, last->length);
        last->bytes = bytes;
        template->room = length * 2 - last->length;
    }
    memcpy((char *)last->bytes + last->length, text.bytes, text.length);
    last->length = length;
    template->room -= text.length;
}

void template_add_code(Arena *arena, Template *template, Text expression) {
    add_piece(arena, template, expression, true);
}

void template_add_template(Arena *arena, Template *template, Template more) {
    for (size_t index = 0; index < more.count; index++) {
        if (more.pieces[index].is_code)
            template_add_code(arena, template, more.pieces[index].text);
        else
            template_add_text(arena, template, more.pieces[index].text);
    }
}

Template template_of_text(Arena *arena, Text text) {
    Template template = {0};
    template_add_text(arena, &template, text);
    return template;
}

bool template_is_literal(Template template, Text *text) {
    if (template.count > 1 || (template.count == 1 && template.pieces[0].is_code))
        return false;
    *text = template.count == 0 ? TEXT("") : template.pieces[0].text;
    return true;
}

Text literal_or_empty(Template template) {
    Text text = TEXT("");
    (void)template_is_literal(template, &text);
    return text;
}

// All from that offset of that piece on.
static Template rest_from(Arena *arena, Template template, size_t piece, size_t offset) {
    Text first = template.pieces[piece].text;
    Template rest = template_of_text(arena, text_slice(first, offset, first.length));
    template_add_template(arena, &rest, (Template){template.pieces + piece + 1, template.count - piece - 1});
    return rest;
}

bool template_cut(Arena *arena, Template template, char separator, Template *before, Template *after) {
    for (size_t index = 0; index < template.count; index++) {
        TemplatePiece piece = template.pieces[index];
        size_t offset = piece.is_code ? TEXT_NOT_FOUND : text_find(piece.text, (Text){&separator, 1});
        if (offset == TEXT_NOT_FOUND)
            continue;
        *before = (Template){0};
        template_add_template(arena, before, (Template){template.pieces, index});
        template_add_text(arena, before, text_slice(piece.text, 0, offset));
        *after = rest_from(arena, template, index, offset + 1);
        return true;
    }
    *before = template;
    *after = (Template){0};
    return false;
}

bool template_take_prefix(Arena *arena, Template *template, const char *prefix) {
    if (template->count == 0 || template->pieces[0].is_code ||
        !text_starts_with(template->pieces[0].text, text_of(prefix)))
        return false;
    *template = rest_from(arena, *template, 0, strlen(prefix));
    return true;
}
