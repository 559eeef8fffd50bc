#include "http/transfer.h"

#include "base/quantity.h"

void transfer_free(Transfer *transfer) {
    body_decoder_destroy(transfer->reply.decoder);
    buffer_free(&transfer->reply.redirect_body);
    arena_free(&transfer->arena);
    buffer_free(&transfer->error);
    LIST_FREE(&transfer->headers);
    LIST_FREE(&transfer->redirects);
    LIST_FREE(&transfer->hops);
}

// Returns whether this is the first failure, which is the one that is reported.
static bool set_result(Transfer *transfer, HttpResult result) {
    bool is_first = transfer->result == HTTP_OK;
    if (is_first)
        transfer->result = result;
    return is_first;
}

bool transfer_fail(Transfer *transfer, const char *format, ...) {
    if (!set_result(transfer, HTTP_FAILED))
        return false;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&transfer->error, format, arguments);
    va_end(arguments);
    return false;
}

bool transfer_fail_memory(Transfer *transfer) {
    if (set_result(transfer, HTTP_NO_MEMORY))
        fail_out_of_memory(&transfer->error);
    return false;
}

bool transfer_fail_step(Transfer *transfer) {
    if (transfer->error.length == 0)
        return transfer_fail_memory(transfer);
    set_result(transfer, HTTP_FAILED);
    return false;
}

void transfer_note_setting(Transfer *transfer, CURLcode code) {
    if (code == CURLE_OUT_OF_MEMORY)
        transfer_fail_memory(transfer);
    else if (code != CURLE_OK)
        transfer_fail(transfer, "libcurl refused a setting: %s", curl_easy_strerror(code));
}

bool transfer_charge(Transfer *transfer, size_t size) {
    if (size > *transfer->memory)
        return transfer_fail_memory(transfer);
    *transfer->memory -= size;
    return true;
}

int64_t transfer_expiry(const Transfer *transfer) {
    int64_t timeout = transfer->request->settings->request_timeout;
    return timeout ? transfer->started + timeout : 0;
}

static const char *awaited(const Reply *reply) {
    if (reply->head_complete)
        return "the rest of the body";
    return reply->sends ? "a response" : "a connection";
}

bool transfer_check_time(Transfer *transfer) {
    if (transfer->result != HTTP_OK)
        return false;

    StopReason stop = deadline_check(&transfer->terms->deadline);
    if (stop != STOP_NONE) {
        transfer->result = HTTP_STOPPED;
        return fail_with(&transfer->error, "%s while waiting for %s",
                         stop == STOP_INTERRUPTED ? "interrupted" : "timed out", awaited(&transfer->reply));
    }

    int64_t expiry = transfer_expiry(transfer);
    if (expiry && clock_now() >= expiry) {
        transfer_fail(transfer, "timed out after ");
        buffer_add_duration(&transfer->error, expiry - transfer->started);
        return fail_with(&transfer->error, " (request_timeout)");
    }
    return true;
}
