// `cached`, which shares the result of a closure between tests. session/shared_values.h decides who calls it.
//
// The value is copied out of its maker's heap into a parcel, and from there into each test that asks. So a
// parcel can be freed when a newer one replaces it, whatever became of the copies.
//
// The parcel's secrets are all that the maker learnt while the closure ran, and those that it knew before and
// that the value holds. Its other secrets stay behind, or what a test masks would depend on which came first.
#include "base/quantity.h"
#include "natives/http/base_url.h"
#include "natives/natives.h"
#include "natives/tools/action.h"
#include "session/session.h"
#include "session/shared_values.h"
#include "session/state.h"

#define FIRST_PAUSE NANOSECONDS_PER_MILLISECOND
#define LONGEST_PAUSE (8 * NANOSECONDS_PER_MILLISECOND)

// Copying. The original is only read, not even retained, since other threads may be copying it too.

// A blank points into a program, which a parcel may outlive.
static const Blank missing_key = {BLANK_MISSING_KEY};

static bool copy_value(Call *call, Heap *target, Value original, int depth, Value *copy);

static bool copy_array(Call *call, Heap *target, const Array *original, int depth, Value *copy) {
    if (!array_new(target, original->count, copy))
        return false;
    for (uint32_t index = 0; index < original->count; index++)
        if (!array_push(target, copy->array, value_unit()) ||
            !copy_value(call, target, original->items[index], depth, &copy->array->items[index]))
            return false;
    return true;
}

static bool copy_map(Call *call, Heap *target, const Map *original, int depth, Value *copy) {
    if (!map_new(target, original->count, copy))
        return false;
    for (uint32_t index = 0; index < original->count; index++) {
        MapEntry entry = original->entries[index];
        Value item = value_unit();
        if (!copy_value(call, target, entry.value, depth, &item)) {
            value_release(target, item);
            return false;
        }
        if (!map_set_text(target, copy->map, string_text(entry.key), item))
            return false;
    }
    return true;
}

static bool copy_string(Heap *target, Value original, Value *copy) {
    if (!string_new(target, value_text(original), copy))
        return false;
    string_set_gaps(copy->string, value_gaps(original));
    return true;
}

static bool copy_value(Call *call, Heap *target, Value original, int depth, Value *copy) {
    if (!heap_charge(call->heap, 1))
        return false;
    if (depth > VALUE_DEPTH_LIMIT)
        return heap_fail(call->heap, FAULT_DEPTH);

    if (!value_is_object(original)) {
        bool is_missing =
            original.type == TYPE_UNIT && original.blank && original.blank->cause != BLANK_IN_PLACE;
        *copy = original.type == TYPE_UNIT ? value_blank(is_missing ? &missing_key : NULL) : original;
        return true;
    }
    switch (original.type) {
    case TYPE_STRING:
        return copy_string(target, original, copy);
    case TYPE_BLOB:
        return blob_new(target, value_text(original), copy);
    case TYPE_BIG_INT:
        return big_int_new(target, value_text(original), copy);
    case TYPE_RANGE:
        return range_new(target, original.range->start, original.range->end, original.range->inclusive, copy);
    case TYPE_ARRAY:
        return copy_array(call, target, original.array, depth + 1, copy);
    case TYPE_MAP:
        return copy_map(call, target, original.map, depth + 1, copy);
    default:
        vm_throw(call->vm,
                 "the closure of `cached` gave a %s, and only data can pass between tests; return a part of "
                 "it, such as `.json()`",
                 value_type_name(original));
        vm_mark_slip(call->vm);
        return false;
    }
}

// Making and taking

typedef struct {
    Secrets *known;
    Secrets *packed;
} Packing;

static bool pack_secrets_in(void *context, Text text) {
    const Packing *packing = context;
    return secrets_add_found(packing->packed, packing->known, text);
}

// Calls the closure, with the parcel as the witness of what the session learns meanwhile.
static bool call_witnessed(Call *call, const Callback *callback, Parcel *parcel) {
    Session *session = call_session(call);
    Secrets *secrets = session->options.secrets;
    if (!session_learn_secrets(session))
        return heap_fail(call->heap, FAULT_MEMORY);

    Secrets *outer_witness = secrets_set_witness(secrets, parcel->secrets);
    bool called = callback_call(call, callback, NULL, call->arguments, &call->result);
    bool learnt = !called ||
                  (session_read_unread_bodies(session) &&
                   secrets_learn_variable(secrets, (Strings){0}, TEXT(""), call->result, VARIABLE_OF_SCRIPT));
    secrets_set_witness(secrets, outer_witness);

    // This call may be inside the closure of another, which has then learnt the same.
    if (outer_witness && !secrets_add_all(outer_witness, parcel->secrets))
        learnt = false;
    return called && (learnt || heap_fail(call->heap, FAULT_MEMORY));
}

