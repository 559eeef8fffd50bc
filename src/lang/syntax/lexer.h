// Turns source text into tokens, one at a time. It never reads past the current token, so the parser can
// have it resume a backtick string after `${...}`.
#pragma once

#include "base/arena.h"
#include "base/cause.h"
#include "base/list.h"
#include "base/position.h"

// clang-format off
// Of two spellings that begin alike, the longer comes first.
#define PUNCTUATION(X)                                                                                       \
    X(UNIT, "()") X(LEFT_PARENTHESIS, "(") X(RIGHT_PARENTHESIS, ")") X(SEMICOLON, ";") X(COMMA, ",")         \
    X(LEFT_BRACKET, "[") X(RIGHT_BRACKET, "]") X(LEFT_BRACE, "{") X(RIGHT_BRACE, "}") X(MAP_START, "#{")     \
    X(INCLUSIVE_RANGE, "..=") X(RANGE, "..") X(DOT, ".") X(DOUBLE_COLON, "::") X(COLON, ":")                 \
    X(EQUAL, "==") X(ARROW, "=>") X(ASSIGN, "=") X(NOT_EQUAL, "!=") X(NOT_IN, "!in") X(BANG, "!")            \
    X(SAFE_DOT, "?.") X(SAFE_BRACKET, "?[") X(COALESCE, "??") X(PLUS_ASSIGN, "+=") X(PLUS, "+")              \
    X(MINUS_ASSIGN, "-=") X(MINUS, "-") X(POWER_ASSIGN, "**=") X(POWER, "**") X(STAR_ASSIGN, "*=")           \
    X(STAR, "*") X(SLASH_ASSIGN, "/=") X(SLASH, "/") X(PERCENT_ASSIGN, "%=") X(PERCENT, "%")                 \
    X(SHIFT_LEFT_ASSIGN, "<<=") X(SHIFT_LEFT, "<<") X(LESS_EQUAL, "<=") X(LESS, "<")                         \
    X(SHIFT_RIGHT_ASSIGN, ">>=") X(SHIFT_RIGHT, ">>") X(GREATER_EQUAL, ">=") X(GREATER, ">")                 \
    X(AND, "&&") X(AMPERSAND_ASSIGN, "&=") X(AMPERSAND, "&") X(OR, "||") X(PIPE_ASSIGN, "|=") X(PIPE, "|")   \
    X(CARET_ASSIGN, "^=") X(CARET, "^")

#define KEYWORDS(X)                                                                                          \
    X(LET, "let") X(CONST, "const") X(IF, "if") X(ELSE, "else") X(SWITCH, "switch") X(DO, "do")              \
    X(WHILE, "while") X(UNTIL, "until") X(LOOP, "loop") X(FOR, "for") X(IN, "in") X(CONTINUE, "continue")    \
    X(BREAK, "break") X(RETURN, "return") X(THROW, "throw") X(TRY, "try") X(CATCH, "catch") X(FN, "fn")      \
    X(PRIVATE, "private") X(IMPORT, "import") X(EXPORT, "export") X(AS, "as") X(TRUE, "true")                \
    X(FALSE, "false") X(THIS, "this") X(UNDERSCORE, "_")

// clang-format on

#define TOKEN_ENUMERATOR(name, spelling) TOKEN_##name,

typedef enum {
    TOKEN_END,
    TOKEN_ERROR, // the lexer's `error` says why
    TOKEN_NAME,
    TOKEN_RESERVED,        // a word that is kept for the future
    TOKEN_BUILT_IN,        // a function that is a keyword, such as `print`
    TOKEN_BUILT_IN_METHOD, // one that may also follow a dot, such as `type_of`
    TOKEN_INTEGER,
    TOKEN_FLOAT,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_TEMPLATE, // the part of a backtick string before a `${`
    PUNCTUATION(TOKEN_ENUMERATOR) KEYWORDS(TOKEN_ENUMERATOR) TOKEN_KIND_COUNT
} TokenKind;

typedef struct {
    TokenKind kind;
    Position position;
    Text spelling;   // in the source
    Text text;       // a string's content, until the next token
    int64_t integer; // or a character
    double number;
} Token;

typedef struct {
    Buffer message; // empty while there is no error
    Position position;
    Cause cause; // its subject is part of the source
} SyntaxError;

// One line of a `///` or `//!` comment, or of their blocks `/** */` and `/*! */`.
typedef struct {
    Text text;         // in the source, without the marker and the space around
    Position position; // of the text
    Position subject;  // of the next token, not counting `private`
    bool of_script;    // `//!`
} DocLine;

typedef LIST(DocLine) DocLines;

typedef struct {
    Text source; // well-formed UTF-8
    size_t offset;
    Position position;
    Token token;
    Buffer scratch;
    SyntaxError *error;
    DocLines *doc_lines; // where to add them, or NULL
    size_t placed_lines; // how many of those have their subject
} Lexer;

// Only the first error is kept. Returns false.
PRINTF_LIKE(3) bool syntax_error(SyntaxError *error, Position position, const char *format, ...);
// The same, for an error that a hint may follow.
PRINTF_LIKE(4)
bool syntax_error_about(SyntaxError *error, Cause cause, Position position, const char *format, ...);

// Each of these leaves the next token in `token`.
void lexer_start(Lexer *lexer, Text source, DocLines *doc_lines, SyntaxError *error);
void lexer_advance(Lexer *lexer);
// The current token is the `}` that ends an interpolation.
void lexer_resume_template(Lexer *lexer);
// The current token is a `-` that begins an operand. If digits follow directly, they become one literal.
void lexer_join_negative_number(Lexer *lexer);
void lexer_free(Lexer *lexer);

// What a word would lex as; TOKEN_ERROR if it is not one.
TokenKind word_kind(Text word);
