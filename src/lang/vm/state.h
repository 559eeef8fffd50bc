// What the VM's files share.
//
// A script call is a C call: its Frame lives on the C stack, and its slots in segments that never move, so
// a pointer to a slot stays good while its frame runs. An error is a false return with the details in
// `vm->error`; each frame that it leaves adds a line to its trace.
#pragma once

#include "base/list.h"
#include "lang/compile/program.h"
#include "lang/value/array.h"
#include "lang/vm/call.h"

enum { CALL_DEPTH_LIMIT = 1000, FIRST_SEGMENT_SLOTS = 128 };

// What a write to a variable, or through `this`, must mind.
typedef enum {
    ACCESS_PRIVATE,  // no other code can run and see it half way
    ACCESS_CAPTURED, // closures can read it
    ACCESS_LOCKED,   // captured, and a method is running on it: a write is a data race
    ACCESS_CONSTANT,
} Access;

// Where a frame finds names that it does not declare, and what becomes of its top-level variables.
typedef enum {
    FRAME_PLAIN,
    FRAME_UNHEEDED,     // a plain one whose result nothing takes, such as a cleanup's
    FRAME_SHARED,       // reads the shared scope, and leaves its variables there
    FRAME_MODULE,       // leaves its exports in its module
    FRAME_CALLER_SCOPE, // `f!()`: reads its caller's variables
    FRAME_EVAL,         // the same, and leaves its variables with its caller
} FrameMode;

typedef struct Frame {
    const Function *function;
    Module *home;
    Value *self; // what `this` refers to, or NULL
    Access access;
    FrameMode mode;
    Value *spent; // if not NULL, an argument's owner: it is emptied once the frame has its own copy
    Value *slots;
    const Instruction *at; // kept current whenever the dispatch loop calls out
    struct Frame *caller;
} Frame;

typedef struct Segment {
    struct Segment *next;
    size_t count;
    Value slots[];
} Segment;

typedef struct {
    Value *top;
    Value *end;
    Segment **next; // the link to the segment to use when this one is full
} Stack;

typedef enum {
    ERROR_NONE,
    ERROR_THROWN,
    ERROR_ENGINE,  // one of Rhai's own
    ERROR_LIMIT,   // from here on, `try` does not catch them
    ERROR_VERDICT, // see vm_fail_outright
    ERROR_HALTED,
    ERROR_TIMED_OUT,
    ERROR_INTERRUPTED,
    ERROR_EXIT,
} ErrorKind;

// A Cause that holds its own subject, so that it can be copied. A long subject is cut short.
typedef struct {
    Cause cause; // `subject.bytes` is not set
    char subject[64];
} HeldCause;

typedef struct {
    ErrorKind kind;
    HeldCause held;
    Value payload;     // the thrown value, or the map that `catch` receives
    Buffer text;       // all of the message but a thrown value before it and the last position after it
    Position position; // of the last line; unset until the frame that raised it has seen it
    bool hides_position;
    bool moves_outward; // its position is that of the outermost call, as for a stack overflow in Rhai
    bool is_final;
    bool is_slip;         // see vm_mark_slip
    size_t subject;       // see vm_note_subject
    ScriptFailure origin; // the innermost place in a file; until error_finish its line is the whole source
} Error;

struct Vm {
    Heap heap;
    Stack stack;
    Frame *frame;
    uint32_t depth;
    uint64_t shared_name_bits;
    VmOptions options;
    const Library *library;
    Error error;
    size_t assertions;  // how many have been made, dropped checks among them
    size_t subject;     // of the assertion in progress: see vm_note_subject
    Value absent_text;  // see vm_absent_text; unit until it is first asked for
    Buffer just_missed; // the words for the latest BLANK_JUST_MISSED
    Buffer spare;       // lent to whoever builds text, to save a malloc each time

    const CallSite *entry_call; // the latest call of a method, if that was a closure in a map; else NULL

    Value scope;               // the shared one: a map of names to values or cells, or unit
    LIST(Value) constants;     // maps, the weakest first
    LIST(Module *) shared;     // the scripts whose functions all may call
    LIST(Program *) evaluated; // what `eval` compiled, if a closure may still point into it
    Module *modules;
    Segment *segments;
    Value first_segment[FIRST_SEGMENT_SLOTS];
};

// A captured variable's value, or the value itself.
static inline Value *value_inside(Value *slot) {
    return slot->type == TYPE_CELL ? &slot->cell->value : slot;
}

