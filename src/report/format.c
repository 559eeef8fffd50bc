#include "report/format.h"

const char *const format_names[FORMAT_COUNT + 1] = {
    [FORMAT_HUMAN] = "human",       [FORMAT_JSONL] = "jsonl", [FORMAT_JSON] = "json",
    [FORMAT_TEAMCITY] = "teamcity", [FORMAT_JUNIT] = "junit", [FORMAT_TAP] = "tap",
    [FORMAT_GITHUB] = "github",     [FORMAT_HTML] = "html",
};

bool format_parse(Text name, Format *format) {
    for (int i = 0; i < FORMAT_COUNT; i++) {
        if (text_is(name, format_names[i])) {
            *format = (Format)i;
            return true;
        }
    }
    return false;
}
