// Words a mistake, with what was probably meant.
#include "lang/check/state.h"

#include "base/suggest.h"
#include "lang/compile/program.h"

// Bit n stands for n arguments; the last one also for any more.
typedef uint64_t Arities;
enum { MOST_ARGUMENTS = 63 };

static void add_suggestion(Buffer *message, const Suggestion *suggestion) {
    if (suggestion->best.bytes)
        buffer_printf(message, "; did you mean `%.*s`?", TEXT_ARGUMENTS(suggestion->best));
}

static void consider_keys(Suggestion *suggestion, const Table *table) {
    for (size_t index = 0; index < table->capacity; index++)
        if (table->entries[index].value)
            suggestion_consider(suggestion, table->entries[index].key);
}

static void consider_mentions(Suggestion *suggestion, const Outline *outline, unsigned mentions) {
    for (size_t index = 0; index < outline->names.capacity; index++) {
        const Name *name = outline->names.entries[index].value;
        if (name && name->mentions & mentions)
            suggestion_consider(suggestion, name->text);
    }
}

static void consider_functions(Suggestion *suggestion, const Outline *outline, bool private_too) {
    for (size_t index = 0; index < outline->routines.count; index++) {
        const Routine *routine = outline->routines.items[index];
        if (routine->name && (private_too || !routine->is_private))
            suggestion_consider(suggestion, routine->name->text);
    }
}

static void consider_constants(Suggestion *suggestion, const Checker *checker) {
    for (size_t index = 0; index < checker->scope->constant_count; index++)
        consider_keys(suggestion, checker->scope->constants[index]);
    for (size_t index = 0; index < checker->exporters.count; index++)
        if (checker->exporters.items[index]->body)
            consider_keys(suggestion, &checker->exporters.items[index]->body->variables);
}

// The first step that leaves a variable of that name, or NULL.
static const ScopeStep *step_declaring(const Checker *checker, Text name) {
    for (size_t index = 0; index < checker->steps.count; index++)
        if (table_get(&checker->steps.items[index].routine->variables, name))
            return &checker->steps.items[index];
    return NULL;
}

static Cause explain_variable(const Checker *checker, const Use *use, Buffer *message) {
    Text name = use->name->text;
    const Routine *routine = use->routine;
    bool is_step = routine_is_step(checker, routine);
    const ScopeStep *declarer = step_declaring(checker, name);
    buffer_printf(message, "Variable not found: %s", name.bytes);

    size_t length_without_advice = message->length;
    if (declarer && is_step) {
        buffer_add_string(message, "; it is declared only later");
        if (declarer->routine->outline != routine->outline)
            buffer_printf(message, ", in %s", declarer->routine->outline->path);
    } else if (routine->name && scope_mentions(checker, name, MENTION_GLOBAL)) {
        buffer_printf(message, "; did you mean `global::%s`?", name.bytes);
    } else if (declarer && routine->name) {
        buffer_add_string(message, "; a function cannot see a script's variables, so pass it as an argument");
    } else {
        Suggestion suggestion = {.wrong = name};
        for (const Declaration *local = use->locals; local; local = local->earlier)
            suggestion_consider(&suggestion, local->name->text);
        for (size_t index = 0; is_step && index < routine->step.index; index++)
            consider_keys(&suggestion, &checker->steps.items[index].routine->variables);
        consider_constants(&suggestion, checker);
        add_suggestion(message, &suggestion);
    }
    return (Cause){CAUSE_UNKNOWN_VARIABLE, name, .has_advice = message->length > length_without_advice};
}

static void explain_write(const Checker *checker, const Use *use, Buffer *message) {
    const char *name = use->name->text.bytes;
    buffer_printf(message, "Cannot modify constant %s", name);
    if (use->kind == USE_WRITE && is_host_constant(checker, use->name->text))
        buffer_printf(message, "; to change a copy, declare one: `let %s = %s;`", name, name);
}

static Arities arity_bit(uint32_t count) {
    return UINT64_C(1) << (count < MOST_ARGUMENTS ? count : MOST_ARGUMENTS);
}

// Of the file's functions of that name that the use could call, had it the right number of arguments.
static Arities arities_in(const Outline *outline, const Use *use) {
    Arities arities = 0;
    for (const Routine *other = outline_functions(outline, use->name->text); other; other = other->next) {
        bool lacks_receiver = other->is_typed && use->kind != USE_METHOD;
        bool is_hidden = other->is_private && use->path;
        if (!lacks_receiver && !is_hidden)
            arities |= arity_bit(other->parameter_count);
    }
    return arities;
}