static inline void release_slots(Heap *heap, Value *slot, const Value *end) {
    for (; slot < end; slot++)
        if (value_is_object(*slot))
            value_release(heap, value_take(slot));
}

static inline uint32_t frame_offset(const Frame *frame) {
    return (uint32_t)(frame->at - frame->function->code);
}

static inline Positions frame_positions(const Frame *frame) {
    return frame->function->positions[frame_offset(frame)];
}

// vm.c
Buffer vm_borrow_buffer(Vm *vm);
void vm_return_buffer(Vm *vm, Buffer *buffer);

// errors.c. All that return bool return false.
void error_clear(Vm *vm);
// Takes `value`.
bool error_throw(Vm *vm, Value value);
// `field`, if not NULL, is a further key of the map that `catch` receives, with `subject` as its value.
PRINTF_LIKE(5)
bool error_raise(Vm *vm, const char *name, const char *field, Text subject, const char *format, ...);
// The cause of the finished error, which it borrows from.
Cause error_cause(const Vm *vm);
// For a name alone, as `Fn` is given it.
bool error_unknown_function(Vm *vm, const String *name);
bool error_stack_overflow(Vm *vm);
bool error_variable_not_found(Vm *vm, Text name);
bool error_module_not_found(Vm *vm, Text name);
bool error_constant(Vm *vm, const String *name);
bool error_data_race(Vm *vm);
bool error_unbound_this(Vm *vm);
// Lists the arguments' types after the name. `path` may be NULL.
bool error_no_function(Vm *vm, String *const *path, Text name, const Value *arguments, size_t count);
// These amend the error just raised.
bool error_at(Vm *vm, Position position);
bool error_without_position(Vm *vm);
bool error_leaving_function(Vm *vm, const char *name, bool is_closure, const Module *home);
bool error_leaving_module(Vm *vm, const String *name);
void error_add_position(const Error *error, Buffer *out);
// Turns a heap fault into an error, and gives it the frame's place if it has none.
void error_locate(Vm *vm, const Frame *frame);
// Adds the error's whole message. Unlike the others, it returns true if it could.
MUST_USE bool error_describe(Vm *vm, Buffer *out);
// Spells out the whole message in `error.text`, once the error has left the outermost frame.
void error_finish(Vm *vm);

// catching.c
// Clears the error, keeping it in `kept` for error_rethrow.
MUST_USE bool error_catch(Vm *vm, Value *kept, Value *caught);
bool error_rethrow(Vm *vm, Value kept);

// execute.c
// Runs a frame whose slots are ready, and releases them.
MUST_USE bool execute(Vm *vm, Frame *frame, Value *result);

// instructions.c
MUST_USE bool run_binary(Vm *vm, const Frame *frame);
MUST_USE bool run_join(Vm *vm, const Frame *frame);
MUST_USE bool run_branch(Vm *vm, const Frame *frame, bool *jumps);
// An index, a property or a unary operator.
MUST_USE bool run_get(Vm *vm, const Frame *frame);
// Any instruction that makes a value from its constants or from a row of temporaries.
MUST_USE bool run_make(Vm *vm, const Frame *frame);
MUST_USE bool run_assign(Vm *vm, const Frame *frame);
MUST_USE bool run_watch(Vm *vm, const Frame *frame);
MUST_USE bool run_define_constant(Vm *vm, const Frame *frame);
bool run_throw(Vm *vm, const Frame *frame);
bool fail_test(Vm *vm, const Frame *frame);

// verdicts.c
// Whether judge_dropped could find fault with a value that is not a check.
static inline bool may_be_unfinished(Value value) {
    return value.type == TYPE_ARRAY || value.type >= TYPE_HOST;
}

// Fails if dropping the value hides something. `site` is that of the predicate that gave it, or -1.
MUST_USE bool judge_dropped(Vm *vm, const Frame *frame, Value value, Yield yield, int32_t site);
// Both read their instruction, a DROP or a RETURN, from `frame->at`.
MUST_USE bool run_drop(Vm *vm, const Frame *frame);
MUST_USE bool judge_result(Vm *vm, const Frame *frame);
// What the current instruction makes of a key that `map` lacks.
MUST_USE bool read_missing_key(Vm *vm, const Frame *frame, const Map *map, const String *key, Value *result);
// Fails if one of the values that an assertion was given is a blank that it must not pass on.
MUST_USE bool refuse_blanks(Vm *vm, const Value *values, size_t count);

