#include "secrets/escapes.h"

#include "base/utf8.h"

enum { LAYER_LIMIT = 3, READING_LIMIT = 32 };

// An escape, and the bytes that it stands for.
typedef struct {
    size_t source_length; // 0 if there is no escape here
    size_t length;
    char bytes[UTF8_MAX_BYTES];
} Escape;

typedef struct {
    char introducer;
    Escape (*read)(Text text); // the text starts at an introducer
    bool is_innermost;         // there is no layer below it, and it does not count as one
} Syntax;

typedef struct {
    size_t length;
    uint32_t hash;
    int layers; // that were left to undo below it
} Reading;

typedef struct {
    Finder *finder;
    const void *context;
    bool joins_digits;
    // Layers that are undone in another order mostly give the same reading, which is searched only once.
    Reading *readings; // room for READING_LIMIT
    size_t reading_count;
} Search;

static Escape character_escape(size_t source_length, uint32_t character) {
    Escape escape = {0};
    if (character <= 0x10FFFF && (character < 0xD800 || character > 0xDFFF)) {
        escape.source_length = source_length;
        escape.length = utf8_encode(character, escape.bytes);
    }
    return escape;
}

// Reads at most `most` digits from `start` on, and returns how many there were.
static size_t read_digits(Text text, size_t start, size_t most, int base, uint32_t *number) {
    Text digits = text_slice(text, start, start + most);
    size_t count = 0;
    for (*number = 0; count < digits.length; count++) {
        int digit = hex_digit_value(digits.bytes[count]);
        if (digit < 0 || digit >= base)
            break;
        *number = *number * (uint32_t)base + (uint32_t)digit;
    }
    return count;
}

// Two hexadecimal digits at `start`.
static Escape byte_escape(Text text, size_t start) {
    uint32_t byte;
    return read_digits(text, start, 2, 16, &byte) == 2 ? (Escape){start + 2, 1, {(char)byte}} : (Escape){0};
}

// A character's number at `start`, closed by `terminator`.
static Escape numbered_escape(Text text, size_t start, int base, char terminator) {
    uint32_t character;
    size_t end = start + read_digits(text, start, 7, base, &character);
    bool closed = end > start && end < text.length && text.bytes[end] == terminator;
    return closed ? character_escape(end + 1, character) : (Escape){0};
}

static Escape read_percent(Text text) {
    return byte_escape(text, 1);
}

static Escape read_utf16(Text text) {
    uint32_t first;
    uint32_t second;
    if (read_digits(text, 2, 4, 16, &first) != 4)
        return (Escape){0};
    if (first >> 10 == 0xD800 >> 10 && text_is(text_slice(text, 6, 8), "\\u") &&
        read_digits(text, 8, 4, 16, &second) == 4 && second >> 10 == 0xDC00 >> 10)
        return character_escape(12, 0x10000 + ((first & 0x3FF) << 10) + (second & 0x3FF));
    return character_escape(6, first);
}

// JSON's escapes, and those of `debug`.
static Escape read_backslash(Text text) {
    static const char letters[] = "\"'\\/bfnrt0";
    static const char meanings[] = "\"'\\/\b\f\n\r\t\0";
    if (text.length < 2)
        return (Escape){0};
    const char *letter = memchr(letters, text.bytes[1], sizeof letters - 1);
    if (letter)
        return (Escape){2, 1, {meanings[letter - letters]}};
    if (text_starts_with(text, TEXT("\\u{")))
        return numbered_escape(text, 3, 16, '}');
    if (text.bytes[1] == 'x')
        return byte_escape(text, 2);
    return text.bytes[1] == 'u' ? read_utf16(text) : (Escape){0};
}

