#include "report/stored.h"

#include "base/file.h"
#include "base/utf8.h"
#include "report/formats/json.h"
#include "report/json_pieces.h"

#include <limits.h>

#define REPORT_FILE_LIMIT ((size_t)2 << 30)

// The first mistake is remembered and reading goes on with defaults, so only the callers at the top check.
typedef struct {
    StoredReport *report;
    // Holds the object being read. As a tree it is many times the size of what is kept of it.
    Arena scratch;
    Buffer *error;
    bool failed;
    bool has_summary;
    int64_t total;
    const Suite *last_suite;
} Reader;

PRINTF_LIKE(2) static void refuse(Reader *reader, const char *format, ...) {
    if (reader->failed)
        return;
    reader->failed = true;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(reader->error, format, arguments);
    va_end(arguments);
}

// NULL if the key is absent or null, or holds something else.
static const Data *get(Reader *reader, const Data *table, const char *key, DataType type) {
    const Data *value = data_get(table, key);
    if (value && value->type != type && value->type != DATA_NULL)
        refuse(reader, "`%s` must be %s, not %s", key, data_type_name(type), data_type_name(value->type));
    return value && value->type == type ? value : NULL;
}

static Text get_text(Reader *reader, const Data *table, const char *key) {
    const Data *value = get(reader, table, key, DATA_STRING);
    return value ? value->text : (Text){0};
}

static const char *get_string(Reader *reader, const Data *table, const char *key, const char *fallback) {
    Text text = get_text(reader, table, key);
    return text.bytes ? text.bytes : fallback;
}

// A copy that lasts as long as the report. If there is no memory it is empty, and the arena says so.
static const char *keep(Reader *reader, const char *string) {
    const char *copy = arena_string(&reader->report->arena, string);
    return copy ? copy : "";
}

static const char *require_string(Reader *reader, const Data *table, const char *key) {
    const char *string = get_string(reader, table, key, NULL);
    if (!string)
        refuse(reader, "`%s` is missing", key);
    return string ? string : "";
}

static int64_t get_up_to(Reader *reader, const Data *table, const char *key, int64_t most) {
    const Data *value = get(reader, table, key, DATA_INTEGER);
    if (value && (value->integer < 0 || value->integer > most)) {
        refuse(reader, "`%s` is out of range", key);
        return 0;
    }
    return value ? value->integer : 0;
}

static int64_t get_number(Reader *reader, const Data *table, const char *key) {
    return get_up_to(reader, table, key, LARGEST_STORED_NUMBER);
}

static int get_int(Reader *reader, const Data *table, const char *key) {
    return (int)get_up_to(reader, table, key, INT_MAX);
}

static bool get_bool(Reader *reader, const Data *table, const char *key, bool fallback) {
    const Data *value = get(reader, table, key, DATA_BOOL);
    return value ? value->boolean : fallback;
}

typedef struct {
    const Data *items;
    size_t count;
} Items;

// The items of an array, which must all be of one type.
static Items get_items(Reader *reader, const Data *table, const char *key, DataType type) {
    const Data *array = get(reader, table, key, DATA_ARRAY);
    for (size_t index = 0; array && index < array->array.count; index++) {
        if (array->array.items[index].type != type) {
            refuse(reader, "each item of `%s` must be %s", key, data_type_name(type));
            return (Items){0};
        }
    }
    return array ? (Items){array->array.items, array->array.count} : (Items){0};
}

// Room for a counterpart of each item. If there is no memory, the items are dropped and the arena says so.
static void *room_for(Reader *reader, Items *items, size_t size) {
    void *room = items->count ? arena_allocate(&reader->scratch, items->count, size) : NULL;
    items->count = room ? items->count : 0;
    return room;
}

static Lines get_lines(Reader *reader, const Data *table, const char *key) {
    Items items = get_items(reader, table, key, DATA_STRING);
    Text *lines = room_for(reader, &items, sizeof(Text));
    for (size_t index = 0; index < items.count; index++)
        lines[index] = items.items[index].text;
    return (Lines){lines, items.count};
}

