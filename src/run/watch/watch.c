#include "run/watch/watch.h"

#include "base/path.h"
#include "run/run_state.h"
#include "run/watch/retirement.h"
#include "suite/discovery.h"
#include "system/keyboard.h"

#include <sys/stat.h>

// Files are looked at this often, or more seldom if that would take over a tenth of the time.
enum { PAUSE_MILLISECONDS = 50, PAUSE_TO_WORK_RATIO = 9 };

// A save is often several steps, such as emptying the file and then writing it. So a pass waits until nothing
// has changed for this long, which also outlasts a tick of the clock that stamps files.
#define QUIET_TIME (30 * NANOSECONDS_PER_MILLISECOND)
enum { MOST_QUIET_WAITS = 30 };

typedef LIST(Digest) Digests;

struct Watch {
    const RunOptions *options;
    LiveSuites live;
    FileWatch files;
    Keyboard keyboard;
    RunInput unused_input; // of a pass that had no memory for its Run

    Digests finished; // of the selected tests, as of the last pass that ran to its end; sorted
    Digests chosen;   // the same, for the pass under way
    Digest selection; // of those together; 0 if the next pass is to be made whatever it finds
};

static bool may_hold_tests(Text name, bool is_folder) {
    if (is_folder)
        return !is_skipped_directory(name);

    // Editors keep hidden lock files, such as `.#cart.snag`.
    if (name.bytes[0] == '.')
        return false;
    return text_ends_with(name, TEXT(".snag")) || text_ends_with(name, TEXT(".rhai")) ||
           text_ends_with(name, TEXT(".toml"));
}

// One that is neither a folder nor a file is a pattern, or is yet to be made.
static void add_operand(FileWatch *files, const char *operand) {
    struct stat status;
    if (stat(operand, &status) != 0)
        file_watch_add_tree(files, TEXT(""));
    else if (S_ISDIR(status.st_mode))
        file_watch_add_tree(files, text_of(operand));
    else
        file_watch_add(files, operand);
}

Watch *watch_open(Strings operands, const RunOptions *options, Buffer *error) {
    Watch *watch = calloc(1, sizeof *watch);
    if (!watch) {
        fail_out_of_memory(error);
        return NULL;
    }
    if (!live_suites_open(&watch->live, true, error)) {
        free(watch);
        return NULL;
    }

    watch->options = options;
    watch->files.filter = may_hold_tests;
    if (operands.count == 0)
        file_watch_add_tree(&watch->files, TEXT(""));
    for (size_t index = 0; index < operands.count; index++)
        add_operand(&watch->files, operands.items[index]);
    return watch;
}

static bool any_is_retiring(const LiveSuites *live) {
    for (size_t index = 0; index < live->states.count; index++)
        if (live->states.items[index]->phase == SUITE_RETIRING)
            return true;
    return false;
}

static bool retire_marked_suites(Watch *watch, Buffer *failures, Buffer *error) {
    if (!any_is_retiring(&watch->live))
        return true;
    Run *run = live_suites_add_run(&watch->live, watch->options, NULL);
    if (!run)
        return fail_out_of_memory(error);

    run->failures = failures;
    bool retired = run_retire_suites(run, error);
    live_suites_sweep(&watch->live);
    return retired;
}

int watch_close(Watch *watch, Buffer *error) {
    for (size_t index = 0; index < watch->live.states.count; index++)
        suite_state_mark_for_good(watch->live.states.items[index]);
    if (!retire_marked_suites(watch, error, error))
        live_suites_abandon(&watch->live);

    int signal_number = watch->live.signals.number;
    live_suites_close(&watch->live);
    file_watch_free(&watch->files);
    LIST_FREE(&watch->finished);
    LIST_FREE(&watch->chosen);
    free(watch);
    return signal_number;
}

bool watch_is_interrupted(const Watch *watch) {
    return signals_interrupted(&watch->live.signals);
}

void watch_add_inputs(Watch *watch, Catalog *catalog, bool was_loaded) {
    for (size_t index = 0; index < catalog->inputs.files.count; index++) {
        const Input *input = catalog->inputs.files.items[index];
        file_watch_add(&watch->files, input->path);
        if (input->kind == INPUT_MANIFEST)
            file_watch_add_tree(&watch->files, path_directory(text_of(input->path)));
    }
    if (!was_loaded) {
        watch->selection = 0;
        return;
    }

    // A manifest's patterns may lead out of its folder. A script that runs alone has none.
    for (size_t index = 0; index < catalog->tests.count; index++) {
        const Test *test = catalog->tests.items[index];
        if (!is_script_path(test->suite->path))
            file_watch_add_tree(&watch->files, path_directory(text_of(test->script)));
    }
}

// Choosing

static int compare_digests(const void *left, const void *right) {
    Digest left_digest = *(const Digest *)left;
    Digest right_digest = *(const Digest *)right;
    if (left_digest == right_digest)
        return 0;
    return left_digest < right_digest ? -1 : 1;
}

static bool has_finished(const Watch *watch, Digest fingerprint) {
    const Digests *finished = &watch->finished;
    return finished->count > 0 &&
           bsearch(&fingerprint, finished->items, finished->count, sizeof(Digest), compare_digests) != NULL;
}

