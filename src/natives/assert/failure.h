// Wording a failed assertion. A message holds real values, and each cut in one is remembered for masking.
#pragma once

#include "lang/lang.h"
#include "secrets/spans.h"

// The call's buffer, holding "assertion failed: ". Pass it to vm_throw_buffer.
Buffer *failure_start(Call *call);

// Adds the value as `debug` shows it, or the start of that if it is long.
MUST_USE bool failure_add_value(Call *call, Value value, Buffer *out);
// Adds "expected E, got A". Of long values it shows the stretch where they first differ. The spans tell where
// in `out` E and A are.
MUST_USE bool failure_add_both(Call *call, Value actual, Value expected, Buffer *out, Span *shown_actual,
                               Span *shown_expected);
// Says that the message shows a value of this name; with NULL bytes, of the first argument. If that is
// sensitive the value is masked, even a plain word or one that was only expected.
MUST_USE bool failure_note_credential(Call *call, Text name, Value value);
// Adds the part of the text inside `shown`, with an ellipsis at each end that was cut.
void failure_add_excerpt(Call *call, Text text, Span shown, Buffer *out);
// Adds the first `characters` of the text. If there are more it adds an ellipsis, and returns true.
bool failure_add_start(Call *call, Text text, size_t characters, Buffer *out);
