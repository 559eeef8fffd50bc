// What a native can ask of the VM: raising errors, calling back, and facts about its caller.
// The functions that raise all return false, for `return vm_throw(...)`. The VM adds the position.
#pragma once

#include "lang/vm/vm.h"

// An empty buffer, bounded by the memory limit, that the VM frees after the call. One a call.
Buffer *call_buffer(Call *call);
// Sets the result to a string of the call's buffer.
MUST_USE bool call_return_buffer(Call *call);
// The source text of the first argument, or empty text if it is not known.
Text call_first_argument_source(const Call *call);

// Throws a string: "Runtime error: TEXT", and `catch` receives TEXT. Bad UTF-8 is repaired.
PRINTF_LIKE(2) bool vm_throw(Vm *vm, const char *format, ...);
// The same for a buffer, which may hold NUL bytes or have failed. If it is empty and the heap has a fault,
// that fault is the error.
bool vm_throw_buffer(Vm *vm, const Buffer *message);
// Ends the script with VM_HALTED and exactly this message. `try` cannot catch it.
bool vm_halt(Vm *vm, Text message);
// Ends the script without an error.
bool vm_exit(Vm *vm);

// Ends the script with an error that `try` cannot catch. It is for a mistake that would do harm if it passed
// unseen, and for a verdict.
PRINTF_LIKE(2) bool vm_fail_outright(Vm *vm, const char *format, ...);

// Rhai's own kinds of error, which `catch` receives as a map.
PRINTF_LIKE(2) bool vm_fail_arithmetic(Vm *vm, const char *format, ...);
PRINTF_LIKE(2) bool vm_fail_function_not_found(Vm *vm, const char *format, ...);
PRINTF_LIKE(3) bool vm_fail_syntax(Vm *vm, Position position, const char *format, ...);
bool vm_fail_type(Vm *vm, const char *actual, const char *expected);
// `container` is TYPE_ARRAY, TYPE_STRING, or TYPE_INT for a bit-field.
bool vm_fail_bounds(Vm *vm, Type container, int64_t index, size_t length);
// Adds "in call to function 'NAME'" to the error just raised, which then has no position of its own.
bool vm_fail_inside(Vm *vm, const char *function);

// Says what the error that was just raised is about, for its hint. The subject is copied.
bool vm_error_about(Vm *vm, Cause cause);

// After a failed callback. Marks the error as one that retrying cannot mend, or asks if it is so marked.
void vm_mark_final(Vm *vm);
bool vm_error_is_final(const Vm *vm);
// The same for a slip in the script itself, such as a misspelt name. That is never the error a test awaits.
void vm_mark_slip(Vm *vm);
bool vm_error_is_slip(const Vm *vm);
// Does what `catch` does: clears the error and gives what the script would receive. False, with the error
// left in place, if it cannot be caught. If `message` is not NULL it gains the error's full text.
MUST_USE bool vm_catch(Vm *vm, Value *caught, Buffer *message);

// Calls a function pointer. `self` is what `this` refers to, and may be written to; or NULL.
MUST_USE bool vm_call(Vm *vm, Value function, Value *self, const Value *arguments, size_t count,
                      Value *result);

// A callback that is matched to its arguments by its arity, once, and then called for each item.
typedef struct {
    Value function; // borrowed
    const struct Function *script;
    struct Module *home;
    uint32_t count;    // how many arguments it takes
    uint32_t optional; // of those, how many a native may go without
    int skipped;       // the argument that reaches it as `this` alone, or CALLBACK_NO_ITEM
    bool binds_this;
    bool unheeded; // the caller may set this if it drops the results, so that none hides a failure
    Value *spent;  // the caller may set this to an argument's owner, which each call may then empty
} Callback;

enum { CALLBACK_NO_ITEM = -1 };

// Prepares to call `function`: a pointer, or a name in a string, which takes one of the call's slots. Each
// call will offer `required` arguments and then `optional` more (the index). `item` is the position among
// them of the one that may be `this` instead.
MUST_USE bool callback_prepare(Call *call, Value function, uint32_t required, uint32_t optional, int item,
                               Callback *callback);
// `arguments` holds all that are offered, borrowed. `self` is as for vm_call.
MUST_USE bool callback_call(Call *call, const Callback *callback, Value *self, const Value *arguments,
                            Value *result);

// Whether nothing will take the result of the running native.
bool call_result_is_dropped(const Call *call);
// Fails if the value is, or is an array of, something that must not be dropped, such as an unsent request.
MUST_USE bool vm_refuse_unfinished(Vm *vm, Value value);
// Fails if a verdict is being worked out and a predicate's answer, which is no bool and so counts as false,
// is one that other languages take for true.
MUST_USE bool vm_judge_answer(Vm *vm, Value answer);
// Fails if a callback that is given only an index takes that for the item.
MUST_USE bool vm_judge_index_callback(Vm *vm, const Callback *callback);
// Gives the `""` of a header that is not there. Like a `()` it makes no segment of a URL, and an assertion
// refuses to compare it with another, or with `()`.
MUST_USE bool vm_absent_text(Vm *vm, Value *result);
// Fails if the value is that. For the text that an assertion searches for, since `""` is found in any text.
MUST_USE bool vm_refuse_absent_text(Vm *vm, Value value);
// How many assertions the scripts have made so far.
size_t vm_assertion_count(const Vm *vm);
// The subject of an assertion is a number of the embedder's, such as that of the exchange which its values
// came from. The first that is noted while its arguments are worked out counts. Noting 0 starts afresh.
void vm_note_subject(Vm *vm, size_t subject);
// Sets the subject of the error just raised. Returns false.
bool vm_blame_subject(Vm *vm, size_t subject);

// The nearest variable of that name, borrowed: in the running function, in those that called it, in the
// shared scope, or among the constants. Unit if there is none.
Value vm_nearest_variable(Vm *vm, String *name);
// Whether a script defines a function of that name and arity.
bool vm_has_function(Vm *vm, Text name, size_t parameter_count);
// An array of maps that describe the running script's functions, for `get_fn_metadata_list`.
MUST_USE bool vm_describe_functions(Vm *vm, Value *result);
// The script that called the running native, and the place of the call.
const char *vm_calling_script(const Vm *vm);
Position vm_calling_position(const Vm *vm);
// Offers a value to the embedder's `watch`, under no name. It is for one that was parsed from text, whose
// keys the compiler could not see.
MUST_USE bool vm_watch_parsed(Vm *vm, Value value);
void vm_print(Vm *vm, Text line);
// Fails if the deadline ends it.
MUST_USE bool vm_sleep(Vm *vm, int64_t nanoseconds);
