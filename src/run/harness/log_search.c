#include "run/harness/log_search.h"

#include "base/utf8.h"
#include "run/harness/colours.h"

#define SEARCH_MEMORY ((size_t)64 << 20)

bool log_search_open(LogSearch *search, Text expression, Deadline deadline, Buffer *error) {
    search->heap = (Heap){.limit = SEARCH_MEMORY};
    search->regex = regex_compile(&search->heap, expression, error);
    search->heap.deadline = deadline;
    if (!search->regex && search->heap.fault != FAULT_NONE)
        return fail_out_of_memory(error);
    return search->regex != NULL;
}

void log_search_close(LogSearch *search) {
    regex_free(search->regex);
    search->regex = NULL;
    heap_free_all(&search->heap);
    buffer_free(&search->line);
    buffer_free(&search->error);
}

// `line` may hold any bytes.
static void search_text(LogSearch *search, const Buffer *line) {
    Text text = buffer_text(line);
    if (text_ends_with(text, TEXT("\r")))
        text.length--;
    Buffer repaired = {.failed = line->failed};
    buffer_add_repaired(&repaired, text);

    bool found = false;
    if (repaired.failed ||
        !regex_matches(search->regex, &search->heap, buffer_text(&repaired), &found, &search->error))
        search->status = LOG_SEARCH_FAILED;
    else if (found)
        search->status = LOG_FOUND;
    buffer_free(&repaired);
}

// An expression is written for the words that a terminal shows, so a coloured line gets a second try.
static void search_line(LogSearch *search) {
    Text line = buffer_text(&search->line);
    search_text(search, &search->line);
    if (search->status != LOG_SEARCHING || text_find(line, TEXT("\033[")) == TEXT_NOT_FOUND)
        return;

    Buffer plain = {0};
    buffer_add(&plain, line);
    buffer_truncate(&plain, remove_colours(plain.bytes, plain.length));
    search_text(search, &plain);
    buffer_free(&plain);
}

// An unfinished line is searched too, since a service may not end its last one until it has more to say.
void log_search_feed(void *context, Text output) {
    LogSearch *search = context;
    while (output.length > 0 && search->status == LOG_SEARCHING) {
        Text fitting = text_slice(output, 0, LOG_SEARCH_LINE_LIMIT - search->line.length);
        size_t line_break = text_find(fitting, TEXT("\n"));
        bool ends_line = line_break != TEXT_NOT_FOUND;

        buffer_add(&search->line, text_slice(fitting, 0, line_break));
        search_line(search);

        if (ends_line || search->line.length == LOG_SEARCH_LINE_LIMIT)
            buffer_clear(&search->line);
        size_t taken = ends_line ? line_break + 1 : fitting.length;
        output = text_slice(output, taken, output.length);
    }
}
