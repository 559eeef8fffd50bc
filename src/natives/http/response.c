#include "natives/http/response.h"

#include "natives/http/received.h"
#include "session/state.h"
#include "wire/charset.h"

static void release_response(Heap *heap, Host *host) {
    Response *response = (Response *)host;
    value_release(heap, response->text_value);
    value_release(heap, response->bytes_value);
    value_release(heap, response->json_value);
}

static void destroy_response(Heap *heap, Host *host) {
    Response *response = (Response *)host;
    heap_unreserve(heap, response->reserved);
    session_release_exchange(response->session, response->logged);
    http_response_free(&response->http);
    buffer_free(&response->decoded);
}

static size_t number_of_exchange(const Host *host) {
    return ((const Response *)host)->http.number;
}

const HostClass response_class = {
    .name = "Response",
    .type = TYPE_RESPONSE,
    .size = sizeof(Response),
    .release_values = release_response,
    .destroy = destroy_response,
    .subject = number_of_exchange,
};

static bool reserve(Heap *heap, Response *response, size_t size) {
    if (!heap_reserve(heap, size))
        return false;
    response->reserved += size;
    return true;
}

bool response_new(Session *session, HttpResponse *http, LogEntry *logged, Value *result) {
    Heap *heap = vm_heap(session->vm);
    Response *response = host_new(heap, &response_class, result);
    if (!response) {
        http_response_free(http);
        return false;
    }
    response->http = *http;
    *http = (HttpResponse){0};
    response->session = session;
    response->logged = log_entry_hold(logged);

    Message message = {response->http.headers, buffer_text(&response->http.body), response->http.body.length};
    size_t size = http_response_size(&response->http);
    if (logged)
        size += logged->size;
    return reserve(heap, response, size) &&
           session_note_response(session, *result, message, response->http.status);
}

bool response_text(Heap *heap, Response *response, Text *text) {
    if (!response->text.bytes) {
        Buffer decoded = heap_buffer(heap);
        if (!http_response_text(&response->http, &heap->deadline, &decoded, text) ||
            !reserve(heap, response, decoded.length)) {
            buffer_free(&decoded);
            // Decoding stops at the deadline too, which is then the error.
            return heap_poll(heap) && heap_fail(heap, FAULT_MEMORY);
        }
        response->decoded = decoded;
        response->text = *text;
    }
    *text = response->text;
    return heap_charge(heap, text->length / 16);
}

Response *call_response(const Call *call) {
    Response *response = response_of(call->arguments[0]);
    vm_note_subject(call->vm, response->http.number);
    return response;
}

static HttpResponse *receiver(const Call *call) {
    return &call_response(call)->http;
}

static bool get_status(Call *call) {
    return call_return(call, value_int(receiver(call)->status));
}

static bool get_ok(Call *call) {
    return call_return(call, value_bool(receiver(call)->status / 100 == 2));
}

// The text for a script. With `strict_text` nothing in it may have been guessed, repaired or dropped.
static bool read_text(Call *call, Response *response, Text *text) {
    if (!response_text(call->heap, response, text))
        return false;
    if (!response->http.is_text_strict)
        return true;

    const Header *type = headers_find(response->http.headers, TEXT("content-type"));
    Text charset = type ? header_parameter(type->value, TEXT("charset")) : (Text){0};
    bool is_known = charset.length == 0 || charset_is_known(charset);
    if (is_known && response->decoded.length == 0) {
        *text = buffer_text(&response->http.body);
        return true;
    }
    if (is_known && text_find(*text, TEXT("\uFFFD")) == TEXT_NOT_FOUND)
        return true;
    vm_throw(call->vm, "response body %s (strict_text)",
             is_known ? "has bytes that are not in its charset" : "is in an unknown charset");
    vm_blame_subject(call->vm, response->http.number);
    return false;
}

static bool get_text(Call *call) {
    Response *response = call_response(call);
    if (response->text_value.type == TYPE_UNIT) {
        Text text;
        if (!read_text(call, response, &text) || !string_new(call->heap, text, &response->text_value))
            return false;
    }
    return call_return(call, value_retain(response->text_value));
}

