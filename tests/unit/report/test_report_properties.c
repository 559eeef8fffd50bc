// Seeded runs in which every name, message and body is noise, written in every format and read back.
#include "base/file.h"
#include "base/utf8.h"
#include "report/destinations.h"
#include "report/escape.h"
#include "report/stored/stored.h"
#include "unit.h"

#include <fcntl.h>
#include <regex.h>
#include <unistd.h>

enum { SEEDS = 150, TEST_COUNT = STATUS_COUNT, MOST_PIECES = 8 };

typedef struct {
    uint64_t random;
    Arena arena;
    Suite suite;
    Test tests[TEST_COUNT];
    const Test *selection[TEST_COUNT];
    Outcome outcomes[TEST_COUNT];
    StageError error;
    Buffer reports[FORMAT_COUNT];
} Sample;

// Random bytes, mixed with what is special to some format.
static Text noise(Sample *sample) {
    static const char *const pieces[] = {
        "\n",
        "\r",
        " ",
        "::",
        ":",
        "#",
        "##",
        "[",
        "]",
        "##teamcity",
        "##teamcity[a]",
        "|",
        "'",
        "\"",
        "\\",
        "<",
        "&",
        "]]>",
        "</script>",
        "<!--",
        "%",
        "{",
        "...",
        "\nok 1",
        "\033[",
        "\302\205",
        "\342\200\250",
        "\357\277\277",
        "\355\240\200",
        "é",
    };
    Buffer text = {0};
    for (size_t count = random_below(&sample->random, MOST_PIECES); count > 0; count--)
        if (random_below(&sample->random, 3) == 0)
            buffer_add_byte(&text, (char)random_below(&sample->random, 256));
        else
            buffer_add_string(&text, pieces[random_below(&sample->random, COUNT_OF(pieces))]);
    Text kept = arena_text(&sample->arena, buffer_text(&text));
    buffer_free(&text);
    return kept;
}

static Lines noisy_lines(Sample *sample) {
    Text *lines = ARENA_NEW(&sample->arena, Text, 2);
    lines[0] = noise(sample);
    lines[1] = noise(sample);
    return (Lines){lines, 2};
}

static ShownPlace noisy_place(Sample *sample) {
    ShownPlace place = {.file = noise(sample).bytes,
                        .position = {1, 1 + (uint32_t)random_below(&sample->random, 9)}};
    place.source_line = noise(sample);
    place.source_column = 1 + (uint32_t)random_below(&sample->random, 9);
    return place;
}

static Evidence noisy_evidence(Sample *sample) {
    Header *header = ARENA_NEW(&sample->arena, Header, 1);
    *header = (Header){noise(sample), noise(sample)};
    Message message = {.headers = {header, 1}, .body = noise(sample)};
    ShownRedirect *redirect = ARENA_NEW(&sample->arena, ShownRedirect, 1);
    *redirect = (ShownRedirect){303, noise(sample)};
    Difference *difference = ARENA_NEW(&sample->arena, Difference, 1);
    *difference = (Difference){.path = noise(sample), .actual = noise(sample)};
    ShownExchange *exchange = ARENA_NEW(&sample->arena, ShownExchange, 1);
    *exchange = (ShownExchange){.method = noise(sample),
                                .url = noise(sample),
                                .status = (int)random_below(&sample->random, 2) * 500,
                                .error = noise(sample),
                                .redirects = redirect,
                                .redirect_count = 1,
                                .failing = true,
                                .detailed = true,
                                .request = message,
                                .response = message,
                                .curl = noise(sample)};
    return (Evidence){.message = noise(sample),
                      .place = noisy_place(sample),
                      .hint = noise(sample),
                      .caller = noisy_place(sample),
                      .output = noisy_lines(sample),
                      .service_log = noisy_lines(sample),
                      .differences = difference,
                      .difference_count = 1,
                      .exchanges = exchange,
                      .exchange_count = 1};
}

static void invent_run(Sample *sample) {
    sample->suite = (Suite){.path = noise(sample).bytes, .title = noise(sample).bytes};
    for (size_t index = 0; index < TEST_COUNT; index++) {
        sample->tests[index] = (Test){.suite = &sample->suite,
                                      .qualified_id = noise(sample).bytes,
                                      .position = index,
                                      .id = noise(sample).bytes,
                                      .name = noise(sample).bytes,
                                      .script = noise(sample).bytes};
        sample->selection[index] = &sample->tests[index];
        sample->outcomes[index] = (Outcome){.test = &sample->tests[index],
                                            .status = (Status)index,
                                            .evidence = noisy_evidence(sample),
                                            .warnings = noisy_lines(sample),
                                            .earlier_failures = noisy_lines(sample),
                                            .worker = (int)index};
    }
    sample->error = (StageError){.stage = STAGE_AFTER_ALL,
                                 .suite_path = sample->suite.path,
                                 .suite_title = sample->suite.title,
                                 .evidence = noisy_evidence(sample)};
}

