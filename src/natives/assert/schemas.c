// The natives for JSON Schema. The validator is in contract/schema.
#include "natives/assert/schemas.h"

#include "natives/assert/failure.h"
#include "natives/assert/schema_arguments.h"
#include "natives/http/response.h"

enum { LISTED_ERRORS = 100 };

// What a pattern keeps, in an array. It may be applied by another script than the one that made it.
enum { KEPT_SCHEMA, KEPT_OPTIONS, KEPT_SCRIPT, KEPT_COUNT };

static Value argument_or_unit(const Call *call, uint32_t index) {
    return index < call->count ? call->arguments[index] : value_unit();
}

// A message shows the value, which may be a credential that no exchange had.
static bool note_credentials(Call *call, const SchemaErrors *errors) {
    for (size_t index = 0; index < errors->list.count; index++) {
        const SchemaError *error = &errors->list.items[index];
        bool is_root = error->path.length == 0;
        if ((is_root || error->key.bytes) &&
            !failure_note_credential(call, is_root ? (Text){0} : error->key, error->value))
            return false;
    }
    return true;
}

// The values and keys in the errors may be gone afterwards.
static bool validate(Call *call, ScriptSchema schema, Value value, SchemaErrors *errors) {
    Value body = value_unit();
    bool validated = call_json_of(call, value, &body);
    bool is_message = value.type == TYPE_RESPONSE || value.type == TYPE_RECEIVED;
    if (is_message && schema.options.direction == DIRECTION_UNKNOWN)
        schema.options.direction = value.type == TYPE_RESPONSE ? DIRECTION_RESPONSE : DIRECTION_REQUEST;

    Buffer error = {0};
    if (validated && !schema_validate(schema.node, call->heap, body, schema.options, errors, &error))
        validated = throw_schema_failure(call, &error);
    validated = validated && note_credentials(call, errors);
    value_release(call->heap, body);
    return validated;
}

static bool validate_arguments(Call *call, size_t most_errors, SchemaErrors *errors) {
    ScriptSchema schema;
    if (!schema_arguments_read(call, call->arguments[1], argument_or_unit(call, 2),
                               vm_calling_script(call->vm), &schema))
        return false;
    if (call->arguments[0].type == TYPE_RESPONSE)
        call_response(call); // makes it the subject of the assertion
    schema.options.most_errors = most_errors;
    return validate(call, schema, call->arguments[0], errors);
}

static void add_line(Buffer *out, const SchemaError *error) {
    buffer_add(out, error->path);
    if (error->path.length)
        buffer_add_string(out, ": ");
    buffer_add(out, error->message);
    buffer_add_string(out, " (");
    buffer_add_document_place(out, error->place);
    buffer_add_byte(out, ')');
}

void buffer_continue_with_schema_error(Buffer *line, bool has_path, const SchemaError *error) {
    if (has_path && error->path.length) {
        buffer_truncate(line, line->length - strlen(": "));
        buffer_add_byte(line, '.');
    }
    add_line(line, error);
}

static bool throw_errors(Call *call, const SchemaErrors *errors) {
    Buffer *message = failure_start(call);
    if (errors->count > 1)
        buffer_printf(message, "%zu errors against the schema", errors->count);
    for (size_t index = 0; index < errors->list.count; index++) {
        if (errors->count > 1)
            buffer_add_string(message, "\n  ");
        add_line(message, &errors->list.items[index]);
    }
    if (errors->count > errors->list.count)
        buffer_printf(message, "\n  and %zu more", errors->count - errors->list.count);
    return vm_throw_buffer(call->vm, message);
}

static bool assert_schema(Call *call) {
    SchemaErrors errors = {0};
    bool holds = validate_arguments(call, LISTED_ERRORS, &errors);
    if (holds && errors.count)
        holds = throw_errors(call, &errors);
    schema_errors_free(&errors);
    return holds && call_return(call, value_bool(true));
}

static bool add_error(Heap *heap, Array *array, const SchemaError *error) {
    if (!array_push(heap, array, value_unit()))
        return false;
    Value *entry = &array->items[array->count - 1];
    return heap_charge(heap, 8) && map_new(heap, 3, entry) &&
           map_set_string(heap, entry->map, "keyword", text_of(error->keyword)) &&
           map_set_string(heap, entry->map, "message", error->message) &&
           map_set_string(heap, entry->map, "path", error->path);
}

static bool list_errors(Call *call) {
    // Errors that nothing looks at would pass unseen.
    if (call_result_is_dropped(call))
        return assert_schema(call);

    SchemaErrors errors = {0};
    bool listed = validate_arguments(call, 0, &errors) && array_new(call->heap, errors.count, &call->result);
    for (size_t index = 0; listed && index < errors.list.count; index++)
        listed = add_error(call->heap, call->result.array, &errors.list.items[index]);
    schema_errors_free(&errors);
    return listed;
}

// The pattern

bool schema_pattern_prepare(Call *call, Value *argument) {
    const char *script = vm_calling_script(call->vm);
    Value *script_path = call_slot(call);
    ScriptSchema schema;
    if (!schema_arguments_read(call, call->arguments[0], argument_or_unit(call, 1), script, &schema) ||
        !blob_new(call->heap, text_of(script), script_path))
        return false;
    Value kept[KEPT_COUNT] = {call->arguments[0], argument_or_unit(call, 1), *script_path};
    Value array = value_unit();
    bool made = array_from(call->heap, kept, KEPT_COUNT, &array);
    value_replace(call->heap, argument, array);
    return made;
}

bool schema_pattern_apply(Call *call, Value argument, Value actual, bool wants_all, SchemaErrors *errors) {
    const Value *kept = argument.array->items;
    ScriptSchema schema;
    if (!schema_arguments_read(call, kept[KEPT_SCHEMA], kept[KEPT_OPTIONS], kept[KEPT_SCRIPT].string->bytes,
                               &schema))
        return false;
    schema.options.most_errors = wants_all ? LISTED_ERRORS : 1;
    return validate(call, schema, actual, errors);
}

static const Native rows[] = {
    {"assert_schema(value: any, schema: map|bool|string) -> bool", assert_schema, NATIVE_ASSERTS,
     "The value, or a response's JSON, fits the JSON Schema. A string is the path of a JSON or YAML file, "
     "relative to the calling script, with an optional `#/pointer`."},
    {"assert_schema(value: any, schema: map|bool|string, options: map) -> bool", assert_schema,
     NATIVE_ASSERTS, "The same, with any of `draft`, `formats`, `refs` and `direction`."},
    {"schema_errors(value: any, schema: map|bool|string) -> array", list_errors, 0,
     "The ways in which the value does not fit, each as `#{ path, keyword, message }`."},
    {"schema_errors(value: any, schema: map|bool|string, options: map) -> array", list_errors, 0,
     "The same, with options."},
};

const NativeTable schema_natives = {"JSON Schema", rows, COUNT_OF(rows)};