static bool get_bytes(Call *call) {
    Response *response = call_response(call);
    if (response->bytes_value.type == TYPE_UNIT &&
        !blob_new(call->heap, buffer_text(&response->http.body), &response->bytes_value))
        return false;
    return call_return(call, value_retain(response->bytes_value));
}

// The response keeps the value. A script that changes it changes a copy, as with any shared value.
static bool read_json(Call *call, Response *response, Value *json) {
    if (response->json_value.type != TYPE_UNIT) {
        *json = value_retain(response->json_value);
        return true;
    }
    Text text;
    if (!read_text(call, response, &text))
        return false;

    Buffer error = {0};
    size_t used_before = call->heap->used;
    bool parsed = value_from_json(call->heap, text, json, &error);
    if (parsed) {
        response->json_value = value_retain(*json);
        session_note_growth(response->session, call->heap->used - used_before);
    } else if (error.length > 0) {
        vm_throw(call->vm, "response body is not valid JSON: %s", error_message(&error));
        vm_blame_subject(call->vm, response->http.number);
    } else {
        // The cause is a fault of the heap, and not the body.
        vm_throw_buffer(call->vm, &error);
    }
    buffer_free(&error);
    return parsed;
}

bool call_json_of(Call *call, Value holder, Value *json) {
    if (holder.type == TYPE_RECEIVED)
        return call_received_json(call, holder, json);
    if (holder.type != TYPE_RESPONSE) {
        *json = value_retain(holder);
        return true;
    }
    vm_note_subject(call->vm, response_of(holder)->http.number);
    return read_json(call, response_of(holder), json);
}

static bool parse_body(Call *call) {
    return call_json_of(call, call->arguments[0], &call->result);
}

static bool first_header(Call *call) {
    const Header *header = headers_find(receiver(call)->headers, value_text(call->arguments[1]));
    return header ? string_new_repaired(call->heap, header->value, &call->result)
                  : vm_absent_text(call->vm, &call->result);
}

static bool header_values(Call *call) {
    Headers headers = receiver(call)->headers;
    Value *value = call_slot(call);
    if (!array_new(call->heap, 0, &call->result))
        return false;
    for (size_t index = 0; index < headers.count; index++) {
        if (!header_is(&headers.items[index], value_text(call->arguments[1])))
            continue;
        if (!string_new_repaired(call->heap, headers.items[index].value, value) ||
            !array_push(call->heap, call->result.array, value_take(value)))
            return false;
    }
    return heap_charge(call->heap, headers.count);
}

bool call_return_pairs(Call *call, Headers headers) {
    Value *name = call_slot(call);
    if (!map_new(call->heap, 0, &call->result))
        return false;
    for (size_t index = 0; index < headers.count; index++) {
        value_replace(call->heap, name, value_unit());
        if (!string_new_repaired(call->heap, headers.items[index].name, name))
            return false;
        Value *value = map_slot(call->heap, call->result.map, name->string);
        if (!value)
            return false;
        bool is_first_of_name = value->type == TYPE_UNIT;
        if (is_first_of_name && !string_new_repaired(call->heap, headers.items[index].value, value))
            return false;
    }
    return heap_charge(call->heap, headers.count);
}

static bool get_headers(Call *call) {
    return call_return_pairs(call, receiver(call)->headers);
}

static bool get_duration(Call *call) {
    return call_return(call, value_int(response_duration_ms(call_response(call))));
}

static bool set_timing(Call *call, Text key, int64_t nanoseconds) {
    return map_set_text(call->heap, call->result.map, key,
                        value_float((double)nanoseconds / NANOSECONDS_PER_MILLISECOND));
}

static bool get_timings(Call *call) {
    Timings timings = receiver(call)->timings;
    return map_new(call->heap, 5, &call->result) && set_timing(call, TEXT("dns_ms"), timings.dns) &&
           set_timing(call, TEXT("connect_ms"), timings.connect) &&
           set_timing(call, TEXT("tls_ms"), timings.tls) &&
           set_timing(call, TEXT("first_byte_ms"), timings.first_byte) &&
           set_timing(call, TEXT("total_ms"), timings.total);
}

