#include "contract/generate/relations.h"

#include "contract/generate/names.h"

// Paths

static Text without_last_slash(Text path) {
    return text_ends_with(path, TEXT("/")) ? text_slice(path, 0, path.length - 1) : path;
}

Text last_segment(Text path) {
    path = without_last_slash(path);
    const char *slash = text_last_byte(path, '/');
    return slash ? text_slice(path, (size_t)(slash - path.bytes) + 1, path.length) : path;
}

static Text without_last_segment(Text path) {
    path = without_last_slash(path);
    path.length -= last_segment(path).length;
    return without_last_slash(path);
}

static bool ends_in_parameter(Text path) {
    return text_ends_with(without_last_slash(path), TEXT("}"));
}

Text noun_of(Text path) {
    while (ends_in_parameter(path))
        path = without_last_segment(path);
    return last_segment(path);
}

bool key_is_of_envelope(Text key, Text path) {
    static const char *const keys[] = {"data", "result", "item", "record", "payload", "resource", NULL};
    return word_is_among(key, keys) || nouns_are_alike(key, noun_of(path));
}

bool paths_are_alike(Text left, Text right) {
    for (Text before_left, before_right, name; path_take_parameter(&left, &before_left, &name);)
        if (!path_take_parameter(&right, &before_right, &name) || !text_equals(before_left, before_right))
            return false;
    return text_equals(without_last_slash(left), without_last_slash(right));
}

Operation *operation_on_path(const Description *description, const char *method, Text path) {
    for (size_t index = 0; index < description->operations.count; index++) {
        Operation *operation = description->operations.items[index];
        if (text_is(operation->method, method) && paths_are_alike(operation->path, path))
            return operation;
    }
    return NULL;
}

// Kinds

Text kind_of_parameter(const Target *target, size_t index) {
    Text path = target->operation->path;
    Text name = target->inputs[index].parameter.name;
    Text rest = path;
    for (Text before, found; path_take_parameter(&rest, &before, &found);)
        if (text_equals(found, name))
            break;
    return text_slice(path, 0, path.length - rest.length);
}

Text kind_collection(Text kind) {
    return without_last_segment(kind);
}

Text kind_parameter(Text kind) {
    Text last = TEXT("");
    for (Text before, name; path_take_parameter(&kind, &before, &name);)
        last = name;
    return last;
}

// The shortest path that ends in the noun, and in a parameter or not. With no `method`, any will do.
static Operation *find_by_noun(const Description *description, const char *method, Text noun,
                               bool is_of_one) {
    Operation *found = NULL;
    for (size_t index = 0; index < description->operations.count; index++) {
        Operation *operation = description->operations.items[index];
        bool is_shorter = !found || operation->path.length < found->path.length;
        if (is_shorter && (!method || text_is(operation->method, method)) &&
            ends_in_parameter(operation->path) == is_of_one &&
            nouns_are_alike(noun_of(operation->path), noun))
            found = operation;
    }
    return found;
}

Text kind_of_reference(const Description *description, Text name) {
    const Operation *operation = NULL;
    if (name_is_of_id(name))
        operation = find_by_noun(description, NULL, name_before_last_word(name), true);
    return operation ? without_last_slash(operation->path) : TEXT("");
}

// Links

static bool leads_to(const Data *link, const Operation *operation) {
    Text id = data_get_text(link, "operationId");
    if (id.bytes)
        return text_equals(id, data_get_text(operation->node->data, "operationId"));

    // Such as `#/paths/~1pets~1{id}/get`
    Text reference = data_get_text(link, "operationRef");
    Buffer ignored = {0};
    bool is_local = text_starts_with(reference, TEXT("#"));
    bool is_same = is_local && document_resolve(operation->node, reference, &ignored) == operation->node;
    buffer_free(&ignored);
    return is_same;
}

// The operation that a link leads to, if the link gives the last parameter of its path from the response's
// body.
static const Operation *follow_link(const Description *description, const Data *link, Text *pointer) {
    Text prefix = TEXT("$response.body#");
    for (size_t index = 0; index < description->operations.count; index++) {
        const Operation *operation = description->operations.items[index];
        if (!operation->node || !leads_to(link, operation))
            continue;
        const Data *value = NULL;
        const Data *parameters = data_get(link, "parameters");
        for (size_t each = 0; parameters && parameters->type == DATA_TABLE && each < parameters->table.count;
             each++) {
            // The name may be qualified, as in `path.id`.
            Text name = parameters->table.members[each].key;
            if (text_starts_with(name, TEXT("path.")))
                name = text_slice(name, strlen("path."), SIZE_MAX);
            if (text_equals(name, kind_parameter(operation->path)))
                value = &parameters->table.members[each].value;
        }
        if (!value || value->type != DATA_STRING || !text_starts_with(value->text, prefix))
            return NULL;
        *pointer = text_slice(value->text, prefix.length, SIZE_MAX);
        return operation;
    }
    return NULL;
}

