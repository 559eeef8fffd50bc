// What is generated as valid is valid once it is written out, and what is generated as invalid is not.
//
// Given the paths of descriptions, it holds those to the same properties, and prints how they fare.
#include "contract/generate/addresses.h"
#include "contract/generate/drafts.h"
#include "contract/generate/wire.h"
#include "contract/openapi/media.h"
#include "unit.h"

#include <stdio.h>

static const char own_description[] =
    "openapi: 3.1.0\n"
    "paths:\n"
    "  /styles/{simple}/{label}/{matrix}:\n"
    "    get:\n"
    "      parameters:\n"
    "      - {name: simple, in: path, schema: {$ref: '#/$defs/Numbers'}}\n"
    "      - {name: label, in: path, style: label, explode: true, schema: {$ref: '#/$defs/Numbers'}}\n"
    "      - {name: matrix, in: path, style: matrix, explode: true, schema: {$ref: '#/$defs/Point'}}\n"
    "      - {name: form, in: query, required: true, explode: false, schema: {$ref: '#/$defs/Point'}}\n"
    "      - {name: many, in: query, required: true, schema: {$ref: '#/$defs/Numbers'}}\n"
    "      - {name: pipes, in: query, style: pipeDelimited, schema: {$ref: '#/$defs/Numbers'}}\n"
    "      - {name: spaces, in: query, style: spaceDelimited, schema: {$ref: '#/$defs/Numbers'}}\n"
    "      - {name: deep, in: query, style: deepObject, schema: {$ref: '#/$defs/Point'}}\n"
    "      - {name: json, in: query, content: {application/json: {schema: {$ref: '#/$defs/Point'}}}}\n"
    "      - {name: X-Point, in: header, explode: true, schema: {$ref: '#/$defs/Point'}}\n"
    "      - {name: crumb, in: cookie, schema: {type: string, maxLength: 9}}\n"
    "      - {name: size, in: query, schema: {type: integer, minimum: 1, maximum: 50}}\n"
    "      - {name: X-Mood, in: header, required: true, schema: {enum: [glad, sad]}}\n"
    "  /json: {post: {requestBody: {content: {application/json: {schema: {$ref: '#/$defs/Tree'}}}}}}\n"
    "  /form:\n"
    "    put: {requestBody: {content: {application/x-www-form-urlencoded: {schema: {$ref: "
    "'#/$defs/Form'}}}}}\n"
    "    post: {requestBody: {content: {multipart/form-data: {schema: {$ref: '#/$defs/Form'}}}}}\n"
    "$defs:\n"
    "  Form:\n"
    "    type: object\n"
    "    required: [code, count]\n"
    "    properties:\n"
    "      code: {type: string, minLength: 2, maxLength: 5}\n"
    "      count: {type: integer, minimum: 1, maximum: 9}\n"
    "      point: {$ref: '#/$defs/Point'}\n"
    "      numbers: {$ref: '#/$defs/Numbers'}\n"
    "  Numbers: {type: array, minItems: 1, uniqueItems: true, items: {type: integer, exclusiveMinimum: 0}}\n"
    "  Point: {type: object, required: [x], properties: {x: {type: integer}, y: {type: boolean}}}\n"
    "  Tree:\n"
    "    required: [sku, price, at, id, either, mail]\n"
    "    properties:\n"
    "      sku: {type: string, pattern: '^(?:[A-Z]{2}|x\\d+)-[^\\s/]{3,}\\.\\w?$', maxLength: 20}\n"
    "      price: {type: number, multipleOf: 0.01, minimum: 0.5, exclusiveMaximum: 3}\n"
    "      at: {type: string, format: date-time}\n"
    "      id: {type: string, format: uuid}\n"
    "      mail: {type: string, format: email}\n"
    "      either: {oneOf: [{$ref: '#/$defs/Point'}, {const: 3}, {type: 'null'}]}\n"
    "      both: {allOf: [{$ref: '#/$defs/Point'}, {required: [y], properties: {x: {minimum: 9}}}]}\n"
    "      children: {type: array, items: {$ref: '#/$defs/Tree'}}\n";

// What makes a request invalid.
typedef enum { PART_NONE, PART_JSON, PART_PARAMETER, PART_FORM, PART_COUNT } Part;

typedef struct {
    const Target *target;
    size_t operations, unmade, unwritten;
    size_t valid, wrongly_invalid;
    size_t invalid[PART_COUNT], wrongly_valid;
} Tally;

// Gives each path parameter a value, as the rules of safety would.
static Data with_path(Maker *maker, const Target *target, Data draft) {
    for (size_t index = 0; index < target->path_input_count; index++) {
        const RequestInput *input = &target->inputs[index];
        Data value;
        if (!data_member(&draft, input->key) &&
            value_make(maker, input_schema(input), input->parameter.name, &value))
            draft = tree_with_member(maker->arena, draft, input->key, &value);
    }
    return draft;
}

