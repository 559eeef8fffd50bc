// Marks the tree with where the VM must look. It walks down with a KeyUse, which says what a missing key
// would mean there. That starts as KEY_TRACED, turns to KEY_REQUIRED or KEY_COMPARED in an assertion, and to
// KEY_OPTIONAL wherever the script shows that it allows for absence:
//
//     let id = body.id;                              // TRACED
//     assert_eq(ids[body.index], body.next);         // REQUIRED for `index`; COMPARED for both sides
//     assert(body.count ?? 0 < 5, `${body.error}`);  // OPTIONAL for both
#include "lang/compile/verdicts.h"

#include "lang/compile/absence.h"
#include "lang/compile/index_closures.h"

typedef struct {
    const Callables *callables;
    size_t closures; // how many have been passed
    // How many actions and statements enclose the node within its assertion. A blank that is handed to one of
    // those is not what is asserted, as in `assert_ok(fetch_page(cursor))`.
    int detours;
} Marker;

static void mark(Marker *marker, Node *node, KeyUse use);
static void mark_statement(Marker *marker, Node *node, KeyUse use, bool is_dropped);

static bool is_in_assertion(KeyUse use) {
    return use == KEY_REQUIRED || use == KEY_COMPARED;
}

static bool is_asserted(const Marker *marker, KeyUse use) {
    return is_in_assertion(use) && marker->detours == 0;
}

// KEY_COMPARED holds only for the very value that is compared, and not for what goes into it.
static KeyUse use_of_parts(KeyUse use) {
    return use == KEY_COMPARED ? KEY_REQUIRED : use;
}

static void mark_each(Marker *marker, Node *first, KeyUse use) {
    for (Node *node = first; node; node = node->next)
        mark(marker, node, use);
}

// A literal string, or a literal array of only those.
static bool is_only_strings(const Node *node) {
    if (node->kind != NODE_ARRAY)
        return node->kind == NODE_STRING;
    for (const Node *item = node->items; item; item = item->next)
        if (item->kind != NODE_STRING)
            return false;
    return node->count > 0;
}

// Finds `res.status != "500"`. Only the VM can tell whether that property is always a number.
static void mark_meeting(const Node *side, const Node *other) {
    if (side->kind != NODE_CHAIN || !is_only_strings(other))
        return;
    for (Node *link = side->items; link; link = link->next)
        link->meets_string = !link->next && link->kind == NODE_PROPERTY;
}

// For one side of an asserted equality.
static KeyUse use_against(const Node *side, const Node *other) {
    return expects_absence(side, other) ? KEY_OPTIONAL : KEY_COMPARED;
}

static void mark_side(Marker *marker, Node *side, const Node *other) {
    // In `assert_eq(add(item), ())` it is no slip that the last line of `add` works in place.
    const Node *call = final_call_of(side);
    side->may_be_unit = other->kind == NODE_UNIT && call && !natives_of(marker->callables, call).exist;
    mark(marker, side, use_against(side, other));
}

static bool compares_two_values(const Natives *assertion) {
    const uint32_t *types = assertion->parameter_types;
    return types[0] == UINT32_MAX && types[1] == UINT32_MAX && !types[2] && !assertion->has_message;
}

// Marks the arguments of an assertion, and returns the use of its receiver, if it has one.
static KeyUse mark_assertion(Marker *marker, Node *call, const Natives *assertion, const Node *receiver) {
    if (compares_two_values(assertion)) {
        const Node *actual = receiver ? receiver : call->items;
        Node *expected = receiver ? call->items : call->items->next;
        mark_meeting(actual, expected);
        mark_meeting(expected, actual);
        mark_side(marker, expected, actual);
        if (!receiver)
            mark_side(marker, call->items, expected);
        return use_against(actual, expected);
    }
    bool searches_for_absence = !receiver && call->count == 2 && holds_unit(call->items);
    if (searches_for_absence) {
        mark(marker, call->items, KEY_REQUIRED);
        mark(marker, call->items->next, KEY_OPTIONAL);
        return KEY_REQUIRED;
    }

    // A message is worked out even when the assertion holds, and then may well ask for an `error` that is
    // not there.
    for (Node *argument = call->items; argument; argument = argument->next)
        mark(marker, argument, assertion->has_message && !argument->next ? KEY_OPTIONAL : KEY_REQUIRED);
    return KEY_REQUIRED;
}

