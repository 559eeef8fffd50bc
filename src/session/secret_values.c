#include "session/secret_values.h"

#include "base/dotted_path.h"
#include "base/table.h"
#include "secrets/names.h"

// A walk over the strings, numbers and blobs in a value. Each is offered with the sensitive name that it
// stands under, and one that stands under none is passed over.
typedef struct Walk {
    Heap *heap;
    bool (*offer)(const struct Walk *walk, Text name, Text text);
    // The name that the value of a map's `key` stands under, given the map's own. NULL bytes are none.
    Text (*name_for)(const struct Walk *walk, Text outer, Text key, Value value);
    MarkSecret *mark;
    void *context;
    VariableSource source;
    // The addresses of shared containers, so that each is walked once under a name and once under none.
    Table seen[2];
} Walk;

static bool offer_scalar(const Walk *walk, Text name, Value value) {
    if (value.type == TYPE_STRING || value.type == TYPE_BLOB) {
        if (!walk->offer(walk, name, value_text(value)))
            return false;
        if (value.type == TYPE_STRING || value.string->length < 4)
            return true;
    }
    Buffer shown = heap_buffer(walk->heap);
    bool offered = value_display(walk->heap, value, &shown) && walk->offer(walk, name, buffer_text(&shown));
    buffer_free(&shown);
    return offered;
}

static bool is_container(Value value) {
    return value.type == TYPE_ARRAY || value.type == TYPE_MAP;
}

static bool walk_value(Walk *walk, Text name, const Value *value, int depth);

// The `value` of `#{ name: "password", value: "x" }` stands under that name.
static Text key_in_effect(const Map *map, Text key) {
    if (!text_is(key, "value"))
        return key;
    for (uint32_t index = 0; index < map->count; index++) {
        const MapEntry *entry = &map->entries[index];
        if (entry->value.type == TYPE_STRING && name_labels_pair(string_text(entry->key)) &&
            name_is_sensitive(value_text(entry->value), NAME_OF_VARIABLE))
            return value_text(entry->value);
    }
    return key;
}

static bool walk_items(Walk *walk, Text name, Value container, int depth) {
    for (uint32_t index = 0; container.type == TYPE_ARRAY && index < container.array->count; index++)
        if (!walk_value(walk, name, &container.array->items[index], depth))
            return false;
    for (uint32_t index = 0; container.type == TYPE_MAP && index < container.map->count; index++) {
        const MapEntry *entry = &container.map->entries[index];
        Text inner =
            walk->name_for(walk, name, key_in_effect(container.map, string_text(entry->key)), entry->value);
        if (!walk_value(walk, inner, &entry->value, depth))
            return false;
    }
    return true;
}

// `value` must stay where it is for the whole walk, since `seen` borrows its keys.
static bool walk_value(Walk *walk, Text name, const Value *value, int depth) {
    if (!heap_charge(walk->heap, 1))
        return false;
    if (value->type == TYPE_STRING || value->type == TYPE_BLOB || value_is_number(*value))
        return !name.bytes || offer_scalar(walk, name, *value);
    if (!is_container(*value))
        return true;
    if (depth == VALUE_DEPTH_LIMIT)
        return heap_fail(walk->heap, FAULT_DEPTH);

    Table *seen = &walk->seen[name.bytes != NULL];
    Text address = {(const char *)&value->object, sizeof(Object *)};
    bool is_shared = value->object->references != 1;
    if (is_shared && table_get(seen, address))
        return true;
    if (is_shared && !table_put(seen, address, value->object))
        return heap_fail(walk->heap, FAULT_MEMORY);
    return walk_items(walk, name, *value, depth + 1);
}

static bool walk_whole(Walk *walk, Text name, Value value) {
    bool walked = walk_value(walk, name, &value, 0);
    table_free(&walk->seen[0]);
    table_free(&walk->seen[1]);
    return walked;
}

// What the user marked: all of it

static bool offer_to_mark(const Walk *walk, Text name, Text text) {
    (void)name;
    return walk->mark(walk->context, text);
}

static Text outer_name(const Walk *walk, Text outer, Text key, Value value) {
    (void)walk, (void)key, (void)value;
    return outer;
}

bool value_offer_secrets(Heap *heap, Value value, MarkSecret *mark, void *context) {
    return walk_whole(&(Walk){heap, offer_to_mark, outer_name, mark, context}, TEXT(""), value);
}

static bool add_to_secrets(void *secrets, Text text) {
    return secrets_add(secrets, text);
}

// The part of the variable that a dotted path in `secrets` names, or NULL.
static const Value *listed_part(Text path, Text name, const Value *value) {
    if (!text_starts_with(path, name) || (path.length > name.length && path.bytes[name.length] != '.'))
        return NULL;
    Text rest = text_slice(path, name.length, path.length);
    for (Text segment; value && dotted_path_next(&rest, &segment);) {
        uint64_t index;
        if (value->type == TYPE_MAP)
            value = map_find_text(value->map, segment);
        else if (value->type == TYPE_ARRAY && dotted_path_index(segment, &index) &&
                 index < value->array->count)
            value = &value->array->items[index];
        else
            value = NULL;
    }
    return value;
}

// What is inferred: by name

static bool offer_to_infer(const Walk *walk, Text name, Text text) {
    return secrets_add_inferred(walk->context, name, text);
}

static Text sensitive_name(const Walk *walk, Text outer, Text key, Value value) {
    static const Text none = {0};
    bool is_of_script = walk->source == VARIABLE_OF_SCRIPT;
    if (secrets_exempt_name(walk->context, key))
        return none;
    if (name_is_sensitive(key, is_of_script ? NAME_OF_MEMBER : NAME_OF_VARIABLE))
        return is_of_script && is_container(value) ? none : key;
    // `let auth = login.json()` holds more than credentials.
    bool is_beside_the_point = outer.bytes && (name_is_descriptive(key) || text_is(key, "id"));
    return is_beside_the_point ? none : outer;
}

// What is nested too deeply to be walked cannot be shown either, so that is no failure.
bool secrets_learn_variable(Secrets *secrets, Strings listed, Text name, Value value, VariableSource source) {
    Heap heap = {.limit = SIZE_MAX};
    for (size_t index = 0; index < listed.count; index++) {
        const Value *part = listed_part(text_of(listed.items[index]), name, &value);
        if (part && !value_offer_secrets(&heap, *part, add_to_secrets, secrets) && heap.fault != FAULT_DEPTH)
            return false;
    }

    NameKind kind = source == VARIABLE_OF_OVERRIDE ? NAME_OF_SETTING : NAME_OF_VARIABLE;
    Walk walk = {&heap, offer_to_infer, sensitive_name, .context = secrets, .source = source};
    heap.fault = FAULT_NONE;
    return secrets_exempt_name(secrets, name) ||
           walk_whole(&walk, name_is_sensitive(name, kind) ? name : (Text){0}, value) ||
           heap.fault == FAULT_DEPTH;
}

bool secrets_learn_variables(Secrets *secrets, Strings listed, Value map, VariableSource source) {
    for (uint32_t index = 0; map.type == TYPE_MAP && index < map.map->count; index++) {
        const MapEntry *entry = &map.map->entries[index];
        if (!secrets_learn_variable(secrets, listed, string_text(entry->key), entry->value, source))
            return false;
    }
    return true;
}
