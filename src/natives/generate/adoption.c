// Deciding whether what a write answered with is new.
//
// Whatever is taken for the campaign's own will be changed and deleted, so that wants evidence. Where there
// is doubt, a thing is left behind instead.
#include "natives/generate/campaign.h"

static bool is_in_values(const Campaign *campaign, const Kind *kind, Arena *arena, FoundId found) {
    const Text names[] = {kind_parameter(kind->path), found.property};
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        const Data *fixed = data_member(campaign->rules.fixed, names[index]);
        if (fixed && text_equals(tree_text(arena, fixed), tree_text(arena, found.value)))
            return true;
    }
    return false;
}

static bool was_sent_marked(const Attempt *attempt, const Data *id) {
    if (id->type != DATA_STRING || !text_is_marked(id->text))
        return false;
    Text mark = text_slice(id->text, 0, MARK_LENGTH);
    const WireRequest *wire = &attempt->wire;
    return text_find(wire->query, mark) != TEXT_NOT_FOUND ||
           (wire->body.bytes && text_find(wire->body, mark) != TEXT_NOT_FOUND);
}

static bool repeats_made_up_text(const Data *sent, const Data *row, const DocumentNode *schema) {
    if (!sent || !row)
        return false;
    if (sent->type == DATA_STRING)
        return trees_are_equal(sent, row) &&
               (text_is_marked(sent->text) || text_is_plain_guess(schema, sent));
    for (size_t index = 0; sent->type == DATA_TABLE && index < sent->table.count; index++) {
        const DataMember *member = &sent->table.members[index];
        if (repeats_made_up_text(&member->value, data_member(row, member->key),
                                 schema_property(schema, member->key)))
            return true;
    }
    return false;
}

// Whether the row has a string that was made up for the request, as an older row would not.
static bool echoes_request(const Attempt *attempt, const Data *row) {
    const Target *target = &attempt->callee->target;
    for (size_t index = 0; index < target->input_count; index++) {
        const RequestInput *input = &target->inputs[index];
        if (input->parameter.location == IN_FORM &&
            repeats_made_up_text(data_member(&attempt->draft, input->key),
                                 data_member(row, input->parameter.name), input_schema(input)))
            return true;
    }

    const Data *sent = data_member(&attempt->draft, DRAFT_BODY);
    const Content *content = draft_content(target, &attempt->draft);
    if (!sent || !content || sent->type != DATA_TABLE)
        return false;
    const DataMember *envelope = sent->table.count == 1 ? sent->table.members : NULL;
    return repeats_made_up_text(sent, row, content->schema) ||
           (envelope &&
            repeats_made_up_text(&envelope->value, row, schema_property(content->schema, envelope->key)));
}

static bool reads_back_as_sent(Campaign *campaign, const Thing *thing, const Attempt *creation) {
    Attempt read = thing_peek(campaign, thing);
    const Data *body = attempt_body(&read);
    FoundId found =
        id_in_response(&read.arena, (Source){0}, thing->kind->path, thing->kind->id_schema, body, (Text){0});
    bool echoes = echoes_request(creation, found.row ? found.row : body);
    attempt_free(&read);
    return echoes;
}

static FoundId id_in_answer(Attempt *attempt, Source source, const Kind *kind) {
    const Header *location = headers_find(attempt->response.headers, TEXT("location"));
    return id_in_response(&attempt->arena, source, kind->path, kind->id_schema, attempt_body(attempt),
                          location ? location->value : (Text){0});
}

// A service that had found an older row would find it again. One that makes a second row, or refuses to, did
// not.
static bool differs_when_repeated(Campaign *campaign, Kind *kind, Attempt *creation, Text id) {
    size_t kept = campaign->thing_count;
    size_t transcript_length = campaign->transcript.length;
    Attempt twin = {creation->callee, .login = creation->login};
    twin.draft = draft_without_path_ids(&twin.arena, creation->callee, creation->draft);
    attempt_send(campaign, &twin);

    FoundId found = status_is_success(twin.status) ? id_in_answer(&twin, kind->creator, kind) : (FoundId){0};
    bool is_another = found.value && !text_equals(tree_text(&twin.arena, found.value), id);
    Thing *second = is_another ? thing_push(campaign, kind, &twin, found.row, found) : NULL;
    if (second)
        second->is_own = true;
    attempt_free(&twin);
    things_remove(campaign, kept);
    buffer_truncate(&campaign->transcript, transcript_length);
    return is_another || twin.status == 409;
}

