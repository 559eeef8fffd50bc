#include "report/format.h"

const char *const format_names[FORMAT_COUNT + 1] = {
    [FORMAT_HUMAN] = "human",       [FORMAT_JSONL] = "jsonl", [FORMAT_JSON] = "json",
    [FORMAT_TEAMCITY] = "teamcity", [FORMAT_JUNIT] = "junit", [FORMAT_TAP] = "tap",
    [FORMAT_GITHUB] = "github",     [FORMAT_HTML] = "html",
};

bool format_parse(Text name, Format *format) {
    for (int index = 0; index < FORMAT_COUNT; index++) {
        if (text_is(name, format_names[index])) {
            *format = (Format)index;
            return true;
        }
    }
    return false;
}
