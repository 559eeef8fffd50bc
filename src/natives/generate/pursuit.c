// What becomes of all that a trial saw: it is shrunk, and kept once for each cause.
#include "contract/generate/shrinking.h"
#include "natives/generate/campaign.h"

enum {
    // Each server error must be shrunk before it is known whether it is new. Past this many trials none is
    // taken to be.
    SHRINKING_TRIAL_LIMIT = 3000,
    FINDINGS_OF_KIND_LIMIT = 20,
    HABIT_PLACE_LIMIT = 200,
    HABIT_PLACES_NAMED = 12,
};

typedef struct {
    Campaign *campaign;
    Text cause;
    Trial smallest; // the latest trial that showed it
} Hunt;

static bool shows_cause(void *context, const Data *draft) {
    Hunt *hunt = context;
    hunt->campaign->shrinking_trials++;
    Trial trial = trial_run(hunt->campaign, draft, LOGIN_OF_SUITE);
    bool shows = trial_find(&trial, hunt->cause) != NULL;
    trial_free(hunt->campaign, shows ? &hunt->smallest : &trial);
    if (shows)
        hunt->smallest = trial;
    return shows;
}

// False if it was known.
static bool note_cause(Campaign *campaign, Text cause) {
    if (table_get(&campaign->causes, cause))
        return false;
    Text kept = arena_text(&campaign->arena, cause);
    if (!kept.bytes || !table_put(&campaign->causes, kept, campaign))
        campaign_run_out_of_memory(campaign);
    return true;
}

static size_t count_of_kind(const Campaign *campaign, FindingKind kind) {
    size_t count = 0;
    for (size_t index = 0; index < campaign->findings.count; index++)
        count += campaign->findings.items[index].finding.kind == kind;
    return count;
}

// Habits. A service that takes null for one property takes it for all, and that is worth saying only once.

// Empty if the finding stands for itself.
static Text habit_of(Arena *arena, const ContractFinding *finding) {
    if (finding->kind == FINDING_NULL)
        return TEXT("the service answers with nulls that the description does not admit");
    if (finding->kind != FINDING_REQUEST || !finding->noun)
        return TEXT("");

    Buffer habit = {0};
    buffer_printf(&habit, "the service accepts a %s ", finding->noun);
    if (!finding->keyword)
        buffer_add_string(&habit, "that is missing or malformed");
    else if (strcmp(finding->keyword, "null") == 0)
        buffer_add_string(&habit, "with a null that the description does not admit");
    else
        buffer_printf(&habit, "that breaks its `%s`", finding->keyword);
    return arena_take_text(arena, &habit);
}

// False if no finding with its habit has been kept.
static bool add_to_habit(Campaign *campaign, const Observation *observation) {
    Arena arena = {0};
    Text habit = habit_of(&arena, &observation->finding);
    KeptFinding *kept = NULL;
    for (size_t index = 0; habit.length > 0 && index < campaign->findings.count; index++) {
        const ContractFinding *other = &campaign->findings.items[index].finding;
        if (text_equals(other->habit, habit) && text_equals(other->operation, observation->finding.operation))
            kept = &campaign->findings.items[index];
    }
    arena_free(&arena);
    if (!kept || tree_count(&kept->other_places) == HABIT_PLACE_LIMIT)
        return kept != NULL;

    note_cause(campaign, observation->cause);
    Text at = observation->finding.at;
    if (!text_equals(at, kept->finding.at))
        kept->other_places = tree_with_member(&campaign->arena, kept->other_places,
                                              arena_text(&campaign->arena, at), &(Data){DATA_NULL});
    return true;
}

// With no `at`, one entry of `allow` accepts all the places.
static ContractFinding with_other_places(Arena *arena, const KeptFinding *kept) {
    ContractFinding finding = kept->finding;
    size_t count = tree_count(&kept->other_places);
    if (count == 0)
        return finding;

    Buffer message = {0};
    buffer_add(&message, finding.message);
    for (size_t index = 0; index < count && index < HABIT_PLACES_NAMED; index++) {
        Text at = kept->other_places.table.members[index].key;
        buffer_add_string(&message, index == 0 ? "; likewise at " : ", ");
        buffer_add(&message, at.length > 0 ? at : TEXT("(body)"));
    }
    if (count > HABIT_PLACES_NAMED)
        buffer_printf(&message, " and %zu more", count - HABIT_PLACES_NAMED);
    finding.message = arena_take_text(arena, &message);
    finding.at = TEXT("");
    return finding;
}

// Keeping

static void keep(Campaign *campaign, const Observation *observation, ContractFinding finding) {
    // The contract's own findings have been past `allow` already.
    if (finding.kind >= FINDING_SERVER_ERROR && contract_allows(campaign->session->contract, &finding))
        return;
    KeptFinding kept = {copy_finding(&campaign->arena, finding), observation->entry, {DATA_TABLE}};
    kept.finding.habit = habit_of(&campaign->arena, &finding);
    kept.finding.repetition = arena_text(&campaign->arena, finding.repetition);
    if (!campaign->arena.failed && LIST_PUSH(&campaign->findings, kept))
        log_entry_hold(kept.entry);
    else
        campaign_run_out_of_memory(campaign);
}

