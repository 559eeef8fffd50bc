// Resolving a reference: first to a resource, and then by its fragment to a node in that.
//
// Most references are pointers into their own file, and cost a lookup for each segment. Only an anchor or
// another URI makes it necessary to walk the whole document for its identifiers, which is done once.
#include "base/number.h"
#include "contract/schema/store.h"
#include "contract/schema/uri.h"
#include "wire/percent.h"

enum { REFERENCE_CHAIN_LIMIT = 64 };

// The index

// Of two nodes with one name, the first keeps it.
static bool identify(Document *document, Text name, const DocumentNode *node) {
    if (!name.bytes)
        return false;
    return table_get(&document->identified, name) || table_put(&document->identified, name, (void *)node);
}

static bool add_anchor(const DocumentNode *node, Text name) {
    Document *document = document_of(node);
    return identify(document, ARENA_JOIN(&document->arena, node->resource->uri, TEXT("#"), name), node);
}

static bool add_dynamic_anchor(const DocumentNode *node, Text name) {
    DynamicAnchor *anchor = ARENA_NEW(&document_of(node)->arena, DynamicAnchor, 1);
    if (!anchor)
        return false;
    *anchor = (DynamicAnchor){name, node, node->resource->dynamic_anchors};
    node->resource->dynamic_anchors = anchor;
    return true;
}

static bool index_anchors(const DocumentNode *node) {
    if (node->dialect.draft < DRAFT_2019_09) {
        const Data *identifier = document_identifier(node);
        Text name = identifier ? uri_split(identifier->text).fragment : TEXT("");
        return name.length == 0 || add_anchor(node, name);
    }
    const Data *plain = data_get(node->data, "$anchor");
    if (plain && plain->type == DATA_STRING && !add_anchor(node, plain->text))
        return false;

    if (node->dialect.draft == DRAFT_2019_09) {
        const Data *recursive = data_get(node->data, "$recursiveAnchor");
        bool is_set = recursive && recursive->type == DATA_BOOL && recursive->boolean;
        return !is_set || node->resource->root != node || add_dynamic_anchor(node, TEXT(""));
    }
    const Data *dynamic = data_get(node->data, "$dynamicAnchor");
    if (!dynamic || dynamic->type != DATA_STRING)
        return true;
    return add_anchor(node, dynamic->text) && add_dynamic_anchor(node, dynamic->text);
}

static bool index_node(const DocumentNode *node) {
    if (node->resource->root == node && !identify(document_of(node), node->resource->uri, node))
        return false;
    if (node->role == ROLE_OTHER || node->dialect.draft == DRAFT_EARLY_OPENAPI)
        return true;
    if (node->role == ROLE_SCHEMA && !index_anchors(node))
        return false;

    const Data *data = node->data;
    for (size_t index = 0; index < document_child_count(node); index++) {
        const Data *inner =
            data->type == DATA_TABLE ? &data->table.members[index].value : &data->array.items[index];
        if (inner->type != DATA_TABLE && inner->type != DATA_ARRAY)
            continue;
        const DocumentNode *child = document_child(node, index);
        if (!child || !index_node(child))
            return false;
    }
    return true;
}

bool document_index(Document *document) {
    if (document->indexed)
        return true;
    document_lock(document);
    if (!document->indexed)
        document->indexed = index_node(document->root) && identify(document, document->uri, document->root);
    document_unlock(document);
    return document->indexed;
}

const DocumentNode *resource_dynamic_anchor(const SchemaResource *resource, Text name) {
    for (const DynamicAnchor *anchor = resource->dynamic_anchors; anchor; anchor = anchor->next)
        if (text_equals(anchor->name, name))
            return anchor->node;
    return NULL;
}

// Fragments

static const DocumentNode *step_into(const DocumentNode *node, Text segment) {
    if (node->data->type == DATA_ARRAY) {
        int64_t index;
        bool is_plain = segment.length == 1 || (segment.length > 1 && segment.bytes[0] >= '1');
        return is_plain && integer_parse(segment, &index) ? document_child(node, (size_t)index) : NULL;
    }
    Buffer key = {0};
    for (size_t index = 0; index < segment.length; index++) {
        Text rest = text_slice(segment, index, segment.length);
        if (text_starts_with(rest, TEXT("~0")) || text_starts_with(rest, TEXT("~1")))
            buffer_add_byte(&key, segment.bytes[++index] == '0' ? '~' : '/');
        else
            buffer_add_byte(&key, segment.bytes[index]);
    }
    const DocumentNode *member = key.failed ? NULL : document_member(node, buffer_text(&key));
    buffer_free(&key);
    return member;
}