// Whether `body.state in allowed` allows for absence depends on what `allowed` holds, which the VM finds out.
// A list that is computed on the spot, as by `map`, may hold `()` through the very same slip.
static bool may_list_unit(const Node *list) {
    return list && (list->kind == NODE_VARIABLE || list->constant);
}

// For a call that is no assertion itself. `first` is its receiver or its first argument, if that is known.
static void mark_arguments(Marker *marker, Node *call, const Node *first, KeyUse use) {
    // `type_of` is how a script asks whether a value is there.
    call->asserted = is_asserted(marker, use) && !text_is(call->name->text, "type_of");

    bool searches = call->asserted && text_is(call->name->text, "contains") && may_list_unit(first);
    for (Node *argument = call->items; argument; argument = argument->next)
        mark(marker, argument, searches && !argument->next ? KEY_COMPARED : use_of_parts(use));
}

static void mark_call(Marker *marker, Node *call, KeyUse use) {
    Natives natives = natives_of(marker->callables, call);
    int detours = marker->detours;
    if (natives.flags & NATIVE_ASSERTS) {
        call->begins_check = true;
        marker->detours = 0;
        mark_assertion(marker, call, &natives, NULL);
    } else {
        if (call_is_action(marker->callables, call))
            marker->detours++;
        mark_arguments(marker, call, call->items, use);
    }
    marker->detours = detours;
}

// An assertion may be written as a method, `a.total.assert_eq(5)`. What comes before it is then its argument.
static Node *first_assertion_in(const Marker *marker, const Node *chain) {
    for (Node *link = chain->items; link; link = link->next)
        if (link->kind == NODE_METHOD && natives_of(marker->callables, link).flags & NATIVE_ASSERTS)
            return link;
    return NULL;
}

static bool has_optional_link(const Node *chain) {
    for (const Node *link = chain->items; link; link = link->next)
        if (link->optional)
            return true;
    return false;
}

static bool has_action_link(const Marker *marker, const Node *chain) {
    for (const Node *link = chain->items; link; link = link->next)
        if (link->kind == NODE_METHOD && call_is_action(marker->callables, link))
            return true;
    return false;
}

static void mark_chain(Marker *marker, Node *chain, KeyUse use) {
    Node *assertion = first_assertion_in(marker, chain);
    if (assertion) {
        Natives natives = natives_of(marker->callables, assertion);
        use = mark_assertion(marker, assertion, &natives, chain);
        chain->begins_check = true;
    }
    if (has_optional_link(chain))
        use = KEY_OPTIONAL;

    int detours = marker->detours;
    if (has_action_link(marker, chain))
        marker->detours++;
    mark(marker, chain->value, chain->items == assertion ? use : use_of_parts(use));
    for (Node *link = chain->items; link; link = link->next) {
        if (link == assertion)
            continue;
        link->key_use = link->next == assertion ? use : use_of_parts(use);
        mark(marker, link->value, use_of_parts(use));
        if (link->kind == NODE_METHOD)
            mark_arguments(marker, link, link == chain->items ? chain->value : NULL, use);
    }
    marker->detours = detours;
}

static void mark_binary(Marker *marker, Node *binary, KeyUse use) {
    Node *left = binary->value;
    Node *right = binary->items->value;
    if (operator_compares(binary->operation) || operator_tests_membership(binary->operation)) {
        mark_meeting(left, right);
        mark_meeting(right, left);
    }

    use = allows_absence(binary) ? KEY_OPTIONAL : use_of_parts(use);
    for (Node *operand = binary->items; operand; operand = operand->next) {
        if (operator_compares(operand->operation))
            operand->asserted = is_in_assertion(use);
        else if (operator_makes_range(operand->operation) || operator_tests_membership(operand->operation))
            operand->asserted = is_asserted(marker, use);
    }

    if (is_in_assertion(use) && node_is_equality(binary)) {
        mark_side(marker, left, right);
        mark_side(marker, right, left);
    } else {
        bool searches =
            operator_tests_membership(binary->operation) && binary->items->asserted && may_list_unit(right);
        mark(marker, left, searches ? KEY_COMPARED : use);
        mark_each(marker, binary->items, use);
    }
}

static void mark_closure(Marker *marker, Node *closure, KeyUse use) {
    // Inside an assertion it looks at items of any shape, as in `all(|item| item.deleted != true)`.
    marker->closures++;
    mark_statement(marker, closure->body, use == KEY_TRACED ? KEY_TRACED : KEY_OPTIONAL, false);
    closure->asserts_on_parameter_alone = asserts_on_parameter_alone(marker->callables, closure);
}

