// The dispatch loop. It holds only the paths that must be fast; instructions.c has the general cases.
//
// Each opcode is a label, and each ends by jumping straight to the label of the next instruction, `at`. A
// label tries the common types first, as ADD does for two integers, and otherwise calls out. Whatever it
// calls reads the instruction from `frame->at`, which CHECK brings up to date, so the fast paths never store
// it. A call that fails leads to `failed`, where the frame goes on at a `catch` or is unwound.
//
// A, B and C point to the slots that the instruction names. compile/opcodes.h says what each opcode does.
#include "lang/vm/state.h"

// A call to a function of the same script, whose arguments are moved rather than copied.
ALWAYS_INLINE bool call_direct(Vm *vm, const Frame *frame, const Function *function, Value *arguments,
                               Value *result) {
    Frame callee = {.function = function, .home = frame->home};
    Stack saved = stack_save(vm);
    if (!frame_enter(vm, &callee))
        return false;
    for (uint32_t index = 0; index < function->parameter_count; index++)
        callee.slots[index] = value_take(&arguments[index]);
    bool ran = execute(vm, &callee, result);
    frame_leave(vm, &callee, saved);
    if (UNLIKELY(!ran))
        return error_leaving_function(vm, function->name->bytes, false, frame->home);
    return true;
}

// An integer with no tag, which the general case would have to keep.
ALWAYS_INLINE bool is_int(const Value *value) {
    return LIKELY(value->header == value_int(0).header);
}

ALWAYS_INLINE bool is_float(const Value *value) {
    return value->header == value_float(0).header;
}

// Adding the two comparisons gives 0, 1 or 2, the bit of MASK_LESS, MASK_EQUAL or MASK_GREATER. It takes no
// branch, which matters in the condition of every loop.
ALWAYS_INLINE bool order_is_in(uint8_t mask, int64_t left, int64_t right) {
    int bit = (left >= right) + (left > right);
    return mask >> bit & 1;
}

// These two give up on a divisor that is not positive too, and so leave it to the general case.
ALWAYS_INLINE bool divide_overflows(int64_t left, int64_t right, int64_t *quotient) {
    if (right <= 0)
        return true;
    // Dividing 32 bits takes a fraction of the time on many processors.
    *quotient = (uint64_t)(left | right) >> 32 ? left / right : (uint32_t)left / (uint32_t)right;
    return false;
}

ALWAYS_INLINE bool remainder_overflows(int64_t left, int64_t right, int64_t *remainder) {
    if (right <= 0)
        return true;
    *remainder = (uint64_t)(left | right) >> 32 ? left % right : (uint32_t)left % (uint32_t)right;
    return false;
}

// False for any other operator, and for a shift that is out of the ordinary.
ALWAYS_INLINE bool combine_bits(Operator operation, int64_t left, int64_t right, int64_t *result) {
    if (operation == OPERATOR_SHIFT_LEFT || operation == OPERATOR_SHIFT_RIGHT) {
        int count = (int)(right & 63);
        *result = operation == OPERATOR_SHIFT_LEFT ? (int64_t)((uint64_t)left << count) : left >> count;
        return count == right;
    }
    if (operation == OPERATOR_BIT_AND)
        *result = left & right;
    else if (operation == OPERATOR_BIT_OR)
        *result = left | right;
    else if (operation == OPERATOR_BIT_XOR)
        *result = left ^ right;
    else
        return false;
    return true;
}

// The item that `array[index] = value` replaces, if nothing stands in the way of that; else NULL.
ALWAYS_INLINE Value *plain_item(Value *slots, const Place *place) {
    if (place->step_count != 1 || place->root != ROOT_SLOT || place->constant || place->steps->name)
        return NULL;
    const Value *array = &slots[place->slot];
    const Value *index = &slots[place->steps->slot];
    bool is_plain = array->type == TYPE_ARRAY && array->object->references == 1 && index->type == TYPE_INT &&
                    (uint64_t)index->integer < array->array->count;
    return is_plain ? &array->array->items[index->integer] : NULL;
}

// Keys written in the same script are the same string, so most are found by address alone.
ALWAYS_INLINE const Value *find_member(const Map *map, String *key) {
    for (uint32_t index = 0; !map->index && index < map->count; index++)
        if (map->entries[index].key == key)
            return &map->entries[index].value;
    return map_find(map, key);
}

