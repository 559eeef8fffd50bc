// Spots, during the walk, the slips that spoil a test's verdict.
//
// Most are those that fail a test when it runs: see compile/verdicts.h. The VM sees values, and here there is
// only the text and the natives' signatures, so this finds the plain cases. Nor does it have the last word. A
// hook may redefine `get`, and whether `api("/x");` drops a request depends on a function that may be in
// another file. So each suspect is added as a use, and lookup.c decides in each scope whether it is a
// mistake.
#include "lang/check/walker.h"

bool builds_request(const Walker *walker, const Natives *natives) {
    return natives->result_types && natives->result_types == walker->request_types;
}

// Whether the value is a function's result, which some caller may take. Nothing takes that of a file's body.
static bool is_function_result(const Walker *walker, Destination destination) {
    return destination == VALUE_RETURNED && walker->routine->name;
}

bool is_dropped(const Walker *walker, Destination destination) {
    return destination == VALUE_DROPPED || (destination == VALUE_RETURNED && !walker->routine->name);
}

// The declaration of the local variable that the node is, or NULL.
static const Declaration *local_of(Walker *walker, const Node *node) {
    if (node->kind != NODE_VARIABLE || node->path)
        return NULL;
    const Name *name = name_of(walker, node->name);
    return name ? name->declaration : NULL;
}

// What a local variable was declared with, if nothing has been assigned to it so far. Any other node is its
// own.
static const Node *origin_of(Walker *walker, const Node *node) {
    const Declaration *variable = local_of(walker, node);
    if (variable && variable->initial_value && !variable->is_reassigned)
        return variable->initial_value;
    return node;
}

// For a slip that was seen through a variable, which code further on may change. It is never an error.
static void add_doubtful_use(Walker *walker, Use use) {
    bool conditional = walker->flow.conditional;
    walker->flow.conditional = true;
    add_use(walker, use);
    walker->flow.conditional = conditional;
}

// Requests

// A use that says which call this is, for lookup.c to ask whether it gives a request. False if it plainly
// does not, since it is a native that gives something else.
static bool describe_call(Walker *walker, const Node *call, const Node *whole, Use *use) {
    Natives natives = natives_for(walker, call);
    if (natives.exist && !builds_request(walker, &natives))
        return false;
    *use = (Use){.position = node_start(whole),
                 .name = name_of(walker, call->name),
                 .count = call->count,
                 .path = module_path(walker, call),
                 .has_native = natives.exist,
                 .is_method = call->kind == NODE_METHOD};
    return true;
}

// The `req` of `req.bearer(token)`, whose writer took the method to change it. NULL for any other expression.
static const Name *variable_built_on(Walker *walker, const Node *whole) {
    if (whole->kind != NODE_CHAIN || whole->items->kind != NODE_METHOD)
        return NULL;
    const Declaration *variable = local_of(walker, whole->value);
    Natives first = natives_for(walker, whole->items);
    bool takes_request = first.parameter_types[0] & walker->request_types;
    return variable && takes_request ? variable->name : NULL;
}

void note_result(Walker *walker, const Node *call, const Node *whole, Destination destination) {
    Use use;
    bool may_be_sent = destination == VALUE_KEPT || destination == VALUE_CALLED_BACK;
    if (may_be_sent || !describe_call(walker, call, whole, &use))
        return;
    if (destination == VALUE_REFUSED) {
        use.kind = USE_UNSENT_REQUEST;
        add_use(walker, use);
        return;
    }

    use.kind = USE_DROPPED_REQUEST;
    use.is_result = is_function_result(walker, destination);
    if (destination == VALUE_DROPPED || !walker->routine->name)
        use.variable = variable_built_on(walker, whole);
    const Use *kept = add_use(walker, use);

    Routine *routine = walker->routine;
    bool is_known_to_build = routine->result && routine->result->has_native;
    if (use.is_result && !is_known_to_build)
        routine->result = kept;
}

