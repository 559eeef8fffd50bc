#include "natives/assert/snapshots.h"

#include "base/dotted_path.h"
#include "base/file.h"
#include "natives/assert/comparison.h"
#include "natives/assert/failure.h"
#include "natives/assert/snapshot_value.h"
#include "natives/natives.h"
#include "session/session.h"
#include "session/state.h"

#include <errno.h>
#include <unistd.h>

// One call of assert_snapshot.
typedef struct {
    Call *call;
    Text name;
    const Array *ignored;
    Buffer path;
    Buffer json;   // of the value, as it would be stored
    Buffer stored; // the file
    Buffer detail; // the cause of a failure
} Snapshot;

// The files that a session updated.
typedef struct {
    Table contents; // path to Text
    Arena arena;
} WrittenSnapshots;

// A mask in place of a number, or of part of an escape, breaks the file.
static bool is_json(Text text, Buffer *cause) {
    Arena arena = {0};
    Data ignored;
    Buffer error = {0};
    bool is_valid = data_from_json(&arena, text, &ignored, &error);
    arena_free(&arena);
    buffer_free(&error);
    return is_valid || fail_with(cause, "it would not be JSON");
}

// Masks what became secret after the file was written. One that cannot be mended is removed rather than left
// holding a secret.
static bool mask_again(Secrets *secrets, const char *path, Text content, Buffer *error) {
    Spans found = {0};
    Buffer masked = {0};
    Buffer cause = {0};
    secrets_find(secrets, content, false, &found);
    spans_merge(&found);
    spans_hide(&found, content, (Span){0, content.length}, &masked);

    bool is_safe = !masked.failed && found.list.count == 0;
    if (!is_safe && !masked.failed)
        is_safe = is_json(buffer_text(&masked), &cause) && file_replace(path, buffer_text(&masked), &cause);
    if (!is_safe) {
        unlink(path);
        fail_with(
            error,
            "%ssnapshot %s holds a value that became secret after it was taken, and is deleted, since it "
            "could not be masked again: %s. Mark the secret before `assert_snapshot`.",
            error->length > 0 ? "\n" : "", path, error_message(&cause));
    }
    spans_free(&found);
    buffer_free(&masked);
    buffer_free(&cause);
    return is_safe;
}

static bool finish_written(Session *session, void *state, Buffer *error) {
    const WrittenSnapshots *written = state;
    if (written->contents.count == 0)
        return true;
    bool are_safe = session_learn_secrets(session) || fail_out_of_memory(error);
    for (size_t index = 0; index < written->contents.capacity; index++) {
        TableEntry entry = written->contents.entries[index];
        if (entry.value &&
            !mask_again(session->options.secrets, entry.key.bytes, *(const Text *)entry.value, error))
            are_safe = false;
    }
    return are_safe;
}

static void close_written(void *state) {
    WrittenSnapshots *written = state;
    table_free(&written->contents);
    arena_free(&written->arena);
}

static const ResourceKind written_resource = {sizeof(WrittenSnapshots), finish_written, close_written};

static bool record_written(WrittenSnapshots *written, Text path, Text content) {
    Text key = arena_text(&written->arena, path);
    Text copy = arena_text(&written->arena, content);
    Text *value = arena_copy(&written->arena, &copy, 1, sizeof copy);
    return !written->arena.failed && table_put(&written->contents, key, value);
}

// With no detail the cause is a fault of the heap, which is raised already.
static bool fail_because(Snapshot *snapshot, const char *problem) {
    if (snapshot->detail.length == 0)
        return snapshot->detail.failed && heap_fail(snapshot->call->heap, FAULT_MEMORY);
    Buffer *message = failure_start(snapshot->call);
    buffer_printf(message, "snapshot `%.*s` (%s) %s: ", TEXT_ARGUMENTS(snapshot->name),
                  buffer_string(&snapshot->path), problem);
    buffer_add(message, buffer_text(&snapshot->detail));
    return vm_throw_buffer(snapshot->call->vm, message);
}

static bool check_ignored_path(Vm *vm, Value path) {
    if (path.type != TYPE_STRING)
        return vm_throw(vm, "an ignored path must be a string, not %s", value_type_name(path));
    Text rest = value_text(path);
    Text segment;
    if (dotted_path_next(&rest, &segment) && (!text_is(segment, "*") || dotted_path_next(&rest, &segment)))
        return true;
    return vm_throw(vm, "the ignored path `%s` leaves nothing to compare", path.string->bytes);
}

static bool serialise(Snapshot *snapshot, Value prepared) {
    Heap *heap = snapshot->call->heap;
    if (!value_to_json(heap, prepared, true, &snapshot->json, &snapshot->detail))
        return fail_because(snapshot, "cannot be made");
    buffer_add_byte(&snapshot->json, '\n');
    return !snapshot->json.failed || heap_fail(heap, FAULT_MEMORY);
}

