// The interpreter of one attempt: a heap, and one scope that all of the attempt's scripts share.
//
// Every function that runs script code returns false on an error, which then stays in the VM until the
// next one: see vm_status and vm_failure. After any error, a timeout too, the VM can run more.
#pragma once

#include "lang/compile/cache.h"
#include "lang/value/map.h"

typedef struct Vm Vm;

// The C stack that a thread needs to reach the limits on call depth and nesting.
#define VM_THREAD_STACK_SIZE ((size_t)16 << 20)

typedef bool VariableVisitor(void *context, Text name, Value value);

typedef struct {
    ProgramCache *programs;
    size_t memory_limit;
    void *host;                           // the embedder's own: see vm_host
    void (*print)(void *host, Text line); // receives `print` and `debug`
    // Is offered the values of the names that the library watches, with `host`. False means that memory ran
    // out. NULL if the library watches none.
    VariableVisitor *watch;
} VmOptions;

typedef enum {
    VM_FAILED, // an ordinary error, or a limit
    VM_HALTED, // see vm_halt
    VM_TIMED_OUT,
    VM_INTERRUPTED,
} VmStatus;

// NULL when memory runs out.
Vm *vm_create(const VmOptions *options);
// With SNAG_CHECKED this asserts that nothing leaked, so release your own values first.
void vm_destroy(Vm *vm);
// Its `deadline` and `limit` may be changed between runs.
Heap *vm_heap(Vm *vm);
void *vm_host(const Vm *vm);

// Makes each entry a constant that every script and function can read, over those of earlier calls. The
// map is retained, not copied: it is frozen, or lives in this VM's heap.
MUST_USE bool vm_add_constants(Vm *vm, Value map);
// One of those, borrowed. Unit if there is none.
Value vm_constant(const Vm *vm, Text name);
// Lets the other scripts call this one's functions. Of two that define the same, the later wins.
MUST_USE bool vm_share_functions(Vm *vm, const Program *program);

// Each of these leaves its top-level variables in the shared scope, even if it fails. `return` and
// `exit()` end it without an error, unless their value says that it failed.
MUST_USE bool vm_run(Vm *vm, const Program *program);
// Runs `fn name()`, which must exist, as if its body were a script.
MUST_USE bool vm_run_function(Vm *vm, const Program *program, const char *name);
// Calls a function pointer that was kept for later, with no arguments.
MUST_USE bool vm_run_callback(Vm *vm, Value function);
// Offers the variables of the shared scope, and those of every function that is running. False as soon as
// `visit` is.
MUST_USE bool vm_visit_variables(const Vm *vm, VariableVisitor *visit, void *context);
// Copies the shared scope's variables into a frozen map in `target`, for another VM's vm_add_constants.
MUST_USE bool vm_export_scope(Vm *vm, Heap *target, Value *map);

VmStatus vm_status(const Vm *vm);
// Its text lasts until the VM runs again. A timeout and a halt have a place too.
ScriptFailure vm_failure(Vm *vm);
// What the failed assertion was about, as vm_note_subject was told; or 0.
size_t vm_failure_subject(const Vm *vm);
// The same for the assertion in progress, or else the latest.
size_t vm_current_subject(const Vm *vm);
