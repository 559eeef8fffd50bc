#include "session/shown_exchange.h"

#include "base/utf8.h"
#include "secrets/excerpt.h"
#include "secrets/learning.h"
#include "wire/curl_command.h"

enum {
    HEADER_LIMIT = 200,
    LINE_BYTES = 8 << 10,
};

static Text keep_line(Showing *showing) {
    showing_cut(showing, LINE_BYTES, ELLIPSIS);
    return showing_keep(showing);
}

static Text show_line(Showing *showing, Text text, TextKind kind) {
    secrets_mask(showing->secrets, text, kind, &showing->piece);
    return keep_line(showing);
}

static Headers show_headers(Showing *showing, Headers headers) {
    size_t count = headers.count < HEADER_LIMIT ? headers.count : HEADER_LIMIT;
    Header *items = ARENA_NEW(showing->arena, Header, count + 1);
    if (!items)
        return (Headers){0};
    for (size_t index = 0; index < count; index++) {
        items[index].name = show_line(showing, headers.items[index].name, TEXT_SOURCE);
        secrets_mask_header(showing->secrets, headers.items[index], &showing->piece);
        items[index].value = keep_line(showing);
    }
    if (count == headers.count)
        return (Headers){items, count};
    buffer_printf(&showing->piece, "%zu more", headers.count - count);
    items[count] = (Header){TEXT(ELLIPSIS), showing_keep(showing)};
    return (Headers){items, count + 1};
}

static void add_text_body(Showing *showing, const Message *message, Text text, TextKind kind) {
    if (message->body.length == message->body_size) {
        secrets_mask(showing->secrets, text, kind, &showing->piece);
        return;
    }
    // Only the start of the body was kept, and its last bytes may be the unrecognisable start of a secret.
    size_t doubtful = secrets_reach(showing->secrets);
    size_t end = utf8_character_start(text, text.length > doubtful ? text.length - doubtful : 0);
    secrets_mask_part(showing->secrets, text, kind, (Span){0, end}, &showing->piece);
    buffer_printf(&showing->piece, ELLIPSIS " (%zu bytes total)", message->body_size);
}

static Text show_body(Showing *showing, const Message *message, TextKind kind) {
    if (message->body_size == 0)
        return TEXT("");
    Buffer storage = {0};
    Text text = message_text(message, &storage);
    showing->piece.failed |= storage.failed;
    if (text_is_binary(text))
        buffer_printf(&showing->piece, "(%zu byte%s of binary data)", message->body_size,
                      message->body_size == 1 ? "" : "s");
    else
        add_text_body(showing, message, text, kind);
    buffer_free(&storage);
    return showing_keep(showing);
}

static Message show_message(Showing *showing, const Message *message, TextKind kind) {
    Message shown = {.body_size = message->body_size};
    shown.headers = show_headers(showing, message->headers);
    shown.body = show_body(showing, message, kind);
    return shown;
}

static void show_redirects(Showing *showing, const Exchange *exchange, ShownExchange *shown) {
    if (exchange->hop_count == 0)
        return;
    shown->redirects = ARENA_NEW(showing->arena, ShownRedirect, exchange->hop_count);
    for (size_t index = 0; shown->redirects && index < exchange->hop_count; index++) {
        Redirect hop = exchange->hops[index];
        // A Digest challenge is a hop too, but to the same place.
        if (hop.status / 100 == 3)
            shown->redirects[shown->redirect_count++] =
                (ShownRedirect){hop.status, show_line(showing, hop.target, TEXT_DATA)};
    }
}

// The curl command is built from a copy of the request that is masked, but neither cut nor made into text.
typedef struct {
    Secrets *secrets;
    Arena arena;
    Buffer piece;
    bool changed; // masking hid something
} Copying;

// Keeps the piece, which is what masking made of `original`.
static Text keep_copy(Copying *copying, Text original) {
    Text piece = buffer_text(&copying->piece);
    Text copy = original;
    if (!text_equals(piece, original)) {
        copying->changed = true;
        copy = arena_text(&copying->arena, piece);
    }
    copying->arena.failed |= copying->piece.failed;
    buffer_clear(&copying->piece);
    return copy;
}

