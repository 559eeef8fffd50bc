// The last step of reading, which no reader can forget.
//
// A reader moves the credentials that it knows by their names. This then goes through every string of every
// script, whatever it is there for, and moves those that are known by their value: one that stood under such
// a name anywhere in the inputs, or one that has the shape of a credential.
#pragma once

#include "import/import.h"

void import_sweep(Import *import);
