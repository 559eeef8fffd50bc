// The files that requests send, which are copied into `files`.
//
// The copy of a small text file has `{{NAME}}` in place of each credential, and the script fills that in. Any
// other file that holds one is copied as it is, and kept private as `.env` is.
#pragma once

#include "import/import.h"

typedef enum { FILE_AS_BYTES, FILE_AS_TEXT } FileForm;

// An expression for the content of a file that the input names, or NULL if there is no such regular file.
const char *code_of_file(Import *import, const ImportInput *input, Text path, FileForm form);
// An expression that reads a file from wherever `path_code` says, when the test runs.
const char *code_of_reading(Import *import, const char *path_code, FileForm form);
// The path by which a script finds a file that is not to be copied, such as a client's key.
const char *path_left_in_place(Import *import, Text directory, Text path);