// The same for what a built-in is given inside an assertion, which may look for `()` in a list that has one.
MUST_USE bool refuse_blank_operands(Vm *vm, const Value *values, size_t count);
// Fails for a comparison, of values of different types or of two blanks, that decides a verdict by accident.
MUST_USE bool judge_comparison(Vm *vm, Operator operation, Value left, Value right);
// Fails if a property of one of the embedder's objects is a number, and so can never equal the string it
// meets.
MUST_USE bool judge_property(Vm *vm, const CallSite *site, Value target, Value property);

// frames.c
MUST_USE bool frame_make_room(Vm *vm, size_t size);
// Runs `frame` with copies of the closure's values and the arguments. It fills in the frame's `slots`, `at`
// and `caller`. `closure` may be NULL. It adds no line to an error's trace.
MUST_USE bool frame_run(Vm *vm, Frame *frame, const Closure *closure, const Value *arguments, Value *result);
// The same, with that line.
MUST_USE bool frame_call(Vm *vm, Frame *frame, const Closure *closure, const Value *arguments, Value *result);
// Releases every slot, in use or not.
void frame_release(Vm *vm, const Frame *frame);
// Goes on at the catch block for the error, if the frame has one.
bool frame_recover(Vm *vm, Frame *frame);

// Member by member, for the reason that value_read gives.
ALWAYS_INLINE Stack stack_save(const Vm *vm) {
    return (Stack){vm->stack.top, vm->stack.end, vm->stack.next};
}

// Gives the frame its slots and makes it current. The caller takes stack_save first, for frame_leave.
MUST_USE ALWAYS_INLINE bool frame_enter(Vm *vm, Frame *frame) {
    size_t size = (size_t)frame->function->capture_count + frame->function->slot_count;
    if (UNLIKELY(--vm->heap.fuel <= 0 || vm->depth > CALL_DEPTH_LIMIT ||
                 size > (size_t)(vm->stack.end - vm->stack.top)) &&
        !frame_make_room(vm, size))
        return false;
    frame->slots = vm->stack.top + frame->function->capture_count;
    frame->caller = vm->frame;
    vm->stack.top += size;
    vm->frame = frame;
    vm->depth++;
    return true;
}

ALWAYS_INLINE void frame_leave(Vm *vm, const Frame *frame, Stack saved) {
    vm->stack = saved;
    vm->frame = frame->caller;
    vm->depth--;
}

// names.c
typedef struct {
    Value *slot; // NULL if there is none; never written to if it is constant
    bool constant;
} Variable;

// With `skips_own`, the frame's own declarations are known not to matter.
Variable variable_find(Vm *vm, const Frame *frame, String *name, bool skips_own);
// Also gives a pointer for the name of a function.
MUST_USE bool variable_load(Vm *vm, const Frame *frame, String *name, Value *result);
// Takes `value`. Writes through a cell.
MUST_USE bool variable_store(Vm *vm, const Frame *frame, int32_t slot, Value value);
// The variable's value, for changing in place; NULL if that is not allowed.
Value *variable_for_writing(Vm *vm, const Frame *frame, int32_t slot);
void variable_begin_turn(Vm *vm, Value *slot);
MUST_USE bool closure_capture(Vm *vm, const Frame *frame, const Function *function, Value *result);
// Passes on the top-level variables of a frame that is ending, as its mode says.
MUST_USE bool frame_hand_over(Vm *vm, const Frame *frame);
// Takes `value`. `map` is unit until it is first used.
MUST_USE bool lazy_map_set(Heap *heap, Value *map, String *key, Value value);

static inline Value *lazy_map_find(Value map, String *key) {
    return map.type == TYPE_MAP ? map_find(map.map, key) : NULL;
}

static inline bool local_is_live(const Frame *frame, const Local *local) {
    return local->start <= frame_offset(frame) && frame_offset(frame) < local->end;
}

// modules.c
// `name` is NULL for a script that the embedder runs.
Module *module_for(Vm *vm, const Program *program, String *name);
MUST_USE bool module_import(Vm *vm, const Frame *frame, Value name, Value *result);
// NULL, with an error, if there is none.
Module *module_find(Vm *vm, const Frame *frame, String *const *path);
MUST_USE bool module_load_variable(Vm *vm, const Frame *frame, const CallSite *site, Value *result);

