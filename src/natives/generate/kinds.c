// What a campaign learns from the description, once each: the ids that an operation needs, and the operations
// that may be sent for a kind of thing.
#include "natives/generate/campaign.h"

enum { REFERENCE_LIMIT = 8 };

// `exclude` holds for every request. `include` chooses the tests, but one that only reads must not bring in
// writes that nobody asked for.
static Operation *if_permitted(const Campaign *campaign, Operation *operation, bool is_cleanup) {
    const GenerateSettings *settings = campaign->test.settings;
    if (!operation || generate_excludes(settings, operation->name))
        return NULL;
    if (!operation_writes(operation))
        return operation;
    bool is_wanted = is_cleanup || campaign->tests_write || generate_selects(settings, operation->name);
    return campaign->rules.allows_writes && is_wanted ? operation : NULL;
}

static Operation *find(const Campaign *campaign, const char *method, Text path) {
    return if_permitted(campaign, operation_on_path(campaign->description, method, path),
                        strcmp(method, "DELETE") == 0);
}

static const DocumentNode *last_parameter_schema(Campaign *campaign, Operation *operation) {
    Target target;
    bool has_one = operation && target_open(&target, &campaign->arena, campaign->description, operation) &&
                   !target.flaw && target.path_input_count > 0;
    return has_one ? input_schema(&target.inputs[target.path_input_count - 1]) : NULL;
}

Kind *campaign_kind(Campaign *campaign, Text path) {
    if (path.length == 0)
        return NULL;
    for (size_t index = 0; index < campaign->kinds.count; index++)
        if (paths_are_alike(campaign->kinds.items[index]->path, path))
            return campaign->kinds.items[index];
    Kind *kind = ARENA_NEW(&campaign->arena, Kind, 1);
    if (!kind || !LIST_PUSH(&campaign->kinds, kind)) {
        campaign_run_out_of_memory(campaign);
        return NULL;
    }

    *kind = (Kind){
        .path = path,
        .creator = source_of_kind(campaign->description, path, "POST"),
        .lister = source_of_kind(campaign->description, path, "GET"),
        .reader = find(campaign, "GET", path),
        .changer = find(campaign, "PATCH", path),
        .remover = find(campaign, "DELETE", path),
        .earlier_ids = {DATA_TABLE},
    };
    Operation *put = find(campaign, "PUT", path);
    if (!kind->changer)
        kind->changer = put;
    Operation *post = kind->remover ? find(campaign, "POST", path) : NULL;
    if (!kind->creator.operation)
        kind->creator = (Source){post ? post : put, RELATION_PATH};
    kind->creator.operation = if_permitted(campaign, kind->creator.operation, false);
    kind->lister.operation = if_permitted(campaign, kind->lister.operation, false);
    kind->id_schema = last_parameter_schema(campaign, kind->reader ? kind->reader : kind->remover);
    return kind;
}

static void add_need(Campaign *campaign, Callee *callee, Need need, Text name, Text kind) {
    bool has_room = callee->need_count < callee->target.path_input_count + REFERENCE_LIMIT;
    need.kind = has_room && !data_member(campaign->rules.fixed, name) ? campaign_kind(campaign, kind) : NULL;
    if (need.kind)
        callee->needs[callee->need_count++] = need;
}

static void add_needs_of_body(Campaign *campaign, Callee *callee) {
    const Target *target = &callee->target;
    const Content *content = draft_content(target, NULL);
    if (!content)
        return;
    Shape shape;
    shape_gather(&shape, content->schema, NULL);
    for (size_t part = 0; part < shape.part_count; part++) {
        const Array *required = shape.parts[part]->required;
        for (uint32_t index = 0; required && index < required->count; index++) {
            Text name = value_text(required->items[index]);
            Need need = {ARENA_JOIN(&campaign->arena, DRAFT_BODY, name)};
            add_need(campaign, callee, need, name, kind_of_reference(campaign->description, name));
        }
    }

    // As in `PUT /pet`, which changes what `POST /pet` made.
    const Operation *creator = operation_on_path(campaign->description, "POST", target->operation->path);
    if (creator && creator != target->operation && shape_property(&shape, TEXT("id")))
        add_need(campaign, callee, (Need){TEXT("bid")}, TEXT("id"),
                 kind_made_by(campaign->description, creator));
}

static void list_needs(Campaign *campaign, Callee *callee) {
    const Target *target = &callee->target;
    for (size_t index = 0; index < target->input_count; index++) {
        const RequestInput *input = &target->inputs[index];
        Text name = input->parameter.name;
        if (index < target->path_input_count && !input_is_choice(input))
            add_need(campaign, callee, (Need){input->key, .is_in_path = true, .index = index}, name,
                     kind_of_parameter(target, index));
        else if (index >= target->path_input_count && input->parameter.required)
            add_need(campaign, callee, (Need){input->key}, name,
                     kind_of_reference(campaign->description, name));
    }
    add_needs_of_body(campaign, callee);
}

Callee *campaign_callee(Campaign *campaign, Operation *operation) {
    if (!operation)
        return NULL;
    for (size_t index = 0; index < campaign->callees.count; index++)
        if (campaign->callees.items[index]->target.operation == operation)
            return campaign->callees.items[index]->target.flaw ? NULL : campaign->callees.items[index];

    Callee *callee = ARENA_NEW(&campaign->arena, Callee, 1);
    bool is_open = callee && target_open(&callee->target, &campaign->arena, campaign->description, operation);
    if (is_open)
        callee->needs = ARENA_NEW(&campaign->arena, Need, callee->target.path_input_count + REFERENCE_LIMIT);
    if (!is_open || !callee->needs || !LIST_PUSH(&campaign->callees, callee)) {
        campaign_run_out_of_memory(campaign);
        return NULL;
    }
    if (callee->target.flaw)
        return NULL;
    list_needs(campaign, callee);
    return callee;
}
