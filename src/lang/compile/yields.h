// What a call may do, and what dropping the value of an expression can hide. See verdicts.h.
#pragma once

#include "base/table.h"
#include "lang/syntax/ast.h"
#include "lang/value/native.h"

// What calls can mean in one script.
typedef struct {
    const Library *library;
    const Table *own_functions; // by name; these hide the natives
} Callables;

// What the natives that a call could mean have between them. Types are not known, so that is every overload
// of its name and arity.
typedef struct {
    bool exist;
    unsigned flags;        // that any has
    unsigned common_flags; // that all have
    uint32_t result_types;
    uint32_t parameter_types[NATIVE_PARAMETER_LIMIT];
    bool has_message;
} Natives;

// Those of the library, whatever the script defines. `call` is a CALL or a METHOD.
Natives natives_in(const Library *library, const Node *call);
// None, if the script has a function of that name.
Natives natives_of(const Callables *callables, const Node *call);
// Whether the call does something outside the script, or runs code that may.
bool call_is_action(const Callables *callables, const Node *call);

// What dropping an expression's value can hide.
typedef enum {
    YIELD_NOTHING, // a by-product, such as the item that `pop` took
    YIELD_VALUE,   // perhaps a request that was never sent
    YIELD_CHECK,   // that, or a false check, or a function that was never called
    YIELD_ANSWER, // an explicit `return` or a literal: false is a verdict only in a test's or hook's own code
} Yield;

Yield yield_of(const Callables *callables, const Node *expression);