// A list may show only its first page, so being absent from it proves nothing until the thing appears.
static bool has_appeared_in_list(Campaign *campaign, const Kind *kind, const Data *id, Text written) {
    bool is_past_list = id->type != DATA_INTEGER || id->integer > kind->greatest_earlier_id;
    return kind->has_list && is_past_list && things_show_in_list(campaign, kind, written);
}

static bool is_new(Campaign *campaign, const Thing *thing, Source source, Attempt *attempt, FoundId found) {
    Kind *kind = thing->kind;
    if (was_sent_marked(attempt, found.value))
        return true;
    // The id may be of another table, so only the thing itself can tell.
    if (source.basis == RELATION_NOUN)
        return reads_back_as_sent(campaign, thing, attempt);
    if (attempt->status == 201 && !found.may_be_of_other)
        return true;

    // With any other status it may have been there already, and been found or updated.
    Text id = tree_text(&attempt->arena, found.value);
    const DescribedStatus *created = operation_find_status(source.operation, 201);
    bool denies_it = attempt->status != 201 && created && text_is(created->key, "201");
    bool is_collection = paths_are_alike(source.operation->path, kind_collection(kind->path));
    if (denies_it || !is_collection || data_member(&kind->earlier_ids, id))
        return false;
    return echoes_request(attempt, found.row) || has_appeared_in_list(campaign, kind, found.value, id) ||
           reads_back_as_sent(campaign, thing, attempt) ||
           (kind->was_created && differs_when_repeated(campaign, kind, attempt, id));
}

// A write that succeeds at an id which was made not to exist.
static Thing *adopt_from_path(Campaign *campaign, Kind *kind, Attempt *attempt) {
    const Target *target = &attempt->callee->target;
    const RequestInput *last = &target->inputs[target->path_input_count - 1];
    if (data_member(campaign->rules.fixed, last->parameter.name) || input_is_choice(last))
        return NULL;
    // Where something else creates them, a PUT may succeed and change nothing.
    bool must_create = kind->creator.operation == target->operation && attempt->status != 202;
    FoundId found = {data_member(&attempt->draft, last->key), TEXT(""),
                     .is_certain = must_create || attempt->status == 201};
    Thing *thing = thing_push(campaign, kind, attempt, NULL, found);
    if (thing) {
        thing->is_own = true;
        transcript_add_thing(campaign, TEXT(""));
    }
    return thing;
}

static Thing *adopt_from_response(Campaign *campaign, Kind *kind, Attempt *attempt) {
    Operation *operation = attempt->callee->target.operation;
    Source source = kind->creator.operation == operation ? kind->creator : (Source){operation, RELATION_NOUN};
    FoundId found = id_in_answer(attempt, source, kind);
    found.is_certain &= source.basis != RELATION_NOUN && attempt->status != 202;
    if (!found.value || is_in_values(campaign, kind, &attempt->arena, found))
        return NULL;
    Thing *thing = thing_push(campaign, kind, attempt, found.row, found);
    if (!thing)
        return NULL;

    thing->is_own = is_new(campaign, thing, source, attempt, found);
    if (!thing->is_own && (!thing->is_certain || found.may_be_of_other)) {
        thing_pop(campaign);
        return NULL;
    }
    kind->was_created |= thing->is_own;
    thing->has_variable = true;
    transcript_add_thing(campaign, found.pointer);
    return thing;
}

Thing *thing_adopt(Campaign *campaign, Kind *kind, Attempt *attempt) {
    if (!status_is_success(attempt->status))
        return NULL;
    bool is_at_own_path = paths_are_alike(attempt->callee->target.operation->path, kind->path);
    return is_at_own_path ? adopt_from_path(campaign, kind, attempt)
                          : adopt_from_response(campaign, kind, attempt);
}