static Strings keep_strings(Reader *reader, const Data *table, const char *key) {
    Items items = get_items(reader, table, key, DATA_STRING);
    const char **strings = ARENA_NEW(&reader->report->arena, const char *, items.count);
    for (size_t index = 0; strings && index < items.count; index++)
        strings[index] = keep(reader, items.items[index].text.bytes);
    return (Strings){strings, strings ? items.count : 0};
}

static Message read_message(Reader *reader, const Data *object) {
    Items items = get_items(reader, object, "headers", DATA_TABLE);
    Header *headers = room_for(reader, &items, sizeof(Header));
    for (size_t index = 0; index < items.count; index++) {
        headers[index] = (Header){get_text(reader, &items.items[index], "name"),
                                  get_text(reader, &items.items[index], "value")};
    }
    return (Message){
        .headers = {.items = headers, .count = items.count},
        .body = get_text(reader, object, "body"),
        .body_size = (size_t)get_number(reader, object, "body_size"),
    };
}

static ShownExchange read_exchange(Reader *reader, const Data *object) {
    const Data *request = get(reader, object, "request", DATA_TABLE);
    return (ShownExchange){
        .number = (size_t)get_number(reader, object, "number"),
        .method = get_text(reader, object, "method"),
        .url = get_text(reader, object, "url"),
        .status = get_int(reader, object, "status"),
        .error = get_text(reader, object, "error"),
        .duration_ms = get_number(reader, object, "duration_ms"),
        .detailed = request != NULL,
        .request = read_message(reader, request),
        .response = read_message(reader, get(reader, object, "response", DATA_TABLE)),
        .curl = get_text(reader, object, "curl"),
        .curl_masked = get_bool(reader, object, "curl_masked", false),
    };
}

static ShownPlace read_place(Reader *reader, const Data *object) {
    const Data *location = get(reader, object, "location", DATA_TABLE);
    ShownPlace place = {.file = get_string(reader, location, "file", NULL)};
    place.position.line = (uint32_t)get_int(reader, location, "line");
    place.position.column = (uint32_t)get_int(reader, location, "column");
    place.source_line = get_text(reader, object, "source_line");
    uint32_t source_column = (uint32_t)get_int(reader, object, "source_column");
    place.source_column = source_column ? source_column : place.position.column;
    return place;
}

static Evidence read_evidence(Reader *reader, const Data *object) {
    Items items = get_items(reader, object, "exchanges", DATA_TABLE);
    ShownExchange *exchanges = room_for(reader, &items, sizeof(ShownExchange));
    for (size_t index = 0; index < items.count; index++)
        exchanges[index] = read_exchange(reader, &items.items[index]);
    return (Evidence){
        .message = get_text(reader, object, "message"),
        .place = read_place(reader, object),
        .caller = read_place(reader, get(reader, object, "called_from", DATA_TABLE)),
        .hint = get_text(reader, object, "hint"),
        .output = get_lines(reader, object, "output"),
        .exchanges = exchanges,
        .exchange_count = items.count,
    };
}

// Neighbours mostly belong to one suite, and then share it.
static const Suite *read_suite(Reader *reader, const Data *object) {
    Suite suite = {.path = require_string(reader, object, "suite_path")};
    suite.title = get_string(reader, object, "suite", suite.path);
    const Suite *last = reader->last_suite;
    if (!last || strcmp(last->path, suite.path) != 0 || strcmp(last->title, suite.title) != 0) {
        suite = (Suite){.path = keep(reader, suite.path), .title = keep(reader, suite.title)};
        reader->last_suite = arena_copy(&reader->report->arena, &suite, 1, sizeof suite);
    }
    return reader->last_suite;
}

