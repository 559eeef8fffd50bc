// The paths form a tree of segments. A request's path is split first and decoded afterwards, so `%2F` stays
// inside its segment. At each step the literal segment is tried first, then the templates, those with most
// text of their own first, and else as written. A way that ends without an operation for the method is given
// up for the next, so `DELETE /users/me` finds `/users/{id}` if `/users/me` has only a GET.
//
// OpenAPI has no parameter that spans segments, yet services do, as in `/files/{path}`. Such a *tail* is
// known by its name, and takes the rest of a path only if no other way fits.
#include "contract/openapi/router.h"

#include "base/table.h"
#include "contract/openapi/fields.h"

// A path with more segments than this matches nothing.
enum { SEGMENT_LIMIT = 256 };

typedef struct Ending {
    Operation *operation;
    bool has_tail;
    struct Ending *next;
} Ending;

typedef struct Step {
    Text shape;   // of a template: its text with `{}` for each parameter
    size_t order; // of the first operation that passes here
    Ending *endings;

    // The steps that can follow.
    Table literals;                // by their decoded text
    Table shapes;                  // the templates, by their shapes
    LIST(struct Step *) templates; // the same, in the order in which they are tried
} Step;

struct Router {
    Step *root;
    LIST(Step *) steps;
    Table twins; // from an ending's step, servers and method to the first operation with those
    Arena arena;
};

// Some descriptions tell operations apart by a query or a fragment in the path.
static Text routed_part(Text path) {
    path.length = strcspn(path.bytes, "?#");
    return text_starts_with(path, TEXT("/")) ? text_slice(path, 1, path.length) : path;
}

// Takes `literal{name}` off the front of a template. False if no parameter is left.
static bool next_parameter(Text *rest, Text *literal, Text *name) {
    size_t open = text_find(*rest, TEXT("{"));
    Text tail = text_slice(*rest, open, rest->length);
    size_t close = text_find(tail, TEXT("}"));
    if (close == TEXT_NOT_FOUND)
        return false;
    *literal = text_slice(*rest, 0, open);
    *name = text_slice(tail, 1, close);
    *rest = text_slice(tail, close + 1, tail.length);
    return true;
}

// Whether the last segment is one parameter, like `{filepath}`, `{name:path}`, `{proxy+}` or `{*rest}`.
static bool has_tail(const Operation *operation) {
    Text rest = routed_part(operation->path);
    const char *slash = text_last_byte(rest, '/');
    if (slash)
        rest = text_slice(rest, (size_t)(slash + 1 - rest.bytes), rest.length);
    Text literal;
    Text name;
    if (!next_parameter(&rest, &literal, &name) || literal.length > 0 || rest.length > 0)
        return false;

    Text ending = text_slice(name, name.length > 4 ? name.length - 4 : 0, name.length);
    return text_equals_ignoring_case(ending, TEXT("path")) || text_last_byte(name, '*') ||
           text_last_byte(name, '+');
}

// The end of the last `literal` in the text, or TEXT_NOT_FOUND.
static size_t find_last_end(Text text, Text literal) {
    for (size_t end = text.length + 1; end-- > literal.length;)
        if (text_ends_with(text_slice(text, 0, end), literal))
            return end;
    return TEXT_NOT_FOUND;
}

// Matches from the right, so that `{name}.{ext}` splits at the last dot. No parameter is empty. If there are
// `values`, each parameter is added to them, and they must have room.
static bool fits_exactly(Text template, Text segment, Headers *values) {
    for (bool is_last = true;; is_last = false) {
        const char *close = text_last_byte(template, '}');
        const char *open =
            close ? text_last_byte((Text){template.bytes, (size_t)(close - template.bytes)}, '{') : NULL;
        if (!open)
            return is_last ? text_equals(template, segment) : true;

        Text after = text_slice(template, (size_t)(close + 1 - template.bytes), template.length);
        if (!text_ends_with(segment, after) || segment.length == after.length)
            return false;
        segment.length -= after.length;
        template.length = (size_t)(open - template.bytes);

        const char *earlier = text_last_byte(template, '}');
        Text before = earlier ? text_slice(template, (size_t)(earlier + 1 - template.bytes), template.length)
                              : template;
        Text room = text_slice(segment, 0, segment.length - 1);
        size_t start = earlier ? find_last_end(room, before) : before.length;
        if (start == TEXT_NOT_FOUND || (!earlier && !text_starts_with(room, before)))
            return false;

        if (values)
            values->items[values->count++] =
                (Header){{open + 1, (size_t)(close - open - 1)}, text_slice(segment, start, segment.length)};
        segment.length = start;
    }
}

