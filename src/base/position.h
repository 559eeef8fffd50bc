// A place in a source file.
#pragma once

#include "base/text.h"

// Both count from 1, and columns count characters. Line 0 is nowhere.
typedef struct {
    uint32_t line;
    uint32_t column;
} Position;

typedef struct {
    const char *file; // NULL if there is no such place
    Position position;
    Text source_line;
} SourcePlace;

Position position_at(Text source, size_t offset);
// That line without its line end; empty if there is none.
Text source_line(Text source, uint32_t line);
