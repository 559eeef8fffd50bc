// snag itself calls three kinds of function, all without parameters and only in a test's own script: `setup`,
// `teardown`, and each `test_NAME` that nothing refers to. A function that only looks like one of those, or
// like what another test runner calls, is a flaw if nothing refers to it either: the test would pass without
// it. Any other unused function is taken for a helper, unless the script has nothing else.
#include "suite/functions.h"

#include <ctype.h>

typedef struct {
    const ScriptGroup *callers;
    const Input *input;
    bool is_hook;
} Owner;

// What pytest, Jest, Mocha and JUnit call around tests, in lower case and without underscores.
static const struct {
    const char *name;
    const char *own_name;
    bool is_once_a_run;
} lifecycle_names[] = {
    {"setup", "setup"},
    {"setupmethod", "setup"},
    {"setupfunction", "setup"},
    {"beforeeach", "setup"},
    {"teardown", "teardown"},
    {"teardownmethod", "teardown"},
    {"teardownfunction", "teardown"},
    {"aftereach", "teardown"},
    {"beforeall", "before_all", true},
    {"beforeclass", "before_all", true},
    {"setupclass", "before_all", true},
    {"setupmodule", "before_all", true},
    {"afterall", "after_all", true},
    {"afterclass", "after_all", true},
    {"teardownclass", "after_all", true},
    {"teardownmodule", "after_all", true},
};

static bool mentions(const Script *script, const char *name, MentionKinds kinds) {
    const Mention *mention = script_find_mention(script, text_of(name));
    return mention && (mention->kinds & kinds);
}

static bool lists_its_functions(const Script *script) {
    return mentions(script, "get_fn_metadata_list", MENTION_CALL);
}

static bool defines(const Script *script, const ScriptFunction *wanted) {
    for (size_t index = 0; index < script->function_count; index++) {
        const ScriptFunction *function = &script->functions[index];
        if (function->parameter_count == wanted->parameter_count && strcmp(function->name, wanted->name) == 0)
            return true;
    }
    return false;
}

static bool member_calls(const Owner *owner, Input *member, const ScriptFunction *function) {
    const Script *script = input_script(owner->callers->inputs, member);
    const Mention *mention = script_find_mention(script, text_of(function->name));
    if (!mention)
        return false;

    // A file of helpers can be a hook for some and a module for others.
    if (owner->is_hook && mention->in_module)
        return true;
    if (!mention_calls(mention, function->parameter_count))
        return false;

    // A test's own definition beats a hook's, but not a module's.
    bool prefers_its_own = member != owner->input && (owner->is_hook || member->kind == INPUT_MODULE);
    return !prefers_its_own || !defines(script, function);
}

// As in `for name in ["test_a"] { Fn(name).call(); }`, or `Fn("test_" + name)`.
static bool may_compute_name(const ScriptGroup *callers, const ScriptFunction *function) {
    bool is_like_test = text_starts_with(text_of(function->name), TEXT(TEST_FUNCTION_PREFIX));
    bool computes_names = false;
    bool spells_it = false;
    for (size_t index = 0; index < callers->members.count; index++) {
        const Script *script = input_script(callers->inputs, callers->members.items[index]);
        if (script->computes_names)
            computes_names = true;
        if (mentions(script, function->name, MENTION_STRING))
            spells_it = true;
        if (is_like_test && mentions(script, TEST_FUNCTION_PREFIX, MENTION_STRING))
            spells_it = true;
    }
    return computes_names && spells_it;
}

static bool is_referred_to(const Owner *owner, const ScriptFunction *function) {
    for (size_t index = 0; index < owner->callers->members.count; index++)
        if (member_calls(owner, owner->callers->members.items[index], function))
            return true;
    return may_compute_name(owner->callers, function);
}

static bool has_test_name(const ScriptFunction *function) {
    Text name = text_of(function->name);
    return text_starts_with(name, TEXT(TEST_FUNCTION_PREFIX)) && !text_is(name, TEST_FUNCTION_PREFIX);
}

static bool may_be_test(const ScriptFunction *function) {
    return has_test_name(function) && function->parameter_count == 0 && !function->is_method;
}