// Fills in `chosen`, in the order of the tests. False when memory runs out.
static bool take_fingerprints(Watch *watch, const Tests *tests, Fingerprints *fingerprints,
                              Digest *selection) {
    watch->chosen.count = 0;
    *selection = DIGEST_EMPTY;
    for (size_t index = 0; index < tests->count; index++) {
        Digest fingerprint = fingerprint_of_test(fingerprints, tests->items[index]);
        digest_add_number(selection, fingerprint);
        if (!LIST_PUSH(&watch->chosen, fingerprint))
            return false;
    }
    return !watch->files.arena.failed && !fingerprints->inputs->arena.failed;
}

// It looks twice, since an `after_all` may ask a service to end that was meant to stay.
static bool retire_outdated_suites(Watch *watch, const Catalog *catalog, Fingerprints *fingerprints,
                                   Buffer *warnings, Buffer *error) {
    bool no_harness = watch->options->no_harness || catalog->overlay.skips_harness;
    for (int look = 0; look < 2; look++) {
        if (!mark_outdated_suites(&watch->live, &catalog->tests, fingerprints, no_harness))
            return fail_out_of_memory(error);
        if (!retire_marked_suites(watch, warnings, error))
            return false;
    }
    return true;
}

// False when memory runs out.
static bool drop_unchanged_tests(const Watch *watch, Tests *tests) {
    Table states = {0};
    bool indexed = live_suites_index(&watch->live, &states);

    size_t kept = 0;
    for (size_t index = 0; index < tests->count; index++) {
        const Test *test = tests->items[index];
        const SuiteState *state = table_get(&states, text_of(test->suite->path));
        bool suite_is_up = state && state->phase == SUITE_UP;
        if (!suite_is_up || !has_finished(watch, watch->chosen.items[index]))
            tests->items[kept++] = test;
    }
    tests->count = kept;
    table_free(&states);
    return indexed;
}

bool watch_choose(Watch *watch, Catalog *catalog, Wake wake, bool *has_news, Buffer *warnings,
                  Buffer *error) {
    Tests *tests = &catalog->tests;
    Fingerprints fingerprints = fingerprints_begin(&catalog->inputs, &watch->files);
    Digest selection = 0;
    if (!take_fingerprints(watch, tests, &fingerprints, &selection))
        return fail_out_of_memory(error);

    // Without this, a harness that wrote a file and then failed would be tried for ever.
    *has_news = wake == WAKE_FOR_ALL || selection != watch->selection;
    watch->selection = selection;
    if (!*has_news) {
        tests->count = 0;
        return true;
    }

    if (!retire_outdated_suites(watch, catalog, &fingerprints, warnings, error))
        return false;
    return wake == WAKE_FOR_ALL || drop_unchanged_tests(watch, tests) || fail_out_of_memory(error);
}

// Running

static void note_finished(Watch *watch) {
    Digests spare = watch->finished;
    watch->finished = watch->chosen;
    watch->chosen = spare;
    qsort(watch->finished.items, watch->finished.count, sizeof(Digest), compare_digests);
}

bool watch_run(Watch *watch, Catalog *catalog, const RunOptions *options, Reports *reports, RunInput input,
               Buffer *error) {
    Run *run = live_suites_add_run(&watch->live, options, reports);
    if (!run) {
        watch->unused_input = input;
        return fail_out_of_memory(error);
    }
    run->input = input;
    bool made = run_pass(run, catalog->tests.items, catalog->tests.count, error);

    Fingerprints fingerprints = fingerprints_begin(&catalog->inputs, &watch->files);
    note_fingerprints(&watch->live, run, &fingerprints);
    // Tests that never got their turn, as after --fail-fast, are still due.
    if (made && !run->stop_reason)
        note_finished(watch);
    if (reports_lost_reader(reports))
        signals_interrupt(&watch->live.signals, SIGPIPE);
    return made;
}

// Waiting

static bool look_at_programs(Watch *watch) {
    bool has_changed = notice_changed_programs(&watch->live);
    if (has_changed)
        watch->selection = 0;
    return has_changed;
}

static void wait_for_quiet(Watch *watch) {
    for (int wait = 0; wait < MOST_QUIET_WAITS; wait++) {
        file_watch_renew(&watch->files);
        deadline_sleep(&(Deadline){0}, QUIET_TIME);
        if (!look_at_programs(watch) && !file_watch_has_changed(&watch->files))
            return;
    }
}

static bool is_told_to_stop(Watch *watch) {
    Signals *signals = &watch->live.signals;
    signals_wait(signals, &signals->interrupt, 1);
    return signals_interrupted(signals);
}

Wake watch_wait(Watch *watch) {
    live_suites_sweep(&watch->live);
    run_input_release(&watch->unused_input);

    int pause = PAUSE_MILLISECONDS;
    while (!is_told_to_stop(watch)) {
        bool pressed_enter = keyboard_wait_for_enter(&watch->keyboard, pause);

        int64_t started = clock_now();
        bool has_changed = look_at_programs(watch) || file_watch_has_changed(&watch->files);
        int64_t work = (clock_now() - started) / NANOSECONDS_PER_MILLISECOND;
        if (has_changed)
            wait_for_quiet(watch);
        if ((pressed_enter || has_changed) && !is_told_to_stop(watch))
            return pressed_enter ? WAKE_FOR_ALL : WAKE_FOR_CHANGE;

        pause = (int)(PAUSE_MILLISECONDS + (work * PAUSE_TO_WORK_RATIO));
    }
    return WAKE_TO_STOP;
}
