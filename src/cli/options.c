#include "cli/options.h"

#include "cli/choices.h"
#include "cli/commands.h"
#include "cli/readers.h"
#include "import/readers.h"

#define FIELD(member) offsetof(Invocation, member)

static const Option selection_options[] = {
    {'k', "filter", "TEXT", read_strings, FIELD(filter.keep_texts),
     "Keep tests whose name or id contains TEXT", OPTION_REPEATS},
    {'e', "exclude", "TEXT", read_strings, FIELD(filter.drop_texts),
     "Drop tests whose name or id contains TEXT", OPTION_REPEATS},
    {'t', "tag", "TAG", read_strings, FIELD(filter.keep_tags), "Keep tests that carry this tag",
     OPTION_REPEATS},
    {0, "exclude-tag", "TAG", read_strings, FIELD(filter.drop_tags), "Drop tests that carry this tag",
     OPTION_REPEATS},
    {0, "regex", NULL, read_flag, FIELD(filter.regex), "Read -k and -e as regular expressions"},
    {0, "env-file", "FILE", read_strings, FIELD(env_files),
     "Override each suite's variables and settings with those of a TOML file, or read a .env file",
     OPTION_REPEATS | OPTION_TAKES_FILE},
    {0, "var", "NAME=VALUE", read_assignment, FIELD(assignments), "Set a variable",
     OPTION_REPEATS | OPTION_PRIVATE_VALUE},
    {0, "shard", "I/N", read_shard, FIELD(shard), "Keep part I of N, counting from 1"},
    {0, "timings", "REPORT", read_string, FIELD(timings),
     "Balance the shards by the durations in an earlier JSON or JSONL report", OPTION_TAKES_FILE},
    {0, "rerun-failed", "REPORT", read_string, FIELD(rerun_failed),
     "Keep the tests that failed or did not finish in an earlier JSON or JSONL report", OPTION_TAKES_FILE},
    {0, "fail-on-empty", NULL, read_flag, FIELD(fail_on_empty), "Exit with 2 if no test is selected"},
    {0},
};

static const Option run_options[] = {
    {'j', "jobs", "N", read_jobs, FIELD(run.jobs), "Run on N workers; 0, the default, is one for each CPU"},
    {0, "watch", NULL, read_flag, FIELD(watch), "Stay, and rerun the tests whose files change"},
    {0, "fail-fast", NULL, read_flag, FIELD(run.fail_fast), "After a failure, skip what has not started"},
    {0, "timeout", "DURATION", read_timeout, FIELD(run.timeout),
     "Give each test this long, whatever its manifest says"},
    {0, "retries", "N", read_retries, FIELD(run.retries), "Try a failed test up to N more times"},
    {0, "seed", "N", read_seed, FIELD(run), "Shuffle the tests; one seed gives one order"},
    {0, "dry-run", NULL, read_flag, FIELD(run.dry_run), "Run nothing, and report every test as skipped"},
    {0, "update-snapshots", NULL, read_flag, FIELD(run.update_snapshots),
     "Write snapshots instead of comparing them"},
    {0, "no-harness", NULL, read_flag, FIELD(run.no_harness), "Start no harness: the service is already up"},
    {0, "insecure", NULL, read_flag, FIELD(insecure), "Do not verify TLS certificates"},
    {0, "ca-file", "FILE", read_string, FIELD(ca_file), "Trust these certificates instead of the system's",
     OPTION_TAKES_FILE},
    {0, "proxy", "URL", read_string, FIELD(proxy), "Send requests through this proxy", OPTION_PRIVATE_VALUE},
    {0, "show-secrets", NULL, read_flag, FIELD(run.show_secrets), "Mask nothing"},
    {0, "max-memory", "SIZE", read_size, FIELD(run.memory_limit),
     "Let each test use this much memory; the default is 1GiB"},
    {0, "run-id", "ID", read_string, FIELD(run_id),
     "Mark the shards of one run, for merge; the default is $SNAG_RUN_ID"},
    {0},
};

