#include "natives/http/sending.h"

#include "http/client.h"
#include "natives/http/unsent.h"
#include "natives/natives.h"
#include "secrets/names.h"
#include "session/state.h"

HttpTerms call_terms(const Call *call) {
    return (HttpTerms){call->heap->deadline, heap_buffer(call->heap).limit, header_is_sensitive};
}

bool call_fail_request(Call *call, Text cause) {
    const Exchange *exchange = session_latest_exchange(call_session(call));
    Buffer message = {0};
    buffer_printf(&message, "request failed: %s ", exchange->method.bytes);
    buffer_add(&message, exchange->url);
    if (exchange->final_url.length) {
        buffer_add_string(&message, " (redirected to ");
        buffer_add(&message, exchange->final_url);
        buffer_add_byte(&message, ')');
    }
    buffer_add_string(&message, ": ");
    buffer_add(&message, cause);
    vm_throw_buffer(call->vm, &message);
    buffer_free(&message);

    // libcurl has one code for every failed handshake, so only OpenSSL's words tell this one.
    bool is_plain_text = text_find(exchange->error, TEXT("wrong version number")) != TEXT_NOT_FOUND;
    return vm_error_about(
        call->vm, (Cause){is_plain_text ? CAUSE_ANSWER_NOT_TLS : CAUSE_FAILED_REQUEST, exchange->url});
}

bool call_check_result(Call *call, HttpResult result) {
    if (!heap_poll(call->heap))
        return false;
    if (result == HTTP_NO_MEMORY)
        return heap_fail(call->heap, FAULT_MEMORY);
    return result == HTTP_OK || call_fail_request(call, session_latest_exchange(call_session(call))->error);
}

// Makes each of `responses` into a Response in `results`. It stops at the first that fails.
static bool take_responses(Session *session, HttpResponse *responses, size_t count, Value *results) {
    LogEntry *entry = NULL;
    for (size_t index = 0; index < count; index++) {
        entry = exchange_log_find(&session->exchanges, entry, responses[index].number);
        if (!response_new(session, &responses[index], entry, &results[index]))
            return false;
    }
    return true;
}

// Fills in `results`, one for each request.
static bool send_with(Call *call, Arena *arena, const Value *requests, size_t count, Value *results) {
    HttpRequest *assembled = ARENA_NEW(arena, HttpRequest, count);
    HttpResponse *responses = ARENA_NEW(arena, HttpResponse, count);
    if (arena->failed)
        return heap_fail(call->heap, FAULT_MEMORY);
    for (size_t index = 0; index < count; index++)
        if (!request_assemble(call, request_of(requests[index]), arena, &assembled[index]))
            return false;
    HttpClient *client = session_client(call_session(call));
    if (!client)
        return false;

    // What the script read to build these requests is not what an assertion around them is about.
    vm_note_subject(call->vm, 0);
    HttpTerms terms = call_terms(call);
    HttpResult result = http_send(client, assembled, count, &terms, responses);
    bool sent =
        call_check_result(call, result) && take_responses(call_session(call), responses, count, results);

    // The exchange of a request that failed may lack its headers.
    for (size_t index = 0; sent && index < count; index++)
        request_note_exchanged(request_of(requests[index]));

    // Those that were taken are empty by now.
    for (size_t index = 0; index < count; index++)
        http_response_free(&responses[index]);
    return sent;
}

static bool send_requests(Call *call, const Value *requests, size_t count, Value *results) {
    Arena arena = call_arena(call);
    bool sent = send_with(call, &arena, requests, count, results);
    arena_free(&arena);
    return sent;
}

static bool send_one(Call *call) {
    return send_requests(call, call->arguments, 1, &call->result);
}

static bool send_all(Call *call) {
    const Array *requests = call->arguments[0].array;
    if (!array_new(call->heap, requests->count, &call->result))
        return false;
    for (uint32_t index = 0; index < requests->count; index++) {
        if (requests->items[index].type != TYPE_REQUEST)
            return vm_throw(call->vm,
                            "send_all takes requests that are not sent yet, but item %u is of type %s", index,
                            value_type_name(requests->items[index]));
        if (!array_push(call->heap, call->result.array, value_unit()))
            return false;
    }
    return send_requests(call, requests->items, requests->count, call->result.array->items);
}

static const Native rows[] = {
    {"send(request: Request) -> Response", send_one, NATIVE_ACTS,
     "Sends it and waits for the whole response. Any status is a response; none at all is an error."},
    {"send_all(requests: array) -> array", send_all, NATIVE_ACTS,
     "Sends the requests at the same time, and returns their responses in the same order."},
};

const NativeTable sending_natives = {"Sending requests", rows, COUNT_OF(rows)};
