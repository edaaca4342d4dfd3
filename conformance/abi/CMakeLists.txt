# Adds the tests of the plugin ABI, and of how the host loads, swaps and reports on tiers.

function(reheat_add_test_tier name source)
    add_library(${name} MODULE ${source})
    target_compile_definitions(${name} PRIVATE ${ARGN})
    set_target_properties(${name} PROPERTIES
        PREFIX ""
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endfunction()

reheat_add_test_tier(unloadable-tier unloadable_tier.c)
reheat_add_test_tier(malformed-baseline-tier malformed_tier.c ROLE=RH_ROLE_BASELINE)
reheat_add_test_tier(malformed-optimizing-tier malformed_tier.c ROLE=RH_ROLE_OPTIMIZING)
reheat_add_test_tier(layout-probe-tier layout_probe.c)

# Native tests build their own copies of the example. This one serves the linters and cross builds.
file(GLOB example_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/tier/*.c")
reheat_add_test_tier(example-tier "${example_sources}")
if(CMAKE_CROSSCOMPILING_EMULATOR)
    add_test(NAME arm64/example-tier
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-emulated-example.sh" $<TARGET_FILE:example-tier>
            ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:reheat>)
    set_tests_properties(arm64/example-tier PROPERTIES LABELS quick TIMEOUT 600)
endif()

# The reheat program around an engine with assertions and padded structures. Its engine unit comes
# first, so the linker leaves the one in reheat-host alone.
set(padded_dir "${CMAKE_CURRENT_BINARY_DIR}/padded")
add_custom_command(OUTPUT "${padded_dir}/quickjs.c"
    COMMAND "${CMAKE_COMMAND}" "-DFROM=${REHEAT_ENGINE_DIR}/quickjs.c" "-DTO=${padded_dir}/quickjs.c"
        -P "${CMAKE_CURRENT_SOURCE_DIR}/PadEngine.cmake"
    DEPENDS "${REHEAT_ENGINE_DIR}/quickjs.c" PadEngine.cmake
    VERBATIM)
file(CONFIGURE OUTPUT "${padded_dir}/engine.c" CONTENT "#include \"host-shim/engine/engine.c\"\n")
set_source_files_properties("${padded_dir}/engine.c" PROPERTIES
    OBJECT_DEPENDS "${padded_dir}/quickjs.c"
    COMPILE_OPTIONS "-iquote${padded_dir};-O1;-g0;-UNDEBUG;-w")
add_executable(reheat-padded EXCLUDE_FROM_ALL "${padded_dir}/engine.c" $<TARGET_OBJECTS:reheat>)
get_target_property(program_libraries reheat LINK_LIBRARIES)
target_link_libraries(reheat-padded PRIVATE ${program_libraries})
add_dependencies(reheat-padded reheat)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.test.mjs)
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    reheat_add_node_test(abi/${name} ${script})
endforeach()

# Only the tests pay for compiling the engine once more.
add_test(NAME abi/build-padded-host
    COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target reheat-padded)
set_tests_properties(abi/build-padded-host PROPERTIES FIXTURES_SETUP padded-host TIMEOUT 1200)
set_tests_properties(abi/example abi/layouts PROPERTIES FIXTURES_REQUIRED padded-host)

# Tiers come and go under the semantics programs, and under samples of test262.
set(swapping --config "swap=--stress=swap" --config "eager-swap=--stress=eager,deopt,swap")
add_test(NAME swap/semantics
    COMMAND reheat conform ${swapping} "${PROJECT_SOURCE_DIR}/conformance/semantics")
set_tests_properties(swap/semantics PROPERTIES TIMEOUT 600)
if(TEST262_DIR)
    add_test(NAME test262/language-swap
        COMMAND reheat conform --sample 2500 --seed 5 ${swapping} "${TEST262_DIR}/test/language")
    set_tests_properties(test262/language-swap PROPERTIES RUN_SERIAL ON TIMEOUT 3600)
endif()