// A template's own text may have been sent escaped, as in `7%3Acancel`.
static bool fits(Arena *arena, Text template, Text segment, Headers *values) {
    if (!fits_exactly(template, segment, NULL))
        segment = field_decode(arena, segment, ESCAPES_PERCENT);
    return fits_exactly(template, segment, values);
}

bool strip_template(Text template, Text *path) {
    Text rest = text_slice(*path, 1, path->length);
    template = text_slice(template, 1, template.length);
    for (Text expected, segment; text_split(&template, '/', &expected);)
        if (!text_split(&rest, '/', &segment) || !fits_exactly(expected, segment, NULL))
            return false;
    if (rest.length == 0)
        return false;
    *path = text_slice(*path, path->length - rest.length - 1, path->length);
    return true;
}

// Building

// NULL bytes if the segment has no parameter.
static Text shape_of(Arena *arena, Text segment) {
    Buffer shape = {0};
    for (Text literal, name; next_parameter(&segment, &literal, &name);) {
        buffer_add(&shape, literal);
        buffer_add_string(&shape, "{}");
    }
    if (shape.length == 0 && !shape.failed)
        return (Text){0};
    buffer_add(&shape, segment);
    size_t length = shape.length;
    return (Text){arena_take_buffer(arena, &shape), length};
}

static Step *new_step(Router *router) {
    Step *step = ARENA_NEW(&router->arena, Step, 1);
    return step && LIST_PUSH(&router->steps, step) ? step : NULL;
}

// NULL when memory runs out.
static Step *step_to(Router *router, Step *from, Text segment) {
    Text shape = shape_of(&router->arena, segment);
    Table *known = shape.bytes ? &from->shapes : &from->literals;
    Text key = shape.bytes ? shape : field_decode(&router->arena, segment, ESCAPES_PERCENT);
    Step *step = table_get(known, key);
    if (step)
        return step;

    step = new_step(router);
    if (!step || !table_put(known, key, step))
        return NULL;
    step->shape = shape;
    return !shape.bytes || LIST_PUSH(&from->templates, step) ? step : NULL;
}

// The operation goes in front of those that are there.
static bool add_ending(Router *router, Step *step, Operation *operation) {
    const void *addresses[] = {step, operation->base_paths.items};
    Text key =
        ARENA_JOIN(&router->arena, (Text){(const char *)addresses, sizeof addresses}, operation->method);
    Ending *ending = ARENA_NEW(&router->arena, Ending, 1);
    if (router->arena.failed)
        return false;

    *ending = (Ending){operation, has_tail(operation), step->endings};
    step->endings = ending;
    operation->twin = table_get(&router->twins, key);
    return table_put(&router->twins, key, operation);
}

static bool add_route(Router *router, Operation *operation, size_t order) {
    Step *step = router->root;
    Text rest = routed_part(operation->path);
    for (Text segment; text_split(&rest, '/', &segment);) {
        step = step_to(router, step, segment);
        if (!step)
            return false;
        step->order = order;
    }
    return add_ending(router, step, operation);
}

static int compare_templates(const void *left_address, const void *right_address) {
    const Step *left = *(const Step *const *)left_address;
    const Step *right = *(const Step *const *)right_address;
    if (left->shape.length != right->shape.length)
        return left->shape.length > right->shape.length ? -1 : 1;
    return (left->order > right->order) - (left->order < right->order);
}

