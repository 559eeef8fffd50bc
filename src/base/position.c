#include "base/position.h"

#include "base/utf8.h"

Position position_at(Text source, size_t offset) {
    Position position = {0};
    Text line = {0};
    for (Text rest = text_slice(source, 0, offset); text_split(&rest, '\n', &line);)
        position.line++;
    position.column = (uint32_t)utf8_count(line) + 1;
    return position;
}

Text source_line(Text source, uint32_t line) {
    Text piece;
    for (uint32_t number = 1; text_split(&source, '\n', &piece); number++)
        if (number == line)
            return piece;
    return TEXT("");
}
