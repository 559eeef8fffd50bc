#include "cli/commands.h"

const char *const command_names[COMMAND_COUNT + 1] = {"run",   "list",        "check", "init", "import",
                                                      "merge", "completions", "help",  NULL};

const char *const shell_names[] = {[SHELL_BASH] = "bash",
                                   [SHELL_ZSH] = "zsh",
                                   [SHELL_FISH] = "fish",
                                   [SHELL_ELVISH] = "elvish",
                                   [SHELL_POWERSHELL] = "powershell",
                                   NULL};

const Command commands[COMMAND_COUNT] = {
    [COMMAND_RUN] =
        {"[PATH]...", 0, SIZE_MAX, "Run the selected tests (the default)",
         "A PATH is a manifest, a .snag script, a test's id, a glob, or a directory to search for "
         "suite.toml, snag.toml and *.snag.toml. With none, the working directory is searched."},
    [COMMAND_LIST] = {"[PATH]...", 0, SIZE_MAX, "Print the selected tests",
                      "It sees the same tests as run. With --format jsonl it prints a JSON object a line, "
                      "and with any other machine format one JSON array."},
    [COMMAND_CHECK] = {"[PATH]...", 0, SIZE_MAX, "Load manifests and check scripts, without running anything",
                       "It compiles each selected test's script, its hooks and what they import. It sends "
                       "nothing and starts no harness."},
    [COMMAND_INIT] = {"[PATH]", 0, 1, "Write a starter suite",
                      "It writes suite.toml and tests/status.snag. PATH is their folder, or another name for "
                      "the manifest."},
    [COMMAND_IMPORT] = {"FILE...", 1, SIZE_MAX,
                        "Turn curl commands, Hurl files or Postman collections into a suite",
                        "A FILE of - is standard input. Without --out, it prints one script. What cannot be "
                        "translated becomes a call of fail, and is listed, with the exit code 1."},
    [COMMAND_MERGE] =
        {"REPORT...", 1, SIZE_MAX, "Join JSON or JSONL reports into one report",
         "A result replaces another only if it comes from a --rerun-failed of that one. The exit code is "
         "that of a run with those results, or 2 if a run was aborted or interrupted, or a test never ran."},
    [COMMAND_COMPLETIONS] = {"SHELL", 1, 1, "Print a completion script",
                             "SHELL is bash, zsh, fish, elvish or powershell.", shell_names},
    [COMMAND_HELP] = {"[NAME]", 0, 1, "Print help on a command or a script function",
                      "It can also print the manual page, the reference of script functions, and a JSON "
                      "Schema of manifests.",
                      command_names},
};
