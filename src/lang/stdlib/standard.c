#include "lang/stdlib/standard.h"

#include "lang/stdlib/tables.h"

static const NativeTable *const tables[] = {
    &standard_general,      &standard_json,          &standard_integers,    &standard_bit_fields,
    &standard_floats,       &standard_conversions,   &standard_sequences,   &standard_arrays,
    &standard_array_walks,  &standard_array_sorts,   &standard_maps,        &standard_strings,
    &standard_string_edits, &standard_string_splits, &standard_letter_case, &standard_blobs,
    &standard_ranges,       &standard_pointers,      &standard_time,
};

bool library_add_standard(Library *library) {
    for (size_t index = 0; index < COUNT_OF(tables); index++)
        if (!library_add_table(library, tables[index]))
            return false;
    return true;
}
