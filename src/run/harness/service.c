#include "run/harness/service.h"

#include "base/file.h"

#include <unistd.h>

// When memory runs out, the arena has failed.
static Strings list_variables(Arena *arena, const Data *table) {
    size_t count = table->table.count;
    const char **entries = ARENA_NEW(arena, const char *, count);
    for (size_t index = 0; entries && index < count; index++) {
        const DataMember *member = &table->table.members[index];
        entries[index] = ARENA_JOIN(arena, member->key, TEXT("="), member->value.text).bytes;
    }
    return (Strings){entries, count};
}

bool service_launch(const Service *service, Strings command, int output, Process *process, Buffer *error) {
    Arena arena = {0};
    Strings variables = list_variables(&arena, service->harness.environment);
    ProcessLaunch launch = {
        .arguments = command.items,
        .argument_count = command.count,
        .changes = variables.items,
        .change_count = variables.count,
        .directory = service->directory,
        .output = output,
        .errors = output,
    };

    size_t start = error->length;
    buffer_printf(error, "cannot run `%s`: ", command.items[0]);
    bool started = arena.failed ? fail_out_of_memory(error) : process_start(process, &launch, error);
    if (started)
        buffer_truncate(error, start);
    arena_free(&arena);
    return started;
}

// The output is searched as it is read, since only the end of it is kept.
static bool search_output(Service *service, Buffer *error) {
    const Harness *harness = &service->harness;
    service->transcript.observe = log_search_feed;
    service->transcript.observer = &service->log_search;
    return log_search_open(&service->log_search, text_of(harness->ready.text),
                           deadline_after(harness->timeout, NULL), error);
}

bool service_start(Service *service, Buffer *error) {
    const Harness *harness = &service->harness;
    if (harness->ready.kind == READY_LOG && !search_output(service, error))
        return false;

    service->listening = transcript_open(&service->transcript, harness->log, error);
    if (!service->listening)
        return false;
    return service_launch(service, harness->command, service->transcript.input, &service->process, error);
}

bool service_ends_within(Service *service, int64_t patience, Buffer *how) {
    Deadline deadline = deadline_after(patience, NULL);
    while (!process_has_ended(&service->process, how))
        if (patience == 0 || deadline_sleep(&deadline, NANOSECONDS_PER_MILLISECOND) != STOP_NONE)
            return false;
    return true;
}

bool service_stop(Service *service, Buffer *error) {
    service->is_ready = false;
    process_stop(&service->process, service->harness.stop_timeout);

    bool was_listening = service->listening;
    service->listening = false;
    if (was_listening)
        transcript_close(&service->transcript);
    log_search_close(&service->log_search);

    if (!was_listening || service->transcript.log_failure == 0)
        return true;
    buffer_printf(error, "cannot write its log to %s: ", service->harness.log);
    return fail_with_errno(error, service->transcript.log_failure);
}

TranscriptMark service_log_mark(const Service *service) {
    return transcript_mark(&service->transcript);
}

void service_log_since(Service *service, TranscriptMark mark, Buffer *lines) {
    if (service->listening)
        transcript_since(&service->transcript, mark, lines);
}
