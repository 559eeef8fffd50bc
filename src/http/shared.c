#include "http/shared.h"

#include "base/file.h"

#include <curl/curl.h>
#include <errno.h>
#include <openssl/err.h>
#include <openssl/x509.h>
#include <pthread.h>
#include <unistd.h>

typedef struct Roots {
    struct Roots *next;
    X509_STORE *store;
    char path[]; // empty for the system's
} Roots;

struct HttpShared {
    pthread_mutex_t lock;
    atomic_bool started;
    Roots *roots;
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
    while (shared->roots) {
        Roots *roots = shared->roots;
        shared->roots = roots->next;
        X509_STORE_free(roots->store);
        free(roots);
    }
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

static bool load_file(X509_STORE *store, const char *origin, const char *path, Buffer *error) {
    if (X509_STORE_load_file(store, path))
        return true;
    ERR_clear_error();
    fail_with(error, "cannot read %s %s: ", origin, path);
    return access(path, R_OK) ? fail_with_errno(error, errno)
                              : fail_with(error, "it holds no PEM certificate");
}

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

// The system's hashed directory holds the same roots as its bundle, and is read one root at a time.
static bool load_system_roots(X509_STORE *store, Buffer *error) {
    const char *file = variable("SSL_CERT_FILE");
    const char *directory = variable("SSL_CERT_DIR");
    if (file && !load_file(store, "SSL_CERT_FILE", file, error))
        return false;
    return X509_STORE_load_path(store, directory ? directory : X509_get_default_cert_dir()) ||
           fail_out_of_memory(error);
}

static X509_STORE *load_store(const char *path, Buffer *error) {
    X509_STORE *store = X509_STORE_new();
    bool loaded = false;
    // As in curl, an intermediate certificate may be trusted without its root.
    if (!store || !X509_STORE_set_flags(store, X509_V_FLAG_PARTIAL_CHAIN))
        fail_out_of_memory(error);
    else
        loaded = *path ? load_file(store, "ca_file", path, error) : load_system_roots(store, error);
    if (!loaded)
        X509_STORE_free(store);
    return loaded ? store : NULL;
}

static X509_STORE *find_or_load(HttpShared *shared, const char *path, Buffer *error) {
    for (Roots *roots = shared->roots; roots; roots = roots->next)
        if (strcmp(roots->path, path) == 0)
            return roots->store;
    size_t size = strlen(path) + 1;
    Roots *roots = malloc(sizeof *roots + size);
    if (!roots) {
        fail_out_of_memory(error);
        return NULL;
    }
    *roots = (Roots){shared->roots, load_store(path, error)};
    if (!roots->store) {
        free(roots);
        return NULL;
    }
    memcpy(roots->path, path, size);
    shared->roots = roots;
    return roots->store;
}

X509_STORE *http_shared_roots(HttpShared *shared, const char *ca_file, Buffer *error) {
    pthread_mutex_lock(&shared->lock);
    X509_STORE *store = find_or_load(shared, ca_file ? ca_file : "", error);
    pthread_mutex_unlock(&shared->lock);
    return store;
}