static const Test *read_identity(Reader *reader, const Data *object) {
    Test test = {.qualified_id = keep(reader, require_string(reader, object, "id"))};
    test.id = keep(reader, require_string(reader, object, "test_id"));
    test.suite = read_suite(reader, object);
    test.name = keep(reader, get_string(reader, object, "name", test.id));
    test.script = keep(reader, get_string(reader, object, "script", ""));
    test.tags = keep_strings(reader, object, "tags");
    test.position = data_get(object, "position") ? (size_t)get_number(reader, object, "position")
                                                 : reader->report->outcomes.count;
    return arena_copy(&reader->report->arena, &test, 1, sizeof test);
}

static Status read_status(Reader *reader, const Data *object) {
    const char *name = require_string(reader, object, "status");
    for (int status = 0; status < STATUS_COUNT; status++)
        if (strcmp(name, status_name((Status)status)) == 0)
            return (Status)status;
    refuse(reader, "`%s` is not a status", name);
    return STATUS_FAILED;
}

static void read_test(Reader *reader, const Data *object) {
    Outcome outcome = {.test = read_identity(reader, object)};
    outcome.status = read_status(reader, object);
    outcome.evidence = read_evidence(reader, object);
    outcome.warnings = get_lines(reader, object, "warnings");
    outcome.earlier_failures = get_lines(reader, object, "earlier_failures");
    outcome.duration_ms = get_number(reader, object, "duration_ms");
    outcome.started_ms = get_number(reader, object, "started_ms");
    outcome.attempts =
        data_get(object, "attempts") ? get_int(reader, object, "attempts") : outcome.status != STATUS_SKIPPED;
    outcome.worker = get_int(reader, object, "worker");
    outcome.rerun = get_text(reader, object, "rerun");
    if (reader->failed)
        buffer_printf(reader->error, " in test number %zu", reader->report->outcomes.count + 1);
    StoredReport *report = reader->report;
    bool kept = outcome_copy_into(&outcome, &report->arena) && LIST_PUSH(&report->outcomes, outcome);
    report->arena.failed |= !kept;
}

static void read_error(Reader *reader, const Data *object) {
    StageError error = {.stage = keep(reader, require_string(reader, object, "stage"))};
    error.suite_path = keep(reader, require_string(reader, object, "suite_path"));
    error.suite_title = keep(reader, get_string(reader, object, "suite", error.suite_path));
    error.evidence = read_evidence(reader, object);
    error.aborted_run = get_bool(reader, object, "aborted_run", strcmp(error.stage, "after_all") != 0);
    StoredReport *report = reader->report;
    evidence_copy_into(&error.evidence, &report->arena);
    report->arena.failed |= !LIST_PUSH(&report->errors, error);
}

static Shard read_shard(Reader *reader, const Data *object) {
    Shard shard = {.index = get_int(reader, object, "index")};
    shard.count = get_int(reader, object, "count");
    shard.partition = keep(reader, get_string(reader, object, "partition", ""));
    if (object && (shard.index < 1 || shard.index > shard.count))
        refuse(reader, "there is no shard %d/%d", shard.index, shard.count);
    return shard;
}

static void read_summary(Reader *reader, const Data *object) {
    StoredReport *report = reader->report;
    reader->has_summary = data_get(object, "total") != NULL;
    reader->total = get_number(reader, object, "total");
    report->duration_ms = get_number(reader, object, "duration_ms");
    report->after_all_failed = get_bool(reader, object, "after_all_failed", false);
    report->interrupted = get_bool(reader, object, "interrupted", false);
    report->shard = read_shard(reader, get(reader, object, "shard", DATA_TABLE));
    Items errors = get_items(reader, object, "errors", DATA_TABLE);
    for (size_t index = 0; index < errors.count; index++)
        read_error(reader, &errors.items[index]);
}

static bool going_well(const Reader *reader) {
    return !reader->failed && !reader->scratch.failed && !reader->report->arena.failed;
}

static void refuse_document(Reader *reader, const Buffer *cause) {
    refuse(reader, "it is truncated, or is no JSON or JSONL report: %s", error_message(cause));
}

