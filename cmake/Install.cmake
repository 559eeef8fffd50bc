# `cmake --install`, and the Debian package that `cpack` makes of the same files.

include(GNUInstallDirs)

# The binary prints its own man page and completions, so they cannot fall behind its options.
set(printed ${PROJECT_BINARY_DIR}/printed)
file(MAKE_DIRECTORY ${printed})
function(snag_install_printed name destination)
    add_custom_command(
        OUTPUT ${printed}/${name}
        COMMAND snag ${ARGN} > ${printed}/${name}
        DEPENDS snag
        COMMENT "Printing ${name}"
        VERBATIM)
    add_custom_target(print_${name} ALL DEPENDS ${printed}/${name})
    install(FILES ${printed}/${name} DESTINATION ${destination})
endfunction()

install(TARGETS snag)
snag_install_printed(snag.1 ${CMAKE_INSTALL_MANDIR}/man1 help --man)
snag_install_printed(snag ${CMAKE_INSTALL_DATADIR}/bash-completion/completions completions bash)
snag_install_printed(_snag ${CMAKE_INSTALL_DATADIR}/zsh/site-functions completions zsh)
snag_install_printed(snag.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d completions fish)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN __pycache__ EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The snag project")
set(CPACK_PACKAGE_DESCRIPTION "Suites are TOML files and tests are Rhai scripts. snag runs them in parallel,
explains each failure, and writes the reports that CI systems read.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Symbols alone would accept a libcurl that is older than any that snag is tested with.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, libcurl4 (>= 7.88)")
include(CPack)
