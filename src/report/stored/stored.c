// A report may be far larger than what is kept of it, so it is never parsed whole. A JSONL report is taken a
// line at a time, and a JSON one is first split into its tests and the rest. Each object is parsed into a
// scratch arena and read by its Shape. Its evidence is cut to the budget, and only then is it copied into the
// report.
//
// The readers return nothing. The first mistake is remembered, going_well says so from then on, and
// stored_report_parse reports it.

#include "report/stored/stored.h"

#include "base/file.h"
#include "base/utf8.h"
#include "outcome/shapes.h"
#include "report/stored/json_split.h"

#include <inttypes.h>
#include <openssl/sha.h>

#define REPORT_FILE_LIMIT ((size_t)2 << 30)

enum { HASHED_MESSAGE_BYTES = 200 };

typedef struct {
    StoredReport *report;
    // Holds the object being read. As a tree it is many times the size of what is kept of it.
    Arena scratch;
    RecordReader records;
    Budget *budget;
    bool has_summary;
    size_t total;
    const Suite *last_suite;
} Reader;

// What is read of a summary, besides the provenance. The other counts follow from the tests.
typedef struct {
    size_t total;
    int64_t duration_ms;
    bool after_all_failed;
    bool interrupted;
    Shard shard;
    Coverage coverage;
    StageError *errors;
    size_t error_count;
} Summary;

static const Field summary_fields[] = {
    {"total", FIELD_SIZE, offsetof(Summary, total)},
    {"duration_ms", FIELD_INT64, offsetof(Summary, duration_ms)},
    {"after_all_failed", FIELD_BOOL, offsetof(Summary, after_all_failed)},
    {"interrupted", FIELD_BOOL, offsetof(Summary, interrupted)},
    {"shard", FIELD_OBJECT, offsetof(Summary, shard), .shape = &shard_shape},
    {NULL, FIELD_INLINE, offsetof(Summary, coverage), .shape = &coverage_shape},
    {"errors", FIELD_OBJECTS, offsetof(Summary, errors), .shape = &stage_error_shape,
     .count_offset = offsetof(Summary, error_count)},
    {0},
};
static const Shape summary_shape = {summary_fields, sizeof(Summary)};

static const Field position_fields[] = {{"position", FIELD_SIZE, offsetof(Test, position)}, {0}};
static const Shape position_shape = {position_fields, sizeof(Test)};

static bool going_well(const Reader *reader) {
    return !reader->records.failed && !reader->scratch.failed && !reader->report->arena.failed;
}

static const char *get_string(Reader *reader, const Data *object, const char *key) {
    const Data *value = record_get(&reader->records, object, key, DATA_STRING);
    return value ? value->text.bytes : NULL;
}

// Neighbours mostly belong to one suite, and then share it.
static const Suite *keep_suite(Reader *reader, const TestIdentity *identity) {
    const Suite *last = reader->last_suite;
    if (last && strcmp(last->path, identity->suite_path) == 0 &&
        strcmp(last->title, identity->suite_title) == 0)
        return last;

    Arena *arena = &reader->report->arena;
    Suite suite = {.path = arena_string(arena, identity->suite_path)};
    suite.title = arena_string(arena, identity->suite_title);
    reader->last_suite = arena_copy(arena, &suite, 1, sizeof suite);
    return reader->last_suite;
}

static const Test *keep_test(Reader *reader, TestIdentity identity, Test test) {
    Arena *arena = &reader->report->arena;
    test.suite = keep_suite(reader, &identity);
    identity.suite_path = NULL;
    identity.suite_title = NULL;
    record_copy_into(&test_identity_shape, &identity, arena);

    test.qualified_id = identity.qualified_id;
    test.id = identity.id;
    test.name = identity.name;
    test.script = identity.script;
    test.tags = identity.tags;
    return arena_copy(arena, &test, 1, sizeof test);
}

static void read_test(Reader *reader, const Data *object) {
    StoredReport *report = reader->report;
    TestIdentity identity = {0};
    Test test = {.position = report->outcomes.count}; // for a report that has none
    Outcome outcome = {0};
    record_read(&test_identity_shape, &identity, object, &reader->records);
    record_read(&position_shape, &test, object, &reader->records);
    record_read(&outcome_shape, &outcome, object, &reader->records);
    if (reader->records.failed)
        buffer_printf(reader->records.error, " in test number %zu", report->outcomes.count + 1);
    if (!going_well(reader))
        return;

    budget_fit(reader->budget, &outcome, &reader->scratch);
    outcome.test = keep_test(reader, identity, test);
    bool kept = outcome_copy_into(&outcome, &report->arena) && LIST_PUSH(&report->outcomes, outcome);
    if (!kept)
        report->arena.failed = true;
}

static bool keep_errors(StoredReport *report, const Summary *summary) {
    bool after_all_explained = false;
    for (size_t index = 0; index < summary->error_count; index++) {
        if (summary->errors[index].stage == STAGE_AFTER_ALL)
            after_all_explained = true;
        if (!LIST_PUSH(&report->errors, summary->errors[index]))
            return false;
    }
    if (!summary->after_all_failed || after_all_explained)
        return true;

    StageError error = {.stage = STAGE_AFTER_ALL, .suite_path = UNKNOWN_SUITE, .suite_title = UNKNOWN_SUITE};
    error.evidence.message = TEXT("after_all failed, and the report does not say why");
    return LIST_PUSH(&report->errors, error);
}

