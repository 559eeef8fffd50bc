// Dotenv files: `NAME=value` lines, with `export`, quotes, comments, values of several lines and `${NAME}`.
#pragma once

#include "base/table.h"
#include "data/data.h"

// The values end up in the environment of processes, which systems keep small.
enum { DOTENV_SIZE_LIMIT = 1 << 20, DOTENV_ENTRY_LIMIT = 10000, DOTENV_NESTING_LIMIT = 16 };

// Makes a table of strings. `source` must be valid UTF-8 with LF line ends, as file_read_source gives it. On
// failure `error` gives the cause, which never quotes a value, and `where` its place, if it has one.
//
// `${NAME}` is looked up in the environment, and then in `values`, which holds the C strings of earlier files
// and gains those of this one. A variable that is taken from the environment becomes an entry too, so that
// the caller can tell whether it is a secret. No other thread may be running.
MUST_USE bool data_from_dotenv(Arena *arena, Text source, Table *values, Data *table, Position *where,
                               Buffer *error);
