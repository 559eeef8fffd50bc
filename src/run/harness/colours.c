#include "run/harness/colours.h"

// The length of the control sequence that the bytes begin with, or 0.
static size_t sequence_length(const char *bytes, size_t length) {
    if (length < 2 || bytes[0] != '\033' || bytes[1] != '[')
        return 0;
    size_t end = 2;
    while (end < length && bytes[end] >= '0' && bytes[end] <= '?')
        end++;
    return end < length && bytes[end] >= '@' && bytes[end] <= '~' ? end + 1 : 0;
}

size_t remove_colours(char *bytes, size_t length) {
    size_t kept = 0;
    for (size_t offset = 0; offset < length;) {
        size_t skipped = sequence_length(bytes + offset, length - offset);
        if (skipped > 0)
            offset += skipped;
        else
            bytes[kept++] = bytes[offset++];
    }
    return kept;
}
