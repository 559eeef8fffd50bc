// The formats that a report can have.
#pragma once

#include "base/attributes.h"
#include "base/text.h"

typedef enum {
    FORMAT_HUMAN,
    FORMAT_JSONL,
    FORMAT_JSON,
    FORMAT_TEAMCITY,
    FORMAT_JUNIT,
    FORMAT_TAP,
    FORMAT_GITHUB,
    FORMAT_HTML,
} Format;

enum { FORMAT_COUNT = FORMAT_HTML + 1 };

// Indexed by Format, with a NULL after the last.
extern const char *const format_names[FORMAT_COUNT + 1];

MUST_USE bool format_parse(Text name, Format *format);