static void read_summary(Reader *reader, const Data *object) {
    Summary summary = {0};
    Provenance provenance = {0};
    record_read(&summary_shape, &summary, object, &reader->records);
    record_read(&provenance_shape, &provenance, object, &reader->records);
    Shard shard = summary.shard;
    if (shard.partition && (shard.index < 1 || shard.index > shard.count))
        record_refuse(&reader->records, "there is no shard %d/%d", shard.index, shard.count);
    if (!going_well(reader))
        return;

    StoredReport *report = reader->report;
    record_copy_into(&summary_shape, &summary, &report->arena);
    record_copy_into(&provenance_shape, &provenance, &report->arena);
    reader->has_summary = data_get(object, "total") != NULL;
    reader->total = summary.total;
    report->duration_ms = summary.duration_ms;
    report->interrupted = summary.interrupted;
    report->shard = summary.shard;
    report->coverage = summary.coverage;
    report->provenance = provenance;
    if (going_well(reader) && !keep_errors(report, &summary))
        report->arena.failed = true;
}

static void refuse_document(Reader *reader, const Buffer *cause) {
    record_refuse(&reader->records, "it is truncated, or is no JSON or JSONL report: %s",
                  error_message(cause));
}

// The data lasts until the next call. `line` is 0 for a piece of a document.
static bool parse_json(Reader *reader, Text source, size_t line, Data *data) {
    if (!going_well(reader))
        return false;
    arena_free(&reader->scratch);
    Buffer cause = {0};
    bool parsed = data_from_json(&reader->scratch, source, data, &cause);
    if (!parsed && line)
        record_refuse(&reader->records, "it is truncated or damaged: line %zu is not JSON (%s)", line,
                      error_message(&cause));
    else if (!parsed)
        refuse_document(reader, &cause);
    buffer_free(&cause);
    return parsed;
}

static void read_head(Reader *reader, const Data *document) {
    const char *schema = get_string(reader, document, "schema");
    if (!schema)
        record_refuse(&reader->records, "it is no snag report: it has no `schema`");
    else if (strcmp(schema, REPORT_SCHEMA) != 0)
        record_refuse(&reader->records, "its schema is `%s`, and this snag reads `" REPORT_SCHEMA "`",
                      schema);
    read_summary(reader, record_get(&reader->records, document, "summary", DATA_TABLE));
    (void)record_get(&reader->records, document, "tests", DATA_ARRAY);
}

static void read_document(Reader *reader, Text source) {
    JsonSplit split = {0};
    Buffer cause = {0};
    Data data;
    if (!json_split(source, "tests", &split, &cause))
        refuse_document(reader, &cause);
    else if (parse_json(reader, buffer_text(&split.rest), 0, &data))
        read_head(reader, &data);

    for (size_t index = 0; index < split.items.count; index++) {
        if (!parse_json(reader, split.items.items[index], 0, &data))
            break;
        if (data.type == DATA_TABLE)
            read_test(reader, &data);
        else
            record_refuse(&reader->records, "each item of `tests` must be a table");
    }
    json_split_free(&split);
    buffer_free(&cause);
}

static void read_lines(Reader *reader, Text source) {
    Text line;
    for (size_t number = 1; going_well(reader) && text_split(&source, '\n', &line); number++) {
        Data object;
        if (text_trim(line).length == 0 || !parse_json(reader, line, number, &object))
            continue;
        const char *type = get_string(reader, &object, "type");
        if (reader->has_summary)
            record_refuse(&reader->records,
                          "line %zu comes after the summary; give each report as a file of its own", number);
        else if (!type)
            read_test(reader, &object);
        else if (strcmp(type, "summary") == 0)
            read_summary(reader, &object);
    }
}

// A JSONL report starts with a line that is a test or a summary all by itself.
static bool is_jsonl(Text source) {
    Text line = text_slice(source, 0, text_find(source, TEXT("\n")));
    JsonSplit split = {0}; // the line may be a whole document
    Arena arena = {0};
    Buffer ignored = {0};
    Data object;
    bool found = json_split(line, "tests", &split, &ignored) &&
                 data_from_json(&arena, buffer_text(&split.rest), &object, &ignored) &&
                 (data_get(&object, "id") || data_get(&object, "type"));
    buffer_free(&ignored);
    arena_free(&arena);
    json_split_free(&split);
    return found;
}

