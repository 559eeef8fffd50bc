#include "outcome/shapes.h"

// The start of a row for an array of structs.
#define OBJECTS(key, Type, items, count, item_shape) \
    key, FIELD_OBJECTS, offsetof(Type, items), .count_offset = offsetof(Type, count), .shape = &(item_shape)

static const Field header_fields[] = {
    {"name", FIELD_TEXT, offsetof(Header, name)},
    {"value", FIELD_TEXT, offsetof(Header, value)},
    {0},
};
static const Shape header_shape = {header_fields, sizeof(Header)};

static const Field message_fields[] = {
    {OBJECTS("headers", Message, headers.items, headers.count, header_shape)},
    {"body", FIELD_TEXT, offsetof(Message, body)},
    {"body_size", FIELD_SIZE, offsetof(Message, body_size)},
    {0},
};
static const Shape message_shape = {message_fields, sizeof(Message)};

static const Field redirect_fields[] = {
    {"status", FIELD_INT, offsetof(ShownRedirect, status)},
    {"url", FIELD_TEXT, offsetof(ShownRedirect, url)},
    {0},
};
static const Shape redirect_shape = {redirect_fields, sizeof(ShownRedirect)};

static bool has_request(const void *record) {
    const ShownExchange *exchange = record;
    return exchange->detailed;
}

static bool has_response(const void *record) {
    const ShownExchange *exchange = record;
    return exchange->detailed && exchange->status;
}

static void complete_exchange(void *record, const Data *object) {
    ShownExchange *exchange = record;
    const Data *request = data_get(object, "request");
    exchange->detailed = request && request->type == DATA_TABLE;
}

static const Field exchange_fields[] = {
    {"number", FIELD_SIZE, offsetof(ShownExchange, number)},
    {"method", FIELD_TEXT, offsetof(ShownExchange, method)},
    {"url", FIELD_TEXT, offsetof(ShownExchange, url)},
    {"status", FIELD_INT, offsetof(ShownExchange, status), FIELD_NULL_IF_EMPTY},
    {"error", FIELD_TEXT, offsetof(ShownExchange, error), FIELD_NULL_IF_EMPTY},
    {"duration_ms", FIELD_INT64, offsetof(ShownExchange, duration_ms)},
    {"request", FIELD_OBJECT, offsetof(ShownExchange, request), .shape = &message_shape,
     .applies = has_request},
    {"response", FIELD_OBJECT, offsetof(ShownExchange, response), .shape = &message_shape,
     .applies = has_response},
    {"curl", FIELD_TEXT, offsetof(ShownExchange, curl), FIELD_NULL_IF_EMPTY},
    {"curl_masked", FIELD_BOOL, offsetof(ShownExchange, curl_masked)},
    {OBJECTS("redirects", ShownExchange, redirects, redirect_count, redirect_shape)},
    {"failing", FIELD_BOOL, offsetof(ShownExchange, failing), FIELD_OMITTED_IF_EMPTY},
    {0},
};
static const Shape exchange_shape = {exchange_fields, sizeof(ShownExchange), complete_exchange};

static const Field location_fields[] = {
    {"file", FIELD_STRING, offsetof(ShownPlace, file)},
    {"line", FIELD_UINT32, offsetof(ShownPlace, position.line)},
    {"column", FIELD_UINT32, offsetof(ShownPlace, position.column)},
    {0},
};
static const Shape location_shape = {location_fields, sizeof(ShownPlace)};

static bool has_location(const void *record) {
    const ShownPlace *place = record;
    return place->file != NULL;
}

static bool has_source_line(const void *record) {
    const ShownPlace *place = record;
    return place->source_line.length > 0;
}

static void complete_place(void *record, const Data *object) {
    (void)object;
    ShownPlace *place = record;
    if (!place->source_column)
        place->source_column = place->position.column;
}

