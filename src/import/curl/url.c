// The URL of a transfer, with what the options add to it.
#include "import/curl/transfer.h"

#include "base/path.h"
#include "wire/percent.h"

#include <ctype.h>

// Whether curl would make several URLs of what begins here: `{a,b}` or `[1-9]`.
static bool begins_pattern(Text text) {
    if (text.bytes[0] == '{') {
        size_t end = 1 + strcspn(text.bytes + 1, ",{}[]");
        return end == 1 || text.bytes[end] != '}';
    }
    size_t length = strspn(text.bytes + 1, "0123456789");
    if (length == 0 && isalpha((unsigned char)text.bytes[1]))
        length = 1;
    return text.bytes[0] == '[' && length > 0 && text.bytes[length + 1] == '-';
}

// Browsers put a backslash before each bracket, so that curl does not take it for a pattern. Of a manual's
// `{id}`, which is a pattern of one URL, curl sends `id`.
static Template without_patterns(CurlTransfer *transfer, const CurlArgument *argument) {
    Arena *arena = &transfer->import->arena;
    Template url = {0};
    bool has_pattern = false;
    for (size_t index = 0; index < argument->value.count; index++) {
        TemplatePiece piece = argument->value.pieces[index];
        if (piece.is_code)
            template_add_code(arena, &url, piece.text);
        for (size_t offset = 0; !piece.is_code && offset < piece.text.length; offset++) {
            const char *at = piece.text.bytes + offset;
            if (at[0] == '\\' && at[1] && strchr("[]{}", at[1]))
                offset++;
            else if (at[0] == '{' || at[0] == '[')
                has_pattern |= begins_pattern(text_slice(piece.text, offset, piece.text.length));
            if (!has_pattern && (at[0] == '{' || at[0] == '}'))
                continue;
            template_add_text(arena, &url, (Text){piece.text.bytes + offset, 1});
        }
    }
    if (has_pattern)
        curl_refuse(transfer, argument, "curl takes {…,…} and […-…] for a pattern of several URLs");
    return url;
}

static void add_to_query(Arena *arena, Template *url, Template query) {
    if (query.count == 0)
        return;
    bool has_query = false;
    for (size_t index = 0; index < url->count && !has_query; index++)
        has_query = !url->pieces[index].is_code &&
                    memchr(url->pieces[index].text.bytes, '?', url->pieces[index].text.length);
    bool is_open = has_query && text_ends_with(url->pieces[url->count - 1].text, TEXT("?"));
    if (!is_open)
        template_add_text(arena, url, has_query ? TEXT("&") : TEXT("?"));
    template_add_template(arena, url, query);
}

static void add_upload_name(CurlTransfer *transfer, Template *url) {
    Text path;
    Text text = url->count > 0 ? url->pieces[url->count - 1].text : TEXT("");
    const char *slash = text_last_byte(text, '/');
    bool has_no_path = url->count == 1 && slash && slash > text.bytes && slash[-1] == '/';
    if ((!has_no_path && !text_ends_with(text, TEXT("/"))) ||
        !template_is_literal(transfer->last[CURL_UPLOAD]->value, &path) || text_is(path, "-"))
        return;
    Buffer name = {0};
    buffer_add_string(&name, has_no_path ? "/" : "");
    buffer_add_url_escaped(&name, path_name(path));
    template_add_text(&transfer->import->arena, url, buffer_text(&name));
    transfer->import->arena.failed |= name.failed;
    buffer_free(&name);
}

Template curl_transfer_url(CurlTransfer *transfer, const CurlArgument *argument, Template data) {
    Arena *arena = &transfer->import->arena;
    Template written = transfer->last[CURL_GLOB_OFF] ? argument->value : without_patterns(transfer, argument);
    Template fragment;
    template_cut(arena, with_http_scheme(arena, written), '#', &written, &fragment);
    Template url = {0};
    template_add_template(arena, &url, written);

    Text first = url.count > 0 && !url.pieces[0].is_code ? url.pieces[0].text : TEXT("http");
    if (!text_starts_with_ignoring_case(first, TEXT("http")))
        curl_refuse(transfer, argument, "snag speaks only http and https");
    if (transfer->last[CURL_PATH_AS_IS] && has_dot_segment(url))
        curl_refuse(transfer, transfer->last[CURL_PATH_AS_IS], "snag resolves the `.` and `..` of a path");
    if (transfer->last[CURL_UPLOAD])
        add_upload_name(transfer, &url);

    // curl drops these in favour of the data of `--get`.
    bool has_data = transfer->last[CURL_GET] && data.count > 0;
    if (has_data)
        add_to_query(arena, &url, data);
    for (size_t index = 0; !has_data && index < transfer->arguments.count; index++) {
        CurlArgument field = transfer->arguments.items[index];
        if (field.role != CURL_URL_QUERY)
            continue;
        bool is_encoded = template_take_prefix(arena, &field.value, "+");
        add_to_query(arena, &url, is_encoded ? field.value : curl_encode_field(transfer, &field));
    }
    return url;
}