static Escape read_entity(Text text) {
    static const char *const names[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&apos;"};
    static const char meanings[] = "&<>\"'";
    for (size_t index = 0; index < COUNT_OF(names); index++)
        if (text_starts_with(text, text_of(names[index])))
            return (Escape){strlen(names[index]), 1, {meanings[index]}};
    if (text_starts_with(text, TEXT("&#x")))
        return numbered_escape(text, 3, 16, ';');
    return text_starts_with(text, TEXT("&#")) ? numbered_escape(text, 2, 10, ';') : (Escape){0};
}

// A blob is printed as groups of sixteen hexadecimal digits, of which only the last may be shorter. The
// space before a group goes, along with its first digit so that the escape stands for something.
static Escape read_digit_group(Text text) {
    enum { GROUP = 16 };
    size_t end = 1;
    while (end <= GROUP && end < text.length && hex_digit_value(text.bytes[end]) >= 0)
        end++;
    bool is_last = end > 1 && end % 2 == 1 && end < text.length && text.bytes[end] == ']';
    return end > GROUP || is_last ? (Escape){2, 1, {text.bytes[1]}} : (Escape){0};
}

static const Syntax syntaxes[] = {
    {'%', read_percent}, {'\\', read_backslash}, {'&', read_entity}, {' ', read_digit_group, true}};

// The escape at `offset`, or else the plain byte there.
static Escape read_unit(const Syntax *syntax, Text text, size_t offset) {
    Escape escape = {0};
    if (text.bytes[offset] == syntax->introducer)
        escape = syntax->read((Text){text.bytes + offset, text.length - offset});
    return escape.source_length ? escape : (Escape){1, 1, {text.bytes[offset]}};
}

// Leaves `decoded` empty if the text has no escape of this syntax.
static void decode(const Syntax *syntax, Text text, Buffer *decoded) {
    size_t copied = 0;
    for (size_t offset = 0; offset < text.length;) {
        const char *next = memchr(text.bytes + offset, syntax->introducer, text.length - offset);
        if (!next)
            break;
        size_t start = (size_t)(next - text.bytes);
        Escape unit = read_unit(syntax, text, start);
        offset = start + unit.source_length;
        if (unit.source_length > 1) {
            buffer_add(decoded, text_slice(text, copied, start));
            buffer_add(decoded, (Text){unit.bytes, unit.length});
            copied = offset;
        }
    }
    if (copied)
        buffer_add(decoded, text_slice(text, copied, text.length));
}

// Turns merged spans of the decoded text into spans of `text`, by decoding it once more.
static void trace_back(const Syntax *syntax, Text text, const Spans *decoded, Spans *found) {
    size_t offset = 0;
    size_t decoded_offset = 0;
    for (size_t index = 0; index < decoded->list.count; index++) {
        Span span = decoded->list.items[index];
        size_t start = offset;
        while (decoded_offset < span.end) {
            if (decoded_offset <= span.start)
                start = offset;
            Escape unit = read_unit(syntax, text, offset);
            offset += unit.source_length;
            decoded_offset += unit.length;
        }
        spans_add(found, start, offset);
    }
}

static bool is_new_reading(Search *search, Text text, int layers) {
    Reading reading = {text.length, text_hash(text), layers};
    for (size_t index = 0; index < search->reading_count; index++) {
        Reading earlier = search->readings[index];
        if (earlier.length == reading.length && earlier.hash == reading.hash && earlier.layers >= layers)
            return false;
    }
    if (search->reading_count < READING_LIMIT)
        search->readings[search->reading_count++] = reading;
    return true;
}

// `layers` is how many more may be undone, or -1 below the innermost.
static void search_layers(Search *search, Text text, int layers, Spans *found) {
    search->finder(search->context, text, found);
    for (size_t index = 0; layers >= 0 && index < COUNT_OF(syntaxes); index++) {
        bool is_innermost = syntaxes[index].is_innermost;
        if (is_innermost ? !search->joins_digits : layers == 0)
            continue;
        Buffer decoded = {0};
        Spans inner = {0};
        decode(&syntaxes[index], text, &decoded);
        int layers_below = is_innermost ? -1 : layers - 1;
        if (decoded.length && !decoded.failed &&
            is_new_reading(search, buffer_text(&decoded), layers_below)) {
            search_layers(search, buffer_text(&decoded), layers_below, &inner);
            spans_merge(&inner);
            trace_back(&syntaxes[index], text, &inner, found);
        }
        found->failed |= decoded.failed || inner.failed;
        spans_free(&inner);
        buffer_free(&decoded);
    }
}

bool text_may_have_escapes(Text text) {
    for (size_t index = 0; index < COUNT_OF(syntaxes); index++)
        if (!syntaxes[index].is_innermost && text_has_byte(text, syntaxes[index].introducer))
            return true;
    return false;
}

void buffer_add_unescaped(Buffer *out, Text text, char introducer) {
    size_t length_before = out->length;
    for (size_t index = 0; index < COUNT_OF(syntaxes); index++)
        if (syntaxes[index].introducer == introducer)
            decode(&syntaxes[index], text, out);
    if (out->length == length_before)
        buffer_add(out, text);
}

void search_under_escapes(Text text, Finder *finder, const void *context, Spans *found) {
    Reading readings[READING_LIMIT];
    search_layers(&(Search){finder, context, false, readings}, text, LAYER_LIMIT, found);
}

void search_under_escapes_and_in_blobs(Text text, Finder *finder, const void *context, Spans *found) {
    Reading readings[READING_LIMIT];
    search_layers(&(Search){finder, context, true, readings}, text, LAYER_LIMIT, found);
}
