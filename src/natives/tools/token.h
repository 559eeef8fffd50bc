// Reads and checks a JSON Web Token: a header, claims and a signature, each in base64url, with dots between.
//
// Each function says in `cause` why it refuses the token, unless the heap has a fault.
#pragma once

#include "natives/tools/signing.h"

// Signing and decoding cannot be interrupted.
enum { TOKEN_SIZE_LIMIT = 1 << 20 };

typedef struct {
    Value *header; // the caller gives these two places, and releases them whatever the result; both get maps
    Value *claims;
    Text signed_part; // the header and the claims, as they are written
    Text signature;   // in base64url
} Jwt;

// The token borrows the text. Nothing is verified.
MUST_USE bool jwt_read(Heap *heap, Text text, Jwt *token, Buffer *cause);

MUST_USE bool jwt_check_signature(const Jwt *token, const SigningKey *key, Buffer *cause);
// The same with a JWKS, in which any signing key will do whose `kid` is not another than the token's. The map
// may be a single key, too.
MUST_USE bool jwt_check_with_set(Heap *heap, const Jwt *token, Value set, Buffer *cause);
// What it demands of its reader: `crit`, `exp` and `nbf`.
MUST_USE bool jwt_check_terms(const Jwt *token, Buffer *cause);