static int send_events(Sample *sample, Strings files) {
    Buffer error = {0};
    Reports *reports =
        reports_open(&(ReportOptions){.files = files, .verbosity = VERBOSITY_EXCHANGES}, &error);
    assert_non_null(reports);
    reports_run_started(reports, sample->selection, TEST_COUNT);
    for (size_t index = 0; index < TEST_COUNT; index++)
        reports_test_finished(reports, &sample->outcomes[index]);
    reports_stage_failed(reports, &sample->error);
    reports_run_finished(reports, 1, 0);
    return reports_close(reports, &error);
}

// The reports go to files, and stdout's to nowhere.
static void write_reports(Sample *sample) {
    char directory[] = "/tmp/snag-reports-XXXXXX";
    assert_non_null(mkdtemp(directory));
    const char *files[FORMAT_COUNT];
    for (int index = 0; index < FORMAT_COUNT; index++)
        files[index] = arena_printf(&sample->arena, "%s:%s/%d", format_names[index], directory, index);

    int saved = dup(STDOUT_FILENO);
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    int code = send_events(sample, (Strings){files, FORMAT_COUNT});
    dup2(saved, STDOUT_FILENO);
    close(saved);
    close(nowhere);
    assert_int_equal(code, EXIT_RED);

    for (int index = 0; index < FORMAT_COUNT; index++) {
        const char *path = strchr(files[index], ':') + 1;
        assert_true(file_read(path, SOURCE_FILE_LIMIT, &sample->reports[index], &(Buffer){0}));
        unlink(path);
    }
    assert_int_equal(rmdir(directory), 0);
}

static int make_samples(void **state) {
    unsetenv("GITHUB_STEP_SUMMARY");
    Sample *samples = calloc(SEEDS, sizeof(Sample));
    for (int seed = 0; samples && seed < SEEDS; seed++) {
        samples[seed].random = (uint64_t)seed;
        invent_run(&samples[seed]);
        write_reports(&samples[seed]);
    }
    *state = samples;
    return samples ? 0 : -1;
}

static int free_samples(void **state) {
    Sample *samples = *state;
    for (int seed = 0; seed < SEEDS; seed++) {
        for (int format = 0; format < FORMAT_COUNT; format++)
            buffer_free(&samples[seed].reports[format]);
        arena_free(&samples[seed].arena);
    }
    free(samples);
    return 0;
}

// Asserts that each sample's report has that many matches of the expression, in which `^` and `$` match at
// lines.
static void assert_matches(const Sample *samples, Format format, const char *pattern, size_t expected) {
    regex_t expression;
    assert_int_equal(regcomp(&expression, pattern, REG_EXTENDED | REG_NEWLINE), 0);
    for (int seed = 0; seed < SEEDS; seed++) {
        const char *report = buffer_string(&samples[seed].reports[format]);
        size_t count = 0;
        regmatch_t match;
        for (const char *rest = report;
             regexec(&expression, rest, 1, &match, rest == report ? 0 : REG_NOTBOL) == 0; rest += match.rm_eo)
            count++;
        if (count != expected)
            fail_msg("seed %d: %zu matches of %s, not %zu, in\n%s", seed, count, pattern, expected, report);
    }
    regfree(&expression);
}

static void every_report_is_utf8_without_control_characters(void **state) {
    const Sample *samples = *state;
    for (int index = 0; index < SEEDS * FORMAT_COUNT; index++) {
        Text report = buffer_text(&samples[index / FORMAT_COUNT].reports[index % FORMAT_COUNT]);
        assert_int_equal(utf8_valid_length(report), report.length);
        for (size_t offset = 0; offset < report.length;) {
            uint32_t character = utf8_next(report, &offset);
            if (character != '\n' && character_is_control(character))
                fail_msg("seed %d: U+%04X in %s", index / FORMAT_COUNT, character,
                         format_names[index % FORMAT_COUNT]);
        }
    }
}

static void no_report_holds_a_foreign_log_command(void **state) {
    for (int format = 0; format < FORMAT_COUNT; format++) {
        assert_matches(*state, (Format)format,
                       format == FORMAT_TEAMCITY ? ".##(teamcity)?\\[" : "##(teamcity)?\\[", 0);
        // GitHub's are the two ends of the fence and three annotations.
        assert_matches(*state, (Format)format, "^[ \t]*::", format == FORMAT_GITHUB ? 5 : 0);
    }
}

static void assert_repaired(Text actual, Text original) {
    Buffer expected = {0};
    buffer_add_repaired(&expected, original);
    assert_true(text_equals(actual, buffer_text(&expected)));
    buffer_free(&expected);
}

