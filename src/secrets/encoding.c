#include "secrets/encoding.h"

#include <ctype.h>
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

void buffer_add_hex(Buffer *out, Text bytes) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < bytes.length; i++) {
        unsigned char byte = (unsigned char)bytes.bytes[i];
        buffer_add_byte(out, digits[byte >> 4]);
        buffer_add_byte(out, digits[byte & 15]);
    }
}

void buffer_add_percent_escaped(Buffer *out, Text text) {
    static const char digits[] = "0123456789ABCDEF";
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.bytes[i];
        if (isalnum(byte) || (byte && strchr("-._~", byte)))
            buffer_add_byte(out, (char)byte);
        else
            buffer_add(out, (Text){(char[]){'%', digits[byte >> 4], digits[byte & 15]}, 3});
    }
}
