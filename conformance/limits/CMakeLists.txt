# Adds the tests of the host's limits. Each NAME_test.c embeds the engine, and runs once for each
# configuration. Each NAME.test.mjs drives the reheat program.

add_library(limits-support STATIC support/embedding.c support/heap.c)
target_link_libraries(limits-support PUBLIC reheat-host)
target_compile_definitions(limits-support PRIVATE
    "SCRIPTS_DIR=\"${CMAKE_CURRENT_SOURCE_DIR}/scripts\""
    "REGEXP_MODULE=\"${PROJECT_BINARY_DIR}/tiers/reheat-regexp.so\"")
# A test's assertions are its checks, so they stay in a release build.
target_compile_options(limits-support PUBLIC -UNDEBUG)

set(arguments_baseline "${PROJECT_BINARY_DIR}/tiers/reheat-baseline.so")
set(arguments_optimizing "${PROJECT_BINARY_DIR}/tiers/reheat-optimizing.so")
set(arguments_both "${arguments_baseline},${arguments_optimizing}")

file(GLOB sources CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM stem)
    string(REGEX REPLACE "_test$" "" name ${stem})
    string(REPLACE "_" "-" name ${name})
    add_executable(limits-${name} "${source}")
    target_link_libraries(limits-${name} PRIVATE limits-support)
    set_target_properties(limits-${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    foreach(configuration baseline optimizing both)
        add_test(NAME limits/${configuration}/${name}
            COMMAND limits-${name} "${arguments_${configuration}}")
        # The time-out only ends a hang.
        set_tests_properties(limits/${configuration}/${name} PROPERTIES
            SKIP_RETURN_CODE 77
            TIMEOUT 600)
    endforeach()
endforeach()

target_link_options(limits-protection PRIVATE "LINKER:--wrap=mmap,--wrap=mprotect")

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.test.mjs)
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    reheat_add_node_test(limits/${name} ${script})
endforeach()

# Hosts of the drop-in library, for the scripts above. Their assertions stay in a release build.
foreach(name confined controlled unwinding)
    add_executable(limits-${name}-host hosts/${name}.c)
    target_link_libraries(limits-${name}-host PRIVATE Reheat::qjs)
    target_compile_options(limits-${name}-host PRIVATE -UNDEBUG -fexceptions)
    set_target_properties(limits-${name}-host PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endforeach()
