// Reading properties, and reading and writing through `[]`.
#include "lang/vm/state.h"

#include "lang/value/gaps.h"

#include "base/utf8.h"

enum { INTEGER_BITS = 64 };

static bool give(Value value, Value *result) {
    *result = value;
    return true;
}

static bool map_get(const Map *map, String *key, Value *result) {
    const Value *found = map_find(map, key);
    return give(found ? value_retain(*found) : value_unit(), result);
}

bool property_get(Vm *vm, Value target, String *name, const Overload *natives, Value *result) {
    if (target.type == TYPE_MAP)
        return map_get(target.map, name, result);
    for (const Overload *getter = overload_choose(natives, &target, 1); getter;
         getter = overload_choose(getter->next, &target, 1))
        if (getter->flags & NATIVE_PROPERTY)
            return native_run(vm, getter, &target, NULL, result);
    error_raise(vm, "ErrorDotExpr", "property", (Text){0},
                "Unknown property '%s' - a getter is not registered for type '%s'", name->bytes,
                value_type_name(target));
    // Data may have any shape, but the properties of the embedder's objects are fixed.
    if (target.type >= TYPE_HOST)
        vm_mark_slip(vm);
    return vm_error_about(vm, (Cause){CAUSE_UNKNOWN_PROPERTY, string_text(name), value_type_name(target)});
}

bool index_into(Vm *vm, Type container, size_t length, Value index, size_t *position) {
    if (index.type != TYPE_INT)
        return vm_fail_type(vm, value_type_name(index), "i64");
    *position = index.integer < 0 ? length + (uint64_t)index.integer : (uint64_t)index.integer;
    if (*position >= length)
        return vm_fail_bounds(vm, container, index.integer, length);
    return true;
}

// A run of bytes or of bits.
typedef struct {
    size_t start;
    size_t length;
} Slice;

static size_t clamp_from_either_end(int64_t index, size_t length) {
    uint64_t magnitude = index < 0 ? -(uint64_t)index : (uint64_t)index;
    size_t clamped = magnitude < length ? magnitude : length;
    return index < 0 ? length - clamped : clamped;
}

// The bytes of the character or the characters that the index names.
static bool string_slice(Vm *vm, String *string, Value index, Slice *slice) {
    size_t first = 0;
    size_t end = 0;
    if (index.type == TYPE_RANGE) {
        if (string->characters && index.range->start < -(int64_t)string->characters)
            return vm_fail_bounds(vm, TYPE_STRING, index.range->start, string->characters);
        first = clamp_from_either_end(index.range->start, string->characters);
        end = clamp_from_either_end(index.range->end, string->characters);
        if (index.range->inclusive)
            end++;
    } else if (index_into(vm, TYPE_STRING, string->characters, index, &first)) {
        end = first + 1;
    } else {
        return false;
    }
    Text text = string_text(string);
    bool found = string_characters(&vm->heap, string, first, end > first ? end - first : 0, &text);
    *slice = (Slice){(size_t)(text.bytes - string->bytes), text.length};
    return found;
}

static bool bit_slice(Vm *vm, Value index, Slice *slice) {
    slice->length = 1;
    if (index.type != TYPE_RANGE)
        return index_into(vm, TYPE_INT, INTEGER_BITS, index, &slice->start);
    const Range *range = index.range;
    int64_t last = range->inclusive ? INTEGER_BITS - 1 : INTEGER_BITS;
    int64_t end = range->end == INT64_MAX ? last : range->end;
    if (range->start < 0 || range->start >= INTEGER_BITS)
        return vm_fail_bounds(vm, TYPE_INT, range->start, INTEGER_BITS);
    if (end < 0 || end > last)
        return vm_fail_bounds(vm, TYPE_INT, end, INTEGER_BITS);
    if (range->inclusive)
        end++;
    *slice = (Slice){(size_t)range->start, end > range->start ? (size_t)(end - range->start) : 0};
    return true;
}

