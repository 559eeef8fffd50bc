// Numbers to and from text, and from one kind to another.
#include "base/number.h"
#include "lang/stdlib/arguments.h"
#include "lang/stdlib/tables.h"
#include "lang/stdlib/unicode.h"
#include "lang/value/compare.h"

#include <inttypes.h>
#include <math.h>

enum { RADIX_LIMIT = 36 };

// A char keeps its code in `integer` too.
static bool whole_to_int(Call *call) {
    return call_return(call, value_int(call->arguments[0].integer));
}

static bool float_to_int(Call *call) {
    double number = call->arguments[0].number;
    if (fabs(number) > 0x1p63) {
        Buffer *digits = call_buffer(call);
        buffer_add_float(digits, number, FLOAT_PLAIN);
        return vm_fail_arithmetic(call->vm, "Integer overflow: to_int(%s)", buffer_string(digits));
    }
    // 2^63 is what the largest integer becomes as a float, so it converts back.
    if (number == 0x1p63)
        return call_return(call, value_int(INT64_MAX));
    return call_return(call, value_int(isnan(number) ? 0 : (int64_t)number));
}

static bool to_float(Call *call) {
    return call_return(call, value_float(number_to_float(call->arguments[0])));
}

static bool to_digits(Call *call, unsigned bits_per_digit) {
    char digits[64];
    size_t start = sizeof digits;
    uint64_t rest = (uint64_t)call->arguments[0].integer;
    do {
        digits[--start] = "0123456789abcdef"[rest & ((1U << bits_per_digit) - 1)];
        rest >>= bits_per_digit;
    } while (rest);
    return call_return_text(call, (Text){digits + start, sizeof digits - start});
}

static bool to_hex(Call *call) {
    return to_digits(call, 4);
}

static bool to_octal(Call *call) {
    return to_digits(call, 3);
}

static bool to_binary(Call *call) {
    return to_digits(call, 1);
}

// Takes the next byte off `text` if it is one of `choices`.
static bool skip_one_of(Text *text, const char *choices) {
    if (text->length == 0 || !text->bytes[0] || !strchr(choices, text->bytes[0]))
        return false;
    *text = text_slice(*text, 1, text->length);
    return true;
}

static size_t skip_digits(Text *text) {
    size_t count = 0;
    while (count < text->length && text->bytes[count] >= '0' && text->bytes[count] <= '9')
        count++;
    *text = text_slice(*text, count, text->length);
    return count;
}

static int digit_value(char digit) {
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    int letter = digit | 0x20;
    return letter >= 'a' && letter <= 'z' ? letter - 'a' + 10 : RADIX_LIMIT;
}

// Returns what is wrong with the text, or NULL.
static const char *read_integer(Text text, int64_t radix, int64_t *number) {
    static const char bad_digit[] = "invalid digit found in string";
    if (text.length == 0)
        return "cannot parse integer from empty string";
    bool negative = text.bytes[0] == '-';
    if (skip_one_of(&text, "+-") && text.length == 0)
        return bad_digit;
    *number = 0;
    for (size_t offset = 0; offset < text.length; offset++) {
        int digit = digit_value(text.bytes[offset]);
        if (digit >= radix)
            return bad_digit;
        if (__builtin_mul_overflow(*number, radix, number) ||
            __builtin_add_overflow(*number, negative ? -digit : digit, number))
            return negative ? "number too small to fit in target type"
                            : "number too large to fit in target type";
    }
    return NULL;
}

static bool fail_parsing(Call *call, const char *kind, const char *problem) {
    return vm_fail_arithmetic(call->vm, "Error parsing %s number '%.*s': %s", kind,
                              TEXT_ARGUMENTS(value_text(call->arguments[0])), problem);
}

static bool parse_int(Call *call) {
    int64_t radix = call->count > 1 ? call->arguments[1].integer : 10;
    if (radix < 2 || radix > RADIX_LIMIT)
        return vm_fail_arithmetic(call->vm, "Invalid radix: '%" PRId64 "'", radix);
    Text text = value_text(call->arguments[0]);
    if (!call_charge_bytes(call, text.length))
        return false;
    int64_t number = 0;
    const char *problem = read_integer(unicode_trim(text), radix, &number);
    return problem ? fail_parsing(call, "integer", problem) : call_return(call, value_int(number));
}

// Whether unsigned text is digits with an optional point and exponent. strtod alone would take more.
static bool is_decimal(Text text) {
    size_t digits = skip_digits(&text);
    if (skip_one_of(&text, "."))
        digits += skip_digits(&text);
    if (digits > 0 && skip_one_of(&text, "eE")) {
        skip_one_of(&text, "+-");
        digits = skip_digits(&text);
    }
    return digits > 0 && text.length == 0;
}

static bool parse_float(Call *call) {
    if (!call_charge_bytes(call, call->arguments[0].string->length))
        return false;
    Text text = unicode_trim(value_text(call->arguments[0]));
    if (text.length == 0)
        return fail_parsing(call, "floating-point", "cannot parse float from empty string");
    bool negative = text.bytes[0] == '-';
    skip_one_of(&text, "+-");
    double number;
    if (text_equals_ignoring_case(text, TEXT("inf")) || text_equals_ignoring_case(text, TEXT("infinity")))
        number = INFINITY;
    else if (text_equals_ignoring_case(text, TEXT("nan")))
        number = NAN;
    else if (!is_decimal(text))
        return fail_parsing(call, "floating-point", "invalid float literal");
    else if (!float_parse(text, &number))
        return heap_fail(call->heap, FAULT_MEMORY);
    return call_return(call, value_float(negative ? -number : number));
}

static const Native rows[] = {
    {"to_int(number: float) -> int", float_to_int, 0,
     "The part before the point. One that does not fit is an error."},
    {"to_int(number: int) -> int", whole_to_int, 0, "The number itself."},
    {"to_int(character: char) -> int", whole_to_int, 0, "The character's Unicode code point."},
    {"to_float(number: number) -> float", to_float, 0, "The nearest float."},
    {"to_hex(number: int) -> string", to_hex, 0,
     "Its 64 bits in hexadecimal, with no prefix or leading zeros."},
    {"to_octal(number: int) -> string", to_octal, 0,
     "Its 64 bits in octal, with no prefix or leading zeros."},
    {"to_binary(number: int) -> string", to_binary, 0,
     "Its 64 bits in binary, with no prefix or leading zeros."},
    {"parse_int(text: string) -> int", parse_int, 0,
     "Reads a decimal integer, ignoring white space around it."},
    {"parse_int(text: string, radix: int) -> int", parse_int, 0, "Reads an integer in a radix from 2 to 36."},
    {"parse_float(text: string) -> float", parse_float, 0,
     "Reads a decimal number, `inf` or `NaN`, ignoring white space around it."},
};

const NativeTable standard_conversions = {"Converting numbers", rows, COUNT_OF(rows)};
