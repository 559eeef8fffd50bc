// Each suite has a contract of its own, since `{port}` may mean another service in each. Suites with one
// source share its description, which holds the counts of calls.
#include "run/schedule/contracts.h"

#include "base/path.h"
#include "contract/openapi/contract.h"
#include "run/schedule/dispatch.h"
#include "run/schedule/fetch.h"
#include "session/evidence.h"

typedef struct SuiteContract {
    Contract contract; // first, so that a suite's `contract` points at all of this
    SuiteState *suite;
    const char *location; // of the description, with its ports filled in
    bool owns_description;
    Fetcher fetcher;
    Arena arena;
    Lines warnings;
} SuiteContract;

static SuiteContract *contract_of(const SuiteState *state) {
    return (SuiteContract *)state->contract;
}

// Preparing

static Text after_origin(Text url) {
    Text rest = text_slice(url, text_find(url, TEXT("//")) + 2, url.length);
    return text_slice(rest, text_find(rest, TEXT("/")), rest.length);
}

// Without a harness there is no `{port}`, and the variable `base_url` says where the service is.
static bool move_to_service(Preparer *preparer, const SuiteState *state, DataMember *setting) {
    const Variables groups[] = {state->variables, state->overrides};
    const Data *variable = variables_strongest(groups, COUNT_OF(groups), "base_url");
    if (!variable || variable->type != DATA_STRING ||
        text_find(variable->text, TEXT("://")) == TEXT_NOT_FOUND)
        return fail_without_harness(preparer, "setting", setting, state->contract->settings->manifest,
                                    "set the variable `base_url` with --var or --env-file");

    Text origin = text_slice(variable->text, 0, variable->text.length - after_origin(variable->text).length);
    setting->value.text = ARENA_JOIN(&preparer->run->arena, origin, after_origin(setting->value.text));
    return setting->value.text.bytes || out_of_memory(preparer);
}

static bool prepare_url(Preparer *preparer, SuiteState *state, Text key, const char *written, Url *url) {
    const char *manifest = state->contract->settings->manifest;
    DataMember setting = {key, .value = {.type = DATA_STRING, .text = text_of(written)}};
    Data unfilled = setting.value;
    if (!expand_layer(preparer, state, &(Layer){&unfilled, manifest}, &setting.value))
        return false;
    bool lacks_harness = preparer->run->options->no_harness && placeholder_in(&setting.value).length > 0;
    if (lacks_harness && !move_to_service(preparer, state, &setting))
        return false;

    Buffer cause = {0};
    bool is_url = url_parse(&preparer->run->arena, NULL, setting.value.text, url, &cause);
    if (!is_url)
        fail_with(preparer->error, "`%s` in [openapi] of %s: %s", key.bytes, manifest, error_message(&cause));
    buffer_free(&cause);
    return is_url;
}

static bool prepare_base_url(Preparer *preparer, SuiteState *state, Contract *contract) {
    const char *written = contract->settings->base_url;
    if (!written)
        return true;
    contract->base_path = text_of(written);
    if (written[0] != '/') {
        Url *url = ARENA_NEW(&preparer->run->arena, Url, 1);
        if (!url)
            return out_of_memory(preparer);
        if (!prepare_url(preparer, state, TEXT("base_url"), written, url))
            return false;
        contract->origin = url;
        contract->base_path = url->path;
    }
    contract->base_path = path_without_last_slashes(contract->base_path);
    return true;
}

static bool open_description(Run *run, SuiteContract *own, Buffer *error) {
    bool is_url = own->contract.settings->source.is_url;
    for (size_t index = 0; index < run->contracts.count; index++) {
        const SuiteContract *other = run->contracts.items[index];
        if (other->owns_description && strcmp(other->location, own->location) == 0) {
            own->contract.description = other->contract.description;
            return true;
        }
    }

    DocumentSettings settings = {DRAFT_2020_12, .load = is_url ? fetch_document : NULL,
                                 .context = is_url ? &own->fetcher : NULL};
    DocumentSet *set = document_set(run->runtime->documents, &settings);
    if (!set)
        return fail_out_of_memory(error);
    const DocumentNode *root = is_url ? document_open_uri(set, text_of(own->location), error)
                                      : document_open_file(set, own->location, error);
    own->contract.description = root ? description_open(root, error) : NULL;
    own->owns_description = own->contract.description != NULL;
    return own->owns_description;
}

