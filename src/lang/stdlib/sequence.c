// What arrays and blobs have in common: their length, and work on runs of their items.
#include "lang/stdlib/arguments.h"
#include "lang/stdlib/tables.h"
#include "lang/value/array.h"

static size_t count_of(Value items) {
    return items.type == TYPE_ARRAY ? items.array->count : items.string->length;
}

static Span span_from(Value items, size_t start) {
    return (Span){start, count_of(items) - start};
}

// Sets the result to a copy of some of the receiver's items.
static bool return_copy(Call *call, Span span) {
    Value items = call->arguments[0];
    if (items.type == TYPE_ARRAY)
        return heap_charge(call->heap, span.length) &&
               array_from(call->heap, items.array->items + span.start, span.length, &call->result);
    return call_charge_bytes(call, span.length) &&
           blob_new(call->heap, (Text){items.string->bytes + span.start, span.length}, &call->result);
}

// Replaces a span of the receiver with the items of `inserted`, which is of the same type, or unit for none.
static bool replace_span(Call *call, Span span, Value inserted) {
    Value *target = &call->arguments[0];
    size_t count = inserted.type == TYPE_UNIT ? 0 : count_of(inserted);

    if (target->type == TYPE_ARRAY)
        return array_splice(call->heap, target->array, span.start, span.length,
                            count ? inserted.array->items : NULL, count);
    return string_splice(call->heap, target, span.start, span.length,
                         count ? value_text(inserted) : TEXT(""));
}

static bool cut(Call *call, Span span) {
    return replace_span(call, span, value_unit());
}

static bool length(Call *call) {
    return call_return(call, value_int((int64_t)count_of(call->arguments[0])));
}

static bool is_empty(Call *call) {
    return call_return(call, value_bool(count_of(call->arguments[0]) == 0));
}

static bool clear(Call *call) {
    return cut(call, span_from(call->arguments[0], 0));
}

static bool keep_first(Call *call) {
    Value items = call->arguments[0];
    return cut(call, span_from(items, count_clamp(call->arguments[1].integer, count_of(items))));
}

static bool keep_last(Call *call) {
    size_t count = count_of(call->arguments[0]);
    return cut(call, (Span){0, count - count_clamp(call->arguments[1].integer, count)});
}

static bool append(Call *call) {
    return replace_span(call, (Span){count_of(call->arguments[0]), 0}, call->arguments[1]);
}

static bool splice_items(Call *call) {
    Span span = call_span(call, 1, count_of(call->arguments[0]));
    return replace_span(call, span, call->arguments[call->count - 1]);
}

static bool extract(Call *call) {
    return return_copy(call, call_span(call, 0, count_of(call->arguments[0])));
}

static bool drain(Call *call) {
    Span span = call_span(call, 0, count_of(call->arguments[0]));
    return return_copy(call, span) && cut(call, span);
}

static bool retain(Call *call) {
    Span span = call_span(call, 0, count_of(call->arguments[0]));
    if (!return_copy(call, span))
        return false;
    // As in Rhai, an empty span changes nothing.
    if (span.length == 0)
        return true;
    if (!cut(call, span))
        return false;
    Value others = value_retain(value_of(call->arguments[0].object));
    call_set_receiver(call, value_take(&call->result));
    return call_return(call, others);
}

static const Native rows[] = {
    {"len(items: array|blob) -> int", length, NATIVE_PROPERTY, "The number of items."},
    {"is_empty(items: array|blob) -> bool", is_empty, NATIVE_PROPERTY, "Whether it has no items."},
    {"clear(items: array|blob)", clear, NATIVE_WRITES, "Removes every item."},
    {"truncate(items: array|blob, count: int)", keep_first, NATIVE_WRITES,
     "Keeps at most that many items from the start."},
    {"chop(items: array|blob, count: int)", keep_last, NATIVE_WRITES,
     "Keeps at most that many items from the end."},
    {"append(items: array, more: array)", append, NATIVE_WRITES, "Adds the other array's items at the end."},
    {"append(items: blob, more: blob)", append, NATIVE_WRITES, "Adds the other blob's bytes at the end."},
    {"splice(items: array, start: int, count: int, replacement: array)", splice_items, NATIVE_WRITES,
     "Replaces that many items from `start` on."},
    {"splice(items: array, positions: range, replacement: array)", splice_items, NATIVE_WRITES,
     "Replaces the items in the range."},
    {"splice(items: blob, start: int, count: int, replacement: blob)", splice_items, NATIVE_WRITES,
     "Replaces that many bytes from `start` on."},
    {"splice(items: blob, positions: range, replacement: blob)", splice_items, NATIVE_WRITES,
     "Replaces the bytes in the range."},
    {"extract(items: array|blob, start: int) -> array|blob", extract, 0,
     "A copy of the items from `start` on. A negative start counts from the end."},
    {"extract(items: array|blob, start: int, count: int) -> array|blob", extract, 0,
     "A copy of at most that many items from `start` on."},
    {"extract(items: array|blob, positions: range) -> array|blob", extract, 0,
     "A copy of the items in the range."},
    {"split(items: array|blob, start: int) -> array|blob", drain, NATIVE_WRITES,
     "Removes and returns the items from `start` on."},
    {"drain(items: array|blob, start: int, count: int) -> array|blob", drain, NATIVE_WRITES,
     "Removes and returns at most that many items from `start` on."},
    {"drain(items: array|blob, positions: range) -> array|blob", drain, NATIVE_WRITES,
     "Removes and returns the items in the range."},
    {"retain(items: array|blob, start: int, count: int) -> array|blob", retain, NATIVE_WRITES,
     "Keeps that many items from `start` on, and returns the others."},
    {"retain(items: array|blob, positions: range) -> array|blob", retain, NATIVE_WRITES,
     "Keeps the items in the range, and returns the others."},
};

const NativeTable standard_sequences = {"Arrays and blobs", rows, COUNT_OF(rows)};
