// The keywords for any value, for numbers and for strings.
#include "contract/schema/validation.h"
#include "lang/value/compare.h"
#include "query/equality.h"

enum { LISTED_CHOICES = 12 };

// Any value

static bool are_equal(Validation *validation, Value left, Value right) {
    bool equal = false;
    return (values_equal_exactly(validation->heap, left, right, &equal) || validation_stop(validation)) &&
           equal;
}

static bool is_in_enum(Validation *validation, const Schema *schema, Value value) {
    if (value.type == TYPE_STRING)
        return map_find(schema->string_choices, value.string) != NULL;
    for (uint32_t index = 0; index < schema->choices->count && !validation->stopped; index++)
        if (are_equal(validation, value, schema->choices->items[index]))
            return true;
    return false;
}

bool schema_lists_value(Validation *validation, const Schema *schema, Value value) {
    if (schema->constant && !are_equal(validation, value, *schema->constant))
        return false;
    return !schema->choices || is_in_enum(validation, schema, value);
}

static bool fault_of_choices(Validation *validation, const Visit *visit, const char *keyword,
                             const Value *choices, size_t count) {
    Wording wording;
    if (!fault_begin(validation, visit, keyword, &wording))
        return false;
    Buffer *message = &wording.message;
    buffer_add_string(message, count == 1 ? "expected " : "expected one of ");
    if (count == 0)
        buffer_add_string(message, "no values");
    for (size_t index = 0; index < count && index < LISTED_CHOICES; index++) {
        if (index)
            buffer_add_string(message, ", ");
        buffer_add_schema_value(message, choices[index]);
        if (choices[index].type == TYPE_ARRAY || choices[index].type == TYPE_MAP)
            buffer_add_string(message, " as in the schema");
    }
    if (count > LISTED_CHOICES)
        buffer_printf(message, " and %zu more", count - LISTED_CHOICES);
    buffer_add_string(message, ", got ");
    buffer_add_schema_value(message, visit->value);
    return fault_end(validation, visit, &wording);
}

bool visit_any_value(Validation *validation, const Visit *visit) {
    const Schema *schema = visit->schema;
    bool is_write_only = schema->write_only && !schema->stands_beside_reference && visit->key;
    if (is_write_only && validation->options.direction == DIRECTION_RESPONSE)
        return fault_saying(validation, visit, "writeOnly",
                            "this property is write-only, and must not be in a response");

    if (schema->constant && !are_equal(validation, visit->value, *schema->constant))
        return fault_of_choices(validation, visit, "const", schema->constant, 1);
    if (schema->choices && !is_in_enum(validation, schema, visit->value))
        return fault_of_choices(validation, visit, "enum", schema->choices->items, schema->choices->count);
    return true;
}

// The format to assert, or NULL.
static const Format *format_of(const Validation *validation, const Schema *schema) {
    if (!validation->options.ignores_formats)
        return schema->format;
    return schema->node->dialect.vocabularies & VOCABULARY_FORMAT_ASSERTION ? schema->format : NULL;
}

// Numbers

static bool fault_of_number(Validation *validation, const Visit *visit, const char *keyword,
                            const char *words, Value number) {
    Wording wording;
    if (!fault_begin(validation, visit, keyword, &wording))
        return false;
    buffer_printf(&wording.message, "expected %s ", words);
    buffer_add_schema_value(&wording.message, number);
    buffer_add_string(&wording.message, ", got ");
    buffer_add_schema_value(&wording.message, visit->value);
    return fault_end(validation, visit, &wording);
}

static bool check_bound(Validation *validation, const Visit *visit, const Bound *bound, bool is_lower) {
    Order order = number_order_exactly(visit->value, bound->number);
    if (order == (is_lower ? ORDER_GREATER : ORDER_LESS) || (order == ORDER_EQUAL && !bound->exclusive))
        return true;
    const char *words = is_lower ? "at least" : "at most";
    if (bound->exclusive)
        words = is_lower ? "more than" : "less than";
    return fault_of_number(validation, visit, bound->keyword, words, bound->number);
}

static bool check_multiple(Validation *validation, const Visit *visit) {
    bool divides = false;
    if (visit->value.type == TYPE_BIG_INT &&
        !validation_take_steps(validation, visit, visit->value.string->length / 4))
        return false;
    if (!divisor_divides(&visit->schema->divisor, visit->value, &divides))
        return validation_stop_out_of_memory(validation);
    return divides ||
           fault_of_number(validation, visit, "multipleOf", "a multiple of", visit->schema->multiple_of);
}

bool visit_number(Validation *validation, const Visit *visit) {
    const Schema *schema = visit->schema;
    bool valid = true;
    for (size_t index = 0; index < COUNT_OF(schema->bounds); index++)
        if (schema->bounds[index].number.type != TYPE_UNIT)
            valid &= check_bound(validation, visit, &schema->bounds[index], index < 2);
    if (schema->multiple_of.type != TYPE_UNIT)
        valid &= check_multiple(validation, visit);

    const Format *format = format_of(validation, schema);
    if (format && format->fits_number && !format->fits_number(visit->value))
        return fault_expecting(validation, visit, "format", "%s", format->words);
    return valid;
}

// Strings

bool validation_search(Validation *validation, const DocumentNode *place, const Regex *regex, Text text) {
    Buffer cause = {0};
    bool found = false;
    if (regex_matches(regex, validation->heap, text, &found, &cause))
        return found;
    if (cause.length || cause.failed)
        validation_stop_at(validation, place, "%s", error_message(&cause));
    buffer_free(&cause);
    return validation_stop(validation);
}

bool visit_string(Validation *validation, const Visit *visit) {
    static const char *const length_keywords[] = {"minLength", "maxLength"};
    const Schema *schema = visit->schema;
    char storage[UTF8_MAX_BYTES];
    Text text = value_bytes(visit->value, storage);
    size_t length = visit->value.type == TYPE_CHAR ? 1 : visit->value.string->characters;

    bool valid = true;
    if (length < schema->length.least || length > schema->length.most)
        valid = fault_of_count(validation, visit, length_keywords, schema->length, length, "character");
    if (is_settled(validation, valid))
        return false;
    if (schema->pattern && !validation_search(validation, schema->node, schema->pattern, text))
        valid = fault_expecting(validation, visit, "pattern", "a match for `%.*s`",
                                TEXT_ARGUMENTS(regex_expression(schema->pattern)));

    const Format *format = format_of(validation, schema);
    if (!format || !format->fits_text)
        return valid;
    if (!validation_take_steps(validation, visit, text.length / 256))
        return false;
    return format->fits_text(text) ? valid
                                   : fault_expecting(validation, visit, "format", "%s", format->words);
}
