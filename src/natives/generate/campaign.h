// A *campaign* is all that one generated test sends, for its one operation.
//
// It is made of *trials*. A trial takes one draft (contract/generate/target.h) through a whole sequence, and
// leaves the service as it found it. So trials do not depend on one another, each can be shrunk by itself,
// and the script of a finding is just the transcript of its trial. For `PATCH
// /projects/{project}/tasks/{id}`:
//
//     POST   /projects                 once: the project is kept for all the trials
//     POST   /projects/3/tasks         the trial's *subject*
//     PATCH  /projects/3/tasks/8       the draft
//     GET    /projects/3/tasks/8
//     DELETE /projects/3/tasks/8
//     GET    /projects/3/tasks/8       must not be 2xx
//
// A *thing* is something in the service whose id is known. It is the campaign's *own* if the campaign created
// it, and only those are written to. Things are kept on a stack, each above what it belongs to, and are
// deleted from the top. The campaign is a resource of the session, so that the stack outlasts a timeout.
#pragma once

#include "contract/generate/drafts.h"
#include "contract/generate/responses.h"
#include "contract/generate/safety.h"
#include "contract/generate/wire.h"
#include "natives/generate/generated.h"
#include "session/state.h"
#include "wire/message.h"

enum { THING_LIMIT = 32, STATUS_LIMIT = 600 };

// An id that an operation takes.
typedef struct {
    Text key; // as in an Aim
    struct Kind *kind;
    bool is_in_path;
    size_t index; // among the path's parameters
} Need;

typedef struct {
    Target target;
    Need *needs; // those of the path come first, the outermost first
    size_t need_count;
} Callee;

// All that the description offers for one kind of thing. An operation that may not be sent is NULL.
typedef struct Kind {
    Text path;
    const DocumentNode *id_schema; // or NULL
    Source creator;                // a POST to its collection, or a POST or a PUT to the thing's own path
    Source lister;
    Operation *reader;
    Operation *changer;
    Operation *remover;

    Data earlier_ids; // a table of those that a list showed before any was created
    int64_t greatest_earlier_id;
    bool was_created; // one of them, beyond doubt
    bool is_listed;   // that list was asked for
    bool has_list;    // and it came
    bool is_busy;     // one is being found, so its own needs must not ask for another
    int way;          // of drafting one, that last worked
    int failures;     // to create one, in a row
} Kind;

typedef struct {
    Kind *kind;
    Data path;     // an array with a value for each parameter of the kind; the last is its id
    Text property; // that held its id in a response; or empty
    bool is_own;
    bool is_certain;   // of its id, so that failing to read it is a finding
    bool has_variable; // in scripts
    bool is_gone;
    Arena arena;
} Thing;

// A finding, with what shows it.
typedef struct {
    ContractFinding finding;
    Text cause;
    bool is_of_draft; // and not of a later step
    LogEntry *entry;  // held
} Observation;

typedef struct {
    ContractFinding finding;
    LogEntry *entry;   // held
    Data other_places; // a table, whose keys are the `at` of the later findings with its habit
} KeptFinding;

typedef enum { LOGIN_OF_SUITE, LOGIN_NONE, LOGIN_WRONG } Login;

typedef struct {
    Session *session;
    GeneratedTest test;
    Description *description;
    SafetyRules rules;
    Url service;
    Text base_path;
    Chance chance; // for ids and for the requests around a draft; the drafts have another
    Arena arena;

    Callee *callee; // its own operation
    bool tests_write;
    Kind *subject; // of which each trial gets a new one; or NULL
    Kind *product; // that its operation creates; or NULL
    bool deletes_subject;
    bool has_acted; // on a thing that is kept for all the trials, which may have changed it
    Data baseline;
    LIST(Callee *) callees;
    LIST(Kind *) kinds;
    Thing things[THING_LIMIT];
    size_t thing_count;
    Buffer transcript; // a script of what made the things, and of the trial so far

    GeneratedEnd end; // nothing more is sent unless it is GENERATED_DONE
    Buffer end_message;
    bool was_cut_short; // before its last trial
    LIST(KeptFinding) findings;
    Table causes; // that need no second look
    size_t shrinking_trials;
    size_t statuses[STATUS_LIMIT]; // how often the operation gave each
    bool is_undescribed[STATUS_LIMIT];
    size_t left_behind;
} Campaign;

// campaign.c

// Does nothing if it has ended already. Always false.
PRINTF_LIKE(3) bool campaign_end(Campaign *campaign, GeneratedEnd end, const char *format, ...);
void campaign_run_out_of_memory(Campaign *campaign);

// preparation.c

// False if that ends the campaign.
MUST_USE bool campaign_prepare(Campaign *campaign);