static bool is_setup_or_teardown(const ScriptFunction *function) {
    bool has_name = strcmp(function->name, "setup") == 0 || strcmp(function->name, "teardown") == 0;
    return has_name && function->parameter_count == 0 && !function->is_method;
}

// NULL unless the script is parsed and defines a function.
static const Input *input_with_functions(const Inputs *inputs, const char *path) {
    const Input *input = table_get(&inputs->by_path, text_of(path));
    return input && input->script && input->script->function_count > 0 ? input : NULL;
}

static ScriptGroup scripts_of_test(Inputs *inputs, const Test *test) {
    ScriptGroup group = script_group_start(inputs);
    script_group_add_test(&group, test);
    script_group_add_each_hooks(&group, test->suite);
    return group;
}

Strings find_test_functions(Inputs *inputs, const Test *test) {
    const Input *input = input_with_functions(inputs, test->script);
    if (!input || lists_its_functions(input->script))
        return (Strings){0};

    const Script *script = input->script;
    const char **names = ARENA_NEW(&inputs->arena, const char *, script->function_count);
    size_t count = 0;
    Table seen = {0};
    ScriptGroup callers = scripts_of_test(inputs, test);
    for (size_t index = 0; names && index < script->function_count; index++) {
        const ScriptFunction *function = &script->functions[index];
        if (!may_be_test(function) || is_referred_to(&(Owner){&callers, input}, function))
            continue;
        // A script that defines a function twice does not compile, and so is one failed test.
        if (table_get(&seen, text_of(function->name))) {
            count = 0;
            break;
        }
        if (!table_put(&seen, text_of(function->name), inputs))
            inputs->arena.failed = true;
        names[count++] = function->name;
    }
    table_free(&seen);
    script_group_free(&callers);
    return (Strings){names, count};
}

static bool equals_without_case_and_underscores(const char *name, const char *folded) {
    for (; *name; name++)
        if (*name != '_' && tolower((unsigned char)*name) != *folded++)
            return false;
    return *folded == '\0';
}

// `test`, `test_a`, `testLogin`, `TestLogin` or `test2`, but not `testimony`.
static bool looks_like_test(const ScriptFunction *function) {
    const char *name = function->name;
    return text_starts_with_ignoring_case(text_of(name), TEXT("test")) && !islower((unsigned char)name[4]) &&
           !function->only_gives_data;
}

static void advise_on_lifecycle(Buffer *advice, const Owner *owner, size_t entry) {
    const char *name = lifecycle_names[entry].own_name;
    if (lifecycle_names[entry].is_once_a_run)
        buffer_printf(advice, "make its body a script, and name that as `%s` in the manifest", name);
    else if (!owner->is_hook)
        buffer_printf(advice, "write `fn %s()`, without parameters; it sees the test's variables", name);
    else if (strcmp(name, "teardown") == 0)
        buffer_add_string(advice, "snag calls `fn teardown()` only in a test's own script; in a hook, write "
                                  "`on_teardown(|| ...)`");
    else
        buffer_add_string(advice, "snag calls `fn setup()` only in a test's own script; in a hook, move its "
                                  "body to the top level");
}

static void advise_on_test(Buffer *advice, const Owner *owner, const ScriptFunction *function) {
    if (owner->is_hook)
        buffer_add_string(advice, "a hook holds no tests; move it to a test's script");
    else if (has_test_name(function))
        buffer_printf(advice,
                      "a test takes no parameters; write `fn %s()`, which sees the script's variables",
                      function->name);
    else
        buffer_add_string(advice, "to make it a test, name it `fn test_NAME()`, without parameters");
}

// Says what to write, if the function looks as if snag would call it and snag would not.
static void advise(Buffer *advice, const Owner *owner, const ScriptFunction *function) {
    bool runs_as_test = may_be_test(function) && owner->input->is_tested;
    if (function->is_method || runs_as_test || (!owner->is_hook && is_setup_or_teardown(function)))
        return;

    for (size_t entry = 0; entry < COUNT_OF(lifecycle_names); entry++)
        if (equals_without_case_and_underscores(function->name, lifecycle_names[entry].name))
            advise_on_lifecycle(advice, owner, entry);
    if (looks_like_test(function))
        advise_on_test(advice, owner, function);
    if (strcmp(function->name, "main") == 0)
        buffer_add_string(advice, "a script runs from its top level; add `main();` there");
}