#define A (&slots[at->a])
#define B (&slots[at->b])
#define C (&slots[at->c])
#define OPCODE_LABEL(name) &&name,        // NOLINT(bugprone-macro-parentheses)
#define DISPATCH goto *LABELS[at->opcode] // NOLINT(bugprone-macro-parentheses)
#define JUMP_BY(distance) \
    at += (distance);     \
    DISPATCH
#define NEXT JUMP_BY(1)

// For anything that may fail, or look at the frame.
#define CHECK(call)        \
    frame->at = at;        \
    if (UNLIKELY(!(call))) \
    goto failed

// Takes the value. A slot that holds an object may be a captured variable.
#define STORE(slot, ...)                                \
    stored = (__VA_ARGS__);                             \
    if (LIKELY(!value_is_object(slots[slot]))) {        \
        slots[slot] = stored;                           \
    } else {                                            \
        CHECK(variable_store(vm, frame, slot, stored)); \
    }

#define RELEASE_TEMPORARY(flag, operand) \
    if (at->flags & (flag))              \
    value_release(heap, value_take(operand))

#define MIND_DEADLINE                  \
    if (UNLIKELY(--heap->fuel <= 0)) { \
        CHECK(heap_poll(heap));        \
    }

#define ON_INTEGERS(overflows, right_is_int, right)                                                  \
    if (is_int(B) && (right_is_int) && LIKELY(!overflows(B->integer, (int64_t)(right), &integer))) { \
        STORE(at->a, value_int(integer));                                                            \
        NEXT;                                                                                        \
    }

// Either operand may be a captured variable, as in most closures. Writing to one is left to the general case.
#define ON_CAPTURED_INTEGERS(overflows)                                               \
    if (is_int(value_inside(B)) && is_int(value_inside(C)) && !value_is_object(*A) && \
        !overflows(value_inside(B)->integer, value_inside(C)->integer, &integer)) {   \
        *A = value_int(integer);                                                      \
        NEXT;                                                                         \
    }

#define ON_FLOATS(sign)                                      \
    if (is_float(B) && is_float(C)) {                        \
        STORE(at->a, value_float(B->number sign C->number)); \
        NEXT;                                                \
    }

