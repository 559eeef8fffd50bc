#include "cli/report_files.h"

#include "base/file.h"
#include "natives/assert/snapshots.h"
#include "report/sink.h"
#include "report/stored/recognise.h"
#include "suite/harness.h"
#include "suite/manifest.h"
#include "suite/references.h"

#include <dirent.h>

#define REPORT_OPTION "--report"

// A suite's snapshots are in TEST/NAME.json below its folder.
enum { SNAPSHOT_DEPTH = 2 };

// The search for an input that is the same file as a report's.
typedef struct {
    struct stat report;
    Arena arena;      // `failed` if the search is incomplete
    const char *kind; // of the input that was found, or NULL
    const char *path;
    const char *blind_reader; // a script that reads files by computed names, or NULL
} Search;

// A NULL path is no file.
static bool leads_to(const char *path, const struct stat *file) {
    struct stat status;
    return path && stat(path, &status) == 0 && same_file(&status, file);
}

static void consider(Search *search, const char *kind, const char *path) {
    if (!search->kind && leads_to(path, &search->report)) {
        search->kind = kind;
        search->path = path;
    }
}

static void search_snapshots(Search *search, const char *path, int depth) {
    if (depth == 0) {
        consider(search, "snapshot", path);
        return;
    }
    DIR *folder = path ? opendir(path) : NULL;
    if (!folder)
        return;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (entry->d_name[0] != '.')
            search_snapshots(search, arena_path(&search->arena, text_of(path), text_of(entry->d_name)),
                             depth - 1);
    closedir(folder);
}

// NULL if the suite can have no snapshots, since their paths cannot be worked out.
static const char *snapshot_folder(Arena *arena, const Suite *suite) {
    Buffer snapshot = {0};
    bool has_path = buffer_add_snapshot_path(&snapshot, suite->path, NULL, TEXT("any"));
    Text folder = arena_text(arena, path_directory(path_directory(buffer_text(&snapshot))));
    arena->failed |= snapshot.failed;
    buffer_free(&snapshot);
    return has_path && !arena->failed ? folder.bytes : NULL;
}

static void search_declared_inputs(Search *search, const Invocation *invocation, const Catalog *catalog) {
    for (size_t index = 0; index < catalog->inputs.files.count; index++) {
        const Input *input = catalog->inputs.files.items[index];
        consider(search, input_kind_name(input->kind), input->path);
    }
    consider(search, input_kind_name(INPUT_CERTIFICATE), invocation->ca_file);
    for (size_t index = 0; index < catalog->loaded.count; index++) {
        const Manifest *manifest = catalog->loaded.items[index];
        if (manifest->resolved)
            search_snapshots(search, snapshot_folder(&search->arena, &manifest->suite), SNAPSHOT_DEPTH);
    }
}

static void search_references(Search *search, Inputs *inputs, const char *path) {
    Strings reached = references_reach(inputs, path);
    for (size_t index = 0; index < reached.count; index++)
        consider(search, index == 0 ? "data file" : "referenced file", reached.items[index]);
}

// As in `read_text("order.json")`.
static void search_script_strings(Search *search, Inputs *inputs, Input *input) {
    const Script *script = input_script(inputs, input);
    if (script->computes_paths)
        search->blind_reader = input->path;

    Text directory = path_directory(text_of(input->path));
    for (size_t index = 0; index < script->mention_count; index++) {
        const Mention *mention = &script->mentions[index];
        if (mention->kinds & MENTION_STRING)
            search_references(search, inputs, arena_path(&search->arena, directory, mention->name));
        if (mention->kinds & MENTION_SCHEMA)
            search_references(search, inputs, reference_path(&search->arena, input->path, mention->name));
    }
}

// As in `command = "python3 app.py"`.
static void search_command_words(Search *search, const Suite *suite, Strings command) {
    Text directory = path_directory(text_of(suite->path));
    for (size_t index = 0; index < command.count; index++) {
        const char *rest = command.items[index];
        consider(search, "harness's file", arena_path(&search->arena, directory, text_of(rest)));
        for (Text word; command_next_word(&rest, &word);)
            consider(search, "harness's file", arena_path(&search->arena, directory, word));
    }
}

static void search_harnesses(Search *search, const Suite *suite) {
    for (size_t index = 0; index < suite->harnesses.count; index++) {
        search_command_words(search, suite, suite->harnesses.items[index].command);
        search_command_words(search, suite, suite->harnesses.items[index].ready.command);
    }
}

