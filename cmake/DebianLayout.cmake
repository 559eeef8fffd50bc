# Run by cpack on the staged files: moves the two that Debian keeps differently from other systems.

set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
execute_process(COMMAND gzip -9 --no-name ${share}/man/man1/snag.1 COMMAND_ERROR_IS_FATAL ANY)
