// strptime and strftime do the names and the digits, in the "C" locale, since snag never calls setlocale.
// They are kept from all that has to do with zones: `%s`, `%z` and `%Z` are done here, and so is the
// arithmetic, because even timegm and gmtime count leap seconds under some values of TZ.
#include "base/calendar.h"

#include <ctype.h>
#include <time.h>

enum {
    SECONDS_PER_DAY = 86400,
    LAST_YEAR = 9999,
    DAYS_FROM_YEAR_0_TO_1970 = 719528,
    WEEKDAY_OF_YEAR_0 = 6, // its first day was a Saturday
    TM_YEAR_BASE = 1900,
};

#define EARLIEST_MILLISECONDS INT64_C(-62167219200000)
#define LATEST_MILLISECONDS INT64_C(253402300799999)

// The calendar

static int days_in_month(int year, int month) {
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap_year = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return month == 1 && is_leap_year ? 29 : days[month];
}

// From the start of the year 0, which was a leap year.
static int days_before_year(int year) {
    return (year * 365) + ((year + 3) / 4) - ((year + 99) / 100) + ((year + 399) / 400);
}

// False if there is no such day. A leap second counts as the second after it.
static bool seconds_of(const struct tm *fields, int64_t *seconds) {
    int year = fields->tm_year + TM_YEAR_BASE;
    bool has_month = year >= 0 && year <= LAST_YEAR && fields->tm_mon >= 0 && fields->tm_mon < 12;
    if (!has_month || fields->tm_mday < 1 || fields->tm_mday > days_in_month(year, fields->tm_mon) ||
        fields->tm_sec > 60)
        return false;

    int64_t days = days_before_year(year) - DAYS_FROM_YEAR_0_TO_1970 + fields->tm_mday - 1;
    for (int month = 0; month < fields->tm_mon; month++)
        days += days_in_month(year, month);
    int second_of_day = (fields->tm_hour * 3600) + (fields->tm_min * 60) + fields->tm_sec;
    *seconds = (days * SECONDS_PER_DAY) + second_of_day;
    return true;
}

// `seconds` count from the start of the year 0.
static struct tm fields_of(int64_t seconds) {
    int days = (int)(seconds / SECONDS_PER_DAY);
    int second_of_day = (int)(seconds % SECONDS_PER_DAY);
    int year = days / 366;
    while (days_before_year(year + 1) <= days)
        year++;

    struct tm fields = {.tm_year = year - TM_YEAR_BASE,
                        .tm_yday = days - days_before_year(year),
                        .tm_wday = (days + WEEKDAY_OF_YEAR_0) % 7,
                        .tm_hour = second_of_day / 3600,
                        .tm_min = second_of_day / 60 % 60,
                        .tm_sec = second_of_day % 60};
    fields.tm_mday = fields.tm_yday + 1;
    while (fields.tm_mday > days_in_month(year, fields.tm_mon)) {
        fields.tm_mday -= days_in_month(year, fields.tm_mon);
        fields.tm_mon++;
    }
    return fields;
}

// Formats

// The length of the piece that `format` begins with: a directive such as `%-d`, or one other byte.
static size_t piece_length(Text format) {
    if (format.bytes[0] != '%')
        return 1;
    bool has_flag = format.length > 2 && strchr("-_0^:", format.bytes[1]);
    return text_slice(format, 0, has_flag ? 3 : 2).length;
}

// The letter of a directive; 0 for a plain byte.
static char letter_of(Text piece) {
    return piece.length > 1 ? piece.bytes[piece.length - 1] : '\0';
}

static bool take_piece(Text *format, Text *piece) {
    if (format->length == 0)
        return false;
    *piece = text_slice(*format, 0, piece_length(*format));
    *format = text_slice(*format, piece->length, format->length);
    return true;
}

static bool check_format(Text format, Buffer *error) {
    if (format.length > TIME_TEXT_LIMIT || memchr(format.bytes, '\0', format.length))
        return fail_with(error, "a format cannot hold a NUL, or be longer than %d bytes", TIME_TEXT_LIMIT);
    for (Text piece; take_piece(&format, &piece);) {
        if (piece.bytes[0] != '%')
            continue;
        char letter = letter_of(piece);
        bool is_known = letter && strchr("aAbBcCdDefFgGhHIjklmMnprRsStTuUVwWxXyYzZ%", letter);
        bool misplaces_colon = piece.length == 3 && piece.bytes[1] == ':' && letter != 'z';
        if (!is_known || misplaces_colon)
            return fail_with(error, "`%.*s` is not a directive of a time format", TEXT_ARGUMENTS(piece));
    }
    return true;
}

