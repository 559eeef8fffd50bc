// Growing arrays on the C heap: `LIST(Text) names = {0};`.
#pragma once

#include "base/attributes.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define LIST(Type)       \
    struct {             \
        Type *items;     \
        size_t count;    \
        size_t capacity; \
    }

// False when memory runs out. `list` is evaluated more than once.
#define LIST_PUSH(list, ...)                                                                                 \
    (list_make_room(&(list)->items, &(list)->capacity, (list)->count, sizeof(__typeof__(*(list)->items))) && \
     ((list)->items[(list)->count++] = (__VA_ARGS__), true))

#define LIST_FREE(list) \
    (free((void *)(list)->items), (list)->items = NULL, (list)->count = (list)->capacity = 0)

// Makes room for one more item. `items_address` points at the pointer to the items.
MUST_USE bool list_make_room(void *items_address, size_t *capacity, size_t count, size_t item_size);
