#include "contract/generate/drafts.h"

#include "contract/generate/names.h"
#include "contract/generate/safety.h"
#include "contract/generate/wire.h"
#include "contract/openapi/media.h"

enum { BOUNDARY_DEPTH_LIMIT = 5, BOUNDARY_LIMIT = 2000, EXAMPLE_LIMIT = 20, WIRE_TRIES = 4 };

// Valid drafts

static bool wants_input(Maker *maker, const RequestInput *input) {
    bool is_random = maker->manner == MANNER_RANDOM;
    if (input->is_credential)
        return false;
    if (input->parameter.location == IN_PATH)
        return input_is_choice(input) || (is_random && chance_one_in(maker->chance, 6));
    if (input->parameter.required || maker->manner == MANNER_FULL)
        return true;
    return is_random && !chance_one_in(maker->chance, 3);
}

static bool add_body(Maker *maker, const Target *target, Data *draft) {
    const Content *content = draft_content(target, draft);
    Data body = {DATA_TABLE};
    bool is_any_json = !content->schema && media_kind(content->media_type) == MEDIA_JSON;
    if (!is_any_json && !value_make(maker, content->schema, TEXT(""), &body))
        return false;
    *draft = tree_with_member(maker->arena, *draft, DRAFT_BODY, &body);
    return true;
}

bool draft_make(Maker *maker, const Target *target, Data *draft, Text *unmade) {
    *draft = (Data){DATA_TABLE};
    for (size_t index = 0; index < target->input_count; index++) {
        const RequestInput *input = &target->inputs[index];
        if (!wants_input(maker, input))
            continue;
        Data value;
        if (value_make(maker, input_schema(input), input->parameter.name, &value)) {
            *draft = tree_with_member(maker->arena, *draft, input->key, &value);
            continue;
        }
        *unmade = ARENA_JOIN(maker->arena, TEXT("the parameter `"), input->parameter.name, TEXT("`"));
        if (input->parameter.required)
            return false;
    }

    // Many descriptions call a body optional that the service needs.
    if (target->parts->contents.count == 0 || add_body(maker, target, draft))
        return true;
    *unmade = TEXT("the body");
    return !target->parts->requires_body;
}

static bool is_valid_on_wire(Maker *maker, const Target *target, Data draft) {
    Maker full = {maker->arena, maker->chance, MANNER_FULL};
    for (size_t index = 0; index < target->path_input_count; index++) {
        const RequestInput *input = &target->inputs[index];
        Data value;
        if (!data_member(&draft, input->key) &&
            value_make(&full, input_schema(input), input->parameter.name, &value))
            draft = tree_with_member(maker->arena, draft, input->key, &value);
    }
    WireRequest wire;
    return wire_write(maker->arena, target, &draft, &wire) && wire_fits(target, &wire);
}

bool draft_make_valid(Maker *maker, const Target *target, Data *draft, Text *unmade) {
    for (int tries = 0; tries < WIRE_TRIES; tries++) {
        if (!draft_make(maker, target, draft, unmade))
            return false;
        if (is_valid_on_wire(maker, target, *draft))
            return true;
    }
    return false;
}

// Walking the places of a draft

typedef struct {
    const Variation *variation;
    int depth; // of the places that this pass changes
    size_t offered;
    bool is_stopped;
} Walk;

static void offer(Walk *walk, const Arena *arena, Data draft) {
    if (walk->is_stopped || walk->offered == BOUNDARY_LIMIT)
        return;
    walk->offered++;
    walk->is_stopped = arena->failed || !walk->variation->visit(walk->variation->context, &draft);
}

static void offer_with(Walk *walk, Data draft, const Place *place, const Data *value) {
    Arena arena = {0};
    offer(walk, &arena, tree_with(&arena, draft, place, value));
    arena_free(&arena);
}

// One parameter, property or item.
typedef struct {
    Place place;
    const DocumentNode *schema;
    Text name;
    int depth;
} Spot;

static void walk_spot(Walk *walk, Data draft, const Spot *spot);

static void walk_inside(Walk *walk, Data draft, const Spot *spot, const Data *value) {
    Shape shape;
    shape_gather(&shape, spot->schema, NULL);
    if (value->type == DATA_ARRAY && value->array.count > 0)
        walk_spot(walk, draft, &(Spot){{&spot->place}, shape_item(&shape, 0), spot->name, spot->depth + 1});
    for (size_t part = 0; value->type == DATA_TABLE && part < shape.part_count; part++) {
        SchemaList properties = shape.parts[part]->properties;
        for (size_t index = 0; index < properties.count; index++) {
            const DocumentNode *property = properties.items[index];
            if (shape_property(&shape, property->key) == property)
                walk_spot(walk, draft,
                          &(Spot){{&spot->place, property->key}, property, property->key, spot->depth + 1});
        }
    }
}