static bool prepare_source(Preparer *preparer, SuiteContract *own) {
    Run *run = preparer->run;
    const OpenApiSettings *settings = own->contract.settings;
    if (settings->source.is_url) {
        own->fetcher = (Fetcher){run->runtime->http, &own->suite->http, &run->signals->interrupt};
        if (!prepare_url(preparer, own->suite, TEXT("source"), settings->source.location,
                         &own->fetcher.source))
            return false;
        own->location = own->fetcher.source.whole.bytes;
        return true;
    }

    own->location = settings->source.location;
    Buffer cause = {0};
    bool opened = open_description(run, own, &cause);
    if (!opened)
        fail_with(preparer->error, "the OpenAPI description of %s: %s", settings->manifest,
                  error_message(&cause));
    buffer_free(&cause);
    return opened;
}

static bool prepare_contract(Preparer *preparer, SuiteState *state, const OpenApiSettings *settings) {
    if (!settings || state->contract)
        return true;
    Run *run = preparer->run;
    SuiteContract *own = ARENA_NEW(&run->arena, SuiteContract, 1);
    atomic_size_t *allowed = ARENA_NEW(&run->arena, atomic_size_t, settings->allowances.count);
    if (!own || !allowed || !LIST_PUSH(&run->contracts, own))
        return out_of_memory(preparer);

    own->contract = (Contract){.settings = settings, .allowed = allowed};
    own->suite = state;
    state->contract = &own->contract;
    return prepare_base_url(preparer, state, &own->contract) && prepare_source(preparer, own);
}

// A parent may name a `{port}` that only its children have.
static bool can_check_hooks(SuiteState *state) {
    const OpenApiSettings *settings = state->suite->openapi;
    if (!settings || !suite_state_has_hooks(state))
        return false;
    bool names_port = strstr(settings->source.location, "{port") ||
                      (settings->base_url && strstr(settings->base_url, "{port"));
    return !names_port || nearest_placeholders(state);
}

bool contracts_prepare(Preparer *preparer) {
    Run *run = preparer->run;
    // Under --watch a state may be older than the manifest, so the tests' settings come first.
    for (size_t index = 0; index < run->plan.count; index++) {
        const PlannedTest *planned = &run->plan.tests[index];
        if (!prepare_contract(preparer, (SuiteState *)planned->suite, planned->test->suite->openapi))
            return false;
    }
    for (size_t index = 0; index < run->suites.count; index++) {
        SuiteState *state = run->suites.items[index];
        if (can_check_hooks(state) && !prepare_contract(preparer, state, state->suite->openapi))
            return false;
    }
    return true;
}

// Running

bool contracts_start(Run *run, SuiteState *state, Buffer *error) {
    SuiteContract *own = contract_of(state);
    Buffer cause = {0};
    bool is_needed = own && !own->contract.description && !state->skip_reason.bytes;
    if (!is_needed || open_description(run, own, &cause) || signals_interrupted(run->signals)) {
        buffer_free(&cause);
        return true;
    }

    StageError failure = stage_error_begin(state, STAGE_OPENAPI, true);
    Text label = ARENA_JOIN(&failure.arena, TEXT("the OpenAPI description of "), text_of(state->suite->path),
                            TEXT(": "));
    HarnessConclusion conclusion = {.message = {label, text_of(error_message(&cause))},
                                    .log = TEXT(""),
                                    .sets = &state->secrets,
                                    .set_count = 1};
    if (!harness_conclude(&conclusion, &failure))
        failure.evidence = (Evidence){.message = TEXT(OUT_OF_MEMORY)};
    buffer_add(error, failure.evidence.message);
    dispatch_stage_failed(run, &failure);
    buffer_free(&cause);
    return false;
}