static void complain(const Target *target, const char *what, const WireRequest *wire) {
    Text body = wire->body.bytes ? text_slice(wire->body, 0, 200) : TEXT("");
    printf("%s: %s: %s?%.200s %.*s\n", target->operation->name.bytes, what, wire->path.bytes,
           wire->query.bytes, TEXT_ARGUMENTS(body));
}

// Only JSON keeps its types on the wire. Elsewhere 7 is a good string, "7" is a good number, `a,b` may be two
// items and an empty value may be none. So this is true only of what no reading can make fit.

static bool is_plain_text(Text text) {
    for (size_t index = 0; index < text.length; index++)
        if (strchr(",.;=| ", text.bytes[index]))
            return false;
    return text.length > 0;
}

static bool has_only_type(const DocumentNode *schema, unsigned type) {
    return schema && (schema_types(schema) & ~(unsigned)SCHEMA_NULL) == type;
}

static bool is_wrong_as_text(Arena *arena, const DocumentNode *schema, const Data *value, bool stands_alone) {
    if (!schema || value_fits(schema, value))
        return false;
    if (!tree_is_container(value)) {
        Data text = tree_string(tree_text(arena, value));
        bool is_whole = stands_alone ? text.text.length > 0 && text_equals(text_trim(text.text), text.text)
                                     : is_plain_text(text.text);
        Data spelled;
        Buffer ignored = {0};
        bool spells_one =
            data_from_json(arena, text.text, &spelled, &ignored) && value_fits(schema, &spelled);
        buffer_free(&ignored);
        return is_whole && !(schema_types(schema) & (SCHEMA_ARRAY | SCHEMA_OBJECT)) && !spells_one &&
               !value_fits(schema, &text);
    }

    bool is_array = value->type == DATA_ARRAY;
    if (!has_only_type(schema, is_array ? SCHEMA_ARRAY : SCHEMA_OBJECT))
        return false;
    // If each child is right, the fault is of the whole: a count, a repeat, or a missing property.
    bool are_all_right = tree_count(value) > 0;
    for (size_t index = 0; index < tree_count(value); index++) {
        const Data *child = tree_child(value, index);
        const DocumentNode *own =
            is_array ? schema_item(schema, index) : schema_property(schema, value->table.members[index].key);
        if (is_wrong_as_text(arena, own, child, false))
            return true;
        are_all_right &= own && value_fits(own, child) && !tree_is_container(child) &&
                         child->type != DATA_NULL && is_plain_text(tree_text(arena, child));
    }
    return are_all_right;
}

static Part part_at_fault(Arena *arena, const Target *target, const Data *draft) {
    for (size_t index = 0; index < target->input_count; index++) {
        const RequestInput *input = &target->inputs[index];
        const Data *value = data_member(draft, input->key);
        if (value ? is_wrong_as_text(arena, input_schema(input), value, true) : input->parameter.required)
            return input->parameter.location == IN_FORM ? PART_FORM : PART_PARAMETER;
    }

    const Content *content = draft_content(target, draft);
    const Data *body = data_member(draft, DRAFT_BODY);
    if (!content || !body || data_member(draft, DRAFT_MALFORMED))
        return PART_NONE;
    MediaKind kind = media_kind(content->media_type);
    if (kind == MEDIA_JSON)
        return value_fits(content->schema, body) ? PART_NONE : PART_JSON;
    bool is_form = (kind == MEDIA_FORM || kind == MEDIA_MULTIPART_FORM) && body->type == DATA_TABLE;
    return is_form && is_wrong_as_text(arena, content->schema, body, true) ? PART_FORM : PART_NONE;
}

static bool check_boundary(void *context, const Data *draft) {
    Tally *tally = context;
    Arena arena = {0};
    Part part = part_at_fault(&arena, tally->target, draft);
    WireRequest wire;
    if (part != PART_NONE && wire_write(&arena, tally->target, draft, &wire)) {
        tally->invalid[part]++;
        if (wire_fits(tally->target, &wire) && tally->wrongly_valid++ < 10)
            complain(tally->target, "is valid", &wire);
    }
    arena_free(&arena);
    return true;
}

static void check_seed(Tally *tally, uint64_t seed) {
    const Target *target = tally->target;
    Arena arena = {0};
    Chance chance = chance_for(seed, target->operation->name);
    Maker maker = {&arena, &chance, seed < MANNER_RANDOM ? (Manner)seed : MANNER_RANDOM};
    Data draft;
    Text unmade = {0};
    WireRequest wire;
    bool is_made = draft_make_valid(&maker, target, &draft, &unmade);
    draft = with_path(&(Maker){&arena, &chance, MANNER_FULL}, target, draft);

    if (!is_made) {
        if (tally->unmade++ < 3)
            printf("%s: not made: %s\n", target->operation->name.bytes,
                   unmade.bytes ? unmade.bytes : "on the wire");
    } else if (!wire_write(&arena, target, &draft, &wire)) {
        tally->unwritten++;
    } else {
        tally->valid++;
        if (!wire_fits(target, &wire) && tally->wrongly_invalid++ < 3)
            complain(target, "is invalid", &wire);
        if (seed == 0)
            assert_true(drafts_at_boundaries(&(Variation){target, &draft, &chance, check_boundary, tally}));
    }
    arena_free(&arena);
}

