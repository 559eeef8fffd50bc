#include "data/dotenv.h"
#include "unit.h"

static Arena arena;

static int free_arena(void **state) {
    (void)state;
    arena_free(&arena);
    return 0;
}

// Each entry as "[NAME=value]", or "LINE: error".
static const char *read_text(Text source) {
    Buffer out = {0};
    Position where = {0};
    Data table;
    Table values = {0};
    bool was_read = data_from_dotenv(&arena, source, &values, &table, &where, &out);
    table_free(&values);
    if (!was_read)
        return arena_printf(&arena, "%u: %s", where.line, arena_take_buffer(&arena, &out));

    for (size_t index = 0; index < table.table.count; index++) {
        const DataMember *entry = &table.table.members[index];
        buffer_printf(&out, "[%s=%s]", entry->key.bytes, entry->value.text.bytes);
    }
    return arena_take_buffer(&arena, &out);
}

static void each_form_is_read(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"", ""},
        {"  export\tA = b c  # note\n\n# B=1\nexport=2", "[A=b c][export=2]"},
        {"A=\nB= # note\nC=#fff\nD=a#b\nE=a=b", "[A=][B=][C=#fff][D=a#b][E=a=b]"},
        {"A=pa$$word\nB=it's\nC=C:\\new\\", "[A=pa$$word][B=it's][C=C:\\new\\]"},
        {"A=1\nB=${A}/$A.x/$Ax/$$A/$ # $A\nC=\"\\\\${A}\\$A$\"", "[A=1][B=1/1.x/$Ax/$$A/$][C=\\1$A$]"},
        {"A=\nB=${A:-a b}${A-c}${U-d}${U:-${V:-e}}${U:-}", "[A=][B=a bde]"},
        {"A=1\nB=${A:+x}${U+y}${A:-${U}}${A:?z}\nA=${A}2", "[A=1][B=x11][A=12]"},
        {"A='${b} \\n \" #\nc' # note", "[A=${b} \\n \" #\nc]"},
        {"A=\"\\n\\t\\\"\\\\\\${b}\\d'\nc\"", "[A=\n\t\"\\${b}\\d'\nc]"},
    };
    for (size_t index = 0; index < COUNT_OF(CASES); index++)
        assert_string_equal(read_text(text_of(CASES[index][0])), CASES[index][1]);
}

static void a_mistake_is_placed_and_its_value_is_not_quoted(void **state) {
    (void)state;
    static const char *const CASES[][2] = {
        {"A=1\nzebra", "2: expected NAME=value"},
        {"A: zebra", "1: expected NAME=value"},
        {"1A=zebra", "1: expected NAME=value"},
        {"export A", "1: expected NAME=value"},
        {"A=1\nB=\"zebra\nC=2", "2: this quote is never closed"},
        {"A=\"zebra\\", "1: this quote is never closed"},
        {"A=\"zebra\nB=\"2\"", "1: only a comment may follow"},
        {"A=zebra${B}\nB=1", "1: this variable has no value"},
        {"A=\"zebra\n${B}\"", "2: this variable has no value"},
        {"B=\nA=${B:?zebra}", "2: this variable has no value"},
        {"A=${B:-${C}}", "1: this variable has no value"},
        {"A=${zebra", "1: expected `${NAME}`"},
        {"A=${}", "1: expected `${NAME}`"},
        {"A=${B/zebra/x}", "1: expected `${NAME}`"},
        {"A=${B:-\"zebra\"}", "1: expected `${NAME}`"},
        {"B=1\nA=$${B}", "2: tools differ"},
        {"B=1\nA=\\${B}", "2: tools differ"},
        {"A=`zebra`", "1: put a value in straight quotes"},
        {"A=\u201Czebra\u201D", "1: put a value in straight quotes"},
    };
    for (size_t index = 0; index < COUNT_OF(CASES); index++) {
        const char *result = read_text(text_of(CASES[index][0]));
        if (!text_starts_with(text_of(result), text_of(CASES[index][1])) || strstr(result, "zebra"))
            fail_msg("%s gave: %s", CASES[index][0], result);
    }
}

static void the_limits_are_named(void **state) {
    (void)state;
    Buffer source = {0};
    for (int line = 0; line <= DOTENV_ENTRY_LIMIT; line++)
        buffer_add_string(&source, "A=1\n");
    assert_string_equal(read_text(buffer_text(&source)),
                        "10001: the file has more entries than the limit of 10000");

    buffer_add_repeated(&source, '#', DOTENV_SIZE_LIMIT);
    assert_string_equal(read_text(buffer_text(&source)), "0: the file is larger than the limit of 1 MiB");

    buffer_clear(&source);
    buffer_add_string(&source, "A=1\n");
    for (int line = 0; line < 40; line++)
        buffer_add_string(&source, "A=$A$A\n");
    assert_string_equal(read_text(buffer_text(&source)),
                        "21: the values expand to more than the limit of 1 MiB");

    buffer_clear(&source);
    buffer_add_string(&source, "A=");
    for (int depth = 0; depth <= DOTENV_NESTING_LIMIT; depth++)
        buffer_add_string(&source, "${A:-");
    assert_string_equal(read_text(buffer_text(&source)), "1: `${...}` is nested too deeply");
    buffer_free(&source);
}

static void write_value(Buffer *out, const char *value, uint64_t *seed) {
    if (!strpbrk(value, " \t\n'\"$") && random_below(seed, 2)) {
        buffer_add_string(out, value);
    } else if (!strchr(value, '\'') && random_below(seed, 2)) {
        buffer_printf(out, "'%s'", value);
    } else {
        buffer_add_byte(out, '"');
        for (; *value; value++) {
            if (strchr("\"\\$", *value))
                buffer_add_byte(out, '\\');
            buffer_add_byte(out, *value);
        }
        buffer_add_byte(out, '"');
    }
}

static void any_value_reads_back_however_it_is_quoted(void **state) {
    (void)state;
    static const char *const pieces[] = {"a", "n", "é", " ", "\t", "\n", "#", "=", "'", "\"", "\\", "${x}"};
    static const char *const openings[] = {"", "export ", "  ", "\n# note\n"};
    static const char *const endings[] = {"\n", "  \n", " # note\n"};
    uint64_t seed = 16;
    for (int round = 0; round < 5000; round++) {
        Buffer source = {0};
        Buffer expected = {0};
        for (int entry = 0; entry < 3; entry++) {
            Buffer value = {0};
            for (size_t count = random_below(&seed, 6); count > 0; count--)
                buffer_add_string(&value, pieces[random_below(&seed, COUNT_OF(pieces))]);

            buffer_printf(&source, "%sN%d=", openings[random_below(&seed, COUNT_OF(openings))], entry);
            write_value(&source, buffer_string(&value), &seed);
            buffer_add_string(&source, endings[random_below(&seed, COUNT_OF(endings))]);
            buffer_printf(&expected, "[N%d=%s]", entry, buffer_string(&value));
            buffer_free(&value);
        }
        assert_string_equal(read_text(buffer_text(&source)), buffer_string(&expected));
        buffer_free(&source);
        buffer_free(&expected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_form_is_read),
        cmocka_unit_test(a_mistake_is_placed_and_its_value_is_not_quoted),
        cmocka_unit_test(the_limits_are_named),
        cmocka_unit_test(any_value_reads_back_however_it_is_quoted),
    };
    return cmocka_run_group_tests(tests, NULL, free_arena);
}
