// The instruction set of a register machine. One list yields the enum and the VM's dispatch table.
//
// A frame is a row of slots: parameters, then variables and temporaries in stack order, with a closure's
// captures at negative indexes. Every slot always holds a valid value, and one that is not in use holds no
// object. So an instruction releases each operand that is flagged as a temporary, which keeps dead values
// from holding a count at two, and unwinding just releases slots.
//
// A captured variable's slot holds its cell. Fast paths miss on a cell; slow paths look inside it.
#pragma once

#include <stdint.h>

// An instruction has three numbers, a, b and c. Below, [a] is the slot that `a` names, and "constant b" and
// "site c" are entries in the function's tables. A jump's distance is always `a`. So `total = price * 2` is
// MULTIPLY_INT, with the slot of `total` in a, that of `price` in b, and 2 in c.
// clang-format off
#define OPCODES(X) \
    /* Loading */ \
    X(LOAD_SIMPLE)     /* [a] = a unit, bool, int or char, whose value is b and whose Type is c */ \
    X(LOAD_CONSTANT)   /* [a] = constant b */ \
    X(LOAD_NAME)       /* [a] = the variable whose name is constant b, looked up now */ \
    X(LOAD_QUALIFIED)  /* [a] = the `module::variable` of site c */ \
    X(LOAD_THIS)       /* [a] = `this` */ \
    X(COPY)            /* [a] = the variable [b] */ \
    X(MOVE)            /* [a] = the temporary [b], which is emptied */ \
    X(CLEAR)           /* release c slots from [b] on */ \
    /* Verdicts: see verdicts.h */ \
    X(DROP)            /* judge and release [b], a statement's value. `operation` is its Yield. */ \
                       /* c is the site of the built-in predicate that gave it, or -1. */ \
    X(BEGIN_CHECK)     /* forget the subject of the last assertion, since another starts here */ \
    X(REFUSE_BLANKS)   /* fail if one of the c values from [b] on is a blank that must not be asserted on */ \
    X(NEW_TURN)        /* if a deferred closure has captured the loop variable [b], go on with a copy */ \
    /* Operators */ \
    X(ADD) X(SUBTRACT) X(MULTIPLY) X(DIVIDE) X(REMAINDER) /* [a] = [b] op [c]; these are in Operator's order */ \
    X(ADD_INT) X(SUBTRACT_INT) X(MULTIPLY_INT) X(DIVIDE_INT) X(REMAINDER_INT) /* [a] = [b] op c, c > 0 */ \
    X(BINARY)          /* [a] = [b] `operation` [c], for the operators that have no opcode */ \
    X(UNARY)           /* [a] = `operation` [b] */ \
    X(COMPARE)         /* [a] = [b] `operation` [c]. For integers, `mask` has the orders that give true. */ \
    X(COMPARE_INT)     /* the same, with the number c in place of [c] */ \
    /* Jumps. A conditional one is taken when its condition is true if it has FLAG_SENSE, else when false. */ \
    X(BRANCH)          /* the condition is [b] `operation` [c]. For integers, `mask` has the orders that jump. */ \
    X(BRANCH_INT)      /* the same, with the number c in place of [c] */ \
    X(TEST)            /* the condition is the bool [b]. `operation` is NOT if an error should name `!`. */ \
    X(TEST_UNIT)       /* the condition is that [b] is `()` */ \
    X(CASE)            /* jump if [b] matches constant c, a pattern of a `switch` */ \
    X(JUMP)            /* jump */ \
    X(LOOP)            /* jump back, and look at the deadline now and then */ \
    /* `for` loops. [b] and [b+1] hold the loop's state, and [b+2] is its variable. */ \
    X(RANGE_START)     /* jump if the range from [b] to [b+1] is empty; else set the variable to [b] */ \
    X(RANGE_NEXT)      /* if the range has another number, set the variable to it and jump back */ \
    X(EACH_START)      /* set [b+1] to a cursor at the start of the sequence [b], and jump to EACH_NEXT */ \
    X(EACH_NEXT)       /* if the sequence has another item, set the variable to it and jump back */ \
    /* Making values */ \
    X(NEW_ARRAY)       /* [a] = an empty array with room for b items */ \
    X(APPEND)          /* move [b] to the end of the new array [a] */ \
    X(NEW_MAP)         /* [a] = a copy of constant b, a map that has all the keys */ \
    X(FILL_ENTRY)      /* move [b] into entry c of the new map [a] */ \
    X(CONCATENATE)     /* [a] = the texts of the c temporaries from [b] on, end to end */ \
    X(JOIN)            /* [a] = [b], with the tail [b+1] added if there is one: see FLAG_DEFERS. */ \
                       /* The variable [c] is about to lose its value, so its string may be extended. */ \
    X(CLOSURE)         /* [a] = a closure of inner function c, which captures its variables now */ \
    /* Reading and writing parts of values */ \
    X(GET_PROPERTY)    /* [a] = the property of [b] that site c names. `operation` is a KeyUse. */ \
    X(GET_INDEX)       /* [a] = the item of [b] whose index is [c]. `operation` is a KeyUse. */ \
    X(ASSIGN)          /* assign [b] to the place of site c. `operation` is that of a `+=` or its kin. */ \
    /* Calls and modules */ \
    X(CALL)            /* [a] = the result of calling site c, with the arguments from [b] on */ \
    X(METHOD)          /* the same, where [b] is the receiver */ \
    X(RETURN)          /* return [b], and release the first c slots. `operation` is its Yield. */ \
                       /* a is the site of the built-in predicate that gave it, or -1. */ \
    X(THROW)           /* throw [b]. In a `catch`, c >= 0, and a bare `throw` raises the error in [c] again. */ \
    X(DEFINE_CONSTANT) /* publish [b] as `global::NAME`, where the name is constant c */ \
    X(WATCH)           /* tell the embedder that [b] is a value of the name in constant c: see watching.c */ \
    X(IMPORT)          /* [a] = the module whose path is [b]. If c >= 0, constant c is its name in this script. */
// clang-format on

#define OPCODE_ENUMERATOR(name) OP_##name,
typedef enum { OPCODES(OPCODE_ENUMERATOR) } Opcode;

enum {
    // The operand is a temporary, which the instruction must release.
    FLAG_B_TEMPORARY = 1 << 0,
    FLAG_C_TEMPORARY = 1 << 1,
    // A conditional jump is taken when its condition is true. Without this, it is taken when that is false.
    FLAG_SENSE = 1 << 2,
    // The operator was written as `x += y` or the like, so [a] and [b] are the same variable.
    FLAG_COMPOUND = 1 << 3,
    // Nothing takes the call's result. `operation` is its Yield.
    FLAG_DISCARD = 1 << 4,
    // The addition is part of `text = text + x + y`. If [b] is a string, it passes to [a] unchanged, and [c]
    // is added to a *tail* in [a+1]. JOIN then adds the tail at once, so `text` is neither copied nor left
    // half done.
    FLAG_DEFERS = 1 << 5,
    // The comparison or range is part of an assertion, and so refuses blanks.
    FLAG_ASSERTED = 1 << 6,
    // The value of this call or DROP is its function's result, and so is dropped only if the caller drops
    // that.
    FLAG_RESULT = 1 << 7,
};

// The *orders* of two integers: whether the left is less than the right, equal to it or greater.
enum { MASK_LESS = 1, MASK_EQUAL = 2, MASK_GREATER = 4 };

typedef struct {
    uint8_t opcode;
    uint8_t flags;
    uint8_t operation; // an Operator
    uint8_t mask;
    int32_t a;
    int32_t b;
    int32_t c;
} Instruction;
