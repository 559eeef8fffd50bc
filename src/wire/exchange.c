#include "wire/exchange.h"

#include "wire/coding.h"

enum { MOST_DECODED = 1 << 20 };

static bool keep_decoded(void *decoded, Text piece) {
    buffer_add(decoded, piece);
    return ((Buffer *)decoded)->length < MOST_DECODED;
}

bool redirect_decode_body(const Redirect *redirect, Buffer *storage, Text *body) {
    *body = redirect->body;
    if (body->length == 0)
        return true;

    Buffer ignored = {0};
    BodyDecoder *decoder = NULL;
    bool is_read = body_decoder_create(redirect->headers, keep_decoded, storage, &decoder, &ignored);
    if (decoder) {
        is_read =
            body_decoder_feed(decoder, redirect->body, &ignored) && body_decoder_finish(decoder, &ignored);
        if (is_read || storage->length > 0)
            *body = buffer_text(storage);
    }
    body_decoder_destroy(decoder);
    buffer_free(&ignored);
    return is_read && !redirect->is_cut;
}