static Text copy_text(Copying *copying, Text text, TextKind kind) {
    secrets_mask(copying->secrets, text, kind, &copying->piece);
    return keep_copy(copying, text);
}

static Headers copy_headers(Copying *copying, Headers headers) {
    Header *items = ARENA_NEW(&copying->arena, Header, headers.count + 1);
    for (size_t index = 0; items && index < headers.count; index++) {
        Header header = {headers.items[index].name, text_trim(headers.items[index].value)};
        items[index].name = copy_text(copying, header.name, TEXT_SOURCE);
        secrets_mask_header(copying->secrets, header, &copying->piece);
        items[index].value = keep_copy(copying, header.value);
    }
    return (Headers){items, headers.count};
}

// The value of `--user` is "name:password", and that of `--header` is "name:value".
static Text copy_option(Copying *copying, Text previous, Text option) {
    bool is_login = text_is(previous, "--user");
    size_t colon = text_find(option, TEXT(":"));
    if (colon == TEXT_NOT_FOUND || (!is_login && !text_is(previous, "--header")))
        return text_starts_with(option, TEXT("--")) ? option : copy_text(copying, option, TEXT_DATA);

    Text name = is_login ? TEXT("password") : text_slice(option, 0, colon);
    secrets_mask(copying->secrets, text_slice(option, 0, colon + 1), TEXT_SOURCE, &copying->piece);
    secrets_mask_header(copying->secrets, (Header){name, text_slice(option, colon + 1, option.length)},
                        &copying->piece);
    return keep_copy(copying, option);
}

// `masked` has its URL already.
static void copy_options(Copying *copying, const Exchange *exchange, Exchange *masked) {
    bool url_is_masked = !text_equals(masked->url, exchange->url);
    Text *options = ARENA_NEW(&copying->arena, Text, exchange->curl_option_count + 1);
    masked->curl_options = options;
    masked->curl_option_count = 0;
    for (size_t index = 0; options && index < exchange->curl_option_count; index++) {
        Text option = exchange->curl_options[index];
        Text previous = index > 0 ? exchange->curl_options[index - 1] : TEXT("");
        // This one repeats a part of the URL, and a part of a secret is not recognised.
        bool is_target = text_is(option, "--request-target") || text_is(previous, "--request-target");
        if (!is_target || !url_is_masked)
            options[masked->curl_option_count++] = copy_option(copying, previous, option);
    }
}

static void show_curl_command(Showing *showing, const Exchange *exchange, ShownExchange *shown) {
    Copying copying = {showing->secrets};
    Exchange masked = *exchange;
    masked.method = copy_text(&copying, exchange->method, TEXT_SOURCE);
    masked.url = copy_text(&copying, exchange->url, TEXT_DATA);
    masked.request.headers = copy_headers(&copying, exchange->request.headers);
    copy_options(&copying, exchange, &masked);
    bool head_is_masked = copying.changed;

    const Message *request = &exchange->request;
    if (request->body.length > 0 && request->body.length == request->body_size) {
        masked.request.body = copy_text(&copying, request->body, TEXT_DATA);
        masked.request.body_size = masked.request.body.length;
    }
    showing->arena->failed |= copying.arena.failed;
    if (!copying.arena.failed) {
        bool has_body = buffer_add_curl_command(&showing->piece, &masked, request->body_size);
        shown->curl = showing_keep(showing);
        shown->curl_masked = has_body ? copying.changed : head_is_masked;
    }
    arena_free(&copying.arena);
    buffer_free(&copying.piece);
}

ShownExchange show_exchange(Showing *showing, const Exchange *exchange) {
    ShownExchange shown = {.number = exchange->number,
                           .status = exchange->status,
                           .duration_ms = exchange->duration_ms,
                           .detailed = true};
    shown.method = show_line(showing, exchange->method, TEXT_SOURCE);
    shown.url = show_line(showing, exchange->url, TEXT_DATA);
    if (exchange->error.length)
        shown.error = show_line(showing, exchange->error, TEXT_PROSE);
    show_redirects(showing, exchange, &shown);
    shown.request = show_message(showing, &exchange->request, TEXT_DATA);
    shown.response = show_message(showing, &exchange->response, text_kind_of_body(exchange->status));
    show_curl_command(showing, exchange, &shown);
    return shown;
}
