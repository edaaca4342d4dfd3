# reheat_embed_javascript(PROGRAM PATTERN... [GENERATED PATH...]) builds JavaScript files into a
# program. A generated file is at its path in the build folder, as the others are in the source.
#
# Bytecode loads several times faster than source, but making it means running the engine. A cross
# build cannot, so it embeds the source.
function(reheat_embed_javascript program)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" GENERATED)
    reheat_glob_sources(paths ${arg_UNPARSED_ARGUMENTS})
    set(as_bytecode false)
    if(NOT CMAKE_CROSSCOMPILING)
        set(as_bytecode true)
        add_executable(reheat-precompile embed/precompile.c embed/wrapper.c)
        target_link_libraries(reheat-precompile PRIVATE reheat-host)
        set_target_properties(reheat-precompile PROPERTIES
            RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    endif()

    foreach(path IN LISTS paths arg_GENERATED)
        string(MAKE_C_IDENTIFIER "${path}" label)
        set(root "${CMAKE_CURRENT_SOURCE_DIR}")
        if(path IN_LIST arg_GENERATED)
            set(root "${CMAKE_CURRENT_BINARY_DIR}")
        endif()
        set(content "${root}/${path}")
        if(as_bytecode)
            set(content "${CMAKE_CURRENT_BINARY_DIR}/${label}.bytecode")
            add_custom_command(OUTPUT "${content}"
                COMMAND reheat-precompile "${path}" "${content}"
                DEPENDS reheat-precompile "${root}/${path}"
                WORKING_DIRECTORY "${root}"
                VERBATIM)
        endif()
        list(APPEND contents "${content}")
        string(APPEND definitions "EMBED(${label}, \"${content}\");\n")
        string(APPEND rows "    {\"${path}\", ${label}, ${label}_end},\n")
    endforeach()

    set(table "${CMAKE_CURRENT_BINARY_DIR}/embedded_files.c")
    configure_file(embed/embedded_files.c.in "${table}" @ONLY)
    set_source_files_properties("${table}" PROPERTIES OBJECT_DEPENDS "${contents}")
    target_sources(${program} PRIVATE "${table}" embed/embedded.c embed/wrapper.c)
endfunction()
