#include "lang/value/json.h"
#include "lang/stdlib/tables.h"
#include "lang/vm/call.h"

static bool parse_json(Call *call) {
    Buffer *error = call_buffer(call);
    if (value_from_json(call->heap, value_text(call->arguments[0]), BIG_INTEGERS_AS_FLOATS, &call->result,
                        error))
        return true;
    if (error->length == 0)
        return vm_throw_buffer(call->vm, error);
    return vm_fail_syntax(call->vm, vm_calling_position(call->vm), "invalid JSON: %s", error_message(error));
}

static bool to_json(Call *call) {
    Buffer error = {0};
    bool written = value_to_json(call->heap, call->arguments[0], false, call_buffer(call), &error);
    bool succeeded = written ? call_return_buffer(call) : vm_throw_buffer(call->vm, &error);
    buffer_free(&error);
    return succeeded;
}

static const Native rows[] = {
    {"parse_json(text: string) -> any", parse_json, 0,
     "Reads any JSON value. `null` is `()`, and an integer past 64 signed bits is a float."},
    {"to_json(value: any) -> string", to_json, 0,
     "Compact JSON with sorted keys. A value that JSON cannot hold is an error."},
};

const NativeTable standard_json = {"JSON text", rows, COUNT_OF(rows)};
