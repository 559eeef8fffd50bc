// The standard functions, a table a file. Each table is one section of the reference page.
#pragma once

#include "lang/value/native.h"

extern const NativeTable standard_general;
extern const NativeTable standard_json;
extern const NativeTable standard_integers;
extern const NativeTable standard_bit_fields;
extern const NativeTable standard_floats;
extern const NativeTable standard_conversions;
extern const NativeTable standard_strings;
extern const NativeTable standard_string_edits;
extern const NativeTable standard_string_splits;
extern const NativeTable standard_letter_case;
extern const NativeTable standard_sequences;
extern const NativeTable standard_arrays;
extern const NativeTable standard_array_walks;
extern const NativeTable standard_array_sorts;
extern const NativeTable standard_blobs;
extern const NativeTable standard_maps;
extern const NativeTable standard_ranges;
extern const NativeTable standard_pointers;
extern const NativeTable standard_time;
