// The types of the keys that manifests, `[[test]]` tables and environment files have in common. The reader's
// `context` must be the Document, as document_read_keys arranges.
#pragma once

#include "data/keys.h"

// The field is Hooks. Only a teardown may say `always`.
extern const KeyType key_hooks;
extern const KeyType key_teardown;

// The field is Layers, and gains one.
extern const KeyType key_variables;
extern const KeyType key_http;

// Whether the text begins with http:// or https://, in any letter case.
bool has_http_scheme(Text text);

// Refuses `inf` and `nan`, at any depth.
MUST_USE bool check_finite(KeyReader *reader, const Data *value);
