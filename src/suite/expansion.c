#include "suite/expansion.h"

#include "base/file.h"
#include "suite/assignment.h"
#include "suite/functions.h"
#include "suite/generate.h"
#include "suite/join.h"

// Cases multiply, so three small files could otherwise ask for more tests than memory holds.
enum { COMBINATION_LIMIT = 1000000 };

// The manifest, the script and the function may each have cases. A test is made of each combination.
typedef struct {
    const Cases *items[3];
    size_t count;
} CaseLists;

static void add_case_list(CaseLists *lists, const Cases *cases) {
    if (cases->document)
        lists->items[lists->count++] = cases;
}

static bool claim_id(Expansion *expansion, const char *id, const Document *document, Position where) {
    if (table_get(&expansion->ids, text_of(id))) {
        document_blame(document, where);
        return fail_with(document->error, "duplicate test id `%s` in %s (line %u, column %u)", id,
                         document->path, where.line, where.column);
    }
    return table_put(&expansion->ids, text_of(id), expansion) || fail_out_of_memory(document->error);
}

// Completes a copy of `draft`.
static bool add_test(Expansion *expansion, const Test *draft) {
    Catalog *catalog = expansion->catalog;
    Buffer *error = expansion->manifest->document.error;
    Arena *arena = &catalog->arena;
    Test *test = arena_copy(arena, draft, 1, sizeof(Test));
    const char *qualified_id = arena_printf(arena, "%s::%s", draft->suite->path, draft->id);
    if (arena->failed || !LIST_PUSH(&catalog->tests, test) || !LIST_PUSH(&expansion->manifest->tests, test))
        return fail_out_of_memory(error);

    test->qualified_id = qualified_id;
    test->position = catalog->tests.count - 1;
    return assignments_for_test(catalog->assignments, arena, test, error);
}

static bool add_combinations(Expansion *expansion, const Test *shared, const CaseLists *lists, size_t depth) {
    if (depth == lists->count)
        return add_test(expansion, shared);

    const Cases *cases = lists->items[depth];
    Arena *arena = &expansion->catalog->arena;
    for (size_t index = 0; index < cases->array.array.count; index++) {
        Test test = *shared;
        test.id = arena_printf(arena, "%s[%s]", shared->id, cases->labels[index]);
        test.name = arena_printf(arena, "%s [%s]", shared->name, cases->labels[index]);
        test.variables = layers_add(arena, shared->variables, case_layer(cases, index));
        if (arena->failed)
            return fail_out_of_memory(cases->document->error);
        Position where;
        Document blamed = case_place(cases, index, &where);
        if (!claim_id(expansion, test.id, &blamed, where) ||
            !add_combinations(expansion, &test, lists, depth + 1))
            return false;
    }
    return true;
}

static bool add_cases(Expansion *expansion, const Test *shared, const CaseLists *lists) {
    size_t combinations = 1;
    for (size_t index = 0; index < lists->count; index++) {
        const Cases *cases = lists->items[index];
        combinations *= cases->array.array.count;
        if (index > 0 && combinations > COMBINATION_LIMIT)
            return document_fail(cases->document, cases->position,
                                 "with the other cases of `%s`, these make more than the limit of %d tests",
                                 shared->id, COMBINATION_LIMIT);
    }
    return add_combinations(expansion, shared, lists, 0);
}

// A script's functions, while its entry is being expanded.
typedef struct {
    const Entry *entry;
    const Document *document; // of the script
    Test shared;
    CaseLists lists;
    TestFunctions *siblings;
    Layer *first_cases; // behind `siblings`
} Split;

static bool add_function(Expansion *expansion, Split *split, const ScriptFunction *function) {
    Arena *arena = &expansion->catalog->arena;
    Annotations annotations;
    if (!annotations_read(&annotations, function->comment, split->document, &expansion->catalog->inputs))
        return false;

    const char *short_name = function->name + strlen(TEST_FUNCTION_PREFIX);
    Test test = split->shared;
    annotations_apply(&annotations, arena, &test);
    test.function = function->name;
    test.siblings = split->siblings;
    test.id = arena_printf(arena, "%s::%s", split->shared.id, short_name);
    if (split->entry->settings.name)
        test.name = arena_printf(arena, "%s::%s", split->entry->settings.name, short_name);
    else
        test.name = annotations.name ? annotations.name : test.id;
    if (arena->failed)
        return fail_out_of_memory(split->document->error);

    CaseLists lists = split->lists;
    add_case_list(&lists, &annotations.cases);
    if (annotations.cases.document)
        split->first_cases[split->siblings->first_cases.count++] = case_layer(&annotations.cases, 0);
    return claim_id(expansion, test.id, split->document, function->position) &&
           add_cases(expansion, &test, &lists);
}