// clang-format off
bool execute(Vm *vm, Frame *frame, Value *result) {
    static const void *const LABELS[] = {OPCODES(OPCODE_LABEL)};
    Heap *const heap = &vm->heap;
    Value *const slots = frame->slots;
    const Instruction *at = frame->function->code;
    const Value *found;
    Value stored;
    int64_t integer;
    DISPATCH;

LOAD_SIMPLE:
    STORE(at->a, (Value){.type = (uint32_t)at->c, .integer = at->b});
    NEXT;
LOAD_CONSTANT:
    STORE(at->a, value_retain(frame->function->constants[at->b]));
    NEXT;
LOAD_THIS:
    CHECK(frame->self || error_unbound_this(vm));
    STORE(at->a, value_retain(*frame->self));
    NEXT;
COPY:
    STORE(at->a, value_retain(value_read(value_inside(B))));
    NEXT;
JOIN:
    if (UNLIKELY(B[1].type == TYPE_STRING)) {
        CHECK(run_join(vm, frame));
        NEXT;
    }
MOVE:
    STORE(at->a, value_take(B));
    NEXT;
CLEAR:
    release_slots(heap, B, B + at->c);
    NEXT;
DROP:
    CHECK(run_drop(vm, frame));
    NEXT;
BEGIN_CHECK:
    vm->subject = 0;
    NEXT;
REFUSE_BLANKS:
    CHECK(refuse_blank_operands(vm, B, (size_t)at->c));
    NEXT;
NEW_TURN:
    variable_begin_turn(vm, B);
    NEXT;

ADD:
    ON_INTEGERS(__builtin_add_overflow, is_int(C), C->integer);
    ON_FLOATS(+);
    ON_CAPTURED_INTEGERS(__builtin_add_overflow);
    goto binary_on_any;
SUBTRACT:
    ON_INTEGERS(__builtin_sub_overflow, is_int(C), C->integer);
    ON_FLOATS(-);
    ON_CAPTURED_INTEGERS(__builtin_sub_overflow);
    goto binary_on_any;
MULTIPLY:
    ON_INTEGERS(__builtin_mul_overflow, is_int(C), C->integer);
    ON_FLOATS(*);
    ON_CAPTURED_INTEGERS(__builtin_mul_overflow);
    goto binary_on_any;
DIVIDE:
    ON_INTEGERS(divide_overflows, is_int(C), C->integer);
    ON_FLOATS(/);
    goto binary_on_any;
REMAINDER:
    ON_INTEGERS(remainder_overflows, is_int(C), C->integer);
    goto binary_on_any;
ADD_INT:
    ON_INTEGERS(__builtin_add_overflow, true, at->c);
    goto binary_on_any;
SUBTRACT_INT:
    ON_INTEGERS(__builtin_sub_overflow, true, at->c);
    goto binary_on_any;
MULTIPLY_INT:
    ON_INTEGERS(__builtin_mul_overflow, true, at->c);
    goto binary_on_any;
DIVIDE_INT:
    ON_INTEGERS(divide_overflows, true, at->c);
    goto binary_on_any;
REMAINDER_INT:
    ON_INTEGERS(remainder_overflows, true, at->c);
    goto binary_on_any;
COMPARE:
    found = value_inside(C); // as in `|item| item.id == wanted`
    if (!is_int(B) || !is_int(found))
        goto binary_on_any;
    STORE(at->a, value_bool(order_is_in(at->mask, B->integer, found->integer)));
    NEXT;
COMPARE_INT:
    if (!is_int(B))
        goto binary_on_any;
    STORE(at->a, value_bool(order_is_in(at->mask, B->integer, at->c)));
    NEXT;
BINARY:
    if (is_int(B) && is_int(C) && combine_bits(at->operation, B->integer, C->integer, &integer)) {
        STORE(at->a, value_int(integer));
        NEXT;
    }
binary_on_any:
    CHECK(run_binary(vm, frame));
    NEXT;

BRANCH:
    if (!is_int(B) || !is_int(C))
        goto branch_on_any;
    if (order_is_in(at->mask, B->integer, C->integer)) {
        JUMP_BY(at->a);
    }
    NEXT;
BRANCH_INT:
    if (!is_int(B))
        goto branch_on_any;
    if (order_is_in(at->mask, B->integer, at->c)) {
        JUMP_BY(at->a);
    }
    NEXT;
branch_on_any: {
    bool jumps = false;
    CHECK(run_branch(vm, frame, &jumps));
    JUMP_BY(jumps ? at->a : 1);
}
TEST:
    found = value_inside(B);
    CHECK(found->type == TYPE_BOOL || fail_test(vm, frame));
    if (found->boolean == ((at->flags & FLAG_SENSE) != 0)) {
        JUMP_BY(at->a);
    }
    NEXT;
TEST_UNIT:
    JUMP_BY((value_inside(B)->type == TYPE_UNIT) == ((at->flags & FLAG_SENSE) != 0) ? at->a : 1);
CASE:
    JUMP_BY(matches_case(*B, frame->function->constants[at->c]) ? at->a : 1);
LOOP:
    MIND_DEADLINE;
    JUMP_BY(at->a);
JUMP:
    JUMP_BY(at->a);

RANGE_START:
    CHECK((B[0].type == TYPE_INT && B[1].type == TYPE_INT) || error_no_operator(vm, at->operation, B[0], B[1]));
    if (at->operation == OPERATOR_RANGE ? B[0].integer >= B[1].integer : B[0].integer > B[1].integer) {
        JUMP_BY(at->a);
    }
    if (at->operation == OPERATOR_RANGE)
        B[1].integer--; // from here on it is the last number
    B[2] = value_int(B[0].integer);
    NEXT;
RANGE_NEXT:
    if (B[0].integer == B[1].integer) {
        NEXT;
    }
    STORE(at->b + 2, value_int(++B[0].integer));
    MIND_DEADLINE;
    JUMP_BY(at->a);
EACH_START:
    CHECK(each_start(vm, B));
    JUMP_BY(at->a);
EACH_NEXT: {
    Value item;
    if (B->type == TYPE_ARRAY && B[1].integer < B->array->count) {
        item = value_retain(B->array->items[B[1].integer++]);
    } else if (B->type == TYPE_ARRAY || !each_next(B, &item)) {
        NEXT;
    }
    STORE(at->b + 2, item);
    MIND_DEADLINE;
    JUMP_BY(at->a);
}

APPEND:
    A->array->items[A->array->count++] = value_take(B);
    NEXT;
FILL_ENTRY:
    A->map->entries[at->c].value = value_take(B);
    NEXT;
LOAD_NAME:
LOAD_QUALIFIED:
NEW_ARRAY:
NEW_MAP:
CONCATENATE:
CLOSURE:
IMPORT:
    CHECK(run_make(vm, frame));
    NEXT;

GET_INDEX:
    found = value_inside(B);
    if (found->type == TYPE_ARRAY && is_int(C) && (uint64_t)C->integer < found->array->count) {
        found = &found->array->items[C->integer];
        goto load_found;
    }
    if (found->type != TYPE_MAP || C->type != TYPE_STRING)
        goto get_from_any;
    found = map_find(found->map, C->string);
    if (!found && at->operation != KEY_OPTIONAL)
        goto get_from_any;
    RELEASE_TEMPORARY(FLAG_C_TEMPORARY, C);
    goto load_found;
GET_PROPERTY:
    found = value_inside(B);
    if (found->type != TYPE_MAP)
        goto get_from_any;
    found = find_member(found->map, frame->function->sites[at->c].name);
    if (!found && at->operation != KEY_OPTIONAL)
        goto get_from_any;
load_found: {
    Value item = found ? value_retain(*found) : value_unit();
    RELEASE_TEMPORARY(FLAG_B_TEMPORARY, B);
    STORE(at->a, item);
    NEXT;
}
UNARY:
get_from_any:
    CHECK(run_get(vm, frame));
    NEXT;
ASSIGN: {
    Value *item = at->operation || value_is_object(*B) ? NULL : plain_item(slots, frame->function->sites[at->c].place);
    if (item) {
        value_replace(heap, item, *B);
        NEXT;
    }
    CHECK(run_assign(vm, frame));
    NEXT;
}
WATCH:
    CHECK(run_watch(vm, frame));
    NEXT;
DEFINE_CONSTANT:
    CHECK(run_define_constant(vm, frame));
    NEXT;

CALL:
METHOD: {
    const CallSite *site = &frame->function->sites[at->c];
    Value returned = value_unit();
    bool ran;
    frame->at = at;
    if (site->function) {
        ran = call_direct(vm, frame, site->function, B, &returned);
    } else {
        if (at->opcode == OP_CALL)
            ran = call_function(vm, frame, site, B, &returned);
        else
            ran = call_method(vm, frame, site, B, &returned);
        release_slots(heap, B, B + site->count);
    }
    if (UNLIKELY(!ran) || at->flags & FLAG_DISCARD) {
        if (UNLIKELY(may_be_unfinished(returned)) && ran)
            ran = judge_dropped(vm, frame, returned, at->operation, -1);
        value_release(heap, returned);
        CHECK(ran);
        NEXT;
    }
    STORE(at->a, returned);
    NEXT;
}
RETURN:
    if (UNLIKELY(frame->mode != FRAME_PLAIN))
        goto return_from_scope;
    *result = at->flags & FLAG_B_TEMPORARY ? value_take(B) : value_retain(value_read(value_inside(B)));
    release_slots(heap, slots - frame->function->capture_count, slots + at->c);
    return true;
return_from_scope:
    CHECK(judge_result(vm, frame));
    *result = at->flags & FLAG_B_TEMPORARY ? value_take(B) : value_retain(value_read(value_inside(B)));
    if (!frame_hand_over(vm, frame)) {
        error_locate(vm, frame);
        frame_release(vm, frame);
        return false;
    }
    release_slots(heap, slots - frame->function->capture_count, slots + at->c);
    return true;
THROW:
    frame->at = at;
    run_throw(vm, frame);
failed:
    if (frame_recover(vm, frame)) {
        at = frame->at;
        DISPATCH;
    }
    // The error in hand matters more than a failure to hand over.
    if (frame->mode != FRAME_PLAIN && !frame_hand_over(vm, frame))
        heap->fault = FAULT_NONE;
    frame_release(vm, frame);
    return false;
}
// clang-format on
