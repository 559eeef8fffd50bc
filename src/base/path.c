#include "base/path.h"

Text path_name(Text path) {
    size_t start = path.length;
    while (start && path.bytes[start - 1] != '/')
        start--;
    return text_slice(path, start, path.length);
}

Text path_directory(Text path) {
    size_t length = path.length - path_name(path).length;
    return text_slice(path, 0, length > 1 ? length - 1 : length);
}

Text path_stem(Text path) {
    Text name = path_name(path);
    for (size_t length = name.length; length > 1; length--)
        if (name.bytes[length - 1] == '.')
            return text_slice(name, 0, length - 1);
    return name;
}

Text path_without_last_slashes(Text path) {
    while (text_ends_with(path, TEXT("/")))
        path.length--;
    return path;
}

void buffer_add_path(Buffer *buffer, Text directory, Text path) {
    size_t start = buffer->length;
    buffer_add(buffer, text_starts_with(path, TEXT("/")) ? TEXT("/") : directory);
    Text component;
    while (text_split(&path, '/', &component)) {
        if (component.length == 0 || text_is(component, "."))
            continue;
        if (buffer->length > start && buffer->bytes[buffer->length - 1] != '/')
            buffer_add_byte(buffer, '/');
        buffer_add(buffer, component);
    }
    if (buffer->length == start)
        buffer_add_byte(buffer, '.');
}

char *arena_path(Arena *arena, Text directory, Text path) {
    Buffer buffer = {0};
    buffer_add_path(&buffer, directory, path);
    return arena_take_buffer(arena, &buffer);
}
