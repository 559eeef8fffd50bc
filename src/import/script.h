// Writes the text of a script. Whatever a name or a value holds, it comes out as text and never as code.
#pragma once

#include "import/import.h"

// Text with expressions in it, such as a URL with variables. `Template template = {0}` is empty.
typedef struct {
    Text text;
    bool is_code; // an expression; else literal text
} TemplatePiece;

typedef struct {
    TemplatePiece *pieces; // in an arena. No two of literal text are neighbours, and none is empty.
    size_t count;
    size_t capacity;
    size_t room; // spare bytes after the last piece's text
} Template;

// These copy their text. Only one of the copies of a Template may be added to.
void template_add_text(Arena *arena, Template *template, Text text);
void template_add_code(Arena *arena, Template *template, Text expression);
void template_add_template(Arena *arena, Template *template, Template more);
Template template_of_text(Arena *arena, Text text);
// Whether it has no expression. If so, `text` gets all of it.
bool template_is_literal(Template template, Text *text);
// That text, or "" if it has an expression.
Text literal_or_empty(Template template);
// Splits it at the first such byte of its literal text. If there is none, it is false and `before` is all of
// it.
bool template_cut(Arena *arena, Template template, char separator, Template *before, Template *after);
// Takes the prefix off, if its literal text begins so.
bool template_take_prefix(Arena *arena, Template *template, const char *prefix);

// For a string from an arena, whose lack of memory is checked later.
static inline const char *or_empty(const char *string) {
    return string ? string : "";
}

// Expressions. Text must be well-formed UTF-8.

// Whether it would hide in an editor, or disturb the text around it.
bool character_is_invisible(uint32_t character);
// "text", with only the escapes that TOML has too.
void buffer_add_escaped_literal(Buffer *out, Text text);
// "text", or #"text"# where that saves escapes. It is one line.
void buffer_add_string_literal(Buffer *out, Text text);
// A string literal, or `text ${code}`: always a string. With `may_span_lines`, line breaks stay as they are.
void buffer_add_template(Buffer *out, Template template, bool may_span_lines);
// The same, but an expression that is all of the template is written alone, and keeps its type.
void buffer_add_template_value(Buffer *out, Template template);
// A map's key, quoted if it needs to be.
void buffer_add_map_key(Buffer *out, Text key);
// `.key`, or `["key"]`.
void buffer_add_member_access(Buffer *out, Text key);
// The members of a table that count, by their keys: of two with one key, the last. False if memory runs out.
MUST_USE bool find_last_members(const Data *table, Table *members);
// On one line if it is short, else on several, which are indented from `depth`.
void buffer_add_data_literal(Buffer *out, const Data *value, int depth);

// Expressions in the import's arena.

// Any bytes, as a string if they are UTF-8 and else as a blob.
const char *code_of_text(Import *import, Text text);
// Bytes, as a blob. They go to `.env` whole if they hold a credential.
const char *code_of_bytes(Import *import, Text bytes);
// Frees the buffer.
const char *code_of_buffer(Import *import, Buffer *buffer);
// A string, or a variable that is known to hold one.
const char *code_of_string(Import *import, Template template);
// Never NULL.
#define code_printf(import, ...) or_empty(arena_printf(&(import)->arena, __VA_ARGS__))

// Whether a variable may have this name.
bool is_identifier(Text word);
// Any name as an identifier in snake case: "Get all users (v2)" is `get_all_users_v2`.
// Accents are left off.
void buffer_add_identifier(Buffer *out, Text written);
// If not, as in another alphabet, its identifier would say nothing.
bool has_latin_letter(Text name);

// Statements. `Script script = {0}` is empty; free its `text`.
typedef struct {
    Buffer text;
    int depth; // of indentation, at four spaces a level
} Script;

enum { SCRIPT_WIDTH = 100, SCRIPT_INDENT = 4 };

// Starts a line, which the caller goes on with in `text` and ends with '\n'.
void script_indent(Script *script);
// A whole line.
PRINTF_LIKE(2) void script_line(Script *script, const char *format, ...);
// A line that opens a block, such as "if done {", and one that closes it, such as "}".
PRINTF_LIKE(2) void script_open(Script *script, const char *format, ...);
void script_close(Script *script, const char *line);
// An empty line, unless there is one already or a block has just begun.
void script_blank_line(Script *script);
// Each line of the text after `marker`: "//", "///" or "//!". None can turn into an annotation such as
// `@skip`.
void script_comment(Script *script, const char *marker, Text text);
// A plain comment from the source, with its credentials masked.
void script_masked_comment(Script *script, Import *import, Text text);
// The source as a comment, with its credentials masked, and `fail("not imported: REASON");` below it. Lists
// the place in the import.
void script_not_imported(Script *script, Import *import, const ImportInput *input, uint32_t line, Text source,
                         const char *reason);
