#include "secrets/learning.h"

#include "secrets/assignments.h"
#include "secrets/escapes.h"
#include "secrets/names.h"
#include "wire/message.h"

typedef struct {
    Secrets *secrets;
    bool failed;
} Learning;

static bool learn_unescaped(Secrets *secrets, Text escaped, NamedValue field) {
    if (!field.escapes || !text_has_byte(escaped, field.escapes))
        return secrets_add_inferred(secrets, field.name, escaped);
    Buffer real = {0};
    buffer_add_unescaped(&real, escaped, field.escapes);
    bool learnt = !real.failed && secrets_add_inferred(secrets, field.name, buffer_text(&real));
    buffer_free(&real);
    return learnt;
}

// The real value is the one that scripts see. A search undoes escapes, so it finds the written one too. A `+`
// is a space in a form but not in a cookie, so both are learnt.
static bool learn_value(Secrets *secrets, Text written, NamedValue field) {
    if (!learn_unescaped(secrets, written, field))
        return false;
    if (field.escapes != '%' || !text_has_byte(written, '+'))
        return true;
    Buffer spaced = {0};
    for (size_t index = 0; index < written.length; index++)
        buffer_add_byte(&spaced, written.bytes[index] == '+' ? ' ' : written.bytes[index]);
    bool learnt = !spaced.failed && learn_unescaped(secrets, buffer_text(&spaced), field);
    buffer_free(&spaced);
    return learnt;
}

static void learn_field(void *context, Text text, NamedValue field) {
    Learning *learning = context;
    Text written = text_slice(text, field.value.start, field.value.end);
    if (!field.is_loose && !learn_value(learning->secrets, written, field))
        learning->failed = true;
}

static void scan_reading(const void *scan, Text text, Spans *unused) {
    (void)unused;
    if (text_may_have_fields(text))
        fields_scan_text(scan, text);
}

static bool may_hold_secret(Text text) {
    return text.length > 0 && (text_may_have_escapes(text) || text_may_have_fields(text));
}

bool secrets_learn_text(Secrets *secrets, Text text, TextKind kind) {
    if (!may_hold_secret(text))
        return true;
    Learning learning = {secrets};
    Spans none = {0};
    search_under_escapes(text, scan_reading, &(FieldScan){secrets, kind, learn_field, &learning}, &none);
    return !learning.failed && !none.failed;
}

bool secrets_learn_headers(Secrets *secrets, Headers headers) {
    Learning learning = {secrets};
    FieldScan scan = {secrets, TEXT_DATA, learn_field, &learning};
    for (size_t index = 0; index < headers.count && !learning.failed; index++) {
        Text value = headers.items[index].value;
        fields_scan_header(&scan, headers.items[index]);
        // A URL in a header, as in `location` or `link`, has a query or a password.
        bool may_hold_url = text_has_byte(value, '=') || text_has_byte(value, '@');
        if (may_hold_url && !header_is_cookie(headers.items[index].name) &&
            !secrets_learn_text(secrets, value, TEXT_DATA))
            return false;
    }
    return !learning.failed;
}

bool secrets_learn_source(Secrets *secrets, Text line) {
    Learning learning = {secrets};
    assignments_scan_text(&(FieldScan){secrets, TEXT_SOURCE, learn_field, &learning}, line);
    return !learning.failed;
}

static bool is_control(char byte) {
    return (unsigned char)byte < ' ' && byte != '\t' && byte != '\r' && byte != '\n';
}

// Binary data is full of what looks like an escape, and undoing them all would take many passes. So it is
// searched once as it is, and under escapes one run of text at a time, most of which have none.
static bool learn_binary(Secrets *secrets, Text body, TextKind kind) {
    Learning learning = {secrets};
    scan_reading(&(FieldScan){secrets, kind, learn_field, &learning}, body, NULL);

    size_t start = 0;
    for (size_t end = 0; end <= body.length && !learning.failed; end++) {
        if (end < body.length && !is_control(body.bytes[end]))
            continue;
        Text run = text_slice(body, start, end);
        if (text_may_have_escapes(run))
            learning.failed = !secrets_learn_text(secrets, run, kind);
        start = end + 1;
    }
    return !learning.failed;
}