static bool get_url(Call *call) {
    return string_new_repaired(call->heap, receiver(call)->url, &call->result);
}

static bool get_version(Call *call) {
    return string_new(call->heap, receiver(call)->version == HTTP_VERSION_2 ? TEXT("2") : TEXT("1.1"),
                      &call->result);
}

static bool get_protocol(Call *call) {
    const HttpResponse *response = receiver(call);
    Text first_version = response->is_http_1_0 ? TEXT("HTTP/1.0") : TEXT("HTTP/1.1");
    return string_new(call->heap, response->version == HTTP_VERSION_2 ? TEXT("HTTP/2") : first_version,
                      &call->result);
}

static bool get_ip(Call *call) {
    return string_new_repaired(call->heap, receiver(call)->ip, &call->result);
}

static bool get_redirects(Call *call) {
    const HttpResponse *response = receiver(call);
    Value *hop = call_slot(call);
    if (!array_new(call->heap, response->redirect_count, &call->result))
        return false;
    for (size_t index = 0; index < response->redirect_count; index++) {
        Redirect redirect = response->redirects[index];
        if (!map_new(call->heap, 2, hop) ||
            !map_set_text(call->heap, hop->map, TEXT("status"), value_int(redirect.status)) ||
            !map_set_string(call->heap, hop->map, "url", redirect.url) ||
            !array_push(call->heap, call->result.array, value_take(hop)))
            return false;
    }
    return heap_charge(call->heap, response->redirect_count);
}

static const Native rows[] = {
    {"status(response: Response) -> int", get_status, NATIVE_PROPERTY, "The final status."},
    {"ok(response: Response) -> bool", get_ok, NATIVE_PROPERTY, "Whether the status is from 200 to 299."},
    {"text(response: Response) -> string", get_text, NATIVE_PROPERTY,
     "The body, decoded by its declared charset, else as UTF-8."},
    {"bytes(response: Response) -> blob", get_bytes, NATIVE_PROPERTY,
     "The body's bytes, after decompression."},
    {"json(response: Response) -> any", parse_body, 0,
     "The body read as JSON. `null` is `()`, and integers of any size keep their digits."},
    {"header(response: Response, name: string) -> string", first_header, 0,
     "The first header of that name in any letter case, or `\"\"`."},
    {"header_values(response: Response, name: string) -> array", header_values, 0,
     "Every header of that name, in order."},
    {"headers(response: Response) -> map", get_headers, NATIVE_PROPERTY,
     "Each lower-case name with its first value."},
    {"duration_ms(response: Response) -> int", get_duration, NATIVE_PROPERTY,
     "Whole milliseconds for the request and its redirects."},
    {"timings(response: Response) -> map", get_timings, NATIVE_PROPERTY,
     "Floats: the phases `dns_ms`, `connect_ms` and `tls_ms`, which are zero on a reused connection; and "
     "`first_byte_ms` and `total_ms` from the start."},
    {"url(response: Response) -> string", get_url, NATIVE_PROPERTY, "The URL that gave the final response."},
    {"version(response: Response) -> string", get_version, NATIVE_PROPERTY,
     "`\"2\"`, or `\"1.1\"` for any HTTP/1."},
    {"protocol(response: Response) -> string", get_protocol, NATIVE_PROPERTY,
     "`\"HTTP/1.0\"`, `\"HTTP/1.1\"` or `\"HTTP/2\"`."},
    {"ip(response: Response) -> string", get_ip, NATIVE_PROPERTY,
     "The address that answered, which is the proxy's if there is one. `\"\"` for a Unix socket."},
    {"certificate(response: Response) -> map|unit", response_certificate, NATIVE_PROPERTY,
     "The server's `subject`, `issuer`, `serial`, `alt_names` and `pem`, with `not_before` and `not_after` "
     "in milliseconds since 1970; `()` without TLS."},
    {"redirects(response: Response) -> array", get_redirects, NATIVE_PROPERTY,
     "Each redirect that was followed, as `#{ status, url }` of the URL that answered with it."},
};

const NativeTable response_natives = {"Responses", rows, COUNT_OF(rows)};
