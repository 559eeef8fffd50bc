#include "http/shared.h"

#include "base/table.h"

#include <pthread.h>

typedef struct LoadedRoots {
    struct LoadedRoots *next;
    Roots *roots;
    char path[]; // empty for the system's
} LoadedRoots;

struct HttpShared {
    pthread_mutex_t lock;
    atomic_bool started;
    LoadedRoots *loaded;
    Table classical_servers; // a set, whose keys are in `arena`
    Arena arena;
    LIST(CURLM *) idle_connections;
};

HttpShared *http_shared_create(void) {
    HttpShared *shared = calloc(1, sizeof *shared);
    if (shared && pthread_mutex_init(&shared->lock, NULL) != 0) {
        free(shared);
        return NULL;
    }
    return shared;
}

void http_shared_destroy(HttpShared *shared) {
    if (!shared)
        return;
    // These use the roots.
    for (size_t index = 0; index < shared->idle_connections.count; index++)
        curl_multi_cleanup(shared->idle_connections.items[index]);
    LIST_FREE(&shared->idle_connections);

    while (shared->loaded) {
        LoadedRoots *loaded = shared->loaded;
        shared->loaded = loaded->next;
        roots_destroy(loaded->roots);
        free(loaded);
    }
    table_free(&shared->classical_servers);
    arena_free(&shared->arena);
    if (shared->started)
        curl_global_cleanup();
    pthread_mutex_destroy(&shared->lock);
    free(shared);
}

bool http_shared_start(HttpShared *shared) {
    if (shared->started)
        return true;
    pthread_mutex_lock(&shared->lock);
    if (!shared->started)
        shared->started = curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
    pthread_mutex_unlock(&shared->lock);
    return shared->started;
}

static Roots *find_or_load(HttpShared *shared, const char *ca_file, Buffer *error) {
    const char *path = ca_file ? ca_file : "";
    for (LoadedRoots *loaded = shared->loaded; loaded; loaded = loaded->next)
        if (strcmp(loaded->path, path) == 0)
            return loaded->roots;

    size_t size = strlen(path) + 1;
    LoadedRoots *loaded = malloc(sizeof *loaded + size);
    if (!loaded) {
        fail_out_of_memory(error);
        return NULL;
    }
    *loaded = (LoadedRoots){shared->loaded, roots_load(ca_file, error)};
    if (!loaded->roots) {
        free(loaded);
        return NULL;
    }
    memcpy(loaded->path, path, size);
    shared->loaded = loaded;
    return loaded->roots;
}

Roots *http_shared_roots(HttpShared *shared, const char *ca_file, Buffer *error) {
    pthread_mutex_lock(&shared->lock);
    Roots *roots = find_or_load(shared, ca_file, error);
    pthread_mutex_unlock(&shared->lock);
    return roots;
}

void http_shared_note_classical_server(HttpShared *shared, Text authority) {
    pthread_mutex_lock(&shared->lock);
    if (!table_get(&shared->classical_servers, authority)) {
        Text key = arena_text(&shared->arena, authority);
        bool is_noted = key.bytes && table_put(&shared->classical_servers, key, shared);
        (void)is_noted;
    }
    pthread_mutex_unlock(&shared->lock);
}

bool http_shared_is_classical_server(HttpShared *shared, Text authority) {
    pthread_mutex_lock(&shared->lock);
    bool is_noted = table_get(&shared->classical_servers, authority) != NULL;
    pthread_mutex_unlock(&shared->lock);
    return is_noted;
}

CURLM *http_shared_take_connections(HttpShared *shared) {
    CURLM *connections = NULL;
    pthread_mutex_lock(&shared->lock);
    if (shared->idle_connections.count > 0)
        connections = shared->idle_connections.items[--shared->idle_connections.count];
    pthread_mutex_unlock(&shared->lock);
    return connections;
}

void http_shared_keep_connections(HttpShared *shared, CURLM *connections) {
    pthread_mutex_lock(&shared->lock);
    bool is_kept = LIST_PUSH(&shared->idle_connections, connections);
    pthread_mutex_unlock(&shared->lock);
    if (!is_kept)
        curl_multi_cleanup(connections);
}
