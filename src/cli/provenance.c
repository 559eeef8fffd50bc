#include "cli/provenance.h"

#include "base/file.h"

#include <errno.h>
#include <openssl/sha.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>

enum { MARK_BYTES = 16 };

static const char *time_now(Arena *arena) {
    time_t now = time(NULL);
    struct tm parts;
    char text[sizeof "2000-01-01T00:00:00Z"];
    if (!gmtime_r(&now, &parts) || !strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts))
        return NULL;
    return arena_string(arena, text);
}

static const char *mark_in_hex(const unsigned char *bytes, Arena *arena) {
    Buffer hex = {0};
    buffer_add_hex(&hex, (Text){(const char *)bytes, MARK_BYTES});
    return arena_take_buffer(arena, &hex);
}

// A file that cannot be read counts by its name alone: the test that needs it will say what is wrong.
static bool hash_file(const char *path, Buffer *content, unsigned char *hash, Buffer *error) {
    struct stat status;
    Buffer ignored = {0};
    buffer_clear(content);
    bool regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (regular && !file_read_source(path, content, &ignored))
        buffer_truncate(content, 0);
    buffer_free(&ignored);

    buffer_add_byte(content, '\0');
    buffer_add(content, path_name(text_of(path)));
    if (content->failed)
        return fail_out_of_memory(error);
    if (!SHA256((const unsigned char *)content->bytes, content->length, hash))
        return fail_with(error, "OpenSSL could not compute the hash of %s", path);
    return true;
}

// It must come out the same on every machine, so folders and line ends play no part, and the files' hashes
// are added up, in any order. Environment files and certificates are left out, since each shard may have its
// own.
static bool note_digest(Provenance *provenance, const Inputs *inputs, Arena *arena, Buffer *error) {
    unsigned char sum[MARK_BYTES] = {0};
    Buffer content = {0};
    bool ok = true;
    for (size_t index = 0; ok && index < inputs->files.count; index++) {
        const Input *input = inputs->files.items[index];
        if (input->kind == INPUT_ENV_FILE || input->kind == INPUT_CERTIFICATE)
            continue;
        unsigned char hash[SHA256_DIGEST_LENGTH] = {0};
        ok = hash_file(input->path, &content, hash, error);
        for (size_t byte = 0; byte < MARK_BYTES; byte++)
            sum[byte] = (unsigned char)(sum[byte] + hash[byte]);
    }
    buffer_free(&content);
    if (!ok)
        return false;

    provenance->digest = mark_in_hex(sum, arena);
    return provenance->digest || fail_out_of_memory(error);
}

static const char *run_id_of(const Invocation *invocation) {
    const char *run_id = invocation->run_id ? invocation->run_id : getenv("SNAG_RUN_ID");
    return run_id && *run_id ? run_id : NULL;
}

bool provenance_describe(ReportOptions *report, const Invocation *invocation, Selection *selection,
                         Buffer *error) {
    unsigned char instance[MARK_BYTES];
    if (getentropy(instance, sizeof instance) != 0) {
        int cause = errno;
        buffer_add_string(error, "cannot get random bytes: ");
        return fail_with_errno(error, cause);
    }

    Catalog *catalog = &selection->catalog;
    Provenance *provenance = &report->provenance;
    provenance->started_at = time_now(&catalog->arena);
    provenance->env_files = invocation->env_files;
    provenance->run_id = run_id_of(invocation);
    provenance->instance = mark_in_hex(instance, &catalog->arena);
    if (!provenance->instance)
        return fail_out_of_memory(error);

    report->is_selection = selection->is_narrowed;
    bool is_shard = selection->shard.count > 0;
    if (is_shard && !note_digest(provenance, &catalog->inputs, &catalog->arena, error))
        return false;
    if (invocation->rerun_failed) {
        report->second_tries = &selection->previous.second_tries;
        if (!previous_report_note_retried_errors(&selection->previous, &catalog->tests, provenance))
            return fail_out_of_memory(error);
    }
    return true;
}
