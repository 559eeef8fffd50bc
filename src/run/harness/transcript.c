#include "run/harness/transcript.h"

#include "base/file.h"
#include "run/harness/colours.h"
#include "system/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

// Returns the number of bytes read, which is 0 if there were none. The caller holds the lock.
static size_t transcript_read(Transcript *transcript) {
    if (transcript->length == sizeof(transcript->tail)) {
        memcpy(transcript->tail, transcript->tail + TRANSCRIPT_TAIL_SIZE, TRANSCRIPT_TAIL_SIZE);
        transcript->length = TRANSCRIPT_TAIL_SIZE;
        transcript->cut = true;
    }
    char *end = transcript->tail + transcript->length;
    ssize_t count = read(transcript->source, end, sizeof(transcript->tail) - transcript->length);
    if (count <= 0)
        return 0;
    transcript->length += (size_t)count;
    transcript->total += (size_t)count;
    if (transcript->observe)
        transcript->observe(transcript->observer, (Text){end, (size_t)count});

    bool logging = transcript->log >= 0 && transcript->log_failure == 0;
    if (logging && !descriptor_write(transcript->log, (Text){end, (size_t)count}))
        transcript->log_failure = errno;
    return (size_t)count;
}

// A service may write for ever, so this reads only what is in the pipe now. The caller holds the lock.
static void transcript_read_waiting(Transcript *transcript) {
    int waiting = 0;
    ioctl(transcript->source, FIONREAD, &waiting);
    for (size_t count = 1; waiting > 0 && count > 0; waiting -= (int)count)
        count = transcript_read(transcript);
}

void transcript_catch_up(Transcript *transcript) {
    pthread_mutex_lock(&transcript->lock);
    transcript_read_waiting(transcript);
    pthread_mutex_unlock(&transcript->lock);
}

static void *transcript_main(void *argument) {
    Transcript *transcript = argument;
    struct pollfd watched[] = {
        {.fd = transcript->source, .events = POLLIN},
        {.fd = transcript->closing.wait_descriptor, .events = POLLIN},
    };
    for (bool closing = false; !closing;) {
        poll(watched, COUNT_OF(watched), -1);
        closing = atomic_load(&transcript->closing.raised);
        transcript_catch_up(transcript);
    }
    return NULL;
}

static bool open_log(Transcript *transcript, const char *path, Buffer *error) {
    size_t start = error->length;
    buffer_printf(error, "cannot write its log to %s: ", path);
    Text directory = path_directory(text_of(path));
    if (directory.length > 0 && !directory_create(directory, error))
        return false;
    transcript->log = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (transcript->log < 0)
        return fail_with_errno(error, errno);
    buffer_truncate(error, start);
    return true;
}

// Both return 0 or an errno value.
static int start_thread(Transcript *transcript) {
    if (!interrupt_open(&transcript->closing))
        return errno;
    transcript->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    int cause = pthread_create(&transcript->thread, NULL, transcript_main, transcript);
    if (cause != 0)
        interrupt_close(&transcript->closing);
    return cause;
}

static int start_reading(Transcript *transcript) {
    int ends[2];
    if (!pipe_open(ends))
        return errno;
    transcript->source = ends[0];
    transcript->input = ends[1];
    int cause = start_thread(transcript);
    if (cause != 0) {
        close(ends[0]);
        close(ends[1]);
    }
    return cause;
}

bool transcript_open(Transcript *transcript, const char *log_path, Buffer *error) {
    transcript->log = -1;
    if (log_path && !open_log(transcript, log_path, error))
        return false;
    int cause = start_reading(transcript);
    if (cause == 0)
        return true;
    if (transcript->log >= 0)
        close(transcript->log);
    buffer_add_string(error, "cannot be listened to: ");
    return fail_with_errno(error, cause);
}

void transcript_close(Transcript *transcript) {
    interrupt_raise(&transcript->closing);
    pthread_join(transcript->thread, NULL);
    pthread_mutex_destroy(&transcript->lock);
    interrupt_close(&transcript->closing);
    transcript->length = remove_colours(transcript->tail, transcript->length);
    close(transcript->source);
    close(transcript->input);
    if (transcript->log >= 0 && close(transcript->log) != 0 && transcript->log_failure == 0)
        transcript->log_failure = errno;
}

Text transcript_tail(const Transcript *transcript) {
    Text tail = {transcript->tail, transcript->length};
    if (!transcript->cut)
        return tail;
    Text older = text_slice(tail, 0, tail.length / 2);
    size_t line_break = text_find(older, TEXT("\n"));
    return text_slice(tail, line_break == TEXT_NOT_FOUND ? older.length : line_break + 1, tail.length);
}

TranscriptMark transcript_mark(const Transcript *transcript) {
    return atomic_load_explicit(&transcript->total, memory_order_relaxed);
}

static bool begins_line(const Transcript *transcript, size_t offset) {
    return offset > 0 ? transcript->tail[offset - 1] == '\n' : !transcript->cut;
}

static Text recent_lines(const Transcript *transcript, TranscriptMark mark) {
    uint64_t since_mark = transcript->total - mark;
    size_t earliest = since_mark < transcript->length ? transcript->length - (size_t)since_mark : 0;

    size_t end = transcript->length;
    while (end > earliest && !begins_line(transcript, end))
        end--;
    if (end - earliest > TRANSCRIPT_RECENT_SIZE)
        earliest = end - TRANSCRIPT_RECENT_SIZE;

    size_t start = end;
    int line_count = 0;
    for (size_t offset = end; offset > earliest && line_count < TRANSCRIPT_RECENT_LINES;) {
        offset--;
        if (begins_line(transcript, offset)) {
            start = offset;
            line_count++;
        }
    }
    return (Text){transcript->tail + start, end - start};
}

void transcript_since(Transcript *transcript, TranscriptMark mark, Buffer *lines) {
    size_t start = lines->length;
    pthread_mutex_lock(&transcript->lock);
    transcript_read_waiting(transcript);
    buffer_add(lines, recent_lines(transcript, mark));
    pthread_mutex_unlock(&transcript->lock);
    if (lines->length > start)
        buffer_truncate(lines, start + remove_colours(lines->bytes + start, lines->length - start));
}
