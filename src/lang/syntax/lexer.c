#include "lang/syntax/scanning.h"

typedef struct {
    Text spelling;
    TokenKind kind;
} Spelling;

#define SPELLING(name, text) {{text, sizeof(text) - 1}, TOKEN_##name},

static const Spelling punctuation_spellings[] = {PUNCTUATION(SPELLING)};

// clang-format off
static const Spelling words[] = {
    KEYWORDS(SPELLING)
    SPELLING(BUILT_IN, "print") SPELLING(BUILT_IN, "debug") SPELLING(BUILT_IN, "eval") SPELLING(BUILT_IN, "Fn")
    SPELLING(BUILT_IN, "is_def_var") SPELLING(BUILT_IN, "is_def_fn")
    SPELLING(BUILT_IN_METHOD, "type_of") SPELLING(BUILT_IN_METHOD, "call") SPELLING(BUILT_IN_METHOD, "curry")
    SPELLING(BUILT_IN_METHOD, "is_shared")
    SPELLING(RESERVED, "var") SPELLING(RESERVED, "static") SPELLING(RESERVED, "shared")
    SPELLING(RESERVED, "goto") SPELLING(RESERVED, "match") SPELLING(RESERVED, "case")
    SPELLING(RESERVED, "public") SPELLING(RESERVED, "protected") SPELLING(RESERVED, "new")
    SPELLING(RESERVED, "use") SPELLING(RESERVED, "with") SPELLING(RESERVED, "is") SPELLING(RESERVED, "module")
    SPELLING(RESERVED, "package") SPELLING(RESERVED, "super") SPELLING(RESERVED, "thread")
    SPELLING(RESERVED, "spawn") SPELLING(RESERVED, "go") SPELLING(RESERVED, "await")
    SPELLING(RESERVED, "async") SPELLING(RESERVED, "sync") SPELLING(RESERVED, "yield")
    SPELLING(RESERVED, "default") SPELLING(RESERVED, "void") SPELLING(RESERVED, "null")
    SPELLING(RESERVED, "nil")
};
// clang-format on

// Other languages' operators, which deserve better than being read as two of ours.
static const struct {
    const char *spelling;
    const char *message;
} foreign_operators[] = {
    {"===", "'===' is not a valid operator. Should it be '=='?"},
    {"!==", "'!==' is not a valid operator. Should it be '!='?"},
    {"++", "Unknown operator: '++'"},
    {"--", "Unknown operator: '--'"},
    {"->", "'->' is not a valid symbol"},
    {"<-", "'<-' is not a valid symbol. Should it be '<=' or '< -'?"},
    {":=", "':=' is not a valid assignment operator. Should it be '='?"},
    {"...", "Unknown operator: '...'"},
};

static void skip_line(Lexer *lexer) {
    while (!lexer_at_end(lexer) && lexer_peek(lexer, 0) != '\n')
        lexer_take(lexer);
}

static void skip_blanks(Lexer *lexer) {
    while (lexer_peek(lexer, 0) == ' ' || lexer_peek(lexer, 0) == '\t')
        lexer_take(lexer);
}

// Keeps the rest of the line. False when memory runs out.
static bool take_doc_line(Lexer *lexer, bool of_script) {
    skip_blanks(lexer);
    DocLine line = {.position = lexer->position, .of_script = of_script};
    size_t start = lexer->offset;
    skip_line(lexer);
    line.text = text_trim(text_slice(lexer->source, start, lexer->offset));
    return LIST_PUSH(lexer->doc_lines, line) || syntax_error(lexer->error, line.position, "Out of memory");
}

// The `//` is behind. False when memory runs out.
static bool skip_line_comment(Lexer *lexer) {
    char marker = lexer_peek(lexer, 0);
    bool is_documentation = marker == '!' || (marker == '/' && lexer_peek(lexer, 1) != '/');
    if (!is_documentation || !lexer->doc_lines) {
        skip_line(lexer);
        return true;
    }

    lexer_take(lexer);
    return take_doc_line(lexer, marker == '!');
}