static const Flaw *create_flaw(const Owner *owner, const ScriptFunction *function, const char *advice) {
    Arena *arena = &owner->callers->inputs->arena;
    const char *path = owner->input->path;
    Flaw flaw = {
        .message =
            arena_printf(arena, "Nothing calls `fn %s`%s%s, so it would never run: %s (line %u, position %u)",
                         function->name, owner->is_hook ? " in " : "", owner->is_hook ? path : "", advice,
                         function->position.line, function->position.column),
        .place = {path, function->position, function->source_line},
    };
    return arena_copy(arena, &flaw, 1, sizeof flaw);
}

static const Flaw *find_lookalike(const Owner *owner) {
    const Script *script = owner->input->script;
    if (lists_its_functions(script))
        return NULL;

    const Flaw *flaw = NULL;
    Buffer advice = {0};
    for (size_t index = 0; !flaw && index < script->function_count; index++) {
        const ScriptFunction *function = &script->functions[index];
        buffer_clear(&advice);
        advise(&advice, owner, function);
        if (advice.failed)
            owner->callers->inputs->arena.failed = true;
        if (advice.length > 0 && !is_referred_to(owner, function))
            flaw = create_flaw(owner, function, buffer_string(&advice));
    }
    buffer_free(&advice);
    return flaw;
}

static bool is_driven_from_outside(const Owner *owner) {
    const Script *script = owner->input->script;
    for (Input **module = owner->input->modules; module && *module; module++)
        if (input_script(owner->callers->inputs, *module)->top_level_tests)
            return true;

    for (size_t index = 0; index < script->function_count; index++) {
        const ScriptFunction *function = &script->functions[index];
        if ((!owner->is_hook && is_setup_or_teardown(function)) || may_compute_name(owner->callers, function))
            return true;
        for (size_t other = 0; other < owner->callers->members.count; other++) {
            Input *member = owner->callers->members.items[other];
            if (member != owner->input && member_calls(owner, member, function))
                return true;
        }
    }
    return false;
}

static const char *advice_for_idle(const Owner *owner) {
    if (owner->is_hook)
        return "the hook has nothing else to run; call it from the top level";
    if (owner->input->is_imported)
        return "the script is listed as a test, and has nothing else to run; if it is only a module, end its "
               "name in `.rhai`";
    return "the script has nothing else to run; call it from the top level, or name it `fn test_NAME()`";
}

static const Flaw *find_idle_script(const Owner *owner) {
    const Script *script = owner->input->script;
    bool is_idle = script->top_level <= TOP_LEVEL_CONSTANTS ||
                   (script->top_level == TOP_LEVEL_VARIABLES && script->functions_test);
    if (!is_idle || is_driven_from_outside(owner))
        return NULL;

    // The one to call is the one that the others do not.
    const ScriptFunction *blamed = &script->functions[0];
    for (size_t index = script->function_count; index-- > 0;)
        if (!is_referred_to(owner, &script->functions[index]))
            blamed = &script->functions[index];
    return create_flaw(owner, blamed, advice_for_idle(owner));
}

const Flaw *find_flaw_in_test(Inputs *inputs, const Test *test) {
    const Input *input = input_with_functions(inputs, test->script);
    if (!input)
        return NULL;

    ScriptGroup callers = scripts_of_test(inputs, test);
    Owner owner = {&callers, input};
    const Flaw *flaw = find_lookalike(&owner);
    if (!flaw && !test->function)
        flaw = find_idle_script(&owner);
    script_group_free(&callers);
    return flaw;
}

const Flaw *find_flaw_in_hook(const ScriptGroup *callers, Input *hook) {
    return hook->script ? find_lookalike(&(Owner){callers, hook, .is_hook = true}) : NULL;
}

const Flaw *find_flaw_in_cleanup(const ScriptGroup *callers, Input *hook) {
    bool sends_or_asserts = hook->script && hook->script->functions_test;
    return sends_or_asserts ? find_idle_script(&(Owner){callers, hook, .is_hook = true}) : NULL;
}
