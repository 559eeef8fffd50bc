// Looks at the values that could hide a failure, at the places that compile/verdicts.h found.
//
// A *dropped* value is one that nothing takes: a statement's, or the result of a function whose caller drops
// that. A *blank* is a `()` that the script did not ask for: see Blank in value.h.
#include "lang/vm/state.h"

#include "base/suggest.h"
#include "lang/value/compare.h"
#include "lang/value/gaps.h"

#include <stdlib.h>

enum { LISTED_KEYS = 20, SEARCHED_KEYS = 500, SAMPLED_ITEMS = 8 };

static const Blank unnamed_missing_key = {BLANK_MISSING_KEY};
static const Blank just_missed = {BLANK_JUST_MISSED};

// Dropped values

bool vm_refuse_unfinished(Vm *vm, Value value) {
    bool is_array = value.type == TYPE_ARRAY;
    const Value *items = is_array ? value.array->items : &value;
    size_t count = is_array ? value.array->count : 1;
    for (size_t index = 0; index < count && items[index].type >= TYPE_HOST; index++) {
        const Host *host = items[index].host;
        const char *fault = host->host_class->dropping_fault ? host->host_class->dropping_fault(host) : NULL;
        if (fault)
            return vm_fail_outright(vm, "%s", fault);
        if (!heap_charge(&vm->heap, 1))
            return false;
    }
    return true;
}

static bool is_false(Value value) {
    return value.type == TYPE_BOOL && !value.boolean;
}

bool judge_dropped(Vm *vm, const Frame *frame, Value value, Yield yield, int32_t site) {
    if (yield == YIELD_NOTHING)
        return true;
    if (yield != YIELD_CHECK || may_be_unfinished(value))
        return vm_refuse_unfinished(vm, value);
    if (value.type == TYPE_FUNCTION)
        return vm_fail_outright(vm,
                                "this function is never called; write `name()`, or `.call()` on a closure");

    const CallSite *call = site >= 0 ? &frame->function->sites[site] : NULL;
    bool is_own_function = call && (call == vm->entry_call || names_function(vm, frame->home, call->name));
    if (value.type != TYPE_BOOL || is_own_function)
        return true;
    vm->assertions++;
    if (value.boolean)
        return true;
    vm_throw(vm, "assertion failed: this check is false; write `assert(…)` around it, or use `assert_eq` to "
                 "see both sides");
    return vm_blame_subject(vm, vm->subject);
}

static bool result_is_dropped(const Frame *frame);

// Whether nothing takes the value of the call that the frame is making.
static bool call_is_dropped(const Frame *frame) {
    const Instruction *at = frame->at;
    if (at->opcode != OP_CALL && at->opcode != OP_METHOD)
        return false;
    return at->flags & FLAG_DISCARD || (at->flags & FLAG_RESULT && result_is_dropped(frame));
}

static bool result_is_dropped(const Frame *frame) {
    if (frame->mode == FRAME_UNHEEDED || frame->mode == FRAME_SHARED || frame->mode == FRAME_MODULE)
        return true;
    const Frame *caller = frame->caller;
    if (!caller || !call_is_dropped(caller))
        return false;
    // In `list.filter(|item| …);` it is `filter` that takes the closure's result.
    const CallSite *site = &caller->function->sites[caller->at->c];
    return !site->natives || text_equals(string_text(site->name), string_text(frame->function->name));
}

bool call_result_is_dropped(const Call *call) {
    return call->site && call_is_dropped(call->vm->frame);
}

bool run_drop(Vm *vm, const Frame *frame) {
    const Instruction *at = frame->at;
    Value *slot = &frame->slots[at->b];
    if (at->flags & FLAG_RESULT) {
        Value result = *value_inside(slot);
        return !is_false(result) || !result_is_dropped(frame) ||
               judge_dropped(vm, frame, result, at->operation, at->c);
    }
    bool accepted = judge_dropped(vm, frame, *slot, at->operation, at->c);
    value_release(&vm->heap, value_take(slot));
    return accepted;
}

bool judge_result(Vm *vm, const Frame *frame) {
    const Instruction *at = frame->at;
    Value result = *value_inside(&frame->slots[at->b]);
    if (frame->mode == FRAME_CALLER_SCOPE || !result_is_dropped(frame))
        return true;
    bool is_own_code = frame->mode == FRAME_SHARED || frame->mode == FRAME_MODULE;
    if (is_own_code && at->operation == YIELD_ANSWER && is_false(result))
        return vm_fail_outright(vm, "the script returned false; write `fail(\"why\")` or `assert(…)` to say "
                                    "what went wrong, or `return;` to end it as passed");
    return judge_dropped(vm, frame, result, at->operation, at->a);
}

// Blanks

