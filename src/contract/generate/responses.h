// Where the id of a thing is, in the response that created or listed it.
#pragma once

#include "contract/generate/relations.h"

typedef struct {
    const Data *value;    // NULL if none was found
    Text property;        // that held it; empty if a header did
    Text pointer;         // to it in the body
    bool is_certain;      // it was named, not guessed
    const Data *row;      // the thing itself, without its envelope; or NULL
    bool may_be_of_other; // such as the thing's owner, so that even a 201 does not make it new
} FoundId;

// `schema` is that of the kind's last parameter, and `thing` is the body of a response or an item of a list.
// Either may be NULL, and `location` may have NULL bytes.
FoundId id_in_response(Arena *arena, Source source, Text kind, const DocumentNode *schema, const Data *thing,
                       Text location);
// The array in a list's response, or NULL.
const Data *items_in_response(const Data *body);
