// The least that any test runner on libcurl must do: a new handle for each test, and after each request
// a look at the status and at one field of the body.
//
// Usage: bench_floor URL TESTS REQUESTS serial|threads
//
// Each test makes REQUESTS requests. With `threads`, every test has a thread of its own. For HTTPS, the
// roots in SSL_CERT_FILE are loaded once.

#include <curl/curl.h>
#include <openssl/ssl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *url;
    long requests;
    X509_STORE *roots;
} Plan;

typedef struct {
    char text[1024];
    size_t length;
} Body;

static void require(bool condition, const char *failure) {
    if (!condition) {
        fprintf(stderr, "bench_floor: %s\n", failure);
        _Exit(1);
    }
}

static size_t body_append(char *bytes, size_t size, size_t count, void *context) {
    Body *body = context;
    size_t length = size * count;
    require(length < sizeof body->text - body->length, "the body is too long");
    memcpy(body->text + body->length, bytes, length);
    body->length += length;
    body->text[body->length] = '\0';
    return length;
}

static CURLcode share_roots(CURL *handle, void *ssl_context, void *roots) {
    (void)handle;
    SSL_CTX_set1_cert_store(ssl_context, roots);
    return CURLE_OK;
}

static void *run_test(void *context) {
    const Plan *plan = context;
    Body body;
    CURL *handle = curl_easy_init();
    require(handle != NULL, "cannot make a handle");
    curl_easy_setopt(handle, CURLOPT_URL, plan->url);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, body_append);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, &body);
    if (plan->roots) {
        curl_easy_setopt(handle, CURLOPT_CAINFO, NULL);
        curl_easy_setopt(handle, CURLOPT_CAPATH, NULL);
        curl_easy_setopt(handle, CURLOPT_SSL_CTX_FUNCTION, share_roots);
        curl_easy_setopt(handle, CURLOPT_SSL_CTX_DATA, plan->roots);
    }

    for (long i = 0; i < plan->requests; i++) {
        body.length = 0;
        CURLcode result = curl_easy_perform(handle);
        require(result == CURLE_OK, curl_easy_strerror(result));
        long status = 0;
        curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
        require(status == 200, "the status is not 200");
        require(body.length > 0 && strstr(body.text, "\"id\":42,"), "the id is not 42");
    }
    curl_easy_cleanup(handle);
    return NULL;
}

static void run_on_threads(Plan *plan, long tests) {
    pthread_t *threads = calloc(tests, sizeof *threads);
    require(threads != NULL, "out of memory");
    for (long i = 0; i < tests; i++)
        require(pthread_create(&threads[i], NULL, run_test, plan) == 0, "cannot start a thread");
    for (long i = 0; i < tests; i++)
        pthread_join(threads[i], NULL);
    free(threads);
}

static X509_STORE *load_roots(void) {
    const char *file = getenv("SSL_CERT_FILE");
    X509_STORE *roots = X509_STORE_new();
    require(file && roots && X509_STORE_load_file(roots, file), "cannot load the roots in SSL_CERT_FILE");
    return roots;
}

int main(int argc, char **argv) {
    require(argc == 5, "usage: bench_floor URL TESTS REQUESTS serial|threads");
    require(curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK, "cannot start libcurl");
    long tests = strtol(argv[2], NULL, 10);
    Plan plan = {.url = argv[1], .requests = strtol(argv[3], NULL, 10)};
    if (strncmp(plan.url, "https:", strlen("https:")) == 0)
        plan.roots = load_roots();

    if (strcmp(argv[4], "threads") == 0) {
        run_on_threads(&plan, tests);
    } else {
        for (long i = 0; i < tests; i++)
            run_test(&plan);
    }
    return 0;
}
