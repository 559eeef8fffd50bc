// A *fingerprint* sums up all that something depends on, so that --watch can tell what a change has touched.
//
// A test's goes by the stamps of its files, so saving one reruns it. A harness's and a suite's go by what the
// manifest says of them, so that adding a test to the manifest restarts nothing.
#pragma once

#include "suite/inputs.h"
#include "system/file_watch.h"

// For one catalog. When memory runs out, `failed` is set in the arena of `inputs` or of `files`.
typedef struct {
    Inputs *inputs;
    FileWatch *files;
    Digest certificates;
    Digest env_files;
    Digest dotenv_files; // those of the last that set environment variables
    Digest all_scripts;  // for a script that computes what it imports

    const Suite *latest_suite; // tests come suite by suite, and share this part
    Digest latest_suite_files;
} Fingerprints;

// Each of the inputs must be among the watched files.
Fingerprints fingerprints_begin(Inputs *inputs, FileWatch *files);

// Its id, script, hooks, modules, cases, schemas, description and manifests.
Digest fingerprint_of_test(Fingerprints *fingerprints, const Test *test);
// All that a SuiteState is made from, but for the harnesses: `before_all`, `after_all` and what they see.
Digest fingerprint_of_suite(Fingerprints *fingerprints, const Suite *suite);
// Without the files of its program, which program_files.h has.
Digest fingerprint_of_harness(const Fingerprints *fingerprints, const Suite *suite, const Harness *harness);
