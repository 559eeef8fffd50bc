// An entry's request: its URL, headers, cookies and body.
#include "import/hurl/translation.h"

#include "base/shell.h"
#include "import/credentials.h"
#include "wire/percent.h"

#include <ctype.h>

static const char *key_code(Translation *translation, const HurlItem *item) {
    return code_of_string(translation->import, hurl_text(translation, item->key));
}

static const char *field_code(Translation *translation, const HurlItem *item, NameKind kind) {
    Template value = hurl_text(translation, item->value.text);
    return code_of_string(translation->import,
                          hide_in_field(translation->import, literal_or_empty(item->key), kind, value));
}

// Bodies

// A map sends its fields in the order of their names, which is no loss unless a name repeats.
static bool form_suits_map(Translation *translation, const HurlEntry *entry) {
    Table names = {0};
    bool suits = true;
    for (const HurlItem *item = entry->items; item && suits; item = item->next) {
        if (item->kind != ITEM_FORM)
            continue;
        Text name = literal_or_empty(item->key);
        suits = name.length > 0 && !table_get(&names, name);
        translation->import->arena.failed |= !table_put(&names, name, (void *)item);
    }
    table_free(&names);
    return suits;
}

static void add_form_as_map(Translation *translation, RequestChain *chain, const HurlEntry *entry) {
    enum { WIDEST_ON_ONE_LINE = 80 };
    Buffer line = {0};
    Buffer lines = {0};
    int indent = (translation->script.depth + 1) * SCRIPT_INDENT;
    for (const HurlItem *item = entry->items; item; item = item->next) {
        if (item->kind != ITEM_FORM)
            continue;
        buffer_add_string(&line, line.length > 0 ? ", " : "");
        size_t start = line.length;
        buffer_add_map_key(&line, literal_or_empty(item->key));
        buffer_printf(&line, ": %s", field_code(translation, item, NAME_OF_MEMBER));
        buffer_printf(&lines, "%*s%.*s,\n", indent + SCRIPT_INDENT, "",
                      TEXT_ARGUMENTS(text_slice(buffer_text(&line), start, line.length)));
    }

    if (line.length <= WIDEST_ON_ONE_LINE)
        chain_add_step(chain, "form(#{ %s })", buffer_string(&line));
    else
        chain_add_step(chain, "form(#{\n%s%*s})", buffer_string(&lines), indent, "");
    translation->import->arena.failed |= line.failed || lines.failed;
    buffer_free(&line);
    buffer_free(&lines);
}

static void add_form_as_text(Translation *translation, RequestChain *chain, const HurlEntry *entry) {
    Import *import = translation->import;
    Template body = {0};
    for (const HurlItem *item = entry->items; item; item = item->next) {
        if (item->kind != ITEM_FORM)
            continue;
        template_add_text(&import->arena, &body, body.count > 0 ? TEXT("&") : TEXT(""));
        template_add_template(&import->arena, &body, hurl_text(translation, item->key));
        template_add_text(&import->arena, &body, TEXT("="));
        add_escaped_template(import, &body, hurl_text(translation, item->value.text), buffer_add_url_escaped);
    }
    chain_default_content_type(chain, "application/x-www-form-urlencoded");
    chain_add_text_body(chain, body);
}

// Unlike curl, Hurl knows an extension only in lower case.
static Template type_by_extension(Translation *translation, Template filename) {
    Import *import = translation->import;
    Template type = {0};
    Text path;
    if (!template_is_literal(filename, &path)) {
        const char *code = code_printf(import, "hurl::file_type(%s)", code_of_string(import, filename));
        template_add_code(&import->arena, &type, text_of(code));
    } else if (path.length > 0 && isupper((unsigned char)path.bytes[path.length - 1])) {
        type = template_of_text(&import->arena, TEXT("application/octet-stream"));
    }
    return type;
}

// A file is sent under its whole path, as that is written.
static void add_part(Translation *translation, RequestChain *chain, const HurlItem *item) {
    Template name = hurl_text(translation, item->key);
    if (item->value.kind != VALUE_FILE) {
        chain_add_part(chain, name, field_code(translation, item, NAME_OF_MEMBER), NULL, NULL);
        return;
    }
    Template filename = hurl_text(translation, item->value.text);
    Template type = hurl_text(translation, item->value.content_type);
    if (type.count == 0)
        type = type_by_extension(translation, filename);
    chain_add_part(chain, name, hurl_value(translation, &item->value).code, &filename,
                   type.count > 0 ? &type : NULL);
}

static void add_body(Translation *translation, RequestChain *chain, const HurlValue *body) {
    if (body->content_type.count > 0)
        chain_default_content_type(chain, literal_or_empty(body->content_type).bytes);
    if (body->kind == VALUE_TEXT || body->kind == VALUE_JSON)
        chain_add_text_body(chain, hurl_body_text(translation, body));
    else
        chain_add_step(chain, "body(%s)", hurl_value(translation, body).code);
}

