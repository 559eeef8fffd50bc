// OpenAPI 3.2 describes a body that is a sequence by the `itemSchema` of each item, or by a `schema` of all
// of them as an array. A stream may have been left at any point, so there only the items that came whole
// count, and nothing is asked of the array.
#include "base/utf8.h"
#include "contract/openapi/conversion.h"
#include "contract/openapi/media.h"
#include "lang/value/array.h"
#include "lang/value/compare.h"
#include "lang/value/map.h"
#include "wire/events.h"

#define RECORD_SEPARATOR '\x1E'

typedef struct {
    Inspection *inspection;
    const Subject *subject;
    const Content *content;
    const DocumentNode *array_schema; // or NULL
    bool is_whole;
    Value items; // an array
} Sequence;

// A finding in the item is at a path such as `3.id`, as it would be in an array.
static Subject next_subject(const Sequence *sequence) {
    char storage[INTEGER_TEXT_SIZE];
    Subject subject = *sequence->subject;
    subject.noun = "item";
    subject.name =
        arena_text(&sequence->inspection->arena, integer_text(sequence->items.array->count, storage));
    return subject;
}

static const DocumentNode *next_in_array(const Sequence *sequence) {
    return schema_item(sequence->array_schema, sequence->items.array->count);
}

// False when the heap has a fault.
static bool add_item(Sequence *sequence, Value item) {
    Inspection *inspection = sequence->inspection;
    Subject subject = next_subject(sequence);
    inspection_validate(inspection, &subject, sequence->content->item_schema, item);
    if (!sequence->is_whole)
        inspection_validate(inspection, &subject, next_in_array(sequence), item);
    return array_push(&inspection->heap, sequence->items.array, item) && heap_charge(&inspection->heap, 1);
}

// It stops at the first item that is no JSON, and is false then.
static bool read_json_items(Sequence *sequence, Text rest, char separator) {
    rest = utf8_without_byte_order_mark(rest);
    for (Text piece; text_split(&rest, separator, &piece);) {
        if (text_trim(piece).length == 0)
            continue;
        Value item;
        bool is_json = convert_json(sequence->inspection, piece, &item);
        bool may_be_cut = !sequence->is_whole && !rest.bytes;
        if (may_be_cut && (!is_json || value_is_number(item)))
            break;

        if (!is_json) {
            Subject subject = next_subject(sequence);
            inspection_find(sequence->inspection, &subject, sequence->content->node, "is not valid JSON");
            return false;
        }
        if (!add_item(sequence, item))
            return false;
    }
    return true;
}

// By the letter every field is a string. But many describe `data` as the JSON that it holds.
static bool set_field(const Sequence *sequence, Value event, Text name, Text text) {
    const DocumentNode *schema =
        sequence->content->item_schema ? sequence->content->item_schema : next_in_array(sequence);
    const DocumentNode *field = schema_named_property(schema, name);
    unsigned possible = schema_types(field) == SCHEMA_ANY_TYPE ? SCHEMA_STRING : SCHEMA_ANY_TYPE;
    Value value = convert_text(sequence->inspection, field, text, possible);
    return map_set_text(&sequence->inspection->heap, event.map, name, value);
}

static bool add_event(Sequence *sequence, const StreamReader *reader, ServerEvent event) {
    Value item = value_unit();
    if (!map_new(&sequence->inspection->heap, 3, &item) ||
        !set_field(sequence, item, TEXT("data"), event.data))
        return false;
    // The item has only the fields that were sent, so not the name that a browser would give it.
    if (reader->name.length > 0 && !set_field(sequence, item, TEXT("event"), event.name))
        return false;
    if (event.id.length > 0 && !set_field(sequence, item, TEXT("id"), event.id))
        return false;
    return add_item(sequence, item);
}

static bool read_events(Sequence *sequence, Text bytes) {
    Heap *heap = &sequence->inspection->heap;
    StreamReader reader = stream_reader_start(heap->limit);
    stream_reader_feed(&reader, bytes);
    bool was_read = true;
    for (ServerEvent event; was_read && stream_reader_event(&reader, &event);)
        was_read = add_event(sequence, &reader, event);
    if (stream_reader_failed(&reader))
        was_read = heap_fail(heap, FAULT_MEMORY);
    stream_reader_free(&reader);
    return was_read;
}

void inspect_sequence(Inspection *inspection, const Subject *subject, const Content *content, Text media_type,
                      Text bytes, bool is_whole) {
    if (!content->item_schema && !content->knows_sequences)
        return;
    Framing framing = media_framing(media_type);
    if (framing == FRAMING_NONE) {
        if (content->item_schema)
            (void)inspection_meets_flaw(
                inspection,
                (DescriptionFlaw){
                    .message = "`itemSchema` is read only for JSON lines, JSON sequences and event streams"});
        return;
    }

    // Older descriptions put one item, or a string, under `schema`, and many stay so when they are upgraded.
    bool has_array = schema_types(content->schema) == SCHEMA_ARRAY;
    Sequence sequence = {inspection, subject,     content, has_array ? content->schema : NULL,
                         is_whole,   value_unit()};
    if ((!has_array && !content->item_schema) || !array_new(&inspection->heap, 0, &sequence.items))
        return;

    char separator = framing == FRAMING_LINES ? '\n' : RECORD_SEPARATOR;
    bool was_read = framing == FRAMING_EVENTS ? read_events(&sequence, bytes)
                                              : read_json_items(&sequence, bytes, separator);
    if (was_read && is_whole)
        inspection_validate(inspection, subject, sequence.array_schema, sequence.items);
}
