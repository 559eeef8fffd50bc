#include "contract/openapi/media.h"

#include "wire/headers.h"

// How closely a described type fits. Each matching parameter adds one.
enum { FIT_NONE = 0, FIT_ANY = 100, FIT_TYPE = 200, FIT_SUFFIX = 300, FIT_EXACT = 400 };

static Text essence(Text media_type) {
    return header_split(media_type, ';').name;
}

static bool ends_with(Text text, Text suffix) {
    return text.length >= suffix.length &&
           text_equals_ignoring_case(text_slice(text, text.length - suffix.length, text.length), suffix);
}

MediaKind media_kind(Text media_type) {
    if (text_is(media_type, "application/json"))
        return MEDIA_JSON;
    Text type = essence(media_type);
    if (ends_with(type, TEXT("/json")) || ends_with(type, TEXT("+json")))
        return MEDIA_JSON;
    if (text_equals_ignoring_case(type, TEXT("text/plain")))
        return MEDIA_TEXT;
    if (text_equals_ignoring_case(type, TEXT("application/x-www-form-urlencoded")))
        return MEDIA_FORM;
    return text_equals_ignoring_case(type, TEXT("multipart/form-data")) ? MEDIA_MULTIPART_FORM : MEDIA_OTHER;
}

Framing media_framing(Text media_type) {
    Text type = essence(media_type);
    if (ends_with(type, TEXT("jsonl")) || ends_with(type, TEXT("ndjson")) ||
        ends_with(type, TEXT("jsonlines")))
        return FRAMING_LINES;
    if (ends_with(type, TEXT("json-seq")))
        return FRAMING_RECORDS;
    return ends_with(type, TEXT("event-stream")) ? FRAMING_EVENTS : FRAMING_NONE;
}

bool media_is_other_notation(Text media_type) {
    static const char *const endings[] = {"xml", "yaml", "csv", "cbor", "msgpack", "protobuf"};
    Text type = essence(media_type);
    for (size_t index = 0; index < COUNT_OF(endings); index++)
        if (ends_with(type, text_of(endings[index])))
            return true;
    return media_framing(media_type) != FRAMING_NONE;
}

static int fit_of_essence(Text described, Text actual) {
    if (text_equals_ignoring_case(described, actual))
        return FIT_EXACT;
    if (text_is(described, "*/*"))
        return FIT_ANY;
    Header range = header_split(described, '/');
    if (!text_equals_ignoring_case(range.name, header_split(actual, '/').name))
        return FIT_NONE;
    if (text_is(range.value, "*"))
        return FIT_TYPE;

    // Both `application/*+json` and `application/json` cover `application/problem+json`.
    Text suffix =
        text_starts_with(range.value, TEXT("*+")) ? text_slice(range.value, 1, range.value.length) : TEXT("");
    if (text_equals_ignoring_case(range.value, TEXT("json")))
        suffix = TEXT("+json");
    return suffix.length > 0 && ends_with(actual, suffix) ? FIT_SUFFIX : FIT_NONE;
}

static int fit_of(Text described, Text actual) {
    int fit = fit_of_essence(essence(described), essence(actual));
    Text rest = header_split(described, ';').value;
    for (Text parameter; fit != FIT_NONE && text_split(&rest, ';', &parameter);) {
        Text name = header_split(parameter, '=').name;
        if (name.length == 0 || text_equals_ignoring_case(name, TEXT("charset")))
            continue;
        Text value = header_parameter(actual, name);
        if (value.bytes && !text_equals_ignoring_case(value, header_parameter(described, name)))
            return FIT_NONE;
        fit += value.bytes ? 1 : -1;
    }
    return fit;
}

const Content *contents_choose(Contents contents, Text media_type) {
    // The usual case needs no type taken apart.
    if (contents.count == 1 && text_equals(contents.items[0].media_type, media_type))
        return contents.items;

    const Content *best = NULL;
    int best_fit = FIT_NONE;
    for (size_t index = 0; index < contents.count; index++) {
        int fit = fit_of(contents.items[index].media_type, media_type);
        if (fit > best_fit) {
            best = &contents.items[index];
            best_fit = fit;
        }
    }
    return best;
}
