#include "query/markup_tree.h"

#include "query/html.h"
#include "query/scanner.h"

#include <libxml/parser.h>
#include <limits.h>
#include <pthread.h>

enum {
    // A node takes some 120 bytes, and may be written in four.
    MEMORY_PER_BYTE = 32,
    // An evaluation cannot be interrupted, so its steps are limited.
    BASE_STEPS = 10 * 1000 * 1000,
    STEPS_PER_BYTE = 32,
};

#if LIBXML_VERSION >= 21200
typedef const xmlError ReportedError;
#else
typedef xmlError ReportedError;
#endif

// libxml2 would write these to stderr. The errors that matter are read from its contexts.
static void ignore_message(void *context, const char *format, ...) {
    (void)context, (void)format;
}

static void ignore_error(void *context, ReportedError *error) {
    (void)context, (void)error;
}

// Parsing XML

typedef struct {
    MarkupTree *tree;
    Text rest;
    bool has_error;
} XmlSource;

// The parser asks for a little at a time, which is where the deadline is noticed.
static int read_source(void *context, char *buffer, int size) {
    XmlSource *source = context;
    Text piece = text_slice(source->rest, 0, (size_t)size);
    if (!heap_charge(source->tree->heap, piece.length))
        return -1;
    memcpy(buffer, piece.bytes, piece.length);
    source->rest = text_slice(source->rest, piece.length, SIZE_MAX);
    return (int)piece.length;
}

// libxml2 calls these errors too, though the document is well-formed and its tree is whole.
static bool is_harmless(int code) {
    return code == XML_WAR_NS_URI || code == XML_DTD_XMLID_VALUE || code == XML_DTD_ID_REDEFINED;
}

// Later errors only follow from the first.
static void note_first_error(void *context, ReportedError *error) {
    XmlSource *source = ((xmlParserCtxt *)context)->_private;
    if (source->has_error || error->level < XML_ERR_ERROR || is_harmless(error->code) ||
        source->tree->heap->fault != FAULT_NONE)
        return;
    source->has_error = true;
    Text message = text_trim(text_of(error->message ? error->message : "unknown error"));
    buffer_printf(source->tree->error, "the document is not valid XML: line %d, column %d: %.*s", error->line,
                  error->int2, TEXT_ARGUMENTS(text_slice(message, 0, text_find(message, TEXT("\n")))));
}

static bool parse_xml(MarkupTree *tree, Text text) {
    xmlParserCtxt *parser = xmlNewParserCtxt();
    if (!parser)
        return heap_fail(tree->heap, FAULT_MEMORY);
    XmlSource source = {tree, text};
    parser->_private = &source;
    parser->sax->serror = note_first_error;
    // With no declarations there is nothing to load or to expand, and a reference to an entity is an error.
    parser->sax->entityDecl = NULL;
    parser->sax->attributeDecl = NULL;
    parser->sax->externalSubset = NULL;

    int options = XML_PARSE_NONET | XML_PARSE_IGNORE_ENC | XML_PARSE_NOCDATA;
    tree->document = xmlCtxtReadIO(parser, read_source, NULL, &source, NULL, "UTF-8", options);
    xmlFreeParserCtxt(parser);
    if (source.has_error || tree->heap->fault != FAULT_NONE)
        return false;
    return tree->document || fail_with(tree->error, "the document is not valid XML");
}

bool markup_tree_parse(MarkupTree *tree, Markup markup) {
    static pthread_once_t initialised = PTHREAD_ONCE_INIT;
    pthread_once(&initialised, xmlInitParser);
    xmlSetGenericErrorFunc(NULL, ignore_message);

    size_t size = MEMORY_PER_BYTE * markup.text.length;
    if (!heap_reserve(tree->heap, size))
        return false;
    tree->reserved = size;
    bool parsed = markup.is_html ? html_parse(tree->heap, markup.text, &tree->document, tree->error)
                                 : parse_xml(tree, markup.text);
    if (!parsed)
        return false;

    tree->context = xmlXPathNewContext(tree->document);
    if (!tree->context)
        return heap_fail(tree->heap, FAULT_MEMORY);
    tree->context->error = ignore_error;
    tree->context->opLimit = BASE_STEPS + STEPS_PER_BYTE * markup.text.length;
    // Without this, putting nodes in order takes a walk for each pair.
    xmlXPathOrderDocElems(tree->document);
    return true;
}

void markup_tree_free(MarkupTree *tree) {
    xmlXPathFreeObject(tree->result);
    xmlXPathFreeContext(tree->context);
    xmlFreeDoc(tree->document);
    heap_unreserve(tree->heap, tree->reserved);
}

// Evaluating

static const char *problem_of(int code) {
    switch (code - XML_XPATH_EXPRESSION_OK + XPATH_EXPRESSION_OK) {
    case XPATH_UNFINISHED_LITERAL_ERROR:
        return "the string is not closed";
    case XPATH_UNKNOWN_FUNC_ERROR:
        return "it calls a function that XPath 1.0 does not have";
    case XPATH_UNDEF_PREFIX_ERROR:
        return "it has a prefix that is not defined";
    case XPATH_UNDEF_VARIABLE_ERROR:
        return "it has a variable";
    case XPATH_INVALID_ARITY:
        return "a function is given the wrong number of arguments";
    case XPATH_INVALID_TYPE:
    case XPATH_INVALID_OPERAND:
        return "a value has the wrong type";
    case XPATH_OP_LIMIT_EXCEEDED:
        return "it takes more steps than the limit";
    case XPATH_RECURSION_LIMIT_EXCEEDED:
        return "its nesting is deeper than the limit";
    case XPATH_MEMORY_ERROR:
        return "it selects more nodes than the limit";
    default:
        return "a mistake in its syntax";
    }
}

bool markup_tree_evaluate(MarkupTree *tree, const char *path, const char *language, Text written) {
    xmlXPathContext *context = tree->context;
    xmlXPathCompExpr *compiled = xmlXPathCtxtCompile(context, xml_string(path));
    if (!compiled) {
        Scanner place = {language, written, tree->error, .offset = (size_t)context->lastError.int1};
        return scanner_fail(&place, "%s", problem_of(context->lastError.code));
    }
    context->node = (xmlNode *)tree->document;
    tree->result = xmlXPathCompiledEval(compiled, context);
    xmlXPathFreeCompExpr(compiled);
    if (!tree->result)
        return fail_with(tree->error, "cannot evaluate the %s `%.*s`: %s", language, TEXT_ARGUMENTS(written),
                         problem_of(context->lastError.code));
    return heap_poll(tree->heap);
}

bool markup_node_text(Heap *heap, const xmlNode *node, Value *text) {
    xmlChar *content = xmlXPathCastNodeToString((xmlNode *)node);
    if (!content)
        return heap_fail(heap, FAULT_MEMORY);
    bool made = string_new_repaired(heap, text_of_xml(content), text);
    xmlFree(content);
    return made && heap_charge(heap, 1 + text->string->length / HEAP_GRANULE);
}

xmlNode *markup_next_element(xmlNode *element) {
    xmlNode *next = xmlFirstElementChild(element);
    for (; !next && element && element->type == XML_ELEMENT_NODE; element = element->parent)
        next = xmlNextElementSibling(element);
    return next;
}
