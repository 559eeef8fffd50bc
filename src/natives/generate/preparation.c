// Before a campaign sends anything: its `values`, where the service is, and what may be sent there.
#include "base/dotted_path.h"
#include "base/path.h"
#include "natives/generate/campaign.h"
#include "secrets/names.h"
#include "wire/route.h"

// `values`

static bool find_variable(Campaign *campaign, Text path, Data *found) {
    Vm *vm = campaign->session->vm;
    Text rest = text_trim(path);
    Text segment = TEXT("");
    dotted_path_next(&rest, &segment);
    Value name = value_unit();
    Value value =
        string_new(vm_heap(vm), segment, &name) ? vm_nearest_variable(vm, name.string) : value_unit();
    value_release(vm_heap(vm), name);
    while (dotted_path_next(&rest, &segment)) {
        const Value *member = value.type == TYPE_MAP ? map_find_text(value.map, segment) : NULL;
        value = member ? *member : value_unit();
    }

    Buffer ignored = {0};
    bool is_data = value.type != TYPE_UNIT && value.type != TYPE_WITHHELD &&
                   value_to_data(vm_heap(vm), value, &campaign->arena, found, &ignored);
    buffer_free(&ignored);
    return is_data ||
           campaign_end(campaign, GENERATED_FAILED,
                        "`values` in `generate` uses {{%.*s}}, which has no value", TEXT_ARGUMENTS(path));
}

// A variable that is all of the string keeps its type.
static bool fill_in(Campaign *campaign, Data *value) {
    Text rest = value->text;
    Text filled = TEXT("");
    for (size_t open; (open = text_find(rest, TEXT("{{"))) != TEXT_NOT_FOUND;) {
        Text inside = text_slice(rest, open + 2, rest.length);
        size_t close = text_find(inside, TEXT("}}"));
        if (close == TEXT_NOT_FOUND)
            break;
        Data variable;
        if (!find_variable(campaign, text_slice(inside, 0, close), &variable))
            return false;
        if (close + 4 == value->text.length) {
            *value = variable;
            return true;
        }
        filled = ARENA_JOIN(&campaign->arena, filled, text_slice(rest, 0, open),
                            tree_text(&campaign->arena, &variable));
        rest = text_slice(inside, close + 2, inside.length);
    }
    *value = tree_string(ARENA_JOIN(&campaign->arena, filled, rest));
    return true;
}

static bool is_credential(const Campaign *campaign, Text name) {
    CredentialPlace place;
    for (size_t index = 0; description_credential(campaign->description, index, &place); index++)
        if (text_equals_ignoring_case(place.name, name))
            return true;
    return false;
}

static bool read_values(Campaign *campaign) {
    const Data *written = campaign->test.settings->values;
    Data *fixed = ARENA_NEW(&campaign->arena, Data, 1);
    if (!fixed)
        return false;
    *fixed = (Data){DATA_TABLE};
    campaign->rules.fixed = fixed;

    Call call = {.vm = campaign->session->vm, .heap = vm_heap(campaign->session->vm)};
    for (size_t index = 0; written && index < written->table.count; index++) {
        DataMember member = written->table.members[index];
        if (member.value.type == DATA_STRING && !fill_in(campaign, &member.value))
            return false;
        Text name = is_credential(campaign, member.key) ? TEXT("authorization") : member.key;
        bool is_secret = text_is(name, "authorization") || name_is_sensitive(name, NAME_OF_QUERY_FIELD);
        if (is_secret && !call_infer_secret(&call, name, tree_text(&campaign->arena, &member.value)))
            return false;
        *fixed = tree_with_member(&campaign->arena, *fixed, member.key, &member.value);
    }
    return !campaign->arena.failed;
}

// The service and the operation

