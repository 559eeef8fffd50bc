// The values at which services go wrong: each bound and just past it, and each wrong type.
#include "base/utf8.h"
#include "contract/generate/drafts.h"

enum { CHOICE_LIMIT = 300, LONG_STRING = 2000, LONG_ARRAY = 100 };

typedef struct {
    Maker *maker;
    const DocumentNode *schema;
    const Shape *shape;
    Text name;
    const Data *usual;
    Data found; // an array
} Edges;

static void add(Edges *edges, Data value) {
    for (size_t index = 0; index < edges->found.array.count; index++)
        if (trees_are_equal(&edges->found.array.items[index], &value))
            return;
    edges->found = tree_with_item(edges->maker->arena, edges->found, value);
}

static void add_string(Edges *edges, const char *string) {
    add(edges, tree_string(text_of(string)));
}

static void add_integers(Edges *edges) {
    IntegerRange range = shape_integers(edges->shape);
    add(edges, tree_integer(range.least));
    add(edges, tree_integer(range.most));
    if (range.least > INT64_MIN)
        add(edges, tree_integer(range.least - 1));
    if (range.most < INT64_MAX)
        add(edges, tree_integer(range.most + 1));

    static const int64_t ends[] = {0, -1, INT32_MAX, INT32_MAX + INT64_C(1), INT32_MIN, INT64_MAX, INT64_MIN};
    for (size_t index = 0; index < COUNT_OF(ends); index++)
        add(edges, tree_integer(ends[index]));
    add(edges, (Data){DATA_BIG_INTEGER, .text = TEXT("9223372036854775808")});
}

static void add_fractions(Edges *edges) {
    double least = number_or(edges->shape->lower.number, -1e308);
    double most = number_or(edges->shape->upper.number, 1e308);
    const double numbers[] = {least, least - 0.001, least + 0.001, most, most - 0.001, most + 0.001, 0.5};
    for (size_t index = 0; index < COUNT_OF(numbers); index++)
        add(edges, tree_float(numbers[index]));
}

// The usual string, cut or drawn out, which keeps it nearer to its pattern than random letters are.
static void add_string_of_length(Edges *edges, size_t length) {
    if (length > MADE_LENGTH_LIMIT)
        return;
    Text usual =
        edges->usual->type == DATA_STRING && edges->usual->text.length ? edges->usual->text : TEXT("a");
    size_t usual_length = utf8_count(usual);
    size_t offset = utf8_offset_from_end(usual, 1);
    uint32_t last = utf8_next(usual, &offset);

    Buffer text = {0};
    buffer_add(&text, text_slice(usual, 0, utf8_offset(usual, length)));
    for (size_t count = usual_length; count < length; count++)
        buffer_add_character(&text, last);
    add(edges, tree_string(arena_take_text(edges->maker->arena, &text)));
}

// Gives each bound of a count and just past it, none, and many. Returns how many it gave.
static size_t edges_of_count(CountRange range, size_t many, size_t counts[5]) {
    size_t found = 0;
    counts[found++] = 0;
    counts[found++] = range.least > 0 ? range.least : 1;
    if (range.least > 1)
        counts[found++] = range.least - 1;
    if (range.most < SIZE_MAX - 1) {
        counts[found++] = range.most;
        many = range.most + 1;
    }
    counts[found++] = many;
    return found;
}

static void add_strings(Edges *edges) {
    size_t lengths[5];
    size_t count = edges_of_count(edges->shape->length, LONG_STRING, lengths);
    for (size_t index = 0; index < count; index++)
        add_string_of_length(edges, lengths[index]);

    // The short one is for a small `maxLength`.
    Text foreign = TEXT("é漢😀ßñİ日本語üøж한ع");
    size_t length = edges->shape->length.most < 14 ? edges->shape->length.most : 14;
    add(edges, tree_string(text_slice(foreign, 0, utf8_offset(foreign, length))));
    add_string(edges, " ");
    add_string(edges, "a'b\"c\\d%e<f>&");
    add(edges, tree_string(TEXT("a\0b")));

    static const char *const of_formats[][2] = {
        {"date", "2028-02-29"},
        {"date", "2027-02-29"},
        {"date", "0001-01-01"},
        {"date", "9999-12-31"},
        {"date-time", "2028-02-29T23:59:59Z"},
        {"date-time", "2027-02-29T00:00:00Z"},
        {"date-time", "0001-01-01T00:00:00Z"},
        {"date-time", "9999-12-31T23:59:59.999999999-12:00"},
        {"time", "23:59:60Z"},
    };
    for (size_t index = 0; index < COUNT_OF(of_formats); index++)
        if (text_is(edges->shape->format, of_formats[index][0]))
            add_string(edges, of_formats[index][1]);
}

