#include "natives/http/received.h"

#include "natives/tools/urls.h"
#include "secrets/learning.h"

typedef struct {
    Host host;
    const ReceivedRequest *request;
} Received;

static void describe_received(const Host *host, Buffer *out) {
    const ReceivedRequest *request = ((const Received *)host)->request;
    buffer_add_repaired(out, request->method);
    buffer_add_byte(out, ' ');
    buffer_add_repaired(out, request->target);
}

const HostClass received_class = {
    .name = "ReceivedRequest",
    .type = TYPE_RECEIVED,
    .size = sizeof(Received),
    .describe = describe_received,
};

bool received_new(Heap *heap, const ReceivedRequest *request, Value *result) {
    Received *received = host_new(heap, &received_class, result);
    if (received)
        received->request = request;
    return received != NULL;
}

static const ReceivedRequest *request_in(Value received) {
    return ((const Received *)received.host)->request;
}

// The parts of a request, as values

static bool read_method(Heap *heap, const ReceivedRequest *request, Value *result) {
    return string_new_repaired(heap, request->method, result);
}

static bool read_path(Heap *heap, const ReceivedRequest *request, Value *result) {
    return string_new_repaired(heap, request->path, result);
}

static bool read_query(Heap *heap, const ReceivedRequest *request, Value *result) {
    return map_from_query(heap, request->query, result);
}

static bool read_headers(Heap *heap, const ReceivedRequest *request, Value *result) {
    Headers headers = request->message.headers;
    bool read = map_new(heap, headers.count, result);
    // From the last, so that of two with one name the first stays.
    for (size_t index = headers.count; read && index-- > 0;) {
        Value name = value_unit();
        read = string_new_repaired(heap, headers.items[index].name, &name) &&
               map_set_string(heap, result->map, name.string->bytes, headers.items[index].value);
        value_release(heap, name);
    }
    return read && heap_charge(heap, headers.count);
}

static bool read_text(Heap *heap, const ReceivedRequest *request, Value *result) {
    Buffer storage = heap_buffer(heap);
    Text text = message_text(&request->message, &storage);
    bool read = storage.failed ? heap_fail(heap, FAULT_MEMORY) : string_new(heap, text, result);
    buffer_free(&storage);
    return read && heap_charge(heap, text.length / 16);
}

// As value_from_json.
static bool parse_json(Heap *heap, const ReceivedRequest *request, Value *result, Buffer *error) {
    Value text = value_unit();
    bool parsed = read_text(heap, request, &text) && value_from_json(heap, value_text(text), result, error);
    value_release(heap, text);
    return parsed;
}

static bool read_json_or_unit(Heap *heap, const ReceivedRequest *request, Value *result) {
    Buffer error = {0};
    bool parsed = parse_json(heap, request, result, &error);
    bool is_no_json = !parsed && error.length > 0;
    if (is_no_json)
        value_replace(heap, result, value_unit());
    buffer_free(&error);
    return parsed || is_no_json;
}

// Patterns

static const struct {
    const char *key;
    bool (*read)(Heap *heap, const ReceivedRequest *request, Value *result);
} pattern_parts[] = {
    {"method", read_method},   {"path", read_path},         {"query", read_query},
    {"headers", read_headers}, {"json", read_json_or_unit},
};

// Adds each header that the pattern names under the pattern's spelling too, or `Authorization: absent()`
// would always fit.
static bool add_spellings(Heap *heap, const ReceivedRequest *request, Value pattern, Map *parts) {
    const Value *wanted = pattern.type == TYPE_MAP ? map_find_text(pattern.map, TEXT("headers")) : NULL;
    if (!wanted || wanted->type != TYPE_MAP)
        return true;

    Map *headers = map_find_text(parts, TEXT("headers"))->map;
    for (uint32_t index = 0; index < wanted->map->count; index++) {
        const String *name = wanted->map->entries[index].key;
        const Header *header = headers_find(request->message.headers, string_text(name));
        if (header && !map_set_string(heap, headers, name->bytes, header->value))
            return false;
    }
    return heap_charge(heap, wanted->map->count);
}