static bool update(Snapshot *snapshot, WrittenSnapshots *written) {
    Call *call = snapshot->call;
    Value *prepared = call_slot(call);
    if (!snapshot_to_store(call, call->arguments[1], snapshot->ignored, prepared) ||
        !serialise(snapshot, *prepared))
        return false;

    Text path = buffer_text(&snapshot->path);
    Text json = buffer_text(&snapshot->json);
    if (!directory_create(path_directory(path), &snapshot->detail) ||
        !file_replace(path.bytes, json, &snapshot->detail))
        return fail_because(snapshot, "cannot be written");
    if (record_written(written, path, json))
        return true;
    unlink(path.bytes);
    return heap_fail(snapshot->call->heap, FAULT_MEMORY);
}

static bool read_stored(Snapshot *snapshot) {
    errno = 0;
    if (file_read_source(buffer_string(&snapshot->path), &snapshot->stored, &snapshot->detail))
        return true;
    if (errno != ENOENT)
        return fail_because(snapshot, "cannot be read");
    buffer_clear(&snapshot->detail);
    buffer_add_string(&snapshot->detail, "run with --update-snapshots to write it");
    return fail_because(snapshot, "does not exist");
}

static bool parse(Snapshot *snapshot, const Buffer *json, Value *result) {
    return value_from_json(snapshot->call->heap, buffer_text(json), result, &snapshot->detail) ||
           fail_because(snapshot, "is not valid JSON");
}

static bool read_expected(Snapshot *snapshot, Value *expected) {
    Value *stored = call_slot(snapshot->call);
    return read_stored(snapshot) && parse(snapshot, &snapshot->stored, stored) &&
           snapshot_to_expect(snapshot->call, *stored, snapshot->ignored, expected);
}

// It goes through JSON as the file did, so a char and a string, or a blob and an array, are alike.
static bool make_actual(Snapshot *snapshot, Value expected, Value *actual) {
    Call *call = snapshot->call;
    Value *prepared = call_slot(call);
    return snapshot_to_compare(call, call->arguments[1], expected, snapshot->ignored, prepared) &&
           serialise(snapshot, *prepared) && parse(snapshot, &snapshot->json, actual);
}

static const char *advice_for(const Snapshot *snapshot, bool just_written) {
    if (just_written)
        return "This test has just written it with another value; give each snapshot its own name.";
    if (text_find(buffer_text(&snapshot->detail), TEXT(MASK)) != TEXT_NOT_FOUND)
        return "Mark secrets before taking a snapshot. If the change is intended, run with "
               "--update-snapshots.";
    return "If the change is intended, run with --update-snapshots.";
}

static bool verify(Snapshot *snapshot, bool just_written) {
    Call *call = snapshot->call;
    Value *actual = call_slot(call);
    Value *expected = call_slot(call);
    Likeness likeness;
    if (!read_expected(snapshot, expected) || !make_actual(snapshot, *expected, actual) ||
        !compare_and_explain(call, COMPARE_EQUAL, *actual, *expected, &snapshot->detail, &likeness))
        return false;
    if (likeness.same)
        return true;
    buffer_printf(&snapshot->detail, "\n%s", advice_for(snapshot, just_written));
    return fail_because(snapshot, "differs");
}

static bool take(Snapshot *snapshot) {
    Session *session = call_session(snapshot->call);
    for (uint32_t index = 0; index < snapshot->ignored->count; index++)
        if (!check_ignored_path(session->vm, snapshot->ignored->items[index]))
            return false;
    if (!buffer_add_snapshot_path(&snapshot->path, session->options.suite_path, session->options.test_id,
                                  snapshot->name))
        return vm_throw(session->vm, "OpenSSL could not compute the hash for the snapshot's file name");
    WrittenSnapshots *written = session_resource(session, &written_resource);
    if (!written || snapshot->path.failed || !session_learn_secrets(session))
        return heap_fail(snapshot->call->heap, FAULT_MEMORY);
    // A second use of one name is compared even while updating, or the next run would be sure to fail.
    bool just_written = table_get(&written->contents, buffer_text(&snapshot->path));
    if (session->options.update_snapshots && !just_written)
        return update(snapshot, written);
    return verify(snapshot, just_written);
}

static bool assert_snapshot(Call *call) {
    static const Array no_paths = {0};
    Snapshot snapshot = {.call = call,
                         .name = value_text(call->arguments[0]),
                         .ignored = call->count > 2 ? call->arguments[2].array : &no_paths,
                         .json = heap_buffer(call->heap),
                         .stored = heap_buffer(call->heap)};
    bool held = take(&snapshot) && heap_poll(call->heap);
    buffer_free(&snapshot.path);
    buffer_free(&snapshot.json);
    buffer_free(&snapshot.stored);
    buffer_free(&snapshot.detail);
    return held && call_return(call, value_bool(true));
}

static const Native rows[] = {
    {"assert_snapshot(name: string, value: any) -> bool", assert_snapshot, NATIVE_ASSERTS,
     "The value equals the JSON that `--update-snapshots` stored under that name."},
    {"assert_snapshot(name: string, value: any, ignored: array) -> bool", assert_snapshot, NATIVE_ASSERTS,
     "The same, but for the values at those paths, in which `*` is any key or index."},
};

const NativeTable snapshot_natives = {"Snapshots", rows, COUNT_OF(rows)};
