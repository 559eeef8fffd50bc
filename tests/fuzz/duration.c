// Any text is either a duration, which can be printed and read again, or an error. Sizes likewise.
#include "base/quantity.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

static void check_duration(Text text, Buffer *scratch) {
    int64_t nanoseconds = 0;
    if (!duration_parse(text, &nanoseconds, scratch)) {
        if (!text_starts_with(buffer_text(scratch), TEXT("invalid duration")))
            abort();
        return;
    }
    // Printing rounds to a hundredth of a second, which the longest durations have no room for.
    const int64_t rounding = 10000000;
    Buffer error = {0};
    int64_t again = 0;
    buffer_add_duration(scratch, nanoseconds);
    bool read_back = duration_parse(buffer_text(scratch), &again, &error);
    if (nanoseconds < 0 || (read_back ? llabs(again - nanoseconds) > rounding : nanoseconds < INT64_MAX / 2))
        abort();
    buffer_free(&error);
}

static void check_size(Text text, Buffer *scratch) {
    size_t bytes = 0;
    if (!size_parse(text, &bytes, scratch))
        return;
    size_t again = 0;
    buffer_add_size(scratch, bytes);
    if (bytes == 0 || !size_parse(buffer_text(scratch), &again, scratch) || again != bytes)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Text text = {(const char *)bytes, length};
    Buffer scratch = {0};
    check_duration(text, &scratch);
    buffer_clear(&scratch);
    check_size(text, &scratch);
    buffer_free(&scratch);
    return 0;
}
