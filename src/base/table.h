// A hash table from text to a pointer. `Table table = {0}` is empty. It borrows its keys and its values.
#pragma once

#include "base/attributes.h"
#include "base/text.h"

typedef struct {
    Text key;
    void *value; // NULL in an unused entry
} TableEntry;

typedef struct {
    TableEntry *entries; // `capacity` of them, in no useful order
    size_t count;
    size_t capacity;
} Table;

void table_free(Table *table);
// NULL if the key is absent.
void *table_get(const Table *table, Text key);
// Adds or replaces. `value` must not be NULL. False when memory runs out.
MUST_USE bool table_put(Table *table, Text key, void *value);
