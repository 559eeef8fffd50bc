#include "natives/tools/token.h"

#include "base/base64.h"
#include "base/calendar.h"

#include <math.h>

static bool read_part(Heap *heap, const char *name, Text digits, Value *map, Buffer *cause) {
    Buffer json = {0};
    Buffer fault = {0};
    bool is_read = false;
    if (!buffer_add_from_base64url(&json, digits))
        fail_with(&fault, "it is not base64url");
    else if (json.failed)
        heap_fail(heap, FAULT_MEMORY);
    else if (utf8_valid_length(buffer_text(&json)) < json.length)
        fail_with(&fault, "it is not UTF-8");
    else if (value_from_json(heap, buffer_text(&json), map, &fault))
        is_read = map->type == TYPE_MAP || fail_with(&fault, "it is not a JSON object");

    if (!is_read && heap->fault == FAULT_NONE)
        fail_with(cause, "in its %s: %s", name, error_message(&fault));
    buffer_free(&json);
    buffer_free(&fault);
    return is_read;
}

bool jwt_read(Heap *heap, Text text, Jwt *token, Buffer *cause) {
    if (text.length > TOKEN_SIZE_LIMIT)
        return fail_with(cause, "it is larger than the limit of 1 MiB");
    if (text_starts_with(text, TEXT("Bearer ")))
        return fail_with(cause, "it begins with the scheme of an `authorization` header; leave that out");

    Text header = {0};
    Text claims = {0};
    token->signature = text;
    text_split(&token->signature, '.', &header);
    text_split(&token->signature, '.', &claims);
    if (!token->signature.bytes || text_find(token->signature, TEXT(".")) != TEXT_NOT_FOUND)
        return fail_with(cause, "it must have three parts, with dots between them");

    token->signed_part = text_slice(text, 0, header.length + 1 + claims.length);
    return read_part(heap, "header", header, token->header, cause) &&
           read_part(heap, "claims", claims, token->claims, cause);
}

bool jwt_check_signature(const Jwt *token, const SigningKey *key, Buffer *cause) {
    Text claimed = string_member(token->header->map, "alg");
    if (!claimed.bytes)
        return fail_with(cause, "its header names no algorithm");
    if (!text_is(claimed, algorithm_name(key->algorithm)))
        return fail_with(cause, "its algorithm is `%s`, but the key is for %s", claimed.bytes,
                         algorithm_name(key->algorithm));

    Buffer signature = {0};
    bool is_valid = buffer_add_from_base64url(&signature, token->signature) &&
                    signing_key_verifies(key, token->signed_part, buffer_text(&signature));
    buffer_free(&signature);
    return is_valid || fail_with(cause, "its signature does not match the key");
}

// Whether the key has that member, with another value than `wanted`.
static bool says_otherwise(const Map *jwk, const char *name, Text wanted) {
    Text value = string_member(jwk, name);
    return value.bytes && wanted.bytes && !text_equals(value, wanted);
}

static bool check_with_jwk(const Jwt *token, const Map *jwk, Buffer *cause) {
    SigningKey key = {0};
    bool is_valid = signing_key_read_jwk(&key, jwk, cause);
    if (is_valid && says_otherwise(jwk, "alg", text_of(algorithm_name(key.algorithm))))
        is_valid = fail_with(cause, "the key is for %s, and snag has HS256, RS256 and ES256",
                             string_member(jwk, "alg").bytes);
    is_valid = is_valid && jwt_check_signature(token, &key, cause);
    signing_key_free(&key);
    return is_valid;
}

bool jwt_check_with_set(Heap *heap, const Jwt *token, Value set, Buffer *cause) {
    const Value *keys = &set;
    size_t count = 1;
    const Value *listed = map_find_text(set.map, TEXT("keys"));
    if (listed && listed->type == TYPE_ARRAY) {
        keys = listed->array->items;
        count = listed->array->count;
    } else if (!map_find_text(set.map, TEXT("kty"))) {
        return fail_with(cause, "the map is no JWKS, since it has no array of `keys`");
    }

    Text id = string_member(token->header->map, "kid");
    for (size_t index = 0; index < count; index++) {
        const Value *jwk = &keys[index];
        if (jwk->type != TYPE_MAP || says_otherwise(jwk->map, "kid", id) ||
            says_otherwise(jwk->map, "use", TEXT("sig")))
            continue;
        buffer_clear(cause);
        if (!heap_poll(heap))
            return false;
        if (check_with_jwk(token, jwk->map, cause))
            return true;
    }
    if (cause->length > 0)
        return false;
    if (id.bytes)
        return fail_with(cause, "the JWKS has no signing key with its `kid`, `%s`", id.bytes);
    return fail_with(cause, "the JWKS has no signing key");
}

// Gives the moment of a claim such as `exp`, in milliseconds. It is left as it is if there is no such claim.
static bool read_moment(const Jwt *token, const char *name, double *milliseconds, Buffer *cause) {
    const Value *claim = map_find_text(token->claims->map, text_of(name));
    if (!claim)
        return true;
    if (!value_is_number(*claim))
        return fail_with(cause, "its `%s` is not a number", name);
    *milliseconds = number_to_float(*claim) * 1000;
    return true;
}

static bool fail_at_moment(Buffer *cause, const char *words, double milliseconds) {
    buffer_add_string(cause, words);
    Buffer ignored = {0};
    if (fabs(milliseconds) > 1e18 || !buffer_add_time(cause, (int64_t)milliseconds, &ignored))
        buffer_add_string(cause, "a moment outside the years 0 to 9999; `exp` and `nbf` are in seconds");
    buffer_free(&ignored);
    return false;
}

bool jwt_check_terms(const Jwt *token, Buffer *cause) {
    if (map_find_text(token->header->map, TEXT("crit")))
        return fail_with(cause, "its header has `crit`, and snag knows no extensions");

    double expiry = INFINITY;
    double start = -INFINITY;
    if (!read_moment(token, "exp", &expiry, cause) || !read_moment(token, "nbf", &start, cause))
        return false;
    double now = (double)clock_unix_milliseconds();
    if (now >= expiry)
        return fail_at_moment(cause, "it expired at ", expiry);
    if (now < start)
        return fail_at_moment(cause, "it is not valid before ", start);
    return true;
}