void note_unused_variable(Walker *walker, const Declaration *variable, bool at_top_level) {
    const Node *value = variable->initial_value;
    const Node *call = value ? final_call_of(value) : NULL;
    Use use;
    if (!call || !describe_call(walker, call, value, &use))
        return;
    use.kind = USE_UNSENT_REQUEST;
    use.variable = variable->name;
    use.at_top_level = at_top_level;
    add_use(walker, use);
}

// Statements

// A built-in property must be a bool, as `ok` is. Any other is a key of a map, and a statement that reads one
// can only be meant as a check.
static bool may_be_flag(const Walker *walker, const Node *property) {
    const Overload *row = library_find(walker->callables.library, property->name->text);
    for (; row; row = row->next)
        if (row->flags & NATIVE_PROPERTY && row->result_types != 1U << TYPE_BOOL)
            return false;
    return true;
}

// Narrows what the VM will look at, which takes in `a + b` and any variable, to what looks like a bool.
static bool is_check(const Walker *walker, const Node *node) {
    if (yield_of(&walker->callables, node) != YIELD_CHECK)
        return false;
    if (final_call_of(node))
        return true;
    if (node->kind == NODE_CHAIN) {
        const Node *last = node_last_item(node);
        return last->kind == NODE_PROPERTY && may_be_flag(walker, last);
    }
    if (node->kind != NODE_BINARY && node->kind != NODE_UNARY)
        return false;

    // `attempt() || true` says in so many words that the result does not matter.
    Operator operation = node->operation;
    if (operation == OPERATOR_OR && node_last_item(node)->value->constant)
        return false;
    // These work on bools too, but beside a number they are arithmetic.
    if (operation == OPERATOR_BIT_AND || operation == OPERATOR_BIT_OR || operation == OPERATOR_BIT_XOR)
        return node->value->kind != NODE_INTEGER && node_last_item(node)->value->kind != NODE_INTEGER;
    bool is_logical = operation == OPERATOR_AND || operation == OPERATOR_OR || operation == OPERATOR_NOT;
    return operator_compares(operation) || is_logical || operator_tests_membership(node->operation);
}

// The name of the built-in that works out the check, which a script may redefine. NULL if there is none.
static const Name *predicate_of(Walker *walker, const Node *check) {
    if (operator_tests_membership(check->operation))
        return name_from_text(walker, TEXT("contains"));
    const Node *call = final_call_of(check);
    return call ? name_of(walker, call->name) : NULL;
}

static bool makes_pattern(const Walker *walker, const Node *node) {
    const Node *call = final_call_of(node);
    return call && walker->pattern_types && natives_for(walker, call).result_types == walker->pattern_types;
}

void note_statement(Walker *walker, const Node *statement, Destination destination) {
    if (destination != VALUE_DROPPED && destination != VALUE_RETURNED)
        return;
    Use use = {.kind = USE_DROPPED_FUNCTION,
               .position = node_start(statement),
               .is_result = is_function_result(walker, destination)};
    const Node *origin = origin_of(walker, statement);
    bool is_outer_name = statement->kind == NODE_VARIABLE && !statement->path && !local_of(walker, statement);

    if (statement->kind == NODE_CLOSURE) {
        add_use(walker, use);
    } else if (origin->kind == NODE_CLOSURE) {
        add_doubtful_use(walker, use);
    } else if (is_outer_name && !walker->routine->has_eval) {
        use.name = name_of(walker, statement->name);
        add_use(walker, use);
    } else if (makes_pattern(walker, origin) && !walker->flow.awaits_error) {
        use.kind = USE_DROPPED_PATTERN;
        use.name = name_of(walker, final_call_of(origin)->name);
        use.has_semicolon = statement->has_semicolon;
        if (origin == statement)
            add_use(walker, use);
        else
            add_doubtful_use(walker, use);
    } else if (is_check(walker, origin) && !walker->flow.awaits_error) {
        use.kind = USE_DROPPED_CHECK;
        use.name = predicate_of(walker, origin);
        use.has_semicolon = statement->has_semicolon;
        add_use(walker, use);
    }
}