// The data lasts until the next call. `line` is 0 for a piece of a document.
static bool parse_json(Reader *reader, Text source, size_t line, Data *data) {
    if (!going_well(reader))
        return false;
    arena_free(&reader->scratch);
    Buffer cause = {0};
    bool parsed = data_from_json(&reader->scratch, source, data, &cause);
    if (!parsed && line)
        refuse(reader, "it is truncated or damaged: line %zu is not JSON (%s)", line, error_message(&cause));
    else if (!parsed)
        refuse_document(reader, &cause);
    buffer_free(&cause);
    return parsed;
}

static void read_head(Reader *reader, const Data *document) {
    const char *schema = get_string(reader, document, "schema", NULL);
    if (!schema)
        refuse(reader, "it is no snag report: it has no `schema`");
    else if (strcmp(schema, REPORT_SCHEMA) != 0)
        refuse(reader, "its schema is `%s`, and this snag reads `" REPORT_SCHEMA "`", schema);
    read_summary(reader, get(reader, document, "summary", DATA_TABLE));
    (void)get(reader, document, "tests", DATA_ARRAY);
}

static void read_document(Reader *reader, Text source) {
    JsonPieces pieces = {0};
    Buffer cause = {0};
    Data data;
    if (!json_take_apart(source, "tests", &pieces, &cause))
        refuse_document(reader, &cause);
    else if (parse_json(reader, buffer_text(&pieces.rest), 0, &data))
        read_head(reader, &data);
    for (size_t index = 0;
         index < pieces.items.count && parse_json(reader, pieces.items.items[index], 0, &data); index++)
        if (data.type != DATA_TABLE)
            refuse(reader, "each item of `tests` must be a table");
        else
            read_test(reader, &data);
    json_pieces_free(&pieces);
    buffer_free(&cause);
}

static void read_lines(Reader *reader, Text source) {
    Text line;
    for (size_t number = 1; going_well(reader) && text_split(&source, '\n', &line); number++) {
        Data object;
        if (text_trim(line).length == 0 || !parse_json(reader, line, number, &object))
            continue;
        const char *type = get_string(reader, &object, "type", NULL);
        if (reader->has_summary)
            refuse(reader, "line %zu comes after the summary; give each report as a file of its own", number);
        else if (!type)
            read_test(reader, &object);
        else if (strcmp(type, "summary") == 0)
            read_summary(reader, &object);
    }
}

// A JSONL report starts with a line that is a test or a summary all by itself.
static bool is_jsonl(Text source) {
    Text line = text_slice(source, 0, text_find(source, TEXT("\n")));
    JsonPieces pieces = {0}; // the line may be a whole document
    Arena arena = {0};
    Buffer ignored = {0};
    Data object;
    bool found = json_take_apart(line, "tests", &pieces, &ignored) &&
                 data_from_json(&arena, buffer_text(&pieces.rest), &object, &ignored) &&
                 (data_get(&object, "id") || data_get(&object, "type"));
    buffer_free(&ignored);
    arena_free(&arena);
    json_pieces_free(&pieces);
    return found;
}

bool stored_report_parse(Text source, StoredReport *report, Buffer *error) {
    Reader reader = {.report = report, .error = error};
    source = utf8_without_byte_order_mark(source);
    if (utf8_valid_length(source) < source.length)
        return fail_with(error, "it is truncated, or is not UTF-8");
    if (is_jsonl(text_trim(source)))
        read_lines(&reader, source);
    else
        read_document(&reader, source);
    bool read = going_well(&reader);
    arena_free(&reader.scratch);
    if (!read)
        return reader.failed ? false : fail_out_of_memory(error);
    if (!reader.has_summary)
        return fail_with(error, "it is truncated: it has no summary");
    return (size_t)reader.total == report->outcomes.count ||
           fail_with(error, "it is truncated or damaged: its summary counts %zu tests, but it holds %zu",
                     (size_t)reader.total, report->outcomes.count);
}

bool stored_report_read(const char *path, StoredReport *report, Buffer *error) {
    Buffer content = {0};
    Buffer cause = {0};
    bool read = file_read(path, REPORT_FILE_LIMIT, &content, &cause) &&
                stored_report_parse(buffer_text(&content), report, &cause);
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
