// Opening and closing the reports of one run. The events in between are in run_events.h.
//
// The process must ignore SIGPIPE and SIGXFSZ, so that a closed pipe or a full quota is a failed write.
#pragma once

#include "report/options.h"
#include "report/run_events.h"

// The FILE of a "[FORMAT:]FILE".
const char *report_file_path(const char *value);

// Whether any report shows what a passing test printed. If none does, that need not be masked or kept.
bool reports_show_all_output(const ReportOptions *options);

// Establishes that each file can be written, and removes what an earlier run left there. NULL on failure.
Reports *reports_open(const ReportOptions *options, Buffer *error);

// Frees the reports and returns the exit code that the events and the writes amount to. If a write failed,
// the first such error is added to `error`, which is otherwise untouched. A run that never started gives
// EXIT_NOT_MADE.
MUST_USE int reports_close(Reports *reports, Buffer *error);

// For a command that fails before it opens its reports: removes the files that an earlier run left in
// their place, so that nobody takes them for this run's. Inputs are spared.
void reports_remove_stale(const ReportOptions *options);