static void describe_missing_key(const Map *map, const String *key, Buffer *out) {
    buffer_printf(out, "there is no key `%.*s`", TEXT_ARGUMENTS(string_text(key)));
    if (map->count == 0)
        buffer_add_string(out, "; the map is empty");

    Suggestion suggestion = {.wrong = string_text(key)};
    for (uint32_t index = 0; index < map->count && index < SEARCHED_KEYS; index++) {
        Text present = string_text(map->entries[index].key);
        if (index < LISTED_KEYS)
            buffer_printf(out, "%s`%.*s`", index ? ", " : "; the keys are ", TEXT_ARGUMENTS(present));
        suggestion_consider(&suggestion, present);
    }
    if (map->count > LISTED_KEYS)
        buffer_printf(out, " and %u more", map->count - LISTED_KEYS);
    if (suggestion.best.bytes)
        buffer_printf(out, " (did you mean `%.*s`?)", TEXT_ARGUMENTS(suggestion.best));
}

static bool fail_on_blank(Vm *vm, const Blank *blank) {
    static const char advice[] = "to allow for that, compare with `()` or use `??`";
    if (blank->cause == BLANK_IN_PLACE) {
        vm_throw(vm,
                 "assertion failed: `%.*s` changes its value in place and gives `()`; call it on a variable "
                 "first, and then assert on that variable",
                 TEXT_ARGUMENTS(blank->name));
        vm_mark_slip(vm);
    } else if (blank->cause == BLANK_JUST_MISSED) {
        vm_throw(vm, "assertion failed: %s; %s", error_message(&vm->just_missed), advice);
    } else if (blank->name.bytes) {
        vm_throw(vm, "assertion failed: there was no key `%.*s` when line %u read it; %s",
                 TEXT_ARGUMENTS(blank->name), blank->line, advice);
    } else {
        vm_throw(vm, "assertion failed: one of its values was read from a key that was not there; %s",
                 advice);
    }
    return vm_blame_subject(vm, vm->subject);
}

bool read_missing_key(Vm *vm, const Frame *frame, const Map *map, const String *key, Value *result) {
    const Instruction *at = frame->at;
    if (at->operation == KEY_OPTIONAL)
        return true;
    if (at->operation == KEY_TRACED) {
        const Blank *named = at->opcode == OP_GET_PROPERTY ? frame->function->sites[at->c].missing : NULL;
        *result = value_blank(named ? named : &unnamed_missing_key);
        return true;
    }
    // The words are found now, since holding on to the map would make the script's next write copy it.
    buffer_clear(&vm->just_missed);
    describe_missing_key(map, key, &vm->just_missed);
    *result = value_blank(&just_missed);
    return at->operation == KEY_COMPARED || fail_on_blank(vm, &just_missed);
}

static bool is_plain_unit(Value value) {
    return value.type == TYPE_UNIT && !value.blank;
}

static bool is_in_place_result(Value value) {
    return value.type == TYPE_UNIT && value.blank && value.blank->cause == BLANK_IN_PLACE;
}

// Finds the slip in `[a.sort(), b.sort()]` or `names.map(|name| name.trim())`. The first few items are enough
// for that, and keep an assertion on a large value cheap.
static const Blank *in_place_result_inside(Value value) {
    for (uint32_t index = 0; index < SAMPLED_ITEMS; index++) {
        Value item;
        if (value.type == TYPE_ARRAY && index < value.array->count)
            item = value.array->items[index];
        else if (value.type == TYPE_MAP && index < value.map->count)
            item = value.map->entries[index].value;
        else
            break;
        if (is_in_place_result(item))
            return item.blank;
    }
    return NULL;
}

bool vm_absent_text(Vm *vm, Value *result) {
    if (vm->absent_text.type == TYPE_UNIT) {
        if (!string_new(&vm->heap, TEXT(""), &vm->absent_text))
            return false;
        string_set_gaps(vm->absent_text.string, value_gaps(value_unit()));
    }
    *result = value_retain(vm->absent_text);
    return true;
}

static bool is_absent_text(const Vm *vm, Value value) {
    return value.type == TYPE_STRING && value.string == vm->absent_text.string;
}

bool vm_refuse_absent_text(Vm *vm, Value value) {
    if (!is_absent_text(vm, value))
        return true;
    vm_throw(vm,
             "assertion failed: the response has no such header, so there is nothing to compare; to assert "
             "that it is absent, compare it with \"\"");
    return vm_blame_subject(vm, vm->subject);
}

// It would equal another that is absent, and differ from `()`, whatever the service did.
static bool refuse_absent_pair(Vm *vm, Value one, Value other) {
    bool is_nothing = other.type == TYPE_UNIT || is_absent_text(vm, other);
    return !is_nothing || vm_refuse_absent_text(vm, one);
}

bool refuse_blanks(Vm *vm, const Value *values, size_t count) {
    if (count == 2 &&
        !(refuse_absent_pair(vm, values[0], values[1]) && refuse_absent_pair(vm, values[1], values[0])))
        return false;
    if (count == 2 && in_place_result_inside(values[0]) && in_place_result_inside(values[1]))
        return fail_on_blank(vm, in_place_result_inside(values[0]));
    const Blank *suspect = NULL;
    bool expects_unit = false;
    for (size_t index = 0; index < count; index++) {
        Value value = values[index];
        if (is_in_place_result(value))
            return fail_on_blank(vm, value.blank);

        if (is_plain_unit(value))
            expects_unit = true;

        // The key that was just missed has the fullest message.
        const Blank *blank = value.type == TYPE_UNIT ? value.blank : NULL;
        if (blank && (!suspect || blank == &just_missed))
            suspect = blank;
    }
    if (!suspect || expects_unit)
        return true;
    return fail_on_blank(vm, suspect);
}