bool received_as_map(Heap *heap, Value received, Value pattern, Value *result) {
    if (!map_new(heap, COUNT_OF(pattern_parts), result))
        return false;
    for (size_t index = 0; index < COUNT_OF(pattern_parts); index++) {
        Value part = value_unit();
        if (!pattern_parts[index].read(heap, request_in(received), &part)) {
            value_release(heap, part);
            return false;
        }
        if (!map_set_text(heap, result->map, text_of(pattern_parts[index].key), part))
            return false;
    }
    return add_spellings(heap, request_in(received), pattern, result->map);
}

static bool is_pattern_part(Text key) {
    for (size_t index = 0; index < COUNT_OF(pattern_parts); index++)
        if (text_is(key, pattern_parts[index].key))
            return true;
    return false;
}

bool call_check_request_pattern(Call *call, Value pattern) {
    for (uint32_t index = 0; pattern.type == TYPE_MAP && index < pattern.map->count; index++) {
        const String *key = pattern.map->entries[index].key;
        if (is_pattern_part(string_text(key)))
            continue;
        vm_throw(call->vm,
                 "no request could match a pattern with the key `%s`; it sees `method`, `path`, `query`, "
                 "`headers` and `json`",
                 key->bytes);
        vm_mark_slip(call->vm);
        return false;
    }
    return true;
}

// Natives

static const ReceivedRequest *receiver(const Call *call) {
    return request_in(call->arguments[0]);
}

static bool get_method(Call *call) {
    return read_method(call->heap, receiver(call), &call->result);
}

static bool get_path(Call *call) {
    return read_path(call->heap, receiver(call), &call->result);
}

static bool get_query(Call *call) {
    return read_query(call->heap, receiver(call), &call->result);
}

static bool get_headers(Call *call) {
    return read_headers(call->heap, receiver(call), &call->result);
}

static bool first_header(Call *call) {
    const Header *header = headers_find(receiver(call)->message.headers, value_text(call->arguments[1]));
    if (!header)
        return vm_absent_text(call->vm, &call->result);
    return string_new_repaired(call->heap, header->value, &call->result);
}

static bool get_text(Call *call) {
    return read_text(call->heap, receiver(call), &call->result);
}

static bool get_bytes(Call *call) {
    Text body = receiver(call)->message.body;
    return blob_new(call->heap, body, &call->result) && heap_charge(call->heap, body.length / 16);
}

bool call_received_json(Call *call, Value received, Value *json) {
    Buffer error = {0};
    bool parsed = parse_json(call->heap, request_in(received), json, &error);
    if (!parsed && error.length == 0)
        vm_throw_buffer(call->vm, &error);
    else if (!parsed)
        vm_throw(call->vm, "the received request's body is not valid JSON: %s", error_message(&error));
    buffer_free(&error);
    return parsed;
}

static bool parse_body(Call *call) {
    return call_received_json(call, call->arguments[0], &call->result);
}

static const Native rows[] = {
    {"method(request: ReceivedRequest) -> string", get_method, NATIVE_PROPERTY, "Such as `\"POST\"`."},
    {"path(request: ReceivedRequest) -> string", get_path, NATIVE_PROPERTY,
     "As it was sent, escapes and all, without the query."},
    {"query(request: ReceivedRequest) -> map", get_query, NATIVE_PROPERTY,
     "Each parameter with its value, unescaped. One that is repeated has an array."},
    {"headers(request: ReceivedRequest) -> map", get_headers, NATIVE_PROPERTY,
     "Each lower-case name with its first value."},
    {"header(request: ReceivedRequest, name: string) -> string", first_header, 0,
     "The first header of that name in any letter case, or `\"\"`."},
    {"text(request: ReceivedRequest) -> string", get_text, NATIVE_PROPERTY,
     "The body, decoded by its declared charset, else as UTF-8."},
    {"bytes(request: ReceivedRequest) -> blob", get_bytes, NATIVE_PROPERTY,
     "The body's bytes, as they were sent."},
    {"json(request: ReceivedRequest) -> any", parse_body, 0, "The body read as JSON."},
};

const NativeTable received_natives = {"Received requests", rows, COUNT_OF(rows)};
