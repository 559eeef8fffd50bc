// Imports the input with one reader. It must be refused with a reason, or give scripts that parse, since a
// name or a value that turned into code would seldom do so.
#pragma once

#include "base/utf8.h"
#include "import/sweep.h"
#include "lang/syntax/ast.h"

#include <stdio.h>

static void check_script(Text script) {
    Tree tree = {0};
    SyntaxError error = {0};
    if (utf8_valid_length(script) < script.length || !tree_parse(&tree, script, false, &error)) {
        (void)fprintf(stderr, "%s in:\n%s", buffer_string(&error.message), script.bytes);
        abort();
    }
    tree_free(&tree);
    buffer_free(&error.message);
}

static void check_import(ImportRead *read, Text text) {
    if (utf8_valid_length(text) < text.length)
        return;
    Import import = {0};
    Buffer error = {0};
    ImportInput input = {"input", TEXT("/nonexistent"), TEXT("input"), arena_text(&import.arena, text)};
    bool ok = read(&import, &input, 1, &error);
    if (ok == (error.length > 0))
        abort();
    import_sweep(&import);
    for (size_t index = 0; ok && index < import.files.count; index++)
        if (import.files.items[index].is_test)
            check_script(import.files.items[index].content);
    buffer_free(&error);
    import_free(&import);
}