static bool add_routes(Router *router, Operation *const *operations, size_t count) {
    router->root = new_step(router);
    if (!router->root)
        return false;
    // Backwards, so that of two for one path and method, the first ends up in front.
    for (size_t index = count; index-- > 0;)
        if (!add_route(router, operations[index], index))
            return false;

    for (size_t index = 0; index < router->steps.count; index++) {
        Step *step = router->steps.items[index];
        if (step->templates.count > 1)
            qsort((void *)step->templates.items, step->templates.count, sizeof(Step *), compare_templates);
    }
    return true;
}

Router *router_create(Operation *const *operations, size_t count) {
    Router *router = calloc(1, sizeof *router);
    if (router && add_routes(router, operations, count))
        return router;
    router_destroy(router);
    return NULL;
}

void router_destroy(Router *router) {
    if (!router)
        return;
    for (size_t index = 0; index < router->steps.count; index++) {
        Step *step = router->steps.items[index];
        table_free(&step->literals);
        table_free(&step->shapes);
        LIST_FREE(&step->templates);
    }
    LIST_FREE(&router->steps);
    table_free(&router->twins);
    arena_free(&router->arena);
    free(router);
}

// Finding

typedef struct {
    RouteQuery query;
    Arena *arena;
    bool knows_path;
    bool wants_tail;
} Search;

static bool is_served_under(const Operation *operation, Text base_path) {
    for (size_t index = 0; index < operation->base_paths.count; index++)
        if (text_equals(operation->base_paths.items[index], base_path))
            return true;
    return base_path.bytes == NULL;
}

static Operation *find_ending(Search *search, const Step *step) {
    for (const Ending *ending = step->endings; ending; ending = ending->next) {
        Operation *operation = ending->operation;
        if (!is_served_under(operation, search->query.base_path) || (search->wants_tail && !ending->has_tail))
            continue;
        if (operation->method.length == 0 || text_equals(operation->method, search->query.method))
            return operation;
        search->knows_path = true;
    }
    return NULL;
}

static Operation *find_from(Search *search, const Step *step, Text rest, int depth) {
    Text segment;
    if (!text_split(&rest, '/', &segment))
        return find_ending(search, step);
    if (depth == SEGMENT_LIMIT)
        return NULL;

    const Step *literal = table_get(&step->literals, field_decode(search->arena, segment, ESCAPES_PERCENT));
    Operation *found = literal ? find_from(search, literal, rest, depth + 1) : NULL;
    for (size_t index = 0; index < step->templates.count && !found; index++) {
        const Step *template = step->templates.items[index];
        if (!fits(search->arena, template->shape, segment, NULL))
            continue;
        found = find_from(search, template, rest, depth + 1);
        if (!found && search->wants_tail)
            found = find_ending(search, template);
    }
    return found;
}

Operation *router_find(const Router *router, Arena *arena, RouteQuery query, bool *knows_path) {
    Search search = {query, arena};
    Text segments = text_slice(query.path, 1, query.path.length);
    Operation *found = find_from(&search, router->root, segments, 0);
    if (!found) {
        search.wants_tail = true;
        found = find_from(&search, router->root, segments, 0);
    }
    *knows_path |= search.knows_path;
    return found;
}

Headers route_parameters(Arena *arena, const Operation *operation, Text path) {
    Text templates = routed_part(operation->path);
    size_t most = 0;
    for (size_t index = 0; index < templates.length; index++)
        most += templates.bytes[index] == '}';
    Headers values = {ARENA_NEW(arena, Header, most), 0};

    Text segments = text_slice(path, 1, path.length);
    Text template;
    Text segment;
    while (values.items && text_split(&templates, '/', &template) && text_split(&segments, '/', &segment)) {
        bool is_tail = !templates.bytes && segments.bytes;
        if (is_tail)
            segment.length += 1 + segments.length;
        (void)fits(arena, template, segment, &values);
    }
    return values;
}
