#include "base/base64.h"

#include <openssl/evp.h>

void buffer_add_base64(Buffer *out, Text bytes) {
    enum { GROUPS = 256, BYTES_AT_ONCE = 3 * GROUPS };
    unsigned char digits[4 * GROUPS + 1];
    for (size_t start = 0; start < bytes.length; start += BYTES_AT_ONCE) {
        Text piece = text_slice(bytes, start, start + BYTES_AT_ONCE);
        int length = EVP_EncodeBlock(digits, (const unsigned char *)piece.bytes, (int)piece.length);
        buffer_add(out, (Text){(const char *)digits, (size_t)length});
    }
}
