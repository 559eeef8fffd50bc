#include "suite/suite.h"

#include "base/file.h"
#include "base/quantity.h"
#include "base/utf8.h"

bool strings_contain(Strings strings, const char *string) {
    for (size_t index = 0; index < strings.count; index++)
        if (strcmp(strings.items[index], string) == 0)
            return true;
    return false;
}

bool timeout_parse(Text text, int64_t *nanoseconds, Buffer *error) {
    return duration_parse(text, nanoseconds, error) &&
           (*nanoseconds > 0 || fail_with(error, "a timeout must be greater than zero"));
}

void buffer_add_comparable_id(Buffer *buffer, Text qualified_id) {
    size_t separator = text_find(qualified_id, TEXT("::"));
    Buffer path = {0}; // as a report spells it, even if it is not UTF-8
    buffer_add_repaired(&path, text_slice(qualified_id, 0, separator));
    buffer_add_path(buffer, TEXT(""), buffer_text(&path));
    buffer->failed |= path.failed;
    buffer_free(&path);
    buffer_add(buffer, text_slice(qualified_id, separator, qualified_id.length));
}
