// The rules for requests that nobody has read. Whatever made a draft, be it an example, a boundary or a
// shrink, it goes through `draft_make_safe` just before it is written out, and nothing changes it afterwards.
//
// A *reference* is a value that may name something which exists: a path parameter, an id, a user's name, or
// whatever has the name of a path parameter anywhere in the description. In a write, a reference is one of
// three things: a value from `values`, the id of something that the test created, or an id that is made not
// to exist. A string is made not to exist by a *mark*, which is "snag" and eight random letters, and keeps
// the rest of its text.
#pragma once

#include "contract/generate/settings.h"
#include "contract/generate/target.h"
#include "contract/generate/values.h"

enum { MARK_LETTERS = 8, MARK_LENGTH = 4 + MARK_LETTERS };

typedef struct {
    const GenerateSettings *settings;
    const Data *fixed;  // `values`, with its variables filled in
    Table path_names;   // of all the description's path parameters
    bool allows_writes; // by the manifest, or because snag started the service
} SafetyRules;

// False when memory runs out.
MUST_USE bool safety_learn_names(SafetyRules *rules, const Description *description);
// Why no request may go to the operation, or NULL if one may.
const char *safety_refusal(const SafetyRules *rules, const Target *target);

typedef struct {
    // Real ids, under the key of a parameter, or of the body followed by the name of a property. For a write
    // they must all be of what the test created.
    const Data *known;
    bool is_at_own;   // `known` has the whole path of such a thing, which neither the draft nor `values` may
                      // change
    bool marks_names; // a `name` or a `tag_name` is a reference, since what is created may be known by it
} Aim;

// False if the draft must not be sent at all.
MUST_USE bool draft_make_safe(Maker *maker, const SafetyRules *rules, const Target *target, Aim aim,
                              Data *draft);

// An id that fits the schema and names nothing. False if the schema leaves no room for one.
MUST_USE bool id_make_absent(Maker *maker, const DocumentNode *schema, Text name, Data *id);
bool text_is_marked(Text text);
