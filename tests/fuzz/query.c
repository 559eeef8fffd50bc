// The first line is a JSONPath, an XPath and a selector in turn, and the rest is the document. Each is
// refused with a reason or gives a result, and nothing is left on the heap.
#include "base/utf8.h"
#include "lang/value/json.h"
#include "query/jsonpath.h"
#include "query/markup.h"
#include "query/sniffing.h"

#include <stdlib.h>

static void check(Heap *heap, bool selected, Value *result, Buffer *error) {
    if (!selected && error->length == 0 && heap->fault == FAULT_NONE)
        abort();
    value_release(heap, value_take(result));
    buffer_clear(error);
    heap->fault = FAULT_NONE;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    Text document = {(const char *)bytes, length};
    if (markup_charset(document, TEXT("")).length > length + strlen("utf-16le"))
        abort();
    document.length = utf8_valid_length(document);
    Text query = TEXT("");
    if (!text_split(&document, '\n', &query) || !document.bytes)
        document = TEXT("");

    Heap heap = {.limit = 16 << 20, .deadline = deadline_after(NANOSECONDS_PER_SECOND, NULL)};
    Buffer error = {0};
    Value root = value_unit();
    Value result = value_unit();
    if (!value_from_json(&heap, document, &root, &error))
        check(&heap, false, &root, &error);
    check(&heap, jsonpath_select(&heap, root, query, &result, &error), &result, &error);
    value_release(&heap, root);
    for (int is_html = 0; is_html < 2; is_html++) {
        Markup markup = {document, is_html};
        check(&heap, xpath_select(&heap, markup, query, NULL, &result, &error), &result, &error);
        check(&heap, css_select(&heap, markup, query, &result, &error), &result, &error);
    }
    if (heap.used != 0)
        abort();
    buffer_free(&error);
    heap_free_all(&heap);
    return 0;
}
