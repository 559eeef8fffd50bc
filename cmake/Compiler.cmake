# Language levels, warnings, and what each kind of build adds to them.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Homebrew has only the newest libraries, and something that one of them deprecates must not stop a user's build.
if(NOT CMAKE_HOST_APPLE)
    set(CMAKE_COMPILE_WARNING_AS_ERROR ${SNAG_WERROR})
endif()

add_compile_definitions(_GNU_SOURCE)
add_compile_options(
    -Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wno-missing-field-initializers
    "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
    "$<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>")

if(CMAKE_BUILD_TYPE STREQUAL "Release")
    include(CheckIPOSupported)
    check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION)

    include(CheckPIESupported)
    check_pie_supported()
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    add_compile_options(-fstack-protector-strong -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2)
    # See value_read in src/lang/value/value.h.
    add_compile_options(-fno-tree-slp-vectorize)
    if(NOT APPLE)
        add_compile_options(-fstack-clash-protection)
        add_link_options(LINKER:-z,relro LINKER:-z,now LINKER:-z,noexecstack LINKER:--as-needed)
    endif()
endif()

if(SNAG_SANITIZE)
    add_compile_options(-fsanitize=${SNAG_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${SNAG_SANITIZE})
    # With GCC's shared runtimes UBSan ignores log_path, which is where the tests look for reports.
    add_link_options("$<$<C_COMPILER_ID:GNU>:-static-libasan;-static-libubsan>")
elseif(NOT APPLE)
    # The TOML adapter uses little of the C++ runtime, and loading all of it would slow every start.
    add_link_options(-static-libstdc++ -static-libgcc)
endif()

if(SNAG_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
endif()

if(SNAG_COVERAGE)
    add_compile_options(--coverage -fprofile-update=atomic)
    add_link_options(--coverage)
endif()

# Paths are hashed relative to the checkout, so that several checkouts share one cache. gcov needs
# the true paths.
find_program(CCACHE ccache)
if(CCACHE AND NOT SNAG_COVERAGE)
    set(CMAKE_C_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CCACHE})
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_C_COMPILER_LAUNCHER})
endif()
