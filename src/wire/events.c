#include "wire/events.h"

#include "base/utf8.h"

StreamReader stream_reader_start(size_t limit) {
    Buffer empty = {.limit = limit};
    return (StreamReader){.input = empty, .name = empty, .data = empty, .id = empty};
}

void stream_reader_free(StreamReader *reader) {
    buffer_free(&reader->input);
    buffer_free(&reader->name);
    buffer_free(&reader->data);
    buffer_free(&reader->id);
}

bool stream_reader_failed(const StreamReader *reader) {
    return reader->input.failed || reader->name.failed || reader->data.failed || reader->id.failed;
}

void stream_reader_feed(StreamReader *reader, Text piece) {
    Buffer *input = &reader->input;
    if (reader->start) {
        memmove(input->bytes, input->bytes + reader->start, input->length - reader->start);
        buffer_truncate(input, input->length - reader->start);
        reader->scanned -= reader->start;
        reader->start = 0;
    }
    buffer_add(input, piece);
    reader->ended = piece.length == 0;
}

// Takes the line that ends at `scanned`.
static Text take_line(StreamReader *reader) {
    Text line = text_slice(buffer_text(&reader->input), reader->start, reader->scanned);
    if (reader->scanned < reader->input.length)
        reader->scanned++;
    reader->start = reader->scanned;
    if (!reader->past_first_line)
        line = utf8_without_byte_order_mark(line);
    reader->past_first_line = true;
    return line;
}

bool stream_reader_line(StreamReader *reader, Text *line) {
    Text input = buffer_text(&reader->input);
    const char *end = memchr(input.bytes + reader->scanned, '\n', input.length - reader->scanned);
    reader->scanned = end ? (size_t)(end - input.bytes) : input.length;
    if (!end && !(reader->ended && reader->start < input.length))
        return false;
    *line = take_line(reader);
    if (text_ends_with(*line, TEXT("\r")))
        line->length--;
    return !stream_reader_failed(reader);
}

// In an event stream a lone CR ends a line too.
static bool next_field_line(StreamReader *reader, Text *line) {
    Text input = buffer_text(&reader->input);
    if (reader->after_return && reader->start < input.length) {
        if (input.bytes[reader->start] == '\n')
            reader->start++;
        reader->scanned = reader->start;
        reader->after_return = false;
    }
    for (; reader->scanned < input.length; reader->scanned++) {
        char byte = input.bytes[reader->scanned];
        if (byte == '\n' || byte == '\r') {
            reader->after_return = byte == '\r';
            *line = take_line(reader);
            return true;
        }
    }
    return false;
}

static void replace(Buffer *buffer, Text text) {
    buffer_truncate(buffer, 0);
    buffer_add(buffer, text);
}

static void read_field(StreamReader *reader, Text value) {
    Text name;
    text_split(&value, ':', &name);
    if (text_starts_with(value, TEXT(" ")))
        value = text_slice(value, 1, value.length);
    if (text_is(name, "data")) {
        buffer_add(&reader->data, value);
        buffer_add_byte(&reader->data, '\n');
    } else if (text_is(name, "event")) {
        replace(&reader->name, value);
    } else if (text_is(name, "id") && text_find(value, TEXT("\0")) == TEXT_NOT_FOUND) {
        replace(&reader->id, value);
    }
}

static void forget_event(StreamReader *reader) {
    buffer_truncate(&reader->name, 0);
    buffer_truncate(&reader->data, 0);
    reader->dispatched = false;
}

bool stream_reader_event(StreamReader *reader, ServerEvent *event) {
    if (reader->dispatched)
        forget_event(reader);
    Text line;
    while (!stream_reader_failed(reader) && next_field_line(reader, &line)) {
        if (line.length) {
            read_field(reader, line);
        } else if (reader->data.length == 0) {
            forget_event(reader);
        } else {
            event->name = reader->name.length ? buffer_text(&reader->name) : TEXT("message");
            event->data = (Text){reader->data.bytes, reader->data.length - 1};
            event->id = buffer_text(&reader->id);
            reader->dispatched = true;
            return true;
        }
    }
    return false;
}
