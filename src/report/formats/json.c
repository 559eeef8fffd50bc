#include "report/formats/json.h"

#include "outcome/shapes.h"
#include "report/escape.h"
#include "report/formats/renderer.h"

// Unlike the plain writer, this also escapes what a CI log would obey. The opening quote goes through the
// writer, which minds the comma.
static void write_text(JsonWriter *writer, Text text) {
    json_write_raw(writer, TEXT("\""));
    buffer_add_escaped(writer->out, text, escape_for_json);
    buffer_add_byte(writer->out, '"');
}

static void put_key(JsonWriter *writer, const char *key) {
    json_write_key(writer, text_of(key));
}

static void put_string(JsonWriter *writer, const char *key, const char *string) {
    put_key(writer, key);
    write_text(writer, text_of(string));
}

static void put_integer(JsonWriter *writer, const char *key, int64_t number) {
    put_key(writer, key);
    json_write_integer(writer, number);
}

static void put_bool(JsonWriter *writer, const char *key, bool truth) {
    put_key(writer, key);
    json_write_bool(writer, truth);
}

void json_write_test_identity(JsonWriter *writer, const Test *test) {
    TestIdentity identity = {
        .qualified_id = test->qualified_id,
        .id = test->id,
        .name = test->name,
        .suite_title = test->suite->title,
        .suite_path = test->suite->path,
        .script = test->script,
        .tags = test->tags,
    };
    record_write(&test_identity_shape, &identity, writer, write_text);
}

static void put_problem(JsonWriter *writer, const Entry *entry) {
    StageError error = {
        .suite_title = entry->suite->title,
        .suite_path = entry->suite->path,
        .aborted_run = entry->aborted_run,
        .evidence = entry->outcome.evidence,
        .part_name = entry->outcome.part_name,
    };
    put_string(writer, "stage", entry_type_name(entry));
    record_write(&problem_shape, &error, writer, write_text);
}

void json_write_entry(JsonWriter *writer, const Entry *entry) {
    json_open_object(writer);
    if (entry->kind == ENTRY_TEST) {
        json_write_test_identity(writer, entry->outcome.test);
        record_write(&outcome_shape, &entry->outcome, writer, write_text);
    } else {
        put_problem(writer, entry);
    }
    json_close_object(writer);
}

static void put_shard(JsonWriter *writer, const Shard *shard) {
    put_key(writer, "shard");
    if (shard->count == 0) {
        json_write_null(writer);
        return;
    }
    json_open_object(writer);
    record_write(&shard_shape, shard, writer, write_text);
    json_close_object(writer);
}

static void put_errors(JsonWriter *writer, const Entries *entries) {
    put_key(writer, "errors");
    json_open_array(writer);
    for (size_t index = 0; index < entries->count; index++)
        if (entries->items[index]->kind == ENTRY_STAGE)
            json_write_entry(writer, entries->items[index]);
    json_close_array(writer);
}

void json_write_summary(JsonWriter *writer, const Scoreboard *scoreboard) {
    json_open_object(writer);
    put_string(writer, "type", "summary");
    put_integer(writer, "total", (int64_t)scoreboard->tally.total);
    for (int status = 0; status < STATUS_COUNT; status++)
        put_integer(writer, status_name((Status)status), (int64_t)scoreboard->tally.by_status[status]);
    put_integer(writer, "duration_ms", scoreboard->duration_ms);
    put_bool(writer, "after_all_failed", scoreboard->after_all_failed);
    put_bool(writer, "interrupted", scoreboard_verdict(scoreboard) == VERDICT_INTERRUPTED);
    put_errors(writer, &scoreboard->completed);
    put_shard(writer, &scoreboard->options->shard);
    put_integer(writer, "flaky", (int64_t)scoreboard->tally.flaky);
    put_integer(writer, "left_out", (int64_t)scoreboard->tally.left_out);
    record_write(&coverage_shape, &scoreboard->coverage, writer, write_text);
    record_write(&provenance_shape, &scoreboard->options->provenance, writer, write_text);
    json_close_object(writer);
}

static void add_line(Report *report, const Entry *entry) {
    if (entry->kind == ENTRY_TEST) {
        json_write_entry(&(JsonWriter){.out = report->out}, entry);
        buffer_add_byte(report->out, '\n');
    }
}

static void finish_lines(Report *report) {
    json_write_summary(&(JsonWriter){.out = report->out}, report->scoreboard);
    buffer_add_byte(report->out, '\n');
}

const Renderer jsonl_renderer = {.entry = add_line, .finish = finish_lines, .holds_all_output = true};

static void finish_document(Report *report) {
    const Entries *entries = &report->scoreboard->completed;
    JsonWriter writer = {.out = report->out, .indented = true};
    json_open_object(&writer);
    put_string(&writer, "schema", REPORT_SCHEMA);
    put_key(&writer, "summary");
    json_write_summary(&writer, report->scoreboard);
    put_key(&writer, "tests");
    json_open_array(&writer);
    for (size_t index = 0; index < entries->count; index++) {
        if (entries->items[index]->kind == ENTRY_TEST) {
            json_write_entry(&writer, entries->items[index]);
            sink_drain(&report->sink);
        }
    }
    json_close_array(&writer);
    json_close_object(&writer);
    buffer_add_byte(report->out, '\n');
}

const Renderer json_renderer = {.finish = finish_document, .whole = true, .holds_all_output = true};

const Signature json_signatures[] = {{"{\n  \"schema\": \"snag.run/", ""}, {0}};

const Signature jsonl_signatures[] = {
    {"{\"id\":\"", "\",\"suite_path\":\""},
    {"{\"type\":\"summary\",", ""}, // a run of no tests
    {0},
};
