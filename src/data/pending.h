// For the readers that build Data from a stream of tokens. How many children a container has is known only at
// its end, so those of all open containers wait on one stack.
#pragma once

#include "base/list.h"
#include "data/data.h"

// An item of an array is a member with no key.
typedef LIST(DataMember) PendingMembers;

// Moves the members from `first` on into the arena, and makes `data` an array or a table of them. False when
// memory runs out.
MUST_USE bool pending_make_container(PendingMembers *pending, size_t first, Arena *arena, DataType type,
                                     Data *data);