static void json_and_jsonl_read_back_as_they_were_written(void **state) {
    for (int index = 0; index < SEEDS * 2; index++) {
        const Sample *sample = (const Sample *)*state + (index / 2);
        StoredReport stored = {0};
        assert_true(stored_report_parse(buffer_text(&sample->reports[index % 2 ? FORMAT_JSON : FORMAT_JSONL]),
                                        &(Budget){0}, &stored, &(Buffer){0}));
        assert_int_equal(stored.outcomes.count, TEST_COUNT);
        for (size_t j = 0; j < TEST_COUNT; j++) {
            const Outcome *read = &stored.outcomes.items[j];
            const Outcome *written = &sample->outcomes[j];
            assert_int_equal(read->status, written->status);
            assert_repaired(text_of(read->test->name), text_of(written->test->name));
            assert_repaired(read->evidence.message, written->evidence.message);
            assert_repaired(read->evidence.output.items[1], written->evidence.output.items[1]);
            assert_repaired(read->evidence.service_log.items[1], written->evidence.service_log.items[1]);
            assert_repaired(read->evidence.differences->actual, written->evidence.differences->actual);
            assert_null(read->evidence.differences->expected.bytes);
            assert_true(read->evidence.exchanges->failing);
            assert_repaired(read->evidence.exchanges->redirects->url,
                            written->evidence.exchanges->redirects->url);
            assert_repaired(read->evidence.exchanges->request.body,
                            written->evidence.exchanges->request.body);
        }
        assert_repaired(stored.errors.items[0].evidence.message, sample->error.evidence.message);
        stored_report_free(&stored);
    }
}

static void a_report_cut_anywhere_is_refused(void **state) {
    const Sample *sample = *state;
    for (Format format = FORMAT_JSONL; format <= FORMAT_JSON; format++) {
        Text whole = text_trim(buffer_text(&sample->reports[format]));
        for (size_t length = 0; length < whole.length; length += 7) {
            StoredReport stored = {0};
            Buffer error = {0};
            assert_false(stored_report_parse(text_slice(whole, 0, length), &(Budget){0}, &stored, &error));
            assert_non_null(strstr(buffer_string(&error), "truncated"));
            stored_report_free(&stored);
            buffer_free(&error);
        }
    }
}

// The declaration, 2 for the root, 2 for the suite, 5 times 4 for a case and its output, 3 failures, a
// skip, and 4 for each of the 2 earlier failures of the test that passed.
static void junit_has_only_its_own_tags_and_references(void **state) {
    const size_t tags = 1 + 2 + 2 + (5 * 4) + (3 * 2) + 1 + (2 * 4);
    assert_matches(*state, FORMAT_JUNIT, "<", tags);
    assert_matches(*state, FORMAT_JUNIT, "<[?/]?[a-zFT-]+( [a-z]+=\"[^<>\"]*\")*[?/]?>", tags);
    assert_matches(*state, FORMAT_JUNIT, "&([^alqg#]|$)|]]>", 0);
}

// 4 for the suite, which the hook opens again, 3 for each of 5 entries, 4 verdicts, and 2 for each of 3
// further flows.
static void teamcity_has_only_well_formed_messages(void **state) {
    const size_t messages = 4 + (5 * 3) + 4 + (3 * 2);
    assert_matches(*state, FORMAT_TEAMCITY, "^.+$", messages);
    assert_matches(*state, FORMAT_TEAMCITY,
                   "^##teamcity\\[[A-Za-z]+( [A-Za-z]+='([^]['|]|\\|[]['|nrxlp])*')+]$", messages);
}

static void tap_has_only_its_own_points_directives_and_blocks(void **state) {
    assert_matches(*state, FORMAT_TAP, "^[^ ]", 7);
    assert_matches(*state, FORMAT_TAP, "^(not )?ok [1-5] - ([^\\#]|\\\\.)*$", 4);
    assert_matches(*state, FORMAT_TAP, "^ok 4 - ([^\\#]|\\\\.)* # SKIP ", 1);
    assert_matches(*state, FORMAT_TAP, "^  (---|\\.\\.\\.)$", 6);
}

static void html_has_only_its_own_scripts_and_no_comment(void **state) {
    assert_matches(*state, FORMAT_HTML, "</script", 3);
    assert_matches(*state, FORMAT_HTML, "<!--", 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_report_is_utf8_without_control_characters),
        cmocka_unit_test(no_report_holds_a_foreign_log_command),
        cmocka_unit_test(json_and_jsonl_read_back_as_they_were_written),
        cmocka_unit_test(a_report_cut_anywhere_is_refused),
        cmocka_unit_test(junit_has_only_its_own_tags_and_references),
        cmocka_unit_test(teamcity_has_only_well_formed_messages),
        cmocka_unit_test(tap_has_only_its_own_points_directives_and_blocks),
        cmocka_unit_test(html_has_only_its_own_scripts_and_no_comment),
    };
    return cmocka_run_group_tests(tests, make_samples, free_samples);
}
