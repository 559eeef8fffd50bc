// Each pattern in turn takes a free item that fits it. If there is none, it looks for a *rival*: a pattern
// that holds such an item and can move on to a free one, or that has a rival of its own which can.
//
//     items     "a", 7
//     patterns  anything(), of_type("string")
//
// Here `anything()` takes "a". The second pattern finds only 7 free, so its rival moves on to that.
//
// Three things keep this from comparing every pair. A pattern looks only at its *run* of candidates
// (candidates.h). Patterns that are twins (twins.h) form one *group*, so what one has learnt holds for all.
// And an item never becomes free again, so a group goes through its run for free items only once.
#include "natives/assert/pairing.h"

#include "natives/assert/candidates.h"
#include "natives/assert/twins.h"

// The numbers are places in the group's run.
typedef struct {
    // It has looked for a free item from `earliest` up to `end`, going outward from `middle`.
    size_t earliest;
    size_t middle;
    size_t end;
    bool has_begun;

    size_t next_rival; // where its last look for a rival stopped
    bool is_reached;   // by the current search for a rival, or by one that failed
} Group;

typedef struct {
    Pairing *pairing;
    Candidates candidates;
    uint32_t *first_twin; // for each pattern
    Group *groups;        // at the index of their first pattern
    uint32_t *latest;     // at the start of each run, the place in it that was last taken, or UNPAIRED
    uint32_t *reached_by; // for each item, the pattern through which the current search came to it
    uint32_t *queue;      // a pattern of each group that the current search has reached
    size_t queued;
} Solver;

static size_t answer_size(const Pairing *pairing) {
    return ((size_t)pairing->patterns->count + pairing->items->count + 1) * sizeof(uint32_t);
}

void pairing_free(Pairing *pairing) {
    if (pairing->item_of)
        heap_free(pairing->heap, pairing->item_of, answer_size(pairing));
}

static Group *group_of(const Solver *solver, uint32_t pattern) {
    return &solver->groups[solver->first_twin[pattern]];
}

static uint32_t item_at(const Solver *solver, CandidateRun run, size_t place) {
    return solver->candidates.list.items[run.start + place].item;
}

static bool ask(const Pairing *pairing, uint32_t pattern, uint32_t item, bool *fits) {
    return pairing->fits(pairing->context, pairing->patterns->items[pattern], pairing->items->items[item],
                         fits);
}

// Gives the free item to the pattern that reached it, whose former item goes to the one before, and so on.
static void reassign(const Solver *solver, uint32_t item) {
    Pairing *pairing = solver->pairing;
    while (item != UNPAIRED) {
        uint32_t pattern = solver->reached_by[item];
        uint32_t former = pairing->item_of[pattern];
        pairing->item_of[pattern] = item;
        pairing->pattern_of[item] = pattern;
        item = former;
    }
}

// A group begins at the place that was last taken, or at first at its pattern's own, so that in the same or
// the reverse order each pattern finds its item at once.
static void begin_group(const Solver *solver, uint32_t pattern, CandidateRun run) {
    size_t middle = solver->latest[run.start];
    if (middle == UNPAIRED)
        middle = pattern % run.count;
    Group *group = group_of(solver, pattern);
    group->earliest = middle;
    group->middle = middle;
    group->end = middle;
    group->has_begun = true;
}

// The nearest place to the middle that the group has not looked at. There must be one.
static size_t next_place(Group *group, CandidateRun run) {
    bool later_is_nearer = group->end - group->middle <= group->middle - group->earliest + 1;
    if (group->end < run.count && (later_is_nearer || group->earliest == 0))
        return group->end++;
    return --group->earliest;
}

static bool take_free_item(Solver *solver, uint32_t pattern, bool *taken) {
    Pairing *pairing = solver->pairing;
    CandidateRun run = solver->candidates.runs[pattern];
    Group *group = group_of(solver, pattern);
    if (!group->has_begun && run.count > 0)
        begin_group(solver, pattern, run);

    while (!*taken && group->end - group->earliest < run.count) {
        size_t place = next_place(group, run);
        uint32_t item = item_at(solver, run, place);
        if (!heap_charge(pairing->heap, 1))
            return false;
        if (pairing->pattern_of[item] == UNPAIRED && !ask(pairing, pattern, item, taken))
            return false;
        if (*taken) {
            solver->latest[run.start] = (uint32_t)place;
            solver->reached_by[item] = pattern;
            reassign(solver, item);
        }
    }
    return true;
}