// The request

static void add_cookie(Translation *translation, RequestChain *chain, Template name, Template value) {
    Import *import = translation->import;
    value = hide_in_cookie(import, literal_or_empty(name), value);
    chain_add_step(chain, "cookie(%s, %s)", code_of_string(import, name), code_of_string(import, value));
    chain->has_cookie_header = true;
}

// Hurl sends a `Cookie` header beside the jar's cookies, where snag would send it in their place. So it
// becomes single cookies, if it is plain where each begins. Else this is false.
static bool add_cookie_header(Translation *translation, RequestChain *chain, Template header) {
    enum { MOST_COOKIES = 50 };
    Arena *arena = &translation->import->arena;
    Template names[MOST_COOKIES];
    Template values[MOST_COOKIES];
    size_t count = 0;
    for (Template pair; header.count > 0; count++) {
        template_cut(arena, header, ';', &pair, &header);
        template_take_prefix(arena, &header, " ");
        if (count == MOST_COOKIES || !template_cut(arena, pair, '=', &names[count], &values[count]) ||
            !shell_word_is_made_of(literal_or_empty(names[count]), "_-."))
            return false;
    }
    for (size_t index = 0; index < count; index++)
        add_cookie(translation, chain, names[index], values[index]);
    return count > 0;
}

static void add_header(Translation *translation, RequestChain *chain, const HurlItem *item) {
    Template value = hurl_text(translation, item->value.text);
    bool is_cookie = text_equals_ignoring_case(literal_or_empty(item->key), TEXT("cookie"));
    if (!is_cookie || !add_cookie_header(translation, chain, value))
        chain_add_header(chain, hurl_text(translation, item->key), value);
}

static void add_item(Translation *translation, RequestChain *chain, const HurlEntry *entry,
                     const HurlItem *item) {
    switch (item->kind) {
    case ITEM_HEADER:
        add_header(translation, chain, item);
        break;
    case ITEM_QUERY:
        chain_add_step(chain, "query(%s, %s)", key_code(translation, item),
                       field_code(translation, item, NAME_OF_QUERY_FIELD));
        break;
    case ITEM_PART:
        add_part(translation, chain, item);
        break;
    case ITEM_COOKIE:
        add_cookie(translation, chain, hurl_text(translation, item->key),
                   hurl_text(translation, item->value.text));
        break;
    case ITEM_LOGIN:
        hurl_add_login(translation, chain, hurl_text(translation, item->key),
                       hurl_text(translation, item->value.text));
        break;
    case ITEM_OPTION:
        hurl_add_option(translation, chain, entry, item);
        break;
    case ITEM_BODY:
        add_body(translation, chain, &item->value);
        break;
    default:
        break;
    }
    hurl_write_refusal(translation, item);
}

static bool has_item(const HurlEntry *entry, HurlItemKind kind) {
    const HurlItem *item = entry->items;
    while (item && item->kind != kind)
        item = item->next;
    return item != NULL;
}

// `{{base_url}}/orders` is `/orders`, unless the file sets that variable itself.
static Template url_of(Translation *translation, const HurlItem *request) {
    Template url = hurl_text(translation, request->value.text);
    bool starts_at_base = url.count > 1 && url.pieces[0].is_code && text_is(url.pieces[0].text, "base_url") &&
                          !table_get(&translation->locals, request->value.text.pieces[0].text);
    bool has_path =
        starts_at_base && url.pieces[1].text.bytes[0] == '/' && url.pieces[1].text.bytes[1] != '/';
    if (has_path && !translation->import->prints_script)
        return (Template){url.pieces + 1, url.count - 1};
    return url;
}

void hurl_write_request(Translation *translation, const HurlEntry *entry) {
    RequestChain chain = {translation->import};
    Text method = literal_or_empty(entry->items->key);
    Template url = url_of(translation, entry->items);
    for (const HurlItem *item = entry->items; item; item = item->next)
        add_item(translation, &chain, entry, item);

    if (has_item(entry, ITEM_FORM) && !has_item(entry, ITEM_BODY)) {
        if (form_suits_map(translation, entry))
            add_form_as_map(translation, &chain, entry);
        else
            add_form_as_text(translation, &chain, entry);
    }
    hurl_add_following(translation, &chain, method);
    hurl_add_decompression(translation, &chain, entry);

    bool reads_response = has_item(entry, ITEM_RESPONSE) || translation->options[OPTION_OUTPUT];
    chain_write(&chain, &translation->script, reads_response ? "let res = " : "", method, url, true);
}