// Reading

typedef struct {
    const char *next; // in the text, which ends in a NUL
    struct tm fields;
    int milliseconds;
    int offset; // east of UTC, in seconds
    bool has_unix_seconds;
    int64_t unix_seconds;
} Reading;

static bool skip_word(Reading *reading, Text word) {
    if (!text_starts_with_ignoring_case(text_of(reading->next), word))
        return false;
    reading->next += word.length;
    return true;
}

static bool read_two_digits(Reading *reading, int most, int *number) {
    const char *digits = reading->next;
    if (!isdigit((unsigned char)digits[0]) || !isdigit((unsigned char)digits[1]))
        return false;
    *number = ((digits[0] - '0') * 10) + (digits[1] - '0');
    reading->next += 2;
    return *number <= most;
}

// Digits past the third are dropped.
static bool read_fraction(Reading *reading) {
    const char *start = reading->next;
    reading->milliseconds = 0;
    for (int weight = 100; isdigit((unsigned char)*reading->next); weight /= 10) {
        reading->milliseconds += weight * (*reading->next - '0');
        reading->next++;
    }
    return reading->next > start;
}

// `Z`, `+01`, `+0100` or `+01:00`.
static bool read_offset(Reading *reading) {
    if (skip_word(reading, TEXT("Z")))
        return true;
    bool is_west = skip_word(reading, TEXT("-"));
    int hours = 0;
    if ((!is_west && !skip_word(reading, TEXT("+"))) || !read_two_digits(reading, 23, &hours))
        return false;
    int minutes = 0;
    bool has_minutes = skip_word(reading, TEXT(":")) || isdigit((unsigned char)*reading->next);
    if (has_minutes && !read_two_digits(reading, 59, &minutes))
        return false;
    reading->offset = (is_west ? -60 : 60) * ((hours * 60) + minutes);
    return true;
}

static bool read_unix_seconds(Reading *reading) {
    enum { MOST_DIGITS = 12 };
    bool is_negative = skip_word(reading, TEXT("-"));
    int64_t seconds = 0;
    int count = 0;
    for (; count < MOST_DIGITS && isdigit((unsigned char)*reading->next); count++) {
        seconds = (seconds * 10) + (*reading->next - '0');
        reading->next++;
    }
    reading->has_unix_seconds = true;
    reading->unix_seconds = is_negative ? -seconds : seconds;
    return count > 0;
}

// Another zone's name is refused, since `CST` is three different ones.
static bool read_own_directive(Reading *reading, char letter) {
    if (letter == 'f')
        return read_fraction(reading);
    if (letter == 's')
        return read_unix_seconds(reading);
    if (letter == 'z')
        return read_offset(reading);
    return skip_word(reading, TEXT("UTC")) || skip_word(reading, TEXT("GMT")) ||
           skip_word(reading, TEXT("Z"));
}

static bool read_with_strptime(Reading *reading, Text format) {
    char terminated[TIME_TEXT_LIMIT + 1];
    memcpy(terminated, format.bytes, format.length);
    terminated[format.length] = '\0';
    const char *next = strptime(reading->next, terminated, &reading->fields);
    if (next)
        reading->next = next;
    return next != NULL;
}

// strptime gets whole stretches of the format, since it must see `%I` and `%p`, or `%Y` and `%j`, together.
static bool read_by_format(Reading *reading, Text format) {
    Text stretch = text_slice(format, 0, 0);
    for (Text piece; take_piece(&format, &piece);) {
        char letter = letter_of(piece);
        if (!letter || !strchr("fszZ", letter)) {
            stretch.length += piece.length;
            continue;
        }
        if (!read_with_strptime(reading, stretch) || !read_own_directive(reading, letter))
            return false;
        stretch = text_slice(format, 0, 0);
    }
    return read_with_strptime(reading, stretch) && *reading->next == '\0';
}

static bool read_moment(Text text, Text format, int64_t *milliseconds) {
    if (text.length > TIME_TEXT_LIMIT || memchr(text.bytes, '\0', text.length))
        return false;
    char terminated[TIME_TEXT_LIMIT + 1];
    memcpy(terminated, text.bytes, text.length);
    terminated[text.length] = '\0';

    Reading reading = {.next = terminated, .fields = {.tm_year = 1970 - TM_YEAR_BASE, .tm_mday = 1}};
    int64_t seconds = 0;
    if (!read_by_format(&reading, format) || !seconds_of(&reading.fields, &seconds))
        return false;
    seconds = reading.has_unix_seconds ? reading.unix_seconds : seconds - reading.offset;
    *milliseconds = (seconds * 1000) + reading.milliseconds;
    return true;
}

