// A spreadsheet separates cells by `,`, `;` or a tab, as its locale says, and people put titles above the
// header:
//
//     Prices, March;          a title: a row with one filled cell
//     ;                       an empty row
//     name;price              the header: the first row with several
//     tea;1,50
//
// Nothing in the file says which is which, unless its first line is `sep=;`. So the file is read once with
// each separator, and each reading makes a Guess. A guess is *plausible* if it finds a header, and the next
// row has several cells too. Of the plausible ones the earliest header wins, since a later one would take the
// true header for a title. Above, `,` finds its header on the first line, but that is not plausible.
//
// With no plausible guess the file has one column, or a fault that reading it will bring out. Whenever the
// choice could go either way, the file is refused, with the way to settle it.
#include "data/csv_layout.h"

#include <ctype.h>

static const char separators[] = ",;\t|";

typedef struct {
    char separator;
    uint32_t header_line; // 0 if the guess is not plausible
    bool fits;            // every row below the header has as many cells
    bool splits_first_row;
    uint32_t doubtful_line; // of a row that could be a title or the header; or 0
} Guess;

bool csv_fail_row(const RowReader *reader, Buffer *error) {
    if (reader->is_out_of_memory)
        return fail_out_of_memory(error);
    return fail_with(error, "line %u: %s", reader->line, reader->problem);
}

static bool is_letter(char byte) {
    return isalpha((unsigned char)byte) || byte == '_' || (unsigned char)byte >= 0x80;
}

static bool is_one_word(Text text) {
    for (size_t index = 0; index < text.length; index++)
        if (!is_letter(text.bytes[index]) && !isdigit((unsigned char)text.bytes[index]))
            return false;
    return text.length > 0 && is_letter(text.bytes[0]);
}

// As `zip` and `orderId` are, and the words of a title seldom are.
static bool is_like_variable(Text text) {
    return is_one_word(text) && islower((unsigned char)text.bytes[0]);
}

static bool begins_like_heading(Text text) {
    return is_letter(text.bytes[0]) || text.bytes[0] == '#';
}

// The number of the row's filled cells that pass the test.
static size_t count_cells(const RowReader *row, bool (*passes)(Text text)) {
    size_t count = 0;
    for (size_t index = 0; index < row->cells.count; index++) {
        Text text = cell_trimmed(row->cells.items[index]);
        if (text.length > 0 && passes(text))
            count++;
    }
    return count;
}

static bool all_cells(const RowReader *row, bool (*passes)(Text text)) {
    return count_cells(row, passes) == row->filled_count;
}

// Moves past the titles. False if no row soon after has several filled cells.
static bool skip_titles(RowReader *reader, Guess *guess) {
    uint32_t first_line = reader->line;
    bool begins_with_variable = all_cells(reader, is_like_variable);

    size_t title_count = 0;
    for (; reader->filled_count < 2; title_count++)
        if (title_count == CSV_TITLE_LIMIT || !row_reader_next(reader))
            return false;
    if (title_count == 0)
        return true;

    // Otherwise this is a file of one column, and a value that happens to hold the separator.
    bool is_like_header = all_cells(reader, begins_like_heading) && count_cells(reader, is_one_word) > 0;
    if (begins_with_variable && !reader->follows_gap && !all_cells(reader, is_like_variable))
        guess->doubtful_line = first_line;
    return is_like_header;
}

static void examine(RowReader *reader, Guess *guess) {
    if (!row_reader_next(reader))
        return;
    guess->splits_first_row = reader->cells.count > 1;
    if (!skip_titles(reader, guess))
        return;

    uint32_t header_line = reader->line;
    size_t column_count = reader->cells.count;
    bool has_variables = all_cells(reader, is_like_variable);
    bool has_rows = row_reader_next(reader);
    if (has_rows && reader->cells.count < 2)
        return;
    if (!has_rows && reader->problem)
        return;
    guess->header_line = header_line;

    // A title of several cells gives itself away by the gap below it, and by the better header that follows.
    if (has_rows && !has_variables && reader->follows_gap && all_cells(reader, is_like_variable))
        guess->doubtful_line = header_line;

    while (has_rows && reader->cells.count == column_count)
        has_rows = row_reader_next(reader);
    guess->fits = !has_rows && !reader->problem;
}

// `start` has read nothing yet. It is told if memory runs out.
static Guess make_guess(RowReader *start, char separator) {
    RowReader reader = {start->rest, separator, start->next_line};
    Guess guess = {separator};
    examine(&reader, &guess);

    if (reader.is_out_of_memory)
        start->is_out_of_memory = true;
    row_reader_free(&reader);
    return guess;
}