// Server errors all look alike, so the cause of one is where its smallest draft differs from the baseline.
static void keep_server_error(Campaign *campaign, Arena *arena, const Observation *observation,
                              const Data *draft) {
    Text places = draft_differences(arena, &campaign->baseline, draft);
    ContractFinding finding = observation->finding;
    if (places.length > 0) {
        finding.message = ARENA_JOIN(arena, finding.message, TEXT(", which depends on "), places);
        finding.at = places.bytes[0] == '('
                         ? TEXT("")
                         : arena_text(arena, text_slice(places, 0, text_find(places, TEXT(", "))));
    }
    bool is_new = note_cause(campaign, ARENA_JOIN(arena, observation->cause, places));

    // There are several ways to spoil a whole body, and those that get the same answer have one cause.
    Text answer = observation->entry->exchange.response.body;
    if (is_new && text_starts_with(places, TEXT("(")))
        is_new = note_cause(
            campaign, ARENA_JOIN(arena, observation->cause, TEXT("\n"), answer.bytes ? answer : TEXT("")));
    if (is_new)
        keep(campaign, observation, finding);
}

// Whether the draft differs from the baseline just where that of a known server error does.
static bool is_known_server_error(const Campaign *campaign, const Observation *observation,
                                  const Data *draft) {
    Arena arena = {0};
    Text places = draft_differences(&arena, &campaign->baseline, draft);
    bool is_known = table_get(&campaign->causes, ARENA_JOIN(&arena, observation->cause, places)) != NULL;
    arena_free(&arena);
    return is_known;
}

static void pursue(Campaign *campaign, const Observation *observation, const Data *draft, Login login) {
    FindingKind kind = observation->finding.kind;
    bool is_baseline = trees_are_equal(draft, &campaign->baseline);
    bool is_spent = campaign->shrinking_trials > SHRINKING_TRIAL_LIMIT;
    size_t found = count_of_kind(campaign, kind);
    if (found == FINDINGS_OF_KIND_LIMIT || (is_spent && found > 0 && kind == FINDING_SERVER_ERROR))
        return;

    // What a later step shows whatever the draft is, the test of that step's own operation reports.
    bool is_of_sequence = kind == FINDING_SERVER_ERROR || kind == FINDING_LOST ||
                          (kind == FINDING_DELETED && campaign->deletes_subject);
    if (is_baseline && !observation->is_of_draft && !is_of_sequence) {
        note_cause(campaign, observation->cause);
        return;
    }

    if (kind == FINDING_SERVER_ERROR ? is_known_server_error(campaign, observation, draft)
                                     : add_to_habit(campaign, observation))
        return;

    // A test beside this one may have been given the same id meanwhile, so these must happen twice.
    Hunt hunt = {campaign, observation->cause};
    bool needs_proof = kind == FINDING_LOST || kind == FINDING_DELETED;
    if (needs_proof && !shows_cause(&hunt, draft))
        return;

    Arena arena = {0};
    Data smallest = *draft;
    if (login == LOGIN_OF_SUITE && !is_spent)
        smallest = draft_shrink(
            &arena, &(Variation){.baseline = &campaign->baseline, .visit = shows_cause, .context = &hunt},
            *draft);
    const Observation *smaller = trial_find(&hunt.smallest, observation->cause);
    if (smaller)
        observation = smaller;

    if (kind == FINDING_SERVER_ERROR && login == LOGIN_OF_SUITE)
        keep_server_error(campaign, &arena, observation, &smallest);
    else if (note_cause(campaign, observation->cause))
        keep(campaign, observation, observation->finding);
    trial_free(campaign, &hunt.smallest);
    arena_free(&arena);
}

int campaign_try(Campaign *campaign, const Data *draft, Login login) {
    Trial trial = trial_run(campaign, draft, login);
    for (size_t index = 0; index < trial.seen.count; index++)
        pursue(campaign, &trial.seen.items[index], draft, login);
    trial_free(campaign, &trial);
    return trial.status;
}

void campaign_hand_over_findings(Campaign *campaign) {
    Session *session = campaign->session;
    // The gravest come first, since a message shows only so many.
    for (int pass = 0; pass < 2; pass++) {
        for (size_t index = 0; index < campaign->findings.count; index++) {
            const KeptFinding *kept = &campaign->findings.items[index];
            if ((kept->finding.kind >= FINDING_SERVER_ERROR) != (pass == 0))
                continue;
            ContractFinding finding = with_other_places(&campaign->arena, kept);
            session_keep_finding(session, campaign->arena.failed ? &kept->finding : &finding, kept->entry);
            exchange_log_release(&session->exchanges, kept->entry);
        }
    }
}
