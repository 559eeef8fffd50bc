// An OpenAPI description, from Swagger 2.0 to OpenAPI 3.2, as a list of operations.
//
// Opening one only lists the operations and their statuses. What an operation takes and gives is read when an
// exchange first reaches it (parts.h), so a large description costs little more than its parsing, and a flaw
// in it touches only those exchanges. All of it is safe for any number of threads.
#pragma once

#include "base/list.h"
#include "contract/schema/document.h"

#include <pthread.h>
#include <stdatomic.h>

// A mistake in the description. `message` begins with the place, and is NULL if there is no mistake.
typedef struct {
    const DocumentNode *place;
    const char *message;
} DescriptionFlaw;

typedef struct {
    // Each is without a `/` at its end, so the root is "". `{}` stands for a variable that may have any
    // value, and such a path comes after the one with the variable's default.
    const Text *items;
    size_t count;
} BasePaths;

typedef struct {
    Text key; // "200", "2XX" or "default"
    const DocumentNode *node;
    atomic_size_t count; // of the responses that it described
} DescribedStatus;

typedef struct Operation {
    Text method; // empty if the path item cannot be read: then this stands for any method, and has a flaw
    Text path;   // as written
    Text name;   // "GET /pets/{id}"
    const DocumentNode *node;
    const DocumentNode *shared_parameters; // those of its path item, or NULL
    DescriptionFlaw flaw;
    BasePaths base_paths;
    DescribedStatus *statuses;
    size_t status_count;

    atomic_size_t calls;
    _Atomic(const struct OperationParts *) parts;

    // The next with this method and servers whose path differs only in names, a query or a fragment; or NULL.
    struct Operation *twin;
} Operation;

typedef struct {
    const DocumentNode *root;
    bool is_swagger;
    LIST(Operation *) operations; // in the order written
    LIST(Text) base_paths;        // of all operations, each once, the longest first
    LIST(Text) api_key_names;     // of the headers, query fields and cookies that its security schemes name
    struct Router *router;

    pthread_mutex_t lock; // over the arena, once the description is open
    Arena arena;
} Description;

// Is told of a request's path, less the base path, and of the operation that it was found to be for.
typedef void PathMatched(void *context, const Operation *operation, Text path);

// NULL on failure, with the file and the cause in `error`.
Description *description_open(const DocumentNode *root, Buffer *error);
void description_close(Description *description);

// The table of them, or NULL.
const DocumentNode *description_security_schemes(const Description *description);

// The one that describes the status: the exact one, else its range, else `default`. NULL if none does.
DescribedStatus *operation_find_status(const Operation *operation, int status);

// For reading a description. Both keep the first flaw, in the description's arena.

PRINTF_LIKE(4)
void description_note_flaw(Description *description, DescriptionFlaw *flaw, const DocumentNode *place,
                           const char *format, ...);
// The node, or the end of its chain of references, if that is of the given type. Otherwise NULL, which is a
// flaw unless the node is NULL or null itself.
const DocumentNode *description_follow(Description *description, DescriptionFlaw *flaw,
                                       const DocumentNode *node, DataType type);

// The string under the key. NULL bytes if there is none.
static inline Text data_get_text(const Data *table, const char *key) {
    const Data *value = data_get(table, key);
    return value && value->type == DATA_STRING ? value->text : (Text){0};
}
