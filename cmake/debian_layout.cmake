# Run by CPack on the staged files, where Debian's places differ from the usual ones.
set(share ${CPACK_TEMPORARY_DIRECTORY}/program/usr/share)
if(EXISTS ${share}/man)
  file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
  execute_process(COMMAND gzip -9n ${share}/man/man1/pinhole.1 COMMAND_ERROR_IS_FATAL ANY)
endif()