static uint64_t low_bits(size_t count) {
    return count < INTEGER_BITS ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

static bool bits_get(Vm *vm, int64_t number, Value index, Value *result) {
    Slice slice = {0};
    if (!bit_slice(vm, index, &slice))
        return false;
    uint64_t bits = (uint64_t)number >> slice.start & low_bits(slice.length);
    return give(index.type == TYPE_RANGE ? value_int((int64_t)bits) : value_bool(bits), result);
}

static bool string_get(Vm *vm, String *string, Value index, Value *result) {
    Slice slice = {0};
    if (!string_slice(vm, string, index, &slice))
        return false;
    if (index.type != TYPE_RANGE)
        return give(value_char(utf8_next(string_text(string), &slice.start)), result);
    if (!string_new(&vm->heap, (Text){string->bytes + slice.start, slice.length}, result))
        return false;
    string_inherit_gaps(result->string, value_of(string), slice.start);
    return true;
}

// `assigned` is NULL for a read.
static bool fail_to_index(Vm *vm, Value target, Value index, const Value *assigned, Position bracket) {
    Buffer types = {0};
    buffer_printf(&types, "%s [%s]", value_type_name(target), value_type_name(index));
    if (assigned)
        buffer_printf(&types, " = %s", value_type_name(*assigned));
    error_raise(vm, "ErrorIndexingType", "type", buffer_text(&types), "Indexer unavailable: %s",
                buffer_string(&types));
    buffer_free(&types);
    vm_error_about(vm, (Cause){CAUSE_NOT_INDEXABLE, TEXT(""), value_type_name(target)});
    return error_at(vm, bracket);
}

bool index_get(Vm *vm, Value target, Value index, Position bracket, Value *result) {
    size_t position = 0;
    switch (target.type) {
    case TYPE_ARRAY:
        return index_into(vm, TYPE_ARRAY, target.array->count, index, &position) &&
               give(value_retain(target.array->items[position]), result);
    case TYPE_MAP:
        return index.type == TYPE_STRING ? map_get(target.map, index.string, result)
                                         : vm_fail_type(vm, value_type_name(index), "string");
    case TYPE_BLOB:
        return index_into(vm, TYPE_ARRAY, target.string->length, index, &position) &&
               give(value_int((unsigned char)target.string->bytes[position]), result);
    case TYPE_STRING:
        return string_get(vm, target.string, index, result);
    case TYPE_INT:
        return bits_get(vm, target.integer, index, result);
    default:
        return fail_to_index(vm, target, index, NULL, bracket);
    }
}

static bool require_type(Vm *vm, Value value, Type type, const char *name, Position position) {
    if (value.type == type)
        return true;
    vm_fail_type(vm, value_type_name(value), name);
    return error_at(vm, position);
}

static bool bits_set(Vm *vm, Value *target, Value index, Value value, Position value_position) {
    Slice slice = {0};
    bool is_range = index.type == TYPE_RANGE;
    if (!bit_slice(vm, index, &slice) || !require_type(vm, value, is_range ? TYPE_INT : TYPE_BOOL,
                                                       is_range ? "integer" : "bool", value_position))
        return false;
    uint64_t mask = low_bits(slice.length) << slice.start;
    target->integer =
        (int64_t)(((uint64_t)target->integer & ~mask) | ((uint64_t)value.integer << slice.start & mask));
    return true;
}

static bool string_set(Vm *vm, Value *target, Value index, Value value, Position value_position) {
    Slice slice = {0};
    Value text = value_unit();
    bool stored = string_slice(vm, target->string, index, &slice) &&
                  (index.type == TYPE_RANGE || require_type(vm, value, TYPE_CHAR, "char", value_position)) &&
                  concatenate(vm, &value, 1, &text) &&
                  string_splice(&vm->heap, target, slice.start, slice.length, value_text(text));
    value_release(&vm->heap, text);
    return stored;
}

bool index_set(Vm *vm, Value *target, Value index, Value value, const PlaceStep *step,
               Position value_position) {
    size_t position = 0;
    switch (target->type) {
    case TYPE_BLOB:
        return index_into(vm, TYPE_ARRAY, target->string->length, index, &position) &&
               require_type(vm, value, TYPE_INT, "INT", value_position) &&
               string_splice(&vm->heap, target, position, 1, (Text){&(char){(char)value.integer}, 1});
    case TYPE_STRING:
        return string_set(vm, target, index, value, value_position);
    case TYPE_INT:
        return bits_set(vm, target, index, value, value_position);
    default:
        return fail_to_index(vm, *target, index, &value, step->bracket);
    }
}
