// What scripts can call: Postman's sandbox and JavaScript's own library, as tables of Rhai.
//
// A row's name is a path. `a.b` is a property and `a.b()` a function; `.b()` is a method of any value. A path
// that begins with `@` stands for a family, such as `@scope` for `pm.environment` and its kin.
//
// In a row's code, `$1` is the first argument, or `()` if there is none, and `$0` is the value before the
// dot. A word after the `$` asks for more:
//
//   $text1    as a string, converted if need be   $each1     a callback that takes an item and its index
//   $string0  which must be a string              $test1     the same, answering with a bool
//   $array0   which must be an array              $pair1     a callback with two parameters
//   $probe1   of which a missing key is expected  $fold1     one with three
//   $rest1    it and those after it, as an array  $action1   one with none, whose result is not used
//   $stored2  a credential, if $1 says so         $reply2    one that takes an error and a response
//   $logged1  $rest, but what cannot be translated is shown by its name
//   $body2    the function of a test
#pragma once

#include "import/postman/translate/variables.h"

enum { MANY = 255 };

typedef struct {
    const char *name;
    unsigned char least, most; // arguments
    ValueType type;
    const char *code;
} LibraryRow;

// A method that changes its receiver.
typedef struct {
    const char *name;
    unsigned char least, most;
    const char *changed; // what the receiver becomes
    const char *result;  // from the receiver as it was; NULL if the result is the changed receiver
} LibraryChanger;

// NULL if there is no row of that name for that many arguments.
const LibraryRow *library_row(const char *name, size_t argument_count);
const LibraryChanger *library_changer(Text method, ValueType receiver);
// Whether there are rows below the path, or one that calls it.
bool library_has_below(const char *path);
// The family or the usual name that a path stands for; else the reference as it is.
Reference library_canonical(Reference reference);
