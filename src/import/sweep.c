#include "import/sweep.h"

#include "import/credentials.h"
#include "lang/syntax/lexer.h"

// A string, or the text of a template between two of its expressions.
typedef struct {
    Text spelling; // in the script
    Template hidden;
    bool follows_code;
    bool precedes_code;
} Place;

typedef struct {
    Import *import;
    Lexer lexer;
    LIST(Place) places;
    Table declared; // the names that the script may have variables of its own for
    Buffer braces;  // those that are open: `$` for an expression in a template, else `{`
    bool is_declaring;
} Sweep;

// It errs towards too many, such as all names in a closure's first line.
static void note_declaration(Sweep *sweep, Token token) {
    switch (token.kind) {
    case TOKEN_LET:
    case TOKEN_CONST:
    case TOKEN_FOR:
    case TOKEN_CATCH:
    case TOKEN_FN:
    case TOKEN_PIPE:
        sweep->is_declaring = true;
        break;
    case TOKEN_ASSIGN:
    case TOKEN_SEMICOLON:
    case TOKEN_LEFT_BRACE:
        sweep->is_declaring = false;
        break;
    case TOKEN_NAME:
        if (sweep->is_declaring && !table_put(&sweep->declared, token.spelling, sweep))
            sweep->import->arena.failed = true;
        break;
    default:
        break;
    }
}

// Whether the token is the `}` after which a template goes on.
static bool follow_braces(Sweep *sweep, TokenKind kind) {
    Buffer *braces = &sweep->braces;
    if (kind == TOKEN_TEMPLATE || kind == TOKEN_LEFT_BRACE || kind == TOKEN_MAP_START)
        buffer_add_byte(braces, kind == TOKEN_TEMPLATE ? '$' : '{');
    if (kind != TOKEN_RIGHT_BRACE || braces->length == 0)
        return false;
    bool ends_expression = braces->bytes[braces->length - 1] == '$';
    buffer_truncate(braces, braces->length - 1);
    return ends_expression;
}

// A map's key, a case of a `switch` and a module's path cannot be expressions.
static bool must_be_literal(const Lexer *lexer, TokenKind previous) {
    Text rest = text_slice(lexer->source, lexer->offset, lexer->source.length);
    return previous == TOKEN_IMPORT || text_starts_with(rest, TEXT(":")) ||
           text_starts_with(rest, TEXT(" =>"));
}

static void note_text(Sweep *sweep, Token token, bool follows_code) {
    Import *import = sweep->import;
    if (!holds_credential(import, token.text, KNOWN_BY_VALUE))
        return;
    Template hidden = hide_known(import, template_of_text(&import->arena, token.text));
    Place place = {token.spelling, hidden, follows_code, token.kind == TOKEN_TEMPLATE};
    import->arena.failed |= !LIST_PUSH(&sweep->places, place);
}

static void find_places(Sweep *sweep) {
    Lexer *lexer = &sweep->lexer;
    TokenKind previous = TOKEN_END;
    bool follows_code = false;
    while (lexer->token.kind != TOKEN_END && lexer->token.kind != TOKEN_ERROR) {
        // The least integer has no literal without its sign.
        if (lexer->token.kind == TOKEN_MINUS)
            lexer_join_negative_number(lexer);
        Token token = lexer->token;
        note_declaration(sweep, token);
        if (token.kind == TOKEN_TEMPLATE || (token.kind == TOKEN_STRING && !must_be_literal(lexer, previous)))
            note_text(sweep, token, follows_code);

        previous = token.kind;
        follows_code = follow_braces(sweep, token.kind);
        if (follows_code)
            lexer_resume_template(lexer);
        else
            lexer_advance(lexer);
    }
    // The scripts are our own, so only lack of memory stops the lexer.
    sweep->import->arena.failed |= sweep->braces.failed || lexer->token.kind == TOKEN_ERROR;
}

// A credential whose variable the script hides with one of its own is read from the environment.
static void reach_hidden_variables(Sweep *sweep, Template *text) {
    Import *import = sweep->import;
    for (size_t index = 0; index < text->count; index++) {
        TemplatePiece *piece = &text->pieces[index];
        if (!piece->is_code || !table_get(&sweep->declared, piece->text))
            continue;
        const ImportVariable *variable = table_get(&import->suite.by_name, piece->text);
        if (variable)
            piece->text = text_of(code_printf(import, "env(\"%s\")", variable->from_env));
    }
}

static void add_place(Sweep *sweep, Buffer *out, Place place) {
    reach_hidden_variables(sweep, &place.hidden);
    if (!place.follows_code && !place.precedes_code && place.hidden.count == 1) {
        buffer_add_template_value(out, place.hidden);
        return;
    }

    // It is written with an empty expression for each neighbour, and then those are cut off.
    Arena *arena = &sweep->import->arena;
    Template whole = {0};
    if (place.follows_code)
        template_add_code(arena, &whole, TEXT(""));
    template_add_template(arena, &whole, place.hidden);
    if (place.precedes_code)
        template_add_code(arena, &whole, TEXT(""));

    Buffer code = {0};
    buffer_add_template(&code, whole, true);
    size_t start = place.follows_code ? strlen("`${}") : 0;
    size_t end = code.length - (place.precedes_code ? strlen("}`") : 0);
    buffer_add(out, text_slice(buffer_text(&code), start, end));
    out->failed |= code.failed;
    buffer_free(&code);
}

static Text swept(Import *import, Text script) {
    Sweep sweep = {import};
    SyntaxError error = {0};
    lexer_start(&sweep.lexer, script, NULL, &error);
    find_places(&sweep);

    Buffer out = {0};
    size_t offset = 0;
    for (size_t index = 0; index < sweep.places.count; index++) {
        Place place = sweep.places.items[index];
        size_t start = (size_t)(place.spelling.bytes - script.bytes);
        buffer_add(&out, text_slice(script, offset, start));
        add_place(&sweep, &out, place);
        offset = start + place.spelling.length;
    }
    if (offset > 0) {
        buffer_add(&out, text_slice(script, offset, script.length));
        script = text_of(code_of_buffer(import, &out));
    }

    lexer_free(&sweep.lexer);
    buffer_free(&error.message);
    buffer_free(&sweep.braces);
    table_free(&sweep.declared);
    LIST_FREE(&sweep.places);
    return script;
}

void import_sweep(Import *import) {
    for (size_t index = 0; index < import->files.count && !import->arena.failed; index++) {
        ImportFile *file = &import->files.items[index];
        if (file->is_test)
            file->content = swept(import, file->content);
    }
}
