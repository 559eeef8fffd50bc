#include "import/credentials.h"

#include "base/utf8.h"
#include "secrets/assignments.h"
#include "secrets/escapes.h"
#include "secrets/masking.h"
#include "secrets/shapes.h"
#include "secrets/words.h"

#include <ctype.h>

bool can_be_moved(Text value) {
    return value.length > 0 && !memchr(value.bytes, '\0', value.length) &&
           utf8_valid_length(value) == value.length;
}

bool is_credential(Text name, NameKind kind, Text value) {
    bool says_nothing = text_is(value, "true") || text_is(value, "false") || text_is(value, "null");
    return !says_nothing && !is_token_of_text(name, value) && can_be_moved(value) &&
           name_is_sensitive(name, kind);
}

// Searching

typedef void Scanner(const FieldScan *scan, Text text);

typedef struct {
    const Secrets *secrets;
    Scanner *scanner;
} Search;

static void add_span(void *found, Text text, NamedValue field) {
    (void)text;
    if (!field.is_loose)
        spans_add(found, field.value.start, field.value.end);
}

static void search_reading(const void *context, Text text, Spans *found) {
    const Search *search = context;
    search->scanner(&(FieldScan){search->secrets, TEXT_DATA, add_span, found}, text);
}

// Also under escapes, as in a URL within a URL or in JSON within a string.
static void search(Import *import, Text text, Scanner *scanner, Spans *found) {
    Secrets *secrets = import_secrets(import);
    if (secrets)
        search_under_escapes(text, search_reading, &(Search){secrets, scanner}, found);
}

static void scan_names(const FieldScan *scan, Text text) {
    if (!text_may_have_fields(text))
        return;
    fields_scan_text(scan, text);
    assignments_scan_text(scan, text);
}

// A plain one, such as the password "admin", is as likely to be something else there. So is a short one
// within a longer word.
static bool is_unmistakable(Text text, Span span) {
    enum { SHORTEST_WITHIN_WORD = 12 };
    bool is_within_word = (span.start > 0 && isalnum((unsigned char)text.bytes[span.start - 1])) ||
                          (span.end < text.length && isalnum((unsigned char)text.bytes[span.end]));
    Text value = text_slice(text, span.start, span.end);
    return !is_word(value) && (!is_within_word || value.length >= SHORTEST_WITHIN_WORD);
}

// The credentials that the import has met, in any of their spellings.
static void find_met(Import *import, Text text, Spans *found) {
    Secrets *secrets = import_secrets(import);
    Spans all = {0};
    if (secrets)
        secrets_find(secrets, text, false, &all);
    spans_merge(&all);
    for (size_t index = 0; index < all.list.count; index++)
        if (is_unmistakable(text, all.list.items[index]))
            spans_add(found, all.list.items[index].start, all.list.items[index].end);
    found->failed |= all.failed;
    spans_free(&all);
}

bool holds_credential(Import *import, Text text, Knowledge knowledge) {
    Spans found = {0};
    find_met(import, text, &found);
    search(import, text, shapes_scan_text, &found);
    if (knowledge == KNOWN_BY_NAME_TOO)
        search(import, text, scan_names, &found);
    bool holds = found.list.count > 0;
    import->arena.failed |= found.failed;
    spans_free(&found);
    return holds;
}

// Hiding

// A template as one text, in which one byte stands for each expression, so that it can be scanned.
typedef struct {
    Import *import;
    Template source;
    Buffer flat;

    Template result;
    size_t offset;      // how much of `flat` is in `result`
    size_t piece;       // the piece that holds `offset`
    size_t piece_start; // its offset in `flat`
} Hiding;

static size_t flat_length(TemplatePiece piece) {
    return piece.is_code ? 1 : piece.text.length;
}

static Hiding start_hiding(Import *import, Template source) {
    Hiding hiding = {import, source};
    for (size_t index = 0; index < source.count; index++)
        buffer_add(&hiding.flat, source.pieces[index].is_code ? TEXT("$") : source.pieces[index].text);
    return hiding;
}

static void copy_up_to(Hiding *hiding, size_t end) {
    Arena *arena = &hiding->import->arena;
    while (hiding->piece < hiding->source.count) {
        TemplatePiece piece = hiding->source.pieces[hiding->piece];
        size_t piece_end = hiding->piece_start + flat_length(piece);
        size_t stop = end < piece_end ? end : piece_end;
        if (!piece.is_code)
            template_add_text(arena, &hiding->result,
                              text_slice(buffer_text(&hiding->flat), hiding->offset, stop));
        else if (stop > hiding->offset)
            template_add_code(arena, &hiding->result, piece.text);
        hiding->offset = stop;
        if (stop < piece_end)
            return;
        hiding->piece++;
        hiding->piece_start = piece_end;
    }
}

// The variable that `url_encode(name)` or Postman's `{{name}}` reads.
static Text variable_in(Text code) {
    if (text_starts_with(code, TEXT("{{")))
        return text_slice(code, strlen("{{"), code.length - strlen("}}"));
    const char *opening = text_last_byte(code, '(');
    Text rest = text_slice(code, opening ? (size_t)(opening - code.bytes) + 1 : 0, code.length);
    return text_slice(rest, 0, text_find(rest, TEXT(")")));
}