void note_false(Walker *walker, const Node *literal, Destination destination) {
    if (destination == VALUE_RETURNED && !literal->integer)
        add_use(walker, (Use){.kind = USE_FALSE_RESULT,
                              .position = literal->position,
                              .is_result = is_function_result(walker, destination)});
}

bool note_failing_exit(Walker *walker, const Node *call, const Natives *natives) {
    const Node *code = call->items;
    if (!(natives->flags & NATIVE_ENDS) || !code)
        return false;
    bool is_false = code->kind == NODE_BOOL && !code->integer;
    bool is_nonzero = code->kind == NODE_INTEGER && code->integer != 0;
    if (!is_false && !is_nonzero)
        return false;
    add_use(walker,
            (Use){.kind = USE_FAILING_EXIT, .position = call->position, .name = name_of(walker, call->name)});
    return true;
}

// Assertions and comparisons

// The call that is sure to have given the expression its value, or NULL. After `?.` the value may be `()`.
static const Node *unskipped_call_of(const Node *expression) {
    if (expression->kind == NODE_CHAIN)
        for (const Node *link = expression->items; link; link = link->next)
            if (link->optional)
                return NULL;
    return final_call_of(expression);
}

static void note_asserted_value(Walker *walker, const Node *value) {
    const Node *origin = origin_of(walker, value);
    const Node *call = unskipped_call_of(origin);
    if (!call)
        return;
    Natives natives = natives_for(walker, call);
    bool works_in_place = natives.common_flags & NATIVE_WRITES && natives.result_types == 1U << TYPE_UNIT;
    if (!works_in_place)
        return;

    Use use = {.kind = USE_IN_PLACE_RESULT, .position = call->position, .name = name_of(walker, call->name)};
    if (origin == value)
        add_use(walker, use);
    else
        add_doubtful_use(walker, use);
}

static bool are_host_types(uint32_t types) {
    uint32_t built_in_types = (1U << TYPE_HOST) - 1;
    return types && !(types & built_in_types);
}

// For a value that is tested for being `()`. A native that reads a string from one of the host's objects, as
// `header` does from a response, gives "" when there is none.
static void note_test_for_unit(Walker *walker, const Node *value) {
    const Node *call = unskipped_call_of(origin_of(walker, value));
    if (!call)
        return;
    Natives natives = natives_for(walker, call);
    bool reads_host_object = are_host_types(natives.parameter_types[0]) && natives.parameter_types[1];
    if (reads_host_object && natives.result_types == 1U << TYPE_STRING)
        add_use(walker, (Use){.kind = USE_STRING_AS_UNIT,
                              .position = node_start(value),
                              .name = name_of(walker, call->name)});
}

void note_property(Walker *walker, const Node *chain, const Node *property) {
    if (!property->meets_string)
        return;
    // The `status` of a map may well be a string, so the owner must be seen to come from a native.
    const Node *source = final_call_of(origin_of(walker, chain->value));
    for (const Node *link = chain->items; link != property; link = link->next)
        source = link->kind == NODE_METHOD ? link : NULL;
    uint32_t owner_types = source ? natives_for(walker, source).result_types : 0;
    if (!are_host_types(owner_types))
        return;

    for (const Overload *row = library_find(walker->callables.library, property->name->text); row;
         row = row->next) {
        if (row->parameter_types[0] == owner_types && row->result_types == 1U << TYPE_INT) {
            add_use(walker, (Use){.kind = USE_NUMBER_AS_STRING,
                                  .position = property->position,
                                  .name = name_of(walker, source->name)});
            return;
        }
    }
}

void note_callback(Walker *walker, const Node *call, const Node *closure) {
    if (closure->asserts_on_parameter_alone && text_is(call->name->text, "for_each"))
        add_use(walker, (Use){.kind = USE_INDEX_AS_ITEM,
                              .position = closure->items->position,
                              .name = name_of(walker, call->name)});
}

static void note_equality(Walker *walker, const Node *left, const Node *right) {
    if (right->kind == NODE_UNIT)
        note_test_for_unit(walker, left);
    if (left->kind == NODE_UNIT)
        note_test_for_unit(walker, right);
}