static Arities native_arities(const Library *library, const Use *use) {
    Arities arities = 0;
    for (const Overload *row = library_find(library, use->name->text); row; row = row->next)
        arities |= arity_bit(row->parameter_count);
    for (uint32_t count = 0; count <= NATIVE_PARAMETER_LIMIT; count++)
        if (intrinsic_find(use->name->text, count))
            arities |= arity_bit(count);
    // A method's receiver is the native's first argument. A native with the very arity of the use is for
    // another kind of receiver.
    return use->kind == USE_METHOD ? (arities >> 1) & ~arity_bit(use->count) : arities;
}

// As in " takes 0, 1 or 3 arguments, not 2".
static void add_arities(Buffer *message, Arities arities, uint32_t given) {
    buffer_add_string(message, " takes ");
    Arities unlisted = arities;
    for (uint32_t count = 0; count <= MOST_ARGUMENTS; count++) {
        if (!(arities & arity_bit(count)))
            continue;
        bool is_first = unlisted == arities;
        unlisted &= ~arity_bit(count);
        if (!is_first)
            buffer_add_string(message, unlisted ? ", " : " or ");
        buffer_printf(message, "%u%s", count, count == MOST_ARGUMENTS ? " or more" : "");
    }
    buffer_printf(message, " argument%s, not %u", arities == arity_bit(1) ? "" : "s", given);
}

static bool names_variable(const Checker *checker, const Use *use) {
    for (const Declaration *local = use->locals; local; local = local->earlier)
        if (local->name == use->name)
            return true;
    return routine_is_step(checker, use->routine) && step_declaring(checker, use->name->text);
}

static Cause explain_call(const Checker *checker, const Use *use, Buffer *message) {
    const Library *library = program_cache_library(checker->options.programs);
    Text name = use->name->text;
    Arities arities = native_arities(library, use) | arities_in(use->routine->outline, use);
    for (size_t index = 0; index < checker->scripts.count; index++)
        arities |= arities_in(checker->scripts.items[index], use);
    buffer_printf(message, "Function not found: %s", name.bytes);

    if (arities) {
        add_arities(message, arities, use->count);
        return (Cause){CAUSE_UNKNOWN_FUNCTION, name};
    }

    size_t length_without_advice = message->length;
    if (use->kind == USE_CALL && names_variable(checker, use)) {
        buffer_printf(message, "; a closure in a variable is called as `%s.call(…)`", name.bytes);
    } else if (library_find(library, name) || find_any_function(checker, use)) {
        buffer_printf(message, "; it is %s", use->kind == USE_METHOD ? "not a method" : "only a method");
    } else {
        Suggestion suggestion = {.wrong = name, .is_strict = true};
        consider_keys(&suggestion, &library->overloads);
        suggestion.is_strict = false;
        consider_functions(&suggestion, use->routine->outline, true);
        for (size_t index = 0; index < checker->scripts.count; index++)
            consider_functions(&suggestion, checker->scripts.items[index], true);
        add_suggestion(message, &suggestion);
    }
    return (Cause){CAUSE_UNKNOWN_FUNCTION, name, .has_advice = message->length > length_without_advice};
}

static void explain_member(const Checker *checker, const Use *use, const Outline *module, Buffer *message) {
    bool is_call = use->kind == USE_MODULE_CALL;
    Suggestion suggestion = {.wrong = use->name->text};
    buffer_printf(message, "%s not found: ", is_call ? "Function" : "Variable");
    for (const Name *const *part = use->path; *part; part++)
        buffer_printf(message, "%s::", (*part)->text.bytes);
    buffer_add(message, use->name->text);
    if (!module) {
        consider_constants(&suggestion, checker);
        for (size_t index = 0; index < checker->files.count; index++)
            consider_mentions(&suggestion, checker->files.items[index], MENTION_GLOBAL);
    } else if (is_call && outline_function(module, use->name->text, use->count)) {
        buffer_add_string(message, "; it is private");
    } else if (is_call && arities_in(module, use)) {
        add_arities(message, arities_in(module, use), use->count);
    } else if (is_call) {
        consider_functions(&suggestion, module, false);
    } else if (table_get(&module->body->variables, use->name->text)) {
        buffer_add_string(message, "; it is not exported");
    } else {
        consider_mentions(&suggestion, module, MENTION_EXPORT);
    }
    add_suggestion(message, &suggestion);
}

