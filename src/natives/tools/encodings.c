// Natives that encode and decode.

#include "base/base64.h"
#include "natives/long_text.h"
#include "natives/natives.h"
#include "wire/charset.h"
#include "wire/url.h"

#include <ctype.h>
#include <openssl/evp.h>

static bool return_encoded(Call *call, Encode *encode) {
    return add_in_pieces(call->heap, call_buffer(call), value_text(call->arguments[0]), encode) &&
           call_return_buffer(call);
}

static bool encode_base64(Call *call) {
    return return_encoded(call, buffer_add_base64);
}

static bool encode_base64url(Call *call) {
    return return_encoded(call, buffer_add_base64url);
}

static bool encode_hex(Call *call) {
    return return_encoded(call, buffer_add_hex);
}

// Empty text is given back as it is, since it may be the gap that a `()` left.
static bool encode_url(Call *call) {
    Value text = call->arguments[0];
    if (text.type == TYPE_STRING && text.string->length == 0)
        return call_return(call, value_retain(text));
    return return_encoded(call, buffer_add_url_escaped);
}

// Where a piece may end without splitting an escape.
static size_t end_between_escapes(Text text) {
    for (size_t back = 1; back <= 2 && text.length > PIECE_BYTES; back++)
        if (text.bytes[PIECE_BYTES - back] == '%')
            return PIECE_BYTES - back;
    return PIECE_BYTES;
}

// Text with no escape is given back as it is, and so keeps its gaps.
static bool decode_url(Call *call) {
    Value text = call->arguments[0];
    if (value_has_gaps(text) && !text_last_byte(value_text(text), '%'))
        return call_return(call, value_retain(text));

    Buffer *out = call_buffer(call);
    for (Text rest = value_text(call->arguments[0]); rest.length;) {
        Text piece = text_slice(rest, 0, end_between_escapes(rest));
        if (!heap_charge(call->heap, 1 + piece.length / 4))
            return false;
        buffer_add_url_unescaped(out, piece);
        rest = text_slice(rest, piece.length, rest.length);
    }
    return out->failed ? heap_fail(call->heap, FAULT_MEMORY)
                       : string_new_repaired(call->heap, buffer_text(out), &call->result);
}

// Copies the digits in the standard alphabet, without white space and padding.
static bool gather_base64_digits(Call *call, Text text, Buffer *digits) {
    size_t padding = 0;
    for (size_t index = 0; index < text.length; index++) {
        unsigned char byte = (unsigned char)text.bytes[index];
        if (!heap_charge(call->heap, 1))
            return false;
        if (byte == '=')
            padding++;
        if (isspace(byte) || (byte == '=' && padding <= 2))
            continue;

        if (byte == '-')
            byte = '+';
        else if (byte == '_')
            byte = '/';
        bool is_digit = isalnum(byte) || byte == '+' || byte == '/';
        if (padding > 0 || !is_digit)
            return vm_throw(call->vm, "invalid base64: unexpected character at offset %zu", index);
        buffer_add_byte(digits, (char)byte);
    }
    if (digits->failed)
        return heap_fail(call->heap, FAULT_MEMORY);
    bool whole = padding ? (digits->length + padding) % 4 == 0 : digits->length % 4 != 1;
    return whole || vm_throw(call->vm, "invalid base64: it ends in the middle of a byte");
}

static bool decode_base64(Call *call) {
    Buffer *digits = call_buffer(call);
    if (!gather_base64_digits(call, value_text(call->arguments[0]), digits))
        return false;

    // OpenSSL decodes only whole groups, so the last is filled with zeros, which are cut off again.
    size_t wanted = digits->length * 3 / 4;
    buffer_add_repeated(digits, 'A', (4 - digits->length % 4) % 4);
    if (digits->failed)
        return heap_fail(call->heap, FAULT_MEMORY);
    if (!blob_new(call->heap, (Text){NULL, digits->length / 4 * 3}, &call->result))
        return false;
    unsigned char *next = (unsigned char *)call->result.string->bytes;
    Text rest = buffer_text(digits);
    for (Text piece; take_piece(call->heap, &rest, &piece);)
        next += EVP_DecodeBlock(next, (const unsigned char *)piece.bytes, (int)piece.length);
    return rest.length == 0 &&
           string_splice(call->heap, &call->result, wanted, call->result.string->length - wanted, TEXT(""));
}

static bool decode_charset(Call *call) {
    Text label = value_text(call->arguments[1]);
    if (!charset_is_known(label))
        return vm_throw(call->vm,
                        "unknown charset `%s`; use a name such as utf-8, utf-16le, windows-1252 or shift_jis",
                        label.bytes);
    Text text;
    if (charset_decode(label, value_text(call->arguments[0]), &call->heap->deadline, call_buffer(call),
                       &text))
        return string_new(call->heap, text, &call->result);
    // Decoding stops at the deadline too, which is then the error.
    return heap_poll(call->heap) && heap_fail(call->heap, FAULT_MEMORY);
}

static const Native rows[] = {
    {"base64_encode(data: string|blob) -> string", encode_base64, 0, "In the standard alphabet, padded."},
    {"base64url_encode(data: string|blob) -> string", encode_base64url, 0,
     "In the alphabet for URLs, with no padding."},
    {"base64_decode(text: string) -> blob", decode_base64, 0,
     "Takes either alphabet, padded or not, and skips white space."},
    {"url_encode(data: string|blob) -> string", encode_url, 0,
     "Escapes all but letters, digits and `-._~`. A space is `%20`."},
    {"url_decode(text: string) -> string", decode_url, 0, "Undoes percent escapes. A `+` stays as it is."},
    {"to_hex(bytes: blob) -> string", encode_hex, 0, "Two lower-case digits for each byte."},
    {"decode(bytes: blob, charset: string) -> string", decode_charset, 0,
     "The bytes as text, in any charset that a response may declare. A bad sequence becomes U+FFFD."},
};

const NativeTable encoding_natives = {"Encodings", rows, COUNT_OF(rows)};
