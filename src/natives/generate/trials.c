// Taking a draft through its sequence, and judging each step.
#include "natives/generate/campaign.h"

enum { OBSERVATION_LIMIT = 100 }; // in one trial

void trial_free(Campaign *campaign, Trial *trial) {
    for (size_t index = 0; index < trial->seen.count; index++)
        exchange_log_release(&campaign->session->exchanges, trial->seen.items[index].entry);
    if (trial->arena.failed)
        campaign_run_out_of_memory(campaign);
    LIST_FREE(&trial->seen);
    arena_free(&trial->arena);
}

Observation *trial_find(const Trial *trial, Text cause) {
    for (size_t index = 0; index < trial->seen.count; index++)
        if (text_equals(trial->seen.items[index].cause, cause))
            return &trial->seen.items[index];
    return NULL;
}

// Judging one step, which must be the latest request

static Text cause_of(Arena *arena, const ContractFinding *finding) {
    Buffer cause = {0};
    buffer_add_finding_cause(&cause, finding);
    return arena_take_text(arena, &cause);
}

ContractFinding copy_finding(Arena *arena, ContractFinding finding) {
    finding.operation = arena_text(arena, finding.operation);
    finding.at = arena_text(arena, finding.at);
    finding.message = arena_text(arena, finding.message);
    finding.parameter = arena_text(arena, finding.parameter.bytes ? finding.parameter : TEXT(""));
    return finding;
}

static void observe(Campaign *campaign, Trial *trial, const Attempt *attempt, ContractFinding finding) {
    Text cause = cause_of(&trial->arena, &finding);
    if (table_get(&campaign->causes, cause) || trial_find(trial, cause) ||
        trial->seen.count == OBSERVATION_LIMIT)
        return;
    Observation observation = {copy_finding(&trial->arena, finding), cause, !attempt->thing};
    observation.finding.repetition = repetition_of(campaign, &trial->arena, attempt, finding.kind);
    observation.entry = campaign->session->exchanges.newest;
    if (!trial->arena.failed && LIST_PUSH(&trial->seen, observation))
        log_entry_hold(observation.entry);
    else
        trial->arena.failed = true;
}

static void observe_own(Campaign *campaign, Trial *trial, const Attempt *attempt, FindingKind kind,
                        const Operation *blamed, const char *message) {
    if (message)
        observe(campaign, trial, attempt, (ContractFinding){kind, blamed->name, TEXT(""), text_of(message)});
}

static void judge(Campaign *campaign, Trial *trial, const Attempt *attempt) {
    if (!attempt->was_sent)
        return;
    const Operation *operation = attempt->callee->target.operation;
    int status = attempt->status;
    if (status == 0 || status >= 500) {
        const char *message = status ? arena_printf(&trial->arena, "the service answered %d", status)
                                     : "the service dropped the connection";
        observe_own(campaign, trial, attempt, FINDING_SERVER_ERROR, operation, message);
        return;
    }
    if (attempt->login != LOGIN_OF_SUITE && status_is_success(status)) {
        const char *login = attempt->login == LOGIN_NONE ? "none" : "wrong ones";
        observe_own(campaign, trial, attempt, FINDING_AUTH, operation,
                    arena_printf(&trial->arena, "it needs credentials, and answered %d to a request with %s",
                                 status, login));
        return;
    }

    for (size_t index = 0; index < attempt->findings.list.count; index++) {
        ContractFinding finding = attempt->findings.list.items[index];
        // To refuse a missing or wrong login is right, whether or not the description says how.
        if (finding.kind == FINDING_STATUS && status / 100 == 4)
            campaign->is_undescribed[status] |= !attempt->thing && attempt->login == LOGIN_OF_SUITE;
        else
            observe(campaign, trial, attempt, finding);
    }
}

// The sequence

// Returns the status, or 0.
static int step(Campaign *campaign, Trial *trial, const Thing *thing, Operation *operation) {
    Attempt attempt = thing_call(campaign, thing, operation, MANNER_PLAIN);
    judge(campaign, trial, &attempt);
    attempt_free(&attempt);
    return attempt.status;
}