static void offer_edges(Walk *walk, Maker *maker, Data draft, const Spot *spot, const Data *usual) {
    bool is_present = tree_at(&draft, &spot->place) != NULL;
    if (is_present)
        offer_with(walk, draft, &spot->place, NULL);

    Data absent;
    bool is_in_path = !spot->place.parent && spot->place.key.bytes[0] == '0' + IN_PATH;
    if ((is_in_path || name_is_of_id(spot->name)) && id_make_absent(maker, spot->schema, spot->name, &absent))
        offer_with(walk, draft, &spot->place, &absent);

    Data edges = edges_of_schema(maker, spot->schema, spot->name, usual);
    walk->is_stopped |= maker->arena->failed;
    for (size_t index = 0; index < edges.array.count; index++)
        if (!trees_are_equal(&edges.array.items[index], usual))
            offer_with(walk, draft, &spot->place, &edges.array.items[index]);

    // Last, since it is the likeliest to use up an action that works only once.
    if (!is_present)
        offer_with(walk, draft, &spot->place, usual);
}

static void walk_spot(Walk *walk, Data draft, const Spot *spot) {
    if (walk->is_stopped || walk->offered == BOUNDARY_LIMIT)
        return;
    Arena arena = {0};
    Maker maker = {&arena, walk->variation->chance};
    const Data *present = tree_at(&draft, &spot->place);
    // An empty array or a null has no places inside, though its schema may describe some.
    bool is_hollow =
        present && (present->type == DATA_NULL || (present->type == DATA_ARRAY && present->array.count == 0));
    if (is_hollow && spot->depth < walk->depth)
        present = NULL;
    Data usual = present ? *present : (Data){0};

    if (present || value_make(&maker, spot->schema, spot->name, &usual)) {
        if (spot->depth == walk->depth)
            offer_edges(walk, &maker, draft, spot, &usual);
        else if (tree_is_container(&usual))
            walk_inside(walk, tree_with(&arena, draft, &spot->place, &usual), spot, &usual);
    }
    walk->is_stopped |= arena.failed;
    arena_free(&arena);
}

// Boundaries

static void offer_whole_bodies(Walk *walk, Maker *maker) {
    const Target *target = walk->variation->target;
    Data baseline = *walk->variation->baseline;
    for (size_t index = 0; index < target->parts->contents.count; index++) {
        Data chosen = tree_integer((int64_t)index);
        Data draft = tree_with_member(maker->arena, baseline, DRAFT_CONTENT, &chosen);
        bool can_be_written = media_kind(draft_content(target, &draft)->media_type) != MEDIA_OTHER;
        if (index != target->usual_content && can_be_written && add_body(maker, target, &draft))
            offer(walk, maker->arena, draft);
    }

    static const char *const malformed[] = {"{\"a\":", ""};
    for (size_t index = 0; target->parts->contents.count > 0 && index < COUNT_OF(malformed); index++) {
        Data text = tree_string(text_of(malformed[index]));
        offer_with(walk, baseline, &(Place){.key = DRAFT_MALFORMED}, &text);
    }
    // A framework may read a form before it knows that the operation takes none.
    if (target->parts->contents.count > 0 || text_is(target->operation->method, "POST"))
        offer_with(walk, baseline, &(Place){.key = DRAFT_MALFORMED}, &(Data){DATA_NULL});
}

static void offer_whole_requests(Walk *walk) {
    const Variation *variation = walk->variation;
    Arena arena = {0};
    Data full;
    Text unmade;
    if (draft_make(&(Maker){&arena, variation->chance, MANNER_FULL}, variation->target, &full, &unmade))
        offer(walk, &arena, full);
    if (text_is(variation->target->operation->method, "DELETE"))
        offer_with(walk, *variation->baseline, &(Place){.key = DRAFT_CHANGED}, &(Data){DATA_NULL});
    offer_whole_bodies(walk, &(Maker){&arena, variation->chance});
    arena_free(&arena);
}

bool drafts_at_boundaries(const Variation *variation) {
    const Target *target = variation->target;
    const Content *content = draft_content(target, variation->baseline);
    Walk walk = {variation};
    offer_whole_requests(&walk);

    for (; walk.depth <= BOUNDARY_DEPTH_LIMIT; walk.depth++) {
        for (size_t index = 0; index < target->input_count; index++) {
            const RequestInput *input = &target->inputs[index];
            Spot spot = {{.key = input->key}, input_schema(input), input->parameter.name};
            if (!input->is_credential && !data_member(variation->fixed, spot.name))
                walk_spot(&walk, *variation->baseline, &spot);
        }
        if (content)
            walk_spot(&walk, *variation->baseline, &(Spot){{.key = DRAFT_BODY}, content->schema, TEXT("")});
    }
    return !walk.is_stopped;
}

// Examples