static bool add_functions(Expansion *expansion, Split *split, const Script *script, Strings names) {
    Arena *arena = &expansion->catalog->arena;
    split->siblings = ARENA_NEW(arena, TestFunctions, 1);
    split->first_cases = ARENA_NEW(arena, Layer, names.count);
    if (arena->failed)
        return fail_out_of_memory(split->document->error);
    *split->siblings = (TestFunctions){split->shared.id, names, {split->first_cases, 0}};

    // The names are the functions' own strings, in the same order.
    size_t next = 0;
    for (size_t index = 0; index < script->function_count && next < names.count; index++) {
        if (script->functions[index].name != names.items[next])
            continue;
        next++;
        if (!add_function(expansion, split, &script->functions[index]))
            return false;
    }
    return true;
}

static bool add_operations(Expansion *expansion, const Split *split) {
    const Document *manifest = &expansion->manifest->document;
    const Entry *entry = split->entry;
    Strings operations = {0};
    if (!generate_list_operations(expansion, entry, &operations))
        return false;

    const char *name = entry->settings.name;
    for (size_t index = 0; index < operations.count; index++) {
        Test test = split->shared;
        test.operation = operations.items[index];
        test.id = arena_printf(manifest->arena, "%s[%s]", split->shared.id, test.operation);
        test.name = name ? arena_printf(manifest->arena, "%s [%s]", name, test.operation) : test.id;
        if (manifest->arena->failed)
            return fail_out_of_memory(manifest->error);
        if (!claim_id(expansion, test.id, manifest, entry->position) ||
            !add_cases(expansion, &test, &split->lists))
            return false;
    }
    return true;
}

// NULL when memory runs out.
static const Input *add_inputs(Inputs *inputs, const Test *test) {
    const Input *input = inputs_add(inputs, test->script, test->generate ? INPUT_DESCRIPTION : INPUT_SCRIPT);
    inputs_add_hooks(inputs, test->setup);
    inputs_add_hooks(inputs, test->teardown);
    inputs_add_certificates(inputs, test->http);
    return inputs->arena.failed ? NULL : input;
}

// With `/// @serial` in place of `//! @serial`, the test would run beside the others.
static void warn_of_loose_annotation(Catalog *catalog, const Input *input) {
    const CommentLine *line = input->script ? annotations_find_first(input->script->loose_lines) : NULL;
    if (line)
        catalog_warn(
            catalog,
            "%s, line %u: this annotation has no effect, since its comment is for the function below it; "
            "for the whole script, write `//!`",
            input->path, line->position.line);
}

bool expand_entry(Expansion *expansion, const Entry *entry) {
    const Document *manifest = &expansion->manifest->document;
    Inputs *inputs = &expansion->catalog->inputs;
    const Input *input = add_inputs(inputs, &entry->test);
    if (!input)
        return fail_out_of_memory(manifest->error);
    if (!claim_id(expansion, entry->test.id, manifest, entry->position))
        return false;

    Document document = *manifest;
    document.kind = "script";
    document.path = input->path;
    document.directory = path_directory(text_of(input->path));
    Annotations of_script;
    Comment comment = input->script ? input->script->comment : (Comment){0};
    if (!annotations_read(&of_script, comment, &document, inputs))
        return false;

    warn_of_loose_annotation(expansion->catalog, input);

    Split split = {entry, &document, entry->test};
    split.shared.tags = strings_unite(manifest->arena, entry->test.tags, entry->test.suite->tags);
    annotations_apply(&of_script, manifest->arena, &split.shared);
    annotations_apply(&entry->settings, manifest->arena, &split.shared);
    add_case_list(&split.lists, &entry->settings.cases);
    add_case_list(&split.lists, &of_script.cases);

    if (entry->test.generate)
        return add_operations(expansion, &split);

    Strings functions = find_test_functions(inputs, &entry->test);
    if (input->script && functions.count > 0)
        return add_functions(expansion, &split, input->script, functions);

    const char *name = entry->is_named_by_script ? of_script.name : entry->settings.name;
    split.shared.name = name ? name : split.shared.id;
    return add_cases(expansion, &split.shared, &split.lists);
}