static bool is_compound(const Node *node) {
    return node->kind == NODE_BLOCK || node->kind == NODE_IF || node->kind == NODE_SWITCH ||
           node->kind == NODE_TRY || node_is_loop(node);
}

static void mark_compound_value(Marker *marker, Node *node, KeyUse use) {
    int detours = marker->detours;
    if (is_in_assertion(use))
        marker->detours++;
    mark_statement(marker, node, use_of_parts(use), false);
    marker->detours = detours;
}

static void mark(Marker *marker, Node *node, KeyUse use) {
    if (!node || node->constant)
        return;
    if (is_compound(node)) {
        mark_compound_value(marker, node, use);
    } else if (node->kind == NODE_CLOSURE) {
        mark_closure(marker, node, use);
    } else if (node->kind == NODE_CALL) {
        mark_call(marker, node, use);
    } else if (node->kind == NODE_CHAIN) {
        mark_chain(marker, node, use);
    } else if (node->kind == NODE_BINARY) {
        mark_binary(marker, node, use);
    } else {
        // `${id}` alone is the value as text. Beside other text it may be a part that is optional.
        if (node->kind == NODE_TEMPLATE)
            node->asserted = node->count == 1 && is_asserted(marker, use);
        mark(marker, node->value, use_of_parts(use));
        mark(marker, node->body, use_of_parts(use));
        mark_each(marker, node->items, use_of_parts(use));
    }
}

static void mark_loop(Marker *marker, Node *loop, KeyUse use) {
    mark(marker, loop->value, use);
    size_t closures_before = marker->closures;
    mark_statement(marker, loop->body, use, true);
    loop->has_closure = marker->closures > closures_before;
}

// A dropped check stands for an assertion, and is read as strictly. A lone property is let be: Rhai scripts
// may read one for nothing.
static void mark_dropped_check(Marker *marker, Node *check, KeyUse use) {
    bool is_lone_property = check->kind == NODE_CHAIN && !final_call_of(check);
    check->begins_check = true;
    mark(marker, check, is_lone_property || check->kind == NODE_CLOSURE ? use : KEY_REQUIRED);
}

static bool ends_in_failure(const Marker *marker, const Node *body) {
    const Node *last = body->kind == NODE_BLOCK ? node_last_item(body) : body;
    if (!last)
        return false;
    if (last->kind == NODE_CALL)
        return natives_of(marker->callables, last).flags & NATIVE_FAILS;
    return last->kind == NODE_THROW;
}

// An `if` or a `switch`.
static void mark_choice(Marker *marker, Node *choice, KeyUse use, bool is_dropped) {
    KeyUse use_of_subject = use;
    for (Node *branch = choice->items; branch; branch = branch->next) {
        for (const Node *pattern = branch->items; pattern; pattern = pattern->next) {
            mark_meeting(choice->value, pattern);
            if (is_in_assertion(use) && names_unit(pattern))
                use_of_subject = KEY_OPTIONAL;
        }
        branch->guards_failure = ends_in_failure(marker, branch->body);
        mark(marker, branch->value, use);
        mark_statement(marker, branch->body, use, is_dropped);
    }
    mark(marker, choice->value, use_of_subject);
}

static void mark_statement(Marker *marker, Node *node, KeyUse use, bool is_dropped) {
    switch (node->kind) {
    case NODE_BLOCK:
        for (Node *statement = node->items; statement; statement = statement->next)
            mark_statement(marker, statement, use, is_dropped || statement->next);
        break;
    case NODE_IF:
    case NODE_SWITCH:
        mark_choice(marker, node, use, is_dropped);
        break;
    case NODE_TRY:
        mark_statement(marker, node->body, use, is_dropped);
        mark_statement(marker, node->value, use, true);
        break;
    case NODE_WHILE:
    case NODE_DO:
    case NODE_FOR:
        mark_loop(marker, node, use);
        break;
    default:
        if (is_dropped && yield_of(marker->callables, node) == YIELD_CHECK)
            mark_dropped_check(marker, node, use);
        else
            mark(marker, node, use);
    }
}

void tree_mark_verdicts(Tree *tree, const Callables *callables, bool drops_result) {
    Marker marker = {callables};
    for (Node *function = tree->functions; function; function = function->next)
        mark_statement(&marker, function->body, KEY_TRACED, false);
    mark_statement(&marker, tree->body, KEY_TRACED, drops_result);
}
