#include "query/sniffing.h"

// How far into a document its own word on its charset may stand.
enum { DECLARATION_REACH = 1024 };

bool markup_looks_like_html(Text text, bool by_default) {
    text = text_trim(text);
    if (text_starts_with_ignoring_case(text, TEXT("<!doctype html")) ||
        text_starts_with_ignoring_case(text, TEXT("<html")))
        return true;
    return by_default && !text_starts_with_ignoring_case(text, TEXT("<?xml"));
}

// How many bytes at the start of the text are among `bytes`; or if not `are_among`, are none of them.
static size_t count_leading(Text text, const char *bytes, bool are_among) {
    size_t count = 0;
    while (count < text.length && (strchr(bytes, text.bytes[count]) != NULL) == are_among)
        count++;
    return count;
}

// What follows `key=` in the tag, be that an attribute or a part of one, as in `content="text/html;
// charset=x"`.
static Text find_label(Text tag, Text key) {
    for (size_t start = 0; start < tag.length; start++) {
        if (!text_starts_with_ignoring_case(text_slice(tag, start, tag.length), key))
            continue;
        Text rest = text_trim(text_slice(tag, start + key.length, tag.length));
        if (!text_starts_with(rest, TEXT("=")))
            continue;
        rest = text_slice(rest, count_leading(rest, "= \t\r\n\"'", true), rest.length);
        return text_slice(rest, 0, count_leading(rest, " \t\r\n\"';/?", false));
    }
    return TEXT("");
}

static Text label_of_meta(Text rest) {
    while (rest.length > 0) {
        rest = text_slice(rest, text_find(rest, TEXT("<")), rest.length);
        size_t end = text_find(rest, text_starts_with(rest, TEXT("<!--")) ? TEXT("-->") : TEXT(">"));
        Text tag = text_slice(rest, 0, end);
        Text label =
            text_starts_with_ignoring_case(tag, TEXT("<meta")) ? find_label(tag, TEXT("charset")) : TEXT("");
        if (label.length > 0)
            return label;
        rest = text_slice(rest, end, rest.length);
    }
    return TEXT("");
}

Text markup_charset(Text body, Text of_content_type) {
    if (text_starts_with(body, TEXT("\xEF\xBB\xBF")))
        return TEXT("utf-8");
    if (text_starts_with(body, TEXT("\xFE\xFF")))
        return TEXT("utf-16be");
    // With two NUL bytes more, it is the mark of UTF-32.
    if (text_starts_with(body, TEXT("\xFF\xFE")) && !text_starts_with(body, TEXT("\xFF\xFE\0\0")))
        return TEXT("utf-16le");
    if (of_content_type.length > 0)
        return of_content_type;

    Text head = text_slice(body, 0, DECLARATION_REACH);
    Text label = text_starts_with(head, TEXT("<?xml"))
                     ? find_label(text_slice(head, 0, text_find(head, TEXT("?>"))), TEXT("encoding"))
                     : label_of_meta(head);
    // Bytes that could be read this far are not UTF-16, whatever they say.
    return text_starts_with_ignoring_case(label, TEXT("utf-16")) ? TEXT("") : label;
}
