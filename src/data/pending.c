#include "data/pending.h"

bool pending_make_container(PendingMembers *pending, size_t first, Arena *arena, DataType type, Data *data) {
    size_t count = pending->count - first;
    const DataMember *children = count ? pending->items + first : NULL;
    pending->count = first;

    data->type = type;
    if (type == DATA_TABLE) {
        data->table.count = count;
        data->table.members = arena_copy(arena, children, count, sizeof *children);
        return data->table.members != NULL;
    }
    data->array.count = count;
    data->array.items = ARENA_NEW(arena, Data, count);
    for (size_t index = 0; data->array.items && index < count; index++)
        data->array.items[index] = children[index].value;
    return data->array.items != NULL;
}