static bool lists_plain_unit(Value list) {
    for (uint32_t index = 0; list.type == TYPE_ARRAY && index < list.array->count; index++)
        if (is_plain_unit(list.array->items[index]))
            return true;
    return false;
}

bool refuse_blank_operands(Vm *vm, const Value *values, size_t count) {
    bool searches_for_absence = count == 2 && values[1].type == TYPE_UNIT && lists_plain_unit(values[0]);
    return searches_for_absence || refuse_blanks(vm, values, count);
}

// Values of the wrong type

// Whether a verdict is being worked out, by the running function or by one that waits for it.
static bool is_judging(const Vm *vm) {
    for (const Frame *frame = vm->frame; frame; frame = frame->caller) {
        const Function *function = frame->function;
        uint32_t offset = frame_offset(frame);
        for (uint32_t index = 0; index < function->judgement_count; index++)
            if (function->judgements[index].start <= offset && offset < function->judgements[index].end)
                return true;
    }
    return false;
}

static bool blame_slip(Vm *vm) {
    vm_mark_slip(vm);
    return vm_blame_subject(vm, vm->subject);
}

static bool spells_number(Value value) {
    if (value.type != TYPE_STRING || value.string->length == 0)
        return false;
    const char *text = value.string->bytes;
    char *end = NULL;
    (void)strtod(text, &end);
    return end == text + value.string->length && strspn(text, "-.0123456789") == value.string->length;
}

// What to write instead, if comparing a number with `other` can only be a slip; else NULL. Other mixtures may
// be meant, as in `limit > 0 || limit == "none"`.
static const char *advice_on_mixture(Operator operation, Value other) {
    bool orders = operation != OPERATOR_EQUAL && operation != OPERATOR_NOT_EQUAL;
    if (orders && spells_number(other))
        return "convert it with `parse_int` or `parse_float`";
    if (orders && other.type == TYPE_BOOL)
        return "for `a < b < c` write `a < b && b < c`";
    if (other.type >= TYPE_HOST)
        return "compare a property such as `.status`, or use `assert_matches` for a pattern";
    return NULL;
}

bool judge_comparison(Vm *vm, Operator operation, Value left, Value right) {
    if (is_in_place_result(left) || is_in_place_result(right)) {
        if (is_plain_unit(left) || is_plain_unit(right) || !is_judging(vm))
            return true;
        return fail_on_blank(vm, is_in_place_result(left) ? left.blank : right.blank);
    }
    if (value_is_number(left) == value_is_number(right))
        return true;

    Value other = value_is_number(left) ? right : left;
    const char *advice = advice_on_mixture(operation, other);
    if (!advice || !is_judging(vm))
        return true;
    vm_throw(vm,
             "assertion failed: `%s` between a number and a %s gives the same answer whatever they hold; %s",
             operator_spelling(operation), value_type_name(other), advice);
    return blame_slip(vm);
}

bool judge_property(Vm *vm, const CallSite *site, Value target, Value property) {
    if (target.type < TYPE_HOST || !value_is_number(property))
        return true;
    vm_throw(vm, "`%s` is a number, and is compared with a string; leave out the quotes", site->name->bytes);
    return blame_slip(vm);
}

// As JavaScript or Python would have it.
static bool looks_true(Value value) {
    switch (value.type) {
    case TYPE_UNIT:
        return false;
    case TYPE_INT:
    case TYPE_FLOAT:
        return number_to_float(value) != 0;
    case TYPE_STRING:
        return value.string->length > 0;
    case TYPE_ARRAY:
        return value.array->count > 0;
    case TYPE_MAP:
        return value.map->count > 0;
    default:
        return true;
    }
}

bool vm_judge_answer(Vm *vm, Value answer) {
    if (!looks_true(answer) || !is_judging(vm))
        return true;
    vm_throw(vm,
             "assertion failed: the closure gave a value of type %s, which counts as false; make it give a "
             "bool, as in `item.error != ()`",
             value_type_name(answer));
    return blame_slip(vm);
}

bool vm_judge_index_callback(Vm *vm, const Callback *callback) {
    if (!callback->script || !callback->script->asserts_on_parameter_alone || callback->count != 1)
        return true;
    vm_throw(vm, "this closure asserts on its parameter, which is the index and not the item; write `for "
                 "item in list { … }`");
    return blame_slip(vm);
}

// What natives may ask and tell

size_t vm_assertion_count(const Vm *vm) {
    return vm->assertions;
}

void vm_note_subject(Vm *vm, size_t subject) {
    if (!vm->subject || !subject)
        vm->subject = subject;
}

bool vm_blame_subject(Vm *vm, size_t subject) {
    vm->error.subject = subject;
    return false;
}
