#include "lang/value/print.h"

#include "base/number.h"
#include "base/utf8.h"
#include "lang/value/array.h"
#include "lang/value/map.h"
#include "lang/value/objects.h"

#include <inttypes.h>
#include <math.h>
#include <utf8proc.h>

static bool is_visible(uint32_t character) {
    const utf8proc_property_t *property = utf8proc_get_property((utf8proc_int32_t)character);
    switch (property->category) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_CF:
    case UTF8PROC_CATEGORY_CN:
    case UTF8PROC_CATEGORY_CO:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
    case UTF8PROC_CATEGORY_ZS:
    case UTF8PROC_CATEGORY_MN:
    case UTF8PROC_CATEGORY_ME:
        return false;
    default:
        return true;
    }
}

static void add_escaped(Buffer *out, uint32_t character) {
    static const char *const escapes[] = {
        ['\0'] = "\\0", ['"'] = "\\\"", ['\\'] = "\\\\", ['\n'] = "\\n", ['\r'] = "\\r", ['\t'] = "\\t"};
    if (character < COUNT_OF(escapes) && escapes[character])
        buffer_add_string(out, escapes[character]);
    else if (is_visible(character))
        buffer_add_character(out, character);
    else
        buffer_printf(out, "\\u{%x}", character);
}