// `comment` is a copy of the lexer, at the start of a block comment that ends before `end`. `/**` is read as
// `///` lines, and `/*!` as `//!` lines, each without the star that may begin it.
static bool take_doc_block(Lexer comment, size_t end) {
    bool of_script = comes_next(&comment, "/*!");
    bool of_function = comes_next(&comment, "/**") && !strchr("*/", lexer_peek(&comment, 3));
    if (!of_script && !of_function)
        return true;

    lexer_accept(&comment, of_script ? "/*!" : "/**");
    comment.source.length = end - strlen("*/");
    while (comment.source.length > comment.offset && text_ends_with(comment.source, TEXT("*")))
        comment.source.length--;
    do {
        skip_blanks(&comment);
        lexer_accept(&comment, "*");
        if (!take_doc_line(&comment, of_script))
            return false;
    } while (lexer_accept(&comment, "\n"));
    return true;
}

// Rhai lets the end of the file end a comment. Here that is an error, since a path such as `/admin/*` in a
// comment would otherwise swallow the rest of a test.
static bool skip_block_comment(Lexer *lexer) {
    Lexer opening = *lexer;
    Position start = lexer->position;
    bool has_nested = false;
    size_t depth = 0;
    while (!lexer_at_end(lexer)) {
        if (lexer_accept(lexer, "/*")) {
            has_nested |= depth > 0;
            depth++;
        } else if (!lexer_accept(lexer, "*/")) {
            lexer_take(lexer);
        } else if (--depth == 0) {
            return !lexer->doc_lines || take_doc_block(opening, lexer->offset);
        }
    }
    if (has_nested)
        return syntax_error(lexer->error, start,
                            "This comment is never closed: each '/*' inside it needs a '*/' too. Use '//'");
    return syntax_error(lexer->error, start, "This comment is never closed: end it with '*/'");
}

