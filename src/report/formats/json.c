#include "report/formats/json.h"

#include "report/escape.h"
#include "report/formats/renderer.h"

// Unlike the plain writer, this also escapes what a CI log would obey. NULL bytes are written as null.
static void write_text(JsonWriter *writer, Text text) {
    if (!text.bytes) {
        json_write_null(writer);
        return;
    }
    json_write_raw(writer, TEXT("\""));
    buffer_add_escaped(writer->out, text, escape_for_json);
    buffer_add_byte(writer->out, '"');
}

static Text or_empty(Text text) {
    return text.length ? text : TEXT("");
}

static Text or_null(Text text) {
    return text.length ? text : (Text){0};
}

static void put_key(JsonWriter *writer, const char *key) {
    json_write_key(writer, text_of(key));
}

static void put_text(JsonWriter *writer, const char *key, Text text) {
    put_key(writer, key);
    write_text(writer, text);
}

static void put_string(JsonWriter *writer, const char *key, const char *string) {
    put_text(writer, key, string ? text_of(string) : (Text){0});
}

static void put_integer(JsonWriter *writer, const char *key, int64_t number) {
    put_key(writer, key);
    json_write_integer(writer, number);
}

static void put_integer_if(JsonWriter *writer, const char *key, int64_t number, bool present) {
    put_key(writer, key);
    if (present)
        json_write_integer(writer, number);
    else
        json_write_null(writer);
}

static void put_bool(JsonWriter *writer, const char *key, bool truth) {
    put_key(writer, key);
    json_write_bool(writer, truth);
}

static void put_lines(JsonWriter *writer, const char *key, Lines lines) {
    put_key(writer, key);
    json_open_array(writer);
    for (size_t index = 0; index < lines.count; index++)
        write_text(writer, or_empty(lines.items[index]));
    json_close_array(writer);
}

// Opens an object under the key and returns true, or writes null there.
static bool put_object_if(JsonWriter *writer, const char *key, bool present) {
    put_key(writer, key);
    if (present)
        json_open_object(writer);
    else
        json_write_null(writer);
    return present;
}

void json_write_test_identity(JsonWriter *writer, const Test *test) {
    put_string(writer, "id", test->qualified_id);
    put_string(writer, "test_id", test->id);
    put_string(writer, "name", test->name);
    put_string(writer, "suite", test->suite->title);
    put_string(writer, "suite_path", test->suite->path);
    put_string(writer, "script", test->script);
    put_key(writer, "tags");
    json_open_array(writer);
    for (size_t index = 0; index < test->tags.count; index++)
        write_text(writer, text_of(test->tags.items[index]));
    json_close_array(writer);
}

static void put_message(JsonWriter *writer, const char *key, const Message *message, bool present) {
    if (!put_object_if(writer, key, present))
        return;
    put_key(writer, "headers");
    json_open_array(writer);
    for (size_t index = 0; index < message->headers.count; index++) {
        json_open_object(writer);
        put_text(writer, "name", or_empty(message->headers.items[index].name));
        put_text(writer, "value", or_empty(message->headers.items[index].value));
        json_close_object(writer);
    }
    json_close_array(writer);
    put_text(writer, "body", or_empty(message->body));
    put_integer(writer, "body_size", (int64_t)message->body_size);
    json_close_object(writer);
}

static void write_exchange(JsonWriter *writer, const ShownExchange *exchange) {
    json_open_object(writer);
    put_integer(writer, "number", (int64_t)exchange->number);
    put_text(writer, "method", or_empty(exchange->method));
    put_text(writer, "url", or_empty(exchange->url));
    put_integer_if(writer, "status", exchange->status, exchange->status != 0);
    put_text(writer, "error", or_null(exchange->error));
    put_integer(writer, "duration_ms", exchange->duration_ms);
    put_message(writer, "request", &exchange->request, exchange->detailed);
    put_message(writer, "response", &exchange->response, exchange->detailed && exchange->status);
    put_text(writer, "curl", or_null(exchange->curl));
    put_bool(writer, "curl_masked", exchange->curl_masked);
    json_close_object(writer);
}