// operators.c
MUST_USE bool operate(Vm *vm, Operator operation, Value left, Value right, Value *result);
// `right` must be held by something other than `target`.
MUST_USE bool operate_in_place(Vm *vm, Operator operation, Value *target, Value right);
MUST_USE bool operate_unary(Vm *vm, Operator operation, Value operand, Value *result);
bool matches_case(Value subject, Value pattern);
MUST_USE bool concatenate(Vm *vm, const Value *parts, size_t count, Value *result);
// Adds any value's text to a string.
MUST_USE bool append_text(Vm *vm, Value *string, Value value);

// arithmetic.c. Both operands are numbers, or the left one is a timestamp.
MUST_USE bool operate_on_numbers(Vm *vm, Operator operation, Value left, Value right, Value *result);
MUST_USE bool operate_on_timestamp(Vm *vm, Operator operation, Value left, Value right, Value *result);
bool error_no_operator(Vm *vm, Operator operation, Value left, Value right);

// access.c
MUST_USE bool property_get(Vm *vm, Value target, String *name, const Overload *natives, Value *result);
MUST_USE bool index_get(Vm *vm, Value target, Value index, Position bracket, Value *result);
// For what is not an item of an array or a map: a character, a slice, a byte, bits.
MUST_USE bool index_set(Vm *vm, Value *target, Value index, Value value, const PlaceStep *step,
                        Position value_position);
// The position of an array's item; false, with an error, if the index names none.
MUST_USE bool index_into(Vm *vm, Type container, size_t length, Value index, size_t *position);

// places.c
typedef struct {
    Value *value;
    Cell *cell; // that holds it, or NULL
    Access access;
} Root;

typedef bool PlaceAction(Vm *vm, Value *target, void *context);

MUST_USE bool place_find_root(Vm *vm, const Frame *frame, const Place *place, Root *root);
// Walks from the root, unsharing on the way, and runs the action on what the place names.
MUST_USE bool place_modify(Vm *vm, const Frame *frame, const Place *place, Value *root, PlaceAction *action,
                           void *context);
// Takes `value`.
MUST_USE bool place_assign(Vm *vm, const Frame *frame, const Place *place, Operator operation, Value value);

// loops.c. `state` is the sequence and then its cursor.
MUST_USE bool each_start(Vm *vm, Value *state);
// For any sequence but an array. False once there are no more items.
bool each_next(Value *state, Value *item);

// natives.c
static inline const Overload *overload_choose(const Overload *overload, const Value *arguments,
                                              uint32_t count) {
    for (; overload; overload = overload->next) {
        bool fits = overload->parameter_count == count;
        for (uint32_t index = 0; fits && index < count; index++)
            fits = overload->parameter_types[index] >> arguments[index].type & 1;
        if (fits)
            return overload;
    }
    return NULL;
}

// If it writes, `arguments[0]` must be owned. `site` may be NULL.
MUST_USE bool native_run(Vm *vm, const Overload *overload, Value *arguments, const CallSite *site,
                         Value *result);

// calls.c. The arguments are the frame's temporaries, which the caller releases.
MUST_USE bool call_function(Vm *vm, const Frame *frame, const CallSite *site, Value *arguments,
                            Value *result);
MUST_USE bool call_method(Vm *vm, const Frame *frame, const CallSite *site, Value *arguments, Value *result);

// pointers.c
// Whether `home` or a shared script has a function of that name, of any arity.
bool names_function(const Vm *vm, const Module *home, const String *name);
// Looks in `home`, then in the shared scripts, and sets the callee's function and home.
bool find_function(const Vm *vm, Module *home, Text name, uint32_t count, const char *this_type,
                   Frame *callee);
// A pointer that is looked up by name when it is called.
MUST_USE bool pointer_new(Vm *vm, Module *home, String *name, Value *result);
MUST_USE bool pointer_call(Vm *vm, const Closure *pointer, Value *self, Access access, const Value *arguments,
                           uint32_t count, Value *result);
// Calls it with no arguments and no caller, so an error gains no line.
MUST_USE bool pointer_run_later(Vm *vm, const Closure *pointer, Value *result);
enum { POINTER_FROM_BARE_NAME = 1 }; // in a Closure's flags

// intrinsics.c
MUST_USE bool call_intrinsic(Vm *vm, const Frame *frame, const CallSite *site, Value *arguments,
                             Value *result);
void evaluated_release(Vm *vm, Program *program);