static const Option report_options[] = {
    {0, "report", "[FORMAT:]FILE", read_report, FIELD(report.files),
     "Write a report file; by default junit for .xml, html for .html, and otherwise json",
     OPTION_REPEATS | OPTION_TAKES_FILE},
    {0, "fail-on-flaky", NULL, read_flag, FIELD(report.fail_on_flaky),
     "Exit with 1 if a test passed only on a retry or a merged rerun"},
    {0},
};

static const Option list_options[] = {
    {0, "long", NULL, read_flag, FIELD(long_list), "Show each test's id, name, tags and script"},
    {0},
};

static const Option init_options[] = {
    {0, "force", NULL, read_flag, FIELD(force), "Overwrite files that exist"},
    {0},
};

static const Option import_options[] = {
    {0, "out", "FOLDER", read_string, FIELD(out), "Write the suite into this folder", OPTION_TAKES_FILE},
    {0, "from", "FORMAT", read_import_format, FIELD(import_format), "Read every file as this format", 0,
     import_format_names},
    {0},
};

static const Option help_options[] = {
    {0, "man", NULL, read_flag, FIELD(manual), "Print the manual page, as roff"},
    {0, "reference", NULL, read_flag, FIELD(reference),
     "Print the reference of script functions, as Markdown"},
    {0, "schema", NULL, read_flag, FIELD(schema), "Print a JSON Schema of manifests, for editors"},
    {0},
};

static const Option general_options[] = {
    {'f', "format", "FORMAT", read_format, FIELD(report.format), "Choose the output format", 0, format_names},
    {0, "color", "WHEN", read_color, FIELD(report.color), "Choose when to use colour", 0, color_names},
    {'v', "verbose", NULL, read_verbose, FIELD(report.verbosity),
     "Show the output of passing tests; -vv adds their HTTP exchanges", OPTION_REPEATS},
    {'q', "quiet", NULL, read_flag, FIELD(quiet), "Show only failures and the summary"},
    {'h', "help", NULL, read_flag, FIELD(help), "Print help"},
    {'V', "version", NULL, read_flag, FIELD(version), "Print the version"},
    {0},
};

#define FOR(command) (1U << (command))

// In the order of the help, and ending with an empty row.
static const OptionGroup option_groups[] = {
    {"Selecting tests", FOR(COMMAND_RUN) | FOR(COMMAND_LIST) | FOR(COMMAND_CHECK), selection_options},
    {"Running", FOR(COMMAND_RUN), run_options},
    {"Reporting", FOR(COMMAND_RUN) | FOR(COMMAND_MERGE), report_options},
    {"Listing", FOR(COMMAND_LIST), list_options},
    {"Importing", FOR(COMMAND_IMPORT), import_options},
    {"Starting a suite", FOR(COMMAND_INIT) | FOR(COMMAND_IMPORT), init_options},
    {"Other documents", FOR(COMMAND_HELP), help_options},
    {"General options", FOR(COMMAND_COUNT) - 1, general_options},
    {0},
};

bool option_next(OptionCursor *cursor) {
    if (!cursor->group) {
        cursor->group = option_groups;
    } else if (cursor->option[1].name) {
        cursor->option++;
        return true;
    } else {
        cursor->group++;
    }
    cursor->option = cursor->group->options;
    return cursor->option != NULL;
}

void buffer_add_option_help(Buffer *buffer, const Option *option) {
    buffer_add_string(buffer, option->help);
    if (option->choices) {
        buffer_printf(buffer, ": %s (the default), ", option->choices[0]);
        buffer_add_choices(buffer, option->choices + 1, ", ");
    }
    if ((option->traits & OPTION_REPEATS) && option->value_name)
        buffer_add_string(buffer, " (repeatable)");
}

void buffer_add_group_commands(Buffer *buffer, const OptionGroup *group, const char *separator) {
    size_t start = buffer->length;
    for (int command = 0; command < COMMAND_COUNT; command++)
        if (group_serves(group, (CommandId)command))
            buffer_printf(buffer, "%s%s", buffer->length > start ? separator : "", command_names[command]);
}
