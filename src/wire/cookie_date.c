// Servers write these dates in many orders, so the text is cut into words, and each word fills the first
// field that is still open and that it fits: the time, the day, the month or the year. Any other word, such
// as a weekday or a zone, is ignored. `Thu, 01-Jan-70 00:00:01 GMT` and `January 1 0:0:1 1970` are the same.
#include "wire/cookie_date.h"

enum { NOT_FOUND = -1, EARLIEST_YEAR = 1601, DAYS_FROM_EARLIEST_TO_1970 = 134774 };

typedef struct {
    int year;
    int month; // from 0
    int day;
    int hour;
    int minute;
    int second;
} Date;

static bool is_digit(char byte) {
    return byte >= '0' && byte <= '9';
}

static bool is_delimiter(char byte) {
    bool is_letter = (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
    if (is_letter || is_digit(byte) || byte == ':')
        return false;
    return byte == '\t' || (byte >= ' ' && byte <= '~');
}

// Takes all of the digits at the start off `rest`. NOT_FOUND if they are too few or too many.
static int take_number(Text *rest, size_t fewest, size_t most) {
    int number = 0;
    size_t count = 0;
    for (; count < rest->length && is_digit(rest->bytes[count]); count++) {
        if (count == most)
            return NOT_FOUND;
        number = (number * 10) + (rest->bytes[count] - '0');
    }
    *rest = text_slice(*rest, count, rest->length);
    return count < fewest ? NOT_FOUND : number;
}

static bool read_time(Text word, Date *date) {
    int fields[3];
    for (size_t index = 0; index < COUNT_OF(fields); index++) {
        if (index > 0) {
            if (!text_starts_with(word, TEXT(":")))
                return false;
            word = text_slice(word, 1, word.length);
        }
        fields[index] = take_number(&word, 1, 2);
        if (fields[index] == NOT_FOUND)
            return false;
    }
    date->hour = fields[0];
    date->minute = fields[1];
    date->second = fields[2];
    return true;
}

static bool read_day(Text word, Date *date) {
    date->day = take_number(&word, 1, 2);
    return date->day != NOT_FOUND;
}

static bool read_month(Text word, Date *date) {
    static const char *const names[] = {"jan", "feb", "mar", "apr", "may", "jun",
                                        "jul", "aug", "sep", "oct", "nov", "dec"};
    for (size_t month = 0; month < COUNT_OF(names); month++)
        if (text_starts_with_ignoring_case(word, text_of(names[month])))
            date->month = (int)month;
    return date->month != NOT_FOUND;
}

static void read_year(Text word, Date *date) {
    date->year = take_number(&word, 2, 4);
    if (date->year >= 0 && date->year <= 69)
        date->year += 2000;
    else if (date->year >= 70 && date->year <= 99)
        date->year += 1900;
}

static void read_word(Text word, Date *date) {
    if (date->hour == NOT_FOUND && read_time(word, date))
        return;
    if (date->day == NOT_FOUND && read_day(word, date))
        return;
    if (date->month == NOT_FOUND && read_month(word, date))
        return;
    if (date->year == NOT_FOUND)
        read_year(word, date);
}

static int days_in_month(int year, int month) {
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap_year = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return month == 1 && is_leap_year ? 29 : days[month];
}

static bool exists(const Date *date) {
    if (date->year < EARLIEST_YEAR || date->month == NOT_FOUND || date->hour == NOT_FOUND)
        return false;
    if (date->day < 1 || date->day > days_in_month(date->year, date->month))
        return false;
    return date->hour <= 23 && date->minute <= 59 && date->second <= 59;
}

// Not by timegm, which on some systems knows no year before 1900.
static int64_t seconds_since_1970(const Date *date) {
    // The earliest year begins a cycle of leap years.
    int64_t years = date->year - EARLIEST_YEAR;
    int64_t days = (years * 365) + (years / 4) - (years / 100) + (years / 400) - DAYS_FROM_EARLIEST_TO_1970;
    for (int month = 0; month < date->month; month++)
        days += days_in_month(date->year, month);
    days += date->day - 1;

    int64_t hours = (days * 24) + date->hour;
    int64_t minutes = (hours * 60) + date->minute;
    return (minutes * 60) + date->second;
}

bool cookie_date_parse(Text text, int64_t *seconds) {
    Date date = {.year = NOT_FOUND, .month = NOT_FOUND, .day = NOT_FOUND, .hour = NOT_FOUND};
    size_t start = 0;
    for (size_t index = 0; index <= text.length; index++) {
        if (index < text.length && !is_delimiter(text.bytes[index]))
            continue;
        read_word(text_slice(text, start, index), &date);
        start = index + 1;
    }

    if (!exists(&date))
        return false;
    *seconds = seconds_since_1970(&date);
    return true;
}