// A link to what the new thing belongs to, such as its owner, is not to something new.
static bool points_at_own_id(Text pointer, const Operation *from, const Operation *to) {
    Text holder = without_last_segment(pointer);
    bool is_of_row = holder.length == 0 || key_is_of_envelope(text_slice(holder, 1, SIZE_MAX), from->path);
    return is_of_row &&
           (text_is(last_segment(pointer), "id") || nouns_are_alike(noun_of(to->path), noun_of(from->path)));
}

// The kind of the first link from the operation that leads to `wanted`, or to any kind if that is empty.
static Text linked_kind(const Description *description, const Operation *from, Text wanted, Text *pointer) {
    Buffer ignored = {0};
    Text found = TEXT("");
    for (size_t status = 0; status < from->status_count && found.length == 0; status++) {
        const DescribedStatus *described = &from->statuses[status];
        if (described->key.bytes[0] != '2' || !described->node)
            continue;
        const DocumentNode *links =
            document_member(document_follow(described->node, &ignored), TEXT("links"));
        for (size_t index = 0; index < document_child_count(links) && found.length == 0; index++) {
            const DocumentNode *written = document_child(links, index);
            const DocumentNode *link = written ? document_follow(written, &ignored) : NULL;
            const Operation *to = link ? follow_link(description, link->data, pointer) : NULL;
            bool is_own_id = to && points_at_own_id(*pointer, from, to);
            if (is_own_id && ends_in_parameter(to->path) &&
                (!wanted.length || paths_are_alike(to->path, wanted)))
                found = without_last_slash(to->path);
        }
    }
    buffer_free(&ignored);
    return found;
}

// Sources

Text kind_made_by(const Description *description, const Operation *creator) {
    if (!text_is(creator->method, "POST") || ends_in_parameter(creator->path))
        return TEXT("");
    for (size_t index = 0; index < description->operations.count; index++) {
        Text path = description->operations.items[index]->path;
        if (ends_in_parameter(path) && paths_are_alike(without_last_segment(path), creator->path))
            return without_last_slash(path);
    }

    Text pointer;
    Text linked = linked_kind(description, creator, TEXT(""), &pointer);
    const Operation *reader = find_by_noun(description, "DELETE", noun_of(creator->path), true);
    return linked.length > 0 || !reader ? linked : without_last_slash(reader->path);
}

static Source source_by_path(const Description *description, Text kind, const char *method) {
    Source source = {operation_on_path(description, method, without_last_segment(kind)), RELATION_PATH};
    if (source.operation && ends_in_parameter(source.operation->path))
        source.operation = NULL;

    for (size_t index = 0; strcmp(method, "POST") == 0 && index < description->operations.count; index++) {
        Operation *operation = description->operations.items[index];
        bool is_candidate =
            source.operation ? operation == source.operation : text_is(operation->method, method);
        Text pointer;
        if (is_candidate && linked_kind(description, operation, kind, &pointer).length > 0)
            return (Source){operation, RELATION_LINK, pointer};
    }
    if (source.operation)
        return source;

    // In `/repos/{owner}/{repo}`, the noun is of the last parameter alone.
    for (size_t index = 0; index < description->operations.count; index++) {
        Text path = description->operations.items[index]->path;
        Text rest = text_slice(path, kind.length, path.length);
        if (text_starts_with(path, kind) && text_starts_with(rest, TEXT("/{")))
            return source;
    }
    return (Source){find_by_noun(description, method, noun_of(kind), false), RELATION_NOUN};
}

// A list of commits has the `{sha}` of any path. That cannot be said of an `{id}` or a `{name}`.
static Operation *list_by_parameter(const Description *description, Text name) {
    static const char *const common[] = {"id", "uuid", "name", "key", "slug", "index", NULL};
    for (size_t index = 0; !word_is_among(name, common) && index < description->operations.count; index++) {
        Text path = description->operations.items[index]->path;
        if (!ends_in_parameter(path) || !text_equals(kind_parameter(path), name))
            continue;
        Operation *list = source_by_path(description, without_last_slash(path), "GET").operation;
        if (list)
            return list;
    }
    return NULL;
}

static Operation *search_in(const Description *description, Text collection) {
    for (size_t index = 0; index < description->operations.count; index++) {
        Operation *operation = description->operations.items[index];
        if (text_is(operation->method, "GET") && text_is(last_segment(operation->path), "search") &&
            paths_are_alike(without_last_segment(operation->path), collection))
            return operation;
    }
    return NULL;
}

Source source_of_kind(const Description *description, Text kind, const char *method) {
    Source source = source_by_path(description, kind, method);
    if (source.basis != RELATION_NOUN || strcmp(method, "GET") != 0)
        return source;
    Operation *search = search_in(description, kind_collection(kind));
    if (search)
        source.operation = search;
    else if (!source.operation)
        source.operation = list_by_parameter(description, kind_parameter(kind));
    return source;
}
