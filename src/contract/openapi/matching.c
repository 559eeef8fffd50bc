#include "contract/openapi/matching.h"

#include "base/path.h"
#include "contract/openapi/fields.h"
#include "contract/openapi/router.h"

#include <limits.h>

// Base paths

static bool strip_base_path(Text base_path, Text *path) {
    Text rest = text_slice(*path, base_path.length, path->length);
    if (!text_starts_with(*path, base_path) || (rest.length > 0 && rest.bytes[0] != '/'))
        return false;
    *path = rest.length > 0 ? rest : TEXT("/");
    return true;
}

static void try_base_path(const Contract *contract, Arena *arena, RouteQuery query, Text base_path,
                          Match *match) {
    if (match->operation || !strip_base_path(base_path, &query.path))
        return;
    match->operation = router_find(contract->description->router, arena, query, &match->knows_path);
    if (match->operation || !match->has_base_path)
        match->path = query.path;
    match->has_base_path = true;
}

// These fit much that was never meant, so they come last, and count only if they lead to an operation.
static void try_templates(const Description *description, Arena *arena, RouteQuery query, Match *match) {
    for (size_t index = 0; index < description->base_paths.count && !match->operation; index++) {
        RouteQuery below = {query.method, query.path, description->base_paths.items[index]};
        if (!text_last_byte(below.base_path, '{') || !strip_template(below.base_path, &below.path))
            continue;
        bool ignored = false;
        Operation *operation = router_find(description->router, arena, below, &ignored);
        if (operation)
            *match = (Match){.operation = operation, .path = below.path, .has_base_path = true};
    }
}

Match match_request(const Contract *contract, Arena *arena, Text method, Text path, const Url *service) {
    Match match = {.path = path};
    if (contract->base_path.bytes) {
        try_base_path(contract, arena, (RouteQuery){method, path}, contract->base_path, &match);
        return match;
    }

    const Description *description = contract->description;
    for (size_t index = 0; index < description->base_paths.count; index++) {
        Text base_path = description->base_paths.items[index];
        try_base_path(contract, arena, (RouteQuery){method, path, base_path}, base_path, &match);
    }
    // A service may be mounted where its description does not say, and the variable then does.
    Text mount = path_without_last_slashes(service->path);
    if (mount.length > 0)
        try_base_path(contract, arena, (RouteQuery){method, path}, mount, &match);
    try_templates(description, arena, (RouteQuery){method, path}, &match);
    return match;
}

const char *match_describe_lack(Arena *arena, const Description *description, const Match *match,
                                Text method) {
    static const char *const remedy = "set `base_url` in [openapi]";
    bool ignored = false;
    const Operation *elsewhere =
        router_find(description->router, arena, (RouteQuery){method, match->path}, &ignored);
    if (match->has_base_path && !elsewhere)
        return match->knows_path ? "has this path, but not with this method" : "has no such path";
    if (description->base_paths.count > 1 && !elsewhere)
        return arena_printf(arena, "has no server with this base path; if it should stand for theirs, %s",
                            remedy);

    Text base_path = elsewhere ? elsewhere->base_paths.items[0] : description->base_paths.items[0];
    if (description->base_paths.count > 1)
        return arena_printf(arena, "has this operation under %.*s/; add to its `servers`, or %s",
                            TEXT_ARGUMENTS(base_path), remedy);
    return arena_printf(arena, "has only paths under %.*s; if they are served elsewhere, %s",
                        TEXT_ARGUMENTS(base_path), remedy);
}

// Twins

// Whether the query has each field that the path spells out, as `/search?type=user` does.
static bool has_written_fields(Arena *arena, Text written, Text query) {
    Headers wanted = fields_split(arena, written, '&', ESCAPES_FORM).list;
    Headers sent = fields_split(arena, query, '&', ESCAPES_FORM).list;
    for (size_t index = 0; index < wanted.count; index++) {
        Text value = wanted.items[index].value;
        const Header *field = headers_find(sent, wanted.items[index].name);
        bool is_fixed = value.length > 0 && value.bytes[0] != '{';
        if (!field || (is_fixed && !text_equals(field->value, value)))
            return false;
    }
    return true;
}

static bool request_fits(Inspection *inspection, Description *description, Operation *operation,
                         const SentRequest *request) {
    const OperationParts *parts = operation_parts(description, operation);
    if (!parts)
        return false;
    size_t earlier = inspection->findings->list.count;
    // There may be hundreds of twins, and a parameter rules most out before the body need be read.
    inspect_request(inspection, operation, &(RequestParts){.parameters = parts->request.parameters}, request);
    if (inspection->findings->list.count == earlier)
        inspect_request_body(inspection, &parts->request, request->message);
    bool fits = inspection->findings->list.count == earlier;
    inspection->findings->list.count = earlier;
    return fits;
}

Operation *match_twin(Inspection *inspection, Description *description, Operation *first,
                      const SentRequest *request) {
    Operation *best = first;
    int best_rank = INT_MIN;
    for (Operation *operation = first; operation; operation = operation->twin) {
        int rank = request_fits(inspection, description, operation, request) ? 1 : 0;
        Text written = header_split(header_split(operation->path, '#').name, '?').value;
        if (written.bytes)
            rank += has_written_fields(&inspection->arena, written, request->query) ? 2 : -2;
        if (rank > best_rank) {
            best = operation;
            best_rank = rank;
        }
    }
    return best;
}
