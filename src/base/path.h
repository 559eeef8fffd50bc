// Paths as text. Nothing here looks at the file system.
#pragma once

#include "base/arena.h"

// "a/b" for "a/b/c.toml", "/" for "/c.toml" and "" for "c.toml".
Text path_directory(Text path);
Text path_name(Text path);
// The name without its last extension.
Text path_stem(Text path);
// "/a" for "/a//", and "" for "/".
Text path_without_last_slashes(Text path);
// Adds `directory/path`, or `path` alone if it is absolute or the directory is empty. `.` components of
// `path` are dropped; `..` stays, since it may pass through a symlink.
void buffer_add_path(Buffer *buffer, Text directory, Text path);
MUST_USE char *arena_path(Arena *arena, Text directory, Text path);
