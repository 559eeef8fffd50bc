// The secrets of a request are learnt from its exchange. A request may have none, if it is refused or never
// sent, so each step is *pending* until it has been in one. A step that is freed while it is pending is
// searched then, and the others when something must be masked. A request that is sent pays only for the
// links.
#pragma once

#include "natives/http/request.h"

// False with the heap's fault set.
MUST_USE bool step_start_pending(Call *call, Request *step);
// Before its values are released.
void step_end_pending(Request *step);
// Says that the step, and each before it, has been in an exchange.
void request_note_exchanged(Request *last);
// For a header or a cookie that is refused, and so becomes no step. False with the heap's fault set.
MUST_USE bool call_learn_refused(Call *call, StepKind kind, Header header);
