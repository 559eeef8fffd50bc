// A campaign from its beginning to its end: the order of the trials, and what is said of them.
#include "natives/generate/campaign.h"

enum { BASELINE_TRIES = 6, COMPANY_LIMIT = 100 };

static void close_campaign(void *state) {
    Campaign *campaign = state;
    while (campaign->thing_count > 0)
        thing_pop(campaign);
    LIST_FREE(&campaign->callees);
    LIST_FREE(&campaign->kinds);
    LIST_FREE(&campaign->findings);
    table_free(&campaign->causes);
    table_free(&campaign->rules.path_names);
    buffer_free(&campaign->transcript);
    buffer_free(&campaign->end_message);
    arena_free(&campaign->arena);
}

static const ResourceKind campaign_resource = {.size = sizeof(Campaign), .close = close_campaign};

bool campaign_end(Campaign *campaign, GeneratedEnd end, const char *format, ...) {
    if (campaign->end != GENERATED_DONE)
        return false;
    campaign->end = end;
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&campaign->end_message, format, arguments);
    va_end(arguments);
    return false;
}

void campaign_run_out_of_memory(Campaign *campaign) {
    if (campaign->end == GENERATED_DONE)
        fail_out_of_memory(&campaign->end_message);
    campaign->end = GENERATED_FAILED;
}

// The trials

static void warn(Verdict *verdict, Buffer *message) {
    verdict_warn(verdict, (Remark){TEXT(""), text_of(error_message(message))});
    buffer_free(message);
}

static bool make_baseline(Campaign *campaign, Chance *chance, Verdict *verdict) {
    const Target *target = &campaign->callee->target;
    Text unmade = {0};
    if (!draft_make(&(Maker){&campaign->arena, chance}, target, &campaign->baseline, &unmade))
        return campaign_end(campaign, GENERATED_SKIPPED,
                            "no value was found that fits the schema of %.*s, which is required",
                            TEXT_ARGUMENTS(unmade));

    Data full;
    if (draft_make(&(Maker){&campaign->arena, chance, MANNER_FULL}, target, &full, &unmade) && unmade.bytes) {
        Buffer message = {0};
        buffer_printf(&message, "no value was found that fits the schema of %s, so it was left out",
                      unmade.bytes);
        warn(verdict, &message);
    }
    return true;
}

// A change says little if the request is refused anyway, and a service often needs more than it describes.
static void settle_baseline(Campaign *campaign, Chance chance) {
    int status = campaign_try(campaign, &campaign->baseline, LOGIN_OF_SUITE);
    for (int tries = 0; tries < BASELINE_TRIES && (status == 400 || status == 422); tries++) {
        Maker maker = {&campaign->arena, &chance, tries == 0 ? MANNER_FULL : MANNER_RANDOM};
        Data draft;
        Text unmade;
        if (!draft_make(&maker, &campaign->callee->target, &draft, &unmade))
            return;
        if (status_is_success(campaign_try(campaign, &draft, LOGIN_OF_SUITE))) {
            campaign->baseline = draft;
            return;
        }
    }
}

// An action such as `POST /orders/{id}/cancel` works once on each thing, so each trial needs a new one.
static void take_subject_if_action_is_spent(Campaign *campaign) {
    const Callee *callee = campaign->callee;
    Kind *innermost = NULL;
    for (size_t index = 0; index < callee->need_count; index++)
        if (callee->needs[index].is_in_path)
            innermost = callee->needs[index].kind;
    const Thing *thing = campaign->has_acted && innermost ? thing_find(campaign, innermost, true) : NULL;
    if (!thing || !innermost->remover ||
        status_is_success(campaign_try(campaign, &campaign->baseline, LOGIN_OF_SUITE)))
        return;

    // An action that moves the thing out of reach would leave one behind in every trial.
    Attempt read = thing_peek(campaign, thing);
    if (status_is_success(read.status))
        campaign->subject = innermost;
    attempt_free(&read);
}

static bool goes_on(Campaign *campaign) {
    if (deadline_check(&vm_heap(campaign->session->vm)->deadline) != STOP_NONE &&
        campaign->end == GENERATED_DONE)
        campaign->end = GENERATED_STOPPED;
    return campaign->end == GENERATED_DONE;
}

static bool try_draft(void *context, const Data *draft) {
    campaign_try(context, draft, LOGIN_OF_SUITE);
    return goes_on(context);
}

// A service may look at one parameter only beside another, as at a page beside a search. So the boundaries
// are sent again, in the company of all the optional parameters that it accepts together.
static bool try_boundaries_in_company(Campaign *campaign, Variation variation) {
    Arena arena = {0};
    Data full;
    Text unmade;
    bool has_full =
        draft_make(&(Maker){&arena, variation.chance, MANNER_FULL}, variation.target, &full, &unmade);

    Data accepted = campaign->baseline;
    for (size_t index = 0; has_full && index < full.table.count && index < COMPANY_LIMIT; index++) {
        const DataMember *part = &full.table.members[index];
        if (data_member(&accepted, part->key))
            continue;
        Data wider = tree_with_member(&arena, accepted, part->key, &part->value);
        if (status_is_success(campaign_try(campaign, &wider, LOGIN_OF_SUITE)))
            accepted = wider;
    }

    variation.baseline = &accepted;
    bool is_wider = accepted.table.count > campaign->baseline.table.count;
    bool is_done = !arena.failed && (!is_wider || drafts_at_boundaries(&variation));
    arena_free(&arena);
    return is_done;
}