// The example of that index among those of a parameter or a media type, and then of its schema; or NULL.
static const Data *find_example(const DocumentNode *holder, const DocumentNode *schema, size_t index) {
    const DocumentNode *named = document_member(holder, TEXT("examples"));
    size_t named_count = named && named->data->type == DATA_TABLE ? named->data->table.count : 0;
    if (index < named_count) {
        Buffer ignored = {0};
        const DocumentNode *entry = document_child(named, index);
        const DocumentNode *example = entry ? document_follow(entry, &ignored) : NULL;
        buffer_free(&ignored);
        const Data *value = example ? data_get(example->data, "value") : NULL;
        return value || !example ? value : data_get(example->data, "dataValue");
    }
    index -= named_count;

    Shape shape;
    shape_gather(&shape, schema, NULL);
    const Data *own = holder ? holder->data : NULL;
    const Data *single[] = {data_get(own, "example"), data_get(own, "x-example"),
                            shape_keyword(&shape, "example")};
    for (size_t each = 0; each < COUNT_OF(single); each++)
        if (single[each] && index-- == 0)
            return single[each];
    const Data *listed = shape_keyword(&shape, "examples");
    return listed && listed->type == DATA_ARRAY && index < listed->array.count ? &listed->array.items[index]
                                                                               : NULL;
}

// A body that has no example of its own may have them in its properties.
static const Data *body_example(Arena *arena, const Content *content, const Data *usual, size_t round,
                                Data *made) {
    const Data *whole = find_example(content->node, content->schema, round);
    if (whole || !usual || usual->type != DATA_TABLE)
        return whole;

    Shape shape;
    shape_gather(&shape, content->schema, NULL);
    *made = *usual;
    for (size_t part = 0; part < shape.part_count; part++) {
        SchemaList properties = shape.parts[part]->properties;
        for (size_t index = 0; index < properties.count; index++) {
            const Data *example = find_example(NULL, properties.items[index], round);
            if (example)
                *made = tree_with_member(arena, *made, properties.items[index]->key, example);
        }
    }
    return made;
}

bool drafts_from_examples(const Variation *variation) {
    const Target *target = variation->target;
    const Content *content = draft_content(target, variation->baseline);
    Walk walk = {variation};
    for (size_t round = 0; round < EXAMPLE_LIMIT; round++) {
        Arena arena = {0};
        Data draft = *variation->baseline;
        for (size_t index = 0; index < target->input_count; index++) {
            const RequestInput *input = &target->inputs[index];
            const Data *example = find_example(input->parameter.node, input_schema(input), round);
            if (example)
                draft = tree_with_member(&arena, draft, input->key, example);
        }
        Data made;
        const Data *body =
            content ? body_example(&arena, content, data_member(&draft, DRAFT_BODY), round, &made) : NULL;
        if (body)
            draft = tree_with_member(&arena, draft, DRAFT_BODY, body);

        if (!trees_are_equal(&draft, variation->baseline))
            offer(&walk, &arena, draft);
        arena_free(&arena);
    }
    return !walk.is_stopped;
}

// Random drafts

static Data spoil(Maker *maker, const DocumentNode *schema, Text name, Data value) {
    size_t count = tree_count(&value);
    if (count == 0 || chance_one_in(maker->chance, 6)) {
        Data edges = edges_of_schema(maker, schema, name, &value);
        return edges.array.count ? edges.array.items[chance_below(maker->chance, edges.array.count)] : value;
    }

    size_t index = chance_below(maker->chance, count);
    if (chance_one_in(maker->chance, 8))
        return tree_with_child(maker->arena, value, index, NULL);
    bool is_table = value.type == DATA_TABLE;
    Text child_name = is_table ? value.table.members[index].key : name;
    const DocumentNode *child_schema =
        is_table ? schema_property(schema, child_name) : schema_item(schema, index);
    Data child = spoil(maker, child_schema, child_name, *tree_child(&value, index));
    return tree_with_child(maker->arena, value, index, &child);
}

Data draft_at_random(Arena *arena, Chance *chance, const Target *target, const Data *baseline) {
    Maker maker = {arena, chance, MANNER_RANDOM};
    Data draft;
    Text unmade;
    // One that is valid only before it is written out is worth sending too, as an invalid one.
    if (!draft_make_valid(&maker, target, &draft, &unmade) && !draft_make(&maker, target, &draft, &unmade))
        draft = *baseline;

    if (draft.table.count > 0 && chance_one_in(chance, 3)) {
        size_t chosen = chance_below(chance, draft.table.count);
        DataMember member = draft.table.members[chosen];
        const Content *content = draft_content(target, &draft);
        const DocumentNode *schema = content ? content->schema : NULL;
        for (size_t index = 0; index < target->input_count; index++)
            if (text_equals(target->inputs[index].key, member.key))
                schema = input_schema(&target->inputs[index]);
        Data spoiled = spoil(&maker, schema, text_slice(member.key, 1, SIZE_MAX), member.value);
        draft = tree_with_child(arena, draft, chosen, &spoiled);
    }
    if (text_is(target->operation->method, "DELETE") && chance_one_in(chance, 4))
        draft = tree_with_member(arena, draft, DRAFT_CHANGED, &(Data){DATA_NULL});
    return draft;
}