static void read_created(Campaign *campaign, Trial *trial, const Thing *thing) {
    Attempt read = thing_call(campaign, thing, thing->kind->reader, MANNER_PLAIN);
    bool is_absent = read.status == 404 || read.status == 410;
    campaign->left_behind += !thing->is_own && thing->kind->remover && status_is_success(read.status);
    if (thing->is_certain && is_absent)
        observe_own(campaign, trial, &read, FINDING_LOST, campaign->callee->target.operation,
                    arena_printf(&trial->arena, "what it created cannot be read: %s answered %d",
                                 thing->kind->reader->name.bytes, read.status));
    judge(campaign, trial, &read);
    attempt_free(&read);
}

// After a DELETE of the thing with that status. A 202 promises only to do it later.
static void read_deleted(Campaign *campaign, Trial *trial, Thing *thing, int status) {
    thing->is_gone = status_is_success(status);
    if (!thing->is_gone || status == 202)
        return;
    Attempt read = thing_call(campaign, thing, thing->kind->reader, MANNER_PLAIN);
    if (status_is_success(read.status))
        observe_own(campaign, trial, &read, FINDING_DELETED, thing->kind->remover,
                    arena_printf(&trial->arena, "what it deleted can still be read: %s answered %d",
                                 thing->kind->reader->name.bytes, read.status));
    else
        judge(campaign, trial, &read);
    attempt_free(&read);
}

static void delete_and_read(Campaign *campaign, Trial *trial, Thing *thing) {
    read_deleted(campaign, trial, thing, step(campaign, trial, thing, thing->kind->remover));
}

static bool went_to(const Attempt *attempt, const Thing *thing) {
    const Target *target = &attempt->callee->target;
    for (size_t index = 0; index < thing->path.array.count; index++)
        if (!trees_are_equal(data_member(&attempt->draft, target->inputs[index].key),
                             &thing->path.array.items[index]))
            return false;
    return true;
}

static void follow_up(Campaign *campaign, Trial *trial, Attempt *attempt, Thing *subject) {
    if (subject && went_to(attempt, subject)) {
        if (campaign->deletes_subject) {
            read_deleted(campaign, trial, subject, attempt->status);
        } else {
            step(campaign, trial, subject, subject->kind->reader);
            delete_and_read(campaign, trial, subject);
        }
        return;
    }
    // A service that pays no heed to the outer ids has deleted the subject. Its id may be another's by now.
    const Target *target = &campaign->callee->target;
    if (subject && campaign->deletes_subject) {
        size_t last = subject->path.array.count - 1;
        subject->is_gone = trees_are_equal(data_member(&attempt->draft, target->inputs[last].key),
                                           &subject->path.array.items[last]);
    }

    Thing *product = campaign->product ? thing_adopt(campaign, campaign->product, attempt) : NULL;
    if (product)
        read_created(campaign, trial, product);
    if (product && product->is_own)
        delete_and_read(campaign, trial, product);
}

Trial trial_run(Campaign *campaign, const Data *draft, Login login) {
    Trial trial = {0};
    size_t kept = campaign->thing_count;
    size_t transcript_length = campaign->transcript.length;
    Thing *subject = campaign->subject ? thing_create(campaign, campaign->subject) : NULL;
    // What is wrong with the change itself, the test of its own operation reports.
    if (subject && data_member(draft, DRAFT_CHANGED)) {
        Attempt change = thing_call(campaign, subject, subject->kind->changer, MANNER_FULL);
        attempt_free(&change);
    }

    Attempt attempt = {campaign->callee, *draft, login};
    attempt_send(campaign, &attempt);
    trial.status = attempt.status;
    judge(campaign, &trial, &attempt);
    if (attempt.was_sent && login == LOGIN_OF_SUITE && attempt.status < STATUS_LIMIT)
        campaign->statuses[attempt.status]++;
    if (status_is_success(attempt.status))
        follow_up(campaign, &trial, &attempt, subject);
    attempt_free(&attempt);

    things_remove(campaign, kept);

    // What a later trial finds may depend on the first action, so that stays in their scripts.
    bool is_action = campaign->tests_write && !campaign->subject && !campaign->product && kept > 0;
    if (is_action && status_is_success(trial.status) && !campaign->has_acted)
        campaign->has_acted = true;
    else
        buffer_truncate(&campaign->transcript, transcript_length);
    return trial;
}
