// The one way in which foreign text enters a report: names, messages, paths and all that servers sent.
//
// Each format says how it spells the characters that are special to it. Any format may end up in a CI
// log, so each also breaks up the few sequences that CI systems obey there.
#pragma once

#include "base/buffer.h"

// Adds a replacement for the character and returns true, or returns false to let it stand. It is not
// asked about ASCII letters and digits.
typedef bool Escape(Buffer *out, uint32_t character);

// Bad UTF-8 becomes U+FFFD. `out` must hold the whole of its current line.
void buffer_add_escaped(Buffer *out, Text text, Escape *escape);

// Whether the character would act on a terminal, end a line or upset a parser. The tab does not count.
bool character_is_control(uint32_t character);

// Spells out control characters, as `\n` or `\x1b`.
bool escape_controls(Buffer *out, uint32_t character);
// That, and a backslash in each log command.
bool escape_for_terminal(Buffer *out, uint32_t character);
// For a shell command. Log commands get an empty pair of quotes instead, which leaves its meaning alone.
bool escape_for_command(Buffer *out, uint32_t character);
// For the inside of a double-quoted string, in JSON or YAML.
bool escape_for_json(Buffer *out, uint32_t character);
// For the text of an XML or HTML element. What XML 1.0 forbids becomes a space.
bool escape_for_markup(Buffer *out, uint32_t character);
// For text that is escaped later, as part of a whole.
bool escape_nothing(Buffer *out, uint32_t character);

// Walk the lines of a text, which end in LF or CRLF. A last line end starts no further line, and an empty
// text has one line. `rest->bytes` is NULL once the last line has been taken.
Text lines_start(Text text);
bool lines_next(Text *rest, Text *line);
