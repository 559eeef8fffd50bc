// What becomes of a fault in each mode: nothing, a distance, or an error in words.
#include "base/number.h"
#include "contract/schema/validation.h"
#include "lang/value/print.h"

enum { LONGEST_SHOWN_VALUE = 200 };

// A branch for another type is further from the value than one with another tag, such as `kind: "cat"`. That
// is further than one with other properties, which is further than one whose properties have faults.
#define DISTANCE_OF_TYPE (UINT64_C(1) << 40)
#define DISTANCE_OF_TAG (UINT64_C(1) << 20)
#define DISTANCE_OF_SHAPE UINT64_C(4)

static bool is_tag(const Visit *visit, Text keyword) {
    const Array *choices = visit->schema->choices;
    return text_is(keyword, "const") || (text_is(keyword, "enum") && choices->count == 1);
}

static uint64_t distance_of(const Validation *validation, const Visit *visit, Text keyword) {
    bool is_of_branch = visit->level == validation->measured_level;
    bool is_of_member = visit->level == validation->measured_level + 1 && visit->key;
    if (is_of_branch && text_is(keyword, "type"))
        return DISTANCE_OF_TYPE;
    if (is_of_member && is_tag(visit, keyword))
        return DISTANCE_OF_TAG;
    bool is_of_shape =
        (is_of_branch && text_is(keyword, "required")) || (is_of_member && !visit->schema->types);
    return is_of_shape ? DISTANCE_OF_SHAPE : 1;
}

bool fault_begin(Validation *validation, const Visit *visit, const char *keyword, Wording *wording) {
    if (validation->mode == MODE_DECIDE || validation->stopped)
        return false;
    if (validation->mode == MODE_MEASURE) {
        validation->distance += distance_of(validation, visit, text_of(keyword));
        return false;
    }
    size_t most = validation->options.most_errors;
    if (most && validation->errors->list.count >= most) {
        validation->errors->count++;
        return false;
    }
    *wording = (Wording){keyword, heap_buffer(validation->heap)};
    return true;
}

static void add_path(Buffer *out, const Visit *visit) {
    while (visit->in_place)
        visit = visit->outer;
    if (visit->level == 0)
        return;
    add_path(out, visit->outer);
    if (visit->level > 1)
        buffer_add_byte(out, '.');

    if (!visit->key)
        buffer_add_integer(out, visit->index);
    else
        buffer_add_path_key(out, string_text(visit->key));
}

static Text take_text(Arena *arena, Buffer *buffer) {
    size_t length = buffer->length;
    return (Text){arena_take_buffer(arena, buffer), length};
}

// The parts of an `allOf` often say the same of a value, such as that it must be an object.
static bool repeats_latest(const SchemaErrors *errors, const SchemaError *error) {
    if (errors->list.count == 0)
        return false;
    const SchemaError *latest = &errors->list.items[errors->list.count - 1];
    return text_equals(latest->path, error->path) && text_equals(latest->message, error->message);
}

bool fault_end(Validation *validation, const Visit *visit, Wording *wording) {
    SchemaErrors *errors = validation->errors;
    Buffer path = heap_buffer(validation->heap);
    add_path(&path, visit);
    SchemaError error = {
        .path = take_text(&errors->arena, &path),
        .keyword = wording->keyword,
        .message = take_text(&errors->arena, &wording->message),
        .place = wording->place,
        .value = visit->value,
        .key = visit->key ? string_text(visit->key) : TEXT(""),
        .missing = wording->missing,
        .is_null = visit->value.type == TYPE_UNIT && visit->schema->types,
    };
    if (!error.place)
        error.place = document_member(visit->schema->node, text_of(wording->keyword));
    if (!error.place)
        error.place = visit->schema->node;

    if (!error.path.bytes || !error.message.bytes)
        return validation_stop_out_of_memory(validation);
    if (repeats_latest(errors, &error))
        return false;
    if (!LIST_PUSH(&errors->list, error))
        return validation_stop_out_of_memory(validation);
    errors->count++;
    validation_take_steps(validation, visit, (error.path.length + error.message.length) / 16);
    return false;
}

// Values and types

void buffer_add_schema_value(Buffer *out, Value value) {
    char storage[UTF8_MAX_BYTES];
    bool is_long = (value.type == TYPE_STRING || value.type == TYPE_BIG_INT) &&
                   value.string->length > LONGEST_SHOWN_VALUE;
    if (is_long && value.type == TYPE_STRING)
        buffer_printf(out, "a string of %u characters", value.string->characters);
    else if (is_long)
        buffer_add_string(out, "a very long integer");
    else if (value_is_textual(value))
        buffer_add_quoted(out, value_bytes(value, storage));
    else if (value.type == TYPE_BIG_INT)
        buffer_add(out, value_text(value));
    else if (value.type == TYPE_INT)
        buffer_add_integer(out, value.integer);
    else if (value.type == TYPE_FLOAT)
        buffer_add_float(out, value.number, FLOAT_GENERAL);
    else if (value.type == TYPE_BOOL)
        buffer_add_string(out, value.boolean ? "true" : "false");
    else if (value.type == TYPE_UNIT)
        buffer_add_string(out, "null");
    else
        buffer_add_string(out, value.type == TYPE_ARRAY ? "an array" : "an object");
}

