#include "cli/manual.h"

#include "cli/commands.h"
#include "cli/options.h"

static const char opening[] = ".TH SNAG 1 \"\" \"snag " SNAG_VERSION "\" \"User Commands\"\n"
                              ".nh\n"
                              ".ad l\n"
                              ".SH NAME\n"
                              "snag \\- run regression tests against HTTP APIs\n"
                              ".SH SYNOPSIS\n"
                              "\\fBsnag\\fR [\\fIOPTIONS\\fR] [\\fICOMMAND\\fR] [\\fIPATH\\fR]...\n"
                              ".SH DESCRIPTION\n"
                              "A suite is a TOML manifest that lists tests, and a test is a Rhai script\n"
                              "that sends requests and asserts on the responses.\n"
                              "snag finds the suites, runs their tests in parallel, and reports on them.\n"
                              ".PP\n"
                              "Options may stand before or after the command and the paths.\n"
                              "After \\fB\\-\\-\\fR everything is a path.\n";

static const char closing[] =
    ".SH EXIT STATUS\n"
    ".TP\n0\nNothing failed or timed out.\n"
    ".TP\n1\nA test failed or timed out, or was flaky under \\fB\\-\\-fail\\-on\\-flaky\\fR;\n"
    "an after_all hook failed; or a harness ended during the run.\n"
    ".TP\n2\nThe run could not be made, and standard error says why.\n"
    ".TP\n128 + \\fIsignal\\fR\nThe run was interrupted.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B SNAG_RUN_ID\nThe default of \\fB\\-\\-run\\-id\\fR.\n"
    ".TP\n.B NO_COLOR\nTurns colour off, unless \\fB\\-\\-color always\\fR is given.\n"
    ".TP\n\\fBhttp_proxy\\fR, \\fBhttps_proxy\\fR, \\fBall_proxy\\fR, \\fBno_proxy\\fR\n"
    "The proxy to use, and the hosts to reach without it.\n"
    ".TP\n\\fBSSL_CERT_FILE\\fR, \\fBSSL_CERT_DIR\\fR\nThe certificates to trust.\n"
    ".TP\n.B GITHUB_STEP_SUMMARY\nA file to which the github format appends a table of results.\n"
    ".SH EXAMPLES\n"
    ".TP\n.B snag init\nWrite a starter suite.\n"
    ".TP\n.B snag api/ \\-t smoke \\-\\-env\\-file staging.toml\nRun the smoke tests under api/ against "
    "staging.\n"
    ".TP\n.B snag \\-\\-shard 2/4 \\-\\-report 2.json\nRun a quarter of the tests, and keep a report to "
    "merge.\n"
    ".SH SEE ALSO\n"
    "\\fBsnag help \\-\\-reference\\fR lists the functions that scripts can call.\n"
    "The whole manual is installed in \\fIshare/doc/snag/docs\\fR, below the same prefix as snag.\n";

// A plain hyphen is typeset as one, and would not work when copied into a shell.
static void add_roff(Buffer *out, const char *text) {
    for (; *text; text++)
        if (*text == '-')
            buffer_add_string(out, "\\-");
        else if (*text == '\\')
            buffer_add_string(out, "\\e");
        else
            buffer_add_byte(out, *text);
}

static void add_sentence(Buffer *out, const char *text) {
    add_roff(out, text);
    buffer_add_string(out, ".\n");
}

static void add_command(Buffer *out, CommandId command) {
    buffer_printf(out, ".TP\n\\fB%s\\fR \\fI%s\\fR\n", command_names[command], commands[command].operands);
    add_sentence(out, commands[command].summary);
    add_roff(out, commands[command].details);
    buffer_add_byte(out, '\n');
}

static void add_option(Buffer *out, const Option *option) {
    buffer_add_string(out, ".TP\n");
    if (option->letter)
        buffer_printf(out, "\\fB\\-%c\\fR, ", option->letter);
    buffer_add_string(out, "\\fB\\-\\-");
    add_roff(out, option->name);
    buffer_add_string(out, "\\fR");
    if (option->value_name)
        buffer_printf(out, " \\fI%s\\fR", option->value_name);
    buffer_add_byte(out, '\n');

    Buffer help = {0};
    buffer_add_option_help(&help, option);
    add_sentence(out, buffer_string(&help));
    out->failed |= help.failed;
    buffer_free(&help);
}

void buffer_add_manual(Buffer *out) {
    buffer_add_string(out, opening);
    buffer_add_string(out, ".SH COMMANDS\n");
    for (int command = 0; command < COMMAND_COUNT; command++)
        add_command(out, (CommandId)command);
    buffer_add_string(out, ".SH OPTIONS\n");
    for (OptionCursor at = {0}; option_next(&at);) {
        if (at.option == at.group->options) {
            buffer_printf(out, ".SS %s\nFor ", at.group->heading);
            buffer_add_group_commands(out, at.group, ", ");
            buffer_add_string(out, ".\n");
        }
        add_option(out, at.option);
    }
    buffer_add_string(out, closing);
}
