# Turns source folders into targets, so that a new file needs no change to the build.

# reheat_glob_sources(RESULT [RECURSE] PATTERN...) finds product sources, leaving tests out.
function(reheat_glob_sources result)
    cmake_parse_arguments(PARSE_ARGV 1 arg RECURSE "" "")
    set(mode GLOB)
    if(arg_RECURSE)
        set(mode GLOB_RECURSE)
    endif()
    file(${mode} sources CONFIGURE_DEPENDS
        RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${arg_UNPARSED_ARGUMENTS})
    list(FILTER sources EXCLUDE REGEX "(^|/)tests/|_test\\.c$")
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

# reheat_add_part(NAME [RECURSE] PATTERN...) compiles engine-free sources once, fit for the host
# and for a tier module alike. A target that links NAME gets its own copy of the objects.
function(reheat_add_part name)
    reheat_glob_sources(sources ${ARGN})
    add_library(${name} INTERFACE)
    if(sources)
        add_library(${name}-objects OBJECT ${sources})
        target_compile_options(${name}-objects PRIVATE
            -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections)
        target_sources(${name} INTERFACE $<TARGET_OBJECTS:${name}-objects>)
        target_link_libraries(${name} INTERFACE m)
    endif()
endfunction()

# reheat_add_unit_tests(FOLDER LIBRARY...) makes a test of each FOLDER/tests/*_test.c. It is run
# with its source folder and the build folder as arguments.
function(reheat_add_unit_tests folder)
    if(REHEAT_LIBRARIES_ONLY)
        return()
    endif()
    set(tests_dir "${PROJECT_SOURCE_DIR}/${folder}/tests")
    file(GLOB sources CONFIGURE_DEPENDS "${tests_dir}/*_test.c")
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM stem)
        string(REPLACE "/" "-" program "${folder}-${stem}")
        add_executable(${program} "${source}")
        target_link_libraries(${program} PRIVATE ${ARGN})
        # A test's assertions are its checks, so they stay in a release build.
        target_compile_options(${program} PRIVATE -UNDEBUG)
        if(CMAKE_CROSSCOMPILING_EMULATOR)
            target_compile_definitions(${program} PRIVATE RH_EMULATED)
        endif()
        set_target_properties(${program} PROPERTIES
            RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
        add_test(NAME unit/${folder}/${stem}
            COMMAND ${program} "${tests_dir}" "${PROJECT_BINARY_DIR}")
        set_tests_properties(unit/${folder}/${stem} PROPERTIES SKIP_RETURN_CODE 77)
    endforeach()
endfunction()

# Builds tiers/NAME as the module tiers/reheat-NAME.so, and its unit tests.
function(reheat_add_tier name)
    reheat_add_part(reheat-${name}-code RECURSE "tiers/${name}/*.c")
    set(parts reheat-${name}-code reheat-arch reheat-support)
    set(exports "${PROJECT_SOURCE_DIR}/cmake/tier-exports.map")

    add_library(reheat-${name} MODULE)
    target_link_libraries(reheat-${name} PRIVATE ${parts})
    # With -z defs, a tier that refers to the engine or the host fails to link.
    target_link_options(reheat-${name} PRIVATE
        "LINKER:-z,defs" "LINKER:--gc-sections" "LINKER:--version-script=${exports}")
    set_target_properties(reheat-${name} PROPERTIES
        PREFIX ""
        LINK_DEPENDS "${exports}"
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tiers")

    reheat_add_unit_tests(tiers/${name} ${parts})
endfunction()

# Builds every folder of tiers/ that has sources, and lists their names in RESULT.
function(reheat_add_tiers result)
    reheat_glob_sources(names "tiers/*/*.c")
    list(TRANSFORM names REPLACE "^tiers/([^/]+)/.*" "\\1")
    list(REMOVE_DUPLICATES names)
    foreach(name IN LISTS names)
        reheat_add_tier(${name})
    endforeach()
    set(${result} ${names} PARENT_SCOPE)
endfunction()
