// A request on its way to being a chain of snag's builders. For request.c, body.c and auth.c.
#pragma once

#include "import/postman/collection.h"
#include "import/request.h"

typedef struct {
    Collection *collection;
    Import *import;
    const Level *level;
    const Data *request; // an object, or just the URL
    Text method;

    Script chain;    // a line for each builder after the first
    Buffer settings; // the members of `.config`, each after ", "
    Buffer query;    // `name=`, if auth adds a field to the URL
    Template query_value;
    Text replaced_header; // the one that auth sets
    const char *refusal;
} Sending;

// The text in pieces, where each `{{name}}` is a piece of code that is spelt just so. Credentials can then be
// hidden.
Template sending_template(Sending *sending, Text text);
// An expression for the template's text, with `pm::fill` around it if it has variables. "" if memory runs
// out.
const char *sending_code(Sending *sending, Template template);
// Both in one, for text that holds no credential.
const char *sending_text(Sending *sending, Text text);
// Whether it has an enabled header of that name.
bool sending_has_header(Sending *sending, const char *name);
// The setting of the request, or else of the nearest folder. NULL if none has it.
const Data *sending_behaviour(const Sending *sending, const char *name);
// Adds a name or a value to a query, escaping what would end it.
void buffer_add_query_text(Buffer *query, Text text, bool is_name);

void add_body(Sending *sending);
// The text of a raw body, as it is sent before its variables are filled in; NULL bytes for any other.
Text raw_body(Sending *sending);
void add_auth(Sending *sending);