// The same that contract.c would find the operation under.
static Text choose_base_path(const Contract *contract, const Operation *operation, const Url *service) {
    if (contract->base_path.bytes)
        return contract->base_path;
    Text mount = path_without_last_slashes(service->path);
    Text chosen = {0};
    for (size_t index = 0; index < operation->base_paths.count; index++) {
        Text base_path = operation->base_paths.items[index];
        if (mount.length > 0 && text_equals(base_path, mount))
            return mount;
        bool is_below = text_starts_with(base_path, mount) &&
                        text_starts_with(text_slice(base_path, mount.length, SIZE_MAX), TEXT("/"));
        if (!chosen.bytes && (is_below || base_path.length + mount.length == 0))
            chosen = base_path;
    }
    return chosen.bytes ? chosen : mount;
}

static bool find_service(Campaign *campaign, const Operation *operation) {
    const Contract *contract = campaign->session->contract;
    const Url *service = contract->origin ? contract->origin : session_find_service(campaign->session);
    Buffer ignored = {0};
    bool is_found =
        service && url_parse(&campaign->arena, NULL, service->whole, &campaign->service, &ignored);
    buffer_free(&ignored);
    if (!is_found)
        return campaign_end(campaign, GENERATED_FAILED,
                            "`generate` needs the variable `base_url`, with the URL of the service");
    campaign->base_path = choose_base_path(contract, operation, &campaign->service);

    HttpRequest request = {.url = campaign->service.whole};
    HttpSettings settings;
    if (!campaign_settings(campaign, &campaign->arena, &request, &settings))
        return false;
    WritePolicy policy = campaign->test.settings->writes;
    campaign->rules.allows_writes =
        policy == WRITES_ALLOWED ||
        (policy == WRITES_IF_STARTED && route_ends_at_harness(&settings, &campaign->service));
    return true;
}

static Operation *find_operation(const Description *description, Text name) {
    for (size_t index = 0; index < description->operations.count; index++)
        if (text_equals(description->operations.items[index]->name, name))
            return description->operations.items[index];
    return NULL;
}

static void find_subject_and_product(Campaign *campaign) {
    const Callee *callee = campaign->callee;
    const Operation *operation = callee->target.operation;
    for (size_t index = 0; campaign->tests_write && index < callee->need_count; index++)
        if (callee->needs[index].is_in_path &&
            paths_are_alike(callee->needs[index].kind->path, operation->path))
            campaign->subject = callee->needs[index].kind;

    campaign->deletes_subject = campaign->subject && text_is(operation->method, "DELETE");
    bool creates_subject = campaign->subject && campaign->subject->creator.operation == operation;
    if (creates_subject || text_is(operation->method, "PUT"))
        campaign->product = campaign->subject;
    else
        campaign->product = campaign_kind(campaign, kind_made_by(campaign->description, operation));
    if (creates_subject)
        campaign->subject = NULL;
}

bool campaign_prepare(Campaign *campaign) {
    const Contract *contract = campaign->session->contract;
    campaign->description = contract ? contract->description : NULL;
    Operation *operation =
        campaign->description ? find_operation(campaign->description, campaign->test.operation) : NULL;
    if (!operation)
        return campaign_end(campaign, GENERATED_FAILED,
                            "the description has changed since the run began, and lacks this operation");
    campaign->rules.settings = campaign->test.settings;
    campaign->tests_write = operation_writes(operation);
    if (!read_values(campaign) || !find_service(campaign, operation) ||
        !safety_learn_names(&campaign->rules, campaign->description))
        return campaign_end(campaign, GENERATED_FAILED, OUT_OF_MEMORY);

    campaign->callee = campaign_callee(campaign, operation);
    if (!campaign->callee) {
        const char *flaw =
            campaign->callees.count > 0 ? campaign->callees.items[0]->target.flaw : OUT_OF_MEMORY;
        return campaign_end(campaign, GENERATED_SKIPPED, "no request can be made: %s", flaw);
    }
    const char *refusal = safety_refusal(&campaign->rules, &campaign->callee->target);
    if (refusal)
        return campaign_end(campaign, GENERATED_SKIPPED, "%s", refusal);
    find_subject_and_product(campaign);
    return true;
}