void contracts_note_hook(SuiteState *state, Stage stage) {
    SuiteContract *own = contract_of(state);
    if (!own)
        return;
    Text label = ARENA_JOIN(&own->arena, text_of(stage_name(stage)), TEXT(" of "),
                            text_of(state->suite->path), TEXT(": "));
    Text warning = session_show_findings(state->session, label, &own->arena);
    if (warning.bytes)
        (void)lines_append(&own->warnings, &warning, 1, &own->arena);
}

// Reporting

// As it is written, so that it is the same in every shard, but without what may be a credential.
static Text shown_source(DescriptionSource source, Arena *arena) {
    Text written = text_of(source.location);
    if (!source.is_url)
        return written;
    Text url = text_slice(written, 0, strcspn(written.bytes, "?#"));
    Text origin = text_slice(url, 0, url.length - after_origin(url).length);
    const char *login_end = text_last_byte(origin, '@');
    if (!login_end)
        return url;
    Text scheme = text_slice(url, 0, text_find(url, TEXT("//")) + 2);
    return ARENA_JOIN(arena, scheme, text_slice(url, (size_t)(login_end + 1 - url.bytes), url.length));
}

// The calls count only for the suite that owns the description.
static void list_operations(const SuiteContract *own, ContractCoverage *coverage, Arena *arena) {
    const Description *description = own->contract.description;
    coverage->operations = ARENA_NEW(arena, OperationCoverage, description->operations.count);
    for (size_t index = 0; coverage->operations && index < description->operations.count; index++) {
        const Operation *operation = description->operations.items[index];
        Counts statuses = {ARENA_NEW(arena, Count, operation->status_count), 0};
        for (; statuses.items && statuses.count < operation->status_count; statuses.count++) {
            const DescribedStatus *status = &operation->statuses[statuses.count];
            statuses.items[statuses.count] = (Count){status->key, own->owns_description ? status->count : 0};
        }
        size_t calls = own->owns_description ? operation->calls : 0;
        if (operation->method.length > 0)
            coverage->operations[coverage->operation_count++] =
                (OperationCoverage){operation->method, operation->path, calls, statuses};
    }
}

static Counts list_allowances(const Contract *contract, Arena *arena) {
    Allowances allowances = contract->settings->allowances;
    Counts counts = {ARENA_NEW(arena, Count, allowances.count), 0};
    for (size_t index = 0; counts.items && index < allowances.count; index++) {
        Buffer entry = {0};
        buffer_add_allowance(&entry, &allowances.items[index]);
        const char *name = arena_take_buffer(arena, &entry);
        if (name)
            counts.items[counts.count++] = (Count){text_of(name), contract->allowed[index]};
    }
    return counts;
}

Coverage contracts_coverage(Run *run) {
    Coverage sum = {0};
    for (size_t index = 0; index < run->contracts.count && !run->options->dry_run; index++) {
        const SuiteContract *own = run->contracts.items[index];
        if (!own->contract.description)
            continue;
        Arena scratch = {0};
        ContractCoverage coverage = {
            .source = shown_source(own->contract.settings->source, &scratch),
            .min_coverage = own->contract.settings->min_coverage,
            .allowed = list_allowances(&own->contract, &scratch),
            .warnings = own->warnings,
        };
        list_operations(own, &coverage, &scratch);
        run->arena.failed |= scratch.failed || own->arena.failed;
        if (!run->arena.failed)
            coverage_add(&sum, &coverage, &run->arena);
        arena_free(&scratch);
    }
    return sum;
}

void contracts_free(Run *run) {
    for (size_t index = 0; index < run->contracts.count; index++) {
        SuiteContract *own = run->contracts.items[index];
        own->suite->contract = NULL;
        if (own->owns_description)
            description_close(own->contract.description);
        arena_free(&own->arena);
    }
    LIST_FREE(&run->contracts);
}
