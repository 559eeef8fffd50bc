// The cache's lock is held only to find a path's entry, and the entry's own while its file is compiled. So
// workers compile different scripts at once, and those that want the same one wait for the first. An entry
// never moves or changes once it is *settled*, which is why its program can be used with no lock.
#include "lang/compile/cache.h"

#include "base/file.h"
#include "lang/compile/program.h"
#include "lang/syntax/modules.h"
#include "lang/value/freeze.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

// A file that failed is remembered too, so that every test that uses it fails alike.
typedef struct {
    pthread_mutex_t lock; // held while it is being loaded
    bool settled;
    bool compiled;
    Program program;
    Link *blocks; // of the heap that its frozen values were made in
    ScriptFailure failure;
    char path[];
} Entry;

struct ProgramCache {
    const Library *library;
    pthread_mutex_t lock; // guards the table
    Table entries;
};

ProgramCache *program_cache_create(const Library *library) {
    ProgramCache *cache = calloc(1, sizeof *cache);
    if (cache) {
        cache->library = library;
        pthread_mutex_init(&cache->lock, NULL);
    }
    return cache;
}

const Library *program_cache_library(const ProgramCache *cache) {
    return cache->library;
}

static void entry_clear(Entry *entry) {
    Heap heap = {.blocks = entry->blocks};
    entry->program.owned = value_unit();
    program_release(&entry->program, &heap);
    heap_free_all(&heap);
    entry->program = (Program){0};
    entry->blocks = NULL;
}

void program_cache_destroy(ProgramCache *cache) {
    if (!cache)
        return;
    for (size_t index = 0; index < cache->entries.capacity; index++) {
        Entry *entry = cache->entries.entries[index].value;
        if (entry) {
            entry_clear(entry);
            pthread_mutex_destroy(&entry->lock);
            free(entry);
        }
    }
    table_free(&cache->entries);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

static Entry *add_entry(ProgramCache *cache, Text path) {
    Entry *entry = calloc(1, sizeof *entry + path.length + 1);
    if (!entry)
        return NULL;
    memcpy(entry->path, path.bytes, path.length);
    if (!table_put(&cache->entries, (Text){entry->path, path.length}, entry)) {
        free(entry);
        return NULL;
    }
    pthread_mutex_init(&entry->lock, NULL);
    return entry;
}

static Entry *find_entry(ProgramCache *cache, const char *path) {
    pthread_mutex_lock(&cache->lock);
    Entry *entry = table_get(&cache->entries, text_of(path));
    if (!entry)
        entry = add_entry(cache, text_of(path));
    pthread_mutex_unlock(&cache->lock);
    return entry;
}

// This and the next two return false if they ran out of memory, which is not remembered.
static bool settle_failure(Entry *entry, const char *message) {
    entry->failure.message = message ? text_of(message) : (Text){0};
    return message != NULL;
}

static bool compile_entry(const ProgramCache *cache, Entry *entry, Text source) {
    Program *program = &entry->program;
    program->path = entry->path;
    source = arena_text(&program->arena, source);
    if (!source.bytes)
        return false;
    // A run may keep thousands of scripts, and most have few constants.
    Heap heap = {.limit = SIZE_MAX, .next_chunk_size = HEAP_SMALL_LIMIT};
    SyntaxError error = {0};
    entry->compiled =
        program_compile(program, source, &(CompileOptions){cache->library, &heap, NULL}, &error) &&
        value_freeze(&heap, program->owned);
    entry->blocks = heap.blocks;
    bool settled = entry->compiled;
    if (!settled && heap.fault == FAULT_NONE) {
        Position position = error.position;
        entry->failure = (ScriptFailure){.cause = error.cause,
                                         .file = entry->path,
                                         .position = position,
                                         .source_line = source_line(source, position.line)};
        settled = settle_failure(entry,
                                 arena_printf(&program->arena, "%s (line %u, position %u)",
                                              buffer_string(&error.message), position.line, position.column));
    }
    buffer_free(&error.message);
    return settled;
}

static bool read_entry(const ProgramCache *cache, Entry *entry) {
    Buffer source = {0};
    Buffer cause = {0};
    Arena *arena = &entry->program.arena;
    bool settled = false;
    if (file_read_source(entry->path, &source, &cause)) {
        settled = compile_entry(cache, entry, buffer_text(&source));
    } else if (errno == ENOENT) {
        entry->failure.missing = true;
        settled = settle_failure(entry, arena_printf(arena, "script %s does not exist", entry->path));
    } else if (errno != ENOMEM) {
        settled = settle_failure(
            entry, arena_printf(arena, "cannot read script %s: %s", entry->path, error_message(&cause)));
    }
    buffer_free(&source);
    buffer_free(&cause);
    return settled;
}

// `source` is NULL to read the file.
static const Program *obtain(ProgramCache *cache, const char *path, const Text *source,
                             ScriptFailure *failure) {
    *failure = (ScriptFailure){.message = TEXT("out of memory")};
    Entry *entry = find_entry(cache, path);
    if (!entry)
        return NULL;
    pthread_mutex_lock(&entry->lock);
    if (!entry->settled)
        entry->settled = source ? compile_entry(cache, entry, *source) : read_entry(cache, entry);
    if (entry->settled)
        *failure = entry->failure;
    else
        entry_clear(entry);
    const Program *program = entry->compiled ? &entry->program : NULL;
    pthread_mutex_unlock(&entry->lock);
    return program;
}

const Program *program_cache_load(ProgramCache *cache, const char *path, ScriptFailure *failure) {
    return obtain(cache, path, NULL, failure);
}

const Program *program_cache_add(ProgramCache *cache, const char *path, Text source, ScriptFailure *failure) {
    return obtain(cache, path, &source, failure);
}

const Program *program_cache_import(ProgramCache *cache, const char *importer, Text name,
                                    ScriptFailure *failure) {
    Buffer path = {0};
    const Program *program = NULL;
    if (module_locate(&path, importer, name))
        program = program_cache_load(cache, path.bytes, failure);
    else
        *failure = (ScriptFailure){.message = path.failed ? TEXT("out of memory") : TEXT("no such module"),
                                   .missing = !path.failed};
    buffer_free(&path);
    return program;
}