// Stands in for the instance that an old report lacks. It is made of the results, and not of the bytes, so
// that the JSON and the JSONL of one run agree. Reruns store it, so it must not change.
static bool derive_instance(StoredReport *report, Buffer *error) {
    Buffer text = {0};
    buffer_printf(&text, "%" PRId64 " %d %d/%d\n", report->duration_ms, report->interrupted,
                  report->shard.index, report->shard.count);
    for (size_t index = 0; index < report->outcomes.count; index++) {
        const Outcome *outcome = &report->outcomes.items[index];
        // The rest of a long message may have been cut to fit the budget.
        Text message = text_slice(outcome->evidence.message, 0, HASHED_MESSAGE_BYTES);
        buffer_printf(&text, "%s %s %s %d %" PRId64 " %" PRId64 " ", outcome->test->qualified_id,
                      outcome->test->suite->title, status_name(outcome->status), outcome->attempts,
                      outcome->started_ms, outcome->duration_ms);
        buffer_add(&text, message);
    }
    for (size_t index = 0; index < report->errors.count; index++) {
        const StageError *stage_error = &report->errors.items[index];
        buffer_printf(&text, "%s %s ", stage_name(stage_error->stage), stage_error->suite_path);
        buffer_add(&text, stage_error->evidence.message);
    }

    unsigned char hash[SHA256_DIGEST_LENGTH] = {0};
    bool out_of_memory = text.failed;
    bool hashed = SHA256((const unsigned char *)text.bytes, text.length, hash) != NULL;
    buffer_free(&text);
    if (out_of_memory)
        return fail_out_of_memory(error);
    if (!hashed)
        return fail_with(error, "OpenSSL could not compute the hash of its results");

    Buffer hex = {0};
    buffer_add_hex(&hex, (Text){(const char *)hash, sizeof hash / 2});
    report->provenance.instance = arena_take_buffer(&report->arena, &hex);
    return report->provenance.instance || fail_out_of_memory(error);
}

Provenances stored_report_parts(const StoredReport *report) {
    const Provenance *whole = &report->provenance;
    return whole->part_count ? (Provenances){whole->parts, whole->part_count} : (Provenances){whole, 1};
}

const Provenance *stored_report_part(const StoredReport *report, const char *part_name) {
    const Provenance *whole = &report->provenance;
    if (whole->part_count == 0)
        return whole;
    for (size_t index = 0; part_name && index < whole->part_count; index++)
        if (strcmp(whole->parts[index].name, part_name) == 0)
            return &whole->parts[index];
    return NULL;
}

static bool check_parts(const StoredReport *report, Buffer *error) {
    bool listed = true;
    for (size_t index = 0; index < report->outcomes.count; index++)
        listed = listed && stored_report_part(report, report->outcomes.items[index].part_name);
    for (size_t index = 0; index < report->errors.count; index++)
        listed = listed && stored_report_part(report, report->errors.items[index].part_name);
    if (!listed)
        return fail_with(error, "it is damaged: the `part` of a test or an error is not among its `parts`");

    for (size_t index = 0; index < report->provenance.part_count; index++)
        if (!report->provenance.parts[index].instance)
            return fail_with(error, "it is damaged: one of its `parts` has no `instance`");
    return true;
}

bool stored_report_parse(Text source, Budget *budget, StoredReport *report, Buffer *error) {
    Reader reader = {.report = report, .budget = budget};
    reader.records = (RecordReader){.arena = &reader.scratch, .error = error};
    source = utf8_without_byte_order_mark(source);
    if (utf8_valid_length(source) < source.length)
        return fail_with(error, "it is truncated, or is not UTF-8");
    if (is_jsonl(text_trim(source)))
        read_lines(&reader, source);
    else
        read_document(&reader, source);
    bool read = going_well(&reader);
    arena_free(&reader.scratch);
    if (reader.records.failed)
        return false;
    if (!read)
        return fail_out_of_memory(error);
    if (!reader.has_summary)
        return fail_with(error, "it is truncated: it has no summary");
    if (reader.total != report->outcomes.count)
        return fail_with(error, "it is truncated or damaged: its summary counts %zu tests, but it holds %zu",
                         reader.total, report->outcomes.count);

    if (report->provenance.part_count > 0)
        return check_parts(report, error);
    if (!report->provenance.instance)
        return derive_instance(report, error);
    return true;
}

bool stored_report_read(const char *path, Budget *budget, StoredReport *report, Buffer *error) {
    Buffer content = {0};
    Buffer cause = {0};
    bool read = file_read(path, REPORT_FILE_LIMIT, &content, &cause) &&
                stored_report_parse(buffer_text(&content), budget, report, &cause);
    if (!read)
        fail_with(error, "cannot read report %s: %s", path, error_message(&cause));
    buffer_free(&content);
    buffer_free(&cause);
    return read;
}

void stored_report_free(StoredReport *report) {
    LIST_FREE(&report->outcomes);
    LIST_FREE(&report->errors);
    arena_free(&report->arena);
}

bool outcome_needs_rerun(const Outcome *outcome) {
    if (outcome->status != STATUS_SKIPPED)
        return status_is_red(outcome->status);
    // Older reports count one attempt for a test that never started.
    Text reason = outcome->evidence.message;
    return outcome->attempts == 0 || text_is(reason, SKIPPED_INTERRUPTED) ||
           text_is(reason, SKIPPED_DRY_RUN) || text_is(reason, SKIPPED_AFTER_FAILURE) ||
           text_is(reason, SKIPPED_AFTER_BEFORE_ALL);
}
