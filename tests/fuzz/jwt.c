// The first line is a token, and the rest its key: a JWKS if that is a JSON object, and else bytes. Each is
// refused with a reason or accepted, a signature fits no other message, and nothing is left on the heap.
#include "natives/tools/token.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static bool is_signed_by(Heap *heap, const Jwt *token, Text bytes, Buffer *cause) {
    Value set = value_unit();
    SigningKey key = {0};
    bool is_json = utf8_valid_length(bytes) == bytes.length && value_from_json(heap, bytes, &set, cause);
    buffer_clear(cause);

    bool is_signed;
    if (is_json && set.type == TYPE_MAP)
        is_signed = jwt_check_with_set(heap, token, set, cause);
    else
        is_signed = signing_key_read(&key, bytes, cause) && jwt_check_signature(token, &key, cause);
    signing_key_free(&key);
    value_release(heap, set);
    return is_signed;
}

static bool is_accepted(Heap *heap, Text text, Jwt *token, Text key, Buffer *cause) {
    if (!jwt_read(heap, text, token, cause) || !is_signed_by(heap, token, key, cause))
        return false;

    Jwt shortened = *token;
    shortened.signed_part.length--;
    if (is_signed_by(heap, &shortened, key, cause))
        abort();
    buffer_clear(cause);
    return jwt_check_terms(token, cause);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Text key = {(const char *)bytes, length};
    Text text = TEXT("");
    if (!text_split(&key, '\n', &text) || !key.bytes)
        key = TEXT("");

    Heap heap = {.limit = 16 << 20, .deadline = deadline_after(NANOSECONDS_PER_SECOND, NULL)};
    Value header = value_unit();
    Value claims = value_unit();
    Jwt token = {&header, &claims};
    Buffer cause = {0};
    if (!is_accepted(&heap, text, &token, key, &cause) && cause.length == 0 && heap.fault == FAULT_NONE)
        abort();

    value_release(&heap, header);
    value_release(&heap, claims);
    if (heap.used != 0)
        abort();
    buffer_free(&cause);
    heap_free_all(&heap);
    return 0;
}
