// Finds the values that stand under a sensitive name: query and form fields, the password in a URL, JSON
// members, GraphQL arguments, XML elements, a page's inputs, multipart parts, cookies and headers.
//
// Text is scanned rather than parsed, and content types are not trusted, since the bodies that get shown are
// often mislabelled, cut short or broken, and a message may quote a piece of one.
#pragma once

#include "secrets/secrets.h"
#include "wire/headers.h"

// What a text is. The less is known of its syntax, the more is taken for a field.
typedef enum {
    TEXT_SOURCE, // a line of a script: it has no fields, only secrets that are known by value
    TEXT_DATA,   // a URL, or a body
    // The body of a 4xx response. A list or map under a sensitive name says what was wrong with that field.
    TEXT_REFUSAL,
    TEXT_PROSE, // a message, or output. It may quote a refusal, and a line may be a header.
    TEXT_LOG,   // of a service: also `password=x` and `password: x` anywhere in a line
} TextKind;

typedef struct {
    Text name;
    Span value;
    char escapes;  // what the value's escapes begin with, or 0
    bool is_loose; // its extent is a guess, or it is a list or map: hide it, but do not learn it as a value
} NamedValue;

typedef struct {
    const Secrets *secrets; // for what is exempt
    TextKind kind;
    void (*found)(void *context, Text text, NamedValue field);
    void *context;
} FieldScan;

// False if a scan would find nothing. This is several times quicker.
bool text_may_have_fields(Text text);
void fields_scan_text(const FieldScan *scan, Text text);
// Only what the header's name gives away. Its value may hold fields as any text does.
void fields_scan_header(const FieldScan *scan, Header header);