// Leaves the closure's value in the call's result, and a copy in the parcel.
static bool fill_parcel(Call *call, const Callback *callback, Parcel *parcel) {
    if (!call_witnessed(call, callback, parcel))
        return false;
    if (!copy_value(call, &parcel->heap, call->result, 0, &parcel->value))
        return parcel->heap.fault != FAULT_NONE && heap_fail(call->heap, parcel->heap.fault);

    Packing packing = {call_session(call)->options.secrets, parcel->secrets};
    if (value_offer_secrets(call->heap, call->result, pack_secrets_in, &packing))
        return true;
    return call->heap->fault == FAULT_NONE && heap_fail(call->heap, FAULT_MEMORY);
}

static bool make(Call *call, const Callback *callback, Text key, bool shares) {
    Session *session = call_session(call);
    Parcel *parcel = parcel_create(session->options.memory_limit);
    bool made = parcel ? fill_parcel(call, callback, parcel) : heap_fail(call->heap, FAULT_MEMORY);
    if (shares)
        shared_values_finish(session->runtime->shared_values, key, made ? parcel : NULL);
    parcel_release(parcel);
    return made;
}

static bool unpack(Call *call, const Parcel *parcel) {
    Session *session = call_session(call);
    if (!secrets_add_all(session->options.secrets, parcel->secrets))
        return heap_fail(call->heap, FAULT_MEMORY);
    return session_reserve_for_secrets(session) &&
           copy_value(call, call->heap, parcel->value, 0, &call->result);
}

static void close_asker(void *state) {
    (void)state;
}

static const ResourceKind asker_resource = {.size = sizeof(Asker), .close = close_asker};

static bool take_or_make(Call *call, const Callback *callback, Text key, int64_t lifetime) {
    SharedValues *values = call_session(call)->runtime->shared_values;
    Asker *asker = session_resource(call_session(call), &asker_resource);
    if (!asker)
        return false;

    Parcel *parcel = NULL;
    Turn turn = shared_values_ask(values, asker, key, lifetime, &parcel);
    int64_t pause = FIRST_PAUSE;
    while (turn == TURN_WAIT) {
        if (!vm_sleep(call->vm, pause)) {
            shared_values_stop_waiting(values, asker);
            return false;
        }
        if (pause < LONGEST_PAUSE)
            pause *= 2;
        turn = shared_values_ask(values, asker, key, lifetime, &parcel);
    }

    if (turn == TURN_NO_MEMORY)
        return heap_fail(call->heap, FAULT_MEMORY);
    if (turn != TURN_TAKE)
        return make(call, callback, key, turn == TURN_MAKE);
    bool taken = unpack(call, parcel);
    parcel_release(parcel);
    return taken;
}

// A URL holds no line break, so no two pairs give one key.
static bool add_key(Call *call, Buffer *key) {
    Value *base_url = call_slot(call);
    if (!call_find_base_url(call, base_url))
        return false;
    if (base_url->type == TYPE_STRING)
        buffer_add(key, value_text(*base_url));
    buffer_add_byte(key, '\n');
    buffer_add(key, value_text(call->arguments[0]));
    return !key->failed || heap_fail(call->heap, FAULT_MEMORY);
}

static bool share_result(Call *call) {
    Buffer *error = call_buffer(call);
    int64_t lifetime;
    if (!duration_parse(value_text(call->arguments[1]), &lifetime, error))
        return vm_throw_buffer(call->vm, error);

    // The closure might assign to the variable that it came from.
    Value *closure = call_slot(call);
    *closure = value_retain(call->arguments[2]);
    Callback callback;
    Buffer key = heap_buffer(call->heap);
    bool succeeded = call_prepare_action(call, *closure, &callback) && add_key(call, &key) &&
                     take_or_make(call, &callback, buffer_text(&key), lifetime);
    buffer_free(&key);
    return succeeded;
}

static const Native rows[] = {
    {"cached(key: string, lifetime: string, closure: Fn) -> any", share_result,
     NATIVE_CALLS_BACK | NATIVE_ACTS,
     "Calls the closure once for all tests with this key and `base_url`, and again when its value is as old "
     "as the lifetime, such as `\"4m\"`. The value must be data. An error is not kept."},
};

const NativeTable cached_natives = {"Sharing between tests", rows, COUNT_OF(rows)};