static void put_place(JsonWriter *writer, const ShownPlace *place) {
    if (put_object_if(writer, "location", place->file != NULL)) {
        put_string(writer, "file", place->file);
        put_integer(writer, "line", place->position.line);
        put_integer(writer, "column", place->position.column);
        json_close_object(writer);
    }
    put_text(writer, "source_line", or_null(place->source_line));
    put_integer_if(writer, "source_column", place->source_column, place->source_line.length > 0);
}

static void put_evidence(JsonWriter *writer, const Evidence *evidence) {
    put_text(writer, "message", evidence->message);
    put_lines(writer, "output", evidence->output);
    put_place(writer, &evidence->place);
    if (put_object_if(writer, "called_from", evidence->caller.file != NULL)) {
        put_place(writer, &evidence->caller);
        json_close_object(writer);
    }
    put_text(writer, "hint", or_null(evidence->hint));
    put_key(writer, "exchanges");
    json_open_array(writer);
    for (size_t index = 0; index < evidence->exchange_count; index++)
        write_exchange(writer, &evidence->exchanges[index]);
    json_close_array(writer);
}

static void put_test(JsonWriter *writer, const Outcome *outcome) {
    json_write_test_identity(writer, outcome->test);
    put_string(writer, "status", status_name(outcome->status));
    put_integer(writer, "duration_ms", outcome->duration_ms);
    put_integer(writer, "attempts", outcome->attempts);
    put_evidence(writer, &outcome->evidence);
    put_lines(writer, "warnings", outcome->warnings);
    put_lines(writer, "earlier_failures", outcome->earlier_failures);
    put_text(writer, "rerun", or_null(outcome->rerun));
    put_integer(writer, "position", (int64_t)outcome->test->position);
    put_integer(writer, "started_ms", outcome->started_ms);
    put_integer(writer, "worker", outcome->worker);
}

static void put_problem(JsonWriter *writer, const Entry *entry) {
    put_string(writer, "stage", entry->stage);
    put_string(writer, "suite", entry->suite->title);
    put_string(writer, "suite_path", entry->suite->path);
    put_bool(writer, "aborted_run", entry->aborted_run);
    put_evidence(writer, &entry->outcome.evidence);
}

void json_write_entry(JsonWriter *writer, const Entry *entry) {
    json_open_object(writer);
    if (entry->kind == ENTRY_TEST)
        put_test(writer, &entry->outcome);
    else
        put_problem(writer, entry);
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

void json_write_summary(JsonWriter *writer, const Results *results) {
    json_open_object(writer);
    put_string(writer, "type", "summary");
    put_integer(writer, "total", (int64_t)results->tally.total);
    for (int status = 0; status < STATUS_COUNT; status++)
        put_integer(writer, status_name((Status)status), (int64_t)results->tally.by_status[status]);
    put_integer(writer, "duration_ms", results->duration_ms);
    put_bool(writer, "after_all_failed", results->after_all_failed);
    put_bool(writer, "interrupted", results_verdict(results) == VERDICT_INTERRUPTED);
    put_errors(writer, &results->completed);
    if (put_object_if(writer, "shard", results->shard.count > 0)) {
        put_integer(writer, "index", results->shard.index);
        put_integer(writer, "count", results->shard.count);
        put_string(writer, "partition", results->shard.partition);
        json_close_object(writer);
    }
    json_close_object(writer);
}

static void add_line(Report *report, const Entry *entry) {
    if (entry->kind == ENTRY_TEST) {
        json_write_entry(&(JsonWriter){.out = report->out}, entry);
        buffer_add_byte(report->out, '\n');
    }
}

static void finish_lines(Report *report) {
    json_write_summary(&(JsonWriter){.out = report->out}, report->results);
    buffer_add_byte(report->out, '\n');
}

const Renderer jsonl_renderer = {.entry = add_line, .finish = finish_lines};

static void finish_document(Report *report) {
    const Entries *entries = &report->results->completed;
    JsonWriter writer = {.out = report->out, .indented = true};
    json_open_object(&writer);
    put_string(&writer, "schema", REPORT_SCHEMA);
    put_key(&writer, "summary");
    json_write_summary(&writer, report->results);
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

const Renderer json_renderer = {.finish = finish_document, .whole = true};
