// Addresses, host names and email addresses. libidn2 judges the labels that are not plain ASCII.
#include "base/utf8.h"
#include "contract/schema/formats.h"

#include <arpa/inet.h>
#include <idn2.h>

enum { LONGEST_LABEL = 63, LONGEST_NAME = 253, LONGEST_WRITTEN_LABEL = 4 * LONGEST_LABEL };

// False if it does not fit, or holds a NUL.
static bool copy_terminated(Text text, char *storage, size_t size) {
    if (text.length >= size || memchr(text.bytes, '\0', text.length))
        return false;
    memcpy(storage, text.bytes, text.length);
    storage[text.length] = '\0';
    return true;
}

bool format_is_ipv4(Text text) {
    for (int part = 0; part < 4; part++) {
        if (part && !take_byte(&text, '.'))
            return false;
        Text digits = take_digits(&text);
        if (digits.length == 0 || digits.length > 3 || (digits.length > 1 && digits.bytes[0] == '0'))
            return false;
        if (digits.length == 3 && text_compare(digits, TEXT("255")) > 0)
            return false;
    }
    return text.length == 0;
}

bool format_is_ipv6(Text text) {
    char written[INET6_ADDRSTRLEN];
    struct in6_addr address;
    return copy_terminated(text, written, sizeof written) && inet_pton(AF_INET6, written, &address) == 1;
}

// Host names

static bool is_ascii(Text text) {
    for (size_t index = 0; index < text.length; index++)
        if (text.bytes[index] & 0x80)
            return false;
    return true;
}

// The length of the label's ASCII form, or 0 if IDNA 2008 would not let it be registered. Either form of it
// may be NULL.
static size_t registered_length(const char *unicode, const char *ascii) {
    uint8_t *registered = NULL;
    int result =
        idn2_register_u8((const uint8_t *)unicode, (const uint8_t *)ascii, &registered, IDN2_NFC_INPUT);
    size_t length = result == IDN2_OK ? strlen((const char *)registered) : 0;
    idn2_free(registered);
    return length;
}

// The length of the label's ASCII form, or 0 if it is no label.
static size_t label_length(Text label, bool international) {
    char written[LONGEST_WRITTEN_LABEL + 1];
    if (international && !is_ascii(label))
        return copy_terminated(label, written, sizeof written) ? registered_length(written, NULL) : 0;
    if (label.length == 0 || label.length > LONGEST_LABEL)
        return 0;
    if (label.bytes[0] == '-' || label.bytes[label.length - 1] == '-')
        return 0;
    for (size_t index = 0; index < label.length; index++)
        if (!is_letter_digit_or(label.bytes[index], "-"))
            return 0;

    bool is_encoded =
        label.length > 4 && label.bytes[2] == '-' && text_starts_with_ignoring_case(label, TEXT("xn--"));
    if (!is_encoded)
        return label.length;
    // This bit is the lower case of a letter, and digits and `-` have it already.
    for (size_t index = 0; index < label.length; index++)
        written[index] = (char)(label.bytes[index] | 0x20);
    written[label.length] = '\0';
    return registered_length(NULL, written);
}

// Moves past one character, and tells whether it ends a label.
static bool take_dot(Text text, size_t *offset, bool international) {
    if (!international)
        return text.bytes[(*offset)++] == '.';
    uint32_t character = utf8_next(text, offset);
    return character == '.' || character == 0x3002 || character == 0xFF0E || character == 0xFF61;
}

static bool is_name(Text text, bool international) {
    size_t total = 0;
    size_t start = 0;
    for (size_t offset = 0; total <= LONGEST_NAME;) {
        size_t end = offset;
        bool is_last = offset == text.length;
        if (!is_last && !take_dot(text, &offset, international))
            continue;
        size_t length = label_length(text_slice(text, start, end), international);
        if (length == 0)
            return false;
        total += length;
        if (is_last)
            return total <= LONGEST_NAME;
        total++;
        start = offset;
    }
    return false;
}

bool format_is_hostname(Text text) {
    return is_name(text, false);
}

bool format_is_idn_hostname(Text text) {
    return is_name(text, true);
}

// Email addresses, by RFC 5321 and RFC 6531

static bool is_quoted_part(Text text) {
    if (text.length < 2 || text.bytes[text.length - 1] != '"')
        return false;
    for (size_t index = 1; index < text.length - 1; index++) {
        if (text.bytes[index] == '"')
            return false;
        if (text.bytes[index] == '\\' && ++index == text.length - 1)
            return false;
        if ((unsigned char)text.bytes[index] < ' ' || text.bytes[index] == 0x7F)
            return false;
    }
    return true;
}

static bool is_local_part(Text text) {
    if (text_starts_with(text, TEXT("\"")))
        return is_quoted_part(text);
    char previous = '.';
    for (size_t index = 0; index < text.length; index++) {
        char byte = text.bytes[index];
        bool is_in_atom = (byte & 0x80) || is_letter_digit_or(byte, "!#$%&'*+-/=?^_`{|}~");
        if (byte == '.' ? previous == '.' : !is_in_atom)
            return false;
        previous = byte;
    }
    return previous != '.';
}

static bool is_domain(Text text, bool international) {
    if (!text_starts_with(text, TEXT("[")) || !text_ends_with(text, TEXT("]")))
        return is_name(text, international);
    Text address = text_slice(text, 1, text.length - 1);
    if (text_starts_with_ignoring_case(address, TEXT("IPv6:")))
        return format_is_ipv6(text_slice(address, 5, address.length));
    return format_is_ipv4(address);
}

static bool is_mailbox(Text text, bool international) {
    const char *at = text_last_byte(text, '@');
    if (!at)
        return false;
    size_t offset = (size_t)(at - text.bytes);
    return is_local_part(text_slice(text, 0, offset)) &&
           is_domain(text_slice(text, offset + 1, text.length), international);
}

bool format_is_email(Text text) {
    return is_ascii(text) && is_mailbox(text, false);
}

bool format_is_idn_email(Text text) {
    return is_mailbox(text, true);
}
