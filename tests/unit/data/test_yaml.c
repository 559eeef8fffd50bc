#include "data/yaml.h"
#include "lang/value/json.h"
#include "unit.h"

#include <math.h>

static void add_as_json(Buffer *out, const Data *data) {
    Heap heap = {.limit = SIZE_MAX};
    Value value = value_unit();
    assert_true(value_from_data(&heap, data, &value));
    assert_true(value_to_json(&heap, value, false, out, out));
    heap_free_all(&heap);
}

// Checks what the text is as JSON, or else why it was refused.
static void assert_reads_as(const char *source, const char *expected) {
    Arena arena = {0};
    Buffer out = {0};
    Data data;
    if (data_from_yaml(&arena, text_of(source), &data, &out))
        add_as_json(&out, &data);
    assert_string_equal(buffer_string(&out), expected);
    buffer_free(&out);
    arena_free(&arena);
}

static void scalars_are_typed_by_the_core_schema(void **state) {
    (void)state;
    assert_reads_as("[~, Null, True, FALSE, tRUE, NO, on, y]",
                    "[null,null,true,false,\"tRUE\",\"NO\",\"on\",\"y\"]");
    assert_reads_as("[012, +1, 0x1F, 0o17, 1e3, -.5, 2.]", "[12,1,31,15,1000.0,-0.5,2.0]");
    assert_reads_as("[1_000, 0b1, 0o8, 1.2.3, 1e, ., 2030-01-31, 12e4567]",
                    "[\"1_000\",\"0b1\",\"0o8\",\"1.2.3\",\"1e\",\".\",\"2030-01-31\",\"12e4567\"]");
    assert_reads_as("['1', \"null\", !!str 2, ! 3, !!int '4', !mine 5]",
                    "[\"1\",\"null\",\"2\",\"3\",4,\"5\"]");
    assert_reads_as("a:\nb: |\n  1\n", "{\"a\":null,\"b\":\"1\\n\"}");
}

static void integers_are_exact(void **state) {
    (void)state;
    assert_reads_as("[-9223372036854775808, +009223372036854775808, 0x10000000000000001]",
                    "[-9223372036854775808,9223372036854775808,18446744073709551617]");
}

static void every_key_is_a_string(void **state) {
    (void)state;
    assert_reads_as("{200: a, 1.0: b, null: c, x: &k 0x1, *k : d}",
                    "{\"0x1\":\"d\",\"1.0\":\"b\",\"200\":\"a\",\"null\":\"c\",\"x\":1}");
}

static void own_keys_win_over_merged_ones_and_earlier_sources_over_later(void **state) {
    (void)state;
    assert_reads_as("[&a {x: 1, y: 1}, {x: 0, <<: [*a, {y: 2, z: 2}]}]",
                    "[{\"x\":1,\"y\":1},{\"x\":0,\"y\":1,\"z\":2}]");
    assert_reads_as("{'<<': 1}", "{\"<<\":1}");
}

static void a_file_may_be_saved_in_any_usual_way(void **state) {
    (void)state;
    assert_reads_as("\xEF\xBB\xBF---\r\na: |\r\n  b\r\n---\r\n", "{\"a\":\"b\\n\"}");
    assert_reads_as("# nothing\n", "null");
}

static void positions_are_kept(void **state) {
    (void)state;
    Arena arena = {0};
    Data data;
    assert_true(data_from_yaml(&arena, TEXT("a: 1\né:  -.inf\n"), &data, NULL));
    const DataMember *member = &data.table.members[1];
    assert_memory_equal(&member->position, &((Position){2, 1}), sizeof(Position));
    assert_memory_equal(&member->value.position, &((Position){2, 5}), sizeof(Position));
    assert_true(member->value.number == -INFINITY);
    arena_free(&arena);
}

