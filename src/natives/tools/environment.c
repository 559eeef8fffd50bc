// Natives that reach outside the script: environment variables, secrets, files and randomness.

#include "base/file.h"
#include "base/utf8.h"
#include "natives/natives.h"
#include "secrets/names.h"
#include "session/secret_values.h"
#include "session/state.h"

#include <inttypes.h>
#include <openssl/rand.h>
#include <sys/stat.h>

static bool read_variable(Call *call) {
    Text name = value_text(call->arguments[0]);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): snag never changes its environment.
    const char *value = text_has_byte(name, '\0') ? NULL : getenv(name.bytes);
    if (!value && call->count > 1)
        return call_return(call, value_retain(call->arguments[1]));
    if (!value)
        return vm_throw(call->vm, "environment variable `%s` is not set", name.bytes);

    if (!string_new_repaired(call->heap, text_of(value), &call->result))
        return false;
    // Under any name, it may be a URL with a password, or JSON with a key.
    Text text = value_text(call->result);
    if (!call_learn_secrets(call, text))
        return false;
    return !name_is_sensitive(name, NAME_OF_SETTING) || call_infer_secret(call, name, text);
}

static bool mark_for_call(void *call, Text text) {
    return call_mark_secret(call, text);
}

static bool mark_secret(Call *call) {
    return value_offer_secrets(call->heap, call->arguments[0], mark_for_call, call) &&
           call_return(call, value_retain(call->arguments[0]));
}

// A pipe or a device may never come to an end, and reading it could not be interrupted.
static bool read_ordinary_file(const char *path, Buffer *content, Buffer *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return fail_with(error, "it is not an ordinary file");
    return file_read(path, content->limit, content, error);
}

// Reads the file that the first argument names. With `as_text` it must be UTF-8.
static bool read_beside_script(Call *call, bool as_text, Buffer *content) {
    Text name = value_text(call->arguments[0]);
    if (text_has_byte(name, '\0'))
        return vm_throw(call->vm, "cannot read a file whose path holds a NUL character");
    Buffer path = {0};
    Buffer error = {0};
    buffer_add_path(&path, path_directory(text_of(vm_calling_script(call->vm))), name);
    bool read =
        path.failed ? fail_out_of_memory(&error) : read_ordinary_file(buffer_string(&path), content, &error);
    if (read && as_text && utf8_valid_length(buffer_text(content)) < content->length)
        read = fail_with(&error, "the file is not UTF-8; use read_bytes");

    // A timeout or an interrupt that came meanwhile is the error, whatever became of the file.
    bool in_time = heap_poll(call->heap);
    if (in_time && !read)
        vm_throw(call->vm, "cannot read %s: %s", buffer_string(&path), error_message(&error));
    buffer_free(&path);
    buffer_free(&error);
    return read && in_time;
}

static bool read_text(Call *call) {
    Buffer *content = call_buffer(call);
    return read_beside_script(call, true, content) &&
           string_new(call->heap, utf8_without_byte_order_mark(buffer_text(content)), &call->result) &&
           session_note_file(call_session(call), call->result);
}

static bool read_bytes(Call *call) {
    Buffer *content = call_buffer(call);
    return read_beside_script(call, false, content) &&
           blob_new(call->heap, buffer_text(content), &call->result) &&
           session_note_file(call_session(call), call->result);
}

static bool fill_randomly(Call *call, void *bytes, int count) {
    return RAND_bytes(bytes, count) == 1 || vm_throw(call->vm, "OpenSSL could not supply random bytes");
}

static bool make_uuid(Call *call) {
    static const size_t group_ends[] = {4, 6, 8, 10, 16};
    unsigned char bytes[16];
    if (!fill_randomly(call, bytes, sizeof bytes))
        return false;
    bytes[6] = (bytes[6] & 0x0F) | 0x40; // version 4
    bytes[8] = (bytes[8] & 0x3F) | 0x80; // the variant of RFC 9562
    Buffer *out = call_buffer(call);
    size_t start = 0;
    for (size_t index = 0; index < COUNT_OF(group_ends); index++) {
        if (index > 0)
            buffer_add_byte(out, '-');
        buffer_add_hex(out, (Text){(const char *)bytes + start, group_ends[index] - start});
        start = group_ends[index];
    }
    return call_return_buffer(call);
}

// Draws as many bits as the range needs until they fall inside it, which favours no number.
static bool pick_integer(Call *call) {
    int64_t low = call->arguments[0].integer;
    int64_t high = call->arguments[1].integer;
    if (low > high)
        return vm_throw(call->vm, "random_int: the low end %" PRId64 " is above the high end %" PRId64, low,
                        high);
    uint64_t span = (uint64_t)high - (uint64_t)low;
    uint64_t mask = span ? UINT64_MAX >> __builtin_clzll(span) : 0;
    uint64_t drawn;
    do {
        if (!fill_randomly(call, &drawn, sizeof drawn))
            return false;
    } while ((drawn & mask) > span);
    return call_return(call, value_int((int64_t)((uint64_t)low + (drawn & mask))));
}

static const Native rows[] = {
    {"env(name: string) -> string", read_variable, 0,
     "An environment variable, which must be set. One with a sensitive name becomes a secret."},
    {"env_or(name: string, fallback: any) -> any", read_variable, 0,
     "The same, or the fallback if it is not set."},
    {"secret(value: any) -> any", mark_secret, 0,
     "Returns the value, and masks every string, number and blob in it wherever the test shows them."},
    {"read_text(path: string) -> string", read_text, 0,
     "A UTF-8 file, relative to the calling script, without its byte-order mark. Line ends are kept."},
    {"read_bytes(path: string) -> blob", read_bytes, 0, "A file, relative to the calling script."},
    {"uuid() -> string", make_uuid, 0, "A random UUID, of version 4. `--seed` does not affect it."},
    {"random_int(low: int, high: int) -> int", pick_integer, 0,
     "A random integer. Both ends are included. `--seed` does not affect it."},
};

const NativeTable environment_natives = {"Environment, files and chance", rows, COUNT_OF(rows)};