static Cause explain_module_use(const Checker *checker, const Use *use, Buffer *message) {
    const Name *missing = NULL;
    const Outline *module = is_global_path(checker, use) ? NULL : find_module(checker, use, &missing);
    if (!missing) {
        explain_member(checker, use, module, message);
        CauseKind kind = use->kind == USE_MODULE_READ ? CAUSE_UNKNOWN_VARIABLE : CAUSE_OTHER;
        return (Cause){kind, use->name->text, .has_advice = true};
    }
    buffer_printf(message, "Module not found: %s", missing->text.bytes);
    Suggestion suggestion = {.wrong = missing->text};
    if (missing == use->path[0] && scope_mentions(checker, missing->text, MENTION_ALIAS)) {
        buffer_add_string(message, "; each script needs its own `import`");
    } else if (missing == use->path[0]) {
        suggestion_consider(&suggestion, TEXT("global"));
        consider_mentions(&suggestion, use->routine->outline, MENTION_ALIAS);
    }
    add_suggestion(message, &suggestion);
    return (Cause){CAUSE_OTHER};
}

static void explain_slip(const Checker *checker, const Use *use, Buffer *message) {
    const char *name = use->name ? use->name->text.bytes : NULL;
    switch (use->kind) {
    case USE_DROPPED_REQUEST:
        buffer_add_string(message, checker->options.inert_message);
        if (use->variable)
            buffer_printf(message, ", or keep it by writing `%s = ` before it", use->variable->text.bytes);
        break;
    case USE_UNSENT_REQUEST:
        buffer_add_string(message, checker->options.inert_message);
        break;
    case USE_DROPPED_FUNCTION:
        if (name)
            buffer_printf(message, "This function is never called; write `%s()`", name);
        else
            buffer_add_string(message, "This closure is never called; call it with `.call()`");
        break;
    case USE_DROPPED_PATTERN:
        buffer_add_string(
            message, "This pattern is never matched with anything; write `assert_matches(value, pattern)`");
        break;
    case USE_FALSE_RESULT:
        buffer_add_string(message,
                          "Returning false fails the test without saying why; write `fail(\"why\")`, "
                          "or `return;` to end it as passed");
        break;
    case USE_FAILING_EXIT:
        buffer_printf(message,
                      "`%s` with this value fails the test without saying why; write `fail(\"why\")`, or "
                      "`%s()` to end it as passed",
                      name, name);
        break;
    case USE_BOOL_AS_MESSAGE:
        buffer_printf(message,
                      "The second argument of `%s` is a message; to compare two values, write "
                      "`assert_eq(actual, expected)`",
                      name);
        break;
    case USE_IN_PLACE_RESULT:
        buffer_printf(message,
                      "`%s` changes its value in place and gives `()`; call it on a variable first, and then "
                      "assert on that variable",
                      name);
        break;
    case USE_DROPPED_CHECK:
        buffer_add_string(message, "Nothing uses the result of this check; write `assert(…)` around it");
        break;
    case USE_SWALLOWED_FAIL:
        buffer_printf(
            message,
            "The `catch` also catches this `%s`, so the test passes either way; to expect an error, "
            "write `assert_throws(|| …)`",
            name);
        break;
    case USE_SWALLOWED_ASSERT:
        buffer_printf(message,
                      "The `catch` swallows a failure of this `%s`; move it out of the `try`, or end the "
                      "`catch` with `throw;`",
                      name);
        break;
    case USE_NUMBER_AS_STRING:
        buffer_add_string(message, "This is a number, and is compared with a string; leave out the quotes");
        break;
    case USE_INDEX_AS_ITEM:
        buffer_add_string(message,
                          "This parameter is the index and not the item; write `for item in list { … }`");
        break;
    case USE_STRING_AS_UNIT:
        buffer_printf(message, "`%s` gives `\"\"` when there is none, and never `()`; compare it with `\"\"`",
                      name);
        break;
    default: // not a slip
        break;
    }
}

Cause explain(const Checker *checker, const Use *use, Buffer *message) {
    switch (use->kind) {
    case USE_READ:
        return explain_variable(checker, use, message);
    case USE_WRITE:
    case USE_WRITE_FIXED:
        explain_write(checker, use, message);
        break;
    case USE_CALL:
    case USE_METHOD:
        return explain_call(checker, use, message);
    case USE_IMPORT:
        if (use->import->failure.missing)
            buffer_printf(message, "Module not found: %.*s", TEXT_ARGUMENTS(use->import->name));
        else
            buffer_add(message, use->import->failure.message);
        break;
    case USE_MODULE_READ:
    case USE_MODULE_CALL:
        return explain_module_use(checker, use, message);
    default:
        explain_slip(checker, use, message);
    }
    return (Cause){CAUSE_OTHER};
}