static void reach(Solver *solver, uint32_t pattern) {
    group_of(solver, pattern)->is_reached = true;
    solver->queue[solver->queued++] = pattern;
}

// Reaches the patterns that hold an item which this one would accept, until one of them can move on.
static bool ask_rivals(Solver *solver, uint32_t pattern, bool *taken) {
    Pairing *pairing = solver->pairing;
    CandidateRun run = solver->candidates.runs[pattern];
    Group *group = group_of(solver, pattern);
    for (size_t turn = 0; turn < run.count && !*taken; turn++) {
        uint32_t item = item_at(solver, run, group->next_rival);
        group->next_rival = (group->next_rival + 1) % run.count;
        uint32_t rival = pairing->pattern_of[item];
        if (!heap_charge(pairing->heap, 1))
            return false;
        if (rival == UNPAIRED || group_of(solver, rival)->is_reached)
            continue;

        bool fits = false;
        if (!ask(pairing, pattern, item, &fits))
            return false;
        if (!fits)
            continue;
        solver->reached_by[item] = pattern;
        reach(solver, rival);
        if (!take_free_item(solver, rival, taken))
            return false;
    }
    return true;
}

// Searches breadth first. What a search has reached in vain stays marked, since no later one can find a way
// on from there.
static bool make_room_for(Solver *solver, uint32_t pattern) {
    if (group_of(solver, pattern)->is_reached)
        return true;
    solver->queued = 0;
    reach(solver, pattern);

    bool taken = false;
    for (size_t next = 0; next < solver->queued && !taken; next++)
        if (!ask_rivals(solver, solver->queue[next], &taken))
            return false;

    for (size_t index = 0; taken && index < solver->queued; index++)
        group_of(solver, solver->queue[index])->is_reached = false;
    return true;
}

static uint32_t *new_indexes(Arena *arena, size_t count) {
    uint32_t *indexes = ARENA_NEW(arena, uint32_t, count);
    for (size_t index = 0; indexes && index < count; index++)
        indexes[index] = UNPAIRED;
    return indexes;
}

static bool solve(Solver *solver, Arena *arena) {
    Pairing *pairing = solver->pairing;
    uint32_t pattern_count = pairing->patterns->count;
    if (!candidates_find(&solver->candidates, pairing->heap, pairing->patterns, pairing->items))
        return false;
    solver->first_twin = new_indexes(arena, pattern_count);
    solver->groups = ARENA_NEW(arena, Group, pattern_count);
    solver->latest = new_indexes(arena, solver->candidates.list.count);
    solver->reached_by = new_indexes(arena, pairing->items->count);
    solver->queue = new_indexes(arena, pattern_count);
    if (arena->failed)
        return heap_fail(pairing->heap, FAULT_MEMORY);
    if (!twins_find(pairing->heap, pairing->patterns, solver->candidates.runs, solver->first_twin))
        return false;

    for (uint32_t pattern = 0; pattern < pattern_count; pattern++) {
        bool taken = false;
        if (!take_free_item(solver, pattern, &taken) || (!taken && !make_room_for(solver, pattern)))
            return false;
    }
    return true;
}

bool pairing_solve(Pairing *pairing) {
    pairing->item_of = heap_allocate(pairing->heap, answer_size(pairing));
    if (!pairing->item_of)
        return false;
    memset(pairing->item_of, 0xFF, answer_size(pairing));
    pairing->pattern_of = pairing->item_of + pairing->patterns->count;

    Solver solver = {pairing};
    Arena arena = {0};
    bool solved = solve(&solver, &arena);
    candidates_free(&solver.candidates);
    arena_free(&arena);
    return solved;
}
