// Adds what the run knows of a failure to what its session knows: a hint, and what the services logged.
#pragma once

#include "run/run_state.h"
#include "run/schedule/steps.h"

// A place in the log of each service that a suite's scripts can reach: its own and its ancestors', the
// nearest suite first. Those past the limit have no mark, and their logs are not shown.
typedef struct {
    Service *service;
    TranscriptMark mark;
} ServiceMark;
typedef LIST(ServiceMark) ServiceMarks;

// The caller frees the list. If memory runs out, the rest get no mark either.
void mark_service_logs(const SuiteState *suite, ServiceMarks *marks);

// Fills in the outcome from the verdict of the steps, through session_conclude.
// False when memory runs out.
MUST_USE bool steps_conclude(const Run *run, const SuiteState *suite, const StepRunner *runner,
                             const ServiceMarks *marks, Remarks earlier_failures, Outcome *outcome);
