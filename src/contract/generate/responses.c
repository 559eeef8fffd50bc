#include "contract/generate/responses.h"

#include "contract/generate/names.h"
#include "contract/generate/safety.h"
#include "wire/percent.h"

static FoundId id_under(Arena *arena, const Data *row, const DataMember *member, bool is_certain) {
    const Data *value = &member->value;
    bool is_id = value->type == DATA_INTEGER || (value->type == DATA_STRING && value->text.length > 0);
    if (!is_id)
        return (FoundId){0};
    return (FoundId){value, member->key, ARENA_JOIN(arena, TEXT("/"), member->key), is_certain, row};
}

static FoundId id_named(Arena *arena, const Data *thing, Text name, bool is_certain) {
    for (size_t index = 0; thing && thing->type == DATA_TABLE && index < thing->table.count; index++)
        if (name.length > 0 && names_are_alike(thing->table.members[index].key, name))
            return id_under(arena, thing, &thing->table.members[index], is_certain);
    return (FoundId){0};
}

// A name that was made up for the request, if the thing has one. A plain `name` comes before a `full_name`.
static FoundId marked_label(Arena *arena, const Data *thing) {
    static const char *const labels[] = {"name", "slug", "username", "login", "key", NULL};
    FoundId found = {0};
    for (size_t index = 0; thing && thing->type == DATA_TABLE && index < thing->table.count; index++) {
        const DataMember *member = &thing->table.members[index];
        if (member->value.type != DATA_STRING || !text_is_marked(member->value.text))
            continue;
        if (word_is_among(member->key, labels))
            return id_under(arena, thing, member, false);
        if (!found.value && word_is_among(name_last_word(member->key), labels))
            found = id_under(arena, thing, member, false);
    }
    return found;
}

static FoundId id_in_thing(Arena *arena, const Data *thing, Text kind, const DocumentNode *schema) {
    Text name = kind_parameter(kind);
    FoundId found = id_named(arena, thing, name, true);
    // A number that counts within its parent is often called an index in a path. The thing's `id` is another
    // one.
    static const char *const counters[] = {"index", "number", "iid", NULL};
    if (!found.value && word_is_among(name_last_word(name), counters))
        return id_named(arena, thing, TEXT("number"), false);
    if (!found.value)
        found = id_named(arena, thing, name_last_word(name), true);
    if (!found.value && name_is_of_id(name))
        found = id_named(arena, thing, TEXT("id"), true);
    if (found.value)
        return found;

    // `{pet}` may be its id or its name, and its type tells which.
    bool has_counter = id_named(arena, thing, TEXT("number"), false).value != NULL;
    if (!has_counter && nouns_are_alike(name, noun_of(kind)))
        found = id_named(arena, thing, TEXT("id"), false);
    if (found.value && schema && value_fits(schema, found.value))
        return found;
    FoundId label = marked_label(arena, thing);
    return label.value && value_fits(schema, label.value) ? label : found;
}

// Only the last segment is taken from it, so where it points does not matter.
static FoundId id_in_location(Arena *arena, Text kind, Text location) {
    Text path = text_slice(location, 0, text_find(location, TEXT("?")));
    bool is_of_kind = text_equals(last_segment(kind_collection(path)), last_segment(kind_collection(kind)));
    Data *id = is_of_kind && last_segment(path).length > 0 ? ARENA_NEW(arena, Data, 1) : NULL;
    if (!id)
        return (FoundId){0};
    Buffer text = {0};
    buffer_add_url_unescaped(&text, last_segment(path));
    *id = tree_string(arena_take_text(arena, &text));
    return (FoundId){id, TEXT(""), TEXT(""), true};
}

// As in `{"data": {…}}` or `{"pet": {…}}`. Under any other key, a body's only object may be the thing, or
// something that it belongs to, unless its id has a name that tells.
static FoundId id_in_envelope(Arena *arena, const Data *body, Text kind, const DocumentNode *schema) {
    FoundId found = {0};
    size_t objects = 0;
    for (size_t index = 0; body && body->type == DATA_TABLE && index < body->table.count; index++) {
        const DataMember *member = &body->table.members[index];
        objects += member->value.type == DATA_TABLE;
        FoundId inner = id_in_thing(arena, &member->value, kind, schema);
        if (!inner.value)
            continue;
        found = inner;
        found.pointer = ARENA_JOIN(arena, TEXT("/"), member->key, inner.pointer);
        if (key_is_of_envelope(member->key, kind))
            return found;
        found.may_be_of_other = !nouns_are_alike(name_before_last_word(inner.property), noun_of(kind));
    }
    return objects == 1 ? found : (FoundId){0};
}

static FoundId id_at_pointer(Arena *arena, const Data *thing, Text pointer) {
    Text holder = kind_collection(pointer);
    const Data *row = holder.length > 0 ? data_member(thing, text_slice(holder, 1, SIZE_MAX)) : thing;
    FoundId found = id_named(arena, row, last_segment(pointer), true);
    found.pointer = found.value ? ARENA_JOIN(arena, holder, found.pointer) : TEXT("");
    return found;
}

FoundId id_in_response(Arena *arena, Source source, Text kind, const DocumentNode *schema, const Data *thing,
                       Text location) {
    if (source.pointer.bytes)
        return id_at_pointer(arena, thing, source.pointer);

    FoundId found = id_in_thing(arena, thing, kind, schema);
    if (!found.value)
        found = id_in_envelope(arena, thing, kind, schema);

    FoundId located = location.bytes ? id_in_location(arena, kind, location) : (FoundId){0};
    if (!located.value)
        return found;
    located.row = found.row ? found.row : thing;
    if (!found.value || !text_equals(tree_text(arena, found.value), located.value->text))
        return located;
    found.is_certain = true;
    found.may_be_of_other = false;
    return found;
}

const Data *items_in_response(const Data *body) {
    for (size_t index = 0; body->type == DATA_TABLE && index < body->table.count; index++) {
        const Data *value = &body->table.members[index].value;
        if (value->type == DATA_ARRAY && value->array.count > 0)
            return value;
    }
    // As in `{"data": {"items": […]}}`
    for (size_t index = 0; body->type == DATA_TABLE && index < body->table.count; index++) {
        const Data *value = &body->table.members[index].value;
        const Data *items = value->type == DATA_TABLE ? items_in_response(value) : NULL;
        if (items)
            return items;
    }
    return body->type == DATA_ARRAY ? body : NULL;
}
