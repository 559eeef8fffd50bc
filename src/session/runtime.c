#include "session/runtime.h"

#include "contract/schema/document.h"
#include "http/client.h"
#include "secrets/names.h"
#include "session/shared_values.h"

static bool may_be_secret(const void *context, Text name) {
    const Runtime *runtime = context;
    return name_is_sensitive(name, NAME_OF_VARIABLE) || table_get(&runtime->listed_variables, name);
}

bool runtime_watch_listed(Runtime *runtime, Strings listed) {
    for (size_t index = 0; index < listed.count; index++) {
        Text path = text_of(listed.items[index]);
        Text name = arena_text(&runtime->library.arena, text_slice(path, 0, text_find(path, TEXT("."))));
        if (!name.bytes || !table_put(&runtime->listed_variables, name, runtime))
            return false;
    }
    return true;
}

static bool fill(Runtime *runtime, bool (*add_natives)(Library *library)) {
    if (!library_add_standard(&runtime->library))
        return false;
    runtime->standard_tables = runtime->library.table_count;
    if (!add_natives(&runtime->library))
        return false;

    runtime->library.is_watched = may_be_secret;
    runtime->library.watch_context = runtime;
    runtime->programs = program_cache_create(&runtime->library);
    runtime->http = http_shared_create();
    runtime->documents = document_store_create();
    runtime->shared_values = shared_values_create();
    return runtime->programs && runtime->http && runtime->documents && runtime->shared_values;
}

Runtime *runtime_create(bool (*add_natives)(Library *library)) {
    Runtime *runtime = calloc(1, sizeof *runtime);
    if (runtime && fill(runtime, add_natives))
        return runtime;
    runtime_destroy(runtime);
    return NULL;
}

void runtime_destroy(Runtime *runtime) {
    if (!runtime)
        return;
    if (runtime->http)
        http_shared_destroy(runtime->http);
    document_store_destroy(runtime->documents);
    shared_values_destroy(runtime->shared_values);
    program_cache_destroy(runtime->programs);
    table_free(&runtime->listed_variables);
    library_free(&runtime->library);
    free(runtime);
}
