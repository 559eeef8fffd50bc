// The one judgement of what a literal credential is, which is that of secrets/. A value is known for one by
// the name that it stands under, or by itself: by its shape, or since it stands under such a name elsewhere.
//
// Readers hide what is known by name, since only they see the names. import/sweep.h hides the rest.
#pragma once

#include "import/script.h"
#include "secrets/names.h"

// Whether it is something, and `.env` can hold it: an environment variable has no NUL, and the file is UTF-8.
bool can_be_moved(Text value);
// Whether a value that stands under this name is one. An empty value, and `true`, `false` and `null`, are
// not.
bool is_credential(Text name, NameKind kind, Text value);

typedef enum { KNOWN_BY_VALUE, KNOWN_BY_NAME_TOO } Knowledge;

bool holds_credential(Import *import, Text text, Knowledge knowledge);

// Each of these returns the template with a variable in place of each literal credential, whose value it
// moves to `.env`. Of a value that is partly an expression, such as `Bearer {{token}}`, only long runs of
// text are moved.

// A value that is a credential whatever its name is, such as the password of a login.
Template hide_credential(Import *import, Text hint, Template value);
// The value of a field, a part or a member.
Template hide_in_field(Import *import, Text name, NameKind kind, Template value);
// A header's value. The scheme of `authorization` stays, and so do the names of cookies.
Template hide_in_header(Import *import, Text name, Template value);
// A cookie's value, unless it is as plain as `dark`.
Template hide_in_cookie(Import *import, Text name, Template value);
// A URL or a body of any type: the password of a URL, and fields, members and elements by their names. What
// is moved is the value as it is spelt there, escapes included.
Template hide_in_text(Import *import, Template text);
// Those that are known by value.
Template hide_known(Import *import, Template text);

// Text that is only for reading, such as a comment, with `***` in place of its credentials.
void buffer_add_masked(Buffer *out, Import *import, Text text);
// The same in the import's arena, for a title that a file or a function is to be named after.
Text without_credentials(Import *import, Text title);
