#include "query/html.h"

#include "base/arena.h"

#include <ctype.h>
#include <gumbo.h>
#include <setjmp.h>

enum { DEPTH_LIMIT = 512 };

static bool fail_as_deep(Buffer *error) {
    return fail_with(error, "the document's elements are nested deeper than the limit of %d", DEPTH_LIMIT);
}

// Estimating the depth
//
// gumbo walks its stack of open elements for each tag, so its time grows with the square of the depth. A
// rough count of tags refuses such a page before it is parsed.

// These have no content, or are closed by the next of their kind, so they add no depth.
static const char *const optional_ends[] = {"a",        "area",   "base", "br",    "col",   "dd",   "dt",
                                            "embed",    "hr",     "img",  "input", "li",    "link", "meta",
                                            "optgroup", "option", "p",    "param", "rp",    "rt",   "source",
                                            "tbody",    "td",     "th",   "tr",    "track", "wbr"};

typedef struct {
    Text open[DEPTH_LIMIT];
    size_t depth;
    // For each of `optional_ends`, 1 more than the depth at which it last began; 0 once it has ended. Its end
    // tag closes what was left open inside it, as in `<td><font>text</td>`.
    size_t began[COUNT_OF(optional_ends)];
} OpenTags;

// The name's member of `began`, or NULL.
static size_t *find_beginning(OpenTags *tags, Text name) {
    for (size_t index = 0; index < COUNT_OF(optional_ends); index++)
        if (text_equals_ignoring_case(name, text_of(optional_ends[index])))
            return &tags->began[index];
    return NULL;
}

static void close_tag(OpenTags *tags, Text name) {
    size_t *beginning = find_beginning(tags, name);
    size_t match = tags->depth;
    if (beginning) {
        match = *beginning;
        *beginning = 0;
    } else {
        while (match > 0 && !text_equals_ignoring_case(tags->open[match - 1], name))
            match--;
    }
    if (match > 0 && match <= tags->depth)
        tags->depth = match - 1;
}

// Moves past the next `needle`, or to the end.
static void skip_past(Text *rest, Text needle) {
    size_t found = text_find(*rest, needle);
    *rest = text_slice(*rest, found == TEXT_NOT_FOUND ? rest->length : found + needle.length, rest->length);
}

static Text tag_name(Text tag) {
    size_t length = 0;
    while (length < tag.length && (isalnum((unsigned char)tag.bytes[length]) || tag.bytes[length] == '-'))
        length++;
    return text_slice(tag, 0, length);
}

// `rest` begins at the tag's name. False if the tag is one too deep.
static bool open_tag(OpenTags *tags, Text name, Text *rest) {
    size_t *beginning = find_beginning(tags, name);
    if (beginning) {
        *beginning = tags->depth + 1;
        return true;
    }
    if (tags->depth == DEPTH_LIMIT)
        return false;
    skip_past(rest, TEXT(">"));
    bool closes_itself = rest->bytes[-2] == '/';
    if (!closes_itself)
        tags->open[tags->depth++] = name;
    return true;
}

static bool looks_too_deep(Text rest) {
    OpenTags tags = {0};
    for (skip_past(&rest, TEXT("<")); rest.length > 0; skip_past(&rest, TEXT("<"))) {
        bool closes = rest.bytes[0] == '/';
        Text name = tag_name(text_slice(rest, closes, rest.length));
        if (text_starts_with(rest, TEXT("!--")))
            skip_past(&rest, TEXT("-->"));
        else if (closes)
            close_tag(&tags, name);
        else if (text_is(name, "script"))
            skip_past(&rest, TEXT("</script"));
        else if (name.length > 0 && !open_tag(&tags, name, &rest))
            return true;
    }
    return false;
}

// Parsing
//
// gumbo cannot be told to stop, and does not survive a failed allocation. So it allocates from an arena, and
// the allocator jumps out of it at the memory limit or the deadline.

typedef struct {
    Heap *heap;
    Buffer *error;
    Arena arena;
    jmp_buf way_out;
} Parsing;