static void add_types(Buffer *out, unsigned types) {
    static const struct {
        unsigned types;
        const char *words;
    } names[] = {
        {SCHEMA_OBJECT, "an object"},  {SCHEMA_ARRAY, "an array"},     {SCHEMA_STRING, "a string"},
        {SCHEMA_NUMBER, "a number"},   {SCHEMA_INTEGER, "an integer"}, {SCHEMA_FRACTION, "a number"},
        {SCHEMA_BOOLEAN, "a boolean"}, {SCHEMA_NULL, "null"},
    };
    bool is_first = true;
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        if ((types & names[index].types) != names[index].types)
            continue;
        types &= ~names[index].types;
        if (!is_first)
            buffer_add_string(out, types ? ", " : " or ");
        buffer_add_string(out, names[index].words);
        is_first = false;
    }
}

// Kinds of fault

bool fault_saying(Validation *validation, const Visit *visit, const char *keyword, const char *format, ...) {
    Wording wording;
    if (!fault_begin(validation, visit, keyword, &wording))
        return false;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&wording.message, format, arguments);
    va_end(arguments);
    return fault_end(validation, visit, &wording);
}

static bool end_with_value(Validation *validation, const Visit *visit, Wording *wording) {
    buffer_add_string(&wording->message, ", got ");
    buffer_add_schema_value(&wording->message, visit->value);
    return fault_end(validation, visit, wording);
}

bool fault_expecting(Validation *validation, const Visit *visit, const char *keyword, const char *format,
                     ...) {
    Wording wording;
    if (!fault_begin(validation, visit, keyword, &wording))
        return false;
    buffer_add_string(&wording.message, "expected ");
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&wording.message, format, arguments);
    va_end(arguments);
    return end_with_value(validation, visit, &wording);
}

// The schema `false` has no keyword of its own, so it goes by the one that holds it.
static const char *keyword_holding(const DocumentNode *node) {
    if (!node->parent || node->role != ROLE_SCHEMA)
        return "false";
    const DocumentNode *holder = node->parent->role == ROLE_SCHEMAS ? node->parent : node;
    return holder->parent && holder->parent->role == ROLE_SCHEMA ? holder->key.bytes : "false";
}

bool fault_of_type(Validation *validation, const Visit *visit, const char *keyword, unsigned types) {
    Wording wording;
    if (!fault_begin(validation, visit, "type", &wording))
        return false;
    if (types) {
        wording.place = document_member(visit->schema->node, text_of(keyword));
        buffer_add_string(&wording.message, "expected ");
        add_types(&wording.message, visit->schema->nullable ? types | SCHEMA_NULL : types);
        return end_with_value(validation, visit, &wording);
    }
    wording.keyword = keyword_holding(visit->schema->node);
    wording.place = visit->schema->node;
    if (visit->level == 0)
        buffer_add_string(&wording.message, "the schema allows no value");
    else
        buffer_printf(&wording.message, "this %s is not allowed", visit->key ? "property" : "item");
    return fault_end(validation, visit, &wording);
}

bool fault_of_count(Validation *validation, const Visit *visit, const char *const keywords[2],
                    CountRange range, size_t count, const char *unit) {
    bool is_short = count < range.least;
    size_t bound = is_short ? range.least : range.most;
    Text stem = text_of(unit);
    const char *ending = bound == 1 ? "" : "s";
    if (bound != 1 && text_ends_with(stem, TEXT("y"))) {
        stem.length--;
        ending = "ies";
    }
    return fault_saying(validation, visit, keywords[is_short ? 0 : 1], "expected at %s %zu %.*s%s, got %zu",
                        is_short ? "least" : "most", bound, TEXT_ARGUMENTS(stem), ending, count);
}

bool fault_of_missing(Validation *validation, const Visit *visit, const char *keyword, Text name) {
    Wording wording;
    if (!fault_begin(validation, visit, keyword, &wording))
        return false;
    wording.missing = name;
    buffer_add_string(&wording.message, "the required property ");
    buffer_add_quoted(&wording.message, name);
    buffer_add_string(&wording.message, " is missing");
    return fault_end(validation, visit, &wording);
}
