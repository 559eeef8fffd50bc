#include "contract/openapi/description.h"

#include "contract/openapi/router.h"
#include "contract/openapi/servers.h"

typedef struct {
    Text path;
    const DocumentNode *own;    // as it stands under `paths`
    const DocumentNode *target; // of its `$ref`; else the same
    BasePaths base_paths;
} PathItem;

void description_note_flaw(Description *description, DescriptionFlaw *flaw, const DocumentNode *place,
                           const char *format, ...) {
    if (flaw->message)
        return;
    Buffer message = {0};
    buffer_add_document_place(&message, place);
    buffer_add_string(&message, ": ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    *flaw = (DescriptionFlaw){place, arena_take_buffer(&description->arena, &message)};
}

const DocumentNode *description_follow(Description *description, DescriptionFlaw *flaw,
                                       const DocumentNode *node, DataType type) {
    if (!node || node->data->type == DATA_NULL)
        return NULL;
    Buffer cause = {0};
    const DocumentNode *target = document_follow(node, &cause);
    if (!target && !flaw->message)
        *flaw = (DescriptionFlaw){node, arena_string(&description->arena, error_message(&cause))};
    buffer_free(&cause);
    if (!target || target->data->type == type)
        return target;

    description_note_flaw(description, flaw, target, "expected %s, got %s", data_type_name(type),
                          data_type_name(target->data->type));
    return NULL;
}

static bool is_extension(Text key) {
    return text_starts_with(key, TEXT("x-"));
}

static bool is_status_key(Text key) {
    if (key.length != 3 || key.bytes[0] < '1' || key.bytes[0] > '5')
        return text_is(key, "default");
    Text rest = text_slice(key, 1, 3);
    return strspn(rest.bytes, "0123456789") == rest.length || text_equals_ignoring_case(rest, TEXT("XX"));
}

static void list_statuses(Description *description, Operation *operation) {
    const DocumentNode *written = document_member(operation->node, TEXT("responses"));
    const DocumentNode *responses = description_follow(description, &operation->flaw, written, DATA_TABLE);
    size_t count = document_child_count(responses);
    operation->statuses = ARENA_NEW(&description->arena, DescribedStatus, count);

    const DocumentNode *stray = NULL;
    for (size_t index = 0; operation->statuses && index < count; index++) {
        const DocumentNode *response = document_child(responses, index);
        if (!response)
            description->arena.failed = true;
        else if (is_status_key(response->key) && document_member(responses, response->key) == response)
            operation->statuses[operation->status_count++] = (DescribedStatus){response->key, response};
        else if (!is_extension(response->key))
            stray = response;
    }

    // An operation without statuses accepts any response.
    if (stray && operation->status_count == 0)
        description_note_flaw(description, &operation->flaw, stray,
                              "`%s` is no status; write one like 200, 2XX or default", stray->key.bytes);
}

DescribedStatus *operation_find_status(const Operation *operation, int status) {
    char storage[INTEGER_TEXT_SIZE];
    Text digits = integer_text(status, storage);
    DescribedStatus *range = NULL;
    DescribedStatus *fallback = NULL;
    for (size_t index = 0; index < operation->status_count; index++) {
        DescribedStatus *described = &operation->statuses[index];
        Text key = described->key;
        if (text_equals(key, digits))
            return described;
        if (text_is(key, "default"))
            fallback = described;
        else if (key.bytes[0] == digits.bytes[0] && key.bytes[1] > '9')
            range = described;
    }
    return range ? range : fallback;
}

// NULL when memory runs out.
static Operation *new_operation(Description *description, const PathItem *item, Text method) {
    Arena *arena = &description->arena;
    Operation *operation = ARENA_NEW(arena, Operation, 1);
    if (!operation || !LIST_PUSH(&description->operations, operation)) {
        arena->failed = true;
        return NULL;
    }
    operation->method = method;
    operation->path = item->path;
    operation->name = ARENA_JOIN(arena, method.length ? method : TEXT("*"), TEXT(" "), item->path);
    operation->base_paths = item->base_paths;
    return operation;
}

// What stands beside the `$ref` of a path item counts too.
static const DocumentNode *path_item_member(const PathItem *item, Text key) {
    const DocumentNode *own = document_member(item->own, key);
    return own ? own : document_member(item->target, key);
}

static void add_operation(Description *description, const PathItem *item, Text method,
                          const DocumentNode *node) {
    Operation *operation = new_operation(description, item, method);
    if (!operation)
        return;
    operation->shared_parameters = path_item_member(item, TEXT("parameters"));
    operation->node = description_follow(description, &operation->flaw, node, DATA_TABLE);

    const DocumentNode *servers = document_member(operation->node, TEXT("servers"));
    operation->base_paths = servers_base_paths(description, servers, item->base_paths);
    list_statuses(description, operation);
}

static void add_operations(Description *description, const PathItem *item, const DocumentNode *holder) {
    static const char *const methods[] = {"GET",  "PUT",   "POST",  "DELETE", "OPTIONS",
                                          "HEAD", "PATCH", "TRACE", "QUERY"};
    for (size_t index = 0; index < document_child_count(holder); index++) {
        const DocumentNode *node = document_child(holder, index);
        if (!node || path_item_member(item, node->key) != node)
            continue;
        for (size_t method = 0; method < COUNT_OF(methods); method++)
            if (text_equals_ignoring_case(node->key, text_of(methods[method])))
                add_operation(description, item, text_of(methods[method]), node);

        bool holds_more = text_is(node->key, "additionalOperations") && node->data->type == DATA_TABLE;
        for (size_t more = 0; holds_more && more < document_child_count(node); more++) {
            const DocumentNode *additional = document_child(node, more);
            if (additional)
                add_operation(description, item, additional->key, additional);
        }
    }
}

static void add_path_item(Description *description, const DocumentNode *node, BasePaths base_paths) {
    DescriptionFlaw flaw = {0};
    PathItem item = {node->key, node, description_follow(description, &flaw, node, DATA_TABLE)};
    item.base_paths = servers_base_paths(description, path_item_member(&item, TEXT("servers")), base_paths);

    if (node->data->type == DATA_TABLE)
        add_operations(description, &item, item.own);
    if (item.target != item.own)
        add_operations(description, &item, item.target);

    Operation *unknown = flaw.message ? new_operation(description, &item, TEXT("")) : NULL;
    if (unknown)
        unknown->flaw = flaw;
}

static bool check_version(const DocumentNode *root, Buffer *error) {
    Dialect unused;
    const char *name = document_name(root);
    if (!dialect_of_description(root->data, &unused))
        return fail_with(
            error, "%s is no OpenAPI description: it has no key `openapi` or `swagger` with a version", name);

    Text version = data_get_text(root->data, "openapi");
    if (version.bytes && !text_starts_with(version, TEXT("3")))
        return fail_with(error, "%s is of OpenAPI %s; snag reads Swagger 2.0 and OpenAPI 3", name,
                         version.bytes);
    return true;
}

static bool list_operations(Description *description, Buffer *error) {
    DescriptionFlaw flaw = {0};
    const DocumentNode *written = document_member(description->root, TEXT("paths"));
    const DocumentNode *paths = description_follow(description, &flaw, written, DATA_TABLE);
    if (flaw.message)
        return fail_with(error, "%s", flaw.message);

    BasePaths base_paths = servers_root_base_paths(description);
    for (size_t index = 0; index < document_child_count(paths); index++) {
        const DocumentNode *item = document_child(paths, index);
        if (!item)
            return fail_out_of_memory(error);
        // Of a repeated key the last counts.
        if (!is_extension(item->key) && document_member(paths, item->key) == item)
            add_path_item(description, item, base_paths);
        if (description->base_paths.count > BASE_PATH_LIMIT)
            return fail_with(error, "the servers of %s have more than %d base paths",
                             document_name(description->root), BASE_PATH_LIMIT);
    }

    if (!description->arena.failed)
        description->router = router_create(description->operations.items, description->operations.count);
    return description->router || fail_out_of_memory(error);
}

const DocumentNode *description_security_schemes(const Description *description) {
    if (description->is_swagger)
        return document_member(description->root, TEXT("securityDefinitions"));
    return document_member(document_member(description->root, TEXT("components")), TEXT("securitySchemes"));
}

static bool list_api_keys(Description *description) {
    const DocumentNode *schemes = description_security_schemes(description);
    for (size_t index = 0; index < document_child_count(schemes); index++) {
        const DocumentNode *scheme = description_follow(description, &(DescriptionFlaw){0},
                                                        document_child(schemes, index), DATA_TABLE);
        Text name = scheme ? data_get_text(scheme->data, "name") : (Text){0};
        if (name.bytes && text_is(data_get_text(scheme->data, "type"), "apiKey") &&
            !LIST_PUSH(&description->api_key_names, name))
            return false;
    }
    return true;
}

Description *description_open(const DocumentNode *root, Buffer *error) {
    if (!check_version(root, error))
        return NULL;
    Description *description = calloc(1, sizeof *description);
    if (!description) {
        fail_out_of_memory(error);
        return NULL;
    }
    pthread_mutex_init(&description->lock, NULL);
    description->root = root;
    description->is_swagger = !data_get(root->data, "openapi");

    if (list_operations(description, error) && (list_api_keys(description) || fail_out_of_memory(error)))
        return description;
    description_close(description);
    return NULL;
}

void description_close(Description *description) {
    if (!description)
        return;
    router_destroy(description->router);
    LIST_FREE(&description->api_key_names);
    LIST_FREE(&description->operations);
    LIST_FREE(&description->base_paths);
    arena_free(&description->arena);
    pthread_mutex_destroy(&description->lock);
    free(description);
}