static void a_refusal_names_its_cause_and_place(void **state) {
    (void)state;
    assert_reads_as("a: *b", "an alias with no anchor before it at line 1 column 4");
    assert_reads_as("&a [*a]", "an alias inside its own anchor at line 1 column 5");
    assert_reads_as("[1]: 2", "a key that is a list or a map at line 1 column 1");
    assert_reads_as("<<: 1", "a merge key whose value is not a map or a list of maps at line 1 column 5");
    assert_reads_as("a\n---\nb", "a second document at line 2 column 1");
    assert_reads_as("!!int a", "a value that does not fit its tag at line 1 column 1");
    assert_reads_as("é:\n\tb: 1", "a tab where YAML needs spaces at line 2 column 1");
    assert_reads_as("a:\n  b\x01", "control characters are not allowed at line 2 column 4");
}

// Whether a list that nests `outer` deep, around an alias of one that nests `inner` deep, is read.
static bool reads_nested(size_t inner, size_t outer) {
    Buffer source = {0};
    buffer_add_string(&source, "- &a ");
    buffer_add_repeated(&source, '[', inner);
    buffer_add_repeated(&source, ']', inner);
    buffer_add_string(&source, "\n- ");
    buffer_add_repeated(&source, '[', outer);
    buffer_add_string(&source, "*a");
    buffer_add_repeated(&source, ']', outer);

    Arena arena = {0};
    Buffer error = {0};
    Data data;
    bool read = data_from_yaml(&arena, buffer_text(&source), &data, &error);
    assert_true(read || text_starts_with(buffer_text(&error), TEXT("nesting deeper than the limit of 512")));
    buffer_free(&error);
    buffer_free(&source);
    arena_free(&arena);
    return read;
}

static void depth_is_bounded_through_aliases_too(void **state) {
    (void)state;
    assert_true(reads_nested(511, 0));
    assert_false(reads_nested(512, 0));
    assert_false(reads_nested(1000000, 0));
    assert_true(reads_nested(300, 211));
    assert_false(reads_nested(300, 212));
}

static void add_random_json(Buffer *out, uint64_t *seed, int depth) {
    static const char *const scalars[] = {"null", "true",   "-7",    "0.25",     "1e-7",
                                          "\"\"", "\"no\"", "\"1\"", "\"é\\n\"", "18446744073709551616"};
    uint32_t kind = random_below(seed, depth < 5 ? 4 : 2);
    if (kind < 2) {
        buffer_add_string(out, scalars[random_below(seed, COUNT_OF(scalars))]);
        return;
    }
    buffer_add_byte(out, kind == 2 ? '[' : '{');
    for (uint32_t left = random_below(seed, 5); left > 0; left--) {
        if (kind == 3)
            buffer_printf(out, "\"%u\": ", random_below(seed, 6));
        add_random_json(out, seed, depth + 1);
        buffer_add_string(out, left > 1 ? ",\n " : "");
    }
    buffer_add_byte(out, kind == 2 ? ']' : '}');
}

static void any_json_reads_the_same_as_yaml(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        Arena arena = {0};
        Buffer source = {0};
        Buffer expected = {0};
        Data data;
        add_random_json(&source, &seed, 0);
        assert_true(data_from_json(&arena, buffer_text(&source), &data, &expected));
        add_as_json(&expected, &data);
        assert_reads_as(buffer_string(&source), buffer_string(&expected));
        buffer_free(&expected);
        buffer_free(&source);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scalars_are_typed_by_the_core_schema),
        cmocka_unit_test(integers_are_exact),
        cmocka_unit_test(every_key_is_a_string),
        cmocka_unit_test(own_keys_win_over_merged_ones_and_earlier_sources_over_later),
        cmocka_unit_test(a_file_may_be_saved_in_any_usual_way),
        cmocka_unit_test(positions_are_kept),
        cmocka_unit_test(a_refusal_names_its_cause_and_place),
        cmocka_unit_test(depth_is_bounded_through_aliases_too),
        cmocka_unit_test(any_json_reads_the_same_as_yaml),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
