#include "base/path.h"
#include "base/shell.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "data/json_writer.h"
#include "import/readers.h"
#include "import/suite_writer.h"

// `script` is the one that would have been printed, or NULL.
static void add_json(Buffer *out, const Import *import, const Buffer *script, bool indented) {
    JsonWriter writer = {.out = out, .indented = indented};
    json_open_object(&writer);
    json_write_key(&writer, TEXT("tests"));
    json_write_integer(&writer, (int64_t)import->test_count);

    json_write_key(&writer, TEXT("not_imported"));
    json_open_array(&writer);
    for (size_t index = 0; index < import->gaps.count; index++) {
        const ImportGap *gap = &import->gaps.items[index];
        json_open_object(&writer);
        json_write_key(&writer, TEXT("file"));
        json_write_text(&writer, text_of(gap->file));
        json_write_key(&writer, TEXT("line"));
        json_write_integer(&writer, gap->line);
        json_write_key(&writer, TEXT("reason"));
        json_write_text(&writer, text_of(gap->reason));
        json_close_object(&writer);
    }
    json_close_array(&writer);

    if (script) {
        json_write_key(&writer, TEXT("script"));
        json_write_text(&writer, buffer_text(script));
    }
    json_close_object(&writer);
    buffer_add_byte(out, '\n');
}

static void add_path_word(Buffer *out, Import *import, const char *folder, const char *name) {
    const char *path = arena_path(&import->arena, text_of(folder), text_of(name));
    out->failed |= !path;
    buffer_add_string(out, folder[0] == '-' ? " ./" : " ");
    buffer_add_shell_word(out, path ? path : "");
}

static void add_run_command(Buffer *out, Import *import, const char *folder) {
    buffer_printf(out, "Imported %zu test%s into %s. To run the suite:\n\n    snag run", import->test_count,
                  import->test_count == 1 ? "" : "s", folder);
    add_path_word(out, import, folder, MANIFEST_NAME);
    if (import->credentials.count > 0) {
        buffer_add_string(out, " --env-file");
        add_path_word(out, import, folder, CREDENTIALS_NAME);
    }
    if (import->environments.count > 0) {
        buffer_add_string(out, " --env-file");
        add_path_word(out, import, folder, import->environments.items[0]->path);
    }
    buffer_add_byte(out, '\n');
}

static void start_paragraph(Buffer *out, const char *text) {
    buffer_printf(out, "%s%s", out->length > 0 ? "\n" : "", text);
}

// The environment variables that the command above does not set.
static void add_unset_variables(Buffer *out, const Import *import) {
    const ImportScope *environment = import->environments.count > 0 ? import->environments.items[0] : NULL;
    size_t count = 0;
    for (size_t index = 0; index < import->suite.list.count; index++) {
        const ImportVariable *variable = import->suite.list.items[index];
        bool is_stored = variable->is_credential && !import->prints_script;
        bool is_overridden = environment && table_get(&environment->by_name, text_of(variable->name));
        if (!variable->from_env || is_stored || is_overridden)
            continue;
        if (count++ == 0)
            start_paragraph(out, "Set these environment variables first:");
        buffer_printf(out, " %s", variable->from_env);
    }
    buffer_add_string(out, count > 0 ? "\n" : "");
}

static void add_private_copies(Buffer *out, const Import *import) {
    size_t count = 0;
    for (size_t index = 0; index < import->files.count; index++) {
        const ImportFile *file = &import->files.items[index];
        if (!file->is_private || !file->source)
            continue;
        if (count++ == 0)
            start_paragraph(
                out, "These copies hold credentials, so only you can read them and git ignores them:\n\n");
        buffer_printf(out, "    %s\n", file->path);
    }
}

static void add_gaps(Buffer *out, const Import *import) {
    if (import->gaps.count > 0)
        start_paragraph(out, "Not imported. A test fails at each of these places until you rewrite it:\n\n");
    for (size_t index = 0; index < import->gaps.count; index++) {
        const ImportGap *gap = &import->gaps.items[index];
        buffer_printf(out, "    %s:%u: %s\n", gap->file, gap->line, gap->reason);
    }
}

static void add_summary(Buffer *out, Import *import, const Invocation *invocation) {
    Buffer summary = {0};
    if (!invocation->quiet && invocation->out)
        add_run_command(&summary, import, invocation->out);
    if (!invocation->quiet)
        add_unset_variables(&summary, import);
    add_private_copies(&summary, import);
    add_gaps(&summary, import);
    if (summary.length > 0)
        buffer_add_safe_lines(out, "", text_slice(buffer_text(&summary), 0, summary.length - 1));
    out->failed |= summary.failed;
    buffer_free(&summary);
}

static int report(Import *import, const Invocation *invocation, const Buffer *script, Buffer *error) {
    Buffer out = {.failed = script->failed};
    Format format = invocation->report.format;
    if (format == FORMAT_JSON || format == FORMAT_JSONL) {
        add_json(&out, import, import->prints_script ? script : NULL, format == FORMAT_JSON);
    } else if (import->prints_script) {
        buffer_add(&out, buffer_text(script));
    } else {
        add_summary(&out, import, invocation);
    }
    int code = print_output(&out, error);

    if (import->prints_script) {
        Buffer summary = {0};
        add_summary(&summary, import, invocation);
        print_diagnostic(&summary);
    }
    return code == EXIT_GREEN && import->gaps.count > 0 ? EXIT_RED : code;
}

static bool deliver(Import *import, const Invocation *invocation, Buffer *script, Buffer *error) {
    if (!import->prints_script)
        return import_write_suite(import, invocation->out, invocation->force, error);
    return import_as_script(import, script) ||
           fail_with(error, "this import needs more than one file; name a folder for it with --out");
}

int command_import(const Invocation *invocation, Buffer *error) {
    if (invocation->out && invocation->out[0] == '\0') {
        fail_with(error, "--out needs the name of a folder");
        return EXIT_NOT_MADE;
    }

    Import import = {.prints_script = !invocation->out};
    Buffer script = {0};
    int code = EXIT_NOT_MADE;
    if (import_read(&import, invocation->operands, invocation->import_format, error) &&
        deliver(&import, invocation, &script, error))
        code = report(&import, invocation, &script, error);
    buffer_free(&script);
    import_free(&import);
    return code;
}
