// The natives for JSON Web Tokens. token.h reads and checks them, and signing.h has the keys.
#include "base/base64.h"
#include "natives/natives.h"
#include "natives/tools/token.h"
#include "session/state.h"

// Reads the call's first argument, into slots of the call.
static bool read_token(Call *call, Jwt *token) {
    *token = (Jwt){.header = call_slot(call), .claims = call_slot(call)};
    Buffer cause = {0};
    bool is_read = jwt_read(call->heap, value_text(call->arguments[0]), token, &cause);
    if (!is_read && call->heap->fault == FAULT_NONE)
        vm_throw(call->vm, "not a JWT: %s", error_message(&cause));
    buffer_free(&cause);
    return is_read && vm_watch_parsed(call->vm, *token->claims);
}

static bool decode_token(Call *call) {
    Jwt token;
    return read_token(call, &token) && map_new(call->heap, 2, &call->result) &&
           map_set_text(call->heap, call->result.map, TEXT("header"), value_take(token.header)) &&
           map_set_text(call->heap, call->result.map, TEXT("claims"), value_take(token.claims));
}

// Signing

static bool add_part(Call *call, Value map, Buffer *token, Buffer *cause) {
    Buffer json = heap_buffer(call->heap);
    bool written = value_to_json(call->heap, map, false, &json, cause);
    if (written && json.length > TOKEN_SIZE_LIMIT / 2)
        written = fail_with(cause, "the claims or the header are larger than the limit of 512 KiB");
    if (written)
        buffer_add_base64url(token, buffer_text(&json));
    buffer_free(&json);
    return written;
}

static bool make_header(Call *call, Algorithm algorithm, Value *header) {
    if (call->count > 3)
        *header = value_retain(call->arguments[3]);
    else if (!map_new(call->heap, 2, header))
        return false;
    if (!value_make_unique(call->heap, header) ||
        !map_set_string(call->heap, header->map, "alg", text_of(algorithm_name(algorithm))))
        return false;
    return map_find_text(header->map, TEXT("typ")) ||
           map_set_string(call->heap, header->map, "typ", TEXT("JWT"));
}

// Leaves `cause` empty if the heap has a fault.
static bool add_token(Call *call, const SigningKey *key, Buffer *token, Buffer *cause) {
    Value *header = call_slot(call);
    if (!make_header(call, key->algorithm, header) || !add_part(call, *header, token, cause))
        return false;
    buffer_add_byte(token, '.');
    if (!add_part(call, call->arguments[0], token, cause))
        return false;

    Buffer signature = {0};
    bool is_signed = signing_key_sign(key, buffer_text(token), &signature);
    buffer_add_byte(token, '.');
    buffer_add_base64url(token, buffer_text(&signature));
    buffer_free(&signature);
    return is_signed || fail_with(cause, "OpenSSL could not make the signature");
}

static bool mark_key(Call *call, Text key) {
    if (text_find(key, TEXT("PRIVATE KEY-----")) != TEXT_NOT_FOUND)
        return call_mark_secret(call, key);
    return call_infer_secret(call, TEXT("secret"), key);
}

static bool sign_token(Call *call) {
    Text key_bytes = value_text(call->arguments[2]);
    if (!mark_key(call, key_bytes))
        return false;
    Algorithm algorithm;
    // What was given is not quoted: with the arguments in another order it is the key.
    if (!algorithm_find(value_text(call->arguments[1]), &algorithm))
        return vm_throw(call->vm, "the second argument of jwt_sign is the algorithm: HS256, RS256 or ES256");

    SigningKey key = {0};
    Buffer cause = {0};
    bool is_made = signing_key_read_private(&key, algorithm, key_bytes, &cause) &&
                   add_token(call, &key, call_buffer(call), &cause);
    if (!is_made && call->heap->fault == FAULT_NONE)
        vm_throw(call->vm, "jwt_sign: %s", error_message(&cause));
    signing_key_free(&key);
    buffer_free(&cause);
    return is_made && heap_poll(call->heap) && call_return_buffer(call);
}

// Verifying

static bool check_with_bytes(Call *call, const Jwt *token, Text bytes, Buffer *cause) {
    SigningKey key = {0};
    bool is_read = signing_key_read(&key, bytes, cause);
    bool is_secret = is_read && key.algorithm == ALGORITHM_HS256;
    bool is_private = text_find(bytes, TEXT("PRIVATE KEY-----")) != TEXT_NOT_FOUND;
    bool is_valid = is_read && jwt_check_signature(token, &key, cause);
    signing_key_free(&key);

    if ((is_secret || is_private) && !mark_key(call, bytes)) {
        buffer_clear(cause);
        return false;
    }
    return is_valid;
}

// Leaves `cause` empty if the error is another, which is raised already.
static bool check_token(Call *call, const Jwt *token, Buffer *cause) {
    Value key = call->arguments[1];
    bool is_genuine = key.type == TYPE_MAP ? jwt_check_with_set(call->heap, token, key, cause)
                                           : check_with_bytes(call, token, value_text(key), cause);
    return is_genuine && jwt_check_terms(token, cause);
}

static bool verify_token(Call *call) {
    Jwt token;
    if (!read_token(call, &token))
        return false;
    Buffer *cause = call_buffer(call);
    if (check_token(call, &token, cause))
        return call_return(call, value_take(token.claims));
    if (cause->length == 0 && !cause->failed)
        return false;
    return vm_throw(call->vm, "the JWT is refused: %s", error_message(cause));
}

static const Native rows[] = {
    {"jwt_decode(token: string) -> map", decode_token, 0, "`#{ header, claims }`. Nothing is verified."},
    {"jwt_sign(claims: map, algorithm: string, key: string|blob) -> string", sign_token, 0,
     "A token signed by `HS256` with a secret, or by `RS256` or `ES256` with a private key in PEM. The key "
     "is masked."},
    {"jwt_sign(claims: map, algorithm: string, key: string|blob, header: map) -> string", sign_token, 0,
     "The same, with further members of the header, such as `kid`."},
    {"jwt_verify(token: string, key: string|blob|map) -> map", verify_token, NATIVE_ACTS,
     "The claims. It is an error unless the signature, `exp` and `nbf` hold. The key is a secret, a PEM key "
     "or certificate, or a JWKS, and it decides the algorithm."},
};

const NativeTable jwt_natives = {"JSON Web Tokens", rows, COUNT_OF(rows)};