static const Field place_fields[] = {
    // Other members of the same struct, hence no offset.
    {"location", FIELD_OBJECT, .shape = &location_shape, .applies = has_location},
    {"source_line", FIELD_TEXT, offsetof(ShownPlace, source_line), FIELD_NULL_IF_EMPTY},
    {"source_column", FIELD_UINT32, offsetof(ShownPlace, source_column), .applies = has_source_line},
    {0},
};
static const Shape place_shape = {place_fields, sizeof(ShownPlace), complete_place};

static const Field difference_fields[] = {
    {"path", FIELD_TEXT, offsetof(Difference, path)},
    {"expected", FIELD_NULLABLE_TEXT, offsetof(Difference, expected)},
    {"actual", FIELD_NULLABLE_TEXT, offsetof(Difference, actual)},
    {0},
};
static const Shape difference_shape = {difference_fields, sizeof(Difference)};

static const Field activity_fields[] = {
    {"kind", FIELD_TEXT, offsetof(ShownActivity, kind)},
    {"number", FIELD_SIZE, offsetof(ShownActivity, number)},
    {"summary", FIELD_TEXT, offsetof(ShownActivity, summary)},
    {"detail", FIELD_TEXT, offsetof(ShownActivity, detail)},
    {0},
};
static const Shape activity_shape = {activity_fields, sizeof(ShownActivity)};

static const Field finding_fields[] = {
    {"kind", FIELD_TEXT, offsetof(ShownFinding, kind)},
    {"operation", FIELD_TEXT, offsetof(ShownFinding, operation)},
    {"at", FIELD_TEXT, offsetof(ShownFinding, at)},
    {"message", FIELD_TEXT, offsetof(ShownFinding, message)},
    {"place", FIELD_TEXT, offsetof(ShownFinding, place), FIELD_NULL_IF_EMPTY},
    {"habit", FIELD_TEXT, offsetof(ShownFinding, habit), FIELD_OMITTED_IF_EMPTY},
    {0},
};
static const Shape finding_shape = {finding_fields, sizeof(ShownFinding)};

static bool has_caller(const void *record) {
    const Evidence *evidence = record;
    return evidence->caller.file != NULL;
}

static const Field evidence_fields[] = {
    {"message", FIELD_NULLABLE_TEXT, offsetof(Evidence, message)},
    {"output", FIELD_LINES, offsetof(Evidence, output)},
    {NULL, FIELD_INLINE, offsetof(Evidence, place), .shape = &place_shape},
    {"called_from", FIELD_OBJECT, offsetof(Evidence, caller), .shape = &place_shape, .applies = has_caller},
    {"hint", FIELD_TEXT, offsetof(Evidence, hint), FIELD_NULL_IF_EMPTY},
    {OBJECTS("exchanges", Evidence, exchanges, exchange_count, exchange_shape)},
    {OBJECTS("activities", Evidence, activities, activity_count, activity_shape),
     .traits = FIELD_OMITTED_IF_EMPTY},
    {"service_log", FIELD_LINES, offsetof(Evidence, service_log)},
    {OBJECTS("differences", Evidence, differences, difference_count, difference_shape)},
    {OBJECTS("findings", Evidence, findings, finding_count, finding_shape)},
    {"left_out", FIELD_TEXT, offsetof(Evidence, left_out), FIELD_OMITTED_IF_EMPTY},
    {0},
};
static const Shape evidence_shape = {evidence_fields, sizeof(Evidence)};

static void complete_identity(void *record, const Data *object) {
    (void)object;
    TestIdentity *identity = record;
    if (!identity->name)
        identity->name = identity->id;
    if (!identity->suite_title)
        identity->suite_title = identity->suite_path;
    if (!identity->script)
        identity->script = "";
}