static bool is_plain(char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

// `heap` may be NULL, and then nothing is charged.
static bool add_quoted(Heap *heap, Text text, Buffer *out) {
    buffer_add_byte(out, '"');
    for (size_t offset = 0; offset < text.length && !out->failed;) {
        size_t start = offset;
        while (offset < text.length && is_plain(text.bytes[offset]))
            offset++;
        buffer_add(out, (Text){text.bytes + start, offset - start});
        if (offset < text.length)
            add_escaped(out, utf8_next(text, &offset));
        if (heap && !heap_charge(heap, 1 + (offset - start) / HEAP_GRANULE))
            return false;
    }
    buffer_add_byte(out, '"');
    return true;
}

void buffer_add_quoted(Buffer *out, Text text) {
    add_quoted(NULL, text, out);
}

// Whether the key would be misread in a path, or break its line.
static bool needs_quotes(Text key) {
    for (size_t index = 0; index < key.length; index++)
        if (key.bytes[index] == '.' || (unsigned char)key.bytes[index] < ' ')
            return true;
    return key.length == 0;
}

void buffer_add_path_key(Buffer *out, Text key) {
    if (needs_quotes(key))
        buffer_add_quoted(out, key);
    else
        buffer_add(out, key);
}

static bool print_blob(Heap *heap, Text bytes, Buffer *out) {
    buffer_add_byte(out, '[');
    for (size_t offset = 0; offset < bytes.length && !out->failed; offset++) {
        if (offset && offset % 8 == 0)
            buffer_add_byte(out, ' ');
        buffer_add_hex(out, (Text){bytes.bytes + offset, 1});
        if (!heap_charge(heap, 1))
            return false;
    }
    buffer_add_byte(out, ']');
    return true;
}

static void print_simple(Value value, Buffer *out) {
    switch (value.type) {
    case TYPE_UNIT:
        buffer_add_string(out, "()");
        break;
    case TYPE_BOOL:
        buffer_add_string(out, value.boolean ? "true" : "false");
        break;
    case TYPE_INT:
        buffer_add_integer(out, value.integer);
        break;
    case TYPE_FLOAT:
        buffer_add_float(out, value.number, FLOAT_GENERAL);
        break;
    case TYPE_CHAR:
        buffer_add_character(out, value.character);
        break;
    case TYPE_TIMESTAMP:
        buffer_add_string(out, "<timestamp>");
        break;
    case TYPE_BIG_INT:
        buffer_add(out, value_text(value));
        break;
    case TYPE_RANGE:
        buffer_printf(out, "%" PRId64 "..%s", value.range->start, value.range->inclusive ? "=" : "");
        if (value.range->end != INT64_MAX)
            buffer_printf(out, "%" PRId64, value.range->end);
        break;
    case TYPE_FUNCTION:
        buffer_printf(out, "Fn(%s)", value.closure->name->bytes);
        break;
    default:
        if (value.type >= TYPE_HOST && value.host->host_class->describe)
            value.host->host_class->describe(value.host, out);
        else
            buffer_add_string(out, value_type_name(value));
    }
}

static bool print_value(Heap *heap, Value value, int depth, Buffer *out);

static bool print_array(Heap *heap, const Array *array, int depth, Buffer *out) {
    buffer_add_byte(out, '[');
    for (uint32_t index = 0; index < array->count; index++) {
        buffer_add_string(out, index ? ", " : "");
        if (!print_value(heap, array->items[index], depth + 1, out))
            return false;
    }
    buffer_add_byte(out, ']');
    return true;
}

static bool print_map(Heap *heap, Map *map, int depth, Buffer *out) {
    if (!map_sort(heap, map))
        return false;
    buffer_add_string(out, "#{");
    for (uint32_t index = 0; index < map->count; index++) {
        buffer_add_string(out, index ? ", " : "");
        if (!add_quoted(heap, string_text(map->entries[index].key), out))
            return false;
        buffer_add_string(out, ": ");
        if (!print_value(heap, map->entries[index].value, depth + 1, out))
            return false;
    }
    buffer_add_byte(out, '}');
    return true;
}

static bool print_value(Heap *heap, Value value, int depth, Buffer *out) {
    if (depth >= VALUE_DEPTH_LIMIT && (value.type == TYPE_ARRAY || value.type == TYPE_MAP))
        return heap_fail(heap, FAULT_DEPTH);
    bool printed = true;
    if (value.type == TYPE_ARRAY)
        printed = print_array(heap, value.array, depth, out);
    else if (value.type == TYPE_MAP)
        printed = print_map(heap, value.map, depth, out);
    else if (value.type == TYPE_STRING)
        printed = add_quoted(heap, value_text(value), out);
    else if (value.type == TYPE_BLOB)
        printed = print_blob(heap, value_text(value), out);
    else
        print_simple(value, out);
    return printed && heap_charge(heap, 2) && heap_check_buffer(heap, out);
}

bool value_debug(Heap *heap, Value value, Buffer *out) {
    return print_value(heap, value, 0, out);
}

static void display_float(double number, Buffer *out) {
    double magnitude = fabs(number);
    if (magnitude == 0)
        buffer_add_string(out, "0.0");
    else
        buffer_add_float(out, number,
                         magnitude >= 1e13 || magnitude < 1e-13 ? FLOAT_EXPONENT : FLOAT_POINTED);
}

// Adds all but the last mebibyte of a long text, looking at the deadline on the way.
static NEVER_INLINE bool add_leading_pieces(Heap *heap, Text *rest, Buffer *out) {
    for (; rest->length > HEAP_PIECE_SIZE; *rest = text_slice(*rest, HEAP_PIECE_SIZE, rest->length)) {
        buffer_add(out, text_slice(*rest, 0, HEAP_PIECE_SIZE));
        if (!heap_poll(heap))
            return false;
    }
    return true;
}

bool value_display(Heap *heap, Value value, Buffer *out) {
    size_t start = out->length;
    Text text = value.type == TYPE_STRING ? value_text(value) : TEXT("");
    if (UNLIKELY(text.length > HEAP_PIECE_SIZE) && !add_leading_pieces(heap, &text, out))
        return false;
    if (value.type == TYPE_STRING)
        buffer_add(out, text);
    else if (value.type == TYPE_FLOAT)
        display_float(value.number, out);
    else if (value.type != TYPE_UNIT)
        return value_debug(heap, value, out);
    return heap_charge(heap, (out->length - start) / HEAP_GRANULE) && heap_check_buffer(heap, out);
}
