#include "base/file.h"
#include "base/shell.h"
#include "cli/commands.h"
#include "cli/output.h"

#include <sys/stat.h>

static const char starter_manifest[] = "title = \"My API\"\n"
                                       "tests = [\"tests/**/*.snag\"]\n"
                                       "timeout = \"10s\"\n"
                                       "\n"
                                       "# Constants in every script. Override one with --var NAME=VALUE.\n"
                                       "[variables]\n"
                                       "base_url = \"http://localhost:8080\"\n";

static const char starter_script[] =
    "// Each `fn test_NAME()` is a test, and passes if it ends without an error.\n"
    "// A URL that begins with / is appended to the variable base_url.\n"
    "\n"
    "/// the service answers\n"
    "/// @tags smoke\n"
    "fn test_answers() {\n"
    "    let res = get(\"/\").send();\n"
    "    assert_status(res, 200);\n"
    "    // assert_eq(res.json().status, \"ok\");\n"
    "}\n";

typedef struct {
    const char *manifest;
    const char *script;
    bool script_kept;
} Starter;

static bool exists(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

// A new name without an extension, as in `snag init api`, is a folder to make.
static bool names_directory(const char *path) {
    struct stat status;
    if (stat(path, &status) == 0)
        return S_ISDIR(status.st_mode);
    const char *slash = strrchr(path, '/');
    return !strchr(slash ? slash + 1 : path, '.');
}

static bool choose_paths(Starter *starter, Strings operands, Arena *arena, Buffer *error) {
    const char *path = operands.count > 0 ? operands.items[0] : "suite.toml";
    *starter = (Starter){path, "tests/status.snag"};
    if (path[0] == '\0' || is_script_path(path))
        return fail_with(error, "`%s` cannot be a manifest; name one such as suite.toml", path);
    if (operands.count > 0 && names_directory(path))
        path = arena_path(arena, text_of(path), TEXT("suite.toml"));
    const char *script =
        path ? arena_path(arena, path_directory(text_of(path)), text_of(starter->script)) : NULL;
    if (!script)
        return fail_out_of_memory(error);
    *starter = (Starter){path, script};
    return true;
}

static bool write_file(const char *path, const char *content, Buffer *error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail_with(error, "cannot write %s: it is not a regular file", path);
    Buffer cause = {0};
    bool ok = (directory_create(path_directory(text_of(path)), &cause) &&
               file_replace(path, text_of(content), &cause)) ||
              fail_with(error, "cannot write %s: %s", path, error_message(&cause));
    buffer_free(&cause);
    return ok;
}

// The script comes first, so that a failure leaves no manifest in the way of another try.
static bool write_files(Starter *starter, bool force, Buffer *error) {
    if (!force && exists(starter->manifest))
        return fail_with(error, "%s already exists (use --force to overwrite)", starter->manifest);
    starter->script_kept = !force && exists(starter->script);
    return (starter->script_kept || write_file(starter->script, starter_script, error)) &&
           write_file(starter->manifest, starter_manifest, error);
}

static void add_advice(Buffer *out, const Starter *starter) {
    Buffer advice = {0};
    buffer_printf(&advice, "created %s\n%s %s\n\n", starter->manifest,
                  starter->script_kept ? "kept" : "created", starter->script);
    buffer_printf(&advice, "Set `base_url` in %s to the address of your service, then run:\n\n",
                  starter->manifest);
    buffer_printf(&advice, "    snag run %s", starter->manifest[0] == '-' ? "-- " : "");
    buffer_add_shell_word(&advice, starter->manifest);
    buffer_add_string(&advice, "\n\nTo aim a single run elsewhere, add --var base_url=http://localhost:3000");
    buffer_add_safe_lines(out, "", buffer_text(&advice));
    out->failed |= advice.failed;
    buffer_free(&advice);
}

int command_init(const Invocation *invocation, Buffer *error) {
    Arena arena = {0};
    Starter starter;
    Buffer out = {0};
    bool ok = choose_paths(&starter, invocation->operands, &arena, error) &&
              write_files(&starter, invocation->force, error);
    if (ok && !invocation->quiet)
        add_advice(&out, &starter);
    arena_free(&arena);
    return ok ? print_output(&out, error) : EXIT_NOT_MADE;
}