static const Field test_identity_fields[] = {
    {"id", FIELD_STRING, offsetof(TestIdentity, qualified_id), FIELD_REQUIRED},
    {"test_id", FIELD_STRING, offsetof(TestIdentity, id), FIELD_REQUIRED},
    {"name", FIELD_STRING, offsetof(TestIdentity, name)},
    {"suite", FIELD_STRING, offsetof(TestIdentity, suite_title)},
    {"suite_path", FIELD_STRING, offsetof(TestIdentity, suite_path), FIELD_REQUIRED},
    {"script", FIELD_STRING, offsetof(TestIdentity, script)},
    {"tags", FIELD_STRINGS, offsetof(TestIdentity, tags)},
    {0},
};
const Shape test_identity_shape = {test_identity_fields, sizeof(TestIdentity), complete_identity};

// It belongs to the test, and is read with that.
static Data derive_position(const void *record) {
    const Outcome *outcome = record;
    return (Data){.type = DATA_INTEGER, .integer = (int64_t)outcome->test->position};
}

static Data derive_flaky(const void *record) {
    return (Data){.type = DATA_BOOL, .boolean = outcome_is_flaky(record)};
}

static void complete_outcome(void *record, const Data *object) {
    Outcome *outcome = record;
    if (!data_get(object, "attempts") && outcome->status != STATUS_SKIPPED)
        outcome->attempts = 1;
}

static const Field outcome_fields[] = {
    {"status", FIELD_STATUS, offsetof(Outcome, status), FIELD_REQUIRED},
    {"duration_ms", FIELD_INT64, offsetof(Outcome, duration_ms)},
    {"attempts", FIELD_INT, offsetof(Outcome, attempts)},
    {NULL, FIELD_INLINE, offsetof(Outcome, evidence), .shape = &evidence_shape},
    {"warnings", FIELD_LINES, offsetof(Outcome, warnings)},
    {"earlier_failures", FIELD_LINES, offsetof(Outcome, earlier_failures)},
    {"rerun", FIELD_TEXT, offsetof(Outcome, rerun), FIELD_NULL_IF_EMPTY},
    {"position", FIELD_DERIVED, .derive = derive_position},
    {"started_ms", FIELD_INT64, offsetof(Outcome, started_ms)},
    {"worker", FIELD_INT, offsetof(Outcome, worker)},
    {"flaky", FIELD_DERIVED, .traits = FIELD_OMITTED_IF_EMPTY, .derive = derive_flaky},
    {"part", FIELD_STRING, offsetof(Outcome, part_name), FIELD_OMITTED_IF_EMPTY},
    {"replaces", FIELD_STRINGS, offsetof(Outcome, replaces), FIELD_OMITTED_IF_EMPTY},
    {0},
};
const Shape outcome_shape = {outcome_fields, sizeof(Outcome), complete_outcome};

static void complete_stage_error(void *record, const Data *object) {
    StageError *error = record;
    if (!error->suite_title)
        error->suite_title = error->suite_path;
    const Data *aborted_run = data_get(object, "aborted_run");
    if (!aborted_run || aborted_run->type == DATA_NULL)
        error->aborted_run = error->stage != STAGE_AFTER_ALL;
}

static const Field problem_fields[] = {
    {"suite", FIELD_STRING, offsetof(StageError, suite_title)},
    {"suite_path", FIELD_STRING, offsetof(StageError, suite_path), FIELD_REQUIRED},
    {"aborted_run", FIELD_BOOL, offsetof(StageError, aborted_run)},
    {NULL, FIELD_INLINE, offsetof(StageError, evidence), .shape = &evidence_shape},
    {"part", FIELD_STRING, offsetof(StageError, part_name), FIELD_OMITTED_IF_EMPTY},
    {0},
};
const Shape problem_shape = {problem_fields, sizeof(StageError)};

static const Field stage_error_fields[] = {
    {"stage", FIELD_STAGE, offsetof(StageError, stage), FIELD_REQUIRED},
    {NULL, FIELD_INLINE, .shape = &problem_shape},
    {0},
};
const Shape stage_error_shape = {stage_error_fields, sizeof(StageError), complete_stage_error};