// A body that is neither JSON nor markup may be a file of settings, in YAML or as `.env` has them.
static bool learn_body_text(Secrets *secrets, Text body, TextKind kind) {
    bool is_binary = text_has_byte(body, '\0');
    bool learnt = is_binary ? learn_binary(secrets, body, kind) : secrets_learn_text(secrets, body, kind);
    if (!learnt)
        return false;
    Text trimmed = text_trim(body);
    Learning learning = {secrets};
    if (!text_starts_with(trimmed, TEXT("{")) && !text_starts_with(trimmed, TEXT("<")))
        settings_scan_text(&(FieldScan){secrets, kind, learn_field, &learning}, body);
    return !learning.failed;
}

TextKind text_kind_of_body(int status) {
    return status / 100 == 4 ? TEXT_REFUSAL : TEXT_DATA;
}

Text message_text(const Message *message, Buffer *storage) {
    // The body is only read.
    HttpResponse borrowed = {.headers = message->headers,
                             .body = {(char *)message->body.bytes, message->body.length}};
    Text text = TEXT("");
    if (!http_response_text(&borrowed, &(Deadline){0}, storage, &text))
        storage->failed = true;
    return text;
}

bool secrets_learn_body(Secrets *secrets, const Message *message, int status) {
    // A charset leaves ASCII as it is, but for UTF-16 and UTF-32, which put a NUL beside it, and ISO-2022-JP,
    // which has escape sequences. Without those the bytes tell whether decoding is worth it.
    Text bytes = message->body;
    if (!may_hold_secret(bytes) && !text_has_byte(bytes, '\0') && !text_has_byte(bytes, '\x1B'))
        return true;
    // With no charset to undo, decoding binary data would only make a larger copy of it.
    const Header *type = headers_find(message->headers, TEXT("content-type"));
    bool has_charset = type && header_parameter(type->value, TEXT("charset")).length > 0;
    bool is_decoded = has_charset || !text_has_byte(bytes, '\0');

    Buffer storage = {0};
    Text text = is_decoded ? message_text(message, &storage) : bytes;
    bool learnt = !storage.failed && learn_body_text(secrets, text, text_kind_of_body(status));
    buffer_free(&storage);
    return learnt;
}

static bool learn_redirect(Secrets *secrets, const Redirect *hop) {
    Message message = {hop->headers};
    Buffer storage = {0};
    redirect_decode_body(hop, &storage, &message.body);
    bool learnt = !storage.failed && secrets_learn_headers(secrets, hop->headers) &&
                  secrets_learn_body(secrets, &message, hop->status);
    buffer_free(&storage);
    return learnt;
}

bool secrets_learn_exchange(Secrets *secrets, const Exchange *exchange) {
    for (size_t index = 0; index < exchange->hop_count; index++)
        if (!learn_redirect(secrets, &exchange->hops[index]))
            return false;
    return secrets_learn_text(secrets, exchange->url, TEXT_DATA) &&
           secrets_learn_headers(secrets, exchange->request.headers) &&
           learn_body_text(secrets, exchange->request.body, TEXT_DATA) &&
           secrets_learn_headers(secrets, exchange->response.headers);
}

typedef struct {
    Text log;
    Arena arena;
    LIST(Text) found;
} LogSearch;

// This runs under the lock that adding a secret takes, so the values are only copied here.
static bool keep_if_logged(void *context, Text value) {
    LogSearch *search = context;
    if (text_find(search->log, value) == TEXT_NOT_FOUND)
        return true;
    Text copy = arena_text(&search->arena, value);
    return copy.bytes && LIST_PUSH(&search->found, copy);
}

bool secrets_learn_from_others(Secrets *secrets, RecentSecrets *recent, Text log) {
    LogSearch search = {log};
    bool learnt = recent_secrets_offer(recent, keep_if_logged, &search);
    for (size_t index = 0; learnt && index < search.found.count; index++)
        learnt = secrets_add(secrets, search.found.items[index]);
    LIST_FREE(&search.found);
    arena_free(&search.arena);
    return learnt;
}
