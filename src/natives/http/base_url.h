// The variable `base_url`, and the URLs that are relative to it.
#pragma once

#include "lang/lang.h"
#include "wire/url.h"

// Gives the variable that is nearest to the running script, of any type; or unit.
MUST_USE bool call_find_base_url(Call *call, Value *base_url);
// The same, but it must be an http, https, ws or wss URL, which is read into the arena. `user` is what needs
// it, for the error.
MUST_USE bool call_require_base_url(Call *call, const char *user, Arena *arena, Value *base_url, Url *url);

// Gives the `base_url` that `url` is to be appended to, or unit if it does not begin with `/`.
MUST_USE bool call_base_for_url(Call *call, Value url, Value *base_url);
// The result has the origin of `base_url`, whatever `relative` is, and keeps that one's path and query.
Text url_append_to_base(Arena *arena, Text base_url, Text relative);