static const DocumentNode *follow_pointer(const DocumentNode *node, Text pointer, Buffer *error) {
    Text rest = text_slice(pointer, 1, pointer.length);
    Text segment;
    while (text_split(&rest, '/', &segment)) {
        const DocumentNode *inner = step_into(node, segment);
        if (!inner) {
            buffer_printf(error, "there is no `%.*s` in %s", TEXT_ARGUMENTS(segment),
                          document_name(node) ? document_name(node) : "");
            buffer_add_document_pointer(error, node);
            return NULL;
        }
        node = inner;
    }
    return node;
}

static const DocumentNode *find_anchor(const DocumentNode *root, Text name, Buffer *error) {
    Buffer key = {0};
    buffer_add(&key, root->resource->uri);
    buffer_add_byte(&key, '#');
    buffer_add(&key, name);
    const DocumentNode *node = NULL;
    if (key.failed || !document_index(document_of(root))) {
        fail_out_of_memory(error);
    } else {
        node = table_get(&document_of(root)->identified, buffer_text(&key));
        if (!node)
            fail_with(error, "there is no anchor `%.*s`; a pointer begins with `#/`", TEXT_ARGUMENTS(name));
    }
    buffer_free(&key);
    return node;
}

static const DocumentNode *find_fragment(const DocumentNode *root, Text escaped, Buffer *error) {
    if (escaped.length == 0)
        return root;
    Buffer fragment = {0};
    buffer_add_url_unescaped(&fragment, escaped);
    const DocumentNode *node = NULL;
    if (fragment.failed)
        fail_out_of_memory(error);
    else if (buffer_string(&fragment)[0] == '/')
        node = follow_pointer(root, buffer_text(&fragment), error);
    else
        node = find_anchor(root, buffer_text(&fragment), error);
    buffer_free(&fragment);
    return node;
}

// Resources

static const DocumentNode *find_resource_from(const DocumentNode *from, Text base, Text reference,
                                              Buffer *error) {
    Buffer uri = {0};
    buffer_add_resolved_uri(&uri, base, reference);
    const DocumentNode *root = NULL;
    if (uri.failed || !document_index(document_of(from))) {
        fail_out_of_memory(error);
    } else {
        root = table_get(&document_of(from)->identified, buffer_text(&uri));
        if (!root)
            root = document_open_referred(from, buffer_text(&uri), error);
    }
    buffer_free(&uri);
    return root;
}

static const DocumentNode *find_resource(const DocumentNode *from, Text reference, Buffer *error) {
    if (reference.length == 0 || reference.bytes[0] == '#')
        return from->resource->root;

    // Files that lie side by side often have an `$id` on a host that does not serve them. So a relative
    // reference that leads nowhere from the `$id` is tried from the file.
    Text location = document_of(from)->source->location;
    Text base = from->resource->uri;
    if (!text_equals(base, location) && !uri_split(reference).scheme.bytes) {
        Buffer ignored = {0};
        const DocumentNode *root = find_resource_from(from, base, reference, &ignored);
        buffer_free(&ignored);
        if (root)
            return root;
    }
    return find_resource_from(from, location, reference, error);
}

const DocumentNode *document_resolve(const DocumentNode *from, Text reference, Buffer *error) {
    Buffer cause = {0};
    document_lock(document_of(from));
    const DocumentNode *target = find_resource(from, reference, &cause);
    if (target)
        target = find_fragment(target, uri_split(reference).fragment, &cause);
    document_unlock(document_of(from));

    if (!target)
        fail_with(error, "cannot resolve `%.*s`: %s", TEXT_ARGUMENTS(reference), error_message(&cause));
    buffer_free(&cause);
    return target;
}

const DocumentNode *document_follow(const DocumentNode *node, Buffer *error) {
    for (int followed = 0; node; followed++) {
        const DocumentNode *reference = document_member(node, TEXT("$ref"));
        if (!reference)
            return node;

        Buffer cause = {0};
        const DocumentNode *target = NULL;
        if (reference->data->type != DATA_STRING)
            fail_with(&cause, "`$ref` must be a string, not %s", data_type_name(reference->data->type));
        else if (followed == REFERENCE_CHAIN_LIMIT)
            fail_with(&cause, "references form a cycle, or a chain longer than the limit of 64");
        else
            target = document_resolve(node, reference->data->text, &cause);
        if (!target) {
            buffer_add_document_place(error, reference);
            fail_with(error, ": %s", error_message(&cause));
        }
        buffer_free(&cause);
        node = target;
    }
    return NULL;
}

const DocumentNode *document_target(const DocumentNode *node) {
    Buffer ignored = {0};
    const DocumentNode *target = document_follow(node, &ignored);
    buffer_free(&ignored);
    return target;
}
