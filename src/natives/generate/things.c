// Finding, creating and deleting the things whose ids requests need.
#include "natives/generate/campaign.h"

enum { CREATION_WAYS = 5, CREATION_FAILURE_LIMIT = 2 };

// The stack

static Data copy_scalar(Arena *arena, const Data *value) {
    if (value->type == DATA_INTEGER || value->type == DATA_BOOL)
        return *value;
    return tree_string(arena_text(arena, tree_text(arena, value)));
}

// For a parameter before the last, when the thing came from an operation on some other path.
static const Data *outer_id(const Campaign *campaign, const Attempt *attempt, const Data *body, Text name) {
    const Data *named = data_member(body, name);
    if (named && named->type == DATA_TABLE)
        named = data_get(named, "login") ? data_get(named, "login") : data_get(named, "name");
    if (named && named->type == DATA_STRING)
        return named;

    const Target *target = &attempt->callee->target;
    for (size_t index = 0; index < target->path_input_count; index++)
        if (text_equals(target->inputs[index].parameter.name, name))
            return data_member(&attempt->draft, target->inputs[index].key);
    return data_member(campaign->rules.fixed, name);
}

Thing *thing_push(Campaign *campaign, Kind *kind, const Attempt *attempt, const Data *body, FoundId found) {
    if (campaign->thing_count == THING_LIMIT)
        return NULL;
    const Target *target = &attempt->callee->target;
    bool shares_path = paths_are_alike(target->operation->path, kind->path) ||
                       paths_are_alike(target->operation->path, kind_collection(kind->path));
    Thing thing = {kind, {DATA_ARRAY}, .is_certain = found.is_certain};
    thing.property = arena_text(&thing.arena, found.property);

    Text rest = kind->path;
    for (Text before, name; path_take_parameter(&rest, &before, &name);) {
        size_t index = thing.path.array.count;
        const Data *value = found.value;
        if (rest.length > 0 && shares_path && index < target->path_input_count)
            value = data_member(&attempt->draft, target->inputs[index].key);
        else if (rest.length > 0)
            value = outer_id(campaign, attempt, body, name);
        if (value && !tree_is_container(value))
            thing.path = tree_with_item(&thing.arena, thing.path, copy_scalar(&thing.arena, value));
        if (thing.arena.failed || thing.path.array.count == index) {
            arena_free(&thing.arena);
            return NULL;
        }
    }
    campaign->things[campaign->thing_count] = thing;
    return &campaign->things[campaign->thing_count++];
}

void thing_pop(Campaign *campaign) {
    campaign->thing_count--;
    arena_free(&campaign->things[campaign->thing_count].arena);
}

// Requests of the campaign's own

static Attempt prepare(Campaign *campaign, Operation *operation, Manner manner) {
    Attempt attempt = {campaign_callee(campaign, operation)};
    Text unmade;
    Maker maker = {&attempt.arena, &campaign->chance, manner};
    if (attempt.callee && !draft_make(&maker, &attempt.callee->target, &attempt.draft, &unmade))
        attempt.callee = NULL;
    if (attempt.callee)
        attempt.draft = draft_without_path_ids(&attempt.arena, attempt.callee, attempt.draft);
    return attempt;
}

Attempt thing_call(Campaign *campaign, const Thing *thing, Operation *operation, Manner manner) {
    bool is_permitted = operation && (thing->is_own || !operation_writes(operation));
    Attempt attempt = prepare(campaign, is_permitted ? operation : NULL, manner);
    attempt.thing = thing;
    attempt_send(campaign, &attempt);
    return attempt;
}

Attempt thing_peek(Campaign *campaign, const Thing *thing) {
    size_t transcript_length = campaign->transcript.length;
    Attempt read = thing_call(campaign, thing, thing->kind->reader, MANNER_PLAIN);
    buffer_truncate(&campaign->transcript, transcript_length);
    return read;
}

// For reading, a guess will do.
static FoundId id_in_item(Arena *arena, const Kind *kind, const Data *item) {
    FoundId found = id_in_response(arena, kind->lister, kind->path, kind->id_schema, item, (Text){0});
    static const char *const guesses[] = {"login", "username", "slug", "name", "key", "id"};
    for (size_t index = 0; !found.value && index < COUNT_OF(guesses); index++)
        found = (FoundId){data_get(item, guesses[index]), TEXT("")};
    if (!found.value && (item->type == DATA_STRING || item->type == DATA_INTEGER))
        found.value = item;
    return found;
}

// It is left out of the scripts that repeat findings.
static Attempt ask_for_list(Campaign *campaign, const Kind *kind) {
    size_t transcript_length = campaign->transcript.length;
    Attempt attempt = prepare(campaign, kind->lister.operation, MANNER_PLAIN);
    attempt_send(campaign, &attempt);
    buffer_truncate(&campaign->transcript, transcript_length);
    return attempt;
}

