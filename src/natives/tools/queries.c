// `jsonpath`, `xpath` and `css`, which take a response or what was in one.
#include "natives/http/response.h"
#include "query/jsonpath.h"
#include "query/markup.h"
#include "query/sniffing.h"
#include "wire/charset.h"

static bool throw_unless(Call *call, bool succeeded, const Buffer *error) {
    if (succeeded)
        return true;
    vm_throw_buffer(call->vm, error);
    return call->arguments[0].type == TYPE_RESPONSE &&
           vm_blame_subject(call->vm, call_response(call)->http.number);
}

// A path selects nothing in these, and an assertion that there is nothing would then pass.
static bool refuse_mistaken_document(Call *call, Value document) {
    Text text = document.type == TYPE_STRING ? text_trim(value_text(document)) : TEXT("");
    bool is_given_as_text = call->arguments[0].type == TYPE_STRING;
    bool is_json_text =
        is_given_as_text && (text_starts_with(text, TEXT("{")) || text_starts_with(text, TEXT("[")));
    if (is_json_text && call->result.array->count == 0)
        vm_throw(call->vm, "jsonpath was given JSON as text; give it the response, or `parse_json(text)`");
    else if (document.type >= TYPE_HOST || document.type == TYPE_BLOB || document.type == TYPE_FUNCTION)
        vm_throw(call->vm, "jsonpath takes a response or data, not %s", value_type_name(document));
    else
        return true;
    vm_mark_slip(call->vm);
    return false;
}

static bool select_by_jsonpath(Call *call) {
    Value *document = call_slot(call);
    if (!call_json_of(call, call->arguments[0], document))
        return false;
    Buffer *error = call_buffer(call);
    bool selected =
        jsonpath_select(call->heap, *document, value_text(call->arguments[1]), &call->result, error);
    return throw_unless(call, selected, error) && refuse_mistaken_document(call, *document);
}

// The markup may point into `decoded`.
static bool read_markup(Call *call, bool html_by_default, Buffer *decoded, Markup *markup) {
    if (call->arguments[0].type == TYPE_STRING) {
        Text text = utf8_without_byte_order_mark(value_text(call->arguments[0]));
        *markup = (Markup){text, markup_looks_like_html(text, html_by_default)};
        return true;
    }
    const HttpResponse *response = &call_response(call)->http;
    const Header *header = headers_find(response->headers, TEXT("content-type"));
    Text content_type = header ? header->value : TEXT("");
    Text body = buffer_text(&response->body);
    Text charset = markup_charset(body, header_parameter(content_type, TEXT("charset")));
    if (!charset_decode(charset, body, &call->heap->deadline, decoded, &markup->text))
        return heap_poll(call->heap) && heap_fail(call->heap, FAULT_MEMORY);

    Text type = header_split(content_type, ';').name;
    bool says_xml = type.length > 3 &&
                    text_equals_ignoring_case(text_slice(type, type.length - 3, type.length), TEXT("xml"));
    markup->is_html = text_equals_ignoring_case(type, TEXT("text/html")) ||
                      (!says_xml && markup_looks_like_html(markup->text, html_by_default));
    return true;
}

static bool select_by_xpath(Call *call) {
    Buffer decoded = heap_buffer(call->heap);
    Buffer *error = call_buffer(call);
    const Map *prefixes = call->count > 2 ? call->arguments[2].map : NULL;
    Markup markup;
    bool selected =
        read_markup(call, false, &decoded, &markup) &&
        xpath_select(call->heap, markup, value_text(call->arguments[1]), prefixes, &call->result, error);
    buffer_free(&decoded);

    if (selected && call->result.type == TYPE_BOOL && !call->result.boolean && call_result_is_dropped(call))
        selected = fail_with(error, "assertion failed: this check is false; write `assert(…)` around it");
    return throw_unless(call, selected, error);
}

static bool select_by_css(Call *call) {
    Buffer decoded = heap_buffer(call->heap);
    Buffer *error = call_buffer(call);
    Markup markup;
    bool selected = read_markup(call, true, &decoded, &markup) &&
                    css_select(call->heap, markup, value_text(call->arguments[1]), &call->result, error);
    buffer_free(&decoded);
    return throw_unless(call, selected, error);
}

static const Native rows[] = {
    {"jsonpath(value: any, path: string) -> array", select_by_jsonpath, 0,
     "All that an RFC 9535 path selects in a value, or in a response's JSON."},
    {"xpath(document: Response|string, path: string) -> any", select_by_xpath, 0,
     "The texts of the nodes that an XPath 1.0 selects in XML or HTML, or the string, number or bool that it "
     "gives. The document's own prefixes hold, and a bare name matches in a default namespace too."},
    {"xpath(document: Response|string, path: string, prefixes: map) -> any", select_by_xpath, 0,
     "The same with only those prefixes, each with its namespace. A bare name is then in no namespace."},
    {"css(document: Response|string, selector: string) -> array", select_by_css, 0,
     "Each element that a CSS selector matches, as `#{ name, text, attributes }`."},
};

const NativeTable query_natives = {"Queries", rows, COUNT_OF(rows)};
