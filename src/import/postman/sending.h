// A request on its way to being a chain of snag's builders. For request.c and the files of its parts.
#pragma once

#include "import/postman/collection.h"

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
// The same with no `pm::fill`.
const char *sending_unfilled(Sending *sending, Template template);
// `sending_template` and `sending_code` in one, for text that holds no credential.
const char *sending_text(Sending *sending, Text text);
// The value of its enabled header of that name; NULL bytes if it has none.
Text sending_header(Sending *sending, const char *name);
// The setting of the request, or else of the nearest folder. NULL if none has it.
const Data *sending_behaviour(const Sending *sending, const char *name);

// url.c

Template sending_url(Sending *sending);
// Adds a name or a value to a query, escaping what would end it.
void buffer_add_query_text(Buffer *query, Text text, bool is_name);

// body.c

void add_body(Sending *sending);
// Whether the body is a form, and the request's own `Content-Type` says otherwise. Postman then replaces it.
bool form_replaces_type(Sending *sending);
// The members of `pm::describe` that tell of the body.
void describe_body(Sending *sending, Script *out);

// auth.c

void add_auth(Sending *sending);