static void complete_shard(void *record, const Data *object) {
    (void)object;
    Shard *shard = record;
    if (!shard->partition)
        shard->partition = "";
}

static const Field shard_fields[] = {
    {"index", FIELD_INT, offsetof(Shard, index)},
    {"count", FIELD_INT, offsetof(Shard, count)},
    {"partition", FIELD_STRING, offsetof(Shard, partition)},
    {0},
};
const Shape shard_shape = {shard_fields, sizeof(Shard), complete_shard};

static const Field retried_error_fields[] = {
    {"instance", FIELD_STRING, offsetof(RetriedError, instance), FIELD_REQUIRED},
    {"suite_path", FIELD_STRING, offsetof(RetriedError, suite_path), FIELD_REQUIRED},
    {0},
};
static const Shape retried_error_shape = {retried_error_fields, sizeof(RetriedError)};

static const Field run_fields[] = {
    {"started_at", FIELD_STRING, offsetof(Provenance, started_at)},
    {"env_files", FIELD_STRINGS, offsetof(Provenance, env_files)},
    {"run_id", FIELD_STRING, offsetof(Provenance, run_id), FIELD_OMITTED_IF_EMPTY},
    {"digest", FIELD_STRING, offsetof(Provenance, digest), FIELD_OMITTED_IF_EMPTY},
    {"instance", FIELD_STRING, offsetof(Provenance, instance), FIELD_OMITTED_IF_EMPTY},
    {OBJECTS("retried_errors", Provenance, retried_errors, retried_error_count, retried_error_shape),
     .traits = FIELD_OMITTED_IF_EMPTY},
    {0},
};
static const Shape run_shape = {run_fields, sizeof(Provenance)};

static const Field part_fields[] = {
    {"name", FIELD_STRING, offsetof(Provenance, name), FIELD_REQUIRED},
    {NULL, FIELD_INLINE, .shape = &run_shape},
    {0},
};
static const Shape part_shape = {part_fields, sizeof(Provenance)};

static const Field provenance_fields[] = {
    {NULL, FIELD_INLINE, .shape = &run_shape},
    {OBJECTS("parts", Provenance, parts, part_count, part_shape), .traits = FIELD_OMITTED_IF_EMPTY},
    {0},
};
const Shape provenance_shape = {provenance_fields, sizeof(Provenance)};

static const Field operation_fields[] = {
    {"method", FIELD_TEXT, offsetof(OperationCoverage, method), FIELD_REQUIRED},
    {"path", FIELD_TEXT, offsetof(OperationCoverage, path), FIELD_REQUIRED},
    {"calls", FIELD_SIZE, offsetof(OperationCoverage, calls)},
    {"statuses", FIELD_COUNTS, offsetof(OperationCoverage, statuses)},
    {0},
};
static const Shape operation_shape = {operation_fields, sizeof(OperationCoverage)};

static const Field contract_fields[] = {
    {"source", FIELD_TEXT, offsetof(ContractCoverage, source), FIELD_REQUIRED},
    {OBJECTS("operations", ContractCoverage, operations, operation_count, operation_shape)},
    {"min_coverage", FIELD_NUMBER, offsetof(ContractCoverage, min_coverage)},
    {"allowed", FIELD_COUNTS, offsetof(ContractCoverage, allowed)},
    {"warnings", FIELD_LINES, offsetof(ContractCoverage, warnings)},
    {0},
};
const Shape contract_shape = {contract_fields, sizeof(ContractCoverage)};

static const Field coverage_fields[] = {{OBJECTS("contracts", Coverage, items, count, contract_shape)}, {0}};
const Shape coverage_shape = {coverage_fields, sizeof(Coverage)};

bool outcome_copy_into(Outcome *outcome, Arena *arena) {
    record_copy_into(&outcome_shape, outcome, arena);
    return !arena->failed;
}