static void *allocate(void *context, size_t size) {
    Parsing *parsing = context;
    void *memory = arena_allocate(&parsing->arena, 1, size > 0 ? size : 1);
    if (!memory)
        heap_fail(parsing->heap, FAULT_MEMORY);
    if (!memory || !heap_charge(parsing->heap, 16))
        longjmp(parsing->way_out, 1); // NOLINT(cert-err52-cpp): gumbo is C, and holds nothing but the arena
    return memory;
}

static void leave_to_arena(void *context, void *memory) {
    (void)context, (void)memory;
}

// NULL if it was stopped.
static const GumboOutput *run_gumbo(Parsing *parsing, Text text) {
    GumboOptions options = kGumboDefaultOptions;
    options.allocator = allocate;
    options.deallocator = leave_to_arena;
    options.userdata = parsing;
    options.max_errors = 0;
    if (setjmp(parsing->way_out)) // NOLINT(cert-err52-cpp)
        return NULL;
    return gumbo_parse_with_options(&options, text.bytes, text.length);
}

// Copying

// In lower case, but for those of SVG such as `linearGradient`. NULL when memory runs out.
static const char *element_name(Parsing *parsing, const GumboElement *element) {
    GumboStringPiece written = element->original_tag;
    bool is_written = written.length >= 2;
    if (is_written)
        gumbo_tag_from_original_text(&written);
    bool is_svg = is_written && element->tag_namespace == GUMBO_NAMESPACE_SVG;
    const char *svg_name = is_svg ? gumbo_normalize_svg_tagname(&written) : NULL;
    if (svg_name)
        return svg_name;
    if (element->tag != GUMBO_TAG_UNKNOWN || !is_written)
        return gumbo_normalized_tagname(element->tag);
    return arena_lower_case(&parsing->arena, (Text){written.data, written.length}).bytes;
}

// The copy has no children yet. NULL when memory runs out.
static xmlNode *copy_node(Parsing *parsing, xmlDoc *document, const GumboNode *node) {
    if (node->type == GUMBO_NODE_COMMENT)
        return xmlNewDocComment(document, BAD_CAST node->v.text.text);
    if (node->type != GUMBO_NODE_ELEMENT && node->type != GUMBO_NODE_TEMPLATE)
        return xmlNewDocText(document, BAD_CAST node->v.text.text);

    const GumboElement *element = &node->v.element;
    const char *name = element_name(parsing, element);
    xmlNode *copy = name ? xmlNewDocNode(document, NULL, BAD_CAST name, NULL) : NULL;
    for (unsigned index = 0; copy && index < element->attributes.length; index++) {
        const GumboAttribute *attribute = element->attributes.data[index];
        if (!xmlNewProp(copy, BAD_CAST attribute->name, BAD_CAST attribute->value)) {
            xmlFreeNode(copy);
            return NULL;
        }
    }
    return copy;
}

static bool copy_children(Parsing *parsing, const GumboVector *children, xmlNode *parent, int depth) {
    if (depth > DEPTH_LIMIT)
        return fail_as_deep(parsing->error);
    for (unsigned index = 0; index < children->length; index++) {
        const GumboNode *child = children->data[index];
        if (!heap_charge(parsing->heap, 16))
            return false;
        xmlNode *copy = copy_node(parsing, parent->doc, child);
        if (!copy || !xmlAddChild(parent, copy))
            return heap_fail(parsing->heap, FAULT_MEMORY);
        bool is_element = child->type == GUMBO_NODE_ELEMENT || child->type == GUMBO_NODE_TEMPLATE;
        if (is_element && !copy_children(parsing, &child->v.element.children, copy, depth + 1))
            return false;
    }
    return true;
}

bool html_parse(Heap *heap, Text text, xmlDoc **document, Buffer *error) {
    if (looks_too_deep(text))
        return fail_as_deep(error);
    *document = xmlNewDoc(BAD_CAST "1.0");
    if (!*document)
        return heap_fail(heap, FAULT_MEMORY);

    Parsing parsing = {heap, error, {.limit = heap_buffer(heap).limit}};
    const GumboOutput *output = run_gumbo(&parsing, text);
    bool copied =
        output && copy_children(&parsing, &output->document->v.document.children, (xmlNode *)*document, 0);
    arena_free(&parsing.arena);
    return copied;
}
