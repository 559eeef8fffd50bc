// The expressions of import/script.h.
#include "import/script.h"

#include "base/number.h"
#include "base/utf8.h"
#include "lang/syntax/lexer.h"

#include <ctype.h>
#include <utf8proc.h>

enum { LONGEST_IDENTIFIER = 60 };

bool character_is_invisible(uint32_t character) {
    bool is_control = character < ' ' || (character >= 0x7F && character <= 0x9F);
    bool breaks_or_turns_the_line =
        (character >= 0x2028 && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
    return is_control || breaks_or_turns_the_line || character == 0xFEFF;
}

static bool has_invisible(Text text, bool allows_layout) {
    for (size_t offset = 0; offset < text.length;) {
        uint32_t character = utf8_next(text, &offset);
        bool is_layout = character == '\n' || character == '\t';
        if (character_is_invisible(character) && !(allows_layout && is_layout))
            return true;
    }
    return false;
}

static bool has(Text text, const char *part) {
    return text_find(text, text_of(part)) != TEXT_NOT_FOUND;
}

void buffer_add_escaped_literal(Buffer *out, Text text) {
    buffer_add_byte(out, '"');
    for (size_t offset = 0; offset < text.length;) {
        uint32_t character = utf8_next(text, &offset);
        if (character == '"' || character == '\\')
            buffer_printf(out, "\\%c", (char)character);
        else if (character == '\n')
            buffer_add_string(out, "\\n");
        else if (character == '\r')
            buffer_add_string(out, "\\r");
        else if (character == '\t')
            buffer_add_string(out, "\\t");
        else if (character_is_invisible(character))
            buffer_printf(out, "\\u%04x", character);
        else
            buffer_add_character(out, character);
    }
    buffer_add_byte(out, '"');
}

void buffer_add_string_literal(Buffer *out, Text text) {
    bool needs_escapes = has(text, "\"") || has(text, "\\");
    if (!needs_escapes || has(text, "\"#") || has_invisible(text, false)) {
        buffer_add_escaped_literal(out, text);
        return;
    }
    buffer_add_string(out, "#\"");
    buffer_add(out, text);
    buffer_add_string(out, "\"#");
}

// Between backticks there are no escapes but for a backtick and `${`. Anything else that cannot stand there
// is interpolated as a string.
static void add_template_text(Buffer *out, Text text, bool is_first, bool is_last, bool may_span_lines) {
    for (size_t offset = 0; offset < text.length;) {
        size_t start = offset;
        uint32_t character = utf8_next(text, &offset);
        // A line break right after the opening backtick would be dropped.
        bool is_layout = character == '\t' || (character == '\n' && !(is_first && start == 0));
        bool is_hidden = character_is_invisible(character) && !(may_span_lines && is_layout);
        bool begins_code = character == '$' && offset < text.length && text.bytes[offset] == '{';

        // Backslashes just before an interpolation would escape it, so they go into one of their own.
        if (character == '\\') {
            while (offset < text.length && text.bytes[offset] == '\\')
                offset++;
            is_hidden =
                offset < text.length ? character_is_invisible(utf8_next(text, &(size_t){offset})) : !is_last;
            is_hidden &= !(may_span_lines && offset < text.length && text.bytes[offset] == '\n');
        }

        if (is_hidden) {
            buffer_add_string(out, "${");
            buffer_add_escaped_literal(out, text_slice(text, start, offset));
            buffer_add_byte(out, '}');
        } else if (character == '`') {
            buffer_add_string(out, "``");
        } else {
            buffer_add_string(out, begins_code ? "\\" : "");
            buffer_add(out, text_slice(text, start, offset));
        }
    }
}

void buffer_add_template(Buffer *out, Template template, bool may_span_lines) {
    Text text;
    if (template_is_literal(template, &text)) {
        bool has_lines = has(text_trim(text), "\n");
        if (!may_span_lines || !has_lines || has_invisible(text, true)) {
            buffer_add_string_literal(out, text);
            return;
        }
    }

    buffer_add_byte(out, '`');
    for (size_t index = 0; index < template.count; index++) {
        TemplatePiece piece = template.pieces[index];
        if (piece.is_code)
            buffer_printf(out, "${%.*s}", TEXT_ARGUMENTS(piece.text));
        else
            add_template_text(out, piece.text, index == 0, index + 1 == template.count, may_span_lines);
    }
    buffer_add_byte(out, '`');
}

void buffer_add_template_value(Buffer *out, Template template) {
    if (template.count == 1 && template.pieces[0].is_code)
        buffer_add(out, template.pieces[0].text);
    else
        buffer_add_template(out, template, false);
}

bool is_identifier(Text word) {
    return word_kind(word) == TOKEN_NAME && !text_is(word, "global");
}

void buffer_add_map_key(Buffer *out, Text key) {
    if (is_identifier(key))
        buffer_add(out, key);
    else
        buffer_add_escaped_literal(out, key);
}

void buffer_add_member_access(Buffer *out, Text key) {
    if (is_identifier(key)) {
        buffer_printf(out, ".%.*s", TEXT_ARGUMENTS(key));
        return;
    }
    buffer_add_byte(out, '[');
    buffer_add_escaped_literal(out, key);
    buffer_add_byte(out, ']');
}

// "Größe" is "Grosse". A few Latin letters are not made of a plain one and a mark.
static void add_unaccented(Buffer *out, Text text) {
    static const char *const spellings[][2] = {{"ß", "ss"}, {"æ", "ae"}, {"Æ", "Ae"}, {"œ", "oe"},
                                               {"Œ", "Oe"}, {"ø", "o"},  {"Ø", "O"},  {"ł", "l"},
                                               {"Ł", "L"},  {"đ", "d"},  {"Đ", "D"},  {"ı", "i"}};
    utf8proc_uint8_t *stripped = NULL;
    utf8proc_ssize_t length =
        utf8proc_map((const utf8proc_uint8_t *)text.bytes, (utf8proc_ssize_t)text.length, &stripped,
                     UTF8PROC_DECOMPOSE | UTF8PROC_STRIPMARK);
    if (length >= 0)
        text = (Text){(const char *)stripped, (size_t)length};
    for (size_t offset = 0; offset < text.length;) {
        size_t start = offset;
        utf8_next(text, &offset);
        Text letter = text_slice(text, start, offset);
        for (size_t index = 0; letter.length > 1 && index < COUNT_OF(spellings); index++)
            if (text_is(letter, spellings[index][0]))
                letter = text_of(spellings[index][1]);
        buffer_add(out, letter);
    }
    free(stripped);
}

bool has_latin_letter(Text name) {
    Buffer plain = {0};
    add_unaccented(&plain, name);
    bool has_letter = false;
    for (size_t index = 0; index < plain.length; index++)
        has_letter |= isalpha((unsigned char)plain.bytes[index]) != 0;
    buffer_free(&plain);
    return has_letter;
}

void buffer_add_identifier(Buffer *out, Text written) {
    Buffer plain = {0};
    add_unaccented(&plain, written);
    Text name = buffer_text(&plain);

    size_t start = out->length;
    bool word_ended = false;
    for (size_t index = 0; index < name.length && out->length - start < LONGEST_IDENTIFIER; index++) {
        const unsigned char *at = (const unsigned char *)name.bytes + index;
        if (!isalnum(*at)) {
            word_ended = true;
            continue;
        }

        bool lower_follows = index + 1 < name.length && islower(at[1]);
        bool is_hump = index > 0 && isupper(*at) && (islower(at[-1]) || lower_follows);
        if (out->length == start && isdigit(*at))
            buffer_add_string(out, "n");
        else if (out->length > start && (word_ended || is_hump))
            buffer_add_byte(out, '_');
        buffer_add_byte(out, (char)tolower(*at));
        word_ended = false;
    }

    if (out->length == start)
        buffer_add_string(out, "unnamed");
    else if (!is_identifier(text_slice(buffer_text(out), start, out->length)))
        buffer_add_string(out, "_value");
    out->failed |= plain.failed;
    buffer_free(&plain);
}

static size_t item_count(const Data *value) {
    if (value->type == DATA_ARRAY)
        return value->array.count;
    return value->type == DATA_TABLE ? value->table.count : 0;
}

// What is left of `room` columns once the value is on a line; negative as soon as it does not fit.
static int64_t room_after(const Data *value, int64_t room) {
    enum { SCALAR_WIDTH = 6, PUNCTUATION_WIDTH = 4 };
    if (value->type == DATA_STRING)
        return room - (int64_t)value->text.length - PUNCTUATION_WIDTH;
    room -= SCALAR_WIDTH;
    for (size_t index = 0; index < item_count(value) && room >= 0; index++) {
        if (value->type == DATA_ARRAY) {
            room = room_after(&value->array.items[index], room);
            continue;
        }
        const DataMember *member = &value->table.members[index];
        room = room_after(&member->value, room - (int64_t)member->key.length - 2);
    }
    return room;
}

static void add_line_break(Buffer *out, int depth) {
    buffer_add_byte(out, '\n');
    buffer_add_repeated(out, ' ', (size_t)depth * SCRIPT_INDENT);
}

bool find_last_members(const Data *table, Table *members) {
    for (size_t index = 0; index < table->table.count; index++)
        if (!table_put(members, table->table.members[index].key, &table->table.members[index]))
            return false;
    return true;
}

static void add_container(Buffer *out, const Data *value, int depth) {
    bool is_map = value->type == DATA_TABLE;
    size_t count = item_count(value);
    bool spans_lines = count > 0 && room_after(value, SCRIPT_WIDTH * 3 / 4 - depth * SCRIPT_INDENT) < 0;
    const char *padding = is_map && count > 0 ? " " : "";

    // A script may not repeat a key, and in data the last one counts.
    Table last_members = {0};
    out->failed |= is_map && !find_last_members(value, &last_members);

    buffer_add_string(out, is_map ? "#{" : "[");
    const char *separator = padding;
    for (size_t index = 0; index < count; index++) {
        const DataMember *member = is_map ? &value->table.members[index] : NULL;
        if (member && table_get(&last_members, member->key) != member)
            continue;
        if (spans_lines)
            add_line_break(out, depth + 1);
        else
            buffer_add_string(out, separator);
        if (member) {
            buffer_add_map_key(out, member->key);
            buffer_add_string(out, ": ");
        }
        buffer_add_data_literal(out, member ? &member->value : &value->array.items[index], depth + 1);
        buffer_add_string(out, spans_lines ? "," : "");
        separator = ", ";
    }
    if (spans_lines)
        add_line_break(out, depth);
    else
        buffer_add_string(out, padding);
    buffer_add_string(out, is_map ? "}" : "]");
    table_free(&last_members);
}

void buffer_add_data_literal(Buffer *out, const Data *value, int depth) {
    switch (value->type) {
    case DATA_NULL:
        buffer_add_string(out, "()");
        break;
    case DATA_BOOL:
        buffer_add_string(out, value->boolean ? "true" : "false");
        break;
    case DATA_INTEGER:
        buffer_add_integer(out, value->integer);
        break;
    case DATA_BIG_INTEGER:
        buffer_printf(out, "parse_json(\"%s\")", value->text.bytes);
        break;
    case DATA_FLOAT:
        buffer_add_float(out, value->number, FLOAT_GENERAL);
        break;
    case DATA_STRING:
        buffer_add_string_literal(out, value->text);
        break;
    case DATA_ARRAY:
    case DATA_TABLE:
        add_container(out, value, depth);
        break;
    }
}