// In `shape` a `9` stands for any digit, and a `*` for any byte.
static bool has_shape(Text text, Text shape) {
    for (size_t index = 0; index < shape.length && index < text.length; index++) {
        char wanted = shape.bytes[index];
        bool fits = wanted == '9' ? isdigit((unsigned char)text.bytes[index]) : wanted == text.bytes[index];
        if (!fits && wanted != '*')
            return false;
    }
    return text.length >= shape.length;
}

static const struct {
    const char *shape; // how the text begins, since strptime would take `30` for a year
    const char *format;
} known_forms[] = {
    {"9999-99-99T99:99:99", "%FT%T%z"},
    {"9999-99-99T99:99:99", "%FT%T.%f%z"},
    {"9999-99-99t99:99:99", "%Ft%T%z"},
    {"9999-99-99t99:99:99", "%Ft%T.%f%z"},
    {"9999-99-99 99:99:99", "%F %T%z"},
    {"9999-99-99 99:99:99", "%F %T.%f%z"},
    {"***, 99 *** 9999 ", "%a, %d %b %Y %T %Z"},
    {"***, 99 *** 9999 ", "%a, %d %b %Y %T %z"},
    {"***, 99-***-9999 ", "%a, %d-%b-%Y %T %Z"}, // as in many a cookie
    {"", "%A, %d-%b-%y %T %Z"},
    {"*** *** *9 99:99:99 9999", "%a %b %d %T %Y"},
};

bool time_parse(Text text, int64_t *milliseconds, Buffer *error) {
    for (size_t index = 0; index < COUNT_OF(known_forms); index++)
        if (has_shape(text, text_of(known_forms[index].shape)) &&
            read_moment(text, text_of(known_forms[index].format), milliseconds))
            return true;
    return fail_with(error, "it is neither RFC 3339, such as 2030-01-31T09:30:00Z, nor an HTTP date; for any "
                            "other form, or one with no offset, give a format");
}

bool time_parse_as(Text text, Text format, int64_t *milliseconds, Buffer *error) {
    if (!check_format(format, error))
        return false;
    return read_moment(text, format, milliseconds) ||
           fail_with(error, "it is not a real date in the format `%.*s`", TEXT_ARGUMENTS(format));
}

// Writing

static void add_with_strftime(Buffer *out, Text piece, const struct tm *fields) {
    char directive[4] = {0};
    memcpy(directive, piece.bytes, piece.length);
    char text[64];
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral" // check_format has seen it
    buffer_add(out, (Text){text, strftime(text, sizeof text, directive, fields)});
#pragma GCC diagnostic pop
}

static bool check_range(int64_t milliseconds, Buffer *error) {
    return (milliseconds >= EARLIEST_MILLISECONDS && milliseconds <= LATEST_MILLISECONDS) ||
           fail_with(error, "%lld milliseconds since 1970 is outside the years 0 to 9999",
                     (long long)milliseconds);
}

bool buffer_add_time_as(Buffer *out, int64_t milliseconds, Text format, Buffer *error) {
    if (!check_format(format, error) || !check_range(milliseconds, error))
        return false;
    int64_t since_year_0 = milliseconds - EARLIEST_MILLISECONDS;
    struct tm fields = fields_of(since_year_0 / 1000);

    for (Text piece; take_piece(&format, &piece);) {
        char letter = letter_of(piece);
        if (!letter)
            buffer_add(out, piece);
        else if (letter == 'f')
            buffer_printf(out, "%03d000", (int)(since_year_0 % 1000));
        else if (letter == 's')
            buffer_add_integer(out, (since_year_0 / 1000) + (EARLIEST_MILLISECONDS / 1000));
        else if (letter == 'z')
            buffer_add_string(out, text_is(piece, "%:z") ? "+00:00" : "+0000");
        else if (letter == 'Z')
            buffer_add_string(out, "UTC");
        else
            add_with_strftime(out, piece, &fields);
    }
    return true;
}

bool buffer_add_time(Buffer *out, int64_t milliseconds, Buffer *error) {
    if (!check_range(milliseconds, error))
        return false;
    int64_t since_year_0 = milliseconds - EARLIEST_MILLISECONDS;
    struct tm fields = fields_of(since_year_0 / 1000);
    buffer_printf(out, "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", fields.tm_year + TM_YEAR_BASE,
                  fields.tm_mon + 1, fields.tm_mday, fields.tm_hour, fields.tm_min, fields.tm_sec,
                  (int)(since_year_0 % 1000));
    return true;
}
