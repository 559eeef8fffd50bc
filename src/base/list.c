#include "base/list.h"

#include <string.h>

bool list_make_room(void *items_address, size_t *capacity, size_t count, size_t item_size) {
    if (count < *capacity)
        return true;
    void *items = NULL;
    memcpy((void *)&items, items_address, sizeof items);
    size_t grown = *capacity ? *capacity * 2 : 8;
    items = reallocarray(items, grown, item_size);
    if (!items)
        return false;
    memcpy(items_address, (void *)&items, sizeof items);
    *capacity = grown;
    return true;
}