static void provide_things(Campaign *campaign) {
    things_provide(campaign, campaign->callee, campaign->subject ? campaign->subject : campaign->product);
    const Callee *creator =
        campaign->subject ? campaign_callee(campaign, campaign->subject->creator.operation) : NULL;
    if (creator)
        things_provide(campaign, creator, campaign->subject);
    if (campaign->product)
        things_list(campaign, campaign->product);
}

static void run_trials(Campaign *campaign, Verdict *verdict) {
    const Target *target = &campaign->callee->target;
    Chance chance = chance_for(campaign->test.seed, campaign->test.operation);
    campaign->chance = (Chance){chance_next(&chance)};
    if (!make_baseline(campaign, &chance, verdict))
        return;
    provide_things(campaign);
    settle_baseline(campaign, (Chance){chance_next(&chance)});
    take_subject_if_action_is_spent(campaign);

    Variation variation = {target, &campaign->baseline, &chance, try_draft, campaign, campaign->rules.fixed};
    if (!drafts_from_examples(&variation) || !drafts_at_boundaries(&variation))
        campaign_end(campaign, GENERATED_FAILED, OUT_OF_MEMORY);
    // Not for a write, where each trial is a whole sequence of requests.
    if (!campaign->tests_write && target->input_count > 1 && !try_boundaries_in_company(campaign, variation))
        campaign_end(campaign, GENERATED_FAILED, OUT_OF_MEMORY);
    if (target_needs_credentials(target)) {
        campaign_try(campaign, &campaign->baseline, LOGIN_NONE);
        bool takes_anybody = false;
        for (size_t index = 0; index < campaign->findings.count; index++)
            takes_anybody |= campaign->findings.items[index].finding.kind == FINDING_AUTH;
        if (!takes_anybody)
            campaign_try(campaign, &campaign->baseline, LOGIN_WRONG);
    }

    for (int64_t count = 0; count < campaign->test.settings->requests && goes_on(campaign); count++) {
        Arena arena = {0};
        Data draft = draft_at_random(&arena, &chance, target, &campaign->baseline);
        if (arena.failed)
            campaign_run_out_of_memory(campaign);
        campaign_try(campaign, &draft, LOGIN_OF_SUITE);
        arena_free(&arena);
    }
}

// Concluding

static void warn_of_statuses(Campaign *campaign, Verdict *verdict) {
    Buffer answers = {0};
    Buffer undescribed = {0};
    bool has_succeeded = false;
    for (int status = 1; status < STATUS_LIMIT; status++) {
        has_succeeded |= status_is_success(status) && campaign->statuses[status] > 0;
        if (campaign->statuses[status] > 0)
            buffer_printf(&answers, "%s%d", answers.length ? ", " : "", status);
        if (campaign->is_undescribed[status])
            buffer_printf(&undescribed, "%s%d",
                          undescribed.length
                              ? ", "
                              : "the description lacks these statuses, with which it refused requests: ",
                          status);
    }
    if (undescribed.length > 0)
        warn(verdict, &undescribed);

    if (answers.length == 0 && campaign->statuses[0] == 0) {
        campaign_end(campaign, GENERATED_SKIPPED,
                     "no request could be made that is sure to reach this operation, and to spare what is in "
                     "the service; give its ids in `values`");
    } else if (!has_succeeded) {
        Buffer message = {0};
        buffer_printf(&message,
                      "it never answered 2xx, only %s, so it was not really tested; %sgive it what it needs "
                      "in `values`",
                      answers.length ? buffer_string(&answers) : "nothing",
                      campaign->statuses[401] > 0 ? "sign in with `http_defaults` in `before_all`, or " : "");
        warn(verdict, &message);
    }
    buffer_free(&answers);
    buffer_free(&undescribed);
}

static GeneratedEnd take_end(Campaign *campaign, Buffer *message) {
    GeneratedEnd end = campaign->end;
    buffer_add_string(message, error_message(&campaign->end_message));
    buffer_clear(&campaign->end_message);
    campaign->end = GENERATED_DONE;
    return end;
}

GeneratedEnd generated_run(Session *session, const GeneratedTest *test, Verdict *verdict, Buffer *message) {
    Campaign *campaign = session_resource(session, &campaign_resource);
    if (!campaign) {
        fail_out_of_memory(message);
        return GENERATED_FAILED;
    }
    campaign->session = session;
    campaign->test = *test;
    if (campaign_prepare(campaign))
        run_trials(campaign, verdict);
    campaign->was_cut_short = campaign->end != GENERATED_DONE;
    if (!campaign->was_cut_short)
        warn_of_statuses(campaign, verdict);
    campaign_hand_over_findings(campaign);

    // The request that brought the service down says more than the one that found it gone.
    if (campaign->end == GENERATED_FAILED && campaign->findings.count > 0) {
        warn(verdict, &campaign->end_message);
        campaign->end = GENERATED_DONE;
    }
    return take_end(campaign, message);
}

GeneratedEnd generated_clean_up(Session *session, Verdict *verdict, Buffer *message) {
    Campaign *campaign = session_resource(session, &campaign_resource);
    if (!campaign) {
        fail_out_of_memory(message);
        return GENERATED_FAILED;
    }
    things_remove(campaign, 0);
    // Beside a finding's own exchange, the latest of all the others tell nothing.
    if (campaign->findings.count > 0 && campaign->end == GENERATED_DONE && !campaign->was_cut_short)
        exchange_log_trim(&session->exchanges, 0);
    if (campaign->end == GENERATED_FAILED) {
        campaign->left_behind += campaign->thing_count;
        campaign->end = GENERATED_DONE;
    }
    if (campaign->left_behind > 0) {
        Buffer warning = {0};
        buffer_printf(&warning, "it may have left behind %zu of the things that it created",
                      campaign->left_behind);
        warn(verdict, &warning);
    }
    return take_end(campaign, message);
}