// False after an error.
static bool skip_space(Lexer *lexer) {
    bool ok = true;
    while (ok) {
        char byte = lexer_peek(lexer, 0);
        if (byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r' || byte == '\f')
            lexer_take(lexer);
        else if (lexer_accept(lexer, "//"))
            ok = skip_line_comment(lexer);
        else if (comes_next(lexer, "/*"))
            ok = skip_block_comment(lexer);
        else
            break;
    }
    return ok;
}

static bool is_word_byte(char byte) {
    return is_letter(byte) || is_digit(byte) || byte == '_';
}

TokenKind word_kind(Text word) {
    for (size_t index = 0; index < COUNT_OF(words); index++)
        if (text_equals(words[index].spelling, word))
            return words[index].kind;
    // A name has a letter, and no digit before the first one.
    bool has_letter = false;
    for (size_t index = 0; index < word.length; index++) {
        char byte = word.bytes[index];
        has_letter |= is_letter(byte);
        if (has_letter ? !is_word_byte(byte) : byte != '_')
            return TOKEN_ERROR;
    }
    return has_letter ? TOKEN_NAME : TOKEN_ERROR;
}

static bool arguments_follow(const Lexer *lexer) {
    size_t ahead = 0;
    while (lexer_peek(lexer, ahead) == ' ' || lexer_peek(lexer, ahead) == '\t')
        ahead++;
    return lexer_peek(lexer, ahead) == '(';
}

static TokenKind scan_word(Lexer *lexer) {
    while (is_word_byte(lexer_peek(lexer, 0)))
        lexer_take(lexer);
    Text word = lexer_spelling(lexer);
    // Unlike Rhai, which reserves it, since it is the natural name for a request that a test receives.
    if (text_is(word, "call") && !arguments_follow(lexer))
        return TOKEN_NAME;
    TokenKind kind = word_kind(word);
    if (kind == TOKEN_ERROR)
        return LEXER_FAIL(lexer, lexer->token.position, "Variable name is not proper: '%.*s'",
                          TEXT_ARGUMENTS(word));
    return kind;
}

static TokenKind scan_punctuation(Lexer *lexer) {
    for (size_t index = 0; index < COUNT_OF(foreign_operators); index++)
        if (comes_next(lexer, foreign_operators[index].spelling))
            return LEXER_FAIL(lexer, lexer->position, "%s", foreign_operators[index].message);
    for (size_t index = 0; index < COUNT_OF(punctuation_spellings); index++) {
        const Spelling *candidate = &punctuation_spellings[index];
        if (candidate->kind == TOKEN_NOT_IN && is_word_byte(lexer_peek(lexer, 3)))
            continue;
        if (lexer_accept(lexer, candidate->spelling.bytes))
            return candidate->kind;
    }
    uint32_t character = lexer_take(lexer);
    if (character < ' ' || (character >= 0x7F && character <= 0xA0) || character == 0xFEFF)
        return LEXER_FAIL(lexer, lexer->token.position, "Unexpected character U+%04X", character);

    Text symbol = lexer_spelling(lexer);
    syntax_error_about(lexer->error, (Cause){CAUSE_STRAY_SYMBOL, symbol}, lexer->token.position,
                       character == '?' ? "Unknown operator: '%.*s'" : "Unexpected '%.*s'",
                       TEXT_ARGUMENTS(symbol));
    return TOKEN_ERROR;
}

static TokenKind scan_token(Lexer *lexer) {
    char byte = lexer_peek(lexer, 0);
    if (lexer_at_end(lexer))
        return TOKEN_END;
    if (is_digit(byte))
        return scan_number(lexer);
    if (is_word_byte(byte))
        return scan_word(lexer);
    if (byte == '"')
        return scan_string(lexer);
    if (byte == '\'')
        return scan_character(lexer);
    if (byte == '#' && (lexer_peek(lexer, 1) == '#' || lexer_peek(lexer, 1) == '"'))
        return scan_raw_string(lexer);
    if (!lexer_accept(lexer, "`"))
        return scan_punctuation(lexer);
    (void)(lexer_accept(lexer, "\n") || lexer_accept(lexer, "\r\n"));
    return scan_template(lexer);
}

static void finish_token(Lexer *lexer, TokenKind kind) {
    lexer->token.kind = lexer->scratch.failed ? LEXER_FAIL(lexer, lexer->position, "Out of memory") : kind;
    lexer->token.spelling = lexer_spelling(lexer);
    lexer->token.text = buffer_text(&lexer->scratch);
}

static void begin_token(Lexer *lexer) {
    buffer_clear(&lexer->scratch);
    lexer->token =
        (Token){.position = lexer->position, .spelling.bytes = lexer->source.bytes + lexer->offset};
}

void lexer_advance(Lexer *lexer) {
    if (lexer->token.kind == TOKEN_ERROR)
        return;
    bool skipped = skip_space(lexer);
    begin_token(lexer);
    finish_token(lexer, skipped ? scan_token(lexer) : TOKEN_ERROR);

    if (lexer->doc_lines && lexer->token.kind != TOKEN_PRIVATE)
        while (lexer->placed_lines < lexer->doc_lines->count)
            lexer->doc_lines->items[lexer->placed_lines++].subject = lexer->token.position;
}

void lexer_resume_template(Lexer *lexer) {
    begin_token(lexer);
    finish_token(lexer, scan_template(lexer));
}

void lexer_join_negative_number(Lexer *lexer) {
    if (is_digit(lexer_peek(lexer, 0)))
        finish_token(lexer, scan_number(lexer));
}

void lexer_start(Lexer *lexer, Text source, DocLines *doc_lines, SyntaxError *error) {
    *lexer = (Lexer){.source = source, .position = {1, 1}, .error = error, .doc_lines = doc_lines};
    if (lexer_accept(lexer, "#!"))
        skip_line(lexer);
    lexer_advance(lexer);
}

void lexer_free(Lexer *lexer) {
    buffer_free(&lexer->scratch);
}
