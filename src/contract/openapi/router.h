// Finds the operation of a request, in time that grows only with the templates that stand at one place in a
// path.
#pragma once

#include "contract/openapi/description.h"
#include "wire/headers.h"

typedef struct Router Router;

// NULL when memory runs out.
Router *router_create(Operation *const *operations, size_t count);
void router_destroy(Router *router);

typedef struct {
    Text method;
    Text path;      // as it was sent, less the base path
    Text base_path; // that an operation must be served under; with NULL bytes, any
} RouteQuery;

// NULL if there is none. `knows_path` is then set if another method has that path.
Operation *router_find(const Router *router, Arena *arena, RouteQuery query, bool *knows_path);

// The names in the operation's path, each with the text that `path` has in its place, still escaped.
Headers route_parameters(Arena *arena, const Operation *operation, Text path);
// Takes the segments that fit a base path such as `/{}/v{}` off the path. False if they do not, or are all of
// it.
bool strip_template(Text template, Text *path);