static int prefer_true(bool left, bool right) {
    if (left == right)
        return 0;
    return left ? 1 : -1;
}

// Positive if `left` is the better guess, and 0 if there is nothing between them.
static int compare_guesses(const Guess *left, const Guess *right) {
    bool is_left_plausible = left->header_line > 0;
    bool is_right_plausible = right->header_line > 0;
    if (is_left_plausible != is_right_plausible)
        return prefer_true(is_left_plausible, is_right_plausible);
    if (!is_left_plausible)
        return prefer_true(left->splits_first_row, right->splits_first_row);
    if (left->header_line != right->header_line)
        return left->header_line < right->header_line ? 1 : -1;
    return prefer_true(left->fits, right->fits);
}

static const char *separator_name(char separator) {
    static const char *const names[] = {"`,`", "`;`", "tabs", "`|`"};
    return names[strchr(separators, separator) - separators];
}

static bool choose_separator(RowReader *start, char usual, Guess *best, Buffer *error) {
    *best = make_guess(start, usual);
    char rival = '\0';
    for (const char *separator = separators; *separator; separator++) {
        if (*separator == usual)
            continue;
        Guess guess = make_guess(start, *separator);
        int order = compare_guesses(&guess, best);
        if (order > 0) {
            *best = guess;
            rival = '\0';
        } else if (order == 0 && guess.fits) {
            rival = *separator;
        }
    }

    // A tab is never there by chance.
    if (!rival || best->separator == '\t')
        return true;
    return fail_with(
        error,
        "line %u: the cells could be separated by %s or by %s; say which in a first line such as `sep=%c`",
        best->header_line, separator_name(best->separator), separator_name(rival), best->separator);
}

// Takes Excel's `sep=;` line off the text, and returns its separator; else NUL. The line may be quoted, and
// padded with separators.
static char take_declared_separator(RowReader *start) {
    Text rest = start->rest;
    Text line = {0};
    (void)text_split(&rest, '\n', &line);
    if (text_starts_with(line, TEXT("\"")))
        line = text_slice(line, 1, line.length);

    Text opening = TEXT("sep=");
    if (line.length <= opening.length || !text_starts_with_ignoring_case(line, opening))
        return '\0';
    char separator = line.bytes[opening.length];
    if (separator == '"' || !(ispunct((unsigned char)separator) || separator == '\t'))
        return '\0';

    start->rest = rest.bytes ? rest : TEXT("");
    start->next_line++;
    return separator;
}

static bool fail_doubtful(uint32_t line, Buffer *error) {
    return fail_with(error,
                     "line %u could be a title or the header; remove a title, and put a value that holds a "
                     "separator in quotes",
                     line);
}

// With one column, a title has the shape of any other row. It is known by being no variable's name, and by
// the gap between it and one that is. The reader is at the first row.
static bool find_lone_heading(RowReader *reader, Buffer *error) {
    uint32_t first_line = reader->line;
    if (!all_cells(reader, is_one_word)) {
        for (size_t count = 0; count < CSV_TITLE_LIMIT && row_reader_next(reader); count++) {
            if (reader->follows_gap && reader->filled_count == 1 && all_cells(reader, is_like_variable))
                return true;
        }
        return fail_with(error,
                         "line %u is no variable's name, and no header was found below it; remove what "
                         "stands above the header",
                         first_line);
    }

    // A title of one word could as well be the heading.
    RowReader below = {reader->rest, reader->separator, reader->next_line};
    bool has_better_header =
        row_reader_next(&below) && below.filled_count > 0 && all_cells(&below, is_like_variable);
    bool is_like_title = below.follows_gap && !all_cells(reader, is_like_variable);
    row_reader_free(&below);
    if (has_better_header && is_like_title)
        return fail_doubtful(first_line, error);
    return true;
}

bool csv_find_header(RowReader *reader, Text source, char usual, Buffer *error) {
    *reader = (RowReader){source, usual, 1};
    Guess guess;
    char declared = take_declared_separator(reader);
    if (declared)
        guess = make_guess(reader, declared);
    else if (!choose_separator(reader, usual, &guess, error))
        return false;

    if (reader->is_out_of_memory)
        return fail_out_of_memory(error);
    if (guess.header_line > 0 && guess.doubtful_line > 0)
        return fail_doubtful(guess.doubtful_line, error);

    reader->separator = guess.separator;
    do {
        if (row_reader_next(reader))
            continue;
        if (reader->problem || reader->is_out_of_memory)
            return csv_fail_row(reader, error);
        return fail_with(error, "line 1: the file has no header row");
    } while (reader->line < guess.header_line);
    return reader->filled_count > 1 || find_lone_heading(reader, error);
}
