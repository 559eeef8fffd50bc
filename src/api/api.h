// What snag adds to scripts, and all that the sessions of a run share. It is safe for any number of threads.
#pragma once

#include "lang/lang.h"

typedef struct Api Api;

// Builds the library of natives and the program cache. It is cheap, and does not start libcurl. NULL when
// memory runs out.
Api *api_create(void);
void api_destroy(Api *api);
ProgramCache *api_programs(Api *api);
// What the HTTP clients of all sessions share.
struct HttpShared *api_http(Api *api);
// Adds the Markdown reference of every native.
void api_write_reference(Api *api, Buffer *out);
