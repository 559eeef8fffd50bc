// The JSON and YAML documents of a run, and the references between them.
//
// A store reads each file once. A set is a view of the store under one way of resolving references. Opening a
// document in a set gives its root node, and from a node one goes to a member, an item, or the target of a
// reference. Nodes are made as they are asked for, once each, so two nodes are the same place exactly if they
// are the same pointer. Any node can be used as a schema: see schema.h.
//
//     DocumentSet *set = document_set(store, &(DocumentSettings){.draft = DRAFT_2020_12});
//     const DocumentNode *root = document_open_file(set, "openapi.yaml", &error);
//     const DocumentNode *pet = document_resolve(root, TEXT("#/components/schemas/Pet"), &error);
//
// All of this is safe for any number of threads, and lasts as long as the store. The functions take the
// store's one lock, so keep the nodes that every request needs. A node's public fields need no lock.
#pragma once

#include "contract/schema/dialect.h"

typedef struct DocumentStore DocumentStore;
typedef struct DocumentSet DocumentSet;

typedef struct DocumentNode {
    const Data *data;
    const struct DocumentNode *parent; // NULL at the root
    Text key;                          // in its parent; NULL bytes for an item and for the root
    uint32_t index;                    // among its parent's members or items
    Dialect dialect;                   // in which it is read, if it is used as a schema

    // The rest is for the folder's own use.
    uint8_t role;
    const char *dialect_flaw; // why the `$schema` that governs it cannot be used; or NULL
    struct SchemaResource *resource;
    struct DocumentNode **children;
    struct Map *member_indexes; // of a large table, by key
    _Atomic(struct Schema *) schema;
} DocumentNode;

// Fetches a document that is no file. It is called at most once for a URI, from any thread, with the store's
// lock held. It decides which URIs are allowed. What it fetches cannot refer to files.
typedef bool DocumentLoader(void *context, Text uri, Buffer *content, Buffer *error);

// From a URI to a file, or from a prefix that ends in `/` to a folder.
typedef struct {
    Text uri;
    Text path;
} UriMapping;

typedef struct {
    Draft draft; // of a document that names no dialect, and was not reached from another
    const UriMapping *mappings;
    size_t mapping_count;
    DocumentLoader *load; // or NULL
    void *context;        // must last as long as the set's nodes are used, since references are followed late
} DocumentSettings;

// NULL when memory runs out.
DocumentStore *document_store_create(void);
void document_store_destroy(DocumentStore *store);
// Equal settings give the same set. They are copied. NULL when memory runs out.
DocumentSet *document_set(DocumentStore *store, const DocumentSettings *settings);

// These give the root, or NULL with an error that names the file and the place in it.
const DocumentNode *document_open_file(DocumentSet *set, const char *path, Buffer *error);
const DocumentNode *document_open_uri(DocumentSet *set, Text uri, Buffer *error);

// A document of the caller's own, whose references are relative to the file `beside`. NULL on failure.
const DocumentNode *document_from_json(DocumentSet *set, Text json, const char *beside, Buffer *error);
// For the root of such a document alone.
void document_free(const DocumentNode *root);

// NULL if there is none, if `node` is NULL, or when memory runs out. The time does not grow with the table.
const DocumentNode *document_member(const DocumentNode *node, Text key);
// The same for the member or the item at that index.
const DocumentNode *document_child(const DocumentNode *node, size_t index);
// How many members or items it has. 0 for NULL.
size_t document_child_count(const DocumentNode *node);
const DocumentNode *document_root(const DocumentNode *node);

// The target of a URI reference that is written at `from`, such as `pet.yaml#/properties/id` or `#anchor`.
// NULL on failure, with the reference and the cause in `error`.
const DocumentNode *document_resolve(const DocumentNode *from, Text reference, Buffer *error);
// The node itself, or if it has a `$ref`, the end of that chain. It is for what is no schema, such as a
// response. NULL on failure, with an error that begins with the place of the reference.
const DocumentNode *document_follow(const DocumentNode *node, Buffer *error);
// The same, for a caller to whom the cause is nothing. NULL for NULL.
const DocumentNode *document_target(const DocumentNode *node);

// The path or URI to show for the node's document. NULL for one that is the caller's own.
const char *document_name(const DocumentNode *node);
// Adds `#/components/schemas/Pet`.
void buffer_add_document_pointer(Buffer *out, const DocumentNode *node);
// Adds `pets.yaml:27:10 #/components/schemas/Pet`, or the pointer alone if there is no file.
void buffer_add_document_place(Buffer *out, const DocumentNode *node);
