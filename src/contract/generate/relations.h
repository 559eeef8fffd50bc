// Which operation makes or lists the things that another one takes.
//
// A *kind* of thing is named by the path of one, such as `/projects/{project}/tasks/{id}`, whether or not the
// description has that path. Two paths are of one kind if they differ only in the names of their parameters.
#pragma once

#include "contract/generate/target.h"

typedef enum {
    RELATION_LINK, // the description's `links` say so
    RELATION_PATH, // it is the collection of that very path
    RELATION_NOUN, // its path ends in the same noun, so its ids may be of another table altogether
} RelationBasis;

typedef struct {
    Operation *operation; // or NULL
    RelationBasis basis;
    Text pointer; // into the response's body, from a link; else NULL bytes
} Source;

Text last_segment(Text path);
// Its last segment that is no parameter.
Text noun_of(Text path);
// Whether a response on that path may wrap its thing in that key.
bool key_is_of_envelope(Text key, Text path);
bool paths_are_alike(Text left, Text right);
// The operation of that method on a path of that kind, or NULL.
Operation *operation_on_path(const Description *description, const char *method, Text path);
// The target's path as far as the end of its parameter of that index.
Text kind_of_parameter(const Target *target, size_t index);
// The kind that a name such as `pet_id` refers to. Empty if there is none.
Text kind_of_reference(const Description *description, Text name);
// The kind that a POST to the operation makes. Empty if the description has no path for one.
Text kind_made_by(const Description *description, const Operation *creator);
// Its path without the last segment.
Text kind_collection(Text kind);
// The name of the last parameter of a kind.
Text kind_parameter(Text kind);

// The POST that makes things of the kind, or the GET that lists them.
Source source_of_kind(const Description *description, Text kind, const char *method);
