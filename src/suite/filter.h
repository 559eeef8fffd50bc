// Selects tests by name, id and tag.
#pragma once

#include "suite/suite.h"

// A test stays if it matches some item of each `keep` list that has any, and no item of a `drop` list.
typedef struct {
    Strings keep_texts; // sought in the name and in the id
    Strings drop_texts;
    Strings keep_tags;
    Strings drop_tags;
    bool regex; // the texts are regular expressions
} Filter;

// Removes the other tests from the list, keeping its order.
MUST_USE bool tests_filter(Tests *tests, const Filter *filter, Buffer *error);