// Of a value that is partly an expression, each long run of text is hidden by itself.
static void hide_span(Hiding *hiding, Text hint, Span span) {
    enum { SHORTEST_PART = 8 };
    if (span.start < hiding->offset)
        return;
    for (size_t start = span.start, end = 0; start < span.end; start = end) {
        copy_up_to(hiding, start);
        if (hiding->piece == hiding->source.count)
            return;
        TemplatePiece piece = hiding->source.pieces[hiding->piece];
        size_t piece_end = hiding->piece_start + flat_length(piece);
        end = piece_end < span.end ? piece_end : span.end;

        Text value = text_slice(buffer_text(&hiding->flat), start, end);
        bool is_whole = start == span.start && end == span.end;
        if (piece.is_code && is_whole)
            import_add_secret_variable(hiding->import, variable_in(piece.text));
        if (piece.is_code || !can_be_moved(value) ||
            (!is_whole && (value.length < SHORTEST_PART || is_word(value))))
            continue;
        const char *variable = import_add_credential(hiding->import, hint, value);
        template_add_code(&hiding->import->arena, &hiding->result, text_of(variable));
        hiding->offset = end;
    }
}

static Template finish_hiding(Hiding *hiding) {
    copy_up_to(hiding, hiding->flat.length);
    hiding->import->arena.failed |= hiding->flat.failed;
    buffer_free(&hiding->flat);
    return hiding->result;
}

Template hide_credential(Import *import, Text hint, Template value) {
    Hiding hiding = start_hiding(import, value);
    hide_span(&hiding, hint, (Span){0, hiding.flat.length});
    return finish_hiding(&hiding);
}

static void hide_field(void *context, Text text, NamedValue field) {
    (void)text;
    if (!field.is_loose)
        hide_span(context, field.name, field.value);
}

// Reports mask every cookie, but one such as `theme=dark` is part of the test and no credential.
static bool cookie_is_credential(Text name, Text value) {
    return !is_word(value) || name_is_sensitive(name, NAME_OF_MEMBER);
}

static Text cookie_hint(Import *import, Text name) {
    Text hint = ARENA_JOIN(&import->arena, name, TEXT(" cookie"));
    return hint.bytes ? hint : name;
}

static void hide_cookie(void *context, Text text, NamedValue cookie) {
    Hiding *hiding = context;
    if (cookie_is_credential(cookie.name, text_slice(text, cookie.value.start, cookie.value.end)))
        hide_span(hiding, cookie_hint(hiding->import, cookie.name), cookie.value);
}

Template hide_in_cookie(Import *import, Text name, Template value) {
    Text text;
    if (template_is_literal(value, &text) && cookie_is_credential(name, text))
        return hide_credential(import, cookie_hint(import, name), value);
    return value;
}

// Each is named after its field.
static Template hide_scanned(Import *import, Template text, Scanner *scanner) {
    Hiding hiding = start_hiding(import, text);
    FieldScan scan = {import_secrets(import), TEXT_DATA, hide_field, &hiding};
    if (scan.secrets && !hiding.flat.failed)
        scanner(&scan, buffer_text(&hiding.flat));
    return finish_hiding(&hiding);
}

// Those that `scanner` finds only under escapes, or without one those that the import has met.
static Template hide_nameless(Import *import, Template text, Scanner *scanner) {
    Hiding hiding = start_hiding(import, text);
    Spans found = {0};
    if (scanner)
        search(import, buffer_text(&hiding.flat), scanner, &found);
    else
        find_met(import, buffer_text(&hiding.flat), &found);
    spans_merge(&found);
    for (size_t index = 0; index < found.list.count; index++)
        hide_span(&hiding, TEXT("secret"), found.list.items[index]);
    import->arena.failed |= found.failed;
    spans_free(&found);
    return finish_hiding(&hiding);
}

Template hide_in_text(Import *import, Template text) {
    text = hide_scanned(import, text, fields_scan_text);
    text = hide_scanned(import, text, assignments_scan_text);
    return hide_nameless(import, text, scan_names);
}

Template hide_known(Import *import, Template text) {
    text = hide_scanned(import, text, shapes_scan_text);
    text = hide_nameless(import, text, shapes_scan_text);
    return hide_nameless(import, text, NULL);
}

Template hide_in_field(Import *import, Text name, NameKind kind, Template value) {
    Text text;
    if (template_is_literal(value, &text) ? is_credential(name, kind, text) : name_is_sensitive(name, kind))
        return hide_credential(import, name, value);
    return hide_in_text(import, value);
}

Template hide_in_header(Import *import, Text name, Template value) {
    if (!header_is_cookie(name) && !header_is_authorization(name))
        return hide_in_field(import, name, NAME_OF_HEADER, value);

    Hiding hiding = start_hiding(import, value);
    Text flat = buffer_text(&hiding.flat);
    FieldScan scan = {import_secrets(import), TEXT_DATA, hide_cookie, &hiding};
    if (!scan.secrets || hiding.flat.failed)
        return finish_hiding(&hiding);

    if (header_is_cookie(name)) {
        fields_scan_header(&scan, (Header){name, flat});
    } else {
        Text credentials = authorization_credentials(flat);
        size_t start = (size_t)(credentials.bytes - flat.bytes);
        bool is_bearer = text_equals_ignoring_case(text_trim(text_slice(flat, 0, start)), TEXT("bearer"));
        hide_span(&hiding, is_bearer ? TEXT("token") : TEXT("credentials"),
                  (Span){start, start + credentials.length});
    }
    return finish_hiding(&hiding);
}

// Masking

void buffer_add_masked(Buffer *out, Import *import, Text text) {
    Spans found = {0};
    search(import, text, shapes_scan_text, &found);
    search(import, text, assignments_scan_text, &found);
    if (import->secrets)
        secrets_find_hidden(import->secrets, text, TEXT_LOG, &found);
    spans_hide(&found, text, (Span){0, text.length}, out);
    spans_free(&found);
}

Text without_credentials(Import *import, Text title) {
    if (!holds_credential(import, title, KNOWN_BY_NAME_TOO))
        return title;
    Buffer masked = {0};
    buffer_add_masked(&masked, import, title);
    return text_of(code_of_buffer(import, &masked));
}
