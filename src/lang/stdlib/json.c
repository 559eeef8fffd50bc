#include "lang/value/json.h"
#include "lang/stdlib/tables.h"
#include "lang/stdlib/unicode.h"
#include "lang/vm/call.h"

// The length of the string or the comment that `text` begins with, else 1.
static size_t piece_length(Text text) {
    Text rest = text_slice(text, 2, text.length);
    size_t end = 1;
    if (text_starts_with(text, TEXT("//"))) {
        end = text_find(text, TEXT("\n"));
    } else if (text_starts_with(text, TEXT("/*"))) {
        end = text_find(rest, TEXT("*/"));
        end = end == TEXT_NOT_FOUND ? 1 : end + strlen("/**/");
    } else if (text.bytes[0] == '"') {
        while (end < text.length && text.bytes[end] != '"')
            end += text.bytes[end] == '\\' ? 2 : 1;
        end++;
    }
    return end < text.length ? end : text.length;
}

// Turns comments and trailing commas into spaces, so that the place of an error stays the same.
static bool blank_out_extras(Heap *heap, char *bytes, size_t length) {
    char previous = '[';
    char *comma = NULL; // if the latest token is one, and follows a value
    for (size_t offset = 0, size = 0; offset < length; offset += size) {
        char *piece = bytes + offset;
        size = piece_length((Text){piece, length - offset});
        if (!heap_charge(heap, size))
            return false;
        // No comment, or one that is never closed: the strict reader will point at it.
        if (*piece == '/' && size == 1)
            break;
        if (*piece == '/') {
            for (size_t index = 0; index < size; index++)
                piece[index] = piece[index] == '\n' ? '\n' : ' ';
        } else if ((unsigned char)*piece > ' ') {
            if (comma && (*piece == ']' || *piece == '}'))
                *comma = ' ';
            bool follows_value = previous != '[' && previous != '{';
            comma = *piece == ',' && follows_value ? piece : NULL;
            previous = *piece;
        }
    }
    return true;
}

static bool read_strictly(Call *call, Text text, Buffer *error) {
    buffer_clear(error);
    value_release(call->heap, value_take(&call->result));
    return value_from_json(call->heap, text, &call->result, error);
}

// Rhai reads an object with its own parser, so objects in scripts may have comments and trailing commas.
static bool read_leniently(Call *call, Text text, Buffer *error) {
    Value *copy = call_slot(call);
    if (error->length == 0 || !text_starts_with(unicode_trim(text), TEXT("{")))
        return false;
    buffer_clear(error);
    return blob_new(call->heap, text, copy) &&
           blank_out_extras(call->heap, copy->string->bytes, text.length) &&
           read_strictly(call, value_text(*copy), error);
}

static bool parse_json(Call *call) {
    Buffer *error = call_buffer(call);
    Text text = value_text(call->arguments[0]);
    if (read_strictly(call, text, error) || read_leniently(call, text, error))
        return vm_watch_parsed(call->vm, call->result);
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
     "Reads any JSON value. `null` is `()`, and integers of any size keep their digits. An object may "
     "hold comments and trailing commas."},
    {"to_json(value: any) -> string", to_json, 0,
     "Compact JSON with sorted keys. A value that JSON cannot hold is an error."},
};

const NativeTable standard_json = {"JSON text", rows, COUNT_OF(rows)};
