# snag_embed(TARGET FILE...) lets TARGET's sources hold files from src/ as byte arrays:
#
#     static const unsigned char style[] = {
#     #include "embedded/report/html/page.css.inc"
#     };
#
# No terminator is added. Every byte is followed by a comma, so a 0 may come after the #include.

if(CMAKE_SCRIPT_MODE_FILE)
    file(READ ${INPUT} bytes HEX)
    string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
    file(WRITE ${OUTPUT} "${bytes}\n")
    return()
endif()

function(snag_embed target)
    set(root ${PROJECT_BINARY_DIR}/generated)
    set(outputs)
    foreach(input IN LISTS ARGN)
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR}/src ${input})
        set(output ${root}/embedded/${name}.inc)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${CMAKE_COMMAND} -DINPUT=${input} -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            DEPENDS ${input} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
            COMMENT "Embedding ${name}"
            VERBATIM)
        list(APPEND outputs ${output})
    endforeach()
    # A target of its own, so that clang-tidy can have the files without a whole build.
    add_custom_target(embedded DEPENDS ${outputs})
    add_dependencies(${target} embedded)
    target_include_directories(${target} PUBLIC ${root})
endfunction()