// That a word which leads to the file names an input is a guess, though a good one unless it is a report.
static void search_mentioned_inputs(Search *search, Catalog *catalog) {
    for (size_t index = 0; index < catalog->inputs.files.count; index++) {
        Input *input = catalog->inputs.files.items[index];
        if (input->is_read)
            search_script_strings(search, &catalog->inputs, input);
        else if (input->kind == INPUT_DESCRIPTION)
            search_references(search, &catalog->inputs, input->path);
    }
    for (size_t index = 0; index < catalog->loaded.count; index++) {
        const Manifest *manifest = catalog->loaded.items[index];
        if (manifest->resolved)
            search_harnesses(search, &manifest->suite);
    }
}

// `value` is that of a `--report`.
static bool check_file(const char *value, const Invocation *invocation, Catalog *catalog, Buffer *error) {
    const char *path = report_file_path(value);
    Search search = {0};
    if (stat(path, &search.report) != 0 || !S_ISREG(search.report.st_mode))
        return true;
    search_declared_inputs(&search, invocation, catalog);
    if (!search.kind && search.report.st_size > 0 && !file_is_report(path))
        search_mentioned_inputs(&search, catalog);
    // With --quiet this format may begin with almost anything, so the file may well be the last run's.
    if (text_starts_with(text_of(value), TEXT("human:")))
        search.blind_reader = NULL;

    bool complete = !search.arena.failed && !catalog->inputs.arena.failed;
    if (search.kind)
        fail_with(error,
                  "cannot write report to %s: it would overwrite the %s %s; give --report another file", path,
                  search.kind, search.path);
    else if (search.blind_reader)
        fail_with(
            error,
            "cannot write report to %s: the file holds something else, and may be one that %s reads by a "
            "computed name; remove it, or give --report another file",
            path, search.blind_reader);
    else if (!complete)
        fail_out_of_memory(error);
    arena_free(&search.arena);
    return complete && !search.kind && !search.blind_reader;
}

bool report_files_check(const Invocation *invocation, Catalog *catalog, Buffer *error) {
    Strings files = invocation->report.files;
    for (size_t index = 0; index < files.count; index++)
        if (!check_file(files.items[index], invocation, catalog, error))
            return false;
    return true;
}

void report_files_remove(const Invocation *invocation, Catalog *catalog) {
    Strings files = invocation->report.files;
    for (size_t index = 0; index < files.count; index++) {
        const char *path = report_file_path(files.items[index]);
        Buffer ignored = {0};
        if (file_is_report(path) && check_file(files.items[index], invocation, catalog, &ignored)) {
            ReportOptions one_file = invocation->report;
            one_file.files = (Strings){&files.items[index], 1};
            reports_remove_stale(&one_file);
        }
        buffer_free(&ignored);
    }
}

// The file that the argument gives to `--report`, or NULL. The parser has given up, perhaps before it got
// this far, so this goes by the words alone.
static const char *report_named_by(char **arguments, int index) {
    for (int earlier = 1; earlier < index; earlier++)
        if (strcmp(arguments[earlier], "--") == 0)
            return NULL;
    if (text_starts_with(text_of(arguments[index]), TEXT(REPORT_OPTION "=")))
        return report_file_path(arguments[index] + strlen(REPORT_OPTION "="));
    return strcmp(arguments[index - 1], REPORT_OPTION) == 0 ? report_file_path(arguments[index]) : NULL;
}

// Any other word may have been meant as an input: of `merge`, of `--rerun-failed`, or of its misspelling.
static bool is_named_otherwise(const char *path, int count, char **arguments) {
    struct stat report;
    if (stat(path, &report) != 0)
        return false;
    for (int index = 1; index < count; index++) {
        const char *equals = strchr(arguments[index], '=');
        bool names_it = leads_to(arguments[index], &report) || (equals && leads_to(equals + 1, &report));
        if (names_it && !report_named_by(arguments, index))
            return true;
    }
    return false;
}

void report_files_remove_unparsed(int count, char **arguments) {
    for (int index = 1; index < count; index++) {
        const char *path = report_named_by(arguments, index);
        if (path && file_is_report(path) && !is_named_otherwise(path, count, arguments))
            stale_file_remove(path);
    }
}