bool things_show_in_list(Campaign *campaign, const Kind *kind, Text id) {
    Attempt attempt = ask_for_list(campaign, kind);
    const Data *body = attempt_body(&attempt);
    const Data *items = body ? items_in_response(body) : NULL;
    bool is_listed = false;
    for (size_t index = 0; items && index < items->array.count && !is_listed; index++) {
        FoundId found = id_in_item(&attempt.arena, kind, &items->array.items[index]);
        is_listed = found.value && text_equals(tree_text(&attempt.arena, found.value), id);
    }
    attempt_free(&attempt);
    return is_listed;
}

// With `takes_one`, the first item becomes a thing to read.
static void list(Campaign *campaign, Kind *kind, bool takes_one) {
    Attempt attempt = ask_for_list(campaign, kind);
    const Data *body = attempt_body(&attempt);
    const Data *items = body ? items_in_response(body) : NULL;
    size_t count = items ? items->array.count : 0;
    DataMember *earlier = takes_one ? NULL : ARENA_NEW(&campaign->arena, DataMember, count + 1);
    if (earlier) {
        kind->earlier_ids.table.members = earlier;
        kind->has_list = body != NULL;
    }
    for (size_t index = 0; index < count; index++) {
        FoundId found = id_in_item(&attempt.arena, kind, &items->array.items[index]);
        if (found.value && earlier)
            earlier[kind->earlier_ids.table.count++].key =
                arena_text(&campaign->arena, tree_text(&attempt.arena, found.value));
        if (found.value && found.value->type == DATA_INTEGER &&
            found.value->integer > kind->greatest_earlier_id)
            kind->greatest_earlier_id = found.value->integer;
        if (found.value && takes_one &&
            thing_push(campaign, kind, &attempt, &items->array.items[index], found))
            break;
    }
    attempt_free(&attempt);
}

void things_list(Campaign *campaign, Kind *kind) {
    if (!kind->is_listed && kind->lister.basis != RELATION_NOUN)
        list(campaign, kind, false);
    kind->is_listed = true;
}

Thing *thing_create(Campaign *campaign, Kind *kind) {
    Callee *creator = campaign_callee(campaign, kind->creator.operation);
    if (!creator || kind->is_busy || kind->failures == CREATION_FAILURE_LIMIT)
        return NULL;
    kind->is_busy = true;
    things_provide(campaign, creator, kind);
    things_list(campaign, kind);

    static const Manner manners[CREATION_WAYS] = {MANNER_PLAIN, MANNER_FULL, MANNER_RANDOM, MANNER_RANDOM,
                                                  MANNER_RANDOM};
    Thing *thing = NULL;
    bool was_accepted = false;
    for (int tries = 0; !was_accepted && tries < CREATION_WAYS; tries++) {
        size_t transcript_length = campaign->transcript.length;
        Attempt attempt = prepare(campaign, kind->creator.operation, manners[kind->way]);
        attempt_send(campaign, &attempt);
        was_accepted = status_is_success(attempt.status);
        thing = thing_adopt(campaign, kind, &attempt);
        attempt_free(&attempt);
        if (thing && !thing->is_own) {
            thing_pop(campaign);
            thing = NULL;
        }
        if (!thing) {
            buffer_truncate(&campaign->transcript, transcript_length);
            kind->way = (kind->way + 1) % CREATION_WAYS;
        }
    }
    campaign->left_behind += was_accepted && !thing && kind->remover;
    kind->failures = thing ? 0 : kind->failures + 1;
    kind->is_busy = false;
    return thing;
}

void things_provide(Campaign *campaign, const Callee *callee, const Kind *except) {
    bool writes = operation_writes(callee->target.operation);
    for (size_t index = 0; index < callee->need_count; index++) {
        Kind *kind = callee->needs[index].kind;
        if (kind == except || kind->is_busy || thing_find(campaign, kind, writes))
            continue;
        if (!thing_create(campaign, kind) && !writes)
            list(campaign, kind, true);
    }
}

void things_remove(Campaign *campaign, size_t kept) {
    while (campaign->thing_count > kept) {
        Thing *thing = &campaign->things[campaign->thing_count - 1];
        if (thing->is_own && !thing->is_gone && thing->kind->remover) {
            Attempt attempt = thing_call(campaign, thing, thing->kind->remover, MANNER_PLAIN);
            int status = attempt.status;
            attempt_free(&attempt);
            if (campaign->end != GENERATED_DONE)
                return;
            campaign->left_behind += !status_is_success(status) && status != 404 && status != 410;
        }
        thing_pop(campaign);
    }
}