static void add_array_of_count(Edges *edges, size_t count) {
    Data *items = count <= MADE_ITEM_LIMIT + 1 ? ARENA_NEW(edges->maker->arena, Data, count + 1) : NULL;
    if (!items)
        return;
    bool is_set = shape_keyword(edges->shape, "uniqueItems") != NULL;
    Maker maker = {edges->maker->arena, edges->maker->chance};
    for (size_t index = 0; index < count; index++) {
        bool repeats = index > 0 && !is_set;
        if (repeats)
            items[index] = items[0];
        else if (!value_make(&maker, shape_item(edges->shape, index), edges->name, &items[index]))
            return;
        if (is_set && items[index].type == DATA_INTEGER && items[index].integer < INT32_MAX)
            items[index].integer += (int64_t)index;
        if (is_set && edges->shape->choices.count == 0 && items[index].type != DATA_INTEGER)
            maker.manner =
                index > 0 && trees_are_equal(&items[0], &items[index]) ? MANNER_RANDOM : maker.manner;
    }
    add(edges, (Data){DATA_ARRAY, .array = {items, count}});
}

static void add_arrays(Edges *edges) {
    size_t counts[5];
    size_t count = edges_of_count(edges->shape->item_count, LONG_ARRAY, counts);
    for (size_t index = 0; index < count; index++)
        add_array_of_count(edges, counts[index]);
    if (edges->usual->type == DATA_ARRAY && edges->usual->array.count > 0)
        add(edges, tree_with_item(edges->maker->arena, *edges->usual, edges->usual->array.items[0]));
}

// Each branch of an `anyOf` or a `oneOf`, as far as a few tries find them.
static void add_branches(Edges *edges) {
    Maker maker = {edges->maker->arena, edges->maker->chance, MANNER_RANDOM};
    for (int tries = 0; tries < 6; tries++) {
        Data value;
        if (value_make(&maker, edges->schema, edges->name, &value))
            add(edges, value);
    }
}

static void add_each_type(Edges *edges) {
    add_string(edges, "text");
    add(edges, (Data){DATA_NULL});
    add(edges, tree_bool(true));
    add(edges, tree_integer(7));
    add(edges, tree_float(1.5));
    add(edges, (Data){DATA_ARRAY});
    add(edges, (Data){DATA_TABLE});
}

Data edges_of_schema(Maker *maker, const DocumentNode *schema, Text name, const Data *usual) {
    Shape shape;
    shape_gather(&shape, schema, NULL);
    Edges edges = {maker, schema, &shape, name, usual, {DATA_ARRAY}};
    unsigned type = shape_usual_type(&shape);

    for (size_t index = 0; index < shape.choices.count && index < CHOICE_LIMIT; index++)
        add(&edges, shape.choices.items[index]);
    if (shape.choices.count > 0)
        type = 0;
    if (type & SCHEMA_NUMBER)
        add_integers(&edges);
    if (type == SCHEMA_FRACTION)
        add_fractions(&edges);
    if (type == SCHEMA_STRING)
        add_strings(&edges);
    if (type == SCHEMA_BOOLEAN)
        add(&edges, tree_bool(false));
    if (type == SCHEMA_ARRAY)
        add_arrays(&edges);
    if (usual->type == DATA_TABLE)
        add(&edges, tree_with_member(maker->arena, *usual, TEXT("undescribed"), &(Data){DATA_NULL}));
    if (shape.has_branches)
        add_branches(&edges);
    add_each_type(&edges);
    return edges.found;
}
