// Reports are opened in two steps. First every file is opened without harm to its content, which shows that
// it can be written and that no two reports share it. Only then is each cleared of what an earlier run left.
// If either step fails, all the stale files are removed, so that none passes for this run's.

#include "report/destinations.h"

#include "base/file.h"
#include "report/report_set.h"

#include <errno.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

#define RENDERER_OF(constant, name) [constant] = &name##_renderer,
static const Renderer *const renderers[FORMAT_COUNT] = {EACH_FORMAT(RENDERER_OF)};

// A value of `--report`.
typedef struct {
    const char *path;
    Format format;
    bool prefixed;
} ReportFile;

static Format format_of_name(Text path) {
    if (text_ends_with(path, TEXT(".xml")))
        return FORMAT_JUNIT;
    return text_ends_with(path, TEXT(".html")) ? FORMAT_HTML : FORMAT_JSON;
}

static ReportFile report_file_parse(const char *value, Format chosen) {
    const char *colon = strchr(value, ':');
    Format format;
    if (colon && format_parse((Text){value, (size_t)(colon - value)}, &format))
        return (ReportFile){colon + 1, format, true};
    return (ReportFile){value, chosen == FORMAT_HUMAN ? format_of_name(text_of(value)) : chosen, false};
}

const char *report_file_path(const char *value) {
    return report_file_parse(value, FORMAT_HUMAN).path;
}

// A file with no format of its own takes `--format` away from stdout.
static Format stdout_format(const ReportOptions *options) {
    for (size_t index = 0; index < options->files.count; index++)
        if (!report_file_parse(options->files.items[index], options->format).prefixed)
            return FORMAT_HUMAN;
    return options->format;
}

bool reports_show_all_output(const ReportOptions *options) {
    for (size_t index = 0; index < options->files.count; index++)
        if (renderers[report_file_parse(options->files.items[index], options->format).format]
                ->holds_all_output)
            return true;
    return options->verbosity >= VERBOSITY_OUTPUT || renderers[stdout_format(options)]->holds_all_output;
}

static bool is_among(const char *path, Strings others) {
    struct stat named;
    struct stat other;
    for (size_t index = 0; index < others.count; index++)
        if (stat(path, &named) == 0 && stat(others.items[index], &other) == 0 && same_file(&named, &other))
            return true;
    return false;
}

void reports_remove_stale(const ReportOptions *options) {
    for (size_t index = 0; index < options->files.count; index++) {
        const char *path = report_file_path(options->files.items[index]);
        if (!is_among(path, options->inputs))
            stale_file_remove(path);
    }
}

static bool fail_to_write(const Sink *sink, Buffer *error) {
    buffer_printf(error, "cannot write report to %s: ", sink->path ? sink->path : "stdout");
    return fail_with_errno(error, sink->problem);
}

static bool check_sink(const Sink *sink, Buffer *error) {
    return !sink->problem || fail_to_write(sink, error);
}

static void draw_token(Report *report) {
    unsigned char bytes[REPORT_TOKEN_SIZE / 2];
    if (getentropy(bytes, sizeof bytes) != 0) {
        report->sink.problem = errno;
        return;
    }
    for (size_t index = 0; index < sizeof bytes; index++)
        (void)snprintf(report->token + (2 * index), 3, "%02x", bytes[index]);
}

// `path` is NULL for stdout.
static bool add_report(Reports *reports, const Renderer *renderer, const char *path, SinkMode mode,
                       Buffer *error) {
    Report *report = &reports->items[reports->count++];
    *report = (Report){
        .renderer = renderer,
        .scoreboard = &reports->scoreboard,
        .out = &report->sink.pending,
        .columns = path ? 0 : terminal_columns(STDOUT_FILENO),
        .color = !path && color_wanted(reports->options.color, STDOUT_FILENO),
        .verbosity = reports->options.verbosity,
    };
    if (renderer->whole)
        reports->scoreboard.keep_all = true;
    sink_open(&report->sink, path, mode);
    if (renderer->needs_token)
        draw_token(report);
    for (const Report *other = reports->items; other < report; other++)
        if (sink_is_file(&other->sink, &report->sink.identity))
            return fail_with(error, "cannot write report to %s: another report goes to the same file", path);
    return check_sink(&report->sink, error);
}

static bool add_file(Reports *reports, const char *value, Buffer *error) {
    ReportFile file = report_file_parse(value, reports->options.format);
    const Renderer *renderer = renderers[file.format];
    SinkMode mode = renderer->whole ? SINK_WHOLE : SINK_STREAM;
    if (is_among(file.path, reports->options.inputs))
        mode = SINK_SWAP;
    return add_report(reports, renderer, file.path, mode, error);
}

static bool add_step_summary(Reports *reports, Buffer *error) {
    const char *path = getenv("GITHUB_STEP_SUMMARY");
    if (!path || !*path)
        return true;
    for (size_t index = 0; index < reports->count; index++)
        if (reports->items[index].renderer == &github_renderer)
            return add_report(reports, &github_summary_renderer, path, SINK_APPEND, error);
    return true;
}

static bool add_reports(Reports *reports, Buffer *error) {
    const ReportOptions *options = &reports->options;
    if (!add_report(reports, renderers[stdout_format(options)], NULL, SINK_STREAM, error))
        return false;
    for (size_t index = 0; index < options->files.count; index++)
        if (!add_file(reports, options->files.items[index], error))
            return false;
    return add_step_summary(reports, error);
}

static bool clear_sinks(Reports *reports, Buffer *error) {
    for (size_t index = 0; index < reports->count; index++) {
        Sink *sink = &reports->items[index].sink;
        sink_clear(sink);
        if (!check_sink(sink, error))
            return false;
    }
    return true;
}

static void reports_free(Reports *reports) {
    live_line_stop(&reports->live_line);
    for (size_t index = 0; index < reports->count; index++) {
        sink_close(&reports->items[index].sink);
        buffer_free(&reports->items[index].scratch);
        table_free(&reports->items[index].names);
        arena_free(&reports->items[index].arena);
    }
    scoreboard_free(&reports->scoreboard);
    free(reports);
}

Reports *reports_open(const ReportOptions *options, Buffer *error) {
    size_t most = options->files.count + 2; // with stdout and GitHub's step summary
    Reports *reports = calloc(1, sizeof(Reports) + (most * sizeof(Report)));
    if (reports) {
        reports->options = *options;
        reports->scoreboard.options = &reports->options;
        if (add_reports(reports, error) && clear_sinks(reports, error))
            return reports;
        reports_free(reports);
    } else {
        fail_out_of_memory(error);
    }
    reports_remove_stale(options);
    return NULL;
}

int reports_close(Reports *reports, Buffer *error) {
    int code = scoreboard_exit_code(&reports->scoreboard);
    if (reports->first_failure)
        fail_to_write(&reports->first_failure->sink, error);
    else if (reports->out_of_memory)
        fail_with(error, "cannot write the reports: out of memory");
    bool made = reports->finished && !reports->first_failure && !reports->out_of_memory;
    reports_free(reports);

    bool interrupted = code > EXIT_NOT_MADE;
    return made || interrupted ? code : EXIT_NOT_MADE;
}
