// Names that give away a credential. A name is read as words, in any case or spelling: `X-Api-Key`,
// `x_api_key` and `xAPIKey` are the same three.
#pragma once

#include "base/text.h"

// What has the name. The word `key` alone means a credential in some places and not in others.
typedef enum {
    NAME_OF_MEMBER,      // of a JSON object, a form or a table; or an XML element
    NAME_OF_QUERY_FIELD, // `key` and `sig` count too
    NAME_OF_HEADER,      // any that ends in `-key` counts too, but for a few that are known to be harmless
    NAME_OF_VARIABLE,    // `stripe_key` counts too, but not `key` or `sort_key`
    NAME_OF_SETTING,     // an environment variable or a `--var`: `key` counts too
} NameKind;

bool name_is_sensitive(Text name, NameKind kind);
// For a key of data. Services echo headers as members, so one with a hyphen is read as a header's name.
bool key_is_sensitive(Text key);
// Whether it ends in a word such as `type` or `count`, and so says something about a thing and is not that
// thing. `token_type` is not sensitive, and neither is the `type` in a map of credentials.
bool name_is_descriptive(Text name);

// A bare `tokens` also names the pieces of a text, or their count. Whether the value under `name` is such.
bool is_token_of_text(Text name, Text value);
// Whether it is the `name` or the `key` of a pair such as `{"name": "password", "value": "x"}`.
bool name_labels_pair(Text name);

bool header_is_sensitive(Text name);
bool header_is_authorization(Text name);
// `cookie` or `set-cookie`.
bool header_is_cookie(Text name);
// What follows the scheme in an `authorization` value such as "Bearer abc"; else all of it.
Text authorization_credentials(Text value);
