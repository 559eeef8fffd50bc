// Completion scripts. Each finds the command as the parser does, and then offers that command's options,
// an option's values, and commands or paths.
#pragma once

// Ending with NULL.
extern const char *const shell_names[];