static Tally check_description(const DocumentNode *root, uint64_t seeds) {
    Buffer error = {0};
    Description *description = description_open(root, &error);
    assert_non_null(description);
    Tally tally = {0};
    for (size_t index = 0; index < description->operations.count; index++) {
        Arena arena = {0};
        Target target;
        assert_true(target_open(&target, &arena, description, description->operations.items[index]));
        tally.target = &target;
        tally.operations++;
        for (uint64_t seed = 0; seed < seeds && !target.flaw; seed++)
            check_seed(&tally, seed);
        tally.target = NULL;
        arena_free(&arena);
    }
    description_close(description);
    return tally;
}

static bool load(void *context, Text uri, Buffer *content, Buffer *error) {
    (void)context, (void)uri, (void)error;
    buffer_add_string(content, own_description);
    return true;
}

static void requests_are_on_the_wire_what_they_were_made_to_be(void **state) {
    (void)state;
    DocumentStore *store = document_store_create();
    Buffer error = {0};
    DocumentSet *set = document_set(store, &(DocumentSettings){DRAFT_2020_12, .load = load});
    const DocumentNode *root = document_open_uri(set, TEXT("test://host/api.yaml"), &error);
    assert_non_null(root);

    Tally tally = check_description(root, 300);
    assert_int_equal(tally.valid, 4 * 300);
    assert_int_equal(tally.wrongly_invalid, 0);
    assert_true(tally.invalid[PART_JSON] > 100);
    assert_true(tally.invalid[PART_PARAMETER] > 50);
    assert_true(tally.invalid[PART_FORM] > 20);
    assert_int_equal(tally.wrongly_valid, 0);
    document_store_destroy(store);
}

static void addresses_are_made_to_lead_nowhere(void **state) {
    (void)state;
    static const struct {
        AddressKind kind;
        const char *text;
        const char *defused;
    } cases[] = {
        {ADDRESS_NONE, "https://example.com:8/a?b=http://c",
         "https://example.com.invalid:8/a?b=http://c.invalid"},
        {ADDRESS_NONE, "http://a.invalid@b/", "http://h.invalid/"},
        {ADDRESS_NONE, "file:///etc/passwd", "file://h.invalid/etc/passwd"},
        {ADDRESS_NONE, "ann.io@corp, 10.0.0.1/8, localhost",
         "ann.io@corp.invalid, 192.0.2.1/8, localhost.invalid"},
        {ADDRESS_NONE, "::1", "2001:db8::1"},
        {ADDRESS_NONE, "notes.txt of 1.2.3 at 10:30", "notes.txt of 1.2.3 at 10:30"},
        {ADDRESS_HOST, "db:5432", "db.invalid:5432"},
        {ADDRESS_URL, "db/a//b@c", "db.invalid/a//b@c.invalid"},
        {ADDRESS_URL, "https://a.invalid/b", "https://a.invalid/b"},
    };
    Arena arena = {0};
    for (size_t index = 0; index < COUNT_OF(cases); index++)
        assert_string_equal(address_defuse(&arena, cases[index].kind, text_of(cases[index].text)).bytes,
                            cases[index].defused);
    arena_free(&arena);
}

static bool check_file(const char *path) {
    DocumentStore *store = document_store_create();
    Buffer error = {0};
    const DocumentNode *root =
        document_open_file(document_set(store, &(DocumentSettings){DRAFT_2020_12}), path, &error);
    assert_non_null(root);
    Tally tally = check_description(root, 10);
    printf("%s: %zu operations, %zu not made, %zu not written; of %zu valid, %zu fail; ", path,
           tally.operations, tally.unmade, tally.unwritten, tally.valid, tally.wrongly_invalid);
    printf("of those invalid in JSON (%zu), a parameter (%zu) or a form (%zu), %zu pass\n",
           tally.invalid[PART_JSON], tally.invalid[PART_PARAMETER], tally.invalid[PART_FORM],
           tally.wrongly_valid);
    document_store_destroy(store);
    return tally.wrongly_invalid + tally.wrongly_valid == 0;
}

int main(int count, char **arguments) {
    bool hold = true;
    for (int index = 1; index < count; index++)
        hold &= check_file(arguments[index]);

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_are_on_the_wire_what_they_were_made_to_be),
        cmocka_unit_test(addresses_are_made_to_lead_nowhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL) || !hold;
}