// calls.c

// One request and what came of it. Set the first four members.
typedef struct {
    Callee *callee;
    Data draft; // as it was sent, afterwards
    Login login;
    const Thing *thing; // to aim at, whatever the draft and `values` say; or NULL

    Arena arena;
    bool was_sent;      // and answered or dropped
    int status;         // 0 if the connection was dropped
    bool drops_signing; // its login took away the suite's `digest` or `aws_sigv4`
    WireRequest wire;
    HttpResponse response;
    ContractFindings findings;
} Attempt;

// Makes the draft safe, sends it, and adds it to the transcript. This is the only way to the service.
void attempt_send(Campaign *campaign, Attempt *attempt);
void attempt_free(Attempt *attempt);
// NULL unless it is JSON, and of a success.
const Data *attempt_body(Attempt *attempt);
// The settings of a request to the service. False if that ends the campaign.
MUST_USE bool campaign_settings(Campaign *campaign, Arena *arena, HttpRequest *request,
                                HttpSettings *settings);

// kinds.c. Both give NULL for none.

// NULL too if the description has a flaw there.
Callee *campaign_callee(Campaign *campaign, Operation *operation);
Kind *campaign_kind(Campaign *campaign, Text path);

// things.c. What cannot be had is NULL.

// Creates or looks up a thing for each need that has none, except for the kind `except`.
void things_provide(Campaign *campaign, const Callee *callee, const Kind *except);
// Notes which things of the kind were there before. Call it before any is created.
void things_list(Campaign *campaign, Kind *kind);
Thing *thing_create(Campaign *campaign, Kind *kind);
// Whether the kind's list has the id now.
bool things_show_in_list(Campaign *campaign, const Kind *kind, Text id);
// Puts a thing from the attempt's response on the stack, as not the campaign's own. `body` may be NULL.
Thing *thing_push(Campaign *campaign, Kind *kind, const Attempt *attempt, const Data *body, FoundId found);
// Takes the topmost off, and sends nothing.
void thing_pop(Campaign *campaign);
// Sends the operation to the thing, unless it writes and the thing is another's. The caller frees the
// attempt.
Attempt thing_call(Campaign *campaign, const Thing *thing, Operation *operation, Manner manner);
// The same with its reader, but left out of the scripts that repeat findings.
Attempt thing_peek(Campaign *campaign, const Thing *thing);
// Deletes the things above the first `kept`. Those that the campaign's end keeps it from deleting stay.
void things_remove(Campaign *campaign, size_t kept);

// adoption.c

// What the attempt says that it created, or NULL. It is the campaign's own only if it is certainly new.
Thing *thing_adopt(Campaign *campaign, Kind *kind, Attempt *attempt);

// ids.c

// The topmost of the kind that is not gone, or NULL.
Thing *thing_find(Campaign *campaign, const Kind *kind, bool only_own);

// So that it gets those of the known things.
Data draft_without_path_ids(Arena *arena, const Callee *callee, Data draft);

// The ids for an attempt, as an Aim has them, and the same with a stand-in for each that a script has a
// variable for.
typedef struct {
    Data known;
    Data stand_ins;
} KnownIds;

KnownIds things_ids(Campaign *campaign, Attempt *attempt);

// trials.c

typedef struct {
    LIST(Observation) seen; // less those whose cause is known
    int status;             // that the draft got
    Arena arena;
} Trial;

Trial trial_run(Campaign *campaign, const Data *draft, Login login);
void trial_free(Campaign *campaign, Trial *trial);
// NULL if it did not see that.
Observation *trial_find(const Trial *trial, Text cause);
// All but its repetition and its habit.
ContractFinding copy_finding(Arena *arena, ContractFinding finding);

// pursuit.c

// Tries the draft, and shrinks and keeps what it finds. Returns the status that the draft got, or 0.
int campaign_try(Campaign *campaign, const Data *draft, Login login);
// Gives the findings to the session.
void campaign_hand_over_findings(Campaign *campaign);

// scripts.c

// What stands for the id of the thing of that index, until `transcript_add_request` puts its variable there.
Data stand_in_for_thing(Arena *arena, size_t index, const Data *id);
// `overrides` are the headers that change the suite's login.
void transcript_add_request(Campaign *campaign, Attempt *attempt, const KnownIds *ids, Headers overrides);
// After the request that created the topmost thing. `pointer` is empty if its id was in `Location`.
void transcript_add_thing(Campaign *campaign, Text pointer);
// The lines that tell how to repeat a finding of the latest request.
Text repetition_of(Campaign *campaign, Arena *arena, const Attempt *attempt, FindingKind kind);