void note_operation(Walker *walker, const Node *binary) {
    const Node *operand = binary->items;
    if (operand->operation == OPERATOR_COALESCE)
        note_test_for_unit(walker, binary->value);

    if (!operator_tests_equality(operand->operation))
        return;
    note_equality(walker, binary->value, operand->value);
    if (operand->asserted) {
        note_asserted_value(walker, binary->value);
        note_asserted_value(walker, operand->value);
    }
}

void note_assertion(Walker *walker, const Node *call, const Node *receiver, const Natives *natives) {
    if (walker->flow.swallows_errors && natives->flags & (NATIVE_ASSERTS | NATIVE_FAILS)) {
        add_use(walker, (Use){.kind = USE_SWALLOWED_ASSERT,
                              .position = call->position,
                              .name = name_of(walker, call->name)});
        walker->flow.swallows_errors = false;
    }
    if (!(natives->flags & NATIVE_ASSERTS))
        return;

    if (receiver)
        note_asserted_value(walker, receiver);
    for (const Node *argument = call->items; argument; argument = argument->next) {
        bool is_message = natives->has_message && !argument->next;
        if (!is_message)
            note_asserted_value(walker, argument);
    }

    const Node *last = node_last_item(call);
    if (natives->has_message && last && last->kind == NODE_BOOL)
        add_use(walker, (Use){.kind = USE_BOOL_AS_MESSAGE,
                              .position = last->position,
                              .name = name_of(walker, call->name)});

    // As in `assert_ne(value, ())` or `value.assert_ne(())`.
    const Node *first = call->kind == NODE_CALL ? call->items : receiver;
    if (first && last && !natives->has_message)
        note_equality(walker, first, last);
}

// `try`

// Whether the statement changes a variable or the course of the script, so that later code can tell it ran.
static bool leaves_trace(const Node *statement) {
    NodeKind kind = statement->kind;
    return kind == NODE_ASSIGN || kind == NODE_RETURN || kind == NODE_BREAK || kind == NODE_CONTINUE;
}

// Whether anything in a `catch` block does more than print.
static bool may_handle_error(const Walker *walker, const Node *node) {
    if (!node)
        return false;
    if (node->kind == NODE_THROW || leaves_trace(node))
        return true;
    if (node_is_call(node)) {
        Natives natives = natives_for(walker, node);
        unsigned effects = NATIVE_ASSERTS | NATIVE_ACTS | NATIVE_WRITES | NATIVE_ENDS;
        bool prints = text_is(node->name->text, "print") || text_is(node->name->text, "debug");
        if (!natives.exist || intrinsic_of(node) || (natives.flags & effects && !prints))
            return true;
    }
    for (const Node *item = node->items; item; item = item->next)
        if (may_handle_error(walker, item))
            return true;
    return may_handle_error(walker, node->value) || may_handle_error(walker, node->body);
}

bool note_try(Walker *walker, const Node *node) {
    const Node *last = node_last_item(node->body);
    if (!last)
        return false;
    bool is_handled = may_handle_error(walker, node->value);

    // A `catch` that does not look at the error cannot tell the `fail` from the error that was expected.
    bool ends_in_fail = last->kind == NODE_CALL && natives_for(walker, last).flags & NATIVE_FAILS;
    bool looks_at_error = node->items && is_handled;
    // A `throw` may also be a way to leave the block, so it counts only if nothing at all comes of it.
    bool throws_in_vain = last->kind == NODE_THROW && node->body->count > 1 && !node->value->items;
    if ((ends_in_fail && !looks_at_error) || throws_in_vain) {
        const Name *name = ends_in_fail ? name_of(walker, last->name) : name_from_text(walker, TEXT("throw"));
        add_use(walker, (Use){.kind = USE_SWALLOWED_FAIL, .position = last->position, .name = name});
        return false;
    }

    // `try { assert_ok(res); ready = true; } catch { }` asks a question on purpose.
    return !is_handled && !leaves_trace(last);
}
