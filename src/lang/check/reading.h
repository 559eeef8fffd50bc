// Parses a file again, and walks each of its routines into an outline.
#pragma once

#include "lang/check/outline.h"

// Reads a program that has compiled. Running out of memory sets the arena's `failed`.
void outline_read(Outline *outline, const Program *program, const CheckerOptions *options, Arena *arena);
